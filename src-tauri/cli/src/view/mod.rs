//! Results as readable text.

mod crew;
mod data;
mod eval;
mod grants;
mod repeats;
mod sessions;
mod status;
mod triage;
mod watches;

use chrono::{Local, TimeDelta};
use radar_core::api::{
    ChannelChoice, Check, Detail, Digest, ImportReport, Overview, PollReport, Post,
};
use radar_core::needs::{Needs, Row};
use radar_core::settings::Setting;
use radar_core::slack::Preset;
use radar_core::time::Time;
use serde_json::Value;

pub use crew::{
    answer, chat, crew, doing, held_back, memories, memory, results, run, runs, runtime_check,
    spend, words,
};
pub use data::{purge, restored, saved};
pub use eval::eval;
pub use grants::{grant, responses, standing_replies};
pub use repeats::snippets;
pub use sessions::{session, sessions, transcript};
pub use status::{skipped, source, state, status, title};
pub use triage::triage;
pub use watches::{insights, model_input, preview, reports, saved_watch, watches};

/// An empty Board means little unless `overview` says that the channels were read.
pub fn needs(needs: &Needs, overview: &Overview) -> String {
    let mut lines = Vec::new();
    for group in needs.groups.iter().filter(|group| !group.rows.is_empty()) {
        lines.push(format!("{} ({})", group.title, group.total));
        lines.extend(group.rows.iter().map(|it| row(it, has_several(overview))));
        lines.push(String::new());
    }
    let verdict = match (needs.count, overview.complete) {
        (0, false) => "Cannot tell what needs you: Slack is not read up to now".into(),
        (0, true) if lines.is_empty() => "Nothing needs you".into(),
        (0, true) => "Nothing is overdue".into(),
        (1, true) => "1 needs you".into(),
        (1, false) => "At least 1 needs you".into(),
        (count, true) => format!("{count} need you"),
        (count, false) => format!("At least {count} need you"),
    };
    lines.push(match overview.last_poll_at.filter(|_| overview.complete) {
        Some(at) => format!("{verdict} · checked {}", local(at)),
        None => format!("{verdict} · {}", overview.line),
    });
    lines.join("\n")
}

fn row(row: &Row, several: bool) -> String {
    let age = age(row.as_of.unwrap_or_else(Time::now) - row.since);
    let (summary, reason) = (one_line(&row.summary), one_line(&row.reason));
    let place = place(&row.channel_label, &row.workspace, several);
    format!("  {}  {summary}\n      {reason} · {place} · {age} · {}", row.priority, row.key)
}

fn age(span: TimeDelta) -> String {
    match span.num_minutes().max(0) {
        minutes @ ..60 => format!("{minutes}m"),
        ..2880 => format!("{}h", span.num_hours()),
        _ => format!("{}d", span.num_days()),
    }
}

/// Whether a channel's name alone would leave open which workspace is meant.
pub fn has_several(overview: &Overview) -> bool {
    let mut workspaces = overview.coverage.iter().map(|channel| &channel.workspace);
    let first = workspaces.next();
    overview.connections.len() > 1 || workspaces.any(|other| Some(other) != first)
}

fn place(label: &str, workspace: &Option<String>, several: bool) -> String {
    match workspace {
        Some(workspace) if several => one_line(&format!("{label} in {workspace}")),
        _ => one_line(label),
    }
}

pub fn detail(detail: &Detail, overview: &Overview) -> String {
    let item = &detail.item;
    let place = place(&item.channel_label, &item.workspace, has_several(overview));
    let mut state = format!("{} · {} · {}", item.priority, item.category, item.status);
    if let Some(until) = item.snoozed_until {
        state += &format!(" · snoozed until {}", local(until));
    } else if let Some(handled) = item.handled {
        state += &format!(" · {handled}");
    }
    let mut lines = vec![
        one_line(&item.summary),
        format!("{state} · {place} · {}", item.key),
        format!("Judged by {}: {}", item.judged_by, one_line(&item.reason)),
    ];
    let labelled = [
        ("On the Board", &detail.board_reason),
        ("Looks resolved", &item.resolved_reason),
        ("Crew", &detail.work.as_ref().map(|work| work.text.clone())),
        ("Fix", &detail.fix.as_ref().map(|fix| format!("{} (session {})", fix.line, fix.session))),
        ("Withheld", &detail.withheld.then(|| "its channel is never sent to a model".into())),
        ("In Slack", &item.permalink),
        ("In the app", &Some(item.key.app_link())),
    ];
    for (label, text) in labelled {
        lines.extend(text.as_ref().map(|text| format!("{label}: {}", one_line(text))));
    }
    lines.extend(repeats::around(detail));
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
    lines.extend(crew::additions(detail));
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
            "Read {}: {} in {}.",
            report.kind.title(),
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
    let taken = report.taken_over;
    if taken != Default::default() {
        let (verdicts, drafts) = (count(taken.verdicts, "verdict"), count(taken.drafts, "draft"));
        let handled = count(taken.handled, "handled mark");
        lines.push(format!("Taken over: {verdicts}, {drafts}, {handled}."));
    }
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
    if !report.warnings.is_empty() {
        found.push(count(report.warnings.len(), "warning"));
    }
    format!(
        "Read {} and {}: {}.",
        count(report.channels_read, "channel"),
        count(report.threads_read, "thread"),
        if found.is_empty() { "nothing new".into() } else { found.join(", ") }
    )
}

pub fn digest(digest: &Digest, overview: &Overview) -> String {
    let mut lines = vec![digest.title.clone(), digest.headline.clone(), String::new()];
    lines.extend(digest.figures.iter().cloned());
    lines.push(String::new());
    for entry in &digest.entries {
        let link = entry.permalink.clone().unwrap_or_else(|| entry.key.to_string());
        let channel =
            overview.coverage.iter().find(|it| it.channel.as_ref() == Some(&entry.key.channel));
        let workspace = channel.and_then(|channel| channel.workspace.clone());
        let place = place(&entry.channel_label, &workspace, has_several(overview));
        lines.push(format!("  {}  {}", entry.priority, one_line(&entry.summary)));
        lines.push(format!("      {place} · {link}"));
    }
    lines.join("\n")
}

pub fn channels(channels: &[ChannelChoice]) -> String {
    if channels.is_empty() {
        return "Slack lists no channel for you.".into();
    }
    let line = |channel: &ChannelChoice| {
        let watched = if channel.watched { "watched" } else { "" };
        let (id, name) = (channel.id.as_str(), one_line(&channel.label));
        format!("{id:<12} {:<8} {watched:<7}  {name}", channel.kind)
    };
    channels.iter().map(line).collect::<Vec<_>>().join("\n")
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

pub fn presets(presets: &[Preset]) -> String {
    let preset = |preset: &Preset| {
        let asks = preset.asks.iter().map(|it| format!("    {}: {}\n", it.variable, it.label));
        let Preset { id, title, help, .. } = preset;
        format!("{id}: {title}\n    {help}\n{}\n", asks.collect::<String>())
    };
    presets.iter().map(preset).collect::<String>() + "Apply one: slack-radar config preset ID"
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
