//! A watch's file: its text as JSON, the line of a mistake, and what is not carried over.

use std::cell::RefCell;
use std::io::Read as _;
use std::path::Path as FilePath;

use encoding_rs_io::DecodeReaderBytesBuilder;
use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use serde_json::{Map, Value};

use super::fields::{Field, Path, Remark};
use super::{Watch, reading};
use crate::error::{Code, Error, Result};
use crate::redact::redact;
use crate::view::NotCarriedOver;

const LARGEST: u64 = 1 << 20;
const HINT: &str = "Mend it and try again. docs/watches.md lists the fields.";

/// The fields whose names can be spelled in another case, or with `_` or `-`.
const NAMES: &str = "name defaults channels globalMatchers prompt prompts memorySchema \
    contextWindowTokens context schedule rollup onHit deliver folder keepRuns paused \
    scoredMatcherDefaults id users role matchers matcher alsoChannels type pattern flags terms \
    caseInsensitive userId question heuristics keywords phrases patterns thresholds scoring \
    relatedFrom ambiguousFrom ambiguousBelow includeRealThread nearbyMessagesBeforeMinutes \
    nearbyMessagesAfterMinutes maxMessages syntheticThreads enabled kind time weekdays days";

/// A watch by itself, known to be valid, before its defaults fill it in.
#[derive(Clone)]
pub struct Draft {
    pub json: Value,
    /// It asks to be added paused.
    pub paused: Option<bool>,
    pub not_carried_over: Vec<NotCarriedOver>,
}

impl Draft {
    pub fn of_file(path: &FilePath) -> Result<Self> {
        let text = read(path).map_err(|cause| {
            let message = format!("{} cannot be read: {cause}.", path.display());
            Error::new(Code::BadRequest, message, "Name a watch's JSON file.")
        })?;
        Self::read(&text, Some(path))
    }

    pub fn of_text(text: &str) -> Result<Self> {
        if text.len() as u64 > LARGEST {
            return Err(Error::new(Code::BadRequest, "The watch is over 1 MB.", "Shorten it."));
        }
        Self::read(text.trim_start_matches('\u{feff}'), None)
    }

    fn read(text: &str, file: Option<&FilePath>) -> Result<Self> {
        let whole = file.map_or("The watch".into(), |file| file.display().to_string());
        let refused =
            |cause: String| Error::new(Code::BadRequest, format!("{whole}{cause}."), HINT);
        let tree = jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
            .map_err(|error| refused(format!(" is not JSON: {error}")))?
            .value
            .filter(|tree| tree.as_object().is_some())
            .ok_or_else(|| refused(" must be one JSON object in { }".into()))?;
        let mut json = Value::from(tree.clone());
        spell_names(&mut json);
        if json.get("analyses").is_some() || json.get("runs").is_some() {
            return Err(refused(
                " is a portfolio or a state file, and only a config file is read".into(),
            ));
        }
        if let Some(stem) = file.and_then(FilePath::file_stem).filter(|_| json["name"].is_null()) {
            let stem = stem.to_string_lossy();
            let name = stem.strip_suffix("-config").unwrap_or(&stem);
            fields(&mut json).shift_insert(0, "name".into(), name.into());
        }

        let left_out = RefCell::default();
        let root = Field::root(&json, &left_out);
        let read = || {
            reading::watch(&root)?;
            let paused = root.get("paused");
            let prompt = whole_prompt(&root, file.and_then(FilePath::parent))?;
            super::schema::in_prompt(&prompt).map_err(|words| root.get("prompts").wrong(words))?;
            Ok((prompt, paused.is_given().then(|| paused.flag(false)).transpose()?))
        };
        let (prompt, paused) = read().map_err(|Remark { path, words }| {
            refused(format!(", line {}, {path}: {words}", line_of(&path, &tree, text)))
        })?;

        let left_out = left_out.into_inner();
        for Remark { path: Path(steps), .. } in &left_out {
            let Some((name, way)) = steps.split_last() else { continue };
            let holder = way.iter().try_fold(&mut json, |json, step| match step.parse::<usize>() {
                Ok(at) if json.is_array() => json.get_mut(at),
                _ => json.get_mut(step),
            });
            holder.and_then(Value::as_object_mut).map(|holder| holder.shift_remove(name));
        }
        let tokens = json["model"]["contextWindowTokens"].clone();
        let fields = fields(&mut json);
        fields.retain(|name, _| !["prompts", "model", "paused"].contains(&&**name));
        if !prompt.is_empty() {
            fields.insert("prompt".into(), String::from(redact(&prompt)).into());
        }
        if !tokens.is_null() {
            fields.entry("contextWindowTokens").or_insert(tokens);
        }
        let named = |it: Remark| NotCarriedOver { field: it.path.to_string(), why: it.words };
        Ok(Self { json, paused, not_carried_over: left_out.into_iter().map(named).collect() })
    }

