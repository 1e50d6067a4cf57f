//! A pocket calculator. Each key has a handler, and each handler is an event.

mod arithmetic;
mod keypad;

use arithmetic::{Error, Operator, Reading};

/// The whole application.
#[derive(Debug, Default)]
pub struct Calculator {
    reading: Reading,
    /// The left operand and the operator that wait for a right operand.
    pending: Option<(f64, Operator)>,
}

impl Calculator {
    /// Draws one frame and handles its input.
    pub fn ui(&mut self, ui: &mut egui::Ui) {
        // Handlers never see egui, so this is how two harnesses in one test are told apart.
        eventcov::frame!(ui.ctx());
        keypad::show(ui, self);
    }

    #[eventcov::handler(each = ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9"], label = digit)]
    fn digit(&mut self, digit: char) {
        self.reading.push(digit);
    }

    #[eventcov::handler]
    fn point(&mut self) {
        self.reading.push('.');
    }

    #[eventcov::handler]
    fn delete(&mut self) {
        self.reading.pop();
    }

    #[eventcov::handler]
    fn clear(&mut self) {
        *self = Self::default();
    }

    #[eventcov::handler]
    fn add(&mut self) {
        self.begin(Operator::Add);
    }

    #[eventcov::handler]
    fn subtract(&mut self) {
        self.begin(Operator::Subtract);
    }

    #[eventcov::handler]
    fn multiply(&mut self) {
        self.begin(Operator::Multiply);
    }

    #[eventcov::handler]
    fn divide(&mut self) {
        self.begin(Operator::Divide);
    }

    #[eventcov::handler]
    fn equals(&mut self) {
        self.finish();
    }

    #[eventcov::handler]
    fn negate(&mut self) {
        self.reading.map(|x| -x);
    }

    #[eventcov::handler]
    fn percent(&mut self) {
        self.reading.map(|x| x / 100.0);
    }

    #[eventcov::handler]
    fn square(&mut self) {
        self.reading.map(|x| x * x);
    }

    #[eventcov::handler]
    fn square_root(&mut self) {
        self.reading.map(f64::sqrt);
    }

    #[eventcov::handler]
    fn log(&mut self) {
        if cfg!(feature = "seeded-fault") && self.reading == Reading::Error(Error::DivisionByZero) {
            panic!("took the logarithm of a division by zero");
        }
        self.reading.map(f64::log10);
    }

    fn begin(&mut self, operator: Operator) {
        self.finish();
        if let Some(left) = self.reading.value() {
            self.pending = Some((left, operator));
            self.reading = Reading::LeftOperand(left);
        }
    }

    fn finish(&mut self) {
        if let (Some((left, operator)), Some(right)) = (self.pending.take(), self.reading.value()) {
            self.reading = match self.reading {
                Reading::LeftOperand(_) => Reading::Result(left),
                _ => operator.apply(left, right),
            };
        }
    }
}
