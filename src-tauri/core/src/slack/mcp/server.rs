//! Keeps one session with an MCP server on demand, whatever its tools are.

use std::collections::BTreeSet;
use std::sync::{Arc, MutexGuard, PoisonError};
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ClientCapabilities, ClientConfig, ClientRequest,
    ErrorCode, Implementation, PingRequest, ProtocolVersion,
};
use rmcp::service::{ClientInitializeError, RunningService};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::{DynamicTransportError, IntoTransport};
use rmcp::{Peer, RoleClient, ServiceError, ServiceExt};
use serde_json::Value;
use tokio::sync::{Mutex, Notify};
use tokio::time::{sleep, timeout};

use super::complaint::{self, Secrets};
use super::http::Address;
use super::launch::Launch;
use super::restarts::Restarts;
use super::{KIND, unsupported};
use crate::child::Process;
use crate::error::{Code, Error, Result};
use crate::settings::Connection;
use crate::slack::failure::{Failure, Retry, unreadable};

/// Enough for npx to fetch a server.
const START_TIMEOUT: Duration = Duration::from_secs(60);
const CALL_TIMEOUT: Duration = Duration::from_secs(60);
const PING_TIMEOUT: Duration = Duration::from_secs(5);
pub const MAX_ANSWER_BYTES: usize = 64 << 20;
/// A walk through these servers cannot be resumed, so a read sits out some rate limits.
const LONGEST_WAIT: Duration = Duration::from_secs(60);
const MOST_WAITS: u32 = 3;

const TRY_IT: &str = "Run it in a terminal to see why, and check its arguments and variables in \
    Settings.";

pub struct Server {
    place: Place,
    secrets: Secrets,
    running: Mutex<Option<Running>>,
    restarts: std::sync::Mutex<Restarts>,
    closing: Notify,
}

enum Place {
    Program(Launch),
    Address(Address),
}

/// One life of the server, or one connection to it.
pub struct Session {
    peer: Peer<RoleClient>,
    tools: BTreeSet<String>,
    /// As the server gives it.
    pub version: String,
}

struct Running {
    session: Arc<Session>,
    service: RunningService<RoleClient, ClientConfig>,
    process: Option<Process>,
}

/// What a tool gave.
pub struct Reply<'a> {
    pub session: &'a Session,
    /// Its result, or its complaint.
    pub said: &'a str,
    is_error: bool,
    secrets: &'a Secrets,
}

impl Session {
    pub fn has(&self, tool: &str) -> bool {
        self.tools.contains(tool)
    }
}

impl<'a> Reply<'a> {
    pub fn text(&self) -> Result<&'a str, Failure> {
        if self.is_error { Err(self.complaint(self.said)) } else { Ok(self.said) }
    }

    pub fn complaint(&self, text: &str) -> Failure {
        complaint::read(text, self.secrets)
    }
}

impl Server {
    /// A program outranks an address.
    pub fn new(connection: &Connection) -> Result<Self> {
        let place = match &connection.slack_mcp_command {
            Some(command) => Place::Program(Launch::new(command, connection)),
            None => Place::Address(Address::new(connection)?),
        };
        Ok(Self {
            place,
            secrets: Secrets::of(connection),
            running: Mutex::default(),
            restarts: Default::default(),
            closing: Notify::new(),
        })
    }

    /// How it is started, unless somebody else does that.
    pub fn launch(&self) -> Option<&Launch> {
        match &self.place {
            Place::Program(launch) => Some(launch),
            Place::Address(_) => None,
        }
    }

    /// Starts the server unless it runs.
    pub async fn session(&self) -> Result<Arc<Session>> {
        let closing = self.closing.notified();
        let mut slot = self.running.lock().await;
        if let Some(dead) = slot.take_if(|running| running.session.peer.is_transport_closed()) {
            let log = dead.end().await;
            self.restarts().note_failure(&self.stopped("stopped", &log));
        }
        let running = match &mut *slot {
            Some(running) => running,
            empty => tokio::select! {
                biased;
                () = closing => return Err(self.failed("was closed as it started", "Try again.")),
                started = self.start_in_turn() => empty.insert(started?),
            },
        };
        Ok(running.session.clone())
    }

