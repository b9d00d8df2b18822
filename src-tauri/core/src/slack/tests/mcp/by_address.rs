//! The published servers over Streamable HTTP.

use radar_fakes::{Package, RealMcp};

use super::*;

const SERVERS: [Package; 2] = [Package::Korotovsky, Package::Zencoder];

fn at(url: &str, key: Option<&str>) -> Source {
    let (slack_mcp_url, slack_mcp_key) = (Some(url.into()), key.map(Into::into));
    source(Connection { slack_mcp_url, slack_mcp_key, ..Connection::default() })
}

#[tokio::test]
async fn a_wrong_key_and_a_wrong_path_are_named() {
    for package in SERVERS {
        let slack = workspace();
        let server = RealMcp::install(&slack, package);
        let listening = server.listen(None);
        for key in [None, Some("not-the-key")] {
            let error = page(&at(&listening.url, key)).await.unwrap_err();
            let is_named = error.code == Code::SignedOut && error.message.contains("its key");
            assert!(is_named, "{package:?} {error}");
        }
        let elsewhere = listening.url.replace("/mcp", "/a-secret-path");
        let error = page(&at(&elsewhere, Some(RealMcp::KEY))).await.unwrap_err();
        assert!(error.hint.contains("/mcp") && !error.message.contains("secret"), "{error}");
        assert_eq!(slack.calls_to(HISTORY).len(), 0);
    }
}

#[tokio::test]
async fn a_post_goes_out_once_through_a_server_that_restarted() {
    for package in SERVERS {
        let slack = workspace();
        let parent = slack.post(HELP, ANA, "Export fails");
        let server = RealMcp::install(&slack, package);
        let listening = server.listen(None);
        let (source, port) = (at(&listening.url, Some(RealMcp::KEY)), listening.port);
        let (_, can) = source.read.identify().await.unwrap();
        assert!(can.has(Ability::Post) && !can.has(Ability::PostAsOwner));

        drop(listening);
        let listening = server.listen(Some(port));
        assert!(reply(&source, &parent).await.unwrap().is_some());
        assert_eq!(slack.calls_to(POST).len(), 1);

        drop(listening);
        let Err(PostError::Refused(error)) = reply(&source, &parent).await else { panic!() };
        assert_eq!(error.code, Code::ServerMissing, "{error}");
    }
}

#[tokio::test]
async fn a_server_that_dies_over_a_post_leaves_it_unknown() {
    let slack = workspace();
    let parent = slack.post(HELP, ANA, "Export fails");
    let server = RealMcp::install(&slack, Package::Korotovsky);
    let listening = server.listen(None);
    let source = at(&listening.url, Some(RealMcp::KEY));
    slack.fail(POST, Fault::hang().after_effect());
    let mut sending = std::pin::pin!(reply(&source, &parent));
    tokio::select! {
        sent = &mut sending => panic!("it ended before the server did: {sent:?}"),
        () = until(|| slack.is_hanging()) => drop(listening),
    }
    let sent = sending.await;
    assert!(matches!(sent, Err(PostError::Unknown(_))), "{sent:?}");
    assert_eq!(slack.calls_to(POST).len(), 1);
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    use std::io::{Read, Write};

    let slack = workspace();
    let target = format!("{}/auth.test", slack.api_url());
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/mcp", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut stream = listener.accept().unwrap().0;
        assert!(stream.read(&mut [0; 4096]).unwrap() > 0);
        let head = format!("HTTP/1.1 307 Moved\r\nlocation: {target}\r\ncontent-length: 0\r\n\r\n");
        stream.write_all(head.as_bytes()).unwrap();
        let _ = stream.read_to_end(&mut Vec::new());
    });
    let error = page(&at(&url, Some(RealMcp::KEY))).await.unwrap_err();
    assert!(error.message.contains("redirects"), "{error}");
    assert_eq!(slack.calls().len(), 0);
}

#[tokio::test]
async fn a_server_that_is_still_filling_its_cache_reads_and_refuses_to_post() {
    let slack = workspace();
    let parent = slack.post(HELP, ANA, "Export fails");
    slack.fail("users.list", Fault::hang());
    let mut server = RealMcp::install(&slack, Package::Korotovsky);
    server.args.push("--no-cache=false".into());
    let listening = server.listen(None);
    let source = at(&listening.url, Some(RealMcp::KEY));
    assert_eq!(page(&source).await.unwrap().messages.len(), 1);
    let sent = reply(&source, &parent).await;
    let Err(PostError::Refused(error)) = sent else { panic!("{sent:?}") };
    assert!(error.message.contains("still starting") && slack.posts().is_empty(), "{error}");
}
