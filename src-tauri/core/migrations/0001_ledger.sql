-- Times and Slack timestamps are microseconds since the epoch. Problems are errors as JSON.

CREATE TABLE workspaces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    team_id TEXT UNIQUE,
    name TEXT,
    url TEXT
) STRICT;

-- What a source last said of itself.
CREATE TABLE connections (
    name TEXT PRIMARY KEY,
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    user_id TEXT,
    capabilities TEXT,
    missing_scopes TEXT NOT NULL DEFAULT '[]',
    groups_read_at INTEGER,
    -- When Slack last allowed it hardly any calls.
    throttled_at INTEGER,
    search_problem TEXT,
    problem TEXT,
    problem_noticed INTEGER NOT NULL DEFAULT 0
) STRICT;

-- The search for mentions of one user or group.
CREATE TABLE searches (
    connection TEXT NOT NULL,
    id TEXT NOT NULL,
    began_at INTEGER NOT NULL,
    -- Older mentions are of no interest, or are stored already.
    since INTEGER NOT NULL,
    searched_at INTEGER NOT NULL,
    PRIMARY KEY (connection, id)
) STRICT, WITHOUT ROWID;

-- The owner's user ids and user groups, each under whatever told us of it.
CREATE TABLE owner_ids (
    origin TEXT NOT NULL,
    id TEXT NOT NULL,
    PRIMARY KEY (origin, id)
) STRICT, WITHOUT ROWID;

CREATE TABLE channels (
    id TEXT PRIMARY KEY,
    workspace_id INTEGER NOT NULL REFERENCES workspaces,
    kind TEXT NOT NULL,
    partner TEXT,
    described_at INTEGER,
    item_count INTEGER NOT NULL DEFAULT 0,
    -- The first poll, and how far back from it we read. What is older than it makes no notice.
    watched_at INTEGER,
    watched_from INTEGER,
    -- The owner gave up on a gap, which set `watched_from`.
    skipped INTEGER NOT NULL DEFAULT 0,
    -- The start of the last poll that reached the newest message.
    read_at INTEGER,
    -- The same, of the last poll that also left no gap.
    whole_at INTEGER,
    -- The last trailing read: when, from where on, and in how many pages.
    swept_at INTEGER,
    swept_from INTEGER,
    sweep_pages INTEGER NOT NULL DEFAULT 1,
    -- Whether that read told which threads moved, or only which have replies.
    sweep_tells INTEGER NOT NULL DEFAULT 1,
    -- When it last got a call for its newest messages, and for a gap.
    opened_at INTEGER,
    filled_at INTEGER,
    -- As `watched_at`, for a channel that a search for mentions led to.
    heard_at INTEGER,
    problem TEXT
) STRICT;

-- Which channel an entry of the `channels` setting means. A rename does not change that.
CREATE TABLE watches (
    connection TEXT NOT NULL,
    entry TEXT NOT NULL,
    channel TEXT REFERENCES channels,
    searched_at INTEGER,
    problem TEXT,
    PRIMARY KEY (connection, entry)
) STRICT, WITHOUT ROWID;

-- Disjoint ranges, bounds included, in which every top-level message is stored.
CREATE TABLE coverage (
    channel TEXT NOT NULL REFERENCES channels,
    oldest INTEGER NOT NULL,
    latest INTEGER NOT NULL,
    PRIMARY KEY (channel, oldest)
) STRICT, WITHOUT ROWID;

-- Of users, bots, user groups and channels. No name: the source was asked and had none.
CREATE TABLE names (
    id TEXT PRIMARY KEY,
    name TEXT,
    is_bot INTEGER NOT NULL DEFAULT 0,
    asked_at INTEGER
) STRICT, WITHOUT ROWID;

CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    channel TEXT NOT NULL REFERENCES channels,
    ts INTEGER NOT NULL,
    user TEXT NOT NULL DEFAULT '',
    -- Rises whenever the thread changes, so that a verdict on an older state can be refused.
    revision INTEGER NOT NULL DEFAULT 0,

    status TEXT NOT NULL DEFAULT 'new',
    category TEXT NOT NULL DEFAULT 'question',
    priority TEXT NOT NULL DEFAULT 'p3',
    summary TEXT NOT NULL DEFAULT '',
    reason TEXT NOT NULL DEFAULT '',
    judged_by TEXT NOT NULL DEFAULT 'builtin',
    surely_noise INTEGER NOT NULL DEFAULT 0,
    -- When the top message that made it a p0 or p1 was written or edited.
    urgent_at INTEGER,
    -- The Lead's verdict took the place of a p0.
    was_critical INTEGER NOT NULL DEFAULT 0,
    -- The id of the cluster's first item.
    cluster INTEGER,
    -- An agent put it in its cluster or took it out, and the rules leave it there.
    cluster_is_set INTEGER NOT NULL DEFAULT 0,
    -- When a poll last brought news of it that the Lead has not seen.
    moved_at INTEGER,
    -- An agent saw every sign of its being resolved up to this message, and said no.
    cleared_at INTEGER,
    -- It has links or a hand-off.
    has_findings INTEGER NOT NULL DEFAULT 0,

    turn TEXT NOT NULL DEFAULT 'nobody',
    waiting_since INTEGER,
    call TEXT,
    call_ts INTEGER,
    call_user TEXT,
    resolved_reason TEXT,
    resolved_by INTEGER,
    reply_count INTEGER NOT NULL DEFAULT 0,
    last_activity INTEGER NOT NULL,

    handled TEXT,
    snoozed_until INTEGER,
    -- When the owner last took it off the Board, by handling or resolving it.
    left_at INTEGER,
    reopened_at INTEGER,
    -- Whose message brought it back; null where the owner did.
    reopened_by TEXT,
    -- The owner brought it back when the thread stood here: it is neither noise nor resolved.
    kept_at INTEGER,
    draft TEXT NOT NULL DEFAULT '',
    -- Who last wrote in the draft, when, and the thread's newest message at the time.
    draft_by TEXT,
    draft_at INTEGER,
    draft_seen INTEGER,
    -- The Lead began it, whoever has edited it since.
    draft_is_leads INTEGER NOT NULL DEFAULT 0,
    -- The latest send is under way, failed or has no known outcome.
    send_state TEXT,

    -- For an item known from an archive only, the time of that archive's last message.
    as_of INTEGER,
    is_history INTEGER GENERATED ALWAYS AS (
        as_of IS NOT NULL AND as_of - last_activity > 14 * 86400000000
        AND reopened_at IS NULL AND snoozed_until IS NULL AND draft = '' AND NOT has_findings
    ),
    -- It may have a row on the Board, outside Replied and Handled.
    is_listed INTEGER GENERATED ALWAYS AS (
        NOT is_history AND status NOT IN ('resolved', 'noise')
        AND coalesce(handled, 'snoozed') = 'snoozed'
        AND (priority = 'p0' OR (was_critical AND judged_by = 'lead') OR draft <> '' OR has_findings
            OR coalesce(waiting_since, call_ts, resolved_by, cluster, reopened_at, snoozed_until,
                send_state) IS NOT NULL)
    ),
    -- Fourteen days after this it folds into Older. An archive's age does not run.
    stirred_at INTEGER GENERATED ALWAYS AS (
        iif(priority = 'p0' OR draft <> '' OR has_findings
                OR coalesce(send_state, as_of) IS NOT NULL, 1 << 62,
            max(last_activity, coalesce(reopened_at, 0), coalesce(snoozed_until, 0)))
    ),
    -- Its thread is re-checked first. What an agent wrote counts until the owner has dealt with it.
    is_pinned INTEGER GENERATED ALWAYS AS (
        coalesce(send_state IN ('sending', 'unknown'), 0) OR status = 'investigating'
        OR (draft <> '' AND draft_by IS NOT 'lead')
        OR ((draft <> '' OR has_findings) AND left_at IS NULL AND status <> 'noise')
    ),
    UNIQUE (channel, ts)
) STRICT;
CREATE INDEX items_by_time ON items (ts, channel);
CREATE INDEX items_listed ON items (stirred_at) WHERE is_listed;
CREATE INDEX items_pinned ON items (id) WHERE is_pinned;
CREATE INDEX items_moved ON items (moved_at) WHERE moved_at IS NOT NULL;
CREATE INDEX items_left ON items (left_at) WHERE left_at IS NOT NULL;
CREATE INDEX items_waiting ON items (channel, last_activity)
    WHERE coalesce(call_ts, waiting_since) IS NOT NULL;
