//! How the runtime reads egui without naming it: [`__accessors!`](crate::__accessors) fills in a table of
//! accessors in the caller's crate, against whichever version that uses.

use std::any::{Any, TypeId};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use super::snapshot::{LastControl, Node, PassEnd, PassId, PassStart, Placed};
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
    /// The pass that is running.
    pub pass_id: fn(&C) -> PassId,
    /// Reads the input of the pass.
    pub pass_start: fn(&C) -> PassStart,
    /// Reads what the pass has come to.
    pub pass_end: fn(&C) -> PassEnd,
    /// Tells the last control of each layer that has any.
    pub last_controls: fn(&C, &mut usize, &mut dyn FnMut(LastControl)),
    /// The title bars of the windows.
    pub title_bars: fn(&C) -> Vec<Widget>,
    /// What AccessKit knows of a control.
    pub node: fn(&C, &Placed) -> Option<Node>,
    /// Reads what a pass painted.
    #[cfg(feature = "pictures")]
    pub pictures: super::pictures::PictureAccessors<C>,
    /// Nothing, since no pictures are taken.
    #[cfg(not(feature = "pictures"))]
    pub pictures: (),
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

/// Registers the [`Accessors`] for the egui crate at the given path.
///
/// It uses only what every supported version has, and [`__hook!`](crate::__hook) does the rest.
#[doc(hidden)]
#[macro_export]
macro_rules! __accessors {
    ($($egui:tt)+) => {const _: () = {
        use ::core::option::Option::{self, None, Some};
        use ::std::vec::Vec;
        use $crate::__private::snapshot::{
            Placed, LastControl, Modifiers, Node, PassEnd, PassId, PassStart, RawEvent,
        };
        use $crate::__private::{Accessors, Widget};
        use $($egui)+::{Context, Event, Id, Response, output::OutputEvent};

        $crate::__widget_reader!($($egui)+);

        fn raw_event(event: &Event) -> RawEvent {
            let down = |keys: &$($egui)+::Modifiers| Modifiers {
                ctrl: keys.ctrl || keys.command || keys.mac_cmd,
                mac_cmd: keys.mac_cmd,
                alt: keys.alt,
                shift: keys.shift,
            };
            match event {
                Event::Key { key, pressed, modifiers, .. } => RawEvent::Key {
                    key: ::std::format!("{key:?}"),
                    pressed: *pressed,
                    modifiers: down(modifiers),
                },
                Event::PointerButton { pressed, .. } => RawEvent::PointerButton { pressed: *pressed },
                Event::PointerMoved(_) | Event::MouseMoved(_) => RawEvent::PointerMoved,
                Event::Text(text) => RawEvent::Text(text.clone()),
                Event::Copy => RawEvent::Copy,
                Event::Cut => RawEvent::Cut,
                Event::Paste(text) => RawEvent::Paste(text.clone()),
                Event::MouseWheel { modifiers, .. } => RawEvent::Wheel(down(modifiers)),
                Event::Zoom(_) => RawEvent::Zoom,
                other => RawEvent::Other(::std::format!("{other:?}")),
            }
        }

        fn pass_start(context: &Context) -> PassStart {
            let mut start = context.viewport(|viewport| {
                let (raw, used) = (&viewport.input.raw, &viewport.interact_widgets);
                let mut events = Vec::new();
                for event in &raw.events {
                    events.push(raw_event(event));
                }
                if !raw.dropped_files.is_empty() {
                    events.push(RawEvent::DroppedFiles);
                }
                if raw.viewports.get(&raw.viewport_id).is_some_and(|it| it.close_requested()) {
                    events.push(RawEvent::CloseRequested);
                }
                PassStart {
                    is_repeat: viewport.output.num_completed_passes > 0,
                    events,
                    focused: None,
                    under_pointer: viewport.hits.click.or(viewport.hits.drag).map(|it| it.id.value()),
                    clicked: used.clicked.or(used.long_touched).map(|id| id.value()),
                    dragged: used.dragged.or(used.drag_stopped).map(|id| id.value()),
                }
            });
            start.focused = context.memory(|memory| memory.focused()).map(|id| id.value());
            start
        }

        fn pass_end(context: &Context) -> PassEnd {
            let mut end = context.memory(|memory| PassEnd {
                modal: memory.top_modal_layer().map(|layer| layer.id.value()),
                focused: memory.focused().map(|id| id.value()),
                has_focusable_backgrounds: Hook::IS_BEFORE_0_34,
                ..::core::default::Default::default()
            });
            context.viewport(|viewport| {
                let input = &viewport.input;
                end.pointer_down = input.pointer.any_down();
                end.clicked = input.pointer.any_released();
                for event in &input.events {
                    if !input.raw.events.contains(event) {
                        end.added_events.push(raw_event(event));
                    }
                }
                for event in &viewport.output.events {
                    end.clicked |= ::core::matches!(event, OutputEvent::Clicked(_));
                    end.changed |= ::core::matches!(event, OutputEvent::ValueChanged(_));
                    if !::core::matches!(event, OutputEvent::FocusGained(_)) {
                        end.labels.extend(event.widget_info().label.clone());
                    }
                }
                for (_, all) in viewport.this_pass.widgets.layers() {
                    read_layer(all, true, &mut end.controls);
                }
            });
            end
        }

        fn last_controls(context: &Context, ids_used: &mut usize, each: &mut dyn FnMut(LastControl)) {
            context.viewport(|viewport| {
                let now = viewport.this_pass.used_ids.len();
                if *ids_used == now {
                    return;
                }
                *ids_used = now;
                for (layer, mut all) in viewport.this_pass.widgets.layers() {
                    while let [before @ .., last] = all {
                        let sense = last.sense;
                        if sense.is_focusable() && sense.interactive() || sense.senses_click() && !sense.senses_drag() {
                            each(LastControl { layer: layer.id.value(), id: last.id.value() });
                            break;
                        }
                        all = before;
                    }
                }
            });
        }

        fn title_bars(context: &Context) -> Vec<Widget> {
            context.viewport(|viewport| {
                let widgets = &viewport.this_pass.widgets;
                let bars = widgets.layers().filter_map(|(layer, all)| {
                    // Up to 0.34, its id comes from that of a `Ui`.
                    let mut older = all.iter().map(|it| it.id.with("__window_title_bar"));
                    let bar = widgets.get(layer.id.with("__title_click"));
                    bar.or_else(|| older.find_map(|id| widgets.get(id)))
                });
                bars.map(|bar| widget(bar.id, bar.layer_id, bar.rect, bar.enabled)).collect()
            })
        }

        fn node(context: &Context, control: &Placed) -> Option<Node> {
            use $crate::__private::versions::WithoutAccessKit as _;
            // Asking for a node makes one, and only the focusable widgets are sure to have theirs.
            let id = context.viewport(|viewport| {
                let layers = viewport.this_pass.widgets.layers();
                let mut found = layers.filter_map(|(_, all)| all.get(control.index));
                found.find(|it| it.id.value() == control.widget.id && control.focusable).map(|it| it.id)
            })?;
            context.accesskit_node_builder(id, |node| Node {
                role: ::std::format!("{:?}", node.role()),
                label: node.label().map(::std::borrow::ToOwned::to_owned),
            })
        }

        $crate::__hook!($($egui)+);

        static ACCESSORS: Accessors<Response, Context> = Accessors {
            context: |response| &response.ctx,
            describe: |it| widget(it.id, it.layer_id, it.rect, it.enabled()),
            identify: |context, fresh| {
                context.data_mut(|data| data.get_temp_mut_or(Id::NULL, fresh).clone())
            },
            hook,
            pass_id: |context| PassId {
                viewport: context.viewport_id().0.value(),
                number: context.cumulative_pass_nr(),
                time: context.input(|input| input.time).to_bits(),
            },
            pass_start,
            pass_end,
            last_controls,
            title_bars,
            node,
            pictures: $crate::__picture_accessors!($($egui)+),
        };
        $crate::__register!($crate::__private::Entry::Accessors(&ACCESSORS));
    };};
}

/// Stands in for the accessors that take pictures, so that they are not even compiled.
#[cfg(not(feature = "pictures"))]
#[doc(hidden)]
#[macro_export]
macro_rules! __picture_accessors {
    ($($egui:tt)+) => {
        ()
    };
}
