//! The model as a source: how each kind pages, and what can befall a call.

use async_trait::async_trait;
use chrono::TimeDelta;
use tokio::time::Instant;

use super::app::App;
use super::dice::Dice;
use super::faults::Fault;
use super::model::OWNER;
use super::stage::{Doing, Stage};
use crate::error::{Code, Error, Result};
use crate::key::{ChannelId, ItemKey};
use crate::message::{Channel, ChannelKind, Identity, Message, Person};
use crate::redact::redact;
use crate::slack::{
    Ability, Approval, Capabilities, HistoryPage, HistoryQuery, Next, PostError, SlackPost,
    SlackRead,
};
use crate::time::{SlackTs, Time};

const TIMEOUT: TimeDelta = TimeDelta::seconds(60);
/// The product gives a post three minutes.
const LATEST_LANDING_SECS: usize = 170;

#[derive(Debug, Clone, Copy)]
pub struct SourceKind {
    pub tells_latest_reply: bool,
    pub honours_latest: bool,
    /// Otherwise a walk's last page runs past `oldest`.
    pub honours_oldest: bool,
    pub paging: Paging,
    pub page: usize,
    /// One call a minute for history, and one for threads.
    pub throttled: bool,
    pub posts_as_owner: bool,
    pub tells_posts_ts: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Paging {
    NewestFirst,
    OldestFirst,
    /// Each walk goes its own way.
    Either,
    None,
}

impl SourceKind {
    pub const TOKEN: Self = Self {
        tells_latest_reply: true,
        honours_latest: true,
        honours_oldest: true,
        paging: Paging::NewestFirst,
        page: 15,
        throttled: false,
        posts_as_owner: true,
        tells_posts_ts: true,
    };

    pub fn chosen(dice: &mut Dice) -> Self {
        use Paging::{Either, NewestFirst, OldestFirst};
        let throttled = dice.percent(15);
        Self {
            tells_latest_reply: dice.percent(65),
            honours_latest: dice.percent(60),
            honours_oldest: dice.percent(70),
            paging: dice.pick(&[NewestFirst, NewestFirst, OldestFirst, Either, Paging::None]),
            page: if throttled { 15 } else { dice.pick(&[3, 5, 8]) },
            throttled,
            posts_as_owner: dice.percent(70),
            tells_posts_ts: dice.percent(60),
        }
    }
}

#[derive(Default)]
pub struct Weather {
    /// Every call fails with this, until then.
    pub down: Option<(Code, Time)>,
    /// When history, and threads, may next be called.
    limited_until: [Option<Time>; 2],
    /// A send sleeps out a limit on the runtime's clock, which Slack's must then follow.
    pub limited_at: Option<Instant>,
}

#[derive(Clone, Copy)]
enum Method {
    History,
    Thread,
    Other,
}

fn error(code: Code) -> Error {
    Error::new(code, "The model failed the call.", "Go on.")
}

impl Stage {
    /// Why Slack takes no call now, if it takes none.
    fn downtime(&mut self) -> Result<()> {
        if self.weather.down.is_none_or(|(_, until)| until <= self.now) {
            let faults = [(Fault::Outage, Code::Offline), (Fault::LostLogin, Code::SignedOut)];
            let struck = faults.into_iter().find(|(fault, _)| self.strikes(*fault));
            self.weather.down = struck.map(|(_, code)| (code, self.now + self.dice.seconds(900)));
        }
        self.weather.down.map_or(Ok(()), |(code, _)| Err(error(code)))
    }

    fn admit(&mut self, method: Method) -> Result<()> {
        self.downtime()?;
        if let Some(&until) = self.weather.limited_until.get(method as usize) {
            let mut until = until.filter(|until| *until > self.now);
            if until.is_some() {
                self.count(Fault::RateLimit);
            } else if self.strikes(Fault::RateLimit) {
                until = Some(self.now + self.dice.seconds(90));
            }
            let next = self.kind.throttled.then_some(self.now + TimeDelta::minutes(1));
            self.weather.limited_until[method as usize] = until.or(next);
            if let Some(until) = until {
                let is_sending = matches!(self.under_way.last(), Some(Doing::Send { .. }));
                self.weather.limited_at = is_sending.then(Instant::now);
                let retry_after_secs = Some((until - self.now).num_seconds() as u32 + 1);
                return Err(Error { retry_after_secs, ..error(Code::RateLimited) });
            }
        }
        if self.strikes(Fault::Hang) {
            self.pass(TIMEOUT);
            return Err(error(Code::Offline));
        }
        if self.strikes(Fault::ServerError) { Err(error(Code::SourceFailed)) } else { Ok(()) }
    }

