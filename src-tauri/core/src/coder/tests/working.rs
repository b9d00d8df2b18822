use base64::Engine;

use super::*;

with_both!(
    words_stream_and_the_model_effort_and_image_are_passed_on,
    changes_show_their_diffs_and_commands_their_output,
    a_resumed_conversation_goes_on_and_each_turn_is_paid_once,
    a_lost_conversation_begins_anew,
    a_refused_key_is_named_and_ends_the_agent,
);

const PIXEL: &str = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";

async fn words_stream_and_the_model_effort_and_image_are_passed_on(kind: CoderKind) {
    let mut rig = Rig::new(kind, [Reply::chunks(["It is ", "real."]).then_hang()]);
    (rig.setup.model, rig.setup.effort) = (Some("sonnet".into()), Some(Effort::Low));
    let bytes = base64::engine::general_purpose::STANDARD.decode(PIXEL).unwrap();
    let image = |kind: &str| Image { mimetype: kind.into(), bytes: bytes.clone() };
    let prompt =
        Prompt { images: vec![image("image/png"), image("image/tiff")], ..prompt("Look.") };

    let mut coder = rig.start().await;
    let before_the_end = async {
        until(|| rig.owner.words().concat() == "It is real.").await;
        assert!(rig.owner.words().len() > 1);
        rig.model.release();
    };
    assert_eq!(
        tokio::join!(coder.turn(&prompt, &rig.owner), before_the_end).0.unwrap(),
        "It is real."
    );

    assert_eq!(rig.owner.words().concat(), "It is real.");
    let request = rig.request();
    assert!(request.model.contains("sonnet"), "{}", request.model);
    assert_eq!(request.body["output_config"]["effort"], "low");
    assert!(request.contains(PIXEL) && !request.contains("image/tiff"));
    assert!(
        matches!(&rig.owner.notes()[..], [note] if note.contains("left out: 1")),
        "{:?}",
        rig.owner.notes()
    );
}

async fn changes_show_their_diffs_and_commands_their_output(kind: CoderKind) {
    let command = format!("seq 5000 # {}", "long ".repeat(5000));
    let rig = Rig::new(kind, []);
    let file = rig.plant("a.txt", "one\n");
    rig.model.code([
        Reply::text("Let me see.").and_call("Read", json!({"file_path": file})),
        Reply::edit(&file, "one", "two"),
        Reply::write(&file, "three\n"),
        Reply::bash(&command),
    ]);
    rig.owner.will([ALLOW; 3]);
    assert_eq!(rig.turn("Fix it.").await.unwrap(), "Done.");

    assert_eq!(fs::read_to_string(&file).unwrap(), "three\n");
    let write = Attempt::Write(vec![file.clone().into()]);
    assert_eq!(rig.owner.attempts(), [write.clone(), write, Attempt::Shell(command.clone())]);
    let diff =
        |old: &str, new: &str| [Diff { path: file.clone(), old: old.into(), new: new.into() }];
    let asked = rig.owner.permissions();
    assert_eq!(asked[0].1.diffs, diff("one", "two"));
    assert_eq!(asked[1].1.diffs, diff("two\n", "three\n"));
    assert_eq!(asked[2].1.subject, command);

    let calls = rig.owner.calls();
    assert_eq!(Vec::from_iter(calls.iter().map(|it| &*it.name)), ["Read", "Edit", "Write", "Bash"]);
    assert!(calls.iter().all(|call| call.state == CallState::Done));
    assert_eq!((&calls[1].subject, &calls[1].diffs[0].new[..3]), (&file, "two"));
    let output = calls[3].output.trim();
    assert!(output.starts_with("1\n2\n") && output.ends_with("5000"), "{output}");
    assert!(output.contains("bytes left out") && output.len() <= 16 << 10);
}

