//! Each screen and dialog passes axe-core, light and dark, and is open to the keyboard and to zoom.
//! The crew's tests audit the screens that need a crew.

use std::fs;

use radar_fakes::desktop::{Page, wait_until};
use serde_json::json;

use crate::stage::{ANA, APP, CHANNEL, ENTER, Stage, button, field};

const AXE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../ui/node_modules/axe-core/axe.min.js");
const CTRL: char = '\u{e009}';
const ESCAPE: &str = "\u{e00c}";
const RIGHT: &str = "\u{e014}";
const DIALOG: &str = "//dialog[@open]";
const TABS: [&str; 6] = ["Ledger", "Reports", "Team", "Activity", "Settings", "Board"];

/// What axe rates serious or critical, and the controls that no key or no palette reaches.
fn faults(page: &Page) -> Vec<String> {
    if page.run("return 'audit' in window") == false {
        let axe = fs::read_to_string(AXE).expect("`npm ci` in ui/ installs axe-core");
        page.run(&format!("{axe};\n{}", include_str!("access.js")));
    }
    serde_json::from_value(page.run("return audit()")).unwrap()
}

/// Waits for the element, and audits the screen that has it.
#[track_caller]
pub fn audit(page: &Page, xpath: &str) {
    page.wait_for(xpath);
    let faults = faults(page);
    assert!(faults.is_empty(), "beside {xpath}:\n{}", faults.join("\n"));
}

/// The same. With `SCREENSHOTS` set to a folder, it leaves a picture there.
#[track_caller]
pub fn look(page: &Page, name: &str, xpath: &str) {
    audit(page, xpath);
    if let Some(folder) = std::env::var_os("SCREENSHOTS") {
        fs::write(std::path::Path::new(&folder).join(format!("{name}.png")), page.screenshot())
            .unwrap();
    }
}

#[track_caller]
fn audit_dialog(page: &Page, holding: &str) {
    audit(page, &format!("{DIALOG}[contains(., '{holding}')]"));
    page.press(ESCAPE);
    wait_until("the dialog to close", || !page.has(DIALOG));
}

fn open_tab(page: &Page, tab: &str) -> String {
    page.click(&format!("//nav{}", button(tab)));
    format!("//main[@aria-label = '{tab}']")
}

fn open_folds(page: &Page) {
    page.run("for (const fold of document.querySelectorAll('details')) fold.open = true");
}

#[test]
fn the_audit_finds_each_kind_of_fault() {
    let stage = Stage::fresh();
    let page = stage.desktop.drive(APP);
    page.wait_for(&button("Connect Slack"));
    page.run(
        "const add = (tag, textContent) => document.querySelector('main').appendChild(
             Object.assign(document.createElement(tag), { textContent }));
         add('p', 'Pale').style.color = '#ddd';
         add('p', 'Dim').style.color = '#333';
         add('button', 'Out of reach').tabIndex = -1;",
    );
    let faults = faults(&page);
    for (kind, of) in [
        ("light: color-contrast", "Pale"),
        ("dark: color-contrast", "Dim"),
        ("no key reaches", "Out of reach"),
        ("the palette lacks", "Out of reach"),
    ] {
        assert!(faults.iter().any(|it| it.starts_with(kind) && it.contains(of)), "{faults:#?}");
    }
}

#[test]
fn the_ways_in_pass_the_audit() {
    let stage = Stage::fresh();
    let export = stage.desktop.home().join("export");
    fs::create_dir_all(export.join("help")).unwrap();
    let day = json!([{ "type": "message", "user": ANA, "ts": "1736150400.000100", "text": "Hi" }]);
    fs::write(export.join("help/2025-01-06.json"), day.to_string()).unwrap();
    fs::write(export.join("channels.json"), json!([{ "id": CHANNEL, "name": "help" }]).to_string())
        .unwrap();
    let page = stage.desktop.drive(APP);

    audit(&page, &button("Connect Slack"));
    page.click(&button("Connect Slack"));
    audit(&page, "//a[contains(., 'Create your own Slack app')]");
    page.click(&button("An MCP server"));
    audit(&page, "//select[@aria-label = 'MCP server']");
    page.click(&button("slacrawl"));
    audit(&page, &field("Database"));
    page.click(&button("Back"));

    page.click(&button("Open an archive"));
    page.fill(&field("Path of the archive"), &format!("{}.zip{ENTER}", export.display()));
    audit(&page, "//*[@role = 'alert']");
    page.fill(&field("Path of the archive"), &format!("{}{ENTER}", export.display()));
    audit(&page, &button("Show the Board"));
}

