//! Reads the files of a crate as the compiler finds them.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::ext::IdentExt;
use syn::visit::Visit;

use super::attributes::{self, is_test_only};
use crate::support::files;

/// A source file that parses.
pub(crate) struct Module {
    pub(crate) file: PathBuf,
    /// The names of the modules from the crate's root to this one.
    pub(crate) path: Vec<String>,
    pub(crate) syntax: syn::File,
}

/// Source that could not be searched.
#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Unread {
    pub(crate) file: PathBuf,
    pub(crate) line: usize,
    pub(crate) cause: String,
}

/// Reads each file once, however many crates or modules name it. By default it leaves out the
/// code that only tests see.
#[derive(Default)]
pub(crate) struct Reader {
    seen: HashSet<PathBuf>,
    with_tests: bool,
}

impl Reader {
    pub(crate) fn with_tests() -> Self {
        Self {
            with_tests: true,
            ..Self::default()
        }
    }

    /// The files of the crate at `root` that no earlier call gave, each before its submodules.
    pub(crate) fn read(&mut self, root: &Path) -> Vec<Result<Module, Unread>> {
        let mut found = Vec::new();
        let mut pending = vec![(root.to_owned(), Folders::beside(root, Vec::new()))];
        while let Some((file, folders)) = pending.pop() {
            if !self
                .seen
                .insert(fs::canonicalize(&file).unwrap_or(file.clone()))
            {
                continue;
            }
            let module = match parse(files::normalize(&file), folders.path.clone()) {
                Ok(module) if !self.with_tests && is_test_only(&module.syntax.attrs) => continue,
                Ok(module) => module,
                Err(unread) => {
                    found.push(Err(unread));
                    continue;
                }
            };
            let mut search = Search {
                file: &module.file,
                folders,
                conditional: false,
                with_tests: self.with_tests,
                children: Vec::new(),
                missing: Vec::new(),
            };
            search.visit_file(&module.syntax);
            pending.extend(search.children.into_iter().rev());
            found.extend(search.missing.into_iter().map(Err));
            found.push(Ok(module));
        }
        found
    }
}

fn parse(file: PathBuf, path: Vec<String>) -> Result<Module, Unread> {
    let unread = |line, cause| Unread {
        file: file.clone(),
        line,
        cause,
    };
    let text = files::read_text(&file).map_err(|error| unread(1, error.cause))?;
    let syntax = syn::parse_file(&text)
        .map_err(|error| unread(error.span().start().line.max(1), error.to_string()))?;
    Ok(Module { file, path, syntax })
}

/// Where the submodules of a module are looked for.
#[derive(Clone)]
struct Folders {
    path: Vec<String>,
    /// What a `#[path]` is relative to.
    folder: PathBuf,
    /// Where `mod name;` has its file. In `a.rs`, this is the folder `a`.
    submodules: PathBuf,
}

impl Folders {
    fn in_folder(folder: PathBuf, path: Vec<String>) -> Self {
        Self {
            path,
            submodules: folder.clone(),
            folder,
        }
    }

    fn beside(file: &Path, path: Vec<String>) -> Self {
        Self::in_folder(file.parent().unwrap_or(file).to_owned(), path)
    }
}

/// Finds the files that one file names.
struct Search<'a> {
    file: &'a Path,
    folders: Folders,
    /// Under a `cfg`, or in a macro's input, a module's file need not exist.
    conditional: bool,
    with_tests: bool,
    children: Vec<(PathBuf, Folders)>,
    missing: Vec<Unread>,
}

impl Search<'_> {
    fn outline_module(&mut self, module: &syn::ItemMod, name: &str, path: Vec<String>) {
        let given = attributes::paths(&module.attrs);
        let mut candidates: Vec<_> = given
            .iter()
            .map(|given| self.folders.folder.join(given))
            .map(|file| (file.clone(), Folders::beside(&file, path.clone())))
            .collect();
        if !module.attrs.iter().any(|attr| attr.path().is_ident("path")) {
            let folder = self.folders.submodules.join(name);
            let nested = Folders::in_folder(folder.clone(), path);
            let flat = Folders {
                folder: self.folders.submodules.clone(),
                ..nested.clone()
            };
            candidates.push((folder.with_extension("rs"), flat));
            candidates.push((folder.join("mod.rs"), nested));
        }
        candidates.retain(|(file, _)| file.is_file());
        if candidates.is_empty() && !self.conditional {
            self.missing.push(Unread {
                file: self.file.to_owned(),
                line: module.ident.span().start().line,
                cause: format!("the file of module `{name}` is missing"),
            });
        }
        self.children.extend(candidates);
    }
}

