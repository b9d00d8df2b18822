//! Calls that change the ledger or write to Slack.

use super::reading::{hindrance, nothing_leaves_the_sample, out_of_reach};
use super::*;
use crate::error::{Code, Error};
use crate::item::Action;
use crate::key::ItemKey;
use crate::redact::redact;
use crate::slack::Source;
use crate::{import, poll, reply};

/// Far more than can be sent, so that nothing typed is lost while it is being shortened.
const LONGEST_DRAFT_BYTES: usize = 1 << 20;

impl Radar {
    /// Acts on exactly these keys: all of them, or none if one is unknown.
    pub async fn act(&self, request: ActRequest) -> Result<Acted> {
        let now = self.engine.clock.now();
        if matches!(request.action, Action::Snooze { until } if until <= now) {
            return Err(Error::new(
                Code::BadRequest,
                "That time has passed.",
                "Snooze until a later one.",
            ));
        }
        let (keys, undo) =
            self.change(move |it| it.act(&request.keys, request.action, now)).await?;
        Ok(Acted { keys, undo })
    }

    pub async fn label(&self, request: LabelRequest) -> Result<Acted> {
        let (LabelRequest { keys, category, priority }, now) = (request, self.engine.clock.now());
        if category.is_none() && priority.is_none() {
            let hint = "Give a category, a priority or both.";
            return Err(Error::new(Code::BadRequest, "There is nothing to correct.", hint));
        }
        let (keys, undo) = self.change(move |it| it.label(&keys, category, priority, now)).await?;
        Ok(Acted { keys, undo })
    }

    pub async fn undo(&self, request: UndoRequest) -> Result<Undone> {
        let now = self.engine.clock.now();
        Ok(Undone { keys: self.change(move |ledger| ledger.undo(request.undo, now)).await? })
    }

    pub async fn save_draft(&self, request: DraftRequest) -> Result<()> {
        if request.text.len() > LONGEST_DRAFT_BYTES {
            return Err(Error::new(Code::BadRequest, "The draft is over 1 MB.", "Shorten it."));
        }
        let now = self.engine.clock.now();
        self.change(move |ledger| ledger.save_draft(&request.key, &redact(&request.text), now))
            .await
    }

    pub async fn send(&self, request: SendRequest) -> Result<Sent> {
        let SendRequest { key, text, seen_until } = request;
        reply::check_text(&text)?;
        // First of all, so that the text outlives whatever goes wrong.
        self.save_draft(DraftRequest { key: key.clone(), text: text.clone() }).await?;
        let (source, before) = self.reach(key).await?;
        let Engine { ledger, clock, keeper, .. } = &*self.engine;
        let (connection, detail) = (keeper.settings().await?.connection, before.clone());
        let hindrance = ledger.run(move |ledger| hindrance(ledger, &connection, &detail)).await?;
        // Whether the login is still lost, the read before the post will tell.
        if let Some(error) = hindrance.filter(|error| error.code != Code::SignedOut) {
            return Err(error);
        }
        let sent = reply::send(ledger, &source, clock, &before, &text, seen_until).await;
        self.engine.watch_login(sent).await
    }

    /// Re-reads the thread from Slack, which also settles a send whose outcome is unknown.
    pub async fn refresh_thread(&self, request: KeyRequest) -> Result<Detail> {
        let (source, detail) = self.reach(request.key.clone()).await?;
        let Engine { ledger, clock, .. } = &*self.engine;
        let read = poll::read_thread(ledger, &*source.read, &detail.item.key, clock).await;
        self.engine.watch_login(read).await?;
        self.show(request).await
    }

    /// One cycle, paused or not, after any cycle that is under way. Slack's failures are in the
    /// report.
    pub async fn poll(&self) -> Result<PollReport> {
        self.engine.poll().await
    }

    /// Progress shows in `overview` and `import_progress`. It always goes to the owner's ledger.
    pub async fn import(&self, request: ImportRequest) -> Result<ImportReport> {
        {
            let mut session = self.session();
            if session.importing.is_some() {
                return Err(Error::new(
                    Code::Busy,
                    "An import is under way.",
                    "Wait until it is over.",
                ));
            }
            session.importing = Some(ImportProgress::default());
        }
        let (radar, now) = (self.clone(), self.engine.clock.now());
        let report = self.engine.ledger.run(move |ledger| {
            import::import(ledger, &request.path, now, |progress| {
                radar.session().importing = Some(progress);
                radar.engine.note_change();
            })
        });
        let report = report.await;
        let mut session = self.session();
        session.importing = None;
        if report.is_ok() {
            session.sample = None;
        }
        self.engine.note_change();
        report
    }

    /// Digest now.
    pub async fn deliver_digest(&self) -> Result<Delivered> {
        if self.shows_sample() {
            return Err(nothing_leaves_the_sample());
        }
        Ok(Delivered { destination: self.engine.deliver_digest().await? })
    }

    /// The way to an item's thread in Slack, and the item as the ledger has it.
    async fn reach(&self, key: ItemKey) -> Result<(Source, Detail)> {
        if self.shows_sample() {
            return Err(nothing_leaves_the_sample());
        }
        let detail = self.engine.ledger.run(move |ledger| ledger.detail(&key)).await?;
        let source = self.engine.source(&self.engine.keeper.settings().await?.connection).await?;
        out_of_reach(&detail.item.key).map_or(Ok((source, detail)), Err)
    }

    async fn change<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Ledger) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let changed = self.ledger().run(work).await;
        // Nothing watches the sample's files.
        self.engine.note_change();
        changed
    }
}
