//! A second workspace, from Add workspace to Remove.

use radar_fakes::Slack;
use radar_fakes::desktop::wait_until;

use crate::stage::{RUNNING, Stage, button, field};

#[test]
fn a_second_workspace_joins_the_board_and_signs_out_alone() {
    let stage = Stage::connected();
    let other = Slack::start_other();
    other.add_user("U0BEN", "Ben");
    other.add_dm("D0BEN", "U0BEN");
    other.post("D0BEN", "U0BEN", "Could you look at my patch?");
    let (page, tray) = stage.drive();

    page.click(&button("Settings"));
    page.click(&button("Add workspace"));
    page.fill(&field("Name"), "oss");
    page.click("//summary[normalize-space() = 'Advanced']");
    page.fill(&field("Slack API address"), &other.api_url());
    page.fill(&field("Token"), Slack::TOKEN);
    page.click(&button("Connect"));
    page.click(&field("@Ben"));
    page.click(&button("Watch these channels"));
    page.wait_for_text("Watching 2 channels · running");
    page.click(&button("Board"));
    page.wait_for("//li[contains(., 'look at my patch')][contains(., '@Ben')]");

    other.expire_login();
    tray.click("Poll now");
    page.wait_for(&button("I signed in, check again"));
    page.click(&button("Settings"));
    page.click(&format!("//section[contains(., 'Signed out')]{}", button("Remove")));
    page.click(&button("Remove and forget"));
    page.wait_for_text(RUNNING);
    wait_until("the banner to go", || !page.has(&button("I signed in, check again")));
}
