//! The one line that stands for a message.

use super::evidence;
use super::prose::{is_question, sentences};
use crate::item::Category;
use crate::mrkdwn::{self, Node};
use crate::pattern::Pattern;

const MOST_CHARACTERS: usize = 140;

/// A sentence shorter than this seldom stands alone.
const SHORT: usize = 45;

/// One shorter than this, such as "How does that sound?", never does.
const TERSE: usize = 25;

/// Greetings and throat-clearing at the start of a sentence.
static OPENING: Pattern = Pattern::new(
    r"(?xi)^(?: [\s,.!:;*-] | • | — | – | 👋 | 🙂 | 😊 | @(?:here|channel|everyone)\b
      | (?:hi|hey|hello|hiya|howdy|hola|buenas|bonjour|hallo|dear|greetings|(?:good\ )?morning|good\ (?:afternoon|evening|day))
        (?: (?:\ (?:there|all|team|folks|everyone|everybody|guys|friends|y'all|community))+\b | (?:\ @?[\w.]+){0,2}\ *(?:[,!:]|$) | \ + )
      | (?:(?:a\ )?quick\ (?:question|one|q)|question|heads.up|fyi|so|also|hmm+|ok|btw|(?:sorry|apologies)\ (?:if|to|for)\ [^,.]{1,50})\ *[,:!.]\ *(?:but\ )?
    )+",
);

/// A sentence that could stand in any message.
static EMPTY_PHRASE: Pattern = Pattern::new(
    r"(?x)^(?: (?:many\ )?thanks?\b.{0,30} | cheers | tia | (?:i\ )?hope\ .{0,50} | (?:i'm\ )?new\ here | how\ are\ you.{0,12} | (?:i\ have\ )?an?\ (?:\w+\ )?question
      | any\ (?:ideas?|thoughts|help|tips|pointers|advice|suggestions)\b.{0,30} | (?:can|could)\ (?:any|some)(?:one|body)\ (?:please\ )?(?:help|take\ a\ look|look|advise).{0,16}
      | is\ (?:this|that|it)\ (?:a\ bug|expected|intended|normal|known|a\ known\ \w+|just\ me) | what\ (?:am\ i\ doing\ wrong|do\ you\ think) | (?:is\ )?anyone\ else.{0,16} | please\ help | thoughts
      | \W?(?:i'm\ |i\ am\ )?not\ sure\ (?:\w+\ ){0,3}the\ (?:right|best|correct)\ (?:place|channel)\b[^?:]{0,60} | (?:sorry|apologies)\ for\ cross.?posting.{0,35}
    )\W*$",
);

/// A bot's line above a title.
static BYLINE: Pattern = Pattern::new(
    r"^(?:\w+ ){1,3}(?:opened|created|filed|submitted|reported) by [^\s:]+(?: [^\s:]+)?$",
);

/// The last word of a sentence that a code block or a list goes on with.
static DANGLING: Pattern = Pattern::new(r" (?:with|but|and|the|following|like|says|is|are|get)$");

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
        .filter(|(_, lower)| !(is_bot && BYLINE.is_in(lower)))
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
            .filter(|_| length(sentence) < SHORT && !(is_bot && sentence.starts_with('#')))
            .map(|next| (*sentence, next.0))
    };
    let is_terse = length(sentence) < TERSE && key_phrase.is_none();
    let line = match pair {
        Some((first, second)) if is_terse || length(first) + length(second) < MOST_CHARACTERS => {
            let gap = if first.ends_with(char::is_alphanumeric) { " · " } else { " " };
            [first, second].join(gap)
        }
        _ => sentence.to_string(),
    };
    let line = line.trim_end_matches([':', ' ']);
    one_line(&[line, if DANGLING.is_in(line) { "…" } else { "" }].concat())
}

static LEANS_BACK: Pattern =
    Pattern::new(r"^(?:it|this|that|they|but|now)\b|\b(?:this|that|it)\W*$");

/// The message without its code blocks, quotes and bare URLs, each of which would fill the line.
fn own_words(nodes: &[Node]) -> Vec<Node> {
    let shortened = |node: &Node| match node {
        Node::CodeBlock { .. } | Node::Quote { .. } => Node::Text { text: "\n".into() },
        Node::Strike { .. } => Node::Text { text: String::new() },
        Node::Link { url, label } if url == label => Node::Text { text: short_link(url) },
        other => other.clone(),
    };
    nodes.iter().map(shortened).collect()
}

/// The host, and the end of the path where that is a ticket's number: `github.com/…/pull/34`.
fn short_link(url: &str) -> String {
    let address = url.split(['?', '#']).next().unwrap_or(url).trim_end_matches('/');
    match address.split('/').collect::<Vec<_>>()[..] {
        [_, _, host, _, .., kind, number] if number.len() <= 8 && number.parse::<u32>().is_ok() => {
            format!("{host}/…/{kind}/{number}")
        }
        [_, _, host, ..] => host.into(),
        _ => url.into(),
    }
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
