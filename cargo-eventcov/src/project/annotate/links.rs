//! Says which events open, show and close the containers, from what they do to the state.

use std::collections::{BTreeMap, BTreeSet};

use eventcov_model::annotations::{EventDeclaration, Role};

use super::containers::{Container, Declared};
use super::{Proposal, Proposer, View};
use crate::project::audit::DeclaredScope;
use crate::project::simulation::{ContainerKind, Truth, World};

/// Of several buttons that do just what Escape does, the first of these stands for it.
const DISMISSING: [&str; 4] = ["cancel", "close", "no", "ok"];

/// A container with no more events than this only tells something.
const MESSAGE_BUTTONS: usize = 2;
/// A message that more events than this may bring up is about their failing.
const FEW_OPENERS: usize = 3;

/// How sure an effect is. The surer is the greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Certainty {
    /// The state gets a value of which nothing is known.
    Guess,
    Maybe,
    Always,
}

/// What one site does, by container.
#[derive(Default)]
struct Effects {
    opens: BTreeMap<usize, Certainty>,
    closes: BTreeMap<usize, Certainty>,
    quits: Option<Certainty>,
    /// The containers that it is in, innermost first.
    inside: Vec<usize>,
    /// One of its firings.
    firing: usize,
}

/// The options that a site gets.
#[derive(Default)]
struct Link {
    opens: Option<(usize, Certainty)>,
    closes: Option<(usize, Certainty)>,
    quits: Option<Certainty>,
    dismisses: bool,
}

pub(super) fn propose(view: &View<'_>) -> Vec<Proposal> {
    let mut effects = effects(view);
    drop_guesses(&mut effects);
    let unprompted = unprompted(view, &effects);
    // A page stays, since it tells that an event has several outcomes.
    let is_message = |it: &usize| {
        unprompted.contains(it)
            && view.containers().all[*it].kind(view.frame) != ContainerKind::Page
    };
    effects.values_mut().for_each(|it| {
        it.opens
            .retain(|it, certainty| *certainty == Certainty::Always || !is_message(it))
    });
    let mut links = BTreeMap::from_iter(
        effects
            .iter()
            .map(|(&site, it)| (site, link(view, site, it, &effects))),
    );
    mark_dismissals(view, &effects, &mut links);

    let mut proposals = Vec::from_iter(
        links
            .iter()
            .filter_map(|(&site, link)| event(view, site, link)),
    );
    for (index, container) in view.containers().all.iter().enumerate() {
        let is_opened = links
            .values()
            .any(|link| link.opens.is_some_and(|it| it.0 == index));
        proposals.extend(declaration(
            view,
            container,
            is_opened,
            unprompted.contains(&index),
            &effects,
            index,
        ));
    }
    proposals
}

fn effects(view: &View<'_>) -> BTreeMap<usize, Effects> {
    let (mut all, mut counts) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, usize>::new());
    for (index, firing) in view.frame.firings.iter().enumerate() {
        let count = counts.entry(firing.site).or_default();
        *count += 1;
        if view.reading.sites[firing.site].takes_input() && *count <= 32 {
            all.entry(firing.site)
                .or_default()
                .extend(effects_of(view, index));
        }
    }
    let joined = all.into_iter().filter_map(|(site, firings)| {
        Some((
            site,
            firings
                .into_iter()
                .reduce(|one, other| join(view, one, other))?,
        ))
    });
    joined.collect()
}

