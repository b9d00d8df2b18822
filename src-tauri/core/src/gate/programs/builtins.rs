//! Small commands that open no file, or only ask whether one is there.

use super::{Call, has};
use crate::gate::findings::{Checked, Red};
use crate::gate::shell::Word;

pub(super) fn judge(call: &mut Call, name: &str, words: &[Word]) -> Option<Checked> {
    let texts: Vec<_> = words.iter().map(|word| word.text.as_str()).collect();
    let is_name = |text: &&str| !text.starts_with('-') && !text.contains('/');
    let is_known = match name {
        "echo" | "true" | "false" | ":" | "pwd" | "sleep" | "seq" | "basename" | "dirname"
        | "tr" | "uname" | "nproc" => return Some(Ok(())),
        "test" => return Some(test(call, words)),
        "[" if texts.last() == Some(&"]") => return Some(test(call, &words[..words.len() - 1])),
        "which" | "type" => texts.iter().all(is_name),
        "command" => matches!(&texts[..], ["-v", names @ ..] if names.iter().all(is_name)),
        "date" => texts.iter().all(|text| text.starts_with('+') || has("-u -I -R", text)),
        "exit" => texts.iter().all(|text| text.parse::<u8>().is_ok()),
        "set" => {
            let text = texts.join(" ");
            let flags = text.strip_suffix("o pipefail").unwrap_or(&text);
            text.starts_with('-') && flags.chars().all(|c| "-eux ".contains(c))
        }
        // `-v` and `%n` set variables, and zsh works out the argument of a `%d`.
        "printf" => texts.first().is_some_and(|format| {
            let escapes = ["\\\\", "\\n", "\\t", "%%", "%s"];
            let rest = escapes.iter().fold(format.to_string(), |rest, it| rest.replace(it, " "));
            !format.starts_with("-v") && *format != "--" && !rest.contains(['%', '\\'])
        }),
        _ => return None,
    };
    let is_known = is_known && !words.iter().any(|word| word.is_glob);
    Some(is_known.then_some(()).ok_or_else(|| unknown_form(name)))
}

/// Other forms can run commands: `test -v 'a[$(…)]'`.
fn test(call: &mut Call, words: &[Word]) -> Checked {
    let words = if words.first().is_some_and(|it| it.text == "!") { &words[1..] } else { words };
    words.iter().try_for_each(|word| word.exact().map(drop))?;
    match words {
        [check, file] if has("-e -f -d -s -r -w -x -L", &check.text) => call.read(file),
        [check, _] if has("-n -z", &check.text) => Ok(()),
        [_, check, _] if has("= == !=", &check.text) => Ok(()),
        _ => Err(unknown_form("test")),
    }
}

fn unknown_form(name: &str) -> Red {
    Red(format!("In this form, {name} can do more than the gate can check."))
}
