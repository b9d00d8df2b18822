//! The hosts that a session may reach unasked.

use std::fmt;

use url::Host;

use super::typed::{self, Parsed, quoted};

const METHODS: [&str; 8] = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS", ANY];
const ANY: &str = "ANY";
const READING: [&str; 2] = ["GET", "HEAD"];

/// As typed: `docs.rs`, `*.example.com`, `GET,POST api.example.com/v1/*`.
#[derive(Debug, Clone, PartialEq)]
pub struct KnownHost {
    methods: Vec<&'static str>,
    /// It stands for all that is below `name`, and not for `name` itself.
    is_wildcard: bool,
    name: String,
    /// `None` is the usual port of HTTP or HTTPS.
    port: Option<u16>,
    /// Empty for every path.
    path: String,
}

impl KnownHost {
    /// One that the owner allowed on a card, with any method and path.
    pub fn remembered(host: &str) -> Self {
        // Never a pattern, since the name comes from an agent.
        let (name, port) = name_and_port(host).unwrap_or_else(|_| (host.into(), None));
        Self { methods: vec![ANY], is_wildcard: false, name, port, path: String::new() }
    }

    /// Hosts parted by commas or lines. The error is the cause, with no capital and no full stop.
    pub fn list(text: &str) -> Result<Vec<Self>, String> {
        list(text)
    }

    /// A method or path that cannot be told is `None`, which only an entry for all of them covers.
    pub(crate) fn covers(
        &self,
        method: Option<&str>,
        name: &str,
        port: Option<u16>,
        path: Option<&str>,
    ) -> bool {
        let is_named = match name.strip_suffix(&self.name) {
            Some(start) if self.is_wildcard => start.ends_with('.'),
            start => start == Some(""),
        };
        is_named
            && self.port == port
            && self.methods.iter().any(|&known| known == ANY || Some(known) == method)
            && (self.path.is_empty() || path.is_some_and(|path| self.covers_path(path)))
    }

    fn covers_path(&self, path: &str) -> bool {
        let parts: Vec<_> = self.path.split('*').map(regex::escape).collect();
        let pattern = regex::Regex::new(&format!("^{}(/|$)", parts.join(".*")));
        pattern.is_ok_and(|pattern| pattern.is_match(path))
    }
}

impl fmt::Display for KnownHost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.methods != READING {
            write!(f, "{} ", self.methods.join(","))?;
        }
        let star = if self.is_wildcard { "*." } else { "" };
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        write!(f, "{star}{}{port}{}", self.name, self.path)
    }
}

pub(super) fn list(text: &str) -> Parsed<Vec<KnownHost>> {
    let text = typed::bare(text);
    let text = serde_json::from_str::<Vec<String>>(text).map_or(text.into(), |it| it.join("\n"));
    let mut hosts = Vec::new();
    for line in text.lines() {
        let line = typed::bare(line);
        let line = ["- ", "* ", "• "].iter().find_map(|it| line.strip_prefix(it)).unwrap_or(line);
        let words = line.split(typed::is_separator);
        let words = words.map(|word| typed::bare(word).trim_matches(['"', '\'', '`']));
        let mut methods = Vec::new();
        for word in words.filter(|word| !word.is_empty()).take_while(|it| !it.starts_with('#')) {
            if let Some(named) = word.split(['|', '/']).map(method).collect::<Option<Vec<_>>>() {
                methods.extend(named);
                continue;
            }
            let host = entry(word, &std::mem::take(&mut methods))?;
            if !hosts.contains(&host) {
                hosts.push(host);
            }
        }
        if let Some(method) = methods.last() {
            return Err(format!("no host follows {method}: put the methods before their host"));
        }
    }
    Ok(hosts)
}

fn method(word: &str) -> Option<&'static str> {
    METHODS.into_iter().find(|method| method.eq_ignore_ascii_case(word))
}

