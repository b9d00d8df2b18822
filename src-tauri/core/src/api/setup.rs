//! Settings, and the ways in: connecting Slack, picking channels, the sample.

use super::*;
use crate::engine::not_connected;
use crate::error::{Code, Error};
use crate::key::ChannelId;
use crate::message::{Channel, ChannelKind};
use crate::phrase::{counted, in_workspace};
use crate::poll::{self, Cycle};
use crate::redact::redact;
use crate::settings::{Connection, DEFAULT_WORKSPACE, EncoderSource, Setting, Settings};
use crate::slack::{self, HistoryQuery, SlackRead};
use crate::time::Time;

/// Within Slack's hundred look-ups a minute. Names are kept, so the next list has more of them.
const PARTNERS_LOOKED_UP: usize = 60;

impl Radar {
    /// As they apply to this workspace, or to the default one.
    pub async fn settings(&self, request: WorkspaceRequest) -> Result<Vec<Setting>> {
        let settings = self.engine.keeper.settings().await?;
        let name = request.workspace.as_deref().unwrap_or(DEFAULT_WORKSPACE);
        Ok(seen_from(&settings, &self.engine.name_of(&settings, name).await?).list())
    }

    /// Gives the settings that were named.
    pub async fn change_settings(&self, request: ChangeSettingsRequest) -> Result<Vec<Setting>> {
        let (name, values) = (self.name_to_change(&request).await?, request.clone());
        let workspace = name.clone();
        let update = self.engine.keeper.update(move |it| {
            let before = it.triage.encoder.clone();
            apply(it, &workspace, &values)?;
            match &it.triage.encoder {
                EncoderSource::Folder(folder) if it.triage.encoder != before => {
                    let refused = |error| Error { code: Code::BadSetting, ..error };
                    crate::encoder::kind_in(folder).map(drop).map_err(refused)
                }
                _ => Ok(()),
            }
        });
        let (before, after) = update.await?;
        let name = after.named(&name).map_or(name, |connection| connection.name.clone());
        let (before, after) = (seen_from(&before, &name), seen_from(&after, &name));
        let named = request.values.keys().map(|key| after.get(key)).collect();
        let names: Vec<_> =
            self.engine.keeper.settings().await?.connected().map(|it| it.name.clone()).collect();
        let now = self.engine.clock.now();
        // A folder that has lost its encoder shows in its status, and holds no setting up.
        self.engine.choose_encoder(&after.triage).await.ok();
        self.engine.ledger.run(move |it| take_effect(it, &before, &after, &names, now)).await?;
        named
    }

    /// Tries these source settings, and saves them only if Slack answers.
    pub async fn connect(&self, request: ChangeSettingsRequest) -> Result<ConnectionStatus> {
        let (mut tried, name) =
            (self.engine.keeper.settings().await?, self.name_to_change(&request).await?);
        apply(&mut tried, &name, &request)?;
        let source = slack::connect(tried.named(&name).ok_or_else(not_connected)?)?;
        let source = source.ok_or_else(not_connected)?;
        let answer = source.read.identify().await;
        source.read.close().await;
        answer?;
        self.change_settings(request).await?;
        self.passing().sample = None;
        self.check_connection(WorkspaceRequest { workspace: Some(name) }).await
    }

    /// Forgets a workspace's source and channels. Its items stay.
    pub async fn remove_workspace(&self, request: WorkspaceRequest) -> Result<()> {
        let workspace = request.workspace.as_deref().unwrap_or(DEFAULT_WORKSPACE);
        let name = self.engine.name_of(&self.engine.keeper.settings().await?, workspace).await?;
        let removed = name.clone();
        let remove = move |settings: &mut Settings| {
            settings.remove(&removed);
            Ok(())
        };
        self.engine.keeper.update(remove).await?;
        self.engine.close_sources(|other| other != name).await;
        let now = self.engine.clock.now();
        self.engine
            .ledger
            .run(move |ledger| {
                ledger.end_grants_of(&name, "Its workspace was removed.", now)?;
                ledger.forget_connection(&name)?;
                let text = in_workspace(&name, "Disconnected from Slack. Its items stay.");
                ledger.log(ActivityKind::Settings, &redact(&text), false, now)
            })
            .await
    }

