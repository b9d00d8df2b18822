//! Items as an export has them.

use super::Ledger;
use super::items::select;
use super::sql::Queries;
use super::thread::{Stored, Thread, find};
use crate::error::Result;
use crate::key::ItemKey;
use crate::mrkdwn;
use crate::view::{Record, RecordedReply};

impl Ledger {
    /// An item and its thread at one moment. None if it has been purged.
    pub(crate) fn record(&self, key: &ItemKey) -> Result<Option<Record>> {
        self.read(|db| {
            let Some(id) = find(db, key)? else { return Ok(None) };
            let Some(item) = select(db, "i.id = ?", [id])?.pop() else { return Ok(None) };
            let thread = Thread::load(db, id)?;
            let reply = |reply: &Stored| RecordedReply {
                ts: reply.ts,
                posted_at: reply.ts.time(),
                user: reply.user.clone(),
                user_name: thread.author(reply).into(),
                is_bot: reply.is_bot,
                text: reply.text.clone(),
                plain_text: mrkdwn::plain(&reply.text, &thread.names),
                edited: reply.edited.is_some(),
                reactions: reply.reactions.clone(),
                files: reply.files.clone(),
            };
            Ok(Some(Record {
                item,
                draft: db.value("SELECT draft FROM items WHERE id = ?", [id])?,
                findings: super::findings::load(db, id)?,
                replies: thread.replies.iter().map(reply).collect(),
                edited: thread.top.edited.is_some(),
                reactions: thread.top.reactions,
                files: thread.top.files,
            }))
        })
    }
}
