//! `sed`, `awk` and `jq`, whose scripts can open files and run commands. Only simple ones pass.

use std::sync::LazyLock;

use regex::Regex;

use super::Call;
use super::options::Options;
use crate::gate::findings::{Checked, Red};
use crate::gate::shell::Word;

/// Addresses with `p`, `d`, `q`, `=`, or `s` without its flags `e` and `w`.
static SED: LazyLock<Regex> = LazyLock::new(|| {
    // No delimiter within `[…]`, where one sed ends the expression and another does not.
    let expression = |end: char| {
        let member = format!(r"\[:[a-z]+:\]|[^\]\[\n{end}]");
        let first = format!(r"\^(?:\]|{member})|\]|\[:[a-z]+:\]|[^\]\[\n^{end}]");
        format!(r"(?:\\[^\n]|\[(?:{first})(?:{member})*\]|[^\\\[\n{end}])*")
    };
    let substitutions = ['/', '|', '#', ',', '@'].map(|end| {
        format!(r"s[{end}]{}[{end}](?:\\[^\n]|[^\\\n{end}])*[{end}][gIip0-9]*", expression(end))
    });
    let address = format!(r"(?:\+?[0-9]+|\$|/{}/)", expression('/'));
    let command =
        format!(r" *(?:{address}(?:,{address})?)? *!?(?:[pdq=]|{}) *", substitutions.join("|"));
    pattern(&format!(r"^(?:{command}(?:[;\n]|$))+$"))
});
/// A choice of lines by number, and a `print` of fields.
static AWK: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^(?: *NR *[<>=!]=? *[0-9]+ *(?:&&|,)?)*(?:\{ *print(?: *(?:\$[0-9]+|\$NF|NR),?)* *\})? *$",
    )
});
/// The environment, and modules from other folders.
static JQ_REFUSED: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"ENV|(?:^|[^.A-Za-z_])(?:env|import|include|modulemeta)(?-u:\b)"));

pub(super) fn sed(call: &mut Call, words: &[Word]) -> Checked {
    let known = "-n -E -r -e= -i? --quiet --regexp-extended --expression= --in-place? -f! --file!";
    let mut options = Options::strict(call, "sed", &[known], words)?;
    let is_in_place = options.has("-i --in-place");
    // The sed of BSD takes a suffix after `-i`, so people give it an empty one.
    let has_empty_suffix = words.windows(2).any(|it| it[0].text == "-i" && it[1].text.is_empty());
    if has_empty_suffix {
        options.operands.retain(|word| !word.text.is_empty());
    }
    let mut scripts: Vec<_> = options.values("-e --expression").cloned().collect();
    if scripts.is_empty() {
        scripts.extend(options.take_text()?);
    }
    for script in &scripts {
        if !SED.is_match(script.exact()?) {
            return Err(not_simple("sed"));
        }
    }
    let suffixes: Vec<_> = options.values("-i --in-place").map(|it| it.text.clone()).collect();
    // Where sed reads its arguments the other way, a script is a file, or a file is the script.
    let is_file = |word: &&Word| call.cwd.join(&word.text).exists();
    let doubtful = scripts.iter().filter(|_| has_empty_suffix).chain(&options.late_values);
    let files: Vec<_> = options.operands.iter().chain(doubtful.filter(is_file)).cloned().collect();
    let may_be_script = is_in_place && !has_empty_suffix && suffixes.is_empty();
    let may_be_script = may_be_script || !options.late_values.is_empty();
    if !cfg!(target_os = "linux")
        && may_be_script
        && files.iter().flat_map(Word::paths).any(|it| it.contains('w'))
    {
        return Err(not_simple("sed"));
    }
    if !is_in_place {
        return call.read_all(&files);
    }
    if suffixes.iter().any(|suffix| suffix.contains(['/', '*', '\\'])) {
        return Err(not_simple("sed"));
    }
    for file in files.iter().flat_map(Word::paths) {
        call.write(&Word::plain(file))?;
        suffixes.iter().try_for_each(|it| call.write(&Word::plain(&format!("{file}{it}"))))?;
        if call.cwd.join(file).is_symlink() {
            return Err(Red::new("It replaces a link with a file."));
        }
    }
    Ok(())
}

pub(super) fn awk(call: &mut Call, words: &[Word]) -> Checked {
    let mut options = Options::strict(call, "awk", &["-F="], words)?;
    match options.take_text()? {
        Some(script) if AWK.is_match(script.exact()?) => {
            call.read_all(&options.late_values).and(call.read_all(&options.operands))
        }
        _ => Err(not_simple("awk")),
    }
}

pub(super) fn jq(call: &mut Call, words: &[Word]) -> Checked {
    let known =
        "-r -c -e -s -S -n -j -M -R --raw-output --compact-output --sort-keys --slurp --tab";
    let mut options = Options::strict(call, "jq", &[known], words)?;
    match options.take_text()? {
        Some(filter) if !JQ_REFUSED.is_match(filter.exact()?) => call.read_all(&options.operands),
        _ => Err(not_simple("jq")),
    }
}

fn not_simple(program: &str) -> Red {
    Red(format!("This {program} script may do more than the gate can check."))
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}
