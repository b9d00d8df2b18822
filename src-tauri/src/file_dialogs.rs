//! The system's dialogs for opening and saving. Each gives none if it is cancelled.

use std::path::PathBuf;

use tauri::{Manager, WebviewWindow, Wry};
use tauri_plugin_dialog::{DialogExt, FileDialogBuilder, FilePath};
use tokio::sync::oneshot;

/// GTK's filters mind the letter case.
const ARCHIVES: &[&str] = &["zip", "ZIP", "db", "DB", "sqlite", "sqlite3", "json", "JSON"];

pub async fn archive(window: &WebviewWindow, folder: bool) -> Option<PathBuf> {
    let (answer, picked) = oneshot::channel();
    let answer = move |path| drop(answer.send(path));
    let dialog = dialog(window, "Open an archive");
    if folder {
        dialog.pick_folder(answer);
    } else {
        dialog.add_filter("Export, slacrawl database or ledger.json", ARCHIVES).pick_file(answer);
    }
    path_of(picked).await
}

pub async fn watch(window: &WebviewWindow) -> Option<PathBuf> {
    let (answer, picked) = oneshot::channel();
    let dialog = dialog(window, "Open a watch").add_filter("JSON", &["json", "JSON", "jsonc"]);
    dialog.pick_file(|path| drop(answer.send(path)));
    path_of(picked).await
}

/// The dialog asks before it names a file that exists.
pub async fn destination(window: &WebviewWindow, name: &str) -> Option<PathBuf> {
    let (answer, picked) = oneshot::channel();
    dialog(window, "Save a copy").set_file_name(name).save_file(|path| drop(answer.send(path)));
    path_of(picked).await
}

fn dialog(window: &WebviewWindow, title: &str) -> FileDialogBuilder<Wry> {
    let dialog = window.dialog().file().set_parent(window).set_title(title);
    // GTK would start on Recent, where it refuses a folder's typed path.
    match window.path().download_dir().or_else(|_| window.path().home_dir()) {
        Ok(start) => dialog.set_directory(start),
        Err(_) => dialog,
    }
}

async fn path_of(picked: oneshot::Receiver<Option<FilePath>>) -> Option<PathBuf> {
    picked.await.ok()??.into_path().ok()
}
