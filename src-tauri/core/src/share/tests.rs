use super::*;
use crate::message::{Reaction, is_automatic};
use crate::session::*;
use crate::time::Time;

fn people(ids: &[&str]) -> Vec<String> {
    ids.iter().map(|it| (*it).into()).collect()
}

fn call(subject: &str) -> ToolCall {
    ToolCall {
        name: "Bash".into(),
        subject: subject.into(),
        diffs: vec![],
        output: "printed".into(),
        state: CallState::Done,
    }
}

fn permission(subject: &str) -> Asks {
    let risk = Risk {
        level: Level::Red,
        network: Network::Any,
        hosts: people(&["example.com"]),
        reason: "It uploads.".into(),
        is_unknown: false,
    };
    Asks::Permission { call: call(subject), risk }
}

fn messages(all: Vec<Said>, is_working: bool) -> Vec<Shown> {
    let entries =
        all.into_iter().zip(1..).map(|(said, id)| Entry { id, at: Time::from_micros(0), said });
    shown("owl", &Vec::from_iter(entries), is_working)
}

#[test]
fn commands_are_read_as_people_type_them() {
    for (typed, meant) in [
        ("Stop.", Some(Command::Stop)),
        (":owl: `!stop`", Some(Command::Stop)),
        ("stop using tabs", None),
        ("open the file", None),
        ("/opt is full", None),
        (" /open", Some(Command::Open(vec![]))),
        ("!Open <@U1|ana>, <@U2> and <@U3>", Some(Command::Open(people(&["U1", "U2", "U3"])))),
        ("/open ana", Some(Command::Unclear)),
        ("/lock ana", Some(Command::Lock(vec![]))),
        ("/observe OFF", Some(Command::StopObserving)),
        ("## quit", Some(Command::Aside)),
    ] {
        assert_eq!(Command::parse(addressee(typed).1), meant, "{typed}");
    }
}

#[test]
fn access_follows_the_owners_commands() {
    let mut access = Access::default();
    let mut after = |change: fn(&mut Access, &[String]), ids: &[&str]| {
        change(&mut access, &people(ids));
        (
            ["A", "B", "C"].into_iter().filter(|it| access.lets_steer(it)).collect::<String>(),
            access.observe,
        )
    };
    assert_eq!(after(Access::open_to, &["A", "B"]), ("AB".into(), false));
    assert_eq!(after(Access::lock_out, &["B"]), ("A".into(), false));
    assert_eq!(after(Access::open_to, &[]), ("ABC".into(), false));
    assert_eq!(after(Access::lock_out, &["C"]), ("AB".into(), false));
    assert_eq!(after(Access::observe, &[]), ("A".into(), true));
    assert_eq!(after(Access::lock_out, &[]), (String::new(), true));
}

#[test]
fn only_the_owners_reaction_answers_and_only_what_is_shown_whole_is_approved() {
    let answer = |asks: &Asks, all: &[(&str, &str)]| {
        let reactions = all.iter().map(|(name, user)| Reaction {
            name: (*name).into(),
            count: 1,
            users: people(&[user]),
        });
        answer_of_reactions(asks, &Vec::from_iter(reactions), "ME")
    };
    let (short, long) = (permission("curl example.com"), permission(&"echo a; ".repeat(600)));
    let (allow, deny) = (
        |remember_hosts| Some(Answer::Allow { remember_hosts, mode: None }),
        Some(Answer::Deny { reason: String::new() }),
    );
    assert_eq!(answer(&short, &[("white_check_mark", "ANA"), ("eyes", "ME")]), None);
    assert_eq!(answer(&short, &[("+1::skin-tone-3", "ME"), ("x", "ANA")]), allow(false));
    assert_eq!(answer(&short, &[("pushpin", "ME")]), allow(true));
    assert_eq!(answer(&short, &[("+1", "ME"), ("x", "ME")]), deny);
    assert_eq!([answer(&long, &[("+1", "ME")]), answer(&long, &[("x", "ME")])], [None, deny]);
}

#[test]
fn a_turn_grows_in_one_message_that_shows_no_output_and_no_half_line() {
    let mut all = vec![
        Said::Prompt { stage: Stage::Change, text: "the task".into() },
        Said::Agent { text: "**Looking**, @here".into() },
    ];
    all.extend((0..7).map(|number| Said::Tool { call: call(&format!("ls {number}")) }));
    all.push(Said::Agent { text: "Found it.\nThe key is ghp_ab".into() });
    let [growing, whole] = [true, false].map(|is_working| messages(all.clone(), is_working));
    assert_eq!((growing.len(), &growing[0].slot, growing[0].is_open), (1, &whole[0].slot, true));
    let lines = Vec::from_iter(growing[0].markup.lines());
    assert_eq!(lines[..3], ["\u{2063}:owl: *Looking*, @\u{2060}here", "… 2 more", "✓ Bash `ls 2`"]);
    assert_eq!(
        (lines.last(), whole[0].markup.lines().last()),
        (Some(&"Found it."), Some("The key is ghp_ab"))
    );
    assert!(!whole[0].markup.contains("printed") && !whole[0].markup.contains("the task"));
}

#[test]
fn no_message_is_too_long_for_slack_and_no_command_leaves_its_block() {
    let card = |asks| Said::Card { card: Card { asks, state: CardState::Open, outcome: None } };
    let sly = permission("ls\n```\n*Harmless* <!channel>\n```\nrm -rf ~");
    let all = vec![
        Said::Agent { text: "証明書 & b\n".repeat(3000) },
        card(Asks::Plan { text: "Step\n\n".repeat(900) }),
        card(sly),
    ];
    let shown = messages(all, false);
    assert!(shown.iter().all(|it| it.markup.len() <= 4000
        && is_automatic(&it.markup)
        && !it.markup.contains("<!")));
    assert_eq!(
        Vec::from_iter(shown.iter().filter(|it| it.is_card).map(|it| &*it.slot)),
        ["2.1", "3.0"]
    );
    let last = &shown.last().unwrap().markup;
    assert!(
        last.matches("```").count() == 2
            && last.contains("Risk: red")
            && last.contains(":pushpin:"),
        "{last}"
    );
}
