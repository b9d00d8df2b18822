//! Turns a row back into what Slack sent, as far as can be told, for the one parser of messages.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::{Value, json};

use super::table::{Row, Table};
use crate::error::Result;
use crate::message::{Channel, ChannelKind, Message, Person};
use crate::slack::failure::unreadable;
use crate::slack::mcp::{KIND, pattern};
use crate::slack::parse::{self, Object};

pub const MESSAGE_COLUMNS: &[&str] = &["MsgID", "UserID", "ThreadTs", "Text", "Cursor"];

/// Slack brackets every address, so a bare one before a dash was a link with a label.
static LINK: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"<[^<>]*>|(https?://[^\s<>|]+) - ([^,\n<>]+)(?:,|$)"));
/// What is left of markup once a version before 1.3.0 has taken the punctuation out.
static REMAINS: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) <[^<>]*>
        | (?<url> https?://[^\s<>|]+ )
        | & (?<entity> amp|lt|gt ) ;?
        | \b subteam (?<group> S[A-Z0-9]{2,} ) (?<handle> [a-z][\w-]* )?
        | \b (?<user> [UW] (?: 0[A-Z0-9]{3,} | [1-9][A-Z0-9]{7,10} ) ) \b
        | \b (?<channel> C0[A-Z0-9]{3,} ) (?: [a-z][\w-]* )? \b",
    )
});
static ATTACHMENT_PART: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?:^|[.;,] )(?:Title|Pretext|Text): "));
static EVENT: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"(?x) ^ <@(?<who>\w+)(?:\|[^>]*)?> \ has\ (?:joined|left)\ the\ (?:channel|group) $
        | ^ (?: <@(?<setter>\w+)(?:\|[^>]*)?> \  )? set\ the\ channel\ (?:topic|purpose|description):\ ",
    )
});
static FILE: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?:^|, ?)(F[A-Z0-9]{2,})\b"));

pub fn messages(table: &Table) -> Result<Vec<Message>> {
    table.rows().map(message).collect()
}

pub fn message(row: Row) -> Result<Message> {
    let (user, bot) = (row.get("UserID"), row.get("BotName"));
    let names = [row.get("RealName"), row.get("UserName"), bot];
    let name = names.into_iter().find(|name| !name.is_empty() && *name != user).unwrap_or_default();
    // A person's post through an app has a BotName too, but not as its author's name.
    let is_bot = user.is_empty() || (!bot.is_empty() && bot == name);
    let text = markup(row.get("Text"), !row.has("Permalink"), is_bot);
    let is_event = EVENT.captures(&text).is_some_and(|found| {
        found.name("who").or(found.name("setter")).is_none_or(|id| id.as_str() == user)
    });
    let subtype = match (user, &*text) {
        ("USLACKBOT", "This message was deleted.") => "tombstone",
        _ if is_event => "channel_event",
        _ if is_bot => "bot_message",
        _ => "",
    };
    // Names are kept by id, and the server drops a bot's.
    let author = if user.is_empty() && !name.is_empty() { &format!("B-{name}") } else { user };
    let raw = json!({
        "ts": row.get("MsgID"),
        "thread_ts": row.get("ThreadTs"),
        "reply_count": u32::from(row.get("ThreadTs") == row.get("MsgID")),
        "subtype": subtype,
        "user": author,
        "user_profile": {"real_name": name},
        "text": text,
        "reactions": reactions(row.get("Reactions")),
        "files": files(row.get("AttachmentIDs")),
    });
    parse::message(&Object::parse(&raw.to_string())).ok_or_else(|| unreadable(KIND))
}

/// `name` is `#help`, `@mpdm-a--b-1`, or for a DM `@` and the other person's login or id.
pub fn channel(id: &str, name: &str, kind: ChannelKind) -> Option<Channel> {
    let name = name.trim_start_matches(['#', '@']);
    let is_id = name.starts_with(['U', 'W']) && !name.contains(char::is_lowercase);
    let field = if kind == ChannelKind::Dm && is_id { "user" } else { "name" };
    parse::channel(&Object::parse(&json!({"id": id, field: name}).to_string()), kind)
}

/// A search's `C1 (#name)`. It does not tell a private channel from a public one.
pub fn found_in(row: Row) -> Option<Channel> {
    let (id, name) = row.get("Channel").strip_suffix(')')?.split_once(" (#")?;
    let kind = match id.chars().next()? {
        'D' => ChannelKind::Dm,
        _ if name.starts_with("mpdm-") => ChannelKind::GroupDm,
        'G' => ChannelKind::Private,
        _ => ChannelKind::Public,
    };
    channel(id, name, kind)
}

