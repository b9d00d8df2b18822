//! How the app is doing, in one state and one line.

use super::keeper::Shown;
use super::standing::{Standing, standings};
use super::{Engine, poll_lock};
use crate::error::{Code, Error, Result};
use crate::ledger::LastPoll;
use crate::phrase::{counted, in_workspace, roughly};
use crate::poll;
use crate::view::{ConnectionStatus, Glance, Member, Overview, State};

const ROWS_IN_TRAY: usize = 5;

impl Engine {
    /// Of one workspace, by the owner's name for it, or of all.
    pub async fn overview(&self, shown: &Shown, workspace: Option<&str>) -> Result<Overview> {
        let (settings, now) = (&shown.settings, self.clock.now());
        let connected =
            settings.connected().filter(|it| workspace.is_none_or(|name| it.name == name));
        let (running, mut polling, mut next_polls) = (self.is_running()?, false, Vec::new());
        for connection in connected.clone() {
            polling |= matches!(self.home.try_lock(&poll_lock(&connection.name)), Ok(None));
            next_polls.extend(self.next_poll(settings, connection).await?.filter(|_| running));
        }
        let faults =
            connected.map(|it| (it.clone(), self.poller(&it.name).fault.map(|fault| fault.1)));
        let (faults, own) = (faults.collect(), settings.clone());
        let (mut standings, mut coverage) =
            self.ledger.run(move |ledger| standings(ledger, &own, faults, now)).await?;
        coverage.retain(|channel| channel.watched || workspace.is_none());
        for Standing { status, .. } in &mut standings {
            status.live = self.live_status(settings, &status.name).await?;
        }

        // A workspace with no channel picked neither holds the others back nor vouches for them.
        let watching = standings.iter().filter(|it| it.status.state != State::NoChannels);
        let complete = watching.clone().count() > 0 && watching.clone().all(|it| it.complete);
        let worst = standings.iter().map(|it| &it.status).min_by_key(|it| gravity(it.state));
        let named = worst.filter(|it| standings.len() > 1 && it.state.is_problem()).map(title);
        let (state, mut problem) = match self.ledger.fault() {
            Some(fault) if fault.code == Code::LedgerDamaged => (State::LedgerDamaged, Some(fault)),
            Some(fault) => (State::LedgerSetAside, Some(fault)),
            None => state(shown, worst),
        };
        let is_lost = matches!(state, State::LedgerDamaged | State::LedgerSetAside);
        let named = named.filter(|_| !is_lost);
        if let Some((problem, name)) = problem.as_mut().zip(named) {
            problem.message = format!("{name}: {}", problem.message);
        }
        let watched = coverage.iter().filter(|channel| channel.watched).count() as u32;
        let mut line = line(state, watched, running);
        let behind_since = watching.filter_map(|it| it.status.behind_since).min();
        if let Some(since) =
            behind_since.filter(|_| matches!(state, State::RateLimited | State::Stale))
        {
            line += &format!(", {} behind", roughly(now - since));
        }
        if let Some(name) = named {
            line += &format!(" ({name})");
        }

        let last = last_poll(&standings);
        let any_runs = standings.iter().any(|it| it.status.state == State::Running);
        let item_count = coverage.iter().map(|channel| channel.items).sum();
        let pollers_state = if any_runs { State::Running } else { state };
        let poller = self.poller_member(pollers_state, polling, running, last.as_ref());
        let (agents, members) = self.crew_status(&settings.crew).await?;
        Ok(Overview {
            first_run: shown.are_the_owners && standings.is_empty() && item_count == 0 && !is_lost,
            sample: false,
            paused: settings.paused,
            polling,
            last_poll_at: last.as_ref().map(|last| last.finished_at),
            next_poll_at: next_polls.into_iter().min(),
            next_digest_at: self.next_digest(settings).await?,
            crew: std::iter::once(poller).chain(members).collect(),
            connections: standings.into_iter().map(|standing| standing.status).collect(),
            agents,
            sessions: self.sessions_status(settings).await?,
            grants: self.ledger.run(move |it| it.grants(false, now)).await?,
            importing: None,
            complete: complete && state == State::Running,
            state,
            line,
            problem,
            coverage,
            item_count,
        })
    }

    pub async fn glance(&self) -> Result<Glance> {
        let shown = self.keeper.shown().await;
        let Overview { state, line, paused, grants, .. } = self.overview(&shown, None).await?;
        let board = self.arrange(&self.ledger, &shown.settings, None).await?;
        Ok(Glance {
            state,
            line,
            paused,
            can_poll: shown.settings.can_poll(),
            shortcut: shown.settings.shortcut.clone().filter(|_| shown.are_the_owners),
            count: board.counted().count() as u32,
            rows: board.counted().take(ROWS_IN_TRAY).cloned().collect(),
            grants,
        })
    }

