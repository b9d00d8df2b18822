//! Drafts: who writes them, when they go stale, and what they may not hold.

use super::*;

fn drafting(text: &'static str) -> impl FnMut(&Request) -> Reply + Send {
    recording(move |_| json!({"reply_draft": {"text": text}}))
}

#[tokio::test]
async fn a_stale_draft_is_rewritten_only_on_reanalyze() {
    let world = Crewed::new().await;
    let ts = world.seen(QUESTION).await;
    world.model.script(drafting("Which one has expired?"));
    world.ask(&ts).await;
    let detail = world.show(&ts).await;
    assert_eq!((&*detail.draft, detail.draft_by), ("Which one has expired?", Some(Judge::Lead)));
    assert_eq!(detail.work.unwrap().text, "Draft written");

    world.model.script(drafting("Run the renewal for staging."));
    world.replies(&ts, ANA, "It is the one of the staging cluster").await;
    assert_eq!(only(world.work().await).job, Job::Triage);
    let detail = world.show(&ts).await;
    assert_eq!(detail.draft, "Which one has expired?");
    assert_eq!(detail.stale_replies, [detail.replies[0].ts]);
    assert_eq!(world.row(&ts).await.unwrap().1.stale_replies, 1);
    assert_eq!(world.radar.board().await.unwrap().stale_drafts, 1);

    world.radar.reanalyze(KeysRequest::default()).await.unwrap();
    assert_eq!(only(world.work().await).job, Job::Reanalyze);
    let detail = world.show(&ts).await;
    assert_eq!((&*detail.draft, detail.stale_replies), ("Run the renewal for staging.", vec![]));
    assert_eq!(world.slack.posts(), []);
}

#[tokio::test]
async fn reanalyze_takes_twenty_and_refuses_a_second_press_until_they_move_or_ten_minutes_pass() {
    let world = Crewed::new().await;
    world
        .model
        .script(recording(|_| json!({"same_as": "none", "reply_draft": {"text": "Which?"}})));
    let post = |at| world.slack.post(HELP, ANA, &format!("Where do I find report {at}?"));
    let posted: Vec<_> = (0..22).map(post).collect();
    world.poll().await;
    world.work().await;
    for ts in &posted {
        world.slack.reply(HELP, ts, ANA, "I mean the quarterly one");
    }
    world.poll().await;
    world.work().await;
    let press = async || {
        let runs = world.radar.reanalyze(KeysRequest::default()).await.map_err(|it| it.code)?;
        Ok::<_, Code>(runs.into_iter().flat_map(|run| run.keys).collect::<Vec<_>>())
    };
    let keys: Vec<_> = posted.iter().map(|ts| key(ts)).collect();
    assert_eq!(press().await.unwrap(), keys[..20]);
    assert_eq!(press().await, Err(Code::Busy));

    world.model.script(recording(|_| json!({"note": "I am not sure."})));
    world.work().await;
    assert_eq!(press().await, Err(Code::Busy));
    world.let_pass(TimeDelta::minutes(11));
    assert_eq!(press().await.unwrap(), keys[..20]);
    world.model.script(drafting("It is under Reports."));
    world.work().await;
    assert_eq!(press().await.unwrap(), keys[20..]);
}

#[tokio::test]
async fn what_the_owner_types_during_a_run_is_kept() {
    let world = Crewed::new().await;
    let ts = world.seen(QUESTION).await;
    world.model.script(drafting("The first draft."));
    world.ask(&ts).await;
    let mut script = drafting("The second draft.");
    world
        .model
        .script(move |it| if it.calls.is_empty() { script(it).then_hang() } else { script(it) });
    world.radar.reanalyze(KeysRequest { keys: vec![key(&ts)] }).await.unwrap();
    let types = async || {
        let text = "My own words.".into();
        world.radar.save_draft(DraftRequest { key: key(&ts), text }).await.unwrap();
        world.model.release();
    };
    world.work_while(types).await;
    let detail = world.show(&ts).await;
    assert_eq!((&*detail.draft, detail.draft_by), ("My own words.", Some(Judge::Owner)));
}

#[tokio::test]
async fn no_draft_quotes_or_names_a_more_private_channel() {
    const PLAN: &str =
        "we will replace the certificate vendor with Northwind on the third of March";
    let world = Crewed::new().await;
    world.watch_secret(true).await;
    world.slack.post(SECRET, BEN, &format!("Keep it quiet: {PLAN}"));
    let ts = world.seen(QUESTION).await;

    // A run for a public channel cannot read a private one.
    let search = ("slack_radar_search", json!({"query": "certificate"}));
    world.model.script(calling(vec![search.clone()]));
    world.ask(&ts).await;
    let found = world.answer_of("slack_radar_search");
    assert!(found.contains(QUESTION) && !found.contains("Northwind"), "{found}");

    // The chat can, and its drafts are checked.
    for (text, is_kept) in [(PLAN, false), ("Ask in #merger.", false), ("Which one?", true)] {
        let row = json!({"key": key(&ts), "reply_draft": {"text": text}});
        world.model.script(calling(vec![
            search.clone(),
            ("slack_radar_thread", json!({"key": key(&ts)})),
            (RECORD, json!({"items": [row]})),
        ]));
        world.say("Draft a reply on the certificate.").await;
        assert!(world.answer_of("slack_radar_search").contains("Northwind"));
        assert_eq!(world.show(&ts).await.draft, if is_kept { text } else { "" });
    }
}

