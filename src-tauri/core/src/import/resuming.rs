//! Tests of an import that is too large for one write.

use serde_json::{Value, json};

use super::tests::Desk;
use super::*;
use crate::view::Filter;

const DAYS: u32 = 6;
/// Two days make a part.
const A_DAY: u32 = 1300;
const CRASH: &str = "The invoice export crashes with a segfault when the currency column is empty";

/// Joins are cheap to read, so they make up the bulk. Each day also has the same report.
fn write_export(desk: &Desk) {
    desk.write(
        "export/channels.json",
        r#"[{"id": "C1", "name": "help"}, {"id": "C2", "name": "bugs"}]"#,
    );
    for day in 1..=DAYS {
        let ts = |n: u32| format!("{}.000100", 1_704_067_200 + (day - 1) * 86_400 + n);
        let joins = (1..A_DAY).map(|n| json!({"ts": ts(n), "subtype": "channel_join"}));
        let report = json!({"ts": ts(0), "user": format!("U{day}"), "text": CRASH});
        let (channel, day_of) = (["help", "bugs"][day as usize % 2], joins.chain([report]));
        desk.write(
            &format!("export/{channel}/2024-01-0{day}.json"),
            Value::from_iter(day_of).to_string(),
        );
    }
}

/// Gives the report, and how many files were done each time that progress was told.
fn import_until(desk: &Desk, cancel_at: u32) -> (ImportReport, Vec<u32>) {
    let (cancel, told) = (CancellationToken::new(), std::cell::RefCell::new(Vec::new()));
    let progress = |done: ImportProgress| {
        told.borrow_mut().push(done.files_done);
        if done.files_done >= cancel_at {
            cancel.cancel();
        }
    };
    let path = desk.folder.path().join("export");
    (import(&desk.ledger, &path, Time::now(), &cancel, progress).unwrap(), told.into_inner())
}

fn rows(desk: &Desk) -> usize {
    desk.ledger.candidates(None, Time::now()).unwrap().items.len()
}

#[test]
fn a_cancelled_import_is_taken_up_where_it_stopped_and_ends_as_a_whole_one() {
    let (whole, resumed) = (Desk::new(), Desk::new());
    [&whole, &resumed].into_iter().for_each(write_export);
    let (expected, _) = import_until(&whole, u32::MAX);

    let (first, _) = import_until(&resumed, 2);
    assert_eq!((first.cancelled, first.stored, rows(&resumed)), (true, 2, 0));
    let (second, told) = import_until(&resumed, u32::MAX);
    assert_eq!(told, [0, 2, 4, 6, 6]);
    assert_eq!((second.cancelled, second.known, second.stored), (false, 2, 4));
    assert_eq!((second.messages, &second.skipped), (expected.messages, &expected.skipped));

    let items = |desk: &Desk| desk.ledger.items(&Filter::default(), None, None, 10).unwrap().items;
    assert_eq!((items(&resumed), rows(&resumed)), (items(&whole), 6));
    assert!(items(&whole).iter().all(|item| item.cluster == Some(1)));
}

#[test]
fn an_export_that_has_changed_is_read_from_its_start() {
    let desk = Desk::new();
    write_export(&desk);
    import_until(&desk, 2);
    let late = json!([{"ts": "1704067299.000200", "user": "U9", "text": "Who owns billing?"}]);
    desk.write("export/help/2024-01-01.json", late.to_string());
    assert_eq!(import_until(&desk, u32::MAX).0.stored, 5);
}

#[test]
fn a_file_that_could_not_be_read_is_named_again_after_a_cancel() {
    let desk = Desk::new();
    write_export(&desk);
    desk.write("export/help/2023-12-31.json", "[{");
    import_until(&desk, 2);
    assert_eq!(import_until(&desk, u32::MAX).0.unreadable.len(), 1);
}
