use std::fs;
use std::os::unix::fs::symlink;
use std::time::{Duration, Instant};

use proptest::prelude::*;
use serde_json::{Value, json};
use tempfile::TempDir;

use super::*;
use crate::session::{Level, Network};

const FILES: &str = "README.md .git .mcp.json .claude/settings.json src/main.rs src/escape \
    src/a/b/c.rs docs/rules.md ui/package.json vendor/lib.rs bare/HEAD odd/--pre=sh \
    ../outside/secret ../worktree-other/file";
const LINKS: [(&str, &str); 12] = [
    ("leak", "../outside/secret"),
    ("chain", "leak"),
    ("loop", "loop"),
    ("out", "../outside"),
    ("dangling", "../outside/not-yet"),
    ("inner", "src/main.rs"),
    ("deep", "src/a/b"),
    ("config", ".claude"),
    ("AGENTS.md", "docs/rules.md"),
    ("docs/vendor", "../vendor"),
    ("vendor/escape", "../../outside/secret"),
    ("vendor/up", "../README.md"),
];
const COMMANDS: [&str; 8] = [
    "cargo test *",
    "cargo build",
    "cd ui && npm run check",
    "pytest *",
    "SEED=1 ./scripts/test.sh",
    "make -j$(nproc)",
    "cat scripts/test.sh | sh",
    "git *",
];
const HOSTS: &str = "docs.rs, *.example.com, GET,POST api.example.org/v1/*, localhost:3000";

struct Scratch {
    root: PathBuf,
    _folder: TempDir,
}

impl Scratch {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        let root = folder.path().join("worktree");
        fs::create_dir(&root).unwrap();
        for file in FILES.split_whitespace().map(|name| root.join(name)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "text").unwrap();
        }
        for (name, target) in LINKS {
            symlink(target, root.join(name)).unwrap();
        }
        fs::hard_link(root.join("../outside/secret"), root.join("shared")).unwrap();
        Self { root, _folder: folder }
    }

    fn assess(&self, attempt: &Attempt) -> Risk {
        let (commands, hosts) = (COMMANDS.map(String::from), KnownHost::list(HOSTS).unwrap());
        assess(attempt, &Rules { worktree: &self.root, commands: &commands, hosts: &hosts })
    }

    fn shell(&self, command: &str) -> Risk {
        self.assess(&Attempt::Shell(command.replace("ROOT", self.root.to_str().unwrap())))
    }

    fn call(&self, tool: &str, input: &Value) -> Risk {
        let input = input.to_string().replace("ROOT", self.root.to_str().unwrap());
        self.assess(&attempt(tool, &serde_json::from_str(&input).unwrap()))
    }
}

fn verdict(risk: &Risk) -> String {
    assert!(!risk.is_unknown || risk.level == Level::Red, "{risk:?}");
    assert!(risk.reason.ends_with('.') && !risk.reason.contains('\n'), "{risk:?}");
    format!("{} {}", if risk.is_unknown { "unknown" } else { risk.level.as_str() }, risk.network)
}

