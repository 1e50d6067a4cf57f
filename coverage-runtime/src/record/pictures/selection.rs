//! Decides which layers of which passes are worth a picture.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::accessors::{PassState, PictureAccessors};
use super::file::{self, Outline};
use crate::driver::{Drawn, Occurrence, Placed};

/// Enough around a menu or dialog to show its shadow and where it stands, in points.
const MARGIN: f32 = 36.0;
/// An application that always animates is at rest once egui's own fades must have ended.
const REST_SECONDS: f64 = 0.25;
/// Bounds the work where an application makes new windows without end.
const MOST_PICTURES: usize = 500;

static TAKEN: Mutex<Taken> = Mutex::new(Taken {
    most_sites: BTreeMap::new(),
    widgets: BTreeSet::new(),
    clicks: BTreeSet::new(),
    pictures: 0,
});

/// What this process has pictures of.
struct Taken {
    /// For each site in a layer, the most sites that a picture shows along with it.
    most_sites: BTreeMap<u64, usize>,
    widgets: BTreeSet<u64>,
    clicks: BTreeSet<u64>,
    pictures: usize,
}

#[derive(Default)]
pub(super) struct Selector {
    pub(super) drawn: Vec<Drawn>,
    pub(super) handled: Vec<Occurrence>,
    /// Since when each layer of the last pass has had its layout.
    unchanged_since: BTreeMap<u64, f64>,
}

impl Selector {
    pub(super) fn begin_pass(&mut self) {
        self.drawn.clear();
        self.handled.clear();
    }

    pub(super) fn end_pass<C>(&mut self, accessors: &PictureAccessors<C>, context: &C) {
        let mut layers = BTreeMap::<u64, Vec<&Drawn>>::new();
        for drawn in &self.drawn {
            layers.entry(drawn.widget.layer).or_default().push(drawn);
        }
        let earlier = mem::take(&mut self.unchanged_since);
        let lacks_any = layers.values().any(|all| taken().lacks(&sites(all)));
        if !lacks_any && self.handled.is_empty() {
            return;
        }

        let state = (accessors.state)(context);
        let placed: BTreeMap<_, _> = state
            .widgets
            .iter()
            .map(|one| (one.widget.id, one))
            .collect();
        for (&layer, drawn) in &mut layers {
            drawn.retain(|one| placed.contains_key(&one.widget.id));
            let layout = layout(drawn);
            let since = earlier.get(&layout).copied().unwrap_or(state.time);
            self.unchanged_since.insert(layout, since);
            let at_rest = !state.animating || state.time - since >= REST_SECONDS;
            let sites = sites(drawn);
            if at_rest && !state.transient && taken().claim(&sites) {
                take_picture(accessors, context, &state, layer, drawn, digest(&sites));
            }
        }

        // Only a click says which widget stands for a handler.
        if let ([event], Some(&clicked)) = (
            self.handled.as_slice(),
            state.clicked.and_then(|id| placed.get(&id)),
        ) {
            let name = digest((clicked.widget.id, event.site, &event.label, &event.uses));
            if taken().claim_click(name) {
                let screen = screen(&state, clicked.widget.layer);
                file::store_click(name, screen, clicked, event);
                if !taken().widgets.contains(&clicked.widget.id) {
                    let drawn = layers.remove(&clicked.widget.layer).unwrap_or_default();
                    take_picture(
                        accessors,
                        context,
                        &state,
                        clicked.widget.layer,
                        &drawn,
                        screen,
                    );
                }
            }
        }
    }
}

impl Taken {
    fn lacks(&self, sites: &BTreeSet<u64>) -> bool {
        let is_better = |site| self.most_sites.get(site).is_none_or(|&n| n < sites.len());
        self.pictures < MOST_PICTURES && sites.iter().any(is_better)
    }

    /// Says whether a picture of these sites is wanted, and if so counts it as taken.
    fn claim(&mut self, sites: &BTreeSet<u64>) -> bool {
        let wanted = self.lacks(sites);
        if wanted {
            for &site in sites {
                let most_sites = self.most_sites.entry(site).or_default();
                *most_sites = sites.len().max(*most_sites);
            }
        }
        wanted
    }

    fn claim_click(&mut self, name: u64) -> bool {
        self.pictures < MOST_PICTURES && self.clicks.insert(name)
    }
}

/// Stores a picture, unless another process has stored one of that name.
fn take_picture<C>(
    accessors: &PictureAccessors<C>,
    context: &C,
    state: &PassState,
    layer: u64,
    drawn: &[&Drawn],
    name: u64,
) {
    {
        let mut taken = taken();
        taken.pictures += 1;
        taken
            .widgets
            .extend(clickable(state, layer).map(|it| it.widget.id));
    }
    if !file::wants_picture(name) {
        return;
    }
    // Few tests tessellate, so its debug assertions may find what no test would fail on.
    let paint = AssertUnwindSafe(|| (accessors.capture)(context, layer, MARGIN));
    let Ok(Some(capture)) = panic::catch_unwind(paint) else {
        return;
    };
    let annotated = drawn.iter().filter_map(|&drawn| {
        let placed = state
            .widgets
            .iter()
            .find(|it| it.widget.id == drawn.widget.id)?;
        // A response may span several of egui's widgets, as a slider's does.
        let (whole, own, in_view) = (drawn.widget.rect, placed.widget.rect, placed.in_view);
        let is_clipped =
            (0..2).any(|axis| in_view[axis] > own[axis] || in_view[axis + 2] < own[axis + 2]);
        Some(Outline {
            id: placed.widget.id,
            rect: if is_clipped { placed.in_view } else { whole },
            site: Some(drawn),
        })
    });
    let others = clickable(state, layer).map(|placed| Outline {
        id: placed.widget.id,
        rect: placed.in_view,
        site: None,
    });
    let screen = screen(state, layer);
    file::store_picture(name, screen, &capture, annotated.chain(others));
}

fn clickable(state: &PassState, layer: u64) -> impl Iterator<Item = &Placed> {
    let widgets = state.widgets.iter();
    widgets.filter(move |it| it.widget.layer == layer && it.clicks)
}

/// Names what a layer shows, whatever the size of the window.
fn screen(state: &PassState, layer: u64) -> u64 {
    digest(Vec::from_iter(
        clickable(state, layer).map(|it| it.widget.id),
    ))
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

fn taken() -> MutexGuard<'static, Taken> {
    TAKEN.lock().unwrap_or_else(PoisonError::into_inner)
}
