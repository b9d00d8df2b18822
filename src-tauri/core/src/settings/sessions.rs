//! The settings of coding sessions: who does the work, where, and how far it is trusted.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use chrono::{Local, TimeDelta};
use secrecy::SecretString;

use super::working_hours::WorkingHours;
use super::{KnownHost, RuntimeKind, Settings, Teammate};
use crate::item::words;
use crate::key::ChannelId;
use crate::repository::Repository;
use crate::session::{CoderKind, Level, Mode, Network};
use crate::time::Time;

#[derive(Debug, Clone)]
pub struct Sessions {
    pub agent: SessionAgent,
    pub acp_command: Option<String>,
    pub acp_args: Vec<String>,
    pub acp_env: BTreeMap<String, SecretString>,
    pub clones: Vec<(Repository, PathBuf)>,
    pub mode: Mode,
    pub ticket: TicketKind,
    pub linear_command: String,
    pub review: bool,
    pub prompt: String,
    pub unattended: bool,
    pub level: Level,
    pub network: Network,
    pub known_hosts: Vec<KnownHost>,
    pub commands: Vec<(Repository, String)>,
    pub gate_model: bool,
    pub gate_rules: String,
    pub auto: bool,
    pub auto_people: Vec<Teammate>,
    pub(crate) auto_hours: Option<WorkingHours>,
}

words!(SessionAgent { Auto = "auto", Claude = "claude", Acp = "acp", None = "none" });

words!(TicketKind { None = "none", GitHub = "github", Linear = "linear", LinearBot = "linear-bot" });

impl Default for Sessions {
    fn default() -> Self {
        Self {
            agent: SessionAgent::Auto,
            acp_command: None,
            acp_args: Vec::new(),
            acp_env: BTreeMap::new(),
            clones: Vec::new(),
            mode: Mode::Ask,
            ticket: TicketKind::None,
            linear_command: "@Linear create an issue:".into(),
            review: false,
            prompt: String::new(),
            unattended: false,
            level: Level::Yellow,
            network: Network::Never,
            known_hosts: Vec::new(),
            commands: Vec::new(),
            gate_model: false,
            gate_rules: String::new(),
            auto: false,
            auto_people: Vec::new(),
            auto_hours: None,
        }
    }
}

impl Sessions {
    pub fn clone_of(&self, repository: &str) -> Option<&Path> {
        self.clones.iter().find(|(it, _)| it.as_str() == repository).map(|(_, path)| &**path)
    }

    pub fn commands_of(&self, repository: &str) -> Vec<String> {
        let own = self.commands.iter().filter(|(it, _)| it.as_str() == repository);
        own.map(|(_, command)| command.clone()).collect()
    }
}

impl Settings {
    pub fn coder(&self) -> Option<CoderKind> {
        let (has_acp, runtime) = (self.sessions.acp_command.is_some(), self.crew.runtime);
        match self.sessions.agent {
            SessionAgent::Auto | SessionAgent::Acp if has_acp => Some(CoderKind::Acp),
            SessionAgent::Auto if runtime == RuntimeKind::Claude => Some(CoderKind::Claude),
            SessionAgent::Claude => Some(CoderKind::Claude),
            _ => None,
        }
    }

    /// The one that is named; else those of the channel's that have a clone; else all that have one.
    pub fn repositories_to_fix(
        &self,
        named: Option<&str>,
        channel: &ChannelId,
        name: &str,
    ) -> Vec<Repository> {
        if let Some(named) = named {
            return named.parse().into_iter().collect();
        }
        let cloned = self.sessions.clones.iter().map(|(repository, _)| repository.clone());
        let own = self.crew.repositories_of(channel, name);
        let fitting: Vec<_> = cloned.filter(|it| own.is_empty() || own.contains(it)).collect();
        if fitting.is_empty() { own } else { fitting }
    }

    /// None during Auto's active hours.
    pub fn auto_opens(&self, now: Time) -> Option<Time> {
        let moment = TimeDelta::microseconds(1);
        let opens = self.sessions.auto_hours.as_ref()?.after(now, moment, &Local) - moment;
        (opens > now).then_some(opens)
    }

    pub fn is_unattended(&self) -> bool {
        self.sessions.unattended && self.crew.is_on()
    }

    pub fn is_auto(&self) -> bool {
        self.sessions.auto && self.crew.is_on() && self.coder().is_some()
    }
}
