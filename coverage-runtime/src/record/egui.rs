//! The runtime's view of egui. It names no egui type: [`__egui!`](crate::__egui) fills in the
//! accessors in the caller's crate, against whichever version that uses.

use std::sync::atomic::{AtomicU64, Ordering};

use super::recorder::Recorder;
use super::site::Site;
use super::thread::{announce, foreign, with_recorder};
use crate::driver::Widget;
use crate::probe::Opener;

/// Accessors for one egui's `Response` (`R`) and `Context` (`C`).
#[derive(Debug)]
pub struct Egui<R, C> {
    /// The context that a response belongs to.
    pub context: fn(&R) -> &C,
    /// Reads a response without locking its context.
    pub describe: fn(&R) -> Widget,
    /// The number stored in the context, after storing the given one if there was none.
    pub identify: fn(&C, u64) -> u64,
    /// Makes the context call [`Egui::begin_pass`] and [`Egui::end_pass`].
    pub hook: fn(&C),
    /// The number of passes that the context has completed.
    pub pass_number: fn(&C) -> u64,
    /// Reads the state at the end of a pass; its input too, if the flag is set.
    pub pass_end: fn(&C, bool) -> PassEnd,
    /// Reads what a pass painted.
    #[cfg(feature = "pictures")]
    pub lens: super::pictures::Lens<C>,
    /// Nothing, since no pictures are taken.
    #[cfg(not(feature = "pictures"))]
    pub lens: (),
}

/// The number stored in a context. egui keys its data by type, so no other code can touch it.
#[derive(Clone, Copy, Debug)]
pub struct Identity(pub u64);

/// The state of egui at the end of a pass.
#[derive(Debug, Default)]
pub struct PassEnd {
    /// The top modal layer, as the pass found it.
    pub modal: Option<u64>,
    /// The widget with the keyboard focus.
    pub focused: Option<u64>,
    /// A pointer button is down.
    pub pointer_down: bool,
    /// A pointer button was released, or a widget was clicked with the keyboard.
    pub clicked: bool,
    /// The labels of the widgets that were clicked or changed.
    pub labels: Vec<String>,
}

impl PassEnd {
    /// The label of the widget that was used, unless several were.
    pub(super) fn only_label(&self) -> Option<String> {
        let (first, others) = self.labels.split_first()?;
        others
            .iter()
            .all(|other| other == first)
            .then(|| first.clone())
    }
}

impl<R, C: Clone + PartialEq + 'static> Egui<R, C> {
    /// Notes that a widget is on screen, and whether its event fired. `None` is not egui's.
    pub fn read(&self, site: &'static Site, response: Option<&R>, test: fn(&R) -> bool) {
        let Some(response) = response else {
            return foreign(site);
        };
        let (fired, context) = (test(response), (self.context)(response));
        // Nearly every call ends here, after a single visit to the recorder.
        let is_done = |recorder: &mut Recorder| {
            let is_known = recorder.is_in_hooked_pass(context);
            if is_known {
                recorder.draw(site, || (self.describe)(response));
            }
            is_known
        };
        if !fired && with_recorder(is_done) != Some(false) {
            return;
        }
        if fired {
            announce(site);
        }
        self.observe(site, response, |recorder| {
            if fired {
                recorder.fire_widget(site, Some((self.describe)(response)));
            }
        });
    }

    /// Notes that the widget of a condition is on screen.
    pub fn shown(&self, site: &'static Site, response: Option<&R>) {
        if response.is_some() {
            self.read(site, response, |_| false);
        }
    }

    /// Notes the button of a menu or a header. `None` is not egui's.
    pub fn opener(&self, site: &'static Site, opener: Option<Opener<'_, R>>) {
        match opener {
            Some(Opener {
                button,
                clicked,
                open: Some(open),
            }) => {
                self.observe(site, button, |recorder| {
                    recorder.menu(site, (self.describe)(button), clicked, open);
                });
            }
            Some(header) if header.clicked => self.read(site, Some(header.button), |_| true),
            Some(header) => self.shown(site, Some(header.button)),
            None => foreign(site),
        }
    }

    /// Like [`Self::frame`], for what may not be egui's.
    pub fn frame_of(&self, context: Option<&C>) {
        context.into_iter().for_each(|context| self.frame(context));
    }

    /// Tells the recorder which context is being drawn.
    pub fn frame(&self, context: &C) {
        if with_recorder(|recorder| recorder.is_in_hooked_pass(context)) == Some(false) {
            self.join_pass(context);
        }
    }

    /// Called by the context before each pass.
    pub fn begin_pass(&self, context: &C) {
        self.open_pass(context, None);
    }

    /// Called by the context after each pass.
    pub fn end_pass(&self, context: &C) {
        if let Some(needs_input) = with_recorder(|recorder| recorder.needs_input()) {
            let end = (self.pass_end)(context, needs_input);
            with_recorder(|recorder| recorder.end_pass(&end));
            #[cfg(feature = "pictures")]
            super::pictures::end_pass(&self.lens, context);
        }
    }

    #[inline]
    fn observe(&self, site: &'static Site, response: &R, then: impl FnOnce(&mut Recorder)) {
        self.frame((self.context)(response));
        with_recorder(|recorder| {
            recorder.draw(site, || (self.describe)(response));
            then(recorder);
        });
    }

    /// Enters a pass that no hook announced: the context's first, or one of an integration that
    /// calls `begin_pass` by hand, where egui runs no hooks.
    #[cold]
    fn join_pass(&self, context: &C) {
        let number = (self.pass_number)(context);
        if with_recorder(|recorder| recorder.is_in_pass(context, number)) == Some(false) {
            self.open_pass(context, Some(number));
        }
    }

    fn open_pass(&self, context: &C, number: Option<u64>) {
        // An address would not do: a new context often gets that of the one just dropped.
        static NEXT_IDENTITY: AtomicU64 = AtomicU64::new(0);
        let fresh = NEXT_IDENTITY.fetch_add(1, Ordering::Relaxed);
        let identity = (self.identify)(context, fresh);
        // An application that resets egui's memory loses the identity and keeps the hooks. Adding
        // one from inside another would deadlock.
        if identity == fresh && number.is_some() {
            (self.hook)(context);
        }
        let held = Box::new(context.clone());
        with_recorder(|recorder| recorder.begin_pass(held, identity, number));
    }
}

