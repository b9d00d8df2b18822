//! Takes over what another ledger says of its items.
