//! Tells the explorer's macros which egui and kittest their caller has.

use std::path::Path;
use std::{env, fs};

use eventcov_protocol::version::{unexplored_egui, EXPLORED_EGUI};
use eventcov_syntax::EGUI_PROVIDERS;
use proc_macro2::{Group, Ident, Literal, Span, TokenStream, TokenTree};
use quote::{format_ident, quote};

use crate::compiler::DEPENDENCIES;

const KITTEST: &str = "egui_kittest";
/// From this version on, kittest checks for unnamed widgets and missing glyphs.
const FIRST_WITH_CHECKS: u64 = 37;

/// Expands `[callback] items` to `callback! { [toolkit] [checks] items }`.
pub(crate) fn expand(input: TokenStream) -> TokenStream {
    let mut input = input.into_iter();
    let Some(TokenTree::Group(callback)) = input.next() else {
        return TokenStream::new();
    };
    let (callback, mut items) = (callback.stream(), TokenStream::from_iter(input));
    let found = egui().and_then(|egui| Ok((egui, kittest()?, minor_version()?)));
    let (egui, kittest, minor) = match found {
        Ok(found) => found,
        Err(message) => return quote!(::core::compile_error!(#message); fn main() {}),
    };

    let text = items.to_string();
    let [mut names, mut glyphs] = ["with_accessibility_check", "allow_missing_glyphs"]
        .map(|choice| minor >= FIRST_WITH_CHECKS && !text.contains(choice));
    let mut calls = TokenStream::new();
    calls.extend(names.then(|| quote!(.with_accessibility_check(false))));
    calls.extend(glyphs.then(|| quote!(.allow_missing_glyphs())));
    let mut is_found = false;
    if names || glyphs {
        items = with_builder_calls(items, &calls, &mut is_found);
    }
    (names, glyphs) = (names && is_found, glyphs && is_found);

    // A `cfg` of these is true or false.
    let since = [36, 37, 38].map(|first| match minor >= first {
        true => quote!(all()),
        false => quote!(any()),
    });
    let mut wheel = TokenStream::new();
    wheel.extend((minor >= 34).then(|| quote!(phase: TouchPhase::Move,)));
    wheel.extend((minor >= 37).then(|| quote!(source: MouseWheelSource::Unknown,)));
    let minor = Literal::u64_unsuffixed(minor);
    quote!(#callback! { [(#egui) (#kittest) #minor #((#since))* (#wheel)] [#names #glyphs] #items })
}

/// The path of a crate that the caller depends on, under any name.
fn dependency(own_name: &str) -> Option<TokenStream> {
    let mut dependencies = DEPENDENCIES.iter();
    let name = match dependencies.find(|it| it.own_name == own_name) {
        Some(dependency) => &dependency.name,
        // An editor does not tell.
        None if DEPENDENCIES.is_empty() => own_name,
        None => return None,
    };
    let name = format_ident!("{name}");
    Some(quote!(::#name))
}

fn egui() -> Result<TokenStream, String> {
    let path = EGUI_PROVIDERS.into_iter().find_map(|provider| {
        let module = (provider != "egui").then(|| quote!(::egui));
        dependency(provider).map(|name| quote!(#name #module))
    });
    path.ok_or_else(|| missing("egui"))
}

fn kittest() -> Result<TokenStream, String> {
    dependency(KITTEST).ok_or_else(|| missing(KITTEST))
}

fn missing(name: &str) -> String {
    format!("the explorer needs `{name}` under `[dev-dependencies]`, in the application's version")
}

/// Neither egui nor the compiler says which version this is, but cargo has written it down.
fn minor_version() -> Result<u64, String> {
    let variable = |name| env::var(name).unwrap_or_default();
    let folder = variable("CARGO_MANIFEST_DIR");
    let mut locks = Path::new(&folder)
        .ancestors()
        .map(|it| it.join("Cargo.lock"));
    let version = locks.try_for_each(|path| {
        let lock = fs::read_to_string(path).unwrap_or_default();
        locked_kittest(&lock, &variable("CARGO_PKG_NAME")).map_or(Ok(()), |it| Err(it.to_owned()))
    });
    let Err(version) = version else {
        return Ok(*EXPLORED_EGUI.end());
    };
    let minor = (version.strip_prefix("0.")).and_then(|it| it.split('.').next()?.parse().ok());
    (minor.filter(|minor| EXPLORED_EGUI.contains(minor)))
        .ok_or_else(|| unexplored_egui(&format!("{KITTEST} {version}")))
}

/// The version of kittest that a lock file gives to a package.
fn locked_kittest<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let field = |entry: &'a str, key: &str| {
        let value = entry.lines().find_map(|line| line.strip_prefix(key))?;
        Some(value.trim_matches([' ', '=', '"']))
    };
    let entries = || lock.split("[[package]]");
    let own = entries().filter(|it| field(it, "name") == Some(package));
    let mut uses = own
        .flat_map(str::lines)
        .map(|it| it.trim_matches([' ', '"', ',']).split(' '));
    // A use has a version only if the file holds several.
    let stated = uses.find_map(|mut words| (words.next()? == KITTEST).then(|| words.next()))?;
    stated.or_else(|| {
        field(
            entries().find(|it| field(it, "name") == Some(KITTEST))?,
            "version",
        )
    })
}

/// Adds calls to each builder of a harness. kittest's checks panic while it builds one, which
/// nothing outside could prevent.
fn with_builder_calls(code: TokenStream, calls: &TokenStream, is_found: &mut bool) -> TokenStream {
    let mut tokens = Vec::new();
    let mut rest = code.into_iter();
    while let Some(token) = rest.next() {
        if let TokenTree::Group(group) = &token {
            let inner = with_builder_calls(group.stream(), calls, is_found);
            let mut inner = Group::new(group.delimiter(), inner);
            inner.set_span(group.span());
            tokens.push(inner.into());
            continue;
        }
        let (name, owner) = (token.to_string(), owner(&tokens));
        let is_call = matches!(rest.clone().next(), Some(TokenTree::Group(_)));
        match (owner.as_deref().filter(|_| is_call), &*name) {
            (Some("Harness"), "builder") | (Some("HarnessBuilder"), "default") => {
                tokens.extend([token].into_iter().chain(rest.next()).chain(calls.clone()));
            }
            (Some("Harness"), "new_ui") | (Some(_), "new_ui_state" | "new_eframe") => {
                let build = Ident::new(&name.replace("new", "build"), Span::call_site());
                tokens.extend(quote!(builder() #calls.#build));
            }
            _ => {
                tokens.push(token);
                continue;
            }
        }
        *is_found = true;
    }
    tokens.into_iter().collect()
}

/// The `Harness` of tokens that end in `Harness::` or `Harness::<State>::`.
fn owner(tokens: &[TokenTree]) -> Option<String> {
    let is = |token: &_, c| matches!(token, TokenTree::Punct(it) if it.as_char() == c);
    let [before @ .., last, first_colon, second_colon] = tokens else {
        return None;
    };
    if !is(first_colon, ':') || !is(second_colon, ':') {
        return None;
    }
    if !is(last, '>') {
        return Some(last.to_string());
    }
    let opening = (before.windows(2)).rposition(|it| is(&it[0], ':') && is(&it[1], '<'))?;
    owner(&before[..=opening])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lock_file_gives_each_package_its_kittest() {
        let entry = |name: &str, version: &str, used: &str| {
            format!("[[package]]\r\nname = \"{name}\"\r\nversion = \"{version}\"\r\ndependencies = [\r\n \"{used}\",\r\n]\r\n")
        };
        let one = entry("app", "1.0.0", KITTEST) + &entry(KITTEST, "0.34.3", "egui");
        assert_eq!(locked_kittest(&one, "app"), Some("0.34.3"));
        assert_eq!(locked_kittest(&one, "other"), None);
        let two = entry("old", "1.0.0", "egui_kittest 0.33.0 (git+somewhere)") + &one;
        assert_eq!(locked_kittest(&two, "old"), Some("0.33.0"));
    }

    #[test]
    fn each_way_to_make_a_harness_gets_the_calls() {
        for (code, expected) in [
            (
                "{ Harness::new_ui(f) }",
                "{ Harness::builder().x().build_ui(f) }",
            ),
            (
                "Alias::new_eframe(f)",
                "Alias::builder().x().build_eframe(f)",
            ),
            (
                "Harness::<A<B>>::builder().y()",
                "Harness::<A<B>>::builder().x().y()",
            ),
            ("HarnessBuilder::default()", "HarnessBuilder::default().x()"),
            ("App::builder().new_ui_state(App::new_ui())", ""),
        ] {
            let mut is_found = false;
            let found = with_builder_calls(code.parse().unwrap(), &quote!(.x()), &mut is_found);
            let found = if is_found {
                found.to_string()
            } else {
                String::new()
            };
            assert_eq!(found.replace(' ', ""), expected.replace(' ', ""));
        }
    }
}
