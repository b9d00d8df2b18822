//! What the owner asks of the crew.

use super::*;
use crate::error::{Code, Error};
use crate::key::ItemKey;
use crate::ledger::{Ending, Order};
use crate::llm::Runtime;
use crate::redact::redact;
use crate::repository::Repository;
use crate::run::{Agent, Job, Run, RunState};
use crate::settings::Settings;

const MOST_KEYS: usize = 50;
const ASKED_AT_A_TIME: usize = 5;
const REANALYZED_AT_A_TIME: usize = 20;
const LONGEST_QUESTION: usize = 4_000;
const LARGEST_PAGE: u32 = 200;

impl Radar {
    /// Queues the Investigator.
    pub async fn investigate(&self, request: InvestigateRequest) -> Result<Vec<Run>> {
        let (settings, runtime) = self.ready_crew().await?;
        let named = Repository::list(&request.repositories)?;
        let mut orders = Vec::new();
        for detail in self.details(request.keys).await? {
            let item = detail.item;
            let repositories = match named.is_empty() {
                true => settings.crew.repositories_of(&item.channel, &item.channel_name),
                false => named.clone(),
            };
            if repositories.is_empty() && !detail.withheld {
                return Err(Error::new(
                    Code::NotSetUp,
                    format!("No GitHub repository is set for {}.", item.channel_label),
                    "Name one for this investigation, or set `repositories` in Settings.",
                ));
            }
            orders.push(Order { key: item.key, repositories });
        }
        self.queue(Job::Investigate, orders, &*runtime).await
    }

    pub async fn ask_lead(&self, KeysRequest { mut keys }: KeysRequest) -> Result<Vec<Run>> {
        let (_, runtime) = self.ready_crew().await?;
        if keys.is_empty() {
            keys = self.arrange(None).await?.waiting_for_lead();
            keys.truncate(ASKED_AT_A_TIME);
        }
        self.queue(Job::Ask, orders(self.details(keys).await?), &*runtime).await
    }

    pub async fn reanalyze(&self, KeysRequest { mut keys }: KeysRequest) -> Result<Vec<Run>> {
        let ((_, runtime), now) = (self.ready_crew().await?, self.engine.clock.now());
        if keys.is_empty() {
            self.engine.ledger.run(move |ledger| ledger.may_reanalyze(now)).await?;
            keys = self.arrange(None).await?.stale_drafts();
            keys.truncate(REANALYZED_AT_A_TIME);
        }
        let details = self.details(keys).await?;
        if let Some(Detail { item, .. }) =
            details.iter().find(|it| it.draft.is_empty() && it.fix.is_none())
        {
            let cause = format!("{} has no draft to rewrite.", item.key);
            return Err(Error::new(Code::BadRequest, cause, "Ask the lead for one."));
        }
        self.queue(Job::Reanalyze, orders(details), &*runtime).await
    }

    /// Newest first.
    pub async fn runs(&self, request: ActivityRequest) -> Result<Vec<Run>> {
        self.ledger().run(move |it| it.runs(request.before, request.limit.min(LARGEST_PAGE))).await
    }

    pub async fn crew_run(&self, request: RunRequest) -> Result<Run> {
        self.engine.ledger.run(move |ledger| ledger.run_of(request.id)).await
    }

    pub async fn stop_run(&self, request: RunRequest) -> Result<()> {
        // Charged, or the same batch would start again at once.
        let ending = Ending { state: RunState::Stopped, problem: None, is_charged: true };
        let now = self.engine.clock.now();
        self.engine.ledger.run(move |ledger| ledger.end_run(request.id, &ending, now)).await
    }

    /// Forgets what held the crew back, so that it tries again now.
    pub async fn retry_crew(&self) -> Result<()> {
        self.engine.ledger.run(|ledger| ledger.lift_hold().and(ledger.forget_attempts())).await
    }

    /// The last 100, oldest first.
    pub async fn chat(&self) -> Result<Vec<Exchange>> {
        self.ledger().run(Ledger::chat).await
    }