    /// The time that a request or an answer is on the wire.
    fn travel(&mut self) {
        self.pass(TimeDelta::milliseconds(100));
        if self.strikes(Fault::ChangeDuringCall) {
            self.somebody_acts();
        }
        self.may_jump();
    }

    /// A cursor is a direction and the last timestamp given, much as Slack's is.
    fn page(&mut self, query: &HistoryQuery) -> HistoryPage {
        let kind = self.kind;
        let mut all = self.model.history(&query.channel, kind.tells_latest_reply);
        if kind.paging == Paging::None {
            let messages = all.split_off(all.len().saturating_sub(kind.page));
            let reached = all.is_empty() || messages[0].ts <= query.oldest;
            return HistoryPage { messages, next: if reached { Next::End } else { Next::Cut } };
        }
        let (forward, past) = match query.cursor.as_ref().and_then(|it| it.split_once(' ')) {
            Some((way, rest)) => (way == "after", rest.split(' ').next().unwrap().parse().ok()),
            None if kind.paging == Paging::Either => (self.dice.percent(50), None::<SlackTs>),
            None => (kind.paging == Paging::OldestFirst, None),
        };
        all.retain(|message| {
            (message.ts < query.latest || !kind.honours_latest)
                && (message.ts > query.oldest || !(forward || kind.honours_oldest))
                && past
                    .is_none_or(|past| if forward { message.ts > past } else { message.ts < past })
        });
        if !forward {
            all.reverse();
        }
        let size = match all.len() {
            0 => 0,
            _ if self.strikes(Fault::EmptyPage) => 0,
            left if left > 1 && self.strikes(Fault::ShortPage) => {
                1 + self.dice.below(left.min(kind.page) - 1)
            }
            left => left.min(kind.page),
        };
        let is_last = size == all.len() || all[..size].iter().any(|it| it.ts <= query.oldest);
        all.truncate(size);
        let past = all.last().map(|it| it.ts).or(past).map_or("-".into(), |ts| ts.to_string());
        let cursor =
            format!("{} {past} {}", if forward { "after" } else { "before" }, self.now.ts());
        // Slack's pages are newest first, whichever way the walk goes.
        all.sort_by_key(|message| std::cmp::Reverse(message.ts));
        HistoryPage { messages: all, next: if is_last { Next::End } else { Next::Page(cursor) } }
    }

