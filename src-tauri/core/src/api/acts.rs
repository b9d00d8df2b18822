//! Calls that change the ledger.

use super::threads::nothing_leaves_the_sample;
use super::*;
use crate::error::{Code, Error};
use crate::import;
use crate::item::Action;
use crate::redact::redact;

/// Far more than can be sent, so that nothing typed is lost while it is being shortened.
const LONGEST_DRAFT_BYTES: usize = 1 << 20;

impl Radar {
    /// Acts on exactly these keys: all of them, or none if one is unknown.
    pub async fn act(&self, request: ActRequest) -> Result<Acted> {
        let now = self.engine.clock.now();
        if matches!(request.action, Action::Snooze { until: Some(until) } if until <= now) {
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

    /// One cycle of this workspace or of all, paused or not, after any cycle that is under way.
    /// Slack's failures are in the report.
    pub async fn poll(&self, request: WorkspaceRequest) -> Result<PollReport> {
        self.engine.poll(request.workspace.as_deref()).await
    }

    /// Gives up on the messages that are missing from a channel, and tells where they were.
    pub async fn skip_gaps(&self, request: ChannelRequest) -> Result<Vec<Gap>> {
        let now = self.engine.clock.now();
        self.engine
            .ledger
            .run(move |ledger| match &ledger.channels_called(&request.channel)?[..] {
                [channel] => ledger.skip_gaps(channel, now),
                _ => Err(Error::new(
                    Code::UnknownChannel,
                    format!("\"{}\" is not the name of exactly one channel.", request.channel),
                    "Give its id; `slack-radar status` lists them.",
                )),
            })
            .await
    }

    /// Progress shows in `overview` and `import_progress`. It always goes to the owner's ledger.
    pub async fn import(&self, request: ImportRequest) -> Result<ImportReport> {
        let shown = self.engine.keeper.shown().await;
        if shown.are_the_owners {
            self.engine.hand_rules_to_ledger(&shown.settings).await?;
        }
        let cancel = CancellationToken::new();
        {
            let mut passing = self.passing();
            if passing.importing.is_some() {
                return Err(Error::new(
                    Code::Busy,
                    "An import is under way.",
                    "Wait until it is over.",
                ));
            }
            passing.importing = Some(ImportProgress::default());
            passing.cancel_import = cancel.clone();
        }
        let (radar, now) = (self.clone(), self.engine.clock.now());
        let report = self.engine.ledger.run(move |ledger| {
            import::import(ledger, &request.path, now, &cancel, |progress| {
                radar.passing().importing = Some(progress);
                radar.engine.note_change();
            })
        });
        let report = report.await;
        let mut passing = self.passing();
        passing.importing = None;
        if report.is_ok() {
            passing.sample = None;
        }
        self.engine.note_change();
        report
    }

    /// Has the import that is under way, if any, end after the write that it is at.
    pub async fn cancel_import(&self) -> Result<()> {
        self.passing().cancel_import.cancel();
        Ok(())
    }

    /// Digest now.
    pub async fn deliver_digest(&self) -> Result<Delivered> {
        if self.shows_sample() {
            return Err(nothing_leaves_the_sample());
        }
        Ok(Delivered { destination: self.engine.deliver_digest().await? })
    }

    pub(super) async fn change<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Ledger) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.write_to(self.ledger(), work).await
    }

    pub(super) async fn write_to<T: Send + 'static>(
        &self,
        ledger: Ledger,
        work: impl FnOnce(&Ledger) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let changed = ledger.run(work).await;
        // Nothing watches the sample's files.
        self.engine.note_change();
        changed
    }
}
