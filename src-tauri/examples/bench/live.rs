//! Live events into the real app: how soon the tray counts one, and whether a flood loses any.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use radar_core::Radar;
use radar_core::api::KeyRequest;
use radar_core::home::Home;
use radar_core::vault::{KeySource, Vault};
use radar_fakes::Slack;
use radar_fakes::desktop::{Desktop, Tray, wait_until};

use super::stage::{PASSPHRASE, desktop_with};

const CHANNEL: &str = "C0LIVE";
const TIMED: u64 = 60;
const AIM_MS: f64 = 200.0;
const A_SECOND: u32 = 200;
const SECONDS: u32 = 60;
/// A post, six replies, and an edit, a reaction and a deletion among them.
const IN_A_THREAD: u32 = 10;

pub fn measure(folder: &Path, app: &str) {
    // A copy, since the other parts go by what that ledger holds.
    let scratch = Desktop::start();
    let home = Home::at(scratch.home().join("radar")).unwrap();
    std::fs::copy(folder.join("1m/home/ledger.db"), home.join("ledger.db")).unwrap();
    let slack = Slack::start();
    slack.add_channel(CHANNEL, "live");
    let desktop = desktop_with(home.path(), &slack, CHANNEL);
    let key = KeySource::Passphrase(PASSPHRASE.into());
    Vault::new(home.clone(), key.clone())
        .update(|it| it.set("slack_app_token", Slack::APP_TOKEN))
        .unwrap();
    let _panel = desktop.panel();
    let _app = desktop.launch(app, &["--tray"]);
    let tray = desktop.tray();
    tray.wait_for_title("running");
    wait_until("the socket", || slack.sockets_opened() == 1);
    sleep(Duration::from_secs(10));
    slack.clear_calls();

    let mut times = Vec::from_iter((0..TIMED).map(|number| to_the_tray(&slack, &tray, number)));
    let late =
        Vec::from_iter((1..).zip(&times).filter(|(_, time)| **time >= AIM_MS).map(|it| it.0));
    println!("Of {TIMED} events, these took {AIM_MS} ms or more: {late:?}");
    times.sort_by(f64::total_cmp);
    let rank = |share: f64| times[(share * TIMED as f64).ceil() as usize - 1];
    println!(
        "From an event to the tray's count: median {:.0} ms, 95th percentile {:.0} ms, at most {:.0} ms",
        rank(0.5),
        rank(0.95),
        rank(1.0)
    );

    let (threads, behind) = flood(&slack);
    let ended = Instant::now();
    wait_until("the last acknowledgement", || slack.unacknowledged() == 0);
    let late = ended.elapsed().as_millis();
    assert!(slack.calls().is_empty() && slack.sockets_opened() == 1, "a poll has helped");
    let radar = Radar::open(home, key).unwrap();
    for ts in &threads {
        let shown = radar.show(KeyRequest { key: format!("{CHANNEL}:{ts}").parse().unwrap() });
        let replies = tauri::async_runtime::block_on(shown).unwrap().replies;
        assert!(
            replies.len() == 5 && replies[0].edited && replies[1].reactions.len() == 1,
            "{ts} lacks something"
        );
    }
    println!(
        "{} events in {SECONDS} s, none lost; at most {behind} waited at once, and the last was stored after {late} ms",
        A_SECOND * SECONDS
    );
}

/// In milliseconds. The pauses vary, so that some events come while the app rests after another.
fn to_the_tray(slack: &Slack, tray: &Tray, number: u64) -> f64 {
    sleep(Duration::from_millis(50 + number * 379 % 1000));
    let (before, began) = (tray.title(), Instant::now());
    slack.post(
        CHANNEL,
        &format!("U0P{number}"),
        &format!("<@{}> could you sign form {number}?", Slack::OWNER),
    );
    while tray.title() == before {
        assert!(began.elapsed().as_secs() < 30, "the count stays at {before}");
        sleep(Duration::from_millis(2));
    }
    began.elapsed().as_secs_f64() * 1e3
}

/// Gives the threads, and the most events that were unacknowledged at once.
fn flood(slack: &Slack) -> (Vec<String>, usize) {
    let (began, mut threads, mut replies, mut behind) =
        (Instant::now(), Vec::<String>::new(), Vec::<String>::new(), 0);
    for number in 0..A_SECOND * SECONDS {
        sleep(
            (began + Duration::from_secs(1) * number / A_SECOND)
                .saturating_duration_since(Instant::now()),
        );
        let user = format!("U0P{}", number % 97);
        match number % IN_A_THREAD {
            0 => {
                replies.clear();
                threads.push(slack.post(
                    CHANNEL,
                    &user,
                    &format!("The export of report {number} fails with a timeout"),
                ));
            }
            7 => slack.edit(CHANNEL, &replies[0], "Which version is that, and on which system?"),
            8 => slack.react(CHANNEL, &replies[1], &user, "eyes"),
            9 => slack.delete(CHANNEL, &replies[2]),
            _ => replies.push(slack.reply(
                CHANNEL,
                threads.last().unwrap(),
                &user,
                &format!("Did you try build {number}?"),
            )),
        }
        behind = behind.max(slack.unacknowledged());
    }
    (threads, behind)
}
