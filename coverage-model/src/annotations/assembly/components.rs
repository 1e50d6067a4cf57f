//! The names of components, in an application of several packages.

use std::collections::{BTreeMap, BTreeSet};

use super::AssemblyOptions;
use super::sites::Sites;
use crate::annotations::{Role, Site};

pub(super) struct ComponentNames<'a> {
    options: &'a AssemblyOptions,
    /// The packages that declare something in each component.
    packages: BTreeMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> ComponentNames<'a> {
    pub(super) fn new(sites: &'a Sites, options: &'a AssemblyOptions) -> Self {
        let mut packages = BTreeMap::<_, BTreeSet<_>>::new();
        for site in sites.iter() {
            let place = &site.declaration.place;
            let declares = !matches!(site.declaration.role, Role::Forwards | Role::Skip { .. });
            if declares && (place.component.is_some() || place.part.is_none()) {
                let name = place.component.as_deref().unwrap_or(options.root());
                packages.entry(name).or_default().insert(&*site.package);
            }
        }
        Self { options, packages }
    }

    /// The component that a site stands in.
    pub(super) fn of(&self, site: &Site) -> String {
        let written = site.declaration.place.component.as_deref();
        self.as_meant_by(site, written.unwrap_or(self.options.root()))
    }

    /// The component that `name` means where `site` stands.
    pub(super) fn as_meant_by(&self, site: &Site, name: &str) -> String {
        let is_contested = (self.packages.get(name))
            .is_some_and(|packages| packages.len() > 1 && packages.contains(&*site.package));
        if is_contested && !self.options.shares_names(&site.package) {
            format!("{}::{name}", site.package.replace('-', "_"))
        } else {
            name.to_owned()
        }
    }
}
