//! The settings that name a source: credentials, addresses and the MCP server's command.
//! No refusal here quotes a value that may hold a secret.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use secrecy::{ExposeSecret, SecretString};
use serde_json::Value;
use url::{Host, Url};

use super::typed::{Parsed, bare, quoted};

/// Stands in for a secret. Set back, it leaves the secret as it is.
pub(super) const MASK: &str = "********";

type Environment = BTreeMap<String, SecretString>;

pub(super) fn is_slack_credential(text: &str) -> bool {
    ["xoxp-", "xoxb-", "xoxc-", "xoxd-", "xoxe-", "xoxe.", "xapp-"]
        .iter()
        .any(|prefix| text.starts_with(prefix))
}

pub(super) fn reveal(secret: &Option<SecretString>) -> Value {
    secret.as_ref().map_or("", |secret| secret.expose_secret()).into()
}

pub(super) fn mask(secret: &Option<SecretString>) -> Value {
    secret.as_ref().map_or("", |_| MASK).into()
}

pub(super) fn secret(
    text: &str,
    old: &Option<SecretString>,
    find: fn(&str) -> Parsed<&str>,
) -> Parsed<Option<SecretString>> {
    if text.is_empty() {
        return Ok(None);
    }
    if text == MASK {
        return unmask(old.as_ref()).map(Some);
    }
    let secret = find(text)?;
    if secret.contains(MASK) {
        return Err("the mask is still in it".into());
    }
    if secret.is_empty() || !secret.bytes().all(|byte| byte.is_ascii_graphic()) {
        return Err("it has a space, a line break or a character that no key has".into());
    }
    Ok(Some(secret.into()))
}

fn unmask(old: Option<&SecretString>) -> Parsed<SecretString> {
    old.cloned().ok_or_else(|| "that is the mask that hides a secret, not the secret".into())
}

pub(super) fn bearer(text: &str) -> Parsed<&str> {
    Ok(without_label(without_label(text, "authorization:"), "bearer "))
}

pub(super) fn token(text: &str) -> Parsed<&str> {
    let token = bearer(text)?;
    if token.starts_with("xapp-") {
        Err("that is an app-level token, which goes in slack_app_token".into())
    } else if token.starts_with("xoxd-") {
        Err("that is a cookie, which goes in slack_cookie".into())
    } else if token.contains("://") {
        Err("that is an address, not a token".into())
    } else {
        Ok(token)
    }
}

pub(super) fn app_token(text: &str) -> Parsed<&str> {
    let token = Some(bearer(text)?).filter(|token| token.starts_with("xapp-"));
    token.ok_or_else(|| "that is no app-level token".into())
}

/// The `d` cookie's value, alone or from a whole Cookie header.
pub(super) fn cookie(text: &str) -> Parsed<&str> {
    let header = without_label(text, "cookie:");
    let named = header.split(';').find_map(|pair| pair.trim().strip_prefix("d="));
    let cookie = named.map_or(header, bare);
    if is_slack_credential(cookie) && !cookie.starts_with("xoxd-") {
        Err("that is a token, which goes in slack_token".into())
    } else if cookie.contains(';') {
        Err("none of those cookies is named d".into())
    } else {
        Ok(cookie)
    }
}

pub(super) fn without_label<'a>(text: &'a str, label: &str) -> &'a str {
    match text.split_at_checked(label.len()) {
        Some((start, rest)) if start.eq_ignore_ascii_case(label) => bare(rest),
        _ => text,
    }
}

/// An address, which is https unless it says otherwise.
pub(super) fn url(text: &str) -> Parsed<Url> {
    let text = text.trim_start_matches('<').trim_end_matches('>');
    let whole = if text.contains("://") { text.to_owned() } else { format!("https://{text}") };
    let url = Url::parse(&whole).map_err(|error| format!("that is not an address ({error})"))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err("the address has a user name or a password in it".into());
    }
    Ok(url)
}

pub(crate) fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    }
}

fn secure_url(text: &str) -> Parsed<Url> {
    let url = url(text)?;
    let is_secure = url.scheme() == "https" || (url.scheme() == "http" && is_loopback(&url));
    if is_secure { Ok(url) } else { Err("the token would not travel over https".into()) }
}

pub(super) fn mcp_url(text: &str) -> Parsed<String> {
    // Servers on this machine print their address with no scheme, and have no certificate.
    let local = Url::parse(&format!("http://{text}")).ok().filter(is_loopback);
    local.filter(|_| !text.contains('@')).map_or_else(|| secure_url(text), Ok).map(String::from)
}

pub(super) fn api_url(text: &str) -> Parsed<String> {
    let url = secure_url(text)?;
    if url.query().is_some() || url.fragment().is_some() {
        return Err("the address has a ? or # part, so no method's name can follow it".into());
    }
    Ok(url.as_str().trim_end_matches('/').to_owned())
}

pub(super) fn workspace_url(text: &str) -> Parsed<String> {
    let url = url(text)?;
    match (url.scheme(), url.host_str()) {
        (_, Some("app.slack.com")) => Err("app.slack.com serves every workspace".into()),
        ("http" | "https", _) if is_loopback(&url) => Ok(url.origin().ascii_serialization()),
        ("http" | "https", Some(host)) if host.contains('.') => Ok(format!("https://{host}")),
        ("http" | "https", Some(name)) => Ok(format!("https://{name}.slack.com")),
        _ => Err(format!("{} is not a web address", quoted(text))),
    }
}

