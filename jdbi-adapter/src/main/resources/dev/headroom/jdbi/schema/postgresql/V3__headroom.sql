-- Headroom schema 3, for PostgreSQL 15+ in UTF-8. It makes a new schema or upgrades schema 2, and is safe to run again.
-- Ids and keys are UTF-8 bytes, so that they compare exactly. A tenant is URL-encoded, and empty by default.
-- Times are microseconds since 1970 UTC; 9223372036854775807 stands for never.

DO 'BEGIN IF getdatabaseencoding() <> ''UTF8'' THEN RAISE ''Headroom needs a database whose encoding is UTF8''; END IF; END';

-- New tables would be made in the first schema of the path, and would hide the old ones.
DO 'DECLARE home name := (SELECT nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid = to_regclass(''headroom_schema'')); BEGIN IF home <> current_schema() THEN RAISE ''Headroom is installed in the schema %. Put that schema first in search_path for the upgrade'', home; END IF; END';

CREATE TABLE IF NOT EXISTS headroom_counter (
  tenant       TEXT COLLATE "C" NOT NULL,
  counter_key  BYTEA NOT NULL,
  limit_amount NUMERIC(38, 8) NOT NULL,
  used_amount  NUMERIC(38, 8) NOT NULL,
  version      BIGINT NOT NULL,
  revision     BIGINT NOT NULL,
  limit_source VARCHAR(8) NOT NULL,
  refreshed_at BIGINT NOT NULL,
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
  token      BIGINT NOT NULL,
  written_at BIGINT NOT NULL,
  body       TEXT NOT NULL,
  PRIMARY KEY (tenant, kind, subject, position, token)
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
  placed_at   BIGINT NOT NULL DEFAULT 0,
  placed_page BIGINT NOT NULL DEFAULT 0,
  PRIMARY KEY (tenant, counter_key, closed_at, expires_at, request_id, lapses_at)
);

-- Text cannot hold a NUL, so the views show U+FFFD for one. chr(92) is the backslash.
CREATE OR REPLACE FUNCTION headroom_text(id BYTEA) RETURNS TEXT LANGUAGE SQL IMMUTABLE STRICT PARALLEL SAFE
RETURN CASE
  WHEN position(decode('00', 'hex') IN id) = 0 THEN convert_from(id, 'UTF8')
  ELSE convert_from(decode(regexp_replace(encode(id, 'hex'), '00(?=(..)*$)', 'efbfbd', 'g'), 'hex'), 'UTF8') END;

CREATE OR REPLACE FUNCTION headroom_json(body TEXT) RETURNS JSONB LANGUAGE SQL IMMUTABLE STRICT PARALLEL SAFE
RETURN CAST(replace(replace(body, chr(92) || chr(92), chr(92) || 'u005c'), chr(92) || 'u0000', chr(92) || 'ufffd') AS JSONB);

-- The planner would take a built-in function to be cheap and to return 100 rows.
-- Format 2 stored a repair without "mended", and what it took back as if that were a movement.
CREATE OR REPLACE FUNCTION headroom_entries(body JSONB) RETURNS TABLE (id TEXT, op TEXT, moved NUMERIC, added NUMERIC, due BIGINT)
LANGUAGE SQL STABLE STRICT PARALLEL SAFE ROWS 1 COST 1000
AS 'SELECT id, op,
           CASE WHEN op = ''REPAIR'' AND mended IS NULL THEN 0 ELSE moved END,
           CASE WHEN op = ''REPAIR'' AND mended IS NULL THEN 0 ELSE added END, due
    FROM jsonb_to_recordset(body -> ''entries'') e (id TEXT, op TEXT, moved NUMERIC, added NUMERIC, due BIGINT, mended JSONB)';

CREATE OR REPLACE FUNCTION headroom_shortfalls(body JSONB)
RETURNS TABLE (reason TEXT, created_at BIGINT, counter_key BYTEA, requested NUMERIC, available NUMERIC)
LANGUAGE SQL STABLE STRICT PARALLEL SAFE ROWS 1 COST 1000
AS 'SELECT body ->> ''reason'', CAST(body ->> ''createdAt'' AS BIGINT), convert_to(counter, ''UTF8''),
           COALESCE(moved, asked, 0), GREATEST(0, "limit" - used - COALESCE(withheld, 0))
    FROM jsonb_to_recordset(body -> ''lines'') line (counter TEXT, asked NUMERIC, moved NUMERIC, "limit" NUMERIC, used NUMERIC, withheld NUMERIC)
    WHERE body ->> ''reason'' IS NOT NULL AND "limit" IS NOT NULL';

