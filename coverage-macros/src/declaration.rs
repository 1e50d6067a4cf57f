//! A site as the JSON of `eventcov_model::annotations::Declaration`.
//!
//! It is written by hand, so that applications need not compile serde for it.

use std::fmt::{Display, Write};

use eventcov_syntax::{Event, Role, Site};

/// Names a site in traces: FNV-1a, which unlike std's hashers is the same in every compiler.
pub(crate) fn key(json: &str) -> u64 {
    let package = std::env::var("CARGO_PKG_NAME").unwrap_or_default();
    let bytes = package.bytes().chain(json.bytes());
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
    })
}

pub(crate) fn json(site: &Site, parent: Option<u64>) -> String {
    let at = site.span.unwrap();
    // Tokens that a `macro_rules!` put together may come from anywhere.
    let line_of = |span: proc_macro::Span| {
        if span.file() == at.file() {
            span.line()
        } else {
            at.line()
        }
    };
    let first = line_of(site.extent.0.unwrap()).min(at.line());
    let last = line_of(site.extent.1.unwrap().end()).max(at.line());
    let triggers = (site.triggers.iter())
        .map(|(first, last)| (line_of(first.unwrap()), line_of(last.unwrap().end())))
        .filter(|&(start, end)| start <= end && (start < first || last < end))
        .map(|(start, end)| format!("[{start},{end}]"));
    let place = Object::default()
        .text("component", site.place.component.as_ref())
        .text("part", site.place.part.as_ref())
        .list("within", site.place.within.iter().map(|name| quoted(name)))
        .optional("parent", parent);
    Object::default()
        .text("file", Some(at.file()))
        .value("line", at.line())
        .value("column", at.column())
        .value("lines", format_args!("[{first},{last}]"))
        .list("triggers", triggers)
        .text("function", site.function.as_ref())
        .value("place", place)
        .value("role", role(&site.role))
        .to_string()
}

fn role(role: &Role) -> String {
    let fields = Object::default();
    let (name, fields) = match role {
        Role::Dismiss => return quoted("dismiss"),
        Role::Forwards => return quoted("forwards"),
        Role::Event(declared) => ("event", event(declared)),
        Role::Component { unprompted } => ("component", fields.flag("unprompted", *unprompted)),
        Role::Window {
            name,
            open_at_start,
        } => (
            "window",
            fields
                .text("name", Some(name))
                .flag("open_at_start", *open_at_start),
        ),
        Role::Uses { part, name } => (
            "uses",
            fields.text("part", Some(part)).text("name", Some(name)),
        ),
        Role::Skip { name, reason } => (
            "skip",
            fields.text("name", Some(name)).text("reason", Some(reason)),
        ),
        Role::Unscoped { container, title } => (
            "unscoped",
            fields
                .text("container", Some(container))
                .text("title", title.as_ref()),
        ),
    };
    Object::default().value(name, fields).to_string()
}

fn event(event: &Event) -> Object {
    let options = &event.options;
    let choices = options.each.iter().map(|choice| {
        Object::default()
            .text("label", Some(&choice.label))
            .text("name", Some(&choice.name))
    });
    Object::default()
        .text("name", Some(&event.name))
        .flag("named", options.name.is_some())
        .list(
            "distinctions",
            event.distinctions.iter().map(|name| quoted(name)),
        )
        .text("label", event.label.as_ref())
        .text("form", Some(format!("{:?}", event.form).to_lowercase()))
        .text("on", options.on.map(|gesture| gesture.name()))
        .flag("opens_menu", options.opens_menu)
        .text("shows", options.shows.as_ref())
        .flag("indirect", event.indirect)
        .flag("header", event.header)
        .flag("open_at_start", event.open_at_start)
        .text("opens", options.opens.as_ref())
        .flag("closes_dialog", options.closes_dialog)
        .flag("quits", options.quits)
        .flag("terminates", options.terminates)
        .flag("maybe", options.maybe)
        .flag("closes_window", options.closes_window)
        .flag("dismiss", options.dismiss)
        .text("shortcut", options.shortcut.as_ref())
        .list("each", choices)
        .flag("global", options.global)
        .text("was", options.was.as_ref())
}

/// A JSON object that leaves out members at their default.
#[derive(Default)]
struct Object(Vec<String>);

impl Object {
    fn value(mut self, name: &str, value: impl Display) -> Self {
        self.0.push(format!("\"{name}\":{value}"));
        self
    }

    fn optional(self, name: &str, value: Option<impl Display>) -> Self {
        match value {
            Some(value) => self.value(name, value),
            None => self,
        }
    }

    fn text(self, name: &str, text: Option<impl AsRef<str>>) -> Self {
        self.optional(name, text.map(|text| quoted(text.as_ref())))
    }

    fn flag(self, name: &str, is_set: bool) -> Self {
        self.optional(name, is_set.then_some(true))
    }

    fn list(self, name: &str, items: impl Iterator<Item: Display>) -> Self {
        let items: Vec<_> = items.map(|item| item.to_string()).collect();
        self.optional(
            name,
            (!items.is_empty()).then(|| format!("[{}]", items.join(","))),
        )
    }
}

impl Display for Object {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{{{}}}", self.0.join(","))
    }
}

fn quoted(text: &str) -> String {
    let mut json = String::from('"');
    for letter in text.chars() {
        match letter {
            '"' | '\\' => json.extend(['\\', letter]),
            '\0'..' ' => drop(write!(json, "\\u{:04x}", u32::from(letter))),
            _ => json.push(letter),
        }
    }
    json + "\""
}
