//! One model, and the way to it. `genai` is left nothing to infer from a name or the environment.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use genai::adapter::AdapterKind;
use genai::chat::{ChatOptions, ReasoningEffort};
use genai::resolver::{self, AuthData};
use genai::{Client, Headers, ModelIden, ServiceTarget};
use secrecy::{ExposeSecret, SecretString};
use serde_json::json;
use url::Position;

use super::failure;
use crate::error::{Code, Error, Result};
use crate::settings::{Endpoint, Model, Price, Provider};
use crate::view::Destination;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const LONGEST_SILENCE: Duration = Duration::from_secs(120);
/// A machine with no GPU reads a prompt for minutes before its first word.
const LONGEST_SILENCE_NEARBY: Duration = Duration::from_secs(300);
const MAX_OUTPUT_TOKENS: u32 = 16_000;
const BATCH: usize = 40;
/// With the prompt and the answer, for a context of 4,096 tokens.
const SMALL_BATCH: usize = 10;

pub struct Server {
    pub model: String,
    pub endpoint: Endpoint,
    pub price: Option<Price>,
    key: Option<SecretString>,
    calls_tools: AtomicBool,
    client: OnceLock<Client>,
}

impl Server {
    pub fn new(model: &Model) -> Result<Self> {
        let name = model.name.clone().ok_or_else(|| {
            let hint = "Name one in Settings, or run `slack-radar config set model NAME`.";
            Error::new(Code::NotSetUp, "No model is named for the crew.", hint)
        })?;
        let endpoint = model.endpoint().map_err(|cause| {
            let hint = "Set model_provider or model_api_url in Settings.";
            Error::new(Code::NotSetUp, format!("The model has no address: {cause}."), hint)
        })?;
        Ok(Self {
            model: name,
            endpoint,
            price: model.price,
            key: model.api_key.clone(),
            calls_tools: AtomicBool::new(model.tools != Some(false)),
            client: OnceLock::new(),
        })
    }

    pub fn provider(&self) -> Provider {
        self.endpoint.provider
    }

    pub fn calls_tools(&self) -> bool {
        self.calls_tools.load(Ordering::Relaxed)
    }

    pub fn refused_tools(&self) {
        self.calls_tools.store(false, Ordering::Relaxed);
    }

    pub fn batch_size(&self) -> usize {
        let is_small = self.endpoint.is_near() && !self.calls_tools();
        if is_small || self.provider() == Provider::Ollama { SMALL_BATCH } else { BATCH }
    }

    pub fn destination(&self) -> Destination {
        // Ollama passes the prompts of these models on.
        let is_relayed = self.provider() == Provider::Ollama
            && (self.model.ends_with("-cloud") || self.model.ends_with(":cloud"));
        let place = match () {
            () if is_relayed => ", and from there to Ollama's cloud",
            () if self.endpoint.is_loopback() => ", on this machine",
            () if self.endpoint.is_near() => ", on your network",
            () if self.provider() == Provider::OpenRouter => ", and the provider that it picks",
            () => "",
        };
        Destination {
            text: format!("{} at {self}{place}", self.model),
            is_local: self.endpoint.is_loopback() && !is_relayed,
        }
    }

    pub fn has_key(&self) -> bool {
        self.key.is_some()
    }

    /// Servers quote a key that they refuse.
    pub fn without_key(&self, text: &str) -> String {
        match &self.key {
            Some(key) => text.replace(key.expose_secret(), "[key]"),
            None => text.into(),
        }
    }

    pub fn target(&self) -> Result<ServiceTarget> {
        let (base, name) = (self.base(), self.model.as_str());
        let (adapter, name) = match self.provider() {
            Provider::Anthropic => (AdapterKind::Anthropic, name),
            Provider::Gemini => (AdapterKind::Gemini, name.trim_start_matches("models/")),
            Provider::OpenAi => (AdapterKind::OpenAI, name),
            // OpenAI's wire, without the fields that only OpenAI knows. Ollama's own adapter
            // drops the schema of an answer.
            _ => (AdapterKind::OpenRouter, name),
        };
        let auth = match &self.key {
            Some(key) => AuthData::from_single(key.expose_secret()),
            None if Provider::hosting(&self.endpoint.url).is_some() => {
                return Err(failure::no_key(self));
            }
            None if self.speaks_openai() => AuthData::RequestOverride {
                url: format!("{base}chat/completions"),
                headers: Headers::default(),
            },
            None => AuthData::from_single(""),
        };
        let endpoint = resolver::Endpoint::from_owned(base);
        Ok(ServiceTarget { endpoint, auth, model: ModelIden::new(adapter, name) })
    }

