//! Splits a recording where one instance of the application ends and another begins.
//!
//! egui's context marks those places in a test that draws. In one that calls handlers there are two
//! witnesses: the test's source says where a new instance can be made, and the recorder says how
//! each handler found its state.

use std::collections::BTreeSet;

use eventcov_protocol::trace::State;
use serde::{Deserialize, Serialize};

use super::{Assembly, Form, Role, Step, TraceRecording};
use crate::Location;

/// How many instances a test makes, by its source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum InstanceCount {
    /// One.
    One,
    /// It may make several.
    Several {
        /// Where it makes them.
        made_at: Vec<Location>,
        /// Known if each is finished with before the next is made.
        order: Option<Order>,
        /// They may begin in different states.
        #[serde(default)]
        starts_vary: bool,
        /// It draws them all with one egui context.
        shares_context: bool,
    },
}

/// What a test's source does.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Symbol {
    /// It makes an instance.
    New,
    /// It calls `new_recording`.
    Mark,
    /// It calls the handler of this name.
    Handler(String),
    /// It fires an event that the source does not name.
    Event,
}

/// The pairs of symbols that can follow one another directly.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order(pub BTreeSet<(Symbol, Symbol)>);

impl Order {
    fn allows(&self, first: &Symbol, second: &Symbol) -> bool {
        let fits = |written: &Symbol, seen: &Symbol| {
            written == seen || *written == Symbol::Event && matches!(seen, Symbol::Handler(_))
        };
        (self.0.iter()).any(|(a, b)| fits(a, first) && fits(b, second))
    }

    /// Whether `second` can directly follow `first` on one instance, and whether on a new one.
    fn ways(&self, first: &Symbol, second: &Symbol) -> (bool, bool) {
        let across = self.allows(first, &Symbol::New) && self.allows(&Symbol::New, second);
        (self.allows(first, second), across)
    }

    fn names(&self, symbol: &Symbol) -> bool {
        let is_it = |it: &Symbol| it == symbol || *it == Symbol::Event;
        self.0.iter().any(|(a, b)| is_it(a) || is_it(b))
    }
}

/// The recordings of each instance.
#[derive(Debug)]
pub struct Split {
    /// They have the thread and the test of the whole.
    pub recordings: Vec<TraceRecording>,
    /// One of them begins where a new instance is only suspected.
    pub is_doubtful: bool,
}

/// Splits a recording of a written test, unless it is of one instance. `count` is `None` if the
/// source does not tell.
pub fn split_by_instance(
    recording: &TraceRecording,
    count: Option<&InstanceCount>,
    assembly: &Assembly,
) -> Option<Split> {
    let is_drawn = |step: &Step| step.layer.is_some() || step.after.passes > 0;
    let is_drawn = recording.steps.iter().any(is_drawn);
    let order = match count {
        Some(InstanceCount::One) => return None,
        Some(InstanceCount::Several { order, .. }) if !is_drawn => order.as_ref(),
        Some(InstanceCount::Several {
            shares_context: true,
            ..
        }) => None,
        _ if is_drawn => return None,
        _ => None,
    };
    let starts_vary = matches!(
        count,
        Some(InstanceCount::Several {
            starts_vary: true,
            ..
        })
    );
    let events = recording.steps.iter().map(|step| Event {
        symbol: symbol(step, assembly),
        state: step.state.map(|state| match state {
            State::Near(_) if starts_vary => State::Alike,
            State::Near(steps) => State::Kept(steps),
            other => other,
        }),
        marked: step.marked,
    });
    let (chains, is_doubtful) = chains(&Vec::from_iter(events), count.is_some(), order);
    let part = |chain: &Vec<usize>| TraceRecording {
        thread: recording.thread.clone(),
        test: recording.test.clone(),
        finished: recording.finished,
        steps: chain
            .iter()
            .map(|&it| recording.steps[it].clone())
            .collect(),
    };
    (chains.len() > 1).then(|| Split {
        recordings: chains.iter().map(part).collect(),
        is_doubtful,
    })
}

fn symbol(step: &Step, assembly: &Assembly) -> Symbol {
    let declaration = assembly.site(step.event.site).map(|site| &site.declaration);
    let handler = declaration
        .filter(|it| matches!(&it.role, Role::Event(event) if event.form == Form::Handler));
    let name = handler.and_then(|it| it.function.as_deref()?.rsplit("::").next());
    name.map_or(Symbol::Event, |name| Symbol::Handler(name.to_owned()))
}

struct Event {
    symbol: Symbol,
    state: Option<State>,
    marked: bool,
}

/// What an event's instance did last.
enum Link {
    /// The event with this index.
    After(usize),
    Nothing,
    Unknown,
}

/// The indices of each instance's events, and whether any link was unknown.
fn chains(
    events: &[Event],
    expects_several: bool,
    order: Option<&Order>,
) -> (Vec<Vec<usize>>, bool) {
    let mut chains: Vec<Vec<usize>> = Vec::new();
    // The chain of each event, and that chain's length with it.
    let mut places: Vec<(usize, usize)> = Vec::new();
    let mut is_doubtful = false;
    for index in 0..events.len() {
        let link = link(events, index, expects_several, order);
        is_doubtful |= matches!(link, Link::Unknown);
        let chain = match link {
            Link::After(earlier) => match places[earlier] {
                (chain, length) if chains[chain].len() == length => chain,
                // A copy shares the past of its original.
                (chain, length) => {
                    chains.push(chains[chain][..length].to_vec());
                    chains.len() - 1
                }
            },
            Link::Nothing | Link::Unknown => {
                chains.push(Vec::new());
                chains.len() - 1
            }
        };
        chains[chain].push(index);
        places.push((chain, chains[chain].len()));
    }
    (chains, is_doubtful)
}

fn link(events: &[Event], index: usize, expects_several: bool, order: Option<&Order>) -> Link {
    let Some(previous) = index.checked_sub(1) else {
        return Link::Nothing;
    };
    let (before, event) = (&events[previous], &events[index]);
    let order = order.filter(|order| order.names(&before.symbol) && order.names(&event.symbol));
    match order.map(|order| order.ways(&before.symbol, &event.symbol)) {
        Some((true, false)) => return Link::After(previous),
        Some((false, true)) => return Link::Nothing,
        Some((true, true)) => {}
        _ if event.marked => return Link::After(previous),
        _ => {}
    }
    match event.state {
        Some(State::Kept(Some(steps))) if (1..=index).contains(&steps) => {
            Link::After(index - steps)
        }
        // Instances come one at a time, so what came between was of another part of this one.
        Some(State::Kept(None)) if order.is_some() => Link::After(previous),
        Some(State::Reset) if expects_several => Link::Nothing,
        Some(State::Reset | State::Different) => Link::Unknown,
        _ if expects_several => Link::Unknown,
        _ => Link::After(previous),
    }
}
