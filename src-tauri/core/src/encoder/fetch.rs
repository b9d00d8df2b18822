//! Downloads an encoder's files. Each is kept only if its hash is the expected one.

use std::io::Write;
use std::path::Path;
use std::time::Duration;

use sha2::{Digest, Sha256};

use super::catalogue::{File, Published};
use crate::error::{Code, Error, Result};
use crate::home::disk_error;
use crate::meaning::EncoderKind;

const SILENCE: Duration = Duration::from_secs(120);

/// `HF_ENDPOINT` names a mirror, as it does for Hugging Face's own tools.
pub fn hub() -> String {
    let mirror = std::env::var("HF_ENDPOINT").ok().filter(|url| !url.trim().is_empty());
    mirror.as_deref().unwrap_or("https://huggingface.co").trim().trim_end_matches('/').into()
}

/// Fetches what the folder lacks.
pub async fn fetch(kind: EncoderKind, folder: &Path) -> Result<()> {
    fetch_from(&hub(), kind, folder, &|_| {}).await
}

/// `heard` is told how many bytes are there.
pub async fn fetch_from(
    hub: &str,
    kind: EncoderKind,
    folder: &Path,
    heard: &(dyn Fn(u64) + Sync),
) -> Result<()> {
    std::fs::create_dir_all(folder).map_err(|error| disk_error(folder, &error))?;
    let (Published { repository, commit, files, .. }, mut before) = (Published::of(kind), 0);
    for file in files {
        if !folder.join(file.name).metadata().is_ok_and(|kept| kept.len() == file.bytes) {
            let url = format!("{hub}/{repository}/resolve/{commit}/{}", file.name);
            download(&url, file, folder, &|bytes| heard(before + bytes)).await?;
        }
        before += file.bytes;
    }
    Ok(())
}

async fn download(
    url: &str,
    file: &File,
    folder: &Path,
    heard: &(dyn Fn(u64) + Sync),
) -> Result<()> {
    const HINT: &str = "Try again later, or copy the model's folder here and name it in the \
                        setting `encoder`. Triage works without it.";
    let failed = |error: reqwest::Error| {
        let (code, cause) = match error.status() {
            Some(status) => (Code::SourceFailed, format!("the server answered {status}")),
            None => (Code::Offline, "the connection failed".into()),
        };
        Error::new(code, format!("Cannot fetch {url}: {cause}."), HINT)
    };
    let unwritable = |error| disk_error(folder, &error);
    let client = reqwest::Client::builder().connect_timeout(SILENCE).read_timeout(SILENCE).build();
    let response = client.map_err(failed)?.get(url).send().await;
    let mut response = response.and_then(reqwest::Response::error_for_status).map_err(failed)?;

    // A fixed name, so that the next try takes the place of what a crash left.
    let part = format!("{}.part", file.name);
    drop(std::fs::remove_file(folder.join(&part)));
    let mut part = tempfile::Builder::new()
        .prefix(&part)
        .rand_bytes(0)
        .tempfile_in(folder)
        .map_err(unwritable)?;
    let (mut digest, mut bytes) = (Sha256::new(), 0);
    while bytes <= file.bytes
        && let Some(chunk) = response.chunk().await.map_err(failed)?
    {
        part.write_all(&chunk).map_err(unwritable)?;
        digest.update(&chunk);
        bytes += chunk.len() as u64;
        heard(bytes);
    }
    if hex::encode(digest.finalize()) != file.sha256 {
        let message = format!("{url} is not the file that was published, and was not kept.");
        return Err(Error::new(Code::SourceFailed, message, HINT));
    }
    part.as_file().sync_all().map_err(unwritable)?;
    part.persist(folder.join(file.name)).map(drop).map_err(|error| unwritable(error.error))
}
