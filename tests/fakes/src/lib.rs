//! What tests run against in place of the real Slack. No shipped binary links this.
//!
//! [`Slack`] is the Web API on 127.0.0.1. It has a thread of its own, so sync and async tests use
//! the same plain methods. [`BatchMcp`] is an MCP server that forwards to it, and [`RealMcp`]
//! is one of the published servers, aimed at it. [`Model`] is a scripted model on 127.0.0.1, and
//! `ClaudeCode` is the real program, aimed at that.
//!
//! ```
//! use radar_fakes::{Fault, Slack};
//!
//! let slack = Slack::start(); // slack_api_url = slack.api_url(), slack_token = Slack::TOKEN
//! slack.add_channel("C0HELP", "help");
//! slack.add_user("U0ANA", "Ana");
//! let ts = slack.post("C0HELP", "U0ANA", "Export fails");
//! slack.reply("C0HELP", &ts, Slack::OWNER, "Looking");
//! slack.fail("conversations.history", Fault::status(503).nth(2));
//! assert!(slack.posts().is_empty()); // what the product sent, not what the test set up
//! ```

#[cfg(unix)]
mod acp_agent;
mod batch_mcp;
#[cfg(unix)]
mod claude_code;
#[cfg(all(feature = "desktop", target_os = "linux"))]
pub mod desktop;
mod fixer;
#[cfg(unix)]
mod github;
mod hub;
mod loopback;
mod model;
mod npm;
mod proxy;
mod real_mcp;
mod shared;
mod slack;

#[cfg(unix)]
pub use acp_agent::AcpAgent;
pub use batch_mcp::BatchMcp;
#[cfg(unix)]
pub use claude_code::ClaudeCode;
pub use fixer::Fixer;
#[cfg(unix)]
pub use github::{GitHub, GitHubFault, GitHubRequest, Hosted};
pub use hub::Hub;
pub use model::{Model, Reply, Request, ToolCall};
pub use real_mcp::{Listening, Package, RealMcp};
pub use shared::shared_data;
pub use slack::{Call, Fault, Paging, Post, Slack, ts_ago};