#[tokio::test]
async fn no_note_carries_a_private_channels_words_to_a_later_draft() {
    const PLAN: &str = "we will replace the certificate vendor with Northwind in March";
    let world = Crewed::new().await;
    world.watch_secret(true).await;
    world.slack.post(SECRET, BEN, PLAN);
    let ts = world.seen(QUESTION).await;
    let row = json!({
        "key": key(&ts), "priority": "p1", "summary": PLAN, "reason": PLAN, "note": PLAN,
    });
    let thread = ("slack_radar_thread", json!({"key": key(&ts)}));
    world.model.script(calling(vec![thread, (RECORD, json!({"items": [row]}))]));
    world.say("Note what you know of the certificate.").await;
    let detail = world.show(&ts).await;
    assert_eq!(detail.item.priority, Priority::P1);
    assert!(!format!("{detail:?}").contains("Northwind"), "{detail:?}");
}

#[tokio::test]
async fn a_draft_outlives_a_null_and_the_owners_outlives_an_empty_text() {
    let world = Crewed::new().await;
    let ts = world.seen(QUESTION).await;
    world.model.script(drafting("Which one?"));
    world.ask(&ts).await;
    let after = async |draft: Value| {
        world.model.script(recording(move |_| json!({"reply_draft": draft, "note": "Read."})));
        world.radar.reanalyze(KeysRequest { keys: vec![key(&ts)] }).await.unwrap();
        world.work().await;
        world.show(&ts).await.draft
    };
    assert_eq!(after(Value::Null).await, "Which one?");
    assert_eq!(after(json!({"text": ""})).await, "");
    world.radar.save_draft(DraftRequest { key: key(&ts), text: "Mine.".into() }).await.unwrap();
    assert_eq!(after(json!({"text": ""})).await, "Mine.");
}

#[tokio::test]
async fn calling_an_item_noise_is_no_way_to_rewrite_its_draft() {
    let world = Crewed::new().await;
    let ts = world.seen(QUESTION).await;
    world.model.script(drafting("Which one?"));
    world.ask(&ts).await;
    let again =
        json!({"key": key(&ts), "category": "question", "reply_draft": {"text": "Run it."}});
    world.model.script(calling(vec![
        (RECORD, json!({"items": [{"key": key(&ts), "category": "noise"}]})),
        (RECORD, json!({"items": [again]})),
    ]));
    world.ask(&ts).await;
    assert_eq!(world.show(&ts).await.draft, "");
}

#[tokio::test]
async fn the_owners_next_message_in_a_dm_drops_the_draft_and_wakes_nobody() {
    const DM: &str = "D0ANA";
    let world = Crewed::new().await;
    world.slack.add_dm(DM, ANA);
    world.set(&[("channels", DM)]).await;
    world.poll().await;
    world.model.script(drafting("Which one?"));
    let key: ItemKey = format!("{DM}:{}", world.slack.post(DM, ANA, QUESTION)).parse().unwrap();
    let draft = async || world.radar.show(KeyRequest { key: key.clone() }).await.unwrap().draft;
    world.poll().await;
    world.work().await;
    assert_eq!(draft().await, "Which one?");

    world.slack.post(DM, OWNER, "Run the rotate command from the admin page.");
    world.poll().await;
    assert_eq!((draft().await, world.work().await), (String::new(), vec![]));
}

#[tokio::test]
async fn a_hand_off_is_checked_by_the_models_own_words() {
    const PLAN: &str = "we will replace the export library with Northwind in March";
    let world = Crewed::new().await;
    world.watch_secret(true).await;
    world.set(&[("repositories", "acme/app")]).await;
    world.slack.post(SECRET, BEN, PLAN);
    let ts = world.seen(BUG).await;
    let hand_off = async |prompt: &str| {
        let parts = json!({
            "title": "Fix it", "repo": "acme/app", "prompt": prompt,
            "coverage": "None.", "verify": "Export.",
        });
        world.model.script(calling(vec![
            ("slack_radar_thread", json!({"key": key(&ts)})),
            (RECORD, json!({"items": [{"key": key(&ts), "fix_handoff": parts}]})),
        ]));
        world.say("Write a hand-off.").await;
        world.show(&ts).await.findings.hand_off.map(|it| it.prompt)
    };
    assert_eq!(hand_off(PLAN).await, None);
    world.slack.post(SECRET, OWNER, &hand_off("Stream the rows.").await.unwrap());
    world.poll().await;
    assert!(hand_off("Page the query.").await.unwrap().contains("Page the query."));
}
