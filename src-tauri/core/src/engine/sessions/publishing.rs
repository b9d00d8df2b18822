//! What the app does outside this machine for a session: the ticket, the push and the pull request.

use super::host::Desk;
use super::work::Work;
use crate::error::{Code, Error, Result};
use crate::github::Pulls;
use crate::ledger::FixRecord;
use crate::session::{
    Answer, Asks, CallState, Level, Mode, Network, Risk, Stage, ToolCall, lines, prompts,
};
use crate::settings::TicketKind;

impl Work<'_> {
    /// Its failure does not hold the fix up.
    pub async fn ticket(&mut self) -> Result<()> {
        // Until a plan is approved, nothing leaves the machine.
        if self.wants_ticket()? && self.record.session.mode != Mode::Plan {
            let item = self.fix()?.item;
            match self.ledger(move |ledger, _| ledger.ticket_of_a_repeat(item)).await? {
                Some(ticket) => {
                    self.advance(|it| (it.has_claimed_ticket, it.ticket) = (true, ticket)).await?;
                }
                None => self.file_ticket().await?,
            }
        }
        match self.unpushed().await? {
            _ if self.fix()?.fix.stage != Stage::Ticket => Ok(()),
            // The change came first, as it does after a plan.
            Some(_) if self.fix()?.progress.turns > 0 => self.enter(Stage::PullRequest).await,
            _ => self.enter(Stage::Change).await,
        }
    }

    fn wants_ticket(&self) -> Result<bool> {
        let progress = &self.fix()?.progress;
        let has_one = progress.has_claimed_ticket || progress.ticket.is_some();
        Ok(self.settings.sessions.ticket != TicketKind::None && !has_one)
    }

    async fn file_ticket(&mut self) -> Result<()> {
        let kind = self.settings.sessions.ticket;
        if kind == TicketKind::Linear {
            if self.claim_ticket().await? {
                self.prompt(prompts::LINEAR, &[]).await?;
            }
            return Ok(());
        }
        let message = self.prompt(prompts::TICKET, &[]).await?;
        let written =
            lines::from_line("title", &message).filter(|_| self.wants_ticket() == Ok(true));
        let written = written.map(|text| text.split_once('\n').unwrap_or((text, "")));
        if let (TicketKind::GitHub, Some((title, _))) = (kind, written) {
            self.get_leave(&format!("File the issue “{title}” in {}", self.record.repository))
                .await?;
        }
        let is_first = self.claim_ticket().await?;
        let Some((title, body)) = written.filter(|_| is_first) else { return Ok(()) };
        let title = title.trim_matches([' ', '*', '`', '\r']);
        if kind == TicketKind::LinearBot {
            self.scribe.note("The command for Linear's bot is in the reply box, for you to send.");
            return self
                .draft(&format!("{} {title}", self.settings.sessions.linear_command), true)
                .await;
        }
        match self.pulls().file_issue(title, body).await {
            Ok(link) => {
                self.scribe.note(format!("Filed {link}"));
                self.advance(|progress| progress.ticket = Some(link)).await
            }
            Err(error) => {
                let cause = error.message;
                self.scribe
                    .note(format!("The ticket may not be filed, and is not tried again. {cause}"));
                Ok(())
            }
        }
    }

    /// False if a repeat's session has claimed one meanwhile.
    async fn claim_ticket(&mut self) -> Result<bool> {
        let item = self.fix()?.item;
        self.ledger(move |ledger, id| ledger.claim_ticket(id, item)).await
    }

    pub async fn open_pull_request(&mut self) -> Result<()> {
        if self.wants_ticket()? && self.record.session.mode != Mode::Plan {
            return self.advance(|it| (it.stage, it.turns) = (Stage::Ticket, 1)).await;
        }
        self.push().await?;
        if self.fix()?.fix.pull_request.is_none() {
            // An earlier try may have opened it, and been cut off before it could say so.
            let pull = match self.pulls().find(&self.head()?).await? {
                Some(pull) => pull,
                None => self.describe_and_open().await?,
            };
            let (number, repository) = (self.record.current, &self.record.repository);
            self.scribe
                .note(format!("PR: https://github.com/{repository}/pull/{pull} fix {number}"));
            self.ledger(move |ledger, id| ledger.set_pull_request(id, number, pull)).await?;
        }
        self.advance(|progress| {
            progress.finding = Some(crate::session::Finding::Real);
            progress.enter(Stage::Review);
        })
        .await
    }

    /// From its commits, so that nothing of Slack's is published with it.
    async fn describe_and_open(&self) -> Result<u32> {
        let fix = &self.fix()?.fix;
        let commits = self.worktree.commits(&fix.branch).await?;
        let Some((first, later)) = commits.split_first() else {
            let cause = "The session's branch has no commit.";
            return Err(Error::new(Code::NotFound, cause, "Tell the agent to commit its change."));
        };
        let mut parts = vec![first.body.clone()];
        parts.extend(later.iter().map(|it| format!("{}\n\n{}", it.subject, it.body).trim().into()));
        parts.extend(fix.ticket.as_ref().map(|ticket| format!("Fixes {ticket}")));
        let (head, base) = (self.head()?, &self.worktree.origin.base);
        self.pulls().open(&head, base, &first.subject, &parts.join("\n\n")).await
    }

    /// The branch's last commit, if the app has not pushed it.
    pub async fn unpushed(&self) -> Result<Option<String>> {
        self.unpushed_of(self.fix()?).await
    }

    pub async fn unpushed_of(&self, fix: &FixRecord) -> Result<Option<String>> {
        let last = self.worktree.commits(&fix.fix.branch).await?.pop().map(|commit| commit.id);
        Ok(last.filter(|last| Some(last) != fix.progress.pushed.as_ref()))
    }

    pub async fn push(&mut self) -> Result<()> {
        let Some(mut commit) = self.unpushed().await? else { return Ok(()) };
        let (record, number) = (self.fix()?.clone(), self.record.current);
        if let Some(pull) = &record.fix.pull_request {
            let is_ours = record.progress.pushed.is_some()
                || self.pulls().find(&self.head()?).await? == Some(pull.number);
            if pull.state.is_final() || !is_ours {
                let why = if is_ours { pull.state.as_str() } else { "from another branch" };
                self.scribe.note(format!("Nothing is pushed, since PR #{} is {why}.", pull.number));
                return Ok(());
            }
        }
        let branch = &record.fix.branch;
        if record.progress.pushed.is_some()
            && let Some(lacking) = self.worktree.lacks_from_remote(branch).await?
        {
            self.prompt(&format!("{}{lacking}", prompts::DIVERGED), &[]).await?;
            commit = self.unpushed().await?.unwrap_or(commit);
        }
        let remote = &self.worktree.origin.remote;
        self.get_leave(&format!("Push {branch} to {remote}, for a pull request")).await?;
        self.worktree.push(&commit, branch).await?;
        self.scribe.note(format!("Pushed {branch}."));
        self.advance(|progress| progress.pushed = Some(commit)).await?;
        self.ledger(move |ledger, id| ledger.forget_checks(id, number)).await
    }

    /// The owner's dispatch is leave enough. What Auto started needs the grant, or a card.
    async fn get_leave(&self, what: &str) -> Result<()> {
        let desk = Desk::new(self.engine, self.scribe, self.id, &self.worktree.path);
        if self.record.session.by_owner || desk.approve_unattended(what).await? {
            return Ok(());
        }
        let (name, subject, output) = ("Slack Radar".into(), what.into(), String::new());
        let call = ToolCall { name, subject, diffs: Vec::new(), output, state: CallState::Running };
        let reason = "Auto started this session, and the Unattended grant does not hold.".into();
        let risk = Risk {
            level: Level::Red,
            network: Network::Any,
            hosts: vec![],
            reason,
            is_unknown: false,
        };
        if let Answer::Allow { .. } = desk.show_card(Asks::Permission { call, risk }).await? {
            return Ok(());
        }
        // Or a message, which makes the session the owner's, would be taken for leave.
        let id = self.id;
        self.engine.ledger.run(move |ledger| ledger.hold_session(id)).await?;
        let cause = format!("This was not allowed: {what}.");
        Err(Error::new(Code::NotAllowed, cause, "Try again to allow it."))
    }

    fn head(&self) -> Result<String> {
        Ok(format!("{}:{}", self.worktree.origin.account, self.fix()?.fix.branch))
    }

    fn pulls(&self) -> Pulls {
        Pulls::new(&self.settings.crew, &self.record.repository)
    }
}
