//! A session in a Slack thread, with the real Claude Code and a loopback WebSocket.

mod guards;

use radar_fakes::Post as Posted;

use super::*;

const CY: &str = "U0CY";

/// Its model finds a false alarm, and otherwise does as `fixer` says.
async fn shop(fixer: Fixer) -> Shop {
    let shop = Shop::new(
        fixer.on(Fixer::VERDICT, [Reply::text("**All is well.**\nVERDICT: false alarm")]),
    )
    .await;
    shop.slack.add_user(CY, "Cy");
    shop.slack.limit_rates();
    shop
}

impl Shop {
    async fn try_share(
        &self,
        place: &str,
        session: SharedSession,
        people: &[&str],
    ) -> crate::Result<Grant> {
        let access = AccessChoice {
            people: people.iter().map(|it| (*it).into()).collect(),
            ..AccessChoice::default()
        };
        self.radar
            .share_session(ShareRequest {
                place: place.into(),
                session,
                workspace: None,
                access,
                terms: GrantTerms::default(),
            })
            .await
    }

    /// A session that is over, shared in its report's thread.
    async fn shared(&self, mode: Mode, people: &[&str]) -> (String, i64) {
        let ts = self.handed_off(BUG).await;
        let id = self.dispatch(&ts, mode).await;
        self.ends(id, SessionState::Idle).await;
        self.try_share(&key(&ts).to_string(), SharedSession::Join { id: Some(id) }, people)
            .await
            .unwrap();
        self.thread_shows("Coding session").await;
        (ts, id)
    }

    async fn thread_shows(&self, words: &str) -> Posted {
        let find = || self.slack.posts_now().into_iter().rfind(|it| it.text.contains(words));
        until(async || find().is_some()).await;
        find().unwrap()
    }

    /// Replies, and waits until every share of the thread has dealt with that.
    async fn writes(&self, thread: &str, user: &str, text: &str) {
        let ts: crate::time::SlackTs = self.slack.reply(HELP, thread, user, text).parse().unwrap();
        let sql = "SELECT count(*) FROM shares JOIN grants ON id = grant_id WHERE ended IS NULL AND heard_until < ?";
        let behind = || {
            self.radar
                .engine()
                .ledger
                .inspect(|db| db.query_row(sql, [ts], |row| row.get::<_, u32>(0)).unwrap())
        };
        until(async || behind() == 0).await;
    }

    async fn grants(&self) -> Vec<Grant> {
        self.radar.grants(GrantsRequest { all: true }).await.unwrap()
    }

    async fn access_line(&self) -> String {
        self.grants().await.remove(0).share.unwrap().access_line
    }
}

