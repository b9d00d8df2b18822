//! The loopback Slack, and the controls that a test has over it.

mod access;
mod changes;
mod faults;
mod for_servers;
mod http;
mod limits;
mod methods;
mod search;
mod socket;
mod workspace;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::sync::watch;

pub use faults::Fault;
pub use workspace::{Paging, Post};

use workspace::{File, Team, Workspace, format_ts, now_micros};

/// Timestamps are Slack's strings. A control that names what does not exist panics.
pub struct Slack {
    shared: Arc<Shared>,
    server: Mutex<http::Server>,
}

/// A request that arrived, whatever became of it.
#[derive(Debug, Clone)]
pub struct Call {
    pub method: String,
    pub params: BTreeMap<String, String>,
    pub token: Option<String>,
    pub cookie: Option<String>,
}

impl Call {
    pub fn param(&self, name: &str) -> Option<&str> {
        self.params.get(name).map(String::as_str)
    }
}

struct Shared {
    state: Mutex<State>,
    /// Hanging calls are its receivers.
    release: watch::Sender<()>,
}

#[derive(Default)]
struct State {
    workspace: Workspace,
    faults: faults::Queue,
    calls: Vec<Call>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The `ts` of a moment that long ago.
pub fn ts_ago(span: Duration) -> String {
    format_ts(now_micros() - span.as_micros() as i64)
}

impl Slack {
    /// The owner's user token. Made up, and split so that no scanner takes it for real.
    pub const TOKEN: &str = concat!("xoxp", "-1111111111-2222222222-3333333333-madeupfortests");
    /// Reads only the channels given to [`Self::invite_bot`], and posts as [`Self::BOT_USER`].
    pub const BOT_TOKEN: &str = concat!("xoxb", "-1111111111-2222222222-madeupfortests");
    pub const BOT_USER: &str = "U0RADAR";
    /// The owner's browser session. It counts only together with its cookie.
    pub const SESSION_TOKEN: &str = concat!("xoxc", "-1111111111-2222222222-madeupfortests");
    pub const SESSION_COOKIE: &str = concat!("xoxd", "-made%2Fup%2Bfortests%3D");
    /// The token's user.
    pub const OWNER: &str = "U0OWNER";
    pub const OWNER_LOGIN: &str = "owner";
    /// Where a post to the owner's own id lands.
    pub const SELF_DM: &str = "D0SELF";
    pub const TEAM: &str = "T0ACME";
    pub const WORKSPACE_URL: &str = "https://acme.slack.com";
    pub const OTHER_OWNER: &str = "U1OWNER";
    pub const OTHER_TEAM: &str = "T1GLOBEX";
    pub const OTHER_WORKSPACE_URL: &str = "https://globex.slack.com";
    /// Stands for a method in calls and faults: the fetching of a file's contents.
    pub const DOWNLOAD: &str = "download";
    /// Calls a minute: the least that Slack promises for each method's tier.
    pub const RATE_LIMITS: &[(&str, usize)] = &[
        ("bots.info", 50),
        ("chat.update", 50),
        ("conversations.history", 50),
        ("conversations.info", 50),
        ("conversations.list", 20),
        ("conversations.replies", 50),
        ("files.info", 100),
        ("search.messages", 20),
        ("usergroups.list", 20),
        ("users.conversations", 50),
        ("users.info", 100),
    ];
    const THROTTLED_METHODS: [&str; 2] = ["conversations.history", "conversations.replies"];

    /// A workspace that has the owner and no channel.
    pub fn start() -> Self {
        Self::start_as(Team::default())
    }

    /// A second workspace, Globex, which takes the same tokens.
    pub fn start_other() -> Self {
        let (id, url) = (Self::OTHER_TEAM, Self::OTHER_WORKSPACE_URL);
        let owner = Self::OTHER_OWNER;
        Self::start_as(Team { id, name: "Globex", url, owner, self_dm: "D1SELF" })
    }

    fn start_as(team: Team) -> Self {
        let shared = Arc::new(Shared { state: Mutex::default(), release: watch::Sender::new(()) });
        let slack = Self { server: Mutex::new(http::Server::start(shared.clone())), shared };
        slack.state().workspace.team = team;
        slack.state().workspace.live.url = format!("ws://{}/link", lock(&slack.server).address());
        slack.add_user(team.owner, "Owner");
        slack.add_dm(team.self_dm, team.owner);
        slack
    }

