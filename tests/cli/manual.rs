//! `completions` and `man`.

use std::fs;

use crate::harness::*;

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_their_flags() {
    let app = App::new();
    let script = app.path("completions");
    fs::write(&script, app.ok(&["completions", "Bash"])).unwrap();
    let complete = r#"source "$0"; COMP_WORDS=(slack-radar "$@"); COMP_CWORD=$#
        _slack__radar slack-radar "${COMP_WORDS[$#]}" "${COMP_WORDS[$#-1]}"; echo "${COMPREPLY[*]}""#;
    for (typed, offered) in [
        (&["sno"][..], "snooze"),
        (&["snooze", "--un"], "--until"),
        (&["ask-lead", "--js"], "--json"),
        (&["config", "pre"], "preset"),
    ] {
        let mut bash = app.command("/bin/bash");
        let output = bash.args(["-c", complete]).arg(&script).args(typed).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), offered, "{output:?}");
    }
}

#[test]
fn each_command_has_a_man_page() {
    let app = App::new();
    let folder = app.path("man/man1");
    app.ok(&["man", folder.to_str().unwrap()]);
    let page = |name| fs::read_to_string(folder.join(name)).unwrap();
    assert!(page("slack-radar.1").contains("SLACK_RADAR_HOME"));
    assert!(page("slack-radar-config-set.1").contains("Change a setting"));

    let file = folder.join("slack-radar.1");
    assert_eq!(app.error(1, &["man", file.to_str().unwrap()])["code"], "disk");
}