async fn a_resumed_conversation_goes_on_and_each_turn_is_paid_once(kind: CoderKind) {
    let mut rig = Rig::new(kind, []);
    // A side request is free, so that every turn costs the same.
    rig.model.script(|request| match request.tools.is_empty() {
        true => Reply::text("A title").usage(0, 0),
        false => Reply::text(format!("Heard {}", request.last_prompt)).usage(1000, 100),
    });
    let mut coder = rig.start().await;
    coder.turn(&prompt("ALPHA"), &rig.owner).await.unwrap();
    let one = rig.owner.spent();
    assert_eq!(coder.turn(&prompt("BETA"), &rig.owner).await.unwrap(), "Heard BETA");
    drop(coder);
    until(|| !rig.claude.is_running()).await;

    let [conversation] = &rig.owner.conversations()[..] else { panic!("one conversation") };
    rig.setup.resumes = Some(conversation.clone());
    rig.turn("GAMMA").await.unwrap();
    assert!(rig.request().contains("Heard ALPHA"));
    assert_eq!(rig.owner.words().concat(), "Heard ALPHAHeard BETAHeard GAMMA");
    assert_eq!(rig.owner.conversations(), [conversation.clone(), conversation.clone()]);
    assert!(
        one > 0.0 && (rig.owner.spent() - 3.0 * one).abs() < 1e-6,
        "{one} {}",
        rig.owner.spent()
    );
}

async fn a_lost_conversation_begins_anew(kind: CoderKind) {
    let mut rig = Rig::new(kind, []);
    let lost = "3c64d9a0-ec96-4b76-8878-e61310d7748b";
    rig.setup.resumes = Some(lost.into());
    assert_eq!(rig.turn("Go on.").await.unwrap(), "Done.");
    assert_eq!(rig.owner.notes(), [BEGINS_ANEW]);
    assert!(matches!(&rig.owner.conversations()[..], [new] if new != lost && !new.is_empty()));
}

async fn a_refused_key_is_named_and_ends_the_agent(kind: CoderKind) {
    let rig = Rig::new(kind, []);
    rig.model.script(|_| Reply::error(401, &format!("{} is invalid", Model::KEY)));
    let mut coder = rig.start().await;
    let error = coder.turn(&prompt("Fix it."), &rig.owner).await.unwrap_err();
    assert!(error.code == Code::LoggedOut && !error.message.contains(Model::KEY), "{error:?}");
    assert!(coder.turn(&prompt("Again."), &rig.owner).await.unwrap_err().message.contains("ended"));
}

#[tokio::test]
async fn the_key_of_another_vendor_is_not_given_to_claude_code() {
    let mut rig = Rig::new(CoderKind::Claude, []);
    rig.settings.set("crew_runtime", "api").unwrap();
    rig.settings.set("model_provider", "compatible").unwrap();
    assert!(rig.settings.crew.model.api_key.is_some());
    assert_eq!(rig.turn("Fix it.").await.unwrap_err().code, Code::LoggedOut);
    assert!(!rig.claude.variables().values().any(|value| value == Model::KEY));
}

#[tokio::test]
async fn the_terminal_command_takes_the_conversation_up_in_a_shell() {
    let mut rig = Rig::new(CoderKind::Claude, []);
    rig.setup.worktree = rig.path("it's $HOME");
    fs::create_dir(&rig.setup.worktree).unwrap();
    rig.turn("ALPHA").await.unwrap();
    let id = &rig.owner.conversations()[0];
    let command = |kind| terminal_command(&rig.settings, kind, &rig.setup.worktree, id);
    assert_eq!(command(CoderKind::Acp), None);

    let line = format!("{} --print BETA", command(CoderKind::Claude).unwrap());
    let shell = crate::child::Command::new("/bin/sh").args(["-c", &line]);
    let ran = shell.env("ANTHROPIC_API_KEY", Model::KEY).run(AMPLE, 1 << 20).await.unwrap();
    assert!(ran.status.success(), "{ran:?}");
    assert!(rig.request().contains("ALPHA") && rig.request().contains("BETA"));
}