    /// Why the ledger may lack messages right now, if it may.
    pub async fn caveat(&self, shown: &Shown, workspace: Option<&str>) -> Result<Option<String>> {
        // It may be named as Slack names it. An archive's has no connection to be named after.
        let own_name = match workspace {
            Some(workspace) => self.name_of(&shown.settings, workspace).await.ok(),
            None => None,
        };
        let overview = self.overview(shown, own_name.as_deref().or(workspace)).await?;
        let misses_mentions = overview.connections.iter().any(|it| it.mentions_problem.is_some());
        Ok(match (overview.problem, overview.state) {
            // The problem's own words may name local files, and this may go to Slack.
            (Some(_), _) => Some(format!("This may be incomplete. {}.", overview.line)),
            (None, State::NotConnected | State::NoChannels) => None,
            _ if overview.complete => misses_mentions
                .then(|| "Mentions outside the watched channels may be missing.".into()),
            (None, State::Paused) => Some("Polling is paused, so this may be incomplete.".into()),
            _ => Some("Slack is not read up to now, so this may be incomplete.".into()),
        })
    }

    fn poller_member(
        &self,
        state: State,
        polling: bool,
        running: bool,
        last: Option<&LastPoll>,
    ) -> Member {
        let doing =
            self.pollers().values().find_map(|poller| poller.doing.clone()).unwrap_or_else(|| {
                match state {
                    _ if polling => "Reading Slack",
                    State::NotConnected => "Waiting for Slack to be connected",
                    State::NoChannels => "Waiting for channels to be picked",
                    State::Paused => "Paused",
                    State::SignedOut => "Waiting for you to sign in",
                    State::RateLimited if running => "Waiting for Slack's rate limit to pass",
                    State::KeychainWaiting
                    | State::KeychainLocked
                    | State::KeychainAbsent
                    | State::VaultUnreadable => "Waiting for the settings",
                    _ if running => "Waiting for the next poll",
                    _ => "Not running",
                }
                .into()
            });
        let last_run = last.map(|LastPoll { report, .. }| {
            let failure = report.failures.first().map(|failure| match failure.channel {
                Some(_) => format!("{} not read", counted(report.failures.len() as u32, "channel")),
                None => in_workspace(&failure.workspace, "Slack could not be read"),
            });
            match (poll::moved(report), failure) {
                (Some(moved), Some(failure)) => format!("{moved}; {failure}"),
                (moved, failure) => moved.or(failure).unwrap_or_else(|| "Nothing new".into()),
            }
        });
        Member {
            id: "poller".into(),
            name: "Poller".into(),
            role: "Reads the watched channels and their threads, and triages each message on this machine."
                .into(),
            working: polling,
            doing,
            last_run_at: last.map(|last| last.finished_at),
            last_run,
        }
    }
}

fn state(shown: &Shown, worst: Option<&ConnectionStatus>) -> (State, Option<Error>) {
    if let Some(problem) = &shown.problem {
        let state = match problem.code {
            _ if shown.waiting => State::KeychainWaiting,
            Code::KeychainLocked => State::KeychainLocked,
            Code::KeychainAbsent => State::KeychainAbsent,
            _ => State::VaultUnreadable,
        };
        return (state, Some(problem.clone()));
    }
    worst.map_or((State::NotConnected, None), |worst| {
        (worst.state, worst.problem.clone().filter(|_| worst.state.is_problem()))
    })
}

/// Sorts the state that the owner most needs to hear of first.
fn gravity(state: State) -> u8 {
    match state {
        State::SignedOut => 0,
        State::RateLimited => 2,
        _ if state.is_problem() => 1,
        State::Starting => 3,
        State::NoChannels => 5,
        _ => 4,
    }
}

fn title(status: &ConnectionStatus) -> &str {
    status.workspace_name.as_deref().unwrap_or(&status.name)
}

/// Every workspace's last poll, as one.
fn last_poll(standings: &[Standing]) -> Option<LastPoll> {
    standings.iter().filter_map(|it| it.last_poll.clone()).reduce(|mut all, next| {
        all.finished_at = all.finished_at.max(next.finished_at);
        all.report += next.report;
        all
    })
}

fn line(state: State, channels: u32, running: bool) -> String {
    let watching = |how: &str| format!("Watching {} · {how}", counted(channels, "channel"));
    match state {
        State::NotConnected => "Not connected to Slack".into(),
        State::NoChannels => "Connected · no channel picked".into(),
        State::Starting | State::Running if !running => watching("app not running"),
        State::Starting => watching("first poll"),
        State::Running => watching("running"),
        State::Paused => watching("paused"),
        State::SignedOut => "Sign in to Slack again".into(),
        State::Offline => watching("offline"),
        State::RateLimited => watching("rate-limited"),
        State::ServerMissing => "The Slack MCP server is not installed".into(),
        State::Stale => watching("slacrawl is not syncing"),
        State::Failing => watching("not all could be read"),
        State::KeychainWaiting => "Waiting for the keychain".into(),
        State::KeychainLocked => "The keychain is locked".into(),
        State::KeychainAbsent => "No keychain was found".into(),
        State::VaultUnreadable => "The settings cannot be opened".into(),
        State::LedgerDamaged => "The ledger is damaged".into(),
        State::LedgerSetAside => "A damaged ledger was set aside".into(),
    }
}
