//! A server that we run, and that never outlives us.

use std::time::Duration;

use process_wrap::tokio::ChildWrapper;
use rmcp::RoleClient;
use rmcp::transport::async_rw::AsyncRwTransport;
use tokio::io::AsyncReadExt;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::launch::Launch;
use super::server::MAX_ANSWER_BYTES;
use crate::error::Result;

/// How long a server gets to end by itself.
const GRACE: Duration = Duration::from_millis(500);
const KEPT_STDERR_BYTES: usize = 8 << 10;

/// Dropping it kills the server and all that the server started.
pub struct Process {
    /// None once it is reaped, when its id may be given to another.
    child: Option<Box<dyn ChildWrapper>>,
    stderr: JoinHandle<String>,
    _watchdog: Option<Child>,
}

impl Process {
    pub fn start(launch: &Launch) -> Result<Self> {
        let mut child = launch.spawn()?;
        let stderr = tokio::spawn(drain(child.stderr().take()));
        Ok(Self { _watchdog: child.id().and_then(watchdog), child: Some(child), stderr })
    }

    pub fn transport(&mut self) -> Option<AsyncRwTransport<RoleClient, ChildStdout, ChildStdin>> {
        let child = self.child.as_mut()?;
        let transport = AsyncRwTransport::new_client(child.stdout().take()?, child.stdin().take()?);
        Some(transport.with_max_line_length(MAX_ANSWER_BYTES))
    }

    /// Gives the end of its standard error, which closes when it exits.
    pub async fn end(mut self) -> String {
        let exited = timeout(GRACE, &mut self.stderr).await;
        if let Some(mut child) = self.child.take() {
            let _ = child.start_kill();
            let _ = timeout(GRACE, child.wait()).await;
        }
        let said = match exited {
            Err(_) => timeout(GRACE, &mut self.stderr).await,
            exited => exited,
        };
        said.ok().and_then(Result::ok).unwrap_or_default()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if let Some(child) = &mut self.child {
            let _ = child.start_kill();
        }
        self.stderr.abort();
    }
}

/// A shell in the server's process group, which kills the group once our end of its input closes.
/// The system closes that however we end, so this works after a SIGKILL too.
#[cfg(unix)]
fn watchdog(group: u32) -> Option<Child> {
    use std::process::Stdio;

    let mut shell = tokio::process::Command::new("/bin/sh");
    shell.args(["-c", "read line; kill -s KILL 0"]).env_clear();
    shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
    // Where the group cannot be joined the shell is not run, so it never kills another.
    shell.process_group(group.try_into().ok()?).spawn().ok()
}

/// The server's job object does this.
#[cfg(not(unix))]
fn watchdog(_group: u32) -> Option<Child> {
    None
}

/// A server blocks once this pipe is full. Its log may hold messages, so none of it goes in ours.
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
