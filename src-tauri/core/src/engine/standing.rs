//! How one workspace is doing: its login, its coverage and how far behind it is.

use chrono::TimeDelta;

use crate::error::{Code, Error, Result};
use crate::key::ChannelId;
use crate::ledger::{LastPoll, Ledger};
use crate::phrase::roughly;
use crate::poll;
use crate::settings::{ChannelRef, Connection, Settings};
use crate::slack::{self, Ability, SourceKind};
use crate::time::Time;
use crate::view::{ConnectionStatus, Coverage, State};

/// A read counts as recent for two intervals and this.
const GRACE: TimeDelta = TimeDelta::minutes(5);

pub(super) struct Standing {
    pub status: ConnectionStatus,
    /// Every watched channel is read up to a recent poll.
    pub complete: bool,
    pub last_poll: Option<LastPoll>,
}

/// Each connection that has a source, with what this process knows of its last cycle.
pub(super) type Faults = Vec<(Connection, Option<Error>)>;

/// Gives each connection's standing, and the coverage of all channels. Entries that no poll has
/// reached yet stand first.
pub(super) fn standings(
    ledger: &Ledger,
    settings: &Settings,
    connections: Faults,
    now: Time,
) -> Result<(Vec<Standing>, Vec<Coverage>)> {
    let entries = connections.iter().map(|(connection, _)| poll::watched(ledger, connection));
    let entries = entries.collect::<Result<Vec<_>>>()?;
    let ids: Vec<ChannelId> =
        entries.iter().flatten().filter_map(|it| it.1.channel.clone()).collect();
    let known = ledger.coverage(&ids, now)?;
    let (mut standings, mut all) = (Vec::new(), Vec::new());
    for ((connection, fault), entries) in connections.into_iter().zip(entries) {
        let workspace = ledger.connection(&connection.name)?.workspace_name;
        let mut own = Vec::new();
        for (entry, watch) in entries {
            if let Some(channel) = known.iter().find(|it| it.channel == watch.channel) {
                own.push(channel.clone());
                continue;
            }
            let name = match entry {
                ChannelRef::Id(id) => id.to_string(),
                ChannelRef::Name(name) => name,
            };
            let unknown = Coverage {
                label: format!("#{name}"),
                name,
                workspace: workspace.clone().or(Some(connection.name.clone())),
                channel: watch.channel,
                watched: true,
                problem: watch.problem,
                ..Coverage::default()
            };
            all.push(unknown.clone());
            own.push(unknown);
        }
        standings.push(standing(ledger, settings, &connection, fault, &own, now)?);
    }
    all.extend(known);
    Ok((standings, all))
}

fn standing(
    ledger: &Ledger,
    settings: &Settings,
    connection: &Connection,
    fault: Option<Error>,
    channels: &[Coverage],
    now: Time,
) -> Result<Standing> {
    let (known, last_poll) =
        (ledger.connection(&connection.name)?, ledger.last_poll(&connection.name)?);
    let source = slack::kind_of(connection).ok_or_else(super::not_connected)?;
    let recent = now - TimeDelta::seconds(settings.poll_interval_secs.into()) * 2 - GRACE;
    let is_whole = |channel: &Coverage| {
        channel.gaps.is_empty()
            && channel.threads_behind == 0
            && channel.complete_until > Some(recent)
    };
    let all_whole = channels.iter().all(is_whole);
    let read_until = channels.iter().filter_map(|it| it.complete_until.or(it.complete_from)).min();
    let has_gaps = channels.iter().any(|channel| !channel.gaps.is_empty());
    let behind_since = read_until.filter(|until| has_gaps || *until <= recent);

    let of_a_channel = || {
        let channel = channels.iter().find(|channel| channel.problem.is_some())?;
        let mut problem = channel.problem.clone()?;
        if channel.channel.is_some() {
            problem.message = format!("{}: {}", channel.label, problem.message);
        }
        Some(problem)
    };
    let just_polled = last_poll.as_ref().is_some_and(|last| last.finished_at > recent);
    let stale =
        behind_since.filter(|_| source == SourceKind::Slacrawl && just_polled).map(|since| {
            let message = format!("slacrawl's copy of Slack is {} old.", roughly(now - since));
            Error::new(Code::Stale, message, "Run `slacrawl sync`, or keep it running.")
        });
    // A limit that keeps nothing from being read in good time is only Slack's pace.
    let of_the_source = known.problem.filter(|it| it.code != Code::RateLimited || !all_whole);
    let of_the_source = fault.or(of_the_source);
    let concerns_all = of_the_source.is_some();
    let problem = of_the_source.or_else(of_a_channel).or(stale);
    let state = match problem.as_ref().map(|problem| problem.code) {
        _ if channels.is_empty() => State::NoChannels,
        _ if settings.paused => State::Paused,
        Some(Code::SignedOut) => State::SignedOut,
        Some(Code::Offline) if concerns_all => State::Offline,
        Some(Code::RateLimited) => State::RateLimited,
        Some(Code::ServerMissing) => State::ServerMissing,
        Some(Code::Stale) => State::Stale,
        Some(_) => State::Failing,
        None if channels.iter().any(|channel| channel.complete_until.is_none()) => State::Starting,
        None => State::Running,
    };
    let searches = settings.mentions_anywhere
        && known.capabilities.as_ref().is_some_and(|can| can.has(Ability::Search));
    // A thread that a mention led to has no channel's coverage to show its failure in.
    let warnings = last_poll.iter().flat_map(|last| &last.report.warnings);
    let warning = warnings.map(|it| it.error.clone()).next().filter(|_| searches);
    let status = ConnectionStatus {
        name: connection.name.clone(),
        state,
        behind_since,
        mentions_checked_at: known.searched_at.filter(|_| searches),
        mentions_problem: known.search_problem.filter(|_| searches).or(warning),
        source,
        workspace_name: known.workspace_name,
        workspace_url: connection.workspace_url.clone().or(known.workspace_url),
        user_id: connection.slack_user_id.clone().or(known.user_id),
        user_name: known.user_name,
        capabilities: known.capabilities,
        missing_scopes: known.missing_scopes,
        live: None,
        problem,
    };
    Ok(Standing { complete: state == State::Running && all_whole, status, last_poll })
}
