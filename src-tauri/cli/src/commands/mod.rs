//! From a command to the calls that carry it out.

mod act;
#[cfg(debug_assertions)]
mod bridge;
mod chat;
mod config;
mod crew;
mod data;
mod engine;
mod eval;
mod fetch;
mod grants;
mod health;
pub mod hook;
pub mod manual;
mod preset;
mod read;
mod repeats;
mod runs;
mod send;
mod sessions;
mod triage;
mod watches;
mod workspaces;

use std::io::{IsTerminal, Read};
use std::time::Duration;

use radar_core::api::{Filter, LabelRequest, Overview, State, WorkspaceRequest};
use radar_core::home::Home;
use radar_core::item::Action;
use radar_core::vault::KeySource;
use radar_core::{Code, Error, Radar, Result};
use tokio_util::sync::CancellationToken;

use crate::Exit;
use crate::args::{Args, Chat, Command, Config, Workspaces};
use crate::output::Output;

/// Far above any setting or reply.
const MAX_INPUT_BYTES: u64 = 1 << 20;
const RUN_IT_AGAIN: &str = "Nothing stored is lost. Run it again.";

/// What every command works with.
#[derive(Clone)]
struct Cli {
    radar: Radar,
    out: Output,
    uses_keychain: bool,
    workspace: Option<String>,
}

pub async fn run(args: Args, out: Output, stop: CancellationToken) -> Result<Exit> {
    let Args { command, workspace, .. } = args;
    let home = Home::locate()?;
    radar_core::api::start_logging(&home);
    let key = KeySource::from_env();
    let uses_keychain = matches!(key, KeySource::Keychain);
    let command = match command {
        // These must also work where the ledger does not open.
        Command::Doctor { bundle } => {
            let request = WorkspaceRequest { workspace };
            return health::doctor(home, key, request, bundle, out, &stop).await;
        }
        Command::Restore { path, .. } => {
            return until(&stop, RUN_IT_AGAIN, data::restore(home, key, path, out)).await;
        }
        // These two must never wait for the keychain.
        Command::Mcp => {
            stop.run_until_cancelled(radar_core::mcp::serve(&home)).await.transpose()?;
            return Ok(Exit::Done);
        }
        Command::Eval(eval) if eval.model_runtime().is_none() => {
            return eval::run(eval.request(&home), out, &stop).await;
        }
        other => other,
    };
    let radar = Radar::open(home.clone(), key)?;
    // `status` and `needs` tell of it among the other problems.
    let tells = matches!(command, Command::Status | Command::Needs);
    radar.ledger_warning()?.iter().filter(|_| !tells).for_each(|warning| out.warning(warning));
    let cli = Cli { radar: radar.clone(), out, uses_keychain, workspace };
    let exit = match command {
        Command::Run => cli.run_engine(stop).await,
        #[cfg(debug_assertions)]
        Command::Bridge => cli.bridge(stop).await,
        Command::Send { .. } => {
            let hint = "The reply may have been posted: look at the thread before you send again.";
            until(&stop, hint, cli.carry_out(command)).await
        }
        Command::Eval(eval) => cli.eval_model(eval, &home, &stop).await,
        Command::Investigate { .. } | Command::AskLead { .. } | Command::Reanalyze { .. } => {
            cli.ask_crew(command, &stop).await
        }
        Command::Chat(Chat { text, key, history: false, clear: false }) => {
            cli.chat(text.join(" "), key, &stop).await
        }
        Command::Why { key } => cli.chat(String::new(), Some(key), &stop).await,
        _ => until(&stop, RUN_IT_AGAIN, cli.carry_out(command)).await,
    };
    radar.close().await;
    exit
}