CREATE INDEX items_by_cluster ON items (cluster) WHERE cluster IS NOT NULL;

-- An item's top message has the item's own ts.
CREATE TABLE messages (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    ts INTEGER NOT NULL,
    -- present, deleted, or missing: a top message known only from its replies.
    state TEXT NOT NULL,
    user TEXT NOT NULL DEFAULT '',
    is_bot INTEGER NOT NULL DEFAULT 0,
    text TEXT NOT NULL DEFAULT '',
    edited INTEGER,
    reactions TEXT NOT NULL DEFAULT '[]',
    files TEXT NOT NULL DEFAULT '[]',
    stored_at INTEGER NOT NULL,
    PRIMARY KEY (item_id, ts)
) STRICT;

-- Re-checks of threads. Apart from items, so that a quiet poll writes few pages.
CREATE TABLE threads (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    -- As Slack last stated them.
    reply_count INTEGER NOT NULL DEFAULT 0,
    latest_reply INTEGER,
    behind INTEGER NOT NULL DEFAULT 0,
    checked_at INTEGER,
    -- Its place in the rotation; null once it has left it.
    due INTEGER,
    -- The connection that re-checks it although its channel may not be watched.
    followed_by TEXT
) STRICT;
CREATE INDEX threads_behind ON threads (item_id) WHERE behind;
CREATE INDEX threads_due ON threads (due) WHERE due IS NOT NULL;

-- Items that were purged, so that no trailing read or search stores them again.
CREATE TABLE purged (
    channel TEXT NOT NULL,
    ts INTEGER NOT NULL,
    -- A message newer than this brings the thread back.
    last_activity INTEGER NOT NULL,
    PRIMARY KEY (channel, ts)
) STRICT, WITHOUT ROWID;

-- Items taken over from the original's ledger.json, which shortens texts and keeps few replies.
CREATE TABLE inherited (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    -- What a source later tells of the thread up to here is no news.
    known_until INTEGER NOT NULL,
    -- Of the entry there. An import that has no newer one takes nothing.
    updated_at INTEGER NOT NULL,
    summary TEXT
) STRICT;

-- Ids in an item that have no name yet.
CREATE TABLE unnamed (
    id TEXT NOT NULL,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    PRIMARY KEY (id, item_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX unnamed_by_item ON unnamed (item_id);

-- Items that a later report may join: those alone, and the first of each cluster.
CREATE TABLE founders (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    terms TEXT NOT NULL
) STRICT;
CREATE TABLE founder_terms (
    term TEXT NOT NULL,
    ts INTEGER NOT NULL,
    item_id INTEGER NOT NULL,
    PRIMARY KEY (term, ts, item_id)
) STRICT, WITHOUT ROWID;

-- One document for each item, under the item's id.
CREATE VIRTUAL TABLE search USING fts5 (
    thread, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
);

CREATE TABLE sends (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    markup TEXT NOT NULL,
    state TEXT NOT NULL,
    at INTEGER NOT NULL,
    -- The thread's newest message before the send, and the reply that it made.
    after_ts INTEGER NOT NULL,
    ts INTEGER,
    -- Otherwise the reply may carry a bot's name.
    as_owner INTEGER NOT NULL,
    problem TEXT
) STRICT;
CREATE INDEX sends_by_item ON sends (item_id);

CREATE TABLE digests (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    destination TEXT NOT NULL,
    headline TEXT NOT NULL,
    noticed INTEGER NOT NULL
) STRICT;

-- Notices that were shown or waived. `mark` tells two of one kind on one item apart.
CREATE TABLE noticed (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    kind TEXT NOT NULL,
    mark INTEGER NOT NULL,
    PRIMARY KEY (item_id, kind, mark)
) STRICT, WITHOUT ROWID;

CREATE TABLE undos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    -- A JSON list of each item's marks before the act.
    marks TEXT NOT NULL
) STRICT;

CREATE TABLE activity (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at INTEGER NOT NULL,
    kind TEXT NOT NULL,
    text TEXT NOT NULL,
    failed INTEGER NOT NULL,
    item_id INTEGER REFERENCES items ON DELETE SET NULL
) STRICT;
CREATE INDEX activity_by_item ON activity (item_id) WHERE item_id IS NOT NULL;

-- Single facts, as JSON.
CREATE TABLE facts (
    name TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT, WITHOUT ROWID;
