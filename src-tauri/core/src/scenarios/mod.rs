//! The whole core against a loopback Slack, with a clock that tests move.

mod attachments;
mod board;
mod chats;
mod crew;
mod deadlines;
mod digests;
mod handover;
mod large;
mod live;
mod losses;
mod memory;
mod mentions;
mod notices;
mod promises;
mod retention;
mod sends;
mod series;
#[cfg(unix)]
mod sessions;
mod simulation;
mod standing;
mod throttling;
mod tokens;
mod turns;
mod watches;
mod workspaces;

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use chrono::TimeDelta;
use radar_fakes::Slack;
use tempfile::TempDir;
use tokio_util::sync::{CancellationToken, DropGuard};

use crate::api::*;
use crate::clock::Clock;
use crate::home::Home;
use crate::item::Action;
use crate::key::ItemKey;
use crate::needs::{GroupId, Row};
use crate::time::Time;
use crate::vault::KeySource;

const HELP: &str = "C0HELP";
const ANA: &str = "U0ANA";
const BEN: &str = "U0BEN";
const OWNER: &str = Slack::OWNER;
const HISTORY: &str = "conversations.history";
const QUESTION: &str = "How do I rotate the signing certificate?";
const OUTAGE: &str = "Production is down, all requests fail with 500 and customers cannot log in";
const NEWS: &str = "It is broken again: the upload fails with error 500";

/// An app that watches `#help`, and has polled it once.
struct World {
    radar: Radar,
    slack: Slack,
    ahead: Arc<AtomicI64>,
    _home: TempDir,
}

impl World {
    async fn new() -> Self {
        let world = Self::unpolled().await;
        world.poll().await;
        world
    }

    async fn unpolled() -> Self {
        let (home, slack) = (TempDir::new().unwrap(), Slack::start());
        slack.add_channel(HELP, "help");
        slack.add_user(ANA, "Ana");
        slack.add_user(BEN, "Ben");
        let ahead = Arc::new(AtomicI64::new(0));
        let shift = ahead.clone();
        let clock =
            Clock::new(move || Time::now() + TimeDelta::microseconds(shift.load(Ordering::SeqCst)));
        let key = KeySource::Passphrase("a made-up passphrase".into());
        let radar = Radar::open_at(Home::at(home.path()).unwrap(), key, clock).unwrap();
        let world = Self { radar, slack, ahead, _home: home };
        world
            .set(&[
                ("slack_api_url", &world.slack.api_url()),
                ("slack_token", Slack::TOKEN),
                ("channels", HELP),
                ("digest_schedule", "none"),
            ])
            .await;
        world
    }

    async fn set(&self, values: &[(&str, &str)]) {
        let values = values.iter().map(|(key, value)| ((*key).into(), (*value).into())).collect();
        self.radar
            .change_settings(ChangeSettingsRequest { workspace: None, values })
            .await
            .unwrap();
    }

    /// The engine runs until this is dropped.
    fn start_engine(&self) -> DropGuard {
        let (radar, stop) = (self.radar.clone(), CancellationToken::new());
        let running = stop.clone().drop_guard();
        tokio::spawn(async move { radar.run(stop).await });
        running
    }

    /// Once the engine runs: gives it an app-level token, and waits for the socket and its poll.
    async fn go_live(&self) {
        self.set(&[("slack_app_token", Slack::APP_TOKEN)]).await;
        until(async || {
            let Overview { connections, polling, next_poll_at, .. } = self.overview().await;
            connections[0].live.as_ref().unwrap().is_connected
                && !polling
                && next_poll_at > Some(self.now())
        })
        .await;
    }

    fn now(&self) -> Time {
        self.radar.engine().clock.now()
    }

    fn let_pass(&self, span: TimeDelta) {
        self.ahead.fetch_add(span.num_microseconds().unwrap(), Ordering::SeqCst);
        self.slack.let_pass(span.to_std().unwrap());
    }

    /// A poll that must go well.
    async fn poll(&self) -> PollReport {
        let report = self.radar.poll(Default::default()).await.unwrap();
        assert_eq!(report.failures, []);
        report
    }

    /// Posts in `#help` and polls.
    async fn arrives(&self, user: &str, text: &str) -> String {
        let ts = self.slack.post(HELP, user, text);
        self.poll().await;
        ts
    }

    async fn replies(&self, parent: &str, user: &str, text: &str) {
        self.slack.reply(HELP, parent, user, text);
        self.poll().await;
    }

    /// Lets the engine do what is due, and gives its notices.
    async fn tick(&self) -> Vec<Notice> {
        let mut events = self.radar.events();
        self.radar.engine().do_what_is_due().await.unwrap();
        let notice = |event| if let Event::Notice(notice) = event { Some(notice) } else { None };
        std::iter::from_fn(|| events.try_recv().ok()).filter_map(notice).collect()
    }

    async fn act(&self, ts: &str, action: Action) -> Acted {
        self.radar.act(ActRequest { keys: vec![key(ts)], action }).await.unwrap()
    }

    async fn show(&self, ts: &str) -> Detail {
        self.radar.show(KeyRequest { key: key(ts) }).await.unwrap()
    }

    async fn row(&self, ts: &str) -> Option<(GroupId, Row)> {
        let board = self.radar.board().await.unwrap();
        let groups = board.needs.groups.into_iter().chain(board.folds);
        let mut rows = groups.flat_map(|it| it.rows.into_iter().map(move |row| (it.id, row)));
        rows.find(|(_, row)| row.key == key(ts))
    }

    async fn group(&self, ts: &str) -> Option<GroupId> {
        self.row(ts).await.map(|(group, _)| group)
    }

    /// The rows of the four groups, in their order.
    async fn needs(&self) -> Vec<Row> {
        let groups = self.radar.needs(Default::default()).await.unwrap().groups;
        groups.into_iter().flat_map(|group| group.rows).collect()
    }

    async fn count(&self) -> u32 {
        self.radar.needs(Default::default()).await.unwrap().count
    }

    async fn overview(&self) -> Overview {
        self.radar.overview().await.unwrap()
    }
}

fn key(ts: &str) -> ItemKey {
    format!("{HELP}:{ts}").parse().unwrap()
}

async fn until(holds: impl AsyncFn() -> bool) {
    let wait = async {
        while !holds().await {
            tokio::time::sleep(std::time::Duration::from_millis(30)).await;
        }
    };
    tokio::time::timeout(std::time::Duration::from_secs(180), wait)
        .await
        .expect("it never happened");
}
