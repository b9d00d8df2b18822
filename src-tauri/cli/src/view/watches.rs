//! Watches and insights as readable text.

use radar_core::api::*;

use super::{count, local, one_line};

/// Of the newest, for each list of a preview.
const LINES: usize = 20;

pub fn watches(all: &[WatchEntry]) -> String {
    if all.is_empty() {
        return "No watches yet. Try `slack-radar watch add --template escalations`.".into();
    }
    let watch = |it: &WatchEntry| {
        let when = match it.next_run_at {
            _ if it.paused => "paused".into(),
            Some(at) => format!("next run {}", local(at)),
            None => "no schedule".into(),
        };
        let last = it.problem.as_ref().map(ToString::to_string).or(it.last_run.as_ref().map(run));
        format!(
            "{}  {} · {when}{}",
            it.name,
            it.line,
            last.map(|it| format!("\n    {it}")).unwrap_or_default()
        )
    };
    all.iter().map(watch).collect::<Vec<_>>().join("\n")
}

pub fn saved_watch(saved: &SavedWatch) -> String {
    let added = format!("Added {}", watches(std::slice::from_ref(&saved.watch)));
    [vec![added], remarks(&saved.not_carried_over, &saved.warnings)].concat().join("\n")
}

fn remarks(left_out: &[NotCarriedOver], warnings: &[String]) -> Vec<String> {
    let left_out = left_out.iter().map(|it| format!("Not carried over: {}. {}", it.field, it.why));
    left_out.chain(warnings.iter().cloned()).collect()
}

pub fn reports(all: &[ReportEntry]) -> String {
    match all {
        [] => "It has not run yet.".into(),
        _ => {
            all.iter().map(|it| format!("{:>5}  {}", it.id, run(it))).collect::<Vec<_>>().join("\n")
        }
    }
}

fn run(run: &ReportEntry) -> String {
    let outcome = match &run.problem {
        Some(problem) => format!("failed: {}", problem.message),
        None => count(run.hits as usize, "hit") + if run.is_kept { "" } else { ", no longer kept" },
    };
    format!("{} {} of {} · {outcome}", local(run.at), run.kind, run.period)
}

pub fn preview(preview: &WatchPreview) -> String {
    let mut lines = Vec::new();
    for (title, total, all) in [
        ("Ignored", preview.ignored_count, &preview.ignored),
        ("Hits", preview.hit_count, &preview.anchors),
    ] {
        let shown =
            &all[all.len().saturating_sub(if title == "Hits" { LINES } else { LINES / 4 })..];
        if total > 0 {
            lines.push(format!("{title} (the newest {} of {total})", shown.len()));
        }
        for it in shown {
            let text: String = one_line(&it.plain_text).chars().take(100).collect();
            let (at, channel) = (local(it.posted_at), one_line(&it.channel_label));
            lines.push(format!(
                "  {text}\n      {} · {} in {channel} · {at}",
                it.reason,
                one_line(&it.user_name)
            ));
        }
    }
    lines.push(format!(
        "{} among {}.",
        count(preview.hit_count as usize, "hit"),
        count(preview.scanned as usize, "message")
    ));
    [lines, remarks(&preview.not_carried_over, &preview.warnings)].concat().join("\n")
}

pub fn model_input(input: &ModelInput) -> String {
    let mut blocks = input.warnings.clone();
    if input.prompts.is_empty() {
        blocks.push("Nothing matches, so a run would call no model.".into());
        return blocks.join("\n");
    }
    blocks
        .extend([format!("--- system\n{}", input.system), format!("--- schema\n{}", input.schema)]);
    blocks.extend(
        input
            .prompts
            .iter()
            .zip(1..)
            .map(|(prompt, number)| format!("--- call {number}\n{prompt}")),
    );
    blocks.join("\n")
}

pub fn insights(insights: &Insights) -> String {
    let Insights { first_day, last_day, total, .. } = insights;
    let kinds = total.by_category.iter().map(|it| format!("{} {}", it.items, it.category));
    let mut lines = vec![
        format!("{first_day} to {last_day}: {}", count(total.items as usize, "item")),
        format!("  {}", kinds.collect::<Vec<_>>().join(", ")),
        format!(
            "  First reply  {} ({} replied to)",
            times(&total.first_reply),
            total.first_reply.count
        ),
        format!(
            "  Resolution   {} ({} resolved)",
            times(&total.resolution),
            total.resolution.count
        ),
    ];
    let mut section = |title: &str, rows: Vec<String>| {
        if !rows.is_empty() {
            lines.push(format!("\n{title}"));
            lines.extend(rows);
        }
    };
    let channel = |ChannelFigures { figures: it, .. }: &ChannelFigures| {
        format!(
            "  {:>6}  {:<28} first reply {}",
            it.items,
            one_line(&it.label),
            times(&it.first_reply)
        )
    };
    section("Channels", insights.channels.iter().map(channel).collect());
    let age = |it: &Backlog| format!("  {:>6}  {:<14} {} waiting", it.items, it.label, it.waiting);
    section("Open, by age", insights.backlog.iter().map(age).collect());
    let repeat = |it: &Repeat| format!("  {:>6}  {}  {}", it.items, one_line(&it.summary), it.key);
    section("Largest clusters", insights.clusters.iter().map(repeat).collect());
    section("Asked again and again", insights.asked_again.iter().map(repeat).collect());
    lines.extend(insights.caveat.iter().map(|caveat| format!("\n{caveat}")));
    lines.join("\n")
}

fn times(durations: &Durations) -> String {
    let span = |secs: f64| super::age(chrono::TimeDelta::seconds(secs as i64));
    let both = durations.median_secs.zip(durations.p90_secs);
    both.map_or("none".into(), |(median, p90)| {
        format!("median {}, 90% within {}", span(median), span(p90))
    })
}
