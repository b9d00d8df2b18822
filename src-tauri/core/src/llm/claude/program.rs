//! Which Claude Code is run, with which credential, and against which service.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use serde::Deserialize;
use url::Url;

use crate::child::{Command, Output, Process, quote};
use crate::error::{Code, Error, Result};
use crate::settings::{Crew, is_loopback};
use crate::view::{Destination, Program};

/// Older ones ignore `client_composed`, and would send a file that a message names.
const OLDEST: [u32; 3] = [2, 1, 248];
const PATIENCE: Duration = Duration::from_secs(30);
const MOST_BYTES: usize = 1 << 20;

pub const NO_SETTINGS: &str = "--setting-sources=";
pub const LOG_IN: &str = "Run `claude auth login` in a terminal, or give an API key in Settings. \
    A key in Claude Code's own settings file or in your shell is not used.";

const ANTHROPIC: &str = "api.anthropic.com";
const KEY: &str = "ANTHROPIC_API_KEY";
const TOKEN: &str = "ANTHROPIC_AUTH_TOKEN";
const ADDRESS: &str = "ANTHROPIC_BASE_URL";
const CLOUDS: [(&str, &str); 3] = [
    ("CLAUDE_CODE_USE_BEDROCK", "Amazon Bedrock"),
    ("CLAUDE_CODE_USE_VERTEX", "Google Vertex AI"),
    ("CLAUDE_CODE_USE_FOUNDRY", "Microsoft Foundry"),
];

/// Where its login is, and the shell without which it does not start on Windows.
pub const INHERITED: &[&str] = &["CLAUDE_CONFIG_DIR", "CLAUDE_CODE_GIT_BASH_PATH"];

/// `claude_env` outranks these. Its own ten retries would hide a failure for minutes.
const DEFAULTS: [(&str, &str); 2] =
    [("CLAUDE_CODE_MAX_RETRIES", "3"), ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")];

/// These outrank `claude_env`.
const GUARDS: &[(&str, &str)] = &[
    ("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "1"),
    ("CLAUDE_CODE_DISABLE_ATTACHMENTS", "1"),
    ("ENABLE_TOOL_SEARCH", "false"),
];

#[derive(Clone)]
pub struct Claude {
    name: String,
    command: Command,
    secrets: Vec<SecretString>,
}

/// What `claude auth status` prints.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Login {
    logged_in: bool,
    auth_method: String,
    api_key_source: Option<String>,
    subscription_type: Option<String>,
}

/// Calls no model, so a key that the service would refuse passes.
pub async fn inspect(crew: &Crew) -> Program {
    let mut program = Program::default();
    program.problem = describe(crew, &mut program).await.err();
    program
}

async fn describe(crew: &Crew, program: &mut Program) -> Result<()> {
    let folder = tempfile::tempdir().map_err(|error| {
        let cause = format!("No temporary folder can be made: {error}.");
        Error::new(Code::Disk, cause, "Check TMPDIR and the free space.")
    })?;
    let claude = Claude::new(crew).in_folder(folder.path());
    let path = claude.command.find().await.map_err(|error| claude.did_not_run(&error))?;
    program.path = Some(path.display().to_string());
    check_version(program.version.insert(claude.version().await?))?;
    check_address(crew)?;
    // With its settings it would count a key that no run gets.
    let ran = claude.run(&[NO_SETTINGS, "auth", "status"]).await?;
    let login: Login = serde_json::from_str(&ran.stdout).map_err(|_| claude.failed(&ran))?;
    if !login.logged_in {
        return Err(Error::new(Code::LoggedOut, "Claude Code is logged out.", LOG_IN));
    }
    program.credential = Some(credential(crew, &login));
    Ok(())
}

fn credential(crew: &Crew, login: &Login) -> String {
    match (login.auth_method.as_str(), login.api_key_source.as_deref()) {
        ("third_party", _) => format!("your {} account", cloud(crew).unwrap_or("cloud")),
        (_, Some(KEY)) if crew.model.api_key.is_some() => "the API key in Settings".into(),
        (_, Some(KEY)) => "the API key in claude_env".into(),
        ("oauth_token", _) => "the token in claude_env".into(),
        ("claude.ai", None) => match &login.subscription_type {
            Some(plan) => format!("your Claude subscription ({plan})"),
            None => "your Claude login".into(),
        },
        (method, source) => format!("Claude Code's own credential ({})", source.unwrap_or(method)),
    }
}

pub fn check_version(version: &str) -> Result<()> {
    let numbers = version.split(['.', '-', '+']).map_while(|number| number.parse::<u32>().ok());
    if numbers.ge(OLDEST) {
        return Ok(());
    }
    let oldest = OLDEST.map(|number| number.to_string()).join(".");
    Err(Error::new(
        Code::ProgramMissing,
        format!("Claude Code {version} is too old: Slack's text could make it read your files."),
        format!("Run `claude update` to get {oldest} or later."),
    ))
}

/// With no key Claude Code sends the owner's login, even to an address left from the other runtime.
pub fn check_address(crew: &Crew) -> Result<()> {
    let has_key = crew.model.api_key.is_some()
        || [KEY, TOKEN].iter().any(|name| variable(crew, name).is_some());
    let url = crew.model.api_url.as_deref().and_then(|address| Url::parse(address).ok());
    match url.filter(|url| url.host_str() != Some(ANTHROPIC)) {
        Some(url) if !has_key && cloud(crew).is_none() => Err(Error::new(
            Code::LoggedOut,
            format!("No key is set for {}, and your Claude login is not sent there.", host(&url)),
            "Give that server's key in Settings (any word, if it needs none), or clear the address.",
        )),
        _ => Ok(()),
    }
}

pub fn destination(crew: &Crew) -> Destination {
    let address = crew.model.api_url.as_deref().or(variable(crew, ADDRESS));
    let (place, is_local) = match (cloud(crew), address.map(Url::parse)) {
        (Some(cloud), _) => (cloud.into(), false),
        (None, Some(Err(_))) => (format!("the server that {ADDRESS} names"), false),
        (None, Some(Ok(url))) if is_loopback(&url) => {
            (format!("a server on this machine ({})", host(&url)), true)
        }
        (None, Some(Ok(url))) if url.host_str() != Some(ANTHROPIC) => (host(&url), false),
        (None, _) => (format!("Anthropic ({ANTHROPIC})"), false),
    };
    Destination { text: format!("{place}, through Claude Code"), is_local }
}

fn variable<'a>(crew: &'a Crew, name: &str) -> Option<&'a str> {
    crew.claude_env.get(name).map(|value| value.expose_secret().trim()).filter(|it| !it.is_empty())
}

