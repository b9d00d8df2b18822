//! The real poller and ledger against a model of Slack, with seeded faults.
