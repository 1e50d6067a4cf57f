//! Chooses and paints one picture for each component, menu and window.

mod film;
mod outlines;
mod paint;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base64::Engine as _;
use eventcov_model::annotations::Assembly;
use eventcov_model::{EventId, Model};

use self::film::{Bounds, Click, Film};
use self::outlines::Outline;
use self::paint::Canvas;
use super::catalog::Catalog;
use super::data::{Finding, Image, Picture, Rect, Scope};
use crate::support::error::{Error, Result};
use crate::support::files;

/// A list's rows are one event, and a few of them make that clear.
const MOST_OUTLINES_OF_AN_EVENT: usize = 12;

/// What the test processes of some runs have stored.
#[derive(Default)]
pub(super) struct Roll {
    films: Vec<(PathBuf, Film)>,
    clicks: Vec<Click>,
    unreadable: Vec<Finding>,
}

/// Where one application's events are in each picture.
pub(super) struct Sightings<'a> {
    roll: &'a Roll,
    outlines: Vec<Vec<Outline>>,
}

/// The pictures that a report shows of one application.
#[derive(Default)]
pub(super) struct Album {
    pub(super) images: Vec<Image>,
    /// The files that could not be read or painted.
    pub(super) problems: Vec<Finding>,
    /// Why there are no images, if there are none.
    pub(super) note: &'static str,
}

impl Roll {
    /// Reads the pictures in these folders. One that cannot be read costs only itself.
    pub(super) fn read(folders: impl Iterator<Item = PathBuf>) -> Self {
        let mut roll = Self::default();
        // A run that took no pictures has no such folder.
        for path in folders.flat_map(|folder| files::entries(&folder).unwrap_or_default()) {
            if let Err(error) = roll.add(&path) {
                roll.unreadable.push(problem(&path, &error));
            }
        }
        roll
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("picture") => self.films.push((path.to_owned(), Film::read(path)?)),
            Some("click") => self.clicks.push(Click::read(path)?),
            _ => {}
        }
        Ok(())
    }

    /// Finds one application's events in the pictures.
    pub(super) fn sight(&self, assembly: &Assembly, model: &Model) -> Sightings<'_> {
        let films: Vec<_> = self.films.iter().map(|(_, film)| film).collect();
        Sightings {
            roll: self,
            outlines: outlines::find(&films, &self.clicks, assembly, model),
        }
    }
}

impl Sightings<'_> {
    /// The events in the order in which they are drawn, by the fullest pictures first.
    pub(super) fn drawing_order(&self) -> Vec<EventId> {
        let mut films: Vec<_> = self.outlines.iter().collect();
        films.sort_by_key(|outlines| Reverse(outlines.len()));
        films.into_iter().flatten().map(|it| it.event).collect()
    }

    /// Gives each scope the picture that shows the most of its events.
    pub(super) fn illustrate(&self, scopes: &mut [Scope], catalog: &Catalog<'_>) -> Album {
        let Self { roll, outlines } = self;
        let mut album = Album {
            problems: roll.unreadable.clone(),
            ..Album::default()
        };
        let mut painted = BTreeMap::new();
        for (index, scope) in scopes.iter_mut().enumerate() {
            let is_own =
                |outline: &&Outline| catalog.scope_of(catalog.position(outline.event)) == index;
            let mut candidates: Vec<_> = (outlines.iter().enumerate())
                .filter_map(|(film, all)| {
                    let own: BTreeSet<_> = all.iter().filter(is_own).map(|it| it.event).collect();
                    // A fuller picture is more likely to serve other scopes too.
                    (!own.is_empty()).then_some((own.len(), all.len(), film))
                })
                .collect();
            candidates.sort_unstable();
            scope.picture = candidates.into_iter().rev().find_map(|(.., chosen)| {
                let (path, film) = &roll.films[chosen];
                let image = painted
                    .entry(chosen)
                    .or_insert_with(|| album.add(path, film));
                Some(Picture {
                    image: (*image)?,
                    outlines: placed(outlines[chosen].iter().filter(is_own), film, catalog),
                })
            });
        }
        if album.images.is_empty() {
            album.note = "The run has no pictures. Tests take them under --html or --pictures.";
        }
        album
    }
}

impl Album {
    pub(super) fn empty(note: &'static str) -> Self {
        Self {
            note,
            ..Self::default()
        }
    }

    fn add(&mut self, path: &Path, film: &Film) -> Option<usize> {
        let Some((size, png)) = film.size().zip(Canvas::of(film).and_then(|it| it.to_png())) else {
            self.problems.push(problem(path, &film::damaged(path)));
            return None;
        };
        let encoded = base64::engine::general_purpose::STANDARD.encode(png);
        self.images.push(Image {
            url: format!("data:image/png;base64,{encoded}"),
            size: size.map(|pixels| pixels as f32 / film.pixels_per_point),
        });
        Some(self.images.len() - 1)
    }
}

/// In the image's points, and cut off at its edges.
fn placed<'a>(
    outlines: impl Iterator<Item = &'a Outline>,
    film: &Film,
    catalog: &Catalog<'_>,
) -> Vec<(usize, Rect)> {
    let view = film.pixel_view().map(|edge| edge / film.pixels_per_point);
    let in_view = |[left, top, right, bottom]: Bounds| {
        let [left, top] = [left.max(view[0]), top.max(view[1])];
        let [width, height] = [right.min(view[2]) - left, bottom.min(view[3]) - top];
        [
            left - view[0],
            top - view[1],
            width.max(0.0),
            height.max(0.0),
        ]
    };
    let mut counts = BTreeMap::<EventId, usize>::new();
    let few = outlines.filter(|outline| {
        let count = counts.entry(outline.event).or_default();
        *count += 1;
        *count <= MOST_OUTLINES_OF_AN_EVENT
    });
    few.map(|it| (catalog.position(it.event), in_view(it.rect)))
        .collect()
}

fn problem(path: &Path, error: &Error) -> Finding {
    let name = path.file_name().unwrap_or_default();
    Finding {
        title: name.to_string_lossy().into_owned(),
        detail: Some(error.cause.clone()),
        help: Some("Run the tests again with --html.".to_owned()),
        ..Finding::default()
    }
}