/// Runs the work on a task of its own, which a signal ends even while it waits on a pipe.
async fn until<Done: Send + 'static>(
    stop: &CancellationToken,
    hint: &str,
    work: impl Future<Output = Result<Done>> + Send + 'static,
) -> Result<Done> {
    let mut task = tokio::spawn(work);
    let message = match stop.run_until_cancelled(&mut task).await {
        Some(Ok(result)) => return result,
        Some(Err(_)) => "The command broke off, which is a fault in Slack Radar.",
        None => "Stopped before the end.",
    };
    task.abort();
    if !task.is_finished() {
        // Its end removes a file that it had half written.
        let _ = tokio::time::timeout(Duration::from_secs(1), task).await;
    }
    Err(Error::new(Code::Busy, message, hint))
}

impl Cli {
    async fn carry_out(self, command: Command) -> Result<Exit> {
        match command {
            Command::Import { path } => return self.import(path).await,
            Command::Poll => return self.poll().await,
            Command::Status => return self.status().await,
            Command::Purge(purge) => return self.purge(purge).await,
            Command::Crew { action } => return self.crew(action).await,
            Command::Chat(Chat { clear: true, .. }) => self.clear_chat().await,
            Command::Chat(_) => self.chat_history().await,
            Command::Memory { action } => self.memory(action).await,
            Command::Dispatch(dispatch) => self.dispatch(dispatch).await,
            Command::Session { action } => self.session(action).await,
            Command::Grants(grants) => self.grants(grants).await,
            Command::Replies { action } => self.replies(action).await,
            Command::Needs => self.needs().await,
            Command::Items { filters, limit, csv } => {
                self.items(filters.filter(String::new(), self.workspace.clone()), limit, csv).await
            }
            Command::Search { text, filters, limit } => {
                self.search(filters.filter(read::typed(&text), self.workspace.clone()), limit).await
            }
            Command::Show { key } => self.show(key).await,
            Command::Done(named) => self.act(named.keys, Action::Done).await,
            Command::Ignore(named) => self.act(named.keys, Action::Ignore).await,
            Command::Snooze { keys, until, span } => self.snooze(keys.keys, until.or(span)).await,
            Command::Resolve(named) => self.act(named.keys, Action::Resolve).await,
            Command::Reopen(named) => self.act(named.keys, Action::Reopen).await,
            Command::Label { keys, category, priority } => {
                self.label(LabelRequest { keys: keys.keys, category, priority }).await
            }
            Command::Split(named) => self.split(named.keys).await,
            Command::Merge(named) => self.merge(named.keys).await,
            Command::Snippets { action } => self.snippets(action).await,
            Command::Triage { action } => self.triage(action).await,
            Command::Undo { number } => self.undo(number).await,
            Command::Send { key, text } => self.send(key, text).await,
            Command::Digest { deliver: false } => self.digest().await,
            Command::Digest { deliver: true } => self.deliver_digest().await,
            Command::Watch { action } => self.watch(action).await,
            Command::Stats(stats) => self.stats(stats).await,
            Command::Handover => self.handover().await,
            Command::Channels => self.channels().await,
            Command::SkipGaps { channel } => self.skip_gaps(channel).await,
            Command::Workspaces { action: None | Some(Workspaces::List) } => {
                self.workspaces().await
            }
            Command::Workspaces { action: Some(Workspaces::Remove { name }) } => {
                self.remove_workspace(name).await
            }
            Command::Export(export) => self.export(export).await,
            Command::Backup { path, force } => self.backup(path, force).await,
            Command::Config(Config::Preset { id }) => self.config_preset(id).await,
            Command::Config(Config::Get { key }) => self.config_get(key).await,
            Command::Config(Config::Set { key, value }) => self.config_set(key, value).await,
            _ => unreachable!("`run` keeps the commands that last, and `doctor`, to itself"),
        }?;
        Ok(Exit::Done)
    }

    fn request(&self) -> WorkspaceRequest {
        WorkspaceRequest { workspace: self.workspace.clone() }
    }

