//! Finds programs. An app started by the desktop has a bare PATH, on which neither a program nor
//! the runtime that its shim needs is found.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tokio::sync::OnceCell;

/// Where installers and version managers put programs, under the home folder and outside it.
const USUAL: &[&str] = if cfg!(windows) {
    &[".local/bin", "AppData/Roaming/npm", "scoop/shims", "C:/Program Files/GitHub CLI"]
} else {
    &[
        ".local/bin",
        "/opt/homebrew/bin",
        "/usr/local/bin",
        ".claude/local",
        ".npm-global/bin",
        ".bun/bin",
        ".volta/bin",
        ".asdf/shims",
        ".local/share/mise/shims",
        ".nix-profile/bin",
        "/home/linuxbrew/.linuxbrew/bin",
        "/snap/bin",
    ]
};

pub async fn search_path(program: &Path) -> OsString {
    static LOGIN: OnceCell<Option<OsString>> = OnceCell::const_new();
    let ask = || async { of_login_shell(super::Command::new(&env::var("SHELL").ok()?)).await };
    let own = env::var_os("PATH").unwrap_or_default();
    widen(&own, LOGIN.get_or_init(ask).await.as_deref(), program, env::home_dir().as_deref())
}

pub fn widen(own: &OsStr, login: Option<&OsStr>, program: &Path, home: Option<&Path>) -> OsString {
    let known = [Some(own), login].into_iter().flatten().flat_map(env::split_paths);
    let usual = USUAL.iter().map(|folder| home.unwrap_or(Path::new("")).join(folder));
    let mut folders = Vec::new();
    for folder in known.chain(program.parent().map(PathBuf::from)).chain(usual) {
        if folder.is_absolute() && !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    env::join_paths(folders).unwrap_or_else(|_| own.into())
}

/// Only a search finds `npx.cmd` under the name `npx`.
pub fn find(program: &Path, search_path: &OsStr) -> io::Result<PathBuf> {
    let here = env::current_dir().unwrap_or_default();
    which::which_in(program, Some(search_path), here).map_err(|_| {
        let is_there = program.components().count() > 1 && program.exists();
        if is_there { ErrorKind::PermissionDenied } else { ErrorKind::NotFound }.into()
    })
}

/// Takes the PATH alone, since a profile also exports keys that are not meant for us.
#[cfg(unix)]
pub async fn of_login_shell(shell: super::Command) -> Option<OsString> {
    /// Sets the answer apart from whatever a profile prints.
    const MARK: &str = "slack-radar-path";
    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(5);

    // Interactive too, since version managers are set up in .zshrc and .bashrc.
    let script = format!("echo {MARK}; printenv PATH");
    let shell = shell.inherit(&["SHELL", "ZDOTDIR"]).args(["-i", "-l", "-c", &script]);
    let command = shell.prepare(shell.program.clone(), env::var_os("PATH").unwrap_or_default());
    let process = super::Process::start_without_terminal(command).ok()?;
    let said = process.finish(PATIENCE, 1 << 20).await.ok()?.stdout;
    Some(said.rsplit_once(MARK)?.1.lines().nth(1)?.into())
}

/// The desktop's PATH is the user's own there.
#[cfg(not(unix))]
async fn of_login_shell(_shell: super::Command) -> Option<OsString> {
    None
}
