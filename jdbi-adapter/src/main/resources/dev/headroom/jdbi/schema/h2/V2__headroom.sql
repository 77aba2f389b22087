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

-- Kind R is a request, and the links to its history: the subject is its id. H is a page of history and J a list
-- of rejections: the subject is a counter_key. P, F and A are the feed.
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

-- The views judge deadlines by the server's clock. This one serves the next two, and may change.
-- "freed" is what due holds give back, and "lapsed" what has expired of lots or left a rolling window.
-- "unfilled" is what due backorders give back to lots that have expired. "refilled" is what due holds gave to
-- backorders before their lots expired: by deadline, and then stock without a lot first.
-- In an old snapshot, holds before next_due may be seen although they are gone.
CREATE OR REPLACE VIEW headroom_counter_now AS
SELECT c.tenant, c.kind, c.counter_name, c.item_key, c.version, c.starts_at, c.resets_at,
       c.limit_amount, c.used_amount, c.floor_amount,
       COALESCE((
         SELECT SUM(h.amount) FROM headroom_hold h
         WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807
           AND h.expires_at > CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)), 0) AS held,
       COALESCE((
         SELECT SUM(h.amount) FROM headroom_hold h
         WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807
           AND h.expires_at >= c.next_due AND h.expires_at <= CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)
           AND h.lapses_at > CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)), 0) AS freed,
       CASE WHEN c.details IS NULL THEN 0 ELSE COALESCE((
         SELECT SUM(CAST(TRIM('"' FROM CAST((c.details FORMAT JSON)."parts"[x][2] AS VARCHAR)) AS DECIMAL(38, 8))) FROM SYSTEM_RANGE(1, 100000)
         WHERE x <= COALESCE(CARDINALITY((c.details FORMAT JSON)."parts"), 0)
           AND CAST(TRIM('"' FROM CAST((c.details FORMAT JSON)."parts"[x][1] AS VARCHAR)) AS BIGINT) <= CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)), 0) END AS lapsed,
       CASE WHEN c.details IS NULL OR c.next_due > CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT) THEN 0 ELSE COALESCE((
         SELECT SUM(LEAST(CAST(TRIM('"' FROM CAST((c.details FORMAT JSON)."fills"[x]."amount" AS VARCHAR)) AS DECIMAL(38, 8)), GREATEST(0, COALESCE((
           SELECT SUM(h.amount) FROM headroom_hold h
           WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807
             AND h.expires_at >= c.next_due AND h.expires_at <= CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)
             AND h.lapses_at = CAST(TRIM('"' FROM CAST((c.details FORMAT JSON)."fills"[x]."shortage" AS VARCHAR)) AS BIGINT)), 0) - CAST(TRIM('"' FROM CAST((c.details FORMAT JSON)."fills"[x]."after" AS VARCHAR)) AS DECIMAL(38, 8)))))
         FROM SYSTEM_RANGE(1, 1000)
         WHERE x <= COALESCE(CARDINALITY((c.details FORMAT JSON)."fills"), 0)
           AND CAST(TRIM('"' FROM CAST((c.details FORMAT JSON)."fills"[x]."until" AS VARCHAR)) AS BIGINT) <= CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)), 0) END AS unfilled,
       CASE WHEN c.used_amount <= c.limit_amount + c.floor_amount THEN 0 ELSE COALESCE((
         SELECT SUM(LEAST(h.amount, GREATEST(0, c.used_amount - c.limit_amount - c.floor_amount - COALESCE((
           SELECT SUM(b.amount) FROM headroom_hold b
           WHERE b.tenant = c.tenant AND b.counter_key = c.counter_key AND b.closed_at = 9223372036854775807
             AND b.expires_at >= c.next_due AND b.expires_at <= CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)
             AND b.expires_at < b.lapses_at
             AND (b.lapses_at BETWEEN 9000000000000000000 AND 9223372036854775806
               OR (b.expires_at, MOD(b.lapses_at, 9223372036854775807), b.request_id) < (h.expires_at, h.lapses_at, h.request_id))), 0))))
         FROM headroom_hold h
         WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807
           AND h.expires_at >= c.next_due AND h.expires_at <= CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)
           AND h.expires_at < h.lapses_at AND h.lapses_at <= CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)), 0) END AS refilled
FROM headroom_counter c;

CREATE OR REPLACE VIEW headroom_stock AS
SELECT tenant, counter_name AS stock_name, item_key,
       GREATEST(0, limit_amount - used_amount + freed - lapsed - unfilled + refilled) AS available,
       held,
       limit_amount + floor_amount - used_amount + freed - lapsed - unfilled + refilled + held AS on_hand
