//! What an agent, and so every command that it runs, gets of our environment.

use std::path::Path;

use crate::child::Command;
use crate::session::IN_A_SESSION;

/// Where toolchains are and who commits. None holds a credential or leads to one, as
/// `SSH_AUTH_SOCK` would.
const FOR_BUILDS: &str = "SHELL LC_CTYPE \
    GIT_AUTHOR_NAME GIT_AUTHOR_EMAIL GIT_COMMITTER_NAME GIT_COMMITTER_EMAIL \
    CARGO_HOME RUSTUP_HOME RUSTUP_TOOLCHAIN GOPATH GOROOT GOCACHE GOMODCACHE \
    JAVA_HOME GRADLE_USER_HOME MAVEN_HOME ANDROID_HOME ANDROID_SDK_ROOT DOTNET_ROOT \
    NVM_DIR VOLTA_HOME PNPM_HOME BUN_INSTALL PYENV_ROOT RBENV_ROOT GEM_HOME GEM_PATH \
    ASDF_DATA_DIR MISE_DATA_DIR CC CXX PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR";

pub fn in_a_session(command: Command, worktree: &Path) -> Command {
    let command = command.inherit(&FOR_BUILDS.split(' ').collect::<Vec<_>>());
    // Nobody is at a terminal to type a password.
    command.env(IN_A_SESSION, "1").env("GIT_TERMINAL_PROMPT", "0").folder(worktree).with_grace()
}
