//! Settings, and the ways in: connecting Slack, picking channels, the sample.

use super::*;
use crate::engine::{connection_status, not_connected};
use crate::key::ChannelId;
use crate::message::{Channel, ChannelKind};
use crate::phrase::counted;
use crate::poll::{self, CONNECTION, Cycle};
use crate::redact::redact;
use crate::settings::{Setting, Settings};
use crate::slack::{self, HistoryQuery, SlackRead};
use crate::time::Time;

impl Radar {
    pub async fn settings(&self) -> Result<Vec<Setting>> {
        Ok(self.engine.keeper.settings().await?.list())
    }

    /// Gives the settings that were named.
    pub async fn change_settings(&self, request: ChangeSettingsRequest) -> Result<Vec<Setting>> {
        let values = request.clone();
        let (before, after) = self.engine.keeper.update(move |it| apply(it, &values)).await?;
        let named = request.values.keys().map(|key| after.get(key)).collect();
        let now = self.engine.clock.now();
        self.engine.ledger.run(move |ledger| take_effect(ledger, &before, &after, now)).await?;
        named
    }

    /// Tries these source settings, and saves them only if Slack answers.
    pub async fn connect(&self, request: ChangeSettingsRequest) -> Result<ConnectionStatus> {
        let mut tried = self.engine.keeper.settings().await?;
        apply(&mut tried, &request)?;
        let source = slack::connect(&tried.connection)?.ok_or_else(not_connected)?;
        let answer = source.read.identify().await;
        source.read.close().await;
        answer?;
        self.change_settings(request).await?;
        self.session().sample = None;
        self.check_connection().await
    }

    /// Asks the source who the owner is and what it can do. Its failure is the error.
    pub async fn check_connection(&self) -> Result<ConnectionStatus> {
        let Engine { ledger, clock, keeper, .. } = &*self.engine;
        let settings = keeper.settings().await?;
        let connection = settings.connection.clone();
        let source = self.engine.source(&connection).await?;
        let cycle = Cycle {
            ledger,
            slack: &*source.read,
            settings: &settings,
            connection: &connection,
            clock,
            doing: &drop,
        };
        let checked = async {
            let (state, _) = cycle.identify().await?;
            if let Some(owner) = state.user_id.filter(|_| state.user_name.is_none())
                && let Ok(person) = source.read.person(&owner).await
            {
                let now = clock.now();
                ledger.run(move |ledger| ledger.learn_people(&[person], now)).await?;
            }
            // Some servers start well with a lost login, and only a read shows it.
            let watched = connection.clone();
            let watched = ledger.run(move |ledger| poll::watched(ledger, &watched)).await?;
            let first = watched.into_iter().find_map(|(_, watch)| watch.channel);
            let Some(channel) = first else { return Ok(()) };
            poll::one_call(peek(&*source.read, channel, clock.now()).await).map(drop)
        };
        let (problem, now) = (checked.await.err(), clock.now());
        ledger
            .run(move |ledger| {
                if problem.is_none() && ledger.connection(CONNECTION)?.problem.is_some() {
                    ledger.set_poll_wanted(true)?;
                }
                ledger.set_connection_problem(CONNECTION, problem.as_ref(), now)?;
                problem.map_or(Ok(()), Err)?;
                connection_status(ledger, &connection)?.ok_or_else(not_connected)
            })
            .await
    }

    /// Asks the source. To pick some, set `channels` to their ids.
    pub async fn list_channels(&self) -> Result<Vec<ChannelChoice>> {
        let connection = self.engine.keeper.settings().await?.connection;
        let source = self.engine.source(&connection).await?;
        let mut channels = self.engine.watch_login(source.read.channels(false).await).await?;
        channels.retain(|it| {
            !it.is_archived && matches!(it.kind, ChannelKind::Public | ChannelKind::Private)
        });
        channels.sort_by(|a, b| a.name.cmp(&b.name));
        let choice = |channel: Channel| ChannelChoice {
            watched: connection.channels.iter().any(|entry| entry.is(&channel.id, &channel.name)),
            id: channel.id,
            name: channel.name.into(),
            kind: channel.kind,
        };
        Ok(channels.into_iter().map(choice).collect())
    }

    pub async fn retry_keychain(&self) -> Result<()> {
        self.engine.keeper.retry().await
    }

    pub async fn show_sample(&self, request: SampleRequest) -> Result<()> {
        let now = self.engine.clock.now();
        let build = move |_: &Ledger| request.show.then(|| Sample::build(now)).transpose();
        let sample = self.engine.ledger.run(build).await?;
        self.session().sample = sample;
        self.engine.note_change();
        Ok(())
    }
}

/// Whether a channel can be read, at the cost of one empty page.
pub(super) async fn peek(slack: &dyn SlackRead, channel: ChannelId, now: Time) -> Result<()> {
    let (oldest, latest) = ((now - chrono::TimeDelta::seconds(1)).ts(), now.ts());
    slack.history(&HistoryQuery { channel, oldest, latest, cursor: None }).await.map(drop)
}

fn apply(settings: &mut Settings, request: &ChangeSettingsRequest) -> Result<()> {
    request.values.iter().try_for_each(|(key, typed)| settings.set(key, typed))
}

/// Brings the ledger in line with new settings, and logs what changed without any secret.
fn take_effect(ledger: &Ledger, before: &Settings, after: &Settings, now: Time) -> Result<()> {
    let (was, is) = (&before.connection, &after.connection);
    let same_source = was.same_source(is);
    if !same_source {
        ledger.forget_source(CONNECTION)?;
    }
    ledger.set_owner_ids("settings", is.slack_user_id.as_slice(), now)?;
    ledger.set_fallback_url(is.workspace_url.as_deref())?;

    let (old, new) = (before.to_stored(), after.to_stored());
    for (setting, earlier) in after.list().into_iter().zip(before.list()) {
        let changed = if setting.secret {
            old.get(&setting.key) != new.get(&setting.key)
        } else {
            setting != earlier
        };
        if !changed {
            continue;
        }
        // A schedule counts from when it begins to apply, not from the last digest of another.
        if setting.key == "digest_schedule"
            || (setting.key == "channels" && was.channels.is_empty())
        {
            ledger.set_digest_anchor(now)?;
        }
        ledger.log(ActivityKind::Settings, &redact(&describe(&setting, after)), false, now)?;
    }
    let resumed = before.paused && !after.paused;
    let reads_more = was.channels != is.channels || before.backfill_hours < after.backfill_hours;
    if !same_source || resumed || reads_more {
        ledger.set_poll_wanted(true)?;
    }
    Ok(())
}

fn describe(setting: &Setting, settings: &Settings) -> String {
    let key = &setting.key;
    match (key.as_str(), &setting.value) {
        ("paused", _) => {
            if settings.paused { "Paused polling." } else { "Resumed polling." }.into()
        }
        ("channels", _) => format!(
            "Now watching {}.",
            counted(settings.connection.channels.len() as u32, "channel")
        ),
        (_, value) if value == "" => format!("Cleared {key}."),
        // Arguments often carry a credential.
        _ if setting.secret || key == "slack_mcp_args" => format!("Changed {key}."),
        (_, value) => format!("Set {key} to {value}."),
    }
}
