//! Follows an event's code through calls, variables, commands and flags.

use std::collections::BTreeSet;
use std::ops::Range;

use eventcov_model::Location;
use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::Effect;
use super::facts::{Body, Facts, UseKind};
use super::names::{Names, State};

/// A body, and a branch in it or else the whole.
type Block = (usize, Option<usize>);
/// An enum and one of its variants.
type Variant<'a> = (&'a str, &'a str);

/// What an event may ask of code elsewhere.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Request<'a> {
    /// A body, and one of its variables.
    Local(usize, usize),
    Command(Variant<'a>),
    Flag(State),
}

pub(super) struct Program<'a> {
    pub(super) names: Names<'a>,
    bodies: &'a [Body],
    /// By body and use.
    effects: Vec<Vec<Effect>>,
    /// By site: the body and the uses on its lines.
    owned: Vec<Vec<(usize, usize)>>,
    /// The uses and the branches directly in each block.
    contents: FxHashMap<Block, (Vec<usize>, Vec<usize>)>,
    /// The blocks that hold events, or call code that does. They run in every frame.
    drawing: FxHashSet<Block>,
    servers: FxHashMap<Request<'a>, Vec<Block>>,
}

impl<'a> Program<'a> {
    pub(super) fn new(facts: &'a Facts, sites: &[Location]) -> Self {
        let (mut names, bodies) = (Names::new(facts), &facts.bodies[..]);
        let mut effects_of = |body: &Body| {
            Vec::from_iter(body.uses.iter().map(|it| Effect::of(it, body, &mut names)))
        };
        let mut program = Self {
            effects: bodies.iter().map(&mut effects_of).collect(),
            names,
            bodies,
            owned: vec![Vec::new(); sites.len()],
            contents: FxHashMap::default(),
            drawing: FxHashSet::default(),
            servers: FxHashMap::default(),
        };
        for (index, body) in bodies.iter().enumerate() {
            for (position, used) in body.uses.iter().enumerate() {
                let contents = program.contents.entry((index, used.branch)).or_default();
                contents.0.push(position);
            }
            for (position, branch) in body.branches.iter().enumerate() {
                let contents = program.contents.entry((index, branch.parent)).or_default();
                contents.1.push(position);
            }
        }
        program.assign(sites);
        program.spread_drawing();
        program.find_servers();
        program
    }

    /// Gives each use to the sites with the fewest lines around it.
    fn assign(&mut self, sites: &[Location]) {
        let mut owners = FxHashMap::<(&str, u32), (u32, Vec<usize>)>::default();
        for (index, site) in sites.iter().enumerate() {
            let own = (*site.span().start(), *site.span().end());
            for &(first, last) in site.triggers.iter().chain([&own]) {
                for line in first..=last {
                    let best = owners
                        .entry((&site.file, line))
                        .or_insert((u32::MAX, Vec::new()));
                    if last - first < best.0 {
                        *best = (last - first, Vec::new());
                    }
                    best.1.extend((last - first == best.0).then_some(index));
                }
            }
        }
        for (index, body) in self.bodies.iter().enumerate() {
            // A handler is an event as a whole, and draws none.
            let handlers = owners.get(&(&*body.file, body.line)).map(|it| &it.1);
            for (position, used) in body.uses.iter().enumerate() {
                let Some((_, sites)) = owners.get(&(&*body.file, used.line)) else {
                    continue;
                };
                sites
                    .iter()
                    .for_each(|&it| self.owned[it].push((index, position)));
                if Some(sites) != handlers {
                    self.mark_drawing((index, used.branch));
                }
            }
        }
    }

