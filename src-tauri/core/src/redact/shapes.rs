//! Credentials that are known by their shape.

use std::ops::Range;

use super::{EMPHASIS, is_placeholder, looks_random};
use crate::pattern::Pattern;

pub(super) struct Shape {
    /// The secret is each group that takes part, or the whole match if there are no groups.
    pattern: Pattern,
    confirm: fn(&str) -> bool,
    /// `{N}` stands for N random letters and digits and `{^N}` for capitals, so that no file holds
    /// what a secret scanner would report.
    #[cfg(test)]
    pub example: &'static str,
}

const fn shape(pattern: &'static str, example: &'static str) -> Shape {
    shape_if(|_| true, pattern, example)
}

const fn shape_if(
    confirm: fn(&str) -> bool,
    pattern: &'static str,
    _example: &'static str,
) -> Shape {
    Shape {
        pattern: Pattern::new(pattern),
        confirm,
        #[cfg(test)]
        example: _example,
    }
}

pub(super) static SHAPES: [Shape; 26] = [
    // Slack: the session cookie, then bot, user, session, refresh and app tokens.
    shape(r"xoxd-[\w%+/=-]{10,}", "xoxd-{20}%2F{20}%3D"),
    shape_if(is_not_words, r"(?:xoxe\.)?(?:xox[a-z]|xapp|xwfp)-[\w-]{8,}", "xoxe.xoxp-1-{60}"),
    // Webhooks keep their host, which says what was there.
    shape(
        r"hooks\.slack(?:-gov)?\.com/(?:services|workflows|triggers|actions|commands)/([\w/-]{8,})",
        "https://hooks.slack.com/services/T{^8}/B{^8}/{24}",
    ),
    shape(
        r"(?:discord(?:app)?\.com/api/webhooks|webhook\.office\.com/webhookb2|hooks\.zapier\.com/hooks/catch)/([\w/@-]{8,})",
        "https://discord.com/api/webhooks/1234/{60}",
    ),
    // A JSON Web Token, also with its end cut off.
    shape(r"eyJ[\w-]{8,}\.(?:eyJ[\w-]*|[\w-]{16,})(?:\.[\w-]+)*", "eyJ{20}.eyJ{40}.{43}"),
    shape_if(is_not_words, r"(?i)bearer +([\w.~+/-]{7,}[\w~+/-]=*)", "curl -H 'Bearer {32}'"),
    shape_if(
        |value| looks_random(value) || value.ends_with('=') || value.len() >= 20,
        r#"(?i)authorization[\\"'`*]* *[:=,] *[\\"'`]*(?:(?:basic|bearer|token|bot|apikey) +)?([\w.~+/-]{5,}[\w~+/-]=*)"#,
        "Authorization: Basic {22}==",
    ),
    shape_if(is_base64, r"Basic +([A-Za-z0-9+/]{11,}=*)", "Basic {22}=="),
    shape(
        r"(?i)cookie: *([\w.-]+=[\w%+/=.:-]{8,}(?:; *[\w.-]+=[\w%+/=.:-]*[\w=-])*)",
        "Cookie: session={32}; theme=dark",
    ),
    // A URL's password, which may hold an `@` itself. Slack takes `password@host` for an address.
    shape(r#"://[^\s:/@<>|"`]*:([^\s/<>|"`]+)@[\w\[]"#, "postgres://app:{6}@{6}@db.internal/app"),
    shape(
        r"://[^\s:/@<>|]*:([^\s<>|/]*)<mailto:([^\s<>|]+)@[\w.-]+(?:\|([^\s<>|]+)@)?",
        "mysql://app:<mailto:{12}@db.example.com|{12}@db.example.com>/app",
    ),
    shape(
        r#"curl [^\n]{0,200}?(?:-u|--user) +["']?[\w.@-]+:([^\s<>|"'`]*[^\s<>|"'`.,)])"#,
        "curl -u ada:{12}",
    ),
    // MySQL's clients take a password glued to `-p`, which to Docker means a port.
    shape_if(
        is_no_port,
        r#"(?:mysql|mariadb)[\w.-]*(?: [^\n|;`]{0,200}?)? -p(?:'([^'\n<`]+)'|"([^"\n<`]+)"|([^\s<>|"'`]*[^\s<>|"'`.,)]))"#,
        "mysql -u root -p{12}",
    ),
    // Other programs with a short flag for it.
    shape_if(
        is_no_port,
        r#"(?x)(?: sshpass\ -p\ ?
          | (?: (?:docker|podman)\ login | az\ login | mongo(?:sh|dump|restore|export|import) ) (?:\ [^\n|;`]{0,200}?)? \ -p\x20
          | redis-cli (?:\ [^\n|;`]{0,200}?)? \ -a\x20 | sqlcmd (?:\ [^\n|;`]{0,200}?)? \ -P\ ? )
          (?: '([^'\n<`]+)' | "([^"\n<`]+)" | ([^\s<>|"'`-][^\s<>|"'`]*[^\s<>|"'`.,)]) )"#,
        "redis-cli -h cache -a {12}",
    ),
    shape(r"gh[pousr]_[A-Za-z0-9]{20,}|github_pat_\w{20,}", "ghp_{36}"),
    shape_if(
        is_not_words,
        r"gl(?:pat|dt|rt|ptt|cbt|oas|soat|ft|imt|agent)-[\w-]{16,}(?:\.\w{2}\.\w{9})?",
        "glpat-{20}",
    ),
    // Stripe. Its `pk_` keys are public.
    shape_if(
        is_not_words,
        r"(?:^|[^A-Za-z])([sr]k_(?:live|test)_[A-Za-z0-9]{10,})|(whsec_[A-Za-z0-9+/=]{16,})",
        "sk_live_{24}",
    ),
    // Google: API keys, OAuth secrets, access and refresh tokens.
    shape(r"AIza[\w-]{30,}|GOCSPX-[\w-]{20,}|ya29\.[\w.-]{20,}[\w-]|1//0[\w-]{40,}", "AIza{35}"),
    shape(r"npm_[A-Za-z0-9]{30,}|pypi-AgE[\w-]{40,}|dckr_pat_[\w-]{20,}", "npm_{36}"),
    shape(r"((?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16})(?:[^A-Z0-9]|$)", "AKIA{^16}"),
    // AWS's secret key has no prefix, but is often pasted beside the key's id.
    shape(r"(?:AKIA|ASIA)[A-Z0-9]{16}[\s,:;/`]{1,4}([A-Za-z0-9+/]{40,})", "AKIA{^16},{20}/{19}"),
    // OpenAI, Anthropic and others. Words end in "sk" too: `task-scheduler-retry-config`.
    shape_if(is_not_words, r"(?:^|[^A-Za-z]|\\n)(sk-[\w-]{16,})", "sk-ant-api03-{80}"),
    // Hugging Face, Shopify, DigitalOcean, Linear, Atlassian, Vault, Sentry.
    shape_if(
        is_not_words,
        r"(?:hf_|shp(?:at|ss|ca|pa)_|do[opr]_v1_|lin_api_)[A-Za-z0-9]{30,}|(?:ATATT3|hvs\.|sntry[su]_)[\w=+/-]{24,}",
        "hf_{34}",
    ),
    // SendGrid.
    shape(r"SG\.[\w-]{20,}\.[\w-]{20,}", "SG.{22}.{43}"),
    // A private key in PEM, be it quoted, inside JSON, or cut off before its last line.
    shape(
        r"(?x)-----BEGIN[A-Z0-9\ ]*PRIVATE\ KEY(?:\ BLOCK)?-----
          (?: (?:\s|\\+[nr]|&gt;)* (?: (?:Proc-Type|DEK-Info|Version|Comment):[\w\ ,.-]* | [A-Za-z0-9+/=]{16,} ) )*
          (?: (?:[\sA-Za-z0-9+/=.]|\\+[nr]|&gt;){0,200} -----END[A-Z0-9\ ]*PRIVATE\ KEY(?:\ BLOCK)?-----
            | (?:\r?\n|\\n) [A-Za-z0-9+/=]{1,15} $ )?",
        concat!("-----BEGIN RSA PRIVATE", " KEY-----\n{64}\n{10}==\n-----END RSA PRIVATE KEY-----"),
    ),
    // The same with its first line cut off.
    shape(
        r"(?:[A-Za-z0-9+/=]{16,}(?:\s|\\+[nr]|&gt;)+)+(?:[A-Za-z0-9+/=]+(?:\s|\\+[nr]|&gt;)+)?-----END[A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----",
        "{64}\n{10}==\n-----END PRIVATE KEY-----",
    ),
];

pub(super) fn find(text: &str) -> Vec<Range<usize>> {
    let mut secrets = Vec::new();
    for shape in SHAPES.iter().filter(|shape| shape.pattern.is_in(text)) {
        for found in shape.pattern.regex().captures_iter(text.as_bytes()) {
            for group in found.iter().skip(usize::from(found.len() > 1)).flatten() {
                let value = text.get(group.range()).unwrap_or_default().trim_end_matches(EMPHASIS);
                if !is_placeholder(value) && (shape.confirm)(value) {
                    secrets.push(group.start()..group.start() + value.len());
                }
            }
        }
    }
    secrets
}

/// Tells a key from a name such as `xoxb-your-token` or `sk-learn-pipeline-v2`.
fn is_not_words(value: &str) -> bool {
    value.split(['-', '_', '.', '/']).any(|part| {
        let is_number = part.bytes().all(|byte| byte.is_ascii_digit());
        part.len() >= 20 || (part.len() >= 6 && (is_number || looks_random(part)))
    })
}

fn is_no_port(value: &str) -> bool {
    !(value.contains(':')
        && value.bytes().all(|byte| byte.is_ascii_digit() || b".:".contains(&byte)))
}

fn is_base64(value: &str) -> bool {
    value.len().is_multiple_of(4) && (value.ends_with('=') || looks_random(value))
}
