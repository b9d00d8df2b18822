use super::*;

fn one_by_one(values: &[(&str, &str)]) -> Settings {
    values
        .iter()
        .fold(Settings::default(), |settings, (key, typed)| then(&settings, &[(key, typed)]))
}

/// One change, and a restart.
fn then(settings: &Settings, values: &[(&str, &str)]) -> Settings {
    let values = values.iter().map(|&(key, typed)| (key.into(), typed.into())).collect();
    let mut settings = settings.clone();
    settings.change(DEFAULT_WORKSPACE, &values).unwrap();
    Settings::from_stored(settings.to_stored())
}

fn key(settings: &Settings) -> Option<&str> {
    settings.crew.model.api_key.as_ref().map(|key| key.expose_secret())
}

#[test]
fn a_first_set_up_works_in_any_order() {
    let mut values = [
        ("crew_runtime", "api"),
        ("model_api_key", "export GROQ_API_KEY=\"hush\""),
        ("model", "llama-3.3-70b"),
        ("model_api_url", "https://models.example/v1"),
    ];
    for _ in 0..2 {
        for _ in 0..values.len() {
            assert_eq!(key(&one_by_one(&values)), Some("hush"), "{values:?}");
            values.rotate_left(1);
        }
        values.reverse();
    }
}

#[test]
fn a_key_is_set_aside_while_the_model_is_on_another_host() {
    let openai =
        one_by_one(&[("crew_runtime", "api"), ("model", "gpt-5"), ("model_api_key", "hush")]);
    assert_eq!(key(&then(&openai, &[("model", "gpt-5-mini")])), Some("hush"));
    for (name, there, back) in [
        ("model", "claude-haiku-4-5", "gpt-5"),
        ("model_provider", "openrouter", "auto"),
        ("model_api_url", "https://api.openai.com:8443", ""),
        ("crew_runtime", "claude", "api"),
    ] {
        let moved = then(&openai, &[(name, there)]);
        assert_eq!(key(&moved), None, "{name}");
        assert_eq!(moved.crew.key_set_aside(), Some("https://api.openai.com"));
        assert_eq!(key(&then(&moved, &[(name, back)])), Some("hush"));
        assert_eq!(key(&then(&openai, &[(name, there), ("model_api_key", "********")])), None);
        assert_eq!(key(&then(&openai, &[(name, there), ("model_api_key", "new")])), Some("new"));
    }
}

#[test]
fn claudes_own_variable_moves_the_host_too() {
    let claude = one_by_one(&[("model_api_key", "hush"), ("crew_runtime", "claude")]);
    assert_eq!(key(&claude), Some("hush"));
    assert_eq!(
        key(&then(&claude, &[("claude_env", "ANTHROPIC_BASE_URL=https://a.example")])),
        None
    );
}

#[test]
fn one_services_key_waits_until_the_settings_leave_another() {
    let early =
        one_by_one(&[("crew_runtime", "api"), ("model", "gpt-5"), ("model_api_key", "sk-or-1")]);
    assert_eq!(key(&early), None);
    assert_eq!(key(&then(&early, &[("model_provider", "openrouter")])), Some("sk-or-1"));
}

#[test]
fn a_fallbacks_masked_key_is_kept_only_for_the_same_place() {
    let list = r#"[{"Model": "gpt-5", "api-key": "hush", "price": "1/8", "tools": false}]"#;
    let mut settings = one_by_one(&[("model_fallbacks", list)]);
    let shown = as_typed(&settings.get("model_fallbacks").unwrap().value);
    assert!(shown.contains("1/8") && !format!("{shown} {settings:?}").contains("hush"));

    let kept = then(&settings, &[("model_fallbacks", &shown.replace("gpt-5", "gpt-5-mini"))]);
    assert_eq!(kept.crew.fallbacks[0].api_key.as_ref().unwrap().expose_secret(), "hush");
    assert_eq!(kept.crew.fallbacks[0].tools, Some(false));
    for moved in [shown.replace("auto", "openrouter"), shown.replace("gpt-5", "gemini-3-pro")] {
        let error = settings.set("model_fallbacks", &moved).unwrap_err();
        assert!(error.message.contains("that provider and address"), "{error}");
    }
}

#[test]
fn auto_goes_by_the_address_and_else_by_the_name() {
    for (name, address, provider) in [
        ("claude-sonnet-4-5", "", Some(Provider::Anthropic)),
        ("o4-mini", "", Some(Provider::OpenAi)),
        ("gemini-2.5-flash", "", Some(Provider::Gemini)),
        ("gpt-oss:20b", "", Some(Provider::Ollama)),
        ("gpt-oss-20b", "", None),
        ("anthropic/claude-sonnet-4.5", "", None),
        ("claude-sonnet-4-5", "openrouter.ai/api/v1", Some(Provider::OpenRouter)),
        ("llama3", "localhost:11434", Some(Provider::Ollama)),
        ("claude-sonnet-4-5", "https://models.example", Some(Provider::Compatible)),
    ] {
        let model = one_by_one(&[("model", name), ("model_api_url", address)]).crew.model;
        assert_eq!(model.endpoint().ok().map(|it| it.provider), provider, "{name} {address}");
    }
}
