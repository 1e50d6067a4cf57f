//! Reads a model's JSON, so that errors name their line in it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde_json::value::RawValue;

use super::json::{JsonFormat, check_field, saturate};
use crate::{
    ComponentEntry, Diagnostic, EventEntry, GraphEntry, Location, Model, ModelFile, WindowEntry,
    limits,
};

const FORMAT: JsonFormat = JsonFormat {
    format: ModelFile::FORMAT,
    fix: r#"a model is an object such as {"root": "Main", "events": [{"id": "ok", "component": "Main", "kind": "termination"}]}"#,
};

type Fields<'a> = BTreeMap<String, &'a RawValue>;

impl Model {
    /// Reads and checks the JSON of a [`ModelFile`].
    ///
    /// An event, window or component that names no place in the source gets its line in `file`.
    ///
    /// # Errors
    ///
    /// If the text is not in the format, and those of [`Model::new`].
    pub fn from_json(file: &str, text: &str) -> Result<Self, Vec<Diagnostic>> {
        if text.len() > limits::MODEL_JSON_BYTES {
            let message = format!(
                "the model is larger than the limit of {} MiB",
                limits::MODEL_JSON_BYTES >> 20
            );
            return Err(vec![
                Diagnostic::error(message, "check the path, or split the model")
                    .at(Location::new(file, 1)),
            ]);
        }
        let source = Source {
            file,
            text,
            line_starts: text
                .match_indices('\n')
                .map(|(offset, _)| offset + 1)
                .collect(),
        };
        let (model, root) = source.read().map_err(|error| vec![error])?;
        let place = |error: Diagnostic| Diagnostic {
            location: error.location.or_else(|| Some(root.clone())),
            ..error
        };
        Self::new(model).map_err(|errors| errors.into_iter().map(place).collect())
    }
}

struct Source<'a> {
    file: &'a str,
    text: &'a str,
    line_starts: Vec<usize>,
}

impl<'a> Source<'a> {
    /// The model, and the place for errors that concern all of it.
    fn read(&self) -> Result<(ModelFile, Location), Diagnostic> {
        let mut model: ModelFile = FORMAT.parse(self.file, 1, self.text)?;
        ModelFile::FORMAT
            .check(model.version)
            .map_err(|error| Diagnostic::from(error).at(Location::new(self.file, 1)))?;
        let fields = self.fields(self.text, &field_names::<ModelFile>())?;
        if let Some(graph) = fields.get("graph").filter(|_| model.graph.is_some()) {
            self.fields(graph.get(), &field_names::<GraphEntry>())?;
        }
        for (event, place) in model
            .events
            .iter_mut()
            .zip(self.entries::<EventEntry>(fields.get("events"))?)
        {
            if event.locations.is_empty() {
                event.locations.push(place);
            }
        }
        for (window, place) in model
            .windows
            .iter_mut()
            .zip(self.entries::<WindowEntry>(fields.get("windows"))?)
        {
            window.location.get_or_insert(place);
        }
        for (component, place) in model
            .components
            .iter_mut()
            .zip(self.entries::<ComponentEntry>(fields.get("components"))?)
        {
            component.location.get_or_insert(place);
        }
        Ok((
            model,
            self.place(fields.get("root").map_or(self.text, |root| root.get())),
        ))
    }

    /// Checks the fields of each entry of a list, and gives its place.
    fn entries<T: JsonSchema>(
        &self,
        list: Option<&&'a RawValue>,
    ) -> Result<Vec<Location>, Diagnostic> {
        let Some(list) = list else {
            return Ok(Vec::new());
        };
        let entries: Vec<&RawValue> =
            FORMAT.parse(self.file, self.place(list.get()).line, list.get())?;
        let known = field_names::<T>();
        entries
            .iter()
            .map(|entry| {
                self.fields(entry.get(), &known)
                    .map(|_| self.place(entry.get()))
            })
            .collect()
    }

    fn fields(&self, object: &'a str, known: &[String]) -> Result<Fields<'a>, Diagnostic> {
        let fields: Fields = FORMAT.parse(self.file, self.place(object).line, object)?;
        let known: Vec<_> = known.iter().map(String::as_str).collect();
        for (field, value) in &fields {
            check_field(field, &known).map_err(|error| error.at(self.place(value.get())))?;
        }
        Ok(fields)
    }

    /// Where a slice of the text begins.
    fn place(&self, part: &str) -> Location {
        let offset = part.as_ptr().addr() - self.text.as_ptr().addr();
        Location::new(
            self.file,
            saturate(1 + self.line_starts.partition_point(|&start| start <= offset)),
        )
    }
}

fn field_names<T: JsonSchema>() -> Vec<String> {
    let schema = schemars::schema_for!(T);
    schema
        .get("properties")
        .and_then(|properties| properties.as_object())
        .map(|properties| properties.keys().cloned().collect())
        .unwrap_or_default()
}
