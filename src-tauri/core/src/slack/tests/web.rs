use super::*;

#[tokio::test]
async fn one_call_tells_whose_token_it_is_and_what_it_lacks() {
    let slack = workspace();
    let source = source(by_token(&slack));
    let (owner, can) = source.read.identify().await.unwrap();
    assert_eq!(owner.url.as_deref(), Some(Slack::WORKSPACE_URL));
    assert_eq!(owner.user_id.as_deref(), Some(Slack::OWNER));
    assert_eq!((can, owner.missing_scopes), (Capabilities::of("User token"), vec![]));
    assert_eq!(slack.calls().len(), 1);

    let mut lacking = Vec::new();
    for (scope, lost) in [
        ("users:read", &[][..]),
        ("chat:write", &[Ability::Post, Ability::SelfDm]),
        ("search:read", &[Ability::Search]),
        ("usergroups:read", &[Ability::Groups]),
        ("files:read", &[Ability::Files]),
        ("groups:read", &[]),
        ("im:read", &[]),
        ("mpim:read", &[]),
        ("channels:read", &[Ability::ListChannels]),
    ] {
        slack.revoke_scope(scope);
        lacking.extend(lost);
        lacking.sort();
        let (owner, can) = source.read.identify().await.unwrap();
        assert!(owner.missing_scopes.contains(&scope.into()), "{scope}");
        assert_eq!(can.lacks.keys().copied().collect::<Vec<_>>(), lacking, "{scope}");
        assert!(lost.iter().all(|ability| can.lacks[ability].contains(scope)), "{can:?}");
    }

    slack.hide_scopes();
    let (owner, can) = source.read.identify().await.unwrap();
    assert_eq!((can, owner.missing_scopes), (Capabilities::of("User token"), vec![]));
}

#[tokio::test]
async fn a_match_has_its_thread_and_its_kind_of_channel() {
    let slack = workspace();
    slack.add_dm("D0ANA", ANA);
    slack.add_bot("B0CI", "Builds");
    slack.add_channel_raw(json!({"id": "C0OPS", "name": "ops", "is_private": true}));
    slack.add_channel_raw(json!({"id": "C0TRIO", "name": "mpdm-a--b-1", "is_mpim": true}));
    let text = "<@U0OWNER> please look";
    let parent = slack.post(HELP, ANA, text);
    slack.reply(HELP, &parent, ANA, text);
    for (channel, user) in [("D0ANA", ANA), ("C0OPS", "B0CI"), ("C0TRIO", ANA)] {
        slack.post(channel, user, text);
    }
    slack.post(HELP, ANA, "<@U0ANA> is someone else");

    let read = source(by_token(&slack)).read;
    let page = read
        .mentions(&read.person(Slack::OWNER).await.unwrap(), SlackTs::from_micros(0), None)
        .await
        .unwrap();
    let found: Vec<_> = (page.found.iter())
        .map(|(it, said)| (it.kind, &*it.name, it.partner.as_deref(), said.reply_to, said.is_bot))
        .collect();
    let expected = [
        (ChannelKind::GroupDm, "mpdm-a--b-1", None, None, false),
        (ChannelKind::Private, "ops", None, None, true),
        (ChannelKind::Dm, "", Some(ANA), None, false),
        (ChannelKind::Public, "help", None, parent.parse().ok(), false),
        (ChannelKind::Public, "help", None, None, false),
    ];
    assert_eq!((&found[..], page.next), (&expected[..], None));
}

#[tokio::test]
async fn an_unreadable_search_is_not_an_empty_one() {
    let slack = workspace();
    let read = source(by_token(&slack)).read;
    let owner = read.person(Slack::OWNER).await.unwrap();
    for body in [r#"{"ok": true}"#, r#"{"ok": true, "messages": {"matches": [{"ts": "5.0"}]}}"#] {
        slack.fail("search.messages", Fault::body(body));
        assert_eq!(
            read.mentions(&owner, SlackTs::from_micros(0), None).await.unwrap_err().code,
            Code::SourceFailed
        );
    }
    assert!(read.mentions(&owner, SlackTs::from_micros(0), None).await.unwrap().found.is_empty());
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
async fn a_read_waits_out_a_rate_limit_for_twenty_seconds_in_all() {
    let slack = workspace();
    let source = source(by_token(&slack));
    slack.fail(HISTORY, Fault::rate_limit(1));
    let start = tokio::time::Instant::now();
    assert_eq!(page(&source).await.unwrap().next, Next::End);
    assert!(start.elapsed() >= Duration::from_secs(1));

    slack.clear_calls();
    slack.fail(HISTORY, Fault::rate_limit(1));
    slack.fail(HISTORY, Fault::rate_limit(20));
    let error = page(&source).await.unwrap_err();
    assert_eq!((error.code, error.retry_after_secs), (Code::RateLimited, Some(20)));
    assert_eq!(slack.calls().len(), 2);
}

/// Lets a minute pass once a call has been turned away and has begun to wait.
async fn skip_the_wait(slack: &Slack, source: &Source) {
    until(|| slack.calls_limited() > 0).await;
    // The refusal is ahead of this answer.
    source.read.identify().await.unwrap();
    slack.let_pass(Duration::from_secs(60));
    skip_when(|| true, 60).await;
}

#[tokio::test]
async fn a_read_waits_a_minute_only_where_that_buys_many_calls() {
    let slack = workspace();
    let source = source(by_token(&slack));
    slack.limit_rate(HISTORY, 10);
    for _ in 0..10 {
        page(&source).await.unwrap();
    }
    let (eleventh, ()) = tokio::join!(page(&source), skip_the_wait(&slack, &source));
    assert_eq!(eleventh.unwrap().next, Next::End);

    // Calls that get through one at a time do not add up to a run.
    for _ in 0..12 {
        slack.let_pass(Duration::from_secs(60));
        slack.fail(HISTORY, Fault::rate_limit(60));
        assert_eq!(page(&source).await.unwrap_err().retry_after_secs, Some(60));
        page(&source).await.unwrap();
    }
}

#[tokio::test]
async fn a_later_page_of_a_thread_is_waited_for() {
    let slack = workspace();
    let source = source(by_token(&slack));
    let parent = slack.post(HELP, ANA, "Export fails");
    for _ in 0..20 {
        slack.reply(HELP, &parent, ANA, "more");
    }
    slack.throttle();
    let key = key(&parent);
    let (thread, ()) = tokio::join!(source.read.thread(&key), skip_the_wait(&slack, &source));
    assert_eq!(thread.unwrap().len(), 21);
    assert_eq!(source.read.thread(&key).await.unwrap_err().code, Code::RateLimited);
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
fn the_manifest_asks_for_no_bot_and_only_the_writes_that_it_makes() {
    let url = url::Url::parse(&create_app_url()).unwrap();
    let (_, manifest) = url.query_pairs().find(|(name, _)| name == "manifest_json").unwrap();
    let manifest: serde_json::Value = serde_json::from_str(&manifest).unwrap();
    let scopes = manifest["oauth_config"]["scopes"].as_object().unwrap();
    assert_eq!(Vec::from_iter(scopes.keys()), ["user"]);
    let scopes =
        Vec::from_iter(scopes["user"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()));
    assert!(scopes.starts_with(manifest::SCOPES));
    let writes =
        scopes.into_iter().filter(|it| !it.ends_with(":read") && !it.ends_with(":history"));
    assert_eq!(Vec::from_iter(writes), ["chat:write", "reactions:write", "im:write"]);
}
