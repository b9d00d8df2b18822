use super::*;
use crate::item::Category::{BugReport, FeatureRequest, Noise, Question};
use crate::message::Reaction;

const BUG: &str = "ada: The export crashes";

/// `who: text`. The owner is `me`, and the post's place in the thread is its `ts`.
fn post(place: usize, line: &str) -> Post<'_> {
    let (user, text) = line.split_once(": ").unwrap();
    Post {
        ts: SlackTs::from_micros(place as i64),
        user,
        is_bot: user == "bot",
        by_owner: user == "me",
        mentions_owner: text.contains("<@ME>"),
        text,
        reactions: &[],
        deleted: false,
        said: None,
    }
}

fn posts<'a>(lines: &[&'a str]) -> Vec<Post<'a>> {
    lines.iter().enumerate().map(|(place, line)| post(place, line)).collect()
}

fn read(category: Category, lines: &[&str]) -> Standing {
    let posts = posts(lines);
    standing(&posts[0], &posts[1..], category, &Team::Anyone)
}

fn waits_from(lines: &[&str]) -> Option<i64> {
    read(BugReport, lines).waiting_since.map(SlackTs::micros)
}

fn looks_resolved(category: Category, lines: &[&str]) -> bool {
    read(category, lines).possibly_resolved.is_some()
}

fn call(lines: &[&str]) -> Option<(Call, i64)> {
    read(Question, lines).call.map(|(call, ts)| (call, ts.micros()))
}

#[test]
fn the_author_a_bot_and_a_same_here_are_no_answer() {
    for reply in [
        "ada: bump",
        "ada: Any news?",
        "ada: It is version 2.1",
        "bot: Thanks! Once this is resolved, react with a check mark.",
        "bo: +1",
        "bo: :eyes:",
        "bo: Same here, on Windows",
        "bo: We’re seeing this too",
        "bo: I have the same problem",
        "bo: any update on this?",
        "bo: cc <@U9>",
    ] {
        assert_eq!(waits_from(&[BUG, reply]), Some(0), "{reply}");
    }
}

#[test]
fn an_answer_ends_the_wait_and_says_whose_turn_it_is() {
    for (reply, turn) in [
        ("bo: Which version?", Turn::Asker),
        ("bo: Same here. I'll look into it", Turn::Team),
        ("me: Not fixed yet, sorry", Turn::Nobody),
        ("bo: The cache is probably stale", Turn::Nobody),
    ] {
        let standing = read(BugReport, &[BUG, reply]);
        assert_eq!((standing.waiting_since, standing.turn), (None, turn), "{reply}");
    }
}

#[test]
fn a_further_question_or_failure_starts_a_new_wait() {
    for reply in [
        "ada: Thanks! And how do I get the old file back?",
        "ada: still broken",
        "ada: Still crashing, any ideas?",
        "ada: Thanks, but that didn’t help",
        "ada: I updated and get the same error",
        "cy: Broken again",
        "cy: it's back",
    ] {
        assert_eq!(waits_from(&[BUG, "bo: Fixed in 2.2", reply]), Some(2), "{reply}");
    }
    assert_eq!(waits_from(&[BUG, "bo: Which version?", "ada: 2.1", "ada: bump"]), Some(2));
    assert_eq!(waits_from(&[BUG, "bo: Looking into it", "ada: thanks!"]), None);
}

#[test]
fn only_questions_and_bugs_of_other_people_wait() {
    assert_eq!(read(Question, &["ada: How?"]).turn, Turn::Team);
    assert_eq!(waits_from(&["me: The export crashes"]), None);
    assert_eq!(read(FeatureRequest, &["ada: Add undo"]).waiting_since, None);
    assert_eq!(read(Noise, &["ada: Lunch"]).turn, Turn::Nobody);
}

#[test]
fn what_only_sounds_like_a_fix_resolves_nothing() {
    for text in [
        "Has this been fixed?",
        "hasn't been fixed yet",
        "not yet resolved",
        "It isn’t fixed",
        "It isnt fixed",
        "started after we deployed",
        "fixed width font",
        "It is fixed-width",
        "I don't think this is fixed",
        "It will be fixed in 2.3",
        "This needs to be fixed",
        "This should be fixed soon",
        "Once the fix is deployed, it works again",
        "Let me know if it works now",
        "It works now?",
        "It was fixed, but it broke again",
        "It worked yesterday",
        "The fix is not merged",
        "&gt; Fixed in 2.2\nWhich build is that",
        "```status: resolved```",
        "thanks",
    ] {
        for who in ["ada", "bo"] {
            assert!(!looks_resolved(BugReport, &[BUG, &format!("{who}: {text}")]), "{who}: {text}");
        }
    }
}

