//! Results as readable text.

use chrono::Local;
use radar_core::api::{
    ChannelChoice, Check, Coverage, Detail, Digest, ImportReport, Overview, PollReport, Post,
};
use radar_core::needs::{Needs, Row};
use radar_core::settings::Setting;
use radar_core::time::Time;
use serde_json::Value;

/// An empty Board means little unless `overview` says that the channels were read.
pub fn needs(needs: &Needs, overview: &Overview) -> String {
    let mut lines = Vec::new();
    for group in needs.groups.iter().filter(|group| !group.rows.is_empty()) {
        lines.push(format!("{} ({})", group.title, group.total));
        lines.extend(group.rows.iter().map(row));
        lines.push(String::new());
    }
    lines.push(match (needs.count, overview.last_poll_at) {
        (0, Some(at)) if overview.complete => format!("Nothing needs you · checked {}", local(at)),
        (0, _) => format!("Nothing that is stored needs you · {}", overview.line),
        (1, _) => format!("1 needs you · {}", overview.line),
        (count, _) => format!("{count} need you · {}", overview.line),
    });
    lines.join("\n")
}

fn row(row: &Row) -> String {
    let waited = row.as_of.unwrap_or_else(Time::now) - row.since;
    let age = match waited.num_minutes().max(0) {
        minutes @ ..60 => format!("{minutes}m"),
        ..2880 => format!("{}h", waited.num_hours()),
        _ => format!("{}d", waited.num_days()),
    };
    let (summary, reason) = (one_line(&row.summary), one_line(&row.reason));
    let channel = one_line(&row.channel_name);
    format!("  {}  {summary}\n      {reason} · #{channel} · {age} · {}", row.priority, row.key)
}

pub fn detail(detail: &Detail) -> String {
    let item = &detail.item;
    let mut state = format!("{} · {} · {}", item.priority, item.category, item.status);
    if let Some(until) = item.snoozed_until {
        state += &format!(" · snoozed until {}", local(until));
    } else if let Some(handled) = item.handled {
        state += &format!(" · {handled}");
    }
    let mut lines = vec![
        one_line(&item.summary),
        format!("{state} · #{} · {}", one_line(&item.channel_name), item.key),
        format!("Judged by {}: {}", item.judged_by, one_line(&item.reason)),
    ];
    let labelled = [
        ("On the Board", &detail.board_reason),
        ("Looks resolved", &item.resolved_reason),
        ("In Slack", &item.permalink),
    ];
    for (label, text) in labelled {
        lines.extend(text.as_ref().map(|text| format!("{label}: {}", one_line(text))));
    }
    lines.extend(detail.repeats.iter().map(|repeat| format!("Also reported in: {}", repeat.key)));
    lines.push(String::new());
    lines.push(posts(std::iter::once(&detail.message).chain(&detail.replies)));
    if detail.thread_behind {
        lines.push("Slack has replies that are not read yet.".into());
    } else if let Some(at) = detail.thread_checked_at {
        lines.push(format!("Replies as of {}.", local(at)));
    }
    if let Some(sending) = &detail.last_send {
        lines.push(format!("Last send, {}: {}.", local(sending.at), sending.state));
    }
    if !detail.draft.is_empty() {
        lines.push(format!("\nDraft\n{}", indented(&detail.draft)));
    }
    lines.join("\n")
}

/// The text is indented, so that a message cannot pass a line off as another person's.
pub fn posts<'a>(posts: impl IntoIterator<Item = &'a Post>) -> String {
    let post = |post: &Post| {
        let note = match (post.deleted, post.edited) {
            (true, _) => " · deleted",
            (false, true) => " · edited",
            (false, false) => "",
        };
        let (name, at) = (one_line(&post.user_name), local(post.posted_at));
        format!("{name} · {at}{note}\n{}", indented(&post.plain_text))
    };
    posts.into_iter().map(post).collect::<Vec<_>>().join("\n")
}

pub fn import(report: &ImportReport) -> String {
    let mut lines = vec![
        format!(
            "Read {} in {}.",
            count(report.messages, "message"),
            count(report.channels, "channel")
        ),
        format!(
            "{:>8} stored ({}, {})",
            report.stored,
            count(report.new_items, "new item"),
            count(report.new_replies, "new reply")
        ),
        format!("{:>8} known already", report.known),
    ];
    let skipped = report.skipped.iter();
    lines.extend(skipped.map(|skipped| format!("{:>8} skipped: {}", skipped.count, skipped.why)));
    if report.not_messages > 0 {
        let others = report.not_messages;
        lines.push(format!("Other entries, left out for want of a timestamp: {others}"));
    }
    lines.join("\n")
}

pub fn poll(report: &PollReport) -> String {
    let mut found = Vec::new();
    for (number, noun) in [(report.new_items, "new item"), (report.new_replies, "new reply")] {
        found.extend((number > 0).then(|| count(number, noun)));
    }
    for (number, what) in [
        (report.edited, "edited"),
        (report.deleted, "deleted"),
        (report.reopened, "reopened"),
        (report.threads_behind, "left to read in the next poll"),
    ] {
        found.extend((number > 0).then(|| format!("{number} {what}")));
    }
    if !report.failures.is_empty() {
        found.push(count(report.failures.len(), "failure"));
    }
    format!(
        "Read {} and {}: {}.",
        count(report.channels_read, "channel"),
        count(report.threads_read, "thread"),
        if found.is_empty() { "nothing new".into() } else { found.join(", ") }
    )
}

