//! Watches on a polled ledger.

mod schedule;
mod writing;

use serde_json::{Value, json};

use super::*;
use crate::period::Dates;

const NAME: &str = "plans";

fn source() -> WatchSource {
    WatchSource::Name(NAME.into())
}

impl World {
    /// One that looks for "plan" and takes nothing from around a hit, unless `fields` say otherwise.
    async fn add_watch(&self, fields: Value) {
        let mut json = json!({
            "name": NAME,
            "globalMatchers": [{"id": "plan", "type": "text", "terms": ["plan"]}],
            "context": {"includeRealThread": false, "maxMessages": 0, "syntheticThreads": {"enabled": false}},
        });
        json.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let source = WatchSource::Text(json.to_string());
        self.radar
            .save_watch(SaveWatchRequest { source, name: None, replaces: None, overwrite: true })
            .await
            .unwrap();
    }

    async fn try_watch(&self, date: Option<&str>) -> crate::Result<Report> {
        let dates = Dates { date: date.map(Into::into), ..Dates::default() };
        self.radar
            .run_watch(RunWatchRequest { source: source(), dates, days: None, deliver: false })
            .await
    }

    async fn run_watch(&self) -> Report {
        self.try_watch(None).await.unwrap()
    }

    async fn roll_up(&self) -> Report {
        let request = RunWatchRequest {
            source: source(),
            dates: Dates::default(),
            days: None,
            deliver: false,
        };
        self.radar.roll_up(request).await.unwrap()
    }

    async fn reports(&self) -> Vec<ReportEntry> {
        self.radar.reports(WatchRequest { source: source() }).await.unwrap()
    }
}

#[tokio::test]
async fn a_run_reports_each_hit_once_however_late_it_is_read() {
    let world = World::new().await;
    world.add_watch(json!({})).await;
    let first = world.arrives(ANA, "My plan is one").await;
    world.slack.reply(HELP, &first, BEN, "My plan is two");
    assert_eq!(world.run_watch().await.entry.hits, 1);

    world.slack.react(HELP, &first, BEN, "eyes");
    world.poll().await;
    let report = world.run_watch().await;
    assert!(report.entry.hits == 1 && report.markdown.contains("plan is two"), "{report:#?}");
    assert!(world.run_watch().await.markdown.contains("Nothing matched"));
    assert_eq!(world.try_watch(Some("today")).await.unwrap().entry.kind, ReportKind::Rerun);
}

#[tokio::test]
async fn a_preview_passes_over_bots_and_events_and_stores_nothing() {
    let world = World::new().await;
    world.slack.post_raw(HELP, json!({"subtype": "bot_message", "bot_id": "B0CI", "text": "plan"}));
    let topic = world
        .slack
        .post_raw(HELP, json!({"subtype": "channel_topic", "user": ANA, "text": "plan"}));
    let reply = world.slack.reply(HELP, &topic, BEN, "A good plan");
    world.arrives(ANA, "Lunch?").await;
    let text = json!({"name": NAME, "globalMatchers": [{"id": "plan", "type": "regex", "pattern": "plan"}]});
    let request = PreviewRequest {
        source: WatchSource::Text(text.to_string()),
        dates: Dates::default(),
        brief: true,
    };
    let preview = world.radar.preview_watch(request).await.unwrap();
    assert_eq!(Vec::from_iter(preview.anchors.iter().map(|it| it.ts.to_string())), [reply]);
    assert_eq!(Vec::from_iter(preview.ignored.iter().map(|it| &*it.text)), ["Lunch?"]);
    assert!(world.radar.reports(WatchRequest { source: source() }).await.is_err());
}

#[tokio::test]
async fn with_no_model_the_report_is_the_evidence_redacted_and_linked() {
    let world = World::unpolled().await;
    let post = |minutes: u64, user, text| {
        world.slack.post_at(
            HELP,
            &radar_fakes::ts_ago(std::time::Duration::from_secs(minutes * 60)),
            user,
            text,
        )
    };
    post(206, BEN, "Too early");
    post(204, BEN, "Just before");
    let hit = post(200, ANA, "The plan: use password=hunter2hunter2");
    post(141, BEN, "Just in time");
    post(139, BEN, "Too late");
    world.slack.reply(HELP, &hit, BEN, "In the thread");
    world.poll().await;
    world.add_watch(json!({"context": {}})).await;
    let markdown = world.run_watch().await.markdown;
    let has = ["Just before", "Just in time", "In the thread", "Too early", "Too late", "hunter2"]
        .map(|it| markdown.contains(it));
    assert_eq!(has, [true, true, true, false, false, false], "{markdown}");
    assert_eq!(crate::markdown::links(&markdown).count(), 4, "{markdown}");
}