#[test]
fn work_under_way_is_not_word_that_it_works() {
    for reply in [
        "bo: I'm working on it now",
        "bo: Now working on a patch",
        "bo: Passing this to billing now",
        "ada: started working through the logs again",
    ] {
        assert!(!looks_resolved(Category::BugReport, &["ada: Sync fails", reply]), "{reply}");
    }
}

#[test]
fn a_fix_or_the_askers_word_looks_resolved_and_ends_the_wait() {
    for reply in [
        "ada: works now",
        "ada: That did it, thanks!",
        "ada: It’s working again",
        "ada: working fine for me now",
        "ada: nvm, my own typo",
        "bo: fixed",
        "bo: Fixed in <https://x.test/pull/1|#1>",
        "bo: This should be fixed now. Let me know if it's still broken",
        "bo: The fix has been deployed",
        "bo: Just pushed a fix, can you try again?",
        "bo: That's by design",
    ] {
        let standing = read(BugReport, &[BUG, reply]);
        assert_eq!(standing.possibly_resolved.map(|flag| flag.ts.micros()), Some(1), "{reply}");
        assert_eq!((standing.waiting_since, standing.turn), (None, Turn::Nobody));
    }
    assert!(!looks_resolved(Noise, &[BUG, "bo: fixed"]));
    assert!(looks_resolved(BugReport, &["bot: Checkout is down", "bot: Resolved: all is well"]));
}

#[test]
fn an_explanation_settles_a_question_but_not_a_bug() {
    for replies in [
        &["bo: You can set `limit` to 0"][..],
        &["bo: It lives in the admin page", "ada: Thank you!"],
    ] {
        let lines = [&["ada: How do I export it all?"], replies].concat();
        assert!(looks_resolved(Question, &lines), "{replies:?}");
        assert!(!looks_resolved(BugReport, &lines), "{replies:?}");
    }
    assert!(!looks_resolved(Question, &["ada: How?", "bo: Maybe you can use a filter"]));
    assert!(!looks_resolved(Question, &["ada: How?", "bo: I'll find out", "ada: thanks"]));
}

#[test]
fn an_answer_that_leaves_nothing_open_settles_a_question() {
    const ASKED: &str = "ada: Where do old exports go?";
    const TOLD: &str = "bo: They move to cold storage after thirty days";
    let shown_by = |replies: &[&str]| {
        let standing = read(Question, &[&[ASKED], replies].concat());
        assert!(standing.possibly_resolved.is_none() || standing.waiting_since.is_none());
        standing.possibly_resolved.map(|flag| flag.ts.micros())
    };
    assert_eq!(shown_by(&[TOLD]), Some(1));
    assert_eq!(shown_by(&["bo: Which plan?", "ada: The free one", TOLD]), Some(3));
    assert_eq!(shown_by(&["bo: Is it an old one? Try the archive tab"]), Some(1));
    assert_eq!(shown_by(&[TOLD, "ada: Thanks"]), Some(2));
    for replies in [
        &["bo: Good one"][..],
        &["bo: No idea, but I would like to hear that as well"],
        &["bo: They move to cold storage. Which plan are you on?"],
        &["bo: Please share the job's id. See the jobs tab for it"],
        &[TOLD, "ada: And after that?"],
        &[TOLD, "ada: bump"],
        &[TOLD, "ada: We don't have that on our plan"],
        &[TOLD, "ada: Opening one from there gives an error"],
        &[TOLD, "cy: That may have changed, I'll check"],
    ] {
        assert_eq!(shown_by(replies), None, "{replies:?}");
    }
}

#[test]
fn thanks_settle_a_bug_only_for_advice_or_an_explanation() {
    assert!(looks_resolved(BugReport, &[BUG, "bo: You need to update first", "ada: Thanks!"]));
    assert!(looks_resolved(BugReport, &[BUG, "bo: Big files are cut", "ada: Makes sense, thanks"]));
    assert!(!looks_resolved(BugReport, &[BUG, "bo: You need to update", "ada: Thanks, will try"]));
}

