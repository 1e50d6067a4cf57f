//! One thread's recorder: gathers the firings of a pass, and decides which ran inside others.

use std::any::Any;
use std::collections::BTreeMap;
use std::mem;

use super::accessors::PassEnd;
use super::gestures::{Fired, Gestures};
use super::menus::Menus;
use super::recording::Recordings;
use super::screens::Screens;
use super::site::{Firing, Site};
use super::{routine, trace};
use crate::driver::{Drawn, Occurrence, Origin, Performed, Widget};

pub(crate) struct Recorder {
    recordings: Recordings,
    gestures: Gestures,
    menus: Menus,
    screens: Screens,
    /// Which egui context the recording is of.
    context: Option<u64>,
    pass: Option<Pass>,
    pending: Vec<Fired>,
    /// The pending event that handlers are now part of.
    outer: Option<Outer>,
    /// The handlers that are running.
    depth: usize,
    /// The `event!` expressions that are being evaluated.
    marks: usize,
    uses: Vec<u64>,
    foreign: Vec<u64>,
    /// The last value of each site's `label`.
    labels: BTreeMap<u64, String>,
    /// The dismissals of the windows that are being shown, and were open before.
    open_windows: Vec<u64>,
    watch: Option<Watch>,
    /// The test passes if the thread ends in the middle of it.
    may_exit: bool,
}

struct Pass {
    /// Held only during the pass, so that it lives no longer than it would have.
    context: Box<dyn Any>,
    /// Known where no hook began the pass, and so none may end it.
    number: Option<u64>,
}

#[derive(Clone, Copy)]
struct Outer {
    index: usize,
    lasts: Lasts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Lasts {
    /// Until the handler returns.
    Call,
    /// The rest of the pass: the body of the `if`, and any queue that is drained later.
    Pass,
    /// A side effect must not swallow what the gesture behind it goes on to do.
    UntilNextWidget,
}

/// What a driver of the application is shown.
#[derive(Default)]
struct Watch {
    drawing: Vec<Drawn>,
    drawn: Vec<Drawn>,
    performed: Vec<Performed>,
}

impl Recorder {
    pub(super) fn new() -> Self {
        Self {
            recordings: Recordings::of_this_thread(),
            gestures: Gestures::default(),
            menus: Menus::default(),
            screens: Screens::default(),
            context: None,
            pass: None,
            pending: Vec::new(),
            outer: None,
            depth: 0,
            marks: 0,
            uses: Vec::new(),
            foreign: Vec::new(),
            labels: BTreeMap::new(),
            open_windows: Vec::new(),
            watch: None,
            may_exit: false,
        }
    }

    /// Whether the open pass is of this context, and has this number or, without one, a hook.
    pub(super) fn is_in_pass(
        &self,
        is_context: &dyn Fn(&dyn Any) -> bool,
        number: Option<u64>,
    ) -> bool {
        (self.pass.as_ref()).is_some_and(|pass| pass.number == number && is_context(&*pass.context))
    }

    pub(super) fn begin_pass(&mut self, context: Box<dyn Any>, identity: u64, number: Option<u64>) {
        // A hooked pass that is still open is that of a parent viewport, or it panicked.
        if self.pass.as_ref().is_some_and(|pass| pass.number.is_some()) {
            self.end_pass(&PassEnd::default());
        }
        if self
            .context
            .replace(identity)
            .is_some_and(|old| old != identity)
        {
            self.new_recording();
        }
        self.pass = Some(Pass { context, number });
        self.screens.leave_routine();
        if number.is_none() && self.watch.is_none() && !cfg!(feature = "pictures") {
            self.screens.join_routine();
        }
        #[cfg(feature = "pictures")]
        super::pictures::begin_pass();
    }

    /// Whether the end of this pass depends on the input.
    pub(super) fn needs_input(&self) -> bool {
        !self.pending.is_empty() || self.gestures.any_ongoing()
    }

    pub(super) fn end_pass(&mut self, end: &PassEnd) {
        if self.pass.take().is_none() {
            return;
        }
        let quiet = self.depth > 0 || !self.commit(Some(end));
        self.screens.end_pass(end.modal, quiet);
        if let Some(watch) = &mut self.watch {
            watch.drawn = mem::take(&mut watch.drawing);
        }
    }

