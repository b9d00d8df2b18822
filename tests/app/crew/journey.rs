//! From choosing a runtime to the owner's Send of the Lead's draft.

use radar_fakes::desktop::{Page, wait_for, wait_until};
use radar_fakes::{ClaudeCode, GitHub, Model};

use super::script::{DRAFT, SUMMARY, TODAY};
use super::{Crew, REPORT, REPOSITORY, row_with};
use crate::access::audit;
use crate::stage::{ANA, APP, CHANNEL, ENTER, button, detail_with, field};

const WITHHELD: &str = "The salary report crashes with an error. Can you fix it?";

#[test]
fn from_message_to_one_reply_through_claude_code() {
    let crew = Crew::installed();
    from_message_to_one_reply(&crew, |page| {
        page.click(&button("Claude Code"));
        page.wait_for_text(&format!("Found Claude Code {}", ClaudeCode::VERSION));
        page.click("//summary[contains(., 'Model, key, path')]");
    });
    assert!(crew.claude.arguments().contains("stream-json"));
}

#[test]
fn from_message_to_one_reply_through_a_model_api() {
    let crew = Crew::installed();
    from_message_to_one_reply(&crew, |page| {
        page.click(&button("A model API"));
        page.click("//select[@aria-label = 'Provider']/option[@value = 'openai']");
        page.fill("//input[@aria-label = 'Model']", "gpt-5-mini");
    });
    let requests = crew.model.requests();
    assert!(requests.iter().all(|request| request.model == "gpt-5-mini"), "{requests:?}");
}

fn from_message_to_one_reply(crew: &Crew, choose_runtime: impl Fn(&Page)) {
    let Crew { stage, github, model, .. } = crew;
    let issue = github.add_issue(REPOSITORY, 7, "Export answers 500 on large files", "");
    github.add_issue("acme/other", 8, "Export answers 500 here too", "");
    stage.configure(&[("channels", format!("{CHANNEL}, C0RANDOM"))]);
    let ts = stage.slack.post(CHANNEL, ANA, REPORT);
    stage.slack.post("C0RANDOM", ANA, WITHHELD);
    let page = stage.desktop.drive(APP);
    page.wait_for(&row_with("CSV export"));
    page.wait_for(&row_with("salary"));

    page.click(&button("Settings"));
    // The last thing to load: until then the form may move under the pointer.
    page.wait_for_text("Your files are in");
    choose_runtime(&page);
    set_up(&page, model);
    assert!(!model.has_seen("CSV export"));
    audit(&page, &button("Turn the crew on"));
    page.click(&button("Turn the crew on"));

    page.click(&button("Board"));
    let row = row_with(SUMMARY);
    page.wait_for_text(TODAY);
    page.click(&format!("{row}{}", button("Investigate")));
    page.click(&format!("{row}{}", button("Ask lead")));
    page.wait_for(&format!("{row}//*[normalize-space() = 'Draft']"));
    page.click(&format!("{row}//*[@data-main]"));
    audit(&page, &detail_with("Draft by the Radar Lead"));
    page.click("//aside//a[contains(., 'Export answers 500 on large files')]");
    assert_eq!(wait_for("the browser", || stage.desktop.opened_links().pop()), issue);
    assert_eq!(github.queried(), [REPOSITORY]);
    assert!(stage.slack.calls_to("chat.postMessage").is_empty());

    page.double_click(&button("Send to thread"));
    wait_until("the reply", || !stage.slack.posts().is_empty());
    // Quitting waits for every call under way, so a second send would have arrived by then.
    stage.desktop.tray().click("Quit");
    stage.desktop.wait_for_no_tray();
    assert_eq!(stage.slack.calls_to("chat.postMessage").len(), 1);
    let post = &stage.slack.posts()[0];
    assert_eq!((post.channel.as_str(), &post.thread_ts), (CHANNEL, &Some(ts)));
    assert_eq!(post.text, format!("{DRAFT} {issue}"));
    assert!(!model.has_seen("salary"));
    assert!(!crew.claude.is_running());
}

/// All but the Crew switch.
fn set_up(page: &Page, model: &Model) {
    page.fill("//input[@aria-label = 'Address']", &model.url());
    page.fill(&field("API key"), Model::KEY);
    page.wait_for_text("They stay here, unless");
    page.click(&button("Test"));
    page.wait_for_text("It works.");
    page.click(&button("Save"));

    page.wait_for_text(GitHub::LOGIN);
    page.fill(&field("GitHub repositories"), &format!("{REPOSITORY}{ENTER}"));
    page.click(&field("Never send #random to a model"));
    wait_until("both to be saved", || {
        let settings = page.call("settings", serde_json::Value::Null);
        let value = |key| settings.as_array().unwrap().iter().find(|it| it["key"] == key).cloned();
        let has = |key, text| value(key).is_some_and(|it| it["value"].to_string().contains(text));
        has("repositories", REPOSITORY) && has("no_model_channels", "C0RANDOM")
    });
}
