//! Rewrites a tree that the finder has seen: annotations out, tables and probes in.

use std::collections::HashMap;

use eventcov_syntax::{
    locks, restore_call, strip_attributes, takes_ui, Anchor, Awaits, DrawingCall, Found, Probe,
    ProbeKind,
};
use proc_macro2::{Span, TokenStream};
use syn::visit::Visit;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Stmt};

use crate::drawing::Function;
use crate::probes::precede;
use crate::runtime::is_recording;
use crate::table::Tables;
use crate::{let_chains, parameters, state};

pub(crate) struct Instrument {
    tables: Tables,
    probes: HashMap<Anchor, Vec<Probe>>,
    errors: Vec<syn::Error>,
    /// What binds the parameters of each `async` handler, by its body.
    parameters: HashMap<Anchor, TokenStream>,
    /// The first statements of the other functions, by their bodies.
    openings: HashMap<Anchor, Vec<Stmt>>,
    /// Recording is on, and the annotations have no mistake.
    is_active: bool,
    /// The function around this point, if active.
    function: Option<Function>,
    /// The receiver through which a probe gets at a widget's response.
    probed_receiver: Option<Anchor>,
    /// See [`let_chains::edges`].
    chain_edges: HashMap<Anchor, Span>,
    /// The next attributes are those of an item.
    on_item: bool,
}

impl Instrument {
    pub(crate) fn new(mut found: Found) -> Self {
        // After a mistake the code stays as written, so that the mistake is the only error.
        let is_active = is_recording() && found.errors.is_empty();
        if !is_active {
            found.sites.clear();
            found.probes.clear();
        }
        let mut tables = Tables::new(found.sites);
        let mut probes = HashMap::<_, Vec<_>>::new();
        for probe in found.probes {
            match tables.admit(&probe) {
                Ok(true) => probes.entry(probe.anchor).or_default().push(probe),
                Ok(false) => {}
                Err(error) if found.errors.is_empty() => found.errors.push(error),
                Err(_) => {}
            }
        }
        Self {
            tables,
            probes,
            errors: found.errors,
            parameters: HashMap::new(),
            openings: HashMap::new(),
            is_active,
            function: None,
            probed_receiver: None,
            chain_edges: HashMap::new(),
            on_item: false,
        }
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.tables
    }

    /// The items for the sites that stand in no function of the tree.
    pub(crate) fn finish(&self) -> TokenStream {
        self.tables.items(None)
    }

    pub(crate) fn errors(&self) -> TokenStream {
        self.errors
            .iter()
            .map(syn::Error::to_compile_error)
            .collect()
    }

    /// Prepares for the body of a function, and gives the function that was around it.
    fn begin_function(&mut self, signature: &mut syn::Signature, body: &Block) -> Option<Function> {
        let anchor = Anchor::from(body);
        let begin = || Function::new(signature, self.tables.given_egui());
        let (function, drawing) = self.is_active.then(begin).unzip();
        let opening = self.openings.entry(anchor).or_default();
        opening.extend(drawing.flatten());
        let mut probes = self.probes.get(&anchor).into_iter().flatten();
        if (probes.clone()).any(|probe| matches!(probe.kind, ProbeKind::Handler)) {
            opening.extend(state::probe(signature));
        }
        if probes.any(|probe| matches!(probe.kind, ProbeKind::AsyncHandler(_))) {
            self.parameters
                .insert(anchor, parameters::rebind(signature));
        }
        std::mem::replace(&mut self.function, function)
    }

    /// The statement that tells the recorder of a call that may draw.
    fn announce(&self, call: Option<DrawingCall<'_>>) -> Option<Stmt> {
        let function = self.function.as_ref().filter(|it| it.is_drawing)?;
        Some(function.before(&call?))
    }

    /// Visits what is in an expression, which may run under egui's lock, or on another thread.
    fn visit_inside(&mut self, expr: &mut Expr) {
        let was_drawing = self.function.as_ref().is_some_and(|it| it.is_drawing);
        let is_drawing = match &*expr {
            Expr::Closure(closure) if takes_ui(closure) => closure.asyncness.is_none(),
            Expr::Async(_) | Expr::Const(_) => false,
            Expr::MethodCall(call) if locks(&call.method.to_string()) => false,
            _ => was_drawing,
        };
        self.function
            .iter_mut()
            .for_each(|it| it.is_drawing = is_drawing);
        visit_mut::visit_expr_mut(self, expr);
        self.function
            .iter_mut()
            .for_each(|it| it.is_drawing = was_drawing);
    }
}

