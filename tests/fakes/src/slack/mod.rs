//! The loopback Slack, and the controls that a test has over it.

mod faults;
mod for_servers;
mod http;
mod methods;
mod workspace;

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::sync::watch;

pub use faults::Fault;
pub use workspace::{Paging, Post};

use workspace::{Workspace, format_ts, now_micros};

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
    /// The one token that it accepts. Made up, and split so that no scanner takes it for real.
    pub const TOKEN: &str = concat!("xoxp", "-1111111111-2222222222-3333333333-madeupfortests");
    /// The token's user.
    pub const OWNER: &str = "U0OWNER";
    pub const OWNER_LOGIN: &str = "owner";
    /// Where a post to the owner's own id lands.
    pub const SELF_DM: &str = "D0SELF";
    pub const TEAM: &str = "T0ACME";
    pub const WORKSPACE_URL: &str = "https://acme.slack.com";

    /// A workspace that has the owner and no channel.
    pub fn start() -> Self {
        let shared = Arc::new(Shared { state: Mutex::default(), release: watch::Sender::new(()) });
        let slack = Self { server: Mutex::new(http::Server::start(shared.clone())), shared };
        slack.add_user(Self::OWNER, "Owner");
        slack.add_dm(Self::SELF_DM, Self::OWNER);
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

    pub fn add_user(&self, id: &str, name: &str) {
        let profile = json!({"display_name": name, "real_name": name});
        let user = json!({"id": id, "team_id": Self::TEAM, "name": name.to_lowercase(),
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

    pub fn clear_calls(&self) {
        self.state().calls.clear();
    }

    /// The `chat.postMessage` calls that took effect.
    pub fn posts(&self) -> Vec<Post> {
        self.state().workspace.posts.clone()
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
