//! Models, counting, coverage and reports, through the crate's public interface.

mod cases;
mod checks;
mod formats;
mod large;
mod oracle;
mod patterns;
mod properties;
mod reports;
#[path = "../support/mod.rs"]
mod support;

use eventcov_model::{
    ApplicationReport, Coverage, Criteria, Flow, Model, ReportOptions, SequencesReader,
};

fn coverage_of(model: &str, sequences: &str, criteria: &Criteria) -> Coverage {
    let model = Model::from_json("model.json", model).unwrap();
    let recordings = SequencesReader::new(&model, "tests.jsonl")
        .read(sequences)
        .unwrap();
    Coverage::new(&Flow::new(&model, criteria).unwrap(), recordings).unwrap()
}

fn report_on(model: &str, sequences: &str, criteria: &Criteria) -> ApplicationReport {
    ApplicationReport::new(
        &coverage_of(model, sequences, criteria),
        ReportOptions::default(),
    )
}

/// How many random cases a test tries. `EVENTCOV_SEEDS` asks for more, for a longer search.
fn seeds(usual: u64) -> u64 {
    std::env::var("EVENTCOV_SEEDS").map_or(usual, |seeds| seeds.parse().unwrap())
}
