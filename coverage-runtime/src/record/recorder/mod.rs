//! One thread's recorder: gathers the firings of a pass, and decides which ran inside others.

mod passes;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use eventcov_protocol::trace::Record;

use super::causes::has_cause;
use super::fired::Fired;
use super::gestures::Gestures;
use super::inputs::Inputs;
use super::menus::Menus;
use super::pass::{Choice, Pass};
use super::recording::{Recording, Recordings};
use super::screens::Screens;
use super::site::{Cause, Firing, Meaning, Site};
use super::snapshot::{PassId, PassStart};
use super::trace;
use super::unowned::UnownedControls;
use crate::driver::{Drawn, Occurrence, Origin, Performed, Widget};

#[derive(Default)]
pub(crate) struct Recorder {
    recordings: Recordings,
    inputs: Inputs,
    gestures: Gestures,
    menus: Menus,
    screens: Screens,
    unowned_controls: UnownedControls,
    /// Which egui context the recording is of.
    context: Option<u64>,
    /// The recordings of the contexts that were drawn before it, which a test may go back to.
    paused: Vec<Paused>,
    /// The passes that have begun. An immediate viewport's lies inside its parent's.
    passes: Vec<Pass>,
    passes_begun: u64,
    /// The last input that was read, and whether a hook read it.
    last_start: Option<(PassId, PassStart, bool)>,
    pending: Vec<Fired>,
    /// The pending event that handlers are now part of.
    outer: Option<Outer>,
    /// The handlers that are running.
    depth: usize,
    /// The `event!` expressions that are being evaluated.
    marks: usize,
    /// The running functions whose `Ui` or `Context` is not egui's.
    pub(super) muted: usize,
    /// The `forwards` that are running, and the one that last did.
    forwarding: Vec<u64>,
    forwarded: Option<&'static Site>,
    /// The `forwards` that have shown their contents since the last event.
    revealed: Vec<u64>,
    /// The annotated statements that have turned out to draw, rather than to handle an input.
    drawing_statements: BTreeSet<u64>,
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

struct Paused {
    /// None if the user last did something that is no event, so that no pair can follow.
    context: Option<u64>,
    recording: Recording,
    gestures: Gestures,
    menus: Menus,
}

/// What [`Recorder::leave`] has to undo.
#[derive(Clone, Copy, Debug)]
pub(super) enum Entry {
    Handler,
    Forwards(&'static Site),
    Nothing,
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
    skipped: Vec<Widget>,
    performed: Vec<Performed>,
}

impl Recorder {
    pub(super) fn draw(&mut self, site: &'static Site, widget: Widget) {
        let shown = (!site.each.is_empty()).then(|| self.occurrence(site));
        if let Some(pass) = self.passes.last_mut() {
            pass.drawing.draw(site, widget);
            let widget = widget.id;
            pass.choices.extend(shown.map(|shown| Choice {
                site,
                shown,
                widget,
            }));
        }
        self.forwarded.take_if(|site| site.may_draw);
        if self.depth == 0 {
            self.outer
                .take_if(|outer| outer.lasts == Lasts::UntilNextWidget);
        }
        if site.meaning != Meaning::Event {
            return;
        }
        // The response of a container says nothing of the controls in it.
        if site.may_draw && site.cause == Cause::Call {
            self.note_statement(site);
        }
        self.screens.draw(site.key, widget.enabled);
        let drawn = || Drawn {
            site: site.key,
            uses: self.uses.clone(),
            widget,
        };
        #[cfg(feature = "pictures")]
        super::pictures::drawn(drawn());
        if let Some(watch) = &mut self.watch {
            watch.drawing.push(drawn());
        }
    }

    /// A widget's gesture was made, or a condition held.
    pub(super) fn fire(&mut self, site: &'static Site, widget: Option<Widget>) {
        if self.narrow(site) {
            return;
        }
        let mut fired = self.fired(site, widget);
        if site.meaning != Meaning::Event {
            return self.fire_silently(fired);
        }
        if site.may_draw && fired.cause == Cause::Call && !self.passes.is_empty() {
            fired.cause = Cause::Any;
        }
        let is_caused =
            (self.passes.last()).is_none_or(|pass| has_cause(&fired, &self.inputs, pass));
        let is_going_on = self.gestures.is_continued_by(&fired, None);
        if fired.cause.is_one_kind() && !is_caused && !is_going_on {
            return;
        }
        if self.depth > 0 {
            return self.absorb(fired);
        }
        // A helper's widget, whose response its caller reads too, is still one gesture.
        if let Some(first) = self
            .pending
            .iter_mut()
            .find(|it| it.is_same_gesture(&fired))
        {
            return first.absorb(fired);
        }
        let lasts = match site.firing == Firing::Focus || is_going_on || !is_caused {
            true => Lasts::UntilNextWidget,
            false => Lasts::Pass,
        };
        let index = self.push(fired);
        if site.firing != Firing::Dismiss && !self.passes.is_empty() {
            self.outer = Some(Outer { index, lasts });
        }
        self.commit_outside_passes();
    }

