fn main() {
    // Tauri tracks the files that it embedded last time, so it would miss a new one.
    println!("cargo::rerun-if-changed=../ui/dist");
    if !std::path::Path::new("../ui/dist/index.html").exists() {
        println!(
            "cargo::error=ui/dist is not built. Use `cargo xtask run`, or run `npm ci` and `npm run build` in ui/."
        );
        return;
    }
    tauri_build::build();
}
