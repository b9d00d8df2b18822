//! The crew's settings: which runtime, what it may see, and what it may spend.

use std::collections::BTreeMap;

use secrecy::SecretString;

use super::model_key::GivenKey;
use super::{ChannelRef, Model};
use crate::item::words;
use crate::key::ChannelId;
use crate::repository::Repository;
use crate::run::Agent;

#[derive(Debug, Clone)]
pub struct Crew {
    pub runtime: RuntimeKind,
    /// The Crew switch.
    pub enabled: bool,
    pub model: Model,
    /// The key as it was given. Use `model.api_key`, which holds it only for its own host.
    pub given_key: GivenKey,
    /// Tried in this order where `model` fails. For the `api` runtime.
    pub fallbacks: Vec<Model>,
    pub claude_command: Option<String>,
    pub claude_env: BTreeMap<String, SecretString>,
    pub gh_command: Option<String>,
    pub gh_env: BTreeMap<String, SecretString>,
    /// With no channel, a repository holds for every channel that has none of its own.
    pub repositories: Vec<(Option<ChannelRef>, Repository)>,
    /// Never sent to a model.
    pub no_model_channels: Vec<ChannelRef>,
    pub daily_cap_usd: f64,
    pub prompt_lead: String,
    pub prompt_investigator: String,
    pub prompt_watcher: String,
}

words!(RuntimeKind { None = "none", Claude = "claude", Api = "api" });

impl Default for Crew {
    fn default() -> Self {
        Self {
            runtime: RuntimeKind::None,
            enabled: false,
            model: Model::default(),
            given_key: GivenKey::default(),
            fallbacks: Vec::new(),
            claude_command: None,
            claude_env: BTreeMap::new(),
            gh_command: None,
            gh_env: BTreeMap::new(),
            repositories: Vec::new(),
            no_model_channels: Vec::new(),
            daily_cap_usd: 5.0,
            prompt_lead: String::new(),
            prompt_investigator: String::new(),
            prompt_watcher: String::new(),
        }
    }
}

impl Crew {
    pub fn is_on(&self) -> bool {
        self.enabled && self.runtime != RuntimeKind::None
    }

    pub fn repositories_of(&self, channel: &ChannelId, name: &str) -> Vec<Repository> {
        let set = |fits: &dyn Fn(Option<&ChannelRef>) -> bool| -> Vec<Repository> {
            let entries = self.repositories.iter().filter(|(named, _)| fits(named.as_ref()));
            entries.map(|(_, repository)| repository.clone()).collect()
        };
        let own = set(&|named| named.is_some_and(|named| named.is(channel, name)));
        if own.is_empty() { set(&|named| named.is_none()) } else { own }
    }

    /// What the owner adds to a member's prompt.
    pub fn prompt(&self, agent: Agent) -> &str {
        match agent {
            Agent::Lead => &self.prompt_lead,
            Agent::Investigator => &self.prompt_investigator,
            Agent::Watcher => &self.prompt_watcher,
        }
    }
}
