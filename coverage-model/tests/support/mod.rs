//! Random models and criteria, for the property tests.

use eventcov_model::{
    Criteria, EventEntry, Excluded, Exclusion, Kind, Model, ModelFile, WindowEntry,
};
use fastrand::Rng;

const COMPONENTS: [&str; 4] = ["Main", "A", "B", "C"];

/// A small model that may use every kind and flag. Parts of it may be unreachable.
pub(crate) fn random_model(random: &mut Rng) -> Model {
    loop {
        match Model::new(random_file(random)) {
            Ok(model) => return model,
            Err(errors) => assert!(
                errors
                    .iter()
                    .all(|error| error.message.contains("on top of itself")),
                "{errors:?}"
            ),
        }
    }
}

fn random_file(random: &mut Rng) -> ModelFile {
    let components = &COMPONENTS[..random.usize(1..=COMPONENTS.len())];
    let mut file = ModelFile::new("Main");
    for &component in components {
        let mut windows: Vec<String> = Vec::new();
        for number in 0..random.usize(0..=2) {
            let name = format!("window{number}");
            file.windows.push(WindowEntry {
                name: name.clone(),
                component: component.to_owned(),
                within: windows.last().filter(|_| random.bool()).cloned(),
                open_at_start: random.u8(..3) == 0,
                unprompted: false,
                location: None,
            });
            windows.push(name);
        }
        // Each with whether it is in a window.
        let mut scopes: Vec<_> = windows
            .iter()
            .map(|window| (Some(window.clone()), true))
            .chain([(None, false), (None, false)])
            .collect();
        let dialogs: Vec<_> = components[1..]
            .iter()
            .filter(|&&dialog| dialog != component)
            .collect();
        for number in 0..random.usize(2..=6) {
            let (within, in_window) = scopes[random.usize(..scopes.len())].clone();
            let mut event = EventEntry {
                within,
                ..EventEntry::new(
                    format!("{component}.{number}"),
                    component,
                    Kind::SystemInteraction,
                )
            };
            match random.u8(..8) {
                0 => {
                    event.kind = Kind::MenuOpen;
                    scopes.extend(std::iter::repeat_n((Some(event.id.clone()), in_window), 2));
                }
                1 if !windows.is_empty() => {
                    event.kind = Kind::UnrestrictedFocus;
                    event.opens = random.choice(&windows).cloned();
                    event.closes_window = in_window && random.bool();
                }
                2..=4 if !dialogs.is_empty() => {
                    event.kind = Kind::RestrictedFocus;
                    event.opens = random.choice(&dialogs).map(ToString::to_string);
                    event.maybe = random.u8(..3) == 0;
                    event.closes_dialog = component != "Main" && random.u8(..3) == 0;
                }
                5 | 6 => {
                    event.kind = Kind::Termination;
                    event.maybe = random.u8(..3) == 0;
                }
                _ => event.closes_window = in_window && random.bool(),
            }
            file.events.push(event);
        }
    }
    random.shuffle(&mut file.events);
    file
}

/// Criteria that may skip menus, and may exclude events and pairs of `model`.
pub(crate) fn random_criteria(random: &mut Rng, model: &Model, length: usize) -> Criteria {
    let mut criteria = Criteria {
        length,
        skip_menus: random.u8(..3) == 0,
        exclusions: Vec::new(),
    };
    let pattern = |random: &mut Rng| {
        let event = &model.file().events[random.usize(..model.events().len())];
        if random.u8(..5) == 0 {
            format!("{}.*", event.component)
        } else {
            event.id.clone()
        }
    };
    for _ in 0..if random.bool() {
        0
    } else {
        random.usize(1..=12)
    } {
        let target = match random.u8(..12) {
            0 => Excluded::Event(pattern(random)),
            _ => Excluded::Pair(pattern(random), pattern(random)),
        };
        criteria.exclusions.push(Exclusion {
            target,
            reason: "at random".to_owned(),
            location: None,
        });
    }
    criteria
}
