//! What the user did lately, as single acts, each of which can be one event.

use super::snapshot::{Modifiers, PassStart, RawEvent};

/// How many frames after an input a site may still react to it, as a queue or a loss of focus does.
const MAX_DELAY: u32 = 1;
/// A submenu takes a few frames to open under the pointer.
const MAX_HOVER_DELAY: u32 = 8;

/// One act of the user.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Input {
    pub(super) act: Act,
    /// The widget under the pointer, with the focus, or named by AccessKit.
    pub(super) target: Option<u64>,
    /// The frames since it was last news.
    pub(super) age: u32,
    /// Its key or button has not been let go.
    pub(super) is_held: bool,
    /// The rank of the event that it became.
    pub(super) credited: Option<u8>,
    /// The sites that fired for it.
    pub(super) fired: Vec<u64>,
    /// It went to something that is no event.
    pub(super) stray: Option<Stray>,
    /// The control that made it a stray lies in a popup.
    pub(super) is_in_popup: bool,
    /// An event has been written after it.
    is_reported: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Act {
    /// A button of the pointer, from its press to its release.
    Pointer(Pointer),
    /// The release that ends a drag.
    Drop,
    KeyPress {
        key: String,
        modifiers: Modifiers,
        /// It also typed a character.
        types: bool,
    },
    KeyRelease {
        key: String,
        modifiers: Modifiers,
    },
    Text,
    Copy,
    Cut,
    Paste,
    Wheel,
    Zoom,
    DropFiles,
    /// AccessKit's request to click, or to change a value.
    Request,
    /// AccessKit's request to move the focus.
    FocusRequest,
    /// A request to close the window, or input of no known kind.
    Other,
}

/// What a press has turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pointer {
    Press,
    Click,
    Drag,
}

/// Where an input went that no event took.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stray {
    /// To a control without an event, or to a `skip`.
    Lost,
    /// To this `forwards`, whose event may come at any time before the next input.
    Forwarded(u64),
}

impl Input {
    /// The keys that it presses, as `shortcut` spells them. Letters alone could spell what was typed.
    pub(super) fn chord(&self) -> Option<String> {
        let Act::KeyPress {
            key,
            modifiers,
            types: false,
        } = &self.act
        else {
            return None;
        };
        let held = [
            (modifiers.ctrl || modifiers.mac_cmd, "Ctrl+"),
            (modifiers.alt, "Alt+"),
            (modifiers.shift, "Shift+"),
        ];
        let is_letter = key.len() == 1 || key.starts_with("Num");
        let names = held.iter().filter(|it| it.0).map(|it| it.1);
        (held[0].0 || held[1].0 || !is_letter).then(|| String::from_iter(names) + key)
    }

    fn new(act: Act, target: Option<u64>) -> Self {
        Self {
            is_held: matches!(act, Act::Pointer(_) | Act::KeyPress { .. }),
            act,
            target,
            age: 0,
            credited: None,
            fired: Vec::new(),
            stray: None,
            is_in_popup: false,
            is_reported: false,
        }
    }

    pub(super) fn is_recent(&self) -> bool {
        self.age <= MAX_DELAY
    }

    /// Whether it only ends an earlier act.
    pub(super) fn is_release(&self) -> bool {
        matches!(self.act, Act::KeyRelease { .. } | Act::Drop)
    }

    /// Whether it is a key that neither a site nor egui itself has acted on.
    fn is_idle_key(&self) -> bool {
        let Act::KeyPress { key, modifiers, .. } = &self.act else {
            return false;
        };
        let is_function_key = key.len() > 1 && key.starts_with('F');
        let is_shortcut = (modifiers.ctrl || modifiers.alt) && key.len() == 1 && key != "A";
        let is_of_egui = match self.target {
            Some(_) => !is_function_key && !is_shortcut,
            None => key == "Tab" && !modifiers.ctrl,
        };
        !is_of_egui && self.fired.is_empty() && !self.is_reported
    }

    pub(super) fn is_awaiting_event(&self) -> bool {
        self.credited.is_none() && matches!(self.stray, Some(Stray::Forwarded(_)))
    }
}

/// The inputs of a recording that may still cause an event, oldest first.
#[derive(Debug)]
pub(super) struct Inputs {
    pub(super) list: Vec<Input>,
    /// The stray inputs that have come to nothing since the last event.
    gaps: Vec<Stray>,
    /// An idle key has been forgotten since the last event.
    had_idle_key: bool,
    frames_since_activity: u32,
    /// All that was typed or pasted. It never leaves the process.
    typed: String,
}

