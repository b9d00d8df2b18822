//! The Thread Watcher.

use super::*;

const FIXED: &str = "That fixed it, thanks!";

fn is_watchers(request: &Request) -> bool {
    request.system.contains("You are the Thread Watcher")
}

async fn flagged(world: &Crewed, question: &str) -> String {
    let ts = world.arrives(ANA, question).await;
    world.slack.reply(HELP, &ts, BEN, "Run the renewal command with the force option");
    world.replies(&ts, ANA, FIXED).await;
    assert_eq!(world.group(&ts).await, Some(GroupId::LooksResolved));
    ts
}

#[tokio::test]
async fn one_run_resolves_each_flag_or_clears_it() {
    let world = Crewed::new().await;
    let mut watch = recording(|item| match item["text"] == QUESTION {
        true => json!({"status": "resolved", "note": "Ana confirms it."}),
        false => json!({"clear_possibly_resolved": true, "note": "The cause is still open."}),
    });
    let mut look = recording(|_| json!({}));
    world.model.script(move |it| if is_watchers(it) { watch(it) } else { look(it) });
    let (settled, open) = (flagged(&world, QUESTION).await, flagged(&world, BUG).await);
    let runs = world.work().await;
    assert_eq!(runs.iter().map(|run| run.job).collect::<Vec<_>>(), [Job::Triage, Job::Watch]);
    assert_eq!(runs[1].result.as_deref(), Some("1 resolved, 1 kept open"));

    let detail = world.show(&settled).await;
    assert_eq!(detail.item.status, Status::Resolved);
    assert_eq!(detail.findings.note.as_deref(), Some("Ana confirms it."));
    assert_eq!(world.group(&settled).await, Some(GroupId::Handled));
    let detail = world.show(&open).await;
    assert_eq!((detail.item.status.is_open(), detail.resolved_by), (true, None));

    world.let_pass(TimeDelta::hours(1));
    world.poll().await;
    assert_eq!(world.work().await, []);
}

#[tokio::test]
async fn it_never_runs_twice_at_once_and_a_reply_during_its_run_keeps_the_item_open() {
    let world = Crewed::new().await;
    let mut resolve = recording(|_| json!({"status": "resolved", "note": "Ana confirms it."}));
    let (mut look, mut is_first) = (recording(|_| json!({})), true);
    world.model.script(move |it| match is_watchers(it) {
        true if std::mem::take(&mut is_first) => resolve(it).then_hang(),
        true => resolve(it),
        false => look(it),
    });
    let first = flagged(&world, QUESTION).await;
    let meanwhile = async || {
        world.replies(&first, ANA, NEWS).await;
        flagged(&world, BUG).await;
        let triaged = async || {
            let runs = world.runs().await;
            runs.iter()
                .any(|run| run.keys.iter().any(|it| *it != key(&first)) && run.ended_at.is_some())
        };
        until(triaged).await;
        assert_eq!(world.runs().await.iter().filter(|run| run.job == Job::Watch).count(), 1);
        world.model.release();
    };
    let runs = world.work_while(meanwhile).await;
    assert_eq!(runs.iter().filter(|run| run.job == Job::Watch).count(), 2);
    assert!(world.show(&first).await.item.status.is_open());
}
