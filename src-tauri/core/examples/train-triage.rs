//! Rebuilds `triage/weights.bin` from `triage/examples.txt`.

use std::error::Error;
use std::fs;
use std::path::Path;

fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("triage");
    let weights = radar_core::triage::train(&fs::read_to_string(folder.join("examples.txt"))?)?;
    let path = folder.join("weights.bin");
    fs::write(&path, &weights)?;
    println!("Wrote {} bytes to {}", weights.len(), path.display());
    Ok(())
}
