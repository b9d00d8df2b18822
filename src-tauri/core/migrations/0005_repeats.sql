-- The report that this item only adds to, as a note on its ticket or as its author's next post.
-- Such an item has no `cluster` of its own, so it never counts as another report.
ALTER TABLE items ADD COLUMN follows INTEGER REFERENCES items ON DELETE SET NULL;
CREATE INDEX items_following ON items (follows) WHERE follows IS NOT NULL;

-- The owner split or merged it, and neither the rules nor an agent moves it.
ALTER TABLE items ADD COLUMN cluster_is_owners INTEGER NOT NULL DEFAULT 0;

-- The terms of every item that is not noise.
ALTER TABLE founders RENAME TO reports;
ALTER TABLE founder_terms RENAME TO report_terms;

-- The tickets that noise names, so that a ticket which is read after its notes finds them.
CREATE TABLE noted_tickets (
    ticket TEXT NOT NULL,
    item_id INTEGER NOT NULL REFERENCES items ON DELETE CASCADE,
    PRIMARY KEY (ticket, item_id)
) STRICT, WITHOUT ROWID;
CREATE INDEX noted_tickets_by_item ON noted_tickets (item_id);

CREATE TABLE snippets (
    -- The name in lower case.
    key TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    text TEXT NOT NULL
) STRICT, WITHOUT ROWID;
