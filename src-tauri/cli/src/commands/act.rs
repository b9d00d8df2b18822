//! What the owner does to items without writing to Slack.

use std::collections::{HashMap, HashSet};

use radar_core::api::{ActRequest, Acted, LabelRequest, UndoRequest};
use radar_core::item::Action;
use radar_core::key::ItemKey;
use radar_core::time::Time;
use radar_core::{Code, Error, Result};

use super::Cli;
use crate::{view, when};

impl Cli {
    pub(super) async fn act(&self, mut keys: Vec<ItemKey>, action: Action) -> Result<()> {
        self.open_vault_or_warn().await?;
        if matches!(action, Action::Done | Action::Ignore | Action::Snooze { .. }) {
            keys = self.with_members(keys).await?;
        }
        let acted = self.radar.act(ActRequest { keys, action }).await?;
        let outcome = match action {
            Action::Done => "marked done".into(),
            Action::Ignore => "ignored".into(),
            Action::Snooze { until: Some(at) } => format!("snoozed until {}", view::local(at)),
            Action::Snooze { until: None } => "snoozed until the next reply".into(),
            Action::Resolve => "resolved".into(),
            Action::Reopen => "reopened".into(),
        };
        self.report(&acted, &outcome)
    }

    pub(super) async fn snooze(&self, keys: Vec<ItemKey>, until: Option<Time>) -> Result<()> {
        let until = until.map_or_else(|| when::from_now("tomorrow"), Ok);
        let until = until.map_err(|cause| Error::new(Code::BadRequest, cause, "Give --until."))?;
        let until = (until != when::NEXT_REPLY).then_some(until);
        self.act(keys, Action::Snooze { until }).await
    }

    pub(super) async fn label(&self, request: LabelRequest) -> Result<()> {
        self.open_vault_or_warn().await?;
        self.report(&self.radar.label(request).await?, "labelled")
    }

    pub(super) async fn undo(&self, undo: Option<i64>) -> Result<()> {
        self.open_vault_or_warn().await?;
        let undone = self.radar.undo(UndoRequest { undo }).await?;
        self.out.result(&undone, |undone| {
            format!("Undone for {}.", view::count(undone.keys.len(), "item"))
        })
    }

    /// As in the window, a row stands for all of its members.
    pub(super) async fn with_members(&self, keys: Vec<ItemKey>) -> Result<Vec<ItemKey>> {
        let groups = self.radar.needs(Default::default()).await?.groups.into_iter();
        let rows = groups.flat_map(|group| group.rows).filter(|row| !row.members.is_empty());
        let mut members: HashMap<_, _> = rows.map(|row| (row.key, row.members)).collect();
        let mut seen = HashSet::new();
        let covered = keys.into_iter().flat_map(|key| members.remove(&key).unwrap_or(vec![key]));
        Ok(covered.filter(|key| seen.insert(key.clone())).collect())
    }

    fn report(&self, acted: &Acted, outcome: &str) -> Result<()> {
        self.out.result(acted, |acted| {
            let items = view::count(acted.keys.len(), "item");
            format!("{items} {outcome}. To take it back: slack-radar undo {}", acted.undo)
        })
    }
}
