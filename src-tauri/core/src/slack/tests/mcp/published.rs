//! The published servers themselves, over stdio.

use radar_fakes::Package::{Korotovsky, OldKorotovsky, Reference, Zencoder};
use radar_fakes::{Package, RealMcp, ts_ago};

use super::*;
use crate::redact::redact;

const DAY: Duration = Duration::from_secs(86_400);

fn through(server: &RealMcp) -> Connection {
    let env = server.env.iter().map(|(name, value)| (name.clone(), value.as_str().into()));
    Connection {
        slack_mcp_command: Some(server.command.clone()),
        slack_mcp_args: server.args.clone(),
        slack_mcp_env: env.collect(),
        ..Connection::default()
    }
}

fn started(package: Package) -> (Slack, RealMcp, Source) {
    let slack = workspace();
    let server = RealMcp::install(&slack, package);
    let source = source(through(&server));
    (slack, server, source)
}

/// The timestamps of a whole walk, oldest first, and how it ended.
async fn walk(source: &Source, oldest: &str) -> (Vec<String>, Next) {
    let (mut query, mut read) = (since(oldest), Vec::new());
    loop {
        let page = source.read.history(&query).await.unwrap();
        read.extend(page.messages.iter().map(|message| message.ts.to_string()));
        read.sort();
        let Next::Page(cursor) = page.next else { return (read, page.next) };
        query.cursor = Some(cursor);
    }
}

fn burst(slack: &Slack, count: usize) -> Vec<String> {
    (0..count).map(|number| slack.post(HELP, ANA, &number.to_string())).collect()
}

#[tokio::test]
async fn each_server_says_what_it_lacks() {
    use Ability::*;
    for (package, title, lacks) in [
        (Korotovsky, "slack-mcp-server 1.3.0", &[LatestReply, Groups, Files][..]),
        (OldKorotovsky, "slack-mcp-server 1.2.3", &[LatestReply, Search, Groups, Files]),
        (Reference, "MCP server of the reference dialect", &[Paging, Search, Groups, Files]),
        (Zencoder, "MCP server of the reference dialect", &[Paging, Search, Groups, Files]),
    ] {
        let (_slack, server, _) = started(package);
        let slack_user_id = Some(Slack::OWNER.into());
        let source = source(Connection { slack_user_id, ..through(&server) });
        let (_, can) = source.read.identify().await.unwrap();
        assert_eq!(can.title, title);
        assert_eq!(can.lacks.into_keys().collect::<Vec<_>>(), lacks, "{package:?}");
        assert_eq!(can.warnings.len(), usize::from(package == OldKorotovsky));
    }
}

#[tokio::test]
async fn a_bots_token_and_a_server_that_may_not_post_are_told() {
    let (_slack, mut server, _) = started(Reference);
    server.env.insert("SLACK_BOT_TOKEN".into(), Slack::BOT_TOKEN.into());
    let (_, can) = source(through(&server)).read.identify().await.unwrap();
    assert!(can.has(Ability::Post) && can.lacks[&Ability::PostAsOwner].contains("bot's name"));

    for allowed in [None, Some("C0OTHER")] {
        let (slack, mut server, _) = started(Korotovsky);
        server.env.remove("SLACK_MCP_ADD_MESSAGE_TOOL");
        server.env.extend(allowed.map(|ids| ("SLACK_MCP_ADD_MESSAGE_TOOL".into(), ids.into())));
        let source = source(through(&server));
        assert_eq!(source.read.identify().await.unwrap().1.has(Ability::Post), allowed.is_some());
        let sent = reply(&source, &slack.post(HELP, ANA, "Export fails")).await;
        assert!(matches!(sent, Err(PostError::Refused(_))), "{sent:?}");
        assert_eq!(slack.calls_to(POST).len(), 0);
    }
}

#[tokio::test]
async fn each_presets_variables_and_flags_sign_its_server_in_and_a_wrong_token_does_not() {
    let packages = [Korotovsky, Korotovsky, Zencoder, Reference];
    assert_eq!(presets().len(), packages.len());
    for (preset, package) in presets().into_iter().zip(packages) {
        let (slack, mut server, _) = started(package);
        let secrets = ["SLACK_MCP_XOXP_TOKEN", "SLACK_BOT_TOKEN", "SLACK_TEAM_ID"];
        server.env.retain(|name, _| !secrets.contains(&&**name) && !name.contains("ADD_MESSAGE"));
        server.env.extend(preset.env);
        server.args.extend(preset.args.into_iter().skip(2));
        server.env.extend(preset.asks.iter().map(|field| {
            let answer = match &*field.label {
                "Session token" => RealMcp::SESSION_TOKEN,
                "Session cookie" => Slack::SESSION_COOKIE,
                "Workspace id" => Slack::TEAM,
                _ => Slack::TOKEN,
            };
            (field.variable.clone(), answer.into())
        }));
        let connected = source(through(&server));
        let (_, can) = connected.read.identify().await.unwrap();
        assert!(can.has(Ability::PostAsOwner), "{}", preset.id);
        assert_eq!(&*connected.read.channels(false).await.unwrap()[0].name, "help");
        assert_eq!(&*connected.read.person(ANA).await.unwrap().name, "Ana");
        reply(&connected, &slack.post(HELP, ANA, "Export fails")).await.unwrap();
        assert_eq!(page(&connected).await.unwrap().messages[0].reply_count, 1);
        assert_eq!(slack.calls_to("users.list").len(), 0);

        server.env.get_mut(&preset.asks[0].variable).unwrap().push('x');
        let error = source(through(&server)).read.identify().await.unwrap_err();
        assert_eq!(error.code, Code::SignedOut, "{}", preset.id);
    }
}