    /// Lets a chord take the place of its key, whose code it is in. False if that has not fired.
    fn narrow(&mut self, site: &'static Site) -> bool {
        let Some(key) = site.narrows else {
            return false;
        };
        let is_its_key = |it: &&mut Fired| it.site.narrows.unwrap_or(it.site.key) == key;
        let fired = self.pending.iter_mut().rfind(is_its_key);
        fired
            .map(|it| (it.site, it.occurrence.site) = (site, site.key))
            .is_some()
    }

    /// A `skip` or a `forwards` is no event, but it shows where an input went.
    fn fire_silently(&mut self, fired: Fired) {
        if fired.site.meaning == Meaning::Reveals {
            self.revealed.push(fired.site.key);
        } else if fired.cause != Cause::Call && !self.passes.is_empty() {
            self.push(fired);
        } else if fired.site.meaning == Meaning::Forwards {
            self.forwarded = Some(fired.site);
        }
    }

    pub(super) fn menu(&mut self, site: &'static Site, button: Widget, clicked: bool, open: bool) {
        if open && site.meaning == Meaning::Event {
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
            let mut fired = self.fired(site, Some(button));
            fired.is_hover = !clicked;
            if site.meaning != Meaning::Event {
                self.fire_silently(fired);
            } else if self.depth > 0 {
                self.absorb(fired);
            } else {
                self.push(fired);
            }
        }
    }

    /// A handler begins. It is a new event only if no other event is running.
    pub(super) fn enter(&mut self, site: &'static Site) -> Entry {
        if site.meaning != Meaning::Event {
            return self.resume(site);
        }
        if site.may_draw && self.note_statement(site) {
            return Entry::Nothing;
        }
        let mut fired = self.fired(site, None);
        fired.cause = Cause::Call;
        if self.depth > 0 || self.outer.is_some() {
            self.absorb(fired);
        } else {
            let (index, lasts) = (self.push(fired), Lasts::Call);
            self.outer = Some(Outer { index, lasts });
        }
        self.resume(site)
    }

    /// The code of a site runs, or goes on after an `await`.
    pub(super) fn resume(&mut self, site: &'static Site) -> Entry {
        match site.meaning {
            Meaning::Event => {
                self.depth += 1;
                Entry::Handler
            }
            Meaning::Forwards => {
                self.forwarding.push(site.key);
                Entry::Forwards(site)
            }
            Meaning::Skip | Meaning::Reveals => Entry::Nothing,
        }
    }

    /// The code that a key or a condition triggers begins.
    pub(super) fn trigger(&mut self, site: &'static Site) -> Entry {
        if self.passes.is_empty() && !self.narrow(site) {
            return self.enter(site);
        }
        self.fire(site, None);
        self.resume(site)
    }

    /// Lets the controls that a statement draws fire it, and says whether it is known to draw.
    fn note_statement(&mut self, site: &'static Site) -> bool {
        let fired = Fired::new(site, self.occurrence(site), None);
        let pass = self.passes.last_mut();
        pass.map(|pass| pass.statements.push(fired)).is_some()
            && self.drawing_statements.contains(&site.key)
    }

    pub(super) fn label(&mut self, site: &'static Site, label: String) {
        if !site.each.is_empty() {
            self.labels.insert(site.key, self.fit_to_write(site, label));
        }
    }

    /// Keeps typed text out of the trace. A label that `each` lists is in the source anyway.
    fn fit_to_write(&self, site: &Site, label: String) -> String {
        match !site.lists(&label) && self.inputs.echoes(&label) {
            true => Occurrence::WITHHELD.to_owned(),
            false => label,
        }
    }

    /// Notes whether a window is open, and says whether it was.
    pub(super) fn lend(&mut self, site: &'static Site, is_open: bool) -> bool {
        let was_open = self.open_windows.contains(&site.key);
        self.open_windows.retain(|&key| key != site.key);
        self.open_windows.extend(is_open.then_some(site.key));
        was_open
    }

    pub(super) fn leave(&mut self, entry: Entry) {
        match entry {
            Entry::Handler => {
                self.depth = self.depth.saturating_sub(1);
                if self.depth == 0 {
                    self.outer.take_if(|outer| outer.lasts == Lasts::Call);
                    self.commit_outside_passes();
                }
            }
            Entry::Forwards(site) => {
                self.forwarding.pop();
                self.forwarded = Some(site);
            }
            Entry::Nothing => {}
        }
    }

    /// Holds back what fires from here on, since it may turn out to be inside a statement.
    pub(super) fn mark(&mut self) -> usize {
        self.marks += 1;
        self.pending.len()
    }

