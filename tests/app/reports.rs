//! The Reports tab on a real export.

use crate::access::look;
use crate::stage::{APP, ENTER, Stage, button, field};

#[test]
fn templates_insights_and_the_handover_work_on_a_real_export() {
    let Some(export) = radar_fakes::shared_data("dev-export") else { return };
    let stage = Stage::fresh();
    let page = stage.desktop.drive(APP);
    page.click(&button("Open an archive"));
    page.fill(&field("Path of the archive"), &format!("{}{ENTER}", export.display()));
    page.click(&button("Show the Board"));
    page.click(&format!("//nav{}", button("Reports")));
    look(&page, "templates", "//button[@data-template]");

    for name in ["plan-reviews", "action-follow-up", "escalations"] {
        page.click(&format!("//button[@data-template = '{name}']"));
        look(&page, &format!("{name}-editor"), "//ul[@aria-label = 'Hits']//button");
        page.click(&button("Save"));
        page.click(&button("Run now"));
        look(
            &page,
            &format!("{name}-report"),
            &format!("//article[@aria-label = 'Report'][contains(., '{name}')]//a"),
        );
        page.click(&button("New watch"));
    }

    page.click(&button("Handover"));
    look(&page, "handover", "//section[@aria-label = 'Handover'][contains(., 'Who waits')]");
    page.click(&button("Insights"));
    page.click("//select[@aria-label = 'Period']/option[@value = 'all']");
    look(&page, "insights", "//main[contains(., 'Nov 13, 2020')]//dl[@data-headline]");
    page.click("//section[@aria-label = 'Volume by category']//button[@data-fill = 'question']");
    look(&page, "items", "//main[@aria-label = 'Ledger']//li");
}
