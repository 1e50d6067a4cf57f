//! Summary statistics.

use serde::Serialize;

/// How a figure varies from suite to suite. Quartiles are interpolated, as in R and spreadsheets.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Spread {
    /// The arithmetic mean.
    pub(crate) mean: f64,
    /// The sample standard deviation; 0 for a single suite.
    pub(crate) deviation: f64,
    /// The least value.
    pub(crate) min: f64,
    /// The lower quartile.
    pub(crate) q1: f64,
    /// The median.
    pub(crate) median: f64,
    /// The upper quartile.
    pub(crate) q3: f64,
    /// The greatest value.
    pub(crate) max: f64,
}

impl Spread {
    /// There must be at least one value.
    pub(super) fn of(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        let quantile = |share: f64| {
            let rank = share * (count - 1.0);
            let (below, above) = (values[rank.floor() as usize], values[rank.ceil() as usize]);
            below + (above - below) * rank.fract()
        };
        Self {
            mean,
            deviation: (squares / (count - 1.0).max(1.0)).sqrt(),
            min: quantile(0.0),
            q1: quantile(0.25),
            median: quantile(0.5),
            q3: quantile(0.75),
            max: quantile(1.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_figures_match_a_worked_example() {
        let spread = Spread::of(vec![7.0, 1.0, 1.0, 3.0]);
        let quartiles = [spread.min, spread.q1, spread.median, spread.q3, spread.max];
        assert_eq!(quartiles, [1.0, 1.0, 2.0, 4.0, 7.0]);
        assert_eq!((spread.mean, spread.deviation), (3.0, 8f64.sqrt()));
        assert_eq!(Spread::of(vec![5.0]).deviation, 0.0);
    }
}
