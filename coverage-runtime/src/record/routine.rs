//! The quick way through a pass that draws the same sites as the one before it.
//!
//! Tests are built unoptimised, and between two widgets egui pushes our code out of the caches.
//! So a probe costs as much as the functions that it calls, and an idle one must not reach the
//! recorder.

use std::cell::Cell;

/// The sites of a pass beyond this many go to the recorder.
const CAPACITY: usize = 2048;
/// No site has this key.
const END: u64 = 0;
/// Stands among the sites for a look at the context.
pub(super) const FRAME: u64 = 1;

struct Routine {
    sites: [Cell<u64>; CAPACITY + 1],
    /// The index of the site that is due, or `CAPACITY` if none is.
    next: Cell<usize>,
    /// A [`bit`] for each menu that the recorder must see closed.
    busy_menus: Cell<u64>,
}

thread_local! {
    static ROUTINE: Routine = const {
        Routine {
            sites: [const { Cell::new(END) }; CAPACITY + 1],
            next: Cell::new(CAPACITY),
            busy_menus: Cell::new(0),
        }
    };
}

/// Sets the sites that later passes are expected to draw, in order.
pub(super) fn learn(sites: &[u64]) {
    let expected = sites.iter().copied().take(CAPACITY - 1).chain([END]);
    ROUTINE
        .with(|routine| (routine.sites.iter().zip(expected)).for_each(|(to, site)| to.set(site)));
}

/// Expects the first site.
pub(super) fn start() {
    ROUTINE.with(|routine| routine.next.set(0));
}

/// Says whether this site is due, and if so expects the next.
#[inline(never)]
pub(super) fn follows(site: u64) -> bool {
    ROUTINE.with(|routine| routine.follows(site))
}

/// Like [`follows`], for the button of a closed menu.
#[inline(never)]
pub(super) fn follows_closed(menu: u64) -> bool {
    ROUTINE.with(|routine| routine.busy_menus.get() & bit(menu) == 0 && routine.follows(menu))
}

/// Sets the menus whose closing is news.
pub(super) fn await_menus(menus: impl Iterator<Item = u64>) {
    let bits = menus.fold(0, |bits, menu| bits | bit(menu));
    ROUTINE.with(|routine| routine.busy_menus.set(bits));
}

/// Expects nothing more, and says how many sites followed, unless it had stopped already.
pub(super) fn stop() -> Option<usize> {
    match ROUTINE.with(|routine| routine.next.replace(CAPACITY)) {
        CAPACITY => None,
        followed => Some(followed),
    }
}

impl Routine {
    #[inline(always)]
    fn follows(&self, site: u64) -> bool {
        let next = self.next.get();
        let is_due = self.sites[next].get() == site;
        if is_due {
            self.next.set(next + 1);
        }
        is_due
    }
}

/// Menus may share a bit, which only costs time.
#[inline(always)]
fn bit(menu: u64) -> u64 {
    1 << (menu % 64)
}