impl Default for Inputs {
    fn default() -> Self {
        Self {
            list: Vec::new(),
            gaps: Vec::new(),
            had_idle_key: false,
            frames_since_activity: u32::MAX,
            typed: String::new(),
        }
    }
}

impl Inputs {
    /// Lets a frame go by.
    pub(super) fn grow_older(&mut self) {
        self.frames_since_activity = self.frames_since_activity.saturating_add(1);
        for input in &mut self.list {
            input.age = input.age.saturating_add(1);
        }
        self.forget(|input| !input.is_recent() && !input.is_held && !input.is_awaiting_event());
    }

    /// Takes in the input of a pass.
    pub(super) fn read(&mut self, start: &PassStart) {
        self.add(&start.events, start.focused, start.under_pointer);
        let is_live = |input: &&mut Input| input.is_held || input.age == 0;
        let mut latest = self.list.iter_mut().rev().filter(is_live);
        if let Some(press) = latest.find(|input| matches!(input.act, Act::Pointer(_))) {
            let news = (start.clicked.map(|id| (Pointer::Click, id)))
                .or(start.dragged.map(|id| (Pointer::Drag, id)));
            if let Some((pointer, id)) = news {
                if press.act != Act::Pointer(pointer) {
                    press.age = 0;
                }
                (press.act, press.target) = (Act::Pointer(pointer), Some(id));
            }
        }
        // egui makes a click of a short drag on a widget that senses both.
        if start.clicked.is_some() {
            self.list.pop_if(|last| last.act == Act::Drop);
        }
    }

    pub(super) fn add(&mut self, events: &[RawEvent], mut focused: Option<u64>, hit: Option<u64>) {
        for (index, event) in events.iter().enumerate() {
            let (act, target) = match event {
                RawEvent::PointerMoved => {
                    self.frames_since_activity = 0;
                    self.press().into_iter().for_each(|press| press.age = 0);
                    continue;
                }
                RawEvent::PointerButton { pressed: true } => (Act::Pointer(Pointer::Press), hit),
                RawEvent::PointerButton { pressed: false } => match self.release_pointer() {
                    Some(Pointer::Drag) => (Act::Drop, hit),
                    _ => continue,
                },
                RawEvent::Key {
                    key,
                    pressed,
                    modifiers,
                } => (self.key(key.clone(), *pressed, *modifiers), focused),
                RawEvent::Text(text) => {
                    self.typed.push_str(text);
                    if text.chars().count() == 1 && self.join_key(&events[..index]) {
                        continue;
                    }
                    (Act::Text, focused)
                }
                RawEvent::Paste(text) => {
                    self.typed.push_str(text);
                    (Act::Paste, focused)
                }
                RawEvent::Copy => (Act::Copy, focused),
                RawEvent::Cut => (Act::Cut, focused),
                RawEvent::Wheel(modifiers) if modifiers.ctrl => (Act::Zoom, hit),
                RawEvent::Wheel(_) => (Act::Wheel, hit),
                RawEvent::Zoom => (Act::Zoom, hit),
                RawEvent::DroppedFiles => (Act::DropFiles, hit),
                RawEvent::CloseRequested => (Act::Other, None),
                RawEvent::Other(debug) => match self.other(debug, focused) {
                    Some(input) => input,
                    None => continue,
                },
            };
            if act == Act::FocusRequest {
                focused = target;
            }
            let input = Input::new(act, target);
            if !input.is_release() {
                self.forget(|old| !old.is_recent() && old.is_awaiting_event());
            }
            self.frames_since_activity = 0;
            self.list.push(input);
        }
    }

    /// Whether the user did anything lately, if only to move the pointer.
    pub(super) fn is_active(&self) -> bool {
        self.frames_since_activity <= MAX_HOVER_DELAY
    }

    /// Whether a stray input lies between the last event and the one that is caused by `input`,
    /// or by none.
    pub(super) fn take_gap_before(&mut self, input: Option<usize>) -> bool {
        let end = input.unwrap_or(self.list.len());
        for earlier in &mut self.list[..end] {
            self.gaps
                .extend(earlier.stray.take().filter(|_| earlier.credited.is_none()));
        }
        // Code that forwards the entries of a menu also draws the button that opens it.
        let entry = self
            .list
            .get(end)
            .filter(|it| it.is_in_popup)
            .and_then(|it| it.stray);
        let opener = entry.filter(|stray| matches!(stray, Stray::Forwarded(_)));
        self.gaps.drain(..).any(|gap| Some(gap) != opener)
    }

