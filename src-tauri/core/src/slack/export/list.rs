//! Reads a JSON list one entry at a time, so that the size of a file costs no memory.

use std::cell::Cell;
use std::fmt;
use std::io::{self, BufReader, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;
use serde::de::{self, Deserializer, SeqAccess, Visitor};
use serde_json::error::Category;
use serde_json::value::RawValue;

use super::{bad, unreadable};
use crate::error::{Error, Result};
use crate::slack::parse::Object;

/// Of one message, person or channel. A channel lists its members, at some 25 bytes each.
const MAX_ENTRY_MB: usize = 16;

/// A file of up to so many bytes is parsed in memory, which is several times faster.
pub const SMALL: u64 = 1 << 20;

/// As UTF-8, whatever byte-order mark it starts with.
pub fn decoded(file: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file)
}

/// An error of `take` ends the reading, and comes back as it is.
pub fn each_entry(
    name: &str,
    file: &mut dyn Read,
    take: &mut dyn FnMut(Object) -> Result<()>,
) -> Result<()> {
    let (left, mut stop) = (Cell::new(MAX_ENTRY_MB << 20), None);
    let entries = Entries { take, left: &left, stop: &mut stop };
    let mut head = Vec::with_capacity(16 << 10);
    let size = file.take(SMALL + 1).read_to_end(&mut head).map_err(|it| unreadable(name, it))?;
    let read = if size as u64 <= SMALL {
        let mut text = Vec::with_capacity(size + 32);
        decoded(&head[..]).read_to_end(&mut text).map_err(|it| unreadable(name, it))?;
        entries.read(serde_json::Deserializer::from_slice(&text))
    } else {
        let file = BufReader::new(Rationed { file: decoded(head.chain(file)), left: &left });
        entries.read(serde_json::Deserializer::from_reader(file))
    };
    read.map_err(|error| match stop {
        Some(stop) => stop,
        None if left.get() == 0 => bad(
            format!("{name} has an entry larger than the {MAX_ENTRY_MB} MB that one may have."),
            "Slack writes no such entry. Take it out, or download the export again.",
        ),
        None => not_json(name, &error),
    })
}

pub fn not_json(name: &str, error: &serde_json::Error) -> Error {
    // The error's own words would quote the file.
    let cause = match error.classify() {
        Category::Io => return unreadable(name, error),
        Category::Eof => "is empty or cut short",
        Category::Data => "is not a JSON list",
        Category::Syntax if error.to_string().starts_with("invalid unicode") => {
            return not_utf8(name);
        }
        Category::Syntax => "is not valid JSON",
    };
    bad(
        format!("{name} {cause} (line {}, column {}).", error.line(), error.column()),
        "Mend the file or get it again; a second import adds only what is new.",
    )
}

pub fn not_utf8(name: &str) -> Error {
    bad(format!("{name} is not UTF-8 text."), "Save it as UTF-8, or get it again.")
}

struct Entries<'a> {
    take: &'a mut dyn FnMut(Object) -> Result<()>,
    left: &'a Cell<usize>,
    stop: &'a mut Option<Error>,
}

impl Entries<'_> {
    fn read<'de>(
        self,
        mut json: serde_json::Deserializer<impl serde_json::de::Read<'de>>,
    ) -> serde_json::Result<()> {
        json.deserialize_any(self).and_then(|()| json.end())
    }
}

impl<'de> Visitor<'de> for Entries<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list")
    }

    /// slackdump writes a list with nothing in it as `null`.
    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while let Some(entry) = list.next_element::<Box<RawValue>>()? {
            self.left.set(MAX_ENTRY_MB << 20);
            if let Err(error) = (self.take)(Object::parse(entry.get())) {
                *self.stop = Some(error);
                return Err(de::Error::custom("stopped"));
            }
        }
        Ok(())
    }
}

/// Fails once `left` bytes have been read.
struct Rationed<'a, R> {
    file: R,
    left: &'a Cell<usize>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.left.get() == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let read = self.file.read(buffer)?;
        self.left.set(self.left.get().saturating_sub(read));
        Ok(read)
    }
}
