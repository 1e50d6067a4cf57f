//! The process that holds the application. A test drives it from outside, so that an abort, an exit
//! or a hang costs only the steps since the application last started.

mod application;
mod hand;
mod hurry;
mod layout;
mod motion;
mod panics;
mod screen;

use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::process;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use eventcov::driver::{self, Occurrence, Origin};
use eventcov_model::exploration::FailureKind;
use rustc_hash::FxHashMap;
use tempfile::TempDir;

pub(crate) use self::application::{Application, Harnessed};
use self::hand::{Hand, Stop};
use self::screen::Screen;
use crate::action::Action;
use crate::protocol::{Fault, Outcome, Purpose, REPLY_MARK, Refusal, Reply, Request, Sighting};
use crate::subject::Subject;

/// Builds the application, given a folder of its own.
pub(crate) type Start<'a> = &'a dyn Fn(&Path) -> Box<dyn Application>;

static NARRATES: AtomicBool = AtomicBool::new(false);
/// The gesture is aimed at no control, so nothing on screen tells what it will fire.
static IS_UNAIMED: AtomicBool = AtomicBool::new(false);

struct Worker<'a> {
    subject: Arc<Subject>,
    start: Start<'a>,
    folders: PathBuf,
    instance: Option<Instance>,
    screens: FxHashMap<Vec<Sighting>, usize>,
}

struct Instance {
    application: Box<dyn Application>,
    screen: Screen,
    purpose: Purpose,
    /// Last, to be removed after the application is dropped.
    _folder: TempDir,
}

/// Serves requests until the test hangs up or the application fails.
pub(crate) fn serve(subject: Arc<Subject>, start: Start<'_>, folders: PathBuf) -> io::Result<()> {
    panics::intercept();
    let watched = Arc::clone(&subject);
    driver::intercept(move |occurrence, is_press| before_event(&watched, occurrence, is_press));
    let mut worker = Worker {
        subject,
        start,
        folders,
        instance: None,
        screens: FxHashMap::default(),
    };
    let mut line = String::new();
    while io::stdin().read_line(&mut line)? > 0 {
        let request = serde_json::from_str(&line)?;
        line.clear();
        match panics::catch(FailureKind::Panic, || worker.handle(request)).flatten() {
            Ok(outcome) => reply(&Reply::Done(outcome)),
            Err(fault) => {
                reply(&Reply::Failed(fault));
                // What a failure left half done is not safe to drop, let alone to use again.
                process::exit(0);
            }
        }
    }
    Ok(())
}

/// Runs on whichever thread an event fires, before the event's code.
fn before_event(subject: &Subject, occurrence: &Occurrence, is_press: bool) {
    if is_press && IS_UNAIMED.load(Ordering::Relaxed) && subject.is_skipped(occurrence) {
        reply(&Reply::Vetoed(None));
        process::exit(0);
    }
    let events = subject.possible_events(occurrence);
    let Some(&event) = events.first() else {
        return;
    };
    if events.iter().all(|&event| subject.is_forbidden(event)) {
        reply(&Reply::Vetoed(Some(event.index())));
        process::exit(0);
    }
    let quits = subject.quits(event);
    if quits {
        driver::allow_exit();
    }
    if events.len() == 1 && (quits || NARRATES.load(Ordering::Relaxed)) {
        reply(&Reply::Firing(event.index()));
    }
}

fn reply(reply: &Reply) {
    let sent = serde_json::to_string(reply)
        .map_err(io::Error::from)
        .and_then(|json| {
            let mut stdout = io::stdout().lock();
            stdout.write_all(format!("{REPLY_MARK}{json}\n").as_bytes())?;
            stdout.flush()
        });
    if sent.is_err() {
        // The test is gone.
        process::exit(1);
    }
}

impl Worker<'_> {
    fn handle(&mut self, request: Request) -> Result<Outcome, Fault> {
        match request {
            Request::Start(purpose) => self.start(purpose),
            Request::Perform(action) => self.perform(Some(&action)),
            Request::End => {
                self.instance = None;
                driver::end_test(true);
                Ok(Outcome::default())
            }
        }
    }

    fn start(&mut self, purpose: Purpose) -> Result<Outcome, Fault> {
        match &purpose {
            Purpose::Planned(test) => driver::begin_test(test, Origin::Generated),
            Purpose::Random(test) => driver::begin_test(test, Origin::Random),
            Purpose::Rehearsal | Purpose::Narration => driver::begin_rehearsal(),
        }
        driver::watch();
        NARRATES.store(purpose == Purpose::Narration, Ordering::Relaxed);
        let folder = TempDir::new_in(&self.folders).map_err(|error| {
            let place = self.folders.display();
            Fault::new(
                FailureKind::Exit,
                format!("cannot create a folder in {place}: {error}"),
            )
        })?;
        let application = (self.start)(folder.path());
        let screen = Screen::of(&*application, &self.subject);
        self.instance = Some(Instance {
            application,
            screen,
            purpose,
            _folder: folder,
        });
        self.perform(None)
    }

    /// Makes the gesture, if there is one, and reports what came of it.
    fn perform(&mut self, action: Option<&Action>) -> Result<Outcome, Fault> {
        let instance = self
            .instance
            .as_mut()
            .expect("a test starts the application first");
        let mut hand = Hand {
            application: &mut *instance.application,
            narrates: instance.purpose == Purpose::Narration,
            hurries: action.is_some_and(|action| action.hurried),
            animated: self.subject.settings.animated,
            closed: false,
        };
        let is_unaimed = action.is_some_and(|action| action.control.is_none());
        IS_UNAIMED.store(is_unaimed, Ordering::Relaxed);
        let gesture = match action {
            None => hand.settle(),
            Some(Action {
                control: None,
                input,
                ..
            }) => hand.use_keyboard(input),
            Some(Action {
                control: Some(control),
                input,
                ..
            }) => match instance.screen.find(control) {
                Some(widget) => hand.use_widget(&instance.screen.layout, widget, input),
                None => Err(Stop::Refused(Refusal::Absent)),
            },
        };
        let mut outcome = Outcome {
            closed: hand.closed,
            ..Outcome::default()
        };
        match gesture {
            Ok(()) => {}
            Err(Stop::Refused(refusal)) => outcome.refusal = Some(refusal),
            Err(Stop::Failed(fault)) => return Err(fault),
        }
        let application = &*instance.application;
        panics::catch(FailureKind::Invariant, || application.check_invariant())?
            .map_err(|message| Fault::new(FailureKind::Invariant, message))?;

        for performed in driver::take_performed()
            .iter()
            .filter(|performed| !self.subject.ignores(&performed.event))
        {
            if performed.replaces {
                outcome.fired.pop();
            }
            outcome.fired.push(
                self.subject
                    .fired_event(&performed.event)
                    .map(|event| event.index()),
            );
        }
        if matches!(instance.purpose, Purpose::Random(_)) {
            outcome.words = screen::words(application);
        }
        instance.screen = Screen::of(application, &self.subject);
        let sightings = &instance.screen.sightings;
        outcome.screen = self
            .screens
            .get(sightings)
            .copied()
            .unwrap_or(self.screens.len());
        if outcome.screen == self.screens.len() {
            self.screens.insert(sightings.clone(), outcome.screen);
            outcome.controls = Some(sightings.clone());
        }
        Ok(outcome)
    }
}
