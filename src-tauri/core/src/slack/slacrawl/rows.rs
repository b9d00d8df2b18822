//! slacrawl's rows as workspaces, channels, people and messages.

use rusqlite::{Connection, Params, Result, Row};
use serde_json::{Value, json};

use crate::key::ChannelId;
use crate::message::{Channel, ChannelKind, Identity, Message, Person};
use crate::redact::{Redacted, redact};
use crate::slack::parse::{self, Object};
use crate::time::SlackTs;

/// The columns that [`stored`] reads of the message `m`. Slack has no message near these sizes.
pub const MESSAGE: &str = "m.channel_id, m.ts, m.user_id, m.subtype, m.thread_ts, m.edited_ts,
    substr(m.text, 1, 1000000) AS text, m.reply_count, m.deleted_ts,
    iif(octet_length(m.raw_json) > 16000000, '', m.raw_json) AS raw_json";

/// SQL for whether `m` was posted. slacrawl also keeps the drafts of Slack's desktop app.
pub const IS_SENT: &str = "(m.ts NOT LIKE 'draft:%' AND m.subtype IS NOT 'desktop_draft')";

pub const IS_DELETED: &str =
    "(trim(coalesce(m.deleted_ts, '')) <> '' OR m.subtype IS 'message_deleted')";

pub struct Stored {
    pub channel: ChannelId,
    /// Its `reply_count` is what Slack said when slacrawl last read it.
    pub message: Message,
    pub is_deleted: bool,
}

pub fn all<T>(
    db: &Connection,
    sql: &str,
    params: impl Params,
    read: impl FnMut(&Row) -> Result<T>,
) -> Result<Vec<T>> {
    db.prepare(sql)?.query_map(params, read)?.collect()
}

/// Of the messages `m` that this SQL, which follows `FROM messages m`, selects.
pub fn messages(db: &Connection, selection: &str, params: impl Params) -> Result<Vec<Stored>> {
    let sql = format!("SELECT {MESSAGE} FROM messages m {selection}");
    Ok(all(db, &sql, params, stored)?.into_iter().flatten().collect())
}

/// The columns are always the newest, while `raw_json` may be older, or not Slack's JSON at all.
pub fn stored(row: &Row) -> Result<Option<Stored>> {
    let (raw, subtype, said) = (text(row, "raw_json")?, text(row, "subtype")?, text(row, "text")?);
    let raw = Object::parse(&raw);
    // What `slacrawl tail` stores carries the subtype of the event that brought it.
    let is_event = ["message_changed", "message_deleted", "message_replied"].contains(&&*subtype);
    let mut columns = json!({
        "ts": text(row, "ts")?,
        "thread_ts": text(row, "thread_ts")?,
        "subtype": if is_event { "" } else { &subtype },
        "edited": {"ts": text(row, "edited_ts")?},
        "reply_count": row.get::<_, u32>("reply_count").unwrap_or(0),
        "latest_reply": null,
    });
    if let Some(user) = Some(text(row, "user_id")?).filter(|user| !user.is_empty()) {
        columns["user"] = user.into();
    }
    if !said.is_empty() && raw.text("text") != said {
        (columns["text"], columns["blocks"]) = (said.into(), Value::Null);
    }
    let columns = columns.to_string();
    let is_deleted = subtype == "message_deleted" || !text(row, "deleted_ts")?.trim().is_empty();
    let channel = ChannelId::new(text(row, "channel_id")?);
    let message = parse::message(&Object::parse(&columns).over(raw));
    Ok(message.map(|message| Stored { channel, message, is_deleted }))
}

/// `selection` follows `FROM channels`.
pub fn channels(db: &Connection, selection: &str, params: impl Params) -> Result<Vec<Channel>> {
    all(db, &format!("SELECT * FROM channels {selection}"), params, |row| {
        let (id, kind, name) = (text(row, "id")?, text(row, "kind")?, text(row, "name")?);
        let kind = if kind.ends_with("mpim") || name.starts_with("mpdm-") {
            ChannelKind::GroupDm
        } else if id.starts_with('D') {
            ChannelKind::Dm
        } else if row.get("is_private")? || name == id {
            ChannelKind::Private
        } else {
            ChannelKind::Public
        };
        let raw = text(row, "raw_json")?;
        let partner = Object::parse(&raw).first(&["user"]).filter(|_| kind == ChannelKind::Dm);
        // A channel that slacrawl has only heard of goes by its id.
        let is_named = name != id && partner.is_none();
        Ok(Channel {
            name: redact(if is_named { name.trim_start_matches('#') } else { "" }),
            partner: partner.map(|id| redact(&id).into()),
            is_archived: row.get("is_archived")?,
            id: ChannelId::new(id),
            kind,
        })
    })
}

/// For a channel that has messages and no row.
pub fn unlisted(id: ChannelId) -> Channel {
    let kind = if id.as_str().starts_with('D') { ChannelKind::Dm } else { ChannelKind::Private };
    Channel { id, name: Redacted::default(), kind, partner: None, is_archived: false }
}

/// `condition` is on `users`. Those that slacrawl knows by their id alone are left out.
pub fn people(db: &Connection, condition: &str, params: impl Params) -> Result<Vec<Person>> {
    let sql = format!(
        "SELECT json_object('id', id, 'display_name', display_name, 'real_name', real_name,
             'name', name, 'is_bot', is_bot) AS person
         FROM users WHERE (name <> id OR real_name <> '') AND {condition}"
    );
    let people =
        all(db, &sql, params, |row| Ok(parse::person(&Object::parse(&text(row, "person")?))))?;
    Ok(people.into_iter().flatten().collect())
}

/// Those with messages first, each in the order in which slacrawl met them.
pub fn workspaces(db: &Connection) -> Result<Vec<Identity>> {
    let sql = "SELECT * FROM workspaces w
               ORDER BY NOT EXISTS (SELECT 1 FROM messages WHERE workspace_id = w.id), rowid";
    all(db, sql, [], |row| {
        // Slack's answer to `auth.test`, or the desktop app's record of the sign-in.
        let raw = text(row, "raw_json")?;
        let (raw, domain) = (Object::parse(&raw), text(row, "domain")?);
        let by_domain = || parse::workspace_url(&format!("https://{domain}.slack.com"));
        let user = raw.first(&["user_id"]).filter(|_| raw.first(&["bot_id"]).is_none());
        Ok(Identity {
            team_id: Some(redact(&text(row, "id")?).into()),
            team_name: Some(redact(&text(row, "name")?)).filter(|name| !name.is_empty()),
            url: parse::workspace_url(&raw.text("url")).or_else(by_domain),
            user_id: user.map(|id| redact(&id).into()),
            ..Identity::default()
        })
    })
}

/// As slacrawl's text sorts, which needs ten digits before the point.
pub fn sortable(ts: SlackTs) -> String {
    format!(
        "{:0>17}",
        SlackTs::from_micros(ts.micros().clamp(0, 9_999_999_999_999_999)).to_string()
    )
}

/// Empty where the column is null.
pub fn text(row: &Row, column: &str) -> Result<String> {
    Ok(String::from_utf8_lossy(row.get_ref(column)?.as_bytes().unwrap_or_default()).into())
}
