//! A rough guess at messages that the model, which knows only English, cannot read.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::prose::words;
use crate::item::Category;
use crate::pattern::Pattern;

static ENGLISH: Pattern = Pattern::new(
    r"\b(?:the|is|are|to|of|and|it|i|we|you|for|this|that|with|on|not|can|have|my|how|from|at)\b",
);

/// Frequent in Spanish, Portuguese, French, German, Italian or Dutch, and no English words.
const FOREIGN: &str = "el la los las que de en una un por para con se es está cómo puedo hola não \
    uma com em é os le les des est pas une je du et pour nous avec il der das und nicht ist ich \
    wir ein eine mit bei seit wie kann che di non per sono het een niet ik van";

static FAILURE: Pattern = Pattern::new(
    r"(?x) \b(?:error|erro|erreur|errore|fehler\w*|falla\w*|falha\w*|bug|crash\w*|exception|plante|kaputt|absturz)\b
    | (?:no|não|non)\ fun[cz]iona | ne\ (?:marche|fonctionne) | (?:funktioniert|geht|werkt)\ (?:nicht|niet) | stürzt
    | ошибк | не\ работает | падает | сломал | 错误 | 报错 | 失败 | 崩溃 | 无法 | エラー | 失敗 | できません | 오류 | 에러",
);

pub fn is_foreign(prose: &str) -> bool {
    let (mut latin, mut other) = (0, 0);
    // Capitals are the `CODE` and `URL` that stand in for what was taken out.
    for letter in prose.chars().filter(|c| c.is_alphabetic() && !c.is_ascii_uppercase()) {
        *(if letter <= '\u{24f}' { &mut latin } else { &mut other }) += breadth(letter);
    }
    let english = ENGLISH.matches(prose).take(3).count();
    static LISTED: LazyLock<FxHashSet<&str>> = LazyLock::new(|| FOREIGN.split(' ').collect());
    let is_listed = |word: &&str| LISTED.contains(word);
    other > latin || (english < 3 && words(prose).take(40).filter(is_listed).count() > english + 1)
}

/// What is longer than a greeting is left for a person to read, as a question.
pub(super) fn category(prose: &str) -> Category {
    let letters: usize = prose.chars().filter(|c| c.is_alphabetic()).map(breadth).sum();
    if FAILURE.is_in(prose) {
        Category::BugReport
    } else if prose.contains('?') || letters >= 30 {
        Category::Question
    } else {
        Category::Noise
    }
}

/// A Chinese, Japanese or Korean character says about as much as three letters.
fn breadth(letter: char) -> usize {
    if letter >= '\u{2e80}' { 3 } else { 1 }
}
