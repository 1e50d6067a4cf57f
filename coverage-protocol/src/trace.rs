//! What a process records: JSON Lines, under a line that holds the version.

use std::sync::Arc;

use crate::SiteKey;
use crate::json::{Json, Object, object, write_variant};
use crate::version::Format;

/// The format of a trace.
pub const FORMAT: Format = Format {
    name: "trace",
    version: 2,
};

/// One line of a trace. The threads of a process share it, so records name what they belong to.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(
    feature = "read",
    derive(serde::Deserialize),
    serde(rename_all = "lowercase")
)]
#[expect(missing_docs, reason = "each variant's text covers its fields")]
pub enum Record {
    /// A test that the program names itself begins.
    Test {
        id: u64,
        name: String,
        origin: Origin,
    },
    /// Such a test ends.
    Verdict { test: u64, passed: bool },
    /// A recording begins, on the thread of this name.
    Recording {
        id: u64,
        thread: Option<String>,
        test: Option<u64>,
    },
    /// An event.
    Step(Step),
    /// A handler ran a pass after the last step, for the same input.
    Late { recording: u64, event: Occurrence },
    /// The sites that a pass drew get a number.
    Screen {
        id: u64,
        sites: Vec<SiteKey>,
        /// Those of them that had no enabled widget.
        disabled: Option<Vec<SiteKey>>,
    },
    /// The [`Aftermath`] of the last step.
    After {
        recording: u64,
        passes: u64,
        screens: Vec<u64>,
        modal: Option<u64>,
        before: Option<u64>,
        settled: Option<u64>,
        settled_modal: Option<u64>,
    },
    /// A recording ends in order.
    End(u64),
    /// A site turned out to read something that is not egui's.
    Foreign(SiteKey),
    /// Controls on screen belong to no site.
    Control(UnownedControl),
    /// A widget on screen has a label that the `each` of its site lacks.
    Unlisted(Occurrence),
}

/// Who chose the events of a recording.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(
    feature = "read",
    derive(serde::Serialize, serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum Origin {
    /// The author of a test.
    #[default]
    Written,
    /// The planner.
    Generated,
    /// A random walk.
    Random,
    /// A person who used the application.
    Manual,
}

/// A site's firing, with what tells its events apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "read", derive(serde::Deserialize))]
pub struct Occurrence {
    /// The site.
    pub site: SiteKey,
    /// The label that fired, if known.
    pub label: Option<String>,
    /// The `uses` scopes around it, outermost first.
    #[cfg_attr(feature = "read", serde(default))]
    pub uses: Vec<SiteKey>,
}

impl Occurrence {
    /// Stands for a label that may hold typed text.
    pub const WITHHELD: &str = "\0";
}

/// One gesture, with what egui showed of where it happened.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "read", derive(serde::Deserialize))]
pub struct Step {
    /// The recording that it belongs to.
    pub recording: u64,
    /// What it counts as.
    pub event: Occurrence,
    /// How its handler found the application's state.
    pub state: Option<State>,
    /// The test has called `new_recording` by now.
    #[cfg_attr(feature = "read", serde(default))]
    pub marked: bool,
    /// The events that ran as part of it.
    #[cfg_attr(feature = "read", serde(default))]
    pub inside: Vec<Occurrence>,
    /// The less specific sites that fired for the same input.
    #[cfg_attr(feature = "read", serde(default))]
    pub also: Vec<Occurrence>,
    /// The `forwards` that led to it.
    #[cfg_attr(feature = "read", serde(default))]
    pub through: Vec<SiteKey>,
    /// Its widget's layer, unless it has no widget.
    pub layer: Option<u64>,
    /// The top modal layer at the time.
    pub modal: Option<u64>,
    /// The menu whose popup held its widget.
    pub menu: Option<SiteKey>,
    /// The chord that fired it, such as `Ctrl+S`, where the source names none.
    pub shortcut: Option<String>,
    /// It takes the place of the step before, as a double click does of its first click.
    #[cfg_attr(feature = "read", serde(default))]
    pub replaces: bool,
    /// The user did something that is no event between it and the step before.
    #[cfg_attr(feature = "read", serde(default))]
    pub breaks: bool,
    /// A key that no site took was pressed since the step before.
    #[cfg_attr(feature = "read", serde(default))]
    pub after_key: bool,
    /// What followed it. The reader fills this in from a later record.
    #[cfg_attr(feature = "read", serde(skip))]
    pub after: Aftermath,
}

/// The passes between an event and the next.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Aftermath {
    /// How many there were.
    pub passes: u64,
    /// The sorted sites of each distinct screen, the final one last.
    pub screens: Vec<Arc<[SiteKey]>>,
    /// The sites of the final screen that had no enabled widget.
    pub disabled: Arc<[SiteKey]>,
    /// The top modal layer in the final pass.
    pub modal: Option<u64>,
    /// The screen of the pass before the event.
    pub before: Option<Arc<[SiteKey]>>,
    /// The screen and the top modal layer after [`SETTLED_PASSES`], if the screen changed later.
    pub settled: Option<(Arc<[SiteKey]>, Option<u64>)>,
}

