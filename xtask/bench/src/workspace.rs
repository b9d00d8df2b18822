//! Writes an invented workspace as a Slack export. A day depends only on how long ago it was, so
//! workspaces of any size end in the same weeks and have the same Board.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::Result;
use chrono::DateTime;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::talk;

pub const PEOPLE: u32 = 400;
pub const CHANNELS: u32 = 30;
const DAY: i64 = 86_400;

pub struct Workspace {
    pub name: &'static str,
    days: i64,
    messages_a_day: usize,
    /// Of 100 requests, how many get a reply.
    answered: u8,
}

pub const SIZES: [Workspace; 3] = [
    Workspace { name: "10k", days: 20, messages_a_day: 500, answered: 80 },
    Workspace { name: "100k", days: 200, messages_a_day: 500, answered: 80 },
    Workspace { name: "1m", days: 2_000, messages_a_day: 500, answered: 80 },
];

/// Over 10,000 open items, all of them recent, of which half have a row.
pub const BUSY: Workspace =
    Workspace { name: "busy", days: 12, messages_a_day: 2_900, answered: 70 };

pub fn channel(number: u32) -> String {
    format!("C0BENCH{number:02}")
}

impl Workspace {
    /// `end` is in seconds since the epoch. Gives the number of messages.
    pub fn write(&self, folder: &Path, end: i64) -> Result<usize> {
        let name = |number: u32| format!("{}-help", talk::word(number as usize));
        for number in 0..CHANNELS {
            fs::create_dir_all(folder.join(name(number)))?;
        }
        let channels = (0..CHANNELS).map(|it| json!({"id": channel(it), "name": name(it)}));
        fs::write(folder.join("channels.json"), Value::from_iter(channels).to_string())?;
        let people = (0..PEOPLE)
            .map(|it| json!({"id": talk::person(it), "team_id": "T0ACME", "profile": profile(it)}));
        fs::write(folder.join("users.json"), Value::from_iter(people).to_string())?;

        let (mut files, mut written) = (BTreeMap::<(i64, u32), Vec<Value>>::new(), 0);
        for ago in (0..self.days).rev() {
            let (mut dice, start) = (Rng::with_seed(ago as u64), end - (ago + 1) * DAY);
            let (mut messages, mut last_report) = (0, None);
            while messages < self.messages_a_day {
                // A few channels have most of the talk.
                let channel = (f64::from(CHANNELS + 1).powf(dice.f64())) as u32 - 1;
                let at = start + dice.i64(0..DAY);
                for (at, message) in self.thread(at, end, &mut last_report, &mut dice) {
                    files.entry((at / DAY, channel)).or_default().push(message);
                    messages += 1;
                }
            }
            written += messages;
            let later = files.split_off(&(if ago == 0 { i64::MAX } else { start / DAY }, 0));
            for ((day, channel), mut messages) in std::mem::replace(&mut files, later) {
                messages.sort_by_cached_key(|message| message["ts"].to_string());
                let date = DateTime::from_timestamp(day * DAY, 0).unwrap_or_default().date_naive();
                let path = folder.join(name(channel)).join(format!("{date}.json"));
                fs::write(path, serde_json::to_vec_pretty(&messages)?)?;
            }
        }
        Ok(written)
    }

    fn thread(
        &self,
        mut at: i64,
        end: i64,
        last_report: &mut Option<String>,
        dice: &mut Rng,
    ) -> Vec<(i64, Value)> {
        let asker = dice.u32(..PEOPLE);
        let (mut text, asks) = talk::opening(dice);
        if asks {
            // Now and then, somebody reports what was just reported.
            let repeated = last_report.take_if(|_| dice.u8(..25) == 0);
            *last_report = Some(text.clone());
            text = repeated.map_or(text, |earlier| format!("Hey all. {earlier}"));
        }
        let mut top = message(at, asker, &text, dice);
        match dice.u8(..100) {
            0..2 => {
                let text = format!("<@{}> has joined the channel", talk::person(asker));
                let (ts, user) = (&top["ts"], &top["user"]);
                let join = json!({"subtype": "channel_join", "ts": ts, "user": user, "text": text});
                return vec![(at, join)];
            }
            2..8 => {
                top = json!({"type": "message", "subtype": "bot_message", "ts": top["ts"],
                    "bot_id": "B0TRACKER", "username": "Tracker", "text": talk::alert(dice)});
            }
            8..20 => {
                top["reactions"] = json!([{"name": "eyes", "users": [talk::person(1)], "count": 1}])
            }
            _ => {}
        }
        let (began, ts, mut thread) = (at, top["ts"].clone(), Vec::new());
        let (helper, mut goes_on) = (dice.u32(..40), if asks { self.answered } else { 15 });
        while dice.u8(..100) < goes_on {
            at += (60.0 * 600_f64.powf(dice.f64())) as i64;
            if at >= end {
                break;
            }
            let is_askers = thread.len() % 2 == 1;
            let text = talk::reply(is_askers, dice);
            let mut reply = message(at, if is_askers { asker } else { helper }, &text, dice);
            reply["thread_ts"] = ts.clone();
            thread.push((at, reply));
            goes_on = 60;
        }
        if let Some((_, latest)) = thread.last() {
            top["latest_reply"] = latest["ts"].clone();
            (top["thread_ts"], top["reply_count"]) = (ts, thread.len().into());
        }
        thread.insert(0, (began, top));
        thread
    }
}

/// With the profile and the blocks that make up most of a real export.
fn message(at: i64, author: u32, text: &str, dice: &mut Rng) -> Value {
    let section =
        json!({"type": "rich_text_section", "elements": [{"type": "text", "text": text}]});
    json!({
        "type": "message",
        "ts": format!("{at}.{:06}", dice.u32(..1_000_000)),
        "client_msg_id": format!("{:032x}", dice.u128(..)),
        "user": talk::person(author),
        "team": "T0ACME",
        "user_profile": profile(author),
        "text": text,
        "blocks": [{"type": "rich_text", "block_id": "b1", "elements": [section]}],
    })
}

fn profile(person: u32) -> Value {
    json!({
        "real_name": format!("Person {person}"),
        "display_name": format!("person{person}"),
        "image_72": format!("https://avatars.example.com/{person}_72.png"),
        "is_restricted": false,
    })
}
