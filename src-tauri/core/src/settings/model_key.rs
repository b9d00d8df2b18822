//! Keeps `model_api_key` to the host that it was given for.
//!
//! A key belongs to the host that the settings name when it is given or, where they name none
//! yet, to the first that they do. While they name another, it is set aside: kept, and not used.

use std::collections::BTreeMap;

use secrecy::{ExposeSecret, SecretString};
use serde_json::{Map, Value};
use url::Url;

use super::keys::Key;
use super::typed::Parsed;
use super::{Crew, Provider, RuntimeKind, Settings, model, source};
use crate::error::Result;

const STORED_UNDER: &str = "model_api_key_host";

#[derive(Debug, Clone, Default)]
pub struct GivenKey {
    pub(super) secret: Option<SecretString>,
    /// With its scheme and port.
    host: Option<String>,
}

impl GivenKey {
    pub(super) fn typed(text: &str, old: &Self) -> Parsed<Self> {
        let secret = source::secret(text, &old.secret, model::api_key)?;
        Ok(Self { secret, host: old.host.clone().filter(|_| text == source::MASK) })
    }

    pub(super) fn store_host(&self, stored: &mut Map<String, Value>) {
        if let Some(host) = &self.host {
            stored.insert(STORED_UNDER.into(), host.as_str().into());
        }
    }

    pub(super) fn take_host(stored: &mut Map<String, Value>) -> Option<String> {
        stored.remove(STORED_UNDER)?.as_str().map(str::to_owned)
    }
}

impl Settings {
    /// Several values as one change: a key among them is for the host that the others lead to.
    pub fn change(&mut self, workspace: &str, values: &BTreeMap<String, String>) -> Result<()> {
        let is_key = |name: &str| Key::named(name).is_ok_and(|key| key.name == "model_api_key");
        let (keys, others): (Vec<_>, Vec<_>) = values.iter().partition(|(name, _)| is_key(name));
        let given = std::mem::take(&mut self.crew.given_key);
        let set = others.iter().try_for_each(|(name, typed)| self.set_in(workspace, name, typed));
        self.crew.given_key = given;
        self.crew.settle_key();
        set?;
        keys.iter().try_for_each(|(name, typed)| self.set_in(workspace, name, typed))
    }
}

impl Crew {
    /// The host that the key was given for, where that is not the model's.
    pub fn key_set_aside(&self) -> Option<&str> {
        let given_for = self.given_key.host.as_deref()?;
        self.host().is_some_and(|host| origin(&host) != given_for).then_some(given_for)
    }

    /// To be called after each change.
    pub(super) fn settle_key(&mut self) {
        if let (Some(secret), None, Some(host)) =
            (&self.given_key.secret, &self.given_key.host, self.host())
        {
            // Someone who moves between two services may give the new key first.
            let issuer = issuer(secret).filter(|_| Provider::hosting(&host).is_some());
            self.given_key.host = Some(origin(&issuer.and_then(Provider::url).unwrap_or(host)));
        }
        let secret = self.given_key.secret.clone();
        self.model.api_key = secret.filter(|_| self.key_set_aside().is_none());
    }

    pub(super) fn restore_key(&mut self, host: Option<String>) {
        self.given_key.host = host.filter(|_| self.given_key.secret.is_some());
        self.settle_key();
    }

    /// Where a key would go. None where no call can be made yet.
    fn host(&self) -> Option<Url> {
        match self.runtime {
            RuntimeKind::None => None,
            RuntimeKind::Api => self.model.endpoint().ok().map(|endpoint| endpoint.url),
            RuntimeKind::Claude => {
                let variable = self.claude_env.get("ANTHROPIC_BASE_URL");
                let address = self.model.api_url.as_deref();
                let address = address.or(variable.map(|address| address.expose_secret()));
                let url = address.and_then(|address| source::url(address).ok());
                url.or_else(|| Provider::Anthropic.url())
            }
        }
    }
}

fn origin(url: &Url) -> String {
    url.origin().ascii_serialization()
}

fn issuer(key: &SecretString) -> Option<Provider> {
    let prefixes = [
        ("sk-ant-", Provider::Anthropic),
        ("sk-or-", Provider::OpenRouter),
        ("sk-proj-", Provider::OpenAi),
        ("AIza", Provider::Gemini),
    ];
    let found = prefixes.into_iter().find(|(prefix, _)| key.expose_secret().starts_with(prefix));
    found.map(|(_, provider)| provider)
}