    pub(super) fn draw(&mut self, site: &'static Site, widget: Widget) {
        #[cfg(feature = "pictures")]
        super::pictures::drawn(Drawn {
            site: site.key,
            uses: self.uses.clone(),
            widget,
        });
        self.screens.draw(site.key);
        if let Some(Outer {
            lasts: Lasts::UntilNextWidget,
            ..
        }) = self.outer
            && self.depth == 0
        {
            self.outer = None;
        }
        if let Some(watch) = &mut self.watch {
            watch.drawing.push(Drawn {
                site: site.key,
                uses: self.uses.clone(),
                widget,
            });
        }
    }

    pub(super) fn saw_context(&mut self) {
        self.screens.draw(routine::FRAME);
    }

    /// A widget's gesture was made, or a condition held.
    pub(super) fn fire_widget(&mut self, site: &'static Site, widget: Option<Widget>) {
        let fired = self.fired(site, widget);
        if self.depth > 0 {
            return self.absorb(fired);
        }
        // A helper's widget, whose response its caller reads too, is still one gesture.
        let same_gesture = |other: &&mut Fired| other.is_same_gesture(&fired);
        if let Some(first) = self.pending.iter_mut().find(same_gesture) {
            return first.absorb([fired.occurrence]);
        }
        let is_side_effect = site.firing == Firing::Focus || self.gestures.is_ongoing(&fired);
        let index = self.push_once(fired);
        if site.firing != Firing::Dismiss && self.pass.is_some() {
            let lasts = if is_side_effect {
                self.screens.leave_routine();
                Lasts::UntilNextWidget
            } else {
                Lasts::Pass
            };
            self.outer = Some(Outer { index, lasts });
        }
        self.commit_outside_passes();
    }

    pub(super) fn menu(&mut self, site: &'static Site, button: Widget, clicked: bool, open: bool) {
        if open {
            // A menu's closure has run by now. A sibling submenu has its button in the same layer.
            for fired in &mut self.pending {
                if fired
                    .widget
                    .is_some_and(|item| item.foreground && item.layer != button.layer)
                {
                    fired.menu.get_or_insert(site.key);
                }
            }
        }
        if self.menus.fires((site.key, button.id), clicked, open) {
            let fired = self.fired(site, Some(button));
            if self.depth > 0 {
                self.absorb(fired);
            } else {
                self.push_once(fired);
            }
        }
    }

    /// A handler begins. It is a new event only if `site` is given and no other event is running.
    pub(super) fn enter(&mut self, site: Option<&'static Site>) {
        if let Some(site) = site {
            let fired = self.fired(site, None);
            if self.depth > 0 || self.outer.is_some() {
                self.absorb(fired);
            } else {
                self.outer = Some(Outer {
                    index: self.pending.len(),
                    lasts: Lasts::Call,
                });
                self.pending.push(fired);
            }
        }
        self.depth += 1;
    }

    /// The code that a key or a condition triggers begins.
    pub(super) fn trigger(&mut self, site: &'static Site) {
        if self.pass.is_none() {
            return self.enter(Some(site));
        }
        self.fire_widget(site, None);
        self.enter(None);
    }

    pub(super) fn label(&mut self, site: &'static Site, label: String) {
        self.labels.insert(site.key, label);
    }

    /// Notes whether a window is open, and says whether it was.
    pub(super) fn lend(&mut self, site: &'static Site, is_open: bool) -> bool {
        let was_open = self.open_windows.contains(&site.key);
        self.open_windows.retain(|&key| key != site.key);
        self.open_windows.extend(is_open.then_some(site.key));
        was_open
    }

    pub(super) fn leave(&mut self) {
        self.depth = self.depth.saturating_sub(1);
        if self.depth == 0 {
            self.outer.take_if(|outer| outer.lasts == Lasts::Call);
            self.commit_outside_passes();
        }
    }

    /// Holds back what fires from here on, since it may turn out to be inside a statement.
    pub(super) fn mark(&mut self) -> usize {
        self.marks += 1;
        self.pending.len()
    }

    /// What `event!` evaluated since the mark was a statement, which is an event like a handler.
    pub(super) fn statement(&mut self, site: &'static Site, mark: Option<usize>) {
        let inner = self
            .pending
            .split_off(mark.unwrap_or(usize::MAX).min(self.pending.len()));
        self.outer
            .take_if(|outer| outer.index >= self.pending.len());
        self.enter(Some(site));
        inner.into_iter().for_each(|fired| self.absorb(fired));
        self.leave();
    }

    pub(super) fn unmark(&mut self) {
        self.marks = self.marks.saturating_sub(1);
        self.commit_outside_passes();
    }

