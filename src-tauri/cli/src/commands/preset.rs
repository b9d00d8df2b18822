//! `config preset`: an MCP server's settings, from a few answers.

use std::collections::BTreeMap;
use std::io::IsTerminal;

use radar_core::api::ChangeSettingsRequest;
use radar_core::slack::{Preset, PresetField};
use radar_core::{Code, Error, Result};
use serde_json::json;

use super::Cli;
use crate::view;

type Answers = BTreeMap<String, String>;

impl Cli {
    pub(super) async fn config_preset(&self, id: Option<String>) -> Result<()> {
        let presets = self.radar.about().await?.presets;
        let Some(id) = id else {
            return self.out.result(&presets, |presets| view::presets(presets));
        };
        let preset = presets.iter().find(|it| it.id.eq_ignore_ascii_case(id.trim()));
        let preset = preset.ok_or_else(|| {
            let ids: Vec<&str> = presets.iter().map(|preset| &*preset.id).collect();
            let hint = format!("Use one of: {}.", ids.join(", "));
            Error::new(Code::BadRequest, format!("There is no preset \"{id}\"."), hint)
        })?;
        let mut env = preset.env.clone();
        env.extend(self.answers(preset)?);
        let values = [
            ("slack_mcp_command".into(), preset.command.clone()),
            ("slack_mcp_args".into(), json!(preset.args).to_string()),
            ("slack_mcp_env".into(), json!(env).to_string()),
        ];
        let request =
            ChangeSettingsRequest { workspace: self.workspace.clone(), values: values.into() };
        let changed = self.asking_keychain(self.radar.change_settings(request)).await?;
        self.out.result(&changed, |changed| view::settings(changed))?;

        let all = self.radar.settings(self.request()).await?;
        if all.iter().any(|setting| setting.key == "slack_token" && setting.value != "") {
            self.out.warning(&Error::new(
                Code::BadSetting,
                "A token is set, and it is used in place of this server.",
                "Clear it with `slack-radar config set slack_token ''`.",
            ));
        }
        Ok(())
    }

    fn answers(&self, preset: &Preset) -> Result<Answers> {
        let answers = if preset.asks.is_empty() || std::io::stdin().is_terminal() {
            let answer = |field: &PresetField| Ok((field.variable.clone(), ask(field)?));
            preset.asks.iter().map(answer).collect::<Result<_>>()?
        } else {
            piped(&preset.asks, &self.or_stdin("-".into())?)?
        };
        let lacks =
            |field: &&PresetField| answers.get(&field.variable).is_none_or(String::is_empty);
        match preset.asks.iter().find(lacks) {
            Some(PresetField { variable, label, hint, .. }) => {
                Err(Error::new(Code::BadRequest, format!("{label} ({variable}) is missing."), hint))
            }
            None => Ok(answers),
        }
    }
}

fn ask(field: &PresetField) -> Result<String> {
    let terminal = console::Term::stderr();
    let typed = terminal.write_str(&format!("{}\n{}: ", field.hint, field.label)).and_then(|()| {
        if field.secret { terminal.read_secure_line() } else { terminal.read_line() }
    });
    typed.map(|line| bare(&line).into()).map_err(|error| {
        let message = format!("The terminal cannot be read: {error}.");
        Error::new(Code::BadRequest, message, "Pipe the answers in, one a line.")
    })
}

/// One answer a line, in the order in which they are asked or as `VARIABLE=value`.
fn piped(asks: &[PresetField], input: &str) -> Result<Answers> {
    let (mut answers, mut unnamed) = (Answers::new(), Vec::new());
    for line in input.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#')) {
        let pair = line.trim_start_matches("export ").split_once('=');
        // A cookie may end in `=`, but does not start like a variable.
        let is_name =
            |name: &str| name.trim().chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        match pair.filter(|(name, _)| is_name(name)) {
            Some((name, value)) => {
                answers.insert(name.trim().to_uppercase(), bare(value).into());
            }
            None => unnamed.push(bare(line).to_owned()),
        }
    }
    let open: Vec<_> = asks.iter().filter(|it| !answers.contains_key(&it.variable)).collect();
    if unnamed.len() > open.len() {
        let variables: Vec<&str> = asks.iter().map(|field| &*field.variable).collect();
        let hint = format!("Give one line for each of {}.", variables.join(", "));
        return Err(Error::new(Code::BadRequest, "Standard input has too many lines.", hint));
    }
    answers.extend(open.into_iter().map(|field| field.variable.clone()).zip(unnamed));
    Ok(answers)
}

fn bare(value: &str) -> &str {
    value.trim().trim_matches(['"', '\''])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_come_in_order_or_by_name() {
        let field = |variable: &str| PresetField {
            variable: variable.into(),
            label: String::new(),
            hint: String::new(),
            secret: true,
        };
        let asks = [field("KEY"), field("TEAM")];
        let expected: Answers =
            [("KEY".into(), "a-b=".into()), ("TEAM".into(), "T1".into())].into();
        for input in ["a-b=\nT1", "# mine\nexport team='T1'\n\nKEY = \"a-b=\"", "KEY=a-b=\n T1 "] {
            assert_eq!(piped(&asks, input).unwrap(), expected, "{input}");
        }
        assert!(piped(&asks, "a\nb\nc").unwrap_err().hint.contains("KEY, TEAM"));
    }
}
