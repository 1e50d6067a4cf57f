//! One input is one event: finds the input behind each firing, and the firing that deserves it.

use eventcov_protocol::Chord;

use super::fired::Fired;
use super::inputs::{Act, Input, Inputs, Pointer, Stray};
use super::site::{Cause, Firing, Meaning};
use super::snapshot::Modifiers;
use crate::driver::Widget;

/// How exactly a site asks for an input. The highest is credited with it.
mod rank {
    /// `should_close()` is also true when a button inside the dialog closed it.
    pub(super) const DISMISSAL: u8 = 1;
    /// The control belongs to a statement, in which no site of its own fired.
    pub(super) const STATEMENT: u8 = 2;
    /// It fired after the input, and nothing more is known.
    pub(super) const UNKNOWN: u8 = 3;
    pub(super) const ANY_TEXT: u8 = 4;
    /// The widget had the focus, and so the key.
    pub(super) const FOCUSED: u8 = 5;
    /// It reads this kind of input, such as a key that its code does not spell out.
    pub(super) const KIND: u8 = 6;
    pub(super) const HELD_KEY: u8 = 7;
    /// It names the key. Each modifier that it names adds one.
    pub(super) const KEY: u8 = 8;
    /// The pointer changed or dragged the widget.
    pub(super) const DRAGGED: u8 = 12;
    /// The widget was clicked, or it names both the widget and the key.
    pub(super) const EXACT: u8 = 13;
}

/// What the pass showed of its widgets.
pub(super) trait Screen {
    /// Whether the control is the widget or a part of it, such as a slider's number.
    fn is_part_of(&self, control: u64, widget: &Widget) -> bool;
    /// The widget that had the focus when the pass ended.
    fn focused(&self) -> Option<u64>;
}

/// The firings that count, in the order of their inputs.
#[derive(Default)]
pub(super) struct Credited {
    pub(super) firings: Vec<Fired>,
    /// The handlers that reacted to an input whose event has been written already.
    pub(super) late: Vec<Fired>,
}

/// An input that may have caused a firing.
#[derive(Clone, Copy)]
struct Claim {
    input: usize,
    rank: u8,
}

/// Drops the firings that no input caused, and of those that share one, all but the most specific.
pub(super) fn credit(firings: Vec<Fired>, inputs: &mut Inputs, screen: &dyn Screen) -> Credited {
    let (events, silent): (Vec<_>, Vec<_>) =
        (firings.into_iter()).partition(|it| it.site.meaning == Meaning::Event);
    for fired in silent {
        note_stray(&fired, &mut inputs.list, screen);
    }
    let with_claims = |fired| (claims(&fired, &inputs.list, screen), fired);
    let mut events = Vec::from_iter(events.into_iter().map(with_claims));
    events.sort_by_key(|(claims, _)| std::cmp::Reverse(claims.first().map_or(0, |best| best.rank)));

    let mut credited = Credited::default();
    for (claims, fired) in events {
        match as_side_effect(fired.clone(), &claims, inputs, screen) {
            Some(fired) => credited.add_side_effect(fired),
            None => credited.add(fired, &claims, &mut inputs.list),
        }
    }
    // Focus moves when the pointer goes down, before anything that the same click does.
    let order = |fired: &Fired| {
        (
            fired.input.unwrap_or(usize::MAX),
            !fired.is_side_effect,
            fired.position,
        )
    };
    credited.firings.sort_by_key(order);
    credited
}

/// Whether any input so far could have caused the firing.
pub(super) fn has_cause(fired: &Fired, inputs: &Inputs, screen: &dyn Screen) -> bool {
    fired.cause == Cause::Call || !claims(fired, &inputs.list, screen).is_empty()
}

impl Credited {
    fn add(&mut self, mut fired: Fired, claims: &[Claim], inputs: &mut [Input]) {
        let is_free = |claim: &&Claim| inputs[claim.input].credited.is_none();
        let Some(&claim) = claims.iter().find(is_free).or(claims.first()) else {
            // A held key or a drag goes on without news.
            if fired.cause == Cause::Call || fired.continues {
                self.firings.push(fired);
            }
            return;
        };
        let input = &mut inputs[claim.input];
        let is_again = input.fired.contains(&fired.site.key);
        input.fired.push(fired.site.key);
        fired.input = Some(claim.input);

        let rival =
            (self.firings.iter_mut()).find(|it| it.input == fired.input && !it.is_side_effect);
        match (input.credited, rival) {
            (_, Some(rival)) => rival.take_over(fired, claim.rank > rank::STATEMENT),
            (Some(_), None) if fired.continues => self.firings.push(fired),
            (Some(_), None) if fired.cause == Cause::Call => self.late.push(fired),
            (Some(earlier), None) if is_again || earlier >= claim.rank || input.age > 0 => {}
            (earlier, None) => {
                // What fired when the button went down gives way to the click.
                fired.outranks_last = earlier.is_some();
                input.credited = Some(claim.rank);
                if let Some(Stray::Forwarded(site)) = input.stray
                    && claim.rank <= rank::UNKNOWN
                {
                    fired.through.push(site);
                }
                self.firings.push(fired);
            }
        }
    }

