//! Following a pull request to its end.

use radar_fakes::GitHubFault;

use super::*;
use crate::item::Status;

impl Shop {
    fn reads(&self) -> usize {
        self.github.requests().iter().filter(|it| it.path.contains("/pulls/")).count()
    }

    async fn line_becomes(&self, id: i64, line: &str) {
        until(async || self.session(id).await.line == line).await;
    }

    /// The Lead records these fields for the one item that is stale, and gives what it saw of it.
    async fn reanalyze(&self, fields: serde_json::Value) -> serde_json::Value {
        self.model.script(move |request| {
            let item = briefed(request)
                .filter(|_| request.calls.is_empty() && request.contains("have moved"));
            let Some(item) = item else { return Reply::text("Done.") };
            let mut row = fields.clone();
            row["key"] = item["key"].clone();
            Reply::call("slack_radar_record", json!({"items": [row]}))
        });
        assert_eq!(self.radar.board().await.unwrap().stale_drafts, 1);
        let run = self.radar.reanalyze(KeysRequest::default()).await.unwrap()[0].id;
        self.radar.finish_runs(&[run]).await.unwrap();
        assert_eq!(self.radar.board().await.unwrap().stale_drafts, 0);
        briefed(&self.model.requests().into_iter().rfind(|it| it.contains("have moved")).unwrap())
            .unwrap()
    }
}

fn briefed(request: &radar_fakes::Request) -> Option<serde_json::Value> {
    let mut lines = request.prompt.lines().rev();
    let briefing: serde_json::Value = lines.find_map(|line| serde_json::from_str(line).ok())?;
    Some(briefing["items"][0].clone())
}

#[tokio::test]
async fn a_merge_brings_the_row_back_starts_nothing_and_joins_reanalyze() {
    let shop = Shop::new(Fixer::default()).await;
    let (ts, id) = shop.fixed().await;
    shop.replies(&ts, BEN, "same here").await;
    let text = shop.show(&ts).await.draft;
    shop.radar.send(SendRequest { key: key(&ts), text, seen_until: None }).await.unwrap();
    assert_eq!(shop.group(&ts).await, Some(GroupId::Replied));

    let asked = shop.model.requests().len();
    shop.github.merge(FIRST_PR);
    shop.poll_later().await;
    shop.line_becomes(id, "Fix merged").await;
    assert_eq!(shop.shown(&ts).await, ("Fix merged: Ana and Ben wait".into(), Button::Done));
    assert_eq!(shop.show(&ts).await.waiting.len(), 2);
    until(async || shop.session(id).await.worktree.is_none()).await;
    assert_eq!(
        (shop.hosted.worktrees(), &*shop.hosted.in_clone(&["branch", "--list", "radar/*"])),
        (0, "")
    );
    let reads = shop.reads();
    shop.poll_later().await;
    assert_eq!((shop.reads(), shop.model.requests().len()), (reads, asked));
    assert_eq!(shop.radar.board().await.unwrap().fixes, []);

    shop.set(&[("crew_enabled", "yes"), ("crew_daily_cap_usd", "100")]).await;
    let seen = shop.reanalyze(json!({"reply_draft": "Fixed in #1", "note": "Merged."})).await;
    assert_eq!(seen["fix"]["pull_request"]["state"], "merged");
    assert_eq!(shop.show(&ts).await.draft, "Fixed in #1");
    shop.let_pass(TimeDelta::minutes(11));
    shop.replies(&ts, ANA, "That works now, thanks").await;
    shop.reanalyze(json!({"status": "resolved", "note": "Ana confirms."})).await;
    assert_eq!(shop.show(&ts).await.item.status, Status::Resolved);
}

#[tokio::test]
async fn failed_checks_wake_the_session_once_a_commit_and_a_closed_pr_comes_back() {
    let shop =
        Shop::new(Fixer::default().on(Fixer::CHECKS, Fixer::committing("lint.txt", "Lint"))).await;
    let (ts, id) = shop.fixed().await;
    shop.act(&ts, Action::Done).await;
    let branch = shop.session(id).await.fixes.remove(0).branch;
    let fail = |why| {
        shop.github.finish_check(
            &shop.hosted.in_bare(&["rev-parse", &branch]),
            "lint",
            "failure",
            why,
        )
    };
    fail("export.py:2 is too long");
    shop.poll_later().await;
    until(async || shop.hosted.subjects(&branch).len() == 2).await;
    shop.ends(id, SessionState::Idle).await;
    assert!(shop.model.has_seen("export.py:2 is too long"));
    assert_eq!(shop.group(&ts).await, Some(GroupId::Handled));

    shop.model
        .script(Fixer::default().on(Fixer::CHECKS, [Reply::text("It is the runner.")]).script());
    fail("No space left on device");
    shop.poll_later().await;
    until(async || shop.model.has_seen("No space left")).await;
    assert_eq!(shop.ends(id, SessionState::Idle).await.line, "PR #1 has failing checks");
    assert_eq!(shop.group(&ts).await, Some(GroupId::Decide));
    let asked = shop.model.requests().len();
    shop.poll_later().await;
    shop.act(&ts, Action::Done).await;
    shop.github.close(FIRST_PR, "not_planned");
    shop.poll_later().await;
    shop.line_becomes(id, "PR #1 was closed without merging").await;
    assert_eq!(
        (shop.group(&ts).await, shop.model.requests().len()),
        (Some(GroupId::Decide), asked)
    );
}

#[tokio::test]
async fn ten_are_read_a_poll_each_half_hourly_and_gh_rests_for_an_hour() {
    let shop = Shop::new(Fixer::default()).await;
    shop.set(&[("paused", "yes")]).await;
    let mut ids = Vec::new();
    for numbers in [1..=10, 11..=12] {
        let (mut keys, mut lines) = (Vec::new(), Vec::new());
        for (fix, number) in (1..).zip(numbers) {
            keys.push(key(&shop.handed_off(&format!("Page {number} is broken")).await));
            lines.push(format!(
                "PR: {} fix {fix}",
                shop.github.add_pull_request(REPOSITORY, number, "Mend", "")
            ));
        }
        ids.push((keys, lines.join("\n")));
    }
    for (keys, lines) in ids {
        shop.model.script(Fixer::default().on(Fixer::VERDICT, [Reply::text(lines)]).script());
        let session = shop.radar.dispatch_fix(DispatchRequest { keys, ..Default::default() }).await;
        shop.ends(session.unwrap().id, SessionState::Idle).await;
    }
    let reads_after = async |minutes| {
        let before = shop.reads();
        shop.let_pass(TimeDelta::minutes(minutes));
        shop.poll().await;
        shop.reads() - before
    };
    assert_eq!([reads_after(0).await, reads_after(0).await, reads_after(28).await], [10, 2, 0]);
    for fault in [GitHubFault::BadCredentials, GitHubFault::RateLimit { seconds: 5 }] {
        shop.github.fail(fault);
        assert_eq!(reads_after(31).await, 1);
        assert!(shop.overview().await.sessions.pulls_problem.is_some());
        shop.github.recover();
        assert_eq!([reads_after(58).await, reads_after(2).await], [0, 10]);
        assert_eq!(shop.overview().await.sessions.pulls_problem, None);
    }
    shop.radar.dismiss_session(SessionRequest { id: 1 }).await.unwrap();
    assert_eq!((reads_after(31).await, shop.radar.board().await.unwrap().fixes.len()), (2, 1));
    assert!(shop.github.requests().iter().all(|request| request.method == "GET"));
}
