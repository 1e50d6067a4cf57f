//! What each function of a crate draws and calls, as plain data.

use std::collections::{BTreeSet, HashMap};
use std::ops::Range;
use std::path::Path;

use eventcov_model::{Diagnostic, Location};
use eventcov_syntax as syntax;
use proc_macro2::{LineColumn, Span};

use super::commands::Commands;
use super::definitions::{self, Definition};
use super::modules::{Module, Reader, Unread};
use super::outline::{self, Surroundings};
use super::scope::DeclaredScope;
use super::state::Facts;
use crate::support::{files, logging};

/// The parser recurses, and a main thread on Windows has only 1 MiB.
const STACK_SIZE: usize = 256 << 20;

#[derive(Clone, Debug)]
pub(crate) struct Function {
    pub(crate) name: String,
    /// Of its name.
    pub(crate) location: Location,
    pub(crate) position: Surroundings,
    pub(crate) is_component: bool,
    pub(crate) is_handler: bool,
    /// It reads a click or a key for its callers, and each call is an event.
    pub(crate) is_helper: bool,
    /// It reads keys, or has a parameter whose input the survey follows.
    pub(super) reads_input: bool,
    pub(super) relay: Option<syntax::Relay>,
    /// The scope that annotations give its body.
    pub(crate) scope: DeclaredScope,
    /// The sites that are events.
    pub(crate) events: Vec<Event>,
    /// The fixed list that it returns.
    pub(super) choices: Option<syntax::Choices>,
    /// The sites that are none.
    pub(crate) sites: Vec<AuditedSite>,
    /// The modals, windows and viewports that it shows without declaring a scope.
    pub(crate) containers: Vec<Container>,
    pub(crate) calls: Vec<Call>,
}

impl Function {
    /// Whether it draws a modal or a window around its caller's closure, and so has no scope of
    /// its own.
    pub(crate) fn is_wrapper(&self) -> bool {
        self.position.takes_closure && (self.position.is_container || !self.containers.is_empty())
    }

    /// The helpers whose calls in it no annotation covers.
    pub(crate) fn helpers(&self) -> impl Iterator<Item = &str> {
        self.sites.iter().filter_map(|site| site.helper.as_deref())
    }

    /// The arguments of the `#[component]` that would give it this scope.
    pub(crate) fn arguments(&self, scope: &DeclaredScope) -> String {
        if self.is_wrapper() {
            "container".to_owned()
        } else {
            scope.as_component()
        }
    }
}

/// The option of `#[component]` that makes events of the calls of these functions.
pub(crate) fn helpers_option<'a>(helpers: impl Iterator<Item = &'a str>) -> Option<String> {
    let names = Vec::from_iter(BTreeSet::from_iter(helpers));
    (!names.is_empty()).then(|| format!("helpers = [{}]", names.join(", ")))
}

/// The fields are those of [`syntax::Covered`].
#[derive(Clone, Debug)]
pub(crate) struct Event {
    pub(super) location: Location,
    pub(super) name: String,
    pub(super) scope: DeclaredScope,
    pub(super) is_widget: bool,
    pub(super) is_named: bool,
    pub(super) label: Option<String>,
    pub(super) effect: String,
    pub(super) varies: bool,
    pub(super) repetition: Option<syntax::Repetition>,
}

#[derive(Clone, Debug)]
pub(crate) struct AuditedSite {
    pub(crate) location: Location,
    pub(crate) name: String,
    /// Why `#[component]` cannot find it, if it cannot.
    pub(crate) obstacle: Option<&'static str>,
    /// The helper that it is a call of.
    pub(super) helper: Option<String>,
    /// `#[event]` on its statement would own the controls that it draws.
    pub(crate) draws: bool,
    pub(super) is_any_key: bool,
    /// It is neither a widget nor a plain read of a click or a key.
    pub(super) is_indirect: bool,
    /// The function that may account for it.
    pub(super) callee: Option<syntax::Callee>,
    /// The index of the container that it is in.
    pub(crate) container: Option<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Container {
    pub(crate) location: Location,
    /// `Modal`, `Window` or `viewport`.
    pub(crate) kind: &'static str,
    pub(crate) title: Option<String>,
    pub(crate) holds_sites: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Call {
    pub(crate) name: String,
    pub(crate) location: Location,
    pub(crate) on_self: bool,
    /// As a call of a helper, it would need no further annotation.
    pub(crate) is_covered: bool,
    /// The first text among its arguments.
    pub(crate) text: Option<String>,
    pub(crate) takes_closure: bool,
    pub(crate) scope: DeclaredScope,
    pub(crate) in_menu: bool,
    /// A scope has been declared for a modal or window that it may show.
    pub(crate) is_scoped: bool,
    pub(crate) container: Option<usize>,
}

/// The functions of some crates, and a warning for each file that could not be searched.
#[derive(Clone, Debug, Default)]
pub(crate) struct Code {
    pub(crate) functions: Vec<Function>,
    pub(crate) definitions: Vec<Definition>,
    pub(super) commands: Commands,
    pub(super) facts: Facts,
    /// The calls that their function always makes.
    pub(super) sure_calls: Vec<Location>,
    pub(crate) warnings: Vec<Diagnostic>,
}

impl Code {
    /// Reads a crate from its first file. Places are relative to `root`.
    pub(super) fn read(name: &str, first_file: &Path, root: &Path) -> Self {
        with_large_stack(|| {
            let mut code = Self::default();
            for module in Reader::default().read(first_file) {
                match module {
                    Ok(mut module) => {
                        let file = files::portable(&module.file, root);
                        code.commands.read(&module.syntax, &file);
                        code.functions.extend(functions(&mut module, name, root));
                        logging::timed("read the uses of state", || {
                            code.facts.read(&module.syntax, &file)
                        });
                        (code.sure_calls).extend(super::pieces::sure_calls(&module.syntax, &file));
                        (code.definitions).extend(definitions::find(&module.syntax, &file));
                    }
                    Err(unread) => code.warnings.push(unread_warning(&unread, root)),
                }
            }
            code
        })
    }
}

/// Runs what parses source, or walks its trees.
pub(crate) fn with_large_stack<T: Send>(read: impl Fn() -> T + Sync) -> T {
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_SIZE);
        match thread
            .spawn_scoped(scope, &read)
            .map(|thread| thread.join())
        {
            Ok(Ok(value)) => value,
            Ok(Err(panic)) => std::panic::resume_unwind(panic),
            Err(_) => read(),
        }
    })
}

