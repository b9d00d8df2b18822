//! What the rows of a file of labels say, and of which messages.

use std::path::Path;

use serde::Serialize;

use super::rows::{self, Row, plain_name};
use crate::error::Result;
use crate::item::{Category, Priority};
use crate::key::ItemKey;
use crate::time::SlackTs;

const KEY: &[&str] = &["key", "itemkey", "permalink", "link", "slacklink", "url"];
const CHANNEL: &[&str] = &["channel", "channelid", "channelname"];
const TS: &[&str] = &["ts", "timestamp"];
const CATEGORY: &[&str] = &["category", "label"];
const PRIORITY: &[&str] = &["priority"];
const THREAD: &[&str] = &["thread", "resolved"];
const TEXT: &[&str] = &["text", "message", "body"];

const COLUMNS: &str = "A label needs key (or link, or channel and ts) and one of category, \
                       priority and thread. A pair of repeats needs a and b.";

/// A category as labels have it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Is(Category),
    /// Any category that the labels do not name, as in a set that only marks bugs.
    Other,
}

impl Class {
    pub const NOISE: Self = Self::Is(Category::Noise);

    pub fn is_request(self) -> bool {
        self != Self::NOISE && self != Self::Other
    }

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Is(category) => category.as_str(),
            Self::Other => "other",
        }
    }
}

impl Serialize for Class {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Label {
    pub category: Option<Class>,
    pub priority: Option<Priority>,
    pub resolved: Option<bool>,
}

#[derive(Debug, PartialEq)]
pub enum Subject {
    /// In the archive. The channel is an id or a name.
    Named { channel: String, ts: SlackTs },
    /// In the row itself: speakers and their words, the top message first.
    Written(Vec<(String, String)>),
}

#[derive(Debug, PartialEq)]
pub enum Claim<Of> {
    Item { of: Of, label: Label, sample: Option<String> },
    Pair { of: [Of; 2], kind: String },
}

impl<Of> Claim<Of> {
    pub fn subjects(&self) -> &[Of] {
        match self {
            Self::Item { of, .. } => std::slice::from_ref(of),
            Self::Pair { of, .. } => of,
        }
    }

