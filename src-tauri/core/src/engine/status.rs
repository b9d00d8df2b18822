//! How the app is doing, in one state and one line.

use chrono::TimeDelta;

use super::keeper::Shown;
use super::schedule::can_poll;
use super::{Engine, POLL_LOCK};
use crate::error::{Code, Error, Result};
use crate::ledger::{LastPoll, Ledger};
use crate::phrase::counted;
use crate::poll::{self, CONNECTION};
use crate::settings::{ChannelRef, Connection};
use crate::slack::SourceKind;
use crate::view::{ConnectionStatus, Coverage, Glance, Member, Overview, State};

/// A read counts as recent for two intervals and this.
const GRACE: TimeDelta = TimeDelta::minutes(5);
const ROWS_IN_TRAY: usize = 5;

impl Engine {
    pub async fn overview(&self, shown: &Shown) -> Result<Overview> {
        let (settings, now) = (&shown.settings, self.clock.now());
        let connection = settings.connection.clone();
        let (status, coverage, last) = self
            .ledger
            .run(move |ledger| {
                let status = connection_status(ledger, &connection)?;
                Ok((status, coverage(ledger, &connection)?, ledger.last_poll()?))
            })
            .await?;
        let (state, problem) = self.state(shown, status.as_ref(), &coverage);
        let (running, polling) = (self.is_running()?, self.home.try_lock(POLL_LOCK)?.is_none());

        let recent = now - TimeDelta::seconds(settings.poll_interval_secs.into()) * 2 - GRACE;
        let mut watched = coverage.iter().filter(|channel| channel.watched);
        let line = line(state, watched.clone().count() as u32, running);
        let complete = state == State::Running
            && watched.all(|channel| {
                channel.gaps.is_empty()
                    && channel.threads_behind == 0
                    && channel.complete_until > Some(recent)
            });
        let item_count = coverage.iter().map(|channel| channel.items).sum();
        Ok(Overview {
            first_run: shown.are_the_owners && status.is_none() && item_count == 0,
            sample: false,
            paused: settings.paused,
            polling,
            last_poll_at: last.as_ref().map(|last| last.finished_at),
            next_poll_at: self.next_poll(settings).await?.filter(|_| running),
            next_digest_at: self.next_digest(settings).await?,
            crew: vec![self.poller_member(state, polling, running, last.as_ref())],
            connections: status.into_iter().collect(),
            importing: None,
            state,
            line,
            problem,
            complete,
            coverage,
            item_count,
        })
    }

    pub async fn glance(&self) -> Result<Glance> {
        let shown = self.keeper.shown().await;
        let Overview { state, line, paused, .. } = self.overview(&shown).await?;
        let board = self.arrange(&self.ledger, &shown.settings).await?;
        Ok(Glance {
            state,
            line,
            paused,
            can_poll: can_poll(&shown.settings),
            count: board.counted().count() as u32,
            rows: board.counted().take(ROWS_IN_TRAY).cloned().collect(),
        })
    }

    /// Why the ledger may lack messages right now, if it may.
    pub(super) async fn caveat(&self, shown: &Shown) -> Result<Option<String>> {
        let overview = self.overview(shown).await?;
        Ok(match (overview.problem, overview.state) {
            (Some(problem), _) => Some(format!("This may be incomplete. {}", problem.message)),
            (None, State::NotConnected | State::NoChannels) => None,
            _ if overview.complete => None,
            (None, State::Paused) => Some("Polling is paused, so this may be incomplete.".into()),
            _ => Some("Slack is not read up to now, so this may be incomplete.".into()),
        })
    }

