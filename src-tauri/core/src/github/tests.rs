//! The real `gh` against the fake GitHub.

use radar_fakes::{GitHub as Fake, GitHubFault as Fault};
use serde_json::json;

use super::*;

const APP: &str = "acme/app";
const SECRET: &str = "acme/secret";

fn crew(fake: &Fake) -> Crew {
    let gh_env = fake.variables().into_iter().map(|(name, value)| (name, value.into())).collect();
    Crew { gh_command: Some(fake.gh_command()), gh_env, ..Crew::default() }
}

fn reading(repositories: &str) -> (Fake, GitHub) {
    let fake = Fake::start();
    fake.add_issue(APP, 1, "Export times out", "With large files.");
    fake.add_issue(SECRET, 1, "Export of salaries", "");
    let github = GitHub::new(&crew(&fake), &Repository::list(repositories).unwrap());
    (fake, github)
}

#[tokio::test]
async fn a_search_finds_issues_and_pull_requests_with_their_states() {
    let (fake, github) = reading("acme/app acme/api");
    let merged = fake.add_pull_request("Acme/API", 7, "Stream the export", "");
    fake.merge(&merged);
    fake.set(&fake.add_pull_request(APP, 2, "Export in parts", ""), json!({"draft": true}));
    fake.close(&fake.add_issue(APP, 3, "Faster export", ""), "not_planned");
    fake.add_issue(APP, 4, "Dark mode", "");

    let found = github.search("export", None).await.unwrap();
    let brief: Vec<_> =
        found.iter().map(|it| (it.number, &*it.state, it.is_pull_request)).collect();
    assert_eq!(
        brief,
        [(1, "open", false), (7, "merged", true), (3, "closed", false), (2, "draft", true)]
    );
    assert_eq!(found[1].url, merged.to_lowercase());
    assert_eq!(found[2].closed_as.as_deref(), Some("not_planned"));
    assert_eq!(github.search("export", Some("API")).await.unwrap().len(), 1);
    assert!(github.search("导出", Some("")).await.unwrap().is_empty());
    assert!(fake.requests().iter().all(|request| request.method == "GET"));
}

#[tokio::test]
async fn a_models_words_are_only_words() {
    let (fake, github) = reading(APP);
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let typed = format!(
        "--web \"export\" OR (repo:{SECRET}) NOT -org:acme ｕｓｅｒ：ana x\"repo:y {{owner}} \
         std::fs&q=@v2.1\0 {token}"
    );
    github.search(&typed, None).await.unwrap();
    let sent = "web export x repo y owner std fs q v2.1 is:issue repo:acme/app";
    assert_eq!(fake.searches()[0], sent);
    github.search(&"export ".repeat(500), None).await.unwrap();
    let error = github.search(&format!("repo:{SECRET} OR"), None).await.unwrap_err();
    assert_eq!(error.code, Code::BadRequest);
    assert_eq!(fake.queried(), [APP]);
}

#[tokio::test]
async fn a_reference_is_read_in_each_of_its_forms() {
    let (fake, github) = reading(APP);
    let url = fake.add_pull_request(APP, 12, "Stream it", "<!-- Say why -->\r\nFixes #1");
    fake.set(&url, json!({"labels": [{"name": "bug"}]}));
    fake.merge(&url);
    let link = format!("<{url}/files#diff-1|the fix>");
    for reference in ["12", " #12", "app#12", "Acme/App#12", "github.com/acme/app/issues/12", &link]
    {
        let found = github.view(reference).await.unwrap();
        assert_eq!((&found.url, &*found.state, &*found.body), (&url, "merged", "Fixes #1"));
        assert!(found.labels == ["bug"] && found.closed_at.is_some());
    }
    assert_eq!(github.view("99").await.unwrap_err().message, "GitHub shows no acme/app#99.");
    for reference in ["", "0", APP, "acme/app#99999999999", "github.com/acme/app/commit/12"] {
        assert_eq!(github.view(reference).await.unwrap_err().code, Code::BadRequest, "{reference}");
    }
}

#[tokio::test]
async fn no_other_repository_or_host_is_asked() {
    let (fake, github) = reading("acme/app acme/api");
    for named in [
        "acme/secret#1",
        "secret#1",
        "https://github.com/acme/secret/issues/1",
        "https://github.com/acme/app/../secret/issues/1",
        "https://git.example/acme/app/issues/1",
        "git.example/acme/app#1",
        "--repo=acme/secret",
    ] {
        let (viewed, searched) = (github.view(named).await, github.search("x", Some(named)).await);
        for error in [viewed.unwrap_err(), searched.unwrap_err()] {
            assert_eq!(
                (error.code, &*error.hint),
                (Code::NotAllowed, "Allowed: acme/api, acme/app.")
            );
        }
    }
    assert_eq!(github.view("1").await.unwrap_err().code, Code::BadRequest);
    let of_none = GitHub::new(&crew(&fake), &[]);
    assert_eq!(of_none.search("export", None).await.unwrap_err().code, Code::NotAllowed);
    assert!(fake.requests().is_empty());
}