    /// A server at an address may have restarted and forgotten our session. A ping finds that out,
    /// so that no call ever has to be sent again.
    pub async fn live_session(&self) -> Result<Arc<Session>> {
        let session = self.session().await?;
        if self.launch().is_some() {
            return Ok(session);
        }
        let ping = session.peer.send_request(ClientRequest::PingRequest(PingRequest::default()));
        match timeout(PING_TIMEOUT, ping).await {
            Ok(Ok(_)) => Ok(session),
            Ok(Err(ServiceError::McpError(error))) if error.code == ErrorCode::METHOD_NOT_FOUND => {
                Ok(session)
            }
            _ => {
                self.end(&session).await;
                self.session().await
            }
        }
    }

    /// Calls a tool that changes nothing, again after a rate limit whose end is told.
    pub async fn read<T>(
        &self,
        tool: &'static str,
        arguments: Value,
        take: impl Fn(&Reply) -> Result<T, Failure>,
    ) -> Result<T> {
        let mut waits = 0..MOST_WAITS;
        loop {
            match self.call(tool, arguments.clone(), &take).await {
                Err(Failure { retry: Retry::After(wait), .. })
                    if wait <= LONGEST_WAIT && waits.next().is_some() =>
                {
                    sleep(wait).await;
                }
                outcome => return Ok(outcome?),
            }
        }
    }

    /// Calls a tool once.
    pub async fn call<T>(
        &self,
        tool: &'static str,
        arguments: Value,
        take: impl FnOnce(&Reply) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let session = self.live_session().await?;
        if !session.has(tool) {
            return Err(unsupported(&format!("has no {tool} tool")).into());
        }
        let mut params = CallToolRequestParams::new(tool);
        params.arguments = serde_json::from_value(arguments).ok();
        let reply =
            |said, is_error| Reply { session: &session, said, is_error, secrets: &self.secrets };
        let answer = timeout(CALL_TIMEOUT, session.peer.call_tool_once(params)).await;
        let outcome = match &answer {
            Ok(Ok(CallToolResponse::Complete(result))) => {
                let text = result.content.iter().find_map(|block| block.as_text());
                take(&reply(text.map_or("", |block| &block.text), result.is_error == Some(true)))
            }
            Ok(Err(ServiceError::McpError(error))) => {
                let rejected = [ErrorCode::INVALID_PARAMS, ErrorCode::METHOD_NOT_FOUND];
                take(&reply(&error.message, true)).map_err(|failure| Failure {
                    unsure: failure.unsure && !rejected.contains(&error.code),
                    ..failure
                })
            }
            Ok(Err(ServiceError::TransportSend(cause))) => {
                return Err(self
                    .lose(&session, "stopped in the middle of a call", Some(cause))
                    .await);
            }
            Ok(Err(ServiceError::TransportClosed)) => {
                return Err(self.lose(&session, "stopped in the middle of a call", None).await);
            }
            Ok(_) => Err(Failure::unsure(unreadable(KIND))),
            Err(_) => {
                return Err(self.lose(&session, "did not answer within a minute", None).await);
            }
        };
        match &outcome {
            // A server may read its credentials only when it starts.
            Err(Failure { error, .. }) if error.code == Code::SignedOut => {
                self.give_up(&session, error).await;
            }
            _ => *self.restarts() = Restarts::default(),
        }
        outcome
    }

    /// Ends this life of the server, and no later one, as a failure.
    pub async fn give_up(&self, session: &Arc<Session>, why: &Error) {
        if self.end(session).await.is_some() {
            self.restarts().note_failure(why);
        }
    }

    pub async fn close(&self) {
        self.closing.notify_waiters();
        let mut slot = self.running.lock().await;
        if let Some(running) = slot.take() {
            running.end().await;
        }
    }

    /// Gives the end of its log, unless it was ended already.
    async fn end(&self, session: &Arc<Session>) -> Option<String> {
        let mut slot = self.running.lock().await;
        Some(slot.take_if(|running| Arc::ptr_eq(&running.session, session))?.end().await)
    }

    /// Ends a session that failed in the middle of a call, which may have done its work.
    async fn lose(
        &self,
        session: &Arc<Session>,
        what: &str,
        cause: Option<&DynamicTransportError>,
    ) -> Failure {
        let log = self.end(session).await;
        let error = match (&self.place, cause) {
            (Place::Address(address), Some(cause)) => address.explain(cause, &self.secrets),
            _ => self.stopped(what, log.as_deref().unwrap_or_default()),
        };
        if log.is_some() {
            self.restarts().note_failure(&error);
        }
        Failure::unsure(error)
    }