fn cloud(crew: &Crew) -> Option<&'static str> {
    let is_on = |value: &str| ["1", "true", "yes", "on"].contains(&value.to_lowercase().as_str());
    CLOUDS.iter().find(|(name, _)| variable(crew, name).is_some_and(is_on)).map(|(_, name)| *name)
}

/// The rest of an address may hold a secret.
fn host(url: &Url) -> String {
    url[url::Position::BeforeHost..url::Position::AfterPort].into()
}

impl Claude {
    pub fn new(crew: &Crew) -> Self {
        Self::with_guards(crew, GUARDS)
    }

    pub fn with_guards(crew: &Crew, guards: &[(&str, &str)]) -> Self {
        let name = crew.claude_command.clone().unwrap_or_else(|| "claude".into());
        let set = |command: Command, (name, value): (&str, &str)| command.env(name, value);
        let command = DEFAULTS.into_iter().fold(Command::new(&name).inherit(INHERITED), set);
        // It adds `/v1` itself.
        let address = crew.model.api_url.as_deref().map(|address| address.trim_end_matches('/'));
        let address = address.map(|address| (ADDRESS, address.trim_end_matches("/v1")));
        let key = crew.model.api_key.as_ref().map(|key| (KEY, key.expose_secret()));
        let given = guards.iter().copied().chain(address).chain(key);
        let command = given.fold(command.envs(&crew.claude_env), set);
        let secrets = crew.claude_env.values().chain(&crew.model.api_key).cloned().collect();
        Self { name, command, secrets }
    }

    pub fn in_folder(self, folder: &Path) -> Self {
        self.changed(|command| command.folder(folder))
    }

    pub fn changed(self, change: impl FnOnce(Command) -> Command) -> Self {
        Self { command: change(self.command), ..self }
    }

    pub async fn version(&self) -> Result<String> {
        let ran = self.run(&["--version"]).await?;
        let line = ran.stdout.lines().find_map(|line| line.trim().strip_suffix(" (Claude Code)"));
        match line {
            Some(version) => Ok(version.into()),
            None if ran.status.success() => Err(self.missing("is some other program")),
            None => Err(self.failed(&ran)),
        }
    }

    pub async fn start(&self, arguments: Vec<String>) -> Result<Process> {
        let command = self.command.clone().args(arguments);
        command.spawn().await.map_err(|error| self.did_not_run(&error))
    }

    pub fn quote(&self, said: &str) -> String {
        quote(said, &self.secrets)
    }

    pub fn secrets(&self) -> &[SecretString] {
        &self.secrets
    }

    async fn run(&self, arguments: &[&str]) -> Result<Output> {
        let command = self.command.clone().args(arguments);
        command.run(PATIENCE, MOST_BYTES).await.map_err(|error| self.did_not_run(&error))
    }

    fn failed(&self, ran: &Output) -> Error {
        self.missing(&format!("cannot be run: {}", self.quote(&ran.stderr)))
    }

    fn did_not_run(&self, error: &io::Error) -> Error {
        match error.kind() {
            ErrorKind::NotFound => self.missing("was not found"),
            ErrorKind::TimedOut => Error::new(
                Code::ModelFailed,
                format!("Claude Code did not start within {} s.", PATIENCE.as_secs()),
                "See that `claude --version` works in a terminal.",
            ),
            _ => self.missing(&format!("cannot be run: {error}")),
        }
    }

    fn missing(&self, how: &str) -> Error {
        Error::new(
            Code::ProgramMissing,
            format!("Claude Code (\"{}\") {how}.", self.name),
            "Install it from claude.com/claude-code, or give its full path in Settings.",
        )
    }
}
