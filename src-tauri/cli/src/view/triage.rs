//! How built-in triage stands.

use radar_core::api::{Agreement, EncoderState, EncoderStatus, TriageStatus};

use super::{count, one_line};

pub fn triage(status: &TriageStatus) -> String {
    let Agreement { lessons, lately, agreed } = status.agreement;
    let learning = match lessons {
        0 => "It has learned nothing yet. It learns from `label`, and from what you act on.".into(),
        _ => format!(
            "It has learned from {}, and agreed with you on {agreed} of the last {lately}.",
            count(lessons, "verdict")
        ),
    };
    format!("{learning}\nEncoder: {}", encoder(&status.encoder))
}

fn encoder(encoder: &EncoderStatus) -> String {
    let EncoderStatus { repository, hub, bytes, waiting, .. } = encoder;
    match (encoder.state, &encoder.problem) {
        (_, Some(problem)) => one_line(&problem.to_string()),
        (EncoderState::Off, _) => "off.".into(),
        (EncoderState::Ready, _) if *waiting == 0 => format!("{repository}, up to date."),
        (EncoderState::Ready, _) => {
            format!("{repository}, with {} to read.", count(*waiting, "item"))
        }
        _ => format!(
            "not fetched. `slack-radar triage fetch-encoder` downloads {repository} ({} MB) from {hub}.",
            bytes.div_ceil(500_000) / 2
        ),
    }
}
