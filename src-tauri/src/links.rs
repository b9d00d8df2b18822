//! Hands links to the browser or the mail program.

use radar_core::{Code, Error, Result};
use tauri::Url;

pub fn open(link: &str) -> Result<()> {
    tauri_plugin_opener::open_url(check(link)?, None::<&str>).map_err(|error| {
        Error::new(
            Code::Unsupported,
            format!("The link did not open: {error}."),
            "Choose a default browser in the system's settings, or copy the link.",
        )
    })
}

/// Links come from Slack, and any other scheme could start a program or open a local file.
fn check(link: &str) -> Result<Url> {
    let url = Url::parse(link).ok();
    url.filter(|url| matches!(url.scheme(), "http" | "https" | "mailto")).ok_or_else(|| {
        Error::new(
            Code::BadRequest,
            "Only http, https and mailto links open from here.",
            "Open the message in Slack to follow this one.",
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn web_and_mail_links_pass_in_their_normal_form() {
        assert_eq!(
            check(" HTTPS://Example.com/a b").unwrap().as_str(),
            "https://example.com/a%20b"
        );
        assert_eq!(check("mailto:a@example.com").unwrap().as_str(), "mailto:a@example.com");
    }

    #[test]
    fn links_that_could_start_a_program_are_refused() {
        for link in ["file:///bin/sh", "java\nscript:1", "ms-msdt:/id", "--help", "C:\\a.exe", ""] {
            assert_eq!(check(link).unwrap_err().code, Code::BadRequest, "{link}");
        }
    }
}
