//! `slack_radar_record`: checks what a model wrote, field by field, and hands it to the ledger.

use std::str::FromStr;

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::hand_off::Parts;
use super::{Role, Tools, bad_arguments, line, parse};
use crate::error::{Code, Error, Result};
use crate::item::Status;
use crate::key::ItemKey;
use crate::ledger::agents::{Deed, Entry, Rewrites, Writer};
use crate::phrase::clipped;
use crate::redact::{Redacted, redact};
use crate::run::Job;

const MOST_ITEMS: usize = 100;
/// A message that talks the chat into something reaches no further than this.
const MOST_IN_A_CHAT: usize = 20;
const LONGEST_DRAFT: usize = 1_500;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Record {
    items: Option<Vec<Map<String, Value>>>,
    crew: Option<Crew>,
    event: Option<String>,
}

/// The original's other fields are a scratchpad, which is taken and not kept.
#[derive(Deserialize)]
struct Crew {
    today: Option<String>,
}

impl Tools {
    pub(super) async fn record(&self, Record { items, crew, event }: Record) -> Result<Value> {
        let items = items.unwrap_or_default();
        if items.len() > MOST_ITEMS {
            return Err(bad_arguments(format!("one call takes {MOST_ITEMS} items at most")));
        }
        let (mut applied, mut refused) = (Vec::new(), Vec::new());
        for row in items {
            let key =
                json!(clipped(row.get("key").and_then(Value::as_str).unwrap_or_default(), 200));
            let whys = match self.record_row(row).await {
                Ok(whys) => {
                    applied.push(key.clone());
                    whys
                }
                Err(error) => vec![self.for_a_model(error).to_string()],
            };
            refused.extend(whys.into_iter().map(|why| json!({"key": key, "why": why})));
        }
        let (role, run, now) = (self.scope.role, self.scope.run, self.clock.now());
        let today = crew.and_then(|crew| crew.today).map(|text| line(&text, 240));
        if let Some(today) = today.filter(|text| role.writes_today() && !text.is_empty()) {
            self.ledger.run(move |ledger| ledger.set_today(&today, run, now)).await?;
        }
        if let Some(event) = event.filter(|_| role == Role::Client) {
            self.ledger.run(move |ledger| ledger.log(&line(&event, 500), now)).await?;
        }
        Ok(json!({"ok": true, "applied": applied, "refused": refused}))
    }

    /// Gives the parts that were refused. An error refuses the whole row.
    async fn record_row(&self, mut row: Map<String, Value>) -> Result<Vec<String>> {
        let key: ItemKey = parse(row.remove("key").ok_or_else(|| bad_arguments("no key"))?)?;
        self.claim(&key)?;
        if let Some(unknown) = row.keys().find(|it| !Role::Client.fields().contains(&it.as_str())) {
            return Err(bad_arguments(format!("an item has no field \"{unknown}\"")));
        }
        let (mut entry, mut refused) = (Entry::default(), Vec::new());
        for (field, value) in row {
            let outcome = match self.scope.role.fields().contains(&field.as_str()) {
                true => self.take(&key, &field, value, &mut entry, &mut refused).await,
                // Models echo what they read, and fill in what they leave alone.
                false if value.is_null() || field == "revision" => Ok(()),
                false => {
                    Err(Error::new(Code::NotAllowed, "It is not yours to set in this run.", ""))
                }
            };
            match outcome {
                Err(error) if field == "revision" => return Err(error),
                Err(error) => {
                    refused.push(format!("{field}: {}", self.for_a_model(error)).trim_end().into())
                }
                Ok(()) => {}
            }
        }
        let mut keys = vec![key];
        match self.scope.role {
            Role::Crew(Job::Investigate) => {
                keys.extend(self.conclude_investigation(&keys[0], &mut entry)?)
            }
            Role::Crew(Job::Watch) if entry.note.is_none() => {
                return Err(bad_arguments(
                    "a note must say what settles it, or what is still open",
                ));
            }
            Role::Crew(Job::Chat) if self.trail().recorded.len() >= MOST_IN_A_CHAT => {
                let cause = format!("One answer changes {MOST_IN_A_CHAT} items at most.");
                return Err(Error::new(Code::RunLimit, cause, "Tell the owner what is left."));
            }
            _ => {}
        }
        for key in keys {
            refused.extend(self.write(key, entry.clone()).await?);
        }
        Ok(refused)
    }