fn effects_of(view: &View<'_>, firing: usize) -> Option<Effects> {
    let (frame, containers) = (view.frame, view.containers());
    let mut world = World::firing(frame, firing)?;
    containers.close_others(frame, &mut world);
    let inside = containers.holding(frame, firing);
    let mut effects = Effects {
        firing,
        ..Effects::default()
    };
    let mut unsure = Vec::new();
    let certainty = |truth: Truth, is_always: bool| match truth {
        _ if is_always => Certainty::Always,
        Truth { is_guess: true, .. } => Certainty::Guess,
        _ => Certainty::Maybe,
    };
    for (index, container) in containers
        .all
        .iter()
        .enumerate()
        .filter(|it| it.1.declared.is_some())
    {
        if inside.contains(&index) {
            let needed = container.keys.iter().chain(&container.conditions);
            let held = Vec::from_iter(needed.filter(|fact| world.before(fact).holds()));
            let ended = held.iter().map(|fact| world.after(fact));
            let ended = ended.filter(|it| it.may_fail && it.is_caused && !it.is_guess);
            let closes = ended.map(|truth| certainty(truth, !truth.may_hold)).max();
            effects.closes.extend(closes.map(|it| (index, it)));
            let is_window = !container.is_dialog && container.kind(frame) != ContainerKind::Page;
            unsure.extend((is_window && closes == Some(Certainty::Maybe)).then_some((index, held)));
        } else if !container.keys.iter().any(|key| world.before(key).holds()) {
            let shown = container.keys.iter().map(|key| world.after(key));
            let is_page = container.kind(frame) == ContainerKind::Page;
            let shown = shown.filter(|it| it.may_hold && it.is_caused && !(is_page && it.is_guess));
            let opens = shown.map(|truth| certainty(truth, truth.holds())).max();
            effects.opens.extend(opens.map(|it| (index, it)));
        }
    }
    let quits = frame.quits.iter().filter_map(|&path| world.leads_to(path));
    effects.quits = quits.map(|truth| certainty(truth, truth.holds())).max();
    // `closes_window` takes no `maybe`, so it says what happens when nothing fails.
    world.succeed();
    for (index, held) in unsure {
        if held.into_iter().any(|fact| !world.after(fact).may_hold) {
            effects.closes.insert(index, Certainty::Always);
        }
    }
    Some(Effects { inside, ..effects })
}

/// What only some firings of a site do, it does maybe. A part closes whichever container it is in.
fn join(view: &View<'_>, mut one: Effects, mut other: Effects) -> Effects {
    if let (Some(&own), Some(theirs)) = (one.inside.first(), other.inside.first())
        && view.containers().all[own].is_dialog == view.containers().all[*theirs].is_dialog
        && let Some(certainty) = other.closes.remove(theirs)
    {
        other.closes.insert(own, certainty);
    }
    let both = |a: Option<Certainty>, b: Option<Certainty>| match a == b {
        true => a,
        false => a.max(b).min(Some(Certainty::Maybe)),
    };
    for (own, theirs) in [
        (&mut one.opens, other.opens),
        (&mut one.closes, other.closes),
    ] {
        for container in BTreeSet::from_iter(own.keys().chain(theirs.keys()).copied()) {
            let certainty = both(
                own.get(&container).copied(),
                theirs.get(&container).copied(),
            );
            own.extend(certainty.map(|it| (container, it)));
        }
    }
    Effects {
        quits: both(one.quits, other.quits),
        ..one
    }
}

/// A guess stands only where nothing surer opens the container.
fn drop_guesses(effects: &mut BTreeMap<usize, Effects>) {
    let opened = effects.values().flat_map(|it| &it.opens);
    let known = BTreeSet::from_iter(opened.filter(|it| *it.1 > Certainty::Guess).map(|it| *it.0));
    for effects in effects.values_mut() {
        effects
            .opens
            .retain(|container, it| *it > Certainty::Guess || !known.contains(container));
    }
}

