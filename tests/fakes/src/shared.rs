//! The real data that may lie beside the repository.

use std::io::Write;
use std::path::{Path, PathBuf};

/// A path in `../shared/data`. Where that is absent, it says that the test is skipped.
pub fn shared_data(name: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared/data").join(name);
    if !path.exists() {
        // Past the test runner's capture, so that the skip is seen.
        writeln!(std::io::stderr(), "skipped: there is no ../shared/data/{name}").ok();
        return None;
    }
    Some(path)
}
