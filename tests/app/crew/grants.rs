//! Grants are made in the window, shown in its header and the tray, and revoked in one click.

use radar_fakes::desktop::wait_until;
use radar_fakes::{Fixer, Reply, Slack};
use serde_json::json;

use super::{Crew, REPORT, REPOSITORY};
use crate::access::look;
use crate::stage::{ANA, CHANNEL, button};

const GRANTS: &str = "//header//*[@data-grants]";

#[test]
fn a_session_is_shared_and_standing_replies_go_from_a_trial_to_a_grant() {
    let crew = Crew::on_claude_code();
    let Crew { stage, github, model, .. } = &crew;
    let (slack, hosted) = (&stage.slack, github.host(REPOSITORY));
    let clone = format!("{REPOSITORY}={}", hosted.clone.display());
    stage.configure(&[("clones", clone), ("slack_app_token", Slack::APP_TOKEN.into())]);
    let fixer = Fixer::default()
        .on(Fixer::VERDICT, [Reply::text("It works as meant.\nVERDICT: false alarm")])
        .on("on Windows", [Reply::text("There too.")]);
    let reply = json!({"reason": "An earlier thread says so.", "action": "reply", "messages": ["On **Fridays**."], "reaction": "none", "images": []});
    model.script(move |it| {
        if it.system.contains("automatic replies") {
            Reply::json(reply.clone())
        } else {
            fixer.answer(it)
        }
    });
    let ts = slack.post(CHANNEL, ANA, REPORT);
    let _panel = stage.desktop.panel();
    let (page, tray) = stage.drive();
    page.call("dispatch_fix", json!({"keys": [format!("{CHANNEL}:{ts}")]}));
    wait_until("the session to rest", || page.call("sessions", json!(null))[0]["state"] == "idle");
    assert!(!page.has(GRANTS) && slack.posts().is_empty());

    page.click("//nav//button[starts-with(@aria-label, 'Sessions')]");
    page.click("//main//li//button");
    page.click(&button("Share to Slack…"));
    page.click("//select[@aria-label = 'Who steers']/option[@value = 'chosen']");
    page.fill("//input[@aria-label = 'People']", "Ana");
    look(&page, "share", "//dialog[@aria-label = 'Share to Slack']");
    page.click(&format!("//dialog{}", button("Share")));
    page.wait_for("//section[@aria-label = 'Shared in Slack'][contains(., 'Open to Ana')]");
    slack.reply(CHANNEL, &ts, ANA, "And on Windows?");
    wait_until("the answer in the thread", || {
        slack.posts_now().iter().any(|it| it.text.contains("There too."))
    });
    look(&page, "shared", "//li[@data-kind = 'colleague']");
    page.click(&format!("{GRANTS}/button[. = 'Revoke']"));
    wait_until("the grant to go", || !page.has(GRANTS));

    page.click(&button("Team"));
    page.click(&button("Show all channels"));
    page.click("//select[@aria-label = 'Standing replies in #help']/option[@value = 'mentioned']");
    look(&page, "standing", &button("Start the trial"));
    page.click(&button("Start the trial"));
    page.wait_for("//li[@data-mode = 'mentioned']");
    let posted = slack.posts().len();
    stage.mention("when do we ship?");
    page.wait_for("//li[@data-state = 'trial']");
    page.click(&button("Change…"));
    page.click("//input[@name = 'trial']");
    page.click(&button("Grant"));
    tray.wait_for_title("1 grant");
    look(&page, "trial", GRANTS);
    page.click(&format!("{GRANTS}/button[@data-command = 'grants']"));
    look(&page, "grants", "//dialog[@aria-label = 'Grants']//li");
    tray.click("Revoke: Standing replies in #help");
    wait_until("the grant to go", || !page.has(GRANTS));
    assert_eq!(slack.posts().len(), posted);
}
