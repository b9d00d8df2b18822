//! Calls that only look.

use super::*;
use crate::digest;
use crate::needs::{Arrangement, Group, GroupId, Needs, left_row};

const ROWS_IN_A_FOLD: u32 = 100;
const PICKS: usize = 3;
const LARGEST_PAGE: u32 = 1000;

impl Radar {
    pub async fn about(&self) -> Result<About> {
        Ok(About {
            version: env!("CARGO_PKG_VERSION").into(),
            home: self.engine.home.path().display().to_string(),
            create_app_url: crate::slack::create_app_url(),
            presets: crate::slack::presets(),
        })
    }

    pub async fn overview(&self) -> Result<Overview> {
        self.overview_of(WorkspaceRequest::default()).await
    }

    /// Narrowed to one connected workspace and its watched channels, if one is named.
    pub async fn overview_of(&self, request: WorkspaceRequest) -> Result<Overview> {
        let (shown, now) = (self.engine.keeper.shown().await, self.engine.clock.now());
        let name = match &request.workspace {
            Some(workspace) => Some(self.engine.name_of(&shown.settings, workspace).await?),
            None => None,
        };
        let mut overview = self.engine.overview(&shown, name.as_deref()).await?;
        overview.importing = self.import_progress();
        if self.shows_sample() {
            overview.coverage = self.ledger().run(move |ledger| ledger.coverage(&[], now)).await?;
            overview.item_count = overview.coverage.iter().map(|channel| channel.items).sum();
            overview.line = "Sample workspace · invented data".into();
            (overview.sample, overview.first_run, overview.complete) = (true, false, false);
        }
        Ok(overview)
    }

    pub async fn glance(&self) -> Result<Glance> {
        self.engine.glance().await
    }

    /// The four groups, with no folds.
    pub async fn needs(&self, request: WorkspaceRequest) -> Result<Needs> {
        Ok(self.arrange(request.workspace.as_deref()).await?.needs())
    }

    pub async fn board(&self) -> Result<Board> {
        let settings = self.engine.keeper.shown().await.settings;
        let board = self.engine.arrange(&self.ledger(), &settings, None).await?;
        let (now, is_on) = (self.engine.clock.now(), settings.crew.is_on() && !self.shows_sample());
        let auto = self.engine.auto_state(&settings).await?.filter(|_| is_on);
        self.ledger()
            .run(move |ledger| {
                let mut folds = vec![
                    // Whole, because Resolve all acts on the rows that it is given.
                    board.group(GroupId::LooksResolved, usize::MAX),
                    board.group(GroupId::Snoozed, ROWS_IN_A_FOLD as usize),
                    board.group(GroupId::Older, ROWS_IN_A_FOLD as usize),
                ];
                for id in [GroupId::Replied, GroupId::Handled] {
                    let left = ledger.left(id == GroupId::Replied, ROWS_IN_A_FOLD)?;
                    let rows = left.latest.iter().map(left_row).collect();
                    let (title, total, has_more) = (id.title().into(), left.total, left.has_more);
                    folds.push(Group { id, title, total, has_more, rows });
                }
                folds.retain(|fold| fold.total > 0);
                let picks = digest::entries(ledger, &board, PICKS, now)?;
                let fixes = ledger.fixes_in_flight()?.into_iter();
                Ok(Board {
                    fixes: fixes.map(|record| sessions::shown(record, &settings)).collect(),
                    batches: board.batches(),
                    skips: auto.map(|state| board.auto(&settings, state).1).unwrap_or_default(),
                    today: digest::headline(&board),
                    picks,
                    needs: board.needs(),
                    folds,
                    lead_today: ledger.lead_today(now)?,
                    waiting_for_lead: if is_on { board.waiting_for_lead().len() as u32 } else { 0 },
                    stale_drafts: if is_on { board.stale_drafts().len() as u32 } else { 0 },
                })
            })
            .await
    }

    pub async fn items(&self, request: ItemsRequest) -> Result<ItemsPage> {
        let ItemsRequest { filter, after, limit } = request;
        let (among, limit) = (self.needing_me(&filter).await?, limit.min(LARGEST_PAGE));
        let meaning = self.meaning_of(&filter).await;
        let page = move |ledger: &Ledger| {
            let (among, after) = (among.as_deref(), after.as_ref());
            match meaning {
                Some(meaning) => ledger.items_by_meaning((&filter, among), &meaning, after, limit),
                None => ledger.items(&filter, among, after, limit),
            }
        };
        self.ledger().run(page).await
    }

    pub async fn counts(&self, filter: Filter) -> Result<Counts> {
        let among = self.needing_me(&filter).await?;
        let meaning = self.meaning_of(&filter).await;
        let counts = move |ledger: &Ledger| match meaning {
            Some(meaning) => ledger.counts_by_meaning((&filter, among.as_deref()), &meaning),
            None => ledger.counts(&filter, among.as_deref()),
        };
        self.ledger().run(counts).await
    }

    pub async fn show(&self, request: KeyRequest) -> Result<Detail> {
        let shown = self.engine.keeper.shown().await;
        let mut detail = self.ledger().run(move |ledger| ledger.detail(&request.key)).await?;
        let board = self.engine.arrange(&self.ledger(), &shown.settings, None).await?;
        let row = board.rows().find(|(_, row)| row.key == detail.item.key);
        detail.board_reason = row.map(|(_, row)| row.reason.clone());
        let repositories =
            shown.settings.crew.repositories_of(&detail.item.channel, &detail.item.channel_name);
        detail.repositories = repositories.iter().map(ToString::to_string).collect();
        let no_settings = shown.problem.filter(|_| !shown.are_the_owners);
        self.note_the_way(no_settings.map_or(Ok(&shown.settings), Err), &mut detail).await;
        Ok(detail)
    }

    pub async fn digest(&self, request: WorkspaceRequest) -> Result<Digest> {
        self.engine.render_digest(&self.ledger(), request.workspace.as_deref()).await
    }

    /// Newest first.
    pub async fn activity(&self, request: ActivityRequest) -> Result<Vec<Activity>> {
        self.ledger()
            .run(move |it| it.activity(request.before, request.limit.min(LARGEST_PAGE)))
            .await
    }

    pub(super) async fn arrange(&self, workspace: Option<&str>) -> Result<Arrangement> {
        let settings = self.engine.keeper.shown().await.settings;
        self.engine.arrange(&self.ledger(), &settings, workspace).await
    }

    pub(super) async fn needing_me(&self, filter: &Filter) -> Result<Option<Vec<i64>>> {
        Ok(if filter.needs_me { Some(self.arrange(None).await?.item_ids()) } else { None })
    }
}