    /// The value for `slack_api_url`.
    pub fn api_url(&self) -> String {
        format!("http://{}/api", lock(&self.server).address())
    }

    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.shared.state)
    }
}

/// Channels and people.
impl Slack {
    /// A public channel that the owner is in.
    pub fn add_channel(&self, id: &str, name: &str) {
        self.add_channel_raw(
            json!({"id": id, "name": name, "is_channel": true, "is_member": true}),
        );
    }

    pub fn add_dm(&self, id: &str, partner: &str) {
        self.add_channel_raw(json!({"id": id, "is_im": true, "user": partner}));
    }

    /// Adds or replaces a conversation object. `is_member`, `is_private`, `is_im`, `is_mpim` and
    /// `is_archived` take effect.
    pub fn add_channel_raw(&self, channel: Value) {
        let id = channel["id"].as_str().expect("a channel has an id").to_owned();
        self.state().workspace.channels.entry(id).or_default().info = channel;
    }

    pub fn invite_bot(&self, channel: &str) {
        self.state().workspace.channel(channel).has_bot = true;
    }

    pub fn add_user(&self, id: &str, name: &str) {
        let team = self.state().workspace.team.id;
        let profile = json!({"display_name": name, "real_name": name});
        let user = json!({"id": id, "team_id": team, "name": name.to_lowercase(),
            "real_name": name, "is_bot": false, "profile": profile});
        self.state().workspace.users.insert(id.into(), user);
    }

    /// Posts in the name of this id become `bot_message`s.
    pub fn add_bot(&self, id: &str, name: &str) {
        self.state().workspace.bots.insert(id.into(), json!({"id": id, "name": name}));
    }

    pub fn add_group(&self, id: &str, handle: &str, members: &[&str]) {
        let group = json!({"id": id, "handle": handle, "name": handle, "users": members});
        self.state().workspace.groups.push(group);
    }
}

/// What people do. Whatever posts gives the new message's `ts`.
impl Slack {
    pub fn post(&self, channel: &str, user: &str, text: &str) -> String {
        self.post_raw(channel, json!({"user": user, "text": text}))
    }

    pub fn post_at(&self, channel: &str, ts: &str, user: &str, text: &str) -> String {
        self.post_raw(channel, json!({"ts": ts, "user": user, "text": text}))
    }

    /// Any message object. Without a `ts` it is posted now; with a `thread_ts` it is a reply.
    pub fn post_raw(&self, channel: &str, message: Value) -> String {
        self.state().workspace.insert(channel, message)
    }

    pub fn reply(&self, channel: &str, parent: &str, user: &str, text: &str) -> String {
        self.post_raw(channel, json!({"thread_ts": parent, "user": user, "text": text}))
    }

    pub fn reply_at(
        &self,
        channel: &str,
        parent: &str,
        ts: &str,
        user: &str,
        text: &str,
    ) -> String {
        self.post_raw(channel, json!({"thread_ts": parent, "ts": ts, "user": user, "text": text}))
    }

    /// A reply that is also sent to the channel.
    pub fn broadcast(&self, channel: &str, parent: &str, user: &str, text: &str) -> String {
        let subtype = "thread_broadcast";
        let message = json!({"subtype": subtype, "thread_ts": parent, "user": user, "text": text});
        self.post_raw(channel, message)
    }

    /// Gives the file object, for the `files` of a message.
    pub fn upload(&self, id: &str, name: &str, mimetype: &str, bytes: &[u8]) -> Value {
        let url = format!("http://{}/files-pri/{id}", lock(&self.server).address());
        let info = json!({"id": id, "name": name, "title": name, "mimetype": mimetype,
            "mode": "hosted", "is_external": false, "size": bytes.len(), "url_private": url});
        let file = File { info: info.clone(), mimetype: mimetype.into(), bytes: bytes.into() };
        self.state().workspace.files.insert(id.into(), file);
        info
    }

    /// Changes what `files.info` says of a file, and not what is served.
    pub fn describe_file(&self, id: &str, field: &str, value: impl Into<Value>) {
        self.state().workspace.files.get_mut(id).expect("no such file").info[field] = value.into();
    }

    pub fn edit(&self, channel: &str, ts: &str, text: &str) {
        self.state().workspace.edit(channel, ts, text);
    }

