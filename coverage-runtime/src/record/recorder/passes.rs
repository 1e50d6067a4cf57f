//! The recorder at the borders of a pass, where input comes in and events go out.

use std::any::Any;
use std::mem;

use super::Recorder;
use crate::driver::{Occurrence, Performed};
use crate::record::causes::credit;
use crate::record::controls::Drawing;
use crate::record::fired::Fired;
use crate::record::gestures::drop_second_clicks;
use crate::record::inputs::Stray;
use crate::record::pass::Pass;
use crate::record::site::{Cause, Code, Firing, Meaning, Site};
use crate::record::snapshot::{PassEnd, PassId, View};

impl Recorder {
    /// Whether the open pass is of this context, and has this id or, without one, a hook.
    pub(in crate::record) fn is_in_pass(
        &self,
        is_context: &dyn Fn(&dyn Any) -> bool,
        id: Option<PassId>,
    ) -> bool {
        self.passes.last().is_some_and(|pass| {
            id.map_or(pass.is_hooked, |id| id == pass.id) && is_context(pass.view.context())
        })
    }

    pub(in crate::record) fn begin_pass(
        &mut self,
        view: Box<dyn View>,
        context: u64,
        id: PassId,
        is_hooked: bool,
    ) {
        if self.context.is_some_and(|old| old != context) {
            self.switch_to(context);
        }
        self.context = Some(context);
        let same_viewport = self
            .passes
            .iter()
            .position(|pass| pass.id.viewport == id.viewport);
        if let Some(index) = same_viewport.filter(|&index| self.passes[index].id == id) {
            self.abandon_passes(index + 1);
            self.passes[index].is_hooked |= is_hooked;
            return;
        }
        let is_running = |pass: &Pass| pass.is_hooked || pass.drawing.is_in_span();
        let parents = self
            .passes
            .iter()
            .take_while(|pass| is_running(pass))
            .count();
        self.abandon_passes(same_viewport.unwrap_or(parents));

        let start = view.start();
        let focused_before = start.focused;
        // Code that runs between two passes is shown the input of the first again.
        let is_stale = self
            .last_start
            .as_ref()
            .is_some_and(|(last, read, by_hook)| {
                (last.viewport, last.time, &read.events) == (id.viewport, id.time, &start.events)
                    && !(is_hooked && *by_hook)
            });
        if !is_stale {
            if self.passes.is_empty() && !start.is_repeat {
                self.inputs.grow_older();
            }
            self.inputs.read(&start);
            self.last_start = Some((id, start, is_hooked));
        }
        self.passes_begun += 1;
        self.passes.push(Pass {
            view,
            id,
            serial: self.passes_begun,
            is_hooked,
            earlier_firings: self.pending.len(),
            focused_before,
            drawing: Drawing::default(),
            statements: Vec::new(),
            choices: Vec::new(),
            seen: None,
        });
        #[cfg(feature = "pictures")]
        crate::record::pictures::begin_pass();
    }

    /// The hook ends a pass, while egui can still be asked about it.
    pub(in crate::record) fn end_pass(&mut self, id: PassId) {
        if let Some(index) = self.passes.iter().position(|pass| pass.id == id) {
            self.abandon_passes(index + 1);
            self.look();
            self.close_pass(true);
        }
    }

    /// Ends the passes after the first `kept`, which no hook has ended.
    pub(super) fn abandon_passes(&mut self, kept: usize) {
        while self.passes.len() > kept {
            self.close_pass(false);
        }
    }

    /// Writes what the open passes have come to so far.
    pub(super) fn flush_passes(&mut self) {
        let passes = mem::take(&mut self.passes);
        for pass in passes.iter().rev() {
            self.count(pass, false);
            self.commit(pass.earlier_firings, Some(pass));
        }
        self.commit(0, None);
        self.passes = passes;
    }

    /// Code that may draw begins. It gives the pass to hand to [`Self::leave_span`].
    pub(in crate::record) fn enter_span(
        &mut self,
        code: Option<&'static Code>,
        owner: Option<&'static Site>,
    ) -> Option<u64> {
        let pass = self.passes.last_mut().filter(|_| self.muted == 0)?;
        pass.drawing.enter(&*pass.view, code, owner);
        Some(pass.serial)
    }

    pub(in crate::record) fn leave_span(&mut self, serial: u64) {
        let Some(index) = self.passes.iter().position(|pass| pass.serial == serial) else {
            return;
        };
        if std::thread::panicking() {
            return self.passes[index].drawing.abandon();
        }
        self.abandon_passes(index + 1);
        let pass = &mut self.passes[index];
        pass.drawing.leave(&*pass.view);
        // Nothing else will tell of the end of this pass.
        if !pass.is_hooked && !pass.drawing.is_in_span() {
            self.look();
        }
    }

    fn look(&mut self) {
        let in_full =
            !self.pending.is_empty() || !self.inputs.list.is_empty() || self.watch.is_some();
        if let Some(pass) = self.passes.last_mut() {
            pass.look(in_full, &self.unowned_controls);
        }
    }

