//! The crew, its runs, and what it wrote.

use std::collections::BTreeSet;

use radar_core::Error;
use radar_core::api::{
    ChatPart, CrewState, CrewStatus, Destination, Detail, Exchange, Member, Memory, RuntimeCheck,
    Spend,
};
use radar_core::item::Judge;
use radar_core::run::{Run, RunState, Usage};

use super::status::fact;
use super::{count, indented, local, one_line};

pub fn crew(status: &CrewStatus, members: &[Member], destinations: &[Destination]) -> String {
    let mut lines = standing(status);
    if status.state == CrewState::NotSetUp {
        lines.push("To set it up: slack-radar config set crew_runtime claude (or api)".into());
    } else if destinations.is_empty() {
        lines.push("The model is not set up. To see what is missing: slack-radar crew test".into());
    } else {
        lines.push(String::new());
        let (spent, cap) = (status.spent_today_usd, status.daily_cap_usd);
        lines.push(fact("Today", &format!("about ${spent:.2} of ${cap:.2}")));
    }
    for (at, Destination { text, .. }) in destinations.iter().enumerate() {
        lines.push(fact(if at == 0 { "Text goes to" } else { "Or else to" }, text));
    }
    lines.push("\nMembers".into());
    lines.extend(members.iter().map(member));
    if !status.active.is_empty() {
        lines.push(format!("\nActive runs\n{}", runs(&status.active)));
    }
    lines.join("\n")
}

pub(super) fn standing(status: &CrewStatus) -> Vec<String> {
    let problem = status.problem.as_ref().map(|problem| one_line(&problem.to_string()));
    let retry = status.retry_at.map(|at| format!("It tries again {}.", local(at)));
    [Some(one_line(&status.line)), problem, retry].into_iter().flatten().collect()
}

/// The problem may be minutes old, and mended since.
pub fn held_back(status: &CrewStatus) -> Option<Error> {
    let mut problem = status.problem.clone()?;
    let is_cap =
        status.state == CrewState::OutOfBudget && status.spent_today_usd >= status.daily_cap_usd;
    if !is_cap {
        let until = status.retry_at.map(|at| format!(" until {}", local(at))).unwrap_or_default();
        problem.hint +=
            &format!(" The crew waits{until}, unless you run `slack-radar crew retry`.");
    }
    Some(problem)
}

pub(super) fn member(member: &Member) -> String {
    let last = member.last_run.as_ref().map(|run| format!(" · last run: {run}"));
    let doing = format!("{}{}", member.doing, last.unwrap_or_default());
    format!("  {}: {}", member.name, one_line(&doing))
}

pub fn runs(runs: &[Run]) -> String {
    if runs.is_empty() {
        return "The crew has made no run yet.".into();
    }
    runs.iter().map(run).collect::<Vec<_>>().join("\n")
}

pub fn run(run: &Run) -> String {
    let facts = [
        Some(local(run.started_at.unwrap_or(run.queued_at))),
        run.doing.clone().filter(|_| run.state.is_active()),
        run.result.clone(),
        run.problem.as_ref().map(|problem| problem.message.clone()),
        run.warning.clone(),
        run.model.clone(),
        (run.usage != Usage::default()).then(|| usage(&run.usage)),
    ];
    let facts = one_line(&facts.into_iter().flatten().collect::<Vec<_>>().join(" · "));
    let (name, title) = (run.member.name(), one_line(&run.title));
    format!("{:>4}  {name}: {title} · {}\n      {facts}", run.id, run.state)
}

pub fn doing(run: &Run) -> String {
    let doing = run.doing.as_deref().unwrap_or(run.state.as_str());
    one_line(&format!("{}: {} · {doing}", run.member.name(), run.title))
}

pub(super) fn usage(usage: &Usage) -> String {
    let Usage { input_tokens, output_tokens, cost_usd } = usage;
    format!("{input_tokens} tokens in, {output_tokens} out, about ${cost_usd:.3}")
}

pub fn spend(days: &[Spend]) -> String {
    if days.is_empty() {
        return "Nothing was spent in the last 30 days.".into();
    }
    let line = |it: &Spend| {
        format!(
            "{}  {:<14}  {}, {}\n",
            it.day,
            it.member.name(),
            count(it.runs, "run"),
            usage(&it.usage)
        )
    };
    let total: f64 = days.iter().map(|day| day.usage.cost_usd).sum();
    days.iter().map(line).collect::<String>()
        + &format!("About ${total:.2} in all: an estimate, not a bill.")
}

