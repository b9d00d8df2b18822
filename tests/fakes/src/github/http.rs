//! Puts the API on a socket, with the fault in between.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::extract::{self, Query};
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::json;
use tokio::net::UnixListener;
use tokio::sync::oneshot;

use super::{GitHub, GitHubFault, GitHubRequest, State, api, lock, pulls};

/// Its thread ends when it is dropped.
pub(super) struct Server {
    _stop: oneshot::Sender<()>,
}

impl Server {
    pub fn start(socket: &Path, state: Arc<Mutex<State>>) -> Self {
        let listener = std::os::unix::net::UnixListener::bind(socket).expect("a socket");
        listener.set_nonblocking(true).expect("a socket that does not block");
        let (stop, stopped) = oneshot::channel();
        std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime.expect("a runtime").block_on(async {
                let listener = UnixListener::from_std(listener).expect("a listener");
                let app = Router::new().fallback(serve).with_state(state);
                tokio::spawn(axum::serve(listener, app).into_future());
                let _ = stopped.await;
            });
        });
        Self { _stop: stop }
    }
}

async fn serve(
    extract::State(state): extract::State<Arc<Mutex<State>>>,
    method: Method,
    uri: Uri,
    headers: HeaderMap,
    Query(params): Query<BTreeMap<String, String>>,
    sent: String,
) -> Response {
    let header = |name: &str| headers.get(name).and_then(|it| it.to_str().ok()).unwrap_or_default();
    let request = GitHubRequest {
        method: method.to_string(),
        host: header("host").into(),
        path: uri.path().into(),
        query: params.get("q").cloned(),
    };
    lock(&state).requests.push(request.clone());
    while matches!(lock(&state).fault, Some(GitHubFault::Hang)) {
        tokio::time::sleep(Duration::from_millis(10)).await;
    }
    let is_known = header("authorization").split(' ').nth(1) == Some(GitHub::TOKEN);
    let fault = lock(&state).fault.or((!is_known).then_some(GitHubFault::BadCredentials));
    let says = |code, message: &str| (status(code), Json(json!({"message": message})));
    match fault {
        None | Some(GitHubFault::Hang) => {
            let per_page = params.get("per_page").and_then(|it| it.parse().ok()).unwrap_or(30);
            let (mut state, sent) = (lock(&state), serde_json::from_str(&sent).unwrap_or_default());
            let (code, body) = pulls::answer(&mut state, &request, &params, &sent)
                .unwrap_or_else(|| api::answer(&state, &request, per_page));
            (status(code), Json(body)).into_response()
        }
        Some(GitHubFault::BadCredentials) => says(401, "Bad credentials").into_response(),
        Some(GitHubFault::RateLimit { seconds }) => {
            let reset = (chrono::Utc::now().timestamp() + i64::from(seconds)).to_string();
            let headers = [("x-ratelimit-remaining", "0"), ("x-ratelimit-reset", &reset)];
            (headers, says(403, "API rate limit exceeded for user ID 1.")).into_response()
        }
        Some(GitHubFault::SecondaryRateLimit) => {
            says(403, "You have exceeded a secondary rate limit.").into_response()
        }
        Some(GitHubFault::Answer(code, body)) => (status(code), body).into_response(),
        // Unwinding ends the connection's task, which closes its socket. This way prints nothing.
        Some(GitHubFault::Disconnect) => std::panic::resume_unwind(Box::new(())),
    }
}

fn status(code: u16) -> StatusCode {
    StatusCode::from_u16(code).expect("an HTTP status")
}
