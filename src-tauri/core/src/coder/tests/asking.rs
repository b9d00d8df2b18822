use super::*;
use crate::coder::wire::LONGEST_SILENCE;

with_both!(
    a_refused_command_does_not_run_and_the_model_hears_why,
    questions_take_a_choice_or_typed_words,
    a_plan_is_revised_then_allowed_and_changes_are_still_asked,
);

async fn a_refused_command_does_not_run_and_the_model_hears_why(kind: CoderKind) {
    let rig = Rig::new(kind, [Reply::bash("touch made")]);
    rig.owner.will([deny("Use the Makefile.")]);
    assert_eq!(rig.turn("Fix it.").await.unwrap(), "Done.");
    assert!(!rig.path("made").exists());
    assert!(rig.request().contains("Use the Makefile."));
    assert_eq!(rig.owner.calls()[0].state, CallState::Failed);
}

async fn questions_take_a_choice_or_typed_words(kind: CoderKind) {
    let question = |text: &str, several: bool| {
        let options = ["main", "next"].map(|it| json!({"label": it, "description": "A branch"}));
        json!({"question": text, "header": "Branch", "options": options, "multiSelect": several})
    };
    let both = json!({"questions": [question("Into?", true), question("From?", false)]});
    let replies =
        [Reply::question("Which?", &["old", "new"]), Reply::call("AskUserQuestion", both)];
    let rig = Rig::new(kind, replies);
    rig.owner.will([
        Answer::Choose { answers: vec![vec!["new".into()]] },
        Answer::Choose { answers: vec![vec!["main".into(), "next".into()], vec!["v2".into()]] },
    ]);
    rig.turn("Fix it.").await.unwrap();

    let [Ask::Questions(one), Ask::Questions(two)] = &rig.owner.asks()[..] else {
        panic!("{:?}", rig.owner.asks())
    };
    let choice = &one[0].choices[1];
    assert_eq!(
        (&*one[0].text, &*choice.label, &*choice.description),
        ("Which?", "new", "Take new")
    );
    let asked = Vec::from_iter(two.iter().map(|it| (&*it.text, it.takes_several)));
    assert_eq!(asked, [("Into?", true), ("From?", false)]);
    for answer in [r#""Which?"="new""#, r#""Into?"="main, next""#, r#""From?"="v2""#] {
        assert!(rig.request().contains(answer), "{answer}: {:?}", rig.request().calls);
    }
    assert_eq!(rig.owner.calls(), []);
}

async fn a_plan_is_revised_then_allowed_and_changes_are_still_asked(kind: CoderKind) {
    let (early, late) = (Reply::write("early", "x"), Reply::write("late", "x"));
    let replies = [early].into_iter().chain(Reply::plan("# First")).chain(Reply::plan("# Second"));
    let mut rig = Rig::new(kind, replies.chain([late]));
    rig.setup.only_plans = true;
    rig.owner.will([deny(""), deny("Add a test."), ALLOW, ALLOW, deny("")]);
    let mut coder = rig.start().await;
    coder.turn(&prompt("Plan it."), &rig.owner).await.unwrap();
    assert!(rig.request().contains("Add a test."));
    assert!(!rig.path("early").exists() && rig.path("late").exists());

    rig.model.code([Reply::write("later", "x")]);
    coder.turn(&prompt("Go on."), &rig.owner).await.unwrap();
    let named = |ask| match ask {
        Ask::Permission { call, .. } => call.subject.rsplit('/').next().unwrap().to_owned(),
        Ask::Plan(text) => text,
        Ask::Questions(_) => unreachable!(),
    };
    let asks = Vec::from_iter(rig.owner.asks().into_iter().map(named));
    assert_eq!(asks, ["early", "# First", "# Second", "late", "later"]);
}

#[tokio::test]
async fn several_cards_stay_open_however_long_the_owner_is_away() {
    let rig = Rig::new(CoderKind::Claude, []);
    let (first, second) = (rig.plant("../first", "ALPHA"), rig.plant("../second", "BETA"));
    rig.model.code([Reply::read(&first).and_call("Read", json!({"file_path": second}))]);
    rig.owner.is_away.send_replace(true);
    rig.owner.will([ALLOW; 2]);
    let come_back = async {
        until(|| rig.owner.open_cards() == 2).await;
        tokio::time::pause();
        tokio::time::advance(LONGEST_SILENCE * 4).await;
        tokio::time::resume();
        rig.owner.is_away.send_replace(false);
    };
    assert_eq!(tokio::join!(rig.turn("Read."), come_back).0.unwrap(), "Done.");
    assert!(rig.request().contains("ALPHA") && rig.request().contains("BETA"));
}

#[tokio::test]
async fn a_card_that_claude_code_takes_back_is_withdrawn() {
    let mut rig = Rig::new(CoderKind::Claude, [Reply::bash("touch made")]);
    // Interrupts it once the card is open, and holds the result back so that the turn goes on.
    rig.wrap(
        r#"exec 3<&0
        { cat <&3 & until [ -e stop ]; do sleep 0.05; done
          echo '{"type":"control_request","request_id":"x","request":{"subtype":"interrupt"}}'; wait
        } | "$claude" "$@" | while IFS= read -r line; do
            case $line in *'"type":"result"'*) ;; *) printf '%s\n' "$line" ;; esac
        done"#,
    );
    rig.owner.is_away.send_replace(true);
    let interrupt = async {
        until(|| rig.owner.open_cards() == 1).await;
        rig.plant("stop", "");
        until(|| rig.owner.open_cards() == 0).await;
    };
    tokio::select! {
        ended = rig.turn("Fix it.") => panic!("the turn ended: {ended:?}"),
        () = interrupt => assert!(!rig.path("made").exists()),
    }
}
