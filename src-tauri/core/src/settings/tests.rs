use chrono_tz::Europe::Berlin;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::*;

fn with(key: &str, typed: &str) -> Settings {
    let mut settings = Settings::default();
    settings.set(key, typed).unwrap_or_else(|error| panic!("{key} = {typed:?}: {error}"));
    settings
}

fn accepted() -> Vec<(&'static str, Value, Vec<&'static str>)> {
    vec![
        ("poll_interval_secs", json!(300), vec!["300", "\u{feff} \"300\"\r\n", "5m", "5 Min", ""]),
        ("Poll-Interval-Secs", json!(3600), vec!["3,600", "3 600", "1H", "3600.0"]),
        ("backfill_hours", json!(168), vec!["168", "7d", "1 week"]),
        ("recheck_days", json!(14), vec!["14 days", "2w"]),
        ("recheck_max_per_cycle", json!(0), vec!["0"]),
        ("answer_within_hours", json!(1.5), vec!["1.5", "1,5", "90m", "1h 30m", "1.5h"]),
        (
            "team",
            json!(["U0ANA", "@Ben O'Neil", "@wu"]),
            vec![
                "U0ANA, Ben O'Neil, wu",
                "<@U0ANA|ana> @Ben O'Neil @wu @WU",
                "https://acme.slack.com/team/U0ANA\n- \"Ben O'Neil\" and wu",
            ],
        ),
        ("working_hours", json!("Mon-Fri 09:00-17:00"), vec!["weekdays 9-5"]),
        ("working_hours", json!(""), vec!["24/7", "none"]),
        ("round_the_clock_channels", json!(["#outages"]), vec!["Outages"]),
        ("answer_within_hours", json!(0.0833), vec!["5m"]),
        (
            "answer_within_hours_by_channel",
            json!("#support=1.5, C0123=8"),
            vec![
                "#support=1.5, C0123=8",
                "Support = 1,5; C0123 = 8h;",
                "#support=90m <#C0123|x>=8",
                "#support: 1 h 30 min\r\nC0123: 8\r\n",
                r##"{"#support": 1.5, "C0123": 8}"##,
            ],
        ),
        ("paused", json!(true), vec!["YES", "on", "True", "1"]),
        ("paused", json!(false), vec!["no", "Off", ""]),
        ("notify", json!(["urgent", "mention"]), vec!["Mentions; urgent, urgent"]),
        ("notify", json!([]), vec!["", "None", "[]", "off"]),
        ("notify", json!(NoticeKind::ALL), vec!["ALL", "default"]),
        (
            "quiet_hours",
            json!("22:00-07:00"),
            vec!["22:00-07:00", "10pm–7am", "22-7", "from 10 P.M. to 7:00 a.m.", "2200 - 0700"],
        ),
        ("quiet_hours", json!("00:00-12:30"), vec!["midnight-12.30pm", "24:00-12:30"]),
        ("quiet_hours", json!(""), vec!["", "none"]),
        ("shortcut", json!("Ctrl+Shift+F9"), vec!["'shift-control-f9'\n"]),
        ("shortcut", json!("Ctrl+Alt+R"), vec![""]),
        ("shortcut", json!("off"), vec!["Off", "none"]),
        ("digest_destination", json!("self_dm"), vec!["Self DM", "self-dm"]),
        ("digest_schedule", json!("30 9 * * MON-FRI"), vec!["'30  9 * * MON–FRI'\n"]),
        ("digest_schedule", json!(""), vec!["", "never"]),
        (
            "channels",
            json!(["C0123ABCD", "#general", "#質問"]),
            vec![
                "C0123ABCD, #general, #質問",
                "\u{feff}c0123abcd;GENERAL;;質問\r\n\r\n#General\r\n",
                "- <#C0123ABCD|the desk>\n- general\n- ＃質問",
                "https://acme.slack.com/archives/C0123ABCD/p1734193354561659?cid=C9 general，質問",
                "app.slack.com/client/T01/C0123ABCD\t\"general\"\t'質問'",
                "[#desk, new](https://acme.slack.com/archives/C0123ABCD) general 質問.",
                "slack://channel?team=T01&id=C0123ABCD general 質問",
                r##"["#C0123ABCD", "#general", "\u8cea\u554f"]"##,
                "\"C0123ABCD\",\"general\",\"質問\"",
            ],
        ),
        ("channels", json!(["#dev2024ops", "#c0123abcd"]), vec!["dev2024ops #c0123abcd"]),
        ("channels", json!(["CBRKXQPJA", "<#CHELP>"]), vec!["CBRKXQPJA <#CHELP|help>"]),
        (
            "workspace_url",
            json!("https://acme.slack.com"),
            vec!["acme.slack.com", "Acme", "http://ACME.slack.com/archives/C1"],
        ),
        (
            "slack_user_id",
            json!("U0123AB"),
            vec!["u0123ab", "<@U0123AB|me>", "https://acme.slack.com/team/U0123AB/"],
        ),
        ("slack_login", json!("jdoe"), vec!["@jdoe\n"]),
        ("slack_api_url", json!("http://127.0.0.1:9/api"), vec!["http://127.0.0.1:9/api/"]),
        ("slack_api_url", json!("http://[::1]:9"), vec!["http://[::1]:9"]),
        ("slack_api_url", json!("https://slack-gov.com/api"), vec!["slack-gov.com/api"]),
        ("slack_mcp_command", json!("slack-mcp"), vec!["\"slack-mcp\""]),
        (
            "slack_mcp_args",
            json!(["--tools", "a,b", "3"]),
            vec![r#"["--tools", "a,b", 3]"#, "--tools a,b 3", "--tools, a,b, 3"],
        ),
        ("slack_mcp_args", json!(["-y", "server"]), vec!["-y,server", "-y\r\nserver\r\n"]),
        ("crew_runtime", json!("claude"), vec!["Claude", "Claude Code"]),
        ("crew_runtime", json!("none"), vec!["off", ""]),
        ("model", json!("hf.co/Qwen/Qwen3-8B:Q4_K_M"), vec!["`hf.co/Qwen/Qwen3-8B:Q4_K_M`\n"]),
        ("model_provider", json!("openrouter"), vec!["OpenRouter", "open router"]),
        ("model_provider", json!("compatible"), vec!["OpenAI-compatible"]),
        ("model_tools", json!("no"), vec!["False", "no"]),
        ("model_price", json!("0.15/0.6"), vec!["0.15/0.60", "$0.15 / $0.60", "0,15/0,6"]),
        ("model_price", json!("0/0"), vec!["Free", "0"]),
        (
            "model_api_url",
            json!("http://192.168.1.9:1234/v1"),
            vec!["192.168.1.9:1234/v1/", "http://192.168.1.9:1234/v1/chat/completions"],
        ),
        ("crew_daily_cap_usd", json!(2.5), vec!["$2.50", "2,50", "2.5 USD", "2,50 $"]),
        ("crew_daily_cap_usd", json!(5), vec!["5", ""]),
        (
            "repositories",
            json!(["acme/api", "#web=acme/site", "<#CHELP>=acme/docs"]),
            vec![
                "acme/api, #web=acme/site, <#CHELP|help>=acme/docs",
                "https://github.com/Acme/API\r\nWeb = acme/site;\r\n<#CHELP>: acme/docs acme/api",
            ],
        ),
        ("no_model_channels", json!(["#hr", "C0123ABCD"]), vec!["HR; C0123ABCD"]),
        ("prompt_lead", json!(" \"Be brief.\"\n"), vec!["\u{feff} \"Be brief.\"\n"]),
    ]
}

#[test]
fn values_as_people_type_them_give_the_clean_value() {
    for (key, value, spellings) in accepted() {
        for typed in spellings {
            assert_eq!(with(key, typed).get(key).unwrap().value, value, "{key} = {typed:?}");
        }
    }
}

#[test]
fn what_get_gives_and_what_is_stored_read_back_the_same() {
    for (key, value, spellings) in accepted() {
        let mut settings = with(key, spellings[0]);
        assert_eq!(Settings::from_stored(settings.to_stored()).list(), settings.list(), "{key}");
        assert_eq!(with(key, &as_typed(&value)).get(key).unwrap().value, value, "{key}");
        if let Some(list) = value.as_array() {
            settings.set(key, &list.iter().map(as_typed).collect::<Vec<_>>().join(",")).unwrap();
            assert_eq!(settings.get(key).unwrap().value, value, "{key}");
        }
    }
}

#[test]
fn a_refusal_names_its_cause_and_changes_nothing() {
    let too_many = (0..201).map(|n| format!("#room-{n} ")).collect::<String>();
    let too_long = "a ".repeat(40_000);
    for (key, typed, cause) in [
        ("poll_interval_secs", "59", "too little"),
        ("poll_interval_secs", "2h", "too much"),
        ("poll_interval_secs", "often", "not a number"),
        ("backfill_hours", "-1", "too little"),
        ("backfill_hours", "1.000", "thousands or decimals"),
        ("backfill_hours", "90m", "whole number of hours"),
        ("recheck_max_per_cycle", "5m", "not a number"),
        ("team", "ana@acme.test", "e-mail address"),
        ("team", "<!subteam^S0CALL>", "user group"),
        ("team", "#support", "not a person's"),
        ("working_hours", "Mon-Fri", "both days and times"),
        ("answer_within_hours", "NaN", "not a number"),
        ("answer_within_hours", "1,500", "thousands or decimals"),
        ("answer_within_hours_by_channel", "#support", "has no hours"),
        ("answer_within_hours_by_channel", "#a=1, a=2", "#a is named twice"),
        ("answer_within_hours_by_channel", "#a=1, #b", "not a number"),
        ("paused", "maybe", "neither yes nor no"),
        ("notify", "urgent, pager", "\"pager\""),
        ("notify", "news", "\"news\""),
        ("quiet_hours", "22:00", "a start and an end"),
        ("quiet_hours", "25:00-07:00", "not a time"),
        ("quiet_hours", "10-7am", "one time only"),
        ("quiet_hours", "7-07:00", "starts when it ends"),
        ("digest_destination", "#general", "not one of"),
        ("digest_schedule", "16:00", "five fields"),
        ("digest_schedule", "0 25 * * *", "not cron"),
        ("digest_schedule", "0 9 30 2 *", "never comes"),
        ("channels", "#ok, @somebody", "\"@somebody\""),
        ("channels", "https://app.slack.com/client/T01/dms", "not a link"),
        ("channels", &too_many, "more than 200"),
        ("channels", &too_long, "64 KB"),
        ("workspace_url", "https://app.slack.com/client/T01", "every workspace"),
        ("slack_user_id", "ursula", "not a member id"),
        ("slack_api_url", "http://slack.example/api", "https"),
        ("slack_api_url", "http://127.0.0.1.example/api", "https"),
        ("slack_mcp_command", "npx slack-mcp-server", "command line"),
        ("slack_mcp_command", "/usr/bin/server --stdio", "command line"),
        ("slack_mcp_args", "[\"a\",", "not a JSON list"),
        ("slack_mcp_args", "--name \"a b\"", "where each argument ends"),
        ("slack_token", "********", "mask"),
        ("model", "Claude Sonnet", "not a model's id"),
        ("model_api_url", "http://models.example/v1", "https"),
        ("model_api_url", "http://10.0.0.1.example/v1", "https"),
        ("model_price", "3", "not two prices"),
        ("model_price", "-3/15", "too little"),
        ("crew_daily_cap_usd", "5€", "not a number"),
        ("repositories", "#web", "not a repository"),
        ("repositories", "acme/api <#C0123ABCD>", "has no repository"),
        ("model_fallbacks", r#"[{"model": "llama3"}]"#, "who serves it"),
        ("model_fallbacks", r#"[{"model": "gpt-5", "key": "1"}]"#, "entry 1, \"key\""),
        ("model_fallbacks", r#"[{"provider": "openai"}]"#, "no model is named"),
    ] {
        let mut settings = Settings::default();
        let error = settings.set(key, typed).expect_err(typed);
        assert_eq!(error.code, Code::BadSetting);
        assert!(error.message.contains(key) && error.message.contains(cause), "{error}");
        assert!(settings.to_stored().is_empty(), "{key}");
    }
}

#[test]
fn a_refusal_never_echoes_a_secret() {
    for (key, typed) in [
        ("slack_token", "xapp-1-hush"),
        ("slack_token", "xoxd-hush"),
        ("slack_token", "hush hush"),
        ("slack_cookie", "xoxc-hush"),
        ("slack_cookie", "a=hush;b=hush"),
        ("slack_mcp_env", "{\"A\": hush}"),
        ("slack_mcp_env", "[\"hush\"]"),
        ("slack_mcp_env", "{\"A\": [\"hush\"]}"),
        ("slack_mcp_env", "hush"),
        ("slack_api_url", "https://me:hush@slack.example"),
        ("slack_mcp_command", "server --token hush"),
        ("channels", "#general xoxp-hush"),
        ("slack_login", "xoxp-hush"),
        ("model", "sk-hush"),
        ("model_api_key", "xoxp-hush"),
        ("model_fallbacks", r#"[{"model": "gpt-5", "api_key": "hush hush"}]"#),
        ("model_fallbacks", r#"["hush"]"#),
    ] {
        let error = Settings::default().set(key, typed).expect_err(typed);
        assert!(!error.to_string().contains("hush"), "{error}");
    }
}

#[test]
fn secrets_are_found_in_what_was_pasted_and_survive_their_mask() {
    let mut settings = with("slack_token", "Authorization: Bearer xoxp-hush\n");
    settings.set("slack_cookie", "Cookie: b=1; d=xoxd-hush%2F; d-s=2").unwrap();
    settings.set("slack_mcp_env", "# mine\nexport TOKEN=\"hush=1\"\r\nPORT=1").unwrap();
    assert!(!format!("{:?} {settings:?}", settings.list()).contains("hush"));

    for setting in settings.list() {
        settings.set(&setting.key, &as_typed(&setting.value)).unwrap();
    }
    settings.set("slack_mcp_env", r#"{"TOKEN": "********", "PORT": 2}"#).unwrap();

    let connection = Settings::from_stored(settings.to_stored()).connection;
    assert_eq!(connection.slack_token.unwrap().expose_secret(), "xoxp-hush");
    assert_eq!(connection.slack_cookie.unwrap().expose_secret(), "xoxd-hush%2F");
    assert_eq!(connection.slack_mcp_env["TOKEN"].expose_secret(), "hush=1");
    assert_eq!(connection.slack_mcp_env["PORT"].expose_secret(), "2");
}

#[test]
fn an_unknown_key_suggests_the_nearest() {
    for (typed, hint) in [
        ("chanels", "Did you mean channels?"),
        ("token", "Did you mean slack_token?"),
        ("poll_interval", "Did you mean poll_interval_secs?"),
        ("wallpaper", "`slack-radar config get` lists them all."),
    ] {
        assert_eq!(Settings::default().get(typed).unwrap_err().hint, hint);
    }
}

#[test]
fn only_what_was_set_is_stored_and_another_versions_keys_are_kept() {
    let stored = json!({"pager_key": "hush", "recheck_days": 90, "backfill_hours": 1});
    let mut settings = Settings::from_stored(stored.as_object().unwrap().clone());
    assert_eq!(settings.recheck_days, 7);
    assert!(!format!("{settings:?}").contains("hush"));

    settings.set("backfill_hours", "").unwrap();
    settings.set("poll_interval_secs", "300").unwrap();
    settings.paused = true;
    assert_eq!(
        Value::Object(settings.to_stored()),
        json!({"pager_key": "hush", "recheck_days": 90, "poll_interval_secs": 300, "paused": true})
    );
}

#[test]
fn a_source_is_the_same_whatever_its_channels() {
    let settings = with("slack_token", "xoxp-1");
    assert!(settings.connection.has_source() && !Connection::default().has_source());
    for (key, typed, same) in [
        ("channels", "#a", true),
        ("slack_token", "xoxp-2", false),
        ("slack_mcp_env", "A=1", false),
    ] {
        let mut changed = settings.clone();
        changed.set(key, typed).unwrap();
        assert_eq!(changed.connection.same_source(&settings.connection), same, "{key}");
    }
}

#[test]
fn a_channel_has_its_own_time_to_answer_by_name_or_id() {
    let settings = with("answer_within_hours_by_channel", "#support=0.5, C0123=8");
    let minutes = |id, name| settings.answer_within(&ChannelId::new(id), name).num_minutes();
    assert_eq!(
        [minutes("C1", "Support"), minutes("C0123", "a"), minutes("C2", "b")],
        [30, 480, 240]
    );
}

#[test]
fn quiet_hours_run_over_midnight_and_end_on_the_minute() {
    let quiet = |hours, time: &str| with("quiet_hours", hours).is_quiet_at(time.parse().unwrap());
    for (time, at_night, at_lunch) in [
        ("21:59", false, false),
        ("22:00", true, false),
        ("06:59", true, false),
        ("07:00", false, false),
        ("12:30", false, true),
    ] {
        assert_eq!((quiet("22-7", time), quiet("12-13", time)), (at_night, at_lunch), "{time}");
    }
}

#[test]
fn the_digest_keeps_its_local_time_and_comes_once_across_daylight_saving() {
    for (schedule, after, next) in [
        ("0 16 * * 1-5", "2026-03-27T15:00:00.5Z", "2026-03-30T14:00:00Z"),
        // 02:30 does not happen on 29 March, and happens twice on 25 October.
        ("30 2,14 * * *", "2026-03-28T20:00:00Z", "2026-03-29T01:00:00Z"),
        ("30 2,14 * * *", "2026-10-24T20:00:00Z", "2026-10-25T00:30:00Z"),
        ("30 2,14 * * *", "2026-10-25T00:30:00Z", "2026-10-25T13:30:00Z"),
    ] {
        let after = chrono::DateTime::parse_from_rfc3339(after).unwrap().into();
        let found = Schedule::parse(schedule).unwrap().next(after, &Berlin).unwrap();
        assert_eq!(found, chrono::DateTime::parse_from_rfc3339(next).unwrap().into(), "{next}");
    }
    assert_eq!(with("digest_schedule", "").next_digest(Time::now()), None);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_is_accepted_is_still_there_after_a_restart(
        key in 0..KEYS.len(),
        typed in r#"[CUacdhm0-2#@<>|=:,. "'/é-]{0,9}"#,
    ) {
        let mut settings = Settings::default();
        if settings.set(KEYS[key].name, &typed).is_ok() {
            prop_assert_eq!(Settings::from_stored(settings.to_stored()).list(), settings.list());
        }
    }
}

#[test]
fn each_workspace_has_its_own_source_and_shares_the_rest() {
    let mut settings = with("slack_token", "xoxp-1");
    settings.set_in(" Open Source ", "slack_token", "xoxp-2").unwrap();
    settings.set_in("open-source", "channels", "#help").unwrap();
    for (workspace, key) in [("open-source", "paused"), ("../up", "channels")] {
        assert_eq!(settings.set_in(workspace, key, "yes").unwrap_err().code, Code::BadSetting);
    }
    let mut stored = settings.to_stored();
    assert_eq!(
        stored["workspaces"],
        json!({"open-source": {"slack_token": "xoxp-2", "channels": ["#help"]}})
    );

    stored["workspaces"]["open-source"]["from_a_newer_version"] = 1.into();
    let mut settings = Settings::from_stored(stored.clone());
    assert_eq!(settings.to_stored(), stored);
    settings.remove("open-source");
    assert_eq!(Value::Object(settings.to_stored()), json!({"slack_token": "xoxp-1"}));
}
