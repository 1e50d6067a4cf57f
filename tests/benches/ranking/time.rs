//! What ranking costs.

use std::time::Instant;

use eventcov_model::ranking::{Ranking, Relations, Sightings, SiteState, StateUses};
use eventcov_model::{Coverage, Criteria, Flow, Model, Recording};
use eventcov_tests::{Outcome, isolated, release_executable, repository};
use serde_json::json;

const EVENTS: u32 = 2000;
const STATES: u32 = 1500;

pub(crate) fn measure() -> bool {
    let (share, seconds) = (share_of_a_warm_run(), of_a_large_model());
    println!(
        "ranking takes {:.1}% of a warm run on wordpad (target 10%)",
        share * 100.0
    );
    println!("ranking {EVENTS} events takes {seconds:.2} s (target 2 s)");
    share <= 0.1 && seconds <= 2.0
}

/// The command logs the time of reading the state, following it, and making the report.
fn share_of_a_warm_run() -> f64 {
    let executable = release_executable();
    let run = |_| {
        let mut command = isolated(&executable);
        command
            .current_dir(repository())
            .env("EVENTCOV_LOG", "cargo_eventcov::support::logging=trace");
        let began = Instant::now();
        let log = Outcome::of(command.args(["eventcov", "-p", "wordpad", "--test", "wordpad"]))
            .exits(0)
            .stderr;
        let times = log.split("microseconds=").skip(1);
        let times = Vec::from_iter(times.map(|it| {
            it.split_whitespace()
                .next()
                .unwrap()
                .parse::<f64>()
                .unwrap()
        }));
        assert!(times.len() >= 3, "{log}");
        times.iter().sum::<f64>() / 1e6 / began.elapsed().as_secs_f64()
    };
    let mut shares = Vec::from_iter((0..6).map(run).skip(1));
    shares.sort_by(f64::total_cmp);
    shares[2]
}

/// One flat component, in which each event changes 20 states and reads 40. A few are common.
fn of_a_large_model() -> f64 {
    let event = |line| json!({"id": format!("e{line}"), "component": "Main", "kind": "system-interaction", "locations": [{"file": "a.rs", "line": line}]});
    let file = json!({"root": "Main", "events": Vec::from_iter((1..=EVENTS).map(event))});
    let model = Model::from_json("m.json", &file.to_string()).unwrap();
    let mut random = fastrand::Rng::with_seed(0);
    let mut states =
        |count| Vec::from_iter((0..count).map(|_| (random.f32().powi(3) * STATES as f32) as u32));
    let site = |line| SiteState {
        place: ("a.rs".to_owned(), line, None),
        reads: states(40),
        writes: states(20),
    };
    let uses = StateUses {
        names: (0..STATES).map(|it| format!("s{it}")).collect(),
        sites: (1..=EVENTS).map(site).collect(),
    };
    let flow = Flow::new(&model, &Criteria::default()).unwrap();
    let coverage =
        Coverage::new(&flow, vec![Recording::new("all", model.events().collect())]).unwrap();

    let began = Instant::now();
    let (relations, sightings) = (Relations::new(&model, &uses), Sightings::default());
    let ranking = Ranking::new(&coverage, &relations, &sightings);
    assert_eq!(
        (ranking.top(20).len(), ranking.related(1000).len()),
        (20, 1000)
    );
    began.elapsed().as_secs_f64()
}
