//! Purges at the owner's word, and by the retention period.

use chrono::TimeDelta;

use crate::error::{Code, Error, Result};
use crate::ledger::Ledger;
use crate::phrase::counted;
use crate::poll;
use crate::redact::redact;
use crate::settings::Settings;
use crate::time::Time;
use crate::view::{ActivityKind, PurgeReport, PurgeRequest};

pub fn purge(ledger: &Ledger, request: &PurgeRequest, now: Time) -> Result<PurgeReport> {
    if request.channel.is_empty() && request.workspace.is_none() && request.before.is_none() {
        let hint = "Name a channel, a workspace or an age.";
        return Err(Error::new(Code::BadRequest, "It is not said what to purge.", hint));
    }
    let mut report = ledger.purge(request, &Default::default())?;
    report.copies = copies(ledger);
    if !request.confirm {
        return Ok(report);
    }
    let logged = match report.items {
        0 => Ok(()),
        _ => ledger.log(
            ActivityKind::Data,
            &redact(&format!("Purged {}.", taken(&report))),
            false,
            now,
        ),
    };
    // Also where nothing was taken, so that running it again ends one that was cut short.
    let erased = logged
        .and_then(|()| ledger.drop_deleted_words())
        .and_then(|()| ledger.rewrite())
        .and_then(|()| ledger.empty_log());
    report.problem = erased.err().map(|error| Error {
        message: format!("Traces of the purged text may be left in the files. {}", error.message),
        hint: format!("{} Then run the same purge again.", error.hint),
        ..error
    });
    Ok(report)
}

/// Takes closed items that have been silent for `retention_days`, at most once a day. A failure
/// goes to the work log, because it is no failure of the poll before it.
pub async fn apply_retention(ledger: &Ledger, settings: Settings, now: Time) {
    if settings.retention_days == 0 {
        return;
    }
    let applied = ledger.run(move |ledger| {
        retain(ledger, &settings, now).or_else(|error| {
            let text = redact(&format!("Retention did not finish. {error}"));
            ledger.log(ActivityKind::Data, &text, true, now)
        })
    });
    if let Err(error) = applied.await {
        tracing::warn!(?error.code, "retention failed");
    }
}

fn retain(ledger: &Ledger, settings: &Settings, now: Time) -> Result<()> {
    let days = settings.retention_days;
    if !ledger.claim_retention(days, now)? {
        return Ok(());
    }
    let (period, mut watched) = (TimeDelta::days(days.into()), Vec::new());
    for connection in settings.connected() {
        watched
            .extend(poll::watched(ledger, connection)?.into_iter().filter_map(|it| it.1.channel));
    }
    // A reply that no poll has seen yet may be about to reopen one.
    let mut spared = ledger.not_known_silent(&watched, period)?;
    spared.extend(ledger.items_in_flight()?);
    let request = PurgeRequest { before: Some(now - period), confirm: true, ..Default::default() };
    let report = ledger.purge(&request, &spared)?;
    if report.items == 0 {
        return Ok(());
    }
    let mut text = format!("Retention of {} removed {}.", counted(days, "day"), taken(&report));
    for copy in copies(ledger) {
        text += &format!(" Their text may still be in {copy}.");
    }
    ledger.log(ActivityKind::Data, &redact(&text), false, now)?;
    ledger.drop_deleted_words()?;
    ledger.empty_log()
}

fn copies(ledger: &Ledger) -> Vec<String> {
    ledger.copies().iter().map(|path| path.display().to_string()).collect()
}

fn taken(report: &PurgeReport) -> String {
    let place = match &report.channels[..] {
        [one] => one.label.clone(),
        several => counted(several.len() as u32, "channel"),
    };
    format!("{} from {place}", counted(report.items, "item"))
}
