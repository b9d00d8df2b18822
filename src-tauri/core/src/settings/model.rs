//! A model as the owner names it: its provider, address, key and price.

use std::fmt;

use secrecy::SecretString;
use url::{Host, Url};

use super::source;
use super::typed::{self, Parsed, quoted};
use crate::item::words;

const OLLAMA_PORT: u16 = 11434;

#[derive(Debug, Clone, Default)]
pub struct Model {
    pub name: Option<String>,
    /// With no slash at its end.
    pub api_url: Option<String>,
    /// None also where the owner's key was given for another host.
    pub api_key: Option<SecretString>,
    /// None is `auto`.
    pub provider: Option<Provider>,
    /// Whether it can call tools. None is `auto`.
    pub tools: Option<bool>,
    pub price: Option<Price>,
}

words!(Provider {
    Anthropic = "anthropic",
    OpenAi = "openai",
    Gemini = "gemini",
    OpenRouter = "openrouter",
    Ollama = "ollama",
    Compatible = "compatible",
});

/// Dollars per million tokens.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

/// Who serves a model, and where.
#[derive(Debug, Clone, PartialEq)]
pub struct Endpoint {
    pub provider: Provider,
    pub url: Url,
}

impl Model {
    /// The error is the cause, as half a sentence.
    pub fn endpoint(&self) -> Parsed<Endpoint> {
        if let Some(address) = &self.api_url {
            let url = source::url(address)?;
            let provider = self.provider.unwrap_or_else(|| Provider::at(&url));
            return Ok(Endpoint { provider, url });
        }
        let name = self.name.as_deref().unwrap_or_default();
        let provider = self.provider.or_else(|| Provider::of_model(name));
        let provider = provider
            .ok_or_else(|| format!("the name {} does not say who serves it", quoted(name)))?;
        let url = provider.url().ok_or("a compatible server needs an address")?;
        Ok(Endpoint { provider, url })
    }
}

impl Provider {
    pub(super) const HOSTED: [Self; 4] =
        [Self::Anthropic, Self::OpenAi, Self::Gemini, Self::OpenRouter];

    /// Where it is unless the owner says otherwise.
    pub fn url(self) -> Option<Url> {
        let address = match self {
            Self::Anthropic => "https://api.anthropic.com",
            Self::OpenAi => "https://api.openai.com",
            Self::Gemini => "https://generativelanguage.googleapis.com",
            Self::OpenRouter => "https://openrouter.ai",
            Self::Ollama => "http://localhost:11434",
            Self::Compatible => return None,
        };
        address.parse().ok()
    }

    /// The hosted service that this address belongs to.
    pub fn hosting(url: &Url) -> Option<Self> {
        Self::HOSTED.into_iter().find(|it| it.url().is_some_and(|own| own.host() == url.host()))
    }

    fn at(url: &Url) -> Self {
        match Self::hosting(url) {
            // Google serves OpenAI's wire too, under a path of its own.
            Some(Self::Gemini) if url.path().contains("/openai") => Self::Compatible,
            Some(provider) => provider,
            None if url.port() == Some(OLLAMA_PORT) => Self::Ollama,
            None => Self::Compatible,
        }
    }

    /// Open models and names such as `anthropic/claude-…` are served by many, so they tell nothing.
    fn of_model(name: &str) -> Option<Self> {
        let name = name.to_lowercase();
        let starts = |prefixes: &[&str]| prefixes.iter().any(|prefix| name.starts_with(prefix));
        match () {
            () if name.contains('/') => None,
            () if starts(&["ft:gpt-"]) => Some(Self::OpenAi),
            () if name.contains(':') => Some(Self::Ollama),
            () if starts(&["claude-"]) => Some(Self::Anthropic),
            () if starts(&["gemini-"]) => Some(Self::Gemini),
            () if starts(&["gpt-oss"]) => None,
            () if starts(&["gpt-", "chatgpt-", "o1", "o3", "o4"]) => Some(Self::OpenAi),
            () => None,
        }
    }
}

