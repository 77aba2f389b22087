-- Headroom schema 3, for MySQL and MariaDB. It makes a new schema or upgrades schema 2, and is safe to run again.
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
  refreshed_at BIGINT NOT NULL,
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

-- Kind R is a request, and the links to its history: the subject is its id. H is a page of history and J a list
-- of rejections: the subject is a counter_key. P, F and A are the feed.
-- A claim flips "touched" in a row that exists, so that the update count tells it from a new one.
CREATE TABLE IF NOT EXISTS headroom_ledger (
  tenant     VARCHAR(765) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  kind       CHAR(1) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  subject    VARBINARY(1560) NOT NULL,
  position   BIGINT NOT NULL,
  token      BIGINT NOT NULL,
  written_at BIGINT NOT NULL,
  touched    TINYINT NOT NULL DEFAULT 0,
  body       LONGTEXT CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  PRIMARY KEY (tenant, kind, subject, position, token)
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
  placed_at   BIGINT NOT NULL DEFAULT 0,
  placed_page BIGINT NOT NULL DEFAULT 0,
  PRIMARY KEY (tenant, counter_key, closed_at, expires_at, request_id, lapses_at)
) ENGINE = InnoDB ROW_FORMAT = DYNAMIC;

-- The views show these columns as text, and look them up by index. They must still compare exactly,
-- trailing spaces too, and the two servers have no such collation in common.
SET @headroom_text = CONCAT(' CHARACTER SET utf8mb4 COLLATE ', IF(VERSION() LIKE '%MariaDB%', 'utf8mb4_nopad_bin', 'utf8mb4_0900_bin'));
SET @headroom_alter = IF(EXISTS (
  SELECT 1 FROM information_schema.columns
  WHERE table_schema = DATABASE() AND table_name = 'headroom_counter' AND column_name = 'item_key' AND collation_name IS NULL),
  CONCAT('ALTER TABLE headroom_counter MODIFY counter_name VARCHAR(255)', @headroom_text, ', MODIFY item_key VARCHAR(255)', @headroom_text),
  'DO 0');
PREPARE headroom_alter FROM @headroom_alter;
EXECUTE headroom_alter;
SET @headroom_alter = IF(EXISTS (
  SELECT 1 FROM information_schema.columns
  WHERE table_schema = DATABASE() AND table_name = 'headroom_ledger' AND column_name = 'subject' AND collation_name IS NULL),
  CONCAT('ALTER TABLE headroom_ledger MODIFY subject VARCHAR(560)', @headroom_text, ' NOT NULL'),
  'DO 0');
PREPARE headroom_alter FROM @headroom_alter;
EXECUTE headroom_alter;
DEALLOCATE PREPARE headroom_alter;

-- The views run with the reader's rights: with a definer's, a dump fails once that account is gone.
-- Debezium stops at DDL that it cannot parse. All its parsers take JSON_TABLE only after a comma, and with one quoted
-- name as its document. They take no TIMESTAMP literal in a sum. "scripts/test-matrix debezium" checks this file.
-- MariaDB would unescape a string into the body's ASCII, so text is taken out as JSON and converted first.

