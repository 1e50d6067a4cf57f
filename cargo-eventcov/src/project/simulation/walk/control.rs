//! Branches, loops and the ways out of them. Both sides of a branch are walked, and then joined.

use std::mem;
use std::rc::Rc;

use proc_macro2::Span;
use syn::{Block, Expr, Stmt};

use super::super::Turn;
use super::super::graph::{Node, PathId, SOME, Term};
use super::{Kind, Operand, State, Walk};

/// The most turns of a loop over fixed choices, with those of the loops around it.
const MOST_REPEATS: usize = 200;
/// How many commands of one event a queue is taken to hold.
const QUEUED: usize = 2;

/// Code that can be left early.
pub(super) struct Region<'a> {
    is_function: bool,
    start: PathId,
    /// Each with the condition under which it is taken.
    exits: Vec<(Node, State, Operand<'a>)>,
}

impl<'a> Walk<'a> {
    pub(super) fn branch(
        &mut self,
        condition: Node,
        then: impl FnOnce(&mut Self) -> Operand<'a>,
        otherwise: impl FnOnce(&mut Self) -> Operand<'a>,
    ) -> Operand<'a> {
        // Code that draws needs its scope even where this call does not reach it.
        match condition {
            Node::TRUE if !self.at.activation.draws => return self.scoped(then),
            Node::FALSE if !self.at.activation.draws => return self.scoped(otherwise),
            _ => {}
        }
        let (start, before, had_left) = (self.path, self.state.clone(), self.has_left);
        let denial = self.graph().not(condition);

        let first_start = self.graph().extend(start, condition);
        self.path = first_start;
        let first = self.scoped(then);
        let first_state = mem::replace(&mut self.state, before);
        let first_has_left = mem::replace(&mut self.has_left, had_left) || condition == Node::FALSE;
        let first_end = self.path;

