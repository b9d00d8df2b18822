ALTER TABLE items ADD COLUMN is_muted INTEGER NOT NULL DEFAULT 0;
CREATE INDEX items_muted ON items (id) WHERE is_muted;

ALTER TABLE items ADD COLUMN sounds_like_outage INTEGER NOT NULL DEFAULT 0;
-- How many people reported an outage around it, once that was enough for a p0.
ALTER TABLE items ADD COLUMN outage_people INTEGER;
CREATE INDEX items_like_outages ON items (ts) WHERE sounds_like_outage;

-- What an encoder made of an item's top message, a signed byte for each dimension.
CREATE TABLE meanings (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    encoder TEXT NOT NULL,
    ts INTEGER NOT NULL,
    meaning BLOB NOT NULL
) STRICT;
CREATE INDEX meanings_by_time ON meanings (encoder, ts);
CREATE TRIGGER edits_lose_their_meaning AFTER UPDATE OF text ON messages WHEN new.text <> old.text
BEGIN
    DELETE FROM meanings WHERE item_id = new.item_id AND ts = new.ts;
END;

-- Verdicts that the owner gave or acted on. The local model is worked out from these, never stored.
CREATE TABLE lessons (
    item_id INTEGER PRIMARY KEY REFERENCES items ON DELETE CASCADE,
    -- Null for "anything but noise".
    category TEXT,
    priority TEXT NOT NULL,
    -- What built-in triage said before it had this lesson.
    guessed_category TEXT NOT NULL,
    guessed_priority TEXT NOT NULL,
    at INTEGER NOT NULL
) STRICT;
CREATE INDEX lessons_by_time ON lessons (at);
-- A process keeps its model for as long as this fact stands, so a purge must change it too.
CREATE TRIGGER lessons_are_forgotten AFTER DELETE ON lessons
BEGIN
    UPDATE facts SET value = CAST(random() AS TEXT) WHERE name = 'tuning';
END;
