//! Fetches an image or a recording by its id, and decides which may be fetched from where.

use url::Url;

use super::http::Http;
use crate::error::{Code, Error, Result};
use crate::settings::is_loopback;
use crate::slack::Download;

const MAX_MB: usize = 25;
const SLACKS_DOMAINS: [&str; 2] = [".slack.com", ".slack-gov.com"];
/// None of these can hold a script, as SVG can.
const SAFE_TYPES: &str = "image/png image/jpeg image/gif image/webp image/avif image/bmp \
    audio/mpeg audio/mp4 audio/x-m4a audio/aac audio/ogg audio/wav audio/x-wav audio/webm \
    audio/flac video/mp4 video/webm video/ogg video/quicktime";

pub async fn fetch(http: &Http, id: &str) -> Result<Download> {
    let answer = http.read("files.info", &[("file", id)]).await.map_err(|error| {
        // `access_denied` is about the file here.
        if error.code == Code::UnknownChannel { withheld() } else { error }
    })?;
    let file = answer.object().object("file");
    let address = file.first(&["url_private"]).ok_or_else(withheld)?;
    let address = Url::parse(&address).ok();
    let address = address.filter(|url| !file.is("is_external") && is_slacks(url, http.base()));
    let address = address.ok_or_else(|| refused("This file is kept outside Slack."))?;
    let mimetype = essence(&file.text("mimetype"));
    if !SAFE_TYPES.split(' ').any(|safe| safe == mimetype) {
        return Err(refused("Only common kinds of images and recordings are shown here."));
    }
    let too_large = || refused(&format!("This file is larger than {MAX_MB} MB."));
    if file.text("size").parse::<usize>().is_ok_and(|size| size > MAX_MB << 20) {
        return Err(too_large());
    }

    let served = http.download(address, MAX_MB << 20).await?;
    let is_page = essence(&served.content_type) == "text/html";
    if served.status.is_redirection() || is_page {
        return Err(Error::new(
            Code::NotAllowed,
            "Slack sent a sign-in page or another address in place of the file.",
            "Open it in Slack. Check connection, in Settings, tells if a scope is missing.",
        ));
    }
    if !served.status.is_success() {
        return Err(withheld());
    }
    let bytes = served.bytes.ok_or_else(too_large)?;
    // None of the safe types begins as markup does.
    if bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(&bytes).trim_ascii_start().starts_with(b"<") {
        return Err(refused("This file is not the image or recording that it claims to be."));
    }
    Ok(Download { mimetype, bytes })
}

/// The request carries the token, and an app that adds a file may give it any address: another
/// host's, or that of a method of Slack's API.
fn is_slacks(url: &Url, api: &Url) -> bool {
    let is_right_host = if is_loopback(api) {
        url.origin() == api.origin()
    } else {
        let is_ours = |host: &str| SLACKS_DOMAINS.iter().any(|domain| host.ends_with(domain));
        url.scheme() == "https" && url.port().is_none() && url.domain().is_some_and(is_ours)
    };
    is_right_host && !url.authority().contains('@') && url.path().starts_with("/files-")
}

/// `audio/webm` of `Audio/WebM; codecs=opus`.
fn essence(mimetype: &str) -> String {
    mimetype.split(';').next().unwrap_or_default().trim().to_ascii_lowercase()
}

fn refused(why: &str) -> Error {
    Error::new(Code::Unsupported, why, "Open it in Slack.")
}

fn withheld() -> Error {
    Error::new(
        Code::NotFound,
        "Slack does not give this file out.",
        "It may be deleted, or older than the workspace's plan shows. Look for it in Slack.",
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_slacks_file_addresses_get_the_token() {
        let passes = |url: &str, api: &str| is_slacks(&url.parse().unwrap(), &api.parse().unwrap());
        let (slack, local) = ("https://slack.com/api/", "http://127.0.0.1:7000/api/");
        assert!(passes("https://files.slack.com/files-pri/T1-F1/a.png", slack));
        assert!(passes("https://files.slack-gov.com:443/files-tmb/T1-F1/a.mp4", slack));
        assert!(passes("http://127.0.0.1:7000/files-pri/F1", local));
        for (url, api) in [
            ("http://files.slack.com/files-pri/F1", slack),
            ("https://files.slack.com:8443/files-pri/F1", slack),
            ("https://files.slack.com.example/files-pri/F1", slack),
            ("https://notslack.com/files-pri/F1", slack),
            ("https://files.slack.com@example.invalid/files-pri/F1", slack),
            ("https://ana@files.slack.com/files-pri/F1", slack),
            ("https://acme.slack.com/api/chat.postMessage?channel=C1&text=hi", slack),
            ("https://acme.slack.com/files-pri/%2e%2e/api/auth.revoke", slack),
            ("http://127.0.0.1:7000/files-pri/F1", slack),
            ("http://127.0.0.1:7001/files-pri/F1", local),
            ("https://files.slack.com/files-pri/F1", local),
        ] {
            assert!(!passes(url, api), "{url}");
        }
    }
}