    fn add_side_effect(&mut self, fired: Fired) {
        if !self.firings.iter().any(|other| other.is_same_read(&fired)) {
            self.firings.push(fired);
        }
    }
}

/// A move of the focus, and a menu that opens under the pointer, are events beside that of the input.
fn as_side_effect(
    mut fired: Fired,
    claims: &[Claim],
    inputs: &Inputs,
    screen: &dyn Screen,
) -> Option<Fired> {
    let recent = || (inputs.list.iter().enumerate()).filter(|(_, input)| input.is_recent());
    let widget = fired.widget.or(fired.beside);
    let is_at_widget = |id: Option<u64>| {
        id.zip(widget)
            .is_some_and(|(id, it)| screen.is_part_of(id, &it))
    };
    let moves_focus = |input: &Input| match &input.act {
        Act::Pointer(_) | Act::FocusRequest | Act::Request => {
            fired.cause != Cause::Focus || is_at_widget(input.target)
        }
        Act::KeyPress { key, .. } => {
            fired.cause != Cause::Focus || key == "Tab" || key.starts_with("Arrow")
        }
        _ => false,
    };
    let is_committed_on_leaving = fired.firing == Firing::Run
        && claims.is_empty()
        && is_at_widget(fired.focused_before)
        && !is_at_widget(screen.focused());
    let input = if fired.is_hover {
        inputs.is_active().then_some(None)?
    } else if fired.firing == Firing::Focus || is_committed_on_leaving {
        let moves = recent().filter(|(_, input)| moves_focus(input));
        Some(moves.min_by_key(|(_, input)| input.age)?.0)
    } else {
        return None;
    };
    (fired.input, fired.is_side_effect) = (input, true);
    Some(fired)
}

fn note_stray(fired: &Fired, inputs: &mut [Input], screen: &dyn Screen) {
    let claims = claims(fired, inputs, screen);
    let is_free = |claim: &&Claim| inputs[claim.input].stray.is_none();
    let Some(claim) = claims.iter().find(is_free).or(claims.first()) else {
        return;
    };
    inputs[claim.input].is_in_popup = fired.widget.is_some_and(|it| it.foreground);
    inputs[claim.input].stray = Some(match fired.site.meaning {
        Meaning::Forwards => Stray::Forwarded(fired.site.key),
        _ => Stray::Lost,
    });
}

/// The inputs that may have caused a firing, best first.
fn claims(fired: &Fired, inputs: &[Input], screen: &dyn Screen) -> Vec<Claim> {
    if let Some(input) = fired.input {
        let rank = rank::STATEMENT;
        return vec![Claim { input, rank }];
    }
    if fired.is_hover || fired.firing == Firing::Held && fired.continues {
        return Vec::new();
    }
    let mut claims = Vec::from_iter(inputs.iter().enumerate().filter_map(|(index, input)| {
        let rank = rank_of(fired, input, screen).filter(|_| is_in_time(fired, input))?;
        let is_second_half = matches!(&input.act, Act::KeyRelease { key, .. } if inputs.iter().any(|press| {
            matches!(&press.act, Act::KeyPress { key: pressed, .. } if pressed == key)
                && press.fired.contains(&fired.site.key)
        }));
        (!is_second_half).then_some(Claim { input: index, rank })
    }));
    // Letting go is a cause only for a site that asks for it, or that has no other. The same goes
    // for the inputs of earlier frames, and for those that the site is not known to read.
    let doubt = |claim: &Claim| {
        let input = &inputs[claim.input];
        let is_asked = matches!(fired.cause, Cause::KeyRelease | Cause::Drop);
        let is_release = input.is_release() && !is_asked;
        match fired.cause {
            Cause::Call => (
                false,
                is_release,
                input.age > 0 && !input.is_awaiting_event(),
            ),
            _ => (claim.rank <= rank::UNKNOWN, input.age > 0, is_release),
        }
    };
    let least = claims.iter().map(doubt).min();
    claims.retain(|claim| Some(doubt(claim)) == least);
    // Of equal inputs, one that went to a control without an event is the likelier cause.
    claims.sort_by_key(|claim| {
        (
            std::cmp::Reverse(claim.rank),
            inputs[claim.input].stray.is_none(),
        )
    });
    claims
}

fn is_in_time(fired: &Fired, input: &Input) -> bool {
    let is_held_for_it = match input.act {
        Act::Pointer(_) => fired.widget.or(fired.beside).is_some(),
        _ => fired.firing == Firing::Held,
    };
    input.is_recent()
        || input.is_held && is_held_for_it
        || input.is_awaiting_event() && fired.cause == Cause::Call
}