/// Defines `static __EVENTCOV_EGUI: Egui` for the egui crate at the given path.
///
/// It uses only what every supported version has. The hooks are given a `Context` or, from 0.34,
/// a `Ui` that dereferences to one.
#[doc(hidden)]
#[macro_export]
macro_rules! __egui {
    ($($egui:tt)+) => {
        static __EVENTCOV_EGUI: $crate::__private::Egui<$($egui)+::Response, $($egui)+::Context> =
            $crate::__private::Egui {
                context: |response| &response.ctx,
                describe: |response| $crate::__private::Widget {
                    id: response.id.value(),
                    layer: response.layer_id.id.value(),
                    foreground: response.layer_id.order == $($egui)+::Order::Foreground,
                    rect: {
                        let rect = response.rect;
                        [rect.min.x, rect.min.y, rect.max.x, rect.max.y]
                    },
                    enabled: response.enabled(),
                },
                identify: |context, fresh| {
                    let fresh = $crate::__private::Identity(fresh);
                    context.data_mut(|data| data.get_temp_mut_or($($egui)+::Id::NULL, fresh).0)
                },
                hook: |context| {
                    use ::std::sync::Arc;
                    context.on_begin_pass("eventcov", Arc::new(|at| __EVENTCOV_EGUI.begin_pass(at)));
                    context.on_end_pass("eventcov", Arc::new(|at| __EVENTCOV_EGUI.end_pass(at)));
                },
                pass_number: |context| context.cumulative_pass_nr(),
                pass_end: |context, with_input| {
                    use $($egui)+::output::OutputEvent;
                    let mut end = <$crate::__private::PassEnd as ::core::default::Default>::default();
                    context.memory(|memory| {
                        end.modal = memory.top_modal_layer().map(|layer| layer.id.value());
                        end.focused = memory.focused().map(|id| id.value());
                    });
                    if with_input {
                        context.input(|input| {
                            end.pointer_down = input.pointer.any_down();
                            end.clicked = input.pointer.any_released();
                        });
                        context.output(|output| {
                            for event in &output.events {
                                end.clicked |= ::core::matches!(event, OutputEvent::Clicked(_));
                                if !::core::matches!(event, OutputEvent::FocusGained(_)) {
                                    end.labels.extend(event.widget_info().label.clone());
                                }
                            }
                        });
                    }
                    end
                },
                lens: $crate::__lens!($($egui)+),
            };
    };
}

/// Stands in for the accessors that take pictures, so that they are not even compiled.
#[cfg(not(feature = "pictures"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __lens {
    ($($egui:tt)+) => {
        ()
    };
}
