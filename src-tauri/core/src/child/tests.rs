use std::fs;
use std::io::ErrorKind;
use std::path::Path;

use tokio::io::{AsyncBufReadExt, BufReader};

use super::*;

const AMPLE: Duration = Duration::from_secs(60);

fn shell(script: &str) -> Command {
    Command::new("/bin/sh").args(["-c", script])
}

#[test]
fn a_program_inherits_only_what_is_named_and_never_gets_the_vault_key() {
    let command = Command::new("gh").inherit(&["GH_TOKEN", VAULT_KEY]);
    let command = command.env("SERVER_KEY", "a").env(VAULT_KEY, "b");
    let own = ["HOME", "https_proxy", "ANTHROPIC_API_KEY", "SSH_AUTH_SOCK", "GH_TOKEN", VAULT_KEY];
    let passed = command.environment(own.into_iter().map(|name| (name.into(), "x".into())));
    let names: Vec<_> = passed.into_iter().map(|(name, _)| name).collect();
    assert_eq!(names, ["HOME", "https_proxy", "GH_TOKEN", "SERVER_KEY"]);
}

#[tokio::test]
async fn a_run_gives_its_status_and_both_streams_though_it_leaves_a_helper_running() {
    let ran = shell("sleep 600 & cat; echo out; echo err >&2; exit 4").run(AMPLE, 100).await;
    let ran = ran.unwrap();
    assert_eq!((ran.status.code(), &*ran.stdout, &*ran.stderr), (Some(4), "out\n", "err\n"));
}

#[tokio::test]
async fn a_run_past_a_limit_or_of_no_program_says_which() {
    let why =
        async |command: Command, patience| command.run(patience, 100).await.unwrap_err().kind();
    assert_eq!(why(shell("yes"), AMPLE).await, ErrorKind::FileTooLarge);
    assert_eq!(why(shell("sleep 600"), Duration::from_millis(20)).await, ErrorKind::TimedOut);
    assert_eq!(why(Command::new("no-such-program"), AMPLE).await, ErrorKind::NotFound);
    let plain = tempfile::NamedTempFile::new().unwrap();
    let plain = Command::new(plain.path().to_str().unwrap());
    assert_eq!(why(plain, AMPLE).await, ErrorKind::PermissionDenied);
}

#[tokio::test]
async fn a_dropped_program_is_killed_and_reaped() {
    let mut process = shell("echo $$; exec sleep 600").spawn().await.unwrap();
    let (stdout, _stdin) = process.pipes().unwrap();
    let pid = BufReader::new(stdout).lines().next_line().await.unwrap().unwrap();
    // A zombie still takes this signal.
    let probe = || std::process::Command::new("/bin/sh").args(["-c", "kill -0 $0", &pid]).output();
    assert!(probe().unwrap().status.success());
    drop(process);
    let gone = async {
        while probe().unwrap().status.success() {
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
    };
    tokio::time::timeout(AMPLE, gone).await.unwrap();
}

#[tokio::test]
async fn the_login_shell_gives_its_path_whatever_else_its_profile_prints() {
    let home = tempfile::tempdir().unwrap();
    let profile = "printf 'Welcome'; export PATH=/from/profile:$PATH API_KEY=made-up";
    fs::write(home.path().join(".profile"), profile).unwrap();
    let shell = Command::new("/bin/sh").env("HOME", home.path().to_str().unwrap());
    let path = path::of_login_shell(shell).await.unwrap();
    assert_eq!(env::split_paths(&path).next().unwrap(), Path::new("/from/profile"));
}

#[test]
fn our_own_path_comes_first_and_no_relative_folder_is_searched() {
    let (own, login) = ("/usr/bin:.:/bin".as_ref(), Some("/nvm/bin:/usr/bin:bin".as_ref()));
    let path = path::widen(own, login, Path::new("/opt/x/claude"), Some(Path::new("/home/a")));
    let path = path.to_str().unwrap();
    assert!(path.starts_with("/usr/bin:/bin:/nvm/bin:/opt/x:/home/a/.local/bin:"), "{path}");
}