#[tokio::test]
async fn korotovsky_pages_back_to_the_bound_and_no_further() {
    let (slack, _server, source) = started(Korotovsky);
    let posted = burst(&slack, 900);
    slack.fail(HISTORY, Fault::rate_limit(1).nth(2).times(2));
    assert_eq!(walk(&source, &posted[549]).await, (posted[550..].to_vec(), Next::End));
    assert_eq!(slack.calls_to(HISTORY).len(), 3 + 2);

    slack.fail(HISTORY, Fault::rate_limit(3_600));
    assert_eq!(page(&source).await.unwrap_err().retry_after_secs, Some(3_600));
}

#[tokio::test]
async fn an_empty_page_that_lost_its_cursor_is_never_taken_for_the_end() {
    let (slack, _server, source) = started(Korotovsky);
    let posted = burst(&slack, 30);
    source.read.identify().await.unwrap();
    slack.shorten_pages(&[0, 10, 0, 5]);
    assert_eq!(walk(&source, "1").await, (posted.clone(), Next::End));
    slack.shorten_pages(&[10, 0, 0]);
    assert_eq!(walk(&source, "1").await, (posted[20..].to_vec(), Next::Cut));
}

#[tokio::test]
async fn the_reference_dialect_asks_for_more_until_it_reaches_the_bound_or_cannot() {
    let (slack, _server, source) = started(Reference);
    let posted = burst(&slack, 1_200);
    for (first, calls) in [(1_150, 1), (900, 2), (300, 3)] {
        slack.clear_calls();
        assert_eq!(walk(&source, &posted[first - 1]).await, (posted[first..].to_vec(), Next::End));
        assert_eq!(slack.calls().len(), calls);
    }
    assert_eq!(walk(&source, "1").await, (posted[201..].to_vec(), Next::Cut));
    slack.fail(HISTORY, Fault::rate_limit(60).nth(2));
    assert_eq!(walk(&source, "1").await, (posted[1_100..].to_vec(), Next::Cut));
}

#[tokio::test]
async fn a_long_thread_comes_whole_or_not_at_all() {
    for package in [Korotovsky, Zencoder] {
        let (slack, _server, source) = started(package);
        let parent = slack.post_at(HELP, &ts_ago(9 * DAY), ANA, "Export fails");
        slack.reply_at(HELP, &parent, &ts_ago(8 * DAY), ANA, "long before today");
        for _ in 0..24 {
            slack.reply(HELP, &parent, ANA, "more");
        }
        source.read.identify().await.unwrap();
        slack.set_page_cap(10);
        let read = source.read.thread(&key(&parent)).await.map(|all| all.len());
        let expected = if package == Korotovsky { Ok(26) } else { Err(Code::Unsupported) };
        assert_eq!(read.map_err(|error| error.code), expected);
        slack.fail("conversations.replies", Fault::status(503).nth(2));
        assert!(source.read.thread(&key(&parent)).await.is_err());
        slack.clear_faults();
        assert_eq!(source.read.thread(&key("5.0")).await.unwrap_err().code, Code::NotFound);
    }
}

#[tokio::test]
async fn no_servers_failure_looks_like_a_quiet_channel() {
    for package in [Korotovsky, Reference, Zencoder] {
        let (slack, _server, source) = started(package);
        for (fault, code) in [
            (Fault::error("channel_not_found"), Code::UnknownChannel),
            (Fault::error("missing_scope"), Code::NotAllowed),
            (Fault::error("accesslimited"), Code::NotAllowed),
            (Fault::error("invented_next_year"), Code::SourceFailed),
            (Fault::rate_limit(3_600), Code::RateLimited),
            (Fault::status(503), Code::SourceFailed),
            (Fault::body("<html>Wi-Fi login</html>"), Code::SourceFailed),
            (Fault::disconnect(), Code::Offline),
            (Fault::error("token_revoked"), Code::SignedOut),
        ] {
            slack.fail(HISTORY, fault.clone());
            let read = page(&source).await;
            assert_eq!(read.as_ref().err().map(|it| it.code), Some(code), "{package:?} {read:?}");
        }
    }
}

