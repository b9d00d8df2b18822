//! An item's cluster and earlier answer, and the snippets.

use radar_core::api::{Detail, Snippet};

use super::{indented, local, one_line};

pub(super) fn around(detail: &Detail) -> Vec<String> {
    let mut lines = Vec::from_iter(detail.follows.as_ref().map(|key| format!("Adds to: {key}")));
    let repeats = detail.repeats.iter().filter(|it| Some(&it.key) != detail.follows.as_ref());
    lines.extend(repeats.map(|repeat| format!("Also reported in: {}", repeat.key)));
    lines.extend(detail.perhaps_repeats.iter().map(|it| format!("May be the same: {}", it.key)));
    lines.extend(detail.notes.iter().map(|note| format!("Followed up in: {}", note.key)));
    lines.extend(detail.waiting.iter().map(|it| {
        let (name, channel, since) = (&it.user_name, &it.channel_label, local(it.since));
        one_line(&format!("Waiting: {name} in {channel}, since {since} · {}", it.key))
    }));
    if let Some(earlier) = &detail.earlier_answer {
        let link = earlier.permalink.clone().unwrap_or_else(|| earlier.key.to_string());
        let (name, channel) = (&earlier.answered_by, &earlier.channel_label);
        let at = local(earlier.answered_at);
        lines.push(one_line(&format!("Answered before by {name} in {channel}, {at}: {link}")));
        lines.push(format!("    {}", earlier.gist));
    }
    lines
}

pub fn snippets(snippets: &[Snippet]) -> String {
    if snippets.is_empty() {
        return "There are no snippets. Save one: slack-radar snippets add NAME TEXT".into();
    }
    snippets.iter().map(|it| format!("{}\n{}", it.name, indented(&it.text))).collect()
}