    pub(super) fn begin_use(&mut self, site: &'static Site) {
        self.uses.push(site.key);
    }

    pub(super) fn end_use(&mut self) {
        self.uses.pop();
    }

    pub(super) fn foreign(&mut self, site: &'static Site) {
        if !self.foreign.contains(&site.key) {
            self.foreign.push(site.key);
            trace::append(format_args!(r#"{{"foreign":{}}}"#, site.key));
        }
    }

    pub(crate) fn new_recording(&mut self) {
        self.commit(None);
        if let Some(recording) = self.recordings.current() {
            self.screens.write(recording);
        }
        self.recordings.end();
        self.gestures = Gestures::default();
        self.menus = Menus::default();
    }

    pub(crate) fn begin_test(&mut self, name: &str, origin: Origin) {
        self.new_recording();
        self.recordings.begin_test(name, origin);
    }

    pub(crate) fn begin_rehearsal(&mut self) {
        self.new_recording();
        self.recordings.begin_rehearsal();
    }

    pub(crate) fn allow_exit(&mut self) {
        self.may_exit = true;
    }

    pub(crate) fn end_test(&mut self, passed: bool) {
        self.new_recording();
        // A panic leaves its pass open.
        self.end_pass(&PassEnd::default());
        self.recordings.end_test(passed);
        self.may_exit = false;
    }

    pub(crate) fn watch(&mut self) {
        self.watch = Some(Watch::default());
    }

    pub(crate) fn drawn(&self) -> Vec<Drawn> {
        self.watch
            .as_ref()
            .map(|watch| watch.drawn.clone())
            .unwrap_or_default()
    }

    pub(crate) fn take_performed(&mut self) -> Vec<Performed> {
        self.watch
            .as_mut()
            .map(|watch| mem::take(&mut watch.performed))
            .unwrap_or_default()
    }

    pub(super) fn occurrence(&self, site: &'static Site) -> Occurrence {
        Occurrence {
            site: site.key,
            label: self.labels.get(&site.key).cloned(),
            uses: self.uses.clone(),
        }
    }

    fn fired(&self, site: &'static Site, widget: Option<Widget>) -> Fired {
        Fired {
            site,
            occurrence: self.occurrence(site),
            widget,
            menu: None,
            inside: Vec::new(),
            replaces: false,
        }
    }

    /// Reading the same gesture twice in a pass does not make it two.
    fn push_once(&mut self, fired: Fired) -> usize {
        let same = |other: &Fired| {
            other.occurrence == fired.occurrence && other.widget_id() == fired.widget_id()
        };
        self.pending.iter().position(same).unwrap_or_else(|| {
            self.pending.push(fired);
            self.pending.len() - 1
        })
    }

    fn absorb(&mut self, inner: Fired) {
        if let Some(outer) = self
            .outer
            .and_then(|outer| self.pending.get_mut(outer.index))
        {
            outer.absorb([inner.occurrence].into_iter().chain(inner.inside));
        }
    }

    fn commit_outside_passes(&mut self) {
        if self.pass.is_none() && self.depth == 0 && self.marks == 0 && !self.pending.is_empty() {
            self.commit(None);
        }
    }

    /// Writes the gestures that began, and says whether there were any.
    fn commit(&mut self, end: Option<&PassEnd>) -> bool {
        self.outer = None;
        if !self.needs_input() {
            return false;
        }
        let begun = self.gestures.settle(mem::take(&mut self.pending), end);
        let any = !begun.is_empty();
        for mut fired in begun {
            if fired.occurrence.label.is_none() {
                fired.occurrence.label = end.and_then(PassEnd::only_label);
            }
            if let Some(recording) = self.recordings.current() {
                self.screens.write(recording);
            }
            self.recordings
                .write_step(&fired, end.and_then(|end| end.modal));
            self.screens.watch();
            #[cfg(feature = "pictures")]
            if fired.widget.is_none() && fired.site.firing == Firing::Once {
                super::pictures::handled(&fired.occurrence);
            }
            if let Some(watch) = &mut self.watch {
                watch.performed.push(Performed {
                    event: fired.occurrence,
                    widget: fired.widget,
                    replaces: fired.replaces,
                });
            }
        }
        any
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        // Dropping egui's context could reach thread-locals that are already gone.
        mem::forget(self.pass.take());
        self.new_recording();
        if self.may_exit {
            self.recordings.end_test(true);
        }
        trace::flush();
    }
}
