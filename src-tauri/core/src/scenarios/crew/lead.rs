//! The Lead's verdicts, and whose word outranks them.

use super::*;

fn verdict(category: &'static str, priority: &'static str) -> impl Fn(&Value) -> Value + Send {
    move |_| json!({"category": category, "priority": priority, "reason": "As I read it."})
}

#[tokio::test]
async fn it_refines_the_verdict_and_writes_the_days_sentence() {
    let world = Crewed::new().await;
    world.set(&[("prompt_lead", "Exports matter most to us.")]).await;
    let ts = world.arrives(ANA, BUG).await;
    let row = json!({
        "key": key(&ts), "category": "Feature request", "priority": "P1",
        "summary": "Export of large projects", "reason": "It blocks a customer.",
    });
    let today = json!({"today": "One export problem."});
    world.model.script(calling(vec![(RECORD, json!({"items": [row], "crew": today}))]));
    let run = only(world.work().await);
    assert_eq!((run.job, run.result.as_deref()), (Job::Triage, Some("1 verdict")));
    let item = world.show(&ts).await.item;
    assert_eq!(
        (item.category, item.priority, item.judged_by, &*item.summary, &*item.reason),
        (
            Category::FeatureRequest,
            Priority::P1,
            Judge::Lead,
            "Export of large projects",
            "It blocks a customer."
        )
    );
    assert_eq!(world.radar.board().await.unwrap().lead_today.unwrap().text, "One export problem.");
    let system = &world.model.requests()[0].system;
    assert!(system.contains("Exports matter most to us.") && !system.contains("OutOfMemory"));

    // A reply that changes nothing for the rules leaves the Lead's verdict in place.
    world.replies(&ts, BEN, "I will look at it after lunch").await;
    assert_eq!(world.show(&ts).await.item.summary, "Export of large projects");
    world.slack.edit(HELP, &ts, QUESTION);
    world.radar.refresh_thread(KeyRequest { key: key(&ts) }).await.unwrap();
    let item = world.show(&ts).await.item;
    assert_eq!((item.judged_by, &*item.summary), (Judge::Builtin, QUESTION));
}

#[tokio::test]
async fn the_owners_correction_outranks_it_even_when_made_during_its_run() {
    let world = Crewed::new().await;
    let ts = world.arrives(ANA, BUG).await;
    let mut script = recording(verdict("noise", "p3"));
    world
        .model
        .script(move |it| if it.calls.is_empty() { script(it).then_hang() } else { script(it) });
    let correct = async || {
        let (category, priority) = (Some(Category::Question), Some(Priority::P1));
        world.radar.label(LabelRequest { keys: vec![key(&ts)], category, priority }).await.unwrap();
        world.model.release();
    };
    world.work_while(correct).await;
    world.model.script(recording(verdict("noise", "p3")));
    world.ask(&ts).await;
    assert!(world.answer_of(RECORD).contains("the owner has judged this item"));
    let item = world.show(&ts).await.item;
    assert_eq!(
        (item.category, item.priority, item.judged_by, item.status.is_open()),
        (Category::Question, Priority::P1, Judge::Owner, true)
    );
}

#[tokio::test]
async fn what_it_takes_off_the_board_stands_under_handled_and_an_outage_stays() {
    let world = Crewed::new().await;
    world.model.script(recording(verdict("noise", "p3")));
    let (question, outage) = (world.arrives(ANA, QUESTION).await, world.arrives(BEN, OUTAGE).await);
    let mention = world.arrives(BEN, &format!("<@{OWNER}> can you review the plan?")).await;
    assert_eq!(world.show(&outage).await.item.priority, Priority::P0);
    world.work().await;
    assert_eq!(world.group(&question).await, Some(GroupId::Handled));
    assert_eq!(world.group(&mention).await, Some(GroupId::Yours));
    assert_eq!(world.group(&outage).await, Some(GroupId::Decide));
    assert_eq!(world.show(&outage).await.item.priority, Priority::P1);

    world.act(&question, Action::Reopen).await;
    world.work().await;
    assert_eq!(world.group(&question).await, Some(GroupId::Yours));

    // Nor does a second run finish what the first began, even once somebody is on it.
    world.replies(&outage, OWNER, "I am looking into the database now").await;
    assert_eq!(world.group(&outage).await, Some(GroupId::Decide));
    world.replies(&outage, BEN, "It is still failing for all of our customers").await;
    world.work().await;
    world.model.script(recording(|_| json!({"status": "resolved", "priority": "p3"})));
    world.ask(&outage).await;
    let item = world.show(&outage).await.item;
    assert_eq!((item.priority, item.status.is_open()), (Priority::P1, true));
}

