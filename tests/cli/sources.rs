//! One workspace through every source, the published MCP servers among them.
#![cfg(target_os = "linux")]

use std::fs;
use std::time::Duration;

use radar_fakes::Package::{Korotovsky, OldKorotovsky, Reference, Zencoder};
use radar_fakes::{BatchMcp, Fault, Listening, Package, RealMcp, Slack, ts_ago};
use serde_json::{Value, json};

use crate::harness::*;

const POST: &str = "chat.postMessage";
const HOUR: Duration = Duration::from_secs(3_600);

#[derive(Debug, Clone, Copy, PartialEq)]
enum Way {
    Token,
    Batch,
    Stdio(Package),
    Http(Package),
}

const SERVERS: [Way; 6] = [
    Way::Stdio(Korotovsky),
    Way::Stdio(OldKorotovsky),
    Way::Stdio(Reference),
    Way::Stdio(Zencoder),
    Way::Http(Korotovsky),
    Way::Http(Zencoder),
];

/// An app that watches `#help`, with the server that it goes through.
struct Reader {
    app: App,
    _listening: Option<Listening>,
    server: Option<RealMcp>,
    _batch: Option<BatchMcp>,
}

fn workspace() -> Slack {
    let slack = Slack::start();
    slack.add_channel(HELP, "help");
    slack.add_user(ANA, "Ana");
    slack.add_user(BEN, "Ben");
    slack
}

fn reader(slack: &Slack, way: Way) -> Reader {
    let mut app = App::new();
    let (mut listening, mut server, mut batch) = (None, None, None);
    // First of all, so that nothing can reach the real Slack.
    app.set("slack_api_url", &slack.api_url());
    let settings = match way {
        Way::Token => vec![("slack_token", Slack::TOKEN.into())],
        Way::Batch => batch.insert(BatchMcp::install(slack)).settings().into(),
        Way::Stdio(package) => server.insert(RealMcp::install(slack, package)).settings().into(),
        Way::Http(package) => {
            let running = server.insert(RealMcp::install(slack, package)).listen(None);
            // This "proxy" knows nothing of MCP, so the tests fail if loopback goes through it.
            app.env.push(("HTTP_PROXY", slack.api_url()));
            let url = listening.insert(running).url.clone();
            vec![("slack_mcp_url", url), ("slack_mcp_key", RealMcp::KEY.into())]
        }
    };
    settings.iter().for_each(|(key, value)| app.set(key, value));
    app.set("slack_user_id", Slack::OWNER);
    app.set("channels", HELP);
    app.set("digest_schedule", "none");
    Reader { app, _listening: listening, server, _batch: batch }
}

fn stored(app: &App) -> Vec<String> {
    let mut keys = column(&app.lines(&["items"]), "key");
    keys.sort();
    keys
}

/// A morning in `#help`, as Slack's own JSON.
fn morning() -> Vec<Value> {
    let start: u64 = ts_ago(3 * HOUR).split('.').next().unwrap().parse().unwrap();
    let ts = |minute: u64| format!("{}.000100", start + minute * 60);
    let say =
        |minute, user: &str, text: &str| json!({"ts": ts(minute), "user": user, "text": text});
    let with = |mut message: Value, field: &str, value: Value| {
        message[field] = value;
        message
    };
    let reply =
        |minute, parent, user, text| with(say(minute, user, text), "thread_ts", ts(parent).into());
    let link = "Export doesn't work, see <https://example.com/42|issue 42> and <#C0HELP|help>";
    let code =
        "Why does \"a &lt; b\" fail?\n```x,y\n1,2```\n日本語 🎉 <https://example.com/?a=1&amp;b=2>";
    let alert = json!({"ts": ts(30), "subtype": "bot_message", "bot_id": "B0ALERT", "text": "",
        "username": "alerts", "attachments": [{"title": "Disk full", "text": "95% used"}]});
    let file = json!([{"id": "F0LOG", "name": "crash, final.png"}]);
    vec![
        with(say(0, ANA, link), "reactions", json!([{"name": "+1::skin-tone-2", "count": 2}])),
        reply(1, 0, BEN, "Same here"),
        with(reply(2, 0, BEN, "Still broken in 2.3.1"), "subtype", "thread_broadcast".into()),
        say(10, BEN, code),
        say(15, ANA, "<@U0OWNER> can you approve my access request?"),
        with(say(20, BEN, "<@U0BEN> has joined the channel"), "subtype", "channel_join".into()),
        with(with(say(25, ANA, "The app crashes"), "files", file), "subtype", "file_share".into()),
        alert,
        say(40, BEN, "How do I rotate the signing certificate?"),
        with(reply(41, 40, Slack::OWNER, "Under Settings"), "bot_id", "B0RADAR".into()),
    ]
}

/// Each item with its thread, in these fields.
fn items(app: &App, fields: &[&str]) -> Vec<Value> {
    let pick = |from: &Value| -> Value {
        fields.iter().filter_map(|field| Some((*field, from.get(field)?.clone()))).collect()
    };
    let item = |key: String| {
        let shown = app.json(&["show", &key]);
        assert!(fields.iter().all(|it| *it == "ts" || shown.get(it).is_some()), "{shown}");
        json!([pick(&shown), list(&shown["replies"]).iter().map(pick).collect::<Value>()])
    };
    stored(app).into_iter().map(item).collect()
}

