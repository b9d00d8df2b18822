//! Files travel from Slack through the core to the real webview, under its security policy.

use radar_fakes::Slack;
use radar_fakes::desktop::wait_until;
use serde_json::json;

use crate::stage::{ANA, CHANNEL, Stage, button};
use crate::untrusted::{faults, record_faults};

const PNG: &[u8] = include_bytes!("../../icons/icon.png");

#[test]
fn an_image_shows_and_a_recording_waits_for_a_click() {
    let stage = Stage::connected();
    let files = [
        stage.slack.upload("F0SHOT", "shot.png", "image/png", PNG),
        stage.slack.upload("F0NOTE", "note.wav", "audio/wav", b"no sound at all"),
    ];
    let text = format!("<@{}> is this the right icon?", Slack::OWNER);
    stage.slack.post_raw(CHANNEL, json!({ "user": ANA, "text": text, "files": files }));
    let (page, tray) = stage.drive();
    record_faults(&page);
    tray.click("the right icon");

    let image = "//aside//img[@alt = 'shot.png']";
    let width = u32::from_be_bytes(PNG[16..20].try_into().unwrap());
    page.wait_for(image);
    wait_until("the image to be decoded", || page.property(image, "naturalWidth") == width);
    let address = page.property(image, "src");
    assert!(address.as_str().unwrap().starts_with("blob:"), "{address}");
    assert_eq!(stage.slack.calls_to("files.info").len(), 1);

    // Bytes that are no sound fail alike whatever codecs the machine has.
    page.click(&button("Play the recording"));
    page.wait_for("//figure[contains(., 'cannot show the file')]//a[. = 'Open in Slack']");
    assert_eq!(faults(&page), json!([]));
}
