//! Whether a request goes to a known host.

use url::Url;

use super::findings::{Checked, Findings, Red, shown};
use crate::settings::KnownHost;

/// Notes what a request needs of the network. Only an address that is not of the web is red.
pub(super) fn reach(
    address: &str,
    method: Option<&str>,
    known: &[KnownHost],
    findings: &mut Findings,
) -> Checked {
    let url = Url::parse(address).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let Some((url, name)) = url.as_ref().and_then(|url| Some((url, url.host_str()?))) else {
        findings.reaches_anywhere();
        return Err(Red(format!("{} is not a web address.", shown(address))));
    };
    // Clients disagree on where such an address leads, and curl expands braces.
    let is_odd = |c: char| !c.is_ascii_graphic() || "\\{}".contains(c);
    let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || ".-_[:]".contains(c));
    if address.contains(is_odd) || !is_name {
        findings.reaches_anywhere();
        return Ok(());
    }
    let typed = address.to_lowercase();
    let typed = typed.split(['?', '#']).next().unwrap_or_default();
    let rest = typed.split_once("://").map_or("", |(_, rest)| rest);
    let (authority, typed_path) = rest.split_once('/').unwrap_or((rest, ""));
    let usual_port = url.port_or_known_default().unwrap_or_default();
    // Not so with a user name, or with an address in another notation.
    let is_as_typed = authority == name || authority == format!("{name}:{usual_port}");
    // Servers disagree on these.
    let may_climb =
        ["..", "%2e", "%2f", "%5c", "%25", ";", "["].iter().any(|it| typed_path.contains(it));
    let path = Some(url.path()).filter(|_| !may_climb);
    let port = url.port().filter(|port| ![80, 443].contains(port));
    if is_as_typed && known.iter().any(|host| host.covers(method, name, port, path)) {
        findings.reaches_known();
    } else {
        findings.reaches_unknown(port.map_or(name.into(), |port| format!("{name}:{port}")));
    }
    Ok(())
}
