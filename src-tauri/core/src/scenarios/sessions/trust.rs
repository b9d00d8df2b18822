//! The Unattended grant, the gate within it, and what is kept from sessions.

use super::*;
use crate::session::{Level, Risk};

impl Shop {
    /// With the crew on a model of its own, which has nothing to say.
    pub(super) async fn crewed(fixer: Fixer) -> Self {
        let shop = Self::new(fixer).await;
        shop.set(&[("crew_enabled", "yes"), ("crew_daily_cap_usd", "100")]).await;
        shop
    }

    async fn risk(&self, id: i64) -> (i64, Risk) {
        match self.card(id).await {
            (card, Asks::Permission { risk, .. }) => (card, risk),
            other => panic!("{other:?}"),
        }
    }
}

fn running(commands: &[&str]) -> Fixer {
    let replies: Vec<Reply> = commands.iter().map(|command| Fixer::shell(command)).collect();
    Fixer::default().on(Fixer::CHANGE, replies)
}

#[tokio::test]
async fn an_unattended_fix_finishes_and_each_approval_is_logged() {
    let mut replies = vec![Fixer::shell("cat export.py"), Fixer::shell("sh -n /dev/null 2>&1")];
    replies.extend(Fixer::committing("fix.txt", Fixer::SUBJECT));
    let shop = Shop::crewed(Fixer::default().on(Fixer::CHANGE, replies)).await;
    shop.set(&[("unattended", "yes"), ("build_commands", "acme/app=sh -n /dev/null")]).await;
    let ts = shop.handed_off(BUG).await;
    let hook = shop.hosted.clone.join(".git/hooks/pre-push");
    std::os::unix::fs::symlink("/bin/false", hook).unwrap();
    let id = shop.dispatch(&ts, Mode::Ask).await;
    assert_eq!(shop.ends(id, SessionState::Idle).await.line, "PR #1 is open");
    let approvals = shop.approvals().await;
    assert_eq!((approvals.len(), shop.cards(id).await.len()), (3, 0), "{approvals:?}");
    assert!(approvals[0].contains("cat export.py (green"), "{approvals:?}");
    let variables = shop.claude.variables();
    assert_eq!(variables[session::IN_A_SESSION], "1");
    assert!(variables.values().all(|it| !it.contains(Slack::TOKEN) && !it.contains(GitHub::TOKEN)));
}

#[tokio::test]
async fn the_grant_ends_with_either_switch_and_lapses_without_a_poll() {
    let touches = ["touch a", "touch b", "touch c", "touch d", "touch e"];
    let replies: Vec<_> = touches.map(|command| Fixer::shell(command).then_hang()).into();
    let shop = Shop::crewed(Fixer::default().on(Fixer::CHANGE, replies)).await;
    let ts = shop.handed_off(BUG).await;
    shop.set(&[("unattended", "yes"), ("paused", "yes")]).await;
    let id = shop.dispatch(&ts, Mode::Ask).await;
    let next_meets = async |meanwhile: &[(&str, &str)], minutes, is_approved| {
        until(async || shop.model.is_hanging()).await;
        shop.set(meanwhile).await;
        shop.let_pass(TimeDelta::minutes(minutes));
        let before = shop.approvals().await.len();
        assert_eq!(shop.overview().await.sessions.granted_until.is_some(), is_approved);
        shop.model.release();
        match is_approved {
            true => until(async || shop.approvals().await.len() == before + 1).await,
            false => {
                shop.answer(shop.card(id).await.0, Answer::Deny { reason: String::new() }).await
            }
        }
    };
    next_meets(&[], 14, true).await;
    next_meets(&[], 1, false).await;
    shop.poll().await;
    next_meets(&[], 0, true).await;
    next_meets(&[("unattended", "no")], 0, false).await;
    shop.set(&[("unattended", "yes")]).await;
    next_meets(&[("crew_enabled", "no")], 0, false).await;
    let worktree =
        std::path::PathBuf::from(shop.ends(id, SessionState::Failed).await.worktree.unwrap());
    let made = ["a", "b", "c", "d", "e"].map(|name| worktree.join(name).exists());
    assert_eq!(made, [true, false, true, false, false]);
}

#[tokio::test]
async fn red_needs_a_card_and_a_host_is_remembered_for_the_session() {
    let shop = Shop::crewed(Fixer::default()).await;
    let fetch = format!("curl -s {}/notes", shop.model.url());
    shop.model
        .script(running(&["cat ../../ledger.db", &fetch, &fetch, "frobnicate --all"]).script());
    shop.set(&[("unattended", "yes")]).await;
    let id = shop.dispatch(&shop.handed_off(BUG).await, Mode::Ask).await;
    let (card, risk) = shop.risk(id).await;
    assert_eq!((risk.level, risk.is_unknown), (Level::Red, false));
    shop.answer(card, Answer::Deny { reason: String::new() }).await;
    let (card, risk) = shop.risk(id).await;
    assert_eq!((risk.level, risk.hosts.len()), (Level::Green, 1), "{risk:?}");
    shop.answer(card, Answer::Allow { remember_hosts: true, mode: None }).await;
    assert!(shop.risk(id).await.1.is_unknown);
    assert_eq!((shop.cards(id).await.len(), shop.approvals().await.len()), (3, 0));
}

