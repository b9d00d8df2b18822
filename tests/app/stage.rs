//! What every test starts from.

use std::collections::BTreeMap;

use radar_core::home::Home;
use radar_core::vault::{KeySource, Vault};
use radar_fakes::Slack;
use radar_fakes::desktop::{Desktop, Notifications, Page, Process, Tray, wait_until};
use serde_json::{Value, json};

pub const APP: &str = env!("CARGO_BIN_EXE_slack-radar-desktop");
pub const CHANNEL: &str = "C0HELP";
pub const ANA: &str = "U0ANA";
pub const PASSPHRASE: &str = "a made-up passphrase";
/// WebDriver's Enter key. A line break presses none.
pub const ENTER: char = '\u{e007}';
pub const RUNNING: &str = "Watching 1 channel · running";

pub struct Stage {
    pub slack: Slack,
    pub notifications: Notifications,
    pub desktop: Desktop,
}

impl Stage {
    /// The app has never run here, and the desktop has neither keychain nor panel.
    pub fn fresh() -> Self {
        let slack = Slack::start();
        slack.add_channel(CHANNEL, "help");
        slack.add_channel("C0RANDOM", "random");
        slack.add_user(ANA, "Ana");
        let desktop = Desktop::start();
        Self { slack, notifications: desktop.notifications(), desktop }
    }

    /// The app watches #help, with its settings under a passphrase.
    pub fn connected() -> Self {
        let mut stage = Self::fresh();
        let home = stage.home();
        stage.desktop.set_variable("SLACK_RADAR_HOME", home.path().to_str().unwrap());
        stage.desktop.set_variable("SLACK_RADAR_VAULT_KEY", PASSPHRASE);
        stage.configure(&stage.connection());
        stage
    }

    /// With no digest, which would notify if a test ran at its hour.
    fn connection(&self) -> [(&'static str, String); 4] {
        [
            ("slack_api_url", self.slack.api_url()),
            ("slack_token", Slack::TOKEN.to_owned()),
            ("channels", CHANNEL.to_owned()),
            ("digest_schedule", String::new()),
        ]
    }

    /// The same as a request to change settings.
    pub fn connection_request(&self) -> Value {
        json!({ "values": BTreeMap::from(self.connection()) })
    }

    pub fn configure(&self, values: &[(&str, String)]) {
        let vault = Vault::new(self.home(), KeySource::Passphrase(PASSPHRASE.into()));
        vault
            .update(|settings| values.iter().try_for_each(|(key, value)| settings.set(key, value)))
            .unwrap();
    }

    pub fn home(&self) -> Home {
        Home::at(self.desktop.home().join("radar")).unwrap()
    }

    /// Starts the app and waits for its first poll.
    pub fn launch(&self, arguments: &[&str]) -> (Process, Tray) {
        (self.desktop.launch(APP, arguments), self.running_tray())
    }

    /// The same, with the window under the test's control.
    pub fn drive(&self) -> (Page, Tray) {
        (self.desktop.drive(APP), self.running_tray())
    }

    fn running_tray(&self) -> Tray {
        let tray = self.desktop.tray();
        tray.wait_for_title(RUNNING);
        tray
    }

    /// Ana mentions the owner, which needs them whatever triage makes of the words.
    pub fn mention(&self, text: &str) -> String {
        self.slack.post(CHANNEL, ANA, &format!("<@{}> {text}", Slack::OWNER))
    }

    pub fn windows(&self) -> usize {
        self.desktop.windows_titled("Slack Radar")
    }

    #[track_caller]
    pub fn wait_for_window(&self) {
        wait_until("one window", || self.windows() == 1);
    }
}

pub fn button(name: &str) -> String {
    format!("//button[normalize-space() = '{name}' or @aria-label = '{name}']")
}

pub fn field(label: &str) -> String {
    let labelled = format!("//label[contains(., '{label}')]");
    format!(
        "//*[self::input or self::textarea][@aria-label = '{label}' or @id = {labelled}/@for] \
         | {labelled}//input"
    )
}

/// The open item's pane, where it holds this text.
pub fn detail_with(text: &str) -> String {
    format!("//aside[contains(., '{text}')]")
}
