//! Asks the model about the messages that a `scored` matcher is unsure of.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::Bound;
use crate::crew::closed_object;
use crate::engine::asking::Asker;
use crate::error::Result;
use crate::ledger::{Found, Ledger, Limits};
use crate::phrase::clipped;
use crate::watch::Writer;

const LONGEST_TEXT: usize = 1000;

/// One answer can bring another question up, so this goes on until no doubt is left.
pub(super) async fn settle(
    bound: &Bound,
    asker: &Asker<'_>,
    found: &mut Found,
    limits: Limits,
) -> Result<()> {
    let (watch, withheld) = (&bound.watch, bound.ledger.run(Ledger::withheld_channels).await?);
    while !found.doubts.is_empty() {
        let mut by_question = BTreeMap::<usize, Vec<_>>::new();
        for (said, hints) in std::mem::take(&mut found.doubts) {
            let is_withheld = withheld.iter().any(|(channel, _)| *channel == said.key.channel);
            match watch.judge(&said, &hints)?.doubt.filter(|_| !is_withheld) {
                Some(question) => by_question.entry(question).or_default().push((said, hints)),
                None => found.judge(watch, said, hints, Limits { doubts: 0, ..limits }),
            }
        }
        for (question, doubts) in by_question {
            for batch in doubts.chunks(asker.runtime.batch_size().max(1)) {
                let named = || {
                    batch.iter().enumerate().map(|(at, it)| (format!("message_{:02}", at + 1), it))
                };
                let messages: Map<_, _> = named()
                    .map(|(name, (said, _))| (name, clipped(&said.text, LONGEST_TEXT).into()))
                    .collect();
                let prompt =
                    json!({"question": watch.questions[question].text, "messages": messages});
                let schema = closed_object(
                    named().map(|(name, _)| (name, json!({"type": "boolean"}))).collect(),
                );
                let answers = asker.ask(Writer::CLASSIFIER, &prompt.to_string(), &schema).await?;
                for (name, (said, hints)) in named() {
                    let mut hints = hints.clone();
                    hints.answers.push((question, answers[&name] == Value::Bool(true)));
                    found.judge(watch, said.clone(), hints, limits);
                }
            }
        }
    }
    found.keep_newest(limits);
    Ok(())
}
