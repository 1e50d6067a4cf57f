//! Performs an action as a user would: finds the control, uncovers it, and makes the gesture.

mod gestures;

use std::cell::OnceCell;
use std::sync::Arc;
use std::time::Duration;
use std::{mem, thread};

use eventcov::driver::Drawn;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::frames::Frames;
use super::{Action, Event, Frame, Screen, Snapshot, Spot};
use crate::application::Application;
use crate::egui::{FrameOutput, Gui, print};

/// The frames that kittest's `run` allows by default.
const USUAL_FRAMES: usize = 4;
const MOST_FRAMES: usize = 100;
/// Slow frames give another thread the time to finish what a spinner waits for.
const SLOW_FRAME: Duration = Duration::from_millis(10);
const FAST_FRAMES: usize = 30;

/// Why an action was not completed.
pub(crate) enum Stop {
    Refused(Refusal),
    /// The application still asked for another frame after so many.
    Unsettled(usize),
}

/// Why a user could not make a gesture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Refusal {
    Absent,
    Disabled,
    Covered,
}

/// What is told before an action ends, since the application may not survive it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) enum Progress {
    /// Frames are still being drawn, so this is no hang.
    Drawing,
    /// A line of a test that does the same.
    Code(String),
}

pub(crate) struct Performer {
    pub(crate) gui: Box<dyn Gui>,
    /// The application asked to close its window during the last action.
    pub(crate) closed: bool,
    /// What the application last copied.
    pub(crate) clipboard: String,
    /// All that any frame of the last action said, if the rule for Undo needs it.
    pub(crate) glimpsed: FxHashSet<String>,
    pub(crate) options: Options,
    app: Arc<Application>,
    report: fn(Progress),
    is_fast: bool,
    /// What the next frames are aimed at.
    spots: Vec<Spot>,
    /// Of the last frame.
    snapshot: OnceCell<Snapshot>,
    screen: OnceCell<Screen>,
}

#[derive(Clone, Copy)]
pub(crate) struct Options {
    /// It reports the code of a test that does the same.
    pub(crate) prints: bool,
    /// It is not planned, and so may be asked for anything, anywhere.
    pub(crate) is_free: bool,
    /// It is asked what the screen says.
    pub(crate) reads_the_screen: bool,
}

impl Performer {
    pub(crate) fn new(
        gui: Box<dyn Gui>,
        app: Arc<Application>,
        report: fn(Progress),
        options: Options,
    ) -> Self {
        let beginning = print::beginning(&*gui).filter(|_| options.prints);
        beginning.map(Progress::Code).into_iter().for_each(report);
        Self {
            gui,
            closed: false,
            clipboard: String::new(),
            glimpsed: FxHashSet::default(),
            app,
            report,
            options,
            is_fast: false,
            spots: Vec::new(),
            snapshot: OnceCell::new(),
            screen: OnceCell::new(),
        }
    }

    pub(crate) fn snapshot(&self) -> &Snapshot {
        self.snapshot.get_or_init(|| {
            let app = &self.app;
            let is_forbidden = |drawn: &Drawn, label: Option<&str>| {
                (app.table.event(drawn.site, label, &drawn.uses))
                    .is_some_and(|it| app.is_forbidden(it))
            };
            let is_whole = self.options.is_free || app.has_drops || self.options.reads_the_screen;
            Snapshot::new(self.gui.read(is_whole), is_forbidden)
        })
    }

    pub(crate) fn screen(&self) -> &Screen {
        self.screen
            .get_or_init(|| Screen::new(self.snapshot(), &self.app))
    }

    /// Runs frames until the application asks for no more.
    pub(crate) fn settle(&mut self) -> Result<(), Stop> {
        self.play(self.frames())
    }

    pub(crate) fn perform(&mut self, action: &Action) -> Result<(), Stop> {
        (self.is_fast, self.closed) = (action.is_fast, false);
        self.glimpsed.clear();
        self.make(action)?;
        for _ in 0..action.repeats {
            if self.closed {
                break;
            }
            (self.report)(Progress::Drawing);
            match self.make(action) {
                Err(Stop::Refused(_)) => break,
                made => made?,
            }
        }
        Ok(())
    }

    fn frames(&self) -> Frames {
        Frames::new(self.is_fast)
    }

    fn avoid_double_click(&mut self) {
        let (now, frames) = (&self.snapshot().pass, if self.is_fast { 1.0 } else { 3.0 });
        let gap = now.since_click + frames * now.seconds_per_frame;
        // A triple click may take twice as long.
        if f64::from(gap) <= 2.0 * now.double_click_delay {
            let wait = [vec![Event::Wait]];
            self.print(&wait, &[]);
            self.run(&wait[0]);
        }
    }

    /// Runs the frames, and then empty ones until the application asks for no more.
    fn play(&mut self, frames: Frames) -> Result<(), Stop> {
        let (mut list, spots) = (frames.finish(), mem::take(&mut self.spots));
        self.print(&list, &spots);
        let mut next = list.pop();
        for frame in &list {
            self.run(frame);
        }
        let is_animated = self.app.settings.animated;
        let most = if is_animated {
            USUAL_FRAMES
        } else {
            MOST_FRAMES
        };
        let mut count = 0;
        let is_settled = loop {
            let output = self.run(&next.take().unwrap_or_default());
            count += 1;
            if !output.repaints || count == most {
                break !output.repaints;
            }
            if count > USUAL_FRAMES {
                (self.report)(Progress::Drawing);
            }
            if count > FAST_FRAMES {
                thread::sleep(SLOW_FRAME);
            }
        };
        if !is_settled && !is_animated {
            return Err(Stop::Unsettled(count));
        }
        if self.options.prints {
            let is_unusual = !is_settled || count > USUAL_FRAMES;
            (self.report)(Progress::Code(print::settling(
                &*self.gui, count, is_unusual,
            )));
        }
        Ok(())
    }

    fn run(&mut self, frame: &Frame) -> FrameOutput {
        self.snapshot.take();
        self.screen.take();
        let mut output = self.gui.run(frame);
        self.closed |= output.closes;
        if let Some(copied) = output.copied.take() {
            self.clipboard = copied;
        }
        if !self.app.settings.rules.undo.is_empty() {
            self.glimpsed.extend(self.gui.read(true).says());
        }
        output
    }

    fn print(&self, frames: &[Frame], spots: &[Spot]) {
        if self.options.prints {
            let lines = print::frames(&*self.gui, frames, spots).into_iter();
            lines.map(Progress::Code).for_each(self.report);
        }
    }
}
