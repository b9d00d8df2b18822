//! Terms of the scripts that set no spaces between words, or no spaces before their endings.

use super::vocabulary::is_unspaced;

/// Greetings, thanks and asking, which would otherwise be most of what two reports share.
const POLITE: &str = "大家好 各位 你好 您好 请问 請問 谢谢 謝謝 麻烦 麻煩 帮忙 幫忙 有人 知道 一下 可以 \
    怎么办 为什么 為什麼 怎么 怎麼 如何 什么 什麼 我们 我們 问题 問題 今天 现在 現在 一直 总是 總是 时候 \
    お疲れ様 お世話 お願い 皆さん 質問 確認 教えて 申し訳 失礼 今日 本日 場合 方法 発生 \
    สวัสดี ขอบคุณ ครับ ค่ะ คะ รบกวน ช่วย หน่อย สอบถาม";

/// Chinese characters that do the work of "the", "I" and "is".
const PARTICLES: &str = "的了是在我你您吗嗎呢吧啊请請和也都就很";

/// The starts of Korean words that say nothing of a subject.
const KOREAN_STOP: &str = "안녕 감사 혹시 부탁 문의 질문 확인 있나 있습 있어 있는 없나 없습 합니 됩니 \
    하는 하면 해주 주세 주실 도와 어떻 여러 저는 제가 저희 오늘 지금 계속 자꾸 너무 문제 발생";

#[derive(Clone, Copy, PartialEq)]
enum Script {
    Han,
    Hiragana,
    Katakana,
    Hangul,
    /// Thai, Lao, Burmese and Khmer.
    Letters,
}

fn script(c: char) -> Option<Script> {
    is_unspaced(c).then_some(match c {
        '\u{3040}'..='\u{309f}' => Script::Hiragana,
        '\u{30a0}'..='\u{30ff}' => Script::Katakana,
        '\u{3100}'..='\u{9fff}' => Script::Han,
        '\u{ac00}'.. => Script::Hangul,
        _ => Script::Letters,
    })
}

/// None for a term of another script.
pub(super) fn weight(term: &str) -> Option<f32> {
    Some(match script(term.chars().next()?)? {
        _ if ["エラー", "错误", "錯誤", "报错", "失败", "失敗", "오류", "에러"].contains(&term) => {
            0.3
        }
        Script::Katakana | Script::Hangul => 1.0,
        Script::Han | Script::Hiragana => 0.6,
        Script::Letters => 0.25,
    })
}

pub(super) fn terms(run: &[char]) -> Vec<String> {
    let mut text = String::from_iter(run);
    for phrase in POLITE.split(' ') {
        text = text.replace(phrase, " ");
    }
    let letters: Vec<char> = text.chars().collect();
    let words = letters.split(|c| PARTICLES.contains(*c));
    let mut terms = Vec::new();
    for word in words.flat_map(|part| part.chunk_by(|a, b| script(*a) == script(*b))) {
        match script(word[0]) {
            // Endings and particles.
            None | Some(Script::Hiragana) => {}
            // A loanword, whose last vowel is written long or short.
            Some(Script::Katakana) if word.len() > 3 => {
                terms.push(String::from_iter(word.strip_suffix(&['ー']).unwrap_or(word)));
            }
            Some(Script::Katakana) => terms.push(String::from_iter(word)),
            Some(Script::Hangul) => terms.extend(korean_stem(word)),
            Some(Script::Han) if word.len() == 1 => terms.push(String::from_iter(word)),
            Some(Script::Han | Script::Letters) => {
                terms.extend(word.windows(2).map(String::from_iter));
            }
        }
    }
    terms
}

/// Most roots have two syllables, and what follows is grammar.
fn korean_stem(word: &[char]) -> Option<String> {
    let stem = match word {
        [noun, '을' | '를' | '은' | '이'] => noun.to_string(),
        [first, second, ..] => String::from_iter([first, second]),
        _ => return None,
    };
    (!KOREAN_STOP.split(' ').any(|stop| stop == stem)).then_some(stem)
}