        let second_start = self.graph().extend(start, denial);
        self.path = second_start;
        let second = self.scoped(otherwise);
        if first_has_left {
            self.has_left |= condition == Node::TRUE;
            return second;
        }
        if self.has_left || condition == Node::TRUE {
            (self.state, self.path, self.has_left) = (first_state, first_end, had_left);
            return first;
        }
        let graph = &mut self.frame.graph;
        let first_goes_on = graph.since(first_start, first_end);
        let second_goes_on = graph.since(second_start, self.path);
        let goes_on = graph.choice(condition, first_goes_on, second_goes_on);
        self.path = graph.extend(start, goes_on);
        self.join(condition, &first_state, first, second)
    }

    pub(super) fn when(&mut self, condition: Node, then: impl FnOnce(&mut Self) -> Operand<'a>) {
        self.branch(condition, then, |_| Operand::of(Node::NONE));
    }

    /// Makes the state and the value those given if `condition` holds, or else the present ones.
    fn join(
        &mut self,
        condition: Node,
        state: &State,
        then: Operand<'a>,
        otherwise: Operand<'a>,
    ) -> Operand<'a> {
        let graph = &mut self.frame.graph;
        let cells = [
            (&state.fields, &mut self.state.fields),
            (&state.locals, &mut self.state.locals),
        ];
        for (given, present) in cells {
            if !Rc::ptr_eq(given, present) {
                let present = Rc::make_mut(present);
                present.truncate(given.len());
                for (cell, &value) in present.iter_mut().zip(&**given) {
                    if *cell != value {
                        *cell = graph.choice(condition, value, *cell);
                    }
                }
            }
        }
        let kind = match (then.kind, otherwise.kind) {
            (Kind::Plain, kind) | (kind @ Kind::Builder(_), _) | (kind, Kind::Plain) => kind,
            (kind @ Kind::Closure(..), _) => kind,
            _ => Kind::Plain,
        };
        // A tuple's elements and a widget's label would be those of one side.
        let is_one_sided = matches!(kind, Kind::Tuple(_) | Kind::Widget(_));
        Operand {
            node: graph.choice(condition, then.node, otherwise.node),
            of_type: then.of_type.or(otherwise.of_type),
            is_wrapped: then.is_wrapped || otherwise.is_wrapped,
            cell: then.cell.filter(|_| then.cell == otherwise.cell),
            is_reference: then.is_reference,
            kind: if is_one_sided { Kind::Plain } else { kind },
        }
    }

    /// Walks a function or a loop's body, and joins the ways out of it.
    pub(super) fn region(
        &mut self,
        is_function: bool,
        walk: impl FnOnce(&mut Self) -> Operand<'a>,
    ) -> Operand<'a> {
        let (start, locals, had_left) = (self.path, self.state.locals.len(), self.has_left);
        let exits = Vec::new();
        self.regions.push(Region {
            is_function,
            start,
            exits,
        });
        let mut value = self.scoped(walk);
        let mut exits = self.regions.pop().map(|it| it.exits).unwrap_or_default();
        if self.has_left
            && let Some((_, state, last)) = exits.pop()
        {
            (self.state, value) = (state, last);
        }
        for (condition, state, left_with) in exits.into_iter().rev() {
            value = self.join(condition, &state, left_with, value);
        }
        if self.state.locals.len() > locals {
            Rc::make_mut(&mut self.state.locals).truncate(locals);
        }
        (self.path, self.has_left) = (start, had_left);
        value
    }

    /// `return`, or else `break` and `continue`, which both only end the present turn.
    pub(super) fn leave(&mut self, returns: bool, value: Operand<'a>) -> Operand<'a> {
        let mut regions = self.regions.iter_mut();
        if let Some(region) = regions.rfind(|region| region.is_function || !returns)
            && !mem::replace(&mut self.has_left, true)
        {
            let condition = self.frame.graph.since(region.start, self.path);
            (region.exits).push((condition, self.state.clone(), value));
        }
        Operand::of(Node::NONE)
    }

    pub(super) fn block(&mut self, block: &'a Block) -> Operand<'a> {
        self.scoped(|walk| {
            let mut value = Operand::of(Node::NONE);
            for statement in &block.stmts {
                walk.pass_guard(statement);
                value = walk.statement(statement);
            }
            value
        })
    }

    fn statement(&mut self, statement: &'a Stmt) -> Operand<'a> {
        match statement {
            Stmt::Local(local) => {
                let value = match &local.init {
                    Some(init) => self.expr(&init.expr),
                    None => self.unknown(),
                };
                let matches = self.pattern(&local.pat, value);
                if local.init.is_none() {
                    self.make_mutable(&local.pat);
                }
                if let Some((_, otherwise)) = local.init.as_ref().and_then(|it| it.diverge.as_ref())
                {
                    let fails = self.graph().not(matches);
                    self.when(fails, |walk| walk.expr(otherwise));
                }
            }
            Stmt::Expr(expr, None) => return self.expr(expr),
            Stmt::Expr(expr, Some(_)) => _ = self.expr(expr),
            Stmt::Macro(call) => _ = self.macro_call(&call.mac),
            Stmt::Item(_) => {}
        }
        Operand::of(Node::NONE)
    }

    /// `let answer;` is assigned later.
    fn make_mutable(&mut self, pattern: &syn::Pat) {
        if let syn::Pat::Ident(name) = pattern {
            let value = self.unknown();
            self.bind(name.ident.to_string(), value, true);
        }
    }

    /// `chain` is the first `if`, where this one follows an `else`.
    pub(super) fn if_else(&mut self, branch: &'a syn::ExprIf, chain: Option<Span>) -> Operand<'a> {
        let otherwise = branch.else_branch.as_ref().map(|it| &*it.1);
        let chain =
            chain.or(matches!(otherwise, Some(Expr::If(_))).then_some(branch.if_token.span));
        let outer = self.at.variables.clone();
        let condition = self.expr(&branch.cond).node;
        let bound = mem::replace(&mut self.at.variables, outer);
        let told = self.trigger((&branch.then_branch).into(), Node::TRUE);
        if let &Term::Fired(firing) = self.frame.graph.term(told) {
            self.frame.firings[firing].block = Some(&branch.then_branch);
        }
        let condition = if told == Node::TRUE { condition } else { told };
        self.branch(
            condition,
            |walk| {
                walk.at.variables = bound;
                walk.then_branch(branch, chain)
            },
            |walk| match otherwise {
                Some(Expr::If(next)) => walk.if_else(next, chain),
                Some(otherwise) => walk.expr(otherwise),
                None => Operand::of(Node::NONE),
            },
        )
    }

    pub(super) fn arms(
        &mut self,
        choice: &'a syn::ExprMatch,
        arms: &'a [syn::Arm],
        value: &Operand<'a>,
    ) -> Operand<'a> {
        let Some((arm, rest)) = arms.split_first() else {
            return Operand::of(Node::NONE);
        };
        let outer = self.at.variables.clone();
        let matches = self.pattern(&arm.pat, value.clone());
        let bound = mem::replace(&mut self.at.variables, outer);
        let condition = self.trigger((&*arm.body).into(), matches);
        let then = |walk: &mut Self| {
            walk.at.variables = bound;
            walk.arm(choice, arm, value)
        };
        if !rest.is_empty() || condition != matches {
            return self.branch(condition, then, |walk| walk.arms(choice, rest, value));
        }
        // The last arm takes all that is left.
        let start = self.path;
        let inside = self.graph().extend(start, condition);
        self.path = inside;
        let value = self.scoped(then);
        let goes_on = self.frame.graph.since(inside, self.path);
        self.path = self.graph().extend(start, goes_on);
        value
    }

    pub(super) fn while_loop(&mut self, repeat: &'a syn::ExprWhile) {
        let takes_from_queue = matches!(&*repeat.cond, Expr::Let(_));
        for _ in 0..if takes_from_queue { QUEUED } else { 1 } {
            self.scoped(|walk| {
                let condition = walk.expr(&repeat.cond).node;
                walk.turn(condition, |walk| walk.block(&repeat.body));
            });
        }
    }

    pub(super) fn turn(&mut self, condition: Node, body: impl FnOnce(&mut Self) -> Operand<'a>) {
        self.region(false, |walk| {
            walk.new_run();
            walk.when(condition, body);
            Operand::of(Node::NONE)
        });
    }

    /// Runs `body` for the elements of a list: each of a fixed one, the last of a queue of
    /// commands, and one that stands for all of any other.
    pub(super) fn each(
        &mut self,
        list: &Operand<'a>,
        mut body: impl FnMut(&mut Self, Operand<'a>) -> Operand<'a>,
    ) {
        let fixed = self.frame.graph.elements(list.node);
        let fixed = fixed.filter(|all| (2..=MOST_REPEATS / self.repeats).contains(&all.len()));
        let is_queue = self.frame.program.is_enum(list.of_type.as_ref());
        let mut turns = Vec::new();
        match &fixed {
            Some(elements) => turns.extend(elements.iter().map(|&it| (Node::TRUE, it))),
            None if is_queue && self.repeats == 1 => {
                let mut rest = list.node;
                for _ in 0..QUEUED {
                    let graph = self.graph();
                    turns.insert(0, (graph.is(rest, SOME), graph.part(rest, SOME, 0)));
                    rest = graph.part(rest, SOME, 1);
                }
            }
            None => turns.push((self.graph().unknown(), self.graph().unknown())),
        }
        let outer = self.repeats;
        self.repeats *= turns.len();
        for (condition, element) in turns {
            self.turn(condition, |walk| {
                if fixed.is_some() {
                    walk.at.turn = Some(Turn { shown_by: None });
                }
                body(walk, list.derived(element))
            });
        }
        self.repeats = outer;
    }
}
