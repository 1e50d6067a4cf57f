//! What the camera reads of egui. As in the recorder, a macro fills in the accessors in the
//! caller's crate, and uses only what egui 0.31 to 0.38 have in common.

pub use eventcov_protocol::picture::Bounds;

/// Accessors for one egui's `Context` (`C`), all for the end of a pass. None changes what the
/// application sees.
#[derive(Debug)]
pub struct Lens<C> {
    /// Reads where things are, and whether they are at rest.
    pub survey: fn(&C) -> Survey,
    /// Copies and tessellates a layer and those behind it, up to the given margin around it.
    pub expose: fn(&C, u64, f32) -> Option<Exposure>,
}

/// The state of a pass.
#[derive(Debug, Default)]
pub struct Survey {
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

/// A widget in view.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    /// The value of its `Id`.
    pub id: u64,
    /// The value of its layer's `Id`.
    pub layer: u64,
    /// The part that is in view, in the layer's points.
    pub rect: Bounds,
    /// Some of it is scrolled or clipped away.
    pub clipped: bool,
    /// It senses clicks.
    pub clickable: bool,
}

/// What a renderer needs to paint a part of the screen.
#[derive(Debug, Default)]
pub struct Exposure {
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

/// Evaluates to the [`Lens`] for the egui crate at the given path.
#[doc(hidden)]
#[macro_export]
macro_rules! __lens {
    ($($egui:tt)+) => {{
        use ::std::vec::Vec;
        use $crate::__private::pictures::{Bounds, Exposure, Lens, Mesh, Placed, Survey};
        use $($egui)+::{LayerId, Order, Rect, TextureId, epaint, layers::GraphicLayers};

        fn bounds(rect: Rect) -> Bounds {
            [rect.min.x, rect.min.y, rect.max.x, rect.max.y]
        }

        Lens {
            survey: |context| {
                let (time, pressed) = context.input(|input| (input.time, input.pointer.any_down()));
                let mut survey = Survey {
                    time,
                    animating: context.has_requested_repaint(),
                    transient: pressed || context.will_discard(),
                    clicked: ::core::option::Option::None,
                    widgets: Vec::new(),
                };
                context.viewport(|viewport| {
                    survey.clicked = viewport.interact_widgets.clicked.map(|id| id.value());
                    let widgets = viewport.this_pass.widgets.layers().flat_map(|(_, all)| all);
                    let in_view = widgets.filter(|widget| widget.interact_rect.is_positive());
                    survey.widgets.extend(in_view.map(|widget| Placed {
                        id: widget.id.value(),
                        layer: widget.layer_id.id.value(),
                        rect: bounds(widget.interact_rect),
                        clipped: !widget.interact_rect.contains_rect(widget.rect),
                        clickable: widget.sense.senses_click(),
                    }));
                });
                survey
            },
            expose: |context, subject, margin| {
                let area = |layer: &LayerId| context.memory(|memory| memory.area_rect(layer.id));
                let (mut layers, to_global) = context.memory(|memory| {
                    (memory.layer_ids().collect::<Vec<_>>(), memory.to_global.clone())
                });
                layers.sort_by_key(|layer| layer.order);
                let depth = layers.iter().position(|layer| layer.id.value() == subject)?;
                let subject = layers[depth];
                // Of the layers in front, those that are no area belong to it, as a `Scene` does.
                let in_front = layers.split_off(depth + 1).into_iter();
                layers.extend(in_front.filter(|layer| layer.order == subject.order && area(layer).is_none()));
                layers.retain(|layer| *layer == subject || layer.order < Order::Tooltip);

                let transform = to_global.get(&subject).copied().unwrap_or_default();
                let screen = area(&LayerId::background())?;
                let around = |rect: Rect| (transform * rect).expand(margin).intersect(screen);
                let view = area(&subject).map_or(screen, around);
                let mut exposure = Exposure {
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
                for clipped in copy.entry(subject).all_entries() {
                    if let epaint::Shape::Text(text) = &clipped.shape {
                        let centre = transform * (text.pos + text.galley.rect.center().to_vec2());
                        exposure.texts.push(([centre.x, centre.y], text.galley.text().into()));
                    }
                }
                let mut shapes = copy.drain(&layers, &to_global);
                for clipped in &mut shapes {
                    // The tessellator leaves out what is clipped away.
                    clipped.clip_rect = clipped.clip_rect.intersect(view);
                }
                for clipped in context.tessellate(shapes, exposure.pixels_per_point) {
                    if let epaint::Primitive::Mesh(mesh) = clipped.primitive {
                        let vertex = |epaint::Vertex { pos, uv, color }| {
                            ([pos.x, pos.y, uv.x, uv.y], color.to_array())
                        };
                        exposure.meshes.push(Mesh {
                            clip: bounds(clipped.clip_rect),
                            uses_atlas: mesh.texture_id == TextureId::default(),
                            vertices: mesh.vertices.into_iter().map(vertex).collect(),
                            indices: mesh.indices,
                        });
                    }
                }

                use $crate::__private::pictures::GlyphCoverage as _;
                let atlas = context.fonts(|fonts| fonts.image());
                exposure.atlas_width = atlas.width();
                for y in 0..atlas.height() {
                    exposure.atlas.extend((0..atlas.width()).map(|x| atlas[(x, y)].to_array()));
                }
                ::core::option::Option::Some(exposure)
            },
        }
    }};
}
