//! Measures the app between polls with its window closed. `cargo xtask bench` runs this.

#[cfg(target_os = "linux")]
fn main() {
    linux::measure(&std::env::args().nth(1).expect("the app's path"));
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("Skipped: this needs Linux.");
}

#[cfg(target_os = "linux")]
mod linux {
    use std::collections::BTreeMap;
    use std::fs;
    use std::thread::sleep;
    use std::time::Duration;

    use radar_core::home::Home;
    use radar_core::vault::{KeySource, Vault};
    use radar_fakes::Slack;
    use radar_fakes::desktop::{Desktop, Tray, descendants};

    const PASSPHRASE: &str = "made up for the benchmark";
    const MESSAGES: usize = 1000;
    /// Long enough for idle worker threads to end.
    const SETTLE: Duration = Duration::from_secs(20);
    const SPAN: Duration = Duration::from_secs(120);

    pub fn measure(app: &str) {
        let slack = Slack::start();
        slack.add_channel("C0HELP", "help");
        slack.add_user("U0ANA", "Ana");
        for number in 0..MESSAGES {
            slack.post("C0HELP", "U0ANA", &format!("How do I export report {number}?"));
        }
        let mut desktop = Desktop::start();
        let home = Home::at(desktop.home().join("radar")).unwrap();
        desktop.set_variable("SLACK_RADAR_HOME", home.path().to_str().unwrap());
        desktop.set_variable("SLACK_RADAR_VAULT_KEY", PASSPHRASE);
        let vault = Vault::new(home, KeySource::Passphrase(PASSPHRASE.into()));
        let configured = vault.update(|settings| {
            settings.set("slack_api_url", &slack.api_url())?;
            settings.set("slack_token", Slack::TOKEN)?;
            settings.set("digest_schedule", "")?;
            settings.set("channels", "C0HELP")
        });
        configured.unwrap();
        let _panel = desktop.panel();

        println!("Between polls, {} s, {MESSAGES} items:", SPAN.as_secs());
        let process = desktop.launch(app, &["--tray"]);
        report("started into the tray", &desktop.tray(), &slack);
        drop(process);
        desktop.wait_for_no_tray();

        let page = desktop.drive(app);
        let tray = desktop.tray();
        page.wait_for_text("running");
        println!("  window open: {:.0} MB", megabytes(tray.process_id()));
        page.close();
        report("window opened and closed", &tray, &slack);
    }

    fn report(case: &str, tray: &Tray, slack: &Slack) {
        tray.wait_for_title("running");
        tray.click("Poll now");
        sleep(SETTLE);
        let (calls, before) = (slack.calls().len(), threads(tray.process_id()));
        sleep(SPAN);
        let (mut nanoseconds, mut wake_ups) = (0, 0);
        let after = threads(tray.process_id());
        for (thread, (time, runs)) in &after {
            let (time_before, runs_before) = before.get(thread).copied().unwrap_or_default();
            nanoseconds += time - time_before;
            wake_ups += runs - runs_before;
        }
        assert_eq!(slack.calls().len(), calls, "a poll fell into the span");
        println!(
            "  {case}: {:.1} ms of CPU, {wake_ups} wake-ups, {:.0} MB, {} threads",
            nanoseconds as f64 / 1e6,
            megabytes(tray.process_id()),
            after.len(),
        );
    }

    fn family(app: u32) -> impl Iterator<Item = u32> {
        descendants(app).into_iter().map(|(id, _)| id).chain([app])
    }

    /// For each thread, its nanoseconds on a CPU and the number of times that it was given one.
    fn threads(app: u32) -> BTreeMap<std::path::PathBuf, (u64, u64)> {
        let tasks = family(app).flat_map(|id| fs::read_dir(format!("/proc/{id}/task")).unwrap());
        let read = |task: std::io::Result<fs::DirEntry>| {
            let path = task.unwrap().path();
            let text = fs::read_to_string(path.join("schedstat")).unwrap();
            let numbers: Vec<u64> = text.split_whitespace().flat_map(str::parse).collect();
            (path, (numbers[0], numbers[2]))
        };
        tasks.map(read).collect()
    }

    /// Proportional set size: memory that is shared counts in part.
    fn megabytes(app: u32) -> f64 {
        let kibibytes = |id| {
            let text = fs::read_to_string(format!("/proc/{id}/smaps_rollup")).unwrap();
            let line = text.lines().find_map(|line| line.strip_prefix("Pss:")).unwrap();
            line.trim_end_matches("kB").trim().parse::<f64>().unwrap()
        };
        family(app).map(kibibytes).sum::<f64>() * 1024.0 / 1e6
    }
}
