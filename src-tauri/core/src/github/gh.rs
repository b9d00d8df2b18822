//! Runs `gh`, and names what went wrong.
//!
//! Every call is `gh api`, which unlike `gh search` and `gh pr view` makes the same request in
//! every version, and shows GitHub's status and headers.

use std::io::{self, ErrorKind};
use std::time::Duration;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::found::clip;
use crate::child::{Command, Output};
use crate::error::{Code, Error, Result};
use crate::pattern::Pattern;
use crate::settings::Crew;
use crate::time::Time;
use crate::view::Program;

const PATIENCE: Duration = Duration::from_secs(30);
const MOST_BYTES: usize = 8 << 20;
const NO_LOGIN: i32 = 4;

/// Where it finds its login: a variable, its own folder, or the keyring over D-Bus.
const INHERITED: &[&str] =
    &["GH_TOKEN", "GITHUB_TOKEN", "GH_CONFIG_DIR", "DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"];

/// How Go words a request that got no answer.
static UNREACHED: Pattern =
    Pattern::new(r#"error connecting to|(Get|Post) "https?://|unexpected EOF"#);

const LOG_IN: &str = "Run `gh auth login` in a terminal, or give GH_TOKEN in Settings.";
const CHECK_NETWORK: &str = "Check the network and the proxy, then try again.";

pub struct Gh {
    name: String,
    command: Command,
}

pub async fn inspect(crew: &Crew) -> Program {
    let mut program = Program::default();
    program.problem = Gh::new(crew).describe(&mut program).await.err();
    program
}

impl Gh {
    pub fn new(crew: &Crew) -> Self {
        let name = crew.gh_command.clone().unwrap_or_else(|| "gh".into());
        let command = Command::new(&name).inherit(INHERITED).envs(&crew.gh_env);
        let command = command.env("GH_PROMPT_DISABLED", "1").env("GH_NO_UPDATE_NOTIFIER", "1");
        Self { name, command: command.env("GH_TELEMETRY", "false") }
    }

    /// `subject` names what is asked for, should it not be there.
    pub async fn get<T: DeserializeOwned>(&self, path: &str, subject: &str) -> Result<T> {
        self.request(&["--method=GET"], path, subject).await
    }

    /// Raw fields are text whatever they begin with.
    pub async fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        fields: &[(&str, &str)],
        subject: &str,
    ) -> Result<T> {
        let fields = fields.iter().map(|(name, value)| format!("--raw-field={name}={value}"));
        let options: Vec<String> = fields.chain(["--method=POST".into()]).collect();
        self.request(&options.iter().map(String::as_str).collect::<Vec<_>>(), path, subject).await
    }

    async fn request<T: DeserializeOwned>(
        &self,
        options: &[&str],
        path: &str,
        subject: &str,
    ) -> Result<T> {
        let args = [&["api", "--hostname=github.com"], options, &["--include", "--", path]];
        let ran = self.run(&args.concat()).await?;
        let Some(answer) = Answer::read(&ran.stdout) else { return Err(unanswered(&ran)) };
        if !matches!(answer.status, 200 | 201) {
            return Err(answer.refusal(subject));
        }
        serde_json::from_str(answer.body).map_err(|_| match ran.status.success() {
            true => failed("GitHub's answer cannot be read."),
            false => unanswered(&ran),
        })
    }

    async fn describe(&self, program: &mut Program) -> Result<()> {
        #[derive(Deserialize)]
        struct User {
            login: String,
        }
        let path = self.command.find().await.map_err(|error| self.did_not_run(&error))?;
        program.path = Some(path.display().to_string());
        let said = self.run(&["--version"]).await?.stdout;
        let version = said.strip_prefix("gh version ").and_then(|it| it.split_whitespace().next());
        program.version =
            Some(version.ok_or_else(|| self.missing("is some other program"))?.into());
        let User { login } = self.get("user", "account for this login").await?;
        program.credential = Some(format!("the GitHub login of {}", clip(&login, 50)));
        Ok(())
    }

    async fn run(&self, args: &[&str]) -> Result<Output> {
        let command = self.command.clone().args(args);
        command.run(PATIENCE, MOST_BYTES).await.map_err(|error| self.did_not_run(&error))
    }

    fn did_not_run(&self, error: &io::Error) -> Error {
        match error.kind() {
            ErrorKind::TimedOut => {
                let cause = format!("GitHub did not answer within {} s.", PATIENCE.as_secs());
                Error::new(Code::Offline, cause, CHECK_NETWORK)
            }
            ErrorKind::FileTooLarge => failed("GitHub's answer is too large."),
            ErrorKind::NotFound => self.missing("was not found"),
            _ => self.missing(&format!("cannot be run: {error}")),
        }
    }

    fn missing(&self, how: &str) -> Error {
        Error::new(
            Code::ProgramMissing,
            format!("The GitHub CLI \"{}\" {how}.", self.name),
            "Install it from cli.github.com, or give its full path in Settings.",
        )
    }
}

