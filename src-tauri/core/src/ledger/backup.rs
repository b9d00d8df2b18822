//! A copy of the ledger, made while it is in use.
