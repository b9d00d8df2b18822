//! What an export, a backup, a restore or a purge did.

use indicatif::DecimalBytes;
use radar_core::api::{PurgeReport, Restored, Saved};
use radar_core::time::Time;

use super::{count, local, place};

pub fn saved(did: &str, saved: &Saved) -> String {
    let Saved { path, items, bytes } = saved;
    format!("{did} {} to {path} ({}).", count(items, "item"), DecimalBytes(*bytes))
}

pub fn restored(restored: &Restored) -> String {
    let aside = restored.set_aside.as_ref().map(|it| format!(" The ledger before it is in {it}."));
    format!("Restored {}.{}", count(restored.items, "item"), aside.unwrap_or_default())
}

pub fn purge(report: &PurgeReport, before: Option<Time>) -> String {
    let did = if report.deleted { "Deleted" } else { "This would delete" };
    let age = before.map(|at| format!(" with no message since {}", local(at))).unwrap_or_default();
    let mut summary = format!("{did} {}{age}", count(report.items, "item"));
    if report.items > 0 {
        summary += &format!(": {} open, {} with a draft", report.open, report.drafts);
    }
    let mut lines = vec![summary + "."];
    for it in &report.channels {
        let place = place(&it.label, &it.workspace, true);
        lines.push(format!("{:>8}  {place} ({} open)", it.items, it.open));
    }
    if report.kept_open > 0 {
        let kept = count(report.kept_open, "item");
        lines.push(format!("Kept: {kept} open or with a draft. --include-open takes those too."));
    }
    if report.kept_sending > 0 {
        let kept = count(report.kept_sending, "item");
        lines.push(format!("Kept: {kept} whose send is not settled. A poll settles it."));
    }
    if !report.copies.is_empty() {
        lines.push("These copies of earlier ledgers keep their text until you delete them:".into());
        lines.extend(report.copies.iter().map(|path| format!("  {path}")));
    }
    if !report.deleted && report.items > 0 {
        lines.push("Nothing is deleted yet. Add --yes to do it; it cannot be undone.".into());
    }
    lines.join("\n")
}
