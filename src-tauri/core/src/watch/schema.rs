//! The form of the model's answer: a report, and a memory that may have the owner's schema.

use boon::{Compiler, SchemaIndex, Schemas};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag};
use serde_json::{Value, json};

use crate::phrase::clipped;

pub fn of_answer(memory: Option<&Value>) -> Value {
    let mut memory = memory.cloned().unwrap_or_else(|| json!({"type": "string"}));
    let mut answer = json!({
        "type": "object",
        "required": ["reportText", "memory"],
        "additionalProperties": false,
    });
    if let Some(fields) = memory.as_object_mut() {
        // Its references start at the root, which the answer now is.
        for name in ["$defs", "definitions"] {
            fields.shift_remove(name).into_iter().for_each(|it| answer[name] = it);
        }
        fields.retain(|name, _| name != "$schema" && name != "$id");
    }
    answer["properties"] = json!({"reportText": {"type": "string"}, "memory": memory});
    answer
}

/// What is wrong with an answer, if anything is.
pub fn fault(answer: &Value, schema: &Value) -> Option<String> {
    let (schemas, index) = match compile(schema) {
        Ok(compiled) => compiled,
        Err(fault) => return Some(fault),
    };
    schemas.validate(answer, index).err().map(|fault| clipped(&fault.to_string(), 1000))
}

pub(super) fn checked(schema: Value) -> Result<Value, String> {
    compile(&of_answer(Some(&schema))).map(|_| schema)
}

/// That of its first `jsonschema` code block.
pub(super) fn in_prompt(prompt: &str) -> Result<Option<Value>, String> {
    let opens = |event: &Event| matches!(event, Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(kind))) if kind.trim() == "jsonschema");
    let block = Parser::new(prompt).skip_while(|event| !opens(event)).skip(1);
    let text: String = block
        .map_while(
            |event| if let Event::Text(text) = event { Some(text.into_string()) } else { None },
        )
        .collect();
    if text.is_empty() {
        return Ok(None);
    }
    let schema = serde_json::from_str(&text)
        .map_err(|it| format!("its jsonschema block is not JSON ({it})"))?;
    checked(schema).map(Some)
}

fn compile(schema: &Value) -> Result<(Schemas, SchemaIndex), String> {
    const NAME: &str = "urn:slack-radar:report";
    let (mut schemas, mut compiler) = (Schemas::new(), Compiler::new());
    // The default one would read any file that a `$ref` names.
    compiler.use_loader(Box::new(boon::SchemeUrlLoader::new()));
    let wrong = |error| {
        format!(
            "it is not a JSON Schema that stands alone ({})",
            clipped(&format!("{error:#}"), 300)
        )
    };
    compiler.add_resource(NAME, schema.clone()).map_err(wrong)?;
    let index = compiler.compile(NAME, &mut schemas).map_err(wrong)?;
    Ok((schemas, index))
}
