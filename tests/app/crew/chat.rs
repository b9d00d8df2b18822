//! The chat with the Lead.

use radar_fakes::Reply;
use radar_fakes::desktop::wait_until;

use super::script::{SUMMARY, briefing};
use super::{Crew, REPORT, row_with};
use crate::access::audit;
use crate::stage::{ANA, CHANNEL, ENTER, button, detail_with, field};

const CONVERSATION: &str = "//*[@role = 'log']";

fn exchange_with(text: &str) -> String {
    format!("{CONVERSATION}/article[contains(., '{text}')]")
}

#[test]
fn an_answer_streams_links_its_item_can_be_stopped_and_outlasts_a_restart() {
    let Crew { stage, claude, model, .. } = &Crew::on_claude_code();
    let key = format!("{CHANNEL}:{}", stage.slack.post(CHANNEL, ANA, REPORT));
    let (page, tray) = stage.drive();
    page.wait_for(&row_with(SUMMARY));

    model.script(move |request| match briefing(request)["question"].as_str() {
        Some("What needs me first?") => Reply::chunks(["Begin with ", &key, " today."]).then_hang(),
        Some(_) => Reply::text("That is a long story.").then_hang(),
        None => Reply::text("Done."),
    });
    page.click(&button("What needs me first?"));
    let first = exchange_with("Begin with");
    page.wait_for(&format!("{first}[@aria-busy = 'true']"));
    wait_until("the answer to hang", || model.is_hanging());
    model.release();
    page.wait_for(&format!("{first}[@aria-busy = 'false']"));
    page.click(&format!("{first}//a[. = '{SUMMARY}']"));
    page.wait_for(&detail_with("when I click Download"));

    page.fill(&field("Ask the lead"), &format!("How did it break?{ENTER}"));
    let second = exchange_with("That is a long");
    page.click(&format!("{second}{}", button("Stop")));
    page.wait_for(&format!("{second}[contains(., 'Stopped.')]"));
    wait_until("Claude Code to end", || !claude.is_running());
    let asked = briefing(&model.requests().pop().unwrap());
    assert!(asked["earlier"].to_string().contains("Begin with"), "{asked}");

    tray.click("Quit");
    stage.desktop.wait_for_no_tray();
    drop(page);
    let requests = model.requests().len();
    let (page, _tray) = stage.drive();
    page.click(&button("Show the conversation"));
    page.wait_for(&format!("{first}//a[. = '{SUMMARY}']"));
    page.wait_for(&format!("{second}[contains(., 'How did it break?')][contains(., 'Stopped.')]"));
    audit(&page, CONVERSATION);
    assert_eq!(model.requests().len(), requests);
}