    /// None unless every subject is found.
    pub fn locate<Found>(self, mut find: impl FnMut(Of) -> Option<Found>) -> Option<Claim<Found>> {
        Some(match self {
            Self::Item { of, label, sample } => Claim::Item { of: find(of)?, label, sample },
            Self::Pair { of: [a, b], kind } => Claim::Pair { of: [find(a)?, find(b)?], kind },
        })
    }
}

/// Each row's place, with none for a row whose labels or text are not filled in.
pub fn read(path: &Path, has_archive: bool) -> Result<Vec<(String, Option<Claim<Subject>>)>> {
    let rows = rows::read(path, is_usable, COLUMNS)?;
    rows.iter().map(|row| Ok((row.place.clone(), claim(row, has_archive)?))).collect()
}

fn is_usable(row: &Row) -> bool {
    let has = |names: &[&str]| names.iter().any(|name| row.has(name));
    let has_subject = has(KEY) || has(TS) || has_text(row);
    is_pair(row) || (has_subject && (has(CATEGORY) || has(PRIORITY) || has(THREAD)))
}

fn has_text(row: &Row) -> bool {
    TEXT.iter().chain(&["title", "messages"]).any(|name| row.has(name))
}

fn is_pair(row: &Row) -> bool {
    let names = || [&[""], KEY, TS].concat();
    ["a", "b"].iter().all(|side| names().iter().any(|name| row.has(&format!("{side}{name}"))))
}

fn claim(row: &Row, has_archive: bool) -> Result<Option<Claim<Subject>>> {
    let label = label(row)?;
    if label == Label::default() {
        if !is_pair(row) {
            return Ok(None);
        }
        if !has_archive {
            return Err(row.refuse("a pair needs the archive", NAME_THE_ARCHIVE));
        }
        let kind = row.text(&["kind"]).map_or("repeat".into(), |kind| kind.to_lowercase());
        return Ok(Some(Claim::Pair { of: [named(row, "a")?, named(row, "b")?], kind }));
    }
    let of = if has_archive { Some(named(row, "")?) } else { written(row)? };
    let sample = row.text(&["sample"]).map(|sample| sample.to_lowercase());
    Ok(of.map(|of| Claim::Item { of, label, sample }))
}

const NAME_THE_ARCHIVE: &str =
    "Name the archive before the labels: slack-radar eval EXPORT LABELS.";

fn named(row: &Row, side: &str) -> Result<Subject> {
    let field = |names: &[&str]| {
        row.text(&names.iter().map(|name| format!("{side}{name}")).collect::<Vec<_>>())
    };
    let key = field(KEY).or_else(|| row.text(&[side]).filter(|_| !side.is_empty()));
    if let Some(Ok(ItemKey { channel, ts })) = key.as_deref().map(str::parse) {
        return Ok(Subject::Named { channel: channel.to_string(), ts });
    }
    match (field(CHANNEL), field(TS), key) {
        (Some(channel), Some(ts), _) => {
            // A spreadsheet writes a decimal comma, and an apostrophe before a number kept as text.
            let parsed = ts.trim_matches(['\'', '=', '"']).replace(',', ".").parse();
            let hint = "One looks like 1734193354.561659. A spreadsheet rounds it unless the \
                        column is text, so keys or links are safer.";
            let refuse = |_| row.refuse(&format!("\"{ts}\" is not a Slack timestamp"), hint);
            Ok(Subject::Named { channel, ts: parsed.map_err(refuse)? })
        }
        (.., Some(key)) => Err(row.refuse(
            &format!("\"{key}\" is neither an item's key nor a link to a Slack message"),
            "A key looks like C0123ABCD:1734193354.561659; Slack's \"Copy link\" works too.",
        )),
        _ => Err(row.refuse(
            "it names no message",
            "Give it a key, a link, or a channel and a ts. Labels that hold their own text are \
             scored with no archive: slack-radar eval LABELS.",
        )),
    }
}

fn written(row: &Row) -> Result<Option<Subject>> {
    if !has_text(row) {
        return Err(row.refuse("it holds no text to judge", NAME_THE_ARCHIVE));
    }
    let said = |row: &Row| {
        let parts: Vec<String> =
            [row.text(&["title"]), row.text(TEXT)].into_iter().flatten().collect();
        (row.text(&["user"]).unwrap_or("someone".into()), parts.join("\n"))
    };
    let mut posts: Vec<_> = row.inner_rows("messages").iter().map(said).collect();
    if posts.is_empty() {
        posts.push(said(row));
    }
    posts.retain(|(_, text)| !text.is_empty());
    Ok((!posts.is_empty()).then_some(Subject::Written(posts)))
}

fn label(row: &Row) -> Result<Label> {
    let category =
        word(row, CATEGORY, "bug, feature, question, already-answered, noise or other", |it| {
            Some(Class::Is(match it {
                "bug" | "bugreport" => Category::BugReport,
                "feature" | "featurerequest" => Category::FeatureRequest,
                "question" => Category::Question,
                "alreadyanswered" => Category::AlreadyAnswered,
                "noise" => Category::Noise,
                "other" => return Some(Class::Other),
                _ => return None,
            }))
        })?;
    let priority = word(row, PRIORITY, "p0, p1, p2 or p3", |it| it.parse().ok())?;
    let resolved = word(row, THREAD, "resolved, open or no-replies", |it| match it {
        "resolved" | "yes" | "true" | "1" => Some(true),
        "open" | "noreplies" | "no" | "false" | "0" => Some(false),
        _ => None,
    })?;
    Ok(Label { category, priority, resolved })
}

fn word<Value>(
    row: &Row,
    names: &[&str],
    known: &str,
    parse: fn(&str) -> Option<Value>,
) -> Result<Option<Value>> {
    let Some(text) = row.text(names) else { return Ok(None) };
    let word = plain_name(&text);
    if ["", "na", "null"].contains(&&*word) {
        return Ok(None);
    }
    let cause = format!("\"{text}\" is not a label for {}", names[0]);
    parse(&word).map(Some).ok_or_else(|| row.refuse(&cause, &format!("Use {known}.")))
}