    /// Takes a post. Gives its wish, and what the caller is to hear in place of success.
    fn take(&mut self, approval: &Approval) -> Result<(usize, Option<Error>), PostError> {
        self.may_crash(Fault::CrashBeforeCall);
        let asked = match self.under_way.last_mut() {
            Some(Doing::Send { wish, has_posted }) => {
                (!std::mem::replace(has_posted, true)).then_some(*wish)
            }
            _ => None,
        };
        let Some(wish) = asked.filter(|wish| {
            let wish = &self.wishes[*wish];
            (&wish.key, &*wish.text) == (approval.thread(), approval.markup())
        }) else {
            self.check(Err(format!("a reply went out unasked: {approval:?}")));
            return Err(PostError::Refused(error(Code::NotAllowed)));
        };
        self.downtime().map_err(PostError::Refused)?;
        if self.strikes(Fault::PostRefused) {
            return Err(PostError::Refused(error(Code::RateLimited)));
        }
        if self.strikes(Fault::PostLost) {
            return Ok((wish, Some(error(Code::Offline))));
        }
        let is_late = self.strikes(Fault::PostLandsLate);
        let delay = self.dice.seconds(if is_late { LATEST_LANDING_SECS } else { 2 });
        self.in_flight.push((self.now + delay, wish));
        let is_unheard = is_late || self.strikes(Fault::PostAnswerLost);
        Ok((wish, is_unheard.then(|| error(Code::Offline))))
    }
}

impl App {
    async fn call<T>(
        &self,
        method: Method,
        answer: impl FnOnce(&mut Stage) -> Result<T>,
    ) -> Result<T> {
        let answer = {
            let mut stage = self.stage();
            if let Some(at) = stage.weather.limited_at.take() {
                stage.pass(TimeDelta::seconds(at.elapsed().as_secs() as i64));
            }
            stage.may_crash(Fault::CrashBeforeCall);
            stage.travel();
            let answer = stage.admit(method).and_then(|()| answer(&mut stage));
            if let Err(error) = &answer {
                stage.tell(format_args!("a call fails: {:?}", error.code));
            }
            stage.travel();
            stage.may_crash(Fault::CrashAfterCall);
            answer
        };
        if answer.is_ok() {
            self.meanwhile().await;
        }
        answer
    }
}

#[async_trait]
impl SlackRead for App {
    async fn identify(&self) -> Result<(Identity, Capabilities)> {
        self.call(Method::Other, |stage| {
            let can = Capabilities::of("Model")
                .without(&[Ability::Search, Ability::Groups, Ability::Files], "No.")
                .unless(stage.kind.tells_latest_reply, &[Ability::LatestReply], "No.")
                .unless(stage.kind.paging != Paging::None, &[Ability::Paging], "No.")
                .unless(stage.kind.posts_as_owner, &[Ability::PostAsOwner], "No.");
            let (team_id, user_id) = (Some("T0SIM".into()), Some(OWNER.into()));
            Ok((Identity { team_id, user_id, ..Identity::default() }, can))
        })
        .await
    }

    async fn history(&self, query: &HistoryQuery) -> Result<HistoryPage> {
        self.call(Method::History, |stage| {
            let page = stage.page(query);
            let HistoryQuery { channel, oldest, latest, cursor } = query;
            let (count, next) = (page.messages.len(), &page.next);
            stage.tell(format_args!(
                "history {channel} {oldest}..{latest} {cursor:?}: {count}, {next:?}"
            ));
            Ok(page)
        })
        .await
    }

    async fn thread(&self, key: &ItemKey) -> Result<Vec<Message>> {
        self.call(Method::Thread, |stage| {
            stage.tell(format_args!("thread {key}"));
            let messages = stage.model.replies(key, stage.kind.tells_latest_reply);
            messages.ok_or_else(|| error(Code::NotFound))
        })
        .await
    }

    async fn channels(&self, _all: bool) -> Result<Vec<Channel>> {
        Err(error(Code::Unsupported))
    }

    async fn channel(&self, id: &ChannelId) -> Result<Channel> {
        let (name, kind) = (redact(&id.as_str().to_lowercase()), ChannelKind::Public);
        let channel = Channel { id: id.clone(), name, kind, partner: None, is_archived: false };
        self.call(Method::Other, |_| Ok(channel)).await
    }

    async fn person(&self, id: &str) -> Result<Person> {
        let person = Person { id: id.into(), name: redact(&id.to_lowercase()), is_bot: false };
        self.call(Method::Other, |_| Ok(person)).await
    }

    async fn groups(&self, _member: &str) -> Result<Vec<(Person, bool)>> {
        Err(error(Code::Unsupported))
    }

    async fn close(&self) {}
}

#[async_trait]
impl SlackPost for App {
    async fn reply(&self, approval: Approval) -> Result<Option<SlackTs>, PostError> {
        let (wish, unheard) = self.stage().take(&approval)?;
        self.meanwhile().await;
        let mut stage = self.stage();
        let wait = if unheard.is_some() { stage.dice.seconds(60) } else { TimeDelta::seconds(2) };
        stage.may_crash(Fault::CrashAfterCall);
        stage.pass(wait);
        stage.travel();
        match unheard {
            Some(error) => Err(PostError::Unknown(error)),
            None => Ok(stage.wishes[wish].landed.filter(|_| stage.kind.tells_posts_ts)),
        }
    }

    async fn self_dm(&self, text: &str) -> Result<(), PostError> {
        self.stage().check(Err(format!("a DM went out unasked: {text}")));
        Ok(())
    }
}
