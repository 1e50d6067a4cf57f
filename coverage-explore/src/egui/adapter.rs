//! The code that is compiled against the user's egui and kittest.
//!
//! That is usually done without optimisation, so it only copies, and this crate does the rest.

/// Defines the module `__eventcov`. Each `$since` is a `cfg` that holds from that version of egui on.
#[doc(hidden)]
#[macro_export]
macro_rules! __adapter {
    ([
        ($($egui:tt)+) ($($kittest:tt)+) $version:literal
        ($since_36:meta) ($since_37:meta) ($since_38:meta) ($($wheel:tt)*)
    ]) => {
        #[allow(dead_code, unused_imports, unused_mut, unused_variables, unreachable_pub)]
        mod __eventcov {
            use ::std::path::{Path, PathBuf};
            use ::std::sync::OnceLock;

            use $crate::__private::{self as plain, Checks, Gui, Pass, Point};
            use $($egui)+::{
                AreaState, Context, LayerId, Order, OutputCommand, Rect, Shape, ViewportCommand,
                ViewportId, accesskit, epaint::TextShape,
            };
            use $($kittest)+::kittest::{AccessKitNode, NodeT};
            use $($kittest)+::Harness;

            use self::prelude::*;

            pub mod prelude {
                pub use $crate::__private::TempDir;
                #[cfg($since_37)]
                pub use $($egui)+::{MissingGlyphPolicy, MouseWheelSource};
                pub use $($egui)+::{
                    Event, Key, Modifiers, MouseWheelUnit, PointerButton, TouchPhase,
                    accesskit::Role, pos2, vec2,
                };
                pub use $($kittest)+::kittest::Queryable;

                pub use super::Explored;
            }

            $crate::__private::widget_reader!($($egui)+);

            pub trait Explored {
                fn text_rect(&self, text: &str, nth: usize) -> Rect;
                fn says(&self) -> Vec<String>;
                fn id_clashes(&self) -> Vec<String>;
                fn drop_files(&mut self, folder: &Path, names: &[&str]);
            }

            impl<State> Explored for Harness<'_, State> {
                #[track_caller]
                fn text_rect(&self, text: &str, nth: usize) -> Rect {
                    let [left, top, right, bottom] = read(self, true).text_rect(text, nth);
                    Rect::from_min_max(pos2(left, top), pos2(right, bottom))
                }

                fn says(&self) -> Vec<String> {
                    read(self, true).says()
                }

                fn id_clashes(&self) -> Vec<String> {
                    read(self, true).id_clashes()
                }

                fn drop_files(&mut self, folder: &Path, names: &[&str]) {
                    let paths = plain::write_samples(folder, names);
                    self.input_mut().dropped_files.extend(paths.into_iter().map(dropped));
                }
            }

            #[cfg(not($since_36))]
            fn dropped(path: PathBuf) -> $($egui)+::DroppedFile {
                $($egui)+::DroppedFile { path: Some(path), ..Default::default() }
            }

            #[cfg($since_36)]
            fn dropped(path: PathBuf) -> ::std::sync::Arc<dyn $($egui)+::DroppedFile + Send + Sync> {
                #[derive(Debug)]
                struct File(PathBuf);

                impl $($egui)+::DroppedFile for File {
                    fn path(&self) -> &Path {
                        &self.0
                    }

                    fn bytes(&self) -> Result<Vec<u8>, String> {
                        ::std::fs::read(&self.0).map_err(|error| error.to_string())
                    }
                }

                ::std::sync::Arc::new(File(path))
            }

            pub struct Kittest<State, Error> {
                harness: Harness<'static, State>,
                invariant: fn(&State) -> Result<(), Error>,
                checks: Checks,
                is_strict: bool,
                folder: PathBuf,
            }

            impl<State: 'static, Error: ::std::fmt::Display + 'static> Kittest<State, Error> {
                pub fn boxed(
                    harness: Harness<'static, State>,
                    folder: &Path,
                    invariant: fn(&State) -> Result<(), Error>,
                    mut checks: Checks,
                ) -> Box<dyn Gui> {
                    let mut is_strict = false;
                    #[cfg($since_37)]
                    if harness.ctx.missing_glyph_policy() == MissingGlyphPolicy::Panic {
                        harness.ctx.set_missing_glyph_policy(MissingGlyphPolicy::Tofu);
                        (is_strict, checks.glyphs) = (true, true);
                    }
                    // Without debug assertions, egui does not look for them.
                    if !$($egui)+::Options::default().warn_on_id_clash {
                        harness.ctx.options_mut(|options| options.warn_on_id_clash = true);
                    }
                    Box::new(Self { harness, invariant, checks, is_strict, folder: folder.to_owned() })
                }
            }

            impl<State, Error> Kittest<State, Error> {
                fn give(&mut self, event: &plain::Event) {
                    use plain::Event as Plain;
                    let harness = &mut self.harness;
                    let event = match *event {
                        Plain::Move(Point(x, y)) => Event::PointerMoved(pos2(x, y)),
                        Plain::Button(Point(x, y), button, pressed, held) => Event::PointerButton {
                            pos: pos2(x, y),
                            button: match button {
                                plain::Button::Primary => PointerButton::Primary,
                                plain::Button::Secondary => PointerButton::Secondary,
                                plain::Button::Middle => PointerButton::Middle,
                            },
                            pressed,
                            modifiers: modifiers(held),
                        },
                        Plain::PointerGone => Event::PointerGone,
                        Plain::Key(ref name, held, pressed) => Event::Key {
                            key: key(name).expect("only keys that exist are pressed"),
                            physical_key: None,
                            pressed,
                            repeat: false,
                            modifiers: modifiers(held),
                        },
                        #[cfg($since_36)]
                        Plain::Modifiers(held) => Event::ModifiersChanged(modifiers(held)),
                        #[cfg(not($since_36))]
                        Plain::Modifiers(held) => return harness.input_mut().modifiers = modifiers(held),
                        Plain::Text(ref text) => Event::Text(text.clone()),
                        Plain::Copy => Event::Copy,
                        Plain::Cut => Event::Cut,
                        Plain::Paste(ref text) => Event::Paste(text.clone()),
                        Plain::Wheel(x, y, held) => Event::MouseWheel {
                            unit: MouseWheelUnit::Point,
                            delta: vec2(x, y),
                            $($wheel)*
                            modifiers: modifiers(held),
                        },
                        Plain::Zoom(factor) => Event::Zoom(factor),
                        Plain::ScrollTo(widget) => {
                            return node_of(harness, widget).iter().for_each(|it| it.scroll_to_me());
                        }
                        Plain::Focus(widget) => {
                            return node_of(harness, widget).iter().for_each(|it| it.focus());
                        }
                        Plain::Resize(width, height) => {
                            harness.set_size(vec2(width, height));
                            return;
                        }
                        Plain::DropFiles(ref names) => {
                            let names = Vec::from_iter(names.iter().map(String::as_str));
                            return harness.drop_files(&self.folder, &names);
                        }
                        Plain::Wait => {
                            let later = harness.ctx.input(|input| input.time) + 1.0;
                            return harness.input_mut().time = Some(later);
                        }
                    };
                    harness.input_mut().events.push(event);
                }
            }

            impl<State, Error: ::std::fmt::Display> Gui for Kittest<State, Error> {
                fn run(&mut self, frame: &[plain::Event]) -> plain::FrameOutput {
                    for event in frame {
                        self.give(event);
                    }
                    self.harness.step();
                    if let [plain::Event::Wait] = frame {
                        self.harness.input_mut().time = None;
                    }
                    let output = self.harness.output();
                    let mut copied = None;
                    for command in &output.platform_output.commands {
                        if let OutputCommand::CopyText(text) = command {
                            copied = Some(text.clone());
                        }
                    }
                    let root = &output.viewport_output[&ViewportId::ROOT];
                    plain::FrameOutput {
                        // This is when kittest's `run` goes on.
                        repaints: root.repaint_delay.is_zero()
                            || cfg!($since_38) && output.platform_output.num_completed_passes > 1,
                        closes: root.commands.contains(&ViewportCommand::Close),
                        copied,
                    }
                }

                fn read(&self, is_whole: bool) -> Pass {
                    read(&self.harness, is_whole)
                }

                fn query(&self, widget: u64) -> Option<plain::Query> {
                    let found = node_of(&self.harness, widget)?;
                    let node = Some(found.accesskit_node()).filter(|node| node.has_bounds())?;
                    let label = label(&node).filter(|label| !label.is_empty());
                    let alike: Vec<_> = match &label {
                        Some(label) => {
                            self.harness.query_all_by_role_and_label(node.role(), label).collect()
                        }
                        None => self.harness.query_all_by_role(node.role()).collect(),
                    };
                    let centre = found.rect().center();
                    Some(plain::Query {
                        role: role(&node),
                        nth: alike.iter().position(|it| id(&it.accesskit_node()) == widget)?,
                        count: alike.len(),
                        centre: Point(centre.x, centre.y),
                        label: label.clone(),
                    })
                }

                fn key(&self, name: &str) -> Option<String> {
                    key(name).map(|key| format!("{key:?}"))
                }

                fn repaint_cause(&self) -> Option<String> {
                    let causes = self.harness.ctx.repaint_causes();
                    causes.first().map(|cause| format!("{}:{}", cause.file, cause.line))
                }

                fn check_invariant(&self) -> Result<(), String> {
                    (self.invariant)(self.harness.state()).map_err(|error| error.to_string())
                }

                fn blemishes(&self) -> (Vec<String>, Vec<char>) {
                    let (mut unnamed, mut missing) = (Vec::new(), Vec::new());
                    #[cfg($since_37)]
                    if self.checks.names {
                        unnamed = self.harness.unnamed_widgets();
                        unnamed.iter_mut().for_each(|it| it.truncate(it.find(' ').unwrap_or(0)));
                    }
                    for clipped in self.harness.output().shapes.iter().filter(|_| self.checks.glyphs) {
                        if let Shape::Text(text) = &clipped.shape {
                            missing.extend(missing_glyphs(&self.harness.ctx, text));
                        }
                    }
                    (unnamed, missing)
                }

                fn version(&self) -> u8 {
                    $version
                }

                fn is_strict(&self) -> bool {
                    self.is_strict
                }
            }

            fn missing_glyphs(context: &Context, text: &TextShape) -> Vec<char> {
                let job = &text.galley.job;
                if job.text.is_ascii() {
                    return Vec::new();
                }
                context.fonts_mut(|fonts| {
                    let is_missing = |&it: &char| {
                        let mut formats = job.sections.iter().map(|section| &section.format);
                        !it.is_ascii() && !formats.any(|format| fonts.has_glyph(&format.font_id, it))
                    };
                    job.text.chars().filter(is_missing).collect()
                })
            }

            fn read<State>(harness: &Harness<'_, State>, is_whole: bool) -> Pass {
                let context = &harness.ctx;
                let mut pass = Pass::new(bounds(context.content_rect()), is_whole);
                let (mut layers, mut areas) = (Vec::new(), Vec::new());
                context.viewport(|it| {
                    // A layer stays listed after it has closed.
                    let widgets = &it.prev_pass.widgets;
                    layers.extend(widgets.layer_ids().filter(|&id| widgets.get_layer(id).next().is_some()));
                });
                context.memory(|memory| {
                    layers.retain(|&layer| memory.allows_interaction(layer));
                    pass.focused = memory.focused().map(|id| id.value());
                    pass.modal = memory.top_modal_layer().map(layer);
                    for id in memory.layer_ids() {
                        if memory.areas().is_visible(&id) || layers.contains(&id) {
                            areas.push((id, memory.is_above_modal_layer(id)));
                        }
                    }
                });
                for (id, is_above_modal) in areas {
                    let Some(area) = AreaState::load(context, id.id) else {
                        pass.areas.push(plain::Area { layer: layer(id), rect: None, is_interactable: false, is_above_modal });
                        continue;
                    };
                    let rect = context.layer_transform_to_global(id).unwrap_or_default() * area.rect();
                    let (rect, is_interactable) = (Some(bounds(rect)), area.interactable);
                    pass.areas.push(plain::Area { layer: layer(id), rect, is_interactable, is_above_modal });
                }
                for id in layers {
                    pass.layers.push(drawn_layer(context, id));
                }
                context.input(|input| {
                    pass.since_click = input.pointer.time_since_last_click();
                    pass.seconds_per_frame = input.predicted_dt;
                });
                pass.double_click_delay = context.options(|it| it.input_options.max_double_click_delay);
                read_node(&harness.root().accesskit_node(), &mut pass);
                for clipped in &harness.output().shapes {
                    if is_whole || matches!(clipped.shape, Shape::Text(_)) {
                        read_shape(&clipped.shape, bounds(clipped.clip_rect), &mut pass);
                    }
                }
                pass
            }

            fn drawn_layer(context: &Context, id: LayerId) -> plain::DrawnLayer {
                let transform = context.layer_transform_to_global(id);
                let mut drawn = plain::DrawnLayer { layer: layer(id), widgets: Vec::new(), hidden: Vec::new() };
                context.viewport(|viewport| {
                    let mut layers = viewport.prev_pass.widgets.layers();
                    let all = layers.find(|it| *it.0 == id).map_or(&[][..], |it| it.1);
                    let moved = transform.map(|by| Vec::from_iter(all.iter().map(|it| it.transform(by))));
                    read_layer(moved.as_deref().unwrap_or(all), false, &mut drawn.widgets);
                    #[cfg($since_37)]
                    for widget in all {
                        if !widget.visible {
                            drawn.hidden.push(widget.id.value());
                        }
                    }
                });
                drawn
            }

            fn read_node(node: &AccessKitNode<'_>, pass: &mut Pass) {
                let kind = node.role();
                let is_text = matches!(kind, Role::Label | Role::TextInput | Role::MultilineTextInput | Role::PasswordInput);
                let is_read = pass.is_whole && !matches!(kind, Role::Label | Role::GenericContainer);
                let (mut value, mut is_on) = (None, None);
                if is_read {
                    value = node.data().value().map(str::to_owned);
                    is_on = node.toggled().map(|it| it == accesskit::Toggled::True).or(node.is_selected());
                }
                pass.add_node(plain::Node { id: id(node), role: role(node), label: label(node), value, is_on });
                // The children of these are their rows.
                if !is_text && !node.data().children().is_empty() {
                    for child in node.children() {
                        read_node(&child, pass);
                    }
                }
            }

            fn read_shape(shape: &Shape, clip: [f32; 4], pass: &mut Pass) {
                match shape {
                    Shape::Vec(shapes) => shapes.iter().for_each(|it| read_shape(it, clip, pass)),
                    Shape::Rect(it) => pass.paint_fill(bounds(it.rect), clip, it.fill.a()),
                    Shape::Text(it) => {
                        let galley = &*it.galley;
                        pass.paint_text(&galley.job.text, [it.pos.x, it.pos.y], bounds(galley.rect), clip);
                    }
                    Shape::Noop => {}
                    _ => pass.paint_shape(bounds(shape.visual_bounding_rect()), clip),
                }
            }

            fn node_of<'a, State>(
                harness: &'a Harness<'_, State>,
                widget: u64,
            ) -> Option<$($kittest)+::Node<'a>> {
                harness.root().children_recursive().find(|it| id(&it.accesskit_node()) == widget)
            }

            /// egui gives a node the value of its widget's id.
            fn id(node: &AccessKitNode<'_>) -> u64 {
                // Up to 0.33, AccessKit has one tree, and no `locate` of its own.
                trait OneTree {
                    fn locate(&self) -> (accesskit::NodeId, ());
                }
                impl OneTree for AccessKitNode<'_> {
                    fn locate(&self) -> (accesskit::NodeId, ()) {
                        let id: &dyn ::std::any::Any = &self.id();
                        (*id.downcast_ref().expect("the id is AccessKit's own"), ())
                    }
                }
                node.locate().0.0
            }

            fn role(node: &AccessKitNode<'_>) -> &'static str {
                static NAMES: [OnceLock<String>; 256] = [const { OnceLock::new() }; 256];
                let role = node.role();
                NAMES[role as usize].get_or_init(|| format!("{role:?}"))
            }

            /// The label by which kittest finds a node.
            fn label(node: &AccessKitNode<'_>) -> Option<String> {
                match node.role() {
                    Role::Label => node.value(),
                    Role::GenericContainer => None,
                    _ => node.label(),
                }
            }

            fn layer(LayerId { order, id }: LayerId) -> plain::Layer {
                let order = match order {
                    Order::Background => plain::Order::Background,
                    Order::Middle => plain::Order::Middle,
                    Order::Foreground => plain::Order::Foreground,
                    Order::Tooltip | Order::Debug => plain::Order::Tooltip,
                };
                plain::Layer { order, id: id.value() }
            }

            fn key(name: &str) -> Option<Key> {
                let is_named = |key: &Key| format!("{key:?}").eq_ignore_ascii_case(name);
                Key::from_name(name).or_else(|| Key::ALL.iter().copied().find(is_named))
            }

            fn modifiers(held: plain::Modifiers) -> Modifiers {
                let plain::Modifiers::Keys(held) = held else {
                    return Modifiers::COMMAND;
                };
                // Outside macOS, the Ctrl key is both `ctrl` and `command`.
                Modifiers { alt: held.alt, ctrl: held.ctrl, shift: held.shift, mac_cmd: held.mac_cmd, command: held.ctrl }
            }
        }
    };
}
