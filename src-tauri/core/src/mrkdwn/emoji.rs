//! Emoji by Slack's names.

use emojis::{Emoji, SkinTone};

use super::Node;

const TONE: &str = "::skin-tone-";

/// The emoji that `text` starts with, and its length. Times and `a::b::c` hold none.
pub(super) fn at(text: &str, before: Option<char>) -> Option<(Node, usize)> {
    let rest = text.strip_prefix(':')?;
    let mut end = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"_+-'".contains(c))?;
    if let Some([b'2'..=b'6', b':', ..]) = rest[end..].strip_prefix(TONE).map(str::as_bytes) {
        end += TONE.len() + 1;
    }
    let (name, after) = (&rest[..end], rest[end..].strip_prefix(':')?);
    if name.is_empty()
        || after.starts_with(|c: char| c.is_ascii_alphanumeric())
        || before.is_some_and(|c| c == ':' || c.is_ascii_digit())
    {
        return None;
    }
    let glyph = glyph(name);
    let may_be_custom = !before.is_some_and(char::is_alphanumeric)
        && name.bytes().any(|byte| byte.is_ascii_lowercase());
    (glyph.is_some() || may_be_custom).then(|| (Node::Emoji { name: name.into(), glyph }, end + 2))
}

/// The glyph of an emoji, by Slack's name for it without the colons.
pub fn glyph(name: &str) -> Option<String> {
    let (name, tone) = name.split_once(TONE).unwrap_or((name, ""));
    if let Some(country) = name.strip_prefix("flag-").filter(|code| code.len() == 2) {
        let letter = |byte: u8| {
            char::from_u32(0x1F1E6 + u32::from(byte.checked_sub(b'a').filter(|n| *n < 26)?))
        };
        return country.bytes().map(letter).collect();
    }
    let emoji = find(name)?;
    let tone = match tone {
        "2" => SkinTone::Light,
        "3" => SkinTone::MediumLight,
        "4" => SkinTone::Medium,
        "5" => SkinTone::MediumDark,
        "6" => SkinTone::Dark,
        _ => SkinTone::Default,
    };
    Some(emoji.with_skin_tone(tone).unwrap_or(emoji).as_str().to_owned())
}

/// The `emojis` crate has GitHub's names, from which Slack's mostly differ by rule.
fn find(name: &str) -> Option<&'static Emoji> {
    if let Some((_, glyph)) = ALIASES.iter().find(|(alias, _)| *alias == name) {
        return emojis::get(glyph);
    }
    emojis::get_by_shortcode(name).or_else(|| {
        let name = name.replace('-', "_");
        let name = match name.split_once('_') {
            Some(("male", job)) => format!("man_{job}"),
            Some(("female", job)) => format!("woman_{job}"),
            _ => name,
        };
        let turned = name.split_once('_').map(|(who, does)| format!("{does}_{who}"));
        [Some(name.as_str()), name.strip_suffix("_face"), turned.as_deref()]
            .into_iter()
            .flatten()
            .find_map(emojis::get_by_shortcode)
            .or_else(|| {
                let name = name.strip_prefix("large_").unwrap_or(&name).replace('_', " ");
                emojis::iter().find(|emoji| emoji.name() == name)
            })
    })
}

const ALIASES: &[(&str, &str)] = &[
    ("simple_smile", "🙂"),
    ("hugging_face", "🤗"),
    ("face_palm", "🤦"),
    ("the_horns", "🤘"),
    ("spock-hand", "🖖"),
    ("i_love_you_hand_sign", "🤟"),
    ("raised_hand_with_fingers_splayed", "🖐️"),
    ("hand_with_index_and_middle_fingers_crossed", "🤞"),
    ("thumbsup_all", "👍"),
    ("face_with_cowboy_hat", "🤠"),
    ("face_with_finger_covering_closed_lips", "🤫"),
    ("smiling_face_with_3_hearts", "🥰"),
    ("white_frowning_face", "☹️"),
    ("shocked_face_with_exploding_head", "🤯"),
    ("man-bowing", "🙇‍♂️"),
    ("woman-raising-hand", "🙋‍♀️"),
    ("man-raising-hand", "🙋‍♂️"),
    ("heavy_heart_exclamation_mark_ornament", "❣️"),
    ("octagonal_sign", "🛑"),
    ("ladybug", "🐞"),
    ("knife_fork_plate", "🍽️"),
    ("spiral_calendar_pad", "🗓️"),
    ("spiral_note_pad", "🗒️"),
    ("rolled_up_newspaper", "🗞️"),
    ("lower_left_paintbrush", "🖌️"),
    ("lower_left_ballpoint_pen", "🖊️"),
    ("lower_left_fountain_pen", "🖋️"),
    ("admission_tickets", "🎟️"),
    ("frame_with_picture", "🖼️"),
    ("first_place_medal", "🥇"),
    ("second_place_medal", "🥈"),
    ("third_place_medal", "🥉"),
    ("medal", "🎖️"),
    ("sleuth_or_spy", "🕵️"),
    ("mostly_sunny", "🌤️"),
    ("rain_cloud", "🌧️"),
    ("snow_cloud", "🌨️"),
    ("lightning", "🌩️"),
    ("rainbow-flag", "🏳️‍🌈"),
    ("waving_white_flag", "🏳️"),
    ("double_vertical_bar", "⏸️"),
    ("black_right_pointing_double_triangle_with_vertical_bar", "⏭️"),
];