    /// The same of a key that nothing is known to have acted on.
    pub(super) fn take_idle_key_before(&mut self, input: Option<usize>) -> bool {
        let end = input.unwrap_or(self.list.len());
        for earlier in &mut self.list[..end] {
            self.had_idle_key |= earlier.is_idle_key();
            earlier.is_reported = true;
        }
        std::mem::take(&mut self.had_idle_key)
    }

    /// Whether a label shows some of what was typed.
    pub(super) fn echoes(&self, label: &str) -> bool {
        /// Shorter runs of letters are shared by chance.
        const RUN: usize = 3;
        let letters = |text: &str| Vec::from_iter(text.to_lowercase().chars());
        let (typed, label) = (letters(&self.typed), letters(label));
        let length = RUN.min(typed.len()).min(label.len());
        length > 0 && (label.windows(length)).any(|run| typed.windows(length).any(|it| it == run))
    }

    /// Forgets the inputs, but not what was typed, which the application may have stored.
    pub(super) fn restart(&mut self) {
        self.list.clear();
        self.gaps.clear();
        self.had_idle_key = false;
    }

    fn forget(&mut self, is_over: impl Fn(&Input) -> bool) {
        for input in self.list.extract_if(.., |input| is_over(input)) {
            self.had_idle_key |= input.is_idle_key();
            self.gaps
                .extend(input.stray.filter(|_| input.credited.is_none()));
        }
    }

    fn press(&mut self) -> Option<&mut Input> {
        let is_press = |input: &&mut Input| input.is_held && matches!(input.act, Act::Pointer(_));
        self.list.iter_mut().rfind(is_press)
    }

    /// A click happens when the button goes up, so it moves behind the inputs since its press.
    fn release_pointer(&mut self) -> Option<Pointer> {
        let is_press = |input: &Input| input.is_held && matches!(input.act, Act::Pointer(_));
        let mut press = self.list.remove(self.list.iter().rposition(is_press)?);
        (press.is_held, press.age) = (false, 0);
        let Act::Pointer(pointer) = press.act else {
            return None;
        };
        self.list.push(press);
        Some(pointer)
    }

    fn key(&mut self, key: String, pressed: bool, modifiers: Modifiers) -> Act {
        for input in &mut self.list {
            if matches!(&input.act, Act::KeyPress { key: held, .. } if *held == key) {
                input.is_held = false;
            }
        }
        if pressed {
            let types = false;
            Act::KeyPress {
                key,
                modifiers,
                types,
            }
        } else {
            Act::KeyRelease { key, modifiers }
        }
    }

    /// An integration sends a letter as its key, and right after that as text.
    fn join_key(&mut self, before: &[RawEvent]) -> bool {
        if let Some(RawEvent::Key { pressed: true, .. }) = before.last()
            && let Some(Act::KeyPress { types, .. }) = self.list.last_mut().map(|it| &mut it.act)
        {
            *types = true;
            return true;
        }
        false
    }

    /// Reads an event from its `Debug`, which is all that the versions of egui have in common.
    fn other(&mut self, debug: &str, focused: Option<u64>) -> Option<(Act, Option<u64>)> {
        let word = |text: &str| {
            text.split(|it: char| !it.is_alphanumeric())
                .next()
                .map(str::to_owned)
        };
        let act = match &*word(debug)? {
            "AccessKitActionRequest" => {
                let (request, data) = debug.split_once("data:")?;
                self.note_quoted(data);
                let mut numbers = request.rsplit(|it: char| !it.is_ascii_digit());
                let target = numbers.find_map(|digits| digits.parse().ok());
                return match &*word(request.split_once("action: ")?.1)? {
                    "Focus" | "Blur" => Some((Act::FocusRequest, target)),
                    action if action.starts_with("Scroll") => None,
                    _ => Some((Act::Request, target)),
                };
            }
            "Ime" if debug.contains('"') => Act::Text,
            "PasteImage" | "MiddleClickPaste" => Act::Paste,
            "WindowFocused" | "Rotate" => Act::Other,
            _ => return None,
        };
        self.note_quoted(debug);
        Some((act, focused))
    }

    fn note_quoted(&mut self, debug: &str) {
        let quoted = debug
            .split_once('"')
            .and_then(|(_, it)| it.rsplit_once('"'));
        self.typed.extend(quoted.map(|(text, _)| text));
    }
}
