//! Measures the real app on the tests' desktop. `cargo xtask bench` runs this.

#[cfg(target_os = "linux")]
mod chat;
#[cfg(target_os = "linux")]
mod live;
#[cfg(target_os = "linux")]
mod memory;
#[cfg(target_os = "linux")]
mod stage;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod writers;

#[cfg(target_os = "linux")]
fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["slack", export] => stage::serve(export.as_ref()),
        ["window", folder, app, empty] => window::measure(folder.as_ref(), app, empty),
        ["memory", folder, app, empty] => memory::measure(folder.as_ref(), app, empty),
        ["writers", app, cli] => writers::run(app, cli),
        ["live", folder, app] => live::measure(folder.as_ref(), app),
        ["chat", app] => chat::measure(app),
        _ => panic!("`cargo xtask help` says how to run the benchmarks"),
    }
}

#[cfg(not(target_os = "linux"))]
fn main() {
    eprintln!("Skipped: this needs Linux.");
}
