//! Images and recordings: fetched by id, only from Slack, and only if they are what they seem.

use radar_fakes::Fault;
use serde_json::json;

use super::*;
use crate::error::{Code, Error, Result};

const FILE: &str = "F0SHOT";
const PNG: &[u8] = b"\x89PNG\r\n\x1a\n";
const MB: usize = 1 << 20;

/// A thread whose reply has the file.
async fn shared() -> (World, String) {
    let world = World::unpolled().await;
    let ts = world.slack.post(HELP, ANA, QUESTION);
    let file = world.slack.upload(FILE, "shot.png", "image/png", PNG);
    world.slack.post_raw(HELP, json!({"thread_ts": ts, "user": ANA, "files": [file]}));
    world.poll().await;
    (world, ts)
}

async fn fetch(world: &World, ts: &str) -> Result<Attachment> {
    world.radar.attachment(AttachmentRequest { key: key(ts), file: FILE.into() }).await
}

async fn refusal(world: &World, ts: &str) -> Error {
    fetch(world, ts).await.map(|file| file.mimetype).unwrap_err()
}

fn downloads(world: &World) -> usize {
    world.slack.calls_to(Slack::DOWNLOAD).len()
}

#[tokio::test]
async fn a_file_comes_on_request_and_its_address_stays_in_the_core() {
    let (world, ts) = shared().await;
    let detail = world.show(&ts).await;
    assert_eq!((&*detail.replies[0].files[0].id, &detail.cannot_show_files), (FILE, &None));
    assert!(!json!(detail).to_string().contains("files-pri") && downloads(&world) == 0);

    let expected = Attachment { mimetype: "image/png".into(), base64: "iVBORw0KGgo=".into() };
    assert_eq!(fetch(&world, &ts).await.unwrap(), expected);
    world.set(&[("slack_token", Slack::SESSION_TOKEN)]).await;
    world.set(&[("slack_cookie", Slack::SESSION_COOKIE)]).await;
    assert_eq!(fetch(&world, &ts).await.unwrap(), expected);

    world.slack.upload(FILE, "clip", "Audio/WebM; codecs=opus", b"\x1aE\xdf\xa3");
    assert_eq!(fetch(&world, &ts).await.unwrap().mimetype, "audio/webm");
}

#[tokio::test]
async fn a_file_of_another_thread_is_not_asked_for() {
    let (world, _) = shared().await;
    let other = world.arrives(BEN, OUTAGE).await;
    assert_eq!(refusal(&world, &other).await.code, Code::NotFound);
    assert!(world.slack.calls_to("files.info").is_empty());
}

#[tokio::test]
async fn what_could_hold_a_script_is_not_shown() {
    let (world, ts) = shared().await;
    for mimetype in ["image/svg+xml", "text/html", "application/pdf", ""] {
        world.slack.describe_file(FILE, "mimetype", mimetype);
        assert_eq!(refusal(&world, &ts).await.code, Code::Unsupported, "{mimetype}");
    }
    assert_eq!(downloads(&world), 0);
    world.slack.upload(FILE, "shot.png", "image/png", b"\xEF\xBB\xBF\n<svg/>");
    assert!(refusal(&world, &ts).await.message.contains("claims to be"));
}

#[tokio::test]
async fn the_token_goes_nowhere_but_to_slacks_files() {
    let ((world, ts), elsewhere) = (shared().await, Slack::start());
    let there = elsewhere.upload(FILE, "shot.png", "image/png", PNG)["url_private"].clone();
    world.slack.fail(Slack::DOWNLOAD, Fault::redirect(there.as_str().unwrap()));
    assert_eq!(refusal(&world, &ts).await.code, Code::NotAllowed);

    let post = format!("{}/chat.postMessage?channel={HELP}&text=hi", world.slack.api_url());
    for (field, value) in
        [("url_private", there), ("url_private", post.into()), ("is_external", true.into())]
    {
        world.slack.upload(FILE, "shot.png", "image/png", PNG);
        world.slack.describe_file(FILE, field, value);
        assert!(refusal(&world, &ts).await.message.contains("outside Slack"));
    }
    assert!(elsewhere.calls().is_empty() && world.slack.posts().is_empty());
}

#[tokio::test]
async fn a_large_file_is_refused_whatever_size_it_claims() {
    let (world, ts) = shared().await;
    world.slack.upload(FILE, "film.mp4", "video/mp4", &vec![0; 25 * MB + 1]);
    assert!(refusal(&world, &ts).await.message.contains("25 MB"));
    assert_eq!(downloads(&world), 0);
    world.slack.describe_file(FILE, "size", MB);
    assert!(refusal(&world, &ts).await.message.contains("25 MB"));
    assert_eq!(downloads(&world), 1);
}

#[tokio::test]
async fn each_failure_has_its_cause() {
    let (world, ts) = shared().await;
    for (method, fault, code) in [
        ("files.info", Fault::error("file_deleted"), Code::NotFound),
        ("files.info", Fault::error("access_denied"), Code::NotFound),
        (Slack::DOWNLOAD, Fault::status(503), Code::SourceFailed),
        (Slack::DOWNLOAD, Fault::rate_limit(30), Code::RateLimited),
        (Slack::DOWNLOAD, Fault::status(404), Code::NotFound),
        (Slack::DOWNLOAD, Fault::disconnect(), Code::Offline),
    ] {
        world.slack.fail(method, fault.clone());
        assert_eq!(refusal(&world, &ts).await.code, code, "{fault:?}");
    }

    let file = world.slack.upload(FILE, "shot.png", "image/png", PNG);
    world.slack.revoke_scope("files:read");
    world.slack.fail("files.info", Fault::body(json!({"ok": true, "file": file}).to_string()));
    assert!(refusal(&world, &ts).await.message.contains("sign-in page"));
    assert!(refusal(&world, &ts).await.message.contains("files:read"));
    world.poll().await;
    assert!(world.show(&ts).await.cannot_show_files.unwrap().contains("files:read"));
}