pub(crate) fn unread_warning(unread: &Unread, root: &Path) -> Diagnostic {
    let message = format!("unannotated sites may hide here: {}", unread.cause);
    let place = Location::new(files::portable(&unread.file, root), unread.line as u32);
    let fix = "correct the source; if it compiles as it is, upgrade cargo-eventcov";
    Diagnostic::warning(message, fix).at(place)
}

fn functions(module: &mut Module, krate: &str, root: &Path) -> Vec<Function> {
    module.path.insert(0, krate.replace('-', "_"));
    let positions = outline::prepare(&mut module.syntax, module.path.clone());
    let name = files::portable(&module.file, root);
    convert(syntax::survey(&module.syntax), &positions, &name)
}

/// The functions of one file, with the sketch that ties its sites to its tree.
pub(crate) fn sketch(
    file: &mut syn::File,
    modules: &[String],
    name: &str,
) -> (syntax::Sketch, Vec<Function>) {
    let positions = outline::prepare(file, modules.to_vec());
    let mut sketch = syntax::Sketch::of(file);
    let functions = convert(std::mem::take(&mut sketch.functions), &positions, name);
    (sketch, functions)
}

fn convert(
    found: Vec<syntax::Function>,
    positions: &HashMap<LineColumn, Surroundings>,
    file: &str,
) -> Vec<Function> {
    let convert = |found: syntax::Function| {
        let position = positions.get(&found.name.span().start()).cloned();
        // The survey also sees into `event!`, where the outline does not.
        let position = position.unwrap_or_else(|| Surroundings {
            path: found.name.to_string(),
            ..Surroundings::default()
        });
        function(found, position, file)
    };
    found.into_iter().map(convert).collect()
}

pub(crate) fn locate(file: &str, span: Span) -> Location {
    Location {
        column: Some(span.start().column as u32 + 1),
        ..Location::new(file, span.start().line as u32)
    }
}

fn function(found: syntax::Function, position: Surroundings, file_name: &str) -> Function {
    let locate = |span| locate(file_name, span);
    let body = |container: &syntax::Container| container.body.start()..container.body.end();
    let bodies: Vec<Range<LineColumn>> = found.containers.iter().map(body).collect();
    let container_of = |span: Span| {
        let around = (0..bodies.len()).filter(|&index| bodies[index].contains(&span.start()));
        around.max_by_key(|&index| bodies[index].start)
    };
    let site = |span, name, obstacle| AuditedSite {
        location: locate(span),
        name,
        obstacle,
        helper: None,
        draws: false,
        is_any_key: false,
        is_indirect: false,
        callee: None,
        container: container_of(span),
    };
    let uncovered = found.uncovered.into_iter();
    let passed_over = found.passed_over.into_iter();
    let mut sites: Vec<_> = uncovered
        .map(|found| AuditedSite {
            is_any_key: found.is_any_key,
            is_indirect: found.is_indirect,
            ..site(found.span, found.name, None)
        })
        .chain(passed_over.map(|found| AuditedSite {
            is_indirect: found.is_indirect,
            draws: found.draws,
            callee: found.callee,
            ..site(found.span, found.spelling, Some(found.reason))
        }))
        .collect();
    sites.sort_by(|a, b| a.location.cmp(&b.location));
    let container = |container: syntax::Container| Container {
        location: locate(container.span),
        kind: container.kind,
        title: container.title,
        holds_sites: container.holds_sites,
    };
    let call = |call: syntax::Call| Call {
        name: call.name.to_string(),
        location: locate(call.name.span()),
        on_self: call.on_self,
        is_covered: call.is_covered,
        text: call.text,
        container: container_of(call.name.span()),
        takes_closure: call.takes_closure,
        in_menu: call.in_menu,
        is_scoped: call.is_scoped,
        scope: DeclaredScope::of(call.place, call.in_window && !call.in_menu),
    };
    let event = |found: syntax::Covered| Event {
        location: locate(found.span),
        name: found.name,
        scope: DeclaredScope::of(found.place, false),
        is_widget: found.is_widget,
        is_named: found.is_named,
        label: found.label,
        effect: found.effect,
        varies: found.varies,
        repetition: found.repetition,
    };
    Function {
        name: found.name.to_string(),
        location: locate(found.name.span()),
        position,
        is_component: found.is_component,
        is_handler: found.is_handler,
        is_helper: false,
        reads_input: found.reads_input,
        relay: found.relay,
        scope: DeclaredScope::of(found.place, false),
        events: found.events.into_iter().map(event).collect(),
        choices: found.choices,
        sites,
        containers: found.containers.into_iter().map(container).collect(),
        calls: found.calls.into_iter().map(call).collect(),
    }
}
