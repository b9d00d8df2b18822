//! Credentials that are known by the name they are given: `password=…`, `"api_key": "…"`.

use std::ops::Range;

use super::{EMPHASIS, is_placeholder, looks_random};
use crate::pattern::Pattern;

/// How the name of a credential ends.
macro_rules! names {
    () => {
        r"(?: (?<password> pass(?:word|wd|phrase) | pwd | [_.-]pass | _pw )
            | secret | token | credentials? | _auth | secret_key_base | [?&;](?:sig|key) | [?&;-]signature
            | (?:api|access|secret|private|account|signing|encryption|license|master|vault|auth|app)[\ _.-]?key )"
    };
}

/// Such a name, and what parts it from its value. That may be a field of its own, `value`.
static NAME: Pattern = Pattern::new(concat!(
    "(?xi)",
    names!(),
    r#"(?: (?: [\\"']{0,2} (?: [,\s] | &gt;\ ){1,40} [\\"']{0,2} (?:parameter)?value )?
           [\\"'`*_\]]{0,3} [\ \t]* (?<sign> =&gt; | => | := | &lt;- | = | : ) (?:[*_]\ )? [\ \t]*
         | (?<prose> \ (?:is|was) (?: :\ * | \ + ) )
         | \ + )"#,
));

/// An XML element of such a name, with nothing but text in it.
static ELEMENT: Pattern = Pattern::new(concat!(
    r"(?xi) (?:&lt;|<) (?<prefix>[\w:.-]*?)",
    names!(),
    r#"(?: \ [\w:-]+="[^"<&\n]*" )* (?:&gt;|>) \s* (?: (?:&lt;|<) !\[CDATA\[ )?
       (?<value> (?: [^&<\n] | &[^l<\n] )+? ) (?: \]\] (?:&gt;|>) )? \s* (?:&lt;|<) /"#,
));

/// What a credential is for, up to its value: "for staging is ".
static PURPOSE: Pattern = Pattern::new(
    r"(?xi)^ (?:for|of|to|on) \ (?: \S{1,60}\ ){0,3}? (?<last> \S{1,60}? )
      (?: \ (?:is|was) (?: :\ * | \ + ) | (?<colon> :[*_]? (?: \ + | (?m:$) ) ) )",
);

