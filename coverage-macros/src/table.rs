//! The statics that hold the sites, one table for each function.

use std::collections::HashMap;

use eventcov_protocol::declaration::{EventDeclaration, Form, Role};
use eventcov_protocol::json::Json;
use eventcov_protocol::{Cause, Gesture, SiteKey};
use eventcov_syntax::{Anchor, Probe, ProbeKind, Site};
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
    key: SiteKey,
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
        let package = std::env::var("CARGO_PKG_NAME").unwrap_or_default();
        for site in found {
            let parent = site.place.parent.map(|parent| sites[parent].key);
            let declaration = declaration::of(&site, parent);
            let table = tables.entry(site.body).or_default();
            let (key, index) = (declaration.key(&package), table.sites.len());
            table.sites.push(sites.len());
            sites.push(Entry {
                site,
                key,
                json: declaration.to_json(),
                index,
            });
        }
        Self { sites, tables }
    }

    /// Provides for a probe, and says whether it can be placed.
    pub(crate) fn admit(&mut self, probe: &Probe) -> syn::Result<bool> {
        let site = &self.sites[probe.site].site;
        let needs = Needs::of(&probe.kind);
        let is_silent = matches!(site.role, Role::Skip { .. } | Role::Forwards);
        // Only the user's input makes a `skip` worth a look. It may stand on a timer.
        let may_be_widget = matches!(probe.kind, ProbeKind::Owns | ProbeKind::Value { .. });
        if matches!(site.role, Role::Skip { .. }) && cause(site) == Cause::Call && !may_be_widget {
            return Ok(false);
        }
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
            (None, Needs::Egui | Needs::Containers) if !is_silent => {
                Err(egui::not_found(site.span))
            }
            (None, _) => Ok(needs == Needs::EguiIfAny),
        }
    }

    pub(crate) fn site(&self, site: usize) -> &Site {
        &self.sites[site].site
    }

    /// The path to egui that an annotation of the item gives.
    pub(crate) fn given_egui(&self) -> Option<&syn::Path> {
        self.sites.iter().find_map(|entry| entry.site.egui.as_ref())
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
            let (cfg, firing) = (&site.cfg, variant(site.firing));
            let compiled = if cfg.is_empty() {
                quote!(true)
            } else {
                quote!(#(::core::cfg!(#cfg))&&*)
            };
            let meaning = match site.role {
                Role::Skip { .. } => quote!(Skip),
                Role::Forwards if event(site).is_some_and(|it| it.header || it.opens_menu) => {
                    quote!(Reveals)
                }
                Role::Forwards => quote!(Forwards),
                _ => quote!(Event),
            };
            let narrows = match site.narrows.map(|site| self.sites[site].key) {
                Some(key) => quote!(::core::option::Option::Some(#key)),
                None => quote!(::core::option::Option::None),
            };
            let options = event(site);
            let shortcut = options
                .and_then(|it| it.shortcut.as_deref())
                .unwrap_or_default();
            let each = options.iter().flat_map(|it| &it.each).map(|it| &it.label);
            let (cause, may_draw) = (variant(cause(site)), site.may_draw);
            quote!(::eventcov::__private::Site {
                compiled: #compiled,
                key: #key,
                narrows: #narrows,
                meaning: ::eventcov::__private::Meaning::#meaning,
                firing: ::eventcov::__private::Firing::#firing,
                cause: ::eventcov::__private::Cause::#cause,
                shortcut: #shortcut,
                each: &[#(#each),*],
                may_draw: #may_draw,
                declaration: #json,
            })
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

/// The event of a site, or the one that it would have without `skip` or `forwards`.
fn event(site: &Site) -> Option<&EventDeclaration> {
    match &site.role {
        Role::Event(event) => Some(event),
        _ => site.silenced.as_deref(),
    }
}

fn cause(site: &Site) -> Cause {
    let Some(event) = event(site) else {
        return Cause::Any;
    };
    match (event.form, event.on) {
        (Form::Handler | Form::Command, _) => Cause::Call,
        (Form::Expression | Form::Statement, None) if site.spelling == "event" => Cause::Call,
        (_, Some(Gesture::Key)) if site.spelling == "key_released" => Cause::KeyRelease,
        (_, on) => on.map_or(Cause::Any, Gesture::cause),
    }
}

fn variant(value: impl std::fmt::Debug) -> Ident {
    format_ident!("{}", format!("{value:?}"))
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