    /// Asks the source who the owner is and what it can do. Its failure is the error.
    pub async fn check_connection(&self, request: WorkspaceRequest) -> Result<ConnectionStatus> {
        let Engine { ledger, clock, keeper, .. } = &*self.engine;
        let (settings, connection) = self.one_connection(&request).await?;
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
            let state = cycle.identify().await?.state;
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
        // To be rate-limited, one must be signed in.
        let problem = checked.await.err().filter(|error| error.code != Code::RateLimited);
        let (name, now) = (connection.name.clone(), clock.now());
        ledger
            .run(move |ledger| {
                if problem.is_none() && ledger.connection(&name)?.problem.is_some() {
                    ledger.set_poll_wanted(&name, true)?;
                }
                ledger.set_connection_problem(&name, problem.as_ref(), now)?;
                problem.map_or(Ok(()), Err)
            })
            .await?;
        let mut overview =
            self.engine.overview(&keeper.shown().await, Some(&connection.name)).await?;
        overview.connections.pop().ok_or_else(not_connected)
    }

    /// Asks the source. To pick some, set `channels` to their ids.
    pub async fn list_channels(&self, request: WorkspaceRequest) -> Result<Vec<ChannelChoice>> {
        let (_, connection) = self.one_connection(&request).await?;
        let source = self.engine.source(&connection).await?;
        let listed = source.read.channels(false).await;
        let mut channels = self.engine.watch_login(&connection, listed).await?;
        channels.retain(|channel| !channel.is_archived);
        let partners = channels.iter().filter_map(|channel| channel.partner.clone()).collect();
        let names = self.names(&*source.read, partners).await?;
        let choice = |channel: Channel| {
            let partner = channel.partner.as_ref().map(|id| names.get(id).unwrap_or(id).clone());
            let name = partner.unwrap_or(channel.name.into());
            ChannelChoice {
                watched: connection.channels.iter().any(|entry| entry.is(&channel.id, &name)),
                label: channel.kind.label(&name),
                id: channel.id,
                kind: channel.kind,
                name,
            }
        };
        let mut choices: Vec<_> = channels.into_iter().map(choice).collect();
        let is_chat = |kind| matches!(kind, ChannelKind::Dm | ChannelKind::GroupDm);
        choices.sort_by_key(|choice| (is_chat(choice.kind), choice.label.to_lowercase()));
        Ok(choices)
    }

    async fn names(&self, slack: &dyn SlackRead, ids: Vec<String>) -> Result<crate::mrkdwn::Names> {
        let (wanted, now) = (ids.clone(), self.engine.clock.now());
        let known = self.engine.ledger.run(move |ledger| ledger.names(&wanted)).await?;
        let unknown: Vec<_> =
            ids.iter().filter(|id| !known.contains_key(*id)).take(PARTNERS_LOOKED_UP).collect();
        let mut people = Vec::new();
        for some in unknown.chunks(10) {
            let found =
                futures_util::future::join_all(some.iter().map(|id| slack.person(id))).await;
            let before = people.len();
            people.extend(found.into_iter().flatten());
            if people.len() == before {
                break;
            }
        }
        self.engine
            .ledger
            .run(move |it| it.learn_people(&people, now).and_then(|()| it.names(&ids)))
            .await
    }

    /// The named workspace's, or else the first that has a source.
    async fn one_connection(&self, request: &WorkspaceRequest) -> Result<(Settings, Connection)> {
        let settings = self.engine.keeper.settings().await?;
        let connection =
            self.engine.connections(&settings, request.workspace.as_deref()).await?.remove(0);
        Ok((settings, connection))
    }

    /// A name that no connection goes by is that of a new one.
    async fn name_to_change(&self, request: &ChangeSettingsRequest) -> Result<String> {
        let Some(workspace) = &request.workspace else { return Ok(DEFAULT_WORKSPACE.into()) };
        match self.engine.name_of(&self.engine.keeper.settings().await?, workspace).await {
            Err(Error { code: Code::BadRequest | Code::NotSetUp, .. }) => Ok(workspace.clone()),
            name => name,
        }
    }

