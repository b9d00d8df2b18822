//! Processes that cannot outlive their test.

use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{
    Pid, Signal, WaitId, WaitIdOptions, WaitIdStatus, kill_process, kill_process_group, waitid,
};

use super::wait_for;

/// Leads a process group, all of which ends when this is dropped.
pub struct Process(Child);

/// `setpriv` has the kernel end the program with the test's thread, should the test be killed.
pub(super) fn command(program: impl AsRef<OsStr>, variables: &[(&str, String)]) -> Command {
    let mut command = Command::new("setpriv");
    command.args(["--pdeathsig", "TERM", "--"]).arg(program);
    command.env_clear().envs(variables.iter().cloned());
    command.stdin(Stdio::null());
    command
}

impl Process {
    pub(super) fn spawn(command: &mut Command, logs: &Path) -> Self {
        command.stdout(log(command, logs));
        Self::start(command, logs)
    }

    /// Also gives the first line that it prints.
    pub(super) fn announcing(command: &mut Command, logs: &Path) -> (Self, String) {
        let mut process = Self::start(command.stdout(Stdio::piped()), logs);
        let mut line = String::new();
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        assert!(!line.is_empty(), "{command:?} did not start; `cargo xtask test` installs it");
        (process, line.trim().to_owned())
    }

    fn start(command: &mut Command, logs: &Path) -> Self {
        command.stderr(log(command, logs)).process_group(0);
        Self(command.spawn().unwrap_or_else(|error| panic!("{command:?}: {error}")))
    }

    pub fn id(&self) -> u32 {
        self.0.id()
    }

    pub fn terminate(&self) {
        kill_process(Pid::from_child(&self.0), Signal::TERM).unwrap();
    }

    /// None where a signal ended it.
    pub fn wait_for_exit(&self) -> Option<i32> {
        wait_for("the process to end", || self.status()).exit_status()
    }

    pub fn is_running(&self) -> bool {
        self.status().is_none()
    }

    /// Leaves it unreaped, so that its id stays ours until the group is ended.
    fn status(&self) -> Option<WaitIdStatus> {
        let peek = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        waitid(WaitId::Pid(Pid::from_child(&self.0)), peek).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let group = Pid::from_child(&self.0);
        // Asked first, so that Xvfb removes its socket.
        let _ = kill_process_group(group, Signal::TERM);
        let asked = Instant::now();
        while self.is_running() && asked.elapsed() < Duration::from_secs(5) {
            std::thread::sleep(Duration::from_millis(10));
        }
        let _ = kill_process_group(group, Signal::KILL);
        let _ = self.0.wait();
    }
}

fn log(command: &Command, logs: &Path) -> File {
    let program = command.get_args().skip_while(|word| *word != "--").nth(1).unwrap();
    let path = logs.join(Path::new(program).file_name().unwrap());
    File::options().create(true).append(true).open(path).unwrap()
}

/// The ids and names of the live processes below this one. Linux cuts a name at 15 bytes.
pub fn descendants(ancestor: u32) -> Vec<(u32, String)> {
    let read = |entry: fs::DirEntry| {
        let id = entry.file_name().to_str()?.parse().ok()?;
        name_and_parent(id).map(|(name, parent)| (id, name, parent))
    };
    let all: Vec<_> = fs::read_dir("/proc").unwrap().flatten().filter_map(read).collect();
    let (mut found, mut parents) = (Vec::new(), vec![ancestor]);
    while let Some(next) = parents.pop() {
        for (id, name, _) in all.iter().filter(|(_, _, parent)| *parent == next) {
            found.push((*id, name.clone()));
            parents.push(*id);
        }
    }
    found
}

pub fn is_alive(id: u32) -> bool {
    name_and_parent(id).is_some()
}

/// None for a process that has ended, reaped or not.
fn name_and_parent(id: u32) -> Option<(String, u32)> {
    let stat = fs::read_to_string(format!("/proc/{id}/stat")).ok()?;
    let (name, rest) = stat.split_once(" (")?.1.rsplit_once(") ")?;
    let mut fields = rest.split(' ');
    let parent = fields.next().filter(|state| *state != "Z").and(fields.next())?.parse().ok()?;
    Some((name.to_owned(), parent))
}