CREATE OR REPLACE FUNCTION headroom_links(body JSONB) RETURNS TABLE (counter_key BYTEA, page BIGINT)
LANGUAGE SQL STABLE STRICT PARALLEL SAFE ROWS 1 COST 1000
AS 'SELECT convert_to(counter, ''UTF8''), page FROM jsonb_to_recordset(body -> ''lines'') line (counter TEXT, page BIGINT)';

-- A request's transaction may have written a page at a later version of the counter than the request says.
CREATE OR REPLACE FUNCTION headroom_page(of_tenant TEXT, of_counter BYTEA, page BIGINT, request JSONB) RETURNS BIGINT
LANGUAGE SQL STABLE STRICT PARALLEL SAFE COST 1
RETURN page + 1048576 * COALESCE(
  (SELECT CAST(CAST(body AS JSONB) ->> 'later' AS BIGINT) FROM headroom_ledger
   WHERE tenant = of_tenant COLLATE "C" AND kind = 'M' AND subject = of_counter
     AND position = page / 1048576 AND CAST(body AS JSONB) -> 'token' = request -> 'token'), 0);

CREATE INDEX IF NOT EXISTS headroom_hold_id ON headroom_hold USING hash (headroom_text(request_id)) WHERE closed_at = 9223372036854775807;
CREATE INDEX IF NOT EXISTS headroom_ledger_id ON headroom_ledger USING hash (headroom_text(subject)) WHERE kind = 'R';

-- As subqueries, these four would be costed for every row, though few rows need them. The server would then take
-- longer to compile a query (JIT) than to run it.
CREATE OR REPLACE FUNCTION headroom_held(of_tenant TEXT, of_counter BYTEA, closed_from BIGINT, expires_from BIGINT) RETURNS NUMERIC
LANGUAGE SQL STABLE STRICT PARALLEL SAFE COST 1
RETURN (SELECT COALESCE(SUM(amount), 0) FROM headroom_hold
        WHERE tenant = of_tenant COLLATE "C" AND counter_key = of_counter AND closed_at >= closed_from AND expires_at >= expires_from);

CREATE OR REPLACE FUNCTION headroom_freed(of_tenant TEXT, of_counter BYTEA, next_due BIGINT, now BIGINT) RETURNS NUMERIC
LANGUAGE SQL STABLE STRICT PARALLEL SAFE COST 1
RETURN (SELECT COALESCE(SUM(amount), 0) FROM headroom_hold
        WHERE tenant = of_tenant COLLATE "C" AND counter_key = of_counter AND closed_at = 9223372036854775807
          AND expires_at BETWEEN next_due AND now AND lapses_at > now);

CREATE OR REPLACE FUNCTION headroom_behind(of_tenant TEXT, of_counter BYTEA, next_due BIGINT, now BIGINT, is_short BOOLEAN) RETURNS BOOLEAN
LANGUAGE SQL STABLE STRICT PARALLEL SAFE COST 1
RETURN EXISTS (SELECT FROM headroom_hold
               WHERE tenant = of_tenant COLLATE "C" AND counter_key = of_counter AND closed_at = 9223372036854775807
                 AND expires_at BETWEEN next_due AND now AND (is_short OR lapses_at BETWEEN 9000000000000000000 AND 9223372036854775806));

CREATE OR REPLACE FUNCTION headroom_lapsed(details TEXT, now BIGINT) RETURNS NUMERIC
LANGUAGE SQL IMMUTABLE STRICT PARALLEL SAFE COST 1
RETURN (SELECT COALESCE(SUM(CAST(part ->> 1 AS NUMERIC)), 0) FROM jsonb_array_elements(headroom_json(details) -> 'parts') part
        WHERE CAST(part ->> 0 AS BIGINT) <= now);