-- This view serves the next two, and may change. It judges deadlines by the server's clock.
-- "freed" is what due holds give back, and "lapsed" what has expired of lots or left a rolling window.
-- A row is "behind" if what is due takes more than a subtraction: it meets backorders or a paused lot, or a hold's
-- lapses_at is no time but the key of a named lot or a debt. The figures that held until next_due are then shown: the stored
-- ones, or those that a sweep has noted as "unswept". A confirm since then has closed a hold without changing them.
-- In an old snapshot, holds before next_due may be seen although they are gone.
CREATE OR REPLACE ALGORITHM = MERGE SQL SECURITY INVOKER VIEW headroom_figures AS
SELECT c.tenant, c.kind, c.counter_name, c.item_key, c.version, c.starts_at, c.resets_at,
       c.limit_amount, c.used_amount, c.floor_amount, c.next_due,
       CASE WHEN c.next_due > TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) THEN FALSE
            WHEN c.details LIKE '%"withheld":%' THEN TRUE ELSE EXISTS (
         SELECT 1 FROM headroom_hold h
         WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807
           AND h.expires_at >= c.next_due AND h.expires_at <= TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))
           AND (c.used_amount > c.limit_amount + c.floor_amount OR h.lapses_at BETWEEN 9000000000000000000 AND 9223372036854775806)) END AS behind,
       COALESCE((
         SELECT SUM(h.amount) FROM headroom_hold h
         WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807
           AND h.expires_at > TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))), 0) AS held_now,
       COALESCE((
         SELECT SUM(h.amount) FROM headroom_hold h
         WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at >= c.next_due AND h.expires_at >= c.next_due), 0) AS held_then,
       CASE WHEN c.next_due > TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) THEN 0 ELSE COALESCE((
         SELECT SUM(h.amount) FROM headroom_hold h
         WHERE h.tenant = c.tenant AND h.counter_key = c.counter_key AND h.closed_at = 9223372036854775807
           AND h.expires_at >= c.next_due AND h.expires_at <= TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))
           AND h.lapses_at > TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))), 0) END AS freed,
       CASE WHEN c.details IS NULL THEN 0 ELSE COALESCE((
         SELECT SUM(part.amount)
         FROM (SELECT 1) one,
              JSON_TABLE(`details`, '$.parts[*]' COLUMNS (lapses_at BIGINT PATH '$[0]', amount DECIMAL(38, 8) PATH '$[1]')) part
         WHERE part.lapses_at <= TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))), 0) END AS lapsed,
       CASE WHEN c.kind = 'refill' THEN CAST(JSON_EXTRACT(c.details, '$.refilledAt') AS SIGNED) END AS refilled_at,
       c.details LIKE '{"paused":%' AS paused,
       COALESCE(CASE WHEN c.details LIKE '%"withheld":%' THEN CAST(JSON_UNQUOTE(JSON_EXTRACT(c.details, '$.withheld')) AS DECIMAL(38, 8)) END, 0) AS withheld,
       CASE WHEN c.details LIKE '%"withheld":%' THEN CAST(JSON_UNQUOTE(JSON_EXTRACT(c.details, '$.unswept.withheld')) AS DECIMAL(38, 8)) END AS unswept_withheld,
       CASE WHEN c.details LIKE '%"withheld":%' THEN CAST(JSON_UNQUOTE(JSON_EXTRACT(c.details, '$.unswept.limit')) AS DECIMAL(38, 8)) END AS unswept_limit,
       CASE WHEN c.details LIKE '%"withheld":%' THEN CAST(JSON_UNQUOTE(JSON_EXTRACT(c.details, '$.unswept.used')) AS DECIMAL(38, 8)) END AS unswept_used
FROM headroom_counter c
WHERE NOT EXISTS (SELECT 1 FROM headroom_counter makes_the_view_read_only WHERE FALSE);

CREATE OR REPLACE ALGORITHM = MERGE SQL SECURITY INVOKER VIEW headroom_stock AS
SELECT tenant, counter_name AS stock_name, item_key,
       GREATEST(0, CASE WHEN paused THEN 0
                        WHEN behind THEN COALESCE(unswept_limit - unswept_used - unswept_withheld, limit_amount - used_amount - withheld)
                        ELSE limit_amount - used_amount - withheld + freed - lapsed END) AS available,
       CASE WHEN behind THEN held_then + COALESCE(unswept_used - used_amount, 0) ELSE held_now END AS held,
       floor_amount - used_amount + CASE WHEN behind THEN COALESCE(unswept_limit, limit_amount) + held_then
                                         ELSE limit_amount + held_now + freed - lapsed END AS on_hand,
       CASE WHEN behind THEN DATE_ADD(CAST('1970-01-01' AS DATETIME), INTERVAL next_due - 1 MICROSECOND) ELSE UTC_TIMESTAMP(6) END AS as_of,
       floor_amount, COALESCE(paused, FALSE) AS paused
FROM headroom_figures
WHERE kind = 'stock';

