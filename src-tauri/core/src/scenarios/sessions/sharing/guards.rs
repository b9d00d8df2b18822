//! What a share must not lead to.

use super::*;

#[tokio::test]
async fn a_private_channels_session_is_shared_nowhere_else_and_a_refusal_posts_nothing() {
    let shop = shop(Fixer::default()).await;
    shop.slack.add_channel_raw(json!({"id": "C0SECRET", "name": "merger", "is_private": true}));
    shop.set(&[("channels", "C0HELP C0SECRET")]).await;
    let ts = shop.slack.post("C0SECRET", BEN, BUG);
    shop.poll().await;
    let request = DispatchRequest {
        keys: vec![format!("C0SECRET:{ts}").parse().unwrap()],
        repo: None,
        mode: None,
    };
    let id = Some(shop.radar.dispatch_fix(request).await.unwrap().id);
    let start = |task: &str, repo: &str| SharedSession::Start {
        task: task.into(),
        repo: Some(repo.into()),
        mode: None,
    };
    for (place, session, code) in [
        ("#help", SharedSession::Join { id }, Code::NotAllowed),
        ("@Ben", SharedSession::Join { id }, Code::NotAllowed),
        ("#nosuch", SharedSession::Join { id }, Code::UnknownChannel),
        ("#help", SharedSession::Resume, Code::BadRequest),
        ("#help", start("", REPOSITORY), Code::BadRequest),
        ("#help", start("Mend it", "acme/uncloned"), Code::NotSetUp),
    ] {
        assert_eq!(shop.try_share(place, session, &[]).await.unwrap_err().code, code, "{place}");
    }
    assert_eq!((shop.slack.posts(), shop.grants().await), (vec![], vec![]));
    assert_eq!(
        shop.try_share("@me", SharedSession::Join { id }, &[]).await.unwrap().channel.as_str(),
        Slack::SELF_DM
    );
}

#[tokio::test]
async fn what_it_has_heard_in_a_dm_keeps_it_out_of_channels() {
    let shop = shop(Fixer::default()).await;
    let (ts, id) = shop.shared(Mode::Ask, &[]).await;
    shop.radar.revoke_grant(RevokeRequest { id: None }).await.unwrap();
    let start = SharedSession::Start { task: String::new(), repo: None, mode: None };
    assert!(
        shop.try_share(&key(&ts).to_string(), start, &[])
            .await
            .unwrap_err()
            .message
            .contains("already")
    );

    let dm = shop
        .try_share("@Ben", SharedSession::Join { id: Some(id) }, &["Ben"])
        .await
        .unwrap()
        .thread
        .unwrap();
    shop.slack.reply(dm.channel.as_str(), &dm.ts.to_string(), BEN, "Between us");
    until(async || shop.model.has_seen("Between us")).await;
    shop.radar.revoke_grant(RevokeRequest { id: None }).await.unwrap();
    let refusal =
        shop.try_share("#help", SharedSession::Join { id: Some(id) }, &[]).await.unwrap_err();
    assert_eq!(refusal.code, Code::NotAllowed);
}

#[tokio::test]
async fn who_is_locked_out_stays_out_and_a_colleague_does_not_make_autos_session_the_owners() {
    let shop = shop(Fixer::default().on("Take long", [Reply::text("At last.").then_hang()])).await;
    shop.go_live().await;
    let (ts, id) = shop.shared(Mode::Ask, &["Ana", "Ben"]).await;
    let ledger = &shop.radar.engine().ledger;
    shop.set(&[("crew_enabled", "yes")]).await;
    rusqlite::Connection::open(shop.radar.engine().home.join("ledger.db"))
        .unwrap()
        .execute("UPDATE sessions SET by_owner = 0", [])
        .unwrap();
    shop.writes(&ts, ANA, "Take long").await;
    until(async || shop.model.is_hanging()).await;
    assert!(!shop.session(id).await.by_owner);

    for (user, text) in
        [(ANA, "Use tabs"), (BEN, "Use spaces"), (OWNER, "/open"), (OWNER, "/lock <@U0BEN>")]
    {
        shop.writes(&ts, user, text).await;
    }
    let access = AccessChoice { open: true, people: vec![], observe: false };
    let grant = shop
        .radar
        .set_access(AccessRequest { grant: shop.grants().await[0].id, access })
        .await
        .unwrap();
    assert_eq!(grant.share.unwrap().access_line, "Open to all but Ben");
    shop.writes(&ts, BEN, "Let me in").await;
    shop.model.release();
    shop.ends(id, SessionState::Idle).await;
    assert_eq!(
        ["Use tabs", "Use spaces", "Let me in"].map(|it| shop.model.has_seen(it)),
        [true, false, false]
    );

    // Nor does a later sweep of the thread bring his words.
    shop.radar.revoke_grant(RevokeRequest { id: None }).await.unwrap();
    shop.replies(&ts, CY, "Afterwards").await;
    let news = ledger.follow_ups(&key(&ts), key(&ts).ts).unwrap().messages;
    assert_eq!(Vec::from_iter(news.iter().map(|it| &it["text"])), ["Afterwards"]);
}
