//! `cargo eventcov graph`.

use std::path::Path;

use eventcov_model::{Flow, Model};

use crate::analysis::{ModelArgs, only};
use crate::project::Context;
use crate::render::graph::{self, Format, Graph, View};
use crate::render::output::Destination;
use crate::support::error::{Error, Exit, Result};
use crate::support::terminal;

/// The most events whose pairs are drawn at once.
const MAX_EVENTS: usize = 2000;
/// Mermaid's default `maxEdges`.
const MERMAID_MAX_EDGES: usize = 500;

#[derive(Debug, clap::Args)]
pub(crate) struct Args {
    /// What to draw [default: structure, or pairs for a model that has none]
    #[arg(long, value_name = "NAME")]
    view: Option<View>,
    /// Draw only the pairs of this component's events; may be repeated
    #[arg(long, value_name = "NAME")]
    component: Vec<String>,
    /// The format [default: that of the file's extension, or else dot]
    #[arg(long, value_name = "NAME")]
    format: Option<Format>,
    #[command(flatten)]
    destination: Destination,
    #[command(flatten)]
    model: ModelArgs,
}

pub(crate) fn run(args: &Args) -> Result<Exit> {
    if !args.component.is_empty() && args.view != Some(View::Pairs) {
        return Err(Error::input("--component applies only to pairs").help("add `--view pairs`"));
    }
    let (context, declared) = args.model.load()?;
    let target = args.destination.target(&context)?;
    let declared = only(&declared, |declared| &declared.name)?;
    let model = declared.model(&context)?;
    let usual = if model.is_graph() {
        View::Pairs
    } else {
        View::Structure
    };
    let graph = match args.view.unwrap_or(usual) {
        View::Structure => graph::structure(&declared.name, model.file()),
        View::Dialogs => graph::dialogs(&declared.name, model.file()),
        View::Pairs => pairs(&declared.name, model, &context, &args.component)?,
    };
    let implied = || format_of(args.destination.path()?);
    let format = args.format.or_else(implied).unwrap_or(Format::Dot);
    if format == Format::Mermaid && graph.edge_count() > MERMAID_MAX_EDGES {
        terminal::warning(format!(
            "Mermaid draws at most {MERMAID_MAX_EDGES} edges by default, and this graph has {}; \
             try `--format svg`",
            graph.edge_count()
        ));
    }
    target.write(&graph.render(format), false)?;
    Ok(Exit::Passed)
}

fn format_of(path: &Path) -> Option<Format> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "svg" => Some(Format::Svg),
        "json" => Some(Format::Json),
        "mmd" | "mermaid" => Some(Format::Mermaid),
        _ => None,
    }
}

/// The pairs that count, with the events of a component side by side and the root's first.
fn pairs(name: &str, model: &Model, context: &Context, components: &[String]) -> Result<Graph> {
    let file = model.file();
    if let Some(unknown) = components
        .iter()
        .find(|it| model.find_component(it).is_none())
    {
        let known =
            std::collections::BTreeSet::from_iter(file.events.iter().map(|it| &*it.component));
        return Err(
            Error::input(format!("there is no component `{unknown}`")).suggest(unknown, known)
        );
    }
    let flow = Flow::new(model, &context.criteria)?;
    let mut events = Vec::from_iter(flow.events().map(|id| (id, &file.events[id.index()])));
    events.retain(|(_, event)| components.is_empty() || components.contains(&event.component));
    if events.len() > MAX_EVENTS {
        let cause = format!("the pairs of {} events are too many to draw", events.len());
        let help = format!("choose at most {MAX_EVENTS} events, with `--component NAME`");
        return Err(Error::input(cause).help(help));
    }
    events.sort_by_key(|(_, event)| (event.component != file.root, &event.component));
    let (ids, entries): (Vec<_>, Vec<_>) = events.into_iter().unzip();
    Ok(graph::pairs(name, &entries, |a, b| {
        flow.follows(ids[a], ids[b])
    }))
}
