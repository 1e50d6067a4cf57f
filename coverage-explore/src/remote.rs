//! A test's end of the worker process.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeReader, Write as _};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{env, thread};

use eventcov_model::EventId;
use eventcov_model::exploration::FailureKind;

use crate::confinement::{self, Folders};
use crate::protocol::{Fault, REPLY_MARK, Refusal, Reply, Request, Sighting, WORKER_VARIABLE};
use crate::subject::Subject;

/// How much of the application's output explains an abort.
const LAST_LINES: usize = 6;
/// How often a silent worker is checked for having died, since its children may hold its pipe open.
const POLL: Duration = Duration::from_millis(100);
/// Loading a program and its fonts takes longer than a step, above all on a busy machine.
const START_ALLOWANCE: Duration = Duration::from_secs(20);
/// How long a worker may take to exit.
const GRACE: Duration = Duration::from_secs(2);

/// What came of a request that the application survived.
#[derive(Clone, Debug, Default)]
pub(crate) struct Response {
    /// `None` is an event of another application.
    pub(crate) fired: Vec<Option<EventId>>,
    pub(crate) refusal: Option<Refusal>,
    pub(crate) closed: bool,
    pub(crate) controls: Rc<[Sighting]>,
    pub(crate) words: u64,
}

/// Why a request ended the worker.
#[derive(Clone, Debug)]
pub(crate) enum Loss {
    Failed(Fault),
    Vetoed(Option<EventId>),
}

/// Starts workers as it needs them.
pub(crate) struct Remote<'a> {
    subject: &'a Subject,
    process: Option<Process>,
    patience: Duration,
    /// What the worker has narrated.
    pub(crate) code: Vec<String>,
    /// The first event that the worker announced during the last request.
    pub(crate) firing: Option<EventId>,
}

struct Process {
    child: Child,
    requests: Option<ChildStdin>,
    lines: Receiver<String>,
    screens: Vec<Rc<[Sighting]>>,
    output: VecDeque<String>,
    /// The application has printed an error of permission since it last started.
    was_refused: bool,
    folders: Folders,
}

impl<'a> Remote<'a> {
    pub(crate) fn new(subject: &'a Subject, patience: Duration) -> Self {
        Self {
            subject,
            process: None,
            patience,
            code: Vec::new(),
            firing: None,
        }
    }

    /// Whether the worker of the last request is still there.
    pub(crate) fn is_alive(&self) -> bool {
        self.process.is_some()
    }

    /// Ends the worker before it can write its line counts.
    pub(crate) fn kill(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.child.kill();
        }
    }

    pub(crate) fn ask(&mut self, request: &Request) -> io::Result<Result<Response, Loss>> {
        if matches!(request, Request::Start(_)) {
            // Emptying its folders would not do: a process may remember what it has put there.
            self.process.take_if(|process| !process.folders.are_fresh());
            (self.process.iter_mut()).for_each(|process| process.was_refused = false);
        }
        let (mut process, patience) = match self.process.take() {
            Some(process) => (process, self.patience),
            None => (
                Process::spawn(self.subject)?,
                self.patience.max(START_ALLOWANCE),
            ),
        };
        // If the worker has died, the wait below finds out how.
        if let Some(requests) = &mut process.requests {
            let _ = requests.write_all(format!("{}\n", serde_json::to_string(request)?).as_bytes());
        }
        process.output.clear();
        let mut deadline = Instant::now() + patience;
        self.firing = None;
        let mut fault = loop {
            let reply = match process.listen(deadline)? {
                Heard::Reply(reply) => reply,
                Heard::Exit(status)
                    if status.success()
                        && self.firing.is_some_and(|event| self.subject.quits(event)) =>
                {
                    return Ok(Ok(Response {
                        fired: vec![self.firing],
                        closed: true,
                        ..Response::default()
                    }));
                }
                Heard::Exit(status) => break process.exit_fault(status),
                Heard::Nothing => {
                    process.child.kill()?;
                    let message = format!("the application did not answer within {patience:?}");
                    break Fault::new(FailureKind::Hang, message);
                }
            };
            match reply {
                Reply::Drawing => deadline = Instant::now() + patience,
                Reply::Code(line) => self.code.push(line),
                Reply::Firing(event) => {
                    self.firing = self.firing.or(Some(EventId::from_index(event)))
                }
                Reply::Vetoed(event) => {
                    return Ok(Err(Loss::Vetoed(event.map(EventId::from_index))));
                }
                Reply::Failed(fault) => break fault,
                Reply::Done(outcome) => {
                    process.screens.extend(outcome.controls.map(Rc::from));
                    let fired = outcome.fired.into_iter();
                    let response = Response {
                        fired: fired.map(|event| event.map(EventId::from_index)).collect(),
                        refusal: outcome.refusal,
                        closed: outcome.closed,
                        controls: process
                            .screens
                            .get(outcome.screen)
                            .cloned()
                            .unwrap_or_default(),
                        words: outcome.words,
                    };
                    self.process = Some(process);
                    return Ok(Ok(response));
                }
            }
        };
        if self.subject.settings.confinement.is_some()
            && (process.was_refused || confinement::tells_of_refusal(&fault.message))
        {
            fault.message = format!("{}\n{}", fault.message, confinement::REFUSED);
        }
        Ok(Err(Loss::Failed(fault)))
    }
}

