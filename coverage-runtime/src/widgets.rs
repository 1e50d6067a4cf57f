//! egui's list of the widgets of a pass, in plain data. The recorder, the pictures and the explorer
//! all read it this way.

use eventcov_protocol::picture::Bounds;

/// A widget, as much as its `Response` tells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Widget {
    /// The value of its `Id`.
    pub id: u64,
    /// The value of its layer's `Id`.
    pub layer: u64,
    /// Its layer is in the foreground, as those of menus and modals are.
    pub foreground: bool,
    /// Left, top, right and bottom, in the layer's points.
    pub rect: Bounds,
    /// It accepts input.
    pub enabled: bool,
}

/// A widget in egui's list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placed {
    /// Its id, layer and rectangle.
    pub widget: Widget,
    /// Its position among all the widgets of its layer.
    pub index: usize,
    /// The part of its rectangle that is not scrolled or clipped away.
    pub in_view: Bounds,
    /// It senses clicks.
    pub clicks: bool,
    /// It senses drags.
    pub drags: bool,
    /// It can take the keyboard focus.
    pub focusable: bool,
    /// It is the surface by which its window or popup is moved or raised.
    pub moves_layer: bool,
}

/// Defines `bounds`, `widget` and `read_layer`, for the egui crate at the given path.
#[doc(hidden)]
#[macro_export]
macro_rules! __widget_reader {
    ($($egui:tt)+) => {
        fn bounds(rect: $($egui)+::Rect) -> [f32; 4] {
            [rect.min.x, rect.min.y, rect.max.x, rect.max.y]
        }

        fn widget(
            id: $($egui)+::Id,
            layer: $($egui)+::LayerId,
            rect: $($egui)+::Rect,
            enabled: bool,
        ) -> $crate::driver::Widget {
            $crate::driver::Widget {
                id: id.value(),
                layer: layer.id.value(),
                foreground: ::core::matches!(layer.order, $($egui)+::Order::Foreground),
                rect: bounds(rect),
                enabled,
            }
        }

        /// Adds the widgets of one layer to `list`: all, or those that sense clicks or drags.
        fn read_layer(
            all: &[$($egui)+::WidgetRect],
            only_controls: bool,
            list: &mut ::std::vec::Vec<$crate::driver::Placed>,
        ) {
            let [first, ..] = all else { return };
            let surface = first.layer_id.id.with("move").value();
            // This is compiled unoptimised in the application, where an iterator costs far more.
            let mut index = 0;
            while index < all.len() {
                let it = &all[index];
                if !only_controls || it.sense.interactive() {
                    list.push($crate::driver::Placed {
                        widget: widget(it.id, it.layer_id, it.rect, it.enabled),
                        index,
                        in_view: bounds(it.interact_rect),
                        clicks: it.sense.senses_click(),
                        drags: it.sense.senses_drag(),
                        focusable: it.sense.is_focusable(),
                        moves_layer: it.id.value() == surface,
                    });
                }
                index += 1;
            }
        }
    };
}