    /// What `event!` evaluated since the mark was a statement, which is an event like a handler.
    pub(super) fn statement(&mut self, site: &'static Site, mark: Option<usize>) {
        let is_handler =
            site.meaning == Meaning::Event && !self.drawing_statements.contains(&site.key);
        let mark = mark.filter(|_| is_handler).unwrap_or(usize::MAX);
        let inner = self.pending.split_off(mark.min(self.pending.len()));
        self.outer
            .take_if(|outer| outer.index >= self.pending.len());
        let entry = self.enter(site);
        let events = inner
            .into_iter()
            .filter(|it| it.site.meaning == Meaning::Event);
        events.for_each(|fired| self.absorb(fired));
        self.leave(entry);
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
        if site.meaning == Meaning::Event && !self.foreign.contains(&site.key) {
            self.foreign.push(site.key);
            trace::append(&Record::Foreign(site.key));
        }
    }

    pub(crate) fn new_recording(&mut self) {
        self.pause();
        self.paused
            .drain(..)
            .for_each(|paused| paused.recording.end());
    }

    /// Sets the recording aside, and begins afresh.
    fn pause(&mut self) {
        /// A loop may make a context for each of thousands of cases.
        const MOST_PAUSED: usize = 8;
        self.flush_passes();
        self.write_screens();
        if self.paused.len() == MOST_PAUSED {
            self.paused.remove(0).recording.end();
        }
        self.paused.push(Paused {
            context: self.context.filter(|_| !self.inputs.take_gap_before(None)),
            recording: self.recordings.pause(),
            gestures: mem::take(&mut self.gestures),
            menus: mem::take(&mut self.menus),
        });
        self.inputs.restart();
        self.forwarded = None;
        self.revealed.clear();
    }

    /// Goes on with the recording of another context.
    fn switch_to(&mut self, context: u64) {
        self.abandon_passes(0);
        self.pause();
        self.last_start = None;
        let known = self
            .paused
            .iter()
            .position(|it| it.context == Some(context));
        if let Some(paused) = known.map(|index| self.paused.remove(index)) {
            self.recordings.resume(paused.recording);
            (self.gestures, self.menus) = (paused.gestures, paused.menus);
        }
    }

    pub(crate) fn begin_test(&mut self, name: &str, origin: Origin) {
        self.new_recording();
        self.recordings.begin_test(name, origin);
    }

    pub(crate) fn begin_unrecorded(&mut self) {
        self.new_recording();
        self.recordings.begin_unrecorded();
    }

    pub(crate) fn allow_exit(&mut self) {
        self.may_exit = true;
    }

    pub(crate) fn end_test(&mut self, passed: bool) {
        self.new_recording();
        // A panic leaves its pass open.
        self.abandon_passes(0);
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

    pub(crate) fn skipped(&self) -> Vec<Widget> {
        self.watch
            .as_ref()
            .map(|watch| watch.skipped.clone())
            .unwrap_or_default()
    }

    pub(crate) fn take_performed(&mut self) -> Vec<Performed> {
        self.watch
            .as_mut()
            .map(|watch| mem::take(&mut watch.performed))
            .unwrap_or_default()
    }

    /// What to tell a driver before the code of a site runs, unless it only waits for its input.
    pub(super) fn announcement(&self, site: &'static Site) -> Option<Occurrence> {
        let fired = Fired::new(site, self.occurrence(site), None);
        let is_waiting = site.cause.is_one_kind()
            && (self.passes.last()).is_some_and(|pass| !has_cause(&fired, &self.inputs, pass));
        (!is_waiting).then_some(fired.occurrence)
    }

    fn occurrence(&self, site: &'static Site) -> Occurrence {
        Occurrence {
            site: site.key,
            label: self.labels.get(&site.key).cloned(),
            uses: self.uses.clone(),
        }
    }

    fn fired(&mut self, site: &'static Site, widget: Option<Widget>) -> Fired {
        let mut fired = Fired::new(site, self.occurrence(site), widget);
        if let Some(pass) = self.passes.last() {
            fired.beside = pass.drawing.just_drawn(site);
            fired.focused_before = pass.focused_before;
        }
        fired.through.clone_from(&self.forwarding);
        if widget.is_none() && site.meaning == Meaning::Event {
            fired
                .through
                .extend(self.forwarded.take().map(|site| site.key));
        }
        fired
    }

    fn push(&mut self, fired: Fired) -> usize {
        let position = self.pending.len();
        self.pending.push(Fired { position, ..fired });
        position
    }

    fn absorb(&mut self, inner: Fired) {
        if let Some(outer) = self
            .outer
            .and_then(|outer| self.pending.get_mut(outer.index))
        {
            outer.absorb(inner);
        }
    }

    fn commit_outside_passes(&mut self) {
        if self.passes.is_empty() && self.depth == 0 && self.marks == 0 {
            self.commit(0, None);
        }
    }
}

impl Drop for Recorder {
    fn drop(&mut self) {
        self.new_recording();
        // Dropping egui's context could reach thread-locals that are already gone.
        mem::forget(mem::take(&mut self.passes));
        if self.may_exit {
            self.recordings.end_test(true);
        }
        trace::flush();
    }
}
