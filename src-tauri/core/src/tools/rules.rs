//! The two things that tools need of the settings, behind a type that gives out nothing else.

use crate::key::ChannelId;
use crate::needs::{Arrangement, Candidate, arrange};
use crate::repository::Repository;
use crate::settings::Settings;
use crate::time::Time;

#[derive(Clone, Default)]
pub struct Rules(Settings);

impl Rules {
    pub fn of(settings: &Settings) -> Self {
        Self(settings.clone())
    }

    pub fn arrange(&self, candidates: Vec<Candidate>, now: Time) -> Arrangement {
        arrange(candidates, &self.0, now)
    }

    pub fn repositories_of(&self, channel: &ChannelId, name: &str) -> Vec<Repository> {
        self.0.crew.repositories_of(channel, name)
    }

    pub fn has_repositories(&self) -> bool {
        !self.0.crew.repositories.is_empty()
    }
}