    fn state(
        &self,
        shown: &Shown,
        status: Option<&ConnectionStatus>,
        coverage: &[Coverage],
    ) -> (State, Option<Error>) {
        if let Some(problem) = &shown.problem {
            let state = match problem.code {
                _ if shown.waiting => State::KeychainWaiting,
                Code::KeychainLocked => State::KeychainLocked,
                Code::KeychainAbsent => State::KeychainAbsent,
                _ => State::VaultUnreadable,
            };
            return (state, Some(problem.clone()));
        }
        let Some(status) = status else { return (State::NotConnected, None) };
        if shown.settings.connection.channels.is_empty() {
            return (State::NoChannels, None);
        }
        if shown.settings.paused {
            return (State::Paused, None);
        }
        let of_a_channel = || {
            let channel = coverage.iter().find(|channel| channel.problem.is_some())?;
            let mut problem = channel.problem.clone()?;
            if channel.channel.is_some() {
                problem.message = format!("#{}: {}", channel.name, problem.message);
            }
            Some(problem)
        };
        let fault = self.poller().fault.as_ref().map(|(_, error)| error.clone());
        let problem = fault.or(status.problem.clone()).or_else(of_a_channel);
        let is_unread = |channel: &Coverage| channel.watched && channel.complete_until.is_none();
        let state = match problem.as_ref().map(|problem| problem.code) {
            Some(Code::SignedOut) => State::SignedOut,
            Some(Code::Offline) => State::Offline,
            Some(Code::RateLimited) => State::RateLimited,
            Some(Code::ServerMissing) => State::ServerMissing,
            Some(_) => State::Failing,
            None if coverage.iter().any(is_unread) => State::Starting,
            None => State::Running,
        };
        (state, problem)
    }

    fn poller_member(
        &self,
        state: State,
        polling: bool,
        running: bool,
        last: Option<&LastPoll>,
    ) -> Member {
        let doing = self.poller().doing.clone().unwrap_or_else(|| {
            match state {
                _ if polling => "Reading Slack",
                State::NotConnected => "Waiting for Slack to be connected",
                State::NoChannels => "Waiting for channels to be picked",
                State::Paused => "Paused",
                State::SignedOut => "Waiting for you to sign in",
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
                None => "Slack could not be read".into(),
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

/// None where the settings name no source.
pub fn connection_status(
    ledger: &Ledger,
    connection: &Connection,
) -> Result<Option<ConnectionStatus>> {
    let state = ledger.connection(CONNECTION)?;
    Ok(connection.has_source().then(|| ConnectionStatus {
        source: if connection.slack_token.is_some() { SourceKind::Token } else { SourceKind::Mcp },
        workspace_name: state.workspace_name,
        workspace_url: connection.workspace_url.clone().or(state.workspace_url),
        user_id: connection.slack_user_id.clone().or(state.user_id),
        user_name: state.user_name,
        capabilities: state.capabilities,
        missing_scopes: state.missing_scopes,
        problem: state.problem,
    }))
}

/// Entries that no poll has reached yet stand first.
fn coverage(ledger: &Ledger, connection: &Connection) -> Result<Vec<Coverage>> {
    let entries =
        if connection.has_source() { poll::watched(ledger, connection)? } else { Vec::new() };
    let ids: Vec<_> = entries.iter().filter_map(|(_, watch)| watch.channel.clone()).collect();
    let known = ledger.coverage(&ids)?;
    let unknown =
        entries.into_iter().filter(|(_, watch)| known.iter().all(|it| it.channel != watch.channel));
    let unknown = unknown.map(|(entry, watch)| Coverage {
        name: match entry {
            ChannelRef::Id(id) => id.to_string(),
            ChannelRef::Name(name) => name,
        },
        channel: watch.channel,
        watched: true,
        problem: watch.problem,
        ..Coverage::default()
    });
    let mut all: Vec<Coverage> = unknown.collect();
    all.extend(known);
    Ok(all)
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
        State::Failing => watching("not all could be read"),
        State::KeychainWaiting => "Waiting for the keychain".into(),
        State::KeychainLocked => "The keychain is locked".into(),
        State::KeychainAbsent => "No keychain was found".into(),
        State::VaultUnreadable => "The settings cannot be opened".into(),
    }
}
