//! JSON that is read only as far as it is asked for, where a value of the wrong type is absent.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// Well-formed JSON text, or nothing.
#[derive(Debug, Clone, Copy, Default)]
pub struct Json<'a>(&'a str);

#[derive(Debug, Default)]
pub struct Object<'a>(Vec<(Cow<'a, str>, Json<'a>)>);

impl<'a> Json<'a> {
    pub fn parse(text: &'a str) -> serde_json::Result<Self> {
        serde_json::from_str(text)
    }

    pub fn source(self) -> &'a str {
        self.0
    }

    pub fn is_object(self) -> bool {
        self.0.starts_with('{')
    }

    pub fn is_list(self) -> bool {
        self.0.starts_with('[')
    }

    pub fn is_true(self) -> bool {
        matches!(self.0, "true" | "\"true\"" | "1")
    }

    pub fn object(self) -> Object<'a> {
        self.read_if(self.is_object())
    }

    pub fn list(self) -> Vec<Json<'a>> {
        self.read_if(self.is_list())
    }

    pub fn objects(self) -> impl Iterator<Item = Object<'a>> {
        self.list().into_iter().map(Self::object)
    }

    /// A string, or a number exactly as it is written.
    pub fn text(self) -> Cow<'a, str> {
        match self.0.as_bytes().first() {
            Some(b'-' | b'0'..=b'9') => Cow::Borrowed(self.0),
            first => self.read_if::<Text>(first == Some(&b'"')).0,
        }
    }

    fn read_if<T: Deserialize<'a> + Default>(self, fits: bool) -> T {
        if fits { serde_json::from_str(self.0).unwrap_or_default() } else { T::default() }
    }
}

impl<'a> Object<'a> {
    /// Empty unless the text is a JSON object.
    pub fn parse(text: &'a str) -> Self {
        serde_json::from_str(text).unwrap_or_default()
    }

    /// These fields, and those of `base` that they do not hide.
    pub fn over(mut self, base: Self) -> Self {
        self.0.extend(base.0);
        self
    }

    pub fn entries(self) -> impl Iterator<Item = (Cow<'a, str>, Json<'a>)> {
        self.0.into_iter()
    }

    pub fn get(&self, key: &str) -> Json<'a> {
        self.0.iter().find(|(name, _)| name == key).map(|(_, value)| *value).unwrap_or_default()
    }

    pub fn text(&self, key: &str) -> Cow<'a, str> {
        self.get(key).text()
    }

    /// The first of these fields that is not blank.
    pub fn first(&self, keys: &[&str]) -> Option<Cow<'a, str>> {
        keys.iter().map(|key| self.text(key)).find(|text| !text.trim().is_empty())
    }

    pub fn is(&self, key: &str) -> bool {
        self.get(key).is_true()
    }

    pub fn object(&self, key: &str) -> Object<'a> {
        self.get(key).object()
    }
}

impl<'de> Deserialize<'de> for Json<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(deserializer).map(|raw| Self(raw.get()))
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::with_capacity(16)))
    }
}

impl<'de> Visitor<'de> for Object<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((Text(key), value)) = map.next_entry()? {
            self.0.push((key, value));
        }
        Ok(self)
    }
}

/// Read as bytes, since a text cut in the middle of an emoji holds half a surrogate pair, which
/// serde_json refuses in a string.
#[derive(Default)]
struct Text<'a>(Cow<'a, str>);

impl<'de> Deserialize<'de> for Text<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(Self::default())
    }
}

impl<'de> Visitor<'de> for Text<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self, E> {
        Ok(Self(String::from_utf8_lossy(bytes)))
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self, E> {
        Ok(Self(String::from_utf8_lossy(bytes).into_owned().into()))
    }
}
