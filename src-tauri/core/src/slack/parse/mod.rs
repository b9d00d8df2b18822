//! Turns Slack's JSON, from any source and any year, into redacted values.
//!
//! A message needs a `ts` and nothing else: a field that is odd counts as absent.

mod blocks;
mod json;
#[cfg(test)]
mod tests;
mod text;

use std::borrow::Cow;

pub use json::{Json, Object};

use crate::key::ChannelId;
use crate::message::{Channel, ChannelKind, File, Kind, Message, Person, Reaction};
use crate::redact::{Redacted, redact};
use crate::time::SlackTs;

const SLACKBOT: &str = "USLACKBOT";

/// Besides `channel_*` and `group_*`. An unknown subtype is a post, so that nothing is missed.
const EVENTS: &[&str] = &[
    "app_conversation_join",
    "app_conversation_leave",
    "bot_add",
    "bot_disable",
    "bot_enable",
    "bot_remove",
    "huddle_thread",
    "joiner_notification",
    "joiner_notification_for_inviter",
    "message_changed",
    "message_deleted",
    "message_replied",
    "pinned_item",
    "reminder_add",
    "sh_room_created",
    "tabbed_canvas_updated",
    "unpinned_item",
    "welcome_party",
];

pub fn message(raw: &Object) -> Option<Message> {
    let own = ts(raw.get("ts"))?;
    let subtype = raw.text("subtype");
    let parent = ts(raw.get("thread_ts")).or_else(|| ts(raw.object("root").get("ts")));
    let user = raw.first(&["user"]).or_else(|| raw.object("comment").first(&["user"]));
    let bot_id = raw.first(&["bot_id"]);
    let bot = raw.object("bot_profile");
    let is_bot = subtype == "bot_message"
        || match &user {
            Some(user) => user == SLACKBOT || *user == bot.text("user_id"),
            None => bot_id.is_some(),
        };
    let bot_name = || raw.first(&["username"]).or_else(|| bot.first(&["name"]));
    let user_name = is_bot.then(bot_name).flatten();
    let user_name = user_name.or_else(|| profile_name(&raw.object("user_profile")));
    // Before mid-2018 a message had one `file`.
    let files = raw.get("files").objects().chain([raw.object("file")]);
    let files: Vec<Object> = files.filter(|file| file.first(&["id", "name"]).is_some()).collect();
    Some(Message {
        ts: own,
        reply_to: parent.filter(|parent| *parent != own),
        kind: kind(&subtype),
        user: user.or(bot_id).map(|id| clean(&id).into()).unwrap_or_default(),
        user_name: user_name.as_deref().map(clean),
        is_bot,
        text: redact(&text::gather(raw, &files, is_bot)),
        edited: ts(raw.object("edited").get("ts")),
        reply_count: raw.text("reply_count").parse().unwrap_or(0),
        latest_reply: ts(raw.get("latest_reply")),
        reactions: raw.get("reactions").objects().filter_map(|raw| reaction(&raw)).collect(),
        files: files.iter().map(file).collect(),
    })
}

/// An export's lists say by their file name what `unmarked` conversations are.
pub fn channel(raw: &Object, unmarked: ChannelKind) -> Option<Channel> {
    let kind = if raw.is("is_im") {
        ChannelKind::Dm
    } else if raw.is("is_mpim") {
        ChannelKind::GroupDm
    } else if raw.is("is_private") || raw.is("is_group") {
        ChannelKind::Private
    } else {
        unmarked
    };
    let partner = raw.first(&["user"]).filter(|_| kind == ChannelKind::Dm);
    Some(Channel {
        id: ChannelId::new(raw.first(&["id"])?.trim()),
        name: clean(raw.text("name").trim_start_matches('#')),
        kind,
        partner: partner.map(|id| clean(&id).into()),
        is_archived: raw.is("is_archived"),
    })
}

/// A user, or a bot as `bots.info` gives it.
pub fn person(raw: &Object) -> Option<Person> {
    let id = raw.first(&["id"])?;
    let name = profile_name(&raw.object("profile")).or_else(|| profile_name(raw));
    Some(Person {
        name: clean(name.as_ref().unwrap_or(&id)),
        is_bot: raw.is("is_bot") || id == SLACKBOT || is_bot_id(&id),
        id: clean(&id).into(),
    })
}

/// A user group, under the handle that people mention it by.
pub fn group(raw: &Object) -> Option<Person> {
    let name = clean(&raw.first(&["handle", "name", "id"])?);
    Some(Person { id: clean(&raw.first(&["id"])?).into(), name, is_bot: false })
}

/// The address of the workspace that a link leads into, if the link is to Slack.
pub fn workspace_url(link: &str) -> Option<String> {
    let url = url::Url::parse(link).ok().filter(|url| url.scheme() == "https")?;
    let name = url.domain()?.strip_suffix(".slack.com").filter(|it| !["", "app"].contains(it))?;
    Some(clean(&format!("https://{name}.slack.com")).into())
}

pub fn is_bot_id(id: &str) -> bool {
    id.starts_with('B')
}

/// Exports write an absent `ts` as zeros, and a tool that took one for a float adds decimals.
pub fn ts(raw: Json) -> Option<SlackTs> {
    let text = raw.text();
    let text = text.trim();
    let six_decimals = text.find('.').and_then(|point| text.get(..point + 7)).unwrap_or(text);
    six_decimals.parse().ok().filter(|ts: &SlackTs| ts.micros() > 0)
}

fn kind(subtype: &str) -> Kind {
    if subtype == "tombstone" {
        Kind::Tombstone
    } else if subtype.starts_with("channel_")
        || subtype.starts_with("group_")
        || EVENTS.contains(&subtype)
    {
        Kind::Event
    } else {
        Kind::Post
    }
}

fn profile_name<'a>(profile: &Object<'a>) -> Option<Cow<'a, str>> {
    profile.first(&["display_name", "real_name", "name"])
}

fn reaction(raw: &Object) -> Option<Reaction> {
    let users = raw.get("users").list().into_iter().map(Json::text).filter(|id| !id.is_empty());
    let users: Vec<String> = users.map(|id| clean(&id).into()).collect();
    Some(Reaction {
        name: clean(&raw.first(&["name"])?).into(),
        count: raw.text("count").parse().unwrap_or(users.len().max(1) as u32),
        users,
    })
}

fn file(raw: &Object) -> File {
    // Deleted files, and those past a free plan's limit, have lost their names.
    let name = raw.first(&["name", "title"]).unwrap_or("Unavailable file".into());
    File {
        id: clean(&raw.text("id")).into(),
        name: clean(&name).into(),
        mimetype: clean(&raw.text("mimetype")).into(),
    }
}

fn clean(text: &str) -> Redacted {
    redact(text.trim())
}
