//! The vault file's format, and the key that seals it.
//!
//! `magic (8) | version (1) | origin (1) | salt (16) | fingerprint (16) | nonce (24) | ciphertext`.
//! The cipher is XChaCha20-Poly1305, and it authenticates all that stands before the ciphertext.

use argon2::{Algorithm, Argon2, Params, Version};
use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, Generate, KeyInit, Payload};
use secrecy::{ExposeSecret, SecretString};

use crate::error::{Code, Error, Result};

const MAGIC: &[u8] = b"SLKRADAR";
const VERSION: u8 = 1;

type Salt = [u8; 16];

/// Which kind of key sealed a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Keychain,
    Passphrase(Salt),
}

/// Why a file does not open.
#[derive(Debug, Clone, Copy)]
pub(super) enum Flaw {
    Damaged,
    Newer,
    KeyGone,
    WrongKey(Origin),
    OtherKind(Origin),
}

pub(super) struct Key {
    origin: Origin,
    cipher: XChaCha20Poly1305,
}

impl Key {
    pub fn from_keychain(bytes: [u8; 32]) -> Self {
        Self { origin: Origin::Keychain, cipher: XChaCha20Poly1305::new(&bytes.into()) }
    }

    pub fn derive(phrase: &SecretString, salt: Salt) -> Result<Self> {
        // Spelled out because saved files depend on them, whatever the library's defaults become.
        let params = Params::new(19 * 1024, 2, 1, None).map_err(cannot_seal)?;
        let mut bytes = [0; 32];
        Argon2::new(Algorithm::Argon2id, Version::V0x13, params)
            .hash_password_into(phrase.expose_secret().as_bytes(), &salt, &mut bytes)
            .map_err(cannot_seal)?;
        Ok(Self { origin: Origin::Passphrase(salt), cipher: XChaCha20Poly1305::new(&bytes.into()) })
    }

    pub fn seal(&self, text: &[u8]) -> Result<Vec<u8>> {
        let (origin, salt) = match self.origin {
            Origin::Keychain => (b'k', Salt::default()),
            Origin::Passphrase(salt) => (b'p', salt),
        };
        let nonce: [u8; 24] = random()?;
        let header = [MAGIC, &[VERSION, origin], &salt, &self.fingerprint()?, &nonce].concat();
        let payload = Payload { msg: text, aad: &header };
        let ciphertext = self.cipher.encrypt(&nonce.into(), payload).map_err(cannot_seal)?;
        Ok([header, ciphertext].concat())
    }

    /// The tag of an empty message, which tells a wrong key from a damaged file.
    fn fingerprint(&self) -> Result<Vec<u8>> {
        self.cipher.encrypt(&[0; 24].into(), &[][..]).map_err(cannot_seal)
    }
}

pub(super) struct Sealed<'file> {
    pub origin: Origin,
    fingerprint: &'file [u8; 16],
    nonce: [u8; 24],
    header: &'file [u8],
    ciphertext: &'file [u8],
}

impl<'file> Sealed<'file> {
    pub fn parse(file: &'file [u8]) -> Result<Self, Flaw> {
        let (origin, rest) = match file.strip_prefix(MAGIC) {
            Some([VERSION, origin, rest @ ..]) => (origin, rest),
            Some([version, ..]) if *version > VERSION => return Err(Flaw::Newer),
            _ => return Err(Flaw::Damaged),
        };
        let (salt, rest) = rest.split_first_chunk().ok_or(Flaw::Damaged)?;
        let (fingerprint, rest) = rest.split_first_chunk().ok_or(Flaw::Damaged)?;
        let (nonce, ciphertext) = rest.split_first_chunk().ok_or(Flaw::Damaged)?;
        let origin = match origin {
            b'k' => Origin::Keychain,
            b'p' => Origin::Passphrase(*salt),
            _ => return Err(Flaw::Damaged),
        };
        let header = &file[..file.len() - ciphertext.len()];
        Ok(Self { origin, fingerprint, nonce: *nonce, header, ciphertext })
    }

    pub fn fits(&self, key: &Key) -> bool {
        key.origin == self.origin && key.fingerprint().is_ok_and(|own| own == self.fingerprint)
    }

    pub fn open(&self, key: &Key) -> Result<Vec<u8>, Flaw> {
        let payload = Payload { msg: self.ciphertext, aad: self.header };
        key.cipher.decrypt(&self.nonce.into(), payload).map_err(|_| Flaw::Damaged)
    }
}

pub(super) fn random<const LENGTH: usize>() -> Result<[u8; LENGTH]> {
    Generate::try_generate().map_err(cannot_seal)
}

fn cannot_seal(cause: impl std::fmt::Display) -> Error {
    Error::new(Code::VaultUnreadable, format!("The vault's cipher failed: {cause}."), "Try again.")
}
