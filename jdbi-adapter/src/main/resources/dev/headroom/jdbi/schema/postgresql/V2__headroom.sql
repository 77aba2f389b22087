-- Headroom schema 2, for PostgreSQL 15+. Safe to run again.
-- Ids and keys are UTF-8 bytes, so that they compare exactly. A tenant is URL-encoded, and empty by default.
-- Times are microseconds since 1970 UTC; 9223372036854775807 stands for never.

CREATE TABLE IF NOT EXISTS headroom_counter (
  tenant       TEXT COLLATE "C" NOT NULL,
  counter_key  BYTEA NOT NULL,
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
  counter_name TEXT,
  item_key     TEXT,
  floor_amount NUMERIC(38, 8) NOT NULL DEFAULT 0,
  recounts     BIGINT NOT NULL DEFAULT 0,
  details      TEXT,
  PRIMARY KEY (tenant, counter_key)
);

CREATE INDEX IF NOT EXISTS headroom_counter_name ON headroom_counter (counter_name, item_key);
CREATE INDEX IF NOT EXISTS headroom_counter_due ON headroom_counter (next_due);

-- Kind R is a request, and the links to its history: the subject is its id. H is a page of history and J a list
-- of rejections: the subject is a counter_key. P, F and A are the feed.
CREATE TABLE IF NOT EXISTS headroom_ledger (
  tenant     TEXT COLLATE "C" NOT NULL,
  kind       VARCHAR(1) NOT NULL,
  subject    BYTEA NOT NULL,
  position   BIGINT NOT NULL,
  attempt    BIGINT NOT NULL,
  written_at BIGINT NOT NULL,
  body       TEXT NOT NULL,
  PRIMARY KEY (tenant, kind, subject, position, attempt)
);

-- A hold is open while closed_at is never. lapses_at is when its lot expires, or it leaves a rolling window.
CREATE TABLE IF NOT EXISTS headroom_hold (
  tenant      TEXT COLLATE "C" NOT NULL,
  counter_key BYTEA NOT NULL,
  closed_at   BIGINT NOT NULL DEFAULT 9223372036854775807,
  expires_at  BIGINT NOT NULL,
  request_id  BYTEA NOT NULL,
  lapses_at   BIGINT NOT NULL DEFAULT 9223372036854775807,
  amount      NUMERIC(38, 8) NOT NULL,
  first_line  BOOLEAN NOT NULL,
  PRIMARY KEY (tenant, counter_key, closed_at, expires_at, request_id, lapses_at)
);

-- Text cannot hold a NUL, so the views show U+FFFD for one. chr(92) is the backslash.
CREATE OR REPLACE FUNCTION headroom_text(id BYTEA) RETURNS TEXT LANGUAGE SQL IMMUTABLE STRICT PARALLEL SAFE
RETURN CASE
  WHEN getdatabaseencoding() <> 'UTF8' THEN encode(id, 'escape')
  WHEN position(decode('00', 'hex') IN id) = 0 THEN convert_from(id, 'UTF8')
  ELSE convert_from(decode(regexp_replace(encode(id, 'hex'), '00(?=(..)*$)', 'efbfbd', 'g'), 'hex'), 'UTF8') END;

CREATE OR REPLACE FUNCTION headroom_json(body TEXT) RETURNS JSONB LANGUAGE SQL IMMUTABLE STRICT PARALLEL SAFE
RETURN CAST(replace(replace(body, chr(92) || chr(92), chr(92) || 'u005c'), chr(92) || 'u0000', chr(92) || 'ufffd') AS JSONB);

-- The planner would take a built-in function to be cheap and to return 100 rows.
CREATE OR REPLACE FUNCTION headroom_entries(body JSONB) RETURNS TABLE (id TEXT, op TEXT, moved NUMERIC, added NUMERIC, due BIGINT)
LANGUAGE SQL STABLE STRICT PARALLEL SAFE ROWS 1 COST 1000
AS 'SELECT * FROM jsonb_to_recordset(body -> ''entries'') e (id TEXT, op TEXT, moved NUMERIC, added NUMERIC, due BIGINT)';

CREATE OR REPLACE FUNCTION headroom_links(body JSONB) RETURNS TABLE (counter_key BYTEA, page BIGINT)
LANGUAGE SQL STABLE STRICT PARALLEL SAFE ROWS 1 COST 1000
AS 'SELECT convert_to(counter, ''UTF8''), page FROM jsonb_to_recordset(body -> ''lines'') line (counter TEXT, page BIGINT)';

