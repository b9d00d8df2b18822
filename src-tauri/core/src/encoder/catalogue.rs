//! The exact files of each encoder. Triage's weights fit these and no others.

use std::path::{Path, PathBuf};

use sha2::{Digest, Sha256};

use crate::error::{Code, Error, Result};
use crate::home::{Home, disk_error};
use crate::meaning::EncoderKind;

pub const CONFIG: &str = "config.json";
pub const TOKENIZER: &str = "tokenizer.json";
pub const WEIGHTS: &str = "model.safetensors";

pub struct Published {
    pub repository: &'static str,
    pub commit: &'static str,
    /// What it was trained to see before a text.
    pub prefix: &'static str,
    /// The weights come last, so a folder that has them is whole.
    pub files: [File; 3],
}

pub struct File {
    pub name: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

const ENGLISH: Published = Published {
    repository: "intfloat/e5-small-v2",
    commit: "ffb93f3bd4047442299a41ebb6fa998a38507c52",
    prefix: "query: ",
    files: [
        File {
            name: CONFIG,
            bytes: 615,
            sha256: "5dfb0363cd0243be179c03bcaafd1542d0fbb95e8cbcf575fff3e229342adc2f",
        },
        File {
            name: TOKENIZER,
            bytes: 711_396,
            sha256: "d241a60d5e8f04cc1b2b3e9ef7a4921b27bf526d9f6050ab90f9267a1f9e5c66",
        },
        File {
            name: WEIGHTS,
            bytes: 133_466_304,
            sha256: "45bfa60070649aae2244fbc9d508537779b93b6f353c17b0f95ceccb1c5116c1",
        },
    ],
};

const MULTILINGUAL: Published = Published {
    repository: "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    commit: "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    prefix: "",
    files: [
        File {
            name: CONFIG,
            bytes: 645,
            sha256: "6300193cb75e01cf80c96decef7187dfb33094d97cc1490b7ead6ff134476e4e",
        },
        File {
            name: TOKENIZER,
            bytes: 9_081_518,
            sha256: "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        },
        File {
            name: WEIGHTS,
            bytes: 470_641_600,
            sha256: "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
        },
    ],
};

impl Published {
    pub fn of(kind: EncoderKind) -> &'static Self {
        match kind {
            EncoderKind::English => &ENGLISH,
            EncoderKind::Multilingual => &MULTILINGUAL,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.files.iter().map(|file| file.bytes).sum()
    }

    /// Other models have files of the same size, so only the hash tells for sure.
    pub fn check_weights(&self, folder: &Path, weights: &[u8]) -> Result<()> {
        let is_ours = hex::encode(Sha256::digest(weights)) == self.files[2].sha256;
        if is_ours { Ok(()) } else { Err(unknown(folder)) }
    }
}

/// Where an encoder is kept once it is fetched.
pub fn fetched_to(home: &Home, kind: EncoderKind) -> PathBuf {
    home.join("encoders").join(kind.as_str())
}

/// Which encoder a folder seems to hold, without reading its files.
pub fn kind_in(folder: &Path) -> Result<EncoderKind> {
    let size = |name: &str| {
        let path = folder.join(name);
        let missing = |error| Error { hint: HINT.into(), ..disk_error(&path, &error) };
        path.metadata().map(|file| file.len()).map_err(missing)
    };
    let (weights, ..) = (size(WEIGHTS)?, size(CONFIG)?, size(TOKENIZER)?);
    let fits = |kind: &EncoderKind| Published::of(*kind).files[2].bytes == weights;
    EncoderKind::ALL.iter().copied().find(fits).ok_or_else(|| unknown(folder))
}

pub const HINT: &str = "The folder needs config.json, tokenizer.json and model.safetensors of \
    intfloat/e5-small-v2 or sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2.";

fn unknown(folder: &Path) -> Error {
    let message =
        format!("The model in {} is damaged, or is not one that triage knows.", folder.display());
    Error::new(Code::BadSetting, message, HINT)
}