/// The way to a value on a later line, or in a block of code.
static BELOW: Pattern = Pattern::new(
    r"(?x)^ (?<emphasis>[*_])? (?: \| | &gt; )? -? (?<lines> [\ \t]* \r?\n (?: [\ \t]* \r?\n )? [\ \t]* (?:&gt;\ ?)? )?
      (?<fence> ``` (?: (?:text|txt|bash|sh|shell) \r?\n )? \s{0,40} )?",
);

/// What follows a value that has its line to itself.
static LINE_END: Pattern = Pattern::new(r#"^(?:["'*_]|”|’)?(?:[ \t]{0,40}(?:[\r\n`]|$)| [(#])"#);

/// The next setting or label, where a value was left empty.
static NEXT_SETTING: Pattern = Pattern::new(r"^[A-Za-z_][\w.-]*(?::|=[^=])|^[A-Z_]+=$");

/// Code or a location, where a secret would be a literal.
static REFERENCE: Pattern = Pattern::new(
    r"(?x)^(?: [A-Za-z_][A-Za-z_.:]*[(\[] | (?:self|this|process|os|env|config|settings|secrets|var|args)\.
             | (?:~|\.{1,2})?/[a-z.][a-z_.-]*(?:/|$) | [A-Z]:\\ | https?:// | :[a-z_+-]+:$ | [{\[(]$ | [{\[]\W
             | v?\d+(?:\.\d+)+$ | \d{4}-\d\d-\d\d )",
);

/// The next pair of a query or a connection string.
static NEXT_PAIR: Pattern = Pattern::new(r"^(?:&amp;|[&;,])[A-Za-z_][\w.-]{0,40}[=:]");

/// What people and programs say of a credential in the place of one.
const REMARKS: &str = "required optional missing invalid expired wrong incorrect empty blank \
    unset none null nil undefined true false yes no ok string str text hidden redacted removed \
    masked changed reset revoked rotated broken fixed failed failing fails works valid correct \
    unknown denied same include omit same-origin bearer password token secret base64 sha256 \
    sha512 argon2 1password";

/// A value this long is taken for a secret unread, which also keeps the search linear.
const SURELY_SECRET: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    /// `name=value`, a quoted value or `--name value`: no sentence looks like this.
    Literal,
    /// `name: value` or `name = value`: YAML, code or a sentence.
    Spaced,
    /// `name is value`.
    Prose,
    /// A word alone on the next line or in a block of code, after a sentence that ends in the name.
    Below,
}

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut secrets: Vec<_> = elements(text).collect();
    let (mut from, mut seen, mut in_link, mut in_block) = (0, 0, false, false);
    while let Some(name) = NAME.regex().captures_at(text.as_bytes(), from) {
        let whole = name.get_match();
        from = whole.end();
        if let Some(bracket) = text[seen..from].rfind(['<', '>']) {
            in_link = text.as_bytes()[seen + bracket] == b'<';
        }
        in_block ^= text[seen..from].matches("```").count() % 2 == 1;
        seen = from;

        let before = &text.as_bytes()[whole.start().saturating_sub(40)..whole.start()];
        let word = before.rsplit(u8::is_ascii_whitespace).next().unwrap_or_default();
        let mut start = from;
        let mut form = match name.name("sign") {
            Some(sign) if sign.as_bytes() == b"=" && sign.end() == from => Form::Literal,
            Some(_) => Form::Spaced,
            None if name.name("prose").is_some() => Form::Prose,
            None if word.starts_with(b"--") => Form::Spaced,
            None => {
                let Some(length) = purpose(&text[from..]) else { continue };
                start += length;
                Form::Prose
            }
        };
        let below = below(&text[..start], &text[start..], in_block);
        start += below.as_ref().map_or(0, |below| below.distance);
        let (range, quoted) = value_at(text, start, in_link);
        if let Some(below) = below {
            if !LINE_END.is_in(&text[range.end..]) || NEXT_SETTING.is_in(&text[range.clone()]) {
                continue;
            }
            let is_label = below.is_marked || quoted || starts_line(before);
            form = if is_label && form != Form::Prose { Form::Spaced } else { Form::Below };
        }
        let value = &text[range.clone()];
        let found = Assignment {
            value,
            form: if quoted && form == Form::Spaced { Form::Literal } else { form },
            is_password: name.name("password").is_some(),
            is_setting: word
                .last()
                .is_some_and(|byte| byte.is_ascii_alphanumeric() || *byte == b'_'),
            ends_line: text[range.end..].chars().next().is_none_or(|c| "\r\n`,}*_".contains(c)),
        };
        // `?key=` names a record as often as a credential.
        let is_vague = whole.as_bytes()[1..].eq_ignore_ascii_case(b"key=") && value.len() < 20;
        if value.len() >= SURELY_SECRET || (!is_vague && found.is_secret()) {
            from = range.end;
            if !value.starts_with(super::MARK) {
                secrets.push(range);
            }
        }
    }
    secrets
}

fn elements(text: &str) -> impl Iterator<Item = Range<usize>> {
    ELEMENT.regex().captures_iter(text.as_bytes()).filter_map(|element| {
        let (range, is_password) =
            (element.name("value")?.range(), element.name("password").is_some());
        let found = Assignment {
            value: text.get(range.clone())?.trim(),
            form: if is_password { Form::Literal } else { Form::Spaced },
            is_password,
            is_setting: !element["prefix"].is_empty(),
            ends_line: true,
        };
        found.is_secret().then_some(range)
    })
}

/// The length of the words between a name and its value in "the password for staging is …".
fn purpose(rest: &str) -> Option<usize> {
    let found = PURPOSE.regex().captures(rest.as_bytes())?;
    // "Wrong password for user: ada1815" names the user.
    let is_whose = |word: &str| found["last"].eq_ignore_ascii_case(word.as_bytes());
    let names_another = found.name("colon").is_some()
        && ["user", "account", "id", "host"].into_iter().any(is_whose);
    (!names_another).then(|| found.get_match().end())
}

struct Below {
    distance: usize,
    /// The name is in bold or the value in a block, as in a form.
    is_marked: bool,
}

