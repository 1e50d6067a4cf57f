//! The event-flow graphs (`.EFG`) and tests (`.tst`) of GUITAR, the framework of the papers' authors.

use std::path::Path;

use super::xml::Xml;
use crate::diagnostic::{brief, spelling_or};
use crate::{Diagnostic, EventEntry, GraphEntry, Kind, Model, ModelFile, Recording, limits};

/// The file knows no components, so all of its events get this one.
const COMPONENT: &str = "Main";

/// GUITAR misspells two of its types. The right spellings are read too.
const TYPES: [(&str, Kind); 7] = [
    ("SYSTEM INTERACTION", Kind::SystemInteraction),
    ("EXPAND", Kind::MenuOpen),
    ("TERMINAL", Kind::Termination),
    ("RESTRICED FOCUS", Kind::RestrictedFocus),
    ("RESTRICTED FOCUS", Kind::RestrictedFocus),
    ("UNRESTRICED FOCUS", Kind::UnrestrictedFocus),
    ("UNRESTRICTED FOCUS", Kind::UnrestrictedFocus),
];

impl Model {
    /// Reads a GUITAR event-flow graph. The application is named after `file`.
    ///
    /// # Errors
    ///
    /// If the text is damaged, or in GUITAR's older dialect.
    pub fn from_efg(file: &str, text: &str) -> Result<Self, Vec<Diagnostic>> {
        Self::new(read_graph(file, text).map_err(|error| vec![error])?)
    }
}

impl Recording {
    /// Reads a GUITAR test of `model`, and names it `test`. Its errors name `file`.
    ///
    /// # Errors
    ///
    /// If the text is damaged, or names an event that the model lacks.
    pub fn from_tst(model: &Model, test: &str, file: &str, text: &str) -> Result<Self, Diagnostic> {
        let mut xml = Xml::open(
            file,
            text,
            "TestCase",
            "name a `.tst` file that GUITAR wrote",
        )?;
        let mut events = Vec::new();
        xml.children(|xml, name| {
            if name != "Step" {
                return xml.skip();
            }
            let before = events.len();
            xml.children(|xml, name| {
                if name != "EventId" {
                    return xml.skip();
                }
                let id = xml.text()?;
                events.push(
                    model
                        .find_event(&id)
                        .ok_or_else(|| model.unknown_event(&id).at(xml.location()))?,
                );
                Ok(())
            })?;
            if events.len() == before + 1 {
                Ok(())
            } else {
                Err(xml.malformed("a `<Step>` must have one `<EventId>`"))
            }
        })?;
        xml.close()?;
        Ok(Self::new(test, events))
    }
}

/// The cells of one row of the matrix that are not 0.
struct Row {
    /// Each column, and whether the row's event is what shows the column's.
    followers: Vec<(usize, bool)>,
}

fn read_graph(file: &str, text: &str) -> Result<ModelFile, Diagnostic> {
    let mut xml = Xml::open(
        file,
        text,
        "EFG",
        "name an `.EFG` file that GUITAR wrote, or a JSON model",
    )?;
    let (mut events, mut rows, mut pairs) = (Vec::new(), Vec::new(), 0);
    xml.children(|xml, section| {
        xml.children(|xml, name| {
            match (section, name) {
                ("Events", "Event") => events.push(read_event(xml)?),
                ("EventGraph", "Row") => {
                    let row = read_row(xml, events.len())?;
                    pairs += row.followers.len();
                    rows.push(row);
                }
                _ => xml.skip()?,
            }
            let beyond = [
                ("events", events.len().max(rows.len()), limits::EVENTS),
                ("pairs", pairs, limits::GRAPH_PAIRS),
            ];
            match beyond.into_iter().find(|(_, size, limit)| size > limit) {
                Some((what, _, limit)) => Err(xml.error(
                    format!("the graph has more than {limit} {what}, which is the limit"),
                    "split it into several applications",
                )),
                None => Ok(()),
            }
        })
    })?;
    if rows.len() != events.len() {
        return Err(xml.malformed(format!(
            "the graph has {} events, but its matrix has {} rows",
            events.len(),
            rows.len()
        )));
    }
    xml.close()?;

    // GUITAR marks even the items of closed menus as initial. What another event shows is not.
    let (events, mut at_start): (Vec<_>, Vec<_>) = events.into_iter().unzip();
    let mut graph = GraphEntry::default();
    for (index, (event, row)) in events.iter().zip(&rows).enumerate() {
        for &(column, shows) in &row.followers {
            at_start[column] &= !shows || column == index;
        }
        graph.follows.insert(
            event.id.clone(),
            row.followers
                .iter()
                .map(|&(column, _)| events[column].id.clone())
                .collect(),
        );
    }
    graph.start = events
        .iter()
        .zip(at_start)
        .filter(|(_, at_start)| *at_start)
        .map(|(event, _)| event.id.clone())
        .collect();
    let name = Path::new(file)
        .file_stem()
        .map(|name| name.to_string_lossy().into_owned());
    Ok(ModelFile {
        name,
        events,
        graph: Some(graph),
        ..ModelFile::new(COMPONENT)
    })
}