enum Heard {
    Reply(Reply),
    Exit(ExitStatus),
    Nothing,
}

impl Process {
    fn spawn(subject: &Subject) -> io::Result<Self> {
        let folders = Folders::create(&subject.scratch)?;
        let (reader, writer) = io::pipe()?;
        let mut command = Command::new(env::current_exe()?);
        command
            .env(WORKER_VARIABLE, folders.path())
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let mut child = confinement::spawn(&mut command, subject, &folders)?;
        let requests = child.stdin.take();
        let (sender, lines) = mpsc::channel();
        thread::spawn(move || forward(reader, &sender));
        Ok(Self {
            child,
            requests,
            lines,
            screens: Vec::new(),
            output: VecDeque::new(),
            was_refused: false,
            folders,
        })
    }

    fn listen(&mut self, deadline: Instant) -> io::Result<Heard> {
        let mut status = None;
        while Instant::now() < deadline {
            match (self.lines.recv_timeout(POLL), status) {
                (Ok(line), _) => match line.split_once(REPLY_MARK) {
                    Some((_, reply)) => return Ok(Heard::Reply(serde_json::from_str(reply)?)),
                    None => self.keep(line),
                },
                // Only a silence that began after the exit shows that its last words are in.
                (Err(_), Some(status)) => return Ok(Heard::Exit(status)),
                (Err(_), None) => {
                    thread::sleep(Duration::from_millis(1));
                    status = self.child.try_wait()?;
                }
            }
        }
        Ok(status.map_or(Heard::Nothing, Heard::Exit))
    }

    fn keep(&mut self, line: String) {
        self.was_refused |= confinement::tells_of_refusal(&line);
        if !line.trim().is_empty() {
            self.output.push_back(line);
        }
        if self.output.len() > LAST_LINES {
            self.output.pop_front();
        }
    }

    fn exit_fault(&self, status: ExitStatus) -> Fault {
        let mut message = format!("the application ended its process ({status})");
        for line in &self.output {
            message.push('\n');
            message.push_str(line.trim_end());
        }
        Fault::new(FailureKind::Exit, message)
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // A worker that ends by itself also writes what other tools gather, such as line counts.
        self.requests = None;
        let deadline = Instant::now() + GRACE;
        while Instant::now() < deadline && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(Duration::from_millis(1));
        }
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn forward(output: PipeReader, lines: &Sender<String>) {
    for line in BufReader::new(output).split(b'\n').map_while(Result::ok) {
        if lines
            .send(String::from_utf8_lossy(&line).into_owned())
            .is_err()
        {
            return;
        }
    }
}
