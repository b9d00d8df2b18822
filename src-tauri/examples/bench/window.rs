//! How soon the window opens, and answers a key.

use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, SystemTime};

use radar_fakes::desktop::{Desktop, Page, wait_for};

use super::stage::{PASSPHRASE, at_a_million, for_the_empty_app, median};

const OPENINGS: usize = 15;
const PRESSES: usize = 40;

pub fn measure(folder: &Path, app: &str, empty: &str) {
    let (desktop, _slack) = at_a_million(folder);
    let (ours, baseline) = (opening(&desktop, app), opening(&for_the_empty_app(), empty));
    println!(
        "From a click on the tray to a usable window: {ours:.0} ms, {baseline:.0} ms for the empty app, {:.2} times",
        ours / baseline
    );

    let mut desktop = Desktop::start();
    desktop.set_variable("SLACK_RADAR_HOME", folder.join("busy/home").to_str().unwrap());
    desktop.set_variable("SLACK_RADAR_VAULT_KEY", PASSPHRASE);
    let page = desktop.drive(app);
    usable_at(&page);
    let count = page.call("board", serde_json::Value::Null)["needs"]["groups"].clone();
    let rows: u64 = count.as_array().unwrap().iter().filter_map(|it| it["total"].as_u64()).sum();
    println!("From a key to the next frame, on a Board of {rows} rows, all unfolded:");
    page.run("document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'a', code: 'KeyA', bubbles: true }));
              document.body.dispatchEvent(new KeyboardEvent('keyup', { key: 'a', code: 'KeyA', bubbles: true }))");
    page.wait_for("//li[@data-index]");
    sleep(Duration::from_secs(3));
    ["j", "k", "e", "x"].into_iter().for_each(|key| press(&page, key));
}

/// In milliseconds.
fn opening(desktop: &Desktop, app: &str) -> f64 {
    let _panel = desktop.panel();
    let (page, tray) = (desktop.drive(app), desktop.tray());
    usable_at(&page);
    sleep(Duration::from_secs(5));
    let once = |_| {
        page.close();
        sleep(Duration::from_secs(1));
        let clicked = SystemTime::UNIX_EPOCH.elapsed().unwrap().as_secs_f64() * 1e3;
        tray.activate();
        // The driver's questions would slow it down.
        sleep(Duration::from_millis(1500));
        page.attach();
        usable_at(&page) - clicked
    };
    median((0..OPENINGS).map(once).collect())
}

/// When the page painted what it is for, in milliseconds since the epoch.
pub fn usable_at(page: &Page) -> f64 {
    let script = "const [mark] = performance.getEntriesByName('usable');
                  return mark ? performance.timeOrigin + mark.startTime : null";
    wait_for("a usable window", || page.run(script).as_f64())
}

fn press(page: &Page, key: &str) {
    let times = page.run(&format!(
        "const painted = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
         const state = () => document.querySelector('main').innerHTML;
         return (async () => {{
           const times = [];
           while (times.length < {PRESSES}) {{
             // From when the key is due, so that a page which is busy then is not let off.
             const [before, pause] = [state(), 100 + times.length * 137 % 800];
             const began = performance.now() + pause;
             await new Promise(done => setTimeout(done, pause));
             const key = {{ key: '{key}', code: 'Key{}', bubbles: true, cancelable: true }};
             for (const kind of ['keydown', 'keyup']) document.activeElement.dispatchEvent(new KeyboardEvent(kind, key));
             await painted();
             const took = performance.now() - began;
             if (state() === before) throw new Error('the frame after {key} showed no change');
             times.push(took);
           }}
           return times.sort((a, b) => a - b);
         }})()",
        key.to_uppercase()
    ));
    let [median, slow] = [PRESSES / 2, PRESSES * 95 / 100].map(|at| times[at].as_f64().unwrap());
    println!("  {key}: median {median:.0} ms, 95th percentile {slow:.0} ms");
}