#[test]
fn an_answer_settles_a_wish_that_only_asks_and_a_question_after_a_fix() {
    const TOLD: &str = "bo: The audit page lists every export of the last year";
    assert!(looks_resolved(FeatureRequest, &["ada: Is there a history of exports?", TOLD]));
    assert!(!looks_resolved(FeatureRequest, &["ada: Could you add a history?", TOLD]));
    assert!(looks_resolved(BugReport, &[BUG, "bo: Fixed", "ada: Where is the old one?", TOLD]));
    assert!(!looks_resolved(BugReport, &[BUG, "bo: Fixed", "ada: Still broken, why?", TOLD]));
}

#[test]
fn a_post_with_no_request_of_its_own_is_an_aside() {
    for text in [
        "Hey team!",
        "hi, quick question",
        "Here's the log",
        "my config ```a = 1```",
        "Traceback (most recent call last):",
        "screenshot 2.png",
        "It only happens on Windows",
        "any ideas?",
        "And it crashes on Safari too, any idea why?",
        "Running 2.4 on Debian",
    ] {
        assert!(is_aside(text), "{text}");
    }
    for text in [
        "Hi, how do I export?",
        "The export crashes",
        "Also, who owns billing?",
        "导出失败",
        "And how do I add a second admin?",
        "Using the new SDK, the app crashes on startup",
        "Running the installer fails with error 1603, can someone help?",
    ] {
        assert!(!is_aside(text), "{text}");
    }
}

#[test]
fn a_check_mark_counts_until_the_thread_says_otherwise() {
    let mark = [Reaction { name: "white_check_mark".into(), count: 1, users: vec![] }];
    let top = Post { reactions: &mark, ..post(0, BUG) };
    let flagged = |replies| {
        standing(&top, &posts(replies), BugReport, &Team::Anyone).possibly_resolved.is_some()
    };
    assert!(flagged(&[]));
    assert!(flagged(&["ada: Any ideas?", "bo: Clear the cache"]));
    assert!(!flagged(&["ada: still broken", "bo: Looking into it"]));
}

#[test]
fn a_deleted_message_looks_resolved() {
    let standing = standing(&Post { deleted: true, ..post(0, BUG) }, &[], BugReport, &Team::Anyone);
    assert!(standing.possibly_resolved.is_some() && standing.waiting_since.is_none());
}

#[test]
fn a_mention_calls_the_owner_until_they_post() {
    assert_eq!(call(&["ada: <@ME> can you look?"]), Some((Call::Mentioned, 0)));
    assert_eq!(call(&[BUG, "bo: cc <@ME>", "cy: It is the cache"]), Some((Call::Mentioned, 1)));
    assert_eq!(call(&[BUG, "bo: thanks <@ME> can you also file it"]), Some((Call::Mentioned, 1)));
    assert_eq!(call(&["ada: <@ME> can you look?", "me: On it"]), None);
    assert_eq!(call(&["me: Note to <@ME>"]), None);
    assert_eq!(call(&[BUG, "me: Try 2.2", "ada: thanks <@ME>!"]), None);
}

#[test]
fn news_after_the_owners_word_calls_them_back() {
    assert_eq!(call(&[BUG, "me: Which version?", "ada: 2.1"]), Some((Call::WroteBack, 2)));
    assert_eq!(call(&["me: Who owns billing?", "bo: Cy does"]), Some((Call::WroteBack, 1)));
    assert_eq!(call(&[BUG, "me: Try 2.2", "ada: That worked, thanks a lot!"]), None);
    assert_eq!(call(&[BUG, "me: Try 2.2", "ada: Where is it?", "ada: nvm"]), None);
    assert_eq!(call(&[BUG, "me: Try 2.2", "bot: Ticket 12 was updated"]), None);
    assert_eq!(call(&[BUG, "bo: Which version?", "ada: 2.1"]), None);
}

#[test]
fn thanks_are_nothing_new() {
    for line in [
        "ada: Thanks so much for the quick fix! :tada:",
        "ada: ok, got it",
        "ada: Perfect, works now. Thank you <@ME>",
        "ada: :+1::skin-tone-3:",
        "ada: 🙏",
        "ada: Спасибо!",
        "bot: Ticket 12 was closed",
        "me: One more thing, is it on 2.1?",
    ] {
        assert!(!says_something_new(&post(1, line)), "{line}");
    }
    for line in [
        "ada: Broken again",
        "ada: Thanks, but it still fails",
        "ada: That worked. The header row is gone now though",
        "ada: thanks! ```panic at line 3```",
        "ada: Опять не работает",
        "bo: same here",
        "bo: <@ME>",
    ] {
        assert!(says_something_new(&post(1, line)), "{line}");
    }
}
