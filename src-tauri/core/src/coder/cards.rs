//! The asks that wait for the host, while the agent's output goes on being read.

use std::future::poll_fn;
use std::task::Poll;

use futures_util::future::BoxFuture;
use serde_json::Value;

use super::{Ask, Host};
use crate::session::Answer;

/// `T` is what a driver needs in order to pass the answer on.
pub struct Cards<'a, T> {
    host: &'a dyn Host,
    open: Vec<(Value, T, BoxFuture<'a, Answer>)>,
}

impl<'a, T> Cards<'a, T> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, open: Vec::new() }
    }

    /// Under the id of the agent's request.
    pub fn open(&mut self, id: Value, about: T, ask: Ask) {
        self.open.push((id, about, self.host.ask(ask)));
    }

    pub fn is_empty(&self) -> bool {
        self.open.is_empty()
    }

    pub fn withdraw(&mut self, id: &Value) -> Option<T> {
        let at = self.open.iter().position(|(open, ..)| open == id)?;
        Some(self.open.remove(at).1)
    }

    pub fn withdraw_all(&mut self) -> Vec<(Value, T)> {
        self.open.drain(..).map(|(id, about, _)| (id, about)).collect()
    }

    /// Dropping this future loses nothing.
    pub async fn answered(&mut self) -> (Value, T, Answer) {
        poll_fn(|context| {
            for at in 0..self.open.len() {
                if let Poll::Ready(answer) = self.open[at].2.as_mut().poll(context) {
                    let (id, about, _) = self.open.remove(at);
                    return Poll::Ready((id, about, answer));
                }
            }
            Poll::Pending
        })
        .await
    }
}
