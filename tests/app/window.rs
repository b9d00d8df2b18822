//! What only the real webview shows.

use radar_fakes::desktop::wait_until;

use crate::stage::{Stage, detail_with};

#[test]
fn the_detail_covers_the_list_only_while_the_window_is_narrow() {
    let stage = Stage::connected();
    stage.mention("is the invoice for March ready?");
    let (page, tray) = stage.drive();
    tray.click("invoice for March");
    page.wait_for(&detail_with("invoice for March"));

    for (width, height, detail) in [(720, 480, 720), (1100, 720, 420)] {
        page.resize(width, height);
        wait_until(&format!("a detail of {detail} px in a window of {width}"), || {
            page.property("//aside", "offsetWidth") == detail
        });
    }
}
