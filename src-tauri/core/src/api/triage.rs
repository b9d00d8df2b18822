//! Calls about built-in triage: its encoder, and what it has learned.

use super::*;
use crate::meaning::Meaning;
use crate::settings::{EncoderSource, Settings, Teammate};

/// Fewer letters are a word that is still being typed.
const LETTERS_OF_A_MEANING: usize = 3;

impl Radar {
    pub async fn triage_status(&self) -> Result<TriageStatus> {
        let Settings { triage, team, .. } = self.engine.keeper.settings().await?;
        let encoder = self.engine.encoder_status(&triage).await?;
        // A bot's id has the shape of a name.
        let id = |(Teammate::Id(id) | Teammate::Name(id)): &Teammate| id.clone();
        let status = self.engine.ledger.run(move |ledger| {
            let muted = triage.muted_authors.iter();
            let names = ledger.names(&muted.clone().map(id).collect::<Vec<_>>())?;
            let named = muted.filter_map(|it| Some((it.to_string(), names.get(&id(it))?.clone())));
            let muted_names = named.collect();
            let strangers = ledger.strangers(&[team, triage.muted_authors].concat())?;
            Ok(TriageStatus { agreement: ledger.agreement()?, encoder, muted_names, strangers })
        });
        status.await
    }

    /// Loads the encoder, so that this process's `triage_status` knows of a damaged one.
    pub async fn try_encoder(&self) -> Result<()> {
        self.engine.try_encoder(&self.engine.keeper.settings().await?.triage).await.map(drop)
    }

    /// The owner's word that the chosen encoder may be downloaded and used.
    pub async fn fetch_encoder(&self) -> Result<TriageStatus> {
        let triage = self.engine.keeper.settings().await?.triage;
        self.engine.fetch_encoder(triage.encoder_model).await?;
        if triage.encoder != EncoderSource::Auto {
            let values = [("encoder".into(), "auto".into())].into();
            self.change_settings(ChangeSettingsRequest { workspace: None, values }).await?;
        }
        self.triage_status().await
    }

    /// Deletes the files that were fetched. A folder of the owner's is left alone.
    pub async fn remove_encoder(&self) -> Result<TriageStatus> {
        let triage = self.engine.keeper.settings().await?.triage;
        crate::meaning::EncoderKind::ALL
            .iter()
            .try_for_each(|it| self.engine.remove_encoder(*it))?;
        self.engine.choose_encoder(&triage).await.ok();
        self.engine.home.announce_change();
        self.triage_status().await
    }

    pub async fn forget_lessons(&self) -> Result<TriageStatus> {
        let now = self.engine.clock.now();
        self.engine.ledger.run(move |ledger| ledger.forget_lessons(now)).await?;
        self.triage_status().await
    }

    /// How many items the encoder has yet to read; none without one. It never waits for the keychain.
    pub async fn waiting_for_encoder(&self) -> Result<Option<u32>> {
        let triage = self.engine.keeper.shown().await.settings.triage;
        let status = self.engine.encoder_status(&triage).await?;
        Ok((status.state == EncoderState::Ready).then_some(status.waiting))
    }

    /// While this process fetches an encoder.
    pub fn fetched_bytes(&self) -> Option<u64> {
        self.engine.fetched_bytes()
    }

    /// What a running engine does by itself. `heard` is told how many items each batch had.
    pub async fn encode(&self, heard: &(dyn Fn(u32) + Sync)) -> Result<()> {
        self.engine.encode(heard).await
    }

    /// Quotes ask for those very words.
    pub(super) async fn meaning_of(&self, filter: &Filter) -> Option<Meaning> {
        let words = filter.free_words();
        let letters =
            words.chars().filter(|c| c.is_alphabetic()).map(char::len_utf8).sum::<usize>();
        if letters < LETTERS_OF_A_MEANING || words.contains(['"', '“', '”']) || self.shows_sample()
        {
            return None;
        }
        let triage = self.engine.keeper.shown().await.settings.triage;
        self.engine.meaning_of_search(&triage, words).await
    }
}
