//! An application's source in memory, to be read, given annotations, and read again.

mod change;
mod edits;
mod reading;
mod spelling;
mod spots;

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use cargo_metadata::{DependencyKind, Package};
use eventcov_model::{Diagnostic, Location};

pub(crate) use self::change::Change;
pub(crate) use self::edits::{Edit, Target};
use self::reading::Parsed;
pub(crate) use self::reading::{MacroInput, ReadSite, Reading, line_column};
pub(crate) use self::spelling::{Spelling, feature_needed, runtime};
pub(crate) use self::spots::{Holder, extent};
use crate::project::audit::{self, Auditor, Reader};
use crate::project::cargo::{Workspace, is_library};
use crate::support::error::{Error, Exit, Result};
use crate::support::files;

/// The files of the selected packages, and of the workspace's packages that they use.
#[derive(Clone)]
pub(crate) struct Sources {
    pub(crate) files: Vec<SourceFile>,
}

#[derive(Clone)]
pub(crate) struct SourceFile {
    /// As places name it.
    pub(crate) name: String,
    pub(crate) package: String,
    pub(crate) spelling: Rc<Spelling>,
    /// Its crate, and the modules down to it.
    modules: Vec<String>,
    /// What it held when it was read.
    original: Change,
    pub(crate) text: Rc<str>,
    parsed: Rc<Parsed>,
}

/// The packages that may draw.
pub(crate) fn packages(workspace: &Workspace) -> Result<Vec<&Package>> {
    let mut packages = workspace.closure(workspace.selected(), |_, dependency| {
        dependency.kind == DependencyKind::Normal
    });
    packages.retain(|package| audit::uses_egui(workspace, package));
    if packages.is_empty() {
        let cause = "no selected package depends on egui or eframe";
        return Err(Error::new(Exit::NoAnnotations, cause)
            .in_file(workspace.manifest())
            .help("run this in an egui application, or select one with `-p NAME`"));
    }
    Ok(packages)
}

impl Sources {
    /// Also gives a warning for each file that cannot be searched. The parser needs a
    /// [large stack](audit::with_large_stack).
    pub(crate) fn read(workspace: &Workspace) -> Result<(Self, Vec<Diagnostic>)> {
        // It learns the names under which the annotations are known.
        Auditor::new(workspace);
        let (root, mut reader) = (workspace.root.clone(), Reader::default());
        let (mut all, mut warnings) = (Vec::new(), Vec::new());
        for package in packages(workspace)? {
            let spelling = Rc::new(Spelling::of(workspace, package));
            let is_selected = workspace.is_selected(&package.name);
            let targets = package.targets.iter();
            for target in
                targets.filter(|it| is_library(it) || is_selected && audit::is_program(it))
            {
                for module in reader.read(target.src_path.as_std_path()) {
                    let module = match module {
                        Ok(module) => module,
                        Err(unread) => {
                            warnings.push(audit::unread_warning(&unread, &root));
                            continue;
                        }
                    };
                    let modules = [vec![target.name.replace('-', "_")], module.path].concat();
                    let (path, name) = (module.file.clone(), files::portable(&module.file, &root));
                    let original = Change::none(&path)?;
                    let text = original.text();
                    let parsed = Parsed::of(&text, &modules, &name);
                    all.push(SourceFile {
                        parsed: Rc::new(
                            parsed.map_err(|error| Error::input(error).in_file(&path))?,
                        ),
                        package: package.name.to_string(),
                        spelling: spelling.clone(),
                        text: text.into(),
                        name,
                        modules,
                        original,
                    });
                }
            }
        }
        Ok((Self { files: all }, warnings))
    }

    pub(crate) fn reading(&self) -> Reading<'_> {
        Reading::of(self)
    }

    /// The sources with these edits. `None` if a file would no longer parse.
    pub(crate) fn edited<'e>(&self, edits: impl IntoIterator<Item = &'e Edit>) -> Option<Self> {
        let mut by_file = BTreeMap::<_, Vec<_>>::new();
        for edit in edits {
            by_file.entry(edit.file).or_default().push(edit);
        }
        let mut edited = self.clone();
        for (file, edits) in by_file {
            let file = &mut edited.files[file];
            file.text = edits::apply(&file.text, &edits)?.into();
            file.parsed = Parsed::of(&file.text, &file.modules, &file.name)
                .ok()?
                .into();
        }
        Some(edited)
    }

    pub(crate) fn reads_as(&self, other: &Self) -> bool {
        (self.files.iter().zip(&other.files)).all(|(own, other)| own.text == other.text)
    }

    /// What would turn the files as they were read into these.
    pub(crate) fn changes(&self) -> Vec<Change> {
        let changed = self.files.iter().filter(|file| file.is_changed());
        changed.map(|file| file.original.then(&file.text)).collect()
    }

    /// The changes have been written, so later ones start from here.
    pub(crate) fn settle(&mut self) {
        for file in self.files.iter_mut().filter(|file| file.is_changed()) {
            file.original = file.original.then(&file.text).made();
        }
    }

    /// Moves a place in an earlier or later text of a file, or else in the present one, to its line
    /// in the file as that is on disk.
    pub(crate) fn move_to_disk(&self, place: &mut Location, text: Option<&str>) {
        if let Some(file) = self.files.iter().find(|file| file.name == place.file) {
            place.line = file
                .original
                .line_of(text.unwrap_or(&file.text), place.line);
        }
    }

    /// Whether a build would give a model.
    pub(crate) fn can_be_tested(&self) -> bool {
        let reading = self.reading();
        let mut functions = reading.functions.iter();
        functions.any(|it| !it.events.is_empty())
            && !reading.diagnostics().iter().any(Diagnostic::is_error)
    }

    pub(crate) fn changed_packages(&self) -> HashSet<&str> {
        let changed = self.files.iter().filter(|file| file.is_changed());
        changed.map(|file| &*file.package).collect()
    }
}

impl SourceFile {
    fn is_changed(&self) -> bool {
        *self.text != self.original.text()
    }

    /// With annotations behind `cfg_attr`, an attribute on a statement would break the other builds.
    pub(crate) fn has_conditional_annotations(&self) -> bool {
        let conditional = self.text.split("cfg_attr(").skip(1);
        { conditional }.any(|rest| {
            rest.split(")]")
                .next()
                .is_some_and(|it| it.contains("::component"))
        })
    }
}
