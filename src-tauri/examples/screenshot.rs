//! Takes the README's picture: the real window on the sample. `cargo xtask screenshot` runs this.

#[cfg(target_os = "linux")]
fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [app, picture] = &arguments[..] else { panic!("give the app's path and the picture's") };
    let mut desktop = radar_fakes::desktop::Desktop::start();
    desktop.set_variable("SLACK_RADAR_VAULT_KEY", "made up for the picture");
    // Twice the pixels, so that it is sharp on any screen.
    desktop.set_variable("GDK_SCALE", "2");
    let page = desktop.drive(app);
    page.click("//button[contains(., 'sample')]");
    page.wait_for("//button[normalize-space() = 'Reply']");
    page.run("return document.fonts.ready.then(() => null)");
    std::fs::write(picture, page.screenshot()).expect("the picture's folder exists");
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("Skipped: this needs Linux.");
}