#[test]
fn the_same_workspace_gives_the_same_items_through_every_source() {
    const SHAPE: &[&str] = &["key", "ts", "reply_count"];
    const ALL: &[&str] = &["key", "ts", "reply_count", "text", "user_name", "category", "priority"];
    let slack = workspace();
    let messages = morning();
    for message in &messages {
        slack.post_raw(HELP, message.clone());
    }
    let by_token = reader(&slack, Way::Token).app;
    by_token.ok(&["poll"]);
    let (shape, all) = (items(&by_token, SHAPE), items(&by_token, ALL));
    assert_eq!(all.len(), 6);

    for way in SERVERS.into_iter().chain([Way::Batch]) {
        let reader = reader(&slack, way);
        reader.app.ok(&["poll"]);
        if way == Way::Stdio(OldKorotovsky) {
            assert_eq!(items(&reader.app, SHAPE), shape);
        } else {
            assert_eq!(items(&reader.app, ALL), all, "{way:?}");
            assert_eq!(reader.app.board(None), by_token.board(None), "{way:?}");
        }
    }

    let app = App::new();
    let user = |id, name| json!({"id": id, "profile": {"display_name": name}});
    fs::create_dir_all(app.path("export/help")).unwrap();
    for (name, content) in [
        ("channels.json", json!([{"id": HELP, "name": "help"}])),
        ("users.json", json!([user(ANA, "Ana"), user(BEN, "Ben"), user(Slack::OWNER, "Owner")])),
        ("help/2026-01-01.json", messages.into()),
    ] {
        fs::write(app.path("export").join(name), content.to_string()).unwrap();
    }
    app.set("slack_user_id", Slack::OWNER);
    app.ok(&["import", "export"]);
    assert_eq!(items(&app, ALL), all);
}

#[test]
fn send_posts_once_and_verbatim_through_each_server() {
    for way in SERVERS {
        let slack = workspace();
        let ts = slack.post(HELP, ANA, "How do I rotate the signing certificate?");
        let Reader { app, .. } = &reader(&slack, way);
        app.ok(&["poll"]);
        let typed = "Fixed in *2.3.1*, a < b\nsee [it](x) <!channel> @here";
        assert_eq!(app.json(&["send", &key(&ts), "--text", typed])["outcome"], "sent", "{way:?}");
        app.error(1, &["send", &key(&ts), "--text", typed]);

        let posted = "Fixed in *2.3.1*, a &lt; b\nsee [it](x) &lt;!channel&gt; @\u{2060}here";
        let posts = slack.posts();
        assert_eq!(slack.calls_to(POST).len(), 1, "{way:?}");
        assert_eq!((&posts[0].thread_ts, &*posts[0].text), (&Some(ts.clone()), posted), "{way:?}");
        assert_eq!(app.json(&["show", &key(&ts)])["reply_count"], 1, "{way:?}");

        app.set("digest_destination", "self_dm");
        app.ok(&["digest", "--deliver"]);
        assert_eq!(slack.posts()[1].channel, Slack::SELF_DM, "{way:?}");
    }
}

#[test]
fn a_lost_login_is_named_through_each_server_and_passes() {
    for way in SERVERS {
        let slack = workspace();
        let Reader { app, .. } = &reader(&slack, way);
        app.ok(&["poll"]);
        slack.expire_login();
        let ts = slack.post(HELP, ANA, "Is the deploy done?");
        assert_eq!(app.error(3, &["poll"])["code"], "signed_out", "{way:?}");
        assert!(app.run(&["status"]).exits(3).stdout.contains("Sign in"));
        slack.restore_login();
        app.ok(&["poll"]);
        assert_eq!(stored(app), [key(&ts)], "{way:?}");
    }
}

#[test]
fn a_burst_past_the_reference_dialects_reach_is_a_shown_gap_that_a_token_fills() {
    let slack = workspace();
    let Reader { app, .. } = &reader(&slack, Way::Stdio(Reference));
    let mut keys = vec![key(&slack.post(HELP, ANA, "Before the burst"))];
    app.ok(&["poll"]);
    keys.extend((0..1_100).map(|n| key(&slack.post(HELP, ANA, &format!("Build {n} ran")))));
    let coverage = || json_lines(&app.run(&["status", "--json"]).stdout)[0]["coverage"][0].clone();
    for _ in 0..2 {
        assert_eq!(app.error(1, &["poll"])["code"], "gap");
        assert_eq!((stored(app).len(), list(&coverage()["gaps"]).len()), (1 + 999, 1));
    }
    assert!(app.run(&["needs"]).stderr.starts_with("warning"));

    app.set("slack_token", Slack::TOKEN);
    app.ok(&["poll"]);
    assert_eq!((stored(app), list(&coverage()["gaps"]).len()), (keys, 0));
}

