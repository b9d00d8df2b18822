//! The Investigator, and the Lead's next step after it.

use radar_fakes::GitHubFault;

use super::*;
use crate::needs::Button;

const SEARCH: &str = "github_search";

/// Searches once, and records what that gave and a link of its own invention.
fn investigating(request: &Request) -> Reply {
    match &request.calls[..] {
        [] => Reply::call(SEARCH, json!({"query": "export"})),
        [search] => {
            let found = search.json()["results"].as_array().cloned().unwrap_or_default();
            let mut links: Vec<_> = found.iter().map(|it| it["url"].clone()).collect();
            links.push(json!("https://github.com/acme/app/issues/999"));
            record(request, |_| json!({"links": links, "note": "Searched for the export."}))
        }
        _ => Reply::text("Done."),
    }
}

async fn investigate(world: &Crewed, keys: Vec<ItemKey>, named: &str) -> Vec<Run> {
    world.model.script(investigating);
    world.radar.investigate(InvestigateRequest { keys, repositories: named.into() }).await.unwrap();
    world.work().await
}

#[tokio::test]
async fn from_a_report_to_its_links_and_a_hand_off() {
    let world = Crewed::new().await;
    let link = world.github.add_issue("acme/app", 9, "The export runs out of memory", "");
    world.set(&[("repositories", "#help=acme/app acme/other")]).await;
    let ts = world.seen(BUG).await;
    assert_eq!(world.row(&ts).await.unwrap().1.action, Button::Investigate);

    investigate(&world, vec![key(&ts)], "").await;
    let row = world.row(&ts).await.unwrap().1;
    let links: Vec<_> = row.links.iter().map(|it| (&*it.url, it.state.as_deref())).collect();
    assert_eq!(links, [(&*link, Some("open"))]);
    assert_eq!((&*row.work.unwrap().text, row.action), ("1 link found", Button::AskLead));
    assert_eq!(world.github.queried(), ["acme/app"]);

    let hand_off = |repo| {
        let parts = json!({
            "title": "Stream the export", "repo": repo, "prompt": "Write rows as they are read.",
            "coverage": "Issue 9 reports it, and no PR does.", "verify": "Export a million rows.",
        });
        recording(move |_| json!({"fix_handoff": parts}))
    };
    world.model.script(hand_off("evil/app"));
    world.ask(&ts).await;
    assert_eq!(world.show(&ts).await.findings.hand_off, None);
    world.model.script(hand_off("acme/app"));
    world.ask(&ts).await;
    let task = world.show(&ts).await.findings.hand_off.unwrap().prompt;
    let item = key(&ts).to_string();
    for part in ["acme/app", &item, &link, "no PR does", "Write rows", "million", "do not merge"] {
        assert!(task.contains(part), "{part} is not in {task}");
    }
}

#[tokio::test]
async fn it_needs_a_repository_which_may_be_named_at_the_click() {
    let world = Crewed::new().await;
    world.github.add_repository("acme/cli");
    let ts = world.seen(BUG).await;
    let request = InvestigateRequest { keys: vec![key(&ts)], repositories: String::new() };
    assert_eq!(world.radar.investigate(request).await.unwrap_err().code, Code::NotSetUp);
    investigate(&world, vec![key(&ts)], "https://github.com/acme/cli").await;
    assert_eq!(world.show(&ts).await.work.unwrap().text, "Nothing found on GitHub");
    assert_eq!(world.github.queried(), ["acme/cli"]);
}

#[tokio::test]
async fn a_failure_of_github_never_reads_as_nothing_found() {
    let world = Crewed::new().await;
    world.github.fail(GitHubFault::BadCredentials);
    let ts = world.seen(BUG).await;
    let run = only(investigate(&world, vec![key(&ts)], "acme/app").await);
    assert_eq!(run.state, RunState::Failed);
    let detail = world.show(&ts).await;
    assert_eq!(detail.findings.investigated_at, None);
    assert_eq!(detail.work.unwrap().text, run.problem.unwrap().message);
    assert_eq!(world.crew().await.state, CrewState::On);
}

