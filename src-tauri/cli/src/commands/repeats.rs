//! `split`, `merge` and `snippets`.

use radar_core::Result;
use radar_core::api::{KeysRequest, SaveSnippetRequest, SnippetRequest};
use radar_core::key::ItemKey;

use super::Cli;
use crate::args::Snippets;
use crate::view;

impl Cli {
    pub(super) async fn split(&self, keys: Vec<ItemKey>) -> Result<()> {
        let split = self.radar.split(KeysRequest { keys }).await?;
        self.out.result(&split, |it| format!("{} set apart.", view::count(it.keys.len(), "item")))
    }

    pub(super) async fn merge(&self, keys: Vec<ItemKey>) -> Result<()> {
        let merged = self.radar.merge(KeysRequest { keys }).await?;
        self.out.result(&merged, |merged| {
            format!("{} merged into one cluster.", view::count(merged.keys.len(), "item"))
        })
    }

    pub(super) async fn snippets(&self, action: Option<Snippets>) -> Result<()> {
        let named = |name| SnippetRequest { name, key: None };
        let request = match action.unwrap_or(Snippets::List) {
            Snippets::List => {
                return self.out.result(&self.radar.snippets().await?, |all| view::snippets(all));
            }
            Snippets::Show { name, key } => {
                let snippet = self.radar.snippet(SnippetRequest { name, key }).await?;
                return self.out.result(&snippet, |snippet| snippet.text.clone());
            }
            Snippets::Remove { name } => {
                let snippet = self.radar.delete_snippet(named(name)).await?;
                return self.out.result(&snippet, |it| format!("Deleted \"{}\".", it.name));
            }
            Snippets::Add { name, text } => {
                SaveSnippetRequest { name, text: self.or_stdin(text)?, replaces: None }
            }
            Snippets::Edit { name, text, rename } => {
                let old = self.radar.snippet(named(name)).await?;
                SaveSnippetRequest {
                    name: rename.unwrap_or_else(|| old.name.clone()),
                    text: text.map_or(Ok(old.text), |text| self.or_stdin(text))?,
                    replaces: Some(old.name),
                }
            }
        };
        let snippet = self.radar.save_snippet(request).await?;
        self.out.result(&snippet, |it| format!("Saved \"{}\".", it.name))
    }
}