    async fn take(
        &self,
        key: &ItemKey,
        field: &str,
        value: Value,
        entry: &mut Entry,
        refused: &mut Vec<String>,
    ) -> Result<()> {
        let words = |value, longest| -> Result<Option<Redacted>> {
            Ok(Some(line(&parse::<String>(value)?, longest)).filter(|text| !text.is_empty()))
        };
        match field {
            // A model fills what it leaves alone with null. The original's clients mean "drop it".
            _ if value.is_null() && self.scope.role != Role::Client => {}
            "reply_draft" => entry.draft = Some(self.draft(value)?),
            "fix_handoff" if value.is_null() => entry.hand_off = Some(None),
            _ if value.is_null() || value == "" => {}
            "fix_handoff" => {
                let parts: Parts = parse(value)?;
                entry.hand_off_words = parts.words();
                entry.hand_off = Some(Some(self.hand_off(key, parts).await?));
            }
            "revision" => entry.revision = Some(parse(value)?),
            "category" => entry.category = Some(word(value)?),
            "priority" => entry.priority = Some(word(value)?),
            "status" => match (word(value)?, self.scope.role) {
                (Status::New, _) => return Err(bad_arguments("no item is made new again")),
                (Status::Noise, Role::Crew(Job::Watch | Job::Reanalyze)) => {
                    return Err(bad_arguments("use resolved"));
                }
                (status, _) => entry.status = Some(status),
            },
            "investigation" => drop(entry.status.get_or_insert(Status::Investigating)),
            "summary" => entry.summary = words(value, 600)?,
            "reason" => entry.reason = words(value, 300)?,
            "note" => entry.note = words(value, 1_000)?,
            "clear_possibly_resolved" => entry.clears_flag = parse(value)?,
            "same_as" if value == "none" => entry.same_as = Some(None),
            "same_as" => entry.same_as = Some(Some(parse(value)?)),
            _ => entry.links = Some(self.links(parse(value)?, refused)),
        }
        Ok(())
    }

    fn draft(&self, value: Value) -> Result<Option<Redacted>> {
        let text: String = match value {
            Value::Null => return Ok(None),
            Value::Object(mut draft) => parse(draft.remove("text").unwrap_or(Value::Bool(false)))?,
            text => parse(text)?,
        };
        if text.chars().count() > LONGEST_DRAFT {
            return Err(bad_arguments(format!("a draft has {LONGEST_DRAFT} characters at most")));
        }
        // No check catches a paraphrase, so a run that has read several of them drafts for none.
        let mut channels = self.scope.keys.iter().map(|key| &key.channel);
        let first = channels.next();
        if !text.trim().is_empty()
            && self.trail().is_private
            && channels.any(|it| Some(it) != first)
        {
            let cause = "This run has read several private conversations, and drafts for none.";
            return Err(Error::new(Code::NotAllowed, cause, "The owner can ask for one."));
        }
        Ok(Some(redact(text.trim())).filter(|text| !text.is_empty()))
    }

    async fn write(&self, key: ItemKey, mut entry: Entry) -> Result<Vec<String>> {
        let shown = self.trail().shown.get(&key).copied();
        let job = match self.scope.role {
            Role::Client | Role::Judge => None,
            Role::Crew(job) => Some(job),
        };
        // What is on GitHub does not go stale with a reply in Slack.
        if job != Some(Job::Investigate) {
            entry.revision = entry.revision.or(shown.map(|shown| shown.revision));
        }
        let rewrites = match job {
            None => Rewrites::Leads,
            Some(Job::Reanalyze) => Rewrites::Until(self.scope.asked_at),
            Some(_) => Rewrites::Nothing,
        };
        // Calling an item noise drops its draft, which is no way around Re-analyze.
        if self
            .trail()
            .recorded
            .get(&key)
            .is_some_and(|it| job.is_some() && it.contains(&Deed::Noise))
            && entry.draft.is_some()
        {
            return Err(bad_arguments("a run drafts for no item that it has called noise"));
        }
        let writer = Writer { job, run: self.scope.run, rewrites };
        let (own, now) = (key.clone(), self.clock.now());
        let recorded = self.ledger.run(move |it| it.record(&own, &entry, writer, now)).await?;
        let mut trail = self.trail();
        if let Some(shown) = trail.shown.get_mut(&key) {
            shown.revision = recorded.revision;
            trail.recorded.entry(key).or_default().extend(recorded.deeds);
        }
        Ok(recorded.refused)
    }
}

/// In any case, and whatever parts its words.
fn word<T: FromStr<Err = Error>>(value: Value) -> Result<T> {
    clipped(&parse::<String>(value)?, 40).parse()
}
