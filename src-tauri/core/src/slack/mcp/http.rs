//! A server that is reached at an address, by Streamable HTTP.

use std::fmt;
use std::time::Duration;

use reqwest::{Client, redirect, retry};
use rmcp::transport::streamable_http_client::{
    StreamableHttpClientTransportConfig, StreamableHttpError,
};
use rmcp::transport::{DynamicTransportError, StreamableHttpClientTransport};
use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::complaint::{Secrets, wrong_key};
use super::server::MAX_ANSWER_BYTES;
use crate::error::{Code, Error, Result};
use crate::settings::{Connection, is_loopback};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub struct Address {
    url: Url,
    key: Option<SecretString>,
}

impl Address {
    pub fn new(connection: &Connection) -> Result<Self> {
        let url = connection.slack_mcp_url.as_deref().and_then(|url| Url::parse(url).ok());
        let is_safe =
            |url: &Url| url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url));
        let url = url.filter(is_safe).ok_or_else(|| {
            Error::new(
                Code::BadSetting,
                "The MCP server's address is neither https nor http on this machine.",
                "Correct it in Settings (slack_mcp_url).",
            )
        })?;
        Ok(Self { url, key: connection.slack_mcp_key.clone() })
    }

    /// Nothing on it sends a request twice or elsewhere, since a request may be a post.
    pub fn transport(&self) -> Result<StreamableHttpClientTransport<Client>> {
        let mut client = Client::builder()
            .redirect(redirect::Policy::none())
            .retry(retry::never())
            .connect_timeout(CONNECT_TIMEOUT)
            .pool_max_idle_per_host(0);
        if is_loopback(&self.url) {
            client = client.no_proxy();
        }
        if self.url.scheme() == "http" {
            client = client.tls_certs_only([]);
        }
        let client = client.build().map_err(|error| self.out_of_reach(&error))?;
        let mut config = StreamableHttpClientTransportConfig::with_uri(self.url.as_str())
            .max_sse_event_size(MAX_ANSWER_BYTES)
            .max_json_response_size(MAX_ANSWER_BYTES);
        config.reinit_on_expired_session = false;
        config.auth_header = self.key.as_ref().map(|key| key.expose_secret().into());
        Ok(StreamableHttpClientTransport::with_client(client, config))
    }

    pub fn explain(&self, cause: &DynamicTransportError, secrets: &Secrets) -> Error {
        use StreamableHttpError as Http;
        match cause.error.downcast_ref::<Http<reqwest::Error>>() {
            Some(Http::Client(error)) => self.out_of_reach(error),
            Some(Http::AuthRequired(_) | Http::InsufficientScope(_)) => wrong_key(),
            Some(Http::UnexpectedServerResponse(said)) => {
                // The body that follows the status may be a page, or hold messages.
                match said.strip_prefix("HTTP ").and_then(|rest| rest.get(..3)) {
                    Some("401" | "403") => wrong_key(),
                    Some(status) if status.starts_with('3') => {
                        self.is_no_server("it redirects, and redirects are not followed")
                    }
                    Some(status) => self.is_no_server(&format!("it answers with HTTP {status}")),
                    None => self.is_no_server("its answer is not MCP"),
                }
            }
            Some(Http::UnexpectedContentType(_)) => self.is_no_server("its answer is not MCP"),
            _ => Error::new(
                Code::SourceFailed,
                format!(
                    "The MCP server at {self} failed: {}.",
                    secrets.quote(&cause.error.to_string())
                ),
                "If this goes on, restart it and see its log.",
            ),
        }
    }

    pub fn is_no_server(&self, why: &str) -> Error {
        Error::new(
            Code::SourceFailed,
            format!("No MCP server was found at {self}: {why}."),
            "Give its Streamable HTTP address in Settings; that usually ends in /mcp, not /sse.",
        )
    }

    fn out_of_reach(&self, error: &reqwest::Error) -> Error {
        // The outer errors quote the whole address.
        let causes = std::iter::successors(std::error::Error::source(error), |it| it.source());
        let cause = causes.last().map_or("no answer".into(), ToString::to_string);
        let (code, hint) = match is_loopback(&self.url) {
            true => (Code::ServerMissing, "Start the server, or correct its address in Settings."),
            false => (Code::Offline, "Check the network, and the server's address in Settings."),
        };
        Error::new(code, format!("The MCP server at {self} cannot be reached: {cause}."), hint)
    }
}

/// Without the path and the query, which may hold a secret.
impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.url.origin().ascii_serialization())
    }
}
