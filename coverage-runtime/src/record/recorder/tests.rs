//! The recorder's rules, on passes that are written out by hand.

use std::any::Any;
use std::cell::RefCell;

use super::Recorder;
use crate::driver::Widget;
use crate::record::site::{Cause, Firing, Meaning, Site};
use crate::record::snapshot::{
    LastControl, Modifiers, Node, PassEnd, PassId, PassStart, Placed, RawEvent, View,
};

const fn site(key: u64, firing: Firing, cause: Cause, shortcut: &'static str) -> Site {
    Site {
        compiled: true,
        key,
        narrows: None,
        meaning: Meaning::Event,
        firing,
        cause,
        shortcut,
        each: &[],
        may_draw: false,
        declaration: "",
    }
}

static BUTTON: Site = site(1, Firing::Once, Cause::Any, "");
static VALUE: Site = site(2, Firing::Run, Cause::Any, "");
static TAB: Site = site(3, Firing::Once, Cause::Key, "Tab");
static CTRL_TAB: Site = site(4, Firing::Once, Cause::Key, "Ctrl+Tab");
static HANDLER: Site = site(5, Firing::Once, Cause::Call, "");
static LEFT: Site = site(6, Firing::Focus, Cause::LostFocus, "");
static PRESSED: Site = site(7, Firing::Once, Cause::Any, "");
static HELD: Site = site(8, Firing::Held, Cause::Key, "Tab");

/// The widget of a site has that site's key for its id, and a row to itself.
fn widget(site: &Site) -> Widget {
    let top = 20.0 * site.key as f32;
    Widget {
        id: site.key,
        layer: 0,
        foreground: false,
        rect: [0.0, top, 100.0, top + 18.0],
        enabled: true,
    }
}

struct Fake(RefCell<PassStart>);

impl View for Fake {
    fn context(&self) -> &dyn Any {
        &()
    }

    fn start(&self) -> PassStart {
        self.0.take()
    }

    fn end(&self) -> PassEnd {
        let control = |site| Placed {
            widget: widget(site),
            in_view: [0.0; 4],
            index: 0,
            clicks: true,
            drags: false,
            focusable: true,
            moves_layer: false,
        };
        let controls = [&BUTTON, &VALUE, &LEFT].map(control).into();
        PassEnd {
            controls,
            ..PassEnd::default()
        }
    }

    fn last_controls(&self, _: &mut usize, _: &mut dyn FnMut(LastControl)) {}

    fn title_bars(&self) -> Vec<Widget> {
        Vec::new()
    }

    fn node(&self, _: &Placed) -> Option<Node> {
        None
    }
}