CREATE OR REPLACE FUNCTION headroom_amount(details TEXT, path TEXT[]) RETURNS NUMERIC
LANGUAGE SQL IMMUTABLE STRICT PARALLEL SAFE COST 1
RETURN (SELECT CAST(headroom_json(details) #>> path AS NUMERIC) WHERE details LIKE '%"withheld":%');

-- This view serves the next two, and may change. It judges deadlines by the server's clock.
-- "freed" is what due holds give back, and "lapsed" what has expired of lots or left a rolling window.
-- A row is "behind" if what is due takes more than a subtraction: it meets backorders or a paused lot, or a hold's
-- lapses_at is no time but the key of a named lot or a debt. The figures that held until next_due are then shown: the stored
-- ones, or those that a sweep has noted as "unswept". A confirm since then has closed a hold without changing them.
-- In an old snapshot, holds before next_due may be seen although they are gone.
CREATE OR REPLACE VIEW headroom_figures WITH (security_invoker = true) AS
SELECT tenant, kind, counter_name, item_key, version, starts_at, resets_at,
       limit_amount, used_amount, floor_amount, next_due,
       CASE WHEN next_due > now THEN FALSE WHEN details LIKE '%"withheld":%' THEN TRUE
            ELSE headroom_behind(tenant, counter_key, next_due, now, used_amount > limit_amount + floor_amount) END AS behind,
       headroom_held(tenant, counter_key, 9223372036854775807, now + 1) AS held_now,
       headroom_held(tenant, counter_key, next_due, next_due) AS held_then,
       CASE WHEN next_due > now THEN 0 ELSE headroom_freed(tenant, counter_key, next_due, now) END AS freed,
       COALESCE(headroom_lapsed(details, now), 0) AS lapsed,
       CASE WHEN kind = 'refill' THEN CAST(headroom_json(details) ->> 'refilledAt' AS BIGINT) END AS refilled_at,
       details LIKE '{"paused":%' AS paused,
       COALESCE(headroom_amount(details, '{withheld}'), 0) AS withheld,
       headroom_amount(details, '{unswept,withheld}') AS unswept_withheld,
       headroom_amount(details, '{unswept,limit}') AS unswept_limit,
       headroom_amount(details, '{unswept,used}') AS unswept_used
FROM headroom_counter,
     (SELECT (SELECT CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT)) AS now) clock;

CREATE OR REPLACE VIEW headroom_stock WITH (security_invoker = true) AS
SELECT tenant, counter_name AS stock_name, item_key,
       GREATEST(0, CASE WHEN paused THEN 0
                        WHEN behind THEN COALESCE(unswept_limit - unswept_used - unswept_withheld, limit_amount - used_amount - withheld)
                        ELSE limit_amount - used_amount - withheld + freed - lapsed END) AS available,
       CASE WHEN behind THEN held_then + COALESCE(unswept_used - used_amount, 0) ELSE held_now END AS held,
       floor_amount - used_amount + CASE WHEN behind THEN COALESCE(unswept_limit, limit_amount) + held_then
                                         ELSE limit_amount + held_now + freed - lapsed END AS on_hand,
       CASE WHEN behind THEN TIMESTAMP 'epoch' + (next_due - 1) * INTERVAL '1 microsecond' ELSE statement_timestamp() AT TIME ZONE 'UTC' END AS as_of,
       floor_amount, COALESCE(paused, FALSE) AS paused
FROM headroom_figures
WHERE kind = 'stock';

-- A refilling limit shows its stored figures, which held at its last write.
CREATE OR REPLACE VIEW headroom_limit WITH (security_invoker = true) AS
SELECT tenant, counter_name AS limit_name, item_key AS subject_key,
       TIMESTAMP 'epoch' + NULLIF(starts_at, 9223372036854775807) * INTERVAL '1 microsecond' AS window_start,
       TIMESTAMP 'epoch' + NULLIF(resets_at, 9223372036854775807) * INTERVAL '1 microsecond' AS window_end,
       limit_amount,
       used_amount - CASE WHEN refilled_at IS NULL THEN freed + lapsed ELSE 0 END AS used,
       CASE WHEN paused THEN 0
            ELSE GREATEST(0, limit_amount - used_amount + CASE WHEN refilled_at IS NULL THEN freed + lapsed ELSE 0 END) END AS available,
       UPPER(NULLIF(kind, 'limit')) AS window_unit,
       COALESCE(TIMESTAMP 'epoch' + refilled_at * INTERVAL '1 microsecond', statement_timestamp() AT TIME ZONE 'UTC') AS as_of,
       COALESCE(paused, FALSE) AS paused
FROM headroom_figures
WHERE kind <> 'stock' AND version > 0;

DROP VIEW IF EXISTS headroom_counter_now;

CREATE OR REPLACE VIEW headroom_request WITH (security_invoker = true) AS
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

CREATE OR REPLACE VIEW headroom_shortfall WITH (security_invoker = true) AS
SELECT r.tenant, headroom_text(r.subject) AS request_id, line.reason, c.counter_name, c.item_key AS counter_key,
       UPPER(c.kind) AS counter_kind,
       TIMESTAMP 'epoch' + NULLIF(c.starts_at, 9223372036854775807) * INTERVAL '1 microsecond' AS window_start,
       TIMESTAMP 'epoch' + NULLIF(c.resets_at, 9223372036854775807) * INTERVAL '1 microsecond' AS window_end,
       line.requested, line.available,
       TIMESTAMP 'epoch' + COALESCE(line.created_at, r.written_at) * INTERVAL '1 microsecond' AS rejected_at
FROM headroom_ledger r
CROSS JOIN headroom_shortfalls(headroom_json(r.body)) line
LEFT JOIN headroom_counter c ON c.tenant = r.tenant AND c.counter_key = line.counter_key
WHERE r.kind = 'R' AND r.position = 0;

CREATE OR REPLACE VIEW headroom_open_hold WITH (security_invoker = true) AS
SELECT h.tenant, headroom_text(h.request_id) AS request_id, c.counter_name, c.item_key AS counter_key,
       SUM(h.amount) AS amount,
       TIMESTAMP 'epoch' + NULLIF(h.expires_at, 9223372036854775806) * INTERVAL '1 microsecond' AS expires_at
FROM headroom_counter c
JOIN headroom_hold h ON h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807
WHERE h.expires_at > CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000000 AS BIGINT) AND h.amount <> 0
GROUP BY h.tenant, h.counter_key, c.counter_name, c.item_key, h.expires_at, h.request_id;

