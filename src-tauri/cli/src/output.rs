//! All that is printed passes through here, so no Slack text can steer the terminal.

use std::io::{ErrorKind, IsTerminal, Write};
use std::ops::ControlFlow;

use radar_core::api::inert;
use radar_core::{Code, Error, Result};
use serde::Serialize;
use serde_json::json;

#[derive(Clone, Copy)]
pub struct Output {
    pub json: bool,
}

impl Output {
    /// For commands whose result is JSON wherever a program may be reading it.
    pub fn json_unless_terminal(self) -> Self {
        Self { json: self.json || !std::io::stdout().is_terminal() }
    }

    pub fn result<Value: Serialize>(
        self,
        value: &Value,
        view: impl FnOnce(&Value) -> String,
    ) -> Result<()> {
        let text = if self.json { json_line(value)? } else { inert(view(value).trim_end()) + "\n" };
        // With no reader left, the exit status still tells how the command went.
        to_stdout(text.as_bytes()).map(drop)
    }

    /// The next words of a text whose end `result` prints.
    pub fn piece(self, text: &str) -> Result<()> {
        to_stdout(inert(text).as_bytes()).map(drop)
    }

    pub fn error(self, error: &Error) {
        self.report("error", error);
    }

    pub fn warning(self, error: &Error) {
        self.report("warning", error);
    }

    pub fn progress(self, text: &str) {
        if self.json {
            to_stderr(&json!({"progress": text}).to_string());
        } else {
            to_stderr(text);
        }
    }

    fn report(self, level: &str, error: &Error) {
        if self.json {
            to_stderr(&json!({level: error}).to_string());
        } else {
            to_stderr(&format!("{level}: {}\nhint: {}", error.message, error.hint));
        }
    }
}

/// Breaks once the reader has gone, as `head` does.
pub fn to_stdout(bytes: &[u8]) -> Result<ControlFlow<()>> {
    let mut stdout = std::io::stdout().lock();
    match stdout.write_all(bytes).and_then(|()| stdout.flush()) {
        Ok(()) => Ok(ControlFlow::Continue(())),
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(ControlFlow::Break(())),
        Err(error) => Err(cannot_write(error)),
    }
}

pub fn to_stderr(line: &str) {
    // There is nowhere left to report that this failed.
    let _ = std::io::stderr().write_all((inert(line) + "\n").as_bytes());
}

pub fn json_line(value: &impl Serialize) -> Result<String> {
    radar_core::api::json_line(value).map_err(cannot_write)
}

fn cannot_write(cause: impl std::fmt::Display) -> Error {
    Error::new(
        Code::Disk,
        format!("Cannot write the result: {cause}."),
        "Check where standard output leads, and that the disk has room.",
    )
}
