//! Rewrites a tree that the finder has seen: annotations out, tables and probes in.

use std::collections::HashMap;

use eventcov_syntax::{restore_call, strip_attributes, Anchor, Found, Probe, ProbeKind};
use proc_macro2::TokenStream;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, Stmt};

use crate::runtime::is_recording;
use crate::table::Tables;
use crate::{parameters, state};

pub(crate) struct Instrument {
    tables: Tables,
    probes: HashMap<Anchor, Vec<Probe>>,
    errors: Vec<syn::Error>,
    /// What binds the parameters of each `async` handler, by its body.
    parameters: HashMap<Anchor, TokenStream>,
    /// The first statement of each other handler, by its body.
    states: HashMap<Anchor, Option<Stmt>>,
    /// The next attributes are those of an item.
    on_item: bool,
}

impl Instrument {
    pub(crate) fn new(mut found: Found) -> Self {
        // After a mistake the code stays as written, so that the mistake is the only error.
        if !is_recording() || !found.errors.is_empty() {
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
            states: HashMap::new(),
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

    fn begin_function(&mut self, signature: &mut syn::Signature, body: &Block) {
        let anchor = Anchor::from(body);
        let mut probes = self.probes.get(&anchor).into_iter().flatten();
        if (probes.clone()).any(|probe| matches!(probe.kind, ProbeKind::Handler)) {
            self.states.insert(anchor, state::probe(signature));
        }
        if probes.any(|probe| matches!(probe.kind, ProbeKind::AsyncHandler(_))) {
            self.parameters
                .insert(anchor, parameters::rebind(signature));
        }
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
        self.begin_function(&mut item.sig, &item.block);
        visit_mut::visit_item_fn_mut(self, item);
    }

    fn visit_impl_item_fn_mut(&mut self, item: &mut syn::ImplItemFn) {
        self.begin_function(&mut item.sig, &item.block);
        self.on_item = true;
        visit_mut::visit_impl_item_fn_mut(self, item);
    }

    fn visit_trait_item_fn_mut(&mut self, item: &mut syn::TraitItemFn) {
        if let Some(body) = &item.default {
            self.begin_function(&mut item.sig, body);
        }
        self.on_item = true;
        visit_mut::visit_trait_item_fn_mut(self, item);
    }

    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let probes = self.probes.remove(&Anchor::from(&*expr));
        visit_mut::visit_expr_mut(self, expr);
        restore_call(expr);
        for probe in probes.into_iter().flatten() {
            self.tables.wrap_expression(expr, &probe);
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
        for probe in self.probes.remove(&anchor).into_iter().flatten() {
            self.tables
                .wrap_block(block, &probe, self.parameters.get(&anchor));
        }
        (block.stmts).splice(..0, self.states.remove(&anchor).flatten());
        let items = self.tables.items(Some(anchor));
        if !items.is_empty() {
            block
                .stmts
                .insert(0, Stmt::Item(syn::Item::Verbatim(items)));
        }
    }
}