-- A request names its pages, and they name it, so that a look-up by either follows an index.
CREATE OR REPLACE VIEW headroom_movement WITH (security_invoker = true) AS
SELECT c.tenant, headroom_text(r.subject) AS request_id,
       COALESCE(e.op, 'DEDUCT') AS operation,
       c.counter_name, c.item_key AS counter_key,
       COALESCE(e.moved, 0) AS used_change,
       COALESCE(e.added, 0) AS limit_change,
       TIMESTAMP 'epoch' + COALESCE(e.due, p.written_at) * INTERVAL '1 microsecond' AS moved_at,
       UPPER(c.kind) AS counter_kind,
       TIMESTAMP 'epoch' + NULLIF(c.starts_at, 9223372036854775807) * INTERVAL '1 microsecond' AS window_start,
       TIMESTAMP 'epoch' + NULLIF(c.resets_at, 9223372036854775807) * INTERVAL '1 microsecond' AS window_end
FROM headroom_counter c
JOIN headroom_ledger p ON p.tenant = c.tenant AND p.kind = 'H' AND p.subject = c.counter_key
CROSS JOIN headroom_entries(headroom_json(p.body)) e
LEFT JOIN (headroom_ledger r CROSS JOIN headroom_json(r.body) request CROSS JOIN headroom_links(request) line)
  ON r.tenant = p.tenant AND r.kind = 'R' AND headroom_text(r.subject) = e.id
  AND p.subject = line.counter_key AND p.position = headroom_page(r.tenant, line.counter_key, line.page, request);

CREATE TABLE IF NOT EXISTS headroom_schema (
  version INT NOT NULL PRIMARY KEY
);

-- A 0.2.0 node refuses to start from here on. One that still runs fails at every call, since it names the two columns
-- that are renamed. A rename touches no row, and waits for the transactions that use its table.
INSERT INTO headroom_schema (version) VALUES (3) ON CONFLICT DO NOTHING;
DO 'BEGIN IF EXISTS (SELECT FROM pg_attribute WHERE attrelid = CAST(''headroom_ledger'' AS regclass) AND attname = ''attempt'')
  THEN ALTER TABLE headroom_ledger RENAME COLUMN attempt TO token; END IF; END';
DO 'BEGIN IF EXISTS (SELECT FROM pg_attribute WHERE attrelid = CAST(''headroom_counter'' AS regclass) AND attname = ''limit_at'')
  THEN ALTER TABLE headroom_counter RENAME COLUMN limit_at TO refreshed_at; END IF; END';
ALTER TABLE headroom_hold ADD COLUMN IF NOT EXISTS placed_at BIGINT NOT NULL DEFAULT 0;
ALTER TABLE headroom_hold ADD COLUMN IF NOT EXISTS placed_page BIGINT NOT NULL DEFAULT 0;

-- Version -2 tells the first node that starts to convert the backorders of format 2.
INSERT INTO headroom_schema (version)
SELECT -2 FROM headroom_schema old
WHERE old.version = 2 AND NOT EXISTS (SELECT 1 FROM headroom_schema marked WHERE marked.version = -2)
  AND EXISTS (SELECT 1 FROM headroom_counter
              WHERE kind = 'stock' AND (used_amount > limit_amount + floor_amount OR details LIKE '%"shortage%'));

-- The upgrade is whole once version 2 is gone.
DELETE FROM headroom_schema WHERE version = 2;
