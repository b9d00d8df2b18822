//! The sample workspace is judged by the real rules, and must go on showing every kind of row.

use radar_core::Radar;
use radar_core::api::SampleRequest;
use radar_core::home::Home;
use radar_core::item::Priority::{P0, P1};
use radar_core::needs::GroupId::{Decide, LooksResolved, Repeats, Unanswered, Yours};
use radar_core::vault::KeySource;

#[tokio::test]
async fn the_samples_board_fills_every_group() {
    let folder = tempfile::tempdir().unwrap();
    let key = KeySource::Passphrase("made up".into());
    let radar = Radar::open(Home::at(folder.path()).unwrap(), key).unwrap();
    radar.show_sample(SampleRequest { show: true }).await.unwrap();
    let board = radar.board().await.unwrap();

    let groups = || board.needs.groups.iter().chain(&board.folds);
    assert_eq!(
        groups().map(|group| (group.id, group.total)).collect::<Vec<_>>(),
        [(Decide, 3), (Yours, 3), (Unanswered, 7), (Repeats, 2), (LooksResolved, 4)]
    );
    let rows = |id| groups().filter(move |group| group.id == id).flat_map(|group| &group.rows);
    assert_eq!(rows(Decide).map(|row| row.priority).collect::<Vec<_>>(), [P0, P1, P1]);
    assert_eq!(rows(Yours).filter(|row| row.reason.ends_with("mentioned you")).count(), 2);
    assert_eq!(rows(Repeats).map(|row| row.cluster_size).collect::<Vec<_>>(), [3, 3]);
    assert!(rows(Unanswered).any(|row| row.overdue) && rows(Unanswered).any(|row| !row.overdue));
}
