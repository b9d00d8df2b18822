//! A private Linux desktop for the real app: Xvfb and a session bus, and on request dunst, a
//! keychain and a panel. Everything ends when its value is dropped.

mod keychain;
mod notifications;
mod page;
mod process;
mod screen;
mod tray;

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

pub use keychain::Keychain;
pub use notifications::{Notification, Notifications};
pub use page::Page;
pub use process::{Process, descendants, is_alive};
use tempfile::TempDir;
pub use tray::{MenuRow, Panel, Tray};
use zbus::blocking::fdo::DBusProxy;
use zbus::blocking::{Connection, connection};

/// Long, because it is only ever waited out by a test that fails.
const DEADLINE: Duration = Duration::from_secs(120);

/// Looks again and again until `look` finds something.
#[track_caller]
pub fn wait_for<Found>(what: &str, mut look: impl FnMut() -> Option<Found>) -> Found {
    let began = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(began.elapsed() < DEADLINE, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(50));
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    wait_for(what, || holds().then_some(()));
}

pub struct Desktop {
    bus: Connection,
    variables: Vec<(&'static str, String)>,
    /// Ended from first to last, so a service comes before those that it needs.
    services: Vec<Process>,
    scratch: TempDir,
}

/// No service directories: the bus starts nothing by itself, so what is absent stays absent.
const BUS_CONFIG: &str = r#"<busconfig>
  <type>session</type>
  <listen>unix:path=SOCKET</listen>
  <limit name="auth_timeout">240000</limit>
  <policy context="default">
    <allow send_destination="*" eavesdrop="true"/>
    <allow eavesdrop="true"/>
    <allow own="*"/>
  </policy>
</busconfig>"#;

/// Stands in for the browser: notes the link, and the environment that it was started with.
const XDG_OPEN: &str =
    "#!/bin/sh\nenv > \"$HOME/browser-environment\"\necho \"$1\" >> \"$HOME/links\"\n";

impl Desktop {
    pub fn start() -> Self {
        let scratch = tempfile::Builder::new().prefix("radar-desktop-").tempdir().unwrap();
        let root = scratch.path().to_str().unwrap();
        for folder in ["home", "run", "bin", "logs"] {
            fs::create_dir(format!("{root}/{folder}")).unwrap();
            fs::set_permissions(format!("{root}/{folder}"), PermissionsExt::from_mode(0o700))
                .unwrap();
        }
        fs::write(format!("{root}/bin/xdg-open"), XDG_OPEN).unwrap();
        fs::set_permissions(format!("{root}/bin/xdg-open"), PermissionsExt::from_mode(0o700))
            .unwrap();
        let config = format!("{root}/bus.conf");
        fs::write(&config, BUS_CONFIG.replace("SOCKET", &format!("{root}/run/bus"))).unwrap();

        let mut variables = vec![
            ("HOME", format!("{root}/home")),
            ("XDG_RUNTIME_DIR", format!("{root}/run")),
            ("PATH", format!("{root}/bin:/usr/bin:/bin")),
            ("DBUS_SYSTEM_BUS_ADDRESS", format!("unix:path={root}/run/no-system-bus")),
            ("LANG", "C.UTF-8".to_owned()),
            ("NO_AT_BRIDGE", "1".to_owned()),
            ("TZ", "UTC".to_owned()),
        ];
        // Each of the two prints its address once it is ready.
        let serve = |program: &str, arguments: &[&str]| {
            let mut command = process::command(program, &variables);
            Process::announcing(command.args(arguments), &scratch.path().join("logs"))
        };
        let screen =
            ["-displayfd", "1", "-screen", "0", "2400x1600x24", "-nolisten", "tcp", "-noreset"];
        let (xvfb, display) = serve("Xvfb", &screen);
        let (daemon, address) =
            serve("dbus-daemon", &["--nofork", "--print-address", "--config-file", &config]);
        let bus = connection::Builder::address(address.as_str()).unwrap().build().unwrap();
        variables
            .extend([("DISPLAY", format!(":{display}")), ("DBUS_SESSION_BUS_ADDRESS", address)]);
        Self { bus, variables, services: vec![daemon, xvfb], scratch }
    }

    /// The user's home folder.
    pub fn home(&self) -> PathBuf {
        self.scratch.path().join("home")
    }

    /// Sets a variable for all that is started from now on.
    pub fn set_variable(&mut self, name: &'static str, value: impl Into<String>) {
        self.variables.push((name, value.into()));
    }

    /// A command that sees this desktop, and nothing of the caller's environment.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        process::command(program, &self.variables)
    }

    pub fn launch(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Process {
        self.spawn(self.command(program.as_ref()).args(arguments))
    }

    /// What was handed to the browser, oldest first.
    pub fn opened_links(&self) -> Vec<String> {
        let links = fs::read_to_string(self.home().join("links")).unwrap_or_default();
        links.lines().map(str::to_owned).collect()
    }

    pub fn browser_environment(&self) -> String {
        fs::read_to_string(self.home().join("browser-environment")).unwrap()
    }

    fn spawn(&self, command: &mut Command) -> Process {
        Process::spawn(command, &self.scratch.path().join("logs"))
    }

    fn connect(&self) -> connection::Builder<'static> {
        let address = format!("unix:path={}/run/bus", self.scratch.path().display());
        connection::Builder::address(address.as_str()).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let names = DBusProxy::new(&self.bus).unwrap().list_names().unwrap();
        names.iter().map(ToString::to_string).collect()
    }

    fn has_service(&self, name: &str) -> bool {
        self.names().iter().any(|owned| owned == name)
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.services.clear();
        if std::thread::panicking() {
            for log in
                fs::read_dir(self.scratch.path().join("logs")).into_iter().flatten().flatten()
            {
                let text = fs::read_to_string(log.path()).unwrap_or_default();
                if !text.trim().is_empty() {
                    eprintln!("--- {}\n{}", log.file_name().display(), text.trim());
                }
            }
        }
    }
}
