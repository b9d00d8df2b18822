//! The settings of built-in triage: the encoder, mutes, and each channel's usual kind.

use std::path::PathBuf;

use regex::RegexBuilder;
use serde_json::Value;

use super::keys::{Key, key, plain};
use super::typed::{self, Parsed, quoted};
use super::{ChannelRef, Teammate, channels, source, team};
use crate::item::Category;
use crate::meaning::EncoderKind;

const MAX_PATTERNS: usize = 200;
const MAX_PATTERN_BYTES: usize = 1 << 22;

#[derive(Debug, Clone, PartialEq)]
pub struct Triage {
    pub encoder: EncoderSource,
    pub encoder_model: EncoderKind,
    pub muted_authors: Vec<Teammate>,
    /// As typed. Each is one that [`pattern`] takes.
    pub muted_patterns: Vec<String>,
    pub usual_kinds: Vec<(ChannelRef, Category)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum EncoderSource {
    /// The one that was fetched, if it was.
    Auto,
    Off,
    Folder(PathBuf),
}

impl Default for Triage {
    fn default() -> Self {
        Self {
            encoder: EncoderSource::Auto,
            encoder_model: EncoderKind::English,
            muted_authors: Vec::new(),
            muted_patterns: Vec::new(),
            usual_kinds: Vec::new(),
        }
    }
}

pub(super) const TRIAGE_KEYS: &[Key] = &[
    key!(
        "encoder",
        "The sentence model that sharpens verdicts, clusters and search.",
        "Give auto to use it once it is fetched, off, or the folder that holds it.",
        triage.encoder,
        get: spelled_source,
        set: |typed| encoder_source(typed),
    ),
    key!(
        "encoder_model",
        "Which encoder is fetched and used under auto.",
        "Give english (134 MB) or multilingual (480 MB).",
        triage.encoder_model,
        get: plain,
        set: |typed| typed::word::<EncoderKind>(typed),
    ),
    key!(
        "muted_authors",
        "The people and bots whose posts are noise.",
        "Give ids, @names or links to profiles, parted by commas or lines.",
        triage.muted_authors,
        get: team::spelled,
        set: |typed| typed::unless_none(typed, team::list).map(Option::unwrap_or_default),
    ),
    Key {
        is_prose: true,
        ..key!(
            "muted_patterns",
            "Posts that hold one of these phrases are noise.",
            "Give one phrase a line, with * for any text, or a /regular expression/.",
            triage.muted_patterns,
            get: in_lines,
            set: |typed| typed::unless_none(typed, patterns).map(Option::unwrap_or_default),
        )
    },
    key!(
        "usual_kinds",
        "What most posts in a channel are. It tips a verdict that is in doubt.",
        "Give channels with bug, feature, question or noise each, such as #ideas=feature.",
        triage.usual_kinds,
        get: spelled_kinds,
        set: |typed| typed::unless_none(typed, kinds).map(Option::unwrap_or_default),
    ),
];

/// Finds a muted phrase as whole words, in any letter case.
pub fn pattern(typed: &str) -> Parsed<regex::Regex> {
    let expression =
        typed.strip_prefix('/').and_then(|rest| rest.strip_suffix('/').or(rest.strip_suffix("/i")));
    let source = expression.map(str::to_owned).unwrap_or_else(|| {
        let phrase = typed.trim_matches(['*', ' ']);
        let edge = |is_word: bool, mark| if is_word { mark } else { "" };
        let is_word = |c: char| c.is_ascii_alphanumeric();
        let words: Vec<_> = phrase.split_whitespace().map(regex::escape).collect();
        [
            edge(typed.starts_with(is_word), r"(?-u:\b)"),
            &words.join(r"\s+").replace(r"\*", "(?s:.*)").replace(['\'', '’'], "['’]"),
            edge(typed.ends_with(is_word), r"(?-u:\b)"),
        ]
        .concat()
    });
    match RegexBuilder::new(&source).case_insensitive(true).size_limit(MAX_PATTERN_BYTES).build() {
        Ok(pattern) if pattern.is_match("") => {
            Err(format!("{} would mute everything", quoted(typed)))
        }
        Ok(pattern) => Ok(pattern),
        Err(regex::Error::CompiledTooBig(_)) => Err(format!("{} is too long", quoted(typed))),
        Err(_) => Err(format!("{} is not a regular expression", quoted(typed))),
    }
}

fn patterns(text: &str) -> Parsed<Vec<String>> {
    let text = serde_json::from_str::<Vec<String>>(text).map_or(text.into(), |it| it.join("\n"));
    let mut patterns = Vec::new();
    for line in text.lines().map(typed::bare).filter(|line| !line.is_empty()) {
        if patterns.len() == MAX_PATTERNS {
            return Err(format!("there are more than {MAX_PATTERNS} patterns"));
        }
        pattern(line)?;
        if !patterns.iter().any(|known| known == line) {
            patterns.push(line.into());
        }
    }
    Ok(patterns)
}

fn in_lines(patterns: &[String]) -> Value {
    patterns.join("\n").into()
}

fn encoder_source(text: &str) -> Parsed<EncoderSource> {
    match typed::yes_or_no(text) {
        Ok(true) => Ok(EncoderSource::Auto),
        Ok(false) => Ok(EncoderSource::Off),
        _ if text.eq_ignore_ascii_case("auto") => Ok(EncoderSource::Auto),
        _ if text.eq_ignore_ascii_case("none") => Ok(EncoderSource::Off),
        _ => source::path(text).map(|path| EncoderSource::Folder(path.into())),
    }
}

fn spelled_source(source: &EncoderSource) -> Value {
    match source {
        EncoderSource::Auto => "auto".into(),
        EncoderSource::Off => "off".into(),
        EncoderSource::Folder(path) => path.display().to_string().into(),
    }
}

fn kinds(text: &str) -> Parsed<Vec<(ChannelRef, Category)>> {
    channels::with_values(text, "kind", kind)
}

fn kind(text: &str) -> Parsed<Category> {
    let word = text.to_lowercase().replace([' ', '_'], "-");
    match word.trim_end_matches(['s', '.']) {
        "bug" | "bug-report" => Ok(Category::BugReport),
        "feature" | "feature-request" => Ok(Category::FeatureRequest),
        "question" => Ok(Category::Question),
        "noise" => Ok(Category::Noise),
        _ => Err(format!("{} is not bug, feature, question or noise", quoted(text))),
    }
}

fn spelled_kinds(kinds: &[(ChannelRef, Category)]) -> Value {
    let pair = |(channel, kind): &_| format!("{}={kind}", channels::spell(channel));
    kinds.iter().map(pair).collect::<Vec<_>>().join(", ").into()
}
