//! The test target that holds an application's explorer, and with it the way to start that.

use cargo_metadata::{Package, Target};
use syn::spanned::Spanned;

use super::applications::Application;
use super::audit::{last_name, with_large_stack};
use super::cargo::{Workspace, explorer};
use crate::support::files;

#[derive(Clone, Debug)]
pub(crate) struct ExplorerTest {
    pub(crate) package: String,
    pub(crate) target: String,
    /// Its code with the items of `main!` laid open, as the beginning of an ordinary test file.
    pub(crate) preamble: String,
    pub(crate) has_invariant: bool,
}

impl ExplorerTest {
    /// It chooses as the explorer does: by the target's name, and then by its package.
    pub(crate) fn find(workspace: &Workspace, application: &Application) -> Option<Self> {
        let packages = workspace.selected().filter(|it| explorer(it).is_some());
        let targets =
            packages.flat_map(|package| package.targets.iter().map(move |it| (package, it)));
        let tests = targets
            .filter(|it| it.1.is_test() && it.1.test)
            .filter_map(|(package, target)| Self::read(package, target));
        let named = format!("explore_{}", application.name).replace('-', "_");
        tests.min_by_key(|it| {
            (
                it.target.replace('-', "_") != named,
                it.package != application.options.own_package,
            )
        })
    }

    fn read(package: &Package, target: &Target) -> Option<Self> {
        let text = files::read_text(target.src_path.as_std_path()).ok();
        let text = text
            .filter(|it| it.contains("eventcov_explore"))?
            .replace("\r\n", "\n");
        let (preamble, has_invariant) = with_large_stack(|| lay_open(&text))?;
        Some(Self {
            package: package.name.to_string(),
            target: target.name.clone(),
            preamble,
            has_invariant,
        })
    }
}

fn lay_open(text: &str) -> Option<(String, bool)> {
    let file = syn::parse_file(text).ok()?;
    let call = file.items.iter().find_map(|item| match item {
        syn::Item::Macro(call) if last_name(&call.mac.path) == "main" => Some(call),
        _ => None,
    })?;
    let items: syn::File = call.mac.parse_body().ok()?;
    let is_invariant =
        |item: &syn::Item| matches!(item, syn::Item::Fn(it) if it.sig.ident == "invariant");
    let (whole, brackets) = (call.span().byte_range(), call.mac.delimiter.span());
    let inside = &text[brackets.open().byte_range().end..brackets.close().byte_range().start];
    // Taking the indentation out of a literal would change it.
    let indent = if inside.contains("r#") || inside.contains("\\\n") {
        ""
    } else {
        "    "
    };
    let inside = inside
        .lines()
        .map(|line| line.strip_prefix(indent).unwrap_or(line));
    let outside =
        |text: &'_ str| Vec::from_iter(text.lines().filter(|it| !it.starts_with("//!"))).join("\n");
    let parts = [
        outside(&text[..whole.start]),
        "eventcov_explore::prelude!();".to_owned(),
        Vec::from_iter(inside).join("\n"),
        outside(&text[whole.end..]),
    ];
    let parts = Vec::from_iter(parts.iter().map(|it| it.trim()).filter(|it| !it.is_empty()));
    Some((
        parts.join("\n\n") + "\n",
        items.items.iter().any(is_invariant),
    ))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_items_of_the_macro_become_items_of_the_file() {
        let text = "//! Explores.\n\nmod common;\n\neventcov_explore::main!(\n    // é\n    fn start() {}\n);\n";
        let expected = "mod common;\n\neventcov_explore::prelude!();\n\n// é\nfn start() {}\n";
        assert_eq!(super::lay_open(text), Some((expected.to_owned(), false)));
    }
}
