//! What can go wrong, and how often it does in one seed.

use std::collections::BTreeMap;

use super::dice::Dice;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fault {
    Burst,
    ChangeDuringCall,
    Edit,
    Deletion,
    ThreadVanished,
    ShortPage,
    EmptyPage,
    RateLimit,
    ServerError,
    Hang,
    Outage,
    LostLogin,
    ClockWrongAtFirstPoll,
    ClockJumpAhead,
    ClockJumpBack,
    LongSleep,
    FullDisk,
    CrashBeforeCommit,
    CrashAfterCommit,
    CrashBeforeCall,
    CrashAfterCall,
    PostRefused,
    PostLost,
    PostAnswerLost,
    PostLandsLate,
    SendRetried,
    SendDuringPoll,
    PollDuringSend,
    SendDuringSend,
    EventLate,
    EventTwice,
    EventLost,
}

use Fault::*;

/// Each with its chance, in thousandths, at a point where it can strike.
pub const ODDS: [(Fault, usize); 32] = [
    (Burst, 40),
    (ChangeDuringCall, 60),
    (Edit, 150),
    (Deletion, 150),
    (ThreadVanished, 30),
    (ShortPage, 200),
    (EmptyPage, 120),
    (RateLimit, 30),
    (ServerError, 30),
    (Hang, 20),
    (Outage, 8),
    (LostLogin, 8),
    (ClockWrongAtFirstPoll, 500),
    (ClockJumpAhead, 10),
    (ClockJumpBack, 10),
    (LongSleep, 50),
    (FullDisk, 10),
    (CrashBeforeCommit, 10),
    (CrashAfterCommit, 10),
    (CrashBeforeCall, 5),
    (CrashAfterCall, 5),
    (PostRefused, 150),
    (PostLost, 250),
    (PostAnswerLost, 250),
    (PostLandsLate, 400),
    (SendRetried, 800),
    (SendDuringPoll, 15),
    (PollDuringSend, 100),
    (SendDuringSend, 100),
    (EventLate, 300),
    (EventTwice, 200),
    (EventLost, 200),
];

pub type Counts = BTreeMap<Fault, u64>;

/// Each seed goes without some kinds, since one kind of fault often hides another's harm.
pub fn chosen(dice: &mut Dice) -> BTreeMap<Fault, usize> {
    ODDS.into_iter().filter(|_| dice.percent(70)).collect()
}
