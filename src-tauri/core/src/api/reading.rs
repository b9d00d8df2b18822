//! Calls that only look.

use super::*;
use crate::digest;
use crate::engine::{connection_status, not_connected};
use crate::error::{Code, Error};
use crate::key::ItemKey;
use crate::needs::{Arrangement, Group, GroupId, Needs, left_row};
use crate::reply::parent_is_gone;
use crate::settings::Connection;

const ROWS_IN_A_FOLD: u32 = 100;
const PICKS: usize = 3;
const LARGEST_PAGE: u32 = 1000;

impl Radar {
    pub async fn about(&self) -> Result<About> {
        Ok(About {
            version: env!("CARGO_PKG_VERSION").into(),
            home: self.engine.home.path().display().to_string(),
            create_app_url: crate::slack::create_app_url(),
        })
    }

    pub async fn overview(&self) -> Result<Overview> {
        let mut overview = self.engine.overview(&self.engine.keeper.shown().await).await?;
        overview.importing = self.import_progress();
        if self.shows_sample() {
            overview.coverage = self.ledger().run(|ledger| ledger.coverage(&[])).await?;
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
    pub async fn needs(&self) -> Result<Needs> {
        Ok(self.arrange().await?.needs())
    }

    pub async fn board(&self) -> Result<Board> {
        let board = self.arrange().await?;
        self.ledger()
            .run(move |ledger| {
                let mut folds = vec![
                    // Whole, because Resolve all acts on the rows that it is given.
                    board.group(GroupId::LooksResolved, usize::MAX),
                    board.group(GroupId::Snoozed, ROWS_IN_A_FOLD as usize),
                    board.group(GroupId::Older, ROWS_IN_A_FOLD as usize),
                ];
                for id in [GroupId::Replied, GroupId::Handled] {
                    let (total, items) = ledger.left(id == GroupId::Replied, ROWS_IN_A_FOLD)?;
                    let rows = items.iter().map(left_row).collect();
                    folds.push(Group { id, title: id.title().into(), total, rows });
                }
                folds.retain(|fold| fold.total > 0);
                let picks = digest::entries(ledger, &board, PICKS)?;
                Ok(Board { today: digest::headline(&board), picks, needs: board.needs(), folds })
            })
            .await
    }

    pub async fn items(&self, request: ItemsRequest) -> Result<ItemsPage> {
        let ItemsRequest { filter, after, limit } = request;
        let (among, limit) = (self.needing_me(&filter).await?, limit.min(LARGEST_PAGE));
        self.ledger()
            .run(move |it| it.items(&filter, among.as_deref(), after.as_ref(), limit))
            .await
    }

    pub async fn counts(&self, filter: Filter) -> Result<Counts> {
        let among = self.needing_me(&filter).await?;
        self.ledger().run(move |ledger| ledger.counts(&filter, among.as_deref())).await
    }

    pub async fn show(&self, request: KeyRequest) -> Result<Detail> {
        let shown = self.engine.keeper.shown().await;
        let board = self.engine.arrange(&self.ledger(), &shown.settings).await?;
        let sample = self.shows_sample().then(nothing_leaves_the_sample);
        let no_settings = shown.problem.filter(|_| !shown.are_the_owners);
        self.ledger()
            .run(move |ledger| {
                let mut detail = ledger.detail(&request.key)?;
                let row = board.rows().find(|(_, row)| row.key == detail.item.key);
                detail.board_reason = row.map(|(_, row)| row.reason.clone());
                let hindrance = hindrance(ledger, &shown.settings.connection, &detail)?;
                detail.cannot_send = sample.or(no_settings).or(hindrance);
                Ok(detail)
            })
            .await
    }

    pub async fn digest(&self) -> Result<Digest> {
        self.engine.render_digest(&self.ledger()).await
    }

    /// Newest first.
    pub async fn activity(&self, request: ActivityRequest) -> Result<Vec<Activity>> {
        self.ledger()
            .run(move |it| it.activity(request.before, request.limit.min(LARGEST_PAGE)))
            .await
    }

    async fn arrange(&self) -> Result<Arrangement> {
        self.engine.arrange(&self.ledger(), &self.engine.keeper.shown().await.settings).await
    }

    async fn needing_me(&self, filter: &Filter) -> Result<Option<Vec<i64>>> {
        Ok(if filter.needs_me { Some(self.arrange().await?.item_ids()) } else { None })
    }
}

/// What is known to stand in the way of a send, without asking Slack.
pub(super) fn hindrance(
    ledger: &Ledger,
    connection: &Connection,
    detail: &Detail,
) -> Result<Option<Error>> {
    let Some(status) = connection_status(ledger, connection)? else {
        return Ok(Some(not_connected()));
    };
    let cannot_post = status.capabilities.is_some_and(|can| !can.post).then(|| {
        let hint = "Reply in Slack, or connect with a token that has chat:write.";
        Error::new(Code::Unsupported, "This source cannot post.", hint)
    });
    Ok(out_of_reach(&detail.item.key)
        .or(cannot_post)
        .or(detail.item.deleted.then(parent_is_gone))
        .or(status.problem.filter(|problem| problem.code == Code::SignedOut)))
}

pub(super) fn out_of_reach(key: &ItemKey) -> Option<Error> {
    key.channel.is_made_up().then(|| {
        let message =
            "The export did not give this channel's id, so its threads cannot be reached.";
        Error::new(Code::UnknownChannel, message, "Find the thread in Slack and reply there.")
    })
}

pub(super) fn nothing_leaves_the_sample() -> Error {
    Error::new(
        Code::NotSetUp,
        "This is the sample workspace, and nothing in it reaches Slack.",
        "Leave the sample and connect Slack to reply from here.",
    )
}
