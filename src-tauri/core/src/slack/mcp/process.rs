//! Keeps one MCP server running on demand, whatever its tools are.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use process_wrap::tokio::ChildWrapper;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ClientCapabilities, ClientConfig, ErrorCode,
    Implementation, ProtocolVersion,
};
use rmcp::service::RunningService;
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::{Peer, RoleClient, ServiceError, ServiceExt};
use serde_json::Value;
use tokio::io::AsyncReadExt;
use tokio::process::ChildStderr;
use tokio::sync::{Mutex, Notify};
use tokio::task::JoinHandle;
use tokio::time::timeout;

use super::launch::Launch;
use super::{KIND, complaint};
use crate::error::{Code, Error, Result};
use crate::slack::failure::{Failure, unreadable};

const START_TIMEOUT: Duration = Duration::from_secs(30);
const CALL_TIMEOUT: Duration = Duration::from_secs(60);
/// How long a server gets to end by itself.
const GRACE: Duration = Duration::from_millis(500);
const MAX_ANSWER_BYTES: usize = 64 << 20;
const KEPT_STDERR_BYTES: usize = 8 << 10;

const TRY_IT: &str = "Run it in a terminal to see why, and check slack_mcp_args and slack_mcp_env.";

pub struct Server {
    pub launch: Launch,
    running: Mutex<Option<Running>>,
    closing: Notify,
}

/// One life of the server.
pub struct Session {
    peer: Peer<RoleClient>,
    tools: BTreeSet<String>,
}

struct Running {
    session: Arc<Session>,
    service: RunningService<RoleClient, ClientConfig>,
    process: Process,
}

/// Dropping it kills the server and all that the server started.
struct Process {
    /// None once it is reaped, when its id may be given to another.
    child: Option<Box<dyn ChildWrapper>>,
    stderr: JoinHandle<String>,
}

impl Session {
    pub fn has(&self, tool: &str) -> bool {
        self.tools.contains(tool)
    }
}

impl Server {
    pub fn new(launch: Launch) -> Self {
        Self { launch, running: Mutex::default(), closing: Notify::new() }
    }

    /// Starts the server unless it runs.
    pub async fn session(&self) -> Result<Arc<Session>> {
        let closing = self.closing.notified();
        let mut slot = self.running.lock().await;
        if let Some(dead) = slot.take_if(|running| running.session.peer.is_transport_closed()) {
            dead.end().await;
        }
        let running = match &mut *slot {
            Some(running) => running,
            empty => tokio::select! {
                biased;
                () = closing => return Err(self.failed("was closed as it started", "Try again.")),
                started = self.start() => empty.insert(started?),
            },
        };
        Ok(running.session.clone())
    }

    /// Calls a tool once, and gives the text of its result.
    pub async fn call(
        &self,
        session: &Arc<Session>,
        tool: &'static str,
        arguments: Value,
    ) -> Result<String, Failure> {
        let mut params = CallToolRequestParams::new(tool);
        params.arguments = serde_json::from_value(arguments).ok();
        let what = match timeout(CALL_TIMEOUT, session.peer.call_tool_once(params)).await {
            Ok(Ok(CallToolResponse::Complete(result))) => {
                let text = result.content.iter().find_map(|block| block.as_text());
                let text = text.map(|block| block.text.clone()).unwrap_or_default();
                let failed = result.is_error == Some(true);
                return if failed { Err(complaint::read(&text, &self.launch)) } else { Ok(text) };
            }
            Ok(Err(ServiceError::McpError(error))) => {
                let mut failure = complaint::read(&error.message, &self.launch);
                let rejected = [ErrorCode::INVALID_PARAMS, ErrorCode::METHOD_NOT_FOUND];
                failure.unsure &= !rejected.contains(&error.code);
                return Err(failure);
            }
            Ok(Err(ServiceError::TransportClosed | ServiceError::TransportSend(_))) => {
                "stopped in the middle of a call"
            }
            Ok(_) => return Err(Failure::unsure(unreadable(KIND))),
            Err(_) => "did not answer within a minute",
        };
        self.end(session).await;
        Err(Failure::unsure(self.failed(what, "It is started again on the next call.")))
    }

    /// Ends this life of the server, and no later one.
    pub async fn end(&self, session: &Arc<Session>) {
        let mut slot = self.running.lock().await;
        if let Some(running) = slot.take_if(|running| Arc::ptr_eq(&running.session, session)) {
            running.end().await;
        }
    }

    pub async fn close(&self) {
        self.closing.notify_waiters();
        let mut slot = self.running.lock().await;
        if let Some(running) = slot.take() {
            running.end().await;
        }
    }

    async fn start(&self) -> Result<Running> {
        let mut child = self.launch.spawn()?;
        let pipes = child.stdout().take().zip(child.stdin().take());
        let stderr = tokio::spawn(drain(child.stderr().take()));
        let process = Process { child: Some(child), stderr };
        let handshake = async {
            let (stdout, stdin) = pipes?;
            let transport = AsyncRwTransport::new_client(stdout, stdin);
            let us = Implementation::new("slack-radar", env!("CARGO_PKG_VERSION"));
            let config = ClientConfig::new(ClientCapabilities::default(), us)
                .with_protocol_version(ProtocolVersion::V_2024_11_05);
            let service =
                config.serve(transport.with_max_line_length(MAX_ANSWER_BYTES)).await.ok()?;
            let tools = service.peer().list_all_tools().await.ok()?;
            let tools = tools.into_iter().map(|tool| tool.name.into_owned()).collect();
            Some((Arc::new(Session { peer: service.peer().clone(), tools }), service))
        };
        let what = match timeout(START_TIMEOUT, handshake).await {
            Ok(Some((session, service))) => return Ok(Running { session, service, process }),
            Ok(None) => "did not start",
            Err(_) => "did not start within 30 seconds",
        };
        let said = process.end().await;
        let known = complaint::read(&said, &self.launch).error;
        if matches!(known.code, Code::SignedOut | Code::Offline) {
            return Err(known);
        }
        Err(match self.launch.quote(complaint::main_line(&said)) {
            line if line.is_empty() => self.failed(what, TRY_IT),
            line => self.failed(&format!("{what}: {line}"), TRY_IT),
        })
    }

    fn failed(&self, what: &str, hint: &str) -> Error {
        let message = format!("The MCP server \"{}\" {what}.", self.launch.command);
        Error::new(Code::SourceFailed, message, hint)
    }
}

impl Running {
    async fn end(self) {
        // This closes the server's input, which is MCP's way to ask it to exit.
        drop(self.service);
        self.process.end().await;
    }
}

impl Process {
    /// Gives the end of its standard error, which closes when it exits.
    async fn end(mut self) -> String {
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
