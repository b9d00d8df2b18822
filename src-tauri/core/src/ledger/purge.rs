//! Takes items out of the ledger for good.
