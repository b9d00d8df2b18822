//! Calls on how the channels of the ledger on show are doing.

use super::*;
use crate::data::NewFile;
use crate::insights;

impl Radar {
    pub async fn insights(&self, request: InsightsRequest) -> Result<Insights> {
        let (caveat, now) =
            (self.caveat(request.workspace.as_deref()).await?, self.engine.clock.now());
        Ok(Insights {
            caveat,
            ..self.ledger().run(move |it| insights::insights(it, &request, now)).await?
        })
    }

    pub async fn export_insights(&self, request: ExportInsightsRequest) -> Result<Saved> {
        let to = NewFile::new(&self.engine.home, &request.path, request.overwrite)?;
        let insights = self.insights(request.insights).await?;
        let write = move |_: &Ledger| {
            // Without the mark, Excel takes the file for Latin-1.
            let written =
                std::io::Write::write_all(&mut to.partial.as_file(), "\u{feff}".as_bytes());
            written
                .and_then(|()| insights.write_csv(&mut to.partial.as_file()))
                .map_err(|error| to.failed(&error))?;
            to.finish(insights.total.items)
        };
        self.ledger().run(write).await
    }

    pub async fn handover(&self, request: WorkspaceRequest) -> Result<Handover> {
        let (workspace, settings) = (request.workspace, self.engine.keeper.shown().await.settings);
        let (board, caveat) =
            (self.arrange(workspace.as_deref()).await?, self.caveat(workspace.as_deref()).await?);
        let now = self.engine.clock.now();
        let write = move |ledger: &Ledger| {
            let mut sessions = Vec::from_iter(
                ledger.fixes_in_flight()?.into_iter().map(|it| sessions::shown(it, &settings)),
            );
            if let Some(workspace) = workspace {
                let own = ledger.channels_of(&workspace)?;
                sessions
                    .iter_mut()
                    .for_each(|it| it.fixes.retain(|fix| own.contains(&fix.key.channel)));
            }
            insights::handover(ledger, &board, &sessions, caveat.as_deref(), now)
        };
        Ok(Handover { markdown: self.ledger().run(write).await? })
    }

    async fn caveat(&self, workspace: Option<&str>) -> Result<Option<String>> {
        match self.shows_sample() {
            true => Ok(None),
            false => self.engine.caveat(&self.engine.keeper.shown().await, workspace).await,
        }
    }
}

impl Insights {
    pub fn write_csv(&self, to: &mut impl std::io::Write) -> std::io::Result<()> {
        insights::as_csv(self, to)
    }
}
