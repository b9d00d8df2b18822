//! The evidence as Markdown, which is the report where no model writes one.

use super::{Evidence, Exhibit, Role};
use crate::markdown::{linked, literal};

pub fn as_markdown(exhibits: &[Exhibit], evidence: &Evidence) -> String {
    let mut blocks = Vec::new();
    for day in exhibits.chunk_by(Exhibit::shares_day_with) {
        blocks.push(day[0].at.format("## %A %-d %B %Y").to_string());
        let people = evidence.presence.get(&day[0].at.date()).into_iter().flatten();
        let (present, absent): (Vec<_>, Vec<_>) = people.partition(|it| it.first_at.is_some());
        for (word, people) in [("Present", present), ("Absent", absent)] {
            let names = Vec::from_iter(people.iter().map(|it| literal(&it.name)));
            blocks.extend((!names.is_empty()).then(|| format!("{word}: {}", names.join(", "))));
        }
        for channel in day.chunk_by(Exhibit::shares_channel_with) {
            blocks.push(format!("### {}", literal(&channel[0].channel_label)));
            let threads = channel.chunk_by(Exhibit::shares_thread_with);
            let lines = threads
                .flat_map(|thread| thread.iter().enumerate().map(|(at, it)| line(it, at == 0)));
            blocks.push(lines.collect::<Vec<_>>().join("\n"));
        }
    }
    blocks.join("\n\n")
}

fn line(exhibit: &Exhibit, is_first: bool) -> String {
    let time = linked(&exhibit.at.format("%R").to_string(), exhibit.link.as_deref());
    let (author, text) = (literal(&exhibit.author), literal(&exhibit.plain_text));
    let mut notes =
        Vec::from_iter((is_first && exhibit.said.is_reply()).then(|| "in a thread".to_owned()));
    match (&exhibit.matcher, exhibit.role) {
        (Some(matcher), _) => notes.push(format!("hit: {}", literal(matcher))),
        (None, Role::Related | Role::Nearby) => notes.push(exhibit.role.to_string()),
        (None, _) => {}
    }
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
    let who = format!("{author}{notes}");
    let who = if exhibit.role == Role::Hit { format!("**{who}:**") } else { format!("{who}:") };
    format!("{}- {time} {who} {text}", if is_first { "" } else { "  " })
}
