//! The owner's runtime, for an evaluation.

use super::*;
use crate::error::{Code, Error};
use crate::eval::Model;
use crate::settings::{ChannelRef, RuntimeKind};

impl Radar {
    /// As it is set up, whatever the Crew switch says. The limit is by default the daily cap.
    pub async fn model_to_evaluate(
        &self,
        runtime: RuntimeKind,
        max_cost_usd: Option<f64>,
    ) -> Result<Model> {
        let mut crew = self.engine.keeper.settings().await?.crew;
        // The model's name and key were given for the one that is set, and go to no other.
        if ![RuntimeKind::None, runtime].contains(&crew.runtime) {
            return Err(Error::new(
                Code::NotSetUp,
                format!("The crew is set up for the {} runtime, not for {runtime}.", crew.runtime),
                format!("Use --runtime {}, or change `crew_runtime`.", crew.runtime),
            ));
        }
        (crew.runtime, crew.enabled) = (runtime, true);
        // An archive may know a channel only by its name, or by an earlier one.
        for (id, name) in self.engine.ledger.run(Ledger::withheld_channels).await? {
            let name = ChannelRef::Name(name.to_lowercase());
            crew.no_model_channels.extend([name, ChannelRef::Id(id)]);
        }
        Ok(Model { max_cost_usd: max_cost_usd.unwrap_or(crew.daily_cap_usd), crew })
    }
}
