//! The crew's rows in the table of settings.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::keys::{Key, key, plain, text};
use super::model_key::GivenKey;
use super::typed::{self, Parsed, optional, quoted};
use super::{ChannelRef, Model, Provider, RuntimeKind, channels, fallbacks, model, source};
use crate::repository::Repository;

const MAX_REPOSITORIES: usize = 200;
const MAX_PROMPT_CHARS: usize = 8000;

macro_rules! prompt_key {
    ($name:literal, $means:literal, $field:ident) => {
        Key {
            is_prose: true,
            ..key!(
                $name, $means, "Give up to 8,000 characters of text.",
                crew.$field, get: plain, set: |typed| prompt(typed),
            )
        }
    };
}

pub(super) const CREW_KEYS: &[Key] = &[
    key!(
        "crew_runtime",
        "What the crew runs on.",
        "Give claude for your Claude Code, api for a model's API, or none.",
        crew.runtime,
        get: plain,
        set: |typed| runtime(typed),
    ),
    key!(
        "crew_enabled",
        "Whether the crew works. While it does, Slack's text goes to the model.",
        "Give yes or no.",
        crew.enabled,
        get: plain,
        set: |typed| typed::yes_or_no(typed),
    ),
    key!(
        "model",
        "The model that the crew uses.",
        "Give its id as the provider spells it, such as claude-sonnet-4-5 or qwen3:8b.",
        crew.model.name,
        get: text,
        set: |typed| optional(typed, model::name),
    ),
    key!(
        "model_provider",
        "Whose API the model speaks. With auto, the address or else the model's name decides.",
        "Give auto, anthropic, openai, gemini, openrouter, ollama or compatible.",
        crew.model.provider,
        get: |it: &Option<Provider>| it.map_or("auto", Provider::as_str).into(),
        set: |typed| model::provider(typed),
    ),
    key!(
        "model_api_url",
        "Where the model is served. Left empty, it is the provider's own address.",
        "Give an https address, or an http one on this machine or a private network.",
        crew.model.api_url,
        get: text,
        set: |typed| optional(typed, model::api_url),
    ),
    key!(
        "model_api_key",
        "The model's API key. It is sent only to the host that it was given for.",
        "Paste the key alone.",
        crew.given_key,
        get: |it: &GivenKey| source::reveal(&it.secret),
        set: |typed, old| GivenKey::typed(typed, old),
        masked: |settings| source::mask(&settings.crew.model.api_key),
    ),
    key!(
        "model_tools",
        "Whether the model can call tools. With auto, it is offered them.",
        "Give auto, yes or no.",
        crew.model.tools,
        get: |it: &Option<bool>| model::spell_tools(*it).into(),
        set: |typed| model::tools(typed),
    ),
    key!(
        "model_price",
        "What the model costs. Left empty, a local model is free and any other is estimated high.",
        "Give dollars per million input and output tokens, such as 3/15.",
        crew.model.price,
        get: text,
        set: |typed| optional(typed, model::price),
    ),
    key!(
        "model_fallbacks",
        "The models to try, in order, where the first one fails.",
        "Give a JSON list of objects with provider, model, api_url, api_key, price and tools.",
        crew.fallbacks,
        get: |it: &Vec<Model>| fallbacks::reveal(it),
        set: |typed, old| fallbacks::list(typed, old),
        masked: |settings| fallbacks::mask(&settings.crew.fallbacks),
    ),
    key!(
        "claude_command",
        "Claude Code's executable. Left empty, it is looked for.",
        "Give one executable's name or path.",
        crew.claude_command,
        get: text,
        set: |typed| optional(typed, source::command),
    ),
    key!(
        "claude_env",
        "Environment variables for Claude Code.",
        "Give a JSON object, such as {\"NAME\": \"value\"}, or one NAME=value a line.",
        crew.claude_env,
        get: source::reveal_environment,
        set: |typed, old| source::environment(typed, old),
        masked: |settings| source::mask_environment(&settings.crew.claude_env),
    ),
    key!(
        "gh_command",
        "The executable of GitHub's command line. Left empty, it is looked for.",
        "Give one executable's name or path.",
        crew.gh_command,
        get: text,
        set: |typed| optional(typed, source::command),
    ),
    key!(
        "gh_env",
        "Environment variables for gh.",
        "Give a JSON object, such as {\"NAME\": \"value\"}, or one NAME=value a line.",
        crew.gh_env,
        get: source::reveal_environment,
        set: |typed, old| source::environment(typed, old),
        masked: |settings| source::mask_environment(&settings.crew.gh_env),
    ),
    key!(
        "repositories",
        "The GitHub repositories that the Investigator searches.",
        "Give up to 200, as owner/name for all channels or #channel=owner/name for one.",
        crew.repositories,
        get: spell_repositories,
        set: |typed| repositories(typed),
    ),
    key!(
        "no_model_channels",
        "The channels whose text is never sent to a model.",
        "Give up to 200 ids, #names or links, parted by commas, spaces or lines.",
        crew.no_model_channels,
        get: channels::spelled,
        set: |typed| channels::list(typed),
    ),
    key!(
        "crew_daily_cap_usd",
        "What the crew may spend in a day.",
        "Give 0 to 1000 dollars, such as 5 or $2.50.",
        crew.daily_cap_usd,
        get: |cap: &f64| if cap.fract() == 0.0 { plain(&(*cap as u32)) } else { plain(cap) },
        set: |typed| typed::dollars(typed),
    ),
    prompt_key!("prompt_lead", "What you add to the Lead's prompt.", prompt_lead),
    prompt_key!(
        "prompt_investigator",
        "What you add to the Investigator's prompt.",
        prompt_investigator
    ),
    prompt_key!("prompt_watcher", "What you add to the Watcher's prompt.", prompt_watcher),
];