#[test]
fn the_sample_is_worked_by_keys_and_passes_the_audit() {
    let stage = Stage::fresh();
    let page = stage.desktop.drive(APP);
    page.click(&button("Look at the sample"));
    page.wait_for("//li[@data-cursor]");
    for key in ["a", "j", "x", "j", RIGHT] {
        page.press(key);
    }
    audit(&page, "//li[@data-cursor]//article");
    page.press("e");
    audit(&page, &button("Undo"));

    page.press(&ENTER.to_string());
    page.wait_for("//aside//textarea");
    page.press("w");
    audit(&page, "//aside//dl");
    for (keys, holding) in [
        ("h", "Until Monday"),
        ("m", "#"),
        (";", "No snippets yet"),
        ("?", "Zoom in"),
        (&format!("{CTRL}k"), "On this screen"),
    ] {
        page.press(keys);
        audit_dialog(&page, holding);
    }
    page.click(&button("Full digest"));
    audit_dialog(&page, "P0");

    audit(&page, &format!("{}//li[@data-key]", open_tab(&page, "Ledger")));
    page.click(&button("Coverage"));
    audit_dialog(&page, "Channel");
    page.fill(&field("Search"), "export");
    audit(&page, "//mark");
    page.fill(&field("Search"), "xylophone");
    audit(&page, "//h2[. = 'No item matches']");
}

#[test]
fn a_connected_workspace_passes_the_audit() {
    let stage = Stage::connected();
    let (page, tray) = stage.drive();
    audit(&page, "//h2[starts-with(., 'Nothing needs you')]");
    stage.mention("see <https://example.com|the log>: ```error 500``` שלום");
    tray.click("Poll now");
    page.click("//li[@data-key]//*[@data-main]");
    page.fill("//aside//textarea", "On it.");
    audit(&page, "//aside//a");
    page.click(&button("Mute…"));
    audit_dialog(&page, "become noise");

    audit(&page, &format!("{}//table", open_tab(&page, "Team")));
    audit(&page, &format!("{}//time", open_tab(&page, "Activity")));
    open_tab(&page, "Settings");
    page.wait_for(&field("Shortcut"));
    open_folds(&page);
    audit(&page, &field("Your member id"));
    page.click(&button("Purge…"));
    audit_dialog(&page, "what would go");
    page.click(&button("Choose channels"));
    audit(&page, &field("#random"));
    page.click(&button("Back"));

    stage.slack.expire_login();
    open_tab(&page, "Board");
    page.click(&button("Poll now"));
    audit(&page, &button("Paste a new token"));
}

#[test]
fn zoom_outlasts_the_window_and_pushes_no_control_off_its_side() {
    let stage = Stage::connected();
    stage.mention("is the invoice for March ready?");
    let (page, tray) = stage.drive();
    page.wait_for("//li[@data-key]");
    let is_wide = |width: u32| {
        wait_until(&format!("a page of {width} px"), || page.run("return innerWidth") == width);
    };
    (0..5).for_each(|_| page.press(&format!("{CTRL}=")));
    is_wide(550);
    page.close();
    tray.click("Open");
    page.attach();
    is_wide(550);
    // WebDriver's clicks miss on a zoomed page.
    page.wait_for("//li[@data-cursor]");
    page.press(&ENTER.to_string());
    wait_until("the detail to cover the list", || page.property("//aside", "offsetWidth") == 550);

    page.resize(720, 480);
    is_wide(360);
    for tab in TABS {
        page.run(&format!("document.querySelector('nav [aria-label={tab}]').click()"));
        page.wait_for(&format!(
            "//main[@aria-label = '{tab}'][not(.//*[@aria-label = 'Loading'])]"
        ));
        open_folds(&page);
        let beyond = page.run(
            "return [...document.querySelectorAll('button, input, select, textarea')]
                 .filter((control) => control.getBoundingClientRect().right > innerWidth)
                 .map((control) => control.outerHTML)",
        );
        assert_eq!(beyond, json!([]), "in {tab}");
    }
    page.press(&format!("{CTRL}0"));
    is_wide(720);
}
