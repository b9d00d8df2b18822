//! One call to the Web API: credentials, timeouts, limits and, for reads alone, retries.

use std::sync::OnceLock;
use std::time::Duration;

use backon::{BackoffBuilder, ExponentialBuilder};
use reqwest::header::{AUTHORIZATION, CONTENT_TYPE, COOKIE, HeaderMap, HeaderValue, RETRY_AFTER};
use reqwest::{Client, ClientBuilder, Response, StatusCode};
use secrecy::{ExposeSecret, SecretString};
use url::{Url, form_urlencoded};

use super::KIND;
use super::patience::Patience;
use super::token::{TokenKind, no_cookie};
use crate::error::{Code, Error, Result};
use crate::settings::{Connection, is_loopback};
use crate::slack::failure::{DEFAULT_WAIT, Failure, Retry, slack_is_failing, unreadable};
use crate::slack::parse::Object;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const CALL_TIMEOUT: Duration = Duration::from_secs(30);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(120);
/// How often one read waits for a rate limit to pass.
const MAX_WAITS: u32 = 4;
/// A page of 200 messages, each as long as Slack allows, fits.
const MAX_ANSWER_MB: usize = 64;

pub type Params<'a> = [(&'a str, &'a str)];

pub struct Http {
    pub kind: TokenKind,
    base: Url,
    credentials: HeaderMap,
    reader: OnceLock<Client>,
    patience: Patience,
}

/// What came of asking for a file.
pub struct Served {
    pub status: StatusCode,
    pub content_type: String,
    /// None if there were too many.
    pub bytes: Option<Vec<u8>>,
}

/// An answer with `ok: true`.
pub struct Answer {
    body: String,
    pub scopes: Option<String>,
}

impl Answer {
    pub fn object(&self) -> Object<'_> {
        Object::parse(&self.body)
    }
}

impl Http {
    pub fn new(connection: &Connection, token: &SecretString) -> Result<Self> {
        let base = Url::parse(&format!("{}/", connection.slack_api_url.trim_end_matches('/'))).ok();
        let base = base.filter(|url| url.scheme() == "https" || is_plain_loopback(url));
        let base = base.ok_or_else(|| {
            Error::new(
                Code::BadSetting,
                "The API address (slack_api_url) is neither https nor on this machine.",
                "Set it to https://slack.com/api in Settings.",
            )
        })?;
        let bearer = format!("Bearer {}", token.expose_secret().trim());
        let mut credentials = HeaderMap::new();
        credentials.insert(AUTHORIZATION, secret_header("slack_token", &bearer)?);
        if let Some(cookie) = &connection.slack_cookie {
            credentials.insert(COOKIE, secret_header("slack_cookie", &session_cookie(cookie))?);
        }
        let (kind, patience) = (TokenKind::of(token.expose_secret()), Patience::default());
        Ok(Self { kind, base, credentials, reader: OnceLock::new(), patience })
    }

    pub fn base(&self) -> &Url {
        &self.base
    }

    pub async fn read(&self, method: &str, params: &Params<'_>) -> Result<Answer> {
        self.read_page(method, params, false).await
    }

    /// `is_later` says that giving up would waste the pages before this one.
    pub async fn read_page(
        &self,
        method: &str,
        params: &Params<'_>,
        is_later: bool,
    ) -> Result<Answer> {
        let client = self.reader()?;
        let pauses = ExponentialBuilder::new().with_min_delay(Duration::from_millis(200));
        let mut pauses = pauses.with_max_times(3).build();
        let (mut waits, mut waited, mut longest) = (0, Duration::ZERO, Duration::ZERO);
        loop {
            let failure = match self.send(client, method, params).await {
                Ok(answer) => {
                    self.patience.went_through(method);
                    return Ok(answer);
                }
                Err(failure) => failure,
            };
            let pause = match failure.retry {
                Retry::Never => None,
                Retry::Soon => pauses.next(),
                Retry::After(wait) => {
                    (waits, waited) = (waits + 1, waited.saturating_add(wait));
                    longest = longest.max(self.patience.limited(method, is_later));
                    (waits <= MAX_WAITS && waited <= longest).then_some(wait)
                }
            };
            let Some(pause) = pause else { return Err(failure.error) };
            tracing::debug!(method, code = ?failure.error.code, ?pause, "retrying a read");
            tokio::time::sleep(pause).await;
        }
    }

    /// Sends once, on a new connection: a kept one that has gone stale would leave the outcome
    /// unknown, where a failure to connect is certain.
    pub async fn write(&self, method: &str, params: &Params<'_>) -> Result<Answer, Failure> {
        self.send(&self.client()?, method, params).await
    }

