//! Installs the packages that a folder under `tests` pins, once for each checkout.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

pub fn installed(name: &str) -> PathBuf {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(name);
    let turn = File::create(folder.join(".installing")).expect("the tests' folder is writable");
    turn.lock().expect("a file lock");
    let lock = fs::read(folder.join("package-lock.json")).expect("the lock file");
    let stamp = folder.join("node_modules/.installed-from");
    if fs::read(&stamp).ok().as_ref() != Some(&lock) {
        // Not `npm ci`: a lock may have a binary for one platform only.
        let mut npm = Command::new("npm");
        npm.args(["install", "--no-save", "--ignore-scripts", "--no-audit", "--no-fund"]);
        let ran = npm.current_dir(&folder).output().expect("the tests need npm");
        assert!(ran.status.success(), "npm failed: {}", String::from_utf8_lossy(&ran.stderr));
        fs::write(stamp, lock).expect("node_modules is writable");
    }
    folder
}
