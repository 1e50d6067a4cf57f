//! An application of buttons for unit tests, with no screen and no process.

use std::cell::RefCell;
use std::io;
use std::rc::Rc;
use std::time::Duration;

use eventcov_model::exploration::FailureKind;

use super::{Driver, Fault, Look, Loss, Outcome, Purpose, Response, hash_of};
use crate::application::Application;
use crate::input::{Action, Control, Input, Refusal, SeenControl, Shape, Target};

/// What the button of an event is like.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Button {
    Hidden,
    Disabled,
    Works,
    /// It ignores fast input.
    Slow,
    Panics,
}

/// Tells an event's button from the events since the start.
pub(crate) type Rules = fn(&[&str], &str) -> Button;

#[derive(Clone)]
pub(crate) struct Fake {
    pub(crate) app: Rc<Application>,
    /// The events of each recording that counts, between spaces.
    pub(crate) recordings: Rc<RefCell<Vec<String>>>,
    rules: Rules,
    purpose: Option<Purpose>,
    events: Vec<String>,
}

impl Fake {
    pub(crate) fn new(app: Application, rules: Rules) -> Self {
        Self {
            app: Rc::new(app),
            recordings: Rc::default(),
            rules,
            purpose: None,
            events: Vec::new(),
        }
    }

    /// Each event has a button, which is annotated if the event is a widget.
    fn screen(&self) -> impl Iterator<Item = (SeenControl, Button, &str)> {
        let before = Vec::from_iter(self.events.iter().map(String::as_str));
        self.app.events().filter_map(move |event| {
            let (id, is_annotated) = (self.app.id(event), self.app.is_widget(event));
            let (button, label, nth) = ((self.rules)(&before, id), id.to_owned(), 0);
            let seen = SeenControl {
                control: match is_annotated {
                    true => Control::Event { id: label, nth },
                    false => Control::Node {
                        role: "Button".to_owned(),
                        label,
                        nth,
                    },
                },
                event: is_annotated.then_some(event),
                on: None,
                shape: Shape::Button,
                layer: 0,
                enabled: button != Button::Disabled,
                target: (button != Button::Disabled).then(Target::default),
            };
            (button != Button::Hidden).then_some((seen, button, id))
        })
    }

    fn respond(&self, response: Response) -> io::Result<Outcome> {
        let controls: Rc<[_]> = self.screen().map(|(seen, ..)| seen).collect();
        let working = self.screen().filter(|(seen, ..)| seen.enabled);
        let look = Look {
            says: working.map(|(.., id)| id.to_owned()).collect(),
            words: hash_of(&controls),
            content: hash_of(&controls),
            exact: hash_of(&controls),
            features: controls.iter().map(|seen| hash_of(seen) as u32).collect(),
            ..Look::default()
        };
        Ok(Ok(Response {
            controls,
            look: Some(look),
            ..response
        }))
    }
}

impl Driver for Fake {
    fn start(&mut self, purpose: &Purpose) -> io::Result<Outcome> {
        (self.purpose, self.events) = (Some(purpose.clone()), Vec::new());
        self.respond(Response::default())
    }

    fn perform(&mut self, action: &Action) -> io::Result<Outcome> {
        assert!(self.purpose.is_some(), "the application is not running");
        let target =
            (self.screen()).find(|(seen, ..)| action.control.as_ref() == Some(&seen.control));
        let mut response = Response::default();
        match target.map(|(_, button, id)| (button, id.to_owned())) {
            None => response.refusal = Some(Refusal::Absent),
            Some((Button::Disabled, _)) => response.refusal = Some(Refusal::Disabled),
            Some((Button::Slow, _)) if action.is_fast => {}
            Some(_) if action.input != Input::Click => {}
            Some((button, id)) => {
                let event = self.app.model().find_event(&id);
                if event.is_some_and(|event| self.app.is_forbidden(event)) {
                    self.purpose = None;
                    return Ok(Err(Loss::Forbidden(event)));
                } else if button == Button::Panics {
                    self.purpose = None;
                    let fault = Fault::new(FailureKind::Panic, format!("{id} panicked"));
                    return Ok(Err(Loss::Failed(Fault { event, ..fault })));
                }
                self.events.push(id);
                response.fired.push(event);
            }
        }
        self.respond(response)
    }

    fn end(&mut self) -> io::Result<Outcome> {
        if let Some(Purpose::Planned(_) | Purpose::Compared(_) | Purpose::Random(_)) =
            self.purpose.take()
        {
            self.recordings.borrow_mut().push(self.events.join(" "));
        }
        Ok(Ok(Response::default()))
    }

    fn discard(&mut self) {}

    fn take_code(&mut self) -> Vec<String> {
        Vec::new()
    }

    fn another(&self, _: Duration) -> Box<dyn Driver> {
        Box::new(Self {
            purpose: None,
            ..self.clone()
        })
    }
}
