//! What a run is told at its start. It is one line of JSON, so that no message can end its own
//! quotation and speak as us.

use serde_json::{Value, json};

use crate::error::Result;
use crate::ledger::agents::Depth;
use crate::run::Job;
use crate::tools::{Role, Tools};

const IN_A_BATCH: Depth = Depth { text: 1_500, reply: 400, replies: 4, from: None };
const TO_DECIDE_ON: Depth = Depth { text: 4_000, reply: 800, replies: 12, from: None };
const FOR_A_SMALL_MODEL: Depth = Depth { text: 600, reply: 200, replies: 2, from: None };

/// None where all its items are gone or have been withheld since.
pub(super) async fn prepare(tools: &Tools, job: Job, is_small: bool) -> Result<Option<Value>> {
    let depth = match job {
        _ if is_small => FOR_A_SMALL_MODEL,
        Job::Triage | Job::Investigate => IN_A_BATCH,
        _ => TO_DECIDE_ON,
    };
    let (keys, run) = (tools.scope.keys.clone(), tools.scope.run);
    let mut items = tools.ledger.run(move |ledger| ledger.items(&keys, depth)).await?;
    if items.is_empty() && !matches!(job, Job::Chat | Job::Digest) {
        return Ok(None);
    }
    tools.trail().show(&items);
    let mut briefing = json!({"now": tools.clock.now()});
    let mut topic: Vec<String> = items.iter().map(|item| item.message.text.clone()).collect();
    match job {
        Job::Ask | Job::Chat => items.iter_mut().for_each(|item| tools.add_repositories(item)),
        Job::Investigate => {
            briefing["repositories"] = json!(tools.scope.github.as_ref().map(|it| &it.1))
        }
        _ => {}
    }
    if let (Job::Chat, Some(run)) = (job, run) {
        let (question, earlier) = tools.ledger.run(move |it| it.conversation(run)).await?;
        tools.trail().sources.extend(earlier.iter().flat_map(|it| &it.sources));
        briefing["earlier"] =
            json!(earlier[earlier.len().saturating_sub(if is_small { 1 } else { 6 })..]);
        briefing["question"] = json!(question);
        topic.extend(question);
    }
    let wants_board = matches!(job, Job::Chat | Job::Digest)
        || (tools.scope.role == Role::Crew(Job::Triage) && !is_small);
    if wants_board {
        briefing["board"] = tools.board().await?;
    }
    if job.agent() == crate::run::Agent::Lead {
        briefing["memories"] =
            json!(tools.ledger.run(move |it| it.recall(&topic.join("\n"))).await?);
    }
    briefing["items"] = json!(items);
    Ok(Some(briefing))
}