    fn close_pass(&mut self, is_whole: bool) {
        let Some(pass) = self.passes.pop() else {
            return;
        };
        self.count(&pass, is_whole);
        let is_quiet = self.depth > 0 || !self.commit(pass.earlier_firings, Some(&pass));
        self.screens
            .end_pass(pass.end().and_then(|end| end.modal), is_quiet);
        if let Some(watch) = &mut self.watch {
            watch.drawn = mem::take(&mut watch.drawing);
            watch.skipped = pass.skipped();
        }
    }

    fn count(&mut self, pass: &Pass, is_whole: bool) {
        if !self.recordings.is_written() || self.watch.is_some() {
            return;
        }
        pass.count(&mut self.unowned_controls, is_whole);
        for choice in &pass.choices {
            if let Some(label) = choice
                .shown
                .label
                .as_ref()
                .filter(|it| !choice.site.lists(it))
            {
                let label = Some(self.fit_to_write(choice.site, label.clone()));
                self.unowned_controls.unlisted(Occurrence {
                    label,
                    ..choice.shown.clone()
                });
            }
        }
    }

    /// Writes the gestures that began among the firings from `first` on, and says whether any did.
    pub(super) fn commit(&mut self, first: usize, pass: Option<&Pass>) -> bool {
        self.outer.take_if(|outer| outer.index >= first);
        let mut firings = self.pending.split_off(first.min(self.pending.len()));
        let unknown = PassEnd::default();
        let end = pass.map(|pass| pass.end().unwrap_or(&unknown));
        if let Some(pass) = pass {
            self.inputs.add(
                &end.unwrap_or(&unknown).added_events,
                pass.focused_before,
                None,
            );
            self.set_aside_drawing(&mut firings, pass);
            firings.extend(pass.follow(&mut self.inputs.list));
        }
        drop_second_clicks(&mut firings);
        for fired in &mut firings {
            fired.continues = self.gestures.is_continued_by(fired, end);
        }
        match pass {
            Some(pass) => {
                let credited = credit(firings, &mut self.inputs, pass);
                for late in credited.late {
                    self.recordings.write_late(&late);
                }
                firings = credited.firings;
            }
            None => self.credit_calls(&mut firings),
        }

        let begun = self.gestures.settle(firings, end);
        let any = !begun.is_empty();
        for fired in begun {
            self.write(fired, pass);
        }
        // What follows a stray input is not the doing of the last event.
        if (self.inputs.list.iter()).any(|it| it.stray.is_some() && it.credited.is_none()) {
            self.write_screens();
        }
        any
    }

    /// A statement that drew, or that ran with no input to handle, fires only by its controls.
    fn set_aside_drawing(&mut self, firings: &mut Vec<Fired>, pass: &Pass) {
        let has_input = self
            .inputs
            .list
            .iter()
            .any(|it| it.is_recent() || it.is_awaiting_event());
        for statement in &pass.statements {
            let site = statement.site;
            if !self.drawing_statements.contains(&site.key) && (!has_input || pass.drew(site)) {
                self.drawing_statements.insert(site.key);
                firings.retain(|it| it.site.key != site.key || it.cause != Cause::Call);
                for fired in &mut *firings {
                    fired.inside.retain(|inner| inner.site != site.key);
                }
            }
        }
    }

    /// Outside passes every call is an event, and the first is that of an input which was forwarded.
    fn credit_calls(&mut self, firings: &mut Vec<Fired>) {
        firings.retain(|fired| fired.site.meaning == Meaning::Event);
        if let Some(fired) = firings.first_mut()
            && let Some(input) = self
                .inputs
                .list
                .iter_mut()
                .rfind(|it| it.is_awaiting_event())
            && let Some(Stray::Forwarded(site)) = input.stray
        {
            input.credited = Some(u8::MAX);
            fired.through.push(site);
        }
    }

    fn write(&mut self, mut fired: Fired, pass: Option<&Pass>) {
        if fired.occurrence.label.is_none() && !fired.site.each.is_empty() {
            let label = pass.and_then(|pass| pass.label_of(fired.widget_id()));
            fired.occurrence.label = label.map(|label| self.fit_to_write(fired.site, label));
        }
        fired.through.append(&mut self.revealed);
        fired.breaks = self.inputs.take_gap_before(fired.input);
        fired.after_key = self.inputs.take_idle_key_before(fired.input);
        self.write_screens();
        let modal = pass.and_then(|pass| pass.end()?.modal);
        let is_unnamed = fired.widget.is_none()
            && fired.site.shortcut.is_empty()
            && fired.firing != Firing::Dismiss;
        let input = fired.input.and_then(|input| self.inputs.list.get(input));
        let shortcut = input.filter(|_| is_unnamed).and_then(|input| input.chord());
        self.recordings.write_step(&fired, modal, shortcut);
        self.screens.watch();
        #[cfg(feature = "pictures")]
        if fired.widget.is_none() && fired.firing == Firing::Once {
            crate::record::pictures::handled(&fired.occurrence);
        }
        if let Some(watch) = &mut self.watch {
            watch.performed.push(Performed {
                event: fired.occurrence,
                widget: fired.widget,
                replaces: fired.replaces,
            });
        }
    }

    pub(super) fn write_screens(&mut self) {
        if let Some(recording) = self.recordings.current() {
            self.screens.write(recording);
        }
    }
}
