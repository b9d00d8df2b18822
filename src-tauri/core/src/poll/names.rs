//! Looks up names after the messages are safe, so that a slow directory never holds them up.

use chrono::TimeDelta;

use super::{Cycle, Identified, one_call};
use crate::error::{Code, Result};
use crate::key::ChannelId;
use crate::message::Person;
use crate::slack::Ability;

/// Within Slack's hundred look-ups a minute.
const NAMES_PER_CYCLE: u32 = 90;
const GROUPS_KEEP: TimeDelta = TimeDelta::hours(6);

impl Cycle<'_> {
    pub(super) async fn read_names(&self, channels: Vec<ChannelId>) -> Result<()> {
        let (name, now) = (self.name(), self.clock.now());
        let ids = self
            .ledger
            .run(move |ledger| ledger.unnamed(&name, &channels, NAMES_PER_CYCLE, now))
            .await?;
        let (mut people, mut nameless, mut stop) = (Vec::new(), Vec::new(), Ok(()));
        for id in ids {
            (self.doing)("Looking up names".into());
            match one_call(self.look_up(&id).await) {
                Ok(Ok(Some(person))) if !person.name.is_empty() => {
                    people.push(Person { id, ..person })
                }
                // A passing fault: the next cycle goes on from here.
                Ok(Err(error)) if error.code == Code::SourceFailed && !people.is_empty() => break,
                Ok(_) => nameless.push(id),
                // Every message is stored, so running out of calls here is no failure.
                Err(error) if error.code == Code::RateLimited => break,
                Err(error) => {
                    stop = Err(error);
                    break;
                }
            }
        }
        self.ledger
            .run(move |ledger| {
                ledger.learn_people(&people, now)?;
                ledger.note_nameless(&nameless, now)
            })
            .await?;
        stop
    }

    async fn look_up(&self, id: &str) -> Result<Option<Person>> {
        match id.chars().next() {
            Some('U' | 'W' | 'B') => self.slack.person(id).await.map(Some),
            Some('C' | 'G') => {
                let name = self.slack.channel(&ChannelId::new(id)).await?.name;
                Ok(Some(Person { id: id.into(), name, is_bot: false }))
            }
            // Groups come all at once, below.
            _ => Ok(None),
        }
    }

    /// Learns the user groups' names, and which of them the owner is in.
    pub(super) async fn read_groups(&self, source: &Identified) -> Result<()> {
        let (state, name, now) = (&source.state, self.name(), self.clock.now());
        let is_fresh = state.groups_read_at.is_some_and(|at| (now - at).abs() < GROUPS_KEEP);
        let Some(owner) = state.user_id.as_deref().filter(|_| !is_fresh) else { return Ok(()) };
        let listed = match source.can.has(Ability::Groups) {
            true => self.slack.groups(owner).await,
            false => Ok(Vec::new()),
        };
        let groups = match listed {
            Err(error) if error.code == Code::SignedOut => return Err(error),
            // Free workspaces have no groups, and a token may lack the scope.
            Err(error) if matches!(error.code, Code::Unsupported | Code::NotAllowed) => Vec::new(),
            Err(_) => return Ok(()),
            Ok(groups) => groups,
        };
        let own = groups.iter().filter(|(_, is_own)| *is_own).map(|(group, _)| group.id.clone());
        let own: Vec<String> = own.collect();
        let groups: Vec<Person> = groups.into_iter().map(|(group, _)| group).collect();
        self.ledger
            .run(move |ledger| {
                ledger.learn_people(&groups, now)?;
                ledger.set_owner_ids(&format!("{name} groups"), &own, now)?;
                ledger.set_groups_read(&name, now)
            })
            .await
    }
}
