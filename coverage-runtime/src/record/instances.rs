//! Notes whether a handler finds its state as an earlier handler left it.
//!
//! A loop makes each new instance at the same address, so the address says little. The bytes say
//! more. They stay in the process: the trace holds only how they compare, and the command decides
//! what that means for the test.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use eventcov_protocol::trace::State;

use super::{memory, trace};

/// Of a larger value, only the start is compared.
const MOST_BYTES: usize = 64 * 1024;
const MOST_VALUES: usize = 32;

thread_local! {
    static INSTANCES: RefCell<Instances> = RefCell::default();
}

/// Compares a handler's state now, and remembers it when the result is dropped.
///
/// Only for a reference that is a parameter, with the result in a variable of that function: the
/// state is read again on the drop.
pub fn handling<T: ?Sized>(state: &T) -> Handling {
    Handling::begin(Place {
        type_name: std::any::type_name::<T>(),
        address: std::ptr::from_ref(state).expose_provenance(),
        length: size_of_val(state).min(MOST_BYTES),
    })
}

/// Lives as long as a handler runs. It is empty for one that runs inside another.
#[derive(Debug)]
#[must_use]
pub struct Handling(Option<Place>);

impl Handling {
    fn begin(place: Place) -> Self {
        let begin = |instances: &mut Instances| {
            let bytes = instances.running.is_none().then(|| place.read())??;
            instances.begin(place, bytes);
            Some(place)
        };
        Self(with_instances(begin).flatten())
    }
}

impl Drop for Handling {
    fn drop(&mut self) {
        if let Some(bytes) = self.0.and_then(Place::read) {
            with_instances(|instances| instances.end(bytes));
        }
    }
}

/// Says whether the test marks the start of each instance itself.
pub(crate) fn set_marked(is_marked: bool) {
    with_instances(|instances| instances.is_marked = is_marked);
}

/// How the handler of a step found its state, and whether the test marks instances itself. Call
/// it once for each step.
pub(super) fn end_step() -> (Option<State>, bool) {
    with_instances(|instances| (instances.end_step(), instances.is_marked)).unwrap_or_default()
}