#[tokio::test]
async fn a_failed_start_is_blamed_on_its_true_cause() {
    for (method, fault, code) in [
        ("auth.test", Fault::error("invalid_auth"), Code::SignedOut),
        ("auth.test", Fault::disconnect(), Code::Offline),
        ("users.list", Fault::error("missing_scope"), Code::NotAllowed),
    ] {
        let (slack, _server, source) = started(Korotovsky);
        slack.fail(method, fault.always());
        assert_eq!(source.read.identify().await.unwrap_err().code, code);
    }
}

#[tokio::test]
async fn a_doubtful_post_is_unknown_and_never_repeated() {
    for package in [Korotovsky, OldKorotovsky, Reference, Zencoder] {
        let (slack, _server, source) = started(package);
        let parent = slack.post(HELP, ANA, "Export fails");
        for (fault, is_certain) in [
            (Fault::error("is_archived"), package != OldKorotovsky),
            (Fault::rate_limit(1), package != OldKorotovsky),
            (Fault::error("fatal_error").after_effect(), false),
            (Fault::status(503).after_effect(), false),
            (Fault::body("{").after_effect(), false),
            (Fault::disconnect().after_effect(), false),
        ] {
            slack.clear_calls();
            slack.fail(POST, fault.clone());
            let error = reply(&source, &parent).await.unwrap_err();
            let is_refused = matches!(error, PostError::Refused(_));
            assert_eq!(is_refused, is_certain, "{package:?} {fault:?}: {error:?}");
            assert_eq!(slack.calls_to(POST).len(), 1, "{package:?} {fault:?}");
        }
    }
}

#[tokio::test]
async fn the_old_servers_error_after_posting_is_no_refusal() {
    let (slack, _server, source) = started(OldKorotovsky);
    slack.fail(HISTORY, Fault::rate_limit(7));
    let sent = reply(&source, &slack.post(HELP, ANA, "Export fails")).await;
    assert!(matches!(sent, Err(PostError::Unknown(_))), "{sent:?}");
    assert_eq!(slack.posts().len(), 1);
}

#[tokio::test]
async fn channels_and_people_have_names_with_or_without_the_servers_cache() {
    for flag in [None, Some("--no-cache")] {
        let (slack, mut server, _) = started(Korotovsky);
        server.args.extend(flag.map(String::from));
        slack.add_channel_raw(json!({"id": "G0OPS", "name": "ops", "is_private": true}));
        let read = source(through(&server)).read;

        let listed = read.channels(false).await.unwrap();
        let named = |c: &Channel| (c.partner.clone().unwrap_or(c.name.to_string()), c.kind);
        let owner = if flag.is_some() { Slack::OWNER } else { Slack::OWNER_LOGIN };
        let expected = [
            ("help", ChannelKind::Public),
            (owner, ChannelKind::Dm),
            ("ops", ChannelKind::Private),
        ];
        let listed: Vec<_> = listed.iter().map(named).collect();
        assert_eq!(listed, expected.map(|(name, kind)| (name.to_owned(), kind)));
        assert_eq!(&*read.channel(&ChannelId::new("G0OPS")).await.unwrap().name, "ops");
        assert_eq!(&*read.person(ANA).await.unwrap().name, "Ana");
        assert_eq!(read.person("U0GONE").await.unwrap_err().code, Code::NotFound);
    }
}

#[tokio::test]
async fn search_finds_the_owner_and_all_mentions_newest_first() {
    let (slack, _server, source) = started(Korotovsky);
    let mention = format!("<@{}> look", Slack::OWNER);
    let old = slack.post_at(HELP, &ts_ago(40 * DAY), ANA, &mention);
    let parent = slack.post(HELP, Slack::OWNER, "Release notes");
    let replies: Vec<_> = (0..230).map(|_| slack.reply(HELP, &parent, ANA, &mention)).collect();

    let (owner, can) = source.read.identify().await.unwrap();
    assert_eq!(owner.user_id.as_deref(), Some(Slack::OWNER));
    assert_eq!(owner.url.as_deref(), Some(Slack::WORKSPACE_URL));
    assert!(can.has(Ability::Search));

    let owner = Person { id: Slack::OWNER.into(), name: redact("Owner"), is_bot: false };
    let since = |days: u32| ts_ago(days * DAY).parse().unwrap();
    let first = source.read.mentions(&owner, since(1), None).await.unwrap();
    let found: Vec<_> = first.found.iter().rev().map(|(_, it)| it.ts.to_string()).collect();
    assert_eq!(found, replies);
    let (channel, newest) = &first.found[0];
    assert_eq!((channel.id.as_str(), &*channel.name), (HELP, "help"));
    assert_eq!(newest.reply_to, parent.parse().ok());
    let all = source.read.mentions(&owner, since(40), None).await.unwrap();
    assert_eq!((all.found.last().unwrap().1.ts.to_string(), all.next), (old, None));
}
