//! Slack's text stays text, and the page reaches no further than it must.

use std::fs;

use radar_fakes::desktop::{Page, descendants, wait_until};
use serde_json::{Value, json};

use crate::stage::{PASSPHRASE, Stage, button, detail_with};

/// Notes each breach of the content security policy, and each error that nothing caught.
pub fn record_faults(page: &Page) {
    page.run(
        "window.faults = [];
         addEventListener('securitypolicyviolation', event => faults.push(event.effectiveDirective));
         addEventListener('error', event => faults.push(event.message));",
    );
}

pub fn faults(page: &Page) -> Value {
    page.run("return window.faults")
}

#[test]
fn hostile_markup_is_text_in_the_window_the_tray_and_the_notification() {
    let stage = Stage::connected();
    let (page, tray) = stage.drive();
    record_faults(&page);
    // One sentence, so that the summary starts where the message does.
    stage.mention(
        "&lt;b&gt;R&amp;D&lt;/b&gt; a_b \u{0} &lt;img src=x onerror=\"document.title='hit'\"&gt; \
         &lt;script&gt;document.title='hit'&lt;/script&gt; <javascript:document.title='hit'|click>",
    );
    tray.click("Poll now");

    stage.notifications.wait_for("&lt;b&gt;R&amp;D&lt;/b&gt; a_b");
    tray.click("<b>R&D</b> a_b");
    page.wait_for(&detail_with("<script>document.title="));
    assert!(!page.has("//*[@id = 'root']//*[self::img or self::script or @onerror]"));
    assert!(!page.has("//a[starts-with(@href, 'javascript')]"));
    assert_eq!(page.run("return document.title"), "Slack Radar");
    assert_eq!(faults(&page), json!([]));
}

#[test]
fn no_screen_breaks_the_content_security_policy() {
    let stage = Stage::connected();
    let (page, _tray) = stage.drive();
    record_faults(&page);
    page.call("show_sample", json!({ "show": true }));
    page.wait_for_text("Sample workspace");
    for tab in ["Ledger", "Team", "Activity", "Settings", "Board"] {
        page.click(&format!("//nav{}", button(tab)));
        page.wait_for(&format!("//main[@aria-label = '{tab}'][normalize-space()]"));
    }
    page.click(&button("Reply"));
    page.wait_for("//aside//textarea");
    page.click(&button("Commands"));
    page.wait_for("//dialog[@open]");
    assert_eq!(faults(&page), json!([]));
}

#[test]
fn the_page_cannot_load_leave_or_use_a_plugin() {
    let stage = Stage::connected();
    let (page, _tray) = stage.drive();
    record_faults(&page);
    let outside = json!(format!("{}/outside", stage.slack.api_url()));
    page.run(&format!(
        "new Image().src = {outside};
         fetch({outside}).catch(() => {{}});
         document.body.append(Object.assign(document.createElement('script'), {{ text: 'hit = 1' }}));
         window.open({outside});
         location.href = {outside};"
    ));
    wait_until("three breaches", || faults(&page).as_array().unwrap().len() >= 3);
    for command in ["notification|notify", "dialog|open", "autostart|enable", "event|emit"] {
        let refusal = page.invoke(&format!("plugin:{command}"), json!({})).unwrap_err();
        assert!(refusal.as_str().unwrap().contains("not allowed"), "{refusal}");
    }
    assert_eq!(page.run("return [location.protocol, typeof hit]"), json!(["tauri:", "undefined"]));
    assert_eq!(stage.slack.calls_to("outside").len(), 0);
    stage.wait_for_window();
}

#[test]
fn only_web_links_open_and_no_child_gets_the_passphrase() {
    let stage = Stage::connected();
    let (page, tray) = stage.drive();
    let refusal = page.invoke("open_link", json!({ "url": "file:///made-up" })).unwrap_err();
    assert_eq!(refusal["code"], "bad_request");
    let link = format!("{}/a?b=c", stage.slack.api_url());
    page.invoke("open_link", json!({ "url": link })).unwrap();
    wait_until("the browser", || !stage.desktop.opened_links().is_empty());
    assert_eq!(stage.desktop.opened_links(), [link]);

    let helpers = descendants(tray.process_id()).into_iter();
    let mut environments: Vec<String> = helpers
        .filter(|(_, name)| name.starts_with("WebKit"))
        .map(|(id, _)| fs::read_to_string(format!("/proc/{id}/environ")).unwrap())
        .collect();
    assert!(!environments.is_empty());
    environments.push(stage.desktop.browser_environment());
    for environment in environments {
        assert!(environment.contains("WEBKIT_DISABLE_DMABUF_RENDERER=1"));
        assert!(!environment.contains(PASSPHRASE));
    }
}
