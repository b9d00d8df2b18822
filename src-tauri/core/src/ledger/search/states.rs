//! What `is:` takes.

use crate::error::{Code, Error, Result};

/// An item has one value of each, so two values of one facet are alternatives.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Facet {
    Status,
    Category,
    Priority,
    Handled,
}

/// Its names, the first of which is taught; its facet; and its SQL for the item `i`.
type State = (&'static str, Option<Facet>, &'static str);

const STATES: &[State] = &[
    ("open", Some(Facet::Status), "i.status NOT IN ('resolved', 'noise')"),
    ("closed", Some(Facet::Status), "i.status IN ('resolved', 'noise')"),
    ("new", Some(Facet::Status), "i.status = 'new'"),
    ("triaged", Some(Facet::Status), "i.status = 'triaged'"),
    ("investigating", Some(Facet::Status), "i.status = 'investigating'"),
    ("resolved", Some(Facet::Status), "i.status = 'resolved'"),
    ("noise", Some(Facet::Category), "'noise' IN (i.status, i.category)"),
    ("bug bugs bug-report", Some(Facet::Category), "i.category = 'bug-report'"),
    ("feature features feature-request", Some(Facet::Category), "i.category = 'feature-request'"),
    ("question questions", Some(Facet::Category), "i.category = 'question'"),
    ("already-answered", Some(Facet::Category), "i.category = 'already-answered'"),
    ("p0", Some(Facet::Priority), "i.priority = 'p0'"),
    ("p1", Some(Facet::Priority), "i.priority = 'p1'"),
    ("p2", Some(Facet::Priority), "i.priority = 'p2'"),
    ("p3", Some(Facet::Priority), "i.priority = 'p3'"),
    ("done", Some(Facet::Handled), "i.handled = 'done'"),
    ("ignored", Some(Facet::Handled), "i.handled = 'ignored'"),
    ("snoozed", Some(Facet::Handled), "i.handled = 'snoozed'"),
    ("replied", Some(Facet::Handled), "i.handled = 'replied'"),
    ("handled", Some(Facet::Handled), "i.handled IS NOT NULL"),
    (
        "unanswered waiting",
        None,
        "i.waiting_since IS NOT NULL AND i.status NOT IN ('resolved', 'noise')",
    ),
    (
        "answered",
        None,
        "i.reply_count > 0 AND i.category <> 'noise'
             AND (i.waiting_since IS NULL OR i.status = 'resolved')",
    ),
    (
        "looks-resolved possibly-resolved",
        None,
        "i.resolved_by IS NOT NULL AND i.status NOT IN ('resolved', 'noise')",
    ),
    ("reopened", None, "i.reopened_at IS NOT NULL"),
    ("repeat repeats repeated duplicate cluster clustered", None, "i.cluster IS NOT NULL"),
    ("draft drafted", None, "i.draft <> ''"),
    ("thread", None, "i.reply_count > 0"),
    (
        "bot",
        None,
        "(SELECT is_bot FROM messages WHERE item_id = i.id AND ts = i.ts)
             OR (SELECT is_bot FROM names WHERE id = i.user)",
    ),
    ("dm", None, "(SELECT kind FROM channels WHERE id = i.channel) IN ('dm', 'group_dm')"),
    ("private", None, "(SELECT kind FROM channels WHERE id = i.channel) <> 'public'"),
];

pub(super) fn named(value: &str) -> Result<(Option<Facet>, &'static str)> {
    let wanted = value.to_lowercase().replace([' ', '_'], "-");
    let found = STATES.iter().find(|(names, ..)| names.split(' ').any(|name| name == wanted));
    found.map(|&(_, facet, sql)| (facet, sql)).ok_or_else(|| {
        let taught: Vec<_> = STATES.iter().filter_map(|state| state.0.split(' ').next()).collect();
        let hint = format!("Use one of: {}.", taught.join(", "));
        Error::new(Code::BadRequest, format!("Search does not know is:{value}."), hint)
    })
}
