-- The crew's queue, and its history.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    job TEXT NOT NULL,
    state TEXT NOT NULL,
    by_owner INTEGER NOT NULL,
    -- Those that an investigation may read, as a JSON list.
    repositories TEXT NOT NULL,
    queued_at INTEGER NOT NULL,
    started_at INTEGER,
    ended_at INTEGER,
    doing TEXT,
    result TEXT,
    problem TEXT,
    warning TEXT,
    model TEXT,
    input_tokens INTEGER NOT NULL DEFAULT 0,
    output_tokens INTEGER NOT NULL DEFAULT 0,
    cost_usd REAL NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX runs_active ON runs (id) WHERE state IN ('queued', 'running');
CREATE INDEX runs_by_job ON runs (job, id);

CREATE TABLE run_items (
    run_id INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    UNIQUE (run_id, item_id)
) STRICT;
CREATE INDEX run_items_by_item ON run_items (item_id);

-- The chat with the Lead.
CREATE TABLE exchanges (
    run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
    question TEXT NOT NULL,
    answer TEXT NOT NULL DEFAULT '',
    -- The ids of the items that the answer may quote, as a JSON list.
    sources TEXT NOT NULL DEFAULT '[]'
) STRICT;

-- By local day. It outlives the runs that it counts.
CREATE TABLE spend (
    day TEXT NOT NULL,
    member TEXT NOT NULL,
    runs INTEGER NOT NULL,
    input_tokens INTEGER NOT NULL,
    output_tokens INTEGER NOT NULL,
    cost_usd REAL NOT NULL,
    PRIMARY KEY (day, member)
) STRICT, WITHOUT ROWID;

-- What agents wrote on an item, beside its verdict and its draft.
CREATE TABLE findings (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    summary TEXT,
    note TEXT,
    links TEXT NOT NULL DEFAULT '[]',
    investigated_at INTEGER,
    -- Those that were searched, which a hand-off may then name.
    repositories TEXT NOT NULL DEFAULT '[]',
    hand_off TEXT,
    -- Its latest Investigate, Ask lead or Re-analyze, and what that did for it.
    run_id INTEGER REFERENCES runs ON DELETE SET NULL,
    outcome TEXT
) STRICT;
CREATE INDEX findings_by_run ON findings (run_id) WHERE run_id IS NOT NULL;

-- Runs that had an item and left it unjudged. `mark` is the news or the flag that they were about.
CREATE TABLE attempts (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    job TEXT NOT NULL,
    mark INTEGER NOT NULL,
    count INTEGER NOT NULL,
    at INTEGER NOT NULL,
    PRIMARY KEY (item_id, job)
) STRICT, WITHOUT ROWID;

-- The `no_model_channels` setting, with each channel that an entry has meant ('' for none yet).
CREATE TABLE withheld (
    entry TEXT NOT NULL,
    channel TEXT NOT NULL,
    since INTEGER NOT NULL,
    PRIMARY KEY (entry, channel)
) STRICT, WITHOUT ROWID;
