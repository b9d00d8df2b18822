//! Turns words into terms, and weighs them.

use std::sync::LazyLock;

use rust_stemmers::{Algorithm, Stemmer};
use rustc_hash::FxHashSet;

use crate::pattern::Pattern;

/// Words that say nothing of a report's subject.
const STOP: &str = "a about above actually after again all already also always am an and another \
    any anybody anymore anyone anything are around as at back be because been before being both but \
    by can cannot cheers could currently dear did do does doing done each either else etc even ever \
    every everyone few folks for from getting give go going good got great guys had has have having he \
    hello help her here hey hi him his hope how however i idea ideas if in instead into is it its just \
    keep keeps kept know let like look looking looks lot love make many may maybe me might more morning \
    most much must my need needs nice no not now of off ok on once one only or other our out over \
    please pls possible quick quite rather really same say see seeing seem seems she should since so \
    some somebody someone something sorry still such sure team than thank thanks that the their them \
    then there these they thing things think this those though through to today too tried try trying \
    under until up us use used uses using very via want was way we well were what when whenever where \
    whether which while who why will wish with within without wondering would yes yesterday yet you \
    your bug issue ticket problem question feature request new chance plans \
    el la los las que de en un una por para con se es del al hola não uma com em os le les des est \
    pas une je du et pour der die das und nicht ist ich wir ein eine mit bei \
    todos alguien puede ayuda ayudar ayudarme favor gracias buenos buenas días cuando pero olá oi pessoal \
    alguém pode ajuda ajudar obrigado obrigada bom dia quando bonjour salut tous quelqu peut aider aide \
    merci vous nous dans sur avec qui quand hallo zusammen kann jemand mir uns helfen bitte danke \
    guten morgen wenn beim auf von für zu im den dem ciao tutti qualcuno grazie di che il non per \
    и в на не с по что как у при это из за для мы я всем привет здравствуйте добрый день коллеги \
    подскажите помогите пожалуйста спасибо кто нибудь может помочь когда меня нас \
    και το η ο τα την του της σε με για να δεν γεια σας καλημέρα ευχαριστώ παρακαλώ \
    في من على عن إلى هل لا ما هذا عند مرحبا السلام عليكم شكرا يمكن أحد المساعدة فضلكم \
    של את על עם לא זה יש שלום לכולם היי תודה בבקשה מישהו יכול לעזור \
    है हैं में का की के को से पर और नहीं रहा रही हो यह क्या कोई कर नमस्ते कृपया मदद धन्यवाद सकता";

/// Words that many unrelated reports share.
const COMMON: &str = "error fail failure work broken break wrong get add support allow option \
    able unable show open run set change update create return call find missing expected result \
    file user customer page app code function method type value data version build test time \
    number name list default setting message case check start stop first last latest different \
    report exception warning cause happen correctly properly incorrect unexpected invalid \
    module object property attribute found load click button window";

static STOP_WORDS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STOP.split(' ').collect());
static COMMON_STEMS: LazyLock<FxHashSet<String>> =
    LazyLock::new(|| COMMON.split(' ').map(stem).collect());

/// Phrases that are also written as one word.
static PHRASES: [(Pattern, &str); 3] = [
    (Pattern::new(r"(?i)\btim(?:e|es|ed|ing)[ -]outs?\b"), "timeout"),
    (Pattern::new(r"(?i)\b(?:log|logs|logging|sign|signing)[ -]?in\b"), "login"),
    (Pattern::new(r"(?i)\bdark[ -](?:mode|theme)\b"), "dark mode theme"),
];

/// `snake_case`, `camelCase`, `ns::name` or `a.b`.
static IDENTIFIER: Pattern =
    Pattern::new(r"[A-Za-z0-9]_[A-Za-z0-9]|[a-z]{2}[A-Z][a-z]{2}|[a-z]{2}\.[A-Za-z]{2}");

static ERROR_NAME: Pattern = Pattern::new(
    r"\b(?:[A-Z][A-Za-z]+(?:Error|Exception)|ERR_[A-Z_]+|E(?:CONN|NO|ACC|ADDR|TIME)[A-Z]+)\b",
);

pub fn weight(term: &str) -> f32 {
    match term.chars().next() {
        Some('#') => 3.0,
        // The errors of every program.
        _ if ["=typeerror", "=valueerror", "=attributeerror", "=runtimeerror"].contains(&term) => {
            0.3
        }
        Some('=') => 1.5,
        Some(first) if is_unspaced(first) => 0.5,
        _ if COMMON_STEMS.contains(term) => 0.3,
        _ => 1.0,
    }
}

pub(super) fn error_names(code: &str) -> impl Iterator<Item = String> {
    ERROR_NAME.matches(code).map(|found| format!("={}", code[found].to_lowercase()))
}

pub fn terms(sentence: &str) -> Vec<String> {
    let mut text = sentence.replace('’', "'");
    for (phrase, word) in PHRASES.iter().filter(|(phrase, _)| phrase.is_in(sentence)) {
        let joined = phrase.regex().replace_all(text.as_bytes(), word.as_bytes());
        text = String::from_utf8_lossy(&joined).into_owned();
    }
    let mut terms = Vec::new();
    // Indic and Thai vowel signs are not alphanumeric, but belong to their word.
    let is_in_word = |c: char| {
        c.is_alphanumeric()
            || matches!(c, '_' | '.' | '\'' | '\u{900}'..='\u{109f}' | '\u{1780}'..='\u{17d3}')
    };
    for token in text.split(|c| !is_in_word(c)).take(80) {
        let letters: Vec<char> = token.trim_matches(['.', '_', '\'']).chars().take(60).collect();
        for run in letters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
            if is_unspaced(run[0]) {
                terms.extend(super::scripts::terms(run));
            } else {
                terms.extend(term(&String::from_iter(run)));
            }
        }
    }
    terms
}

fn term(word: &str) -> Option<String> {
    let lower = word.to_lowercase();
    if !word.contains(char::is_alphabetic) {
        // Versions and counts differ between reports of one fault; an HTTP status does not.
        return (word.len() == 3 && word.starts_with(['4', '5'])).then_some(lower);
    }
    if IDENTIFIER.is_in(word) {
        return Some(format!("={lower}"));
    }
    let base = lower.split('\'').next().unwrap_or_default();
    let is_noise = lower.ends_with("n't") || base.contains('.') || base.chars().count() < 2;
    (!is_noise && !STOP_WORDS.contains(base)).then(|| stem(base))
}

fn stem(word: &str) -> String {
    match word.chars().next() {
        Some('а'..='я') => Stemmer::create(Algorithm::Russian).stem(word).into_owned(),
        Some('ά'..='ώ') => Stemmer::create(Algorithm::Greek).stem(word).into_owned(),
        Some('ء'..='ي') => Stemmer::create(Algorithm::Arabic).stem(word).into_owned(),
        Some('அ'..='ஹ') => Stemmer::create(Algorithm::Tamil).stem(word).into_owned(),
        _ => Stemmer::create(Algorithm::English).stem(word).into_owned(),
    }
}

/// Thai, Lao, Burmese, Khmer, Chinese, Japanese and Korean, whose words spaces do not mark out.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{1000}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{3040}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}')
}
