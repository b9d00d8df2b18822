//! An elicitation's form as questions, and the owner's answers as its content.

use serde_json::{Map, Value};

use super::rpc::{list, text};
use crate::session::{Choice, Question};

/// Claude's adapter follows each question with a field so named, for an answer that is typed.
const TYPED: &str = "_custom";

pub struct Form {
    pub message: String,
    fields: Vec<Field>,
}

struct Field {
    key: String,
    /// Its type in JSON Schema.
    kind: String,
    question: Question,
    /// One for each choice.
    values: Vec<Value>,
    has_typed_twin: bool,
}

impl Form {
    pub fn new(request: &Value) -> Self {
        let message = text(&request["message"]).to_owned();
        let all = request["requestedSchema"]["properties"].as_object().cloned().unwrap_or_default();
        let is_twin = |key: &str| key.strip_suffix(TYPED).is_some_and(|it| all.contains_key(it));
        let own = all.iter().filter(|(key, _)| !is_twin(key));
        let field = |(key, schema): (&String, _)| {
            Field::new(key, schema, all.contains_key(&format!("{key}{TYPED}")))
        };
        let mut fields: Vec<_> = own.map(field).collect();
        // Claude's message is its one question, or says nothing. Another's heads the form.
        match fields.as_mut_slice() {
            [only] if only.has_typed_twin => only.question.text.clone_from(&message),
            [first, ..] if !first.has_typed_twin && !message.is_empty() => {
                first.question.text = format!("{message}\n{}", first.question.text);
            }
            _ => {}
        }
        Self { message, fields }
    }

    /// A form with no field asks for consent.
    pub fn questions(&self) -> Vec<Question> {
        if self.fields.is_empty() {
            let choices = ["Yes", "No"].map(|label| choice(label, "")).into();
            return vec![Question { text: self.message.clone(), choices, takes_several: false }];
        }
        self.fields.iter().map(|field| field.question.clone()).collect()
    }

    /// None where the form cannot hold these answers.
    pub fn content(&self, answers: &[Vec<String>]) -> Option<Map<String, Value>> {
        if self.fields.is_empty() {
            return (answers.concat() == ["Yes"]).then(Map::new);
        }
        let mut content = Map::new();
        for (field, answer) in self.fields.iter().zip(answers) {
            field.fill(answer, &mut content)?;
        }
        Some(content)
    }
}

impl Field {
    fn new(key: &str, schema: &Value, has_typed_twin: bool) -> Self {
        let kind = text(&schema["type"]).to_owned();
        let takes_several = kind == "array";
        let of = if takes_several { &schema["items"] } else { schema };
        let titled = list(&of["oneOf"]).chain(list(&of["anyOf"])).map(|it| {
            let label = it["title"].as_str().unwrap_or(text(&it["const"]));
            (choice(label, text(&it["description"])), it["const"].clone())
        });
        let plain = list(&of["enum"]).map(|it| (choice(text(it), ""), it.clone()));
        let switch = [("Yes", true), ("No", false)].into_iter().filter(|_| kind == "boolean");
        let switch = switch.map(|(label, value)| (choice(label, ""), value.into()));
        let (choices, values) = titled.chain(plain).chain(switch).unzip();
        let text =
            schema["description"].as_str().or(schema["title"].as_str()).unwrap_or(key).into();
        let question = Question { text, choices, takes_several };
        Self { key: key.into(), kind, question, values, has_typed_twin }
    }

    fn fill(&self, answer: &[String], content: &mut Map<String, Value>) -> Option<()> {
        let (mut chosen, mut typed) = (Vec::new(), Vec::new());
        for words in answer {
            match self.question.choices.iter().position(|choice| choice.label == *words) {
                Some(at) => chosen.push(self.values[at].clone()),
                None if self.has_typed_twin => typed.push(words.as_str()),
                None if !self.values.is_empty() => return None,
                None => chosen.push(match self.kind.as_str() {
                    "integer" => words.trim().parse::<i64>().ok()?.into(),
                    "number" => Value::Number(words.trim().parse().ok()?),
                    _ => words.as_str().into(),
                }),
            }
        }
        if !typed.is_empty() {
            content.insert(format!("{}{TYPED}", self.key), typed.join(", ").into());
        }
        let value = if self.question.takes_several { Some(chosen.into()) } else { chosen.pop() };
        content.extend(value.map(|value| (self.key.clone(), value)));
        Some(())
    }
}

fn choice(label: &str, description: &str) -> Choice {
    Choice { label: label.into(), description: description.into() }
}