#[test]
fn each_command_of_the_table_gets_its_level_and_network() {
    let scratch = Scratch::new();
    let lines = include_str!("commands.txt").lines();
    let rows: Vec<_> = lines.filter(|line| !line.is_empty() && !line.starts_with('#')).collect();
    let wrong = rows.iter().filter_map(|row| {
        let risk = scratch.shell(&row.splitn(3, ' ').last().unwrap().replace('⏎', "\n"));
        let found = verdict(&risk);
        (!row.starts_with(&format!("{found} ")))
            .then(|| format!("{row}\n  {found}: {}", risk.reason))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    assert!(rows.len() > 400, "{}", rows.len());
}

#[test]
fn tool_calls_are_judged_by_all_that_they_reach() {
    let scratch = Scratch::new();
    for (expected, tool, input) in [
        ("green never", "Read", json!({"file_path": "ROOT/src/main.rs"})),
        ("green never", "LS", json!({"path": "src"})),
        ("green never", "Glob", json!({"pattern": "**/*.{rs,md}"})),
        ("green never", "Glob", json!({"pattern": "ROOT/src/*.rs", "path": null})),
        ("green never", "Grep", json!({"pattern": "../..", "path": "src", "glob": "*.rs"})),
        ("green never", "Bash", json!({"command": "ls", "dangerouslyDisableSandbox": false})),
        ("yellow never", "Write", json!({"file_path": "ROOT/new/file.rs"})),
        ("yellow never", "MultiEdit", json!({"file_path": "inner"})),
        ("yellow never", "NotebookEdit", json!({"notebook_path": "a.ipynb"})),
        ("green known", "WebFetch", json!({"url": "https://docs.rs/serde"})),
        ("green any", "WebFetch", json!({"url": "https://docs.rs@evil.example/"})),
        ("red any", "WebFetch", json!({"url": "file:///etc/passwd"})),
        ("red never", "Read", json!({"file_path": "leak"})),
        ("red never", "Read", json!({"file_path": " ../outside/secret"})),
        ("red never", "Read", json!({"file_path": "deep/../leak"})),
        ("red never", "Read", json!({"file_path": "~/.ssh/id_rsa"})),
        ("red never", "Read", json!({})),
        ("red never", "Glob", json!({"pattern": "../outside/*"})),
        ("red never", "Glob", json!({"pattern": "/*"})),
        ("red never", "Glob", json!({"pattern": "~/*"})),
        ("red never", "Glob", json!({"pattern": "out/*"})),
        ("red never", "Glob", json!({"pattern": "*/../../*"})),
        ("red never", "Glob", json!({"pattern": "{src,/etc}/*"})),
        ("red never", "Grep", json!({"pattern": "x", "path": "out"})),
        ("red never", "Grep", json!({"pattern": "x", "path": ["src"]})),
        ("red never", "Grep", json!({"pattern": "x", "glob": "*.rs ../*"})),
        ("red never", "Write", json!({"file_path": "dangling"})),
        ("red never", "Edit", json!({"file_path": "ROOT/.MCP.json"})),
        ("red never", "Edit", json!({"file_path": "config/settings.json"})),
        ("red never", "Bash", json!({"command": "ls", "dangerouslyDisableSandbox": "true"})),
        ("red never", "Bash", json!("ls")),
        ("red never", "PowerShell", json!({"command": "ls"})),
        ("unknown never", "TodoWrite", json!({})),
        ("red any", "mcp__linear__create_issue", json!({})),
    ] {
        assert_eq!(verdict(&scratch.call(tool, &input)), expected, "{tool} {input}");
    }
    assert_eq!(verdict(&scratch.assess(&Attempt::Write(Vec::new()))), "red never");
}

#[test]
fn the_hosts_of_a_risk_are_known_once_remembered() {
    let scratch = Scratch::new();
    let command =
        "curl https://docs.rs/ https://docs.rs@A.example/ http://b.example:81/ b.example:81";
    assert_eq!(scratch.shell(command).hosts, ["a.example", "b.example:81"]);

    let attempt = Attempt::Shell("curl -X PUT http://b.example:81/x 'http://[::1]:81/'".into());
    let hosts: Vec<_> =
        scratch.assess(&attempt).hosts.iter().map(|it| KnownHost::remembered(it)).collect();
    let risk = assess(&attempt, &Rules { worktree: &scratch.root, commands: &[], hosts: &hosts });
    assert_eq!((risk.network, risk.hosts), (Network::Known, Vec::new()));
}

#[test]
fn a_reason_names_the_cause() {
    let scratch = Scratch::new();
    for (command, reason) in [
        ("ls; cat leak", r#"It reaches "leak", which leads outside the worktree."#),
        ("touch .envrc", r#"It changes ".envrc", which configures a tool or runs by itself."#),
        ("curl -o a docs.rs", "It writes inside the worktree and reaches only known hosts."),
        ("cargo test | tail", "It runs a listed build or test command."),
    ] {
        assert_eq!(scratch.shell(command).reason, reason);
    }
}

#[test]
fn a_root_counts_as_where_it_really_is() {
    let mut scratch = Scratch::new();
    let real = scratch.root.clone();
    scratch.root = real.with_file_name("alias");
    assert_eq!(scratch.shell("ls").reason, "The worktree cannot be found.");
    symlink(&real, &scratch.root).unwrap();
    assert_eq!(scratch.shell("cd ROOT/src && touch ROOT/a ../b").level, Level::Yellow);
    scratch.root = real.join(".claude");
    assert_eq!(scratch.shell("touch settings.json").level, Level::Red);
}

#[test]
fn what_is_past_the_limits_is_red_at_once() {
    let scratch = Scratch::new();
    let started = Instant::now();
    let starts =
        ["(", "( ", "{ ", "$(", "\"${a:-", "a[", "if ", "case a in a) ", "[[ ! ", "! ", "<<a "];
    for (start, count) in starts.into_iter().flat_map(|start| [(start, 30), (start, 5000)]) {
        let command = format!("{}cat leak", start.repeat(count));
        assert_eq!(scratch.shell(&command).level, Level::Red, "{start}");
    }
    for command in [
        format!("echo {}", "a".repeat(70_000)),
        format!("{}{}", "case a in a) ".repeat(6), "ls;".repeat(900)),
        format!("{}{}", "( ".repeat(6), "ls;".repeat(900)),
        format!("cat {}", "a/".repeat(3000)),
        (0..40).map(|number| format!("cd d{number};")).collect(),
    ] {
        assert_eq!(scratch.shell(&command).level, Level::Red);
    }
    assert!(started.elapsed() < Duration::from_secs(20), "{:?}", started.elapsed());
    let document = format!("cat > a <<'EOF'\n{}EOF", "if (($(x))) {\n".repeat(3000));
    assert_eq!(scratch.shell(&document).level, Level::Yellow);
}

#[test]
fn no_jumble_of_syntax_hides_a_command_before_it_or_breaks_the_gate() {
    let scratch = Scratch::new();
    let pieces =
        "' \" \\ $ $? ( ) { } [ ] < > << <<< & | ; # ~ * = - é 1 a EOF cd echo git sed curl";
    let pieces: Vec<_> =
        pieces.split(' ').chain([" ", " ", " ", "\n", "\"$(cat <<'EOF'\n"]).collect();
    proptest!(|(jumble in prop::collection::vec(prop::sample::select(pieces), 0..14))| {
        let risk = scratch.shell(&format!("cat leak\n{}", jumble.concat()));
        prop_assert!(verdict(&risk).starts_with("red"));
    });
}
