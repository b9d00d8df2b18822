//! Socket Mode: each change of the workspace goes to the open socket, and is lost if there is none.

use std::collections::BTreeSet;
use std::sync::Arc;

use axum::extract::ws::{Message, WebSocket};
use axum::extract::{State, WebSocketUpgrade};
use axum::response::Response;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::methods::{Answer, error};
use super::{Call, Shared, Slack, lock};

#[derive(Default)]
pub(super) struct Live {
    pub url: String,
    /// Of the newest socket. None makes it fall silent.
    outbox: Option<mpsc::UnboundedSender<Option<Value>>>,
    /// How often each event is sent, where that is not once.
    copies: Option<usize>,
    sent: usize,
    unacknowledged: BTreeSet<String>,
    opened: usize,
}

impl Live {
    pub fn open(&self, call: &Call) -> Answer {
        match call.token.as_deref() {
            Some(Slack::APP_TOKEN) => Ok(json!({"url": self.url})),
            Some(Slack::TOKEN) => Err(error("not_allowed_token_type")),
            _ => Err(error("invalid_auth")),
        }
    }

    pub fn tell(&mut self, channel: &str, event: impl FnOnce() -> Value) {
        let Some(outbox) = &self.outbox else { return };
        let mut event = event();
        let place = if event["type"] == "message" { &mut event } else { &mut event["item"] };
        place["channel"] = channel.into();
        self.sent += 1;
        for copy in 0..self.copies.unwrap_or(1) {
            let (id, payload) = (
                format!("{}-{copy}", self.sent),
                json!({"event_id": format!("Ev{}", self.sent), "event": event}),
            );
            self.unacknowledged.insert(id.clone());
            let _ = outbox.send(Some(json!({"type": "events_api", "envelope_id": id, "retry_attempt": copy, "payload": payload})));
        }
    }
}

pub(super) async fn link(State(shared): State<Arc<Shared>>, upgrade: WebSocketUpgrade) -> Response {
    upgrade.on_upgrade(async move |socket| serve(&shared, socket).await.unwrap_or_default())
}

async fn serve(shared: &Shared, mut socket: WebSocket) -> Option<()> {
    let (outbox, mut frames) = mpsc::unbounded_channel();
    outbox.send(Some(json!({"type": "hello", "num_connections": 1}))).ok()?;
    {
        let live = &mut lock(&shared.state).workspace.live;
        (live.outbox, live.opened) = (Some(outbox), live.opened + 1);
    }
    loop {
        tokio::select! {
            frame = frames.recv() => match frame? {
                Some(frame) => socket.send(Message::text(frame.to_string())).await.ok()?,
                // Unread, it answers no ping.
                None => return std::future::pending().await,
            },
            frame = socket.recv() => if let Message::Text(text) = frame?.ok()? {
                let said: Value = serde_json::from_str(&text).ok()?;
                lock(&shared.state).workspace.live.unacknowledged.remove(said["envelope_id"].as_str()?);
            },
        }
    }
}

/// Live events.
impl Slack {
    pub const APP_TOKEN: &str = concat!("xapp", "-1-A0RADAR-1111111111-madeupfortests");

    /// Each event from now on is sent so often; 0 loses it.
    pub fn send_events(&self, copies: usize) {
        self.state().workspace.live.copies = Some(copies);
    }

    /// Asks the client to go, as Slack does every few hours, and closes the socket.
    pub fn end_socket(&self, reason: &str) {
        let outbox = self.state().workspace.live.outbox.take().expect("no socket is open");
        let _ = outbox.send(Some(json!({"type": "disconnect", "reason": reason})));
    }

    /// It stays open, and nothing more passes.
    pub fn silence_socket(&self) {
        let _ = self.state().workspace.live.outbox.take().expect("no socket is open").send(None);
    }

    pub fn sockets_opened(&self) -> usize {
        self.state().workspace.live.opened
    }

    pub fn unacknowledged(&self) -> usize {
        self.state().workspace.live.unacknowledged.len()
    }
}