fn with_instances<T>(action: impl FnOnce(&mut Instances) -> T) -> Option<T> {
    let run = |cell: &RefCell<Instances>| Some(action(&mut *cell.try_borrow_mut().ok()?));
    trace::is_wanted().then(|| INSTANCES.try_with(run).ok()?)?
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Place {
    type_name: &'static str,
    address: usize,
    length: usize,
}

impl Place {
    #[expect(unsafe_code)]
    fn read(self) -> Option<Vec<u8>> {
        // SAFETY: a reference that is a parameter stays valid until its function returns.
        unsafe { memory::copy(self.address, self.length) }
    }
}

/// A value that a handler has run on.
struct Value {
    place: Place,
    /// Its bytes before the first handler.
    first: Vec<u8>,
    /// Its bytes after the last handler.
    last: Vec<u8>,
    /// The step of the last handler.
    step: usize,
}

#[derive(Default)]
struct Instances {
    /// The latest is last.
    values: Vec<Value>,
    running: Option<Value>,
    /// The hashes of the states that no handler had left, in which an instance may have begun.
    starts: HashSet<u64>,
    /// The first state that was seen of each type.
    origins: HashMap<&'static str, Vec<u8>>,
    /// How many steps the thread has written.
    steps: usize,
    /// The type of the latest handlers, with the first and the last of their steps in a row.
    row: Option<(&'static str, usize, usize)>,
    /// That of the first handler since the last step.
    comparison: Option<State>,
    is_marked: bool,
}

impl Instances {
    fn begin(&mut self, place: Place, bytes: Vec<u8>) {
        let hash = BuildHasherDefault::<DefaultHasher>::new().hash_one((place.type_name, &bytes));
        let row =
            (self.row).filter(|&(name, _, last)| name == place.type_name && last + 1 >= self.steps);
        let since = row.map_or(self.steps, |(_, first, _)| first);
        self.row = Some((place.type_name, since, self.steps));
        let of_type = || {
            let latest_first = self.values.iter().rev();
            latest_first.filter(|value| value.place.type_name == place.type_name)
        };
        let here = of_type().find(|value| value.place == place);
        // A value that was moved or copied is in another place.
        let candidates = || here.into_iter().chain(of_type());
        let steps = |value: &Value| (value.step >= since).then(|| self.steps - value.step);
        let origin = &*self
            .origins
            .entry(place.type_name)
            .or_insert_with(|| bytes.clone());
        let same = candidates().find(|value| value.last == bytes);
        let (comparison, first) = match same {
            Some(value) if !self.starts.contains(&hash) => {
                let continued = match value.is_near_start() {
                    true => State::Near,
                    false => State::Kept,
                };
                (Some(continued(steps(value))), value.first.clone())
            }
            _ => {
                self.starts.insert(hash);
                let shown = candidates().find(|value| value.shows_in(&bytes, origin));
                let comparison = (shown.map(|value| State::Near(steps(value))))
                    .or_else(|| Some(candidates().next()?.compare(place, &bytes)));
                (comparison, bytes.clone())
            }
        };
        self.comparison = self.comparison.or(comparison);
        self.running = Some(Value {
            place,
            first,
            last: bytes,
            step: self.steps,
        });
    }

    fn end(&mut self, last: Vec<u8>) {
        if let Some(value) = self.running.take() {
            self.values.retain(|old| old.place != value.place);
            if self.values.len() == MOST_VALUES {
                self.values.remove(0);
            }
            self.values.push(Value { last, ..value });
        }
    }

    fn end_step(&mut self) -> Option<State> {
        self.steps += 1;
        self.comparison.take()
    }
}

impl Value {
    fn is_near_start(&self) -> bool {
        let words = self.first.chunks(8).zip(self.last.chunks(8));
        words.filter(|(first, last)| first != last).count() <= 1
    }

    /// Whether all that handlers changed is still there, and some of it is not how values begin.
    fn shows_in(&self, now: &[u8], origin: &[u8]) -> bool {
        let bytes = self.first.iter().zip(&self.last).zip(now).zip(origin);
        let mut changed = bytes.filter(|(((first, last), _), _)| first != last);
        changed.clone().all(|(((_, last), now), _)| last == now)
            && changed.any(|((_, now), origin)| now != origin)
    }

    /// Only the bytes that handlers changed tell: the others hold padding, seeds and pointers.
    fn compare(&self, place: Place, now: &[u8]) -> State {
        let bytes = self.first.iter().zip(&self.last).zip(now);
        let mut changed = bytes.filter(|((first, last), _)| first != last);
        if self.last == now {
            State::Alike
        } else if changed.clone().all(|((_, last), now)| last == now) {
            match self.place == place {
                true => State::Edited,
                false => State::Different,
            }
        } else if changed.clone().all(|((_, last), now)| last != now)
            // Not all need be: the inside of a `None` may hold anything.
            && changed.any(|((first, _), now)| first == now)
        {
            State::Reset
        } else {
            State::Different
        }
    }
}

#[cfg(test)]
mod tests {
    use super::State::{Alike, Different, Edited, Kept, Near, Reset};
    use super::*;

    /// Each handler is an address, with the bytes that it finds and those that it leaves.
    fn comparisons(handlers: &[(usize, [u8; 2], [u8; 2])]) -> Vec<State> {
        let mut instances = Instances::default();
        let run = |&(address, before, after): &(usize, [u8; 2], [u8; 2])| {
            let place = Place {
                type_name: "App",
                address,
                length: 2,
            };
            instances.begin(place, before.into());
            let comparison = instances.end_step();
            instances.end(after.into());
            comparison
        };
        handlers.iter().filter_map(run).collect()
    }

    #[test]
    fn a_state_is_followed_through_moves_and_past_other_instances() {
        let handlers = [
            (1, [0, 0], [1, 0]),
            (2, [1, 0], [2, 0]),
            (3, [0, 0], [7, 0]),
            (2, [2, 0], [3, 0]),
        ];
        assert_eq!(
            comparisons(&handlers),
            [Near(Some(1)), Reset, Near(Some(2))]
        );
    }

    #[test]
    fn a_state_that_a_new_instance_could_have_is_not_kept() {
        let first = (1, [0, 0], [1, 0]);
        let after = |before| comparisons(&[first, (1, before, before)])[0];
        assert_eq!(after([0, 9]), Reset);
        assert_eq!(after([1, 9]), Near(Some(1)));
        let idle = (1, [0, 0], [0, 0]);
        assert_eq!(comparisons(&[idle, (1, [0, 9], [0, 9])]), [Edited]);
        assert_eq!(after([5, 0]), Different);
        let undone = [first, (1, [1, 0], [0, 0]), first];
        assert_eq!(comparisons(&undone), [Near(Some(1)), Alike]);
    }

    #[test]
    fn a_step_on_another_type_is_told_from_one_on_another_instance() {
        let mut instances = Instances::default();
        let mut run = |type_name, before, after| {
            let place = Place {
                type_name,
                address: 1,
                length: 16,
            };
            instances.begin(place, vec![before; 16]);
            instances.end(vec![after; 16]);
            instances.end_step()
        };
        assert_eq!(run("App", 0, 1), None);
        assert_eq!(run("App", 1, 2), Some(Kept(Some(1))));
        assert_eq!(run("Toolbar", 2, 3), None);
        assert_eq!(run("App", 2, 3), Some(Kept(None)));
    }
}
