//! The sentence encoder, which runs in this process and is in memory only while it is held.

mod catalogue;
mod fetch;

use std::path::Path;

use candle_core::{DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::BertModel;
use rayon::prelude::*;
use tokenizers::{Tokenizer, TruncationParams};

pub use self::catalogue::fetched_to;
use self::catalogue::{CONFIG, HINT, TOKENIZER, WEIGHTS};
pub(crate) use self::catalogue::{Published, kind_in};
pub use self::fetch::fetch;
pub(crate) use self::fetch::{fetch_from, hub};
use crate::error::{Code, Error, Result};
use crate::home::disk_error;
pub use crate::meaning::EncoderKind;
use crate::meaning::{DIMENSIONS, Meaning};
use crate::triage;

/// The request comes early in a message, and the cost grows with the length.
const MOST_TOKENS: usize = 128;

/// It works in the background, and leaves the other cores to the owner.
const THREADS: usize = 2;

type Fault = Box<dyn std::error::Error + Send + Sync>;

pub struct Encoder {
    pub kind: EncoderKind,
    tokenizer: Tokenizer,
    model: BertModel,
    threads: rayon::ThreadPool,
    /// Last, so that it is dropped after the model.
    _memory: GiveBack,
}

/// Dropped after the model, whose memory it gives back.
struct GiveBack;

impl Drop for GiveBack {
    fn drop(&mut self) {
        crate::heap::give_back_memory();
    }
}

impl Encoder {
    pub fn load(folder: &Path) -> Result<Self> {
        let kind = kind_in(folder)?;
        let path = folder.join(WEIGHTS);
        let weights = std::fs::read(&path).map_err(|error| disk_error(&path, &error))?;
        Published::of(kind).check_weights(folder, &weights)?;
        let build = move || -> Result<Self, Fault> {
            let config = serde_json::from_slice(&std::fs::read(folder.join(CONFIG))?)?;
            let tensors = VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu)?;
            let model = BertModel::load(tensors, &config)?;
            let mut tokenizer = Tokenizer::from_file(folder.join(TOKENIZER))?;
            let truncation = TruncationParams { max_length: MOST_TOKENS, ..Default::default() };
            tokenizer.with_padding(None).with_truncation(Some(truncation))?;
            let threads = rayon::ThreadPoolBuilder::new().num_threads(THREADS).build()?;
            Ok(Self { kind, tokenizer, model, threads, _memory: GiveBack })
        };
        build().map_err(|fault| {
            let message = format!("The encoder in {} does not load: {fault}.", folder.display());
            Error::new(Code::BadSetting, message, HINT)
        })
    }

    /// The mean of each text's tokens in the last layer.
    pub fn vectors(&self, texts: &[String]) -> Result<Vec<[f32; DIMENSIONS]>> {
        let vectors: Result<_, Fault> =
            self.threads.install(|| texts.par_iter().map(|text| self.vector(text)).collect());
        vectors.map_err(|fault| {
            Error::new(Code::ModelFailed, format!("The encoder failed: {fault}."), HINT)
        })
    }

    /// To the English one, all texts in another language are much alike.
    pub(crate) fn meanings(&self, texts: &[String]) -> Result<Vec<Meaning>> {
        let meaning = |(text, vector): (&String, _)| {
            let is_foreign = self.kind == EncoderKind::English && triage::is_foreign(text);
            let is_read = !is_foreign
                && text.contains(|c: char| c.is_alphabetic() && !c.is_ascii_uppercase());
            if is_read { triage::meaning(self.kind, &vector) } else { Meaning::NONE }
        };
        Ok(texts.iter().zip(self.vectors(texts)?).map(meaning).collect())
    }

    fn vector(&self, text: &str) -> Result<[f32; DIMENSIONS], Fault> {
        let tokens =
            self.tokenizer.encode([Published::of(self.kind).prefix, text].concat(), true)?;
        let ids = Tensor::new(tokens.get_ids(), &Device::Cpu)?.unsqueeze(0)?;
        let states = self.model.forward(&ids, &ids.zeros_like()?, None)?;
        Ok(states.mean(1)?.squeeze(0)?.to_vec1::<f32>()?.as_slice().try_into()?)
    }
}
