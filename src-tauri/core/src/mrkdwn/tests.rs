use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

fn names() -> Names {
    [("U1", "ada"), ("C1", "help"), ("S1", "oncall")].map(|(a, b)| (a.into(), b.into())).into()
}

/// The nodes in short: `b(…)` is bold, and so on.
fn sketch(nodes: &[Node]) -> String {
    let one = |node: &Node| match node {
        Node::Text { text } => text.clone(),
        Node::Bold { children } => format!("b({})", sketch(children)),
        Node::Italic { children } => format!("i({})", sketch(children)),
        Node::Strike { children } => format!("s({})", sketch(children)),
        Node::Quote { children } => format!("quote({})", sketch(children)),
        Node::Code { text } => format!("code({text})"),
        Node::CodeBlock { text } => format!("block({text})"),
        Node::Link { url, label } => format!("link({url} {label})"),
        Node::Mention { name, .. } => format!("who({name})"),
        Node::Channel { name, .. } => format!("channel({name})"),
        Node::Broadcast { name } => format!("all({name})"),
        Node::Emoji { name, glyph } => format!("emoji({})", glyph.as_ref().unwrap_or(name)),
    };
    nodes.iter().map(one).collect()
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(sketch(&parse(text, &names())), *expected, "{text}");
    }
}

fn depth(nodes: &[Node]) -> usize {
    let one = |node: &Node| match node {
        Node::Bold { children }
        | Node::Italic { children }
        | Node::Strike { children }
        | Node::Quote { children } => 1 + depth(children),
        _ => 0,
    };
    nodes.iter().map(one).max().unwrap_or(0)
}

#[test]
fn emphasis_starts_and_ends_at_the_edges_of_words() {
    check(&[
        ("*a* _b c_, (~d~)", "b(a) i(b c), (s(d))"),
        ("*_both_* _snake_case_", "b(i(both)) i(snake_case)"),
        ("*see <@U1> `x`*", "b(see who(ada) code(x))"),
        ("*a _b* c_", "b(a _b) c_"),
        ("~5 min, ~really~", "~5 min, s(really)"),
    ]);
}

#[test]
fn what_only_looks_like_markup_stays() {
    for text in [
        "snake_case_name 2*3*4 a * b * c __init__ **",
        "*two\nlines*",
        "10:30:45 std::fmt::Display 1:100: Vec<u8> <a href> a < b > c",
        "`open ```open",
        r"¯\_(ツ)_/¯",
        "\n\nblank lines\n",
    ] {
        check(&[(text, text)]);
    }
}

#[test]
fn quotes_and_code_are_blocks() {
    check(&[
        ("a\n&gt; b\n&gt;*c*\nd &gt; e", "aquote(b\nb(c))d > e"),
        ("&gt; a\n\n&gt; b", "quote(a)\nquote(b)"),
        ("&gt;&gt;&gt; a\nb\n&gt; c", "quote(a\nb\n> c)"),
        ("run\n```\n*a* &amp;&amp;\n&gt; b\n```\nthen", "runblock(*a* &&\n> b)then"),
        ("&gt; ```a\nb```\nc", "quote(block(a\nb))c"),
        ("`<http://rep.int|rep.int>(<@U1>)`", "code(rep.int(@ada))"),
        ("```curl <https://x.test/?a=1&amp;b=2>```", "block(curl https://x.test/?a=1&b=2)"),
    ]);
}

#[test]
fn a_name_falls_back_to_the_label_and_then_the_id() {
    check(&[
        ("<@U1|old> <@U2|bo> <@U3>", "who(ada) who(bo) who(U3)"),
        ("<#C1|> <#C2|ops> <#C3|>", "channel(help) channel(ops) channel(C3)"),
        ("<!subteam^S1> <!subteam^S2|@web>", "who(oncall) who(web)"),
        ("<!here|@here> <!channel>", "all(here) all(channel)"),
        ("<!date^0^{date}|Jan 1> <!date^60^{date}>", "Jan 1 1970-01-01 00:01 UTC"),
        ("&lt;@U1&gt; &amp;lt;", "<@U1> &lt;"),
    ]);
    assert_eq!(references("<@U1> <#C1|x> <!subteam^S1|@y> <@U1|a> <!here> <@"), ["U1", "C1", "S1"]);
}

