//! The keys that open the Board from any program.

use std::collections::BTreeSet;
use std::fmt;

use super::typed::{Parsed, quoted};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Shortcut {
    pub modifiers: BTreeSet<Modifier>,
    pub key: ShortcutKey,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Modifier {
    Ctrl,
    Alt,
    Shift,
    /// Cmd on a Mac, and the Windows key.
    Super,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ShortcutKey {
    /// In ASCII: a small letter, a digit, a space or a mark that needs no Shift.
    Character(char),
    Function(u8),
}

const MARKS: &str = r"`-=[]\;',./";
const MOD: Modifier = if cfg!(target_os = "macos") { Modifier::Super } else { Modifier::Ctrl };

/// A spelling comes before any shorter one that it begins with.
const MODIFIERS: &[(Modifier, &[&str])] = &[
    (MOD, &["commandorcontrol", "cmdorctrl", "primary", "mod"]),
    (Modifier::Ctrl, &["control", "ctrl", "ctl", "strg", "⌃", "^"]),
    (Modifier::Alt, &["alt", "option", "opt", "⌥"]),
    (Modifier::Shift, &["shift", "⇧"]),
    (Modifier::Super, &["super", "command", "cmd", "windows", "win", "meta", "⌘"]),
];

impl Default for Shortcut {
    fn default() -> Self {
        Self { modifiers: [Modifier::Ctrl, Modifier::Alt].into(), key: ShortcutKey::Character('r') }
    }
}

impl Shortcut {
    pub(super) fn parse(typed: &str) -> Parsed<Self> {
        let text = typed.to_lowercase();
        if text.contains("altgr") {
            return Err("AltGr cannot be part of a shortcut".into());
        }
        let (mut modifiers, mut rest) = (BTreeSet::new(), after_separators(&text));
        while let Some((modifier, after)) = leading_modifier(rest) {
            modifiers.insert(modifier);
            rest = after_separators(after);
        }
        let key = ShortcutKey::parse(rest)?;
        let is_typing = modifiers.iter().all(|modifier| *modifier == Modifier::Shift);
        if is_typing && matches!(key, ShortcutKey::Character(_)) {
            return Err(format!("with no Ctrl, Alt or Cmd, {} is only typing", quoted(typed)));
        }
        Ok(Self { modifiers, key })
    }
}

fn leading_modifier(text: &str) -> Option<(Modifier, &str)> {
    MODIFIERS.iter().find_map(|(modifier, spellings)| {
        Some((*modifier, spellings.iter().find_map(|spelling| text.strip_prefix(spelling))?))
    })
}

/// A dash or a comma at the very end is the key itself.
fn after_separators(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_whitespace() || "+-–,<>".contains(c));
    if rest.is_empty() && text.ends_with(['-', ',']) { &text[text.len() - 1..] } else { rest }
}

impl ShortcutKey {
    fn parse(text: &str) -> Parsed<Self> {
        let function = text.strip_prefix('f').and_then(|number| number.parse().ok());
        match (text.as_bytes(), function) {
            (b"", _) => Err("it names no key to go with the modifiers".into()),
            (b"space" | b"spacebar" | b"space bar", _) => Ok(Self::Character(' ')),
            (_, Some(number @ 1..=20)) => Ok(Self::Function(number)),
            ([one], _) if one.is_ascii_alphanumeric() || MARKS.as_bytes().contains(one) => {
                Ok(Self::Character(char::from(*one)))
            }
            _ => Err(format!(
                "{} is not one of the keys A to Z, 0 to 9, F1 to F20, Space and {MARKS}",
                quoted(text)
            )),
        }
    }
}

impl fmt::Display for Shortcut {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for modifier in &self.modifiers {
            f.write_str(match modifier {
                Modifier::Ctrl => "Ctrl+",
                Modifier::Alt => "Alt+",
                Modifier::Shift => "Shift+",
                Modifier::Super if cfg!(target_os = "macos") => "Cmd+",
                Modifier::Super => "Super+",
            })?;
        }
        match self.key {
            ShortcutKey::Character(' ') => f.write_str("Space"),
            ShortcutKey::Character(character) => write!(f, "{}", character.to_ascii_uppercase()),
            ShortcutKey::Function(number) => write!(f, "F{number}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_write_the_same_keys_is_one_shortcut() {
        for (shown, spellings) in [
            ("Ctrl+Alt+R", &["alt + control + r", "CTRL-ALT-R", "⌃⌥R", "<Control><Alt>r"][..]),
            ("Ctrl+Shift+Space", &["Strg Shift Spacebar", "shift, ctrl, space"]),
            ("Ctrl+Alt+-", &["ctrl-alt--", "Ctrl + Option + -"]),
            ("Alt+,", &["alt ,"]),
            ("F9", &["f9"]),
            ("Alt+F", &["opt+f"]),
        ] {
            for typed in spellings.iter().chain([&shown]) {
                assert_eq!(Shortcut::parse(typed).unwrap().to_string(), shown, "{typed}");
            }
        }
        assert_eq!(Shortcut::parse("⇧⌘7").unwrap(), Shortcut::parse("Win+Shift+7").unwrap());
    }

    #[test]
    fn what_is_no_shortcut_is_refused_with_its_cause() {
        for (typed, cause) in [
            ("r", "only typing"),
            ("Shift+R", "only typing"),
            ("Ctrl+Alt", "no key"),
            ("Ctrl+Alt+", "no key"),
            ("Ctrl+R+T", "\"r+t\" is not one of the keys"),
            ("Ctrl+é", "\"é\" is not one of the keys"),
            ("Ctrl+F21", "\"f21\" is not one of the keys"),
            ("AltGr+R", "AltGr"),
        ] {
            let refusal = Shortcut::parse(typed).unwrap_err();
            assert!(refusal.contains(cause), "{typed}: {refusal}");
        }
    }
}