fn rank_of(fired: &Fired, input: &Input, screen: &dyn Screen) -> Option<u8> {
    if fired.cause.is_one_kind() {
        // The shortcut of a site that reads text is the text that it waits for.
        let bonus = u8::from(!fired.site.shortcut.is_empty());
        return rank_by_kind(fired.cause, &input.act).map(|rank| rank + bonus);
    }
    let by_key = rank_by_key(fired, &input.act).filter(|_| fired.widget.is_none());
    let widget = fired.widget.or(fired.beside);
    let by_widget = widget.and_then(|widget| rank_by_widget(fired, &widget, input, screen));
    let known = by_key.max(by_widget);
    match (fired.firing, fired.cause) {
        (Firing::Dismiss, _) => Some(rank::DISMISSAL),
        // egui reports a change whenever it clamps or rounds a value.
        (Firing::Run, _) if widget.is_some() => known,
        (_, Cause::Key | Cause::KeyRelease) if widget.is_none() => known,
        _ if input.act == Act::FocusRequest => known,
        _ => known.or(Some(rank::UNKNOWN)),
    }
}

fn rank_by_kind(cause: Cause, act: &Act) -> Option<u8> {
    match (cause, act) {
        (Cause::Text, Act::Text | Act::KeyPress { types: true, .. }) => Some(rank::ANY_TEXT),
        (Cause::Copy, Act::Copy)
        | (Cause::Cut, Act::Cut)
        | (Cause::Paste, Act::Paste)
        | (Cause::Zoom, Act::Zoom)
        | (Cause::Wheel, Act::Wheel)
        | (Cause::DropFiles, Act::DropFiles)
        | (Cause::Drop, Act::Drop) => Some(rank::KIND),
        // With Ctrl held, the raw wheel still turns.
        (Cause::Wheel, Act::Zoom) => Some(rank::UNKNOWN),
        _ => None,
    }
}

fn rank_by_key(fired: &Fired, act: &Act) -> Option<u8> {
    let (key, modifiers) = match act {
        Act::KeyPress { .. } if fired.cause == Cause::KeyRelease => return None,
        Act::KeyPress { key, modifiers, .. } | Act::KeyRelease { key, modifiers } => {
            (key, modifiers)
        }
        _ => return None,
    };
    let reads_keys = matches!(fired.cause, Cause::Key | Cause::KeyRelease);
    match named_modifiers(fired.site.shortcut, key, *modifiers) {
        Some(_) if fired.cause == Cause::LostFocus => Some(rank::EXACT),
        Some(_) if fired.firing == Firing::Held => Some(rank::HELD_KEY),
        Some(count) => Some(rank::KEY + count),
        None if fired.site.shortcut.is_empty() => reads_keys.then_some(rank::KIND),
        // A site has one shortcut, and may read several keys.
        None => reads_keys.then_some(rank::UNKNOWN),
    }
}

/// The number of modifiers that a shortcut names, if it is this key and they are all down.
fn named_modifiers(shortcut: &str, key: &str, down: Modifiers) -> Option<u8> {
    let Chord {
        modifiers,
        key: named,
    } = Chord::parse(shortcut);
    let is_same = named.eq_ignore_ascii_case(key) || Some(named) == key.strip_prefix("Num");
    let all = [
        (modifiers.ctrl, down.ctrl),
        (modifiers.alt, down.alt),
        (modifiers.shift, down.shift),
    ];
    let mut wanted = all.into_iter().filter(|(is_named, _)| *is_named);
    wanted.try_fold(is_same.then_some(0)?, |count, (_, is_down)| {
        is_down.then_some(count + 1)
    })
}

fn rank_by_widget(
    fired: &Fired,
    widget: &Widget,
    input: &Input,
    screen: &dyn Screen,
) -> Option<u8> {
    let is_own = |id: Option<u64>| id.is_some_and(|id| screen.is_part_of(id, widget));
    let is_run = fired.firing == Firing::Run;
    // The focus may have come to the widget in the same pass as the keys.
    let has_focus = || is_own(input.target) || input.age == 0 && is_own(screen.focused());
    match &input.act {
        Act::Pointer(Pointer::Click) if !is_run => is_own(input.target).then_some(rank::EXACT),
        Act::Request => is_own(input.target).then_some(rank::EXACT),
        Act::Pointer(_) => is_own(input.target).then_some(rank::DRAGGED),
        Act::KeyPress { key, .. } if is_run || key == "Enter" || key == "Space" => {
            has_focus().then_some(rank::FOCUSED)
        }
        Act::Text | Act::Cut | Act::Paste if is_run => has_focus().then_some(rank::FOCUSED),
        Act::Wheel | Act::Zoom | Act::Drop | Act::DropFiles if is_run => {
            is_own(input.target).then_some(rank::UNKNOWN)
        }
        _ => None,
    }
}