fn entry(word: &str, methods: &[&'static str]) -> Parsed<KnownHost> {
    if word.contains('@') {
        // Not quoted, since it may hold a password.
        return Err("an address has a user name in it: give only the host".into());
    }
    let address = match word.split_once("://") {
        Some((scheme, rest)) if ["http", "https"].contains(&&*scheme.to_lowercase()) => rest,
        Some(_) => return Err(format!("{} is neither an http nor an https address", quoted(word))),
        None => word,
    };
    if address.contains(['?', '#']) {
        return Err(format!("{} has a ? or # part: give only the host and path", quoted(word)));
    }
    let (host, path) = address.split_at(address.find('/').unwrap_or(address.len()));
    let below = host.strip_prefix("*.");
    if below.unwrap_or(host).contains('*') {
        return Err(format!("in {}, * can only start a name, as in *.example.com", quoted(word)));
    }
    let (name, port) = name_and_port(below.unwrap_or(host))?;
    let is_domain = matches!(Host::parse(&name), Ok(Host::Domain(_)));
    if below.is_some() && !(is_domain && name.contains('.')) {
        return Err(format!("{} is too wide: name a domain, as in *.example.com", quoted(word)));
    }
    if is_domain && !name.contains('.') && name != "localhost" && port.is_none() {
        return Err(format!("{} is neither a host nor a method", quoted(word)));
    }
    let methods = match methods {
        [] => READING.to_vec(),
        some if some.contains(&ANY) => vec![ANY],
        some => METHODS.into_iter().filter(|method| some.contains(method)).collect(),
    };
    let path = Some(path.trim_end_matches('/')).filter(|path| *path != "/*").unwrap_or_default();
    Ok(KnownHost { methods, is_wildcard: below.is_some(), name, port, path: path.into() })
}

fn name_and_port(host: &str) -> Parsed<(String, Option<u16>)> {
    let (name, port) = match host.rsplit_once(':').filter(|_| !host.ends_with(']')) {
        Some((name, port)) => {
            let port = port.parse().map_err(|_| format!("{} has no valid port", quoted(host)))?;
            (name, Some(port).filter(|port| ![80, 443].contains(port)))
        }
        None => (host, None),
    };
    let is_label = |label: &str| {
        !label.is_empty() && label.chars().all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
    };
    match Host::parse(name.trim_end_matches('.')) {
        Ok(Host::Domain(name)) if !name.split('.').all(is_label) => None,
        parsed => parsed.ok().map(|name| (name.to_string(), port)),
    }
    .ok_or_else(|| format!("{} is not a host's name", quoted(host)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(hosts: &[KnownHost]) -> String {
        hosts.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
    }

    #[test]
    fn hosts_are_read_as_typed_and_again_as_shown() {
        for (typed, shown) in [
            ("\u{feff}HTTPS://Docs.RS/\r\n\r\n", "docs.rs"),
            ("docs.rs, crates.io;docs.rs.,", "docs.rs\ncrates.io"),
            ("post, get API.example.com/V1/*, a.io", "GET,POST api.example.com/V1/*\na.io"),
            ("GET|HEAD a.io:443/*\nany,get b.io/x/", "a.io\nANY b.io/x"),
            ("- *.Example.com # ours\n* localhost:3000", "*.example.com\nlocalhost:3000"),
            (r#"["GET/PUT a.io", "[::1]:8080"]"#, "GET,PUT a.io\n[::1]:8080"),
            ("\"a.io\", 'bücher.de'", "a.io\nxn--bcher-kva.de"),
            (" \n", ""),
        ] {
            let hosts = list(typed).unwrap();
            assert_eq!(spelled(&hosts), shown);
            assert_eq!(list(shown).unwrap(), hosts);
        }
        let remembered = [KnownHost::remembered("Example.com:8443")];
        assert_eq!(list(&spelled(&remembered)).unwrap(), remembered);
    }

    #[test]
    fn a_wrong_entry_is_refused_with_its_cause() {
        for (typed, cause) in [
            ("*", "can only start a name"),
            ("api.*.com", "can only start a name"),
            ("*.com", "too wide"),
            ("*.0.0.1", "too wide"),
            ("GTE docs.rs", "neither a host nor a method"),
            ("docs.rs POST\na.io", "no host follows POST"),
            ("ftp://a.io", "neither an http nor"),
            ("a.io:99999", "no valid port"),
            ("a..io", "not a host's name"),
            ("a.io/?q=1", "has a ? or # part"),
            ("https://me:hunter2@a.io", "user name"),
        ] {
            let error = list(typed).unwrap_err();
            assert!(error.contains(cause) && !error.contains("hunter2"), "{typed}: {error}");
        }
    }

    #[test]
    fn a_remembered_host_takes_any_method_and_is_no_pattern() {
        let host = KnownHost::remembered("a.io");
        assert!(host.covers(Some("DELETE"), "a.io", None, Some("/x")));
        assert!(!host.covers(Some("GET"), "a.io", Some(8080), Some("/")));
        assert!(!KnownHost::remembered("*.a.io").covers(Some("GET"), "b.a.io", None, Some("/")));
    }
}
