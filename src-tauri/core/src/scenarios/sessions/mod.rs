//! Coding sessions, with the real Claude Code, git and `gh`, and a scripted model.

mod auto;
mod cards;
mod fixes;
mod pulls;
mod sharing;
mod trust;
mod worktrees;

use std::sync::Mutex;

use radar_fakes::{ClaudeCode, Fixer, GitHub, Hosted, Model, Reply};
use serde_json::json;

use super::*;
use crate::error::Code;
use crate::findings::HandOff;
use crate::ledger::agents::{AgentLedger, Entry as Written, Rewrites, Sight, Writer};
use crate::needs::Button;
use crate::session::{self, Answer, Asks, Card, CardState, Entry, Mode, Session, SessionState};

const REPOSITORY: &str = "acme/app";
const BUG: &str = "The CSV export crashes with OutOfMemoryError on large projects";
const FIRST_PR: &str = "https://github.com/acme/app/pull/1";
const ALLOW: Answer = Answer::Allow { remember_hosts: false, mode: None };

/// A [`World`] whose engine runs, and whose sessions have a clone to work in. The crew is off.
struct Shop {
    _running: DropGuard,
    world: World,
    model: Model,
    claude: ClaudeCode,
    github: GitHub,
    hosted: Hosted,
    notices: Arc<Mutex<Vec<Notice>>>,
}

impl std::ops::Deref for Shop {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl Shop {
    async fn new(fixer: Fixer) -> Self {
        let (world, model, github) =
            (World::new().await, Model::start(fixer.script()), GitHub::start());
        let (claude, hosted) = (ClaudeCode::install(&model), github.host(REPOSITORY));
        let own = [
            ("gh_command", github.gh_command()),
            ("gh_env", github.gh_env()),
            ("clones", format!("{REPOSITORY}={}", hosted.clone.display())),
        ];
        let values: Vec<_> = claude.settings().into_iter().chain(own).collect();
        world
            .set(&values.iter().map(|(key, value)| (*key, value.as_str())).collect::<Vec<_>>())
            .await;

        let (mut events, _running) = (world.radar.events(), world.start_engine());
        let notices = Arc::<Mutex<Vec<Notice>>>::default();
        let heard = notices.clone();
        tokio::spawn(async move {
            while let Ok(event) = events.recv().await {
                if let Event::Notice(notice) = event {
                    heard.lock().unwrap().push(notice);
                }
            }
        });
        Self { _running, world, model, claude, github, hosted, notices }
    }

    /// Ana's report, for which the Lead has written a hand-off.
    async fn handed_off(&self, text: &str) -> String {
        let ts = self.arrives(ANA, text).await;
        // Or her next post would count as part of this one.
        self.let_pass(TimeDelta::minutes(11));
        self.hand_off(&ts, REPOSITORY);
        ts
    }

    fn hand_off(&self, ts: &str, repo: &str) {
        let (title, prompt) = ("Mend the export".into(), "Write the rows one by one.".into());
        let hand_off = HandOff { title, repo: repo.into(), prompt, at: self.now() };
        let category = Some(crate::item::Category::BugReport);
        let entry = Written { category, hand_off: Some(Some(hand_off)), ..Written::default() };
        let writer = Writer { job: None, run: None, rewrites: Rewrites::Nothing };
        let ledger = AgentLedger::new(self.radar.engine().ledger.clone(), Sight::All);
        assert_eq!(ledger.record(&key(ts), &entry, writer, self.now()).unwrap().refused, [""; 0]);
    }

    async fn dispatch(&self, ts: &str, mode: Mode) -> i64 {
        let request = DispatchRequest { keys: vec![key(ts)], repo: None, mode: Some(mode) };
        self.radar.dispatch_fix(request).await.unwrap().id
    }

    /// A report whose session has ended well.
    async fn fixed(&self) -> (String, i64) {
        let ts = self.handed_off(BUG).await;
        let id = self.dispatch(&ts, Mode::Full).await;
        self.ends(id, SessionState::Idle).await;
        (ts, id)
    }

    async fn transcript(&self, id: i64) -> Transcript {
        self.radar.transcript(TranscriptRequest { id, since: 0 }).await.unwrap()
    }

    async fn session(&self, id: i64) -> Session {
        self.transcript(id).await.session
    }

    /// Waits until it needs the owner or is over, which must be in this state.
    async fn ends(&self, id: i64, state: SessionState) -> Session {
        let is_busy = |state| matches!(state, SessionState::Queued | SessionState::Working);
        until(async || !is_busy(self.session(id).await.state)).await;
        let Transcript { session, entries, .. } = self.transcript(id).await;
        assert_eq!(session.state, state, "{:#?}", &entries[1..]);
        session
    }

    async fn card(&self, id: i64) -> (i64, Asks) {
        let card = self.ends(id, SessionState::Waiting).await.card.unwrap();
        (card, self.cards(id).await.into_iter().find(|it| it.0 == card).unwrap().1.asks)
    }

    async fn cards(&self, id: i64) -> Vec<(i64, Card)> {
        let card = |Entry { id, said, .. }| match said {
            session::Said::Card { card } => Some((id, card)),
            _ => None,
        };
        self.transcript(id).await.entries.into_iter().filter_map(card).collect()
    }

    async fn answer(&self, card: i64, answer: Answer) {
        self.radar.answer_card(AnswerRequest { card, answer }).await.unwrap();
    }

    async fn tell(&self, id: i64, text: &str) {
        self.radar.tell_session(TellRequest { id, text: text.into() }).await.unwrap();
    }

    async fn resume(&self, id: i64) {
        self.radar.resume_session(SessionRequest { id }).await.unwrap();
    }

    /// Its row's reason and button.
    async fn shown(&self, ts: &str) -> (String, Button) {
        let (_, row) = self.row(ts).await.unwrap();
        (row.reason, row.action)
    }

    /// A poll at which every open pull request is due.
    async fn poll_later(&self) {
        self.let_pass(TimeDelta::minutes(31));
        self.poll().await;
    }

    async fn approvals(&self) -> Vec<String> {
        let log = self.radar.activity(ActivityRequest { before: None, limit: 200 }).await.unwrap();
        log.into_iter()
            .rev()
            .map(|it| it.text)
            .filter(|text| text.starts_with("Approved"))
            .collect()
    }
}
