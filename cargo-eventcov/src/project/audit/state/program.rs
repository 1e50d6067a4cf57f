//! An index of the source: whose each use is, what draws, and which code serves which request.

use std::ops::Range;

use eventcov_model::Location;
use rustc_hash::{FxHashMap, FxHashSet};

use super::effects::Effect;
use super::facts::{Body, Facts, UseKind};
use super::names::{Names, State};

/// A body, and a branch in it or else the whole.
pub(super) type Block = (usize, Option<usize>);
/// An enum and one of its variants.
pub(super) type Variant<'a> = (&'a str, &'a str);

/// What an event may ask of code elsewhere.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Request<'a> {
    /// A body, and one of its variables.
    Local(usize, usize),
    Command(Variant<'a>),
    Flag(State),
}

pub(super) struct Program<'a> {
    pub(super) names: Names<'a>,
    pub(super) bodies: &'a [Body],
    /// By body and use.
    pub(super) effects: Vec<Vec<Effect>>,
    /// By site: the body and the uses on its lines.
    pub(super) owned: Vec<Vec<(usize, usize)>>,
    /// The uses and the branches directly in each block.
    pub(super) contents: FxHashMap<Block, (Vec<usize>, Vec<usize>)>,
    /// The blocks that hold events, or call code that does. They run in every frame.
    pub(super) drawing: FxHashSet<Block>,
    pub(super) servers: FxHashMap<Request<'a>, Vec<Block>>,
    /// By body.
    callers: Vec<Vec<Block>>,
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
            callers: vec![Vec::new(); bodies.len()],
        };
        for (index, body) in bodies.iter().enumerate() {
            for (position, used) in body.uses.iter().enumerate() {
                let contents = program.contents.entry((index, used.branch)).or_default();
                contents.0.push(position);
                if let Some(callee) = program.effects[index][position].calls {
                    program.callers[callee].push((index, used.branch));
                }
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

    pub(super) fn outwards(&self, (body, branch): Block) -> impl Iterator<Item = Block> + use<'a> {
        let branches = &self.bodies[body].branches;
        let outer = move |&(_, branch): &Block| Some((body, branches[branch?].parent));
        std::iter::successors(Some((body, branch)), outer)
    }

    fn mark_drawing(&mut self, block: Block) {
        self.drawing.extend(self.outwards(block));
    }

    fn spread_drawing(&mut self) {
        let mut callers = self.callers.clone();
        let whole = self.drawing.iter().filter(|it| it.1.is_none());
        let mut due = Vec::from_iter(whole.map(|it| it.0));
        while let Some(body) = due.pop() {
            for caller in std::mem::take(&mut callers[body]) {
                self.mark_drawing(caller);
                due.push(caller.0);
            }
        }
    }

    pub(super) fn variants(
        &self,
        (body, branch): Block,
    ) -> impl Iterator<Item = Variant<'a>> + use<'a, '_> {
        let all = branch.map(|it| &self.bodies[body].branches[it].variants);
        let all = all
            .into_iter()
            .flatten()
            .map(|(owner, name)| (&**owner, &**name));
        all.filter(|it| self.names.is_enum(it.0))
    }

    pub(super) fn looks_at(&self, body: usize, owner: &str) -> bool {
        let branches = self.bodies[body].branches.iter();
        branches.flat_map(|it| &it.variants).any(|it| it.0 == owner)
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

    /// The blocks that call a body, then those that call theirs, and so on.
    pub(super) fn callers_of(&self, body: usize) -> Vec<Block> {
        let (mut found, mut seen, mut next) =
            (self.callers[body].clone(), FxHashSet::from_iter([body]), 0);
        while let Some(&(caller, _)) = found.get(next) {
            found.extend(
                self.callers[caller]
                    .iter()
                    .filter(|_| !seen.contains(&caller)),
            );
            seen.insert(caller);
            next += 1;
        }
        found
    }
}