#[tokio::test]
async fn a_verdict_that_leaves_no_row_stands_under_handled_until_there_is_one_again() {
    let world = Crewed::new().await;
    world.model.script(recording(verdict("already-answered", "p3")));
    let ts = world.arrives(ANA, QUESTION).await;
    world.work().await;
    let (group, row) = world.row(&ts).await.unwrap();
    assert_eq!((group, &*row.reason), (GroupId::Handled, "Needs no answer, says the Lead"));

    world.replies(&ts, ANA, &format!("<@{OWNER}> could you look at this?")).await;
    assert_eq!(world.group(&ts).await, Some(GroupId::Yours));
    assert_eq!(world.radar.engine().ledger.left(false, 10).unwrap().total, 0);
}

#[tokio::test]
async fn it_joins_reports_in_other_words_and_parts_them_again() {
    let world = Crewed::new().await;
    let first = world.seen(BUG).await;
    let second = world.arrives(BEN, "Downloading a big spreadsheet fails, is that known?").await;
    let same = key(&first);
    world.model.script(recording(move |_| json!({"same_as": same})));
    assert_eq!(only(world.work().await).result.as_deref(), Some("1 regrouped"));
    assert_eq!(world.show(&first).await.repeats[0].key, key(&second));
    world.model.script(recording(|_| json!({"same_as": "none"})));
    world.ask(&second).await;
    assert_eq!(world.show(&first).await.repeats, []);
}

#[tokio::test]
async fn a_proposed_memory_reaches_no_prompt_until_the_owner_approves() {
    const FACT: &str = "The CSV export is limited to 50,000 rows.";
    let world = Crewed::new().await;
    let ts = world.arrives(ANA, BUG).await;
    world.model.script(calling(vec![
        ("slack_radar_remember", json!({"text": FACT, "topic": "product", "key": key(&ts)})),
        (RECORD, json!({"items": [{"key": key(&ts)}]})),
    ]));
    assert_eq!(only(world.work().await).result.as_deref(), Some("1 memory proposed"));
    let recalled = async || {
        world.seen("How many rows does the CSV export take?").await;
        briefing(&world.model.requests().pop().unwrap())["memories"].clone()
    };
    assert_eq!(recalled().await, json!([]));
    let id = world.radar.memories().await.unwrap()[0].id;
    world.radar.change_memory(MemoryRequest::Approve { id }).await.unwrap();
    assert_eq!(recalled().await, json!([FACT]));
}

#[tokio::test]
async fn a_model_without_tools_triages_ten_at_a_time_by_json() {
    let world = Crewed::new().await;
    world.set(&[("model_tools", "no")]).await;
    world.model.script(|request| {
        let verdict =
            json!({"category": "question", "priority": "p3", "reason": "Asks.", "summary": "Report"});
        let names = request.schema.as_ref().unwrap()["required"].as_array().unwrap().iter();
        Reply::json(names.map(|name| (name.as_str().unwrap(), verdict.clone())).collect())
    });
    let post = |at| world.slack.post(HELP, ANA, &format!("Where do I find report {at}?"));
    let posted: Vec<_> = (0..12).map(post).collect();
    world.poll().await;
    let results: Vec<_> = world.work().await.into_iter().filter_map(|run| run.result).collect();
    assert_eq!(results, ["10 verdicts", "2 verdicts"]);
    assert_eq!(world.show(&posted[11]).await.item.priority, Priority::P3);
    assert!(world.model.requests().iter().all(|request| request.tools.is_empty()));
    assert_eq!(cause(&world.ask(&posted[0]).await), Some(Code::NoTools));
    assert_eq!(world.crew().await.state, CrewState::On);
}
