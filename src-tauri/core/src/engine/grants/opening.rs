//! The making of grants. Only the owner's calls lead here.

use chrono::TimeDelta;

use super::places::Place;
use crate::engine::Engine;
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::ledger::{Ledger, NewGrant, Outcome};
use crate::phrase::clipped;
use crate::redact::redact;
use crate::settings::{Connection, Settings};
use crate::share::{Access, Title};
use crate::time::SlackTs;
use crate::view::{
    AccessChoice, DispatchRequest, GrantTerms, ShareRequest, SharedSession, StandingMode,
    StandingRequest,
};

const SHARE_LASTS: TimeDelta = TimeDelta::hours(8);
const STANDING_LASTS: TimeDelta = TimeDelta::days(7);
/// With a day to spare for a clock that changes.
const LONGEST: TimeDelta = TimeDelta::days(31);
const CAP: u32 = 200;
const MOST_PEOPLE: usize = 50;

fn refused<T>(cause: impl AsRef<str>, hint: &str) -> Result<T> {
    Err(Error::new(Code::BadRequest, cause, hint))
}

impl Engine {
    /// Gives the grant.
    pub async fn share_session(&self, settings: &Settings, request: ShareRequest) -> Result<i64> {
        let ShareRequest { place, session: wanted, workspace, access, terms } = request;
        self.check_terms(terms)?;
        super::writing::refuse_if_paused(settings)?;
        let access = self.access(access).await?;
        let place = self.find_place(settings, &place, workspace.as_deref()).await?;
        self.refuse_withheld(settings, &place.channel.id).await?;
        let mut thread = match place.thread {
            Some(ts) => Some(self.adopt(&place, ts).await?),
            None => None,
        };
        if let (SharedSession::Start { .. }, Some(key)) = (&wanted, thread.clone())
            && let Some(id) = self.ledger.run(move |it| it.session_going(&key)).await?
        {
            let hint = "Share that one with `session join`, or start this one in a new thread.";
            return refused(format!("That thread is the report of session {id} already."), hint);
        }
        let session = match &wanted {
            SharedSession::Join { id: Some(id) } => Some(*id),
            SharedSession::Join { id: None } => Some(self.latest_session().await?),
            SharedSession::Start { task, repo, .. } => {
                check_start(settings, &place, task, repo.as_deref()).map(|()| None)?
            }
            SharedSession::Resume => {
                let (channel, ts) = (place.channel.id.clone(), thread.as_ref().map(|it| it.ts));
                let Some((session, key)) =
                    self.ledger.run(move |it| it.last_shared(&channel, ts)).await?
                else {
                    return refused("No session has been shared there.", "Start one, or join one.");
                };
                thread = Some(self.adopt(&place, key.ts).await?);
                Some(session)
            }
        };
        let new = self.new_grant(&place.connection, &place.channel.id, terms, SHARE_LASTS);
        let (key, own, now) = (thread.clone(), access.clone(), self.clock.now());
        let begun =
            self.ledger.run(move |it| it.begin_share(&new, session, key.as_ref(), &own, now));
        let (id, emoji) = begun.await?;
        let opened =
            self.open_share(settings, (id, &emoji), &place, thread, (session, wanted)).await;
        if let Err(error) = opened.clone() {
            self.ledger.run(move |it| it.end_grants(Some(id), &error.message, now)).await?;
        }
        opened.map(|()| id)
    }

    async fn open_share(
        &self,
        settings: &Settings,
        (id, emoji): (i64, &str),
        place: &Place,
        thread: Option<ItemKey>,
        (session, wanted): (Option<i64>, SharedSession),
    ) -> Result<()> {
        let task = if let SharedSession::Start { task, .. } = &wanted {
            task.trim().to_owned()
        } else {
            String::new()
        };
        let title = match session {
            Some(id) => self.ledger.run(move |it| it.session_to_work_on(id)).await?.session.title,
            None if thread.is_none() => {
                clipped(redact(&task).lines().next().unwrap_or_default(), 150)
            }
            None => String::new(),
        };
        let key = match thread {
            Some(key) => key,
            None => self.adopt(place, self.begin_thread(id, emoji, &title, place).await?).await?,
        };
        let (resumes, new_title) =
            (matches!(wanted, SharedSession::Resume), session.is_none().then_some(title));
        let session = match (session, wanted) {
            (None, SharedSession::Start { repo, mode, .. }) => {
                let request = DispatchRequest { keys: vec![key.clone()], repo, mode };
                self.dispatch(settings, &request, true).await?.session.id
            }
            (session, _) => session.unwrap_or_default(),
        };
        let now = self.clock.now();
        let open = move |ledger: &Ledger| {
            ledger.open_share(id, session, &key, new_title.as_deref(), now)?;
            match &*task {
                "" if resumes => ledger.resume_session(session, now),
                "" => Ok(()),
                task => ledger.tell_session(session, task, now),
            }
        };
        self.ledger.run(open).await
    }

