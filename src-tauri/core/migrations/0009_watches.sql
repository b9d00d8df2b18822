-- A join, a topic change and the like, which is stored only because people replied to it.
ALTER TABLE messages ADD COLUMN is_event INTEGER NOT NULL DEFAULT 0;

-- Messages in the order in which they were stored or changed, which is not that of their `ts`.
-- A row is kept only until all who go by them have passed it.
CREATE TABLE arrivals (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item_id INTEGER NOT NULL,
    ts INTEGER NOT NULL
) STRICT;

-- The last arrival that each reader has dealt with. With no reader, none is noted.
CREATE TABLE readers (
    name TEXT PRIMARY KEY,
    arrival INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE watch_states (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- The name in lower case.
    key TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    -- Null for one that has only been run from its file.
    definition TEXT,
    paused INTEGER NOT NULL DEFAULT 0,
    saved_at INTEGER NOT NULL,
    -- Where its first good run began, and when its last one ended.
    since INTEGER,
    until INTEGER,
    -- The two schedules count from these moments.
    run_anchor INTEGER NOT NULL,
    rollup_anchor INTEGER NOT NULL,
    -- Of the scheduled run that has not gone well yet.
    tries INTEGER NOT NULL DEFAULT 0
) STRICT;

-- Hits that were reported, or raised, so that an edit or a reaction does not bring them again.
CREATE TABLE watch_hits (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    ts INTEGER NOT NULL,
    watch_id INTEGER NOT NULL REFERENCES watch_states ON DELETE CASCADE,
    is_raised INTEGER NOT NULL,
    PRIMARY KEY (item_id, ts, watch_id, is_raised)
) STRICT, WITHOUT ROWID;

CREATE TABLE watch_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    watch_id INTEGER NOT NULL REFERENCES watch_states ON DELETE CASCADE,
    kind TEXT NOT NULL,
    at INTEGER NOT NULL,
    period TEXT NOT NULL,
    since INTEGER NOT NULL,
    until INTEGER NOT NULL,
    hits INTEGER NOT NULL,
    first_hit INTEGER,
    last_hit INTEGER,
    model TEXT,
    problem TEXT,
    report TEXT,
    -- The report without its head, and without what came from withheld channels.
    for_models TEXT,
    memory TEXT
) STRICT;
CREATE INDEX watch_runs_by_watch ON watch_runs (watch_id, until);

-- The items that a report may quote.
CREATE TABLE watch_sources (
    run_id INTEGER NOT NULL REFERENCES watch_runs ON DELETE CASCADE,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    PRIMARY KEY (run_id, item_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX watch_sources_by_item ON watch_sources (item_id);

-- Notifications that wait: of a hit in an item, or of a run.
CREATE TABLE watch_notices (
    id INTEGER PRIMARY KEY,
    item_id INTEGER REFERENCES items ON DELETE CASCADE,
    run_id INTEGER REFERENCES watch_runs ON DELETE CASCADE,
    title TEXT NOT NULL,
    body TEXT NOT NULL
) STRICT;

-- The watch that put it on the Board. That is its reason for as long as `reopened_at` is this moment.
ALTER TABLE items ADD COLUMN raised_by TEXT;
ALTER TABLE items ADD COLUMN raised_at INTEGER;
