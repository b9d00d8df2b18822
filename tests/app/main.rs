//! The real app on a private Linux desktop, against the loopback Slack.
#![cfg(target_os = "linux")]

mod access;
mod attachments;
mod crew;
mod data;
mod journey;
mod keychain;
mod launching;
mod links;
mod notices;
mod reports;
mod shortcut;
mod stage;
mod tray;
mod untrusted;
mod window;
mod workspaces;
