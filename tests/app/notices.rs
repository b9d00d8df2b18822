//! What notifies, and how often.

use serde_json::{Value, json};

use crate::stage::{ANA, CHANNEL, RUNNING, Stage, button, detail_with};

#[test]
fn backfill_is_silent_and_a_burst_is_one_notification() {
    let stage = Stage::connected();
    stage.mention("is the invoice for March ready?");
    let _panel = stage.desktop.panel();
    let (_app, tray) = stage.launch(&["--tray"]);
    tray.wait_for_title("1 needs you");

    for number in 0..30 {
        stage.mention(&format!("could you approve order {number}?"));
    }
    tray.click("Poll now");
    tray.wait_for_title("31 need you");
    stage.notifications.wait_for("30");

    // Whatever else was to notify would have come before this one.
    stage.mention("and one last thing?");
    tray.click("Poll now");
    stage.notifications.wait_for("one last thing");
    let all = stage.notifications.all();
    assert_eq!(all.len(), 2, "{all:?}");
}

#[test]
fn a_click_on_an_outage_opens_its_item_and_one_on_the_digest_opens_the_digest() {
    let stage = Stage::connected();
    let (page, tray) = stage.drive();
    page.click(&button("Activity"));

    stage.slack.post(CHANNEL, ANA, "Production is down, every request fails with a 500 error");
    tray.click("Poll now");
    let title = stage.notifications.wait_for("Production is down").title;
    assert_eq!(title.to_lowercase(), "new p0 in #help");
    stage.notifications.click();
    page.wait_for(&detail_with("Production is down"));

    page.call("deliver_digest", Value::Null);
    stage.notifications.wait_for("digest");
    page.close();
    stage.notifications.click();
    page.attach();
    page.wait_for("//dialog[@open][contains(., 'Production is down')]");
}

#[test]
fn what_comes_in_quiet_hours_notifies_only_after_them() {
    let stage = Stage::connected();
    // The desktop's clock is in UTC.
    let hour = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() / 3600;
    let hours = format!("{:02}:00-{:02}:00", (hour + 23) % 24, (hour + 2) % 24);
    stage.configure(&[("quiet_hours", hours)]);
    let _panel = stage.desktop.panel();
    let (_app, tray) = stage.launch(&["--tray"]);
    for (question, title) in [("are you there?", "1 needs you"), ("is it ready?", "2 need you")] {
        stage.mention(question);
        tray.click("Poll now");
        tray.wait_for_title(title);
    }

    stage.configure(&[("quiet_hours", String::new())]);
    stage.notifications.wait_for("2 items need you");
    assert_eq!(stage.notifications.all().len(), 1);
}

#[test]
fn a_lost_login_is_one_notification_and_a_banner() {
    let stage = Stage::connected();
    let (page, tray) = stage.drive();
    let banner = "//*[@role = 'alert'][contains(., 'Sign in to Slack again')]";

    stage.slack.expire_login();
    tray.click("Poll now");
    page.wait_for(banner);
    tray.wait_for_title("Sign in to Slack again");
    stage.notifications.wait_for("Sign in to Slack again");
    for _ in 0..2 {
        page.call("poll", Value::Null);
    }

    stage.slack.restore_login();
    stage.mention("did you miss this?");
    page.click(&button("I signed in, check again"));
    page.wait_for_text(RUNNING);
    assert!(!page.has(banner));
    stage.notifications.wait_for("did you miss this");
    let all = stage.notifications.all();
    assert_eq!(all.len(), 2, "{all:?}");
}

#[test]
fn a_click_leaves_the_sample_for_the_real_item() {
    let stage = Stage::connected();
    let (page, tray) = stage.drive();
    for (question, closed) in [("is the invoice ready", false), ("are you there", true)] {
        page.call("show_sample", json!({ "show": true }));
        page.wait_for_text("Leave the sample");
        if closed {
            page.close();
        }
        stage.mention(&format!("{question}?"));
        tray.click("Poll now");
        stage.notifications.wait_for(question);
        stage.notifications.click();
        page.attach();
        page.wait_for(&detail_with(question));
    }
}
