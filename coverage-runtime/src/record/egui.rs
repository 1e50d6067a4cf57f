//! The calls that expansions make with egui's values, and the hooks around its passes.
//!
//! They are generic, and so are compiled in the application's crate, usually unoptimised. What runs
//! in every pass is therefore left to functions that are not.

use std::any::Any;
use std::marker::PhantomData;

use super::accessors::{Accessors, Identity};
use super::site::Site;
use super::snapshot::{LastControl, Node, PassEnd, PassId, PassStart, Placed, View};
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
        let widget = Self::draw(site, response);
        if test(response) {
            announce(site);
            with_recorder(|recorder| recorder.fire(site, widget));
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
            Some(open) => {
                if let Some(button) = Self::draw(site, button) {
                    with_recorder(|recorder| recorder.menu(site, button, clicked, open));
                }
            }
            None if clicked => Self::read(site, Some(button), |_| true),
            None => Self::shown(site, Some(button)),
        }
    }

    /// Like [`Self::frame`], for what may be no context of egui's. It says whether it is one.
    pub fn frame_of(context: Option<&C>) -> bool {
        context.inspect(|context| Self::frame(context)).is_some()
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

impl<R, C: Clone + PartialEq> Accessors<R, C> {
    /// No hook announces a context's first pass, or those of an integration that calls
    /// `begin_pass` by hand.
    fn enter_pass(&'static self, context: &C) {
        let is_ours = |held: &dyn Any| held.downcast_ref() == Some(context);
        if !lacks_pass(&is_ours, None) {
            return;
        }
        let pass = (self.pass_id)(context);
        if !lacks_pass(&is_ours, Some(pass)) {
            return;
        }
        let fresh = Identity::fresh();
        let identity = (self.identify)(context, fresh.clone()).number();
        if identity == fresh.number() {
            (self.hook)(context, fresh);
        }
        begin_pass(Box::new((self, context.clone())), identity, pass, false);
    }

    /// Called by the context before each pass.
    pub fn before_pass(&'static self, context: &C, identity: &Identity) {
        let identity = match identity.number_if_stored() {
            Some(number) => number,
            None => (self.identify)(context, identity.clone()).number(),
        };
        let pass = (self.pass_id)(context);
        begin_pass(Box::new((self, context.clone())), identity, pass, true);
    }

    /// Called by the context after each pass.
    pub fn after_pass(&self, context: &C) {
        end_pass((self.pass_id)(context));
        #[cfg(feature = "pictures")]
        super::pictures::end_pass(&self.pictures, context);
    }
}

impl<R, C> View for (&'static Accessors<R, C>, C) {
    fn context(&self) -> &dyn Any {
        &self.1
    }

    fn start(&self) -> PassStart {
        (self.0.pass_start)(&self.1)
    }

    fn end(&self) -> PassEnd {
        (self.0.pass_end)(&self.1)
    }

    fn last_controls(&self, ids_used: &mut usize, each: &mut dyn FnMut(LastControl)) {
        (self.0.last_controls)(&self.1, ids_used, each);
    }

    fn title_bars(&self) -> Vec<Widget> {
        (self.0.title_bars)(&self.1)
    }

    fn node(&self, control: &Placed) -> Option<Node> {
        (self.0.node)(&self.1, control)
    }
}

#[inline(never)]
fn lacks_pass(is_context: &dyn Fn(&dyn Any) -> bool, pass: Option<PassId>) -> bool {
    with_recorder(|recorder| recorder.is_in_pass(is_context, pass)) == Some(false)
}

#[inline(never)]
fn draw(site: &'static Site, widget: Widget) {
    with_recorder(|recorder| recorder.draw(site, widget));
}

#[inline(never)]
fn begin_pass(view: Box<dyn View>, identity: u64, pass: PassId, is_hooked: bool) {
    with_recorder(|recorder| recorder.begin_pass(view, identity, pass, is_hooked));
}

#[inline(never)]
fn end_pass(pass: PassId) {
    with_recorder(|recorder| recorder.end_pass(pass));
}
