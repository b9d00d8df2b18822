CREATE TABLE sessions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    title TEXT NOT NULL,
    repo TEXT NOT NULL,
    coder TEXT NOT NULL,
    -- Never `waiting`, which follows from an open card.
    state TEXT NOT NULL,
    problem TEXT,
    is_autos INTEGER NOT NULL,
    -- The owner started it, or has taken it over.
    by_owner INTEGER NOT NULL,
    mode TEXT NOT NULL,
    model TEXT,
    effort TEXT,
    -- The first prompt, and the files that go with it as a JSON list.
    task TEXT NOT NULL,
    images TEXT NOT NULL,
    -- The agent's id for its conversation, and whether that holds the task.
    conversation TEXT,
    is_briefed INTEGER NOT NULL DEFAULT 0,
    -- The number of the fix that it works at.
    current INTEGER NOT NULL DEFAULT 1,
    -- After Stop it answers the owner, and takes no step until Resume.
    is_held INTEGER NOT NULL DEFAULT 0,
    -- As JSON: the clone, its remotes and the commit that the branches start from.
    origin TEXT,
    -- Set before the folder is made, so that a crash leaves none that is not on record.
    worktree TEXT,
    is_checked_out INTEGER NOT NULL DEFAULT 0,
    is_kept INTEGER NOT NULL DEFAULT 0,
    -- Those that the owner allowed on a card, as a JSON list.
    hosts TEXT NOT NULL DEFAULT '[]',
    cost_usd REAL NOT NULL DEFAULT 0,
    -- Rises with each write to its transcript.
    revision INTEGER NOT NULL DEFAULT 0,
    read_until INTEGER NOT NULL DEFAULT 0,
    is_dismissed INTEGER NOT NULL DEFAULT 0,
    started_at INTEGER NOT NULL,
    moved_at INTEGER NOT NULL
) STRICT;
CREATE INDEX sessions_active ON sessions (id) WHERE state IN ('queued', 'working');
CREATE INDEX sessions_on_disk ON sessions (id) WHERE worktree IS NOT NULL;

CREATE TABLE fixes (
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    number INTEGER NOT NULL,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    -- No later session has the item.
    is_latest INTEGER NOT NULL DEFAULT 1,
    title TEXT NOT NULL,
    branch TEXT NOT NULL,
    -- As JSON. Only the session's own task writes it.
    progress TEXT NOT NULL,
    dispatched_at INTEGER NOT NULL,
    -- When it last had news for the owner, and when the Lead last looked at it.
    stirred_at INTEGER NOT NULL,
    reviewed_at INTEGER,
    -- Those that wait for the reply box to be free, as a JSON list.
    drafts TEXT NOT NULL DEFAULT '[]',
    -- The command for Linear's bot, which no later draft takes the place of.
    ticket_draft TEXT,

    pull_number INTEGER,
    pull_state TEXT,
    pull_checks TEXT,
    -- The commit whose checks were read, and those that failed as a JSON list.
    pull_head TEXT,
    pull_failures TEXT NOT NULL DEFAULT '[]',
    pull_checked_at INTEGER,
    -- When it was found merged or closed.
    pull_ended_at INTEGER,
    PRIMARY KEY (session_id, number)
) STRICT;
CREATE INDEX fixes_by_item ON fixes (item_id);
CREATE INDEX fixes_open ON fixes (pull_checked_at) WHERE pull_state IN ('open', 'draft');
CREATE INDEX fixes_with_drafts ON fixes (item_id) WHERE drafts <> '[]';

-- The lines of a session's task that are from other items than its own, such as repeats.
CREATE TABLE quotes (
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    line TEXT NOT NULL
) STRICT;
CREATE INDEX quotes_by_session ON quotes (session_id);
CREATE INDEX quotes_by_item ON quotes (item_id);

-- A session's transcript.
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    session_id INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    -- Names an entry that is written again as it grows.
    slot TEXT,
    at INTEGER NOT NULL,
    revision INTEGER NOT NULL,
    -- The owner's message that no turn has answered, or a card that no notice has told of.
    is_pending INTEGER NOT NULL DEFAULT 0,
    kind TEXT NOT NULL,
    -- A card or a tool call that has not ended.
    is_open INTEGER NOT NULL,
    -- The owner's, to a card, as JSON.
    answer TEXT,
    said TEXT NOT NULL,
    UNIQUE (session_id, slot)
) STRICT;
CREATE INDEX entries_by_revision ON entries (session_id, revision);
CREATE INDEX entries_to_read ON entries (session_id, id) WHERE kind IN ('agent', 'card');
CREATE INDEX entries_open ON entries (session_id, kind) WHERE is_open;
CREATE INDEX entries_pending ON entries (session_id, kind) WHERE is_pending;

ALTER TABLE findings ADD COLUMN is_excluded INTEGER NOT NULL DEFAULT 0;
