//! One turn of a standing reply. The model has no tools, and the app does all the writing.

use std::sync::Arc;

use crate::engine::Engine;
use crate::engine::asking::Asker;
use crate::error::{Code, Error, Result};
use crate::ledger::{Conclusion, Material, Outcome};
use crate::run::Spender;
use crate::session::prompts::IMAGE_TYPES;
use crate::slack::Source;
use crate::standing_reply::{self, Action, Choice};
use crate::view::ResponseState;

const MOST_IMAGES: usize = 3;
/// 5 MB once it is encoded.
const LARGEST_IMAGE: usize = 3_750_000;

/// Takes the value, or ends the turn in silence.
macro_rules! or_silent {
    ($leave:expr) => {
        match $leave {
            Ok(value) => value,
            Err(why) => return Ok(Conclusion::empty(ResponseState::Silent, why)),
        }
    };
}

impl Engine {
    pub(super) async fn respond(self: Arc<Self>, id: i64) {
        let failed = |error: Error| Conclusion::empty(ResponseState::Failed, error.message);
        let conclusion = self.take_turn(id).await.unwrap_or_else(failed);
        let now = self.clock.now();
        if let Err(error) =
            self.ledger.run(move |it| it.conclude_response(id, &conclusion, now)).await
        {
            tracing::warn!(code = ?error.code, response = id, "a standing reply's end could not be noted");
        }
    }

    async fn take_turn(&self, id: i64) -> Result<Conclusion> {
        let (settings, now) = (self.keeper.settings().await?, self.clock.now());
        let asker =
            or_silent!(self.asker(&settings, Spender::Replies).await?.ok_or("The crew is off."));
        let (key, connection) =
            or_silent!(self.ledger.run(move |it| it.response_way(id, now)).await?);
        let source = self.source_named(&connection).await?;
        // Before the model and after it: somebody may have answered, or written !stop.
        self.read_with_names(&source, &key).await?;
        let material = or_silent!(self.ledger.run(move |it| it.material(id, now)).await?);
        let choice = choose(&asker, &source, &material).await?;
        let (texts, reaction) = (choice.texts(&material.links), choice.reaction());
        if texts.is_empty() && reaction.is_none() {
            return Ok(Conclusion::empty(ResponseState::Silent, choice.reason));
        }
        self.read_with_names(&source, &key).await?;
        let (settings, now) = (self.keeper.settings().await?, self.clock.now());
        or_silent!(
            (settings.crew.is_on() && !settings.paused)
                .then_some(())
                .ok_or("The crew is off, or polling is paused.")
        );
        let state = or_silent!(self.ledger.run(move |it| it.response_outlet(id, now)).await?);
        let conclusion = Conclusion { state, texts, reaction, reason: choice.reason };
        if state == ResponseState::Sent {
            self.send_response(id, &source, conclusion).await
        } else {
            Ok(conclusion)
        }
    }

    async fn send_response(
        &self,
        id: i64,
        source: &Source,
        mut conclusion: Conclusion,
    ) -> Result<Conclusion> {
        let is_reaction = conclusion.reaction.is_some();
        let writes = conclusion
            .reaction
            .clone()
            .map_or_else(|| standing_reply::messages(&conclusion.texts), |name| vec![name]);
        for (number, markup) in writes.into_iter().enumerate() {
            let written = self.write_under_grant(source, move |it, now| {
                it.claim_response(id, number, &markup, is_reaction, now)
            });
            let cause = match written.await? {
                Ok(Outcome::Sent(_)) => continue,
                Err(why) if number == 0 => {
                    return Ok(Conclusion::empty(ResponseState::Silent, why));
                }
                Ok(Outcome::Refused(error)) if number == 0 => return Err(error),
                Ok(Outcome::Unknown(error)) => {
                    let reason = format!(
                        "It may or may not have gone out, and is not sent again. {}",
                        error.message
                    );
                    return Ok(Conclusion { state: ResponseState::Failed, reason, ..conclusion });
                }
                Ok(Outcome::Refused(error)) => error.message,
                Err(why) => why.into(),
            };
            conclusion.texts.truncate(number);
            conclusion.reason += &format!(" The rest was not sent. {cause}");
            break;
        }
        Ok(conclusion)
    }
}

async fn choose(asker: &Asker<'_>, source: &Source, material: &Material) -> Result<Choice> {
    let ask = async |prompt: &str, images: &[_]| {
        let answer =
            asker.ask_with(standing_reply::PROMPT, (prompt, images), &Choice::schema()).await?;
        serde_json::from_value::<Choice>(answer).map_err(|_| {
            Error::new(
                Code::ModelFailed,
                "The model's answer cannot be read.",
                "Choose a more capable model.",
            )
        })
    };
    let choice = ask(&material.prompt, &[]).await?;
    if choice.action != Action::OpenImages {
        return Ok(choice);
    }
    let (mut images, mut opened) = (Vec::new(), Vec::new());
    // Only this thread's, whatever it names.
    for file in material.images.iter().filter(|it| choice.images.contains(&it.id)).take(MOST_IMAGES)
    {
        if let Ok(image) = source.read.file(&file.id).await
            && IMAGE_TYPES.contains(&&*image.mimetype)
            && image.bytes.len() <= LARGEST_IMAGE
        {
            images.push(image);
            opened.push(&*file.id);
        }
    }
    let lead =
        format!("These images are attached, and no more can be opened: [{}]", opened.join(", "));
    ask(&format!("{lead}\n{}", material.prompt), &images).await
}
