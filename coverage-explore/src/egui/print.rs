//! Writes frames of input as a kittest test, which gives the same input frame for frame.

use std::io::Write as _;
use std::process::{Command, Stdio};

use eventcov_model::exploration::{Failure, FailureKind};

use super::{Gui, Query};
use crate::input::{Button, Event, Frame, Landmark, Modifiers, Point, Spot};

/// The longest run of lines that is looked for again and again.
const LONGEST_LOOP: usize = 24;
/// The first version of egui that has an event for the modifiers.
const MODIFIERS_ARE_EVENTS: u8 = 36;

/// `items` are those given to `main!`, and `steps` the lines that lead to the failure. `check` ends
/// the test, where the failure does not show by itself.
pub(crate) fn print_test(
    items: &[&str],
    failure: &Failure,
    steps: &[String],
    check: Option<&str>,
) -> String {
    let mut body = vec!["eventcov_explore::prelude!();"];
    body.extend(items.iter().flat_map(|item| item.lines()));
    body.extend([
        "",
        "let folder = TempDir::new().unwrap();",
        "let mut harness = start(folder.path());",
    ]);
    let steps = with_loops(steps);
    body.extend(steps.iter().map(String::as_str));
    // The steps of any other failure break off before the frames that fail.
    body.push(check.unwrap_or(match failure.kind {
        FailureKind::Invariant => "invariant(harness.state()).unwrap();",
        _ => "harness.run();",
    }));
    let name = &failure.id;
    let mut code = format!("#[test]\n#[allow(dead_code, unused_imports)]\nfn {name}() {{\n");
    for line in body {
        code.extend([if line.is_empty() { "" } else { "    " }, line, "\n"]);
    }
    code += "}\n";
    formatted(&code).unwrap_or(code)
}

/// Puts lines that come four times or more in a loop.
pub(super) fn with_loops(mut lines: &[String]) -> Vec<String> {
    let mut looped = Vec::new();
    while let [first, ..] = lines {
        let is_whole = |body: &[String]| {
            // What a loop declares must not be used after it.
            body.last()
                .is_some_and(|last| last.starts_with("harness.run"))
        };
        let bodies = (1..=LONGEST_LOOP.min(lines.len())).map(|length| &lines[..length]);
        let times = |body: &[String]| {
            lines
                .chunks(body.len())
                .take_while(|it| *it == body)
                .count()
        };
        match bodies
            .filter(|body| is_whole(body))
            .find(|body| times(body) >= 4)
        {
            Some(body) => {
                looped.push(format!("for _ in 0..{} {{", times(body)));
                looped.extend(body.iter().map(|line| format!("    {line}")));
                looped.push("}".to_owned());
                lines = &lines[times(body) * body.len()..];
            }
            None => {
                looped.push(first.clone());
                lines = &lines[1..];
            }
        }
    }
    looped
}

/// The macro knows its items only as tokens, without their layout.
fn formatted(code: &str) -> Option<String> {
    let mut rustfmt = Command::new("rustfmt")
        .arg("--edition=2024")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .ok()?;
    // It reads all of its input before it writes.
    let written = rustfmt.stdin.take()?.write_all(code.as_bytes());
    let output = rustfmt.wait_with_output().ok()?;
    String::from_utf8(output.stdout)
        .ok()
        .filter(|_| written.is_ok() && output.status.success())
}

/// What a test must do first, to be as lenient as the explorer.
pub(crate) fn beginning(gui: &dyn Gui) -> Option<String> {
    let line = "harness.ctx.set_missing_glyph_policy(MissingGlyphPolicy::Tofu);";
    gui.is_strict().then(|| line.to_owned())
}

/// The line that runs so many frames. Unless `is_unusual`, kittest can tell by itself when to stop.
pub(crate) fn settling(gui: &dyn Gui, frames: usize, is_unusual: bool) -> String {
    match is_unusual || gui.is_strict() {
        true => format!("harness.run_steps({frames});"),
        false => "harness.run();".to_owned(),
    }
}

