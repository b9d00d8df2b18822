//! A shell in a program's process group, which ends the group once our end of its input closes.
//! The system closes that however we end, so this works after a SIGKILL too.

use std::hash::{BuildHasher, RandomState};

use tokio::process::{Child, Command};

/// Inherited by all that a program starts, whichever group or parent that ends up with.
const FAMILY: &str = "SLACK_RADAR_FAMILY";

#[derive(PartialEq)]
pub enum Ending {
    AtOnce,
    WithGrace { family: String },
}

impl Ending {
    pub fn with_grace(command: &mut Command) -> Self {
        let family = format!("{}-{:016x}", std::process::id(), RandomState::new().hash_one(()));
        command.env(FAMILY, &family);
        Self::WithGrace { family }
    }
}

#[cfg(unix)]
pub fn start(group: u32, ending: &Ending) -> Option<Child> {
    use std::process::Stdio;

    const AT_ONCE: &str = "read line; kill -s KILL 0";
    /// Only Linux has /proc. Elsewhere the program alone can end what left its group.
    const WITH_GRACE: &str = r#"
        trap '' TERM HUP
        family() { grep -lsF -e "$0" /proc/[0-9]*/environ | cut -d/ -f3; }
        read line
        kill -s TERM 0
        kill -s TERM $(family)
        sleep 3
        kill -s KILL $(family) 0"#;

    let mut shell = Command::new("/bin/sh");
    shell.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    match ending {
        Ending::AtOnce => shell.args(["-c", AT_ONCE]),
        Ending::WithGrace { family } => {
            shell.args(["-c", WITH_GRACE, &format!("{FAMILY}={family}")])
        }
    };
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    // Where the group cannot be joined the shell is not run, so it never kills another.
    shell.process_group(group.try_into().ok()?).spawn().ok()
}

/// The program's job object does this, and holds all that it starts.
#[cfg(not(unix))]
pub fn start(_group: u32, _ending: &Ending) -> Option<Child> {
    None
}