#[tokio::test]
async fn a_model_judges_only_what_is_not_understood_and_its_failure_is_red() {
    let shop = Shop::crewed(Fixer::default()).await;
    let fixer = running(&["frobnicate --list", "frobnicate --all", "cat ../../ledger.db"]);
    shop.model.script(move |request| match request.contains("You judge one tool call") {
        true if request.contains("--all") => Reply::error(400, "No."),
        true => Reply::json(json!({"level": "green", "network": false, "reason": "It lists."})),
        false => fixer.answer(request),
    });
    let rules = "frobnicate is our linter";
    shop.set(&[("unattended", "yes"), ("gate_model", "yes"), ("gate_rules", rules)]).await;
    let id = shop.dispatch(&shop.handed_off(BUG).await, Mode::Ask).await;
    let (card, risk) = shop.risk(id).await;
    assert!(risk.level == Level::Red && risk.reason.contains("model failed"), "{risk:?}");
    assert!(shop.approvals().await[0].contains("It lists.") && shop.model.has_seen(rules));
    shop.answer(card, Answer::Deny { reason: String::new() }).await;
    assert_eq!(shop.risk(id).await.1.level, Level::Red);
    assert!(!shop.model.requests().iter().any(|it| it.contains(rules) && it.contains("ledger.db")));
}

#[tokio::test]
async fn withholding_a_channel_stops_its_session_and_purging_takes_its_words() {
    let secret = ["xoxb", "1234567890", "abcdefghijklmnopqrstuvwx"].join("-");
    let shop = Shop::new(running(&[&format!("echo {secret}")])).await;
    let ts = shop.handed_off(BUG).await;
    let id = shop.dispatch(&ts, Mode::Ask).await;
    assert!(shop.risk(id).await.1.reason.contains("is hidden here"));
    assert!(!json!(shop.transcript(id).await).to_string().contains(&secret));

    shop.set(&[("no_model_channels", HELP)]).await;
    shop.ends(id, SessionState::Stopped).await;
    let asked = shop.model.requests().len();
    shop.resume(id).await;
    assert_eq!(shop.ends(id, SessionState::Failed).await.problem.unwrap().code, Code::NotAllowed);
    let again = DispatchRequest { keys: vec![key(&ts)], ..Default::default() };
    assert_eq!(shop.radar.dispatch_fix(again).await.unwrap_err().code, Code::NotAllowed);
    assert_eq!(shop.model.requests().len(), asked);

    let purge = PurgeRequest { channel: vec![HELP.into()], confirm: true, ..Default::default() };
    shop.radar.purge(purge).await.unwrap();
    until(async || shop.radar.sessions().await.unwrap().is_empty()).await;
    assert_eq!((shop.transcript(id).await.entries, shop.hosted.worktrees()), (vec![], 0));
    assert_eq!(
        shop.radar.resume_session(SessionRequest { id }).await.unwrap_err().code,
        Code::NotAllowed
    );
}

#[tokio::test]
async fn a_quoted_repeat_is_withheld_and_purged_too() {
    let shop = Shop::new(Fixer::default()).await;
    shop.slack.add_channel("C0OTHER", "other");
    shop.set(&[("channels", "C0HELP C0OTHER")]).await;
    let repeat = shop.slack.post("C0OTHER", BEN, "Our Zanzibar report dies too");
    let ts = shop.handed_off(BUG).await;
    let keys = vec![key(&ts), format!("C0OTHER:{repeat}").parse().unwrap()];
    shop.radar.merge(KeysRequest { keys }).await.unwrap();
    let id = shop.dispatch(&ts, Mode::Ask).await;
    shop.card(id).await;
    assert!(shop.model.has_seen("Zanzibar"));

    shop.set(&[("no_model_channels", "C0OTHER")]).await;
    shop.ends(id, SessionState::Stopped).await;
    shop.resume(id).await;
    assert_eq!(shop.ends(id, SessionState::Failed).await.problem.unwrap().code, Code::NotAllowed);

    let purge =
        PurgeRequest { channel: vec!["C0OTHER".into()], confirm: true, ..Default::default() };
    shop.radar.purge(purge).await.unwrap();
    let transcript = json!(shop.transcript(id).await).to_string();
    assert!(transcript.contains(BUG) && !transcript.contains("Zanzibar"));
}
