//! A desktop and a loopback Slack for the workspaces that `radar-bench` has built.

use std::fs;
use std::io::Read;
use std::path::Path;

use radar_core::home::Home;
use radar_core::vault::{KeySource, Vault};
use radar_fakes::Slack;
use radar_fakes::desktop::Desktop;
use serde_json::Value;

pub const PASSPHRASE: &str = "made up for the benchmark";

/// Prints the address and the token, and serves until its input ends.
pub fn serve(export: &Path) {
    let slack = slack_with(export, |_| true);
    println!("{}\n{}", slack.api_url(), Slack::TOKEN);
    std::io::stdin().read_to_end(&mut Vec::new()).unwrap();
}

fn slack_with(export: &Path, has_messages: fn(&str) -> bool) -> Slack {
    let list =
        |file: &Path| -> Vec<Value> { serde_json::from_slice(&fs::read(file).unwrap()).unwrap() };
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let slack = Slack::start();
    for person in list(&export.join("users.json")) {
        slack.add_user(&text(&person["id"]), &text(&person["profile"]["display_name"]));
    }
    for channel in list(&export.join("channels.json")) {
        let (id, name) = (text(&channel["id"]), text(&channel["name"]));
        slack.add_channel(&id, &name);
        for day in fs::read_dir(export.join(name)).unwrap().filter(|_| has_messages(&id)) {
            for message in list(&day.unwrap().path()) {
                slack.post_raw(&id, message);
            }
        }
    }
    slack
}

/// On which the app finds this home, set to watch one channel of `slack`.
pub fn desktop_with(home: &Path, slack: &Slack, channel: &str) -> Desktop {
    let mut desktop = Desktop::start();
    desktop.set_variable("SLACK_RADAR_HOME", home.to_str().unwrap());
    desktop.set_variable("SLACK_RADAR_VAULT_KEY", PASSPHRASE);
    let vault = Vault::new(Home::at(home).unwrap(), KeySource::Passphrase(PASSPHRASE.into()));
    let configured = vault.update(|settings| {
        settings.set("slack_api_url", &slack.api_url())?;
        settings.set("slack_token", Slack::TOKEN)?;
        settings.set("digest_schedule", "none")?;
        settings.set("recheck_max_per_cycle", "1")?;
        settings.set("poll_interval_secs", "3600")?;
        settings.set("channels", channel)
    });
    configured.unwrap();
    desktop
}

/// The app on the ledger of a million messages. It watches the quietest channel, and Slack has no
/// other messages, or its search would make 10,000 polls take hours.
pub fn at_a_million(folder: &Path) -> (Desktop, Slack) {
    const WATCHED: &str = "C0BENCH29";
    let slack = slack_with(&folder.join("10k/export"), |channel| channel == WATCHED);
    (desktop_with(&folder.join("1m/home"), &slack, WATCHED), slack)
}

/// With the renderer that Slack Radar chooses for itself.
pub fn for_the_empty_app() -> Desktop {
    let mut desktop = Desktop::start();
    desktop.set_variable("WEBKIT_DISABLE_DMABUF_RENDERER", "1");
    desktop
}

pub fn median(mut figures: Vec<f64>) -> f64 {
    figures.sort_by(f64::total_cmp);
    figures[figures.len() / 2]
}
