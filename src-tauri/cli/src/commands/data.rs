//! `export`, `backup`, `restore` and `purge`.

use std::path::PathBuf;

use radar_core::api::{BackupRequest, ExportFormat, ExportRequest, PurgeRequest};
use radar_core::home::Home;
use radar_core::vault::KeySource;
use radar_core::{Radar, Result};

use super::Cli;
use crate::args::{Export, Purge};
use crate::output::Output;
use crate::{Exit, view};

impl Cli {
    pub(super) async fn export(&self, export: Export) -> Result<()> {
        let Export { path, output, format, csv, force, search, filters, limit } = export;
        let filter = filters.filter(search.unwrap_or_default(), self.workspace.clone());
        if filter.needs_me {
            self.open_vault_or_warn().await?;
        }
        let format = format.or(csv.then_some(ExportFormat::Csv));
        let Some(path) = path.or(output).filter(|path| path.as_os_str() != "-") else {
            let format = format.unwrap_or(ExportFormat::Jsonl);
            return self.radar.export_to(std::io::stdout(), format, filter, limit).await;
        };
        let request = ExportRequest { path, format, filter: Some(filter), limit, overwrite: force };
        self.out.result(&self.radar.export(request).await?, |saved| view::saved("Exported", saved))
    }

    pub(super) async fn backup(&self, path: PathBuf, overwrite: bool) -> Result<()> {
        let saved = self.radar.backup(BackupRequest { path, overwrite }).await?;
        self.out.result(&saved, |saved| {
            view::saved("Backed up", saved) + " Settings and tokens are not in it."
        })
    }

    pub(super) async fn purge(&self, purge: Purge) -> Result<Exit> {
        let request = PurgeRequest {
            channel: purge.channels(),
            workspace: self.workspace.clone(),
            before: purge.older_than.or(purge.before),
            include_open: purge.include_open,
            confirm: purge.yes,
        };
        let before = request.before;
        let report = self.radar.purge(request).await?;
        self.out.result(&report, |report| view::purge(report, before))?;
        report.problem.iter().for_each(|problem| self.out.error(problem));
        Ok(if report.problem.is_some() { Exit::Failed } else { Exit::Done })
    }
}

/// With no backup, the owner goes on with the ledger that is there.
pub(super) async fn restore(
    home: Home,
    key: KeySource,
    backup: Option<PathBuf>,
    out: Output,
) -> Result<Exit> {
    match backup {
        Some(backup) => out.result(&Radar::restore(home, key, &backup).await?, view::restored),
        None => {
            let radar = Radar::open(home, key)?;
            radar.ledger_warning()?;
            radar.accept_new_ledger().await?;
            out.result(&(), |()| "Going on with this ledger.".into())
        }
    }?;
    Ok(Exit::Done)
}
