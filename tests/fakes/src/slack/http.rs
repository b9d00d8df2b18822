//! Puts the workspace on a loopback port, with the queued faults in between.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::thread::JoinHandle;

use axum::extract::{Form, Path, State};
use axum::http::{HeaderMap, StatusCode};
use axum::response::{AppendHeaders, Html, IntoResponse, Response};
use axum::serve::ListenerExt;
use axum::{Json, Router, routing};
use serde_json::json;
use tokio::net::TcpSocket;
use tokio::sync::oneshot;

use super::faults::Effect;
use super::workspace::Workspace;
use super::{Call, Fault, Shared, Slack, lock};

pub(super) struct Server {
    address: SocketAddr,
    /// Keeps the port ours while nothing listens on it.
    bound: Option<TcpSocket>,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    pub fn start(shared: Arc<Shared>) -> Self {
        let socket = bind((Ipv4Addr::LOCALHOST, 0).into());
        let address = socket.local_addr().expect("a bound socket has an address");
        let mut server = Self { address, bound: Some(socket), running: None };
        server.listen(shared);
        server
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn listen(&mut self, shared: Arc<Shared>) {
        let Some(socket) = self.bound.take() else { return };
        let (stop, stopped) = oneshot::channel();
        let (ready, is_ready) = std::sync::mpsc::channel();
        let thread = std::thread::spawn(move || {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
            runtime.expect("a runtime").block_on(async {
                let listener = socket.listen(128).expect("listening on loopback");
                let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
                let app = Router::new().route("/api/{method}", routing::any(serve));
                let app = app.route("/files-pri/{file}", routing::get(download));
                let app = app.route("/link", routing::get(super::socket::link));
                tokio::spawn(axum::serve(listener, app.with_state(shared)).into_future());
                let _ = ready.send(());
                let _ = stopped.await;
            });
        });
        is_ready.recv().expect("the fake Slack starts");
        self.running = Some((stop, thread));
    }

    pub fn stop(&mut self) {
        if self.end_thread() {
            self.bound = Some(bind(self.address));
        }
    }

    fn end_thread(&mut self) -> bool {
        let Some((stop, thread)) = self.running.take() else { return false };
        drop(stop);
        thread.join().is_ok()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.end_thread();
    }
}

fn bind(address: SocketAddr) -> TcpSocket {
    let socket = TcpSocket::new_v4().expect("a socket");
    socket.set_reuseaddr(true).expect("a reusable address");
    // A child that another test is starting holds a copy of the old listener until its exec.
    for _ in 0..200 {
        if socket.bind(address).is_ok() {
            return socket;
        }
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    panic!("{address} cannot be bound");
}

async fn serve(
    State(shared): State<Arc<Shared>>,
    Path(method): Path<String>,
    headers: HeaderMap,
    Form(params): Form<BTreeMap<String, String>>,
) -> Response {
    receive(&shared, method, params, &headers, |workspace, call| {
        let answer = Json(workspace.answer(call));
        let scopes = ("x-oauth-scopes", workspace.scopes().join(","));
        (AppendHeaders((!workspace.hides_scopes).then_some(scopes)), answer).into_response()
    })
    .await
}

/// Whoever may not have the file gets a page to sign in on, with status 200.
async fn download(
    State(shared): State<Arc<Shared>>,
    Path(id): Path<String>,
    headers: HeaderMap,
) -> Response {
    let params = [("file".into(), id.clone())].into();
    receive(&shared, Slack::DOWNLOAD.into(), params, &headers, |workspace, call| {
        if workspace.admit(call).and_then(|()| workspace.need("files:read")).is_err() {
            return Html("<!DOCTYPE html><title>Sign in</title>").into_response();
        }
        let Some(file) = workspace.files.get(&id) else {
            return StatusCode::NOT_FOUND.into_response();
        };
        ([("content-type", file.mimetype.clone())], file.bytes.clone()).into_response()
    })
    .await
}

async fn receive(
    shared: &Shared,
    method: String,
    params: BTreeMap<String, String>,
    headers: &HeaderMap,
    answer: impl Fn(&mut Workspace, &Call) -> Response,
) -> Response {
    let header = |name: &str| headers.get(name).and_then(|value| value.to_str().ok());
    let bearer = header("authorization").and_then(|value| value.strip_prefix("Bearer "));
    let token = bearer.map(String::from).or_else(|| params.get("token").cloned());
    let call = Call { method, params, token, cookie: header("cookie").map(String::from) };
    let answer = || answer(&mut lock(&shared.state).workspace, &call);

    let struck = {
        let mut state = lock(&shared.state);
        state.calls.push(call.clone());
        let now = state.workspace.now();
        match state.workspace.limits.refuse(&call.method, now) {
            Some(seconds) => Some((Fault::rate_limit(seconds).effect, false)),
            None => state.faults.strike(&call),
        }
    };
    let Some((effect, after_effect)) = struck else { return answer() };
    let answered = after_effect.then(answer);
    match effect {
        Effect::Error(code) => Json(json!({"ok": false, "error": code})).into_response(),
        Effect::Answer { status, header, body } => {
            let status = StatusCode::from_u16(status).expect("an HTTP status");
            (status, AppendHeaders(header), body).into_response()
        }
        Effect::Hang => {
            let _ = shared.release.subscribe().changed().await;
            answered.unwrap_or_else(answer)
        }
        // Unwinding ends the connection's task, which closes its socket. This way prints nothing.
        Effect::Disconnect => std::panic::resume_unwind(Box::new(())),
    }
}
