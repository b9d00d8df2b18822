//! Our own loop over a model's API.

mod answer;
mod extras;
mod failure;
mod response;
mod server;
mod spend;
#[cfg(test)]
mod tests;
mod work;

use async_trait::async_trait;
use serde_json::Value;

use self::response::Session;
use self::server::Server;
use self::work::Conversation;
use super::{Progress, Runtime, Task, Toolbox};
use crate::error::{Code, Error, Result};
use crate::settings::{Crew, Model};
use crate::view::Destination;

pub fn runtime(crew: &Crew) -> Result<Box<dyn Runtime>> {
    let servers = models(crew).map(Server::new).collect::<Result<_>>()?;
    Ok(Box::new(Api { servers }))
}

/// Leaves out a model that the settings do not name in full, since nothing can be sent to it.
pub fn destinations(crew: &Crew) -> Vec<Destination> {
    models(crew).flat_map(Server::new).map(|server| server.destination()).collect()
}

fn models(crew: &Crew) -> impl Iterator<Item = &Model> {
    std::iter::once(&crew.model).chain(&crew.fallbacks)
}

struct Api {
    /// The owner's model, then its fallbacks.
    servers: Vec<Server>,
}

#[async_trait]
impl Runtime for Api {
    async fn work(&self, task: &Task<'_>, tools: &dyn Toolbox) -> Result<String> {
        let (mut session, mut failures) = (Session::new(task), Vec::new());
        let mut conversation = Conversation::new(task, tools);
        for server in self.servers.iter().filter(|server| server.calls_tools()) {
            announce(server, &failures, task);
            match conversation.carry_on(server, &mut session).await {
                Err(error) if error.code != Code::RunLimit => failures.push(error),
                outcome => return outcome,
            }
            conversation.hand_over();
        }
        // Such a model can still do what `answer` asks, and this code tells the caller so.
        if let Some(server) = self.servers.iter().find(|server| !server.calls_tools()) {
            failures.retain(|error| error.code != Code::NoTools);
            failures.push(failure::no_tools(server));
        }
        Err(as_one(failures))
    }

    async fn answer(&self, task: &Task<'_>, schema: &Value) -> Result<Value> {
        let (mut session, mut failures) = (Session::new(task), Vec::new());
        for server in &self.servers {
            announce(server, &failures, task);
            match answer::ask(server, &mut session, schema).await {
                Err(error) if error.code != Code::RunLimit => failures.push(error),
                outcome => return outcome,
            }
        }
        Err(as_one(failures))
    }

    fn calls_tools(&self) -> bool {
        self.servers.first().is_some_and(Server::calls_tools)
    }

    /// Any fallback may be given the same prompt.
    fn batch_size(&self) -> usize {
        self.servers.iter().map(Server::batch_size).min().unwrap_or(1)
    }
}

fn announce(server: &Server, failures: &[Error], task: &Task<'_>) {
    if !failures.is_empty() {
        let warning = format!("{} Turned to {}.", causes(failures), server.model);
        (task.report)(Progress::Warning(warning));
    }
    (task.report)(Progress::Model(server.model.clone()));
}

/// Names every cause, under the code of the failure that is the most likely to be got past.
fn as_one(failures: Vec<Error>) -> Error {
    let message = causes(&failures);
    let rank = |error: &Error| match error.code {
        Code::NoTools => 0,
        Code::RateLimited | Code::Offline | Code::ModelFailed => 1,
        _ => 2,
    };
    Error { message, ..failures.into_iter().min_by_key(rank).expect("there is a first model") }
}

fn causes(failures: &[Error]) -> String {
    failures.iter().map(|error| error.message.as_str()).collect::<Vec<_>>().join(" ")
}
