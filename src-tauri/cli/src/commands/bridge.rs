//! `bridge`: lets the window run in a browser on the real core. Debug builds only.
//!
//! In: `{"id", "name", "request"}`. Out: `{"id", "ok"}`, `{"id", "error"}` and `{"event"}`.

use radar_core::api::Event;
use radar_core::{Code, Error, Radar, Result};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::sync::broadcast::error::RecvError;
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::Cli;
use crate::Exit;
use crate::output::{json_line, to_stdout};

impl Cli {
    pub(super) async fn bridge(self, stop: CancellationToken) -> Result<Exit> {
        let mut events = self.radar.events();
        let serving = async {
            let _stop_the_engine = stop.drop_guard_ref();
            let mut lines = BufReader::new(tokio::io::stdin()).lines();
            let mut calls = JoinSet::new();
            let mut is_open = true;
            // Calls that came before the end of the input are still answered.
            while is_open || !calls.is_empty() {
                let message = tokio::select! {
                    line = lines.next_line(), if is_open => {
                        match line {
                            Ok(Some(line)) if line.trim().is_empty() => {}
                            Ok(Some(line)) => drop(calls.spawn(answer(self.radar.clone(), line))),
                            Ok(None) | Err(_) => is_open = false,
                        }
                        continue;
                    }
                    Some(answer) = calls.join_next() => match answer {
                        Ok(answer) => answer,
                        Err(panic) => std::panic::resume_unwind(panic.into_panic()),
                    },
                    event = events.recv() => match event {
                        Ok(event) => json!({"event": event}),
                        Err(RecvError::Lagged(_)) => json!({"event": Event::Changed}),
                        Err(RecvError::Closed) => break,
                    },
                    () = stop.cancelled() => break,
                };
                if to_stdout(json_line(&message)?.as_bytes())?.is_break() {
                    break;
                }
            }
            Ok(Exit::Done)
        };
        tokio::join!(self.radar.run(stop.clone()), serving).1
    }
}

async fn answer(radar: Radar, line: String) -> Value {
    let mut call: Value = serde_json::from_str(&line).unwrap_or_default();
    let request = call.get_mut("request").map(Value::take).unwrap_or_default();
    let outcome = match call["name"].as_str() {
        Some(name) => radar.dispatch(name, request).await,
        None => Err(Error::new(
            Code::BadRequest,
            "That line is not a call.",
            "Send one JSON object a line, with id, name and request.",
        )),
    };
    match outcome {
        Ok(value) => json!({"id": call["id"], "ok": value}),
        Err(error) => json!({"id": call["id"], "error": error}),
    }
}
