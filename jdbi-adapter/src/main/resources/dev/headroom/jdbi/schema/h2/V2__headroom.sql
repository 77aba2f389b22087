-- Headroom schema 2, for H2 2.2+. Safe to run again.
-- Ids and keys are UTF-8 bytes, so that they compare exactly. A tenant is URL-encoded, and empty by default.
-- Times are microseconds since 1970 UTC; 9223372036854775807 stands for never.

CREATE TABLE IF NOT EXISTS headroom_counter (
  tenant       VARCHAR(765) NOT NULL,
  counter_key  VARBINARY(1560) NOT NULL,
  limit_amount NUMERIC(38, 8) NOT NULL,
  used_amount  NUMERIC(38, 8) NOT NULL,
  version      BIGINT NOT NULL,
  revision     BIGINT NOT NULL,
  limit_source VARCHAR(8) NOT NULL,
  limit_at     BIGINT NOT NULL,
  next_due     BIGINT NOT NULL,
  starts_at    BIGINT NOT NULL,
  resets_at    BIGINT NOT NULL,
  zone         VARCHAR(64),
  kind         VARCHAR(8),
  counter_name VARCHAR(255),
  item_key     VARCHAR(255),
  floor_amount NUMERIC(38, 8) NOT NULL DEFAULT 0,
  recounts     BIGINT NOT NULL DEFAULT 0,
  details      VARCHAR,
  PRIMARY KEY (tenant, counter_key)
);

CREATE INDEX IF NOT EXISTS headroom_counter_name ON headroom_counter (counter_name, item_key);
CREATE INDEX IF NOT EXISTS headroom_counter_due ON headroom_counter (next_due);

-- Kind R is a request: its subject is its id. Kind H is a page of history: its subject is a counter_key.
CREATE TABLE IF NOT EXISTS headroom_ledger (
  tenant     VARCHAR(765) NOT NULL,
  kind       VARCHAR(1) NOT NULL,
  subject    VARBINARY(1560) NOT NULL,
  position   BIGINT NOT NULL,
  attempt    BIGINT NOT NULL,
  written_at BIGINT NOT NULL,
  body       VARCHAR NOT NULL,
  PRIMARY KEY (tenant, kind, subject, position, attempt)
);

-- A hold is open while closed_at is never. lapses_at is when its lot expires, or it leaves a rolling window.
CREATE TABLE IF NOT EXISTS headroom_hold (
  tenant      VARCHAR(765) NOT NULL,
  counter_key VARBINARY(1560) NOT NULL,
  closed_at   BIGINT NOT NULL DEFAULT 9223372036854775807,
  expires_at  BIGINT NOT NULL,
  request_id  VARBINARY(255) NOT NULL,
  lapses_at   BIGINT NOT NULL DEFAULT 9223372036854775807,
  amount      NUMERIC(38, 8) NOT NULL,
  first_line  BOOLEAN NOT NULL,
  PRIMARY KEY (tenant, counter_key, closed_at, expires_at, request_id, lapses_at)
);

-- For listing pages to join. Holds past their deadline, by the server's clock, count as available.
-- In an old snapshot, those before next_due may be seen although they are gone.
CREATE OR REPLACE VIEW headroom_stock AS
SELECT c.tenant, c.counter_name AS stock_name, c.item_key,
       GREATEST(0, c.limit_amount - c.used_amount + COALESCE((
         SELECT SUM(h.amount) FROM headroom_hold h
         WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807 AND h.expires_at >= c.next_due
           AND h.expires_at <= CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)
       ), 0)) AS available
FROM headroom_counter c
WHERE c.kind = 'stock';

CREATE TABLE IF NOT EXISTS headroom_schema (
  version INT NOT NULL PRIMARY KEY
);

MERGE INTO headroom_schema (version) KEY (version) VALUES (2);