#[tokio::test]
async fn the_lead_sends_it_once() {
    let world = Crewed::new().await;
    world.github.add_issue("acme/app", 9, "The export runs out of memory", "");
    world.set(&[("repositories", "acme/app")]).await;
    world.model.script(|request| match request.calls.len() {
        _ if request.offers(SEARCH) => investigating(request),
        0 => record(request, |_| json!({}))
            .and_call("slack_radar_investigate", json!({"keys": [items(request)[0]["key"]]})),
        _ => Reply::text("Done."),
    });
    let ts = world.arrives(ANA, BUG).await;
    let jobs = async || world.work().await.iter().map(|run| run.job).collect::<Vec<_>>();
    assert_eq!(jobs().await, [Job::Triage, Job::Investigate]);
    assert_eq!(world.show(&ts).await.findings.links.len(), 1);
    world.replies(&ts, ANA, "It happens with two gigabytes of heap too").await;
    assert_eq!(jobs().await, [Job::Triage]);
}

#[tokio::test]
async fn ask_lead_takes_the_five_oldest_and_none_twice() {
    let world = Crewed::new().await;
    world.github.add_repository("acme/app");
    world.model.script(recording(|_| json!({"same_as": "none"})));
    let post = |at| key(&world.slack.post(HELP, ANA, &format!("Where do I find report {at}?")));
    let keys: Vec<_> = (0..7).map(post).collect();
    world.poll().await;
    world.work().await;
    investigate(&world, keys.clone(), "acme/app").await;
    assert_eq!(world.radar.board().await.unwrap().waiting_for_lead, 7);

    let press = async || world.radar.ask_lead(KeysRequest::default()).await.unwrap();
    assert_eq!(only(press().await).keys, keys[..5]);
    assert_eq!(only(press().await).keys, keys[5..]);
    assert_eq!(press().await, []);
    world.model.script(recording(|_| json!({"note": "Only you can answer this."})));
    assert_eq!(world.work().await.len(), 2);
    assert_eq!(world.radar.board().await.unwrap().waiting_for_lead, 0);
}

#[tokio::test]
async fn one_search_that_went_through_does_not_cover_for_one_that_did_not() {
    let world = Crewed::new().await;
    let link = world.github.add_issue("acme/app", 9, "The export runs out of memory", "");
    let posted = [world.seen(BUG).await, world.seen(QUESTION).await];
    let keys = posted.iter().map(|ts| key(ts)).collect();
    world.model.script(move |request| match request.calls.len() {
        0 => Reply::call(SEARCH, json!({"query": "export"})),
        1 => Reply::call(SEARCH, json!({"query": "certificate"})).then_hang(),
        2 => record(
            request,
            |it| json!({"links": Vec::from_iter((it["text"] == BUG).then_some(&link))}),
        ),
        _ => Reply::text("Done."),
    });
    let request = InvestigateRequest { keys, repositories: "acme/app".into() };
    world.radar.investigate(request).await.unwrap();
    let breaks = async || {
        world.github.fail(GitHubFault::SecondaryRateLimit);
        world.model.release();
    };
    let problem = only(world.work_while(breaks).await).problem.unwrap();
    let (found, missed) = (world.show(&posted[0]).await, world.show(&posted[1]).await);
    assert_eq!((problem.code, &*found.work.unwrap().text), (Code::RateLimited, "1 link found"));
    assert_eq!(
        (missed.findings.investigated_at, missed.work.unwrap().text),
        (None, problem.message)
    );
}

#[tokio::test]
async fn what_the_lead_sends_fills_one_run_after_another() {
    let world = Crewed::new().await;
    world.github.add_repository("acme/app");
    world.set(&[("repositories", "acme/app")]).await;
    world.model.script(|request| match request.calls.len() {
        _ if request.offers(SEARCH) => investigating(request),
        0 => {
            let keys: Vec<_> = items(request).iter().map(|item| item["key"].clone()).collect();
            record(request, |_| json!({}))
                .and_call("slack_radar_investigate", json!({"keys": keys}))
        }
        _ => Reply::text("Done."),
    });
    for at in 0..7 {
        world.slack.post(HELP, ANA, &format!("Where do I find report {at}?"));
    }
    world.poll().await;
    let runs: Vec<_> = world.work().await.iter().map(|run| (run.job, run.keys.len())).collect();
    assert_eq!(runs, [(Job::Triage, 7), (Job::Investigate, 5), (Job::Investigate, 2)]);
}
