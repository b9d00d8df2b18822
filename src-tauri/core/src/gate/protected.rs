//! The files that configure git or an agent, or that run without anyone starting them.

use std::ffi::OsStr;
use std::path::Path;

use super::programs::has;

/// Files or folders, at any depth.
const NAMES: &str = "\
    .git git~1 .gitattributes .gitmodules .gitconfig .lfsconfig .githooks .husky .hg .jj \
    .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml .lefthook lefthook-local.yml \
    .claude .claude.json .claude-plugin claude.md claude.local.md .mcp.json agents.md \
    agents.override.md .agents .codex .gemini gemini.md .cursor .cursorrules .windsurf \
    .windsurfrules .kiro .clinerules .roo .continue .aider.conf.yml .opencode opencode.json \
    .vscode .idea .zed .devcontainer .devcontainer.json .dir-locals.el .exrc .nvim.lua \
    .github .gitlab-ci.yml .circleci .buildkite .travis.yml jenkinsfile azure-pipelines.yml \
    .gitea .forgejo bitbucket-pipelines.yml \
    .envrc .direnv mise.toml .mise.toml .cargo .npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs \
    .ripgreprc .curlrc .wgetrc .ssh .profile .bashrc .bash_profile .bash_login .zshrc .zshenv \
    .zprofile .zlogin";

pub(super) fn is_protected(path: &Path) -> bool {
    // A file named HEAD can turn its folder into a repository, whose `config` git then obeys.
    path.iter().any(|name| has(NAMES, &folded(name)))
        || path.file_name().is_some_and(|name| folded(name) == "head")
}

/// One spelling for all the names that some file system takes for the same.
pub(super) fn folded(name: &OsStr) -> String {
    let is_ignored = |c: char| matches!(c, '\u{200c}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{206a}'..='\u{206f}' | '\u{feff}');
    let name = name.to_string_lossy().replace(is_ignored, "").to_uppercase().to_lowercase();
    let without_stream = name.split(':').next().unwrap_or_default();
    without_stream.trim_end_matches(['.', ' ']).into()
}