    pub fn rename(&mut self, name: &str) {
        self.json["name"] = name.into();
    }
}

impl Watch {
    /// Of JSON that has been a [`Draft`].
    pub fn of(json: &Value) -> Result<Self> {
        reading::watch(&Field::root(json, &RefCell::default())).map_err(|Remark { path, words }| {
            Error::new(Code::BadRequest, format!("The watch, {path}: {words}."), HINT)
        })
    }
}

/// Fills in what `own` leaves out. The global excludes of the defaults always apply.
pub fn merged(mut own: Value, mut defaults: Value) -> Value {
    fn fill(own: &mut Value, defaults: Value) {
        match (own, defaults) {
            (Value::Object(own), Value::Object(defaults)) => {
                for (name, value) in defaults {
                    let is_whole = ["memorySchema", "schedule", "globalMatchers", "channels"]
                        .contains(&&*name);
                    let own = own.entry(name).or_insert(Value::Null);
                    if own.is_null() || !is_whole {
                        fill(own, value);
                    }
                }
            }
            (own @ Value::Null, defaults) => *own = defaults,
            _ => {}
        }
    }
    let as_list = |value: Value| match value {
        Value::Array(values) => values,
        other => vec![other],
    };
    if !own["globalMatchers"].is_null() {
        let is_exclude = |it: &Value| it["type"].as_str().is_some_and(|it| loose(it) == "exclude");
        let mut matchers = as_list(own["globalMatchers"].take());
        matchers.extend(as_list(defaults["globalMatchers"].take()).into_iter().filter(is_exclude));
        own["globalMatchers"] = matchers.into();
    }
    own["defaults"].take();
    fill(&mut own, defaults);
    own
}

fn fields(json: &mut Value) -> &mut Map<String, Value> {
    json.as_object_mut().expect("a watch is known to be an object")
}

fn read(path: &FilePath) -> std::io::Result<String> {
    let file = std::fs::File::open(path)?;
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let mut text = String::new();
    decoded.take(LARGEST + 1).read_to_string(&mut text)?;
    if text.len() as u64 > LARGEST {
        Err(std::io::Error::other("it is over 1 MB"))
    } else {
        Ok(text)
    }
}

/// `prompt`, and after it the files that `prompts` names.
fn whole_prompt(root: &Field, folder: Option<&FilePath>) -> Result<String, Remark> {
    let mut parts = Vec::from_iter(root.get("prompt").text()?);
    for entry in root.get("prompts").list() {
        let name = entry.needed_text()?;
        if name.starts_with("@DEFAULT_") {
            entry.leave_out(format!("Slack Radar's own instructions stand in for {name}."));
            continue;
        }
        let Some(folder) = folder else {
            entry.leave_out("Only a watch in a file can name others. Put the text in `prompt`.");
            continue;
        };
        let home = name.strip_prefix("~/").zip(std::env::home_dir());
        match read(&home.map_or_else(|| folder.join(&name), |(rest, home)| home.join(rest))) {
            Ok(text) => parts.push(text.replace("\r\n", "\n")),
            Err(cause) => entry.leave_out(format!("{name} cannot be read: {cause}.")),
        }
    }
    Ok(parts.join("\n\n"))
}

fn loose(name: &str) -> String {
    name.to_lowercase().replace(['_', '-', ' '], "")
}

fn spell_names(json: &mut Value) {
    match json {
        Value::Array(values) => values.iter_mut().for_each(spell_names),
        Value::Object(fields) => {
            for (name, mut value) in std::mem::take(fields) {
                let spelled = loose(&name);
                let known = NAMES.split_whitespace().find(|it| it.eq_ignore_ascii_case(&spelled));
                if known != Some("memorySchema") {
                    spell_names(&mut value);
                }
                fields.insert(known.map_or(name, Into::into), value);
            }
        }
        _ => {}
    }
}

/// Of the value, or of the nearest that would hold it.
fn line_of(path: &Path, mut tree: &ast::Value, text: &str) -> usize {
    for step in &path.0 {
        let next = match tree {
            ast::Value::Object(object) => {
                let mut fields = object.properties.iter();
                fields.rfind(|it| loose(it.name.as_str()) == loose(step)).map(|it| &it.value)
            }
            ast::Value::Array(list) => {
                step.parse().ok().and_then(|at: usize| list.elements.get(at))
            }
            _ => None,
        };
        let Some(next) = next else { break };
        tree = next;
    }
    text[..tree.start()].matches('\n').count() + 1
}
