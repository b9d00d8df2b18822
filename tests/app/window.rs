//! What only the real webview shows.

use radar_fakes::desktop::{Page, descendants, wait_for, wait_until};

use crate::stage::{Stage, detail_with};

const TITLE: &str = "Slack Radar";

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

#[test]
fn it_comes_back_where_it_was_but_never_off_the_screen() {
    let stage = Stage::connected();
    let wait_for_place = |place| {
        wait_until(&format!("a window at {place:?}"), || {
            stage.desktop.place_of(TITLE) == Some(place)
        });
    };
    // The app has taken a move in once its page has the new size.
    let move_to = |page: &Page, place: [i32; 4]| {
        stage.desktop.move_window(TITLE, place);
        wait_until("the page to follow", || page.run("return innerWidth") == place[2]);
    };
    let (page, tray) = stage.drive();
    move_to(&page, [130, 70, 900, 600]);
    page.close();
    tray.activate();
    page.attach();
    wait_for_place([130, 70, 900, 600]);

    move_to(&page, [2350, 40, 1000, 650]);
    tray.click("Quit");
    stage.desktop.wait_for_no_tray();
    drop(page);
    let (app, _tray) = stage.launch(&[]);
    wait_for_place([1400, 40, 1000, 650]);

    app.terminate();
    assert_eq!(app.wait_for_exit(), Some(0));
    std::fs::write(stage.home().join("window.json"), "{\"x\": 1").unwrap();
    let _app = stage.launch(&[]);
    wait_for_place([650, 440, 1100, 720]);
}

#[test]
fn the_owners_choice_of_renderer_stands() {
    let mut stage = Stage::connected();
    stage.desktop.set_variable("WEBKIT_DISABLE_DMABUF_RENDERER", "0");
    let (_app, tray) = stage.launch(&[]);
    let environment = wait_for("WebKit's process", || {
        let mut helpers = descendants(tray.process_id()).into_iter();
        let (id, _) = helpers.find(|(_, name)| name.starts_with("WebKit"))?;
        std::fs::read_to_string(format!("/proc/{id}/environ")).ok().filter(|it| !it.is_empty())
    });
    assert!(environment.contains("WEBKIT_DISABLE_DMABUF_RENDERER=0"));
}
