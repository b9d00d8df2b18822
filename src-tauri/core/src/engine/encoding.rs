//! Has the encoder read what is new, and lets it go when there is nothing left.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::Duration;

use super::Engine;
use crate::encoder::{self, Encoder, Published};
use crate::error::{Code, Error, Result};
use crate::meaning::{EncoderKind, Meaning};
use crate::settings::{EncoderSource, Triage};
use crate::view::{EncoderState, EncoderStatus};

/// Held by the one process that encodes, and by the one that fetches.
const ENCODER_LOCK: &str = "encoder.lock";
const FETCH_LOCK: &str = "encoder-fetch.lock";

/// Between two batches it looks for newer items, which go first.
const BATCH: u32 = 16;
/// Somebody who searched is likely to type on.
const KEPT_FOR_SEARCH: Duration = Duration::from_secs(20);
const PACE: Duration = Duration::from_millis(300);
const AFTER_A_FAILURE: Duration = Duration::from_secs(60);

/// An encoder on disk.
type Place = (EncoderKind, PathBuf);

#[derive(Default)]
pub(super) struct Encoding {
    loaded: tokio::sync::Mutex<Option<(Place, Weak<Encoder>)>>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    fetched_bytes: Option<u64>,
    /// Why the encoder at that place last failed.
    problem: Option<(Place, Error)>,
    /// The list and its counts both ask for the last search's meaning.
    searched: Option<(Place, String, Meaning)>,
}

impl Engine {
    pub(super) async fn keep_encoding(&self) {
        let mut changes = self.changed.subscribe();
        loop {
            changes.mark_unchanged();
            if self.encode(&|_| {}).await.is_err() {
                tokio::time::sleep(AFTER_A_FAILURE).await;
            }
            // The engine holds the sender, so this only ends on a change.
            let _ = changes.changed().await;
            tokio::time::sleep(PACE).await;
        }
    }

    /// Encodes all that waits, unless another process is at it. `heard` is told of each batch.
    pub async fn encode(&self, heard: &(dyn Fn(u32) + Sync)) -> Result<()> {
        let mut held = None;
        loop {
            let shown = self.keeper.shown().await;
            if !shown.are_the_owners {
                return Ok(());
            }
            let Some(place) = self.choose_encoder(&shown.settings.triage).await? else {
                return Ok(());
            };
            let (kind, now) = (place.0, self.clock.now());
            let unencoded = self.ledger.run(move |ledger| ledger.unencoded(kind, BATCH)).await?;
            if unencoded.is_empty() {
                return Ok(());
            }
            let lock = match held.take() {
                Some((lock, encoder)) => Some((lock, Some(encoder))),
                None => self.home.try_lock(ENCODER_LOCK)?.map(|lock| (lock, None)),
            };
            let Some((lock, _still_loaded)) = lock else { return Ok(()) };
            let encoder = self.encoder(&place).await?;
            held = Some((lock, encoder.clone()));
            let count = unencoded.len() as u32;
            self.ledger.run(move |ledger| ledger.encode(&encoder, &unencoded, now)).await?;
            heard(count);
        }
    }

    /// Tells the ledger which encoder the settings mean, if one is there.
    pub async fn choose_encoder(&self, triage: &Triage) -> Result<Option<Place>> {
        let place = self.find_encoder(triage);
        let kind = place.as_ref().ok().and_then(|place| Some(place.as_ref()?.0));
        self.ledger.run(move |ledger| ledger.use_encoder(kind)).await?;
        place
    }

    /// None where there is no encoder, or it fails: words alone still find things.
    pub async fn meaning_of_search(&self, triage: &Triage, words: String) -> Option<Meaning> {
        let place = self.find_encoder(triage).ok()??;
        if self.encoding().problem.as_ref().is_some_and(|(failed, _)| *failed == place) {
            return None;
        }
        let known = self.encoding().searched.clone().filter(|it| it.0 == place && it.1 == words);
        if let Some((.., meaning)) = known {
            return Some(meaning);
        }
        let (encoder, texts) = (self.lend_encoder(triage).await.ok()??, [words.to_lowercase()]);
        let meaning = self.ledger.run(move |_| encoder.meanings(&texts)).await.ok()?.pop()?;
        self.encoding().searched = Some((place, words, meaning.clone()));
        Some(meaning)
    }

    /// It stays loaded for a while afterwards.
    pub(super) async fn lend_encoder(&self, triage: &Triage) -> Result<Option<Arc<Encoder>>> {
        let Some(place) = self.find_encoder(triage)? else { return Ok(None) };
        let encoder = self.encoder(&place).await?;
        let kept = encoder.clone();
        tokio::spawn(async move {
            tokio::time::sleep(KEPT_FOR_SEARCH).await;
            drop(kept);
        });
        Ok(Some(encoder))
    }

