//! A file of labels as rows of named values, whether a spreadsheet or a program saved it.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde_json::Value;

use crate::error::{Code, Error, Result};
use crate::home::disk_error;

const MAX_MEGABYTES: u64 = 64;
/// A header is sought below at most this many titles and notes.
const TITLE_LINES: usize = 30;

pub struct Row {
    /// Such as "labels.csv, line 4".
    pub place: String,
    /// By name in lower case, letters and digits only. A nested field's follows its parent's.
    fields: BTreeMap<String, Value>,
}

impl Row {
    fn new(place: String, fields: impl IntoIterator<Item = (String, Value)>) -> Self {
        let mut row = Self { place, fields: BTreeMap::new() };
        fields.into_iter().for_each(|(name, value)| row.add(plain_name(&name), value));
        row
    }

    fn add(&mut self, name: String, value: Value) {
        match value {
            Value::Object(inner) => {
                inner
                    .into_iter()
                    .for_each(|(own, it)| self.add(name.clone() + &plain_name(&own), it));
            }
            value => drop(self.fields.insert(name, value)),
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.fields.contains_key(name)
    }

    /// The first of these fields that is filled in.
    pub fn text(&self, names: &[impl AsRef<str>]) -> Option<String> {
        let spelled = |value: &Value| match value {
            Value::String(text) => Some(text.trim().to_owned()),
            // A `ts` that was written as a number.
            Value::Number(number) if number.is_f64() => Some(format!("{:.6}", number.as_f64()?)),
            Value::Null => None,
            other => Some(other.to_string()),
        };
        let values = names.iter().filter_map(|name| self.fields.get(name.as_ref()));
        values.filter_map(spelled).find(|text| !text.is_empty())
    }

    pub fn inner_rows(&self, name: &str) -> Vec<Self> {
        let list = self.fields.get(name).and_then(Value::as_array).into_iter().flatten();
        let row = |fields: &serde_json::Map<_, _>| Self::new(self.place.clone(), fields.clone());
        list.filter_map(Value::as_object).map(row).collect()
    }

    pub fn refuse(&self, cause: &str, hint: &str) -> Error {
        Error::new(Code::BadRequest, format!("{}: {cause}.", self.place), hint)
    }
}

pub fn plain_name(name: &str) -> String {
    name.to_lowercase().chars().filter(|it| it.is_alphanumeric()).collect()
}

/// `is_usable` tells by its fields' names alone whether a row can hold a label.
pub fn read(path: &Path, is_usable: fn(&Row) -> bool, hint: &str) -> Result<Vec<Row>> {
    let name = path.file_name().unwrap_or(path.as_os_str()).display().to_string();
    let refuse = |cause: &str, hint| Error::new(Code::BadRequest, format!("{name} {cause}."), hint);
    let order = "Name the archive first, and then the files of labels.";
    if path.is_dir() {
        return Err(refuse("is a folder, not a file of labels", order));
    }
    let file = File::open(path).map_err(|error| disk_error(path, &error))?;
    let mut decoded = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let decoded = decoded.utf8_passthru(true).strip_bom(true).build(file);
    let mut bytes = Vec::new();
    let read = decoded.take((MAX_MEGABYTES << 20) + 1).read_to_end(&mut bytes);
    read.map_err(|error| disk_error(path, &error))?;
    if bytes.starts_with(b"PK\x03\x04") {
        return Err(refuse("is a workbook or a zip", &format!("Save a workbook as CSV. {order}")));
    }
    if bytes.len() as u64 > MAX_MEGABYTES << 20 {
        return Err(refuse(&format!("is larger than {MAX_MEGABYTES} MB"), "Label a sample."));
    }
    // Columns of notes may be in any encoding: what is read here is ASCII.
    let text = String::from_utf8_lossy(&bytes).replace("\r\n", "\n").replace('\r', "\n");
    if let Some(rows) = b",\t;|".iter().find_map(|it| table(&name, &text, *it, is_usable)) {
        return rows;
    }
    let rows = json(&name, &text, is_usable)?;
    if !rows.iter().any(is_usable) {
        return Err(refuse("has no columns or fields that can be read as labels", hint));
    }
    Ok(rows)
}

/// None where this delimiter gives no header.
fn table(
    name: &str,
    text: &str,
    delimiter: u8,
    is_usable: fn(&Row) -> bool,
) -> Option<Result<Vec<Row>>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    let records = reader.from_reader(text.as_bytes()).into_records().flatten();
    let mut records = records.filter(|record| record.iter().any(|cell| !cell.is_empty()));
    let row = |header: &csv::StringRecord, record: &csv::StringRecord| {
        // The position is that of the empty lines before the record.
        let start = record.position().map_or((0, 0), |at| (at.line(), at.byte() as usize));
        let empty = text.bytes().skip(start.1).take_while(|byte| *byte == b'\n').count();
        // The reader leaves the quotes on a cell that begins with a space.
        let cells = record.iter().map(|cell| Value::from(cell.trim_matches('"')));
        let place = format!("{name}, line {}", start.0 + empty as u64);
        Row::new(place, header.iter().map(String::from).zip(cells))
    };
    let header = records.by_ref().take(TITLE_LINES).find(|it| is_usable(&row(it, it)))?;
    let names: Vec<String> = header.iter().map(plain_name).filter(|it| !it.is_empty()).collect();
    if let Some(at) = (0..names.len()).find(|at| names[..*at].contains(&names[*at])) {
        let cause = format!("two columns are called {}", names[at]);
        return Some(Err(row(&header, &header).refuse(&cause, "Rename or remove one of them.")));
    }
    let is_note = |record: &csv::StringRecord| {
        record[0].starts_with("# ")
            || record[0].starts_with("```")
            || record.iter().flat_map(str::chars).all(|it| "-:".contains(it))
    };
    let records = records.filter(|record| *record != header && !is_note(record));
    Some(Ok(records.map(|record| row(&header, &record)).collect()))
}

