use super::*;

#[tokio::test]
async fn one_call_tells_whose_token_it_is_and_what_it_lacks() {
    let slack = workspace();
    let source = source(by_token(&slack));
    let (owner, can) = source.read.identify().await.unwrap();
    assert_eq!(owner.url.as_deref(), Some(Slack::WORKSPACE_URL));
    assert_eq!(owner.user_id.as_deref(), Some(Slack::OWNER));
    assert!(
        owner.missing_scopes.is_empty()
            && can.has(crate::slack::Ability::Post)
            && slack.calls().len() == 1
    );
    slack.revoke_scope("chat:write");
    let (owner, can) = source.read.identify().await.unwrap();
    assert_eq!(
        (
            owner.missing_scopes,
            can.has(crate::slack::Ability::Post),
            can.has(crate::slack::Ability::SelfDm)
        ),
        (vec!["chat:write".into()], false, false)
    );
}

#[tokio::test]
async fn history_sends_both_bounds_with_six_decimals() {
    let slack = workspace();
    let query = HistoryQuery { latest: "20".parse().unwrap(), ..since("10.5") };
    source(by_token(&slack)).read.history(&query).await.unwrap();
    let call = slack.calls().remove(0);
    assert_eq!(
        (call.param("oldest"), call.param("latest")),
        (Some("10.500000"), Some("20.000000"))
    );
}

#[tokio::test]
async fn a_paged_thread_has_its_parent_once() {
    let slack = workspace();
    let mut posted = vec![slack.post(HELP, ANA, "Export fails")];
    for _ in 0..7 {
        posted.push(slack.reply(HELP, &posted[0], ANA, "more"));
    }
    slack.set_page_cap(3);
    let thread = source(by_token(&slack)).read.thread(&key(&posted[0])).await.unwrap();
    assert_eq!(thread.iter().map(|message| message.ts.to_string()).collect::<Vec<_>>(), posted);
}

#[tokio::test]
async fn a_cursor_that_leads_nowhere_is_an_error_and_no_loop() {
    let slack = workspace();
    let source = source(by_token(&slack));
    let stuck =
        json!({"ok": true, "messages": [{"ts": "5.0"}], "response_metadata": {"next_cursor": "a"}});
    for method in [HISTORY, "conversations.replies"] {
        slack.fail(method, Fault::body(stuck.to_string()).always());
    }
    assert_eq!(source.read.thread(&key("5.0")).await.unwrap_err().code, Code::SourceFailed);
    let again = HistoryQuery { cursor: Some("a".into()), ..since("1") };
    assert_eq!(source.read.history(&again).await.unwrap_err().code, Code::SourceFailed);
    assert_eq!(slack.calls().len(), 3);
}

#[tokio::test]
async fn channels_are_listed_as_far_as_the_scopes_allow() {
    let slack = workspace();
    slack.add_channel_raw(json!({"id": "C0NEWS", "name": "news", "is_member": false}));
    slack.add_channel_raw(json!({"id": "C0OLD", "name": "old", "is_archived": true}));
    slack.set_page_cap(1);
    slack.revoke_scope("im:read");
    let source = source(by_token(&slack));
    for (all, names) in [(false, &["help"][..]), (true, &["help", "news"])] {
        let channels = source.read.channels(all).await.unwrap();
        assert_eq!(channels.iter().map(|channel| &*channel.name).collect::<Vec<_>>(), names);
    }
}

#[tokio::test]
async fn bots_and_groups_have_names() {
    let slack = workspace();
    slack.add_bot("B0CI", "Builds");
    slack.add_group("S0CALL", "oncall", &[Slack::OWNER]);
    slack.add_group("S0SALES", "sales", &[ANA]);
    let read = source(by_token(&slack)).read;
    let bot = read.person("B0CI").await.unwrap();
    assert_eq!((&*bot.name, bot.is_bot), ("Builds", true));
    let groups = read.groups(Slack::OWNER).await.unwrap();
    let groups: Vec<_> = groups.iter().map(|(group, is_in)| (&*group.name, *is_in)).collect();
    assert_eq!(groups, [("oncall", true), ("sales", false)]);
}

#[tokio::test]
async fn a_read_waits_out_a_rate_limit_for_two_minutes_in_all() {
    let slack = workspace();
    let source = source(by_token(&slack));
    slack.fail(HISTORY, Fault::rate_limit(1));
    let start = tokio::time::Instant::now();
    assert_eq!(page(&source).await.unwrap().next, Next::End);
    assert!(start.elapsed() >= Duration::from_secs(1));

    slack.clear_calls();
    slack.fail(HISTORY, Fault::rate_limit(1));
    slack.fail(HISTORY, Fault::rate_limit(120));
    assert_eq!(page(&source).await.unwrap_err().code, Code::RateLimited);
    assert_eq!(slack.calls().len(), 2);
}