    /// A parent with replies leaves a tombstone; any other message vanishes.
    pub fn delete(&self, channel: &str, ts: &str) {
        self.state().workspace.delete(channel, ts);
    }

    pub fn react(&self, channel: &str, ts: &str, user: &str, emoji: &str) {
        self.state().workspace.react(channel, ts, user, emoji);
    }
}

/// How Slack behaves.
impl Slack {
    /// Every call answers `token_expired` until [`Self::restore_login`].
    pub fn expire_login(&self) {
        self.state().workspace.login_expired = true;
    }

    pub fn restore_login(&self) {
        self.state().workspace.login_expired = false;
    }

    /// Moves Slack's clock on.
    pub fn let_pass(&self, span: Duration) {
        self.state().workspace.ahead += span.as_micros() as i64;
    }

    pub fn revoke_scope(&self, scope: &str) {
        self.state().workspace.revoked_scopes.push(scope.into());
    }

    /// Leaves out the `x-oauth-scopes` header, as a proxy may.
    pub fn hide_scopes(&self) {
        self.state().workspace.hides_scopes = true;
    }

    /// Further calls within a minute of Slack's clock get a 429 that says how long to wait.
    pub fn limit_rate(&self, method: &str, per_minute: usize) {
        self.state().workspace.limits.per_minute.insert(method.into(), per_minute);
    }

    /// Enforces [`Self::RATE_LIMITS`].
    pub fn limit_rates(&self) {
        for (method, per_minute) in Self::RATE_LIMITS {
            self.limit_rate(method, *per_minute);
        }
    }

    /// As for an app outside the Marketplace: history and replies each give one call a minute, of
    /// 15 messages.
    pub fn throttle(&self) {
        self.limit_rates();
        self.state().workspace.is_throttled = true;
        for method in Self::THROTTLED_METHODS {
            self.limit_rate(method, 1);
        }
    }

    /// Closes every connection and refuses new ones until [`Self::go_online`].
    pub fn go_offline(&self) {
        lock(&self.server).stop();
    }

    pub fn go_online(&self) {
        lock(&self.server).listen(self.shared.clone());
    }

    /// The most that a page of anything holds, whatever `limit` asks for.
    pub fn set_page_cap(&self, cap: usize) {
        self.state().workspace.page_cap = Some(cap);
    }

    pub fn set_paging(&self, paging: Paging) {
        self.state().workspace.paging = paging;
    }

    /// The next pages hold at most this many entries each, 0 included, and still lead on.
    pub fn shorten_pages(&self, sizes: &[usize]) {
        self.state().workspace.short_pages.extend(sizes);
    }

    /// Queues a fault for a method such as `conversations.history`.
    pub fn fail(&self, method: &str, fault: Fault) {
        self.state().faults.push(method, fault);
    }

    pub fn clear_faults(&self) {
        self.state().faults = faults::Queue::default();
    }

    /// Lets the calls that hang now go on.
    pub fn release(&self) {
        self.shared.release.send_replace(());
    }
}

/// What arrived.
impl Slack {
    pub fn calls(&self) -> Vec<Call> {
        self.state().calls.clone()
    }

    pub fn calls_to(&self, method: &str) -> Vec<Call> {
        self.state().calls.iter().filter(|call| call.method == method).cloned().collect()
    }

    /// How many calls a rate limit has turned away.
    pub fn calls_limited(&self) -> usize {
        self.state().workspace.limits.refused
    }

    pub fn clear_calls(&self) {
        self.state().calls.clear();
    }

    /// The `chat.postMessage` calls that took effect.
    pub fn posts(&self) -> Vec<Post> {
        self.state().workspace.posts.clone()
    }

    /// The same, as each reads now.
    pub fn posts_now(&self) -> Vec<Post> {
        let workspace = &self.state().workspace;
        let now = |post: &Post| {
            let message =
                workspace.channels[&post.channel].messages.get(&workspace::parse_ts(&post.ts)?)?;
            Some(Post { text: message["text"].as_str()?.into(), ..post.clone() })
        };
        workspace.posts.iter().filter_map(now).collect()
    }

    pub fn is_hanging(&self) -> bool {
        self.shared.release.receiver_count() > 0
    }

    /// Blocks until a call hangs. On a single-threaded runtime, poll [`Self::is_hanging`] instead.
    pub fn wait_for_hang(&self) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !self.is_hanging() {
            assert!(Instant::now() < deadline, "no call reached the fault that hangs");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}