/// JSON Lines, a list, or an object around one list.
fn json(name: &str, text: &str, is_usable: fn(&Row) -> bool) -> Result<Vec<Row>> {
    // Titles and notes are blanked and not removed, so that lines keep their numbers.
    let mut has_begun = false;
    let lines =
        text.lines().map(|line| line.trim_start_matches(['\u{feff}', ' ', '\t'])).map(|line| {
            has_begun |= line.starts_with(['{', '[']);
            if has_begun && !line.starts_with(['#', '/', '`']) { line } else { "" }
        });
    let text = lines.collect::<Vec<_>>().join("\n");
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    let (mut rows, mut line, mut counted) = (Vec::new(), 1, 0);
    while let Some(value) = values.next() {
        let value = value.map_err(|error| {
            let hint = "Mend that line, or save the labels as CSV.";
            Error::new(Code::BadRequest, format!("{name} is not valid JSON: {error}."), hint)
        })?;
        line += text[counted..values.byte_offset()].matches('\n').count();
        counted = values.byte_offset();
        let own = json_row(format!("{name}, line {line}"), &value);
        match list_in(&value).filter(|_| !own.as_ref().is_ok_and(is_usable)) {
            Some(list) => {
                for (entry, number) in list.iter().zip(1..) {
                    rows.push(json_row(format!("{name}, entry {number}"), entry)?);
                }
            }
            None => rows.push(own?),
        }
    }
    Ok(rows)
}

fn list_in(value: &Value) -> Option<&Vec<Value>> {
    let Some(fields) = value.as_object() else { return value.as_array() };
    let mut lists = fields.values().filter_map(Value::as_array);
    lists.next().filter(|_| lists.next().is_none())
}

fn json_row(place: String, value: &Value) -> Result<Row> {
    match value.as_object() {
        Some(fields) => Ok(Row::new(place, fields.clone())),
        None => Err(Row::new(place, []).refuse("this is no object", "Write each label as {…}.")),
    }
}
