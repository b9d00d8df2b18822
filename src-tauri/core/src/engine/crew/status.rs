//! How the crew and each of its members are doing.

use super::{CREW_LOCK, holds};
use crate::engine::Engine;
use crate::error::Result;
use crate::ledger::Ledger;
use crate::run::{Agent, Job, Run, RunState};
use crate::settings::{Crew, RuntimeKind};
use crate::time::Time;
use crate::view::{CrewState, CrewStatus, Member};

impl Engine {
    /// With no runtime set there are no members.
    pub(in crate::engine) async fn crew_status(
        &self,
        crew: &Crew,
    ) -> Result<(CrewStatus, Vec<Member>)> {
        let active = self.ledger.run(Ledger::active_runs).await?;
        if active.iter().any(|run| run.state == RunState::Running)
            && let Some(_nobody_runs_them) = self.home.try_lock(CREW_LOCK)?
        {
            self.mark_interrupted().await?;
        }
        let (crew, now) = (crew.clone(), self.clock.now());
        self.ledger
            .run(move |ledger| {
                let status = status(ledger, &crew, now)?;
                let members = Agent::ALL.iter().filter(|_| status.state != CrewState::NotSetUp);
                let members = members.map(|it| Ok(member(*it, &status, ledger.last_run(*it)?)));
                let members = members.collect::<Result<_>>()?;
                Ok((status, members))
            })
            .await
    }
}

fn status(ledger: &Ledger, crew: &Crew, now: Time) -> Result<CrewStatus> {
    let hindrance = holds::hindrance(ledger, crew, now)?.filter(|_| crew.is_on());
    let state = match &hindrance {
        Some(hindrance) => hindrance.state,
        None if crew.runtime == RuntimeKind::None => CrewState::NotSetUp,
        None if crew.enabled => CrewState::On,
        None => CrewState::Off,
    };
    let is_claude = crew.runtime == RuntimeKind::Claude;
    let line = match state {
        CrewState::NotSetUp => "No runtime is set up",
        CrewState::Off => "Crew off",
        CrewState::On => "Crew on",
        CrewState::LoggedOut if is_claude => "Claude Code is logged out",
        CrewState::LoggedOut => "The model's key is refused",
        CrewState::RateLimited => "The model is rate-limited",
        CrewState::OutOfBudget if hindrance.as_ref().is_some_and(|it| it.is_cap) => {
            "The daily cap is reached"
        }
        CrewState::OutOfBudget => "The model's account has no credit",
        CrewState::Missing if is_claude => "Claude Code or its model is missing",
        CrewState::Missing => "The model is missing",
        CrewState::Offline => "The model cannot be reached",
        CrewState::Failing => "The crew's runs are failing",
    };
    Ok(CrewStatus {
        state,
        line: line.into(),
        retry_at: hindrance.as_ref().and_then(|it| it.until).filter(|until| *until > now),
        problem: hindrance.map(|hindrance| hindrance.problem),
        active: ledger.active_runs()?,
        spent_today_usd: ledger.spent_today(now)?,
        daily_cap_usd: crew.daily_cap_usd,
    })
}

fn member(agent: Agent, status: &CrewStatus, last: Option<Run>) -> Member {
    let (role, idle) = match agent {
        Agent::Lead => (
            "Refines verdicts, drafts replies, writes hand-offs and answers your questions.",
            "Waiting for news",
        ),
        Agent::Investigator => (
            "Looks on GitHub for issues and pull requests that match a report.",
            "Waiting to be sent",
        ),
        Agent::Watcher => (
            "Decides whether threads that look resolved really are.",
            "Waiting for a thread to check",
        ),
    };
    let running =
        status.active.iter().find(|run| run.member == agent && run.state == RunState::Running);
    let doing = match (running, status.state) {
        (Some(Run { title, doing: Some(doing), .. }), _) => format!("{title}: {doing}"),
        (Some(run), _) => run.title.clone(),
        (None, CrewState::On) => idle.into(),
        (None, CrewState::Off) => "Off".into(),
        (None, _) => "Held back".into(),
    };
    Member {
        id: agent.as_str().into(),
        name: agent.name().into(),
        role: role.into(),
        working: running.is_some(),
        doing,
        last_run_at: last.as_ref().and_then(|run| run.ended_at),
        last_run: last.map(|run| match (run.state, run.result) {
            (RunState::Done, Some(result)) => result,
            (RunState::Done, None) if run.job == Job::Chat => "Answered your question".into(),
            (RunState::Done, None) => run.title,
            (state, _) => format!("{}: {state}", run.title),
        }),
    }
}