/// The containers that come up with no event, or as one outcome of many: messages of errors, mostly.
fn unprompted(view: &View<'_>, effects: &BTreeMap<usize, Effects>) -> BTreeSet<usize> {
    let (all, mut restless) = (&view.containers().all, World::restless(view.frame));
    view.containers().close_others(view.frame, &mut restless);
    let is_unprompted = |&index: &usize| {
        let (container, role) = (
            &all[index],
            all[index].declared.as_ref().and_then(|it| it.site),
        );
        match role.map(|site| view.reading.sites[site].role()) {
            Some(
                Role::Component { unprompted: true }
                | Role::Window {
                    unprompted: true, ..
                },
            ) => return true,
            Some(_)
                if container.kind(view.frame) != ContainerKind::Page
                    && !is_declared_opened(view, container) => {}
            _ => return false,
        }
        let openers = effects.values().filter(|it| it.opens.contains_key(&index));
        let (sure, unsure): (Vec<_>, Vec<_>) =
            openers.partition(|it| it.opens[&index] == Certainty::Always);
        // An event can be declared to open one dialog only, and not to close its own as well.
        let is_taken = |it: &&Effects| {
            it.opens
                .keys()
                .any(|&other| other != index && all[other].is_dialog)
                || it
                    .closes
                    .iter()
                    .any(|(&own, &it)| all[own].is_dialog && it == Certainty::Always)
        };
        let held = effects.iter().filter(|it| it.1.inside.contains(&index));
        let buttons = Vec::from_iter(held.filter(|it| view.reading.sites[*it.0].event().is_some()));
        let is_message = buttons.len() <= MESSAGE_BUTTONS;
        // The answers to a question differ in what they change.
        let is_question = || {
            let worlds = buttons
                .iter()
                .filter_map(|it| World::firing(view.frame, it.1.firing));
            let written = worlds.map(|mut it| BTreeSet::from_iter(it.written()));
            BTreeSet::from_iter(written.filter(|it| !it.is_empty())).len() > 1
        };
        let comes_alone = container
            .keys
            .iter()
            .any(|key| restless.after(key).may_hold);
        let is_at_start = container.is_dialog
            && !container.keys.is_empty()
            && container.shows_at_start(view.frame);
        is_message && unsure.len() > FEW_OPENERS && !is_question()
            || sure.is_empty()
                && (comes_alone && (is_message || unsure.is_empty())
                    || container.is_dialog && unsure.iter().any(is_taken)
                    || is_at_start && unsure.is_empty())
    };
    (0..all.len()).filter(is_unprompted).collect()
}

/// An event has one way out of where it is, and one way in somewhere else.
fn link(
    view: &View<'_>,
    site: usize,
    effects: &Effects,
    all_effects: &BTreeMap<usize, Effects>,
) -> Link {
    let (all, place) = (&view.containers().all, view.reading.sites[site].place());
    let dialog = effects.inside.iter().copied().find(|&it| all[it].is_dialog);
    let closed = |container: usize| Some((container, *effects.closes.get(&container)?));
    let openers = |container: usize| {
        all_effects
            .values()
            .filter(|it| it.opens.contains_key(&container))
            .count()
    };
    let depth = |container: usize| {
        view.containers()
            .around(view.frame, Some(all[container].showing))
            .len()
    };
    let best = |is_dialog: bool| {
        let is_in_reach = |container: usize| {
            let around = view
                .containers()
                .around(view.frame, Some(all[container].showing));
            let own = around.iter().copied().find(|&it| all[it].is_dialog);
            let is_nested = around[1..]
                .iter()
                .any(|it| !effects.inside.contains(it) && effects.opens.contains_key(it));
            is_dialog || own == dialog && !is_nested && !is_one_of_several(view, effects, container)
        };
        let opened = effects
            .opens
            .iter()
            .filter(|it| all[*it.0].is_dialog == is_dialog && is_in_reach(*it.0));
        opened
            .map(|(&it, &certainty)| (it, certainty))
            .max_by_key(|&(it, certainty)| (certainty, std::cmp::Reverse((depth(it), openers(it)))))
    };
    let closes = dialog
        .and_then(closed)
        .filter(|_| place.component.as_deref() != Some("Main"));
    let opens = best(true).filter(|opens| closes.is_none_or(|closes| opens.1 >= closes.1));
    if opens.is_some() || closes.is_some() {
        // A dialog that is opened surely and replaces this one only sometimes is opened over it.
        let closes = closes.filter(|closes| opens.is_none_or(|opens| opens.1 == closes.1));
        return Link {
            opens,
            closes,
            ..Link::default()
        };
    }
    if effects.quits.is_some() && dialog.is_none() {
        return Link {
            quits: effects.quits,
            ..Link::default()
        };
    }
    let mut windows = effects
        .inside
        .iter()
        .copied()
        .take_while(|&it| !all[it].is_dialog)
        .filter_map(closed);
    Link {
        opens: best(false),
        closes: windows.find(|it| it.1 == Certainty::Always),
        ..Link::default()
    }
}

