//! What a session asks, and how it is stopped and taken up again.

use super::*;
use crate::settings::NoticeKind;

#[tokio::test]
async fn a_card_heads_the_board_notifies_once_and_carries_the_owners_reason() {
    let shop = Shop::new(Fixer::default()).await;
    shop.arrives(BEN, OUTAGE).await;
    let ts = shop.handed_off(BUG).await;
    shop.act(&ts, Action::Resolve).await;
    let count = shop.count().await;
    let id = shop.dispatch(&ts, Mode::Ask).await;
    let (card, asks) = shop.card(id).await;
    let Asks::Permission { call, risk } = asks else { panic!("{asks:?}") };
    assert!(
        call.subject.contains("git commit") && risk.level == session::Level::Yellow,
        "{risk:?}"
    );
    let first = shop.needs().await.remove(0);
    assert_eq!(
        (first.key, first.action, shop.count().await),
        (key(&ts), Button::Answer, count + 1)
    );

    let of_cards = || {
        let notices = shop.notices.lock().unwrap();
        notices
            .iter()
            .filter(|it| it.kind == NoticeKind::Card)
            .map(|it| it.target.clone())
            .collect::<Vec<_>>()
    };
    until(async || !of_cards().is_empty()).await;
    let unfit = AnswerRequest { card, answer: Answer::Choose { answers: vec![] } };
    assert_eq!(shop.radar.answer_card(unfit).await.unwrap_err().code, Code::BadRequest);
    shop.answer(card, Answer::Deny { reason: "Not before the release".into() }).await;
    let second = shop.radar.answer_card(AnswerRequest { card, answer: ALLOW }).await;
    assert_eq!(second.unwrap_err().code, Code::Stale);
    assert_eq!(shop.ends(id, SessionState::Idle).await.line, "Ended with no change");
    assert!(shop.model.has_seen("Not before the release"));
    assert_eq!(of_cards(), [Target::Card { session: id, card }]);
    assert_eq!((shop.count().await, shop.hosted.branches().len()), (count, 0));
}

#[tokio::test]
async fn a_card_is_denied_after_two_hours() {
    let shop = Shop::new(Fixer::default()).await;
    let id = shop.dispatch(&shop.handed_off(BUG).await, Mode::Ask).await;
    shop.card(id).await;
    shop.let_pass(TimeDelta::minutes(119));
    shop.poll().await;
    assert_eq!(shop.cards(id).await[0].1.state, CardState::Open);
    shop.let_pass(TimeDelta::minutes(1));
    shop.poll().await;
    until(async || shop.cards(id).await[0].1.state == CardState::Expired).await;
    shop.ends(id, SessionState::Idle).await;
    assert!(
        shop.model.has_seen("did not answer within two hours") && shop.hosted.branches().is_empty()
    );
}

#[tokio::test]
async fn stop_cancels_the_card_and_holds_the_work_until_resume() {
    let shop =
        Shop::new(Fixer::default().on("Explain it", [Reply::text("It is the buffer.")])).await;
    let id = shop.dispatch(&shop.handed_off(BUG).await, Mode::Ask).await;
    shop.card(id).await;
    shop.radar.stop_session(SessionRequest { id }).await.unwrap();
    assert_eq!(shop.cards(id).await[0].1.state, CardState::Cancelled);
    until(async || !shop.claude.is_running()).await;

    shop.tell(id, "Explain it first").await;
    let Transcript { revision, .. } = shop.transcript(id).await;
    shop.ends(id, SessionState::Stopped).await;
    let news =
        shop.radar.transcript(TranscriptRequest { id, since: revision }).await.unwrap().entries;
    assert_eq!(news[0].said, session::Said::Agent { text: "It is the buffer.".into() });
    shop.radar.read_session(ReadRequest { id, until: news[0].id }).await.unwrap();
    assert_eq!(shop.session(id).await.unread, 0);

    // With its conversation gone, the agent must get the task again.
    std::fs::remove_dir_all(shop.claude.home().join(".claude/projects")).unwrap();
    let tune =
        TuneRequest { id, mode: Mode::Full, model: Some("claude-haiku-4-5".into()), effort: None };
    shop.radar.tune_session(tune).await.unwrap();
    shop.resume(id).await;
    assert_eq!(shop.ends(id, SessionState::Idle).await.line, "PR #1 is open");
    let last = shop.model.requests().into_iter().rfind(Fixer::is_for).unwrap();
    assert!(
        last.model.contains("haiku") && last.contains(BUG) && !last.contains("Explain it first")
    );
}

#[tokio::test]
async fn editing_freely_asks_for_commands_and_for_what_is_outside() {
    let write =
        |path: &str| Reply::call("Write", json!({"file_path": path, "content": "mended\n"}));
    let mut replies = vec![write("new.txt"), write("../outside.txt")];
    replies.extend(Fixer::committing("new.txt", Fixer::SUBJECT));
    let shop = Shop::new(Fixer::default().on(Fixer::CHANGE, replies)).await;
    let id = shop.dispatch(&shop.handed_off(BUG).await, Mode::Edit).await;
    for (subject, answer) in
        [("outside.txt", Answer::Deny { reason: String::new() }), ("git commit", ALLOW)]
    {
        let (card, asks) = shop.card(id).await;
        assert!(
            matches!(&asks, Asks::Permission { call, .. } if call.subject.contains(subject)),
            "{asks:?}"
        );
        shop.answer(card, answer).await;
    }
    let session = shop.ends(id, SessionState::Idle).await;
    assert!(!std::path::Path::new(&session.worktree.unwrap()).join("../outside.txt").exists());
    let has_diff = |it: &Entry| matches!(&it.said, session::Said::Tool { call } if call.diffs.iter().any(|it| it.path == "new.txt" && it.new == "mended\n"));
    assert!(shop.transcript(id).await.entries.iter().any(has_diff));
}