impl Endpoint {
    pub fn is_loopback(&self) -> bool {
        source::is_loopback(&self.url)
    }

    /// On this machine or its private network.
    pub fn is_near(&self) -> bool {
        is_near(&self.url)
    }
}

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.input, self.output)
    }
}

fn is_near(url: &Url) -> bool {
    source::is_loopback(url)
        || match url.host() {
            Some(Host::Domain(name)) => name.ends_with(".local"),
            Some(Host::Ipv4(address)) => address.is_private(),
            Some(Host::Ipv6(address)) => address.is_unique_local(),
            None => false,
        }
}

pub(super) fn name(text: &str) -> Parsed<String> {
    if text.starts_with("sk-") || text.starts_with("AIza") {
        return Err("that is a key, not a model's name".into());
    }
    let is_allowed = |c: char| c.is_alphanumeric() || "-_.:/@+[]~\\".contains(c);
    if text.len() > 200 || text.contains("://") || !text.chars().all(is_allowed) {
        return Err(format!("{} is not a model's id", quoted(text)));
    }
    Ok(text.to_owned())
}

pub(super) fn api_url(text: &str) -> Parsed<String> {
    let mut url = source::url(text)?;
    // Servers nearby print their address with no scheme, and have no certificate.
    if !text.contains("://") && is_near(&url) {
        url = source::url(&format!("http://{}", text.trim_start_matches('<')))?;
    }
    if !(url.scheme() == "https" || (url.scheme() == "http" && is_near(&url))) {
        return Err("Slack's text would leave your network without https".into());
    }
    if url.query().is_some() || url.fragment().is_some() {
        return Err("the address has a ? or # part, so no path can follow it".into());
    }
    // Providers' examples give the whole address of the call.
    let address = url.as_str().trim_end_matches('/');
    let calls = ["/chat/completions", "/v1/messages", "/api/chat"];
    let base = calls.iter().find_map(|call| address.strip_suffix(call));
    Ok(base.unwrap_or(address).trim_end_matches('/').to_owned())
}

/// A key alone, or as a header or a shell's assignment has it.
pub(super) fn api_key(text: &str) -> Parsed<&str> {
    let text = source::without_label(source::bearer(text)?, "x-api-key:");
    let key = match text.split_once('=') {
        Some((name, key)) if name.trim_end().ends_with("_KEY") => typed::bare(key),
        _ => text,
    };
    if source::is_slack_credential(key) {
        Err("that is a Slack credential, which no model's service may see".into())
    } else if key.contains("://") {
        Err("that is an address, not a key".into())
    } else {
        Ok(key)
    }
}

pub(super) fn provider(text: &str) -> Parsed<Option<Provider>> {
    match text.to_lowercase().replace([' ', '-', '_'], "").as_str() {
        "" | "auto" => Ok(None),
        "google" => Ok(Some(Provider::Gemini)),
        "openaicompatible" => Ok(Some(Provider::Compatible)),
        word => word.parse().or_else(|_| typed::word(text)).map(Some),
    }
}

pub(super) fn tools(text: &str) -> Parsed<Option<bool>> {
    if text.eq_ignore_ascii_case("auto") {
        Ok(None)
    } else {
        typed::optional(text, typed::yes_or_no)
    }
}

pub(super) fn spell_tools(tools: Option<bool>) -> &'static str {
    tools.map_or("auto", |tools| if tools { "yes" } else { "no" })
}

pub(super) fn price(text: &str) -> Parsed<Price> {
    if text.eq_ignore_ascii_case("free") || typed::dollars(text) == Ok(0.0) {
        return Ok(Price { input: 0.0, output: 0.0 });
    }
    let parts = text.split_once('/');
    let (input, output) = parts.ok_or_else(|| format!("{} is not two prices", quoted(text)))?;
    Ok(Price { input: typed::dollars(input)?, output: typed::dollars(output)? })
}