-- A refilling limit shows its stored figures, which held at its last write.
CREATE OR REPLACE ALGORITHM = MERGE SQL SECURITY INVOKER VIEW headroom_limit AS
SELECT tenant, counter_name AS limit_name, item_key AS subject_key,
       DATE_ADD(CAST('1970-01-01' AS DATETIME), INTERVAL NULLIF(starts_at, 9223372036854775807) MICROSECOND) AS window_start,
       DATE_ADD(CAST('1970-01-01' AS DATETIME), INTERVAL NULLIF(resets_at, 9223372036854775807) MICROSECOND) AS window_end,
       limit_amount,
       used_amount - CASE WHEN refilled_at IS NULL THEN freed + lapsed ELSE 0 END AS used,
       CASE WHEN paused THEN 0
            ELSE GREATEST(0, limit_amount - used_amount + CASE WHEN refilled_at IS NULL THEN freed + lapsed ELSE 0 END) END AS available,
       UPPER(NULLIF(kind, 'limit')) AS window_unit,
       COALESCE(DATE_ADD(CAST('1970-01-01' AS DATETIME), INTERVAL refilled_at MICROSECOND), UTC_TIMESTAMP(6)) AS as_of,
       COALESCE(paused, FALSE) AS paused
FROM headroom_figures
WHERE kind <> 'stock' AND version > 0;

-- Dropping a view that root has defined takes SYSTEM_USER, and replacing it does not.
CREATE OR REPLACE SQL SECURITY INVOKER VIEW headroom_counter_now AS SELECT 1 AS unused;
DROP VIEW IF EXISTS headroom_counter_now;

CREATE OR REPLACE ALGORITHM = MERGE SQL SECURITY INVOKER VIEW headroom_request AS
SELECT r.tenant, r.subject AS request_id,
       COALESCE(b.op, 'DEDUCT') AS operation,
       CASE WHEN b.state = 'HELD' AND b.deadline <= TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) THEN 'EXPIRED'
            ELSE COALESCE(b.state, 'APPLIED') END AS state,
       b.reason,
       DATE_ADD(CAST('1970-01-01' AS DATETIME), INTERVAL COALESCE(b.created_at, r.written_at) MICROSECOND) AS recorded_at,
       JSON_UNQUOTE(CONVERT(b.note USING utf8mb4)) AS note
FROM headroom_ledger r,
     JSON_TABLE(`body`, '$' COLUMNS (
       op VARCHAR(32) CHARACTER SET utf8mb4 PATH '$.op',
       state VARCHAR(32) CHARACTER SET utf8mb4 PATH '$.state',
       reason VARCHAR(32) CHARACTER SET utf8mb4 PATH '$.reason',
       note JSON PATH '$.note',
       deadline BIGINT PATH '$.deadline',
       created_at BIGINT PATH '$.createdAt')) b
WHERE r.kind = 'R' AND r.position = 0 AND NOT EXISTS (SELECT 1 FROM headroom_ledger makes_the_view_read_only WHERE FALSE);

CREATE OR REPLACE ALGORITHM = MERGE SQL SECURITY INVOKER VIEW headroom_shortfall AS
SELECT r.tenant, r.subject AS request_id, line.reason, c.counter_name, c.item_key AS counter_key,
       UPPER(c.kind) AS counter_kind,
       DATE_ADD(CAST('1970-01-01' AS DATETIME), INTERVAL NULLIF(c.starts_at, 9223372036854775807) MICROSECOND) AS window_start,
       DATE_ADD(CAST('1970-01-01' AS DATETIME), INTERVAL NULLIF(c.resets_at, 9223372036854775807) MICROSECOND) AS window_end,
       COALESCE(line.moved, line.asked, 0) AS requested,
       GREATEST(0, line.limit_then - line.used_then - COALESCE(line.withheld, 0)) AS available,
       DATE_ADD(CAST('1970-01-01' AS DATETIME), INTERVAL COALESCE(line.created_at, r.written_at) MICROSECOND) AS rejected_at
FROM (headroom_ledger r,
      JSON_TABLE(`body`, '$' COLUMNS (
        reason VARCHAR(32) CHARACTER SET utf8mb4 PATH '$.reason',
        created_at BIGINT PATH '$.createdAt',
        NESTED PATH '$.lines[*]' COLUMNS (
          counter JSON PATH '$.counter',
          asked DECIMAL(38, 8) PATH '$.asked',
          moved DECIMAL(38, 8) PATH '$.moved',
          limit_then DECIMAL(38, 8) PATH '$.limit',
          used_then DECIMAL(38, 8) PATH '$.used',
          withheld DECIMAL(38, 8) PATH '$.withheld'))) line)
