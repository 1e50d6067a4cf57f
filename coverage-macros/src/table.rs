//! The statics that hold the sites, one table for each function.

use std::collections::HashMap;

use eventcov_syntax::{Anchor, Probe, Site};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};

use crate::probes::Needs;
use crate::{declaration, egui};

pub(crate) struct Tables {
    sites: Vec<Entry>,
    /// By the body of their function.
    tables: HashMap<Option<Anchor>, Table>,
}

struct Entry {
    site: Site,
    key: u64,
    json: String,
    /// Its position in its table.
    index: usize,
}

#[derive(Default)]
struct Table {
    sites: Vec<usize>,
    /// The path to egui, if a probe uses it.
    egui: Option<TokenStream>,
    has_containers: bool,
}

impl Tables {
    pub(crate) fn new(found: Vec<Site>) -> Self {
        let mut sites: Vec<Entry> = Vec::new();
        let mut tables = HashMap::<_, Table>::new();
        for site in found {
            let parent = site.place.parent.map(|parent| sites[parent].key);
            let json = declaration::json(&site, parent);
            let table = tables.entry(site.body).or_default();
            let (key, index) = (declaration::key(&json), table.sites.len());
            table.sites.push(sites.len());
            sites.push(Entry {
                site,
                key,
                json,
                index,
            });
        }
        Self { sites, tables }
    }

    /// Provides for a probe, and says whether it can be placed.
    pub(crate) fn admit(&mut self, probe: &Probe) -> syn::Result<bool> {
        let site = &self.sites[probe.site].site;
        let needs = Needs::of(&probe.kind);
        let table = self.tables.entry(site.body).or_default();
        if needs == Needs::Nothing {
            return Ok(true);
        }
        match (egui::path(site.egui.as_ref()), needs) {
            (Some(path), _) => {
                table.egui.get_or_insert(path);
                table.has_containers |= needs == Needs::Containers;
                Ok(true)
            }
            (None, Needs::Egui | Needs::Containers) => Err(egui::not_found(site.span)),
            (None, _) => Ok(needs == Needs::EguiIfAny),
        }
    }

    pub(crate) fn site(&self, site: usize) -> &Site {
        &self.sites[site].site
    }

    /// The path to egui in the function of a site.
    pub(crate) fn egui(&self, site: usize) -> Option<&TokenStream> {
        self.tables.get(&self.site(site).body)?.egui.as_ref()
    }

    /// An expression for the site's `&'static Site`.
    pub(crate) fn reference(&self, site: usize) -> TokenStream {
        let index = self.sites[site].index;
        quote!(&__EVENTCOV_SITES[#index])
    }

    /// The items that a function's probes refer to.
    pub(crate) fn items(&self, body: Option<Anchor>) -> TokenStream {
        let Some(table) = self.tables.get(&body) else {
            return TokenStream::new();
        };
        let rows = table.sites.iter().map(|&site| {
            let Entry {
                site, key, json, ..
            } = &self.sites[site];
            let (cfg, firing) = (&site.cfg, format_ident!("{}", format!("{:?}", site.firing)));
            let compiled = if cfg.is_empty() {
                quote!(true)
            } else {
                quote!(#(::core::cfg!(#cfg))&&*)
            };
            quote!((#compiled, #key, #firing, #json))
        });
        let (count, egui) = (table.sites.len(), table.egui.as_ref().map(egui::items));
        let containers = table.egui.iter().filter(|_| table.has_containers);
        quote! {
            ::eventcov::__sites!(__EVENTCOV_SITES[#count] = [#(#rows),*]);
            #egui
            #(::eventcov::__containers!(#containers);)*
        }
    }
}

/// A variable that the user's code cannot see.
pub(crate) fn hidden(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

/// Hides items from the module or function that they are written in.
pub(crate) fn as_item(items: &TokenStream) -> TokenStream {
    if items.is_empty() {
        return TokenStream::new();
    }
    quote!(const _: () = { #items };)
}
