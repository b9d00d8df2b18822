//! Commands written out for a shell.

use std::path::Path;

use secrecy::ExposeSecret;

use crate::session::CoderKind;
use crate::settings::Settings;

/// For a shell, where the agent has such a command.
pub fn terminal_command(
    settings: &Settings,
    kind: CoderKind,
    worktree: &Path,
    conversation: &str,
) -> Option<String> {
    if kind != CoderKind::Claude {
        return None;
    }
    let program = settings.crew.claude_command.as_deref().unwrap_or("claude");
    let worktree = worktree.to_str()?;
    if cfg!(windows) {
        return Some(format!(r#"cd /d "{worktree}" && "{program}" --resume "{conversation}""#));
    }
    let program = match program.strip_prefix("~/") {
        Some(rest) => format!("~/{}", quoted(rest)),
        None => quoted(program),
    };
    // The conversation is kept in that folder.
    let folder = settings.crew.claude_env.get("CLAUDE_CONFIG_DIR");
    let folder = folder.map(|it| format!("CLAUDE_CONFIG_DIR={} ", quoted(it.expose_secret())));
    let (worktree, conversation) = (quoted(worktree), quoted(conversation));
    Some(format!(
        "cd {worktree} && {}{program} --resume {conversation}",
        folder.unwrap_or_default()
    ))
}

/// As one word of a POSIX shell.
pub fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "/._-".contains(c);
    match !word.is_empty() && word.chars().all(is_plain) {
        true => word.into(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}