#[tokio::test]
async fn a_read_is_retried_three_times_and_no_more() {
    let slack = workspace();
    let source = source(by_token(&slack));
    for fault in [Fault::status(502), Fault::disconnect(), Fault::error("fatal_error")] {
        slack.fail(HISTORY, fault);
    }
    assert_eq!(page(&source).await.unwrap().next, Next::End);
    slack.fail(HISTORY, Fault::status(503).always());
    assert_eq!(page(&source).await.unwrap_err().code, Code::SourceFailed);
    assert_eq!(slack.calls().len(), 8);
}

#[tokio::test]
async fn a_post_with_no_connection_is_refused() {
    let slack = workspace();
    let source = source(by_token(&slack));
    page(&source).await.unwrap();
    slack.go_offline();
    let sent = reply(&source, "5.0").await;
    assert!(
        matches!(&sent, Err(PostError::Refused(error)) if error.code == Code::Offline),
        "{sent:?}"
    );
}

#[tokio::test]
async fn a_redirect_is_not_followed() {
    let (slack, elsewhere) = (workspace(), workspace());
    slack.fail(HISTORY, Fault::redirect(&format!("{}/{HISTORY}", elsewhere.api_url())));
    let error = page(&source(by_token(&slack))).await.unwrap_err();
    assert!(error.message.contains("HTTP 307") && elsewhere.calls().is_empty(), "{error}");
}

#[tokio::test]
async fn an_endless_answer_is_given_up() {
    let slack = workspace();
    slack.fail(HISTORY, Fault::body(" ".repeat(65 << 20)));
    assert!(page(&source(by_token(&slack))).await.unwrap_err().message.contains("64 MB"));
}

#[tokio::test]
async fn no_error_holds_the_token() {
    let slack = workspace();
    let token = "Made-Up-Odd-Shape";
    let source = source(Connection { slack_token: Some(token.into()), ..by_token(&slack) });
    slack.fail("auth.test", Fault::error(&format!("bad {token}")));
    for code in [Code::SourceFailed, Code::SignedOut] {
        let error = source.read.identify().await.unwrap_err();
        assert!(error.code == code && !error.to_string().contains(token), "{error}");
    }
    let broken = Connection { slack_token: Some(format!("{token}\nx").into()), ..by_token(&slack) };
    let error = connect(&broken).err().unwrap();
    assert!(error.code == Code::BadSetting && !error.to_string().contains(token), "{error}");
}

#[tokio::test]
async fn the_cookie_is_sent_encoded_however_it_was_copied() {
    let slack = workspace();
    for copied in ["xoxd-a/b+c=", "xoxd-a%2Fb%2Bc%3D", "d=xoxd-a%2Fb%2Bc%3D"] {
        let connection = Connection { slack_cookie: Some(copied.into()), ..by_token(&slack) };
        source(connection).read.identify().await.unwrap();
        assert_eq!(slack.calls().pop().unwrap().cookie.unwrap(), "d=xoxd-a%2Fb%2Bc%3D");
    }
}

/// `connect` sends nothing, so no address is reached here.
#[test]
fn a_token_is_never_set_to_travel_in_the_clear() {
    for url in ["http://slack.invalid/api", "ftp://127.0.0.1/api", "slack.invalid", ""] {
        let slack_token = Some(Slack::TOKEN.into());
        let connection =
            Connection { slack_token, slack_api_url: url.into(), ..Connection::default() };
        assert_eq!(connect(&connection).err().unwrap().code, Code::BadSetting, "{url}");
    }
}

#[test]
fn the_manifest_asks_for_no_bot_and_one_way_to_write() {
    let url = url::Url::parse(&create_app_url()).unwrap();
    let (_, manifest) = url.query_pairs().find(|(name, _)| name == "manifest_json").unwrap();
    let manifest: serde_json::Value = serde_json::from_str(&manifest).unwrap();
    assert_eq!(manifest["oauth_config"]["scopes"], json!({"user": manifest::SCOPES}));
    let writes =
        manifest::SCOPES.iter().filter(|s| !s.ends_with(":read") && !s.ends_with(":history"));
    assert_eq!(writes.collect::<Vec<_>>(), [&"chat:write"]);
}
