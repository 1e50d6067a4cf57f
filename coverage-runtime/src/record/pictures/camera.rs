//! Decides which layers of which passes are worth a picture.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::film::{self, Subject};
use super::lens::{Lens, Placed, Survey};
use crate::driver::{Drawn, Occurrence};

/// Enough around a menu or dialog to show its shadow and where it stands, in points.
const MARGIN: f32 = 36.0;
/// An application that always animates is at rest once egui's own fades must have ended.
const REST_SECONDS: f64 = 0.25;
/// Bounds the work where an application makes new windows without end.
const MOST_PICTURES: usize = 500;

static ALBUM: Mutex<Album> = Mutex::new(Album {
    company: BTreeMap::new(),
    widgets: BTreeSet::new(),
    clicks: BTreeSet::new(),
    pictures: 0,
});

/// What this process has pictures of.
struct Album {
    /// For each site in a layer, the most sites that a picture shows along with it.
    company: BTreeMap<u64, usize>,
    widgets: BTreeSet<u64>,
    clicks: BTreeSet<u64>,
    pictures: usize,
}

#[derive(Default)]
pub(super) struct Camera {
    pub(super) drawn: Vec<Drawn>,
    pub(super) handled: Vec<Occurrence>,
    /// Since when each layer of the last pass has had its layout.
    unchanged_since: BTreeMap<u64, f64>,
}

impl Camera {
    pub(super) fn begin_pass(&mut self) {
        self.drawn.clear();
        self.handled.clear();
    }

    pub(super) fn end_pass<C>(&mut self, lens: &Lens<C>, context: &C) {
        let mut layers = BTreeMap::<u64, Vec<&Drawn>>::new();
        for drawn in &self.drawn {
            layers.entry(drawn.widget.layer).or_default().push(drawn);
        }
        let earlier = mem::take(&mut self.unchanged_since);
        let lacks_any = layers.values().any(|all| album().lacks(&sites(all)));
        if !lacks_any && self.handled.is_empty() {
            return;
        }

        let survey = (lens.survey)(context);
        let placed: BTreeMap<_, _> = survey.widgets.iter().map(|one| (one.id, one)).collect();
        for (&layer, drawn) in &mut layers {
            drawn.retain(|one| placed.contains_key(&one.widget.id));
            let layout = layout(drawn);
            let since = earlier.get(&layout).copied().unwrap_or(survey.time);
            self.unchanged_since.insert(layout, since);
            let at_rest = !survey.animating || survey.time - since >= REST_SECONDS;
            let sites = sites(drawn);
            if at_rest && !survey.transient && album().claim(&sites) {
                shoot(lens, context, &survey, layer, drawn, digest(&sites));
            }
        }

        // Only a click says which widget stands for a handler.
        if let ([event], Some(&clicked)) = (
            self.handled.as_slice(),
            survey.clicked.and_then(|id| placed.get(&id)),
        ) {
            let name = digest((clicked.id, event.site, &event.label, &event.uses));
            if album().claim_click(name) {
                let screen = screen(&survey, clicked.layer);
                film::store_click(name, screen, clicked, event);
                if !album().widgets.contains(&clicked.id) {
                    let drawn = layers.remove(&clicked.layer).unwrap_or_default();
                    shoot(lens, context, &survey, clicked.layer, &drawn, screen);
                }
            }
        }
    }
}

impl Album {
    fn lacks(&self, sites: &BTreeSet<u64>) -> bool {
        let is_better = |site| self.company.get(site).is_none_or(|&n| n < sites.len());
        self.pictures < MOST_PICTURES && sites.iter().any(is_better)
    }

    /// Says whether a picture of these sites is wanted, and if so counts it as taken.
    fn claim(&mut self, sites: &BTreeSet<u64>) -> bool {
        let wanted = self.lacks(sites);
        if wanted {
            for &site in sites {
                let company = self.company.entry(site).or_default();
                *company = sites.len().max(*company);
            }
        }
        wanted
    }

    fn claim_click(&mut self, name: u64) -> bool {
        self.pictures < MOST_PICTURES && self.clicks.insert(name)
    }
}

/// Stores a picture, unless another process has stored one of that name.
fn shoot<C>(lens: &Lens<C>, context: &C, survey: &Survey, layer: u64, drawn: &[&Drawn], name: u64) {
    {
        let mut album = album();
        album.pictures += 1;
        album
            .widgets
            .extend(clickable(survey, layer).map(|it| it.id));
    }
    if !film::wants_picture(name) {
        return;
    }
    // Few tests tessellate, so its debug assertions may find what no test would fail on.
    let expose = AssertUnwindSafe(|| (lens.expose)(context, layer, MARGIN));
    let Ok(Some(exposure)) = panic::catch_unwind(expose) else {
        return;
    };
    let annotated = drawn.iter().filter_map(|&drawn| {
        let placed = survey.widgets.iter().find(|it| it.id == drawn.widget.id)?;
        // A response may span several of egui's widgets, as a slider's does.
        let whole = drawn.widget.rect;
        Some(Subject {
            id: placed.id,
            rect: if placed.clipped { placed.rect } else { whole },
            site: Some(drawn),
        })
    });
    let others = clickable(survey, layer).map(|placed| Subject {
        id: placed.id,
        rect: placed.rect,
        site: None,
    });
    let screen = screen(survey, layer);
    film::store_picture(name, screen, &exposure, annotated.chain(others));
}

fn clickable(survey: &Survey, layer: u64) -> impl Iterator<Item = &Placed> {
    let widgets = survey.widgets.iter();
    widgets.filter(move |widget| widget.layer == layer && widget.clickable)
}

/// Names what a layer shows, whatever the size of the window.
fn screen(survey: &Survey, layer: u64) -> u64 {
    digest(Vec::from_iter(clickable(survey, layer).map(|it| it.id)))
}

/// A loop's rows are one site, so a list that grows needs no new picture.
fn sites(drawn: &[&Drawn]) -> BTreeSet<u64> {
    let name = |one: &&Drawn| digest((one.widget.layer, one.site, &one.uses));
    drawn.iter().map(name).collect()
}

fn layout(drawn: &[&Drawn]) -> u64 {
    let place = |one: &&Drawn| (one.site, one.widget.rect.map(f32::to_bits));
    digest(drawn.iter().map(place).collect::<Vec<_>>())
}

/// The same in every process of a run.
fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

fn album() -> MutexGuard<'static, Album> {
    ALBUM.lock().unwrap_or_else(PoisonError::into_inner)
}
