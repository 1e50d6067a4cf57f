//! A study's results as plots.

use super::chart::{Axis, Chart};
use super::results::{Criterion, Results};
use crate::study::sampling::{Level, Spread};

/// Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS: [&str; 7] = [
    "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#b8a900",
];
const CONTROL: &str = "#555555";
const CONTROL_LABEL: &str = "random, same size";

/// Each plot as SVG, with a name for its file.
pub(crate) fn plots(results: &Results) -> Vec<(&'static str, String)> {
    let mut faults = boxes(
        results,
        "Faults found by a suite",
        Axis::linear,
        "Faults",
        |level| level.faults,
    );
    mark_controls(&mut faults, results);
    let mut plots = vec![
        ("merit", merit(results)),
        ("faults", faults),
        (
            "size",
            boxes(
                results,
                "Size of a suite",
                Axis::logarithmic,
                "Tests",
                |level| level.size,
            ),
        ),
        (
            "rate",
            boxes(
                results,
                "Faults found for each test",
                Axis::linear,
                "Faults per test",
                |level| level.faults_per_test,
            ),
        ),
    ];
    if !results.curve.is_empty() {
        plots.push(("curve", curve(results)));
    }
    plots
        .into_iter()
        .map(|(name, chart)| (name, chart.finish()))
        .collect()
}

/// The criteria that have results, each with its colour.
fn coloured(results: &Results) -> impl Iterator<Item = (&Criterion, &'static str)> {
    let criteria = results
        .criteria
        .iter()
        .filter(|criterion| !criterion.levels.is_empty());
    criteria.zip(COLOURS.into_iter().cycle())
}

fn greatest(results: &Results, value: impl Fn(&Level) -> f64) -> f64 {
    results
        .rows()
        .map(|(_, level)| value(level))
        .fold(0.0, f64::max)
}

/// The middle and the half width of a criterion's box in the slot of a level.
fn box_place(results: &Results, criterion: usize, slot: usize) -> (f64, f64) {
    let room = 0.8 / coloured(results).count() as f64;
    (
        slot as f64 + 0.1 + room * (criterion as f64 + 0.5),
        room * 0.36,
    )
}

fn boxes(
    results: &Results,
    title: &str,
    axis: fn(&str, f64) -> Axis,
    unit: &str,
    measure: fn(&Level) -> Spread,
) -> Chart {
    let levels = coloured(results)
        .take(1)
        .flat_map(|(criterion, _)| &criterion.levels);
    let levels = Axis::slots(
        "Level of coverage",
        levels.map(|level| format!("{}%", level.percent)).collect(),
    );
    let mut chart = Chart::new(
        title,
        levels,
        axis(unit, greatest(results, |level| measure(level).max)),
    );
    for (index, (criterion, colour)) in coloured(results).enumerate() {
        chart.legend(colour, &criterion.name);
        for (slot, level) in criterion.levels.iter().enumerate() {
            let (x, half) = box_place(results, index, slot);
            let Spread {
                min,
                q1,
                median,
                q3,
                max,
                mean,
                ..
            } = measure(level);
            let tooltip = format!("{} at {}%: mean {mean:.2}", criterion.name, level.percent);
            chart.line(colour, &[(x, min), (x, q1)]);
            chart.line(colour, &[(x, q3), (x, max)]);
            chart.rectangle(colour, (x - half, q3), (x + half, q1), &tooltip);
            chart.line(colour, &[(x - half, median), (x + half, median)]);
        }
    }
    chart
}

fn mark_controls(chart: &mut Chart, results: &Results) {
    chart.legend(CONTROL, CONTROL_LABEL);
    for (index, (criterion, _)) in coloured(results).enumerate() {
        for (slot, level) in criterion.levels.iter().enumerate() {
            let (x, median) = (
                box_place(results, index, slot).0,
                level.control_faults.median,
            );
            chart.dot(
                CONTROL,
                (x, median),
                &format!("{CONTROL_LABEL}: median {median}"),
            );
        }
    }
}

/// A criterion has merit as far as it stands above the line of the random suites.
fn merit(results: &Results) -> Chart {
    let size = Axis::logarithmic(
        "Tests in a suite (mean)",
        greatest(results, |level| level.size.mean),
    );
    let faults = Axis::linear("Faults (mean)", results.faults.found.len() as f64);
    let mut chart = Chart::new("Faults found, by the size of the suite", size, faults);
    let mut controls: Vec<_> = results
        .rows()
        .map(|(_, level)| (level.size.mean, level.control_faults.mean))
        .collect();
    controls.sort_by(|a, b| a.0.total_cmp(&b.0));
    chart.line(CONTROL, &controls);
    for (criterion, colour) in coloured(results) {
        chart.legend(colour, &criterion.name);
        let points: Vec<_> = criterion
            .levels
            .iter()
            .map(|level| (level.size.mean, level.faults.mean))
            .collect();
        chart.line(colour, &points);
        for (level, point) in criterion.levels.iter().zip(points) {
            chart.dot(
                colour,
                point,
                &format!("{} at {}%", criterion.name, level.percent),
            );
        }
    }
    chart.legend(CONTROL, CONTROL_LABEL);
    chart
}

fn curve(results: &Results) -> Chart {
    let lengths = results
        .curve
        .iter()
        .map(|point| point.length.to_string())
        .collect();
    let lengths = Axis::slots(
        "Longest sequence, without the prefix that reaches it",
        lengths,
    );
    let mut chart = Chart::new(
        "Line coverage by the length of the sequences",
        lengths,
        Axis::linear("Lines (%)", 100.0),
    );
    let points: Vec<_> = results
        .curve
        .iter()
        .map(|point| (point.length as f64 - 0.5, point.percent()))
        .collect();
    chart.line(COLOURS[0], &points);
    for (point, place) in results.curve.iter().zip(points) {
        chart.dot(
            COLOURS[0],
            place,
            &format!("{} of {} lines", point.lines, point.of_lines),
        );
    }
    chart
}
