//! `cargo eventcov list`.

use std::collections::BTreeMap;

use eventcov_model::{EventEntry, EventId, Flow, Kind};

use crate::analysis::{ModelArgs, only};
use crate::project::DeclaredApplication;
use crate::render::output::Destination;
use crate::render::text::style::{self, BOLD, FAINT, PARTIAL};
use crate::render::text::{Line, Page};
use crate::support::error::{Exit, Result};
use crate::support::wording::counted;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// The format of the list
    #[arg(long, value_name = "NAME", default_value = "text")]
    format: Format,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    model: ModelArgs,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Format {
    /// Each event with what it does and where it is
    Text,
    /// The model, as --model reads it
    Json,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    let (context, declared) = args.model.load()?;
    let target = args.destination.target(&context)?;
    match args.format {
        Format::Json => {
            let model = only(&declared, |declared| &declared.name)?.model(&context)?;
            let json = serde_json::to_string_pretty(model.file()).expect("a model is plain data");
            target.write(&(json + "\n"), false)?;
        }
        Format::Text => {
            let mut page = Page::default();
            for declared in &declared {
                let flow = Flow::new(declared.model(&context)?, &context.criteria)?;
                write(&mut page, declared, &flow);
            }
            target.write(&page.to_string(), true)?;
        }
    }
    Ok(Exit::Passed)
}

fn write(page: &mut Page, declared: &DeclaredApplication, flow: &Flow) {
    let file = flow.model().file();
    let mut components: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (id, event) in flow.model().events().zip(&file.events) {
        let order = (event.component != file.root, &event.component);
        components.entry(order).or_default().push((id, event));
    }
    page.heading(format!(
        "{}: {} in {}",
        declared.name,
        counted(file.events.len(), "event"),
        counted(components.len(), "component")
    ));
    let mut rows = Vec::new();
    for ((_, name), mut events) in components {
        // This puts a menu's choices under it.
        events.sort_by_key(|(_, event)| Vec::from_iter(event.id.split('.')));
        let title = Line::styled(BOLD, name).then(FAINT, format!(" ({})", events.len()));
        rows.extend([
            Default::default(),
            [title, Line::default(), Line::default()],
        ]);
        rows.extend(events.iter().map(|&(id, event)| {
            [
                Line::spaces(2).then_plain(&event.id),
                describe(id, event, flow),
                style::place(event.locations.first()),
            ]
        }));
    }
    page.list(0, rows);

    let skipped = declared
        .assembly()
        .map_or(&[][..], |assembly| assembly.skipped());
    if !skipped.is_empty() {
        page.heading(counted(skipped.len(), "skipped site"));
        let rows = skipped.iter().map(|site| {
            let place = style::place(Some(&site.location));
            [Line::plain(&site.id), Line::plain(&site.reason), place]
        });
        page.list(1, rows);
    }
}

/// What an event does beyond acting on the application, and whether it counts.
fn describe(id: EventId, event: &EventEntry, flow: &Flow) -> Line {
    let opened = event.opens.as_deref().unwrap_or_default();
    let effect = match event.kind {
        Kind::SystemInteraction => None,
        Kind::MenuOpen => Some("menu".to_owned()),
        Kind::UnrestrictedFocus => Some(format!("shows {opened}")),
        Kind::RestrictedFocus => Some(format!("opens {opened}")),
        Kind::Termination if event.component == flow.model().file().root => {
            Some("quits".to_owned())
        }
        Kind::Termination => Some("closes_dialog".to_owned()),
    };
    let flags = [
        (event.maybe, "maybe"),
        (event.closes_dialog, "closes_dialog"),
        (event.closes_window, "closes_window"),
        (event.dismiss, "dismiss"),
        (event.global, "global"),
    ];
    let flags = flags
        .into_iter()
        .filter(|(on, _)| *on)
        .map(|(_, flag)| flag.to_owned());
    let words = Vec::from_iter(
        effect
            .into_iter()
            .chain(flags)
            .chain(event.shortcut.clone()),
    );
    let line = Line::plain(words.join(", "));
    let space = if words.is_empty() { "" } else { " " };
    match flow.exclusion_of(&[id]) {
        Some(_) => line.then(PARTIAL, format!("{space}(excluded)")),
        None if flow.skips(id) => line.then(PARTIAL, " (menus skipped)"),
        None => line,
    }
}
