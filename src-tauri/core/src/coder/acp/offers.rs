//! The modes, models and efforts that an agent offers, and how one is chosen.

use serde_json::{Value, json};

use super::rpc::{list, text};

/// The protocol fixes no names. These are what agents call the mode that asks before each change.
const ASKING: [&str; 4] = ["default", "manual", "ask", "read-only"];
const PLANNING: [&str; 2] = ["plan", "architect"];

#[derive(Default)]
pub struct Offers {
    pub mode: Option<Offer>,
    pub model: Option<Offer>,
    pub effort: Option<Offer>,
}

pub struct Offer {
    way: Way,
    pub current: String,
    /// Each one's id and name.
    choices: Vec<(String, String)>,
}

enum Way {
    ConfigOption(String),
    /// A method of its own, and the field that takes the choice.
    Method(&'static str, &'static str),
}

impl Offers {
    /// From any result or update that tells of them.
    pub fn take(&mut self, told: &Value) {
        let (modes, models) = (&told["modes"], &told["models"]);
        if modes.is_object() {
            self.mode = Some(Offer {
                way: Way::Method("session/set_mode", "modeId"),
                current: text(&modes["currentModeId"]).into(),
                choices: choices(list(&modes["availableModes"]), "id"),
            });
        }
        if models.is_object() {
            self.model = Some(Offer {
                way: Way::Method("session/set_model", "modelId"),
                current: text(&models["currentModelId"]).into(),
                choices: choices(list(&models["availableModels"]), "modelId"),
            });
        }
        if told["configOptions"].is_array() {
            let option = |category: &str| {
                list(&told["configOptions"]).find(|it| it["category"] == category).map(Offer::of)
            };
            self.mode = option("mode").or(self.mode.take());
            self.model = option("model").or(self.model.take());
            // A change of model can take this one away.
            self.effort = option("thought_level");
        }
        if let (Some(mode), Some(current)) = (&mut self.mode, told["currentModeId"].as_str()) {
            mode.current = current.into();
        }
    }

    pub fn asking_mode(&self) -> Option<&str> {
        ASKING.iter().find_map(|id| self.mode.as_ref()?.find(id))
    }

    pub fn planning_mode(&self) -> Option<&str> {
        PLANNING.iter().find_map(|id| self.mode.as_ref()?.find(id))
    }
}

impl Offer {
    fn of(option: &Value) -> Self {
        // They may stand in groups.
        let all = list(&option["options"]).flat_map(|it| list(&it["options"]).chain([it]));
        Self {
            way: Way::ConfigOption(text(&option["id"]).into()),
            current: text(&option["currentValue"]).into(),
            choices: choices(all, "value"),
        }
    }

    /// The id of the choice that has this id or, failing that, this name.
    pub fn find(&self, wanted: &str) -> Option<&str> {
        let by_id = self.choices.iter().find(|(id, _)| id.eq_ignore_ascii_case(wanted));
        let by_name = || self.choices.iter().find(|(_, name)| name.eq_ignore_ascii_case(wanted));
        by_id.or_else(by_name).map(|(id, _)| id.as_str())
    }

    /// The method and the parameters that choose it.
    pub fn choose(&self, conversation: &str, id: &str) -> (&'static str, Value) {
        match &self.way {
            Way::ConfigOption(option) => (
                "session/set_config_option",
                json!({"sessionId": conversation, "configId": option, "value": id}),
            ),
            Way::Method(method, field) => (method, json!({"sessionId": conversation, *field: id})),
        }
    }
}

fn choices<'a>(all: impl Iterator<Item = &'a Value>, id: &str) -> Vec<(String, String)> {
    all.filter_map(|it| Some((it[id].as_str()?.into(), text(&it["name"]).into()))).collect()
}
