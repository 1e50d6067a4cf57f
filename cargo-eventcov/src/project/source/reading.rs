//! The sites and functions of all files, tied to their syntax trees.

use std::ops::Range;

use eventcov_model::annotations::{self, Assembly, AssemblyOptions, Declaration, Place, Role};
use eventcov_model::{Diagnostic, Location, Model};
use eventcov_protocol::SiteKey;
use eventcov_syntax::{Anchor, ProbeKind, Sketch, SketchedSite};
use proc_macro2::{LineColumn, Span};
use rustc_hash::{FxHashMap, FxHashSet};
use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Pat, Token};

use super::Sources;
use super::spots::Spots;
use crate::project::audit::{self, Call, Function, last_name, locate};

pub(crate) struct Parsed {
    pub(crate) syntax: syn::File,
    sketch: Sketch,
    functions: Vec<Function>,
    /// By the address of the call.
    macros: FxHashMap<usize, Box<MacroInput>>,
    spots: Spots,
}

/// The arguments of `vec!` and of `matches!`.
pub(crate) enum MacroInput {
    List(Punctuated<Expr, Token![,]>),
    Matches(Box<Expr>, Box<Pat>),
}

impl Parsed {
    pub(super) fn of(text: &str, modules: &[String], name: &str) -> syn::Result<Self> {
        let mut syntax = syn::parse_file(text)?;
        let (sketch, functions) = audit::sketch(&mut syntax, modules, name);
        let mut macros = Macros::default();
        macros.visit_file(&syntax);
        Ok(Self {
            spots: Spots::of(&syntax, &sketch.meant),
            macros: macros.0,
            syntax,
            sketch,
            functions,
        })
    }
}

#[derive(Default)]
struct Macros(FxHashMap<usize, Box<MacroInput>>);

impl Visit<'_> for Macros {
    fn visit_macro(&mut self, call: &syn::Macro) {
        let input = match last_name(&call.path).as_str() {
            "vec" => call
                .parse_body_with(Punctuated::parse_terminated)
                .map(MacroInput::List),
            "matches" => call.parse_body_with(|input: ParseStream<'_>| {
                let value = input.parse()?;
                input.parse::<Token![,]>()?;
                let pattern = Pat::parse_multi_with_leading_vert(input)?;
                input.parse::<Option<Token![,]>>()?;
                Ok(MacroInput::Matches(value, Box::new(pattern)))
            }),
            _ => return,
        };
        self.0
            .extend(input.map(|input| (std::ptr::from_ref(call).addr(), Box::new(input))));
        visit::visit_macro(self, call);
    }
}

/// Sites and functions are numbered through all files.
pub(crate) struct Reading<'a> {
    pub(crate) sources: &'a Sources,
    pub(crate) files: Vec<&'a Parsed>,
    pub(crate) functions: Vec<Function>,
    /// Of each function.
    files_of: Vec<usize>,
    by_name_place: FxHashMap<(usize, LineColumn), usize>,
    pub(crate) sites: Vec<ReadSite<'a>>,
    sites_of: Vec<Vec<usize>>,
    /// The sites of each file.
    ranges: Vec<Range<usize>>,
    marks: FxHashMap<Anchor, Marks<'a>>,
    modules: FxHashSet<&'a str>,
}

pub(crate) struct ReadSite<'a> {
    pub(crate) sketched: &'a SketchedSite,
    pub(crate) file: usize,
    pub(crate) function: Option<usize>,
    pub(crate) location: Location,
}

impl<'a> ReadSite<'a> {
    pub(crate) fn role(&self) -> &'a Role {
        &self.sketched.site.role
    }

    pub(crate) fn place(&self) -> &'a eventcov_syntax::Place {
        &self.sketched.site.place
    }

    pub(crate) fn start(&self) -> LineColumn {
        self.sketched.site.span.start()
    }

    /// Unless its function is marked as holding none.
    pub(crate) fn event(&self) -> Option<&'a annotations::EventDeclaration> {
        match self.role() {
            Role::Event(event) if !self.sketched.is_excused => Some(event),
            _ => None,
        }
    }

    /// It is an event, or a way to dismiss.
    pub(crate) fn takes_input(&self) -> bool {
        !self.sketched.is_excused && matches!(self.role(), Role::Event(_) | Role::Dismiss)
    }
}

/// What a node has to do with sites.
#[derive(Default)]
pub(crate) struct Marks<'a> {
    /// The site that it tells of, with its value when that fires.
    pub(crate) condition: Option<(usize, bool)>,
    pub(crate) probes: Vec<(usize, &'a ProbeKind)>,
}

impl<'a> Reading<'a> {
    pub(super) fn of(sources: &'a Sources) -> Self {
        let mut reading = Self {
            sources,
            files: Vec::new(),
            functions: Vec::new(),
            files_of: Vec::new(),
            by_name_place: FxHashMap::default(),
            sites: Vec::new(),
            sites_of: Vec::new(),
            ranges: Vec::new(),
            marks: FxHashMap::default(),
            modules: FxHashSet::default(),
        };
        for (file, source) in sources.files.iter().enumerate() {
            reading
                .modules
                .extend(source.modules.iter().map(String::as_str));
            reading.add(file, &source.name, &source.parsed);
        }
        audit::follow_calls(&mut reading.functions);
        reading
    }

