//! How the runtime reads egui without naming it: [`__accessors!`](crate::__accessors) fills in a table of
//! accessors in the caller's crate, against whichever version that uses.

use std::any::{Any, TypeId};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{registry, trace};
use crate::driver::Widget;

/// Accessors for one egui's `Response` (`R`) and `Context` (`C`).
#[derive(Debug)]
pub struct Accessors<R, C> {
    /// The context that a response belongs to.
    pub context: fn(&R) -> &C,
    /// Reads a response without locking its context.
    pub describe: fn(&R) -> Widget,
    /// The identity stored in the context, after storing the given one if there was none.
    pub identify: fn(&C, Identity) -> Identity,
    /// Makes the context call [`Self::before_pass`] and [`Self::after_pass`].
    pub hook: fn(&C, Identity),
    /// The number of passes that the context has completed.
    pub pass_number: fn(&C) -> u64,
    /// Reads the state at the end of a pass; its input and focus too, if the flag is set.
    pub pass_end: fn(&C, bool, &mut PassEnd),
    /// Reads what a pass painted.
    #[cfg(feature = "pictures")]
    pub lens: super::pictures::Lens<C>,
    /// Nothing, since no pictures are taken.
    #[cfg(not(feature = "pictures"))]
    pub lens: (),
}

impl<R: 'static, C: 'static> Accessors<R, C> {
    /// The table of any crate that uses this egui.
    pub(super) fn linked() -> Option<&'static Self> {
        let found = registry::accessors(TypeId::of::<Self>()).and_then(<dyn Any>::downcast_ref);
        if found.is_none() {
            trace::abandon(format_args!(
                "cannot record: nothing that reads this version of egui was linked. Does a crate \
                 name two versions by one path, or lie in a dynamic library?"
            ));
        }
        found
    }
}

/// The number stored in a context. egui keys its data by type, so no other code can touch it.
///
/// An address would not do: a new context often gets that of the one just dropped.
#[derive(Clone, Debug)]
pub struct Identity(Arc<u64>);

impl Identity {
    pub(super) fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(Arc::new(NEXT.fetch_add(1, Ordering::Relaxed)))
    }

    pub(super) fn number(&self) -> u64 {
        *self.0
    }

    /// The number, if egui still holds a copy. An application that resets egui's memory drops it.
    pub(super) fn number_if_stored(&self) -> Option<u64> {
        (Arc::strong_count(&self.0) > 1).then_some(*self.0)
    }
}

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

/// Registers the [`Accessors`] for the egui crate at the given path.
///
/// It uses only what every supported version has. The hooks are given a `Context` or, from 0.34,
/// a `Ui` that dereferences to one.
#[doc(hidden)]
#[macro_export]
macro_rules! __accessors {
    ($($egui:tt)+) => {const _: () = {
        use ::std::sync::Arc;
        use $crate::__private::{Accessors, Widget};
        use $($egui)+::{Context, Id, Order, Response, output::OutputEvent};

        static ACCESSORS: Accessors<Response, Context> = Accessors {
            context: |response| &response.ctx,
            describe: |response| Widget {
                id: response.id.value(),
                layer: response.layer_id.id.value(),
                foreground: response.layer_id.order == Order::Foreground,
                rect: {
                    let rect = response.rect;
                    [rect.min.x, rect.min.y, rect.max.x, rect.max.y]
                },
                enabled: response.enabled(),
            },
            identify: |context, fresh| {
                context.data_mut(|data| data.get_temp_mut_or(Id::NULL, fresh).clone())
            },
            hook: |context, identity| {
                context.on_begin_pass("eventcov", Arc::new(move |at| ACCESSORS.before_pass(at, &identity)));
                context.on_end_pass("eventcov", Arc::new(|at| ACCESSORS.after_pass(at)));
            },
            pass_number: Context::cumulative_pass_nr,
            pass_end: |context, with_input, end| {
                context.memory(|memory| {
                    end.modal = memory.top_modal_layer().map(|layer| layer.id.value());
                    if with_input {
                        end.focused = memory.focused().map(|id| id.value());
                    }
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
            },
            lens: $crate::__lens!($($egui)+),
        };
        $crate::__register!($crate::__private::Entry::Accessors(&ACCESSORS));
    };};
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