fn runtime(text: &str) -> Parsed<RuntimeKind> {
    if text.to_lowercase().replace([' ', '-', '_'], "") == "claudecode" {
        return Ok(RuntimeKind::Claude);
    }
    Ok(typed::unless_none(text, typed::word)?.unwrap_or(RuntimeKind::None))
}

pub(super) fn prompt(text: &str) -> Parsed<String> {
    if text.chars().count() > MAX_PROMPT_CHARS {
        return Err("the text is longer than 8,000 characters".into());
    }
    if text.contains('\0') {
        return Err("that is not plain text".into());
    }
    Ok(text.to_owned())
}

fn repositories(text: &str) -> Parsed<Vec<(Option<ChannelRef>, Repository)>> {
    // Joins a channel to its repository, where they stand apart.
    static PAIR: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"[ \t]*=[ \t]*|:[ \t]+").expect("a valid pattern"));
    let mut list = Vec::new();
    let mut channel = None;
    for entry in typed::entries(&PAIR.replace_all(text, "="))? {
        // A channel in Slack's markup is an entry to itself, and its repository the next.
        if entry.starts_with("<#") && channel.is_none() {
            channel = Some(entry);
            continue;
        }
        let entry = channel.take().unwrap_or_default() + &entry;
        let (named, name) = match entry.split_once('=') {
            Some((named, name)) if !named.contains("github.com/") => {
                (Some(ChannelRef::parse(named)?), name)
            }
            _ => (None, entry.as_str()),
        };
        let refused = |_| format!("{} is not a repository on GitHub", quoted(&entry));
        let pair = (named, name.parse().map_err(refused)?);
        if !list.contains(&pair) {
            list.push(pair);
        }
        if list.len() > MAX_REPOSITORIES {
            return Err(format!("there are more than {MAX_REPOSITORIES} repositories"));
        }
    }
    channel.map_or(Ok(list), |channel| Err(format!("{} has no repository", quoted(&channel))))
}

fn spell_repositories(list: &[(Option<ChannelRef>, Repository)]) -> Value {
    let spell = |(channel, repository): &(Option<ChannelRef>, Repository)| match channel {
        Some(channel) => format!("{}={repository}", channels::spell(channel)),
        None => repository.to_string(),
    };
    list.iter().map(spell).collect()
}
