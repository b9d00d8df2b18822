//! `dispatch` and `session`. They queue the work, which the app or `run` does.

use radar_core::api::{
    AnswerRequest, DispatchRequest, SessionRequest, SharedSession, TellRequest, Transcript,
    TranscriptRequest, TuneRequest,
};
use radar_core::session::Answer;
use radar_core::{Code, Error, Result};
use serde_json::json;

use super::Cli;
use crate::args::{Dispatch, Session};
use crate::view;

impl Cli {
    pub(super) async fn dispatch(
        &self,
        Dispatch { keys, repo, mode, preview }: Dispatch,
    ) -> Result<()> {
        self.open_vault().await?;
        let request = DispatchRequest { keys, repo, mode };
        if preview {
            let preview = self.radar.preview_dispatch(request).await?;
            preview.hindrance.iter().for_each(|error| self.out.warning(error));
            return self.out.result(&preview, |it| it.prompt.clone());
        }
        let id = self.radar.dispatch_fix(request).await?.id;
        self.report_session(id).await
    }

    pub(super) async fn session(&self, action: Option<Session>) -> Result<()> {
        let radar = &self.radar;
        let id = match action.unwrap_or(Session::List) {
            Session::List => {
                return self.out.result(&radar.sessions().await?, |it| view::sessions(it));
            }
            Session::Show { id } => {
                return self.out.result(&self.transcript(id, 0).await?, view::transcript);
            }
            Session::Allow { card, remember_hosts, mode } => {
                return self.answer(card, Answer::Allow { remember_hosts, mode }).await;
            }
            Session::Deny { card, reason } => {
                return self.answer(card, Answer::Deny { reason: reason.join(" ") }).await;
            }
            Session::Answer { card, answers } => {
                let answers = answers.into_iter().map(|answer| vec![answer]).collect();
                return self.answer(card, Answer::Choose { answers }).await;
            }
            Session::Say { id, text } => {
                let text = self.or_stdin(text.join(" "))?;
                radar.tell_session(TellRequest { id, text }).await.map(|()| id)
            }
            Session::Set { id, mode, model, effort } => {
                let was = self.transcript(id, i64::MAX).await?.session;
                let (mode, model, effort) =
                    (mode.unwrap_or(was.mode), model.or(was.model), effort.or(was.effort));
                radar.tune_session(TuneRequest { id, mode, model, effort }).await.map(|()| id)
            }
            Session::Stop { id } => radar.stop_session(SessionRequest { id }).await.map(|()| id),
            Session::Resume { which, sharing } => match which.trim().parse() {
                Ok(_) if sharing.is_given() => {
                    let hint =
                        "To share it too, run `slack-radar session join PLACE --session ID`.";
                    Err(Error::new(
                        Code::BadRequest,
                        "Those flags go with a place, not a number.",
                        hint,
                    ))
                }
                Ok(id) => radar.resume_session(SessionRequest { id }).await.map(|()| id),
                Err(_) => return self.share(which, SharedSession::Resume, sharing).await,
            },
            Session::Start { place, task, repo, mode, sharing } => {
                let task = self.or_stdin(task.join(" "))?;
                return self.share(place, SharedSession::Start { task, repo, mode }, sharing).await;
            }
            Session::Join { place, session, sharing } => {
                return self.share(place, SharedSession::Join { id: session }, sharing).await;
            }
            Session::Dismiss { id } => {
                radar.dismiss_session(SessionRequest { id }).await.map(|()| id)
            }
        }?;
        self.report_session(id).await
    }

    async fn answer(&self, card: i64, answer: Answer) -> Result<()> {
        self.radar.answer_card(AnswerRequest { card, answer }).await?;
        self.out.result(&json!({"card": card}), |_| format!("Card {card} is answered."))
    }

    async fn transcript(&self, id: i64, since: i64) -> Result<Transcript> {
        self.radar.transcript(TranscriptRequest { id, since }).await
    }

    async fn report_session(&self, id: i64) -> Result<()> {
        let session = self.transcript(id, i64::MAX).await?.session;
        if session.state.is_active() && !self.radar.engine_is_running()? {
            let hint = "Open the app, or run `slack-radar run`.";
            self.out.warning(&Error::new(Code::NotSetUp, "Nothing runs the session yet.", hint));
        }
        self.out.result(&session, view::session)
    }
}
