//! Calls that copy the owner's data, put a copy back, or delete for good.

use std::io::{ErrorKind, Write};
use std::path::Path;

use super::*;
use crate::data::{self, NewFile, Selection};
use crate::error::{Code, Error};
use crate::phrase::counted;
use crate::redact::redact;

impl Radar {
    /// Of the ledger on show, to a private file that is written whole or not at all.
    pub async fn export(&self, request: ExportRequest) -> Result<Saved> {
        let format = request.format.map_or_else(|| data::format_of(&request.path), Ok)?;
        let selection = self.selection(request.filter.unwrap_or_default(), request.limit).await?;
        // It is held here, so that a call which is given up removes the partial file.
        let to = NewFile::new(&self.engine.home, &request.path, request.overwrite)?;
        let file = to.partial.as_file().try_clone().map_err(|error| to.failed(&error))?;
        let ledger = self.ledger();
        let written = ledger.run(move |it| data::export(it, &selection, format, file)).await?;
        let items = written.map_err(|error| to.failed(&error))?;
        self.finish(&ledger, to, items, "Exported").await
    }

    /// The same to a stream. A reader that goes away, as `head` does, ends it with no error.
    pub async fn export_to(
        &self,
        stream: impl Write + Send + 'static,
        format: ExportFormat,
        filter: Filter,
        limit: Option<u32>,
    ) -> Result<()> {
        let selection = self.selection(filter, limit).await?;
        match self.ledger().run(move |it| data::export(it, &selection, format, stream)).await? {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::new(
                Code::Disk,
                format!("Cannot write the export: {error}."),
                "Check where it leads, and that the disk has room.",
            )),
            _ => Ok(()),
        }
    }

    /// A checked copy of the owner's ledger. Settings and tokens are not in it.
    pub async fn backup(&self, request: BackupRequest) -> Result<Saved> {
        let (ledger, mut path) = (self.own_ledger()?, request.path);
        if path.is_dir() {
            let now = self.engine.clock.now().utc().with_timezone(&chrono::Local);
            path.push(now.format("slack-radar-%F-%H%M%S.db").to_string());
        }
        let to = NewFile::new(&self.engine.home, &path, request.overwrite)?;
        let partial = to.partial.path().to_owned();
        let items = ledger.run(move |ledger| ledger.copy_into(&partial)).await?;
        self.finish(&ledger, to, items, "Backed up").await
    }

    /// Makes a backup the ledger, and sets aside the one that is there. Nothing may have it open.
    pub async fn restore(home: Home, key: KeySource, backup: &Path) -> Result<Restored> {
        // Without them, `mcp` would show a channel that was withheld after the backup.
        let vault = crate::vault::Vault::new(home.clone(), key.clone());
        let keeper = crate::engine::Keeper::new(vault, false, Default::default());
        let settings = keeper.settings().await?;
        let restored = Ledger::restore(&home, backup)?;
        Self::open(home, key)?.engine.hand_rules_to_ledger(&settings).await?;
        Ok(restored)
    }

    /// Says that a damaged ledger was set aside, until the owner answers. It is an error where
    /// this very process did that, since its caller expects the old ledger.
    pub fn ledger_warning(&self) -> Result<Option<Error>> {
        match self.engine.ledger.fault() {
            Some(fault) if self.engine.ledger.began_afresh() => Err(fault),
            fault => Ok(fault),
        }
    }

    /// The owner goes on with the ledger that took a damaged one's place.
    pub async fn accept_new_ledger(&self) -> Result<()> {
        self.engine.ledger.accept()
    }

    /// A preview, unless the request confirms it. It cannot be undone.
    pub async fn purge(&self, request: PurgeRequest) -> Result<PurgeReport> {
        let now = self.engine.clock.now();
        self.own_ledger()?.run(move |ledger| data::purge(ledger, &request, now)).await
    }

    async fn selection(&self, filter: Filter, limit: Option<u32>) -> Result<Selection> {
        Ok(Selection { among: self.needing_me(&filter).await?, filter, limit })
    }

    async fn finish(
        &self,
        ledger: &Ledger,
        to: NewFile,
        items: u32,
        did: &'static str,
    ) -> Result<Saved> {
        let now = self.engine.clock.now();
        ledger
            .run(move |ledger| {
                let saved = to.finish(items)?;
                let text = format!("{did} {} to {}.", counted(items, "item"), saved.path);
                // The copy stands even if the ledger's disk is full, which may be why it was made.
                if let Err(error) = ledger.log(ActivityKind::Data, &redact(&text), false, now) {
                    tracing::warn!(?error.code, "a copy is not in the work log");
                }
                Ok(saved)
            })
            .await
    }

    pub(super) fn own_ledger(&self) -> Result<Ledger> {
        if self.shows_sample() {
            let hint = "Leave the sample first.";
            return Err(Error::new(Code::BadRequest, "The sample workspace is on show.", hint));
        }
        Ok(self.engine.ledger.clone())
    }
}
