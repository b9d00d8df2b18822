//! Grants and standing replies as text.

use radar_core::api::{Grant, ResponseState, StandingReplies, StandingResponse};

use super::{local, one_line};

pub fn grant(grant: &Grant) -> String {
    let Grant { id, line, used, cap, .. } = grant;
    let state = grant.ended.clone().unwrap_or_else(|| format!("until {}", local(grant.expires_at)));
    let mut parts = vec![format!("Grant {id}: {line}"), format!("{used} of {cap} used"), state];
    parts.extend(grant.share.as_ref().map(|it| format!(":{}: {}", it.emoji, it.access_line)));
    parts.extend(grant.problem.as_ref().map(|it| it.message.clone()));
    parts.extend(grant.permalink.clone());
    one_line(&parts.join(" · "))
}

pub fn standing_replies(all: &[StandingReplies]) -> String {
    let line = |it: &StandingReplies| {
        let granted =
            it.grant.as_ref().map(|own| format!(", {} an hour\n  {}", it.hourly_cap, grant(own)));
        format!("{}: {}{}", one_line(&it.channel_label), it.line, granted.unwrap_or_default())
    };
    if all.is_empty() {
        "No channel is watched.".into()
    } else {
        Vec::from_iter(all.iter().map(line)).join("\n")
    }
}

/// Oldest first.
pub fn responses(all: &[StandingResponse]) -> String {
    let block = |it: &StandingResponse| {
        let state =
            if it.state == ResponseState::Trial { "would have sent" } else { it.state.as_str() };
        let mut lines =
            vec![format!("{} · {} · {state} · {}", local(it.at), it.channel_label, it.key)];
        lines.push(format!("{}: {}", it.asked_by, it.asked));
        lines.extend(it.texts.iter().map(|text| format!("> {text}")));
        lines.extend(it.reaction.iter().map(|name| format!("> :{name}:")));
        lines.extend((!it.reason.is_empty()).then(|| it.reason.clone()));
        Vec::from_iter(lines.iter().map(|line| one_line(line))).join("\n  ")
    };
    if all.is_empty() {
        "Nothing has called for one yet.".into()
    } else {
        Vec::from_iter(all.iter().rev().map(block)).join("\n\n")
    }
}
