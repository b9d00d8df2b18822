CREATE TABLE memories (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    text TEXT NOT NULL,
    topic TEXT NOT NULL,
    -- proposed, kept or retired. A proposal has lapsed once `lapses_at` has passed.
    state TEXT NOT NULL,
    lapses_at INTEGER,
    -- The owner wrote, edited or approved it.
    by_owner INTEGER NOT NULL DEFAULT 0,
    -- The owner wrote it, so it owes nothing to any channel.
    is_own INTEGER NOT NULL DEFAULT 0,
    updated_at INTEGER NOT NULL
) STRICT;

-- A row outlives its item, since the channel decides whether a model may see the memory.
CREATE TABLE memory_evidence (
    memory_id INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    item_id INTEGER REFERENCES items ON DELETE SET NULL,
    channel TEXT NOT NULL,
    author TEXT NOT NULL,
    -- The person in the thread whose words state the fact. Null where nobody's do.
    witness TEXT,
    UNIQUE (memory_id, item_id)
) STRICT;
CREATE INDEX memory_evidence_by_item ON memory_evidence (item_id) WHERE item_id IS NOT NULL;

-- Each memory's terms, under its id. They come stemmed and folded, and are only split here.
CREATE VIRTUAL TABLE memory_search USING fts5 (terms, tokenize = 'ascii');
INSERT INTO memory_search (memory_search, rank) VALUES ('secure-delete', 1);
CREATE VIRTUAL TABLE memory_terms USING fts5vocab (memory_search, row);

CREATE TRIGGER memory_leaves_the_index AFTER DELETE ON memories BEGIN
    DELETE FROM memory_search WHERE rowid = old.id;
END;

CREATE TRIGGER proposal_goes_with_its_last_item AFTER UPDATE OF item_id ON memory_evidence BEGIN
    DELETE FROM memories WHERE id = new.memory_id AND state = 'proposed' AND NOT EXISTS
        (SELECT 1 FROM memory_evidence WHERE memory_id = new.memory_id AND item_id IS NOT NULL);
END;