LEFT JOIN headroom_counter c ON c.tenant = r.tenant AND c.counter_key = CAST(JSON_UNQUOTE(CONVERT(line.counter USING utf8mb4)) AS BINARY)
WHERE r.kind = 'R' AND r.position = 0 AND line.reason IS NOT NULL AND line.limit_then IS NOT NULL;

-- A request names its counters and their pages, and those name it. Each join is stated from both ends,
-- so that a look-up by either follows primary keys. A tenant is joined through a function, or the
-- optimizer might take it alone for a useful part of a key.
CREATE OR REPLACE ALGORITHM = MERGE SQL SECURITY INVOKER VIEW headroom_open_hold AS
SELECT r.tenant, r.subject AS request_id, c.counter_name, c.item_key AS counter_key,
       COALESCE(line.stands, line.asked) AS amount,
       DATE_ADD(CAST('1970-01-01' AS DATETIME), INTERVAL NULLIF(h.expires_at, 9223372036854775806) MICROSECOND) AS expires_at
FROM headroom_ledger r,
     JSON_TABLE(`body`, '$' COLUMNS (
       deadline BIGINT PATH '$.deadline',
       NESTED PATH '$.lines[*]' COLUMNS (
         counter JSON PATH '$.counter',
         asked DECIMAL(38, 8) PATH '$.asked',
         stands DECIMAL(38, 8) PATH '$.stands'))) line,
     headroom_hold h
JOIN headroom_counter c ON c.tenant = h.tenant AND c.counter_key = h.counter_key
WHERE r.kind = 'R' AND r.position = 0
  AND h.tenant = IF(line.counter IS NULL, NULL, r.tenant) AND r.tenant = CONCAT(h.tenant)
  AND h.counter_key = CAST(JSON_UNQUOTE(CONVERT(line.counter USING utf8mb4)) AS BINARY) AND h.closed_at = 9223372036854775807
  AND h.expires_at = line.deadline
  AND h.lapses_at = (SELECT MIN(own.lapses_at) FROM headroom_hold own
                     WHERE own.tenant = h.tenant AND own.counter_key = h.counter_key AND own.closed_at = h.closed_at
                       AND own.expires_at = h.expires_at AND own.request_id = h.request_id)
  AND h.request_id = CAST(r.subject AS BINARY) AND r.subject = CONVERT(h.request_id USING utf8mb4)
  AND h.expires_at > TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6)) AND h.amount <> 0
  AND NOT EXISTS (SELECT 1 FROM headroom_ledger makes_the_view_read_only WHERE FALSE);

-- Format 2 stored a repair without "mended", and what it took back as if that were a movement.
CREATE OR REPLACE ALGORITHM = MERGE SQL SECURITY INVOKER VIEW headroom_movement AS
SELECT c.tenant, r.subject AS request_id,
       COALESCE(e.op, 'DEDUCT') AS operation,
       c.counter_name, c.item_key AS counter_key,
       CASE WHEN e.op = 'REPAIR' AND e.mended IS NULL THEN 0 ELSE COALESCE(e.moved, 0) END AS used_change,
       CASE WHEN e.op = 'REPAIR' AND e.mended IS NULL THEN 0 ELSE COALESCE(e.added, 0) END AS limit_change,
       DATE_ADD(CAST('1970-01-01' AS DATETIME), INTERVAL COALESCE(e.due, p.written_at) MICROSECOND) AS moved_at,
       UPPER(c.kind) AS counter_kind,
       DATE_ADD(CAST('1970-01-01' AS DATETIME), INTERVAL NULLIF(c.starts_at, 9223372036854775807) MICROSECOND) AS window_start,
       DATE_ADD(CAST('1970-01-01' AS DATETIME), INTERVAL NULLIF(c.resets_at, 9223372036854775807) MICROSECOND) AS window_end
