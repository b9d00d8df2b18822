//! The actions of `triage`.

use clap::Subcommand;

#[derive(Subcommand)]
pub enum Triage {
    /// How often it has agreed with you, and the state of the encoder
    Status,
    /// Download the encoder that encoder_model names from huggingface.co, and use it
    FetchEncoder,
    /// Delete the encoders that were downloaded
    RemoveEncoder,
    /// Have the encoder read all that waits for it, as the running app does by itself
    Encode,
    /// Forget what it has learned from you; your own verdicts stay
    Forget,
}
