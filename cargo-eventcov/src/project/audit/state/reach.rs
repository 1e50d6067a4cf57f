//! Follows an event's code through calls, variables, commands and flags.

use std::collections::BTreeSet;
use std::ops::Range;

use rustc_hash::FxHashSet;

use super::facts::UseKind;
use super::names::State;
use super::program::{Block, Program, Request, Variant};

impl Program<'_> {
    /// What the event of a site reads, and what it changes.
    pub(super) fn reach(&self, site: usize) -> [BTreeSet<State>; 2] {
        let owned = &self.owned[site];
        let Some(&(home, _)) = owned.first() else {
            return Default::default();
        };
        let callers = self.callers_of(home);
        // The event can only happen while the variants hold under which it is drawn.
        let around = callers.iter().flat_map(|&it| self.outwards(it));
        let mut reach = Reach {
            known: around.flat_map(|it| self.variants(it)).collect(),
            callers,
            program: self,
            home,
            reads: BTreeSet::new(),
            writes: BTreeSet::new(),
            due: Vec::new(),
            seen: FxHashSet::default(),
            arms: Vec::new(),
        };
        for &(body, position) in owned {
            reach.due.push(Work::Use(body, position, Mode::Runs));
            for (_, branch) in self.outwards((body, self.bodies[body].uses[position].branch)) {
                reach.due.extend(branch.map(|it| Work::Condition(body, it)));
            }
        }
        reach.run();
        [reach.reads, reach.writes]
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Mode {
    /// The event runs the code.
    Runs,
    /// The code only enables the event, or computes a value for it.
    Feeds,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Work {
    Use(usize, usize, Mode),
    Block(Block, Mode),
    Condition(usize, usize),
}

struct Reach<'p, 'a> {
    program: &'p Program<'a>,
    /// The body that holds the site.
    home: usize,
    reads: BTreeSet<State>,
    writes: BTreeSet<State>,
    due: Vec<Work>,
    seen: FxHashSet<Work>,
    callers: Vec<Block>,
    /// The variants that the event makes, or is drawn under.
    known: FxHashSet<Variant<'a>>,
    /// The arms that were met, which run only if the value may be their variant.
    arms: Vec<(Block, Mode)>,
}

impl<'a> Reach<'_, 'a> {
    fn run(&mut self) {
        while !self.due.is_empty() {
            while let Some(work) = self.due.pop() {
                if self.seen.insert(work) {
                    self.take(work);
                }
            }
            let arms = std::mem::take(&mut self.arms).into_iter();
            let taken = arms.filter(|it| self.may_run(it.0));
            self.due = taken
                .map(|(block, mode)| Work::Block(block, mode))
                .collect();
        }
    }

    /// Whether each enum that an arm asks for may have one of the variants that it names.
    fn may_run(&self, arm: Block) -> bool {
        let variants = || self.program.variants(arm);
        variants().all(|(owner, _)| {
            self.known.iter().all(|it| it.0 != owner)
                || variants().any(|it| it.0 == owner && self.known.contains(&it))
        })
    }

    fn take(&mut self, work: Work) {
        let program = self.program;
        match work {
            Work::Use(body, position, mode) => self.take_use(body, position, mode),
            Work::Condition(body, branch) => {
                self.feed(
                    body,
                    program.bodies[body].branches[branch].condition.clone(),
                );
            }
            Work::Block(block, mode) => {
                let Some((uses, branches)) = program.contents.get(&block) else {
                    return;
                };
                (self.due).extend(uses.iter().map(|&it| Work::Use(block.0, it, mode)));
                for inner in branches.iter().map(|&it| (block.0, Some(it))) {
                    match program.variants(inner).next() {
                        Some(_) => self.arms.push((inner, mode)),
                        None => self.due.push(Work::Block(inner, mode)),
                    }
                }
            }
        }
    }

    fn feed(&mut self, body: usize, uses: Range<usize>) {
        (self.due).extend(uses.map(|it| Work::Use(body, it, Mode::Feeds)));
    }

    fn take_use(&mut self, body: usize, position: usize, mode: Mode) {
        let (program, home) = (self.program, self.home);
        let effect = &program.effects[body][position];
        let is_shared = |it: &&State| body == home || !program.names.parameters.contains(it);
        self.reads.extend(effect.reads.iter().filter(is_shared));
        let callee = effect.calls.map(|it| (it, None));
        let callee = callee.filter(|it| !program.drawing.contains(it));
        self.due.extend(callee.map(|it| Work::Block(it, mode)));
        let kind = &program.bodies[body].uses[position].kind;
        if let UseKind::ReadLocal(local) = *kind {
            self.feed(body, program.bodies[body].locals[local].clone());
        }
        if mode == Mode::Feeds {
            return;
        }
        for &state in effect.writes.iter().filter(is_shared) {
            self.writes.insert(state);
            self.ask(Request::Flag(state));
        }
        match kind {
            &UseKind::SetLocal(local) => self.ask(Request::Local(body, local)),
            UseKind::Construct(owner, name) => {
                self.known.insert((owner, name));
                self.ask(Request::Command((owner, name)));
            }
            _ => {}
        }
    }

    fn ask(&mut self, request: Request<'a>) {
        let mut servers = self
            .program
            .servers
            .get(&request)
            .cloned()
            .unwrap_or_default();
        // An answer that is returned goes to the nearest caller that looks at it.
        if let Request::Command((owner, _)) = request
            && self.program.bodies[self.home]
                .returns
                .iter()
                .any(|it| it == owner)
            && let Some(nearest) =
                (self.callers.iter()).find(|it| self.program.looks_at(it.0, owner))
        {
            servers.retain(|it| it.0 == nearest.0);
        }
        self.arms
            .extend(servers.into_iter().map(|it| (it, Mode::Runs)));
    }
}