FROM headroom_counter c
JOIN (headroom_ledger p,
      JSON_TABLE(`body`, '$.entries[*]' COLUMNS (
        id JSON PATH '$.id',
        op VARCHAR(32) CHARACTER SET utf8mb4 PATH '$.op',
        moved DECIMAL(38, 8) PATH '$.moved',
        added DECIMAL(38, 8) PATH '$.added',
        mended DECIMAL(38, 8) PATH '$.mended.used',
        due BIGINT PATH '$.due')) e)
  ON p.tenant = c.tenant AND p.kind = 'H'
  AND p.subject = CONVERT(c.counter_key USING utf8mb4) AND c.counter_key = CAST(p.subject AS BINARY)
LEFT JOIN (
  SELECT tenant, subject, counter, page + 1048576 * COALESCE(CAST(JSON_EXTRACT(moved_body, '$.later') AS SIGNED), 0) AS page
  FROM (headroom_ledger,
        JSON_TABLE(`body`, '$' COLUMNS (
          decided_by BIGINT PATH '$.token',
          NESTED PATH '$.lines[*]' COLUMNS (counter JSON PATH '$.counter', page BIGINT PATH '$.page'))) line)
  LEFT JOIN (
    SELECT tenant AS moved_tenant, subject AS moved_counter, position AS expected, body AS moved_body
    FROM headroom_ledger WHERE kind = 'M') m
    ON moved_tenant = tenant AND moved_counter = JSON_UNQUOTE(CONVERT(counter USING utf8mb4))
    AND expected = page DIV 1048576 AND CAST(JSON_EXTRACT(moved_body, '$.token') AS SIGNED) = decided_by
  WHERE kind = 'R') r
  ON r.tenant = p.tenant AND r.subject = JSON_UNQUOTE(CONVERT(e.id USING utf8mb4))
  AND p.subject = JSON_UNQUOTE(CONVERT(r.counter USING utf8mb4)) AND p.position = r.page;

CREATE TABLE IF NOT EXISTS headroom_schema (
  version INT NOT NULL PRIMARY KEY
) ENGINE = InnoDB;

-- A 0.2.0 node refuses to start from here on. One that still runs fails at every call, since it names the two columns
-- that are renamed. A rename touches no row, and waits for the transactions that use its table.
INSERT INTO headroom_schema (version) VALUES (3) ON DUPLICATE KEY UPDATE version = version;
SET @headroom_alter = IF(EXISTS (
  SELECT 1 FROM information_schema.columns
  WHERE table_schema = DATABASE() AND table_name = 'headroom_ledger' AND column_name = 'attempt'),
  'ALTER TABLE headroom_ledger RENAME COLUMN attempt TO token',
  'DO 0');
PREPARE headroom_alter FROM @headroom_alter;
EXECUTE headroom_alter;
SET @headroom_alter = IF(EXISTS (
  SELECT 1 FROM information_schema.columns
  WHERE table_schema = DATABASE() AND table_name = 'headroom_counter' AND column_name = 'limit_at'),
  'ALTER TABLE headroom_counter RENAME COLUMN limit_at TO refreshed_at',
  'DO 0');
PREPARE headroom_alter FROM @headroom_alter;
EXECUTE headroom_alter;
SET @headroom_alter = IF(EXISTS (
  SELECT 1 FROM information_schema.columns
  WHERE table_schema = DATABASE() AND table_name = 'headroom_hold' AND column_name = 'placed_at'),
  'DO 0',
  'ALTER TABLE headroom_hold ADD COLUMN placed_at BIGINT NOT NULL DEFAULT 0, ADD COLUMN placed_page BIGINT NOT NULL DEFAULT 0');
PREPARE headroom_alter FROM @headroom_alter;
EXECUTE headroom_alter;
DEALLOCATE PREPARE headroom_alter;

-- Version -2 tells the first node that starts to convert the backorders of format 2.
INSERT INTO headroom_schema (version)
SELECT -2 FROM headroom_schema old
WHERE old.version = 2 AND NOT EXISTS (SELECT 1 FROM headroom_schema marked WHERE marked.version = -2)
  AND EXISTS (SELECT 1 FROM headroom_counter
              WHERE kind = 'stock' AND (used_amount > limit_amount + floor_amount OR details LIKE '%"shortage%'));

-- The upgrade is whole once version 2 is gone.
DELETE FROM headroom_schema WHERE version = 2;