FROM headroom_counter_now
WHERE kind = 'stock';

CREATE OR REPLACE VIEW headroom_limit AS
SELECT tenant, counter_name AS limit_name, item_key AS subject_key,
       DATEADD(MICROSECOND, NULLIF(starts_at, 9223372036854775807), TIMESTAMP '1970-01-01 00:00:00') AS window_start,
       DATEADD(MICROSECOND, NULLIF(resets_at, 9223372036854775807), TIMESTAMP '1970-01-01 00:00:00') AS window_end,
       limit_amount,
       used_amount - freed - lapsed AS used,
       GREATEST(0, limit_amount - used_amount + freed + lapsed) AS available,
       UPPER(NULLIF(kind, 'limit')) AS window_unit
FROM headroom_counter_now
WHERE kind <> 'stock' AND version > 0;

CREATE OR REPLACE VIEW headroom_request AS
SELECT tenant, UTF8TOSTRING(subject) AS request_id,
       COALESCE(TRIM('"' FROM CAST((b)."op" AS VARCHAR)), 'DEDUCT') AS operation,
       CASE WHEN TRIM('"' FROM CAST((b)."state" AS VARCHAR)) = 'HELD'
              AND CAST(TRIM('"' FROM CAST((b)."deadline" AS VARCHAR)) AS BIGINT) <= CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT) THEN 'EXPIRED'
            ELSE COALESCE(TRIM('"' FROM CAST((b)."state" AS VARCHAR)), 'APPLIED') END AS state,
       TRIM('"' FROM CAST((b)."reason" AS VARCHAR)) AS reason,
       DATEADD(MICROSECOND, COALESCE(CAST(TRIM('"' FROM CAST((b)."createdAt" AS VARCHAR)) AS BIGINT), written_at), TIMESTAMP '1970-01-01 00:00:00') AS recorded_at,
       STRINGDECODE(REGEXP_REPLACE(CAST((b)."note" AS VARCHAR), '(?s)^"(.*)"$', '$1')) AS note
FROM (SELECT tenant, subject, written_at, body FORMAT JSON AS b FROM headroom_ledger WHERE kind = 'R' AND position = 0);

CREATE OR REPLACE VIEW headroom_open_hold AS
SELECT h.tenant, UTF8TOSTRING(h.request_id) AS request_id, c.counter_name, c.item_key AS counter_key,
       SUM(h.amount) AS amount,
       DATEADD(MICROSECOND, h.expires_at, TIMESTAMP '1970-01-01 00:00:00') AS expires_at
FROM headroom_counter c
JOIN headroom_hold h ON h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807
WHERE h.expires_at > CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000000 AS BIGINT)
GROUP BY h.tenant, h.counter_key, c.counter_name, c.item_key, h.expires_at, h.request_id;

CREATE OR REPLACE VIEW headroom_movement AS
SELECT tenant, NULLIF(STRINGDECODE(REGEXP_REPLACE(CAST((e)."id" AS VARCHAR), '(?s)^"(.*)"$', '$1')), '') AS request_id,
       COALESCE(TRIM('"' FROM CAST((e)."op" AS VARCHAR)), 'DEDUCT') AS operation,
       counter_name, item_key AS counter_key,
       COALESCE(CAST(TRIM('"' FROM CAST((e)."moved" AS VARCHAR)) AS DECIMAL(38, 8)), 0) AS used_change,
       COALESCE(CAST(TRIM('"' FROM CAST((e)."added" AS VARCHAR)) AS DECIMAL(38, 8)), 0) AS limit_change,
       DATEADD(MICROSECOND, COALESCE(CAST(TRIM('"' FROM CAST((e)."due" AS VARCHAR)) AS BIGINT), written_at), TIMESTAMP '1970-01-01 00:00:00') AS moved_at
FROM (
  SELECT c.tenant, c.counter_name, c.item_key, p.written_at, (p.body FORMAT JSON)."entries"[x] AS e
  FROM headroom_counter c
  JOIN headroom_ledger p ON p.tenant = c.tenant AND p.kind = 'H' AND p.subject = c.counter_key
  JOIN SYSTEM_RANGE(1, 64) ON x <= CARDINALITY((p.body FORMAT JSON)."entries"));

CREATE TABLE IF NOT EXISTS headroom_schema (
  version INT NOT NULL PRIMARY KEY
);

MERGE INTO headroom_schema (version) KEY (version) VALUES (2);
