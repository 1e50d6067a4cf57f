//! The HTML report: one file that works offline.
//!
//! Everything about coverage is decided here and written as [`data`]. The page's script, in
//! `script/`, only shows it.

mod args;
mod catalog;
mod data;
mod events;
mod findings;
mod limits;
mod overview;
mod page;
mod pairs;
mod pictures;
mod recount;
mod related;
mod skeleton;
mod sources;
mod steps;
mod test_list;

use eventcov_model::{ApplicationReport, Report};

pub(crate) use self::args::HtmlArgs;
use self::catalog::Catalog;
use self::pictures::{LocatedEvents, ShownPictures, StoredPictures};
use self::recount::Recount;
use self::sources::Sources;
use self::test_list::TestList;
use crate::analysis::{Analyses, Analysis};
use crate::gate::Verdict;
use crate::project::Context;
use crate::record::PICTURES_FOLDER;
use crate::render::skeleton::Dialect;
use crate::support::error::Result;

pub(crate) fn render(
    analyses: &Analyses,
    report: &Report,
    verdict: Option<&Verdict>,
    context: &Context,
    with_pictures: bool,
) -> Result<String> {
    for (analysis, report) in analyses.applications.iter().zip(&report.applications) {
        limits::check(analysis.coverage.flow(), report)?;
    }
    let folders = analyses
        .runs
        .iter()
        .map(|run| run.folder.join(PICTURES_FOLDER));
    let stored = with_pictures.then(|| StoredPictures::read(folders));
    let has_source = !analyses.runs.is_empty();
    let mut sources = Sources::new(has_source.then_some(&context.root));
    let applications =
        (analyses.applications.iter().zip(&report.applications)).map(|(analysis, report)| {
            let stored = stored.as_ref();
            application(analysis, report, verdict, context, stored, &mut sources)
        });
    Ok(page::assemble(&data::Page {
        version: env!("CARGO_PKG_VERSION"),
        verdict: summarise(verdict, analyses.tests_passed()),
        counts_generated: verdict.is_some_and(|verdict| verdict.counts_generated),
        applications: applications.collect::<Result<_>>()?,
    }))
}

fn summarise(verdict: Option<&Verdict>, tests_passed: bool) -> data::Banner {
    let (state, headline) = match verdict.filter(|verdict| !verdict.gates.is_empty()) {
        Some(verdict) if verdict.passed => ("passed", verdict.headline()),
        Some(verdict) => ("failed", verdict.headline()),
        None if tests_passed => ("none", "no threshold or baseline was given".to_owned()),
        None => ("failed", "not every test passed".to_owned()),
    };
    data::Banner { state, headline }
}

fn application(
    analysis: &Analysis,
    report: &ApplicationReport,
    verdict: Option<&Verdict>,
    context: &Context,
    stored: Option<&StoredPictures>,
    sources: &mut Sources<'_>,
) -> Result<data::Application> {
    let counts_generated = verdict.is_some_and(|verdict| verdict.counts_generated);
    let recount = counts_generated.then(|| Recount::new(analysis));
    let recount = recount.transpose()?;
    let (coverage, figures) = match &recount {
        Some(recount) => (&recount.coverage, &recount.report),
        None => (&analysis.coverage, report),
    };
    let (model, assembly) = (coverage.model(), analysis.declared.assembly());
    let located = stored
        .zip(assembly)
        .map(|(stored, assembly)| stored.locate(assembly, model));
    let drawn = located.as_ref().map(LocatedEvents::drawing_order);
    let catalog = Catalog::new(model, &drawn.unwrap_or_default());
    let test_list = TestList::new(&analysis.coverage, &catalog);
    let mut changes = verdict.iter().flat_map(|verdict| &verdict.changes);
    let changes = changes.find(|changes| changes.application == report.name);

    let mut scopes = catalog.scopes.clone();
    let shown = match located {
        Some(located) => located.illustrate(&mut scopes, &catalog),
        None if assembly.is_some() => ShownPictures::empty("Pictures are turned off."),
        None => ShownPictures::empty("A report from a model file has no pictures."),
    };
    let dialect = Dialect::of(&analysis.declared);
    let mut events = events::describe(coverage, report, &catalog, &test_list, sources, dialect);
    let relations = related::mark(
        &mut events,
        &analysis.relations,
        coverage,
        &catalog,
        &test_list,
    )?;
    let mut tables = overview::tables(figures, &catalog);
    tables.push(overview::lines_beside_events(report, &catalog));
    tables.retain(|table| !table.rows.is_empty());
    Ok(data::Application {
        name: report.name.clone(),
        summary: overview::summary(report),
        notes: report.notes.clone(),
        criteria: overview::criteria(figures, changes),
        gates: verdict.map_or_else(Vec::new, |verdict| findings::gates(verdict, &report.name)),
        changes: changes.map_or_else(Vec::new, overview::change_lists),
        tables,
        graph: overview::graph(figures, &catalog),
        gaps: overview::gaps(&figures.gaps, &catalog),
        related_gaps: overview::gaps(&figures.related, &catalog),
        components: overview::components(figures, &catalog, &events),
        scopes,
        events,
        relations,
        tests: test_list.tests,
        findings: findings::sections(report, shown.problems),
        images: shown.images,
        pictures_note: shown.note,
        skeleton: skeleton::of(&analysis.declared, dialect, context),
    })
}
