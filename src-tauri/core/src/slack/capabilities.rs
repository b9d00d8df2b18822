//! What a source can do, and why not where it cannot.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::item::words;

words!(Ability {
    /// History tells which threads moved. Without it, `reply_count` is 1 on a message that has
    /// replies and 0 on one that has none, in history and in a thread alike.
    LatestReply = "latest_reply",
    /// History reaches back any distance. Without it, a walk gives the newest messages and may
    /// end in `Next::Cut`.
    Paging = "paging",
    ListChannels = "list_channels",
    Post = "post",
    /// A post is known to carry the owner's name, and not a bot's.
    PostAsOwner = "post_as_owner",
    SelfDm = "self_dm",
    /// Finds mentions outside the watched channels.
    Search = "search",
    Groups = "groups",
    Files = "files",
});

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
pub struct Capabilities {
    /// Such as "User token" or "slack-mcp-server 1.3.0".
    pub title: String,
    /// Each with a sentence or two for the owner: why not, and what would change that.
    pub lacks: BTreeMap<Ability, String>,
    /// What else the owner should know of this source.
    pub warnings: Vec<String>,
}

impl Capabilities {
    /// A source that can do everything.
    pub fn of(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    /// The first reason given for an ability stands.
    pub fn without(mut self, abilities: &[Ability], why: &str) -> Self {
        for ability in abilities {
            self.lacks.entry(*ability).or_insert_with(|| why.into());
        }
        self
    }

    pub fn unless(self, can: bool, abilities: &[Ability], why: &str) -> Self {
        if can { self } else { self.without(abilities, why) }
    }

    pub fn has(&self, ability: Ability) -> bool {
        !self.lacks.contains_key(&ability)
    }
}
