//! Finds where an agent's words give away a channel that its own readers cannot open.

use rusqlite::Connection;

use super::Entry;
use crate::error::Result;
use crate::key::ChannelId;
use crate::ledger::names::CHANNEL_NAME;
use crate::ledger::search::push_words;
use crate::ledger::sql::{Json, Queries};

/// A shorter run of words is as likely to be a turn of phrase.
const WORDS: usize = 7;
const BYTES: usize = 30;

/// Gives the fields that it took out. A note counts too: the run that drafts later reads it.
pub(super) fn take_out(
    db: &Connection,
    entry: &mut Entry,
    channel: &ChannelId,
    hidden: &[ChannelId],
) -> Result<Vec<&'static str>> {
    let mut taken = Vec::new();
    let mut takes = |field, text: &str| -> Result<bool> {
        let leaks = leaks(db, text, channel, hidden)?;
        taken.extend(leaks.then_some(field));
        Ok(leaks)
    };
    let Entry { summary, reason, note, draft, hand_off, hand_off_words, .. } = entry;
    for (field, words) in [("summary", summary), ("reason", reason), ("note", note)] {
        if let Some(text) = words
            && takes(field, text)?
        {
            *words = None;
        }
    }
    if let Some(Some(text)) = draft
        && takes("reply_draft", text)?
    {
        *draft = None;
    }
    if matches!(hand_off, Some(Some(_))) && takes("fix_handoff", hand_off_words)? {
        *hand_off = None;
    }
    Ok(taken)
}

/// Channels that the writer cannot read are left out, or a refusal would tell what they hold.
fn leaks(db: &Connection, draft: &str, channel: &ChannelId, hidden: &[ChannelId]) -> Result<bool> {
    let channels: Vec<(ChannelId, String, bool)> = db.rows(
        &format!(
            "SELECT c.id, {CHANNEL_NAME}, c.id = own.id
                 OR (c.kind = 'public' AND c.workspace_id = own.workspace_id)
             FROM channels c, channels own
             WHERE own.id = ?1 AND c.id NOT IN (SELECT value FROM json_each(?2))"
        ),
        (channel, Json(hidden)),
        |row| row.try_into(),
    )?;
    let (open, closed): (Vec<_>, Vec<_>) = channels.iter().partition(|channel| channel.2);
    let lower = draft.to_lowercase();
    let tokens: Vec<&str> =
        lower.split(|c: char| !c.is_alphanumeric() && !"#-_".contains(c)).collect();
    let is_named = |id: &ChannelId, name: &str| {
        let label = format!("#{}", name.to_lowercase());
        (tokens.contains(&&*label) && !open.iter().any(|it| it.1 == name))
            || tokens.iter().any(|it| it.trim_start_matches('#').eq_ignore_ascii_case(id.as_str()))
    };
    if closed.iter().any(|(id, name, _)| is_named(id, name)) {
        return Ok(true);
    }
    let holds = |channels: &[&(ChannelId, String, bool)], phrase: &str| -> Result<bool> {
        let ids: Vec<&ChannelId> = channels.iter().map(|channel| &channel.0).collect();
        Ok(!ids.is_empty()
            && db.value(
                "SELECT EXISTS (SELECT 1 FROM search s CROSS JOIN items i ON i.id = s.rowid
                     WHERE search MATCH ? AND i.channel IN (SELECT value FROM json_each(?)))",
                (phrase, Json(ids)),
            )?)
    };
    for phrase in phrases(draft) {
        if holds(&closed, &phrase)? && !holds(&open, &phrase)? {
            return Ok(true);
        }
    }
    Ok(false)
}

/// From each word on, the shortest run that would be a quotation, as the index takes it.
fn phrases(text: &str) -> Vec<String> {
    let mut spaced = String::new();
    push_words(&mut spaced, text);
    let words: Vec<&str> =
        spaced.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let phrase = |start: usize| {
        let runs = (start + WORDS..=words.len()).map(|end| &words[start..end]);
        let is_long = |run: &&[&str]| run.iter().map(|word| word.len()).sum::<usize>() >= BYTES;
        runs.into_iter().find(is_long).map(|run| format!("\"{}\"", run.join(" ")))
    };
    (0..words.len()).filter_map(phrase).collect()
}
