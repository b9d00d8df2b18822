//! What a poll that finds nothing new costs in calls and in bytes written. Needs Linux.

use std::collections::BTreeMap;
use std::error::Error;
use std::time::Duration;

use radar_core::Radar;
use radar_core::api::ChangeSettingsRequest;
use radar_core::home::Home;
use radar_core::vault::KeySource;
use radar_fakes::{Slack, ts_ago};

const CHANNELS: u64 = 50;
const THREADS: u64 = 1_000;
/// Enough for SQLite to move its log into the database along the way.
const POLLS: usize = 100;
const TARGET_KB: u64 = 200;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let slack = Slack::start();
    let channels = fill(&slack);
    // The temporary folder may be in memory, where writes are not counted.
    let folder = tempfile::tempdir_in(std::env::current_exe()?.with_file_name(""))?;
    let key = || KeySource::Passphrase("a made-up passphrase".into());
    let radar = Radar::open(Home::at(folder.path())?, key())?;
    let values = [
        ("slack_api_url", &*slack.api_url()),
        ("slack_token", Slack::TOKEN),
        ("channels", &channels.join(" ")),
        ("backfill_hours", "168"),
        ("digest_schedule", "none"),
    ];
    let values = values.into_iter().map(|(key, value)| (key.into(), value.into())).collect();
    radar.change_settings(ChangeSettingsRequest { workspace: None, values }).await?;
    while radar.poll(Default::default()).await?.threads_behind > 0 {}
    let open = u64::from(radar.counts(Default::default()).await?.open);
    if open != THREADS {
        return Err(format!("{open} threads are open, not {THREADS}").into());
    }

    // Closing empties SQLite's log, so that no quiet poll is charged with the backfill's pages.
    drop(radar);
    let radar = Radar::open(Home::at(folder.path())?, key())?;
    slack.limit_rates();
    let (mut most_calls, mut written) = (BTreeMap::<String, usize>::new(), Vec::new());
    for _ in 0..POLLS {
        slack.let_pass(Duration::from_mins(5));
        slack.clear_calls();
        let before = bytes_written()?;
        let report = radar.poll(Default::default()).await?;
        written.push((bytes_written()? - before).div_ceil(1_000));
        let is_quiet = report.new_items + report.new_replies + report.edited == 0;
        if !is_quiet || !radar.overview().await?.complete {
            return Err(format!("a poll was not quiet and complete: {report:?}").into());
        }
        for call in slack.calls() {
            let calls = slack.calls_to(&call.method).len();
            let most = most_calls.entry(call.method).or_default();
            *most = calls.max(*most);
        }
    }

    println!("{CHANNELS} channels, {THREADS} open threads, {POLLS} quiet polls\n");
    println!("{:24}{:>20}{:>24}", "Method", "Most calls a poll", "Slack's limit a minute");
    for (method, calls) in &most_calls {
        let limit = Slack::RATE_LIMITS.iter().find(|(name, _)| name == method);
        let limit = limit.map_or("special".into(), |(_, limit)| limit.to_string());
        println!("{method:24}{calls:>20}{limit:>24}");
    }
    println!("{:24}{:>20}\n", "All", most_calls.values().sum::<usize>());
    written.sort_unstable();
    let (median, most) = (written[POLLS / 2], written[POLLS - 1]);
    let mean = written.iter().sum::<u64>() / POLLS as u64;
    println!("Calls turned away by a rate limit: {}", slack.calls_limited());
    println!("Written a poll: median {median} KB, mean {mean} KB, most {most} KB");
    match most {
        0 => Err("this file system does not count writes".into()),
        TARGET_KB.. => Err(format!("a poll wrote {TARGET_KB} KB or more").into()),
        _ if slack.calls_limited() > 0 => Err("a poll ran into a rate limit".into()),
        _ => Ok(()),
    }
}

/// Spreads unanswered questions, each with two replies, over the last six days.
fn fill(slack: &Slack) -> Vec<String> {
    slack.add_user("U0ANA", "Ana");
    let channels: Vec<_> = (0..CHANNELS).map(|n| format!("C0BENCH{n:02}")).collect();
    for (n, id) in channels.iter().enumerate() {
        slack.add_channel(id, &format!("team-{n}"));
    }
    for (n, channel) in (0..THREADS).zip(channels.iter().cycle()) {
        let ago = |minutes: u64| ts_ago(Duration::from_mins(10 + n * 8_640 / THREADS - minutes));
        let text = format!("How do I export report {n}? It fails with error E{n}.");
        let parent = slack.post_at(channel, &ago(0), "U0ANA", &text);
        slack.reply_at(channel, &parent, &ago(1), "U0ANA", "It happens on staging too.");
        slack.reply_at(channel, &parent, &ago(2), "U0ANA", "Does anyone know why?");
    }
    channels
}

/// What this process has sent towards the disk. Sockets do not count.
fn bytes_written() -> Result<u64> {
    let io = std::fs::read_to_string("/proc/self/io")?;
    let bytes = io.lines().find_map(|line| line.strip_prefix("write_bytes: "));
    Ok(bytes.ok_or("/proc/self/io has no write_bytes")?.parse()?)
}
