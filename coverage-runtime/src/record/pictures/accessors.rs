//! What the pictures read of egui. As in the recorder, a macro fills in the accessors in the
//! caller's crate, and uses only what egui 0.31 to 0.38 have in common.

use eventcov_protocol::picture::Bounds;

use crate::driver::Placed;

/// Accessors for one egui's `Context` (`C`), all for the end of a pass. None changes what the
/// application sees.
#[derive(Debug)]
pub struct PictureAccessors<C> {
    /// Reads where things are, and whether they are at rest.
    pub state: fn(&C) -> PassState,
    /// Copies and tessellates a layer and those behind it, up to the given margin around it.
    pub capture: fn(&C, u64, f32) -> Option<Capture>,
}

/// The state of a pass.
#[derive(Debug, Default)]
pub struct PassState {
    /// egui's clock, in seconds.
    pub time: f64,
    /// egui or the application asked for another frame.
    pub animating: bool,
    /// The pass will be discarded, or shows a press or a drag.
    pub transient: bool,
    /// The widget that was clicked.
    pub clicked: Option<u64>,
    /// The widgets that are at least partly in view.
    pub widgets: Vec<Placed>,
}

/// What a renderer needs to paint a part of the screen.
#[derive(Debug, Default)]
pub struct Capture {
    /// The part of the screen.
    pub view: Bounds,
    /// Physical pixels per point.
    pub pixels_per_point: f32,
    /// The colour behind everything.
    pub backdrop: [u8; 4],
    /// The scale and the offsets that take the layer's points to the screen's.
    pub transform: [f32; 3],
    /// The layer's texts, each with its centre on the screen.
    pub texts: Vec<([f32; 2], String)>,
    /// The triangles, back to front.
    pub meshes: Vec<Mesh>,
    /// The width of the font atlas.
    pub atlas_width: usize,
    /// The font atlas, row by row.
    pub atlas: Vec<[u8; 4]>,
}

/// Triangles that share a texture and a clip rectangle.
#[derive(Debug)]
pub struct Mesh {
    /// Nothing is painted outside it.
    pub clip: Bounds,
    /// The texture is the font atlas. egui hands the others to the integration and keeps no copy.
    pub uses_atlas: bool,
    /// Position and texture coordinates, with premultiplied sRGBA.
    pub vertices: Vec<([f32; 4], [u8; 4])>,
    /// Three for each triangle.
    pub indices: Vec<u32>,
}

/// Gives an atlas of coverage values (egui 0.31) the method that one of colours has.
pub trait GlyphCoverage {
    /// Premultiplied white.
    fn to_array(self) -> [u8; 4];
}

impl GlyphCoverage for f32 {
    fn to_array(self) -> [u8; 4] {
        // The exponent is that of `FontImage::srgba_pixels`.
        [(self.powf(0.55) * 255.0).round() as u8; 4]
    }
}

/// Evaluates to the [`PictureAccessors`] for the egui crate at the given path. It stands inside
/// [`__accessors!`](crate::__accessors), whose functions it calls.
#[doc(hidden)]
#[macro_export]
macro_rules! __picture_accessors {
    ($($egui:tt)+) => {{
        use ::std::vec::Vec;
        use $crate::__private::pictures::{Capture, Mesh, PassState, PictureAccessors};
        use $($egui)+::{LayerId, Order, Rect, TextureId, epaint, layers::GraphicLayers};

        PictureAccessors {
            state: |context| {
                let (time, pressed) = context.input(|input| (input.time, input.pointer.any_down()));
                let mut state = PassState {
                    time,
                    animating: context.has_requested_repaint(),
                    transient: pressed || context.will_discard(),
                    clicked: ::core::option::Option::None,
                    widgets: Vec::new(),
                };
                context.viewport(|viewport| {
                    state.clicked = viewport.interact_widgets.clicked.map(|id| id.value());
                    for (_, all) in viewport.this_pass.widgets.layers() {
                        read_layer(all, false, &mut state.widgets);
                    }
                });
                state.widgets.retain(|it| it.in_view[0] < it.in_view[2] && it.in_view[1] < it.in_view[3]);
                state
            },
            capture: |context, shown, margin| {
                let area = |layer: &LayerId| context.memory(|memory| memory.area_rect(layer.id));
                let (mut layers, to_global) = context.memory(|memory| {
                    (memory.layer_ids().collect::<Vec<_>>(), memory.to_global.clone())
                });
                layers.sort_by_key(|layer| layer.order);
                let depth = layers.iter().position(|layer| layer.id.value() == shown)?;
                let shown = layers[depth];
                // Of the layers in front, those that are no area belong to it, as a `Scene` does.
                let in_front = layers.split_off(depth + 1).into_iter();
                layers.extend(in_front.filter(|layer| layer.order == shown.order && area(layer).is_none()));
                layers.retain(|layer| *layer == shown || layer.order < Order::Tooltip);

                let transform = to_global.get(&shown).copied().unwrap_or_default();
                let screen = area(&LayerId::background())?;
                let around = |rect: Rect| (transform * rect).expand(margin).intersect(screen);
                let view = area(&shown).map_or(screen, around);
                let mut capture = Capture {
                    view: bounds(view),
                    pixels_per_point: context.pixels_per_point(),
                    backdrop: context.style_of(context.theme()).visuals.panel_fill.to_array(),
                    transform: [transform.scaling, transform.translation.x, transform.translation.y],
                    ..::core::default::Default::default()
                };

                let mut copy = GraphicLayers::default();
                for &layer in &layers {
                    let list = context.graphics(|graphics| graphics.get(layer).cloned());
                    *copy.entry(layer) = list.unwrap_or_default();
                }
                for clipped in copy.entry(shown).all_entries() {
                    if let epaint::Shape::Text(text) = &clipped.shape {
                        let centre = transform * (text.pos + text.galley.rect.center().to_vec2());
                        capture.texts.push(([centre.x, centre.y], text.galley.text().into()));
                    }
                }
                let mut shapes = copy.drain(&layers, &to_global);
                for clipped in &mut shapes {
                    // The tessellator leaves out what is clipped away.
                    clipped.clip_rect = clipped.clip_rect.intersect(view);
                }
                for clipped in context.tessellate(shapes, capture.pixels_per_point) {
                    if let epaint::Primitive::Mesh(mesh) = clipped.primitive {
                        let vertex = |epaint::Vertex { pos, uv, color }| {
                            ([pos.x, pos.y, uv.x, uv.y], color.to_array())
                        };
                        capture.meshes.push(Mesh {
                            clip: bounds(clipped.clip_rect),
                            uses_atlas: mesh.texture_id == TextureId::default(),
                            vertices: mesh.vertices.into_iter().map(vertex).collect(),
                            indices: mesh.indices,
                        });
                    }
                }

                use $crate::__private::pictures::GlyphCoverage as _;
                let atlas = context.fonts(|fonts| fonts.image());
                capture.atlas_width = atlas.width();
                for y in 0..atlas.height() {
                    capture.atlas.extend((0..atlas.width()).map(|x| atlas[(x, y)].to_array()));
                }
                ::core::option::Option::Some(capture)
            },
        }
    }};
}
