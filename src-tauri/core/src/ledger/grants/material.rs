//! All that a standing reply may answer from. None of it is from another channel.

use std::collections::HashSet;

use serde_json::{Value, json};

use super::cues::QUICK;
use super::responses::{leave, turn};
use crate::error::Result;
use crate::ledger::agents::words;
use crate::ledger::detail::earlier;
use crate::ledger::sql::Queries;
use crate::ledger::thread::{Presence, Thread};
use crate::ledger::{Ledger, items};
use crate::message::File;
use crate::mrkdwn;
use crate::phrase::clipped;
use crate::standing_reply::is_aside;
use crate::time::Time;
use crate::view::MemoryTopic;

const MOST_MESSAGES: usize = 30;
const LONGEST_MESSAGE: usize = 3000;
const EARLIER_ANSWERS: usize = 3;
const MEMORIES: usize = 8;

pub struct Material {
    /// One line of JSON.
    pub prompt: String,
    pub images: Vec<File>,
    /// Those of the earlier answers and the memory, and none that the asker wrote.
    pub links: HashSet<String>,
}

impl Ledger {
    /// Or why no model need be asked.
    pub fn material(&self, response: i64, now: Time) -> Result<Result<Material, &'static str>> {
        let read = |db: &rusqlite::Connection| {
            let turn = turn(db, response)?;
            if let Err(why) = leave(db, &turn, now)? {
                return Ok(Err(why));
            }
            let sql = "UPDATE responses SET is_to_bot = 1 WHERE id = ? AND NOT is_to_bot AND user IN (SELECT id FROM names WHERE is_bot)";
            db.change(sql, [response])?;
            // The question may be in the asker's post before the one that calls, or after it.
            let posts: Vec<i64> = db.column(
                "SELECT ?1 UNION SELECT i.id FROM items own JOIN items i ON i.channel = own.channel AND i.user = own.user
                 WHERE own.id = ?1 AND own.user = ?2 AND i.ts BETWEEN own.ts - ?3 AND (SELECT ts FROM items WHERE id = ?4) + ?3",
                (turn.item, &turn.user, QUICK.num_microseconds(), turn.cue_item),
            )?;
            let (mut messages, mut images, mut answers, mut has_replies) =
                (Vec::new(), Vec::new(), Vec::new(), false);
            for post in posts {
                let thread = Thread::load(db, post)?;
                for message in thread
                    .all()
                    .filter(|it| it.presence == Presence::Present && !is_aside(&it.text))
                {
                    let mut line = json!(words(message, &thread, LONGEST_MESSAGE));
                    let own = Vec::from_iter(
                        message
                            .files
                            .iter()
                            .filter(|it| it.mimetype.starts_with("image/"))
                            .cloned(),
                    );
                    line["images"] =
                        own.iter().map(|it| json!({"id": it.id, "name": it.name})).collect();
                    (line["to_answer"], line["is_your_own"]) = (
                        (message.ts == turn.cue_ts).into(),
                        (message.is_automatic && thread.owner.contains(&message.user)).into(),
                    );
                    has_replies |= message.user != turn.user && !message.is_bot;
                    messages.push((message.ts, line));
                    images.extend(own);
                }
                for item in items::select(db, "i.id = ?", [post])? {
                    answers.extend(earlier::answers(db, post, &item, EARLIER_ANSWERS, |it| {
                        it.channel == turn.channel
                    })?);
                }
            }
            answers.retain(|(_, markup)| !is_aside(markup));
            answers.truncate(EARLIER_ANSWERS);
            messages.sort_by_key(|(ts, _)| *ts);
            messages.drain(
                1.min(messages.len())
                    ..messages.len().saturating_sub(MOST_MESSAGES).max(1).min(messages.len()),
            );
            let others = db.column("SELECT id FROM channels WHERE id <> ?", [&turn.channel])?;
            Ok(Ok((
                Vec::from_iter(messages.into_iter().map(|it| it.1)),
                images,
                answers,
                others,
                has_replies || turn.is_mention,
            )))
        };
        let (thread, images, answers, others, is_called) = match self.write(read)? {
            Ok(read) => read,
            Err(why) => return Ok(Err(why)),
        };
        let asked = Vec::from_iter(thread.iter().filter_map(|it| it["text"].as_str())).join("\n");
        // What the owner noted of people or decisions is not for a channel that did not tell it.
        let mut memories = self.recall(&asked, &others, MEMORIES)?;
        memories.retain(|it| it.topic == MemoryTopic::Product || !it.evidence.is_empty());
        if !is_called && answers.is_empty() && memories.is_empty() {
            return Ok(Err("No earlier answer and no memory bears on it."));
        }
        let memory = Vec::from_iter(memories.into_iter().map(|it| it.text));
        let known = answers
            .iter()
            .flat_map(|(answer, markup)| answer.permalink.iter().chain([markup]))
            .chain(&memory);
        let tokens =
            known.flat_map(|text| text.split(|c: char| c.is_whitespace() || "<>|()".contains(c)));
        let links = tokens
            .filter(|it| it.starts_with("http"))
            .map(|it| it.trim_end_matches(['.', ',']).replace("&amp;", "&"))
            .collect();
        let earlier = answers.iter().map(|(answer, markup)| {
            let text = clipped(&mrkdwn::plain(markup, &Default::default()), LONGEST_MESSAGE);
            json!({"question": answer.summary, "answer": text, "at": answer.answered_at, "link": answer.permalink})
        });
        let prompt = json!({"thread": thread, "earlier_answers": Value::from_iter(earlier), "memory": memory}).to_string();
        Ok(Ok(Material { prompt, images, links }))
    }
}