    pub fn options(&self) -> ChatOptions {
        let silence = self.longest_silence();
        let options = ChatOptions::default()
            .with_stream_header_timeout(silence)
            .with_stream_read_timeout(silence)
            .with_capture_usage(true)
            .with_capture_content(true)
            .with_capture_tool_calls(true);
        // genai takes the end of a name such as qwen3-max for an effort, unless it is given one.
        // This one is not sent.
        let as_named = |it: ChatOptions| it.with_reasoning_effort(ReasoningEffort::Budget(0));
        match self.provider() {
            // Its thinking has to be sent back with the results of its calls.
            Provider::Anthropic => options
                .with_capture_reasoning_content(true)
                .with_max_tokens(MAX_OUTPUT_TOKENS)
                .with_extra_body(json!({"model": self.model})),
            Provider::Gemini => options,
            // It wants credit in hand for the longest answer that is allowed.
            Provider::OpenRouter => as_named(options).with_max_tokens(MAX_OUTPUT_TOKENS),
            _ => as_named(options),
        }
    }

    pub fn longest_silence(&self) -> Duration {
        if self.endpoint.is_near() { LONGEST_SILENCE_NEARBY } else { LONGEST_SILENCE }
    }

    pub fn client(&self) -> Result<&Client> {
        if let Some(client) = self.client.get() {
            return Ok(client);
        }
        // A redirect would take the key and the prompt to a host that the owner never named.
        let mut http = reqwest::Client::builder()
            .user_agent(concat!("slack-radar/", env!("CARGO_PKG_VERSION")))
            .redirect(reqwest::redirect::Policy::none())
            .retry(reqwest::retry::never())
            .no_gzip()
            .connect_timeout(CONNECT_TIMEOUT);
        if self.endpoint.is_near() {
            http = http.no_proxy();
        }
        if self.endpoint.url.scheme() == "http" {
            http = http.tls_certs_only([]);
        }
        let http = http.build().map_err(|error| failure::unreachable(self, &error))?;
        let client = Client::builder().with_reqwest(http).build();
        let client = client.map_err(|error| failure::unreachable(self, &error))?;
        Ok(self.client.get_or_init(|| client))
    }

    fn speaks_openai(&self) -> bool {
        !matches!(self.provider(), Provider::Anthropic | Provider::Gemini)
    }

    /// Vendors print their address both with and without the API's version.
    fn base(&self) -> String {
        let url = &self.endpoint.url;
        let (origin, path) = (&url[..Position::BeforePath], url.path().trim_end_matches('/'));
        let has_version = path.rsplit('/').next().is_some_and(|last| last.starts_with("v1"));
        let (path, version) = match self.provider() {
            _ if has_version => (path, ""),
            Provider::Anthropic => (path, "/v1"),
            Provider::Gemini => (path, "/v1beta"),
            Provider::Ollama => (path.trim_end_matches("/api"), "/v1"),
            Provider::OpenRouter if matches!(path, "" | "/api") => ("/api", "/v1"),
            _ if path.is_empty() => (path, "/v1"),
            _ => (path, ""),
        };
        format!("{origin}{path}{version}/")
    }
}

/// Without the path, which may hold a secret.
impl fmt::Display for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let host = &self.endpoint.url[Position::BeforeHost..Position::AfterPort];
        let vendor = match Provider::hosting(&self.endpoint.url) {
            Some(Provider::Anthropic) => "Anthropic",
            Some(Provider::OpenAi) => "OpenAI",
            Some(Provider::Gemini) => "Google",
            Some(Provider::OpenRouter) => "OpenRouter",
            _ if self.provider() == Provider::Ollama => "Ollama",
            _ => return f.write_str(host),
        };
        write!(f, "{vendor} ({host})")
    }
}