    fn add(&mut self, file: usize, name: &str, parsed: &'a Parsed) {
        let (first_function, first_site) = (self.functions.len(), self.sites.len());
        for function in &parsed.functions {
            let place = line_column(&function.location);
            self.by_name_place
                .insert((file, place), self.functions.len());
            self.functions.push(function.clone());
            self.files_of.push(file);
            self.sites_of.push(Vec::new());
        }
        for sketched in &parsed.sketch.sites {
            let function = sketched.function.map(|index| first_function + index);
            function
                .into_iter()
                .for_each(|it| self.sites_of[it].push(self.sites.len()));
            let location = locate(name, sketched.site.span);
            self.sites.push(ReadSite {
                sketched,
                file,
                function,
                location,
            });
        }
        for (&anchor, &(site, when)) in &parsed.sketch.conditions {
            self.marks.entry(anchor).or_default().condition = Some((first_site + site, when));
        }
        for probe in &parsed.sketch.probes {
            let marks = self.marks.entry(probe.anchor).or_default();
            marks.probes.push((first_site + probe.site, &probe.kind));
        }
        self.ranges.push(first_site..self.sites.len());
        self.files.push(parsed);
    }

    pub(crate) fn site(&self, site: usize) -> &'a SketchedSite {
        self.sites[site].sketched
    }

    pub(crate) fn sites_of(&self, function: usize) -> impl Iterator<Item = usize> + Clone {
        self.sites_of[function].iter().copied()
    }

    pub(crate) fn file_of(&self, function: usize) -> usize {
        self.files_of[function]
    }

    pub(crate) fn function_at(&self, file: usize, name: Span) -> Option<usize> {
        self.by_name_place.get(&(file, name.start())).copied()
    }

    pub(crate) fn call_at(&self, function: usize, name: Span) -> Option<&Call> {
        let mut calls = self.functions[function].calls.iter();
        calls.find(|call| line_column(&call.location) == name.start())
    }

    /// The event or the scope that the macros declare at a place.
    pub(crate) fn site_at(&self, place: &Location) -> Option<usize> {
        let is_there = |it: &Location| {
            (it.line, it.column, &it.file) == (place.line, place.column, &place.file)
        };
        let is_telling =
            |site: &ReadSite<'_>| !matches!(site.role(), Role::Unscoped { .. } | Role::Uses { .. });
        self.sites
            .iter()
            .position(|site| is_there(&site.location) && is_telling(site))
    }

    /// The last function that begins before a place in its file.
    pub(crate) fn function_around(&self, place: &Location) -> Option<usize> {
        let mut functions = self.functions.iter().map(|function| &function.location);
        functions.rposition(|it| it.file == place.file && it.line <= place.line)
    }

    pub(crate) fn marks(&self, node: Anchor) -> Option<&Marks<'a>> {
        self.marks.get(&node)
    }

    pub(crate) fn macro_input(&self, call: &syn::Macro) -> Option<&'a MacroInput> {
        let address = std::ptr::from_ref(call).addr();
        let is_known = ["vec", "matches"]
            .iter()
            .any(|name| call.path.is_ident(name));
        let mut files = self.files.iter().filter(|_| is_known);
        files
            .find_map(|file| file.macros.get(&address))
            .map(|it| &**it)
    }

    pub(crate) fn has_module(&self, name: &str) -> bool {
        self.modules.contains(name)
    }

    pub(crate) fn spots(&self, file: usize) -> &'a Spots {
        &self.files[file].spots
    }

    /// The number of a site in its own file.
    pub(crate) fn number_in_file(&self, site: usize) -> usize {
        site - self.ranges[self.sites[site].file].start
    }

    /// The model that a build of these sources would give, as one application.
    pub(crate) fn assembly(&self) -> Assembly {
        let declared = self
            .sites
            .iter()
            .enumerate()
            .filter(|(_, site)| site.sketched.is_declared || site.function.is_none());
        let sites = declared.map(|(index, site)| {
            let (found, line) = (&site.sketched.site, site.location.line);
            let first = self.ranges[site.file].start;
            annotations::Site {
                key: index as SiteKey,
                package: String::new(),
                krate: String::new(),
                declaration: Declaration {
                    file: site.location.file.clone(),
                    line,
                    column: site.location.column.unwrap_or_default(),
                    lines: (line, line),
                    triggers: Vec::new(),
                    function: found.function.clone(),
                    place: Place {
                        component: found.place.component.clone(),
                        part: found.place.part.clone(),
                        within: found.place.within.clone(),
                        parent: found.place.parent.map(|parent| (first + parent) as SiteKey),
                    },
                    role: found.role.clone(),
                },
            }
        });
        Assembly::new("", &Vec::from_iter(sites), &AssemblyOptions::default())
    }

    /// What the compiler and `check` would say of the annotations.
    pub(crate) fn diagnostics(&self) -> Vec<Diagnostic> {
        let of_macros = self.sources.files.iter().flat_map(|file| {
            file.parsed.sketch.errors.iter().map(|error| {
                Diagnostic::error(error.to_string(), "").at(locate(&file.name, error.span()))
            })
        });
        let mut all = Vec::from_iter(of_macros);
        let assembly = self.assembly();
        all.extend_from_slice(assembly.diagnostics());
        match Model::new(assembly.model_file().clone()) {
            Ok(model) => all.extend_from_slice(model.warnings()),
            Err(_) if assembly.model_file().events.is_empty() => {}
            Err(errors) => all.extend(errors),
        }
        all
    }
}

pub(crate) fn line_column(location: &Location) -> LineColumn {
    LineColumn {
        line: location.line as usize,
        column: location.column.unwrap_or(1).saturating_sub(1) as usize,
    }
}
