-- Written under a grant, by this app or by a colleague's. It counts as a bot's, whoever it names.
ALTER TABLE messages ADD COLUMN is_automatic INTEGER NOT NULL DEFAULT 0;

-- A long reply is several sends, of which only the last deals with the item.
ALTER TABLE sends ADD COLUMN is_last INTEGER NOT NULL DEFAULT 1;

CREATE TABLE grants (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    kind TEXT NOT NULL,
    connection TEXT NOT NULL,
    channel TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    cap INTEGER NOT NULL,
    used INTEGER NOT NULL DEFAULT 0,
    -- Why, as a sentence.
    ended TEXT,
    problem TEXT
) STRICT;
CREATE INDEX grants_live ON grants (id) WHERE ended IS NULL;

-- What was written under a grant. It is on record before it goes out, and a slot goes out once.
CREATE TABLE posts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    grant_id INTEGER NOT NULL REFERENCES grants,
    slot TEXT NOT NULL,
    -- Null while it is the start of a thread that has no item yet.
    item_id INTEGER REFERENCES items ON DELETE CASCADE,
    at INTEGER NOT NULL,
    -- The thread's newest message before it, or the message that it reacts to.
    after_ts INTEGER NOT NULL,
    -- Null until it is known to have arrived.
    ts INTEGER,
    -- As it stands in Slack, or the name of the reaction.
    markup TEXT NOT NULL,
    is_reaction INTEGER NOT NULL,
    -- The first entry of a session that it shows, and whether reactions on it answer that card.
    entry INTEGER NOT NULL,
    is_card INTEGER NOT NULL,
    edits INTEGER NOT NULL DEFAULT 0,
    -- Slack has refused to change it.
    is_fixed INTEGER NOT NULL DEFAULT 0,
    -- Its line in the work log.
    activity_id INTEGER NOT NULL,
    UNIQUE (grant_id, slot)
) STRICT;
CREATE INDEX posts_by_item ON posts (item_id);
CREATE INDEX posts_by_time ON posts (at);

CREATE TABLE shares (
    grant_id INTEGER PRIMARY KEY REFERENCES grants,
    -- Both are null only while the share is being opened.
    session_id INTEGER REFERENCES sessions,
    item_id INTEGER REFERENCES items ON DELETE SET NULL,
    emoji TEXT NOT NULL,
    access TEXT NOT NULL,
    -- The thread's newest message when it began, and the newest that it has dealt with.
    since INTEGER NOT NULL DEFAULT 0,
    heard_until INTEGER NOT NULL DEFAULT 0,
    -- The session's entries before this one are not shown, or are shown for good.
    shown_from INTEGER NOT NULL DEFAULT 0,
    help_asked INTEGER,
    -- After `quit`, until the title says so.
    is_closing INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX shares_by_item ON shares (item_id);

CREATE TABLE standing_replies (
    channel TEXT PRIMARY KEY,
    connection TEXT NOT NULL,
    mode TEXT NOT NULL,
    since INTEGER NOT NULL,
    trial_until INTEGER,
    hourly_cap INTEGER NOT NULL,
    grant_id INTEGER REFERENCES grants
) STRICT, WITHOUT ROWID;

-- One turn of a standing reply.
CREATE TABLE responses (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    channel TEXT NOT NULL,
    state TEXT NOT NULL,
    at INTEGER NOT NULL,
    due_at INTEGER NOT NULL,
    -- The last message that called for it, and its author.
    cue_item INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    cue_ts INTEGER NOT NULL,
    user TEXT NOT NULL,
    is_to_bot INTEGER NOT NULL,
    is_mention INTEGER NOT NULL,
    texts TEXT NOT NULL DEFAULT '[]',
    reaction TEXT,
    reason TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX responses_by_item ON responses (item_id);
CREATE INDEX responses_by_cue ON responses (cue_item);
CREATE INDEX responses_by_time ON responses (channel, at);
CREATE INDEX responses_open ON responses (id) WHERE state IN ('waiting', 'writing');

-- Messages that have called for a response, so that an edit or a reaction does not call again.
CREATE TABLE cues (
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    ts INTEGER NOT NULL,
    PRIMARY KEY (item_id, ts)
) STRICT, WITHOUT ROWID;
