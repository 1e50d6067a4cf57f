//! The user's harness, without its type.

use std::fmt::Display;

use egui::{Context, Event, FullOutput, RawInput};
use egui_kittest::{Harness, Node};

pub(crate) trait Application {
    fn context(&self) -> &Context;
    fn root(&self) -> Node<'_>;
    fn output(&self) -> &FullOutput;
    /// The input of the next frame.
    fn input(&mut self) -> &mut RawInput;
    /// Queues an event for a frame of its own.
    fn queue(&self, event: Event);
    /// Runs the frames of the queued events, or else one.
    fn step(&mut self);
    fn check_invariant(&self) -> Result<(), String>;
}

pub(crate) struct Harnessed<State, Error> {
    pub(crate) harness: Harness<'static, State>,
    pub(crate) invariant: fn(&State) -> Result<(), Error>,
}

impl<State, Error: Display> Application for Harnessed<State, Error> {
    fn context(&self) -> &Context {
        &self.harness.ctx
    }

    fn root(&self) -> Node<'_> {
        self.harness.root()
    }

    fn output(&self) -> &FullOutput {
        self.harness.output()
    }

    fn input(&mut self) -> &mut RawInput {
        self.harness.input_mut()
    }

    fn queue(&self, event: Event) {
        self.harness.event(event);
    }

    fn step(&mut self) {
        self.harness.step();
    }

    fn check_invariant(&self) -> Result<(), String> {
        (self.invariant)(self.harness.state()).map_err(|error| error.to_string())
    }
}
