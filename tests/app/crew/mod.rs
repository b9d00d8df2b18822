//! The crew in the real window, with the real Claude Code and `gh` and a scripted model.

mod chat;
mod grants;
mod journey;
mod script;
mod session;
mod stopping;

use radar_fakes::{ClaudeCode, GitHub, Model};

use crate::stage::Stage;

const REPOSITORY: &str = "acme/app";
const REPORT: &str = "The CSV export crashes with error 500 when I click Download. Can you fix it?";
const SWITCH: &str = "//header//button[@role = 'switch']";

struct Crew {
    stage: Stage,
    claude: ClaudeCode,
    github: GitHub,
    model: Model,
}

impl Crew {
    /// No runtime is chosen. Both programs are named, so that Settings starts none of the machine's.
    fn installed() -> Self {
        let (stage, github) = (Stage::connected(), GitHub::start());
        let model = Model::start(script::answer);
        let claude = ClaudeCode::install(&model);
        let programs = claude.settings().into_iter().filter(|(key, _)| key.starts_with("claude_"));
        let gh = [("gh_command", github.gh_command()), ("gh_env", github.gh_env())];
        stage.configure(&programs.chain(gh).collect::<Vec<_>>());
        Self { stage, claude, github, model }
    }

    fn on_claude_code() -> Self {
        let crew = Self::installed();
        crew.stage.configure(&crew.claude.settings());
        crew.stage.configure(&[("crew_enabled", "yes".into())]);
        crew
    }
}

/// The Board's row that holds this text.
fn row_with(text: &str) -> String {
    format!("//li[@data-key][contains(., '{text}')]")
}