#[test]
fn punctuation_and_mentions_survive_and_the_version_that_drops_them_is_warned_of() {
    let typed = "doesn't work <@U0OWNER> $5";
    for (package, read) in [(Korotovsky, typed), (OldKorotovsky, "doesnt work <@U0OWNER> 5")] {
        let slack = workspace();
        let ts = slack.post(HELP, ANA, typed);
        let Reader { app, .. } = &reader(&slack, Way::Stdio(package));
        app.ok(&["poll"]);
        assert_eq!(app.json(&["show", &key(&ts)])["text"], read);
        assert_eq!(app.board(None), [key(&ts)]);
        assert_eq!(app.ok(&["doctor"]).contains("Before 1.3.0"), package == OldKorotovsky);
    }
}

#[test]
fn a_session_revoked_over_the_list_of_users_asks_for_a_sign_in_and_the_presets_flag_avoids_it() {
    let slack = workspace();
    slack.fail("users.list", Fault::error("invalid_auth").always());
    let Reader { app, server: Some(server), .. } = &reader(&slack, Way::Stdio(Korotovsky)) else {
        unreachable!()
    };
    assert_eq!(app.error(3, &["poll"])["code"], "signed_out");
    assert!(app.run(&["status"]).exits(3).stdout.contains("Sign in"));
    assert_eq!((server.pids().len(), slack.calls_to("users.list").len()), (1, 1));

    let ts = slack.post(HELP, ANA, "Is the deploy done?");
    let preset = radar_core::slack::presets().into_iter().find(|it| it.id == "korotovsky-session");
    let args = [&server.args[..], &preset.unwrap().args[2..]].concat();
    app.set("slack_mcp_args", &json!(args).to_string());
    app.ok(&["poll"]);
    assert_eq!(app.json(&["show", &key(&ts)])["user_name"], "Ana");
    assert_eq!(slack.calls_to("users.list").len(), 1);
}

#[test]
fn what_was_written_before_midnight_arrives_after_a_long_sleep() {
    let slack = workspace();
    let Reader { app, .. } = &reader(&slack, Way::Stdio(Korotovsky));
    app.set("backfill_hours", "72");
    let mut keys = vec![key(&slack.post_at(HELP, &ts_ago(50 * HOUR), ANA, "Before sleep"))];
    app.ok(&["poll"]);
    keys.push(key(&slack.post_at(HELP, &ts_ago(30 * HOUR), ANA, "Late at night")));
    keys.extend((0..320).map(|n| key(&slack.post(HELP, ANA, &format!("Build {n} ran")))));
    app.ok(&["poll"]);
    assert_eq!(stored(app), keys);
}

#[test]
fn korotovsky_notices_late_replies_deletions_and_mentions_elsewhere() {
    let slack = workspace();
    slack.add_channel("C0OPS", "ops");
    let asked = slack.post(HELP, ANA, "How do I rotate the signing certificate?");
    let withdrawn = slack.post(HELP, ANA, "Why does the export fail?");
    for parent in [&asked, &withdrawn] {
        slack.reply(HELP, parent, BEN, "Same here");
    }
    let Reader { app, .. } = &reader(&slack, Way::Stdio(Korotovsky));
    app.ok(&["poll"]);

    slack.reply(HELP, &asked, ANA, "Any news?");
    slack.delete(HELP, &withdrawn);
    let elsewhere = slack.post("C0OPS", BEN, "The deploy is stuck");
    slack.reply("C0OPS", &elsewhere, BEN, "<@U0OWNER> can you look?");
    app.ok(&["poll"]);
    assert_eq!(app.json(&["show", &key(&asked)])["reply_count"], 2);
    assert_eq!(app.json(&["show", &key(&withdrawn)])["deleted"], true);
    assert!(app.board(None).contains(&format!("C0OPS:{elsewhere}")));
}

/// Zombies have ended too.
fn runs_in_group(group: u32) -> bool {
    let stats = fs::read_dir("/proc").unwrap().flatten();
    stats.filter_map(|entry| fs::read_to_string(entry.path().join("stat")).ok()).any(|stat| {
        let fields: Vec<_> = stat.rsplit(") ").next().unwrap().split(' ').collect();
        fields[0] != "Z" && fields.get(2) == Some(&&*group.to_string())
    })
}

#[test]
fn no_server_outlives_a_killed_app() {
    for package in [None, Some(Korotovsky), Some(Zencoder)] {
        let slack = workspace();
        let Reader { app, server, .. } = &reader(&slack, package.map_or(Way::Batch, Way::Stdio));
        let stubborn = BatchMcp::install(&slack).with("--stubborn");
        if package.is_none() {
            stubborn.settings().iter().for_each(|(key, value)| app.set(key, value));
        }
        slack.fail("conversations.history", Fault::hang());
        let poll = app.start(&["poll"]);
        slack.wait_for_hang();
        let group = server.as_ref().map_or_else(|| stubborn.pids(), RealMcp::pids)[0];
        assert!(runs_in_group(group));
        poll.kill();
        wait_until("the server and all that it started have ended", || !runs_in_group(group));
    }
}