/// egui runs this many passes after an input, and by then the input has had its effect.
pub const SETTLED_PASSES: u64 = 2;

/// How a handler found its state, compared with how earlier ones left theirs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(
    feature = "read",
    derive(serde::Deserialize),
    serde(rename_all = "lowercase")
)]
pub enum State {
    /// As it was left, and as no instance has begun. It says how many steps ago, if all the steps
    /// since were on values of its type.
    Kept(Option<usize>),
    /// Likewise, on evidence that a new instance could give only if it began unlike the first.
    Near(Option<usize>),
    /// As it was left, but a new instance would look the same.
    Alike,
    /// In the same place, with other changes, where what handlers had changed proves nothing.
    Edited,
    /// Nothing that handlers had changed is left, and some is back as it began.
    Reset,
    /// Anything else.
    Different,
}

/// The controls of one kind in one place that belong to no site.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "read", derive(serde::Deserialize))]
pub struct UnownedControl {
    /// The annotated code that was running when they were drawn.
    pub code: Option<Code>,
    /// If none was, the site that was drawn next to them.
    pub near: Option<SiteKey>,
    /// Such as "button".
    pub kind: String,
    /// The name of the thread that drew them.
    pub thread: Option<String>,
}

/// Code that may draw controls: a function, or a call in one. The macros give it as `&'static str`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[cfg_attr(feature = "read", derive(serde::Deserialize))]
pub struct Code<Text = String> {
    /// The cargo package.
    pub package: Text,
    /// The source file, as the compiler was given it.
    pub file: Text,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
    /// The function around it.
    pub function: Text,
    /// The function, method or macro that it calls, or nothing for a whole function.
    pub callee: Text,
}

impl From<&Code<&str>> for Code {
    fn from(code: &Code<&str>) -> Self {
        Self {
            package: code.package.into(),
            file: code.file.into(),
            line: code.line,
            column: code.column,
            function: code.function.into(),
            callee: code.callee.into(),
        }
    }
}

object!(Occurrence { site, label: ?, uses: ? });
object!(UnownedControl { kind, code: ?, near: ?, thread: ? });
object!(Code {
    package,
    file,
    line,
    column,
    function,
    callee
});
object!(Step {
    recording, event, state: ?, marked: ?, inside: ?, also: ?, through: ?, layer: ?, modal: ?,
    menu: ?, shortcut: ?, replaces: ?, breaks: ?, after_key: ?, ..after
});

impl Json for Record {
    fn write(&self, text: &mut String) {
        let tagged = |tag, members: Object| Object::with(tag, &members);
        let record = match self {
            Self::Test { id, name, origin } => {
                let members = Object::with("id", id).member("name", name);
                tagged("test", members.member("origin", origin))
            }
            Self::Verdict { test, passed } => tagged(
                "verdict",
                Object::with("test", test).member("passed", passed),
            ),
            Self::Recording { id, thread, test } => {
                let members = Object::with("id", id).optional("thread", thread);
                tagged("recording", members.optional("test", test))
            }
            Self::Step(step) => Object::with("step", step),
            Self::Late { recording, event } => tagged(
                "late",
                Object::with("recording", recording).member("event", event),
            ),
            Self::Screen {
                id,
                sites,
                disabled,
            } => {
                let members = Object::with("id", id).member("sites", sites);
                tagged("screen", members.optional("disabled", disabled))
            }
            Self::After {
                recording,
                passes,
                screens,
                modal,
                before,
                settled,
                settled_modal,
            } => {
                let members = Object::with("recording", recording).member("passes", passes);
                let members = members.member("screens", screens).optional("modal", modal);
                let members = members
                    .optional("before", before)
                    .optional("settled", settled);
                tagged("after", members.optional("settled_modal", settled_modal))
            }
            Self::End(recording) => Object::with("end", recording),
            Self::Foreign(site) => Object::with("foreign", site),
            Self::Control(control) => Object::with("control", control),
            Self::Unlisted(shown) => Object::with("unlisted", shown),
        };
        record.write(text);
    }
}

impl Json for Origin {
    fn write(&self, text: &mut String) {
        write_variant(self, text);
    }
}

impl Json for State {
    fn write(&self, text: &mut String) {
        match self {
            Self::Kept(steps) => Object::with("kept", steps).write(text),
            Self::Near(steps) => Object::with("near", steps).write(text),
            other => write_variant(other, text),
        }
    }
}
