//! Socket Mode: one WebSocket over which Slack tells of events.

use std::time::Duration;

use futures_util::{FutureExt, SinkExt, StreamExt};
use reqwest::Client;
use reqwest_websocket::{Message as Frame, Upgrade, WebSocket};
use secrecy::SecretString;
use serde_json::json;
use tokio::time::timeout;
use url::Url;

use super::KIND;
use super::http::{Http, client_for, root_cause};
use crate::error::{Code, Error, Result};
use crate::settings::{Connection, is_loopback};
use crate::slack::envelope::{Envelope, Told};
use crate::slack::failure::unreadable;

/// After so long without a frame it pings, and after as long again it gives the socket up.
const QUIET: Duration = Duration::from_secs(20);
/// They are stored in one transaction, and Slack wants each acknowledged within 3 s.
const MOST_AT_ONCE: usize = 200;
const POLLS_GO_ON: &str = "Polls go on, and it is tried again.";

pub struct Socket {
    frames: WebSocket,
    /// It came behind envelopes that had to be handed over first.
    end: Option<Error>,
}

impl Socket {
    /// Ready once Slack has said hello.
    pub async fn open(connection: &Connection, token: &SecretString) -> Result<Self> {
        let http = Http::new(&Connection { slack_cookie: None, ..connection.clone() }, token)?;
        let answer =
            http.write("apps.connections.open", &[]).await.map_err(|it| of_the_token(it.error))?;
        let is_safe = |url: &Url| match url.scheme() {
            "ws" => is_loopback(url) && is_loopback(http.base()),
            scheme => scheme == "wss",
        };
        let url = Url::parse(&answer.object().text("url"))
            .ok()
            .filter(is_safe)
            .ok_or_else(|| unreadable(KIND))?;
        let request = client_for(&url, Client::builder().http1_only())?.get(url).upgrade();
        let connect = async { request.send().await?.into_websocket().await };
        let frames = timeout(QUIET, connect).await.map_err(|_| silent())?.map_err(broken)?;
        let mut socket = Self { frames, end: None };
        while !matches!(socket.next().await?, Some(Told::Hello)) {}
        Ok(socket)
    }

    /// Waits for an envelope, and gives all that have come. An error ends the socket.
    pub async fn receive(&mut self) -> Result<Vec<Envelope>> {
        let mut envelopes = Vec::new();
        while envelopes.len() < MOST_AT_ONCE && self.end.is_none() {
            let told = match envelopes.is_empty() {
                true => Some(self.next().await),
                false => self.frames.next().now_or_never().map(read),
            };
            match told {
                Some(Ok(Some(Told::Envelope(envelope)))) => envelopes.push(*envelope),
                Some(Ok(_)) => {}
                Some(Err(error)) => self.end = Some(error),
                None => break,
            }
        }
        self.end.take_if(|_| envelopes.is_empty()).map_or(Ok(envelopes), Err)
    }

    /// Slack sends again what is not acknowledged.
    pub async fn acknowledge(&mut self, envelopes: &[Envelope]) -> Result<()> {
        let send = async {
            for Envelope { id, .. } in envelopes {
                self.frames.feed(Frame::Text(json!({"envelope_id": id}).to_string())).await?;
            }
            self.frames.flush().await
        };
        timeout(QUIET, send).await.map_err(|_| silent())?.map_err(broken)
    }

    async fn next(&mut self) -> Result<Option<Told>> {
        if let Ok(frame) = timeout(QUIET, self.frames.next()).await {
            return read(frame);
        }
        let ping = async {
            self.frames.send(Frame::Ping(Default::default())).await.map_err(broken)?;
            read(self.frames.next().await)
        };
        timeout(QUIET, ping).await.map_err(|_| silent())?
    }
}

fn read(frame: Option<Result<Frame, reqwest_websocket::Error>>) -> Result<Option<Told>> {
    let closed = || Error::new(Code::Offline, "Slack closed the live connection.", POLLS_GO_ON);
    match frame.transpose().map_err(broken)? {
        Some(Frame::Text(text)) => match Told::parse(&text) {
            Some(Told::Disconnect { is_switched_off: true }) => {
                let hint = "Switch it on in your Slack app's settings, or clear slack_app_token.";
                Err(Error::new(Code::NotAllowed, "Socket Mode is switched off.", hint))
            }
            Some(Told::Disconnect { .. }) => Err(closed()),
            told => Ok(told),
        },
        None | Some(Frame::Close { .. }) => Err(closed()),
        Some(_) => Ok(None),
    }
}

/// The owner's own login is not what failed.
fn of_the_token(error: Error) -> Error {
    if !matches!(error.code, Code::SignedOut | Code::NotAllowed) {
        return error;
    }
    Error::new(
        Code::BadSetting,
        format!("The app-level token does not work. {}", error.message),
        "Make one with the scope connections:write under Basic Information in your Slack app, and \
         paste it in Settings (slack_app_token).",
    )
}

fn silent() -> Error {
    Error::new(Code::Offline, "The live connection went silent.", POLLS_GO_ON)
}

/// The address holds a ticket, so it is left out.
fn broken(error: reqwest_websocket::Error) -> Error {
    let cause = match error {
        reqwest_websocket::Error::Reqwest(error) => root_cause(&error.without_url()),
        other => root_cause(&other),
    };
    Error::new(Code::Offline, format!("The live connection broke: {cause}."), POLLS_GO_ON)
}
