//! Tools that pass on Slack's own JSON, bare or as the one entry of a batch.

use super::server::Reply;
use super::{KIND, unsupported};
use crate::error::Result;
use crate::message::Message;
use crate::slack::failure::{Failure, Retry, unreadable};
use crate::slack::parse::{self, Json, Object};
use crate::slack::{Next, answer};
use crate::time::SlackTs;

/// Slack's answer, unless it or the server tells of an error. Every call asks for one thing.
pub fn answer<'a>(reply: &Reply<'a>) -> Result<Object<'a>, Failure> {
    let text = reply.text()?;
    let whole = Json::parse(text).map_err(|_| {
        // JSON that is cut short holds people's messages, which are no error to interpret.
        let is_json = text.trim_start().starts_with(['[', '{']);
        if is_json { Failure::unsure(unreadable(KIND)) } else { reply.complaint(text) }
    })?;
    let entry = match whole.list()[..] {
        [only] => only.object(),
        _ => whole.object(),
    };
    let check = |answer: &Object| match answer.get("error") {
        error if error.is_object() => Err(reply.complaint(error.source())),
        _ if answer.get("ok").source() == "false" => {
            // The headers are lost on the way, and with them the end of a rate limit.
            let failure = Failure::of_answer(answer, KIND).retry(Retry::Never);
            Err(if failure.unsure { reply.complaint(&answer.text("error")) } else { failure })
        }
        _ => answer.first(&["error"]).map_or(Ok(()), |error| Err(reply.complaint(&error))),
    };
    check(&entry)?;
    let result = if entry.get("result").is_object() { entry.object("result") } else { entry };
    check(&result)?;
    Ok(result)
}

/// The posted message's `ts`, if it is told.
pub fn posted(reply: &Reply) -> Result<Option<SlackTs>, Failure> {
    let answer = answer(reply)?;
    match parse::ts(answer.get("ts")) {
        None if !answer.is("ok") => Err(Failure::unsure(unreadable(KIND))),
        ts => Ok(ts),
    }
}

/// These tools take no cursor, and a part of a thread must not pass for all of it.
pub fn whole_thread(page: &Object) -> Result<Vec<Message>> {
    match answer::next(page) {
        Next::End => answer::thread(answer::messages(page, KIND)?, KIND),
        _ => Err(unsupported("gives only the start of a thread this long")),
    }
}
