use std::process::{Command, Stdio};
use std::{env, thread};

use super::*;
use crate::coder::wire::LONGEST_SILENCE;

with_both!(
    no_process_outlives_a_dropped_turn,
    no_process_outlives_an_app_that_is_killed_and_none_had_its_secrets
);

/// On Linux the first is ended too, though it has lost its parent and will not be asked to.
const LINGERS: &str = if cfg!(target_os = "linux") {
    "(setsid sh -c 'trap \"\" TERM; echo $$ > stray; exec sleep 600' >/dev/null 2>&1 &); \
     sh -c 'echo $$ > command; exec sleep 600'"
} else {
    "sh -c 'echo $$ > stray; echo $$ > command; exec sleep 600'"
};

/// How many of the two are alive. A zombie has ended.
fn lingering(rig: &Rig) -> usize {
    let is_alive = |pid: &String| match cfg!(target_os = "linux") {
        true => fs::read_to_string(format!("/proc/{}/stat", pid.trim()))
            .is_ok_and(|it| !it.contains(") Z")),
        false => Command::new("kill").args(["-0", pid.trim()]).output().unwrap().status.success(),
    };
    let pids =
        ["stray", "command"].map(|file| fs::read_to_string(rig.path(file)).unwrap_or_default());
    pids.iter().filter(|pid| pid.ends_with('\n') && is_alive(pid)).count()
}

async fn no_process_outlives_a_dropped_turn(kind: CoderKind) {
    let rig = Rig::new(kind, [Reply::bash(LINGERS)]);
    rig.owner.will([ALLOW]);
    tokio::select! {
        ended = rig.turn("Build.") => panic!("the turn ended: {ended:?}"),
        () = until(|| lingering(&rig) == 2) => assert!(rig.claude.is_running()),
    }
    until(|| lingering(&rig) == 0 && !rig.claude.is_running()).await;
    // The adapter tells a cost only at the end.
    assert!(kind == CoderKind::Acp || rig.owner.spent() > 0.0);
}

async fn no_process_outlives_an_app_that_is_killed_and_none_had_its_secrets(kind: CoderKind) {
    if let Ok(command) = env::var("TESTED_COMMAND") {
        return be_the_app(kind, command).await;
    }
    let rig = Rig::new(kind, [Reply::bash(LINGERS)]);
    let Settings { crew, sessions, .. } = &rig.settings;
    let command = sessions.acp_command.as_ref().or(crew.claude_command.as_ref()).unwrap();
    let secrets =
        ["SLACK_RADAR_VAULT_KEY", "SLACK_TOKEN", "GH_TOKEN", "GITHUB_TOKEN", "SSH_AUTH_SOCK"];

    // This test again, as an app of its own.
    let mut app = Command::new(env::current_exe().unwrap());
    app.args(["--exact", thread::current().name().unwrap(), "--quiet"]).env_clear();
    app.env("PATH", "/usr/bin:/bin").env("HOME", rig.claude.home()).env("CARGO_HOME", "/crates");
    app.env("TESTED_COMMAND", command).envs(secrets.map(|name| (name, "inherited")));
    let mut app = app.current_dir(&rig.setup.worktree).stdout(Stdio::null()).spawn().unwrap();
    until(|| lingering(&rig) == 2).await;
    app.kill().unwrap();
    app.wait().unwrap();
    until(|| lingering(&rig) == 0 && !rig.claude.is_running()).await;

    let variables = rig.claude.variables();
    assert!(!variables.values().any(|value| value.contains("inherited")), "{variables:?}");
    assert_eq!(
        (&*variables["CARGO_HOME"], &*variables[crate::session::IN_A_SESSION]),
        ("/crates", "1")
    );
}

async fn be_the_app(kind: CoderKind, command: String) {
    let mut settings = Settings::default();
    settings.crew.claude_env.insert("ANTHROPIC_API_KEY".into(), Model::KEY.into());
    settings.sessions.acp_env = settings.crew.claude_env.clone();
    settings.crew.claude_command = Some(command.clone());
    settings.sessions.acp_command = Some(command);
    let owner = Owner::default();
    owner.will([ALLOW]);
    let mut coder = start(&settings, setup(kind, &env::current_dir().unwrap())).await.unwrap();
    coder.turn(&prompt("Build."), &owner).await.unwrap();
}

#[tokio::test]
async fn an_agent_that_goes_silent_is_ended() {
    let rig = Rig::new(CoderKind::Claude, [Reply::text("Let me").then_hang()]);
    let wait = async {
        until(|| !rig.owner.words().is_empty()).await;
        tokio::time::pause();
    };
    let began = tokio::time::Instant::now();
    let error = tokio::join!(rig.turn("Fix it."), wait).0.unwrap_err();
    tokio::time::resume();
    assert!(error.message.contains("silent") && began.elapsed() >= LONGEST_SILENCE, "{error}");
    until(|| !rig.claude.is_running()).await;
}
