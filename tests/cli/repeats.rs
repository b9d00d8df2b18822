//! Clusters, earlier answers, snippets and the operators of search.

use std::fs;

use radar_fakes::Slack;
use serde_json::{Value, json};

use crate::harness::*;

const OPS: &str = "C0OPS";
const LEGAL: &str = "C0LEGAL";
const CY: &str = "U0CY";
const EXPORT: &str = "CSV export fails with a timeout for large workspaces";
const EXPORT_AGAIN: &str = "Exporting to CSV fails with a timeout on our large workspace";
const AVATAR: &str = "Avatar upload crashes the mobile client";
const ROTATE: &str = "How do I rotate the signing certificate?";
const ROTATE_AGAIN: &str = "Does anyone know how to rotate our signing certificate?";
const ANSWER: &str = "You can run `certs rotate` and then restart the agent.";
const TICKET: &str = "*[Bug 4711] New: Sorting a sparse matrix crashes the session*";
const NOTE: &str = "*[Bug 4711] Sorting a sparse matrix crashes the session*\nComment #1 from Ben";
/// 6 January 2025, 08:00 UTC.
const START: u64 = 1_736_150_400;
const DAY: u64 = 86_400;

/// An export in the making, with the public `#help` and `#ops` and the private `#legal`.
#[derive(Default)]
struct Archive(Vec<(&'static str, Value)>);

impl Archive {
    /// A user id that starts with B is a bot's.
    fn post(&mut self, channel: &'static str, after: u64, user: &str, text: &str) -> String {
        let ts = format!("{}.000100", START + after);
        let mut message = json!({"type": "message", "ts": ts, "text": text});
        if user.starts_with('B') {
            (message["subtype"], message["bot_id"]) = (json!("bot_message"), json!(user));
        } else {
            message["user"] = json!(user);
        }
        self.0.push((channel, message));
        format!("{channel}:{ts}")
    }

    /// In the thread of the last post.
    fn reply(&mut self, user: &str, text: &str) {
        let (channel, top) = self.0.iter().rfind(|it| it.1["thread_ts"].is_null()).unwrap().clone();
        let ts =
            top["ts"].as_str().unwrap().replace(".000100", &format!(".{:06}", 200 + self.0.len()));
        let reply = json!({"type": "message", "ts": ts, "thread_ts": top["ts"], "user": user, "text": text});
        self.0.push((channel, reply));
    }

    /// Imports what was posted since the last import. Another `team` has channels of its own.
    fn import(&mut self, app: &App, team: &str) {
        let folder = app.path(team);
        let _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        let write = |name: &str, content: Value| fs::write(folder.join(name), content.to_string());
        let mut channels = Vec::from_iter(self.0.iter().map(|it| it.0));
        channels.sort();
        channels.dedup();
        for id in &channels {
            let name = id[2..].to_lowercase();
            fs::create_dir(folder.join(&name)).unwrap();
            let day = self.0.iter().filter(|it| it.0 == *id).map(|it| it.1.clone()).collect();
            write(&format!("{name}/2025-01-06.json"), day).unwrap();
        }
        for (file, is_private) in [("channels.json", false), ("groups.json", true)] {
            let listed = channels.iter().filter(|id| (**id == LEGAL) == is_private);
            write(
                file,
                listed.map(|id| json!({"id": id, "name": id[2..].to_lowercase()})).collect(),
            )
            .unwrap();
        }
        let people = [(ANA, "Ana Díaz"), (BEN, "Ben"), (CY, "Cy")].map(
            |(id, name)| json!({"id": id, "team_id": team, "profile": {"display_name": name}}),
        );
        write("users.json", json!(people)).unwrap();
        app.ok(&["import", folder.to_str().unwrap()]);
        self.0.clear();
    }
}

fn show(app: &App, key: &str) -> Value {
    app.json(&["show", key])
}

fn together(app: &App, a: &str, b: &str) -> bool {
    let cluster = show(app, a)["cluster"].clone();
    !cluster.is_null() && cluster == show(app, b)["cluster"]
}

fn cluster_sizes(app: &App) -> Vec<u64> {
    let needs = app.json(&["needs"]);
    let rows = list(&needs["groups"]).iter().flat_map(|group| list(&group["rows"]));
    rows.map(|row| row["cluster_size"].as_u64().unwrap()).collect()
}

#[test]
fn clusters_and_answers_cross_channels_but_never_workspaces() {
    let (app, mut archive) = (App::new(), Archive::default());
    let first = archive.post(HELP, 0, ANA, EXPORT);
    archive.reply(BEN, "Fixed in 2.4, please upgrade.");
    let second = archive.post(OPS, 60, CY, EXPORT_AGAIN);
    archive.import(&app, "T0ACME");
    let foreign = archive.post("C0FAR", 120, CY, EXPORT);
    archive.import(&app, "T0GLOBEX");

    assert!(together(&app, &first, &second));
    assert_eq!(show(&app, &second)["earlier_answer"]["key"], first);
    let far = show(&app, &foreign);
    assert!(far["cluster"].is_null() && far["earlier_answer"].is_null());
    assert!(text(&app.error(2, &["merge", &first, &foreign])["message"]).contains("workspaces"));
}

#[test]
fn a_note_joins_its_ticket_at_any_age_in_either_order_and_is_no_repeat() {
    for (days, is_note_read_first) in [(1, false), (90, false), (90, true)] {
        let (app, mut archive) = (App::new(), Archive::default());
        let mut keys = [(0, TICKET), (days * DAY, NOTE)];
        keys.rotate_left(usize::from(is_note_read_first));
        let mut keys = keys.map(|(at, text)| {
            let key = archive.post(OPS, at, "B0TRACKER", text);
            archive.import(&app, "T0ACME");
            key
        });
        keys.sort();
        let [ticket, note] = &keys;

        assert!(together(&app, ticket, note));
        let shown = show(&app, ticket);
        assert_eq!(column(list(&shown["notes"]), "key"), [&**note]);
        assert_eq!((&shown["repeats"], &shown["waiting"]), (&json!([]), &json!([])));
        assert_eq!(show(&app, note)["follows"], *ticket);
        // The ticket's own row at most: after 90 days it may be history.
        let sizes = cluster_sizes(&app);
        assert!(sizes == [0] || (sizes.is_empty() && days > 1), "{sizes:?}");

        app.ok(&["split", note]);
        app.ok(&["label", ticket, "--category", "question"]);
        assert!(show(&app, ticket)["cluster"].is_null());
    }
}

#[test]
fn a_persons_next_post_joins_their_report_only_if_it_goes_on_with_it() {
    let (app, mut archive) = (App::new(), Archive::default());
    let report = archive.post(HELP, 0, ANA, EXPORT);
    let log = archive.post(HELP, 20, ANA, "```worker 3 gave up after 30 s```");
    let other = archive.post(HELP, 40, ANA, AVATAR);
    let strangers = archive.post(HELP, 60, BEN, "```disk full```");
    archive.import(&app, "T0ACME");

    assert_eq!(show(&app, &log)["follows"], report);
    assert!([other, strangers].iter().all(|key| show(&app, key)["cluster"].is_null()));
    assert!(cluster_sizes(&app).iter().all(|size| *size == 0));
}

#[test]
fn the_pieces_of_a_bots_long_post_share_its_row_and_its_next_ticket_does_not() {
    let Connected { app, slack, .. } = connect(Via::Token);
    let long = |title: &str| format!("{title}\n{}", "one more line of the log\n".repeat(160));
    let second = radar_fakes::ts_ago(std::time::Duration::from_secs(60));
    let second = second.split_once('.').unwrap().0;
    let post = |micros: u32, text: &str| {
        let ts = format!("{second}.{micros:06}");
        let message = json!({"subtype": "bot_message", "bot_id": "B0BUGS", "ts": ts, "text": text});
        key(&slack.post_raw(HELP, message))
    };
    let ticket = post(100, &long(TICKET));
    post(200, "and then the linker fails with an error");
    let next = post(300, "*[Bug 4712] New: Printing a date gives the wrong month*");
    post(400, &long("*[Bug 12] Slow start*\nComment #1 from Ben"));
    post(500, "where the compiler crashes with a segfault");
    app.ok(&["poll"]);
    assert_eq!(app.board(None), [ticket, next]);
}

#[test]
fn a_split_and_a_merge_stick_through_edits_verdicts_and_polls() {
    let Connected { app, slack, .. } = connect(Via::Token);
    let posted = [(ANA, EXPORT), (BEN, EXPORT_AGAIN), (BEN, AVATAR)];
    let stamps = posted.map(|(user, text)| slack.post(HELP, user, text));
    let [first, second, avatar] = stamps.each_ref().map(|ts| key(ts));
    app.ok(&["poll"]);
    assert!(together(&app, &first, &second));

    app.ok(&["split", &second]);
    app.ok(&["merge", &first, &avatar]);
    slack.edit(HELP, &stamps[1], EXPORT);
    slack.edit(HELP, &stamps[0], &format!("{EXPORT}, again"));
    let third = key(&slack.post(HELP, CY, EXPORT));
    app.ok(&["poll"]);
    assert!(together(&app, &first, &third) && together(&app, &first, &avatar));
    assert!(show(&app, &second)["cluster"].is_null());

    // Or it would learn from the next line.
    app.ok(&["label", &third, "--category", "bug"]);
    app.ok(&["label", &first, &second, "--category", "noise"]);
    assert!(together(&app, &first, &avatar));
    assert_eq!(cluster_sizes(&app), [2, 2]);
    app.ok(&["undo"]);
    assert_eq!(list(&show(&app, &avatar)["repeats"]).len(), 2);
    assert!(show(&app, &second)["cluster"].is_null());

    app.ok(&["merge", &second, &third]);
    assert_eq!(cluster_sizes(&app), [4; 4]);
    app.ok(&["split", &first]);
    assert_eq!(list(&show(&app, &second)["repeats"]).len(), 2);
    let like_the_merged = key(&slack.post(HELP, ANA, AVATAR));
    app.ok(&["poll"]);
    assert!(together(&app, &second, &like_the_merged));
    app.error(2, &["split", &first]);
    app.error(2, &["merge", &first, &first]);
}

#[test]
fn a_cluster_lists_each_person_who_still_waits_once() {
    let Connected { app, slack, .. } = connect(Via::Token);
    slack.add_channel(OPS, "ops");
    slack.add_user(CY, "Cy");
    app.set("channels", &format!("{HELP} {OPS}"));
    let first = slack.post(HELP, ANA, EXPORT);
    slack.reply(HELP, &first, "U0DEV", "We are looking into the worker logs.");
    slack.reply(HELP, &first, CY, "Same here");
    let bens = format!("{OPS}:{}", slack.post(OPS, BEN, EXPORT_AGAIN));
    slack.post(OPS, ANA, EXPORT);
    slack.post(OPS, Slack::OWNER, EXPORT);
    app.ok(&["poll"]);

    let waiting = |field| column(list(&show(&app, &key(&first))["waiting"]), field);
    assert_eq!(waiting("user_name"), ["Ana", "Cy", "Ben"]);
    assert_eq!(waiting("channel_label"), ["#help", "#help", "#ops"]);
    app.ok(&["resolve", &bens]);
    assert_eq!(waiting("user_name"), ["Ana", "Cy"]);
}

#[test]
fn an_earlier_answer_is_of_any_age_and_never_from_a_more_private_channel() {
    let (app, mut archive) = (App::new(), Archive::default());
    let private = archive.post(LEGAL, 0, ANA, ROTATE);
    archive.reply(BEN, ANSWER);
    archive.reply(ANA, "That did it, thanks!");
    for (at, reply) in [(1, "Same here"), (2, "Which version is that?"), (3, "I'll take a look")] {
        archive.post(HELP, at * DAY, ANA, ROTATE);
        archive.reply(BEN, reply);
    }
    let public = archive.post(HELP, 400 * DAY, CY, ROTATE_AGAIN);
    let inside = archive.post(LEGAL, 401 * DAY, CY, ROTATE_AGAIN);
    archive.import(&app, "T0ACME");

    let earlier = |key: &str| show(&app, key)["earlier_answer"].clone();
    assert_eq!((earlier(&public), earlier(&private)), (Value::Null, Value::Null));
    let answer = earlier(&inside);
    assert_eq!((&answer["key"], &answer["answered_by"]), (&json!(private), &json!("Ben")));
    assert!(text(&answer["gist"]).contains("certs rotate"));
    assert_eq!(answer["permalink"], show(&app, &private)["permalink"]);

    let open = archive.post(OPS, 5 * DAY, ANA, ROTATE);
    archive.reply(BEN, ANSWER);
    archive.import(&app, "T0ACME");
    assert_eq!(earlier(&public)["key"], open);
    app.ok(&["purge", "--channel", "ops", "--yes"]);
    assert_eq!(earlier(&public), Value::Null);
}

#[test]
fn snippets_are_kept_by_name_and_filled_in_for_an_asker() {
    let app = App::new();
    let keys = app.import(&[ROTATE, AVATAR]);
    app.ok(&["snippets", "add", "Logs", "Hi {name}, please send the logs."]);
    app.pipe("Fixed.\n", &["snippets", "add", "fixed", "-"]).exits(0);
    app.pipe("One\rTwo\r\nThree", &["snippets", "edit", "fixed", "-"]).exits(0);
    assert_eq!(app.ok(&["snippets", "show", "fixed"]), "One\nTwo\nThree\n");
    let filled = |key| app.ok(&["snippets", "show", "logs", "--for", key]);
    assert_eq!(filled(&keys[0]), "Hi Ana, please send the logs.\n");
    assert_eq!(filled(&keys[1]), "Hi there, please send the logs.\n");

    app.error(2, &["snippets", "add", "LOGS", "Another"]);
    app.error(2, &["snippets", "add", "blank", " "]);
    app.error(2, &["snippets", "edit", "fixed", "--rename", "logs"]);
    app.ok(&["snippets", "edit", "fixed", "It is fixed.", "--rename", "done"]);
    app.ok(&["snippets", "remove", "logs"]);
    assert_eq!(app.error(1, &["snippets", "remove", "logs"])["code"], "not_found");
    assert_eq!(app.json(&["snippets"]), json!([{"name": "done", "text": "It is fixed."}]));
}

#[test]
fn search_takes_people_channels_states_and_dates() {
    let (mut app, mut archive) = (App::new(), Archive::default());
    let export = archive.post(HELP, 0, ANA, &format!("{EXPORT}: error:timeout"));
    let rotate = archive.post(OPS, DAY, BEN, ROTATE);
    archive.reply(ANA, ANSWER);
    let ticket = archive.post(OPS, 40 * DAY, "B0TRACKER", TICKET);
    archive.import(&app, "T0ACME");
    let keys = [export, rotate, ticket];
    app.set("slack_user_id", BEN);
    app.ok(&["done", &keys[2]]);

    let check = |app: &App, search: &[&str], found: &[usize]| {
        let expected = Vec::from_iter(found.iter().map(|at| keys[*at].clone()));
        assert_eq!(
            column(&app.lines(&[&["search"], search].concat()), "key"),
            expected,
            "{search:?}"
        );
    };
    for (search, found) in [
        ("from:ana", &[0][..]),
        ("from:@ana.diaz,u0ben", &[1, 0]),
        ("from:me", &[1]),
        ("with:ana in:#ops", &[1]),
        ("in:c0help in:ops -is:bot", &[1, 0]),
        ("is:question is:bug is:open -is:done", &[1, 0]),
        ("is:unanswered export", &[0]),
        ("from:ben export", &[]),
        ("after:2025-01-06 before:1 Feb 2025", &[1]),
        ("since:2025-01-06 until:2025-01-07", &[1, 0]),
        ("during:Feb 2025 sparse", &[2]),
        ("error:timeout", &[0]),
        ("\"from:ana\"", &[]),
    ] {
        check(&app, &[search], found);
    }
    check(&app, &["from:Ana Díaz", "export"], &[0]);
    check(&app, &["--", "certificate", "-is:bot"], &[1]);
    app.env.push(("TZ", "XXX10".into()));
    check(&app, &["on:2025-01-06"], &[1]);

    for (status, search, cause) in [
        (2, "from:zed", "nobody called"),
        (1, "in:nowhere", "no channel"),
        (2, "is:shiny", "is:shiny"),
        (2, "on:03/04/2026", "either way"),
        (2, "after:soon", "no date"),
    ] {
        assert!(text(&app.error(status, &["search", search])["message"]).contains(cause));
    }
}

#[test]
fn search_finds_chinese_japanese_and_korean_in_any_width() {
    let app = App::new();
    let keys = app.import(&[
        "导出大型工作区时API超时",
        "ﾊﾟｽﾜｰﾄﾞを変更するとＳＳＯでログインできません",
        "결제를 하면 로그인이 풀립니다",
    ]);
    for (search, found) in [
        ("超时", Some(0)),
        ("工作区　导出", Some(0)),
        ("api", Some(0)),
        ("时超导", None),
        ("パスワード", Some(1)),
        ("ﾛｸﾞｲﾝ sso", Some(1)),
        ("変更 in：help", Some(1)),
        ("결제 로그인", Some(2)),
    ] {
        let expected = Vec::from_iter(found.map(|at: usize| keys[at].clone()));
        assert_eq!(column(&app.lines(&["search", search]), "key"), expected, "{search}");
    }
}
