//! From Dispatch to the reply, with real git besides.

use radar_fakes::desktop::wait_until;
use radar_fakes::{Fixer, Reply, Request};
use serde_json::json;

use super::script::{self, SEARCH, SUMMARY, briefing};
use super::{Crew, REPORT, REPOSITORY, row_with};
use crate::access::audit;
use crate::stage::{ANA, CHANNEL, button, field};

const TASK: &str = "Write the rows one by one.";
const QUESTION: &str = "Which format should large exports take?";
const PULL: &str = "https://github.com/acme/app/pull/8";
const FIXED: &str = "This is fixed in https://github.com/acme/app/pull/8";

fn lead(request: &Request) -> Reply {
    if request.offers(SEARCH) || !request.calls.is_empty() || !briefing(request)["board"].is_null()
    {
        return script::answer(request);
    }
    let item = briefing(request)["items"][0].take();
    let hand_off = json!({
        "title": "Stream the export", "repo": REPOSITORY, "prompt": TASK,
        "coverage": "No issue covers it.", "verify": "Export a million rows.",
    });
    let record = match item["fix"]["pull_request"]["state"] == "merged" {
        true => json!({"key": item["key"], "reply_draft": {"text": FIXED}}),
        false => json!({"key": item["key"], "fix_handoff": hand_off}),
    };
    Reply::call("slack_radar_record", json!({"items": [record]}))
}

#[test]
fn from_dispatch_through_a_question_and_a_merge_to_the_drafted_reply() {
    let crew = Crew::on_claude_code();
    let Crew { stage, github, model, claude } = &crew;
    let hosted = github.host(REPOSITORY);
    github.add_issue(REPOSITORY, 7, "Export answers 500 on large files", "");
    let clone = format!("{REPOSITORY}={}", hosted.clone.display());
    stage.configure(&[("repositories", REPOSITORY.into()), ("clones", clone)]);
    // Or a poll might read the PR before its merge, and not again for half an hour.
    stage.configure(&[("poll_interval_secs", "3600".into())]);
    let mut change = vec![Fixer::question(QUESTION, ["Gzip", "Plain"])];
    change.extend(Fixer::committing("fix.txt", Fixer::SUBJECT));
    let fixer = Fixer::default().on(Fixer::CHANGE, change);
    model.script(move |it| if Fixer::is_for(it) { fixer.answer(it) } else { lead(it) });
    stage.slack.post(CHANNEL, ANA, REPORT);
    let _panel = stage.desktop.panel();
    let (page, tray) = stage.drive();

    let row = row_with(SUMMARY);
    page.click(&format!("{row}{}", button("Investigate")));
    page.click(&format!("{row}{}", button("Ask lead")));
    audit(&page, &format!("{row}{}", button("Dispatch fix")));
    page.click(&format!("{row}{}", button("Dispatch fix")));
    stage.notifications.wait_for("A session has a question");
    page.wait_for(&format!("{row}{}", button("Answer")));
    assert!(model.has_seen(TASK) && hosted.worktrees() == 1);

    page.close();
    stage.notifications.click();
    page.attach();
    let open = |card| format!("//section[@aria-label = '{card}'][@data-armed]");
    page.wait_for(&format!("{}[contains(., '{QUESTION}')]", open("Question")));
    assert_eq!(page.run("return document.activeElement.ariaLabel"), "Question");
    audit(&page, &open("Question"));
    page.click(&field("Gzip"));
    page.click(&format!("{}{}", open("Question"), button("Send answer")));
    audit(&page, &format!("{}[contains(., 'Yellow')]", open("Permission")));
    page.click(&format!("{}{}", open("Permission"), button("Allow")));
    page.wait_for_text(&format!("{} {PULL}", Fixer::DRAFT));
    let last = model.requests().into_iter().rfind(Fixer::is_for).unwrap();
    assert!(last.result_of("AskUserQuestion").unwrap().contains("Gzip"));
    assert_eq!(hosted.subjects(&hosted.branches()[0]), [Fixer::SUBJECT]);

    page.click(&button("Team"));
    audit(&page, "//section[@aria-label = 'Spend']//table");
    page.click(&button("Board"));
    page.wait_for(&format!("{}[contains(., 'A reply is drafted')]", row_with("PR #8 is open")));
    let asked = model.requests().len();
    github.merge(PULL);
    tray.click("Poll now");
    page.wait_for(&row_with("Fix merged"));
    wait_until("nothing to be left", || hosted.worktrees() == 0 && !claude.is_running());
    assert_eq!(model.requests().len(), asked, "a merge starts no agent");

    // First, while the Board stands still: a row that moves under the click is missed.
    page.click(&format!("{}//*[@data-main]", row_with("Fix merged")));
    page.wait_for("//aside//textarea");
    page.click("//button[contains(., 'Re-analyze')]");
    wait_until("the Lead's draft", || page.property("//aside//textarea", "value") == FIXED);
    assert!(stage.slack.posts().is_empty());
    let of_cards = stage.notifications.all().into_iter().filter(|it| it.title.contains("question"));
    assert_eq!(of_cards.count(), 1);
}
