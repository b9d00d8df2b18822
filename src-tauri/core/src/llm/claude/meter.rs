//! Counts what a run spends while it runs. Claude Code names a cost only at the end, which a run
//! that is stopped never reaches.

use std::collections::BTreeMap;

use super::event::{Outcome, Tokens};
use crate::run::Usage;

/// Dollars per million tokens of input and of output, by a word of the model's name. Only for the
/// estimate.
const PRICES: [(&str, (f64, f64)); 2] = [("haiku", (1.0, 5.0)), ("sonnet", (3.0, 15.0))];
const OTHERS: (f64, f64) = (5.0, 25.0);
const CACHE_READ: f64 = 0.1;
const CACHE_WRITE: f64 = 1.25;

#[derive(Default)]
pub struct Meter {
    /// By id. Each event of a response repeats its counts so far.
    responses: BTreeMap<String, Tokens>,
    told: Usage,
}

impl Meter {
    /// Gives what is new.
    pub fn count(&mut self, id: &str, model: &str, tokens: Tokens) -> Usage {
        let known = self.responses.entry(id.into()).or_default();
        let before = estimate(model, *known);
        *known = Tokens {
            input_tokens: known.input_tokens.max(tokens.input_tokens),
            output_tokens: known.output_tokens.max(tokens.output_tokens),
            cache_read_input_tokens: (known.cache_read_input_tokens)
                .max(tokens.cache_read_input_tokens),
            cache_creation_input_tokens: (known.cache_creation_input_tokens)
                .max(tokens.cache_creation_input_tokens),
        };
        let more = less(estimate(model, *known), before);
        self.told += more;
        more
    }

    /// Gives what brings the sum to Claude Code's own figure.
    pub fn settle(&self, outcome: &Outcome) -> Usage {
        let mut total = Usage::default();
        for (model, tokens) in &outcome.by_model {
            total += estimate(model, *tokens);
        }
        total.cost_usd = outcome.total_cost_usd.unwrap_or(self.told.cost_usd);
        less(total, self.told)
    }
}

fn estimate(model: &str, tokens: Tokens) -> Usage {
    let family = PRICES.iter().find(|(family, _)| model.contains(family));
    let (input_price, output_price) = family.map_or(OTHERS, |(_, prices)| *prices);
    let [fresh, read, written, output] = [
        tokens.input_tokens,
        tokens.cache_read_input_tokens,
        tokens.cache_creation_input_tokens,
        tokens.output_tokens,
    ]
    .map(Option::unwrap_or_default);
    let input = f64::from(fresh) + f64::from(read) * CACHE_READ + f64::from(written) * CACHE_WRITE;
    Usage {
        input_tokens: fresh.saturating_add(read).saturating_add(written),
        output_tokens: output,
        cost_usd: (input * input_price + f64::from(output) * output_price) / 1e6,
    }
}

fn less(all: Usage, part: Usage) -> Usage {
    Usage {
        input_tokens: all.input_tokens.saturating_sub(part.input_tokens),
        output_tokens: all.output_tokens.saturating_sub(part.output_tokens),
        cost_usd: all.cost_usd - part.cost_usd,
    }
}
