//! Holds the modules to the order in `docs/architecture.md`, which leaves no room for a cycle.

use std::path::Path;

use regex::Regex;

const PAGE: &str = include_str!("../../../docs/architecture.md");

#[test]
fn a_module_uses_only_those_after_it() {
    let table = PAGE.lines().skip_while(|line| !line.starts_with("| Modules")).skip(2);
    let cells = table.map_while(|line| line.split('|').nth(1));
    let order: Vec<&str> = cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect();
    let place = |module: &str| order.iter().position(|it| *it == module);
    let (paths, first_word) = (
        Regex::new(r"\bcrate::(\{[^;]*\}|\w+)").unwrap(),
        Regex::new(r"(?:^|[{,]\s*)(\w+)").unwrap(),
    );

    let (root, mut wrong) = (Path::new(env!("CARGO_MANIFEST_DIR")).join("src"), Vec::new());
    for file in walkdir::WalkDir::new(&root).into_iter().flatten().filter(|it| it.path().is_file())
    {
        let name = file.path().strip_prefix(&root).unwrap().to_string_lossy().into_owned();
        let module = name.split(['/', '\\', '.']).next().unwrap();
        if name.contains("tests") || ["lib", "layers", "scenarios"].contains(&module) {
            continue;
        }
        let own = place(module).unwrap_or_else(|| panic!("{module} is not in the table"));
        let code = std::fs::read_to_string(file.path()).unwrap();
        let code = code.split("mod tests {").next().unwrap();
        for path in paths.captures_iter(code) {
            for used in first_word.captures_iter(&path[1]) {
                if place(&used[1]).is_some_and(|used| used < own) {
                    wrong.push(format!("{name} uses {}", &used[1]));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