/// The keys of the sites that are credited, given each pass's input and the sites that fire in it.
fn events<const N: usize>(passes: [(PassStart, &[&'static Site]); N]) -> Vec<u64> {
    let mut recorder = Recorder::default();
    recorder.watch();
    for ((start, fired), number) in passes.into_iter().zip(0..) {
        let id = PassId {
            number,
            time: number,
            ..PassId::default()
        };
        recorder.begin_pass(Box::new(Fake(start.into())), 0, id, true);
        let has_widget = [&BUTTON, &VALUE, &LEFT];
        has_widget
            .iter()
            .for_each(|site| recorder.draw(site, widget(site)));
        for &site in fired {
            if site.cause == Cause::Call {
                let entry = recorder.enter(site);
                recorder.leave(entry);
            } else {
                let own = has_widget.iter().find(|it| it.key == site.key);
                recorder.fire(site, own.map(|site| widget(site)));
            }
        }
        recorder.end_pass(id);
    }
    let mut keys = Vec::new();
    for performed in recorder.take_performed() {
        keys.truncate(keys.len() - usize::from(performed.replaces));
        keys.push(performed.event.site);
    }
    keys
}

fn idle() -> PassStart {
    PassStart::default()
}

fn pointer(on: &Site, presses: &[bool]) -> PassStart {
    PassStart {
        events: presses
            .iter()
            .map(|&pressed| RawEvent::PointerButton { pressed })
            .collect(),
        under_pointer: Some(on.key),
        clicked: presses.contains(&false).then_some(on.key),
        ..idle()
    }
}

fn click(on: &Site) -> PassStart {
    pointer(on, &[true, false])
}

fn tabs(with_ctrl: &[bool]) -> PassStart {
    let press = |&ctrl| RawEvent::Key {
        key: "Tab".to_owned(),
        pressed: true,
        modifiers: Modifiers {
            ctrl,
            ..Modifiers::default()
        },
    };
    PassStart {
        events: with_ctrl.iter().map(press).collect(),
        ..idle()
    }
}

#[test]
fn a_change_counts_only_if_the_input_was_aimed_at_its_widget() {
    assert_eq!(events([(idle(), &[&VALUE])]), []);
    assert_eq!(events([(click(&BUTTON), &[&VALUE, &BUTTON])]), [BUTTON.key]);
    assert_eq!(events([(click(&VALUE), &[&VALUE])]), [VALUE.key]);
}

#[test]
fn what_a_clamped_value_calls_is_no_event_either() {
    assert_eq!(events([(idle(), &[&VALUE, &HANDLER])]), []);
    assert_eq!(events([(idle(), &[&HANDLER])]), [HANDLER.key]);
}

#[test]
fn each_key_goes_to_the_site_that_names_most_of_it() {
    assert_eq!(
        events([(tabs(&[true]), &[&TAB, &CTRL_TAB])]),
        [CTRL_TAB.key]
    );
    let both = events([(tabs(&[false, true]), &[&CTRL_TAB, &TAB])]);
    assert_eq!(both, [TAB.key, CTRL_TAB.key]);
}

#[test]
fn a_held_key_does_not_begin_again_after_losing_its_press() {
    let passes = [
        (tabs(&[false]), &[&HELD, &TAB][..]),
        (idle(), &[&HELD]),
        (idle(), &[&HELD]),
    ];
    assert_eq!(events(passes), [TAB.key]);
}

#[test]
fn a_click_takes_the_place_of_what_fired_on_its_press() {
    let (down, up) = (pointer(&BUTTON, &[true]), pointer(&BUTTON, &[false]));
    assert_eq!(
        events([(down, &[&PRESSED]), (up, &[&BUTTON])]),
        [BUTTON.key]
    );
}

#[test]
fn leaving_a_field_comes_before_the_click_that_left_it() {
    assert_eq!(
        events([(click(&BUTTON), &[&BUTTON, &LEFT])]),
        [LEFT.key, BUTTON.key]
    );
    assert_eq!(events([(idle(), &[&LEFT])]), []);
}

#[test]
fn a_handler_is_part_of_an_event_for_one_more_frame() {
    let soon = [(click(&BUTTON), &[&BUTTON][..]), (idle(), &[&HANDLER])];
    assert_eq!(events(soon), [BUTTON.key]);
    let later = [
        (click(&BUTTON), &[&BUTTON][..]),
        (idle(), &[]),
        (idle(), &[&HANDLER]),
    ];
    assert_eq!(events(later), [BUTTON.key, HANDLER.key]);
}

#[test]
fn a_label_is_withheld_if_it_shows_typed_text() {
    static CHOICE: Site = Site {
        each: &["Secret"],
        ..site(9, Firing::Once, Cause::Any, "")
    };
    let mut recorder = Recorder::default();
    let typed = ["my s", "ecret"].map(|text| RawEvent::Text(text.to_owned()));
    recorder.inputs.add(&typed, None, None);
    let written = |label: &str| recorder.fit_to_write(&CHOICE, label.to_owned());
    assert_eq!(
        ["Secret", "Huge", "Use MY SE…"].map(written),
        ["Secret", "Huge", "\0"]
    );
}