/// Children are rewritten before their parents, so each node is still where its anchor says.
impl VisitMut for Instrument {
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
        strip_attributes(attributes, std::mem::take(&mut self.on_item));
    }

    fn visit_item_mut(&mut self, item: &mut syn::Item) {
        // The attributes of these belong to their derives.
        if !matches!(
            item,
            syn::Item::Enum(_) | syn::Item::Struct(_) | syn::Item::Verbatim(_)
        ) {
            self.on_item = true;
            visit_mut::visit_item_mut(self, item);
        }
    }

    fn visit_item_fn_mut(&mut self, item: &mut syn::ItemFn) {
        let outer = self.begin_function(&mut item.sig, &item.block);
        visit_mut::visit_item_fn_mut(self, item);
        self.function = outer;
    }

    fn visit_impl_item_fn_mut(&mut self, item: &mut syn::ImplItemFn) {
        let outer = self.begin_function(&mut item.sig, &item.block);
        self.on_item = true;
        visit_mut::visit_impl_item_fn_mut(self, item);
        self.function = outer;
    }

    fn visit_trait_item_fn_mut(&mut self, item: &mut syn::TraitItemFn) {
        let body = item.default.as_ref();
        let outer = body.map(|body| self.begin_function(&mut item.sig, body));
        self.on_item = true;
        visit_mut::visit_trait_item_fn_mut(self, item);
        self.function = outer.unwrap_or(self.function.take());
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let anchor = Anchor::from(&*expr);
        let probes = self.probes.remove(&anchor);
        let reads = |probe: &Probe| matches!(probe.kind, ProbeKind::Response(..));
        let is_probed =
            self.probed_receiver.take() == Some(anchor) || probes.iter().flatten().any(reads);
        if let (true, Expr::MethodCall(call)) = (is_probed, &*expr) {
            self.probed_receiver = Some(Anchor::from(&*call.receiver));
        }
        // A single widget that has a site is known by its id.
        let call = DrawingCall::of(expr).filter(|call| !(call.is_single && is_probed));
        let call = call.filter(|_| !Awaits::within(|awaits| awaits.visit_expr(expr)));
        let announcement = self.announce(call);
        let is_marked = matches!(expr, Expr::Paren(marked) if !marked.attrs.is_empty());
        let is_wrapped = is_marked || probes.is_some() || announcement.is_some();
        let chain = self.chain_edges.remove(&anchor).filter(|_| is_wrapped);
        self.chain_edges.extend(let_chains::edges(expr));
        self.visit_inside(expr);
        restore_call(expr);
        if let Some(statement) = announcement {
            precede(expr, statement);
        }
        for probe in probes.into_iter().flatten() {
            self.tables.wrap_expression(expr, &probe);
        }
        if let Some(span) = chain {
            let_chains::enclose(expr, span);
        }
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        let anchor = Anchor::from(&*block);
        let statements = Vec::from_iter(block.stmts.iter().map(Anchor::from));
        visit_mut::visit_block_mut(self, block);
        for (index, statement) in statements.iter().enumerate().rev() {
            let probes = self.probes.remove(statement).into_iter().flatten();
            let before = probes.filter_map(|it| self.tables.statement(it.site, &it.kind, false));
            block.stmts.splice(index..index, before);
        }
        // A macro may declare variables, so no block can go around it.
        for index in (0..block.stmts.len()).rev() {
            if let Stmt::Macro(statement) = &block.stmts[index] {
                let announcement = self.announce(DrawingCall::of_macro(&statement.mac));
                block.stmts.splice(index..index, announcement);
            }
        }
        for probe in self.probes.remove(&anchor).into_iter().flatten() {
            self.tables
                .wrap_block(block, &probe, self.parameters.get(&anchor));
        }
        (block.stmts).splice(..0, self.openings.remove(&anchor).unwrap_or_default());
        let items = self.tables.items(Some(anchor));
        if !items.is_empty() {
            block
                .stmts
                .insert(0, Stmt::Item(syn::Item::Verbatim(items)));
        }
    }
}