struct Answer<'a> {
    status: u16,
    head: &'a str,
    body: &'a str,
}

impl<'a> Answer<'a> {
    fn read(printed: &'a str) -> Option<Self> {
        let (head, body) = printed.strip_prefix("HTTP/")?.split_once("\n\r\n")?;
        Some(Self { status: head.split_whitespace().nth(1)?.parse().ok()?, head, body })
    }

    fn number(&self, header: &str) -> Option<i64> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(':'));
        headers.find(|(name, _)| name.eq_ignore_ascii_case(header))?.1.trim().parse().ok()
    }

    fn refusal(&self, subject: &str) -> Error {
        let json: serde_json::Value = serde_json::from_str(self.body).unwrap_or_default();
        let said = json["errors"][0]["message"].as_str().or(json["message"].as_str());
        let said = clip(said.unwrap_or("no reason given").trim_end_matches('.'), 300);
        let spent_until = self
            .number("x-ratelimit-reset")
            .filter(|_| self.number("x-ratelimit-remaining") == Some(0));
        let wait = (self.number("retry-after"))
            .or(spent_until.map(|at| at.saturating_sub(Time::now().utc().timestamp())));
        let not_found = || {
            let hint = "Check the name, and that the account which gh is logged in to may read it.";
            Error::new(Code::NotFound, format!("GitHub shows no {subject}."), hint)
        };
        match self.status {
            403 | 429 if self.status == 429 || wait.is_some() || said.contains("rate limit") => {
                // Where it names no time, GitHub asks for a minute.
                let seconds = wait.unwrap_or(60).clamp(1, 3600) as u32;
                let hint = format!("Try again in {seconds} s.");
                let error = Error::new(Code::RateLimited, "GitHub's rate limit is reached.", hint);
                Error { retry_after_secs: Some(seconds), ..error }
            }
            401 | 403 => {
                Error::new(Code::LoggedOut, format!("GitHub refuses gh's login: {said}."), LOG_IN)
            }
            404 | 410 => not_found(),
            422 if said.contains("cannot be searched") => not_found(),
            status => failed(&format!("GitHub answered with status {status}: {said}.")),
        }
    }
}

fn unanswered(ran: &Output) -> Error {
    if ran.status.code() == Some(NO_LOGIN) {
        Error::new(Code::LoggedOut, "gh is not logged in to GitHub.", LOG_IN)
    } else if UNREACHED.is_in(&ran.stderr) {
        // The rest is the address, which has the words that were searched for.
        let line = ran.stderr.lines().next().unwrap_or_default();
        let cause = clip(line.split_once("\": ").map_or(line, |(_, cause)| cause), 200);
        Error::new(Code::Offline, format!("GitHub cannot be reached: {cause}."), CHECK_NETWORK)
    } else {
        Error::new(
            Code::SourceFailed,
            format!("The GitHub CLI failed ({}): {}", ran.status, clip(&ran.stderr, 300)),
            "See that `gh api user` works in a terminal.",
        )
    }
}

fn failed(cause: &str) -> Error {
    Error::new(Code::SourceFailed, cause, "Try again later; githubstatus.com lists outages.")
}
