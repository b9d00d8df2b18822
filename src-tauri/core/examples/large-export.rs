//! Writes an invented Slack export of a given size, imports it, and prints time and peak memory.
//!
//! `cargo run --release --example large-export -- MB [SHAPE] [ZIP]`
//!
//! SHAPE is `days` (many small files, as Slack writes them), `one-day` (one file of messages) or
//! `people` (nearly all in users.json). With ZIP, the export is kept there.

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use chrono::DateTime;
use radar_core::Radar;
use radar_core::api::ImportRequest;
use radar_core::home::Home;
use radar_core::vault::KeySource;
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

const USAGE: &str = "Usage: large-export MB [days|one-day|people] [ZIP]";
const START: u64 = 1_577_880_000;
const DAYS: u64 = 1500;
const PEOPLE: u64 = 2000;

const OPENINGS: &[&str] = &[
    "The export fails with an error since yesterday:",
    "How do I set up",
    "It would be nice to have",
    "Thanks, that fixed",
    "I had a look, and it seems to be",
    "Has anyone tried",
    "Reminder for the meeting about",
    "Could you send the log of",
];

fn main() -> Outcome {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let args: Vec<&str> = args.iter().map(String::as_str).collect();
    if let ["import", zip, home] = args[..] {
        return import(zip.into(), home.as_ref());
    }
    let megabytes: u64 = args.first().and_then(|size| size.parse().ok()).ok_or(USAGE)?;
    let scratch = tempfile::tempdir()?;
    let zip = args.get(2).map_or(scratch.path().join("export.zip"), PathBuf::from);
    write(&zip, megabytes * 1_000_000, args.get(1).unwrap_or(&"days"))?;
    // In a process of its own, so that the peak is the import's alone.
    let mut child = Command::new(std::env::current_exe()?);
    let status = child.arg("import").arg(zip).arg(scratch.path().join("home")).status()?;
    if status.success() { Ok(()) } else { Err("The import failed.".into()) }
}

#[tokio::main]
async fn import(path: PathBuf, home: &Path) -> Outcome {
    let radar = Radar::open(Home::at(home)?, KeySource::Passphrase("made up".into()))?;
    let began = Instant::now();
    let mut import = std::pin::pin!(radar.import(ImportRequest { path }));
    let mut shown = (began, 0);
    let report = loop {
        match tokio::time::timeout(Duration::from_secs(10), &mut import).await {
            Ok(report) => break report?,
            Err(_) => {
                let messages = radar.import_progress().map_or(shown.1, |done| done.messages);
                let pace = f64::from(messages - shown.1) / shown.0.elapsed().as_secs_f64();
                println!("{messages:>10} messages, {pace:.0} a second");
                shown = (Instant::now(), messages);
            }
        }
    };
    let seconds = began.elapsed().as_secs_f64();
    if let Some(error) = report.unreadable.first() {
        return Err(error.to_string().into());
    }
    println!("Stored {} messages as {} items in {seconds:.1} s", report.stored, report.new_items);
    let sizes = fs::read_dir(home)?.map(|file| Ok(file?.metadata()?.len()));
    println!("Ledger, with its log: {} MB", sizes.sum::<Outcome<u64>>()? / 1_000_000);
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    match peak.and_then(|peak| peak.trim_end_matches("kB").trim().parse::<u64>().ok()) {
        Some(kibibytes) => println!("Peak memory: {} MB", kibibytes * 1024 / 1_000_000),
        None => println!("Peak memory: known on Linux only"),
    }
    Ok(())
}

struct Writer {
    zip: ZipWriter<BufWriter<File>>,
    bytes: u64,
    files: u64,
    messages: u64,
    seed: u64,
}

fn write(path: &Path, size: u64, shape: &str) -> Outcome {
    if !["days", "one-day", "people"].contains(&shape) {
        return Err(USAGE.into());
    }
    let zip = ZipWriter::new(BufWriter::new(File::create(path)?));
    let mut out = Writer { zip, bytes: 0, files: 0, messages: 0, seed: 1 };
    let mut people = 0;
    out.list("users.json", |out| {
        people += 1;
        let has_room = if shape == "people" { out.bytes < size } else { people <= PEOPLE };
        (has_room && out.bytes < size * 99 / 100).then(|| person(people - 1))
    })?;
    let mut channels = 0;
    while out.bytes < size {
        let (mut now, mut parents) = (START, Vec::new());
        for day in 0..DAYS {
            let date =
                DateTime::from_timestamp((START + day * 86_400) as i64, 0).ok_or("no date")?;
            let mut left = if shape == "one-day" { u64::MAX } else { 1 + out.skewed(24) };
            now = now.max(START + day * 86_400);
            out.list(&format!("team-{channels}/{}.json", date.format("%F")), |out| {
                (left, now) = (left.checked_sub(1)?, now + 1 + out.below(600));
                (out.bytes < size).then(|| out.message(now, &mut parents))
            })?;
            if out.bytes >= size {
                break;
            }
        }
        channels += 1;
    }
    let mut listed =
        (0..channels).map(|n| json!({"id": format!("C{n:08}"), "name": format!("team-{n}")}));
    out.list("channels.json", |_| listed.next())?;
    let Writer { zip, bytes, files, messages, .. } = out;
    zip.finish()?.flush()?;
    let (megabytes, people) = (bytes / 1_000_000, people - 1);
    println!("Wrote {megabytes} MB of JSON: {messages} messages, {people} people, {files} files");
    Ok(())
}

