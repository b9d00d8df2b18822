//! Invented messages: set phrases around a vocabulary of made-up words, in which a few words are
//! common and most are rare, as in any language.

use fastrand::Rng;

const VOCABULARY: f64 = 60_000.0;

const COMMON: &str = "export login dashboard webhook invoice report build deploy token sync upload \
    search cache queue schema billing cluster driver plugin proxy backup import cursor release";

const REPORTS: &[&str] = &[
    "The _ _ fails with error N when I _ the _ since the update. I expected the _ to _ as before.",
    "Hi team, our _ crashes on start after we changed the _ _. Steps: open _, choose _, then _.",
    "Seeing a timeout in the _ _ for every _ over N rows:\n```\nError: _ _ at _._ (line N)\n```",
    "`_._()` returns the wrong _ for a _ with no _. Is this a known bug?",
    "_ _ is broken on version 2.N, the _ page stays blank and the _ never loads",
];
const QUESTIONS: &[&str] = &[
    "How do I configure the _ _ for a _ with several _?",
    "Hello! Is there a way to _ the _ from the _ without touching _? I read L and found nothing.",
    "Does anyone know why the _ needs a _ _? We use it for _ and _ in our _ pipeline.",
    "@ could you tell me where the _ _ settings for _ are kept?",
    "Wie kann ich _ mit _ und _ verbinden?",
    "请问 _ 的 _ 配置在哪里可以修改？",
];
const WISHES: &[&str] = &[
    "It would be great if the _ could _ a _ by _. We do it by hand for each _ today.",
    "Feature request: please add _ _ support to the _ _",
];
const CHATTER: &[&str] = &[
    "Good morning everyone :wave:",
    "FYI we released _ N today, with a faster _ and a new _. Notes: L",
    "Thanks @ for the talk on _ _ yesterday, the recording is at L",
    "Reminder: the _ meeting starts in ten minutes",
];
const ANSWERS: &[&str] = &[
    "You can set `_` in the _ _ and restart the _. See L",
    "Which version of the _ are you on? Can you share the _ log?",
    "Looking into it, I will check the _ _ and get back to you",
    "That is fixed in _ 2.N, the _ had a stale _",
    "Same here, our _ _ does it too",
    "@ the _ only reads the _ once, so try clearing the _ and the _ first",
];
const FOLLOW_UPS: &[&str] = &[
    "Thanks, that works now!",
    "We run _ N with the default _. The _ shows nothing about the _.",
    "Still failing after I changed the _, any other ideas?",
    "Makes sense, thank you. I will move the _ to the _.",
    "Any update on this?",
];

/// A thread's first message, and whether it asks for anything.
pub fn opening(dice: &mut Rng) -> (String, bool) {
    let (phrases, asks) = match dice.u8(..100) {
        0..28 => (REPORTS, true),
        28..60 => (QUESTIONS, true),
        60..68 => (WISHES, true),
        _ => (CHATTER, false),
    };
    let mut text = say(phrases, dice);
    while asks && dice.u8(..3) == 0 {
        text += &fill(" For context, the _ of our _ runs next to a _ with _ and _.", dice);
    }
    if dice.u16(..500) == 0 {
        let secret: String = std::iter::repeat_with(|| dice.alphanumeric()).take(24).collect();
        text += &format!(" password={secret}");
    }
    (text, asks)
}

pub fn alert(dice: &mut Rng) -> String {
    fill("*New issue opened by _*\n#N _ _ throws when the _ is empty\nL", dice)
}

pub fn reply(is_askers: bool, dice: &mut Rng) -> String {
    say(if is_askers { FOLLOW_UPS } else { ANSWERS }, dice)
}

pub fn person(number: u32) -> String {
    if number == 0 { "U0OWNER".into() } else { format!("U0P{number:05}") }
}

/// The word of this rank, the commonest first.
pub fn word(rank: usize) -> String {
    if let Some(common) = COMMON.split_whitespace().nth(rank) {
        return common.into();
    }
    let (consonants, vowels) = (b"bdfgklmnprtvz", b"aeiou");
    let (mut left, mut word) = (rank + 400, String::new());
    while left > 0 {
        word.extend([consonants[left % 13], vowels[left / 13 % 5]].map(char::from));
        left /= 65;
    }
    word + "k"
}

fn say(phrases: &[&str], dice: &mut Rng) -> String {
    fill(phrases[dice.usize(..phrases.len())], dice)
}

fn fill(phrase: &str, dice: &mut Rng) -> String {
    // Zipf's law, less its first few ranks, which the phrases' own words take.
    let any = |dice: &mut Rng| word((10.0 * (VOCABULARY / 10.0).powf(dice.f64())) as usize - 10);
    let (mut text, mut letters) = (String::new(), phrase.chars().peekable());
    while let Some(letter) = letters.next() {
        let is_alone = letters.peek().is_none_or(|next| !next.is_alphabetic());
        match letter {
            '_' => text += &any(dice),
            'N' if is_alone => text += &dice.u32(100..99_999).to_string(),
            'L' if is_alone => text += &format!("<https://docs.example.com/{}>", any(dice)),
            '@' => text += &format!("<@{}>", person(dice.u32(..crate::workspace::PEOPLE))),
            _ => text.push(letter),
        }
    }
    text
}
