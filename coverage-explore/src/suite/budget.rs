//! Divides the time between the tests. Each may be a process of its own, so none can pass any on.

use std::time::Duration;

use eventcov_model::exploration::ExploreSettings;

/// The time of each of the planned tests, and that of all walks together.
pub(super) fn divide(settings: &ExploreSettings, planned: usize) -> (Duration, Option<Duration>) {
    let Some(whole) = settings.time else {
        return (settings.test_time, settings.random_time);
    };
    let for_walks = match (settings.random_time, settings.random_steps, planned) {
        (_, Some(0), _) => Duration::ZERO,
        (Some(stated), ..) => stated.min(whole),
        (None, _, 0) => whole,
        (None, ..) => whole / 2,
    };
    let each = (whole - for_walks).div_f64(planned.max(1) as f64);
    (each.min(settings.test_time), Some(for_walks))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_walks_get_half_unless_they_are_alone_or_told_otherwise() {
        let seconds = |whole: Option<u64>, walks: Option<u64>, random_steps, planned| {
            let [time, random_time] = [whole, walks].map(|it| it.map(Duration::from_secs));
            let settings = ExploreSettings {
                time,
                random_time,
                random_steps,
                ..Default::default()
            };
            let (each, walks) = divide(&settings, planned);
            (each.as_secs(), walks.map(|it| it.as_secs()))
        };
        assert_eq!(seconds(None, None, Some(500), 3), (120, None));
        assert_eq!(seconds(Some(60), None, None, 3), (10, Some(30)));
        assert_eq!(seconds(Some(60), None, None, 0).1, Some(60));
        assert_eq!(seconds(Some(60), Some(54), None, 3), (2, Some(54)));
        assert_eq!(seconds(Some(60), None, Some(0), 3), (20, Some(0)));
        assert_eq!(seconds(Some(6000), None, None, 3), (120, Some(3000)));
    }
}