/// The lines of a test that give the same input, with its points measured from the `spots`. They
/// leave the last frame to [`settling`].
pub(crate) fn frames(gui: &dyn Gui, mut frames: &[Frame], spots: &[Spot]) -> Vec<String> {
    let mut printer = Printer {
        gui,
        spots,
        lines: Vec::new(),
        declared: Vec::new(),
    };
    // kittest's calls queue each event for a frame of its own. Raw input goes to the next frame.
    let (mut is_queued, mut is_raw) = (false, false);
    while let [frame, ..] = frames {
        let singles = frames
            .iter()
            .take(5)
            .map_while(|it| Some(it.first()?.clone()).filter(|_| it.len() == 1));
        let call = printer.call(&Vec::from_iter(singles));
        if is_raw || is_queued && call.is_none() {
            printer.lines.push("harness.step();".to_owned());
        }
        (is_queued, is_raw) = (call.is_some(), call.is_none() && frame[..] != [Event::Wait]);
        match &call {
            Some((call, _)) => printer.lines.push(format!("harness.{call};")),
            None => frame.iter().for_each(|event| printer.raw(event)),
        }
        frames = &frames[call.map_or(1, |(_, taken)| taken)..];
    }
    // A widget is found where it is before the gesture.
    let declarations = printer
        .declared
        .into_iter()
        .map(|(_, name, value)| format!("let {name} = {value};"));
    declarations.chain(printer.lines).collect()
}

struct Printer<'a> {
    gui: &'a dyn Gui,
    spots: &'a [Spot],
    lines: Vec<String>,
    /// Each point that has a variable, with that and its value.
    declared: Vec<(Point, &'static str, String)>,
}

