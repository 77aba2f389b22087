-- Sets the tables of Headroom schema 1 aside. Headroom copies their rows when it starts after V2.
-- Safe to run again until V2 has begun. A rename waits for the transactions that use its table.

-- One atomic rename, and only of tables in format 1.
SET @headroom_rename = IF(EXISTS (
  SELECT 1 FROM information_schema.columns
  WHERE table_schema = DATABASE() AND table_name = 'headroom_counter' AND column_name = 'pinned'),
  'RENAME TABLE headroom_ledger TO headroom_v1_ledger, headroom_counter TO headroom_v1_counter, headroom_hold TO headroom_v1_hold',
  'DO 0');
PREPARE headroom_rename FROM @headroom_rename;
EXECUTE headroom_rename;
DEALLOCATE PREPARE headroom_rename;

CREATE TABLE IF NOT EXISTS headroom_v1_progress (
  id         INT NOT NULL PRIMARY KEY,
  step       INT NOT NULL,
  tenant     VARCHAR(765) CHARACTER SET ascii COLLATE ascii_bin NOT NULL,
  last_key   VARBINARY(537) NOT NULL,
  expires_at BIGINT NOT NULL,
  request_id VARBINARY(537) NOT NULL
) ENGINE = InnoDB;

INSERT INTO headroom_v1_progress (id, step, tenant, last_key, expires_at, request_id)
VALUES (1, 0, '', '', 0, '') ON DUPLICATE KEY UPDATE id = id;