    /// Sends the credentials to `address`, which the caller has checked. Follows no redirect.
    pub async fn download(&self, address: Url, most_bytes: usize) -> Result<Served> {
        let request = self.reader()?.get(address).timeout(DOWNLOAD_TIMEOUT);
        let response = request.send().await.map_err(network)?;
        let status = response.status();
        if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
            check_status(&response)?;
        }
        let content_type = header(&response, CONTENT_TYPE.as_str()).unwrap_or_default().into();
        Ok(Served { status, content_type, bytes: body(response, most_bytes).await? })
    }

    fn reader(&self) -> Result<&Client> {
        match self.reader.get() {
            Some(client) => Ok(client),
            None => self.client().map(|built| self.reader.get_or_init(|| built)),
        }
    }

    fn client(&self) -> Result<Client> {
        let builder = Client::builder().default_headers(self.credentials.clone());
        client_for(&self.base, builder.timeout(CALL_TIMEOUT))
    }

    async fn send(
        &self,
        client: &Client,
        method: &str,
        params: &Params<'_>,
    ) -> Result<Answer, Failure> {
        if self.kind == TokenKind::Session && !self.credentials.contains_key(COOKIE) {
            return Err(no_cookie().into());
        }
        let request = client.post(format!("{}{method}", self.base)).form(params);
        let response = request.send().await.map_err(network)?;
        check_status(&response)?;
        let scopes = header(&response, "x-oauth-scopes").map(String::from);
        let body = body(response, MAX_ANSWER_MB << 20).await?.ok_or_else(|| {
            let message = format!("Slack's answer is larger than {MAX_ANSWER_MB} MB.");
            Failure::unsure(Error { message, ..unreadable(KIND) })
        })?;
        let answer = Answer { body: String::from_utf8_lossy(&body).into_owned(), scopes };
        let object = answer.object();
        if object.is("ok") {
            return Ok(answer);
        }
        let failure = Failure::of_answer(&object, KIND);
        Err(Failure { error: self.kind.advise(failure.error), ..failure })
    }
}

pub(super) fn client_for(address: &Url, builder: ClientBuilder) -> Result<Client> {
    let mut builder = builder
        .user_agent(concat!("slack-radar/", env!("CARGO_PKG_VERSION")))
        .redirect(reqwest::redirect::Policy::none())
        .retry(reqwest::retry::never())
        .connect_timeout(CONNECT_TIMEOUT)
        .pool_idle_timeout(Duration::from_secs(15));
    if is_loopback(address) {
        builder = builder.no_proxy();
    }
    if is_plain_loopback(address) {
        builder = builder.tls_certs_only([]);
    }
    builder.build().map_err(|error| {
        Error::new(
            Code::Offline,
            format!("HTTPS could not be set up: {}.", root_cause(&error.without_url())),
            "Check that the system's CA certificates are installed.",
        )
    })
}

/// None as soon as it outgrows `most_bytes`.
async fn body(mut response: Response, most_bytes: usize) -> Result<Option<Vec<u8>>, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(network)? {
        if body.len() + chunk.len() > most_bytes {
            return Ok(None);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Some(body))
}

fn check_status(response: &Response) -> Result<(), Failure> {
    let status = response.status();
    let named = format!("HTTP {}", status.as_u16());
    if status.is_success() {
        Ok(())
    } else if status == StatusCode::TOO_MANY_REQUESTS {
        let seconds = header(response, RETRY_AFTER.as_str()).and_then(|s| s.trim().parse().ok());
        Err(Failure::rate_limited(seconds.map_or(DEFAULT_WAIT, Duration::from_secs)))
    } else if status.is_server_error() || status == StatusCode::REQUEST_TIMEOUT {
        Err(Failure::unsure(slack_is_failing(&named)).retry(Retry::Soon))
    } else {
        let message = format!("The address of Slack's API answered {named}.");
        let error = Error { message, ..unreadable(KIND) };
        Err(if status.is_client_error() { error.into() } else { Failure::unsure(error) })
    }
}

fn network(error: reqwest::Error) -> Failure {
    let unsure = !error.is_connect();
    let (cause, retry) = if error.is_timeout() {
        ("it did not answer in time".into(), Retry::Never)
    } else {
        (root_cause(&error.without_url()), Retry::Soon)
    };
    let error = Error::new(
        Code::Offline,
        format!("Slack cannot be reached: {cause}."),
        "Check the network, and any VPN or proxy.",
    );
    Failure { error, unsure, retry }
}

pub(super) fn root_cause(error: &dyn std::error::Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}

fn header<'a>(response: &'a Response, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// Browsers show the cookie encoded or decoded, and Slack wants it encoded.
fn session_cookie(cookie: &SecretString) -> String {
    let value = cookie.expose_secret().trim();
    let value = value.strip_prefix("d=").unwrap_or(value);
    if value.contains('%') {
        format!("d={value}")
    } else {
        form_urlencoded::Serializer::new(String::new()).append_pair("d", value).finish()
    }
}

fn secret_header(setting: &str, value: &str) -> Result<HeaderValue> {
    let mut header = HeaderValue::from_str(value).map_err(|_| {
        let message = format!("{setting} holds a line break or another control character.");
        Error::new(Code::BadSetting, message, "Copy it again, and paste nothing else with it.")
    })?;
    header.set_sensitive(true);
    Ok(header)
}

fn is_plain_loopback(url: &Url) -> bool {
    matches!(url.scheme(), "http" | "ws") && is_loopback(url)
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::TcpListener;

    use flate2::{Compression, write::GzEncoder};

    use super::*;

    /// genai turns on reqwest's gzip for every client in the program.
    #[tokio::test]
    async fn a_size_cap_counts_the_unpacked_bytes() {
        const SIZE: usize = 1 << 20;
        let mut packer = GzEncoder::new(Vec::new(), Compression::best());
        packer.write_all(&vec![b' '; SIZE]).unwrap();
        let packed = packer.finish().unwrap();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let slack_api_url = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten().take(2) {
                BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
                let head = "HTTP/1.1 200 OK\r\ncontent-encoding: gzip\r\nconnection: close\r\n\r\n";
                let _ = stream.write_all(&[head.as_bytes(), &packed].concat());
            }
        });
        let connection = Connection { slack_api_url, ..Connection::default() };
        let http = Http::new(&connection, &"made-up".into()).unwrap();
        for (most, served) in [(SIZE, Some(SIZE)), (SIZE - 1, None)] {
            let bytes = http.download(http.base().clone(), most).await.unwrap().bytes;
            assert_eq!(bytes.map(|bytes| bytes.len()), served);
        }
    }
}