impl<'ast> Visit<'ast> for Search<'_> {
    fn visit_item_mod(&mut self, module: &'ast syn::ItemMod) {
        if !self.with_tests && is_test_only(&module.attrs) {
            return;
        }
        let outer = (self.folders.clone(), self.conditional);
        self.conditional |= module.attrs.iter().any(|attr| attr.path().is_ident("cfg"));
        let name = module.ident.unraw().to_string();
        let path = [self.folders.path.as_slice(), std::slice::from_ref(&name)].concat();
        if module.content.is_some() {
            let folder = match attributes::paths(&module.attrs).first() {
                Some(given) => self.folders.folder.join(given),
                None => self.folders.submodules.join(name),
            };
            self.folders = Folders::in_folder(folder, path);
            syn::visit::visit_item_mod(self, module);
        } else {
            self.outline_module(module, &name, path);
        }
        (self.folders, self.conditional) = outer;
    }

    fn visit_item_macro(&mut self, item: &'ast syn::ItemMacro) {
        if !self.with_tests && is_test_only(&item.attrs) || item.ident.is_some() {
            return;
        }
        if item.mac.path.is_ident("include") {
            // Any other argument names a file that a build script writes.
            if let Ok(name) = item.mac.parse_body::<syn::LitStr>() {
                let file = self.file.with_file_name(name.value());
                let folders = Folders::beside(&file, self.folders.path.clone());
                self.children.push((file, folders));
            }
            return;
        }
        let outer = std::mem::replace(&mut self.conditional, true);
        for item in items_in(&item.mac.tokens) {
            self.visit_item(&item);
        }
        self.conditional = outer;
    }
}

/// The items in the input of a macro such as `cfg_if!`: all of it, or else each of its blocks.
pub(super) fn items_in(tokens: &TokenStream) -> Vec<syn::Item> {
    if let Ok(file) = syn::parse2::<syn::File>(tokens.clone()) {
        return file.items;
    }
    let in_block = |token| match token {
        TokenTree::Group(block) if block.delimiter() == Delimiter::Brace => {
            items_in(&block.stream())
        }
        _ => Vec::new(),
    };
    tokens.clone().into_iter().flat_map(in_block).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the reader says of each file of a crate whose root is the first.
    fn read(sources: &[(&str, &str)]) -> Vec<String> {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in sources {
            files::write_atomic(&folder.path().join(name), text).unwrap();
        }
        let name = |file: &Path| files::portable(file, folder.path());
        let describe = |found| match found {
            Ok(Module { file, path, .. }) => format!("{} is ::{}", name(&file), path.join("::")),
            Err(Unread { file, line, .. }) => format!("{}:{line} is unread", name(&file)),
        };
        let found = Reader::default().read(&folder.path().join(sources[0].0));
        found.into_iter().map(describe).collect()
    }

    #[test]
    fn modules_are_found_where_the_compiler_finds_them() {
        let root = r#"
            mod flat;
            mod r#type;
            #[path = "../common/odd.rs"] mod moved;
            #[cfg_attr(unix, path = "unix.rs")] #[cfg_attr(windows, path = "win.rs")] mod os;
            cfg_if! { if #[cfg(unix)] { mod picked; } else { mod absent; } }
            include!("pasted.rs");
        "#;
        let flat = r#"
            mod child;
            #[path = "beside.rs"] mod beside;
            mod inline { mod deep; #[path = "named.rs"] mod named; }
        "#;
        let found = read(&[
            ("src/lib.rs", root),
            ("src/flat.rs", flat),
            ("src/flat/child.rs", ""),
            ("src/beside.rs", ""),
            ("src/flat/inline/deep.rs", ""),
            ("src/flat/inline/named.rs", ""),
            ("src/type/mod.rs", r#"#[path = "../lib.rs"] mod circle;"#),
            ("common/odd.rs", "mod next;"),
            ("common/next.rs", ""),
            ("src/unix.rs", ""),
            ("src/win.rs", ""),
            ("src/picked.rs", ""),
            ("src/pasted.rs", ""),
            ("src/stray.rs", ""),
        ]);
        let expected = [
            "src/lib.rs is ::",
            "src/flat.rs is ::flat",
            "src/flat/child.rs is ::flat::child",
            "src/beside.rs is ::flat::beside",
            "src/flat/inline/deep.rs is ::flat::inline::deep",
            "src/flat/inline/named.rs is ::flat::inline::named",
            "src/type/mod.rs is ::type",
            "common/odd.rs is ::moved",
            "common/next.rs is ::moved::next",
            "src/unix.rs is ::os",
            "src/win.rs is ::os",
            "src/picked.rs is ::picked",
            "src/pasted.rs is ::",
        ];
        assert_eq!(found, expected);
    }

    #[test]
    fn test_modules_are_left_out_and_broken_ones_are_reported() {
        let root = "#[cfg(test)] mod tests;\nmod inner;\nmod gone;\nmod broken;\n#[cfg(a)] mod b;";
        let found = read(&[
            ("lib.rs", root),
            ("tests.rs", ""),
            ("inner.rs", "#![cfg(test)]"),
            ("broken.rs", "\nfn f() { let = ; }"),
        ]);
        let expected = [
            "lib.rs:3 is unread",
            "lib.rs is ::",
            "broken.rs:2 is unread",
        ];
        assert_eq!(found, expected);
    }
}