pub fn runtime_check(check: &RuntimeCheck) -> String {
    let model = one_line(check.model.as_deref().unwrap_or("The model"));
    let can = match check.calls_tools {
        true => "It calls tools.",
        false => {
            "It calls no tools, so it can triage and watch threads, but not draft or investigate."
        }
    };
    let warning = one_line(check.warning.as_deref().unwrap_or_default());
    let (runtime, usage) = (check.runtime, usage(&check.usage));
    format!("{model} answers through the {runtime} runtime ({usage}).\n{can}\n{warning}")
}

pub fn results(ended: &[Run], items: &[Detail]) -> String {
    let mut lines = vec![runs(ended)];
    for detail in items {
        let item = &detail.item;
        lines.push(format!("\n{}", one_line(&item.summary)));
        lines.push(format!(
            "{} · {} · {} · {}",
            item.priority, item.category, item.status, item.key
        ));
        lines.extend(additions(detail));
    }
    lines.join("\n")
}

/// Indented like Slack's text, and for the same reason.
pub(super) fn additions(detail: &Detail) -> Vec<String> {
    let (mut parts, findings) = (Vec::new(), &detail.findings);
    let mut part = |title: String, text: &str| {
        parts.push(format!("\n{}\n{}", one_line(&title), indented(text).trim_end()));
    };
    if let Some(note) = &findings.note {
        part("Note".into(), note);
    }
    let links = findings.links.iter().map(|link| {
        let facts = [Some(&*link.url), link.state.as_deref(), link.title.as_deref()];
        one_line(&facts.into_iter().flatten().collect::<Vec<_>>().join(" · ")) + "\n"
    });
    match (findings.investigated_at, links.collect::<String>()) {
        (Some(at), links) if links.is_empty() => {
            part(format!("Investigated {}", local(at)), "No issue or pull request was linked.");
        }
        (Some(at), links) => part(format!("Investigated {}", local(at)), &links),
        (None, links) if links.is_empty() => {}
        (None, links) => part("Links".into(), &links),
    }
    if let Some(hand_off) = &findings.hand_off {
        part(format!("Hand-off for {}: {}", hand_off.repo, hand_off.title), &hand_off.prompt);
    }
    if !detail.draft.is_empty() {
        let by =
            detail.draft_by.map(|by| if by == Judge::Owner { "by you" } else { "by Radar Lead" });
        let since = detail.stale_replies.len();
        let stale = (since > 0).then(|| format!("stale: {} since", count(since, "reply")));
        let facts = [Some("Draft".into()), by.map(Into::into), detail.draft_at.map(local), stale];
        part(facts.into_iter().flatten().collect::<Vec<_>>().join(" · "), &detail.draft);
    }
    parts
}

/// An item stands as its key, which the other commands take.
pub fn words(parts: &[ChatPart]) -> String {
    let spelled = |part: &ChatPart| match part {
        ChatPart::Text { text } => text.clone(),
        ChatPart::Item { key, .. } => key.to_string(),
    };
    parts.iter().map(spelled).collect::<String>().trim_start().into()
}

/// With the items that it names listed below.
pub fn answer(exchange: &Exchange) -> String {
    let (mut text, mut seen) =
        (words(&exchange.answer).trim_end().to_owned() + "\n", BTreeSet::new());
    for part in &exchange.answer {
        if let ChatPart::Item { key, summary } = part
            && seen.insert(key)
        {
            text += &format!("\n  {key}  {}", one_line(summary));
        }
    }
    if exchange.run.state != RunState::Done {
        text += &format!("\n({})", exchange.run.state);
    }
    text.trim_start().into()
}

pub fn chat(chat: &[Exchange]) -> String {
    if chat.is_empty() {
        return "The chat is empty.".into();
    }
    let exchange = |it: &Exchange| {
        let (question, answer) = (indented(&words(&it.question)), indented(answer(it).trim_end()));
        format!("You · {}\n{question}Radar Lead\n{answer}\n", local(it.run.queued_at))
    };
    chat.iter().map(exchange).collect()
}

pub fn memories(memories: &[Memory]) -> String {
    if memories.is_empty() {
        return "The Lead remembers nothing yet. Tell it: slack-radar memory add TEXT".into();
    }
    memories.iter().map(memory).collect::<Vec<_>>().join("\n")
}

pub fn memory(memory: &Memory) -> String {
    let mut facts = vec![memory.state.to_string(), memory.topic.to_string()];
    facts.extend(memory.by_owner.then(|| "yours".into()));
    facts.extend(memory.lapses_at.map(|at| format!("lapses {}", local(at))));
    facts.extend(memory.evidence.iter().map(ToString::to_string));
    format!("{:>4}  {}\n      {}", memory.id, one_line(&memory.text), facts.join(" · "))
}
