//! A loopback model. One script serves every wire, and so every runtime.

mod anthropic;
mod coding;
mod gemini;
mod http;
mod json;
mod openai;
mod reply;
mod request;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::watch;

use crate::loopback::Server;
pub use reply::Reply;
pub use request::{Request, ToolCall};

type Script = Box<dyn FnMut(&Request) -> Reply + Send>;

/// Answers each request with what its script returns.
///
/// ```
/// use radar_fakes::{Model, Reply};
///
/// let model = Model::start(|request| match request.result_of("read") {
///     None => Reply::call("read", serde_json::json!({})),
///     Some(items) => Reply::text(format!("I read {items}.")),
/// });
/// assert!(model.requests().is_empty()); // model_api_url = model.url()
/// ```
pub struct Model {
    shared: Arc<Shared>,
    server: Server,
}

struct Shared {
    script: Mutex<Script>,
    requests: Mutex<Vec<Request>>,
    /// Hanging replies are its receivers.
    release: watch::Sender<()>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Model {
    /// A value for `model_api_key`. Any other is taken too.
    pub const KEY: &str = "a-made-up-model-key";

    pub fn start(script: impl FnMut(&Request) -> Reply + Send + 'static) -> Self {
        let shared = Arc::new(Shared {
            script: Mutex::new(Box::new(script)),
            requests: Mutex::default(),
            release: watch::Sender::new(()),
        });
        Self { server: http::start(shared.clone()), shared }
    }

    /// Gives these in turn, and the last from then on.
    pub fn replying(replies: impl IntoIterator<Item = Reply>) -> Self {
        let mut replies: Vec<_> = replies.into_iter().collect();
        Self::start(move |_| if replies.len() > 1 { replies.remove(0) } else { replies[0].clone() })
    }

    /// Replaces the script.
    pub fn script(&self, script: impl FnMut(&Request) -> Reply + Send + 'static) {
        *lock(&self.shared.script) = Box::new(script);
    }

    /// With no path.
    pub fn url(&self) -> String {
        format!("http://{}", self.server.address)
    }

    /// All that arrived, whatever became of them.
    pub fn requests(&self) -> Vec<Request> {
        lock(&self.shared.requests).clone()
    }

    /// Whether any request held this text, anywhere.
    pub fn has_seen(&self, text: &str) -> bool {
        lock(&self.shared.requests).iter().any(|request| request.contains(text))
    }

    /// Whether a client is waiting on a reply that hangs.
    pub fn is_hanging(&self) -> bool {
        self.shared.release.receiver_count() > 0
    }

    /// Lets the replies that hang now go on to their end.
    pub fn release(&self) {
        self.shared.release.send_replace(());
    }
}
