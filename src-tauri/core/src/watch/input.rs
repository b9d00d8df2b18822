//! What the model is given, in parts that fit it.

use serde_json::{Value, json};

use super::{Evidence, Exhibit, Presence, Watch};
use crate::phrase::clipped;

const TOKENS: u32 = 100_000;
const SMALL_TOKENS: u32 = 4096;
/// Few, since links and ids take many tokens.
const BYTES_IN_A_TOKEN: usize = 3;
/// Of what a message or a report adds to the JSON beside its own text.
const FRAME_BYTES: usize = 120;
const LEAST_ROOM: usize = 1500;

macro_rules! prompt {
    ($name:literal) => {
        include_str!(concat!("../../../../prompts/watches/", $name, ".md"))
    };
}

/// The evidence of one call.
pub type Part = Vec<Exhibit>;

pub struct Writer<'a> {
    watch: &'a Watch,
    /// Holds no text from Slack.
    pub system: String,
    /// The bytes that are left for one call's material.
    room: usize,
}

impl<'a> Writer<'a> {
    pub const CLASSIFIER: &'static str = prompt!("classify");

    pub fn of_report(watch: &'a Watch, is_small: bool) -> Self {
        Self::new(watch, prompt!("report"), &watch.prompt, is_small)
    }

    pub fn of_rollup(watch: &'a Watch, is_small: bool) -> Self {
        Self::new(watch, prompt!("rollup"), &watch.rollup.prompt, is_small)
    }

    fn new(watch: &'a Watch, own: &str, owners: &str, is_small: bool) -> Self {
        let system = match owners.trim() {
            "" => own.into(),
            owners => format!("{own}\nThe owner asks:\n{owners}\n"),
        };
        let tokens = watch.context_tokens.unwrap_or(if is_small { SMALL_TOKENS } else { TOKENS });
        // The rest is for the memory that comes in, and for the answer.
        let room = tokens as usize * BYTES_IN_A_TOKEN * 6 / 10;
        Self { watch, room: room.saturating_sub(system.len()).max(LEAST_ROOM), system }
    }

    /// A day's channel is split only if it is too long alone. Then its hits go with their threads.
    pub fn parts(&self, exhibits: &[Exhibit]) -> Vec<Part> {
        let size = |all: &[Exhibit]| -> usize {
            all.iter().map(|it| self.message(it).to_string().len() + FRAME_BYTES / 4).sum()
        };
        let mut pieces = Vec::new();
        for channel in exhibits.chunk_by(Exhibit::shares_channel_with) {
            if size(channel) + FRAME_BYTES <= self.room {
                pieces.push((channel, size(channel) + FRAME_BYTES));
                continue;
            }
            for thread in channel.chunk_by(Exhibit::shares_thread_with) {
                let length = if size(thread) <= self.room { thread.len() } else { 1 };
                pieces.extend(thread.chunks(length).map(|piece| (piece, size(piece))));
            }
        }
        self.pack(pieces).into_iter().map(|pieces| pieces.concat()).collect()
    }

    /// Reports, each with its period.
    pub fn rollup_prompts(&self, period: &str, reports: &[(String, String)]) -> Vec<String> {
        let mut pieces = Vec::new();
        for (period, text) in reports {
            let lines =
                text.lines().map(|line| (clipped(line, self.room / 4), line.len().min(self.room)));
            for lines in self.pack(lines.collect()) {
                let piece = json!({"period": period, "report": lines.join("\n")});
                let size = piece.to_string().len();
                pieces.push((piece, size));
            }
        }
        let prompt =
            |reports| json!({"watch": self.watch.name, "period": period, "reports": reports});
        self.pack(pieces).into_iter().map(|reports| prompt(reports).to_string()).collect()
    }

    fn pack<T>(&self, pieces: Vec<(T, usize)>) -> Vec<Vec<T>> {
        let (mut packed, mut left): (Vec<Vec<T>>, usize) = (Vec::new(), 0);
        for (piece, size) in pieces {
            match packed.last_mut().filter(|_| size <= left) {
                Some(last) => last.push(piece),
                None => {
                    packed.push(vec![piece]);
                    left = self.room;
                }
            }
            left = left.saturating_sub(size);
        }
        packed
    }

    /// One line of JSON.
    pub fn prompt(&self, part: &[Exhibit], evidence: &Evidence, memory: Option<&str>) -> String {
        let channel = |channel: &[Exhibit]| {
            let thread =
                |thread: &[Exhibit]| Value::from_iter(thread.iter().map(|it| self.message(it)));
            let threads =
                Value::from_iter(channel.chunk_by(Exhibit::shares_thread_with).map(thread));
            json!({"channel": channel[0].channel_label, "threads": threads})
        };
        let day = |day: &[Exhibit]| {
            let date = day[0].at.date();
            let mut fields = json!({"date": date, "weekday": date.format("%A").to_string()});
            if let Some(people) = evidence.presence.get(&date) {
                fields["people"] = people.iter().map(person).collect();
            }
            fields["channels"] = day.chunk_by(Exhibit::shares_channel_with).map(channel).collect();
            fields
        };
        let memory = memory.map(|text| match self.watch.memory_schema {
            Some(_) => serde_json::from_str(text).unwrap_or_else(|_| Value::from(text)),
            None => text.into(),
        });
        let days = Value::from_iter(part.chunk_by(Exhibit::shares_day_with).map(day));
        json!({"watch": self.watch.name, "previousMemory": memory, "days": days}).to_string()
    }

    fn message(&self, exhibit: &Exhibit) -> Value {
        let mut fields = json!({
            "time": exhibit.at.format("%R").to_string(),
            "author": exhibit.author,
            "evidence": exhibit.role,
            "text": clipped(&exhibit.plain_text, self.room / 4),
        });
        exhibit.link.iter().for_each(|link| fields["link"] = link.as_str().into());
        if exhibit.said.is_reply() {
            fields["isReply"] = true.into();
        }
        fields
    }
}

fn person(presence: &Presence) -> Value {
    let status = if presence.first_at.is_some() { "present" } else { "absent" };
    let mut fields = json!({"name": presence.name, "status": status});
    presence.person.role.iter().for_each(|role| fields["role"] = role.as_str().into());
    if let Some(first) = presence.first_at {
        fields["firstMessageAt"] = first.format("%R").to_string().into();
        (fields["posts"], fields["replies"]) = (presence.posts.into(), presence.replies.into());
    }
    fields
}
