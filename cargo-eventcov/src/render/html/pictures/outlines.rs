//! Finds the widget of each event in the pictures.

use std::collections::{BTreeSet, HashMap};

use eventcov_model::annotations::{Assembly, Form, Role};
use eventcov_model::{EventId, Model};
use eventcov_protocol::picture::{Bounds, Click, PicturedWidget};

use super::super::catalog;
use super::picture_file::PictureFile;

/// An event's widget in one picture.
#[derive(PartialEq)]
pub(super) struct Outline {
    pub(super) event: EventId,
    pub(super) rect: Bounds,
}

/// The outlines of each picture.
pub(super) fn find(
    pictures: &[&PictureFile],
    clicks: &[Click],
    assembly: &Assembly,
    model: &Model,
) -> Vec<Vec<Outline>> {
    let mut clicks_on = HashMap::<u64, Vec<&Click>>::new();
    for click in clicks.iter().filter(|click| !is_key(click, assembly)) {
        clicks_on.entry(click.id).or_default().push(click);
    }
    let events_of = |widget: &PicturedWidget, picture: &PictureFile| -> Vec<&str> {
        if let Some(site) = widget.site {
            // The text says which of a site's `each` this is.
            let mut labels = widget.texts.iter().map(|text| Some(&**text)).chain([None]);
            let event = labels.find_map(|label| assembly.event_of(site, label, &widget.uses));
            return event.into_iter().collect();
        }
        // An `Id` may be another widget's on another screen, but hardly in the same place.
        let clicks = clicks_on.get(&widget.id).into_iter().flatten();
        (clicks.filter(|click| click.screen == picture.head.screen || click.rect == widget.rect))
            .filter_map(|click| assembly.event_of(click.site, click.label.as_deref(), &click.uses))
            .collect()
    };
    let outlines_in = |picture: &&PictureFile| {
        let mut outlines = Vec::new();
        for widget in &picture.head.widgets {
            for event in events_of(widget, picture)
                .iter()
                .filter_map(|id| model.find_event(id))
            {
                let rect = widget.rect;
                if !outlines.contains(&Outline { event, rect }) {
                    outlines.push(Outline { event, rect });
                }
            }
        }
        outlines
    };
    let mut outlines: Vec<_> = pictures.iter().map(outlines_in).collect();
    let found: BTreeSet<_> = outlines.iter().flatten().map(|it| it.event).collect();
    for (picture, outlines) in pictures.iter().zip(&mut outlines) {
        add_by_label(picture, outlines, &found, model);
    }
    outlines
}

/// A key that is pressed during a click does not belong to the clicked widget.
fn is_key(click: &Click, assembly: &Assembly) -> bool {
    let role = assembly.site(click.site).map(|site| &site.declaration.role);
    matches!(role, Some(Role::Event(event)) if event.form == Form::Key)
}

/// No click shows where a handler is that never ran. If a picture of its scope has exactly one
/// spare widget with its name, that is taken to be it.
fn add_by_label(
    picture: &PictureFile,
    outlines: &mut Vec<Outline>,
    found: &BTreeSet<EventId>,
    model: &Model,
) {
    let words = |text: &str| {
        let text = text.trim_end_matches(['…', '.']).trim();
        text.to_lowercase().replace('_', " ")
    };
    let is_taken = |widget: &PicturedWidget| outlines.iter().any(|it| it.rect == widget.rect);
    let spare: Vec<_> = (picture.head.widgets.iter())
        .filter(|widget| widget.site.is_none() && !is_taken(widget))
        .filter_map(|widget| Some((words(widget.texts.first()?), widget.rect)))
        .collect();
    let scopes: BTreeSet<_> = outlines
        .iter()
        .map(|it| model.event(it.event).parent)
        .collect();
    let unfound = model.events().filter(|event| !found.contains(event));
    for event in unfound.filter(|&event| scopes.contains(&model.event(event).parent)) {
        let name = words(catalog::name(model, event));
        let mut namesakes = spare.iter().filter(|(text, _)| *text == name);
        if let (Some(&(_, rect)), None) = (namesakes.next(), namesakes.next()) {
            outlines.push(Outline { event, rect });
        }
    }
}
