//! A keychain that is not there for the app is a named state, and costs no key.

use radar_fakes::desktop::{Keychain, wait_for};
use serde_json::{Value, json};

use crate::stage::{APP, RUNNING, Stage, button};

/// An earlier run has sealed its settings with a key in this keychain.
fn set_up() -> (Stage, Keychain) {
    let stage = Stage::fresh();
    let keychain = stage.desktop.keychain();
    let page = stage.desktop.drive(APP);
    page.call("change_settings", stage.connection_request());
    drop(page);
    stage.desktop.wait_for_no_tray();
    assert_eq!(keychain.secrets().len(), 1);
    (stage, keychain)
}

/// Starts the app without its key, then has `mend` bring the keychain back.
fn retry_until_mended(stage: &Stage, state: &str, banner: &str, mend: impl FnOnce()) {
    let page = stage.desktop.drive(APP);
    let tray = stage.desktop.tray();
    page.wait_for_text(banner);
    tray.wait_for_title("eychain");

    let retry = json!({ "name": "retry_keychain" });
    let change = json!({ "name": "change_settings", "request": { "values": { "paused": "yes" } } });
    for request in [retry, change] {
        assert_eq!(page.invoke("call", request).unwrap_err()["code"], state);
    }
    // `doctor`'s checks find it too, as docs/troubleshooting.md says.
    let path = stage.desktop.home().join("bundle.json");
    page.call("support_bundle", json!({ "path": path }));
    let bundle: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert_eq!(bundle["checks"][2], json!({ "part": "Settings", "ok": false, "code": state }));
    // On a slow machine it passes through "waiting".
    let overview = wait_for(state, || {
        Some(page.call("overview", json!(null))).filter(|overview| overview["state"] == state)
    });
    assert_eq!(overview["first_run"], false);

    mend();
    page.click_until_text(&button("Retry"), RUNNING);
    tray.wait_for_title(RUNNING);
}

#[test]
fn a_locked_keychain_is_named_and_a_retry_keeps_the_key() {
    let (stage, keychain) = set_up();
    let key = keychain.secrets();
    keychain.lock();
    retry_until_mended(&stage, "keychain_locked", "The keychain is locked", || keychain.unlock());
    assert_eq!(keychain.secrets(), key);
}

#[test]
fn an_absent_keychain_is_named_and_a_retry_keeps_the_key() {
    let (stage, keychain) = set_up();
    let key = keychain.secrets();
    drop(keychain);
    let mut keychain = None;
    retry_until_mended(&stage, "keychain_absent", "No keychain was found", || {
        keychain = Some(stage.desktop.keychain());
    });
    assert_eq!(keychain.unwrap().secrets(), key);
}

#[test]
fn the_keychain_holds_one_small_entry_which_is_read_once_a_run() {
    /// The most that Windows keeps in one credential.
    const MAX_ENTRY_BYTES: usize = 2560;
    let (stage, keychain) = set_up();
    let (page, _tray) = stage.drive();

    keychain.lock();
    let token = format!("TOKEN={}", "7".repeat(2 * MAX_ENTRY_BYTES));
    page.call("change_settings", json!({ "values": { "slack_mcp_env": token } }));
    page.call("poll", json!(null));
    keychain.unlock();
    let [entry] = <[_; 1]>::try_from(keychain.secrets()).unwrap();
    assert!(entry.len() <= MAX_ENTRY_BYTES);
}
