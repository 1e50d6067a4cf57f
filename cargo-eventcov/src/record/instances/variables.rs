//! Follows the variables of one function that hold an instance, to see whether two overlap.

use super::summary::Summary;

#[derive(Clone, Default)]
pub(super) struct Variables {
    /// The innermost is last.
    in_scope: Vec<Variable>,
    /// How often any variable has been mentioned.
    pub(super) mentions: usize,
    /// How often an instance has been mentioned.
    pub(super) uses: usize,
    /// How often one has been cloned.
    pub(super) clones: usize,
    /// One was used after another had been made.
    pub(super) overlap: bool,
}

#[derive(Clone)]
struct Variable {
    name: String,
    holds: Holds,
    /// The value of `uses` after its last use.
    last_use: usize,
}

#[derive(Clone)]
pub(super) enum Holds {
    /// The latest instance.
    Current,
    /// An instance since which another has been made.
    Earlier,
    Closure(Box<Summary>),
    Other,
}

impl Variables {
    pub(super) fn depth(&self) -> usize {
        self.in_scope.len()
    }

    pub(super) fn leave(&mut self, depth: usize) {
        self.in_scope.truncate(depth);
    }

    pub(super) fn declare(&mut self, name: String, holds: Holds) {
        self.in_scope.push(Variable {
            name,
            holds,
            last_use: 0,
        });
    }

    pub(super) fn get(&self, name: &str) -> Option<&Holds> {
        let mut innermost_first = self.in_scope.iter().rev();
        Some(&innermost_first.find(|it| it.name == name)?.holds)
    }

    pub(super) fn is_instance(&self, name: &str) -> bool {
        matches!(self.get(name), Some(Holds::Current | Holds::Earlier))
    }

    pub(super) fn assign_instance(&mut self, name: &str) {
        if let Some(variable) = self.in_scope.iter_mut().rfind(|it| it.name == name) {
            variable.holds = Holds::Current;
        }
    }

    pub(super) fn mention(&mut self, name: &str) {
        self.mentions += 1;
        if let Some(variable) = self.in_scope.iter_mut().rfind(|it| it.name == name)
            && matches!(variable.holds, Holds::Current | Holds::Earlier)
        {
            self.uses += 1;
            variable.last_use = self.uses;
            self.overlap |= matches!(variable.holds, Holds::Earlier);
        }
    }

    /// Another instance has been made.
    pub(super) fn supersede(&mut self) {
        for variable in &mut self.in_scope {
            if matches!(variable.holds, Holds::Current) {
                variable.holds = Holds::Earlier;
            }
        }
    }

    /// A loop mentions again what it has mentioned since there were this many `uses`.
    pub(super) fn repeat_since(&mut self, uses: usize) {
        let mut mentioned = self.in_scope.iter().filter(|it| it.last_use > uses);
        self.overlap |= mentioned.any(|it| matches!(it.holds, Holds::Earlier));
    }
}