    /// Loads the one that the settings mean, if one is there.
    pub async fn try_encoder(&self, triage: &Triage) -> Result<Option<EncoderKind>> {
        let Some(place) = self.find_encoder(triage)? else { return Ok(None) };
        Ok(Some(self.encoder(&place).await?.kind))
    }

    pub async fn fetch_encoder(&self, kind: EncoderKind) -> Result<()> {
        let busy =
            || Error::new(Code::Busy, "An encoder is being fetched.", "Wait until it is there.");
        let _fetching = self.home.try_lock(FETCH_LOCK)?.ok_or_else(busy)?;
        let folder = encoder::fetched_to(&self.home, kind);
        if self.encoding().problem.take_if(|(place, _)| place.1 == folder).is_some() {
            self.remove_encoder(kind)?;
        }
        let heard = |bytes: u64| {
            let before = self.encoding().fetched_bytes.replace(bytes);
            if before.is_none_or(|before| before >> 20 != bytes >> 20) {
                self.note_change();
            }
        };
        heard(0);
        let fetched = encoder::fetch_from(&encoder::hub(), kind, &folder, &heard).await;
        self.encoding().fetched_bytes = None;
        self.home.announce_change();
        fetched
    }

    pub fn fetched_bytes(&self) -> Option<u64> {
        self.encoding().fetched_bytes
    }

    pub fn remove_encoder(&self, kind: EncoderKind) -> Result<()> {
        let folder = encoder::fetched_to(&self.home, kind);
        match std::fs::remove_dir_all(&folder) {
            Err(error) if folder.exists() => Err(crate::home::disk_error(&folder, &error)),
            _ => Ok(()),
        }
    }

    pub async fn encoder_status(&self, triage: &Triage) -> Result<EncoderStatus> {
        let found = self.find_encoder(triage);
        let place = found.clone().ok().flatten();
        let kind = place.as_ref().map_or(triage.encoder_model, |place| place.0);
        let (fetched_bytes, failure) = {
            let state = self.encoding();
            (state.fetched_bytes, state.problem.clone())
        };
        let failure = failure.filter(|(at, _)| Some(at) == place.as_ref()).map(|(_, error)| error);
        let problem = found.err().or(failure);
        let state = match &place {
            _ if fetched_bytes.is_some() => EncoderState::Fetching,
            _ if problem.is_some() => EncoderState::Failed,
            Some(_) => EncoderState::Ready,
            None if triage.encoder == EncoderSource::Off => EncoderState::Off,
            None => EncoderState::NotFetched,
        };
        let waiting = match place {
            Some(_) => self.ledger.run(move |ledger| ledger.unencoded_count(kind)).await?,
            None => 0,
        };
        let published = Published::of(kind);
        Ok(EncoderStatus {
            state,
            model: kind,
            repository: published.repository.into(),
            hub: encoder::hub(),
            bytes: published.bytes(),
            fetched_bytes,
            waiting,
            problem,
        })
    }

    fn find_encoder(&self, triage: &Triage) -> Result<Option<Place>> {
        match &triage.encoder {
            EncoderSource::Off => Ok(None),
            EncoderSource::Folder(folder) => Ok(Some((encoder::kind_in(folder)?, folder.clone()))),
            EncoderSource::Auto => {
                let folder = encoder::fetched_to(&self.home, triage.encoder_model);
                Ok(encoder::kind_in(&folder).ok().map(|kind| (kind, folder)))
            }
        }
    }

    /// The one that somebody still holds, or else a new one.
    async fn encoder(&self, place: &Place) -> Result<Arc<Encoder>> {
        let mut loaded = self.encoding.loaded.lock().await;
        let held = loaded.as_ref().filter(|(from, _)| from == place).and_then(|it| it.1.upgrade());
        if let Some(encoder) = held {
            return Ok(encoder);
        }
        let folder = place.1.clone();
        let encoder = self.ledger.run(move |_| Encoder::load(&folder).map(Arc::new)).await;
        let problem = encoder.as_ref().err().map(|error| (place.clone(), error.clone()));
        if std::mem::replace(&mut self.encoding().problem, problem.clone()) != problem {
            self.note_change();
        }
        encoder.inspect(|encoder| *loaded = Some((place.clone(), Arc::downgrade(encoder))))
    }

    fn encoding(&self) -> MutexGuard<'_, State> {
        self.encoding.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
