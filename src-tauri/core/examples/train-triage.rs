//! Rebuilds the weights in `triage` from `triage/examples`. Given a folder, it keeps the encoders
//! there and rebuilds their weights too.

use std::error::Error;
use std::path::{Path, PathBuf};

use radar_core::encoder::{self, Encoder, EncoderKind};
use radar_core::triage;

#[tokio::main]
async fn main() -> Result<(), Box<dyn Error>> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("triage");
    let examples = triage::examples(&folder.join("examples"))?;
    let write = |name: &str, weights: Vec<u8>| {
        println!("{name}.bin: {} bytes", weights.len());
        std::fs::write(folder.join(format!("{name}.bin")), weights)
    };
    write("words", triage::train(&examples)?)?;
    let Some(encoders) = std::env::args_os().nth(1).map(PathBuf::from) else { return Ok(()) };
    for kind in EncoderKind::ALL {
        let kept = encoders.join(kind.as_str());
        encoder::fetch(*kind, &kept).await?;
        let encoder = Encoder::load(&kept)?;
        write(kind.as_str(), triage::train_head(&examples, |texts| encoder.vectors(texts))?)?;
    }
    Ok(())
}