    /// Its title is the first message.
    async fn begin_thread(
        &self,
        id: i64,
        emoji: &str,
        title: &str,
        place: &Place,
    ) -> Result<SlackTs> {
        let now = self.clock.now();
        let until = Some(self.ledger.run(move |it| it.grant(id, now)).await?.expires_at);
        let shown = Title { emoji, title, state: "Starting", until }.shown();
        match self
            .write_under_grant(&place.source, move |it, now| {
                Ok(it.claim_shown(id, &shown, now)?.ok_or(()))
            })
            .await?
        {
            Ok(Outcome::Sent(Some(ts))) => Ok(ts),
            Ok(Outcome::Refused(error)) => Err(error),
            Err(()) => refused("The grant ended before it was used.", "Share the session again."),
            Ok(_) => Err(Error::new(
                Code::SendUnknown,
                "The thread's first message may or may not have gone out.",
                "Look in Slack. If it is there, share the session with its link.",
            )),
        }
    }

    /// Stores and follows the thread that this message is in.
    async fn adopt(&self, place: &Place, ts: SlackTs) -> Result<ItemKey> {
        let mut key = ItemKey { channel: place.channel.id.clone(), ts };
        let mut messages = place.source.read.thread(&key).await?;
        if let Some(parent) = messages.first().and_then(|it| it.reply_to) {
            key.ts = parent;
            messages = place.source.read.thread(&key).await?;
        }
        let (name, now) = (place.connection.name.clone(), self.clock.now());
        self.ledger.run(move |it| it.adopt_thread(&name, &key, &messages, now).map(|()| key)).await
    }

    async fn latest_session(&self) -> Result<i64> {
        let mut sessions =
            self.ledger.run(Ledger::sessions).await?.into_iter().map(|it| it.session);
        sessions
            .find(|it| !it.is_dismissed)
            .map_or_else(|| refused("There is no session.", "Start one."), |it| Ok(it.id))
    }

    pub async fn access(
        &self,
        AccessChoice { open, people, observe }: AccessChoice,
    ) -> Result<Access> {
        if people.len() > MOST_PEOPLE {
            return refused(
                format!("Over {MOST_PEOPLE} people are chosen."),
                "Open it to everyone instead.",
            );
        }
        let (settings, named, mut people) = (self.keeper.settings().await?, people, Vec::new());
        for typed in named.iter().filter(|it| !it.trim().is_empty()) {
            people.push(self.find_person(&settings, typed).await?);
        }
        people.sort();
        people.dedup();
        Ok(Access { open, people, barred: Vec::new(), observe })
    }

    pub async fn set_standing_replies(
        &self,
        settings: &Settings,
        connection: &Connection,
        channel: &ChannelId,
        request: StandingRequest,
    ) -> Result<()> {
        let StandingRequest { mode, trial, hourly_cap, terms, .. } = request;
        self.check_terms(terms)?;
        if hourly_cap.is_some_and(|cap| !(1..=100).contains(&cap)) {
            return refused("The hourly cap is not from 1 to 100.", "Give another.");
        } else if mode != StandingMode::Off {
            if !settings.crew.is_on() {
                let hint = "Turn the Crew switch on, or run `slack-radar crew on`.";
                return Err(Error::new(
                    Code::NotSetUp,
                    "Standing replies need a model, and the crew is off.",
                    hint,
                ));
            }
            self.refuse_withheld(settings, channel).await?;
            if mode != StandingMode::Draft && !trial {
                self.check_source(settings, connection).await?;
            }
        }
        let (new, now) =
            (self.new_grant(connection, channel, terms, STANDING_LASTS), self.clock.now());
        self.ledger.run(move |it| it.set_standing_replies(&new, mode, trial, hourly_cap, now)).await
    }

    fn check_terms(&self, GrantTerms { expires_at, cap }: GrantTerms) -> Result<()> {
        let now = self.clock.now();
        if expires_at.is_some_and(|at| at <= now || at > now + LONGEST) {
            refused("A grant must end within the next 30 days.", "Give another span.")
        } else if cap.is_some_and(|cap| !(1..=10_000).contains(&cap)) {
            refused("The cap is not from 1 to 10,000.", "Give another.")
        } else {
            Ok(())
        }
    }

    fn new_grant(
        &self,
        connection: &Connection,
        channel: &ChannelId,
        terms: GrantTerms,
        lasts: TimeDelta,
    ) -> NewGrant {
        let expires_at = terms.expires_at.unwrap_or(self.clock.now() + lasts);
        NewGrant {
            connection: connection.name.clone(),
            channel: channel.clone(),
            expires_at,
            cap: terms.cap.unwrap_or(CAP),
        }
    }
}

/// Before a new thread is posted for a session that could not start.
fn check_start(settings: &Settings, place: &Place, task: &str, repo: Option<&str>) -> Result<()> {
    if place.thread.is_some() {
        return Ok(());
    } else if task.trim().is_empty() {
        return refused(
            "A new thread needs a task.",
            "Write it after the place, or give the link to a report.",
        );
    }
    repo.map(str::parse::<crate::repository::Repository>).transpose()?;
    let repositories = settings.repositories_to_fix(repo, &place.channel.id, &place.channel.name);
    crate::engine::sessions::check_ready(settings, &repositories)
}
