//! A program that we run, and that never outlives us.

use std::io::{self, ErrorKind};
use std::process::{ExitStatus, Stdio};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap};
use tokio::io::AsyncReadExt;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use tokio::runtime::Handle;
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::watchdog::{self, Ending};

/// How long a program gets to end by itself.
const GRACE: Duration = Duration::from_millis(500);
const KEPT_STDERR_BYTES: usize = 8 << 10;

/// Dropping it kills the program and all that the program started.
pub struct Process {
    /// None once it is killed, after which its id may be given to another.
    group: Option<Group>,
    stderr: JoinHandle<String>,
}

struct Group {
    leader: Box<dyn ChildWrapper>,
    watchdog: Option<Child>,
    ending: Ending,
}

#[derive(Debug)]
pub struct Output {
    pub status: ExitStatus,
    pub stdout: String,
    /// Only its end.
    pub stderr: String,
}

impl Process {
    /// In a group of its own, since a launcher such as npx starts the real program as its child.
    pub(super) fn start(command: Command, ending: Ending) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        #[cfg(unix)]
        command.wrap(process_wrap::tokio::ProcessGroup::leader());
        #[cfg(windows)]
        {
            const CREATE_NO_WINDOW: u32 = 0x0800_0000;
            command.wrap(process_wrap::tokio::CreationFlags(CREATE_NO_WINDOW));
            // With this the job ends when its handle closes, so also when we are killed.
            command.wrap(process_wrap::tokio::KillOnDrop);
            command.wrap(process_wrap::tokio::JobObject);
        }
        Self::spawn(command, ending)
    }

    /// An interactive shell would take our terminal. No watchdog can join its session.
    #[cfg(unix)]
    pub(super) fn start_without_terminal(command: Command) -> io::Result<Self> {
        let mut command = CommandWrap::from(command);
        command.wrap(process_wrap::tokio::ProcessSession);
        Self::spawn(command, Ending::AtOnce)
    }

    fn spawn(mut command: CommandWrap, ending: Ending) -> io::Result<Self> {
        command.command_mut().stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut leader = command.spawn()?;
        let stderr = tokio::spawn(drain(leader.stderr().take()));
        let watchdog = leader.id().and_then(|group| watchdog::start(group, &ending));
        Ok(Self { group: Some(Group { leader, watchdog, ending }), stderr })
    }

    /// Its output and its input, the first time.
    pub fn pipes(&mut self) -> Option<(ChildStdout, ChildStdin)> {
        let leader = &mut self.group.as_mut()?.leader;
        Some((leader.stdout().take()?, leader.stdin().take()?))
    }

    /// Gives the end of its standard error, which closes when it exits.
    pub async fn end(mut self) -> String {
        let exited = timeout(GRACE, &mut self.stderr).await;
        if let Some(reaped) = self.kill() {
            let _ = timeout(GRACE, reaped).await;
        }
        let said = match exited {
            Err(_) => timeout(GRACE, &mut self.stderr).await,
            exited => exited,
        };
        said.ok().and_then(Result::ok).unwrap_or_default()
    }

    pub(super) async fn finish(
        mut self,
        patience: Duration,
        max_bytes: usize,
    ) -> io::Result<Output> {
        let (stdout, _) = self.pipes().ok_or(ErrorKind::BrokenPipe)?;
        let read = async {
            let mut bytes = Vec::new();
            if stdout.take(max_bytes as u64 + 1).read_to_end(&mut bytes).await? > max_bytes {
                return Err(io::Error::from(ErrorKind::FileTooLarge));
            }
            Ok(String::from_utf8_lossy(&bytes).into_owned())
        };
        let exit = async {
            let leader = &mut self.group.as_mut().ok_or(ErrorKind::BrokenPipe)?.leader;
            let status = leader.inner_mut().wait().await;
            // What it left running would keep its output open.
            self.kill();
            status
        };
        let (stdout, status) = timeout(patience, async { tokio::try_join!(read, exit) }).await??;
        Ok(Output { status, stdout, stderr: self.end().await })
    }

    /// Gives the task that reaps the killed, which needs no waiting for.
    fn kill(&mut self) -> Option<JoinHandle<()>> {
        let Group { mut leader, mut watchdog, ending } = self.group.take()?;
        // With its input closed, the watchdog sees to it even if we exit now.
        let is_watched = watchdog.as_mut().and_then(|watchdog| watchdog.stdin.take()).is_some();
        let has_grace = is_watched && ending != Ending::AtOnce;
        if !has_grace {
            let _ = leader.start_kill();
        }
        Some(Handle::try_current().ok()?.spawn(async move {
            if let Some(mut watchdog) = watchdog {
                let _ = watchdog.wait().await;
            }
            // In case the watchdog was killed first.
            if has_grace {
                let _ = leader.start_kill();
            }
            let _ = leader.inner_mut().wait().await;
        }))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        self.stderr.abort();
    }
}

/// A program blocks once this pipe is full. Its log may hold messages, so none of it goes in ours.
async fn drain(stderr: Option<ChildStderr>) -> String {
    let Some(mut stderr) = stderr else { return String::new() };
    let mut kept = Vec::with_capacity(2 * KEPT_STDERR_BYTES);
    while stderr.read_buf(&mut kept).await.is_ok_and(|read| read > 0) {
        if kept.len() > KEPT_STDERR_BYTES {
            // Whole lines go, since half a secret would not be recognised as one.
            let excess = kept.len() - KEPT_STDERR_BYTES;
            let line_end = kept[excess..].iter().position(|byte| *byte == b'\n');
            kept.drain(..line_end.map_or(kept.len(), |at| excess + at + 1));
        }
    }
    String::from_utf8_lossy(&kept).into_owned()
}