impl Writer {
    fn list(&mut self, name: &str, mut next: impl FnMut(&mut Self) -> Option<Value>) -> Outcome {
        self.zip.start_file(name, SimpleFileOptions::default().compression_level(Some(1)))?;
        self.zip.write_all(b"[")?;
        let mut comma = "";
        while let Some(entry) = next(self) {
            // Slack indents by four.
            let text = format!("{comma}\n{entry:#}").replace("  ", "    ").replace('\n', "\n    ");
            self.zip.write_all(text.as_bytes())?;
            (self.bytes, comma) = (self.bytes + text.len() as u64, ",");
        }
        self.files += 1;
        Ok(self.zip.write_all(b"\n]")?)
    }

    /// Half of all messages are replies, most of them to recent threads.
    fn message(&mut self, now: u64, parents: &mut Vec<String>) -> Value {
        let (ts, author) = (format!("{now}.{:06}", self.below(1_000_000)), self.skewed(PEOPLE));
        let mut parts = vec![OPENINGS[self.below(OPENINGS.len() as u64) as usize].to_owned()];
        for _ in 0..=self.skewed(6) {
            parts.push((0..3 + self.below(14)).map(|_| self.word()).collect());
        }
        let elements: Vec<_> = parts.iter().map(|it| json!({"type": "text", "text": it})).collect();
        let mention = format!(" <@{}>", user(self.skewed(PEOPLE)));
        let mut message = json!({
            "type": "message", "ts": ts, "user": user(author),
            "text": parts.concat() + if self.below(8) == 0 { &mention } else { "" },
            "client_msg_id": format!("{:016x}-{now:016x}", self.seed),
            "team": "T00000001", "user_team": "T00000001", "source_team": "T00000001",
            "user_profile": profile(author),
            "blocks": [{
                "type": "rich_text", "block_id": "aB3dE",
                "elements": [{"type": "rich_text_section", "elements": elements}],
            }],
        });
        if self.below(5) == 0 {
            message["reactions"] = json!([{"name": "+1", "users": [user(0)], "count": 1}]);
        }
        if parents.is_empty() || self.below(2) == 0 {
            parents.push(ts);
        } else {
            let back = self.skewed(parents.len().min(30) as u64) as usize;
            message["thread_ts"] = parents[parents.len() - 1 - back].as_str().into();
        }
        self.messages += 1;
        message
    }

    /// Of 65,536 made-up words, a few are common and most are rare.
    fn word(&mut self) -> String {
        const SYLLABLES: &[u8] = b"kalominerutasepodivabogufizehuja";
        let bits = 4 + self.below(13);
        let (mut rank, mut word) = (self.below(1 << bits) as usize + 16, " ".to_owned());
        while rank > 0 {
            word.extend(SYLLABLES[rank % 16 * 2..][..2].iter().map(|letter| *letter as char));
            rank /= 16;
        }
        word
    }

    fn skewed(&mut self, bound: u64) -> u64 {
        let bound = self.below(bound) + 1;
        self.below(bound)
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.seed >> 33) % bound
    }
}

fn user(n: u64) -> String {
    format!("U{n:08}")
}

fn person(n: u64) -> Value {
    json!({"id": user(n), "team_id": "T00000001", "name": format!("user{n}"), "profile": profile(n)})
}

fn profile(n: u64) -> Value {
    let hash = format!("{:016x}", n.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let image = |size| format!("https://avatars.example/2020-01-01/{hash}{hash}_{size}.png");
    json!({
        "avatar_hash": hash, "image_24": image(24), "image_48": image(48), "image_72": image(72),
        "image_192": image(192), "image_512": image(512),
        "first_name": "User", "real_name": format!("User {n}"), "display_name": format!("user{n}"),
        "name": format!("user{n}"), "team": "T00000001",
        "is_restricted": false, "is_ultra_restricted": false,
    })
}
