//! The process that holds the application. A test drives it from outside, so that an abort, an exit
//! or a hang costs only the steps since the application last started.

use std::hash::{Hash, Hasher};
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::process;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use eventcov::driver::{self as recorder, Occurrence, Origin};
use eventcov_model::annotations::SiteKind;
use eventcov_model::exploration::FailureKind;
use rustc_hash::{FxHashMap, FxHasher};
use tempfile::TempDir;

use super::messages::{REPLY_MARK, Reply, Request};
use super::{Fault, Loss, Purpose, Response, panics};
use crate::application::Application;
use crate::input::{Action, Gui, Performer, Screen, SeenControl, Stop};

/// Builds the application, given a folder of its own.
pub(crate) type Start<'a> = &'a dyn Fn(&Path) -> Box<dyn Gui>;

static PRINTS: AtomicBool = AtomicBool::new(false);
/// The gesture is aimed at no control, so nothing on screen tells what it will fire.
static IS_UNAIMED: AtomicBool = AtomicBool::new(false);

struct Worker<'a> {
    app: Arc<Application>,
    start: Start<'a>,
    folders: PathBuf,
    instance: Option<Instance>,
    screens: FxHashMap<Vec<SeenControl>, usize>,
}

struct Instance {
    performer: Performer,
    screen: Screen,
    is_random: bool,
    /// Last, to be removed after the application is dropped.
    _folder: TempDir,
}

/// Serves requests until the test hangs up or the application fails.
pub(crate) fn serve(app: Application, start: Start<'_>, folders: PathBuf) -> io::Result<()> {
    panics::intercept();
    let app = Arc::new(app);
    let watched = Arc::clone(&app);
    recorder::intercept(move |firing, is_press| before_event(&watched, firing, is_press));
    let mut worker = Worker {
        app,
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
            Ok(response) => reply(&worker.done(response)),
            Err(fault) => exit(Loss::Failed(fault)),
        }
    }
    Ok(())
}

/// Runs on whichever thread an event fires, before the event's code.
fn before_event(app: &Application, firing: &Occurrence, is_press: bool) {
    let (table, Occurrence { site, label, uses }) = (&app.table, firing);
    if is_press && IS_UNAIMED.load(Ordering::Relaxed) && table.kind(*site) == Some(SiteKind::Skip) {
        exit(Loss::Forbidden(None));
    }
    // The label may not be known yet.
    let events = match table.event(*site, label.as_deref(), uses) {
        Some(event) => vec![event],
        None => table.events(*site, uses).collect(),
    };
    let Some(&event) = events.first() else {
        return;
    };
    if events.iter().all(|&event| app.is_forbidden(event)) {
        exit(Loss::Forbidden(Some(event)));
    }
    let quits = app.quits(event);
    if quits {
        recorder::allow_exit();
    }
    if events.len() == 1 && (quits || PRINTS.load(Ordering::Relaxed)) {
        reply(&Reply::Firing(event));
    }
}

/// What is left half done is not safe to drop, let alone to use again.
fn exit(loss: Loss) -> ! {
    reply(&Reply::Lost(loss));
    process::exit(0)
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
    fn handle(&mut self, request: Request) -> Result<Response, Fault> {
        match request {
            Request::Start(purpose) => self.start(&purpose),
            Request::Perform(action) => self.perform(Some(&action)),
            Request::End => {
                self.instance = None;
                recorder::end_test(true);
                Ok(Response::default())
            }
        }
    }

    fn start(&mut self, purpose: &Purpose) -> Result<Response, Fault> {
        match purpose {
            Purpose::Planned(test) => recorder::begin_test(test, Origin::Generated),
            Purpose::Random(test) => recorder::begin_test(test, Origin::Random),
            Purpose::Unrecorded | Purpose::Printing => recorder::begin_unrecorded(),
        }
        recorder::watch();
        let prints = *purpose == Purpose::Printing;
        PRINTS.store(prints, Ordering::Relaxed);
        let folder = TempDir::new_in(&self.folders).map_err(|error| {
            let place = self.folders.display();
            let message = format!("cannot create a folder in {place}: {error}");
            Fault::new(FailureKind::Exit, message)
        })?;
        let (gui, animated) = ((self.start)(folder.path()), self.app.settings.animated);
        self.instance = Some(Instance {
            performer: Performer::new(gui, |it| reply(&Reply::Progress(it)), prints, animated),
            screen: Screen::default(),
            is_random: matches!(purpose, Purpose::Random(_)),
            _folder: folder,
        });
        self.perform(None)
    }

    /// Performs the action, if there is one, and reports what came of it.
    fn perform(&mut self, action: Option<&Action>) -> Result<Response, Fault> {
        let instance = (self.instance.as_mut()).expect("a test starts the application first");
        let performer = &mut instance.performer;
        let is_unaimed = action.is_some_and(|action| action.control.is_none());
        IS_UNAIMED.store(is_unaimed, Ordering::Relaxed);
        let performed = match action {
            Some(action) => performer.perform(action, &instance.screen),
            None => performer.settle(),
        };
        let refusal = match performed {
            Ok(()) => None,
            Err(Stop::Refused(refusal)) => Some(refusal),
            Err(Stop::Unsettled(frames)) => {
                let message =
                    format!("the application still asks for another frame after {frames}");
                return Err(Fault {
                    place: performer.gui.repaint_cause(),
                    ..Fault::new(FailureKind::Unsettled, message)
                });
            }
        };
        panics::catch(FailureKind::Invariant, || performer.gui.check_invariant())?
            .map_err(|message| Fault::new(FailureKind::Invariant, message))?;

        let (mut fired, table) = (Vec::new(), &self.app.table);
        for performed in recorder::take_performed() {
            let Occurrence { site, label, uses } = performed.event;
            // These are no events, and do not come between those around them.
            if !matches!(table.kind(site), Some(SiteKind::Forwards | SiteKind::Skip)) {
                fired.pop_if(|_| performed.replaces);
                fired.push(table.event(site, label.as_deref(), &uses));
            }
        }
        instance.screen = Screen::new(performer.snapshot(), &self.app);
        let words = instance.is_random.then(|| words(&*performer.gui));
        Ok(Response {
            fired,
            refusal,
            closed: performer.closed,
            words: words.unwrap_or_default(),
            ..Response::default()
        })
    }

    fn done(&mut self, response: Response) -> Reply {
        let shown = (self.instance.as_ref()).map_or(&[][..], |it| &it.screen.controls);
        let known = self.screens.get(shown).copied();
        let screen = known.unwrap_or(self.screens.len());
        let controls = known.is_none().then(|| shown.to_vec());
        self.screens.extend(controls.clone().map(|it| (it, screen)));
        Reply::Done {
            response,
            screen,
            controls,
        }
    }
}

/// A hash of what the labels say, leaving out numbers: a rough name for the application's state.
fn words(gui: &dyn Gui) -> u64 {
    let mut hasher = FxHasher::default();
    let is_in_word = |c: &char| !c.is_numeric() && !matches!(c, '.' | ',' | '-');
    gui.texts(&mut |text| (text.chars().filter(is_in_word)).for_each(|c| c.hash(&mut hasher)));
    hasher.finish()
}