/// Whether an event may as well show another page in place of this one, which `shows` cannot say.
fn is_one_of_several(view: &View<'_>, effects: &Effects, page: usize) -> bool {
    let all = &view.containers().all;
    let is_rival = |other: &Container| {
        let mut keys = other.keys.iter();
        keys.any(|key| all[page].keys.iter().any(|own| own.is_rival(key)))
    };
    all[page].kind(view.frame) == ContainerKind::Page
        && effects
            .opens
            .keys()
            .any(|&other| other != page && is_rival(&all[other]))
}

/// The button that does just what Escape or the title bar does stands for them.
fn mark_dismissals(
    view: &View<'_>,
    effects: &BTreeMap<usize, Effects>,
    links: &mut BTreeMap<usize, Link>,
) {
    let sites = &view.reading.sites;
    let deeds = |site: usize| {
        World::firing(view.frame, effects[&site].firing).map(|mut world| {
            view.containers().close_others(view.frame, &mut world);
            world.deeds()
        })
    };
    let mut done = BTreeSet::new();
    for (&dismissal, of_dismissal) in effects
        .iter()
        .filter(|it| matches!(sites[*it.0].role(), Role::Dismiss))
    {
        let own = Vec::from_iter(
            effects
                .iter()
                .filter(|it| it.1.inside.first() == of_dismissal.inside.first()),
        );
        let events = own
            .iter()
            .filter_map(|it| Some((*it.0, sites[*it.0].event()?)));
        let Some(&container) = of_dismissal.inside.first().filter(|&&it| done.insert(it)) else {
            continue;
        };
        if events.clone().any(|(_, event)| event.dismiss) {
            continue;
        }
        let wanted = deeds(dismissal);
        let is_same = |(site, event): &(usize, &EventDeclaration)| {
            let link = &links[site];
            link.opens.is_none()
                && link.closes == Some((container, Certainty::Always))
                && event.each.is_empty()
                && sites[*site].place().within == sites[dismissal].place().within
                && deeds(*site) == wanted
        };
        let rank = |event: &EventDeclaration| {
            (
                event.shortcut.is_some(),
                DISMISSING
                    .iter()
                    .position(|it| event.name.ends_with(it))
                    .unwrap_or(DISMISSING.len()),
            )
        };
        if let Some((site, _)) = events.filter(is_same).min_by_key(|(_, event)| rank(event)) {
            links.entry(site).or_default().dismisses = true;
        }
    }
}

fn event(view: &View<'_>, site: usize, link: &Link) -> Option<Proposal> {
    let (read, all) = (&view.reading.sites[site], &view.containers().all);
    let event = read.event()?;
    if event.opens.is_some()
        || event.shows.is_some()
        || event.closes()
        || event.opens_menu
        || event.header
        || event.dismiss
    {
        return None;
    }
    let scope = |container: usize| all[container].declared.as_ref().map(|it| &it.scope);
    let is_new = !view.before.components.contains(&read.function?);
    let is_wanted = |container: usize, is_linked: bool| {
        is_new
            || !is_linked
            || scope(container).is_some_and(|it| !view.before.containers.contains(it.name()))
    };
    let opens = link
        .opens
        .filter(|it| is_wanted(it.0, is_declared_opened(view, &all[it.0])));
    let closes = link
        .closes
        .filter(|it| is_wanted(it.0, is_declared_closed(view, &all[it.0])));
    let (mut options, mut why) = (Vec::new(), Vec::new());
    let mut is_maybe = false;
    if let Some((container, certainty)) = opens {
        let (target, own) = (
            scope(container)?,
            DeclaredScope::of(read.place().clone(), false),
        );
        options.push(match all[container].is_dialog {
            true => format!("opens = {:?}", target.name()),
            false if target.is_of_same_holder(&own) => {
                format!("shows = {:?}", target.path().join("."))
            }
            false => return None,
        });
        is_maybe |= all[container].is_dialog && certainty < Certainty::Always;
        why.push(format!(
            "{} {}",
            verb("set", certainty),
            state(view, &all[container])
        ));
    }
    if let Some((container, certainty)) = closes {
        options.push(
            if all[container].is_dialog {
                "closes_dialog"
            } else {
                "closes_window"
            }
            .to_owned(),
        );
        options.extend(link.dismisses.then(|| "dismiss".to_owned()));
        is_maybe |= certainty < Certainty::Always;
        why.push(format!(
            "{} {}",
            verb("clear", certainty),
            state(view, &all[container])
        ));
    }
    if let Some(certainty) = link.quits.filter(|_| is_new) {
        options.push("quits".to_owned());
        is_maybe |= certainty < Certainty::Always;
        why.push(format!("{} the application", verb("end", certainty)));
    }
    options.first()?;
    options.extend(is_maybe.then(|| "maybe".to_owned()));
    Proposer::one(view.reading, |it| {
        it.event(site, options, &format!("it {}", why.join(", and ")))
    })
}

