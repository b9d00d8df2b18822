-- By period first, so that new reports are written to the same few pages however many there are.
-- A ticket is looked for in all time, and has period -1.
CREATE TABLE terms_by_period (
    period INTEGER NOT NULL,
    term TEXT NOT NULL,
    ts INTEGER NOT NULL,
    item_id INTEGER NOT NULL,
    PRIMARY KEY (period, term, ts, item_id)
) STRICT, WITHOUT ROWID;
INSERT INTO terms_by_period
SELECT iif(term GLOB '#*', -1, ts >> 41), term, ts, item_id FROM report_terms ORDER BY 1, 2, 3, 4;
DROP TABLE report_terms;
ALTER TABLE terms_by_period RENAME TO report_terms;

-- How many items there are of each kind, so that counting them reads none.
CREATE TABLE item_counts (
    channel TEXT NOT NULL,
    status TEXT NOT NULL,
    category TEXT NOT NULL,
    priority TEXT NOT NULL,
    items INTEGER NOT NULL,
    PRIMARY KEY (channel, status, category, priority)
) STRICT, WITHOUT ROWID;
INSERT INTO item_counts
SELECT channel, status, category, priority, count(*) FROM items GROUP BY 1, 2, 3, 4;
CREATE TRIGGER new_items_count AFTER INSERT ON items
BEGIN
    INSERT INTO item_counts VALUES (new.channel, new.status, new.category, new.priority, 1)
    ON CONFLICT DO UPDATE SET items = items + 1;
END;
CREATE TRIGGER verdicts_count AFTER UPDATE OF channel, status, category, priority ON items
WHEN (new.channel, new.status, new.category, new.priority)
    <> (old.channel, old.status, old.category, old.priority)
BEGIN
    UPDATE item_counts SET items = items - 1 WHERE channel = old.channel AND status = old.status
        AND category = old.category AND priority = old.priority;
    INSERT INTO item_counts VALUES (new.channel, new.status, new.category, new.priority, 1)
    ON CONFLICT DO UPDATE SET items = items + 1;
END;
CREATE TRIGGER purged_items_count AFTER DELETE ON items
BEGIN
    UPDATE item_counts SET items = items - 1 WHERE channel = old.channel AND status = old.status
        AND category = old.category AND priority = old.priority;
END;

-- What the Board and a poll would otherwise look for among all items.
CREATE INDEX items_snoozed ON items (id) WHERE handled = 'snoozed';
CREATE INDEX items_replied ON items (left_at) WHERE handled = 'replied';
CREATE INDEX items_live ON items (last_activity) WHERE as_of IS NULL;
CREATE INDEX threads_checked ON threads (checked_at);
CREATE INDEX items_rare ON items (ts, channel)
    WHERE priority IN ('p0', 'p1') OR status IN ('investigating', 'resolved');