#[test]
fn only_web_and_mail_addresses_make_links() {
    check(&[
        ("<https://x.test/?a&amp;b|a &amp; b>", "link(https://x.test/?a&b a & b)"),
        ("<mailto:a@x.test>", "link(mailto:a@x.test a@x.test)"),
        ("(https://x.test/_a_/b).", "(link(https://x.test/_a_/b https://x.test/_a_/b))."),
        ("<javascript:alert(1)|click> <file:///etc/passwd>", "click file:///etc/passwd"),
    ]);
}

#[test]
fn emoji_go_by_slacks_names() {
    check(&[
        (":+1::skin-tone-4::tada: ok:smile:", "emoji(👍🏽)emoji(🎉) okemoji(😄)"),
        (":party-parrot: :tada::skin-tone-2:", "emoji(party-parrot) emoji(🎉)"),
    ]);
    for (name, expected) in [
        ("thinking_face", "🤔"),
        ("face_with_rolling_eyes", "🙄"),
        ("large_green_circle", "🟢"),
        ("woman-shrugging", "🤷‍♀️"),
        ("male-technologist", "👨‍💻"),
        ("star-struck", "🤩"),
        ("flag-se", "🇸🇪"),
        ("the_horns", "🤘"),
    ] {
        assert_eq!(glyph(name).as_deref(), Some(expected), "{name}");
    }
}

#[test]
fn plain_text_reads_as_the_message_does() {
    let text = "*Hi* <@U1> :wave:\n&gt; see <https://x.test|this>\nin <#C1>```a &lt; b```ok";
    assert_eq!(plain(text, &names()), "Hi @ada 👋\nsee this\nin #help\na < b\nok");
}

#[test]
fn a_reply_is_posted_as_typed() {
    let ordinary = "Thanks @ada, mail ops@here.test :tada:\n*see* `a_b` @channels <@U1> <#C1>";
    assert_eq!(outgoing(ordinary), ordinary);
    assert_eq!(outgoing("a < b && <@U1|ada>"), "a &lt; b &amp;&amp; <@U1>");
}

#[test]
fn a_reply_pings_no_crowd() {
    for (typed, posted) in [
        ("@channel _@HERE_ (@everyone)", "@\u{2060}channel _@\u{2060}HERE_ (@\u{2060}everyone)"),
        ("<!channel> <!here|here>", "&lt;!channel&gt; &lt;!here|here&gt;"),
        ("<!subteam^S1> <@S1>", "&lt;!subteam^S1&gt; &lt;@S1&gt;"),
        ("<@U1|<!here>>", "&lt;@U1|&lt;!here&gt;&gt;"),
        ("&lt;!here&gt;", "&amp;lt;!here&amp;gt;"),
    ] {
        assert_eq!(outgoing(typed), posted);
    }
}

#[test]
fn hostile_markup_is_read_to_its_end() {
    for piece in ["<", "*_~", " *a", "`", "` ``", ":a", "&gt;", "&gt;\n", "<a|", "http://", " *`a`"]
    {
        let text = format!("{} end", piece.repeat(200_000 / piece.len()));
        assert!(depth(&parse(&text, &names())) <= 4, "{piece}");
        assert!(plain(&text, &names()).ends_with("end"), "{piece}");
    }
}

const MARKUP: &str = r"([*_~`<>|:@#!é字a \n]|```|&gt;|&amp;|U1|here|https://|smile|<!|<@){0,40}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 500, ..Default::default() })]

    #[test]
    fn any_markup_parses_to_a_shallow_tree(text in MARKUP) {
        prop_assert!(depth(&parse(&text, &names())) <= 4);
    }

    #[test]
    fn no_letter_is_lost(text in "[*_~`é字 \n>]{0,40}") {
        let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).collect::<String>();
        prop_assert_eq!(letters(&plain(&text, &names())), letters(&text));
    }

    #[test]
    fn nothing_typed_becomes_a_broadcast(text in MARKUP) {
        let posted = outgoing(&text);
        prop_assert!(!posted.contains("<!") && !posted.contains(" @here "));
    }
}