#[tokio::test]
async fn a_hit_raises_a_row_and_one_notification() {
    let world = World::new().await;
    world.add_watch(json!({"onHit": ["board", "notification"]})).await;
    world.let_pass(TimeDelta::seconds(1));
    let own = world.arrives(OWNER, "My own plan").await;
    let ts = world.arrives(ANA, "Good morning, nice plan").await;
    assert!(world.row(&ts).await.unwrap().1.reason.contains(NAME));
    assert_eq!((world.count().await, world.group(&own).await), (1, None));
    let titles = Vec::from_iter(world.tick().await.into_iter().map(|it| it.title));
    assert_eq!(titles, ["plans: Ana in #help"]);

    world.act(&ts, Action::Done).await;
    world.slack.react(HELP, &ts, BEN, "eyes");
    world.poll().await;
    assert_eq!((world.count().await, world.tick().await), (0, vec![]));
}

#[tokio::test]
async fn defaults_fill_a_watch_in_and_cannot_be_removed_under_it() {
    let world = World::new().await;
    let jokes = json!({"id": "jokes", "type": "exclude", "matcher": {"id": "lol", "type": "text", "terms": "lol"}});
    world.add_watch(json!({"name": "team", "globalMatchers": [jokes], "schedule": "9:00"})).await;
    world.add_watch(json!({"defaults": "Team"})).await;
    world.slack.post(HELP, BEN, "What a plan lol");
    world.arrives(ANA, "A plan").await;
    assert_eq!(world.run_watch().await.entry.hits, 1);
    let schedules =
        Vec::from_iter(world.radar.watches().await.unwrap().into_iter().map(|it| it.schedule));
    assert_eq!(schedules, [Some("0 9 * * *".into()), None]);
    assert!(
        world
            .radar
            .remove_watch(WatchRequest { source: WatchSource::Name("team".into()) })
            .await
            .is_err()
    );
}

#[tokio::test]
async fn a_rollup_sums_reports_up_and_a_purge_takes_them_all() {
    let world = World::new().await;
    world.add_watch(json!({})).await;
    for text in ["Plan one", "Plan two"] {
        world.arrives(ANA, text).await;
        world.run_watch().await;
    }
    let markdown = world.roll_up().await.markdown;
    assert!(
        ["2 hits in 2 reports", "Plan one", "Plan two"].iter().all(|it| markdown.contains(it)),
        "{markdown}"
    );

    let purge =
        PurgeRequest { channel: vec![HELP.into()], confirm: true, ..PurgeRequest::default() };
    world.radar.purge(purge).await.unwrap();
    assert_eq!(Vec::from_iter(world.reports().await.iter().map(|it| it.is_kept)), [false; 3]);
}

#[tokio::test]
async fn a_message_that_a_pattern_gives_up_on_is_named_and_stops_nothing() {
    let world = World::new().await;
    world.add_watch(json!({"globalMatchers": [{"id": "both", "type": "regex", "pattern": r"(?=.*\bred\b)(?=.*\bfox\b)"}]})).await;
    let long = world.slack.post(HELP, BEN, &"a log ".repeat(600));
    world.arrives(ANA, "A fox, and a red one").await;
    let report = world.run_watch().await;
    assert!(report.entry.hits == 1 && report.markdown.contains(&long), "{report:#?}");
}

#[tokio::test]
async fn a_watch_on_no_known_channel_fails_and_a_quiet_rollup_does_not_hide_that() {
    let world = World::new().await;
    world.add_watch(json!({"channels": ["nosuch"]})).await;
    assert_eq!(world.try_watch(None).await.unwrap_err().code, crate::Code::UnknownChannel);
    assert!(world.roll_up().await.markdown.contains("last run failed"));
    assert!(world.radar.watches().await.unwrap()[0].last_run.as_ref().unwrap().problem.is_some());
}

#[tokio::test]
async fn history_that_comes_after_the_first_run_is_reported_and_a_rerun_is_not_summed_up_twice() {
    let world = World::new().await;
    world.add_watch(json!({})).await;
    world.arrives(ANA, "Plan one").await;
    let old = world.slack.post_at(
        HELP,
        &radar_fakes::ts_ago(std::time::Duration::from_secs(20 * 3600)),
        BEN,
        "Plan zero",
    );
    world.run_watch().await;
    world.let_pass(TimeDelta::hours(1));
    world.arrives(ANA, "Plan two").await;
    assert_eq!(world.run_watch().await.entry.hits, 2);
    world
        .try_watch(Some(&crate::period::day_of(key(&old).ts.time(), &chrono::Local).to_string()))
        .await
        .unwrap();
    assert_eq!(world.roll_up().await.markdown.matches("Plan zero").count(), 1);
}
