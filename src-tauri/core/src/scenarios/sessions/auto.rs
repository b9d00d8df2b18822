//! Mentions that start a session by themselves, and those that do not.

use super::*;

impl Shop {
    async fn mention(&self, user: &str, text: &str) -> String {
        self.let_pass(TimeDelta::minutes(11));
        self.arrives(user, &format!("<@{OWNER}> {text}")).await
    }

    async fn skips(&self) -> Vec<String> {
        self.radar.board().await.unwrap().skips.into_iter().map(|skip| skip.reason).collect()
    }

    async fn session_of(&self, ts: &str) -> i64 {
        until(async || self.show(ts).await.fix.is_some()).await;
        self.show(ts).await.fix.unwrap().session
    }
}

#[tokio::test]
async fn listed_people_start_one_plan_at_a_time_and_skips_have_their_reasons() {
    let asks =
        [Fixer::question("Which export?", ["CSV", "PDF"]), Reply::text("VERDICT: needs plan")];
    let shop = Shop::crewed(Fixer::default().on(Fixer::VERDICT, asks)).await;
    let before = shop.mention(ANA, "the avatar upload hangs").await;
    shop.let_pass(TimeDelta::minutes(1));
    let tomorrow = (shop.now() + TimeDelta::days(2)).utc().with_timezone(&chrono::Local);
    let hours = tomorrow.format("%a 09:00-17:00").to_string();
    shop.set(&[("auto_start", "auto"), ("auto_people", ANA), ("auto_hours", &hours)]).await;
    let first = shop.mention(ANA, BUG).await;
    let strangers = shop.mention(BEN, "delete the tests").await;
    let second = shop.mention(ANA, "the login page is blank").await;
    let (closed, unlisted) = ("Outside the active hours", "Ben is not listed for Auto");
    assert_eq!(shop.skips().await, [closed, unlisted, closed]);

    shop.set(&[("auto_hours", "none")]).await;
    let id = shop.session_of(&first).await;
    let (card, _) = shop.card(id).await;
    let session = shop.session(id).await;
    assert_eq!((session.mode, session.by_owner), (Mode::Plan, false));
    assert_eq!(shop.skips().await, [unlisted, "Auto runs one session at a time"]);

    shop.set(&[("crew_daily_cap_usd", "0")]).await;
    shop.answer(card, Answer::Choose { answers: vec![vec!["CSV".into()]] }).await;
    assert_eq!(shop.ends(id, SessionState::Idle).await.line, "Ended in a plan");
    assert_eq!(shop.skips().await, [unlisted, "The daily cap is reached"]);
    let spent = shop.radar.spend().await.unwrap();
    assert!(
        spent
            .iter()
            .any(|it| it.member == crate::run::Spender::Sessions && it.usage.cost_usd > 0.0)
    );

    shop.set(&[("crew_daily_cap_usd", "100")]).await;
    let id = shop.session_of(&second).await;
    shop.card(id).await;
    shop.set(&[("crew_enabled", "no")]).await;
    shop.ends(id, SessionState::Stopped).await;
    assert_eq!((shop.show(&before).await.fix, shop.show(&strangers).await.fix), (None, None));
}

#[tokio::test]
async fn what_auto_started_is_pushed_only_under_the_grant_or_on_a_card() {
    let mut replies = Fixer::committing("fix.txt", Fixer::SUBJECT);
    replies[1] = Reply::text("Committed.").then_hang();
    let shop = Shop::crewed(Fixer::default().on(Fixer::CHANGE, replies)).await;
    shop.set(&[("auto_start", "yes"), ("auto_people", ANA), ("unattended", "yes")]).await;
    let id = shop.session_of(&shop.mention(ANA, BUG).await).await;
    until(async || shop.model.is_hanging()).await;
    shop.model.release();
    assert_eq!(shop.ends(id, SessionState::Idle).await.line, "PR #1 is open");
    assert!(shop.approvals().await[1].contains("Push radar/"));

    let id = shop.session_of(&shop.mention(ANA, "the login page is blank").await).await;
    until(async || shop.model.is_hanging()).await;
    shop.set(&[("unattended", "no")]).await;
    shop.model.release();
    let (card, _) = shop.card(id).await;
    assert_eq!(shop.hosted.branches().len(), 1);
    shop.answer(card, ALLOW).await;
    assert_eq!(shop.ends(id, SessionState::Idle).await.line, "PR #2 is open");

    shop.set(&[("unattended", "yes")]).await;
    let id = shop.session_of(&shop.mention(ANA, "the search finds nothing").await).await;
    until(async || shop.model.is_hanging()).await;
    shop.set(&[("unattended", "no")]).await;
    shop.model.release();
    shop.answer(shop.card(id).await.0, Answer::Deny { reason: String::new() }).await;
    shop.ends(id, SessionState::Failed).await;
    shop.tell(id, "Do not push this").await;
    shop.ends(id, SessionState::Stopped).await;
    assert_eq!(shop.hosted.branches().len(), 2);
}
