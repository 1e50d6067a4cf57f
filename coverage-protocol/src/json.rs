//! The little JSON that the macros and the runtime write. It keeps serde out of users' builds.

use std::fmt::Write as _;

/// What can be written as JSON.
pub trait Json {
    /// Adds it to the text.
    fn write(&self, text: &mut String);

    /// Whether an [optional](Object::optional) member of this value is left out.
    fn is_default(&self) -> bool {
        false
    }

    /// Its JSON.
    fn to_json(&self) -> String {
        let mut text = String::new();
        self.write(&mut text);
        text
    }
}

/// An object, with its members in the order in which they were added.
#[derive(Debug, Default)]
#[must_use]
pub struct Object(String);

impl Object {
    /// An object with its first member.
    pub fn with(name: &str, value: &dyn Json) -> Self {
        Self::default().member(name, value)
    }

    /// Adds a member.
    pub fn member(self, name: &str, value: &dyn Json) -> Self {
        let mut object = self.verbatim(name, "");
        value.write(&mut object.0);
        object
    }

    /// Adds a member, unless it is `false`, `None` or an empty list.
    pub fn optional(self, name: &str, value: &dyn Json) -> Self {
        match value.is_default() {
            true => self,
            false => self.member(name, value),
        }
    }

    /// Adds a member that is JSON already.
    pub fn verbatim(mut self, name: &str, json: &str) -> Self {
        let comma = if self.0.is_empty() { "" } else { "," };
        self.0.extend([comma, "\"", name, "\":", json]);
        self
    }
}

impl Json for Object {
    fn write(&self, text: &mut String) {
        text.extend(["{", &self.0, "}"]);
    }
}

impl Json for &str {
    fn write(&self, text: &mut String) {
        text.push('"');
        for letter in self.chars() {
            match letter {
                '"' | '\\' => text.extend(['\\', letter]),
                '\0'..' ' => _ = write!(text, "\\u{:04x}", u32::from(letter)),
                _ => text.push(letter),
            }
        }
        text.push('"');
    }
}

impl Json for String {
    fn write(&self, text: &mut String) {
        self.as_str().write(text);
    }
}

impl Json for bool {
    fn write(&self, text: &mut String) {
        _ = write!(text, "{self}");
    }

    fn is_default(&self) -> bool {
        !self
    }
}

macro_rules! integers {
    ($($integer:ty),+) => {$(
        impl Json for $integer {
            fn write(&self, text: &mut String) {
                _ = write!(text, "{self}");
            }
        }
    )+};
}

integers!(u8, u32, u64, usize);

impl Json for f32 {
    /// JSON has no infinity and no NaN.
    fn write(&self, text: &mut String) {
        let finite = if self.is_nan() { 0.0 } else { *self };
        _ = write!(text, "{}", finite.clamp(-1e6, 1e6));
    }
}

impl<T: Json> Json for Option<T> {
    fn write(&self, text: &mut String) {
        match self {
            Some(value) => value.write(text),
            None => text.push_str("null"),
        }
    }

    fn is_default(&self) -> bool {
        self.is_none()
    }
}

impl<T: Json> Json for Vec<T> {
    fn write(&self, text: &mut String) {
        write_list(self, text);
    }

    fn is_default(&self) -> bool {
        self.is_empty()
    }
}

impl<T: Json, const N: usize> Json for [T; N] {
    fn write(&self, text: &mut String) {
        write_list(self, text);
    }
}

impl Json for (u32, u32) {
    fn write(&self, text: &mut String) {
        write_list(&[self.0, self.1], text);
    }
}

fn write_list(items: &[impl Json], text: &mut String) {
    text.push('[');
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            text.push(',');
        }
        item.write(text);
    }
    text.push(']');
}

/// Writes a struct as an object with the given fields, in this order. Those marked `?` are
/// [optional](Object::optional), and those after `..` are not written. A field that is missing
/// here does not compile.
macro_rules! object {
    ($type:ident { $($field:ident $(: $optional:tt)?),+ $(, ..$unwritten:ident)? }) => {
        impl $crate::json::Json for $type {
            fn write(&self, text: &mut String) {
                let Self { $($field,)+ $($unwritten: _)? } = self;
                let object = $crate::json::Object::default();
                $(let object = object!(@add object $field $($optional)?);)+
                object.write(text);
            }
        }
    };
    (@add $object:ident $field:ident) => { $object.member(stringify!($field), $field) };
    (@add $object:ident $field:ident ?) => { $object.optional(stringify!($field), $field) };
}

pub(crate) use object;

/// Writes the variants of an enum without fields as serde's `lowercase` does.
pub(crate) fn write_variant(variant: &dyn std::fmt::Debug, text: &mut String) {
    format!("{variant:?}").to_lowercase().write(text);
}