/// An id alone, as a mention, or in a link to a profile.
pub(crate) fn user_id(text: &str) -> Parsed<String> {
    let target = text.split(['|', '?']).next().unwrap_or(text).trim_end_matches(['>', '/']);
    let id = target.rsplit(['/', '@']).next().unwrap_or(target);
    // A lower-case word without a digit is somebody's name.
    let is_id = id.starts_with(['U', 'W', 'u', 'w'])
        && id.len() >= 2
        && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        && (id == id.to_uppercase() || id.as_bytes()[1].is_ascii_digit());
    is_id.then(|| id.to_uppercase()).ok_or_else(|| format!("{} is not a member id", quoted(text)))
}

pub(super) fn login(text: &str) -> Parsed<String> {
    let login = text.trim_start_matches('@');
    if login.is_empty() || login.contains(|c: char| c.is_whitespace() || c.is_control()) {
        return Err(format!("{} is not one word", quoted(text)));
    }
    Ok(login.to_owned())
}

pub(super) fn command(text: &str) -> Parsed<String> {
    let is_path = |word: &str| word.contains(['/', '\\']);
    let mut words = text.split_whitespace();
    let starts_with_path = words.next().is_some_and(is_path);
    // A path may have spaces in it, but a bare name has none, and no folder's name is a flag.
    let is_flag = |word: &str| word.len() > 1 && word.starts_with('-') && !is_path(word);
    if words.any(|word| !starts_with_path || is_flag(word)) || text.contains(char::is_control) {
        return Err("that is a whole command line".into());
    }
    if text.contains(std::path::is_separator) { path(text) } else { Ok(text.into()) }
}

/// No shell will expand `~`, and the app runs in another folder than this command does.
pub fn path(text: &str) -> Parsed<String> {
    let path = match (text.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ if Path::new(text).is_relative() => {
            std::path::absolute(text).map_err(|error| format!("the path has no place ({error})"))?
        }
        _ => PathBuf::from(text),
    };
    Ok(path.to_string_lossy().into_owned())
}

/// A JSON list or, where that leaves no doubt, words parted by lines, commas or spaces.
pub(super) fn arguments(text: &str, old: &[String]) -> Parsed<Vec<String>> {
    if text.starts_with(['[', '{']) {
        let list: Vec<Value> =
            serde_json::from_str(text).map_err(|error| not_json("list", error))?;
        return list.iter().map(|value| scalar(value, "an argument")).collect();
    }
    // The list as it was shown, even if an argument has a comma or a space of its own.
    if [", ", ","].iter().any(|comma| old.join(comma) == text) {
        return Ok(old.to_vec());
    }
    let separator = ["\n", ", ", " ", ","].into_iter().find(|it| text.contains(it)).unwrap_or("\n");
    if text.contains(['"', '\'', '“', '‘', '\0']) || (separator == "," && text.contains('=')) {
        return Err("it is not plain where each argument ends".into());
    }
    let words = text.split(separator).map(str::trim).filter(|word| !word.is_empty());
    Ok(words.map(str::to_owned).collect())
}

pub(super) fn environment(text: &str, old: &Environment) -> Parsed<Environment> {
    let pairs: Vec<(String, String)> = if text.starts_with(['{', '[']) {
        let object: BTreeMap<String, Value> =
            serde_json::from_str(text).map_err(|error| not_json("object", error))?;
        let pair = |(name, value)| Ok((name, scalar(&value, "a variable")?));
        object.into_iter().map(pair).collect::<Parsed<_>>()?
    } else {
        let lines = text.lines().map(bare).enumerate();
        let pair = |(index, line): (usize, &str)| match line.split_once('=') {
            Some((name, value)) => {
                Ok((without_label(name, "export ").trim().into(), bare(value).into()))
            }
            None => Err(format!("line {} is not NAME=value", index + 1)),
        };
        let lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
        lines.map(pair).collect::<Parsed<_>>()?
    };
    let variable = |(name, value): (String, String)| {
        if name.is_empty() || !name.bytes().all(|it| it.is_ascii_alphanumeric() || it == b'_') {
            return Err("a variable's name has more than letters, digits and _ in it".into());
        }
        let value = if value == MASK { unmask(old.get(&name))? } else { value.into() };
        Ok((name, value))
    };
    pairs.into_iter().map(variable).collect()
}

pub(super) fn reveal_environment(environment: &Environment) -> Value {
    spell_environment(environment, |value| value.expose_secret())
}

/// The names stay readable, so that one variable can be changed without pasting the others again.
pub(super) fn mask_environment(environment: &Environment) -> Value {
    spell_environment(environment, |_| MASK)
}

fn spell_environment(environment: &Environment, show: fn(&SecretString) -> &str) -> Value {
    if environment.is_empty() {
        return "".into();
    }
    let object: Value = environment.iter().map(|(name, value)| (name, show(value))).collect();
    object.to_string().into()
}

pub(super) fn scalar(value: &Value, what: &str) -> Parsed<String> {
    match value {
        Value::String(text) if !text.contains('\0') => Ok(text.clone()),
        Value::Number(_) | Value::Bool(_) => Ok(value.to_string()),
        _ => Err(format!("{what} is not plain text")),
    }
}

/// Gives the place and not serde's message, which may quote the value.
pub(super) fn not_json(kind: &str, error: serde_json::Error) -> String {
    format!("that is not a JSON {kind} (line {}, column {})", error.line(), error.column().max(1))
}
