//! A test's end of the worker process.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, PipeReader, Write as _};
use std::process::{Child, ChildStdin, Command, ExitStatus, Stdio};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{env, mem, thread};

use eventcov_model::exploration::FailureKind;

use super::confinement::{self, Folders};
use super::messages::{REPLY_MARK, Reply, Request, WORKER_VARIABLE};
use super::{Driver, Fault, Loss, Outcome, Purpose, Response};
use crate::application::Application;
use crate::input::{Action, Progress, SeenControl};

/// How much of the application's output explains an abort.
const LAST_LINES: usize = 6;
/// How often a silent worker is checked for having died, since its children may hold its pipe open.
const POLL: Duration = Duration::from_millis(100);
/// Loading a program and its fonts takes longer than a step, above all on a busy machine.
const START_ALLOWANCE: Duration = Duration::from_secs(20);
/// How long a worker may take to exit.
const GRACE: Duration = Duration::from_secs(2);

/// Holds the application in a worker process, and starts another whenever one is lost.
pub(crate) struct ProcessDriver {
    app: Arc<Application>,
    process: Option<Process>,
    timeout: Duration,
    code: Vec<String>,
}

struct Process {
    child: Child,
    requests: Option<ChildStdin>,
    lines: Receiver<String>,
    screens: Vec<Rc<[SeenControl]>>,
    output: VecDeque<String>,
    /// The application has printed an error of permission since it last started.
    was_refused: bool,
    /// It holds an application whose recording has yet to end.
    is_started: bool,
    folders: Folders,
}

impl Driver for ProcessDriver {
    fn start(&mut self, purpose: &Purpose) -> io::Result<Outcome> {
        // Emptying its folders would not do: a process may remember what it has put there.
        self.process.take_if(|process| !process.folders.are_fresh());
        (self.process.iter_mut()).for_each(|process| process.was_refused = false);
        self.ask(&Request::Start(purpose.clone()))
    }

    fn perform(&mut self, action: &Action) -> io::Result<Outcome> {
        self.ask(&Request::Perform(action.clone()))
    }

    fn end(&mut self) -> io::Result<Outcome> {
        match &self.process {
            Some(process) if process.is_started => self.ask(&Request::End),
            _ => Ok(Ok(Response::default())),
        }
    }

    fn discard(&mut self) {
        if let Some(mut process) = self.process.take() {
            let _ = process.child.kill();
        }
    }

    fn take_code(&mut self) -> Vec<String> {
        mem::take(&mut self.code)
    }

    fn another(&self, timeout: Duration) -> Box<dyn Driver> {
        Box::new(Self {
            timeout,
            ..*Self::boxed(&self.app)
        })
    }
}

impl ProcessDriver {
    pub(crate) fn boxed(app: &Arc<Application>) -> Box<Self> {
        Box::new(Self {
            app: Arc::clone(app),
            process: None,
            timeout: app.settings.hang_time,
            code: Vec::new(),
        })
    }

    fn ask(&mut self, request: &Request) -> io::Result<Outcome> {
        let (mut process, timeout) = match self.process.take() {
            Some(process) => (process, self.timeout),
            None => (
                Process::spawn(&self.app)?,
                self.timeout.max(START_ALLOWANCE),
            ),
        };
        // If the worker has died, the wait below finds out how.
        if let Some(requests) = &mut process.requests {
            let _ = requests.write_all(format!("{}\n", serde_json::to_string(request)?).as_bytes());
        }
        process.is_started = !matches!(request, Request::End);
        process.output.clear();
        let mut deadline = Instant::now() + timeout;
        // The first event that the worker announces, or else one that quits.
        let mut firing = None;
        let mut fault = loop {
            let reply = match process.listen(deadline)? {
                Heard::Reply(reply) => reply,
                // A control that has no annotation cannot say that it quits.
                Heard::Exit(status)
                    if status.success()
                        && matches!(request, Request::Perform(_))
                        && firing.is_none_or(|event| self.app.quits(event)) =>
                {
                    return Ok(Ok(Response {
                        fired: firing.into_iter().map(Some).collect(),
                        closed: true,
                        ..Response::default()
                    }));
                }
                Heard::Exit(status) => break process.exit_fault(status),
                Heard::Nothing => {
                    process.child.kill()?;
                    let message = format!("the application did not answer within {timeout:?}");
                    break Fault::new(FailureKind::Hang, message);
                }
            };
            match reply {
                Reply::Progress(Progress::Drawing) => deadline = Instant::now() + timeout,
                Reply::Progress(Progress::Code(line)) => self.code.push(line),
                Reply::Firing(event) => firing = Some(event),
                Reply::Lost(Loss::Failed(fault)) => break fault,
                Reply::Lost(loss) => return Ok(Err(loss)),
                Reply::Done {
                    mut response,
                    screen,
                    controls,
                } => {
                    if let Some(controls) = controls {
                        process.screens.splice(screen.., [Rc::from(controls)]);
                    }
                    response.controls = process.screens.get(screen).cloned().unwrap_or_default();
                    self.process = Some(process);
                    return Ok(Ok(response));
                }
            }
        };
        if self.app.settings.confinement.is_some()
            && (process.was_refused || confinement::tells_of_refusal(&fault.message))
        {
            fault.message = format!("{}\n{}", fault.message, confinement::REFUSED);
        }
        fault.event = firing;
        Ok(Err(Loss::Failed(fault)))
    }
}

enum Heard {
    Reply(Reply),
    Exit(ExitStatus),
    Nothing,
}

impl Process {
    fn spawn(app: &Application) -> io::Result<Self> {
        let folders = Folders::create(&app.scratch)?;
        let (reader, writer) = io::pipe()?;
        let mut command = Command::new(env::current_exe()?);
        command
            .env(WORKER_VARIABLE, folders.path())
            .stdin(Stdio::piped())
            .stdout(writer.try_clone()?)
            .stderr(writer);
        let mut child = confinement::spawn(&mut command, app, &folders)?;
        tracing::debug!("started the worker process {}", child.id());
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
            is_started: false,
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
