//! Standing replies, with a scripted model and the engine running.

mod limits;

use radar_fakes::{Model, Reply, Request};
use serde_json::{Value, json};

use super::*;

const ANSWER: &str =
    "Under Settings, then Keys, there is a button that rotates the signing certificate.";

struct Answering {
    _running: DropGuard,
    world: World,
    model: Model,
}

impl std::ops::Deref for Answering {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

fn is_for_a_reply(request: &Request) -> bool {
    request.system.contains("You write automatic replies")
}

fn choice(action: &str, field: &str, value: Value) -> Reply {
    let mut choice = json!({"reason": "Why not", "action": action, "messages": [], "reaction": "none", "images": []});
    choice[field] = value;
    Reply::json(choice)
}

fn says(messages: &[&str]) -> Reply {
    choice("reply", "messages", json!(messages))
}

impl Answering {
    /// Its model always says "See **Keys**.", and the rest of the crew does nothing.
    async fn new() -> Self {
        let (world, model) = (World::new().await, Model::start(|_| Reply::text("Done.")));
        let url = model.url();
        world
            .set(&[
                ("crew_runtime", "api"),
                ("model", "scripted"),
                ("model_api_url", &url),
                ("crew_enabled", "yes"),
            ])
            .await;
        let answering = Self { _running: world.start_engine(), world, model };
        answering.answer_with(|_| says(&["See **Keys**."]));
        answering
    }

    fn answer_with(&self, mut script: impl FnMut(&Request) -> Reply + Send + 'static) {
        self.model.script(move |request| {
            if is_for_a_reply(request) { script(request) } else { Reply::text("Done.") }
        });
    }

    async fn stand(
        &self,
        mode: StandingMode,
        change: impl FnOnce(&mut StandingRequest),
    ) -> StandingReplies {
        let mut request = StandingRequest {
            channel: "#Help".into(),
            mode,
            trial: false,
            hourly_cap: None,
            terms: GrantTerms::default(),
        };
        change(&mut request);
        self.radar.set_standing_replies(request).await.unwrap()
    }

    async fn responses(&self) -> Vec<StandingResponse> {
        self.radar.standing_responses(Default::default()).await.unwrap()
    }

    /// Polls, and lets the pause before an answer pass.
    async fn hurry(&self) {
        self.poll().await;
        self.radar.engine().ledger.take_cues(self.now()).unwrap();
        self.let_pass(TimeDelta::seconds(9));
        self.radar.engine().note_change();
    }

    /// The same, until all that was called for has ended. Gives the newest response.
    async fn settled(&self) -> Option<StandingResponse> {
        self.hurry().await;
        let is_open = |it: &StandingResponse| {
            matches!(it.state, ResponseState::Waiting | ResponseState::Writing)
        };
        until(async || !self.responses().await.iter().any(is_open)).await;
        self.responses().await.into_iter().next()
    }

    fn mention(&self, user: &str, text: &str) -> String {
        self.slack.post(HELP, user, &format!("<@{OWNER}> {text}"))
    }

