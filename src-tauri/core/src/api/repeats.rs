//! Calls that split and merge clusters, and that keep snippets.

use super::*;
use crate::error::{Code, Error};
use crate::redact::redact;

const LONGEST_NAME: usize = 60;
/// As long as a reply may be.
const LONGEST_SNIPPET: usize = 4000;

impl Radar {
    pub async fn split(&self, request: KeysRequest) -> Result<Regrouped> {
        self.change(move |ledger| ledger.split(&request.keys)).await
    }

    pub async fn merge(&self, request: KeysRequest) -> Result<Regrouped> {
        self.change(move |ledger| ledger.merge(&request.keys)).await
    }

    /// By name. They are the owner's, also while the sample is on show.
    pub async fn snippets(&self) -> Result<Vec<Snippet>> {
        self.engine.ledger.run(Ledger::snippets).await
    }

    pub async fn snippet(&self, request: SnippetRequest) -> Result<Snippet> {
        let SnippetRequest { name, key } = request;
        let mut snippet = self.engine.ledger.run(move |ledger| ledger.snippet(&name)).await?;
        if let Some(key) = key {
            let asker = self.ledger().run(move |ledger| ledger.detail(&key)).await?.item;
            let is_named = !asker.user.is_empty() && asker.user_name != asker.user;
            let name = if is_named { &asker.user_name } else { "there" };
            snippet.text = snippet.text.replace("{name}", name);
        }
        Ok(snippet)
    }

    pub async fn save_snippet(&self, request: SaveSnippetRequest) -> Result<Snippet> {
        let name = request.name.split_whitespace().collect::<Vec<_>>().join(" ");
        let text = request.text.trim();
        for (part, value, longest) in
            [("name", &*name, LONGEST_NAME), ("text", text, LONGEST_SNIPPET)]
        {
            let (fault, hint) = match value.chars().count() {
                0 => ("is empty".into(), "Give it one."),
                length if length > longest => {
                    (format!("is over {longest} characters"), "Shorten it.")
                }
                _ => continue,
            };
            return Err(Error::new(
                Code::BadRequest,
                format!("The snippet's {part} {fault}."),
                hint,
            ));
        }
        let (name, text) = (redact(&name), redact(text));
        let save = move |it: &Ledger| it.save_snippet(&name, &text, request.replaces.as_deref());
        self.write_to(self.engine.ledger.clone(), save).await
    }

    /// Gives what was deleted.
    pub async fn delete_snippet(&self, request: SnippetRequest) -> Result<Snippet> {
        self.write_to(self.engine.ledger.clone(), move |it| it.delete_snippet(&request.name)).await
    }
}
