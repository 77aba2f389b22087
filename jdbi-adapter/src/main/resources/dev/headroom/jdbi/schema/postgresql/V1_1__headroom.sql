-- Sets the tables of Headroom schema 1 aside. Headroom copies their rows when it starts after V2.
-- Safe to run again until V2 has begun. A rename waits for the transactions that use its table.

-- Fails with a duplicate key if schema 2 is installed, whose tables must not be set aside.
INSERT INTO headroom_schema (version) SELECT version FROM headroom_schema WHERE version > 1;

ALTER TABLE IF EXISTS headroom_ledger RENAME TO headroom_v1_ledger;
ALTER TABLE IF EXISTS headroom_counter RENAME TO headroom_v1_counter;
ALTER TABLE IF EXISTS headroom_hold RENAME TO headroom_v1_hold;

CREATE TABLE IF NOT EXISTS headroom_v1_progress (
  id         INT NOT NULL PRIMARY KEY,
  step       INT NOT NULL,
  tenant     TEXT COLLATE "C" NOT NULL,
  last_key   BYTEA NOT NULL,
  expires_at BIGINT NOT NULL,
  request_id BYTEA NOT NULL
);

INSERT INTO headroom_v1_progress (id, step, tenant, last_key, expires_at, request_id)
VALUES (1, 0, '', '', 0, '') ON CONFLICT DO NOTHING;
