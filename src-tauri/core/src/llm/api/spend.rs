//! What a response costs: an estimate while it streams, and the server's count at its end.

use super::server::Server;
use crate::run::Usage;
use crate::settings::{Price, Provider};

pub const CHARS_PER_TOKEN: usize = 4;
/// A flagship model's, so that the daily cap comes early and not late.
const UNKNOWN_PRICE: Price = Price { input: 5.0, output: 25.0 };
const FREE: Price = Price { input: 0.0, output: 0.0 };
/// Anthropic's shares of the input price. No other vendor's discount is counted on.
const CACHE_READ: f64 = 0.1;
const CACHE_WRITE: f64 = 1.25;

pub fn estimate(server: &Server, sent: usize, received: usize) -> Usage {
    let tokens = |chars: usize| chars.div_ceil(CHARS_PER_TOKEN).try_into().unwrap_or(u32::MAX);
    let (input_tokens, output_tokens) = (tokens(sent), tokens(received));
    let cost_usd = cost(server, input_tokens.into(), output_tokens);
    Usage { input_tokens, output_tokens, cost_usd }
}

/// What the server leaves out is taken from the estimate.
pub fn counted(
    server: &Server,
    reported: &genai::chat::Usage,
    charged_usd: Option<f64>,
    estimate: Usage,
) -> Usage {
    let input_tokens = count(reported.prompt_tokens).unwrap_or(estimate.input_tokens);
    let output_tokens = count(reported.completion_tokens).unwrap_or(estimate.output_tokens);
    let mut input = f64::from(input_tokens);
    if let (Provider::Anthropic, Some(cache)) = (server.provider(), &reported.prompt_tokens_details)
    {
        let tokens = |reported| f64::from(count(reported).unwrap_or(0).min(input_tokens));
        input += tokens(cache.cached_tokens) * (CACHE_READ - 1.0);
        input += tokens(cache.cache_creation_tokens) * (CACHE_WRITE - 1.0);
    }
    // OpenRouter also charges nothing for a call that another vendor bills to the owner.
    let is_bill = server.provider() == Provider::OpenRouter && server.price.is_none();
    let charged_usd =
        charged_usd.filter(|usd| is_bill && (*usd > 0.0 || server.model.ends_with(":free")));
    let cost_usd = charged_usd.unwrap_or_else(|| cost(server, input, output_tokens));
    Usage { input_tokens, output_tokens, cost_usd }
}

/// Servers that do not count say zero.
pub fn count(reported: Option<i32>) -> Option<u32> {
    u32::try_from(reported?).ok().filter(|tokens| *tokens > 0)
}

fn cost(server: &Server, input_tokens: f64, output_tokens: u32) -> f64 {
    let is_free = server.endpoint.is_loopback() || server.provider() == Provider::Ollama;
    let price = server.price.unwrap_or(if is_free { FREE } else { UNKNOWN_PRICE });
    (input_tokens * price.input + f64::from(output_tokens) * price.output) / 1e6
}
