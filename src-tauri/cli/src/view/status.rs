//! How each workspace and each channel is doing.

use std::collections::BTreeMap;

use radar_core::api::{ConnectionStatus, Coverage, CrewState, Gap, Overview, State};
use radar_core::slack::Ability;
use radar_core::time::Time;

use super::{age, count, crew, has_several, local, one_line, place};

pub fn status(overview: &Overview, engine_running: bool) -> String {
    let mut lines = vec![overview.line.clone()];
    lines.extend(overview.problem.as_ref().map(ToString::to_string));
    lines.push(String::new());
    let idle = "not running; open the app, or use `slack-radar run`";
    lines.push(fact("Engine", if engine_running { "running" } else { idle }));
    lines.push(fact("Last poll", &overview.last_poll_at.map_or("never".into(), local)));
    for (label, at) in
        [("Next poll", overview.next_poll_at), ("Next digest", overview.next_digest_at)]
    {
        lines.extend(at.filter(|_| engine_running).map(|at| fact(label, &local(at))));
    }
    lines.push(fact("Ledger", &count(overview.item_count, "item")));
    lines.extend(overview.grants.iter().map(super::grant));
    for connection in &overview.connections {
        lines.push(format!("\nWorkspace {}", connection.name));
        lines.extend(workspace(connection).iter().map(|line| format!("  {line}")));
    }
    if !overview.coverage.is_empty() {
        lines.push("\nChannels".into());
        lines.extend(overview.coverage.iter().map(|it| channel(it, has_several(overview))));
    }
    lines.push("\nCrew".into());
    if overview.agents.state != CrewState::NotSetUp {
        lines.extend(crew::standing(&overview.agents).iter().map(|line| format!("  {line}")));
    }
    lines.extend(overview.crew.iter().map(crew::member));
    lines.join("\n")
}

fn workspace(connection: &ConnectionStatus) -> Vec<String> {
    let mut lines = vec![fact("State", &state(connection.state))];
    lines.extend(connection.problem.as_ref().map(|it| fact("Problem", &it.to_string())));
    let slack = connection.workspace_name.as_ref().or(connection.workspace_url.as_ref());
    let user = connection.user_name.as_ref().or(connection.user_id.as_ref());
    let known = [Some(source(connection)), slack.cloned(), user.cloned()];
    lines.push(fact("Source", &known.into_iter().flatten().collect::<Vec<_>>().join(" · ")));
    if let Some(live) = &connection.live {
        let idle = || if live.is_connected { "connected" } else { "not connected" }.into();
        lines.push(fact(
            "Live events",
            &live.problem.as_ref().map_or_else(idle, ToString::to_string),
        ));
    }
    if let Some(since) = connection.behind_since {
        let behind = format!("{}, since {}", age(Time::now() - since), local(since));
        lines.push(fact("Behind", &behind));
    }
    let can = connection.capabilities.as_ref();
    let mentions = match (&connection.mentions_problem, connection.mentions_checked_at) {
        (Some(problem), _) => format!("the search failed. {problem}"),
        (None, Some(at)) => format!("searched everywhere up to {}", local(at)),
        _ if can.is_some_and(|can| !can.has(Ability::Search)) => "in watched channels only".into(),
        _ => "not searched for outside the watched channels".into(),
    };
    lines.push(fact("Mentions", &mentions));
    if !connection.missing_scopes.is_empty() {
        lines.push(fact("Lacks scopes", &connection.missing_scopes.join(", ")));
    }
    let mut lacks: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (ability, why) in can.iter().flat_map(|can| &can.lacks) {
        lacks.entry(why).or_default().push(ability.as_str());
    }
    for (why, abilities) in lacks {
        lines.push(fact("Lacks", &format!("{}: {why}", abilities.join(", ").replace('_', " "))));
    }
    lines.extend(can.iter().flat_map(|can| &can.warnings).map(|note| fact("Note", note)));
    lines
}

fn channel(coverage: &Coverage, several: bool) -> String {
    let mut facts = vec![count(coverage.items, "item")];
    facts.push(match (coverage.watched, coverage.complete_until) {
        (true, Some(until)) => format!("complete up to {}", local(until)),
        (true, None) => "not read yet".into(),
        (false, _) => "not watched".into(),
    });
    facts.extend(coverage.gaps.iter().map(|it| format!("gap {}", gap(it))));
    facts.extend(coverage.threads_checked_at.map(|at| format!("threads as of {}", local(at))));
    if coverage.threads_behind > 0 {
        facts.push(format!("{} behind", count(coverage.threads_behind, "thread")));
    }
    facts.extend(coverage.channel.as_ref().map(ToString::to_string));
    facts.extend(coverage.problem.as_ref().map(ToString::to_string));
    let place = place(&coverage.label, &coverage.workspace, several);
    format!("  {place}: {}", one_line(&facts.join(" · ")))
}

pub fn skipped(gaps: &[Gap]) -> String {
    if gaps.is_empty() {
        return "That channel has no gap.".into();
    }
    gaps.iter().map(|it| format!("Gave up on the messages {}.\n", gap(it))).collect()
}

fn gap(gap: &Gap) -> String {
    format!("from {} to {}", local(gap.from), local(gap.until))
}

/// The name that its items and channels carry.
pub fn title(connection: &ConnectionStatus) -> &str {
    connection.workspace_name.as_deref().unwrap_or(&connection.name)
}

pub fn source(connection: &ConnectionStatus) -> String {
    let title = connection.capabilities.as_ref().map(|can| can.title.clone());
    title.unwrap_or_else(|| connection.source.to_string())
}

pub fn state(state: State) -> String {
    match state {
        // Whether the engine runs is another matter.
        State::Running => "connected".into(),
        State::Starting => "not read yet".into(),
        other => other.as_str().replace('_', " "),
    }
}

pub(super) fn fact(label: &str, text: &str) -> String {
    format!("{label:<12} {}", one_line(text))
}
