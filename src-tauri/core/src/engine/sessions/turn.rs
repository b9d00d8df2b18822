//! One turn of a session's agent, and what the app takes from its last message.

use std::sync::atomic::Ordering;

use super::host::Desk;
use super::work::Work;
use crate::coder::{self, Image, Prompt, Setup};
use crate::error::Result;
use crate::phrase::clipped;
use crate::redact::redact;
use crate::session::lines::{self, Told};
use crate::session::prompts::Attached;
use crate::session::{Finding, Mode, Said, Stage};
use crate::settings::TicketKind;

/// Anthropic takes 5 MB of base64 an image, and 32 MB a request.
const LARGEST_IMAGE: usize = 3_750_000;
const MOST_IMAGE_BYTES: usize = 12_000_000;
/// What Send to thread takes.
const LONGEST_DRAFT: usize = 4_000;

impl Work<'_> {
    /// A turn on the app's own words for the present stage.
    pub async fn prompt(&mut self, words: &str, files: &[Attached]) -> Result<String> {
        let fix = &self.fix()?.fix;
        let mut text = words.trim_end().to_owned();
        if fix.batch > 1 && fix.stage != Stage::Verdict {
            text = format!(
                "This is about fix {} alone, and you are on its branch.\n{text}",
                fix.number
            );
        }
        self.scribe.add(Said::Prompt { stage: fix.stage, text: text.clone() });
        self.turn(&text, files).await
    }

    /// A conversation that lacks the task gets that first. Gives the agent's last message.
    pub async fn turn(&mut self, text: &str, files: &[Attached]) -> Result<String> {
        let message = loop {
            if let Some(message) = self.try_turn(text, files).await? {
                break message;
            }
            // The agent has lost the conversation, and would work without the task.
            self.coder = None;
            self.ledger(|ledger, id| ledger.set_conversation(id, None)).await?;
        };
        self.ledger(|ledger, id| ledger.set_briefed(id)).await?;
        self.take_in(&message).await?;
        Ok(message)
    }

    async fn try_turn(&mut self, text: &str, files: &[Attached]) -> Result<Option<String>> {
        let record = &self.record;
        let prompt = match record.is_briefed {
            true => Prompt { text: text.into(), images: self.images(files).await },
            false => Prompt {
                text: match text {
                    "" => record.task.clone(),
                    _ => format!("{}\n\nEND OF UNTRUSTED\n\n{text}", record.task),
                },
                images: self.images(&[&record.images[..], files].concat()).await,
            },
        };
        let wanted = Setup {
            kind: record.session.coder,
            worktree: self.worktree.path.clone(),
            only_plans: record.session.mode == Mode::Plan,
            model: record.session.model.clone(),
            effort: record.session.effort,
            resumes: None,
            has_connectors: self.settings.sessions.ticket == TicketKind::Linear
                && self.fix()?.fix.stage == Stage::Ticket,
        };
        let (mut coder, mut setup) = match self.coder.take().filter(|(_, setup)| *setup == wanted) {
            Some(running) => running,
            None => {
                let setup = Setup { resumes: self.record.conversation.clone(), ..wanted.clone() };
                (coder::start(&self.settings, setup).await?, wanted)
            }
        };
        let mut desk = Desk::new(self.engine, self.scribe, self.id, &self.worktree.path);
        desk.expects = self.record.conversation.clone().filter(|_| self.record.is_briefed);
        desk.spent_usd = Some(self.record.session.cost_usd);
        let message = tokio::select! {
            biased;
            () = desk.has_forgotten.notified() => None,
            message = coder.turn(&prompt, &desk) => Some(message?),
        };
        setup.only_plans &= !desk.has_approved_plan.load(Ordering::Relaxed);
        self.coder = Some((coder, setup));
        self.scribe.end_message();
        self.scribe.write().await?;
        Ok(message)
    }

    async fn images(&self, files: &[Attached]) -> Vec<Image> {
        let (mut images, mut room) = (Vec::new(), MOST_IMAGE_BYTES);
        for Attached { channel, file } in files {
            let fetched = async {
                let connection = self.engine.connection_to(&self.settings, channel).await?;
                self.engine.source(&connection).await?.read.file(&file.id).await
            };
            match fetched.await {
                Ok(fetched) if fetched.bytes.len() <= LARGEST_IMAGE.min(room) => {
                    room -= fetched.bytes.len();
                    images.push(Image { mimetype: fetched.mimetype, bytes: fetched.bytes });
                }
                Ok(_) => self.scribe.note(format!("{} is too large to show the agent.", file.name)),
                Err(error) => {
                    self.scribe
                        .note(format!("The agent is not shown {}. {}", file.name, error.message));
                }
            }
        }
        images
    }

    async fn take_in(&mut self, message: &str) -> Result<()> {
        let reply = lines::from_line("reply", message);
        // A reply's own lines are for Slack.
        let told = &message[..reply.and_then(|it| message.rfind(it)).unwrap_or(message.len())];
        for (number, told) in lines::told(told, &self.record.repository) {
            // A batch's verdicts are asked for together, so one with no number is nobody's.
            let is_alone = self.record.fixes.len() == 1 || self.fix()?.fix.stage != Stage::Verdict;
            let number = number.or(is_alone.then_some(self.record.current));
            let Some(fix) = number.and_then(|it| self.record.fix(it)).map(|it| it.fix.clone())
            else {
                continue;
            };
            let (number, has_pull_request) = (fix.number, fix.pull_request.is_some());
            match told {
                Told::Verdict(finding) => {
                    self.advance_fix(number, |it| it.take_verdict(finding, has_pull_request))
                        .await?;
                }
                Told::Ticket(ticket) => {
                    let ticket = redact(&clipped(&ticket, 300)).into();
                    self.advance_fix(number, |it| it.ticket = it.ticket.take().or(Some(ticket)))
                        .await?;
                }
                Told::PullRequest(_) if has_pull_request => {}
                Told::PullRequest(pull) => {
                    self.ledger(move |it, id| it.set_pull_request(id, number, pull)).await?;
                    self.advance_fix(number, |progress| {
                        progress.finding = Some(Finding::Real);
                        // One that it names before any change is somebody else's.
                        let is_own = progress.stage == Stage::Change;
                        progress.enter(if is_own { Stage::Review } else { Stage::Reply });
                    })
                    .await?;
                }
            }
        }
        match reply {
            Some(reply) if self.fix()?.fix.stage >= Stage::Reply => self.draft(reply, false).await,
            _ => Ok(()),
        }
    }

    pub async fn draft(&mut self, text: &str, is_ticket: bool) -> Result<()> {
        let text = redact(&clipped(redact(text).trim(), LONGEST_DRAFT));
        let (number, now) = (self.record.current, self.engine.clock.now());
        if text.is_empty() {
            return Ok(());
        }
        self.ledger(move |ledger, id| ledger.add_draft(id, number, &text, is_ticket, now)).await
    }
}
