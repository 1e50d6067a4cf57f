//! Each top-level module of the command imports only from those below it.

use std::fs;
use std::path::Path;

use proc_macro2::{TokenStream, TokenTree};
use walkdir::WalkDir;

/// From the bottom up.
const LAYERS: [&str; 8] = [
    "support", "project", "record", "analysis", "gate", "render", "study", "cli",
];

#[test]
fn each_layer_imports_only_from_below() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut violations = Vec::new();
    for entry in WalkDir::new(&source).sort_by_file_name() {
        let entry = entry.unwrap();
        let file = entry.path().strip_prefix(&source).unwrap();
        if file.extension().is_none_or(|it| it != "rs") || file == "main.rs" {
            continue;
        }
        let Some(layer) = LAYERS.iter().position(|layer| file.starts_with(layer)) else {
            violations.push(format!("{} is in no layer", file.display()));
            continue;
        };
        let depth = file.iter().count() - usize::from(file.ends_with("mod.rs"));
        let tokens = fs::read_to_string(entry.path()).unwrap().parse().unwrap();
        for import in imports(tokens, depth) {
            if !LAYERS[..=layer].contains(&import.to_string().as_str()) {
                let line = import.span().start().line;
                violations.push(format!("{}:{line} uses `{import}`", file.display()));
            }
        }
    }
    assert!(violations.is_empty(), "{violations:#?}");
}

/// What follows the crate's root in each path, in a module that lies `depth` below that root.
/// Tokens are searched, and not syntax, so that paths in the arguments of macros count.
fn imports(tokens: TokenStream, depth: usize) -> Vec<TokenTree> {
    let tokens = Vec::from_iter(tokens);
    let is = |index: usize, word: &str| matches!(tokens.get(index), Some(TokenTree::Ident(it)) if it == word);
    let is_colon = |index: usize| matches!(tokens.get(index), Some(TokenTree::Punct(it)) if it.as_char() == ':');
    let mut found = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token {
            let is_module = index >= 2 && is(index - 2, "mod");
            found.extend(imports(group.stream(), depth + usize::from(is_module)));
        }
        let is_root = is(index, "crate") || (0..depth).all(|up| is(index + 3 * up, "super"));
        let next = index + 3 * if is(index, "crate") { 1 } else { depth };
        if is_root && is_colon(next - 1) && is_colon(next - 2) {
            found.extend(tokens.get(next).cloned());
        }
    }
    found
}
