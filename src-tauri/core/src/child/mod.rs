//! How other programs are started: no shell, only the environment that they need, and never to
//! outlive us.

mod path;
mod process;
mod quote;
#[cfg(all(test, unix))]
mod tests;
mod watchdog;

use std::collections::BTreeMap;
use std::env;
use std::ffi::OsString;
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};

pub use process::{Output, Process};
pub use quote::quote;
use watchdog::Ending;

/// Who and where the user is, and how to reach the network. The last two lines are for Windows.
const INHERITED: &str = "HOME USER LOGNAME LANG LC_ALL TZ TMPDIR \
    XDG_CACHE_HOME XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME \
    HTTP_PROXY HTTPS_PROXY NO_PROXY SSL_CERT_DIR SSL_CERT_FILE NODE_EXTRA_CA_CERTS \
    APPDATA COMSPEC HOMEDRIVE HOMEPATH LOCALAPPDATA PATHEXT PROGRAMDATA PROGRAMFILES \
    SYSTEMDRIVE SYSTEMROOT TEMP TMP USERNAME USERPROFILE";

const VAULT_KEY: &str = "SLACK_RADAR_VAULT_KEY";

/// A program that is not there is the error `NotFound`, from each way to find or start it.
#[derive(Clone)]
pub struct Command {
    program: PathBuf,
    args: Vec<OsString>,
    inherited: Vec<&'static str>,
    given: Vec<(String, SecretString)>,
    folder: Option<PathBuf>,
    has_grace: bool,
}

impl Command {
    /// A bare name, or a path, which may begin with `~/`.
    pub fn new(program: &str) -> Self {
        let program = match (program.strip_prefix("~/"), env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => PathBuf::from(program),
        };
        let (args, inherited, given) = Default::default();
        Self { program, args, inherited, given, folder: None, has_grace: false }
    }

    pub fn args(mut self, args: impl IntoIterator<Item = impl Into<OsString>>) -> Self {
        self.args.extend(args.into_iter().map(Into::into));
        self
    }

    /// Those of our own variables that it gets besides the usual ones.
    pub fn inherit(mut self, inherited: &[&'static str]) -> Self {
        self.inherited.extend(inherited);
        self
    }

    /// Outranks what is inherited, and what was given before.
    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.given.push((name.into(), value.into()));
        self
    }

    pub fn envs(mut self, variables: &BTreeMap<String, SecretString>) -> Self {
        self.given.extend(variables.clone());
        self
    }

    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// For a program that starts others outside its process group. It is asked to end, so that it
    /// can end them, and is killed a few seconds later.
    pub fn with_grace(self) -> Self {
        Self { has_grace: true, ..self }
    }

    /// The file that would be run.
    pub async fn find(&self) -> io::Result<PathBuf> {
        path::find(&self.program, &self.search_path().await)
    }

    /// With all three of its streams piped.
    pub async fn spawn(&self) -> io::Result<Process> {
        let search_path = self.search_path().await;
        let program = path::find(&self.program, &search_path)?;
        let mut command = self.prepare(program, search_path);
        let ending = if self.has_grace { Ending::with_grace(&mut command) } else { Ending::AtOnce };
        Process::start(command, ending)
    }

    /// Runs it to its end with no input. Past a limit it is killed, and the error is `TimedOut` or
    /// `FileTooLarge`. An exit status of failure is no error.
    pub async fn run(&self, patience: Duration, max_bytes: usize) -> io::Result<Output> {
        self.spawn().await?.finish(patience, max_bytes).await
    }

    async fn search_path(&self) -> OsString {
        match self.given.iter().rfind(|(name, _)| name == "PATH") {
            Some((_, given)) => given.expose_secret().into(),
            None => path::search_path(&self.program).await,
        }
    }

    fn prepare(&self, program: PathBuf, search_path: OsString) -> tokio::process::Command {
        let mut command = tokio::process::Command::new(program);
        command.args(&self.args).env_clear().env("PATH", search_path);
        command.envs(self.environment(env::vars_os()));
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }

    fn environment(
        &self,
        own: impl Iterator<Item = (OsString, OsString)>,
    ) -> Vec<(OsString, OsString)> {
        let kept = || INHERITED.split(' ').chain(self.inherited.iter().copied());
        let inherited = own.filter(|(name, _)| kept().any(|kept| name.eq_ignore_ascii_case(kept)));
        let given = self.given.iter();
        let given = given.map(|(name, value)| (name.into(), value.expose_secret().into()));
        inherited.chain(given).filter(|(name, _)| !name.eq_ignore_ascii_case(VAULT_KEY)).collect()
    }
}
