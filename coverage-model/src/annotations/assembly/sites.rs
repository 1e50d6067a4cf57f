//! The sites of an application, each once, in the order of the source.

use std::ops::Index;

use rustc_hash::FxHashMap;

use crate::annotations::{Site, SiteKey};

#[derive(Debug)]
pub(super) struct Sites {
    list: Vec<Site>,
    pub(super) by_key: FxHashMap<SiteKey, usize>,
}

impl Sites {
    /// Several binaries list the same site. A test that includes a source file through `#[path]`
    /// even gives it another spelling of the file, and so another key.
    pub(super) fn new(listed: &[Site]) -> Self {
        let mut sorted = listed.to_vec();
        for site in &mut sorted {
            site.declaration.file = normalise(&site.declaration.file);
        }
        sorted.sort_by(|a, b| (position(a), a.key).cmp(&(position(b), b.key)));

        let mut list: Vec<Site> = Vec::new();
        let mut by_key = FxHashMap::default();
        for site in sorted {
            let same_position = list.iter().enumerate().rev();
            let twin = same_position
                .take_while(|(_, other)| position(other) == position(&site))
                .find(|(_, other)| says_the_same(other, &site));
            let index = twin.map_or(list.len(), |(index, _)| index);
            by_key.insert(site.key, index);
            if index == list.len() {
                list.push(site);
            }
        }
        Self { list, by_key }
    }

    pub(super) fn find(&self, key: SiteKey) -> Option<usize> {
        self.by_key.get(&key).copied()
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Site> {
        self.list.iter()
    }
}

impl Index<usize> for Sites {
    type Output = Site;

    fn index(&self, index: usize) -> &Site {
        &self.list[index]
    }
}

fn position(site: &Site) -> (&str, u32, u32, &str) {
    let declaration = &site.declaration;
    (
        &declaration.file,
        declaration.line,
        declaration.column,
        &site.package,
    )
}

/// A `macro_rules!` may declare many sites at one position. The parent's key is left out, since it
/// too depends on how the file was spelled.
fn says_the_same(a: &Site, b: &Site) -> bool {
    let (a, b) = (&a.declaration, &b.declaration);
    (
        &a.role,
        &a.function,
        &a.place.component,
        &a.place.part,
        &a.place.within,
    ) == (
        &b.role,
        &b.function,
        &b.place.component,
        &b.place.part,
        &b.place.within,
    )
}

/// Gives one spelling to a path, on every system.
pub(super) fn normalise(file: &str) -> String {
    let mut parts = Vec::new();
    for part in file.split(['/', '\\']) {
        match (part, parts.last()) {
            (".", _) => {}
            ("..", Some(&last)) if !matches!(last, ".." | "") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