    pub async fn retry_keychain(&self) -> Result<()> {
        self.engine.keeper.retry().await
    }

    pub async fn show_sample(&self, request: SampleRequest) -> Result<()> {
        let now = self.engine.clock.now();
        let build = move |_: &Ledger| request.show.then(|| Sample::build(now)).transpose();
        let sample = self.engine.ledger.run(build).await?;
        self.passing().sample = sample;
        self.engine.note_change();
        Ok(())
    }
}

/// Whether a channel can be read, at the cost of one empty page.
pub(super) async fn peek(slack: &dyn SlackRead, channel: ChannelId, now: Time) -> Result<()> {
    let (oldest, latest) = ((now - chrono::TimeDelta::seconds(1)).ts(), now.ts());
    slack.history(&HistoryQuery { channel, oldest, latest, cursor: None }).await.map(drop)
}

fn apply(settings: &mut Settings, workspace: &str, request: &ChangeSettingsRequest) -> Result<()> {
    settings.change(workspace, &request.values)
}

fn seen_from(settings: &Settings, name: &str) -> Settings {
    let new = Connection { name: name.into(), ..Connection::default() };
    settings.seen_from(settings.named(name).unwrap_or(&new))
}

/// Brings the ledger in line with new settings, as one workspace sees them, and logs what changed
/// without any secret. `connected` names all workspaces.
fn take_effect(
    ledger: &Ledger,
    before: &Settings,
    after: &Settings,
    connected: &[String],
    now: Time,
) -> Result<()> {
    let (was, is) = (&before.connection, &after.connection);
    let same_source = was.same_source(is);
    if !same_source {
        ledger.end_grants_of(&is.name, "Its workspace's source was changed.", now)?;
        ledger.forget_source(&is.name)?;
    }
    ledger.set_owner_ids(&format!("{} settings", is.name), is.slack_user_id.as_slice(), now)?;
    if was.channels != is.channels {
        let watched = poll::watched(ledger, is)?.into_iter().filter_map(|(_, it)| it.channel);
        ledger.keep_standing_replies(&is.name, &Vec::from_iter(watched), now)?;
    }
    ledger.set_team(&after.team, now)?;
    ledger.set_triage_rules(&after.triage, now)?;
    if is.name == DEFAULT_WORKSPACE {
        ledger.set_fallback_url(is.workspace_url.as_deref())?;
    }

    super::crew::take_effect(ledger, before, after, now)?;
    super::sessions::take_effect(ledger, before, after, now)?;

    let (old, new) = (before.to_stored(), after.to_stored());
    for (setting, earlier) in after.list().into_iter().zip(before.list()) {
        let secret_changed = setting.secret && old.get(&setting.key) != new.get(&setting.key);
        if setting == earlier && !secret_changed {
            continue;
        }
        // A schedule counts from when it begins to apply, not from the last digest of another.
        if setting.key == "digest_schedule"
            || (setting.key == "channels" && was.channels.is_empty())
        {
            ledger.set_digest_anchor(now)?;
        }
        ledger.log(
            ActivityKind::Settings,
            &redact(&in_workspace(&is.name, &describe(&setting, after))),
            false,
            now,
        )?;
    }
    let all_read_more =
        (before.paused && !after.paused) || before.backfill_hours < after.backfill_hours;
    let it_reads_more = !same_source || was.channels != is.channels;
    let mut wanted =
        connected.iter().filter(|name| all_read_more || (it_reads_more && **name == is.name));
    wanted.try_for_each(|name| ledger.set_poll_wanted(name, true))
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
        ("model_api_key", _) if settings.crew.key_set_aside().is_some() => {
            format!("Set {key} aside, as it was given for another host.")
        }
        (_, value) if value == "" => format!("Cleared {key}."),
        _ if key.starts_with("prompt_") => format!("Changed {key}."),
        // Arguments often carry a credential.
        _ if setting.secret || key == "slack_mcp_args" || key == "slack_mcp_url" => {
            format!("Changed {key}.")
        }
        (_, value) => format!("Set {key} to {value}."),
    }
}
