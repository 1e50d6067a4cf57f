//! The calls that expansions make with egui's values, and the hooks around its passes.
//!
//! They are generic, and so are compiled in the application's crate, usually unoptimised. What runs
//! in every pass is therefore left to functions that are not.

use std::any::Any;
use std::marker::PhantomData;

use super::accessors::{Accessors, Identity, PassEnd};
use super::recorder::Recorder;
use super::routine;
use super::site::Site;
use super::thread::{announce, foreign, with_recorder};
use crate::driver::Widget;
use crate::probe::Opener;

/// The egui whose `Response` is `R`, and whose `Context` is `C`.
#[derive(Debug)]
pub struct Egui<R, C>(PhantomData<(R, C)>);

impl<R: 'static, C: Clone + PartialEq + 'static> Egui<R, C> {
    /// Notes that a widget is on screen, and whether its event fired. `None` is not egui's.
    pub fn read(site: &'static Site, response: Option<&R>, test: fn(&R) -> bool) {
        let Some(response) = response else {
            return foreign(site);
        };
        if test(response) {
            announce(site);
            let widget = Self::draw(site, response);
            with_recorder(|recorder| recorder.fire_widget(site, widget));
        } else if !routine::follows(site.key) {
            Self::draw(site, response);
        }
    }

    /// Notes that the widget of a condition is on screen.
    pub fn shown(site: &'static Site, response: Option<&R>) {
        if response.is_some() {
            Self::read(site, response, |_| false);
        }
    }

    /// Notes the button of a menu or a header. `None` is not egui's.
    pub fn opener(site: &'static Site, opener: Option<Opener<'_, R>>) {
        let Some(Opener {
            button,
            clicked,
            open,
        }) = opener
        else {
            return foreign(site);
        };
        match open {
            Some(false) if !clicked && routine::follows_closed(site.key) => {}
            Some(open) => {
                if let Some(button) = Self::draw(site, button) {
                    with_recorder(|recorder| recorder.menu(site, button, clicked, open));
                }
            }
            None if clicked => Self::read(site, Some(button), |_| true),
            None => Self::shown(site, Some(button)),
        }
    }

    /// Like [`Self::frame`], for each read of a key. `None` is not egui's.
    pub fn frame_of(context: Option<&C>) {
        if let Some(context) = context
            && !routine::follows(routine::FRAME)
        {
            Self::frame(context);
            with_recorder(Recorder::saw_context);
        }
    }

    /// Tells the recorder which context is being drawn.
    pub fn frame(context: &C) {
        if let Some(egui) = Accessors::<R, C>::linked() {
            egui.enter_pass(context);
        }
    }

    fn draw(site: &'static Site, response: &R) -> Option<Widget> {
        let egui = Accessors::<R, C>::linked()?;
        egui.enter_pass((egui.context)(response));
        let widget = (egui.describe)(response);
        draw(site, widget);
        Some(widget)
    }
}

impl<R, C: Clone + PartialEq + 'static> Accessors<R, C> {
    /// No hook announces a context's first pass, or those of an integration that calls
    /// `begin_pass` by hand.
    fn enter_pass(&self, context: &C) {
        let is_ours = |held: &dyn Any| held.downcast_ref() == Some(context);
        if !lacks_pass(&is_ours, None) {
            return;
        }
        let number = Some((self.pass_number)(context));
        if !lacks_pass(&is_ours, number) {
            return;
        }
        let fresh = Identity::fresh();
        let identity = (self.identify)(context, fresh.clone()).number();
        if identity == fresh.number() {
            (self.hook)(context, fresh);
        }
        begin_pass(Box::new(context.clone()), identity, number);
    }

    /// Called by the context before each pass.
    pub fn before_pass(&self, context: &C, identity: &Identity) {
        let identity = match identity.number_if_stored() {
            Some(number) => number,
            None => (self.identify)(context, identity.clone()).number(),
        };
        begin_pass(Box::new(context.clone()), identity, None);
    }

    /// Called by the context after each pass.
    pub fn after_pass(&self, context: &C) {
        end_pass(&|with_input, end| (self.pass_end)(context, with_input, end));
        #[cfg(feature = "pictures")]
        super::pictures::end_pass(&self.lens, context);
    }
}

#[inline(never)]
fn lacks_pass(is_context: &dyn Fn(&dyn Any) -> bool, number: Option<u64>) -> bool {
    with_recorder(|recorder| recorder.is_in_pass(is_context, number)) == Some(false)
}

#[inline(never)]
fn draw(site: &'static Site, widget: Widget) {
    with_recorder(|recorder| recorder.draw(site, widget));
}

#[inline(never)]
fn begin_pass(context: Box<dyn Any>, identity: u64, number: Option<u64>) {
    with_recorder(|recorder| recorder.begin_pass(context, identity, number));
}

#[inline(never)]
fn end_pass(read: &dyn Fn(bool, &mut PassEnd)) {
    with_recorder(|recorder| {
        let mut end = PassEnd::default();
        read(recorder.needs_input(), &mut end);
        recorder.end_pass(&end);
    });
}