pub fn digest(digest: &Digest) -> String {
    let mut lines = vec![digest.title.clone(), digest.headline.clone(), String::new()];
    lines.extend(digest.figures.iter().cloned());
    lines.push(String::new());
    for entry in &digest.entries {
        let place = entry.permalink.clone().unwrap_or_else(|| entry.key.to_string());
        lines.push(format!("  {}  {}", entry.priority, one_line(&entry.summary)));
        lines.push(format!("      #{} · {place}", one_line(&entry.channel_name)));
    }
    lines.join("\n")
}

pub fn channels(channels: &[ChannelChoice]) -> String {
    if channels.is_empty() {
        return "Slack lists no channel for you.".into();
    }
    let line = |channel: &ChannelChoice| {
        let watched = if channel.watched { "watched" } else { "" };
        let (id, name) = (channel.id.as_str(), one_line(&channel.name));
        format!("{id:<12} {:<8} {watched:<7}  {name}", channel.kind)
    };
    channels.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn status(overview: &Overview, engine_running: bool) -> String {
    let mut lines = vec![overview.line.clone()];
    lines.extend(overview.problem.as_ref().map(ToString::to_string));
    lines.push(String::new());
    let mut fact = |label: &str, text: &str| lines.push(format!("{label:<12} {}", one_line(text)));
    for connection in &overview.connections {
        let workspace = connection.workspace_name.as_ref().or(connection.workspace_url.as_ref());
        let user = connection.user_name.as_ref().or(connection.user_id.as_ref());
        let known = [Some(connection.source.to_string()), workspace.cloned(), user.cloned()];
        fact("Connection", &known.into_iter().flatten().collect::<Vec<_>>().join(" · "));
        if !connection.missing_scopes.is_empty() {
            fact("Lacks scopes", &connection.missing_scopes.join(", "));
        }
    }
    let idle = "not running; open the app, or use `slack-radar run`";
    fact("Engine", if engine_running { "running" } else { idle });
    fact("Last poll", &overview.last_poll_at.map_or("never".into(), local));
    for (label, at) in
        [("Next poll", overview.next_poll_at), ("Next digest", overview.next_digest_at)]
    {
        if let Some(at) = at.filter(|_| engine_running) {
            fact(label, &local(at));
        }
    }
    fact("Ledger", &count(overview.item_count, "item"));
    if !overview.coverage.is_empty() {
        lines.push("\nChannels".into());
        lines.extend(overview.coverage.iter().map(coverage));
    }
    lines.push("\nCrew".into());
    for member in &overview.crew {
        let last = member.last_run.as_ref().map(|run| format!(" · last run: {run}"));
        let doing = format!("{}{}", member.doing, last.unwrap_or_default());
        lines.push(format!("  {}: {}", member.name, one_line(&doing)));
    }
    lines.join("\n")
}

fn coverage(coverage: &Coverage) -> String {
    let mut facts = vec![count(coverage.items, "item")];
    facts.push(match (coverage.watched, coverage.complete_until) {
        (true, Some(until)) => format!("complete up to {}", local(until)),
        (true, None) => "not read yet".into(),
        (false, _) => "not watched".into(),
    });
    let gaps = coverage.gaps.iter();
    facts.extend(gaps.map(|gap| format!("gap from {} to {}", local(gap.from), local(gap.until))));
    if coverage.threads_behind > 0 {
        facts.push(format!("{} behind", count(coverage.threads_behind, "thread")));
    }
    facts.extend(coverage.problem.as_ref().map(ToString::to_string));
    format!("  {}", one_line(&format!("#{}: {}", coverage.name, facts.join(" · "))))
}

pub fn checks(checks: &[Check]) -> String {
    let line = |check: &Check| {
        let mark = if check.ok { "ok" } else { "FAIL" };
        let hint = check.hint.as_ref().map(|hint| format!("\n      {hint}")).unwrap_or_default();
        format!("{mark:<4}  {}: {}{hint}", one_line(&check.name), one_line(&check.message))
    };
    checks.iter().map(line).collect::<Vec<_>>().join("\n")
}

pub fn settings(settings: &[Setting]) -> String {
    let line = |setting: &Setting| format!("{} = {}", setting.key, value(setting));
    settings.iter().map(|setting| line(setting).trim_end().to_owned() + "\n").collect()
}

/// In a form that `config set` takes back.
pub fn value(setting: &Setting) -> String {
    match &setting.value {
        Value::String(text) => text.clone(),
        // An argument may have commas of its own.
        Value::Array(list) if setting.key != "slack_mcp_args" => {
            list.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ")
        }
        other => other.to_string(),
    }
}

pub fn local(time: Time) -> String {
    time.utc().with_timezone(&Local).format("%a %F %R").to_string()
}

pub fn count(number: impl ToString, noun: &str) -> String {
    match (number.to_string().as_str(), noun.strip_suffix('y')) {
        ("1", _) => format!("1 {noun}"),
        (number, Some(stem)) => format!("{number} {stem}ies"),
        (number, None) => format!("{number} {noun}s"),
    }
}

pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn indented(text: &str) -> String {
    text.lines().flat_map(|line| ["    ", line, "\n"]).collect()
}
