//! Chooses and paints one picture for each component, menu and window.

mod outlines;
mod paint;
mod picture_file;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use base64::Engine as _;
use eventcov_model::annotations::Assembly;
use eventcov_model::{EventId, Model};
use eventcov_protocol::picture::{Bounds, Click};

use self::outlines::Outline;
use self::paint::Canvas;
use self::picture_file::PictureFile;
use super::catalog::Catalog;
use super::data::{Finding, Image, Picture, Rect, ScopeView};
use crate::support::error::{Error, Result};
use crate::support::files;

/// A list's rows are one event, and a few of them make that clear.
const MOST_OUTLINES_OF_AN_EVENT: usize = 12;

/// What the test processes of some runs have stored.
#[derive(Default)]
pub(super) struct StoredPictures {
    pictures: Vec<(PathBuf, PictureFile)>,
    clicks: Vec<Click>,
    unreadable: Vec<Finding>,
}

/// Where one application's events are in each picture.
pub(super) struct LocatedEvents<'a> {
    stored: &'a StoredPictures,
    outlines: Vec<Vec<Outline>>,
}

/// The pictures that a report shows of one application.
#[derive(Default)]
pub(super) struct ShownPictures {
    pub(super) images: Vec<Image>,
    /// The files that could not be read or painted.
    pub(super) problems: Vec<Finding>,
    /// Why there are no images, if there are none.
    pub(super) note: &'static str,
}

impl StoredPictures {
    /// Reads the pictures in these folders. One that cannot be read costs only itself.
    pub(super) fn read(folders: impl Iterator<Item = PathBuf>) -> Self {
        let mut stored = Self::default();
        // A run that took no pictures has no such folder.
        for path in folders.flat_map(|folder| files::entries(&folder).unwrap_or_default()) {
            if let Err(error) = stored.add(&path) {
                stored.unreadable.push(problem(&path, &error));
            }
        }
        stored
    }

    fn add(&mut self, path: &Path) -> Result<()> {
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("picture") => self
                .pictures
                .push((path.to_owned(), PictureFile::read(path)?)),
            Some("click") => self.clicks.push(picture_file::read_click(path)?),
            _ => {}
        }
        Ok(())
    }

    /// Finds one application's events in the pictures.
    pub(super) fn locate(&self, assembly: &Assembly, model: &Model) -> LocatedEvents<'_> {
        let pictures: Vec<_> = self.pictures.iter().map(|(_, picture)| picture).collect();
        LocatedEvents {
            stored: self,
            outlines: outlines::find(&pictures, &self.clicks, assembly, model),
        }
    }
}

impl LocatedEvents<'_> {
    /// The events in the order in which they are drawn, by the fullest pictures first.
    pub(super) fn drawing_order(&self) -> Vec<EventId> {
        let mut pictures: Vec<_> = self.outlines.iter().collect();
        pictures.sort_by_key(|outlines| Reverse(outlines.len()));
        pictures.into_iter().flatten().map(|it| it.event).collect()
    }

    /// Gives each scope the picture that shows the most of its events.
    pub(super) fn illustrate(
        &self,
        scopes: &mut [ScopeView],
        catalog: &Catalog<'_>,
    ) -> ShownPictures {
        let Self { stored, outlines } = self;
        let mut shown = ShownPictures {
            problems: stored.unreadable.clone(),
            ..ShownPictures::default()
        };
        let mut painted = BTreeMap::new();
        for (index, scope) in scopes.iter_mut().enumerate() {
            let is_own =
                |outline: &&Outline| catalog.scope_of(catalog.position(outline.event)) == index;
            let mut candidates: Vec<_> = (outlines.iter().enumerate())
                .filter_map(|(picture, all)| {
                    let own: BTreeSet<_> = all.iter().filter(is_own).map(|it| it.event).collect();
                    // A fuller picture is more likely to serve other scopes too.
                    (!own.is_empty()).then_some((own.len(), all.len(), picture))
                })
                .collect();
            candidates.sort_unstable();
            scope.picture = candidates.into_iter().rev().find_map(|(.., chosen)| {
                let (path, picture) = &stored.pictures[chosen];
                let image = painted
                    .entry(chosen)
                    .or_insert_with(|| shown.add(path, picture));
                Some(Picture {
                    image: (*image)?,
                    outlines: placed(outlines[chosen].iter().filter(is_own), picture, catalog),
                })
            });
        }
        if shown.images.is_empty() {
            shown.note = "The run has no pictures. Tests take them under --html or --pictures.";
        }
        shown
    }
}

impl ShownPictures {
    pub(super) fn empty(note: &'static str) -> Self {
        Self {
            note,
            ..Self::default()
        }
    }

    fn add(&mut self, path: &Path, picture: &PictureFile) -> Option<usize> {
        let Some((size, png)) = picture
            .size()
            .zip(Canvas::of(picture).and_then(|it| it.to_png()))
        else {
            self.problems
                .push(problem(path, &picture_file::damaged(path)));
            return None;
        };
        let encoded = base64::engine::general_purpose::STANDARD.encode(png);
        self.images.push(Image {
            url: format!("data:image/png;base64,{encoded}"),
            size: size.map(|pixels| pixels as f32 / picture.head.pixels_per_point),
        });
        Some(self.images.len() - 1)
    }
}

/// In the image's points, and cut off at its edges.
fn placed<'a>(
    outlines: impl Iterator<Item = &'a Outline>,
    picture: &PictureFile,
    catalog: &Catalog<'_>,
) -> Vec<(usize, Rect)> {
    let view = picture
        .pixel_view()
        .map(|edge| edge / picture.head.pixels_per_point);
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
