//! The product's main job, from a first run to a sent reply.

use std::fs;

use radar_fakes::desktop::{descendants, wait_for, wait_until};
use radar_fakes::{Fault, Slack};
use serde_json::json;

use crate::stage::{ANA, APP, CHANNEL, RUNNING, Stage, button, detail_with, field};

#[test]
fn from_first_run_to_one_reply() {
    let stage = Stage::fresh();
    let keychain = stage.desktop.keychain();
    stage.mention("is the invoice for March ready?");
    let page = stage.desktop.drive(APP);
    let tray = stage.desktop.tray();

    // A digest would notify if the test ran at its hour.
    page.call("change_settings", json!({ "values": { "digest_schedule": "" } }));
    page.click(&button("Connect Slack"));
    page.click("//a[contains(., 'Create your own Slack app')]");
    let link = wait_for("the browser", || stage.desktop.opened_links().pop());
    assert!(link.starts_with("https://api.slack.com/apps?new_app=1&manifest_json="), "{link}");
    page.click("//summary[normalize-space() = 'Advanced']");
    page.fill(&field("Slack API address"), &stage.slack.api_url());
    page.fill(&field("Token"), Slack::TOKEN);
    page.click(&button("Connect"));
    page.click(&field("help"));
    page.click(&button("Watch these channels"));
    page.wait_for_text(RUNNING);
    page.wait_for_text("invoice for March");
    tray.wait_for_title("1 needs you");
    assert_eq!(keychain.secrets().len(), 1);

    let icon = tray.icon();
    page.close();
    let ts = stage.mention("can you restore the deleted project?");
    tray.click("Poll now");
    tray.wait_for_title("2 need you");
    assert_ne!(tray.icon(), icon);
    stage.notifications.wait_for("restore the deleted project");
    assert_eq!(stage.windows(), 0);

    stage.notifications.click();
    page.attach();
    page.wait_for(&detail_with("restore the deleted project"));
    assert!(!page.has(&detail_with("invoice for March")));

    page.fill("//aside//textarea", "Restored just now.");
    page.double_click(&button("Send to thread"));
    tray.wait_for_title("1 needs you");
    // Quitting waits for every call under way, so a second send would have arrived by then.
    tray.click("Quit");
    stage.desktop.wait_for_no_tray();
    assert_eq!(stage.slack.calls_to("chat.postMessage").len(), 1);
    let post = &stage.slack.posts()[0];
    assert_eq!((post.channel.as_str(), post.text.as_str()), (CHANNEL, "Restored just now."));
    assert_eq!(post.thread_ts, Some(ts));
    assert_eq!(stage.notifications.all().len(), 1);
}

#[test]
fn an_export_opens_with_no_account_and_no_keychain() {
    let stage = Stage::fresh();
    let export = stage.desktop.home().join("my export");
    fs::create_dir_all(export.join("help")).unwrap();
    let text = "How do I restore a deleted project?";
    let day = json!([{ "type": "message", "user": ANA, "ts": "1736150400.000100", "text": text }]);
    fs::write(export.join("help/2025-01-06.json"), day.to_string()).unwrap();
    fs::write(export.join("channels.json"), json!([{ "id": CHANNEL, "name": "help" }]).to_string())
        .unwrap();
    let broken = stage.desktop.home().join("broken.zip");
    fs::write(&broken, "not a zip").unwrap();
    let page = stage.desktop.drive(APP);

    page.click(&button("Open an archive"));
    page.fill(&field("Path of the archive"), broken.to_str().unwrap());
    page.click(&button("Import"));
    page.wait_for("//*[@role = 'alert'][contains(., 'broken.zip')]");
    page.fill(&field("Path of the archive"), export.to_str().unwrap());
    page.click(&button("Import"));
    page.wait_for_text("Imported 1 message");
    page.click(&button("Show the Board"));
    page.wait_for("//main[@aria-label = 'Board'][contains(., 'restore a deleted project')]");
}

#[test]
fn closing_destroys_the_webview_and_polling_goes_on() {
    let stage = Stage::connected();
    stage.configure(&[("poll_interval_secs", "60".into())]);
    let (page, tray) = stage.drive();
    let has_webview =
        || descendants(tray.process_id()).iter().any(|(_, name)| name.starts_with("WebKitWebProc"));
    assert!(has_webview());

    page.close();
    wait_until("the webview's process to end", || !has_webview());
    stage.mention("are you there?");
    tray.wait_for_title("1 needs you");
    assert_eq!(stage.windows(), 0);
}

#[test]
fn a_send_runs_to_its_end_when_the_window_closes() {
    let stage = Stage::connected();
    stage.mention("can you restore the deleted project?");
    let (page, tray) = stage.drive();
    tray.click("restore the deleted project");
    page.fill("//aside//textarea", "On it.");

    // The send is held at its first step, the re-reading of the thread.
    stage.slack.fail("conversations.replies", Fault::hang().always());
    page.click(&button("Send to thread"));
    stage.slack.wait_for_hang();
    page.close();
    assert!(stage.slack.posts().is_empty());
    stage.slack.clear_faults();
    stage.slack.release();

    tray.wait_for_title("Nothing needs you");
    assert_eq!(stage.slack.posts().len(), 1);
}
