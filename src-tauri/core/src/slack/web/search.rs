//! Finds mentions with `search.messages`, whose matches are shaped unlike other messages.

use url::Url;

use super::KIND;
use super::http::Http;
use crate::error::Result;
use crate::message::{Channel, ChannelKind, Message, Person};
use crate::redact::redact;
use crate::slack::parse::{self, Object};
use crate::slack::{MentionPage, answer};

/// A cursor is the number of a page.
pub async fn mentions(http: &Http, of: &Person, cursor: Option<&str>) -> Result<MentionPage> {
    let sigil = if of.id.starts_with('S') { "!subteam^" } else { "@" };
    let query = format!("<{sigil}{}>", of.id);
    let page: u32 = cursor.and_then(|page| page.parse().ok()).unwrap_or(1);
    let params = [
        ("query", &*query),
        ("sort", "timestamp"),
        ("sort_dir", "desc"),
        ("count", "100"),
        ("page", &page.to_string()),
    ];
    let answer = http.read_page("search.messages", &params, page > 1).await?;
    let results = answer.object().object("messages");
    let pages: u32 = results.object("paging").text("pages").parse().unwrap_or(0);
    Ok(MentionPage {
        found: answer::list(&results, "matches", KIND, read_match)?,
        next: (page < pages).then(|| (page + 1).to_string()),
    })
}

fn read_match(raw: &Object) -> Option<(Channel, Message)> {
    let unmarked = match &*raw.text("type") {
        "im" => ChannelKind::Dm,
        "group" => ChannelKind::Private,
        _ => ChannelKind::Public,
    };
    let mut channel = parse::channel(&raw.object("channel"), unmarked)?;
    if unmarked == ChannelKind::Dm || channel.kind == ChannelKind::Dm {
        // A DM's name is the other person's id.
        let name = std::mem::replace(&mut channel.name, redact(""));
        channel.partner = channel.partner.or(Some(name.into())).filter(|id| !id.is_empty());
        channel.kind = ChannelKind::Dm;
    }

    let mut message = parse::message(raw)?;
    let permalink = Url::parse(&raw.text("permalink")).ok();
    let thread = permalink.iter().flat_map(Url::query_pairs).find(|(name, _)| name == "thread_ts");
    let thread = thread.and_then(|(_, ts)| ts.parse().ok()).filter(|ts| *ts != message.ts);
    message.reply_to = message.reply_to.or(thread);
    // A bot's match has a name, and neither a user nor a subtype.
    message.is_bot |= message.user.is_empty();
    Some((channel, message))
}