/// An event, and whether it is marked as initial.
fn read_event(xml: &mut Xml) -> Result<(EventEntry, bool), Diagnostic> {
    let location = xml.location();
    let (mut id, mut label, mut kind, mut initial, mut older) = (None, None, None, None, false);
    xml.children(|xml, name| {
        match name {
            "EventId" => id = Some(xml.text()?),
            "Name" => label = Some(xml.text()?).filter(|label| !label.is_empty()),
            "Type" => kind = Some(read_choice(xml, name, &TYPES)?),
            "Initial" => {
                initial = Some(read_choice(
                    xml,
                    name,
                    &[("true", true), ("false", false), ("1", true), ("0", false)],
                )?)
            }
            _ => {
                older |= matches!(name, "Window" | "Component");
                xml.skip()?;
            }
        }
        Ok(())
    })?;
    if older && id.is_none() {
        let message = "this graph is in GUITAR's older dialect, whose events have a window, a component and an action, but no id, type or start";
        return Err(Diagnostic::error(
            message,
            "make the graph again with a GUITAR that writes `<EventId>`, `<Type>` and `<Initial>`",
        )
        .at(location));
    }
    let lacks = |element| {
        xml.malformed(format!("an `<Event>` has no `<{element}>`"))
            .at(location.clone())
    };
    let event = EventEntry::new(
        id.ok_or_else(|| lacks("EventId"))?,
        COMPONENT,
        kind.ok_or_else(|| lacks("Type"))?,
    );
    let initial = initial.ok_or_else(|| lacks("Initial"))?;
    Ok((
        EventEntry {
            label,
            locations: vec![location],
            ..event
        },
        initial,
    ))
}

fn read_row(xml: &mut Xml, events: usize) -> Result<Row, Diagnostic> {
    let location = xml.location();
    let (mut followers, mut columns) = (Vec::new(), 0);
    xml.children(|xml, name| {
        if name != "E" {
            return xml.skip();
        }
        let cell = read_choice(
            xml,
            name,
            &[("0", None), ("1", Some(false)), ("2", Some(true))],
        )?;
        followers.extend(
            cell.filter(|_| columns < events)
                .map(|shows| (columns, shows)),
        );
        columns += 1;
        Ok(())
    })?;
    if columns != events {
        return Err(xml
            .malformed(format!(
                "this row of the matrix has {columns} cells, but {events} events come before it"
            ))
            .at(location));
    }
    Ok(Row { followers })
}

/// Reads an element that must hold one of a few texts.
fn read_choice<T: Copy>(
    xml: &mut Xml,
    element: &str,
    choices: &[(&str, T)],
) -> Result<T, Diagnostic> {
    let text = xml.text()?;
    let chosen = choices
        .iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(&text));
    chosen.map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
        let fix = spelling_or(
            &text,
            names.iter().copied(),
            &format!("write one of: {}", names.join(", ")),
        );
        xml.error(format!("`<{element}>` cannot be `{}`", brief(&text)), &fix)
    })
}
