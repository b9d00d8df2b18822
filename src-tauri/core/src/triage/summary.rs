//! The one line that stands for a message.

use super::evidence;
use super::prose::{is_question, sentences};
use crate::item::Category;
use crate::mrkdwn::{self, Node};
use crate::pattern::Pattern;

const MOST_CHARACTERS: usize = 140;

/// A sentence shorter than this seldom stands alone.
const SHORT: usize = 45;

/// Greetings and throat-clearing at the start of a sentence.
static OPENING: Pattern = Pattern::new(
    r"(?xi)^(?: [\s,.!:;*-] | • | — | – | 👋 | 🙂 | 😊 | @(?:here|channel|everyone)\b
      | (?:hi|hey|hello|hiya|howdy|hola|hallo|dear|greetings|(?:good\ )?morning|good\ (?:afternoon|evening|day))
        (?: (?:\ (?:there|all|team|folks|everyone|everybody|guys|friends|y'all|community))+\b | (?:\ @?[\w.]+){0,2}\ *(?:[,!:]|$) | \ + )
      | (?:(?:a\ )?quick\ (?:question|one|q)|question|heads.up|fyi|so|also|hmm+|ok|btw|(?:sorry|apologies)\ (?:if|to|for)\ [^,.]{1,50})\ *[,:!.]\ *(?:but\ )?
    )+",
);

/// A sentence that could stand in any message.
static EMPTY_PHRASE: Pattern = Pattern::new(
    r"(?x)^(?: (?:many\ )?thanks?\b.{0,30} | cheers | tia | (?:i\ )?hope\ .{0,50} | (?:i'm\ )?new\ here | how\ are\ you.{0,12} | (?:i\ have\ )?an?\ (?:\w+\ )?question
      | any\ (?:ideas?|thoughts|help|tips|pointers|advice|suggestions)\b.{0,30} | (?:can|could)\ (?:any|some)(?:one|body)\ (?:please\ )?(?:help|take\ a\ look|look|advise).{0,16}
      | is\ (?:this|that|it)\ (?:a\ bug|expected|intended|normal|known|a\ known\ \w+|just\ me) | what\ (?:am\ i\ doing\ wrong|do\ you\ think) | (?:is\ )?anyone\ else.{0,16} | please\ help | thoughts
    )\W*$",
);

/// `key_phrase` is what raised the priority, if anything did.
pub(super) fn summary(
    nodes: &[Node],
    category: Category,
    key_phrase: Option<&str>,
    is_bot: bool,
) -> String {
    let mut text = String::new();
    mrkdwn::write_plain(&own_words(nodes), &mut text);
    let candidates: Vec<(&str, String)> = sentences(&text)
        .take(12)
        .map(|sentence| OPENING.strip(sentence))
        .map(|sentence| (sentence, sentence.to_lowercase().replace('’', "'")))
        .filter(|(_, lower)| lower.chars().any(char::is_alphanumeric) && !EMPTY_PHRASE.is_in(lower))
        .collect();
    let carries_request = |lower: &str| {
        (category != Category::BugReport && is_question(lower))
            || !evidence::phrases(lower, category).is_empty()
    };
    // A bot leads with its title, and an announcement with its news.
    let best = if is_bot || category == Category::Noise {
        None
    } else {
        let grave = key_phrase.and_then(|key| candidates.iter().position(|c| c.1.contains(key)));
        grave.or_else(|| candidates.iter().position(|(_, lower)| carries_request(lower)))
    };
    let best = best.unwrap_or(0);

    let Some((sentence, lower)) = candidates.get(best) else {
        text.clear();
        mrkdwn::write_plain(nodes, &mut text);
        let line = one_line(&text);
        return if line.is_empty() { "A message with no text".into() } else { line };
    };
    let length = |sentence: &str| sentence.chars().count();
    let leans_back = best > 0 && (length(sentence) < SHORT || LEANS_BACK.is_in(lower));
    let pair = if leans_back {
        Some((candidates[best - 1].0, *sentence))
    } else {
        candidates
            .get(best + 1)
            .filter(|_| length(sentence) < SHORT)
            .map(|next| (*sentence, next.0))
    };
    match pair {
        Some((first, second)) if length(first) + length(second) < MOST_CHARACTERS => {
            let gap = if first.ends_with(char::is_alphanumeric) { " · " } else { " " };
            one_line(&[first, second].join(gap))
        }
        _ => one_line(sentence.trim_end_matches(':')),
    }
}

static LEANS_BACK: Pattern =
    Pattern::new(r"^(?:it|this|that|they|but|now)\b|\b(?:this|that|it)\W*$");

/// The message without its code blocks, quotes and bare URLs, each of which would fill the line.
fn own_words(nodes: &[Node]) -> Vec<Node> {
    let shortened = |node: &Node| match node {
        Node::CodeBlock { .. } | Node::Quote { .. } => Node::Text { text: "\n".into() },
        Node::Strike { .. } => Node::Text { text: String::new() },
        Node::Link { url, label } if url == label => {
            Node::Text { text: url.split('/').nth(2).unwrap_or(url).into() }
        }
        other => other.clone(),
    };
    nodes.iter().map(shortened).collect()
}

/// Cut at a word, and free of what could move a terminal's cursor or turn the line around.
fn one_line(text: &str) -> String {
    let is_gap = |c: char| {
        c.is_whitespace()
            || c.is_control()
            || matches!(c, '\u{200b}' | '\u{feff}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    let words: Vec<&str> =
        text.split(is_gap).filter(|w| !w.is_empty()).take(MOST_CHARACTERS).collect();
    let line = words.join(" ");
    let mut starts = line.char_indices().map(|(at, _)| at).skip(MOST_CHARACTERS - 1);
    let (Some(cut), Some(_)) = (starts.next(), starts.next()) else { return line };
    let cut = line[..cut].rfind(' ').filter(|space| cut - space < 30).unwrap_or(cut);
    format!("{}…", line[..cut].trim_end_matches([',', ';', ':', '.']))
}