impl Printer<'_> {
    /// The shortest call that queues the first of the events, and how many it takes.
    fn call(&mut self, events: &[Event]) -> Option<(String, usize)> {
        use Button::Primary;
        let is_bare = |held: Modifiers| held == Modifiers::none();
        if let [
            Event::Move(at),
            Event::Button(_, button, true, held),
            Event::Button(_, other, false, _),
            ..,
        ] = *events
            && button == other
            && is_bare(held)
            && let Some(node) = self.node_at(at)
        {
            let click = match button {
                Primary => "click()".to_owned(),
                _ => format!("click_button(PointerButton::{button:?})"),
            };
            return Some((format!("{node}.{click}"), 3));
        }
        Some(match *events {
            [Event::Move(at), ..] => (format!("hover_at({})", self.point(at)), 1),
            [Event::Button(at, Primary, true, held), Event::Move(_), ..] if is_bare(held) => {
                (format!("drag_at({})", self.point(at)), 1)
            }
            [
                Event::Button(at, Primary, false, held),
                Event::PointerGone,
                ..,
            ] if is_bare(held) => (format!("drop_at({})", self.point(at)), 2),
            [Event::Key(ref name, held, true), Event::Key(.., false), ..] if is_bare(held) => {
                (format!("key_press({})", self.key(name)), 2)
            }
            [
                Event::Modifiers(held),
                Event::Key(ref name, ..),
                Event::Key(..),
                Event::Modifiers(after),
                ..,
            ] if is_bare(after) => {
                let (held, key) = (modifiers(held), self.key(name));
                (format!("key_press_modifiers({held}, {key})"), 4)
            }
            [Event::ScrollTo(widget), ..] => (format!("{}.scroll_to_me()", self.node(widget)), 1),
            [Event::Focus(widget), ..] => (format!("{}.focus()", self.node(widget)), 1),
            [ref first, ..] => (format!("event({})", self.expression(first)?), 1),
            [] => return None,
        })
    }

    fn raw(&mut self, event: &Event) {
        let line = match (self.expression(event), event) {
            (Some(event), _) => format!("harness.input_mut().events.push({event});"),
            (_, &Event::Modifiers(held)) => {
                format!("harness.input_mut().modifiers = {};", modifiers(held))
            }
            (_, Event::Resize(width, height)) => {
                format!("harness.set_size(vec2({width:?}, {height:?}));")
            }
            (_, Event::DropFiles(names)) => {
                format!("harness.drop_files(folder.path(), &{names:?});")
            }
            _ => {
                let later = "Some(harness.ctx.input(|input| input.time) + 1.0)";
                self.lines
                    .push(format!("harness.input_mut().time = {later};"));
                self.lines.push("harness.step();".to_owned());
                "harness.input_mut().time = None;".to_owned()
            }
        };
        self.lines.push(line);
    }

    /// `None` for what is no event to this egui, or has a call of its own.
    fn expression(&mut self, event: &Event) -> Option<String> {
        let version = self.gui.version();
        Some(match *event {
            Event::Move(at) => format!("Event::PointerMoved({})", self.point(at)),
            Event::Button(at, button, pressed, held) => format!(
                "Event::PointerButton {{ pos: {}, button: PointerButton::{button:?}, \
                 pressed: {pressed}, modifiers: {} }}",
                self.point(at),
                modifiers(held)
            ),
            Event::Key(ref name, held, pressed) => format!(
                "Event::Key {{ key: {}, physical_key: None, pressed: {pressed}, \
                 repeat: false, modifiers: {} }}",
                self.key(name),
                modifiers(held)
            ),
            Event::Modifiers(held) if version >= MODIFIERS_ARE_EVENTS => {
                format!("Event::ModifiersChanged({})", modifiers(held))
            }
            Event::Text(ref text) => format!("Event::Text({text:?}.to_owned())"),
            Event::Paste(ref text) => format!("Event::Paste({text:?}.to_owned())"),
            Event::Wheel(x, y, held) => {
                let fields = [
                    (34, "phase: TouchPhase::Move, "),
                    (37, "source: MouseWheelSource::Unknown, "),
                ];
                let fields = fields.iter().filter(|(first, _)| version >= *first);
                format!(
                    "Event::MouseWheel {{ unit: MouseWheelUnit::Point, delta: vec2({x:?}, {y:?}), \
                     {}modifiers: {} }}",
                    String::from_iter(fields.map(|(_, field)| *field)),
                    modifiers(held)
                )
            }
            Event::PointerGone | Event::Copy | Event::Cut | Event::Zoom(_) => {
                format!("Event::{event:?}")
            }
            Event::Modifiers(_)
            | Event::ScrollTo(_)
            | Event::Focus(_)
            | Event::Resize(..)
            | Event::DropFiles(_)
            | Event::Wait => return None,
        })
    }

    /// A point on a control is measured from that, and one on the way from where the gesture began.
    fn point(&mut self, at: Point) -> String {
        let beside = |base: &str, Point(x, y): Point| match (at.0 - x, at.1 - y) {
            (0.0, 0.0) => base.to_owned(),
            (right, down) => format!("{base} + vec2({right:?}, {down:?})"),
        };
        if let Some((_, name, _)) = self.declared.iter().find(|it| it.0 == at) {
            return (*name).to_owned();
        }
        let names = if self.spots.len() > 1 {
            ["from", "to"]
        } else {
            ["at"; 2]
        };
        let spot = self.spots.iter().zip(names).find(|(spot, _)| spot.at == at);
        if let Some((spot, name)) = spot
            && let Some((rect, centre)) = self.landmark(spot)
        {
            self.declared.push((
                at,
                name,
                beside(&format!("harness.{rect}.center()"), centre),
            ));
            return name.to_owned();
        }
        match self.declared.first().filter(|_| spot.is_none()) {
            Some(&(first, name, _)) => beside(name, first),
            None => format!("pos2({:?}, {:?})", at.0, at.1),
        }
    }

    /// The call that gives the rectangle of a spot's landmark, and the centre of that.
    fn landmark(&self, spot: &Spot) -> Option<(String, Point)> {
        match spot.landmark.as_ref()? {
            Landmark::Text(it) => Some((
                format!("text_rect({:?}, {})", it.text, it.nth),
                it.rect.centre(),
            )),
            // Some versions of kittest give pixels for points.
            &Landmark::Widget(id, centre) => (self.gui.query(id))
                .filter(|query| query.centre.distance(centre) < 0.5)
                .map(|query| (format!("{}.rect()", getter(&query)), query.centre)),
        }
    }

    /// The call that finds the widget whose centre this is.
    fn node_at(&self, at: Point) -> Option<String> {
        let Landmark::Widget(id, _) = *self
            .spots
            .iter()
            .find(|it| it.at == at)?
            .landmark
            .as_ref()?
        else {
            return None;
        };
        Some(getter(
            &self
                .gui
                .query(id)
                .filter(|it| it.centre.distance(at) < 0.5)?,
        ))
    }

    fn node(&self, widget: u64) -> String {
        self.gui
            .query(widget)
            .map_or("root()".to_owned(), |query| getter(&query))
    }

    fn key(&self, name: &str) -> String {
        format!(
            "Key::{}",
            self.gui
                .key(name)
                .expect("only keys that exist are pressed")
        )
    }
}

fn modifiers(held: Modifiers) -> String {
    let names = match held {
        Modifiers::Keys(keys) if keys.constants().next().is_some() => keys.constants().collect(),
        Modifiers::Keys(_) => vec!["NONE"],
        Modifiers::Command => vec!["COMMAND"],
    };
    format!("Modifiers::{}", names.join(" | Modifiers::"))
}

/// The shortest call that finds a node.
fn getter(
    Query {
        role,
        label,
        nth,
        count,
        ..
    }: &Query,
) -> String {
    let by = match label {
        Some(label) => format!("by_role_and_label(Role::{role}, {label:?})"),
        None => format!("by_role(Role::{role})"),
    };
    match (nth, count) {
        (_, 1) => format!("get_{by}"),
        (0, _) => format!("get_all_{by}.next().unwrap()"),
        _ => format!("get_all_{by}.nth({nth}).unwrap()"),
    }
}
