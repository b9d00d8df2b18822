//! A repository that real git pushes to, and the owner's clone of it.

use std::path::{Path, PathBuf};
use std::process::Command;

#[derive(Clone)]
pub struct Hosted {
    pub bare: PathBuf,
    pub clone: PathBuf,
}

impl Hosted {
    /// Its `main` has one commit, with `export.py`.
    pub(super) fn new(folder: &Path, repository: &str) -> Self {
        let bare = folder.join(format!("hosted/{repository}.git"));
        let hosted = Self { clone: folder.join(format!("my clones/{repository}")), bare };
        let [bare, clone] =
            [&hosted.bare, &hosted.clone].map(|it| it.to_str().expect("a plain path"));
        git(folder, &["init", "--bare", "--initial-branch=main", bare]);
        git(folder, &["clone", bare, clone]);
        let code = "def export(rows):\n    return \"\\n\".join(list(rows))\n";
        std::fs::write(hosted.clone.join("export.py"), code).expect("a file");
        for args in [
            &["config", "user.name", "Owner"][..],
            &["config", "user.email", "owner@example.com"],
            &["config", "commit.gpgSign", "false"],
            &["add", "."],
            &["commit", "--message=Add the export"],
            &["push", "origin", "HEAD:main"],
        ] {
            hosted.in_clone(args);
        }
        hosted
    }

    pub fn in_clone(&self, args: &[&str]) -> String {
        git(&self.clone, args)
    }

    pub fn in_bare(&self, args: &[&str]) -> String {
        git(&self.bare, args)
    }

    /// Those that were pushed, besides `main`.
    pub fn branches(&self) -> Vec<String> {
        let all = self.in_bare(&["branch", "--format=%(refname:short)"]);
        all.lines().filter(|name| *name != "main").map(Into::into).collect()
    }

    /// Of a pushed branch, newest first.
    pub fn subjects(&self, branch: &str) -> Vec<String> {
        self.in_bare(&["log", "--format=%s", &format!("main..{branch}")])
            .lines()
            .map(Into::into)
            .collect()
    }

    /// Besides the clone itself.
    pub fn worktrees(&self) -> usize {
        self.in_clone(&["worktree", "list"]).lines().count() - 1
    }
}

fn git(folder: &Path, args: &[&str]) -> String {
    let mut git = Command::new("git");
    git.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    let ran =
        git.env("GIT_CONFIG_NOSYSTEM", "1").current_dir(folder).args(args).output().expect("git");
    assert!(ran.status.success(), "git {args:?}: {ran:?}");
    String::from_utf8_lossy(&ran.stdout).trim().into()
}
