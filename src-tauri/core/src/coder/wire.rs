//! Lines of JSON to and from a running agent.

use std::time::Duration;

use secrecy::SecretString;
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};

use super::cards::Cards;
use crate::child::{Process, quote};
use crate::error::{Code, Error, Result};
use crate::session::Answer;

/// A build may say nothing for a long time. Waiting for the owner does not count.
pub const LONGEST_SILENCE: Duration = Duration::from_secs(30 * 60);
pub const MOST_LINE_BYTES: usize = 32 << 20;
pub const RESUME: &str =
    "Resume the session. If it goes on, see that the agent works in a terminal.";

pub struct Wire {
    /// None once its output has ended.
    process: Option<Process>,
    output: BufReader<ChildStdout>,
    /// What has arrived of the next line.
    line: Vec<u8>,
    outbox: UnboundedSender<Value>,
    secrets: Vec<SecretString>,
}

pub enum Next<T> {
    Message(Value),
    Answered(Value, T, Answer),
}

impl Wire {
    pub fn new(mut process: Process, secrets: Vec<SecretString>) -> Self {
        let (stdout, stdin) = process.pipes().expect("a new process has its pipes");
        let (outbox, queued) = unbounded_channel();
        // Beside the reading, since either end may fill its pipe.
        tokio::spawn(write(stdin, queued));
        let output = BufReader::new(stdout);
        Self { process: Some(process), output, line: Vec::new(), outbox, secrets }
    }

    /// A failure to write shows on the other side, as an end or as silence.
    pub fn send(&self, message: Value) {
        let _ = self.outbox.send(message);
    }

    pub fn quote(&self, said: &str) -> String {
        quote(said, &self.secrets)
    }

    /// Whichever comes first.
    pub async fn next<T>(&mut self, cards: &mut Cards<'_, T>) -> Result<Next<T>> {
        let is_waiting = !cards.is_empty();
        let message = tokio::select! {
            biased;
            (id, about, answer) = cards.answered() => return Ok(Next::Answered(id, about, answer)),
            message = self.read() => message?,
            () = tokio::time::sleep(LONGEST_SILENCE), if !is_waiting => return Err(went_silent()),
        };
        match message {
            Some(message) => Ok(Next::Message(message)),
            None => Err(self.ended().await),
        }
    }

    /// Where no card can be open yet.
    pub async fn message(&mut self) -> Result<Value> {
        match self.read().await? {
            Some(message) => Ok(message),
            None => Err(self.ended().await),
        }
    }

    /// None once its output ends. Dropping this future loses nothing.
    async fn read(&mut self) -> Result<Option<Value>> {
        loop {
            let room = (MOST_LINE_BYTES + 1).saturating_sub(self.line.len()) as u64;
            let read = (&mut self.output).take(room).read_until(b'\n', &mut self.line).await;
            if self.line.len() > MOST_LINE_BYTES {
                // Skipping it could leave a request unanswered for good.
                let cause = format!("The agent sent a message over {} MB.", MOST_LINE_BYTES >> 20);
                return Err(Error::new(Code::ModelFailed, cause, RESUME));
            }
            if !read.is_ok_and(|bytes| bytes > 0) {
                return Ok(None);
            }
            // A launcher may print lines of its own, and a sign of life is no progress.
            match serde_json::from_slice::<Value>(&std::mem::take(&mut self.line)) {
                Ok(message) if message.is_object() && message["type"] != "keep_alive" => {
                    return Ok(Some(message));
                }
                _ => {}
            }
        }
    }

    async fn ended(&mut self) -> Error {
        let stderr = match self.process.take() {
            Some(process) => process.end().await,
            None => String::new(),
        };
        // An agent logs as it works, so the cause is at the end.
        let lines: Vec<_> = stderr.lines().collect();
        let said = self.quote(&lines[lines.len().saturating_sub(5)..].join("\n"));
        Error::new(Code::ModelFailed, format!("The agent ended unexpectedly: {said}."), RESUME)
    }
}

async fn write(mut stdin: ChildStdin, mut queued: UnboundedReceiver<Value>) {
    while let Some(message) = queued.recv().await {
        let _ = stdin.write_all(format!("{message}\n").as_bytes()).await;
        let _ = stdin.flush().await;
    }
    // An agent that finds its input closed before it is ended tells its model of that.
    tokio::time::sleep(Duration::from_secs(5)).await;
}

fn went_silent() -> Error {
    let minutes = LONGEST_SILENCE.as_secs() / 60;
    let cause = format!("The agent was silent for {minutes} minutes, so it was ended.");
    Error::new(Code::Offline, cause, RESUME)
}
