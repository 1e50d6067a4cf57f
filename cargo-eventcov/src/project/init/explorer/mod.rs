//! Sets up the explorer: its test, its dependencies and its profile.

mod from_test;
mod from_type;

use cargo_metadata::{DependencyKind, Package};
use toml_edit::{Array, ArrayOfTables, InlineTable, Item, Table, Value, value};

use super::manifest::Manifests;
use crate::project::cargo::{Workspace, folder};
use crate::project::simulation::Frame;
use crate::project::source::{self, Change, Reading};
use crate::support::error::{Error, Result};

const TEST: &str = "explore";
const KITTEST: &str = "egui_kittest";

/// How to start the application, as the code inside `main!`.
#[derive(Debug, Default)]
struct Start {
    /// What has to stand outside the macro: the modules of a binary.
    outside: Vec<String>,
    /// `use` lines and helpers.
    items: Vec<String>,
    /// The type of the harness's state, unless it has none.
    state: Option<String>,
    /// The statements of `start`, which may use `folder`.
    body: Vec<String>,
}

/// The test of each selected package that has an application to start, and no explorer yet.
pub(super) fn propose(
    workspace: &Workspace,
    reading: &Reading<'_>,
    manifests: &mut Manifests<'_>,
) -> Result<Vec<Change>> {
    let mut packages = source::packages(workspace)?;
    packages.retain(|package| workspace.is_selected(&package.name));
    if packages
        .iter()
        .any(|it| dev_dependency(it, "eventcov-explore").is_some())
    {
        return Ok(Vec::new());
    }
    // A test that does not draw through these draws only a piece.
    let frame = Frame::of(reading);
    let mut drawing = Vec::from_iter(frame.main_function());
    let hands_on = |&it: &usize| {
        reading
            .sites_of(it)
            .next()
            .is_none()
            .then(|| frame.only_callee(it))?
    };
    while let Some(only) = drawing
        .last()
        .and_then(hands_on)
        .filter(|it| !drawing.contains(it))
    {
        drawing.push(only);
    }
    let drawing = Vec::from_iter(drawing.into_iter().map(|it| &*reading.functions[it].name));
    let mut tests = Vec::new();
    for package in packages {
        let Some(start) = from_test::start(package, &drawing).or_else(|| from_type::start(package))
        else {
            continue;
        };
        let test = Change::none(&folder(package).join(format!("tests/{TEST}.rs")))?;
        if !test.text().is_empty() {
            let cause = "the explorer's test would take the place of this file";
            return Err(Error::input(cause)
                .in_file(&test.file)
                .help("rename the file"));
        }
        declare(package, &start, manifests)?;
        tests.push(test.then(&start.test()));
    }
    if tests.is_empty() {
        return Err(Error::input("nothing shows how a test can start the application")
            .in_file(workspace.manifest())
            .help("it takes a test in `tests/` that makes a `Harness`, or a public type with `new` or `Default` that draws or is an `eframe::App`"));
    }
    optimise_dependencies(manifests)?;
    Ok(tests)
}

fn dev_dependency<'a>(package: &'a Package, name: &str) -> Option<&'a cargo_metadata::Dependency> {
    let mut all = package.dependencies.iter();
    all.find(|it| it.name == name && it.kind != DependencyKind::Build)
}

fn declare(package: &Package, start: &Start, manifests: &mut Manifests<'_>) -> Result<()> {
    let manifest = package.manifest_path.as_std_path();
    let uses_eframe = start.body.iter().any(|line| line.contains("_eframe("));
    let kittest = dev_dependency(package, KITTEST);
    if kittest.is_none() {
        let version = Value::from(egui_version(package)?);
        manifests.add(manifest, "dev-dependencies", KITTEST, |_| version.clone())?;
    }
    let has_eframe = kittest.is_some_and(|it| it.features.iter().any(|it| it == "eframe"));
    if uses_eframe && !has_eframe {
        add_feature(
            &mut manifests.document(manifest)?["dev-dependencies"][KITTEST],
            "eframe",
        );
    }
    manifests.add_ours(package, "dev-dependencies", "eventcov-explore")?;
    let tests = manifests.document(manifest)?.entry("test");
    let Some(tests) = tests
        .or_insert(ArrayOfTables::new().into())
        .as_array_of_tables_mut()
    else {
        let help = "write the tests as `[[test]]` tables";
        return Err(Error::input("`test` is an inline array")
            .in_file(manifest)
            .help(help));
    };
    tests.push(Table::from_iter([
        ("name", value(TEST)),
        ("harness", value(false)),
    ]));
    Ok(())
}

/// `0.38`: egui, eframe and kittest are released together.
fn egui_version(package: &Package) -> Result<String> {
    let egui = ["egui", "eframe"]
        .iter()
        .find_map(|name| dev_dependency(package, name));
    let least = egui.and_then(|it| it.req.comparators.first());
    let version = least.and_then(|it| Some(format!("{}.{}", it.major, it.minor?)));
    version.ok_or_else(|| {
        Error::input(format!(
            "`{}` names no version of egui or eframe",
            package.name
        ))
        .in_file(&package.manifest_path)
        .help("add the `egui_kittest` of your egui to its `[dev-dependencies]`")
    })
}

fn add_feature(dependency: &mut Item, feature: &str) {
    if let Some(version) = dependency.as_str() {
        *dependency = value(InlineTable::from_iter([("version", version)]));
    }
    if let Some(table) = dependency.as_inline_table_mut() {
        table.set_dotted(false);
    }
    let features = dependency["features"].or_insert(value(Array::new()));
    features
        .as_array_mut()
        .into_iter()
        .for_each(|all| all.push(feature));
    dependency
        .as_inline_table_mut()
        .into_iter()
        .for_each(InlineTable::fmt);
}

fn optimise_dependencies(manifests: &mut Manifests<'_>) -> Result<()> {
    let mut table = Some(manifests.of_workspace()?.as_table_mut() as &mut dyn toml_edit::TableLike);
    for key in ["profile", "dev", "package", "*"] {
        let mut new = Table::new();
        new.set_implicit(true);
        if key == "*" {
            let why = "\n# The explorer spends its time in egui, which is ten times faster when optimised.\n";
            new.decor_mut().set_prefix(why);
        }
        table = table.and_then(|it| it.entry(key).or_insert(new.into()).as_table_like_mut());
    }
    table.map(|it| it.entry("opt-level").or_insert(value(2)));
    Ok(())
}

impl Start {
    fn test(&self) -> String {
        let indented = |texts: &[String], indent: &str| {
            let lines = texts.iter().flat_map(|text| text.lines());
            String::from_iter(
                lines.map(|line| format!("{indent}{line}").trim_end().to_owned() + "\n"),
            )
        };
        let names_folder = self.body.iter().any(|line| line.contains("folder"));
        format!(
            "//! Under `cargo eventcov`, performs the events that no other test does.\n\n\
             {outside}{gap}eventcov_explore::main!(\n{items}\n    \
             /// The folder is new and empty each time.\n    \
             fn start({folder}: &std::path::Path) -> Harness<'static{state}> {{\n{body}    }}\n);\n",
            outside = indented(&self.outside, ""),
            gap = if self.outside.is_empty() { "" } else { "\n" },
            items = indented(&self.items, "    "),
            folder = if names_folder { "folder" } else { "_folder" },
            state = self
                .state
                .as_ref()
                .map_or(String::new(), |it| format!(", {it}")),
            body = indented(&self.body, "        "),
        )
    }
}