    /// Of the workspace that was named, or of all.
    async fn overview(&self) -> Result<Overview> {
        match self.radar.overview_of(self.request()).await {
            // An archive's workspace, or one that was removed: the others do not vouch for it.
            Err(error) if error.code == Code::NotSetUp => {
                let all = self.radar.overview().await?;
                let problem = all
                    .problem
                    .clone()
                    .filter(|it| is_vaults(it) || it.code == Code::LedgerSetAside);
                let (state, line) = match problem {
                    Some(_) => (all.state, all.line.clone()),
                    None => (State::NotConnected, "Not connected to this workspace".into()),
                };
                let filter = Filter { workspace: self.workspace.clone(), ..Filter::default() };
                Ok(Overview {
                    item_count: self.radar.counts(filter).await?.total,
                    complete: false,
                    connections: Vec::new(),
                    coverage: Vec::new(),
                    last_poll_at: None,
                    next_poll_at: None,
                    state,
                    line,
                    problem,
                    ..all
                })
            }
            overview => overview,
        }
    }

    /// For commands that can do without the settings: they go on by the defaults, and say so.
    /// `overview` gives an unanswered keychain a few seconds, then reports it as the problem.
    async fn open_vault_or_warn(&self) -> Result<Overview> {
        let overview = self.overview().await?;
        if let Some(problem) = overview.problem.as_ref().filter(|problem| is_vaults(problem)) {
            let message = format!("{} Going on with the default settings.", problem.message);
            self.out.warning(&Error { message, ..problem.clone() });
        }
        Ok(overview)
    }

    /// For commands that are about to wait on Slack, which must not pass for the keychain.
    async fn open_vault(&self) -> Result<()> {
        self.asking_keychain(self.radar.settings(Default::default())).await.map(drop)
    }

    /// The keychain's prompt may be on another screen, or behind this terminal.
    async fn asking_keychain<Done>(&self, work: impl Future<Output = Done>) -> Done {
        let note = "Waiting for the keychain. Answer its prompt, or press Ctrl-C.";
        if self.uses_keychain { noting_delay(self.out, note, work).await } else { work.await }
    }

    /// The argument, or all of standard input where the argument is `-`.
    fn or_stdin(&self, argument: String) -> Result<String> {
        if argument != "-" {
            return Ok(argument);
        }
        let stdin = std::io::stdin();
        if stdin.is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            self.out.progress(&format!("Type or paste it, then press Enter and {end}."));
        }
        let refused = |cause: &str, hint: &str| {
            Error::new(Code::BadRequest, format!("Standard input {cause}."), hint)
        };
        let mut bytes = Vec::new();
        if let Err(error) = stdin.take(MAX_INPUT_BYTES + 1).read_to_end(&mut bytes) {
            return Err(refused(&format!("cannot be read: {error}"), "Check what feeds it."));
        }
        if bytes.len() as u64 > MAX_INPUT_BYTES {
            return Err(refused("is longer than 1 MB", "Check that it is the right file."));
        }
        match encoding_rs::UTF_8.decode(&bytes) {
            (_, _, true) => Err(refused("is not UTF-8 text", "Save it as UTF-8.")),
            // Most likely the program before the pipe failed; that must not clear a setting.
            (text, ..) if text.trim().is_empty() => {
                Err(refused("is empty", "Check what feeds it."))
            }
            (text, ..) => Ok(text.replace("\r\n", "\n").replace('\r', "\n").trim_end().to_owned()),
        }
    }
}

/// Prints the note if the work takes more than a few seconds.
async fn noting_delay<Done>(out: Output, note: &str, work: impl Future<Output = Done>) -> Done {
    let mut work = std::pin::pin!(work);
    if let Ok(done) = tokio::time::timeout(Duration::from_secs(3), &mut work).await {
        return done;
    }
    out.progress(note);
    work.await
}

fn is_vaults(problem: &Error) -> bool {
    matches!(problem.code, Code::KeychainLocked | Code::KeychainAbsent | Code::VaultUnreadable)
}
