//! What the owner asks of coding sessions. Whichever process runs the engine does the work.

use super::*;
use crate::error::{Code, Error};
use crate::ledger::SessionRecord;
use crate::session::{Answer, Session};
use crate::settings::Settings;
use crate::time::Time;

const LONGEST_MESSAGE: usize = 100_000;
const LONGEST_MODEL: usize = 200;

impl Radar {
    pub async fn preview_dispatch(&self, request: DispatchRequest) -> Result<DispatchPreview> {
        let settings = self.engine.keeper.shown().await.settings;
        let preview = Engine::preview_dispatch(&self.ledger(), &settings, &request).await?;
        let hindrance = self.own_ledger().err().or(preview.hindrance.clone());
        Ok(DispatchPreview { hindrance, ..preview })
    }

    /// Queues a session, or gives the one that the item has.
    pub async fn dispatch_fix(&self, request: DispatchRequest) -> Result<Session> {
        self.own_ledger()?;
        let settings = self.engine.keeper.settings().await?;
        Ok(shown(self.engine.dispatch(&settings, &request, true).await?, &settings))
    }

    pub async fn exclude_from_batch(&self, request: ExcludeRequest) -> Result<()> {
        self.change(move |ledger| ledger.exclude_from_batch(&request.key, request.excluded)).await
    }

    /// At most 200: those under way, then the latest to move.
    pub async fn sessions(&self) -> Result<Vec<Session>> {
        let settings = self.engine.keeper.shown().await.settings;
        let records = self.ledger().run(Ledger::sessions).await?;
        Ok(records.into_iter().map(|record| shown(record, &settings)).collect())
    }

    pub async fn transcript(&self, request: TranscriptRequest) -> Result<Transcript> {
        let settings = self.engine.keeper.shown().await.settings;
        let read = move |ledger: &Ledger| ledger.transcript(request.id, request.since);
        let (record, transcript) = self.ledger().run(read).await?;
        Ok(Transcript { session: shown(record, &settings), ..transcript })
    }

    pub async fn tell_session(&self, TellRequest { id, text }: TellRequest) -> Result<()> {
        if text.trim().is_empty() {
            return Err(Error::new(Code::BadRequest, "The message is empty.", "Type one."));
        }
        refuse_long(&text)?;
        self.steer(move |ledger, now| ledger.tell_session(id, text.trim(), now)).await
    }

    pub async fn tune_session(&self, mut request: TuneRequest) -> Result<()> {
        request.model = request.model.map(|it| it.trim().to_owned()).filter(|it| !it.is_empty());
        let is_a_name = |it: &str| {
            it.len() <= LONGEST_MODEL && !it.starts_with('-') && !it.contains(char::is_control)
        };
        if !request.model.as_deref().is_none_or(is_a_name) {
            let hint = "Give it as the agent names it, or leave it empty.";
            return Err(Error::new(Code::BadRequest, "That is not a model's name.", hint));
        }
        self.steer(move |ledger, now| ledger.tune_session(&request, now)).await
    }

    pub async fn read_session(&self, request: ReadRequest) -> Result<()> {
        self.steer(move |ledger, _| ledger.read_session(request.id, request.until)).await
    }

    pub async fn stop_session(&self, request: SessionRequest) -> Result<()> {
        self.steer(move |ledger, now| ledger.stop_session(request.id, now)).await
    }

    /// Also Try again.
    pub async fn resume_session(&self, request: SessionRequest) -> Result<()> {
        self.steer(move |ledger, now| ledger.resume_session(request.id, now)).await
    }

    pub async fn dismiss_session(&self, request: SessionRequest) -> Result<()> {
        self.steer(move |ledger, now| ledger.dismiss_session(request.id, now)).await
    }

    pub async fn answer_card(&self, AnswerRequest { card, answer }: AnswerRequest) -> Result<()> {
        match &answer {
            Answer::Deny { reason } => refuse_long(reason)?,
            Answer::Choose { answers } => refuse_long(&answers.concat().concat())?,
            Answer::Allow { .. } => {}
        }
        self.steer(move |ledger, _| ledger.answer_card(card, &answer)).await
    }

    async fn steer(
        &self,
        work: impl FnOnce(&Ledger, Time) -> Result<()> + Send + 'static,
    ) -> Result<()> {
        let now = self.engine.clock.now();
        self.write_to(self.own_ledger()?, move |ledger| work(ledger, now)).await
    }
}

pub(super) fn shown(record: SessionRecord, settings: &Settings) -> Session {
    let session = record.session;
    let terminal_command =
        session.worktree.as_ref().zip(record.conversation).and_then(|(folder, id)| {
            crate::coder::terminal_command(settings, session.coder, folder.as_ref(), &id)
        });
    Session { terminal_command, ..session }
}

pub(super) fn refuse_long(text: &str) -> Result<()> {
    if text.chars().count() > LONGEST_MESSAGE {
        let hint = "Shorten it, or put it in a file in the worktree.";
        return Err(Error::new(Code::BadRequest, "The text is over 100,000 characters.", hint));
    }
    Ok(())
}

/// Brings the sessions in line with new settings, in whichever process they run.
pub(super) fn take_effect(
    ledger: &Ledger,
    before: &Settings,
    after: &Settings,
    now: Time,
) -> Result<()> {
    if before.is_unattended() != after.is_unattended() {
        ledger.set_grant(after.is_unattended(), now)?;
    }
    if before.is_auto() != after.is_auto() {
        ledger.set_auto_since(after.is_auto().then_some(now))?;
    }
    let of_gh = |settings: &Settings| {
        let mut stored = settings.to_stored();
        stored.retain(|key, _| key.starts_with("gh_"));
        stored
    };
    if of_gh(before) != of_gh(after) {
        ledger.forget_pulls_problem()?;
    }
    ledger.stop_forbidden_sessions(!after.crew.is_on(), now)
}