    async fn start_in_turn(&self) -> Result<Running> {
        let wait = self.restarts().wait()?;
        sleep(wait).await;
        let started = match &self.place {
            Place::Program(launch) => self.start(launch.spawn().await?).await,
            Place::Address(address) => self.connect(address).await,
        };
        started.inspect_err(|error| self.restarts().note_failure(error))
    }

    async fn start(&self, mut process: Process) -> Result<Running> {
        let greeting = async {
            let (output, input) = process.pipes()?;
            let transport = AsyncRwTransport::new_client(output, input);
            let transport = transport.with_max_line_length(MAX_ANSWER_BYTES);
            greet(transport, ProtocolVersion::V_2024_11_05).await.ok()
        };
        let what = match timeout(START_TIMEOUT, greeting).await {
            Ok(Some(running)) => return Ok(Running { process: Some(process), ..running }),
            Ok(None) => "did not start",
            Err(_) => "did not start within a minute",
        };
        let log = process.end().await;
        let fatal = complaint::fatal(&log);
        let known = complaint::read(fatal.as_deref().unwrap_or(&log), &self.secrets).error;
        if matches!(known.code, Code::SignedOut | Code::Offline | Code::NotAllowed) {
            return Err(known);
        }
        Err(match self.secrets.quote(fatal.as_deref().unwrap_or(complaint::main_line(&log))) {
            line if line.is_empty() => self.failed(what, TRY_IT),
            line => self.failed(&format!("{what}: {line}"), TRY_IT),
        })
    }

    async fn connect(&self, address: &Address) -> Result<Running> {
        // The first version that has Streamable HTTP.
        let greeting = greet(address.transport()?, ProtocolVersion::V_2025_03_26);
        match timeout(START_TIMEOUT, greeting).await {
            Ok(Ok(running)) => Ok(running),
            Ok(Err(Some(cause))) => Err(address.explain(&cause, &self.secrets)),
            Ok(Err(None)) => Err(address.is_no_server("its answer is not MCP")),
            Err(_) => Err(self.failed("did not answer within a minute", "Restart it.")),
        }
    }

    /// A running server logs people's messages, so only a fatal entry of its log counts.
    fn stopped(&self, what: &str, log: &str) -> Error {
        let told = complaint::fatal(log).map(|fatal| complaint::read(&fatal, &self.secrets).error);
        let told = told.filter(|error| matches!(error.code, Code::SignedOut | Code::Offline));
        told.unwrap_or_else(|| self.failed(what, "It is tried afresh on the next call."))
    }

    fn failed(&self, what: &str, hint: &str) -> Error {
        let message = match &self.place {
            Place::Program(launch) => format!("The MCP server \"{}\" {what}.", launch.command),
            Place::Address(address) => format!("The MCP server at {address} {what}."),
        };
        Error::new(Code::SourceFailed, message, hint)
    }

    fn restarts(&self) -> MutexGuard<'_, Restarts> {
        self.restarts.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The handshake and the tool list. A failure has the transport's error, if that was the cause.
async fn greet<E: std::error::Error + Send + Sync + 'static, A>(
    transport: impl IntoTransport<RoleClient, E, A>,
    version: ProtocolVersion,
) -> Result<Running, Option<DynamicTransportError>> {
    let us = Implementation::new("slack-radar", env!("CARGO_PKG_VERSION"));
    let config = ClientConfig::new(ClientCapabilities::default(), us);
    let service = config.with_protocol_version(version).serve(transport).await;
    let service = service.map_err(|error| match error {
        ClientInitializeError::TransportError { error, .. } => Some(error),
        _ => None,
    })?;
    let peer = service.peer().clone();
    let tools = peer.list_all_tools().await.map_err(|error| match error {
        ServiceError::TransportSend(error) => Some(error),
        _ => None,
    })?;
    let tools = tools.into_iter().map(|tool| tool.name.into_owned()).collect();
    let about = peer.peer_info().and_then(|info| info.server_info.clone());
    let version = about.map(|about| about.version).unwrap_or_default();
    Ok(Running { session: Arc::new(Session { peer, tools, version }), service, process: None })
}

impl Running {
    /// Gives the end of the server's log.
    async fn end(self) -> String {
        match self.process {
            Some(process) => {
                // This closes the server's input, which is MCP's way to ask it to exit.
                drop(self.service);
                process.end().await
            }
            // The server is told, so that it can forget the session.
            None => {
                let _ = timeout(Duration::from_secs(1), self.service.cancel()).await;
                String::new()
            }
        }
    }
}
