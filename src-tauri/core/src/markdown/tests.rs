use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

#[test]
fn markdown_becomes_slacks_markup() {
    for (markdown, markup) in [
        ("**bold**, *slanted*, ~~gone~~", "*bold*, _slanted_, ~gone~"),
        ("## A **big** title\ntext", "*A big title*\ntext"),
        ("- one\n  * two\n\n1. three", "• one\n  • two\n\n1. three"),
        (
            "[the *docs*](https://example.com/?a=1&b=2)",
            "<https://example.com/?a=1&amp;b=2|the docs>",
        ),
        ("[x](javascript:alert(1))", "[x](javascript:alert(1))"),
        ("> a < b, <@U01>", "&gt; a &lt; b, <@U01>"),
        ("<!here> **now**", "&lt;!here&gt; *now*"),
        (r"2 \* 3", "2 * 3"),
        ("| a |\n|---|\n| 1 |", "```\n| a |\n|---|\n| 1 |\n```"),
    ] {
        assert_eq!(to_slack(markdown, Voice::Model), markup);
    }
}

#[test]
fn code_is_untouched() {
    for (markdown, markup) in [
        ("`**a** @here [b](https://c.d)`", "`**a** @here [b](https://c.d)`"),
        ("```rust\n# a\n- **b** <@U01> \\*\n```", "```\n# a\n- **b** &lt;@U01&gt; \\*\n```"),
        ("```make\ninstall```", "```make\ninstall```"),
        ("see __init__", "see __init__"),
    ] {
        assert_eq!(
            [Voice::Owner, Voice::Model].map(|voice| to_slack(markdown, voice)),
            [markup; 2]
        );
    }
}

#[test]
fn what_the_owner_types_for_slack_stays() {
    let typed = "*bold* _slanted_ ~gone~ ¯\\_(ツ)_/¯ #help\nhttps://example.com/a_b_c\n\n\n1) x";
    assert_eq!(to_slack(typed, Voice::Owner), typed);
}

#[test]
fn a_report_links_only_what_it_means_to() {
    let markup = to_slack("[10:00](https://a.slack.com/x) <@U01> see evil.com", Voice::Report);
    assert_eq!(markup, "<https://a.slack.com/x|10:00> &lt;@U01&gt; see evil.\u{2060}com");
}

#[test]
fn a_models_images_html_and_own_links_become_text() {
    let wild = "![a](https://evil.example/?k) [b](https://evil.example) <img src=x> [c](https://ok)\n\n\
                [![d](https://evil.example)](https://ok) [e][1]\n\n[1]: https://evil.example";
    let tame = tamed(wild, |url| url == "https://ok");
    assert_eq!(links(&tame).collect::<Vec<_>>(), ["https://ok"; 2]);
    let is_wild = |it: &Event| matches!(it, Event::Start(Tag::Image { .. }) | Event::InlineHtml(_));
    assert_eq!(Parser::new(&tame).find(is_wild), None);
    assert_eq!(links(&tamed("[a [b](https://c.d) ](https://e.f)", |_| false)).count(), 0);
}

#[test]
fn a_long_block_of_code_is_code_in_every_piece() {
    let pieces = pieces(&format!("Look:\n```\n{}```\nDone.", "    let a = 1;\n".repeat(700)));
    assert_eq!(pieces.len(), 3);
    assert!(pieces.iter().all(|piece| piece.matches("```").count() == 2), "{pieces:?}");
    assert_eq!(pieces.concat().matches("    let a = 1;\n").count(), 700);
}

const MARKDOWN: &str =
    r"([*_~`<>|:@#!é\[\]()&\\ \n-]|\*\*|```|here|channel|https://a|&amp;|<!|<@U1>|\]\(){0,40}";

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 2000, ..Default::default() })]

    #[test]
    fn no_markdown_pings_a_crowd(text in MARKDOWN) {
        for voice in [Voice::Owner, Voice::Model, Voice::Report] {
            let markup = to_slack(&text, voice);
            prop_assert!(!markup.contains("<!"));
            prop_assert!(text.contains('`') || !markup.contains(" @here"));
        }
    }

    #[test]
    fn literal_text_shows_as_itself(text in MARKDOWN) {
        let markdown = format!("a {}", literal(&text));
        let mut shown = String::new();
        for event in Parser::new_ext(&markdown, OPTIONS) {
            match event {
                Event::Text(text) => shown += &text,
                other => prop_assert!(matches!(other, Event::Start(Tag::Paragraph) | Event::End(_))),
            }
        }
        prop_assert_eq!(Vec::from_iter(shown.split_whitespace().skip(1)), Vec::from_iter(text.split_whitespace()));
    }

    #[test]
    fn pieces_lose_nothing_and_cut_no_tag(word in "(é|&amp;|<https://a\\|b c>|\n){1,9}", count in 1..3000usize) {
        let markup = word.repeat(count);
        let pieces = pieces(&markup);
        for piece in &pieces {
            prop_assert!(piece.chars().count() <= 4000);
            prop_assert_eq!(piece.matches('<').count(), piece.matches('>').count());
            prop_assert_eq!(piece.matches('&').count(), piece.matches("&amp;").count());
        }
        prop_assert_eq!(pieces.concat().replace('\n', ""), markup.replace('\n', ""));
    }
}