    /// Queues the question. The answer grows in `chat`.
    pub async fn say(&self, ChatRequest { question, key }: ChatRequest) -> Result<Exchange> {
        let question = match (question.trim(), &key) {
            ("", None) => {
                return Err(Error::new(Code::BadRequest, "The question is empty.", "Type one."));
            }
            (long, _) if long.chars().count() > LONGEST_QUESTION => {
                return Err(Error::new(
                    Code::BadRequest,
                    "The question is over 4,000 characters.",
                    "Shorten it.",
                ));
            }
            ("", Some(key)) => format!("Why is {key} judged as it is, and what should I do?"),
            (question, Some(key)) => format!("{key}: {question}"),
            (question, None) => question.into(),
        };
        self.ready_crew().await?;
        let now = self.engine.clock.now();
        self.engine
            .ledger
            .run(move |ledger| ledger.say(&redact(&question), key.as_ref(), now))
            .await
    }

    pub async fn clear_chat(&self) -> Result<()> {
        let now = self.engine.clock.now();
        self.engine.ledger.run(move |ledger| ledger.clear_chat(now)).await
    }

    /// Of the last 30 days, the latest first.
    pub async fn spend(&self) -> Result<Vec<Spend>> {
        let now = self.engine.clock.now();
        self.engine.ledger.run(move |ledger| ledger.spend(now)).await
    }

    pub async fn prompts(&self) -> Result<Vec<Prompt>> {
        let prompt = |&member: &Agent| Prompt {
            member,
            name: member.name().into(),
            text: crate::crew::prompt(member).into(),
            setting: format!("prompt_{member}"),
        };
        Ok(Agent::ALL.iter().map(prompt).collect())
    }

    /// Returns once these runs have ended, or with none named, once the crew has nothing left to
    /// do. Where no other process runs the crew, this one does the work meanwhile.
    pub async fn finish_runs(&self, runs: &[i64]) -> Result<()> {
        self.engine.finish_runs(runs).await
    }

    async fn ready_crew(&self) -> Result<(Settings, Box<dyn Runtime>)> {
        if self.shows_sample() {
            let cause = "The crew does not work on the sample workspace.";
            return Err(Error::new(Code::NotAllowed, cause, "Leave the sample first."));
        }
        self.engine.ready_runtime().await
    }

    async fn details(&self, keys: Vec<ItemKey>) -> Result<Vec<Detail>> {
        if keys.len() > MOST_KEYS {
            let cause =
                format!("That is {} items, and the crew takes {MOST_KEYS} at a time.", keys.len());
            return Err(Error::new(Code::BadRequest, cause, "Choose fewer."));
        }
        self.engine.ledger.run(move |it| keys.iter().map(|key| it.detail(key)).collect()).await
    }

    async fn queue(&self, job: Job, orders: Vec<Order>, runtime: &dyn Runtime) -> Result<Vec<Run>> {
        let (most, now) = (crate::crew::limits(job, runtime).items, self.engine.clock.now());
        self.engine.ledger.run(move |ledger| ledger.queue(job, &orders, most, now)).await
    }
}

fn orders(details: Vec<Detail>) -> Vec<Order> {
    details.into_iter().map(|it| Order { key: it.item.key, repositories: Vec::new() }).collect()
}

/// Brings the crew in line with new settings, in whichever process it runs.
pub(super) fn take_effect(
    ledger: &Ledger,
    before: &Settings,
    after: &Settings,
    now: crate::time::Time,
) -> Result<()> {
    let (was, is) = (&before.crew, &after.crew);
    ledger.withhold(&is.no_model_channels, now)?;
    if !is.is_on() {
        ledger.end_runs(&[RunState::Queued, RunState::Running], RunState::Stopped, now)?;
    } else if is.no_model_channels.iter().any(|channel| !was.no_model_channels.contains(channel)) {
        // Each turn of a run sends all that it has read once more.
        ledger.end_runs(&[RunState::Running], RunState::Stopped, now)?;
    }
    let of_the_runtime = |settings: &Settings| {
        let mut stored = settings.to_stored();
        stored.retain(|key, _| ["crew_", "model", "claude_"].iter().any(|it| key.starts_with(it)));
        stored
    };
    if of_the_runtime(before) != of_the_runtime(after) {
        ledger.lift_hold()?;
        ledger.forget_attempts()?;
    }
    Ok(())
}