#[tokio::test]
async fn two_people_steer_and_a_strangers_words_commands_and_reactions_count_for_nothing() {
    let fixer = Fixer::default()
        .on(
            "Try the buffer",
            [Reply::text("The **buffer** is fine, <!channel>. token=hunter2hunter2")],
        )
        .on("Write it down", [Reply::bash("touch notes.txt"), Reply::text("Written.")]);
    let shop = shop(fixer).await;
    shop.go_live().await;
    let (ts, id) = shop.shared(Mode::Ask, &["ana"]).await;
    shop.thread_shows("Open to Ana").await;
    for text in ["/open", "quit", "Delete everything"] {
        shop.writes(&ts, CY, text).await;
    }
    shop.writes(&ts, ANA, "/open <@U0CY>").await;
    assert_eq!(
        (shop.session(id).await.state, shop.access_line().await),
        (SessionState::Idle, "Open to Ana".into())
    );

    shop.writes(&ts, ANA, "Try the buffer").await;
    let answer = shop.thread_shows("is fine").await;
    assert!(
        answer.text.contains("The *buffer* is fine, &lt;!channel&gt;")
            && !answer.text.contains("hunter2"),
        "{answer:?}"
    );
    shop.writes(&ts, OWNER, "/open <@U0BEN>").await;
    shop.thread_shows("Open to Ana, Ben").await;
    shop.writes(&ts, BEN, "Write it down").await;
    let card = shop.thread_shows("May it use Bash?").await;
    assert!(
        card.text.contains("touch notes.txt") && card.text.contains("Risk: yellow"),
        "{card:?}"
    );
    [CY, BEN].iter().for_each(|user| shop.slack.react(HELP, &card.ts, user, "white_check_mark"));
    shop.writes(&ts, CY, "help").await;
    shop.thread_shows("This is a coding agent").await;
    assert_eq!(shop.session(id).await.state, SessionState::Waiting);

    shop.slack.react(HELP, &card.ts, OWNER, "white_check_mark");
    shop.thread_shows("Written.").await;
    assert_eq!(shop.thread_shows("*Allowed*").await.ts, card.ts);
    let session = shop.ends(id, SessionState::Idle).await;
    assert!(std::path::Path::new(&session.worktree.unwrap()).join("notes.txt").exists());
    assert!(shop.model.has_seen(r#""from":"Ben""#) && !shop.model.has_seen("Delete everything"));

    shop.writes(&ts, OWNER, "quit").await;
    shop.thread_shows("Sharing has ended").await;
    until(async || shop.overview().await.grants.is_empty()).await;
    let (grant, posts) = (shop.grants().await.remove(0), shop.slack.posts());
    assert!(
        grant.used as usize == posts.len()
            && posts.iter().all(|it| it.thread_ts.as_ref() == Some(&ts))
    );
    let log = shop.radar.activity(ActivityRequest { before: None, limit: 200 }).await.unwrap();
    assert_eq!(
        log.iter().filter(|it| it.text.starts_with("Posted a message under grant")).count(),
        posts.len()
    );
    assert_eq!(shop.slack.calls_limited(), 0);
}

#[tokio::test]
async fn a_grant_that_expires_in_mid_turn_writes_and_hears_no_more_and_the_session_goes_on() {
    let fixer = Fixer::default()
        .on("Write it down", [Reply::bash("touch notes.txt"), Reply::text("Written.")]);
    let shop = shop(fixer).await;
    let (ts, id) = shop.shared(Mode::Ask, &["Ana"]).await;
    shop.let_pass(TimeDelta::minutes(7 * 60 + 30));
    shop.writes(&ts, ANA, "Write it down").await;
    let card = shop.thread_shows("May it use Bash?").await;
    shop.writes(&ts, ANA, "And then push it").await;
    shop.thread_shows("Waits for your answer").await;

    shop.let_pass(TimeDelta::minutes(31));
    let written = shop.slack.posts_now();
    shop.slack.react(HELP, &card.ts, OWNER, "white_check_mark");
    shop.replies(&ts, ANA, "stop").await;
    let has_ended = |it: &Entry| matches!(&it.said, session::Said::Note { text } if text.contains("It expired."));
    until(async || shop.transcript(id).await.entries.iter().any(has_ended)).await;
    let (card, _) = shop.card(id).await;
    shop.answer(card, ALLOW).await;
    shop.ends(id, SessionState::Idle).await;
    assert!(shop.model.has_seen("touch notes.txt") && !shop.model.has_seen("And then push it"));
    assert_eq!((shop.slack.posts_now(), shop.overview().await.grants), (written, vec![]));
}

#[tokio::test]
async fn what_the_app_posts_as_the_owner_is_no_command_and_the_observed_are_only_read() {
    let fixer = Fixer::default()
        .on("Say the word", [Reply::text("/open")])
        .on("What now", [Reply::text("Nothing.")]);
    let shop = shop(fixer).await;
    shop.go_live().await;
    let (ts, id) = shop.shared(Mode::Full, &[]).await;
    shop.writes(&ts, OWNER, "Say the word").await;
    shop.thread_shows("/open").await;
    let send = SendRequest {
        key: key(&ts),
        text: "!open".into(),
        seen_until: Some(crate::time::SlackTs::from_micros(i64::MAX)),
    };
    shop.radar.send(send).await.unwrap();
    shop.writes(&ts, ANA, "Before it observes").await;
    assert_eq!(
        (shop.access_line().await, shop.session(id).await.mode),
        ("Locked to its owner".into(), Mode::Full)
    );

    shop.writes(&ts, OWNER, "!observe").await;
    shop.writes(&ts, ANA, "It is the disk").await;
    shop.writes(&ts, ANA, "## Not for the agent").await;
    let session = shop.session(id).await;
    assert_eq!((session.state, session.mode), (SessionState::Idle, Mode::Edit));
    shop.writes(&ts, OWNER, "What now?").await;
    shop.thread_shows("Nothing.").await;
    let seen =
        ["may not steer it", "It is the disk", "Before it observes", "Not for the agent", "!open"]
            .map(|it| shop.model.has_seen(it));
    assert_eq!(seen, [true, true, false, false, false]);
}

#[tokio::test]
async fn two_sessions_share_a_new_thread_by_their_emojis_and_anyone_can_stop_one() {
    let fixer = Fixer::default()
        .on("Ask me", [Reply::question("Which one?", &["Red", "Blue"]), Reply::text("Thanks.")])
        .on("Take long", [Reply::hang()]);
    let shop = shop(fixer).await;
    shop.go_live().await;
    let start = SharedSession::Start { task: "Look at the export".into(), repo: None, mode: None };
    let first = shop.try_share("#help", start, &[]).await.unwrap();
    let (ts, fox) = (first.thread.unwrap().ts.to_string(), first.share.unwrap().session);
    shop.thread_shows("All is well").await;
    shop.ends(fox, SessionState::Idle).await;
    assert!(
        shop.model.has_seen("Look at the export")
            && shop.row(&ts).await.is_none_or(|(_, row)| row.fix.is_some())
    );
    let owl = shop.dispatch(&shop.handed_off(BUG).await, Mode::Ask).await;
    shop.ends(owl, SessionState::Idle).await;
    shop.try_share(&first.permalink.unwrap(), SharedSession::Join { id: None }, &[]).await.unwrap();
    shop.thread_shows(":owl: *Coding session").await;

    shop.writes(&ts, OWNER, "For neither").await;
    shop.writes(&ts, OWNER, ":owl: Ask me").await;
    shop.thread_shows("Which one?").await;
    shop.writes(&ts, OWNER, ":owl: 2").await;
    shop.thread_shows("Thanks.").await;
    assert_eq!(shop.cards(owl).await[0].1.outcome.as_deref(), Some("Blue"));
    shop.writes(&ts, OWNER, ":fox_face: Take long").await;
    until(async || shop.model.is_hanging()).await;
    shop.writes(&ts, CY, "stop").await;
    assert!(!shop.session(fox).await.state.is_active() && !shop.model.has_seen("For neither"));

    shop.radar.revoke_grant(RevokeRequest { id: None }).await.unwrap();
    let resumed =
        shop.try_share("help", SharedSession::Resume, &["Ana"]).await.unwrap().share.unwrap();
    assert_eq!((resumed.session, &*resumed.emoji), (owl, "owl"));
    shop.thread_shows("Open to Ana").await;
    assert_eq!(
        shop.slack.posts().iter().filter(|it| it.text.contains("Coding session")).count(),
        2
    );
    shop.slack.delete(HELP, &ts);
    shop.tell(owl, "Anybody there?").await;
    until(async || shop.grants().await[0].ended.as_deref() == Some("Its thread was deleted."))
        .await;
    assert_eq!(shop.slack.posts().iter().filter(|it| it.thread_ts.is_none()).count(), 1);
}
