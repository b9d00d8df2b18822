-- The `team` setting, as member ids and folded names.
CREATE TABLE team (entry TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;

-- How often the asker has called for attention during the present wait.
ALTER TABLE items ADD COLUMN bumps INTEGER NOT NULL DEFAULT 0;

-- The owner's open promise, in their words.
ALTER TABLE items ADD COLUMN promise TEXT;
ALTER TABLE items ADD COLUMN promise_due INTEGER;
-- A promise that was due by then is over.
ALTER TABLE items ADD COLUMN promises_done_at INTEGER;
UPDATE items SET promises_done_at = left_at WHERE left_at IS NOT NULL;

-- Of posts that one person made in a row: the first, and the one that carries the request. Each is
-- null on that post itself.
ALTER TABLE items ADD COLUMN series INTEGER REFERENCES items ON DELETE SET NULL;
ALTER TABLE items ADD COLUMN led_by INTEGER REFERENCES items ON DELETE SET NULL;
CREATE INDEX items_by_series ON items (series) WHERE series IS NOT NULL;
CREATE INDEX items_led ON items (led_by) WHERE led_by IS NOT NULL;

-- As before, with promises and with a snooze that has no end.
DROP INDEX items_listed;
ALTER TABLE items DROP COLUMN stirred_at;
ALTER TABLE items DROP COLUMN is_listed;
ALTER TABLE items DROP COLUMN is_history;
ALTER TABLE items ADD COLUMN is_history INTEGER GENERATED ALWAYS AS (
    as_of IS NOT NULL AND as_of - last_activity > 14 * 86400000000
    AND reopened_at IS NULL AND handled IS NOT 'snoozed' AND draft = '' AND NOT has_findings
);
ALTER TABLE items ADD COLUMN is_listed INTEGER GENERATED ALWAYS AS (
    NOT is_history AND status NOT IN ('resolved', 'noise')
    AND coalesce(handled, 'snoozed') = 'snoozed'
    AND (priority = 'p0' OR (was_critical AND judged_by = 'lead') OR draft <> '' OR has_findings
        OR coalesce(waiting_since, call_ts, resolved_by, cluster, reopened_at, handled,
            send_state, promise_due) IS NOT NULL)
);
ALTER TABLE items ADD COLUMN stirred_at INTEGER GENERATED ALWAYS AS (
    iif(priority = 'p0' OR draft <> '' OR has_findings
            OR coalesce(send_state, as_of) IS NOT NULL, 1 << 62,
        max(last_activity, coalesce(reopened_at, 0), coalesce(snoozed_until, 0),
            coalesce(promise_due, 0), coalesce(call_ts, 0), coalesce(waiting_since, 0)))
);
CREATE INDEX items_listed ON items (stirred_at) WHERE is_listed;

-- It is put away, and a promise will bring it back.
ALTER TABLE items ADD COLUMN is_owed INTEGER GENERATED ALWAYS AS (
    promise_due IS NOT NULL AND NOT is_history AND snoozed_until IS NULL
    AND (handled IS NOT NULL OR status = 'resolved')
);
CREATE INDEX items_owed ON items (promise_due) WHERE is_owed;
CREATE INDEX items_promised ON items (channel, last_activity) WHERE promise_due IS NOT NULL;
