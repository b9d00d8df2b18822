//! `config get` and `config set`.

use radar_core::api::ChangeSettingsRequest;
use radar_core::settings::{Setting, Settings};
use radar_core::{Code, Error, Result};

use super::Cli;
use crate::view;

impl Cli {
    pub(super) async fn config_get(&self, key: Option<String>) -> Result<()> {
        let key = key.as_deref().map(proper_key).transpose()?;
        let settings = self.asking_keychain(self.radar.settings(self.request())).await?;
        match key {
            Some(key) => self.print_one(&settings, &key, view::value),
            None => self.out.result(&settings, |settings| view::settings(settings)),
        }
    }

    pub(super) async fn config_set(&self, key: String, value: String) -> Result<()> {
        let key = proper_key(&key)?;
        let values = [(key.clone(), self.or_stdin(value)?)].into();
        let workspace = self.workspace.clone();
        let change = self.radar.change_settings(ChangeSettingsRequest { workspace, values });
        let changed = self.asking_keychain(change).await?;
        if ["team", "muted_authors"].contains(&key.as_str()) {
            for name in self.radar.triage_status().await?.strangers {
                let cause = format!("Nobody who has written so far is called {name}.");
                let hint =
                    "Give the name that Slack Radar shows, or the member id. Part names by commas.";
                self.out.warning(&Error::new(Code::NotFound, cause, hint));
            }
        }
        self.print_one(&changed, &key, |setting| view::settings(std::slice::from_ref(setting)))
    }

    fn print_one(
        &self,
        settings: &[Setting],
        key: &str,
        view: fn(&Setting) -> String,
    ) -> Result<()> {
        let mut named = settings.iter().filter(|setting| setting.key == key);
        named.try_for_each(|setting| self.out.result(setting, view))
    }
}

/// Refuses a misspelt key before standard input is read or the keychain is asked.
fn proper_key(typed: &str) -> Result<String> {
    Ok(Settings::default().get(typed)?.key)
}