/// Where the value is, if it does not follow its name on the same line.
fn below(before: &str, rest: &str, in_block: bool) -> Option<Below> {
    let way = BELOW.regex().captures(rest.as_bytes())?;
    let has = |group| way.name(group).is_some();
    // `PASSWORD=` with nothing after it is empty, and a fence inside a block is its end.
    let announces = before.trim_end_matches([' ', '\t', '*', '_']).ends_with(':');
    let leads_on = if has("lines") { announces } else { has("fence") };
    (leads_on && !(has("fence") && in_block)).then(|| Below {
        distance: way.get_match().end(),
        is_marked: has("emphasis") || has("fence") || before.trim_end().ends_with(['*', '_']),
    })
}

/// Whether only the rest of a name, as `DB_`, stands on the line before its end.
fn starts_line(before: &[u8]) -> bool {
    let line = before.rsplit(|byte| *byte == b'\n').next().unwrap_or_default();
    !line.trim_ascii_start().contains(&b' ')
}

struct Assignment<'a> {
    value: &'a str,
    form: Form,
    /// People choose these, so they may be short and look like words.
    is_password: bool,
    /// The name has several parts, as in `client_secret`.
    is_setting: bool,
    ends_line: bool,
}

impl Assignment<'_> {
    fn is_secret(&self) -> bool {
        let value = self.value;
        if is_placeholder(value)
            || REFERENCE.is_in(value)
            || value.starts_with([':', '='])
            || REMARKS.split(' ').any(|remark| remark.eq_ignore_ascii_case(value))
        {
            return false;
        }
        let is_words = value.chars().all(|c| c.is_alphabetic() || "-_'’/".contains(c));
        let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
        let length = value.chars().count();
        match (self.form, self.is_password) {
            (Form::Literal, true) => true,
            (Form::Spaced, true) => {
                length >= 4 && (self.ends_line || !is_words || looks_random(value))
            }
            (Form::Prose, true) => length >= 6 && looks_random(value),
            (Form::Below, _) => {
                looks_random(value) && length >= if self.is_password { 6 } else { 12 }
            }
            (Form::Literal, false) => length >= if is_number { 10 } else { 6 },
            (Form::Spaced, false) => {
                (length >= 6 && looks_random(value))
                    || (self.ends_line && length >= if self.is_setting { 8 } else { 12 })
            }
            (Form::Prose, false) => length >= 16 && looks_random(value),
        }
    }
}

/// The value that starts at `start`, without its quotes, and whether it had any.
fn value_at(text: &str, start: usize, in_link: bool) -> (Range<usize>, bool) {
    const QUOTES: [(&str, &str); 6] =
        [("\\\"", "\\\""), ("\"", "\""), ("'", "'"), ("“", "”"), ("‘", "’"), ("`", "`")];
    let rest = &text[start..];
    // Slack takes `p@ss.word` for an address.
    if rest.starts_with("<mailto:")
        && let Some(end) = rest[1..].find(['<', '>']).filter(|end| rest[1 + end..].starts_with('>'))
    {
        return (start..start + end + 2, false);
    }
    let quote = QUOTES.into_iter().find(|(open, _)| rest.starts_with(open));
    let skipped = match quote {
        Some((open, _)) => open.len(),
        None => usize::from(rest.starts_with(EMPHASIS)),
    };
    let (start, rest) = (start + skipped, &rest[skipped..]);
    let ends_markup = |c: char| "`<\r\n".contains(c) || (in_link && "|>".contains(c));

    // A quote that a space follows closes something: `echo "password:" x`.
    if let Some((_, close)) = quote.filter(|_| !rest.starts_with(' ')) {
        let mut escaped = false;
        let end = rest.char_indices().find(|&(at, c)| {
            let ends = ends_markup(c) || (!escaped && rest[at..].starts_with(close));
            escaped = !escaped && c == '\\';
            ends
        });
        return (start..start + end.map_or(rest.len(), |(at, _)| at), true);
    }
    let end = rest.char_indices().find(|&(at, c)| {
        c.is_whitespace()
            || c == '"'
            || ends_markup(c)
            || ("&;,".contains(c) && !rest[..at].ends_with("&amp") && NEXT_PAIR.is_in(&rest[at..]))
    });
    let value = &rest[..end.map_or(rest.len(), |(at, _)| at)];
    let mut trimmed = value.trim_end_matches(|c| ".,;)}]'\\".contains(c) || EMPHASIS.contains(&c));
    if ["&amp", "&lt", "&gt"].iter().any(|entity| trimmed.ends_with(entity))
        || value.len() >= SURELY_SECRET + trimmed.len()
    {
        trimmed = value;
    }
    (start..start + trimmed.len(), false)
}
