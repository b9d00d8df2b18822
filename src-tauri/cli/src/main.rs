//! `slack-radar`: the same ledger and engine as the app, with no window.

mod args;
mod commands;
mod output;
mod view;
mod when;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use radar_core::session::IN_A_SESSION;
use radar_core::{Code, Error, Result};
use tokio_util::sync::CancellationToken;

use crate::args::{Args, Command};
use crate::output::Output;

/// The exit status, which scripts rely on. A later one here is the more pressing.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Done = 0,
    Failed = 1,
    WrongUsage = 2,
    SignIn = 3,
}

impl Exit {
    fn of(code: Code) -> Self {
        match code {
            Code::BadRequest | Code::BadSetting => Self::WrongUsage,
            other => Self::of_finding(other),
        }
    }

    /// For what a command found out, where the command itself was used rightly.
    fn of_finding(code: Code) -> Self {
        if code == Code::SignedOut { Self::SignIn } else { Self::Failed }
    }
}

fn main() -> ExitCode {
    let exit = match Args::try_parse() {
        Ok(args) => {
            let out = Output { json: args.json };
            run(args, out).unwrap_or_else(|error| {
                out.error(&error);
                Exit::of(error.code)
            })
        }
        Err(error) => explain_usage(&error),
    };
    // To Claude Code, a hook's status 2 means "block the tool call".
    ExitCode::from(if is_hook() { exit.min(Exit::Failed) } else { exit } as u8)
}

/// Told without the parser, which gives no command when a flag is wrong.
fn is_hook() -> bool {
    let mut arguments = std::env::args_os().skip(1);
    let command = arguments.find(|word| word.to_str().is_some_and(Command::has_subcommand));
    command.is_some_and(|command| command == "hook")
}

fn run(args: Args, out: Output) -> Result<Exit> {
    if std::env::var_os(IN_A_SESSION).is_some() && !args.command.is_for_sessions() {
        return Err(Error::new(
            Code::NotAllowed,
            "A coding session may not use this command.",
            "Ask the owner, who can run it outside the session.",
        ));
    }
    if args.workspace.is_some() && !args.command.takes_workspace() {
        return Err(Error::new(
            Code::BadRequest,
            "--workspace means nothing to this command.",
            "Leave it out. It is for config, poll, needs, items, search, digest without \
             --deliver, stats, handover, channels, status, doctor, export and purge.",
        ));
    }
    // Before anything opens or makes the home folder.
    match &args.command {
        Command::Hook(hook) => return hook.run(),
        Command::Completions { shell } => return commands::manual::completions(*shell),
        Command::Man { folder } => return commands::manual::pages(folder),
        _ => {}
    }
    // Two workers, so that signals are still heard while one waits on a pipe or a terminal.
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(2)
        .enable_all()
        .build()
        .map_err(|error| cannot_start(&error))?;
    let exit = runtime.block_on(async {
        let stop = stop_on_signal().map_err(|error| cannot_start(&error))?;
        commands::run(args, out, stop).await
    });
    // A thread may still be waiting for standard input, or for the keychain's prompt.
    runtime.shutdown_background();
    exit
}

/// Cancelled by Ctrl-C, SIGTERM or, on Windows, the console closing.
fn stop_on_signal() -> std::io::Result<CancellationToken> {
    #[cfg(unix)]
    let (mut interrupt, mut terminate) = {
        use tokio::signal::unix::{SignalKind, signal};
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?)
    };
    #[cfg(windows)]
    let (mut interrupt, mut terminate) =
        (tokio::signal::windows::ctrl_c()?, tokio::signal::windows::ctrl_close()?);

    let stop = CancellationToken::new();
    let trigger = stop.clone();
    tokio::spawn(async move {
        tokio::select! {
            _ = interrupt.recv() => trigger.cancel(),
            _ = terminate.recv() => trigger.cancel(),
        }
    });
    Ok(stop)
}

fn cannot_start(cause: &std::io::Error) -> Error {
    Error::new(Code::Busy, format!("Cannot start: {cause}."), "Close some programs and try again.")
}

fn explain_usage(error: &clap::Error) -> Exit {
    if !error.use_stderr() {
        // --help and --version, where a closed pipe is no failure.
        let _ = error.print();
        return Exit::Done;
    }
    // The text quotes arguments, and one of them may be a token in the wrong place.
    let text: String = radar_core::redact::redact(&error.render().to_string()).into();
    if std::env::args_os().any(|argument| argument == "--json") {
        let cause = text.split("\n\n").next().unwrap_or(&text).trim_start_matches("error: ");
        let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
        let error = Error::new(Code::BadRequest, cause, "See `slack-radar --help`.");
        Output { json: true }.error(&error);
    } else {
        output::to_stderr(text.trim_end());
    }
    Exit::WrongUsage
}
