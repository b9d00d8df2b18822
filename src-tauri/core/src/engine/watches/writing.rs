//! Has the model write a report, a part at a time.

use std::collections::HashSet;

use serde_json::Value;

use crate::engine::asking::Asker;
use crate::error::{Code, Error, Result};
use crate::markdown::tamed;
use crate::watch::{Evidence, Part, Watch, Writer, as_markdown, schema};

pub(super) const MOST_CALLS: usize = 20;
/// Each has the runtime's own tries within it.
const TRIES: usize = 2;

#[derive(Default)]
pub(super) struct Written {
    pub body: String,
    pub memory: Option<String>,
    pub notes: Vec<String>,
}

/// `memory` goes into the first part, and each part's into the next.
pub(super) async fn write(
    asker: &Asker<'_>,
    watch: &Watch,
    evidence: &Evidence,
    mut memory: Option<String>,
) -> Result<Written> {
    let writer = Writer::of_report(watch, asker.is_small());
    let (schema, parts) =
        (schema::of_answer(watch.memory_schema.as_ref()), writer.parts(&evidence.exhibits));
    let mut links = HashSet::from_iter(evidence.exhibits.iter().filter_map(|it| it.link.clone()));
    links.extend(memory.iter().flat_map(|memory| slack_links_in(memory)));
    let (mut texts, mut notes) = (Vec::new(), Vec::new());
    for part in parts.iter().take(MOST_CALLS) {
        let prompt = writer.prompt(part, evidence, memory.as_deref());
        match answer(asker, &writer.system, &prompt, &schema, &links).await {
            Ok((text, left)) => {
                texts.push(if parts.len() > 1 {
                    format!("## {}\n\n{text}", heading(part))
                } else {
                    text
                });
                // Its links are trusted by the next run, so it keeps only those that are trusted now.
                let strays = slack_links_in(&left).filter(|link| !links.contains(link));
                memory = Some(
                    Vec::from_iter(strays).iter().fold(left, |left, link| left.replace(link, "")),
                );
            }
            // Failing would spend the same again tomorrow, and get no further.
            Err(error) if error.code == Code::OutOfBudget && !texts.is_empty() => {
                notes.push(error.message);
                break;
            }
            Err(error) => return Err(error),
        }
    }
    let rest = parts[texts.len()..].concat();
    let memory = memory.filter(|_| !texts.is_empty());
    if !rest.is_empty() {
        notes.push(format!(
            "The model read {} of {} parts. The rest is given as evidence.",
            texts.len(),
            parts.len()
        ));
        texts.push(as_markdown(&rest, evidence));
    }
    Ok(Written { body: texts.join("\n\n"), memory, notes })
}

/// The report and the memory.
pub(super) async fn answer(
    asker: &Asker<'_>,
    system: &str,
    prompt: &str,
    schema: &Value,
    links: &HashSet<String>,
) -> Result<(String, String)> {
    let (mut prompt, mut tries) = (prompt.to_owned(), 0);
    loop {
        tries += 1;
        let fault = match asker.ask(system, &prompt, schema).await {
            Ok(answer) => {
                match (schema::fault(&answer, schema), answer["reportText"].as_str().map(str::trim))
                {
                    (Some(fault), _) => fault,
                    (None, None | Some("")) => "reportText is empty".into(),
                    (None, Some(text)) => {
                        let memory = answer["memory"]
                            .as_str()
                            .map_or_else(|| answer["memory"].to_string(), Into::into);
                        return Ok((tamed(text, |link| links.contains(link)), memory));
                    }
                }
            }
            Err(error) if error.code == Code::ModelFailed && tries < TRIES => continue,
            Err(error) => return Err(error),
        };
        if tries == TRIES {
            let message = format!("The model's answer does not fit: {fault}.");
            return Err(Error::new(
                Code::ModelFailed,
                message,
                "Try again, or choose a more capable model.",
            ));
        }
        prompt = format!("Your last answer was refused: {fault}\n{prompt}");
    }
}

fn slack_links_in(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| c.is_whitespace() || "()<>\"\\,".contains(c));
    words
        .filter(|it| it.starts_with("http") && it.contains("/archives/"))
        .map(|it| it.trim_end_matches('.').into())
}

fn heading(part: &Part) -> String {
    let ends = part.first().zip(part.last());
    ends.map(|(first, last)| {
        let days = crate::period::in_words(first.at.date(), last.at.date());
        let is_one_channel = part.iter().all(|it| it.said.key.channel == first.said.key.channel);
        if is_one_channel {
            format!("{days}, {}", crate::markdown::literal(&first.channel_label))
        } else {
            days
        }
    })
    .unwrap_or_default()
}
