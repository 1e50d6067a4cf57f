//! The process that holds the application. A test drives it from outside, so that an abort, an exit
//! or a hang costs only the steps since the application last started.

use std::io::{self, Write as _};
use std::path::{Path, PathBuf};
use std::process;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use eventcov::driver::{self as recorder, Occurrence, Origin};
use eventcov_model::annotations::SiteKind;
use eventcov_model::exploration::{Blemish, FailureKind};
use rustc_hash::{FxHashMap, FxHashSet};
use tempfile::TempDir;

use super::messages::{REPLY_MARK, Reply, Request};
use super::{Fault, Look, Loss, Purpose, Response, panics};
use crate::application::Application;
use crate::egui::Gui;
use crate::input::{AWKWARD_TEXTS, Action, Input, Options, Performer, SeenControl, Stop};

/// Builds the application, given a folder of its own.
pub(crate) type Start<'a> = &'a dyn Fn(&Path) -> Box<dyn Gui>;

/// A long walk meets screens without end.
const MOST_SCREENS: usize = 2000;

/// An event has fired since the request came.
static HAS_FIRED: AtomicBool = AtomicBool::new(false);
/// The gesture is aimed at no one widget, so nothing on screen tells what it will fire.
static IS_UNAIMED: AtomicBool = AtomicBool::new(false);

struct Worker<'a> {
    app: Arc<Application>,
    start: Start<'a>,
    folders: PathBuf,
    instance: Option<Instance>,
    screens: FxHashMap<Vec<SeenControl>, usize>,
    blemishes: FxHashSet<Blemish>,
}

struct Instance {
    performer: Performer,
    is_random: bool,
    /// What the screen said after the last request.
    says: Vec<String>,
    /// Last, to be removed after the application is dropped.
    folder: TempDir,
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
        blemishes: FxHashSet::default(),
    };
    let mut line = String::new();
    while io::stdin().read_line(&mut line)? > 0 {
        let request = serde_json::from_str(&line)?;
        line.clear();
        HAS_FIRED.store(false, Ordering::Relaxed);
        let handle = || worker.handle(request).map(|response| worker.done(response));
        match panics::catch(FailureKind::Panic, handle) {
            Ok(Ok(done)) => reply(&done),
            Ok(Err(fault)) | Err(fault) => exit(Loss::Failed(fault)),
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
    if events.len() == 1 && (!HAS_FIRED.swap(true, Ordering::Relaxed) || quits) {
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
            Purpose::Planned(test) | Purpose::Compared(test) => {
                recorder::begin_test(test, Origin::Generated)
            }
            Purpose::Random(test) => recorder::begin_test(test, Origin::Random),
            Purpose::Free | Purpose::Unrecorded | Purpose::Printing => recorder::begin_unrecorded(),
        }
        recorder::watch();
        let options = Options {
            prints: *purpose == Purpose::Printing,
            is_free: !matches!(purpose, Purpose::Planned(_) | Purpose::Compared(_)),
            reads_the_screen: matches!(purpose, Purpose::Printing | Purpose::Compared(_))
                || self.app.settings.rules.read_the_screen(),
        };
        panics::TRACES_CALLERS.store(options.prints, Ordering::Relaxed);
        let folder = TempDir::new_in(&self.folders).map_err(|error| {
            let place = self.folders.display();
            let message = format!("cannot create a folder in {place}: {error}");
            Fault::new(FailureKind::Exit, message)
        })?;
        IS_UNAIMED.store(false, Ordering::Relaxed);
        let (gui, app) = ((self.start)(folder.path()), Arc::clone(&self.app));
        self.instance = Some(Instance {
            performer: Performer::new(gui, app, |it| reply(&Reply::Progress(it)), options),
            says: Vec::new(),
            is_random: matches!(purpose, Purpose::Random(_) | Purpose::Free),
            folder,
        });
        self.perform(None)
    }

    /// Performs the action, if there is one, and reports what came of it.
    fn perform(&mut self, action: Option<&Action>) -> Result<Response, Fault> {
        let instance = (self.instance.as_mut()).expect("a test starts the application first");
        let performer = &mut instance.performer;
        let is_unaimed = action.is_some_and(|action| {
            action.control.is_none()
                || !action.is_plain()
                || matches!(
                    action.input,
                    Input::DragTo(_) | Input::Wheel(..) | Input::Zoom(_)
                )
        });
        IS_UNAIMED.store(is_unaimed, Ordering::Relaxed);
        let performed = match action {
            Some(action) => performer.perform(action),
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
        let (pass, rules) = (&performer.snapshot().pass, &self.app.settings.rules);
        let mut look = pass
            .is_whole
            .then(|| Look::of(performer, instance.is_random));
        if let Some(look) = &mut look {
            let before = std::mem::take(&mut instance.says);
            look.says.retain(|_| performer.options.reads_the_screen);
            let settled = FxHashSet::from_iter(before.iter().chain(&look.says));
            look.glimpsed.extend(
                performer
                    .glimpsed
                    .iter()
                    .filter(|it| !settled.contains(it))
                    .cloned(),
            );
            instance.says.clone_from(&look.says);
            // Each start has another folder.
            let folder = instance
                .folder
                .path()
                .file_name()
                .unwrap_or_default()
                .to_string_lossy();
            let is_steady = |text: &String| {
                !text.contains(&*folder) && !rules.volatile.iter().any(|part| text.contains(part))
            };
            look.says.retain(is_steady);
        }
        Ok(Response {
            fired,
            refusal,
            closed: performer.closed,
            look,
            clashes: if rules.allows_id_clashes {
                Vec::new()
            } else {
                pass.id_clashes()
            },
            ..Response::default()
        })
    }

    fn done(&mut self, mut response: Response) -> Reply {
        if self.screens.len() >= MOST_SCREENS {
            self.screens.clear();
        }
        let performer = self.instance.as_ref().map(|it| &it.performer);
        let shown = performer.map_or(&[][..], |it| &it.screen().controls);
        let known = self.screens.get(shown).copied();
        let screen = known.unwrap_or(self.screens.len());
        let controls = known.is_none().then(|| shown.to_vec());
        self.screens.extend(controls.clone().map(|it| (it, screen)));
        if let Some(performer) = performer.filter(|_| known.is_none()) {
            let found = blemishes(&*performer.gui, &self.app).into_iter();
            response
                .blemishes
                .extend(found.filter(|it| self.blemishes.insert(it.clone())));
        }
        Reply::Done {
            response,
            screen,
            controls,
        }
    }
}

fn blemishes(gui: &dyn Gui, app: &Application) -> Vec<Blemish> {
    let (unnamed, mut missing) = gui.blemishes();
    // Neither what the explorer types nor the mark of an id clash is the application's own.
    let values = app.settings.values.iter().flat_map(|(_, values)| values);
    let foreign = || {
        (AWKWARD_TEXTS.iter().map(|it| it.0).chain(["🔥"])).chain(values.clone().map(|it| &**it))
    };
    let is_foreign = |glyph: char| {
        let mut foreign = foreign().flat_map(str::chars);
        foreign.any(|it| {
            it.to_lowercase()
                .chain(it.to_uppercase())
                .chain([it])
                .any(|it| it == glyph)
        })
    };
    // These only shape their neighbours.
    let is_invisible = |glyph| matches!(glyph, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}');
    missing.retain(|&it| {
        !it.is_whitespace() && !it.is_control() && !is_invisible(it) && !is_foreign(it)
    });
    let missing = missing.into_iter().map(Blemish::MissingGlyph);
    unnamed
        .into_iter()
        .map(Blemish::Unnamed)
        .chain(missing)
        .collect()
}
