//! `model_fallbacks`: a JSON list of models, each with its own key.

use secrecy::{ExposeSecret, SecretString};
use serde_json::{Map, Value};

use super::typed::{Parsed, bare, optional, quoted};
use super::{Model, model, source};

const MAX_FALLBACKS: usize = 5;

pub(super) fn list(text: &str, old: &[Model]) -> Parsed<Vec<Model>> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let entries = match serde_json::from_str(text).map_err(|it| source::not_json("list", it))? {
        Value::Array(entries) => entries,
        one => vec![one],
    };
    if entries.len() > MAX_FALLBACKS {
        return Err(format!("there are more than {MAX_FALLBACKS} models"));
    }
    let numbered = entries.iter().zip(1..);
    numbered
        .map(|(it, n)| entry(it, old).map_err(|cause| format!("in entry {n}, {cause}")))
        .collect()
}

fn entry(entry: &Value, old: &[Model]) -> Parsed<Model> {
    let (mut new, mut key) = (Model::default(), String::new());
    for (field, value) in entry.as_object().ok_or("there is no JSON object")? {
        let value = if value.is_null() { String::new() } else { source::scalar(value, "a field")? };
        let text = bare(&value);
        match bare(field).to_lowercase().replace(['-', ' '], "_").as_str() {
            "provider" => new.provider = model::provider(text)?,
            "model" => new.name = optional(text, model::name)?,
            "api_url" => new.api_url = optional(text, model::api_url)?,
            "api_key" => key = text.to_owned(),
            "price" => new.price = optional(text, model::price)?,
            "tools" => new.tools = model::tools(text)?,
            _ => return Err(format!("{} is not one of the fields", quoted(field))),
        }
    }
    new.name.as_ref().ok_or("no model is named")?;
    let endpoint = new.endpoint()?;
    let same_place = old.iter().filter(|old| old.endpoint().as_ref() == Ok(&endpoint));
    let keyed = same_place.filter(|old| old.api_key.is_some());
    let kept = keyed.min_by_key(|old| old.name != new.name).and_then(|old| old.api_key.clone());
    if key == source::MASK && kept.is_none() {
        return Err("the key is masked, and none is saved for that provider and address".into());
    }
    new.api_key = source::secret(&key, &kept, model::api_key)?;
    Ok(new)
}

pub(super) fn reveal(models: &[Model]) -> Value {
    spell(models, |key| key.expose_secret())
}

pub(super) fn mask(models: &[Model]) -> Value {
    spell(models, |_| source::MASK)
}

fn spell(models: &[Model], show: fn(&SecretString) -> &str) -> Value {
    let object = |it: &Model| {
        let fields = [
            ("provider", Some(it.provider.map_or("auto", |it| it.as_str()).to_owned())),
            ("model", it.name.clone()),
            ("api_url", it.api_url.clone()),
            ("api_key", it.api_key.as_ref().map(|key| show(key).to_owned())),
            ("price", it.price.map(|price| price.to_string())),
            ("tools", it.tools.map(|_| model::spell_tools(it.tools).to_owned())),
        ];
        let set = fields.into_iter().filter_map(|(name, value)| Some((name.into(), value?.into())));
        set.collect::<Map<_, _>>()
    };
    if models.is_empty() {
        return "".into();
    }
    models.iter().map(object).collect::<Value>().to_string().into()
}