    fn outwards(&self, (body, branch): Block) -> impl Iterator<Item = Block> + use<'a> {
        let branches = &self.bodies[body].branches;
        let outer = move |&(_, branch): &Block| Some((body, branches[branch?].parent));
        std::iter::successors(Some((body, branch)), outer)
    }

    fn mark_drawing(&mut self, block: Block) {
        self.drawing.extend(self.outwards(block));
    }

    fn spread_drawing(&mut self) {
        let mut callers = vec![Vec::new(); self.bodies.len()];
        for (index, body) in self.bodies.iter().enumerate() {
            for (used, effect) in body.uses.iter().zip(&self.effects[index]) {
                effect
                    .calls
                    .into_iter()
                    .for_each(|it| callers[it].push((index, used.branch)));
            }
        }
        let whole = self.drawing.iter().filter(|it| it.1.is_none());
        let mut due = Vec::from_iter(whole.map(|it| it.0));
        while let Some(body) = due.pop() {
            for caller in std::mem::take(&mut callers[body]) {
                self.mark_drawing(caller);
                due.push(caller.0);
            }
        }
    }

    fn variants(&self, (body, branch): Block) -> impl Iterator<Item = Variant<'a>> + use<'a, '_> {
        let all = branch.map(|it| &self.bodies[body].branches[it].variants);
        let all = all
            .into_iter()
            .flatten()
            .map(|(owner, name)| (&**owner, &**name));
        all.filter(|it| self.names.is_enum(it.0))
    }

    fn find_servers(&mut self) {
        // An enum that decides what is drawn is state, and no command.
        let drawn = self.drawing.iter().flat_map(|&it| self.variants(it));
        let states = FxHashSet::from_iter(drawn.map(|it| it.0));
        let mut servers = FxHashMap::<_, Vec<_>>::default();
        for (index, body) in self.bodies.iter().enumerate() {
            for (position, branch) in body.branches.iter().enumerate() {
                let block = (index, Some(position));
                if self.drawing.contains(&block) {
                    continue;
                }
                let commands = self.variants(block).filter(|it| !states.contains(it.0));
                let mut requests = Vec::from_iter(commands.map(Request::Command));
                if branch.is_positive && branch.variants.is_empty() {
                    requests.extend(self.tested(block, branch.condition.clone()));
                }
                (requests.into_iter()).for_each(|it| servers.entry(it).or_default().push(block));
            }
        }
        self.servers = servers;
    }

    /// The variables that a condition reads, and the flags that it reads and that are reset there.
    fn tested(&self, block: Block, condition: Range<usize>) -> Vec<Request<'a>> {
        let (body, effects) = (&self.bodies[block.0], &self.effects[block.0]);
        let inside = self
            .contents
            .get(&block)
            .into_iter()
            .flat_map(|it| it.0.iter().copied());
        let reset = Vec::from_iter(
            inside
                .chain(condition.clone())
                .flat_map(|it| &effects[it].writes),
        );
        let mut requests = Vec::new();
        for position in condition {
            if let UseKind::ReadLocal(local) = body.uses[position].kind {
                requests.push(Request::Local(block.0, local));
            }
            // Only the code that runs in every frame sees a flag by itself.
            let is_watched = self.drawing.contains(&(block.0, None));
            let flags = effects[position]
                .reads
                .iter()
                .filter(|it| is_watched && reset.contains(it));
            requests.extend(flags.map(|&it| Request::Flag(it)));
        }
        requests
    }

    /// What the event of a site reads, and what it changes.
    pub(super) fn reach(&self, site: usize) -> [BTreeSet<State>; 2] {
        let owned = &self.owned[site];
        let Some(&(home, _)) = owned.first() else {
            return Default::default();
        };
        let mut reach = Reach {
            program: self,
            home,
            reads: BTreeSet::new(),
            writes: BTreeSet::new(),
            due: Vec::new(),
            seen: FxHashSet::default(),
            made: FxHashSet::default(),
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
    made: FxHashSet<Variant<'a>>,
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
            let arms = std::mem::take(&mut self.arms);
            let variants = |&(block, _): &(Block, Mode)| self.program.variants(block);
            let known = arms
                .iter()
                .flat_map(variants)
                .filter(|&it| self.is_known(it));
            let known = FxHashSet::from_iter(known.chain(self.made.iter().copied()).map(|it| it.0));
            let may_be = |it: Variant<'a>| self.is_known(it) || !known.contains(it.0);
            let taken = arms.iter().filter(|it| variants(it).any(may_be));
            self.due = taken
                .map(|&(block, mode)| Work::Block(block, mode))
                .collect();
        }
    }

    /// Whether the event makes the variant, or lies in a value that the variant holds.
    fn is_known(&self, variant: Variant<'a>) -> bool {
        let own = self.program.bodies[self.home].owner.as_deref();
        self.made.contains(&variant)
            || own.is_some_and(|own| self.program.names.holds(variant.0, variant.1, own))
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
                self.made.insert((owner, name));
                self.ask(Request::Command((owner, name)));
            }
            _ => {}
        }
    }

    fn ask(&mut self, request: Request<'a>) {
        let servers = self.program.servers.get(&request).into_iter().flatten();
        self.due
            .extend(servers.map(|&it| Work::Block(it, Mode::Runs)));
    }
}
