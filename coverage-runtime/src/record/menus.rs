//! When a menu's event fires. Submenus open on hover, so the click alone does not say.

/// The menus of a recording that are open, or were clicked and are about to.
#[derive(Default)]
pub(super) struct Menus(Vec<(MenuKey, State)>);

/// A site and a widget, since a loop draws many menus from one site.
type MenuKey = (u64, u64);

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    /// Some menus open a pass after their click.
    Clicked,
    Open,
    /// Open for one pass without a click. egui 0.31 reports a menu only in the pass that closes it.
    Glimpsed,
    /// The click that a user makes anyway belongs to the same gesture.
    OpenByHover,
}

impl Menus {
    /// Takes in a menu's state in one pass, and says whether that is its event.
    pub(super) fn fires(&mut self, key: MenuKey, clicked: bool, open: bool) -> bool {
        let index = self.0.iter().position(|(known, _)| *known == key);
        let before = index.map(|index| self.0.swap_remove(index).1);
        let (fires, after) = match (before, clicked, open) {
            (Some(State::OpenByHover), true, true) | (Some(State::Clicked), false, true) => {
                (false, Some(State::Open))
            }
            (_, true, true) => (true, Some(State::Open)),
            (None, true, false) => (true, Some(State::Clicked)),
            (Some(_), true, false) => (true, None),
            (None, false, true) => (false, Some(State::Glimpsed)),
            (Some(State::Glimpsed), false, true) => (true, Some(State::OpenByHover)),
            (Some(_), false, true) => (false, before),
            (_, false, false) => (false, None),
        };
        self.0.extend(after.map(|state| (key, state)));
        fires
    }
}
