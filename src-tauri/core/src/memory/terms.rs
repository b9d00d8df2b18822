//! What a text is about, in the words that set it apart from others.

use std::collections::BTreeMap;

use icu_normalizer::DecomposingNormalizerBorrowed;

use crate::cluster::vocabulary;

/// The weight of one plain word.
const WORD: u32 = 6;

/// Chinese characters that do the work of "the", "we" and "can".
const PARTICLES: &str = "的了是在我你您他她它们这那有没不和与也都就吗呢吧啊个一可以要请谢什么怎为";
const COMMON_PAIRS: [&str; 12] = [
    "问题", "問題", "用户", "今天", "今日", "大家", "使用", "错误", "失败", "失敗", "確認", "場合",
];

/// Each term with its weight. Words that any message might have are left out.
#[derive(Debug, Default)]
pub struct Terms(BTreeMap<String, u32>);

impl Terms {
    pub fn of(text: &str) -> Self {
        // The vocabulary reads only the start of what it is given, so it is given little at a time.
        let spaced = text.replace(vocabulary::is_unspaced, " ");
        let words: Vec<&str> = spaced.split([' ', '\n', '\t', ',', '"', '，', '。']).collect();
        let phrases = words.chunks(20).map(|words| words.join(" "));
        let letters: Vec<char> = text.chars().collect();
        let pairs = letters.windows(2).filter(|it| it.iter().all(|c| vocabulary::is_unspaced(*c)));
        let terms =
            phrases.flat_map(|it| vocabulary::terms(&it)).chain(pairs.map(String::from_iter));
        let weighed = terms.map(|term| (plain(&term), weight(&term)));
        Self(weighed.filter(|(term, weight)| *weight > 0 && !term.is_empty()).collect())
    }

    /// No term has a space, a quote or any other ASCII sign in it.
    pub fn list(&self) -> Vec<&str> {
        self.0.keys().map(String::as_str).collect()
    }

    /// Whether this fact shares at least one word's worth with a text.
    pub fn bears_on(&self, text: &Self) -> bool {
        self.shared(text) >= WORD
    }

    /// How much of this fact a message has, if that is at least two fifths.
    pub fn stated_in(&self, message: &Self) -> Option<u32> {
        let shared = self.shared(message);
        (shared >= WORD && shared * 5 >= self.whole() * 2).then_some(shared)
    }

    /// Whether most of the shorter of two facts is in the other.
    pub fn resembles(&self, other: &Self) -> bool {
        self.shared(other) * 2 > self.whole().min(other.whole())
    }

    fn shared(&self, other: &Self) -> u32 {
        self.0.iter().filter(|(term, _)| other.0.contains_key(*term)).map(|it| it.1).sum()
    }

    fn whole(&self) -> u32 {
        self.0.values().sum()
    }
}

/// Scripts without spaces come as pairs of characters, which say more in some than in others.
fn weight(term: &str) -> u32 {
    let has = |range: std::ops::RangeInclusive<char>| term.contains(|c| range.contains(&c));
    let (hiragana, katakana) = ('\u{3040}'..='\u{309f}', '\u{30a0}'..='\u{30ff}');
    if has(hiragana) || term.contains(|c| PARTICLES.contains(c)) || COMMON_PAIRS.contains(&term) {
        0
    } else if has(katakana) || has('\u{e00}'..='\u{e7f}') {
        WORD / 3
    } else if term.starts_with(vocabulary::is_unspaced) || vocabulary::weight(term) >= 1.0 {
        WORD
    } else {
        0
    }
}

/// Without accents, as the search of items has it.
fn plain(term: &str) -> String {
    let decomposed = DecomposingNormalizerBorrowed::new_nfd().normalize_iter(term.chars());
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    decomposed.filter(|c| c.is_ascii_alphanumeric() || !(c.is_ascii() || is_accent(c))).collect()
}
