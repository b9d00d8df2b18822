//! Send to thread: read the thread, claim the send, post once, record what came of it.

use std::collections::HashSet;
use std::time::Duration;

use crate::clock::Clock;
use crate::error::{Code, Error, Result};
use crate::item::SendState;
use crate::key::ItemKey;
use crate::ledger::{Ledger, Outcome};
use crate::markdown;
use crate::poll::read_thread;
use crate::redact::redact;
use crate::slack::{Approval, Source};
use crate::time::SlackTs;
use crate::view::{Detail, Sent};

/// Five messages or so.
const LONGEST: usize = 16_000;
/// Slack takes one message a second in a channel.
const PACE: Duration = Duration::from_secs(1);
const LONGEST_WAIT_SECS: u32 = 60;

pub fn check_text(text: &str) -> Result<()> {
    if text.contains(crate::redact::MARK) {
        return Err(Error::new(
            Code::BadRequest,
            format!(
                "The reply holds {}, where a saved draft had something like a credential.",
                crate::redact::MARK
            ),
            "Put the words back, or take the mark out.",
        ));
    }
    match text.trim().chars().count() {
        0 => Err(Error::new(Code::BadRequest, "The reply is empty.", "Write something first.")),
        1..=LONGEST => Ok(()),
        length => Err(Error::new(
            Code::BadRequest,
            format!("The reply has {length} characters, and may have {LONGEST}."),
            "Shorten it.",
        )),
    }
}

pub fn parent_is_gone() -> Error {
    Error::new(
        Code::SendRefused,
        "The message was deleted in Slack, so a reply would land in the channel instead.",
        "Your text is kept here.",
    )
}

/// `before` is the item as the ledger had it when the owner pressed Send.
pub async fn send(
    ledger: &Ledger,
    (source, as_owner): (&Source, bool),
    clock: &Clock,
    before: &Detail,
    text: &str,
    seen_until: Option<SlackTs>,
) -> Result<Sent> {
    // The record of earlier sends may be gone, which the owner has to know first.
    ledger.fault().map_or(Ok(()), Err)?;
    let key = &before.item.key;
    let seen_until = seen_until.unwrap_or(before.item.last_activity_at.ts());
    match read_thread(ledger, &*source.read, key, clock).await {
        // An app with one call a minute could otherwise never send.
        Err(Error { retry_after_secs: Some(wait @ ..=LONGEST_WAIT_SECS), .. }) => {
            tokio::time::sleep(Duration::from_secs(wait.into())).await;
            read_thread(ledger, &*source.read, key, clock).await?;
        }
        read => drop(read?),
    }
    let current = detail(ledger, key).await?;
    if was_unsettled(before) && state(&current) == Some(SendState::Sent) {
        return Err(Error::new(
            Code::SendRefused,
            "Your earlier reply did reach the thread, so nothing was sent now.",
            "Read the thread, and send again only if you have more to say.",
        ));
    }
    if current.item.deleted {
        return Err(parent_is_gone());
    }

    // A live event can come though an earlier one was lost, so the read may bring older replies too.
    let shown: HashSet<SlackTs> = before.replies.iter().map(|reply| reply.ts).collect();
    let is_unseen = |ts: SlackTs| ts > seen_until || !shown.contains(&ts);
    let saw_all = !current.replies.iter().any(|reply| is_unseen(reply.ts));
    let mut seen = if saw_all { seen_until } else { key.ts };
    let messages = markdown::outgoing(text);
    let (send, at, outcome) = loop {
        let (claimed, now) = (key.clone(), clock.now());
        let stored = Vec::from_iter(messages.iter().map(|it| redact(it)));
        let claim = ledger.run(move |it| it.begin_send(&claimed, &stored, seen, as_owner, now));
        let Some((send, at)) = claim.await? else {
            let mut replies = detail(ledger, key).await?.replies;
            replies.retain(|reply| is_unseen(reply.ts));
            return Ok(Sent::UnseenReplies { replies });
        };
        let outcome =
            Outcome::of(source.post.reply(Approval::new(key.clone(), &messages[at])).await);
        let (recorded, now) = (outcome.clone(), clock.now());
        if let Err(error) = ledger.run(move |it| it.finish_send(send, &recorded, now)).await {
            // The claim stands, so a later read of the thread settles it; Slack's answer still holds.
            tracing::warn!(send, code = ?error.code, "a send's outcome was not recorded");
        }
        if at + 1 == messages.len() || !matches!(outcome, Outcome::Sent(_)) {
            break (send, at, outcome);
        }
        // Once it has begun, nobody's reply cuts it short.
        seen = SlackTs::from_micros(i64::MAX);
        tokio::time::sleep(PACE).await;
    };
    let is_cut = |cause: &Error, code| {
        let message = format!(
            "The reply broke off at message {} of {}. {}",
            at + 1,
            messages.len(),
            cause.message
        );
        Error::new(code, message, "Send the same text again: only what is missing goes out.")
    };
    match &outcome {
        Outcome::Refused(cause) if at > 0 => return Err(is_cut(cause, cause.code)),
        Outcome::Unknown(cause) if at + 1 < messages.len() => {
            return Err(is_cut(cause, Code::SendUnknown));
        }
        _ => {}
    }
    if let Outcome::Refused(error) = outcome {
        return Err(error);
    }

    // This brings Slack's copy of the reply, and settles an unknown outcome if it can.
    if let Err(error) = read_thread(ledger, &*source.read, key, clock).await {
        tracing::warn!(send, code = ?error.code, "the thread was not read after a send");
    }
    let last = detail(ledger, key).await?.last_send.filter(|last| last.state == SendState::Sent);
    match (outcome, last) {
        (_, Some(last)) => Ok(Sent::Sent { ts: last.ts, permalink: last.permalink }),
        (Outcome::Sent(ts), None) => Ok(Sent::Sent { ts, permalink: None }),
        (Outcome::Unknown(cause) | Outcome::Refused(cause), None) => Err(Error::new(
            Code::SendUnknown,
            format!("The reply may or may not have gone out. {}", cause.message),
            "It is not sent again by itself. The next polls read the thread and settle it.",
        )),
    }
}

async fn detail(ledger: &Ledger, key: &ItemKey) -> Result<Detail> {
    let key = key.clone();
    ledger.run(move |ledger| ledger.detail(&key)).await
}

fn state(detail: &Detail) -> Option<SendState> {
    detail.last_send.as_ref().map(|last| last.state)
}

fn was_unsettled(detail: &Detail) -> bool {
    state(detail).is_some_and(|state| state != SendState::Sent)
}