CREATE INDEX IF NOT EXISTS headroom_hold_id ON headroom_hold USING hash (headroom_text(request_id)) WHERE closed_at = 9223372036854775807;
CREATE INDEX IF NOT EXISTS headroom_ledger_id ON headroom_ledger USING hash (headroom_text(subject)) WHERE kind = 'R';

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
           AND h.expires_at > CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)), 0) AS held,
       COALESCE((
         SELECT SUM(h.amount) FROM headroom_hold h
         WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807
           AND h.expires_at >= c.next_due AND h.expires_at <= CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)
           AND h.lapses_at > CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)), 0) AS freed,
       CASE WHEN c.details IS NULL THEN 0 ELSE COALESCE((
         SELECT SUM(CAST(part ->> 1 AS NUMERIC))
         FROM jsonb_array_elements(headroom_json(c.details) -> 'parts') part
         WHERE CAST(part ->> 0 AS BIGINT) <= CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)), 0) END AS lapsed,
       CASE WHEN c.details IS NULL OR c.next_due > CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT) THEN 0 ELSE COALESCE((
         SELECT SUM(LEAST(CAST(f ->> 'amount' AS NUMERIC), GREATEST(0, due.amount - CAST(f ->> 'after' AS NUMERIC))))
         FROM (
           SELECT h.lapses_at, SUM(h.amount) AS amount FROM headroom_hold h
           WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807
             AND h.expires_at >= c.next_due AND h.expires_at <= CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)
           GROUP BY h.lapses_at) due
         JOIN jsonb_array_elements(headroom_json(c.details) -> 'fills') f ON CAST(f ->> 'shortage' AS BIGINT) = due.lapses_at
         WHERE CAST(f ->> 'until' AS BIGINT) <= CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)), 0) END AS unfilled,
       CASE WHEN c.used_amount <= c.limit_amount + c.floor_amount THEN 0 ELSE COALESCE((
         SELECT SUM(LEAST(h.amount, GREATEST(0, c.used_amount - c.limit_amount - c.floor_amount - COALESCE((
           SELECT SUM(b.amount) FROM headroom_hold b
           WHERE b.tenant = c.tenant AND b.counter_key = c.counter_key AND b.closed_at = 9223372036854775807
             AND b.expires_at >= c.next_due AND b.expires_at <= CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)
             AND b.expires_at < b.lapses_at
             AND (b.lapses_at BETWEEN 9000000000000000000 AND 9223372036854775806
               OR (b.expires_at, MOD(b.lapses_at, 9223372036854775807), b.request_id) < (h.expires_at, h.lapses_at, h.request_id))), 0))))
         FROM headroom_hold h
         WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807
           AND h.expires_at >= c.next_due AND h.expires_at <= CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)
           AND h.expires_at < h.lapses_at AND h.lapses_at <= CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)), 0) END AS refilled
FROM headroom_counter c, (SELECT 1) makes_the_view_read_only;

CREATE OR REPLACE VIEW headroom_stock AS
SELECT tenant, counter_name AS stock_name, item_key,
       GREATEST(0, limit_amount - used_amount + freed - lapsed - unfilled + refilled) AS available,
       held,
       limit_amount + floor_amount - used_amount + freed - lapsed - unfilled + refilled + held AS on_hand
FROM headroom_counter_now
WHERE kind = 'stock';

CREATE OR REPLACE VIEW headroom_limit AS
SELECT tenant, counter_name AS limit_name, item_key AS subject_key,
       TIMESTAMP 'epoch' + NULLIF(starts_at, 9223372036854775807) * INTERVAL '1 microsecond' AS window_start,
       TIMESTAMP 'epoch' + NULLIF(resets_at, 9223372036854775807) * INTERVAL '1 microsecond' AS window_end,
       limit_amount,
       used_amount - freed - lapsed AS used,
       GREATEST(0, limit_amount - used_amount + freed + lapsed) AS available,
       UPPER(NULLIF(kind, 'limit')) AS window_unit
FROM headroom_counter_now
WHERE kind <> 'stock' AND version > 0;

CREATE OR REPLACE VIEW headroom_request AS
SELECT r.tenant, headroom_text(r.subject) AS request_id,
       COALESCE(b.op, 'DEDUCT') AS operation,
       CASE WHEN b.state = 'HELD' AND b.deadline <= CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT) THEN 'EXPIRED'
            ELSE COALESCE(b.state, 'APPLIED') END AS state,
       b.reason,
       TIMESTAMP 'epoch' + COALESCE(b."createdAt", r.written_at) * INTERVAL '1 microsecond' AS recorded_at,
       b.note
FROM headroom_ledger r,
     jsonb_to_record(headroom_json(r.body)) b (op TEXT, state TEXT, reason TEXT, note TEXT, deadline BIGINT, "createdAt" BIGINT)
WHERE r.kind = 'R' AND r.position = 0;

CREATE OR REPLACE VIEW headroom_open_hold AS
SELECT h.tenant, headroom_text(h.request_id) AS request_id, c.counter_name, c.item_key AS counter_key,
       SUM(h.amount) AS amount,
       TIMESTAMP 'epoch' + h.expires_at * INTERVAL '1 microsecond' AS expires_at
FROM headroom_counter c
JOIN headroom_hold h ON h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807
WHERE h.expires_at > CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)
GROUP BY h.tenant, h.counter_key, c.counter_name, c.item_key, h.expires_at, h.request_id;

-- A request names its pages, and they name it, so that a look-up by either follows an index.
CREATE OR REPLACE VIEW headroom_movement AS
SELECT c.tenant, headroom_text(r.subject) AS request_id,
       COALESCE(e.op, 'DEDUCT') AS operation,
       c.counter_name, c.item_key AS counter_key,
       COALESCE(e.moved, 0) AS used_change,
       COALESCE(e.added, 0) AS limit_change,
       TIMESTAMP 'epoch' + COALESCE(e.due, p.written_at) * INTERVAL '1 microsecond' AS moved_at
FROM headroom_counter c
JOIN headroom_ledger p ON p.tenant = c.tenant AND p.kind = 'H' AND p.subject = c.counter_key
CROSS JOIN headroom_entries(headroom_json(p.body)) e
LEFT JOIN (headroom_ledger r CROSS JOIN headroom_links(headroom_json(r.body)) line)
  ON r.tenant = p.tenant AND r.kind = 'R' AND headroom_text(r.subject) = e.id
  AND p.subject = line.counter_key AND p.position = line.page;

CREATE TABLE IF NOT EXISTS headroom_schema (
  version INT NOT NULL PRIMARY KEY
);

INSERT INTO headroom_schema (version) VALUES (2) ON CONFLICT DO NOTHING;