    fn asked(&self) -> Vec<Request> {
        self.model.requests().into_iter().filter(is_for_a_reply).collect()
    }
}

#[tokio::test]
async fn with_no_grant_nothing_is_asked_or_written_and_with_one_a_mention_gets_a_marked_answer() {
    let app = Answering::new().await;
    app.mention(BEN, "Are you there?");
    assert_eq!((app.settled().await, app.overview().await.grants), (None, vec![]));

    app.stand(StandingMode::Mentioned, |_| {}).await;
    app.slack.post(HELP, BEN, "Does anybody know the rack's number?");
    app.slack.post(HELP, BEN, &format!("## <@{OWNER}> not for the machine"));
    assert_eq!((app.settled().await, app.asked().len()), (None, 0));

    app.slack.post(HELP, ANA, "Hello");
    let ts = app.mention(ANA, QUESTION);
    app.mention(ANA, "It is urgent");
    app.slack.post(HELP, ANA, "Version 2.4");
    assert_eq!(app.settled().await.unwrap().state, ResponseState::Sent);
    let (posts, asked) = (app.slack.posts(), app.asked());
    assert_eq!((posts.len(), asked.len(), posts[0].thread_ts.as_ref()), (1, 1, Some(&ts)));
    assert!(posts[0].text.contains("See *Keys*.\n_Automatic reply"), "{posts:?}");
    assert!(
        ["Hello", "It is urgent", "Version 2.4"].iter().all(|it| asked[0].prompt.contains(it))
            && asked[0].tools.is_empty()
    );

    // It is not the owner's own reply, so the mention still needs them, and is not answered again.
    app.slack.react(HELP, &ts, BEN, "eyes");
    app.settled().await;
    assert!(app.needs().await.iter().any(|it| it.key == key(&ts)), "{:#?}", app.needs().await);
    assert_eq!((app.slack.posts().len(), app.radar.glance().await.unwrap().grants[0].used), (1, 1));
}

#[tokio::test]
async fn relevance_is_checked_before_any_model_and_only_this_channels_knowledge_is_used() {
    let app = Answering::new().await;
    app.slack.add_channel("C0OPS", "ops");
    app.set(&[("channels", "C0HELP C0OPS")]).await;
    for (channel, answer) in [
        (HELP, ANSWER),
        ("C0OPS", "Ask the vault keeper to rotate the signing certificate by hand."),
    ] {
        let earlier = app.slack.post(channel, BEN, QUESTION);
        app.slack.reply(channel, &earlier, OWNER, answer);
    }
    app.poll().await;
    for (text, topic) in [
        ("A signing certificate lasts a year", MemoryTopic::Product),
        ("Ben loses each signing certificate", MemoryTopic::People),
    ] {
        app.radar.change_memory(MemoryRequest::Add { text: text.into(), topic }).await.unwrap();
    }
    app.let_pass(TimeDelta::minutes(30));
    app.stand(StandingMode::Relevant, |_| {}).await;
    app.slack.post(HELP, "U0CY", "Good morning!");
    app.slack.post(HELP, BEN, "Where do I find the parking rules?");
    assert_eq!((app.settled().await.unwrap().state, app.asked().len()), (ResponseState::Silent, 0));

    app.slack.post(HELP, ANA, QUESTION);
    assert_eq!(app.settled().await.unwrap().state, ResponseState::Sent);
    let has = [ANSWER, "lasts a year", "vault keeper", "Ben loses"]
        .map(|it| app.asked()[0].prompt.contains(it));
    assert_eq!(has, [true, true, false, false], "{}", app.asked()[0].prompt);
}

#[tokio::test]
async fn a_trial_and_drafts_write_nothing_and_a_trial_ends_as_off() {
    let app = Answering::new().await;
    assert_eq!(app.stand(StandingMode::Mentioned, |it| it.trial = true).await.grant, None);
    app.mention(ANA, QUESTION);
    let response = app.settled().await.unwrap();
    assert_eq!(
        (response.state, response.texts),
        (ResponseState::Trial, vec!["See **Keys**.".into()])
    );
    app.let_pass(TimeDelta::days(7));
    app.mention(ANA, "And now?");
    assert_eq!(app.settled().await.unwrap().id, response.id);
    assert_eq!(app.radar.standing_replies().await.unwrap()[0].mode, StandingMode::Off);

    app.stand(StandingMode::Draft, |_| {}).await;
    let ts = app.mention(BEN, QUESTION);
    assert_eq!(app.settled().await.unwrap().state, ResponseState::Drafted);
    assert_eq!((app.show(&ts).await.draft, app.slack.posts()), ("See **Keys**.".into(), vec![]));
}

#[tokio::test]
async fn it_opens_only_images_of_the_thread_and_may_react_or_be_silent() {
    let app = Answering::new().await;
    app.stand(StandingMode::Mentioned, |_| {}).await;
    let [shot, _] = ["F0SHOT", "F0OTHER"]
        .map(|id| app.slack.upload(id, "shot.png", "image/png", b"\x89PNG\r\n\x1a\n"));
    let mut choices = [
        choice("open_images", "images", json!(["F0SHOT", "F0OTHER"])),
        choice("react", "reaction", json!("eyes")),
        choice("silent", "reason", json!("Nothing tells.")),
    ]
    .into_iter();
    app.answer_with(move |_| choices.next().unwrap());
    let ts = app.slack.post_raw(
        HELP,
        json!({"user": ANA, "text": format!("<@{OWNER}> what is this?"), "files": [shot]}),
    );
    assert_eq!(app.settled().await.unwrap().reaction.as_deref(), Some("eyes"));
    let shows_an_image =
        Vec::from_iter(app.asked().iter().map(|it| it.body.to_string().contains("iVBORw0KGgo")));
    assert_eq!((shows_an_image, app.slack.calls_to(Slack::DOWNLOAD).len()), (vec![false, true], 1));

    app.mention(BEN, "Why?");
    assert_eq!(app.settled().await.unwrap().reason, "Nothing tells.");
    assert_eq!((app.slack.calls_to("reactions.add").len(), app.slack.posts()), (1, vec![]));
    assert_eq!(app.group(&ts).await, Some(GroupId::Yours));
}
