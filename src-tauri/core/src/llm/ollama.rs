//! Whether Ollama is installed. The `api` runtime needs only its server.

use std::io::ErrorKind;
use std::time::Duration;

use crate::child::Command;
use crate::error::{Code, Error, Result};
use crate::view::Program;

const PATIENCE: Duration = Duration::from_secs(10);
const MOST_BYTES: usize = 64 << 10;

pub async fn inspect() -> Program {
    inspect_as(Command::new("ollama").inherit(&["OLLAMA_HOST"])).await
}

async fn inspect_as(command: Command) -> Program {
    let mut program = Program::default();
    program.problem = describe(command, &mut program).await.err();
    program
}

async fn describe(command: Command, program: &mut Program) -> Result<()> {
    let missing = |how: &str| {
        let hint = "Install it from ollama.com, or name another server in Settings.";
        Error::new(Code::ProgramMissing, format!("Ollama {how}."), hint)
    };
    let did_not_run = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => missing("was not found"),
        _ => missing(&format!("cannot be run: {error}")),
    };
    program.path = Some(command.find().await.map_err(did_not_run)?.display().to_string());
    let ran = command.args(["--version"]).run(PATIENCE, MOST_BYTES).await.map_err(did_not_run)?;
    let said = ran.stdout + &ran.stderr;
    let version = said.split_once("version is ").and_then(|(_, it)| it.split_whitespace().next());
    program.version = Some(version.ok_or_else(|| missing("is some other program"))?.into());
    if said.contains("could not connect") {
        let hint = "Open its app, or run `ollama serve`.";
        return Err(Error::new(Code::Offline, "Ollama is installed, but not running.", hint));
    }
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn its_version_also_tells_whether_it_runs() {
        // As Ollama 0.24 words it.
        let stopped = "Warning: could not connect to a running Ollama instance\n\
            Warning: client version is 0.24.0";
        for (said, version, problem) in [
            ("ollama version is 0.24.0", Some("0.24.0"), None),
            (stopped, Some("0.24.0"), Some(Code::Offline)),
            ("Usage: llama", None, Some(Code::ProgramMissing)),
        ] {
            let found =
                inspect_as(Command::new("/bin/sh").args(["-c", r#"echo "$0""#, said])).await;
            assert_eq!(
                (found.version.as_deref(), found.problem.map(|it| it.code)),
                (version, problem)
            );
        }
    }
}