pub fn person(row: Row) -> Option<Person> {
    let raw = json!({"id": row.get("UserID"), "display_name": row.get("DisplayName"),
        "real_name": row.get("RealName"), "name": row.get("UserName")});
    parse::person(&Object::parse(&raw.to_string()))
}

fn markup(text: &str, is_stripped: bool, is_bot: bool) -> String {
    let mut text = LINK.replace_all(text, |found: &Captures| match found.get(1) {
        Some(url) => format!("<{}|{}>", url.as_str(), &found[2]),
        None => found[0].into(),
    });
    if is_stripped {
        text = REMAINS.replace_all(&text, restore).into_owned().into();
    }
    if is_bot { ATTACHMENT_PART.replace_all(&text, "\n").trim().into() } else { text.into() }
}

fn restore(found: &Captures) -> String {
    let part = |name| found.name(name).map(|part| part.as_str());
    let label = part("handle").map(|handle| format!("|@{handle}")).unwrap_or_default();
    (part("url").map(|url| format!("<{url}>")))
        .or_else(|| part("entity").map(|name| format!("&{name};")))
        .or_else(|| part("group").map(|id| format!("<!subteam^{id}{label}>")))
        .or_else(|| part("user").map(|id| format!("<@{id}>")))
        .or_else(|| part("channel").map(|id| format!("<#{id}>")))
        .unwrap_or_else(|| found[0].into())
}

/// `eyes:1|+1::skin-tone-2:2`.
fn reactions(cell: &str) -> Value {
    let each = cell.split('|').filter_map(|reaction| reaction.rsplit_once(':'));
    each.map(|(name, count)| json!({"name": name, "count": count})).collect()
}

/// `F01 (a.png), F02 (b, final.png)`, or before 1.3.0 `F01,F02`.
fn files(cell: &str) -> Value {
    let names = FILE.split(cell).skip(1);
    let file = |(id, name): (Captures, &str)| match name.strip_prefix(" (") {
        Some(name) => json!({"id": &id[1], "name": name.strip_suffix(')').unwrap_or(name)}),
        None => json!({"id": &id[1], "name": "File"}),
    };
    FILE.captures_iter(cell).zip(names).map(file).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::message::Kind;

    #[test]
    fn links_get_their_brackets_back_and_other_markup_is_left_alone() {
        for (given, restored) in [
            ("see https://a.test/1 - issue #1, then", "see <https://a.test/1|issue #1> then"),
            ("https://a.test - a, https://b.test - b", "<https://a.test|a> <https://b.test|b>"),
            ("<https://a.test> - no label, U0ANA", "<https://a.test> - no label, U0ANA"),
        ] {
            assert_eq!(markup(given, false, false), restored);
        }
    }

    #[test]
    fn stripped_text_gets_its_mentions_and_entities_back() {
        let given =
            "U02BOB a &lt b &amp&amp UTF8 in C02DEVdev subteamS01oncall https://a.test/U0ANA";
        let restored = "<@U02BOB> a &lt; b &amp;&amp; UTF8 in <#C02DEV> <!subteam^S01|@oncall> \
            <https://a.test/U0ANA>";
        assert_eq!(markup(given, true, false), restored);
    }

    #[test]
    fn a_file_name_may_hold_commas_and_brackets() {
        let named = json!([{"id": "F01", "name": "a, (b).png"}, {"id": "F02", "name": "c"}]);
        assert_eq!(files("F01 (a, (b).png), F02 (c)"), named);
        assert_eq!(files("F01,F02")[1]["id"], "F02");
        assert_eq!(files(""), json!([]));
    }

    #[test]
    fn nobody_can_type_a_deletion_or_another_persons_join() {
        let text = "MsgID,UserID,ThreadTs,Text,Permalink,Cursor\n\
            1.000001,U0ANA,,<@U0ANA> has joined the channel,,\n\
            1.000002,U0ANA,,<@U0BEN> has joined the channel,,\n\
            1.000003,U0ANA,,This message was deleted.,,\n\
            1.000004,USLACKBOT,1.000004,This message was deleted.,,\n";
        let read = messages(&Table::parse(text, MESSAGE_COLUMNS).unwrap()).unwrap();
        let kinds: Vec<_> = read.iter().map(|message| message.kind).collect();
        assert_eq!(kinds, [Kind::Event, Kind::Post, Kind::Post, Kind::Tombstone]);
    }

    #[test]
    fn prose_and_broken_tables_are_no_empty_page() {
        let header = MESSAGE_COLUMNS.join(",");
        let cut = format!("{header}\n1.000001,U0ANA,,\"half a mess");
        for text in ["", "No messages found", &cut, &format!("{header}\nsoon,U0ANA,,hi,\n")] {
            let read = Table::parse(text, MESSAGE_COLUMNS).and_then(|table| messages(&table));
            assert!(read.is_err(), "{text}");
        }
    }
}
