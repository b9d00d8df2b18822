use super::*;
use crate::api::{ChangeSettingsRequest, Radar};
use crate::home::Home;
use crate::llm::check;
use crate::vault::KeySource;

#[test]
fn an_address_works_with_and_without_its_version() {
    for (provider, typed, base) in [
        ("anthropic", "", "https://api.anthropic.com/v1/"),
        ("anthropic", "a.example/anthropic/v1/messages", "https://a.example/anthropic/v1/"),
        ("openai", "", "https://api.openai.com/v1/"),
        ("auto", "api.openai.com/v1/", "https://api.openai.com/v1/"),
        ("gemini", "", "https://generativelanguage.googleapis.com/v1beta/"),
        ("openrouter", "", "https://openrouter.ai/api/v1/"),
        ("auto", "openrouter.ai/api", "https://openrouter.ai/api/v1/"),
        ("ollama", "", "http://localhost:11434/v1/"),
        ("auto", "localhost:11434/api", "http://localhost:11434/v1/"),
        ("auto", "https://a.example/paas/v4", "https://a.example/paas/v4/"),
    ] {
        let values = [
            ("model", "m"),
            ("model_provider", provider),
            ("model_api_url", typed),
            ("model_api_key", "k"),
        ];
        let target = Server::new(&crew(&values).model).unwrap().target().unwrap();
        assert_eq!(target.endpoint.base_url(), base);
    }
}

#[test]
fn without_a_key_from_settings_there_is_no_call_to_a_hosted_model() {
    for model in ["claude-haiku-4-5", "gpt-5", "gemini-2.5-flash"] {
        let server = Server::new(&crew(&[("model", model)]).model).unwrap();
        assert_eq!(server.target().unwrap_err().code, Code::LoggedOut);
    }
    for values in [&[][..], &[("model", "llama3")]] {
        assert_eq!(runtime(&crew(values)).err().unwrap().code, Code::NotSetUp);
        assert!(destinations(&crew(values)).is_empty());
    }
}

#[tokio::test]
async fn a_name_that_ends_like_an_effort_is_sent_whole() {
    let fake = Fake::replying([Reply::text("Done.")]);
    for (wire, name) in [
        ("compatible", "qwen3-max"),
        ("anthropic", "qwen3-max"),
        ("openrouter", "openai/o3-mini-high"),
    ] {
        Trial::new(&fake, wire, &[("model", name)]).work().await.unwrap();
        let request = fake.requests().pop().unwrap();
        assert_eq!((&*request.model, request.body.get("reasoning_effort")), (name, None));
    }
}

#[test]
fn destinations_are_in_order_and_local_only_where_nothing_leaves() {
    let fallbacks = json!([
        {"model": "qwen3:8b"},
        {"model": "gpt-oss:120b-cloud"},
        {"model": "big", "api_url": "192.168.1.9:8080/hush"},
    ]);
    let crew = crew(&[("model", "claude-haiku-4-5"), ("model_fallbacks", &fallbacks.to_string())]);
    let listed = destinations(&crew);
    assert_eq!(
        listed.iter().map(|it| (&*it.text, it.is_local)).collect::<Vec<_>>(),
        [
            ("claude-haiku-4-5 at Anthropic (api.anthropic.com)", false),
            ("qwen3:8b at Ollama (localhost:11434), on this machine", true),
            (
                "gpt-oss:120b-cloud at Ollama (localhost:11434), and from there to Ollama's cloud",
                false
            ),
            ("big at 192.168.1.9:8080, on your network", false),
        ]
    );
}

#[tokio::test]
async fn the_check_finds_out_whether_a_model_calls_tools() {
    let folder = tempfile::tempdir().unwrap();
    let fake = Fake::replying([Reply::call("ping", json!({})), Reply::text("OK")]);
    let crew = crew_on(&fake, "compatible", &[]);
    let found = check::run(&crew, folder.path()).await.unwrap();
    assert_eq!(
        (found.calls_tools, found.model.as_deref(), found.warning),
        (true, Some("first"), None)
    );
    assert_eq!(found.usage.output_tokens, 100);

    fake.script(|_| Reply::json(json!({"ok": true})));
    let found = check::run(&crew, folder.path()).await.unwrap();
    assert!(!found.calls_tools && found.warning.unwrap().contains("model_tools"));

    fake.script(|_| Reply::error(401, "Who?"));
    assert_eq!(check::run(&crew, folder.path()).await.unwrap_err().code, Code::LoggedOut);
}

#[tokio::test]
async fn trying_other_settings_saves_nothing_and_keeps_the_key_from_another_host() {
    let home = tempfile::tempdir().unwrap();
    let key = KeySource::Passphrase("a made-up passphrase".into());
    let radar = Radar::open(Home::at(home.path()).unwrap(), key).unwrap();
    let request = |values: &[(&str, &str)]| ChangeSettingsRequest {
        values: values.iter().map(|&(key, typed)| (key.into(), typed.into())).collect(),
        ..Default::default()
    };
    let [saved, other] = [(); 2].map(|()| Fake::replying([Reply::json(json!({"ok": true}))]));
    let (saved_url, other_url) = (saved.url(), other.url());
    let values = [
        ("crew_runtime", "api"),
        ("model", "small"),
        ("model_tools", "no"),
        ("model_api_url", &saved_url),
        ("model_api_key", Fake::KEY),
    ];
    radar.change_settings(request(&values)).await.unwrap();

    let moved = request(&[("model_api_url", &other_url), ("model_api_key", "********")]);
    let listed = radar.destinations(moved.clone()).await.unwrap();
    assert!(listed[0].text.contains(other_url.trim_start_matches("http://")));
    assert!(other.requests().is_empty());
    assert_eq!(radar.test_runtime(moved).await.unwrap().warning, None);
    assert_eq!(other.requests()[0].header("authorization"), None);

    radar.test_runtime(request(&[])).await.unwrap();
    assert!(saved.requests()[0].header("authorization").unwrap().ends_with(Fake::KEY));
}
