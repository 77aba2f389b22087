-- Headroom schema 2, for MySQL 8.0+ and MariaDB 10.11+. Safe to run again.
-- Ids and keys are UTF-8 bytes, so that they compare exactly. A tenant is URL-encoded, and empty by default.
-- Times are microseconds since 1970 UTC; 9223372036854775807 stands for never.

CREATE TABLE IF NOT EXISTS headroom_counter (
  tenant       VARCHAR(765) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  counter_key  VARBINARY(1560) NOT NULL,
  limit_amount DECIMAL(38, 8) NOT NULL,
  used_amount  DECIMAL(38, 8) NOT NULL,
  version      BIGINT NOT NULL,
  revision     BIGINT NOT NULL,
  limit_source VARCHAR(8) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  limit_at     BIGINT NOT NULL,
  next_due     BIGINT NOT NULL,
  starts_at    BIGINT NOT NULL,
  resets_at    BIGINT NOT NULL,
  zone         VARCHAR(64) CHARACTER SET ascii COLLATE ascii_bin,
  kind         VARCHAR(8) CHARACTER SET ascii COLLATE ascii_bin,
  counter_name VARBINARY(255),
  item_key     VARBINARY(255),
  floor_amount DECIMAL(38, 8) NOT NULL DEFAULT 0,
  recounts     BIGINT NOT NULL DEFAULT 0,
  details      LONGTEXT CHARACTER SET ascii COLLATE ascii_bin,
  PRIMARY KEY (tenant, counter_key),
  KEY headroom_counter_name (counter_name, item_key),
  KEY headroom_counter_due (next_due)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

-- Kind R is a request: its subject is its id. Kind H is a page of history: its subject is a counter_key.
-- A claim flips "touched" in a row that exists, so that the update count tells it from a new one.
CREATE TABLE IF NOT EXISTS headroom_ledger (
  tenant     VARCHAR(765) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  kind       CHAR(1) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  subject    VARBINARY(1560) NOT NULL,
  position   BIGINT NOT NULL,
  attempt    BIGINT NOT NULL,
  written_at BIGINT NOT NULL,
  touched    TINYINT NOT NULL DEFAULT 0,
  body       LONGTEXT CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  PRIMARY KEY (tenant, kind, subject, position, attempt)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

-- A hold is open while closed_at is never. lapses_at is when its lot expires, or it leaves a rolling window.
CREATE TABLE IF NOT EXISTS headroom_hold (
  tenant      VARCHAR(765) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  counter_key VARBINARY(1560) NOT NULL,
  closed_at   BIGINT NOT NULL DEFAULT 9223372036854775807,
  expires_at  BIGINT NOT NULL,
  request_id  VARBINARY(255) NOT NULL,
  lapses_at   BIGINT NOT NULL DEFAULT 9223372036854775807,
  amount      DECIMAL(38, 8) NOT NULL,
  first_line  BOOLEAN NOT NULL,
  PRIMARY KEY (tenant, counter_key, closed_at, expires_at, request_id, lapses_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

-- For listing pages to join. Holds past their deadline, by the server's clock, count as available.
-- In an old snapshot, those before next_due may be seen although they are gone.
CREATE OR REPLACE ALGORITHM = MERGE SQL SECURITY INVOKER VIEW headroom_stock AS
SELECT c.tenant, c.counter_name AS stock_name, c.item_key,
       GREATEST(0, c.limit_amount - c.used_amount + COALESCE((
         SELECT SUM(h.amount) FROM headroom_hold h
         WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807 AND h.expires_at >= c.next_due
           AND h.expires_at <= TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))
       ), 0)) AS available
FROM headroom_counter c
WHERE c.kind = 'stock'
  AND NOT EXISTS (SELECT 1 FROM headroom_counter makes_the_view_read_only WHERE FALSE);

CREATE TABLE IF NOT EXISTS headroom_schema (
  version INT NOT NULL PRIMARY KEY
) ENGINE = InnoDB;

INSERT INTO headroom_schema (version) VALUES (2) ON DUPLICATE KEY UPDATE version = version;