fn verb(verb: &str, certainty: Certainty) -> String {
    match certainty {
        Certainty::Always => format!("{verb}s"),
        _ => format!("may {verb}"),
    }
}

/// "`dialog`, which shows `About`".
fn state(view: &View<'_>, container: &Container) -> String {
    let field = container.keys.first().and_then(|key| key.field(view.frame));
    let field = field.map_or("the state", |field| view.frame.program.field_name(field));
    let name = container.declared.as_ref().map_or("", |it| it.scope.name());
    format!("`{field}`, which shows `{name}`")
}

fn events<'a>(view: &View<'a>) -> impl Iterator<Item = (DeclaredScope, &'a EventDeclaration)> {
    let sites = view.reading.sites.iter();
    sites.filter_map(|site| {
        Some((
            DeclaredScope::of(site.place().clone(), false),
            site.event()?,
        ))
    })
}

fn is_declared_opened(view: &View<'_>, container: &Container) -> bool {
    let name = container.declared.as_ref().map(|it| it.scope.name());
    let mut opened = events(view).filter_map(|(_, it)| it.opens.as_deref().or(it.shows.as_deref()));
    opened.any(|path| path.rsplit('.').next() == name)
}

fn is_declared_closed(view: &View<'_>, container: &Container) -> bool {
    let holds = |scope: &DeclaredScope| {
        container
            .declared
            .as_ref()
            .is_some_and(|it| it.scope.holds(scope))
    };
    events(view).any(|(scope, event)| event.closes() && holds(&scope))
}

/// `unprompted` and `open_at_start`.
fn declaration(
    view: &View<'_>,
    container: &Container,
    is_opened: bool,
    is_unprompted: bool,
    effects: &BTreeMap<usize, Effects>,
    index: usize,
) -> Option<Proposal> {
    let Declared {
        scope,
        site: Some(site),
    } = container.declared.as_ref()?
    else {
        return None;
    };
    let is_new = !view.before.containers.contains(scope.name());
    let is_shown = is_opened || is_declared_opened(view, container);
    let is_unshown_page = container.kind(view.frame) == ContainerKind::Page && !is_shown;
    // What shows the window around a tab may choose the tab too.
    let around = view
        .containers()
        .around(view.frame, Some(container.showing));
    let comes_along = is_unshown_page
        && effects.values().any(|it| {
            it.opens.contains_key(&index)
                && around[1..].iter().any(|outer| it.opens.contains_key(outer))
                && !is_one_of_several(view, it, index)
        });
    let (option, why) = match view.reading.sites[*site].role() {
        Role::Component { unprompted: false }
        | Role::Window {
            unprompted: false, ..
        } if is_unprompted => ("unprompted", "it comes up with no event, or when one fails"),
        Role::Window {
            open_at_start: false,
            ..
        } if (is_new || !is_shown) && (container.shows_at_start(view.frame) || comes_along) => {
            match container.keys.is_empty() {
                true => ("open_at_start", "nothing hides it"),
                false => ("open_at_start", "the state that it begins with shows it"),
            }
        }
        Role::Window {
            open_at_start: false,
            unprompted: false,
            ..
        } if is_new && is_unshown_page => ("unprompted", "what chooses it may lead elsewhere too"),
        _ => return None,
    };
    let is_declared = |other: &crate::project::source::ReadSite<'_>| matches!(other.role(), Role::Window { name, open_at_start: true, .. } if name == scope.name());
    if view.reading.sites.iter().any(is_declared) {
        return None;
    }
    Proposer::one(view.reading, |it| it.declaration(*site, [option], why))
}
