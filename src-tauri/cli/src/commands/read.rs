//! `needs`, `items`, `search`, `show` and `digest`: reading the ledger.

use radar_core::api::{ExportFormat, Filter, ItemsRequest, KeyRequest};
use radar_core::key::ItemKey;
use radar_core::needs::Needs;
use radar_core::{Code, Error, Result};
use serde::Serialize;

use super::Cli;
use crate::output::{json_line, to_stdout};
use crate::view;

const PAGE: u32 = 500;

#[derive(Serialize)]
struct Board {
    #[serde(flatten)]
    needs: Needs,
    /// Without it, a count of 0 does not mean that nothing needs the owner.
    complete: bool,
}

/// The shell has taken the quotes off `from:"Ana Lima"`, where that stands beside other arguments.
pub(super) fn typed(arguments: &[String]) -> String {
    let requoted = |argument: &String| match argument.split_once(':') {
        Some((operator @ ("from" | "with"), name))
            if arguments.len() > 1 && name.trim().contains(' ') && !name.contains(['"', ':']) =>
        {
            format!("{operator}:\"{name}\"")
        }
        _ => argument.clone(),
    };
    arguments.iter().map(requoted).collect::<Vec<_>>().join(" ")
}

impl Cli {
    pub(super) async fn needs(&self) -> Result<()> {
        let overview = self.open_vault_or_warn().await?;
        // A failure must never look like a quiet day.
        if let Some(problem) = overview.problem.as_ref().filter(|it| !super::is_vaults(it)) {
            self.out.warning(problem);
        }
        let mentions = overview.connections.iter().filter_map(|it| it.mentions_problem.as_ref());
        mentions.for_each(|problem| self.out.warning(problem));
        let needs = self.radar.needs(self.request()).await?;
        let board = Board { needs, complete: overview.complete };
        self.out.json_unless_terminal().result(&board, |it| view::needs(&it.needs, &overview))
    }

    pub(super) async fn items(&self, filter: Filter, limit: Option<u32>, csv: bool) -> Result<()> {
        self.open_vault_or_warn().await?;
        if csv {
            return self.radar.export_to(std::io::stdout(), ExportFormat::Csv, filter, limit).await;
        }
        let mut left = limit.unwrap_or(u32::MAX);
        let mut after = None;
        while left > 0 {
            let request = ItemsRequest { filter: filter.clone(), after, limit: left.min(PAGE) };
            left -= request.limit;
            let page = self.radar.items(request).await?;
            let lines = page.items.iter().map(json_line).collect::<Result<String>>()?;
            if to_stdout(lines.as_bytes())?.is_break() || page.next.is_none() {
                break;
            }
            after = page.next;
        }
        Ok(())
    }

    pub(super) async fn search(&self, filter: Filter, limit: u32) -> Result<()> {
        if filter.search.trim().is_empty() {
            let hint = "Give a word to find, or use `slack-radar items` to list everything.";
            return Err(Error::new(Code::BadRequest, "The text to search for is empty.", hint));
        }
        self.items(filter, Some(limit), false).await
    }

    pub(super) async fn show(&self, key: ItemKey) -> Result<()> {
        let overview = self.open_vault_or_warn().await?;
        let detail = self.radar.show(KeyRequest { key }).await?;
        self.out.json_unless_terminal().result(&detail, |detail| view::detail(detail, &overview))
    }

    pub(super) async fn digest(&self) -> Result<()> {
        let overview = self.open_vault_or_warn().await?;
        let digest = self.radar.digest(self.request()).await?;
        self.out.result(&digest, |digest| view::digest(digest, &overview))
    }
}
