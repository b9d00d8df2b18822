//! The owner's data: exports, backups, purges and retention.
