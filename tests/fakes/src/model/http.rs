//! Puts the script on a loopback port, behind each wire.

use std::convert::Infallible;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode, Uri};
use axum::response::{AppendHeaders, IntoResponse, Response};
use axum::{Json, Router};
use futures_util::{StreamExt, stream};
use serde_json::Value;

use super::{Reply, Request, Shared, anthropic, gemini, lock, openai};
use crate::loopback::Server;

/// One vendor's way to ask and to answer.
pub(super) trait Wire: Sync {
    /// Fills in the rest from the path, the headers and the body.
    fn read(&self, request: &mut Request);

    fn whole(&self, request: &Request, reply: &Reply) -> Value;

    /// Server-sent events: those up to the end of the text, where a reply may hang, and the rest.
    fn stream(&self, request: &Request, reply: &Reply) -> (Vec<String>, Vec<String>);

    fn error(&self, status: u16, message: &str) -> Value;
}

fn wire(path: &str) -> Option<&'static dyn Wire> {
    match path {
        _ if path.ends_with("/messages") => Some(&anthropic::Anthropic),
        _ if path.ends_with("/chat/completions") => Some(&openai::OpenAi),
        _ if path.to_lowercase().ends_with("generatecontent") => Some(&gemini::Gemini),
        _ => None,
    }
}

pub(super) fn start(shared: Arc<Shared>) -> Server {
    let app = Router::new().fallback(serve).layer(DefaultBodyLimit::disable());
    Server::start(app.with_state(shared))
}

async fn serve(
    State(shared): State<Arc<Shared>>,
    uri: Uri,
    headers: HeaderMap,
    body: Bytes,
) -> Response {
    let (Some(wire), Ok(body)) = (wire(uri.path()), serde_json::from_slice(&body)) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let headers = headers.iter();
    let headers =
        headers.map(|(name, value)| (name.to_string(), value.to_str().unwrap_or("").into()));
    let mut request =
        Request { path: uri.to_string(), headers: headers.collect(), body, ..Request::default() };
    wire.read(&mut request);
    lock(&shared.requests).push(request.clone());
    let reply = lock(&shared.script)(&request);

    let mut release = reply.hangs.then(|| shared.release.subscribe());
    let hangs_midway = request.is_streamed && !reply.chunks.is_empty();
    if let Some(mut release) = release.take_if(|_| !hangs_midway) {
        let _ = release.changed().await;
    }
    if let Some(failure) = &reply.failure {
        let status = StatusCode::from_u16(failure.status).expect("an HTTP status");
        let body = match failure.is_raw {
            true => failure.text.clone(),
            false => wire.error(failure.status, &failure.text).to_string(),
        };
        let kind = [("content-type", "application/json")];
        return (status, kind, AppendHeaders(reply.headers.clone()), body).into_response();
    }
    if !request.is_streamed {
        return Json(wire.whole(&request, &reply)).into_response();
    }
    let (first, rest) = wire.stream(&request, &reply);
    let rest = stream::once(async move {
        if let Some(mut release) = release {
            let _ = release.changed().await;
        }
        rest.concat()
    });
    let events = stream::iter(first).chain(rest).map(Ok::<_, Infallible>);
    ([("content-type", "text/event-stream")], Body::from_stream(events)).into_response()
}