#[tokio::test]
async fn what_github_gives_of_another_repository_is_withheld() {
    let (fake, github) = reading(APP);
    let url = fake.add_issue(APP, 2, "Export of bonuses", "");
    fake.set(&url, json!({"html_url": "https://github.com/acme/secret/issues/9"}));
    assert_eq!(github.search("export", None).await.unwrap().len(), 1);
    assert!(github.view("2").await.unwrap_err().message.contains("moved"));
}

#[tokio::test]
async fn many_repositories_fit_githubs_limits_and_a_short_answer() {
    let names: Vec<_> = (0..14).map(|n| format!("acme/part-{n}")).collect();
    let (fake, github) = reading(&names.join(" "));
    let body = format!("ghp_{} {}", "a1B2".repeat(9), "\"\\\u{1}é".repeat(4000));
    for (name, number) in names.iter().flat_map(|name| (1..5).map(move |number| (name, number))) {
        fake.add_issue(name, number, &"export \"".repeat(30), &body);
    }
    let found = github.search("export", None).await.unwrap();
    assert_eq!((fake.searches().len(), fake.queried().len()), (6, 14));
    assert!(found.len() > 8 && found[0].body.starts_with("[redacted]"));
    let viewed = github.view("part-0#1").await.unwrap();
    for answer in [json!(found), json!(viewed)] {
        assert!(format!("{answer:#}").chars().count() < 20_000);
    }
}

#[tokio::test]
async fn searches_are_capped_and_views_go_on() {
    let (fake, github) = reading(APP);
    for _ in 0..15 {
        github.search("export", None).await.unwrap();
    }
    assert_eq!(github.search("export", None).await.unwrap_err().code, Code::RunLimit);
    assert_eq!(fake.searches().len(), 30);
    github.view("1").await.unwrap();
}

#[tokio::test]
async fn each_failure_is_named_and_none_looks_like_no_hits() {
    let (fake, github) = reading(APP);
    let late = r#"{"total_count": 0, "incomplete_results": true, "items": []}"#;
    for (fault, code, wait) in [
        (Fault::BadCredentials, Code::LoggedOut, None),
        (Fault::RateLimit { seconds: 40 }, Code::RateLimited, Some(1..=40)),
        (Fault::SecondaryRateLimit, Code::RateLimited, Some(60..=60)),
        (Fault::Disconnect, Code::Offline, None),
        (Fault::Answer(502, "<h1>Bad gateway</h1>"), Code::SourceFailed, None),
        (Fault::Answer(200, "<h1>Hotel Wi-Fi</h1>"), Code::SourceFailed, None),
        (Fault::Answer(200, late), Code::SourceFailed, None),
    ] {
        fake.fail(fault);
        let error = github.search("export", None).await.unwrap_err();
        assert!(error.code == code && error.message.contains("GitHub"), "{error:?}");
        assert!(wait.is_none_or(|wait| wait.contains(&error.retry_after_secs.unwrap())));
    }
    fake.recover();
    for misspelt in ["acme/ap", "acme/ap acme/app"] {
        let github = GitHub::new(&crew(&fake), &Repository::list(misspelt).unwrap());
        let error = github.search("unheard", None).await.unwrap_err();
        assert_eq!((error.code, &*error.message), (Code::NotFound, "GitHub shows no acme/ap."));
    }
}

#[tokio::test]
async fn inspecting_tells_the_version_and_the_login_or_what_is_wrong() {
    let fake = Fake::start();
    let mut crew = crew(&fake);
    let program = inspect(&crew).await;
    assert_eq!(program.problem, None);
    assert!(program.version.unwrap().starts_with("2."));
    assert!(program.credential.unwrap().ends_with(Fake::LOGIN));

    for token in ["", "expired"] {
        crew.gh_env.insert("GH_TOKEN".into(), token.into());
        let program = inspect(&crew).await;
        assert_eq!((program.problem.unwrap().code, program.credential), (Code::LoggedOut, None));
    }
    for (command, is_there) in [("no-such-gh", false), ("true", true)] {
        crew.gh_command = Some(command.into());
        let program = inspect(&crew).await;
        assert_eq!(program.problem.unwrap().code, Code::ProgramMissing);
        assert_eq!(program.path.is_some(), is_there);
    }
}
