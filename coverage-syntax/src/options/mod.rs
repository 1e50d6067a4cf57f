//! The options of the annotations, parsed and validated.

mod event;
mod scope;

use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Error, Ident, LitStr, Result, Token};

pub use event::EventOptions;
pub use scope::ScopeOptions;

use crate::names::slug;

/// The options that an annotation gave, in order.
struct Given(Vec<Ident>);

impl Given {
    /// Parses a list of options. `value` reads what follows each name, which is one of `known`.
    fn parse(
        input: ParseStream<'_>,
        known: &[&str],
        mut value: impl FnMut(&Ident, ParseStream<'_>) -> Result<()>,
    ) -> Result<Self> {
        let mut given = Self(Vec::new());
        while !input.is_empty() {
            let option = Ident::parse_any(input).map_err(|error| {
                let message = format!("expected an option, such as `{} = \"…\"`", known[0]);
                Error::new(error.span(), message)
            })?;
            let name = option.to_string();
            if !known.contains(&name.as_str()) {
                return Err(unknown("option", &name, option.span(), known));
            }
            if given.get(&name).is_some() {
                return Err(Error::new(
                    option.span(),
                    format!("`{name}` is given twice"),
                ));
            }
            value(&option, input)?;
            given.0.push(option);
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        Ok(given)
    }

    fn get(&self, name: &str) -> Option<&Ident> {
        self.0.iter().find(|option| *option == name)
    }

    /// Refuses `option` together with any of `others`, at whichever came later.
    fn exclude(&self, option: &str, others: &[&str]) -> Result<()> {
        let position = |name: &str| self.0.iter().position(|given| given == name);
        let clash = position(option).zip(others.iter().find_map(|other| position(other)));
        let Some((one, other)) = clash else {
            return Ok(());
        };
        let (earlier, later) = (&self.0[one.min(other)], &self.0[one.max(other)]);
        let message = format!("`{later}` conflicts with `{earlier}`; remove one of them");
        Err(Error::new(later.span(), message))
    }

    /// Refuses `option` unless `met`.
    fn require(&self, option: &str, met: bool, needs: &str) -> Result<()> {
        match self.get(option) {
            Some(option) if !met => Err(Error::new(
                option.span(),
                format!("`{option}` needs {needs}"),
            )),
            _ => Ok(()),
        }
    }
}

fn unknown(what: &str, found: &str, span: Span, known: &[&str]) -> Error {
    let nearest = known
        .iter()
        .map(|candidate| (strsim::jaro_winkler(found, candidate), candidate))
        .filter(|(likeness, _)| *likeness > 0.8)
        .max_by(|a, b| a.0.total_cmp(&b.0));
    let advice = match nearest {
        Some((_, candidate)) => format!("did you mean `{candidate}`?"),
        None => format!("expected one of {}", known.join(", ")),
    };
    Error::new(span, format!("unknown {what} `{found}`; {advice}"))
}

fn flag(option: &Ident, input: ParseStream<'_>) -> Result<bool> {
    if input.is_empty() || input.peek(Token![,]) {
        return Ok(true);
    }
    let message = format!("`{option}` takes no value, and a comma ends it");
    Err(input.error(message))
}

/// Reads the `=` after an option whose value looks like `example`.
fn equals(option: &Ident, input: ParseStream<'_>, example: &str) -> Result<()> {
    if input.parse::<Option<Token![=]>>()?.is_none() || input.is_empty() {
        let message = format!("`{option}` needs a value: `{option} = {example}`");
        return Err(Error::new(option.span(), message));
    }
    Ok(())
}

fn text(option: &Ident, input: ParseStream<'_>) -> Result<LitStr> {
    equals(option, input, "\"…\"")?;
    literal(input)
}

fn literal(input: ParseStream<'_>) -> Result<LitStr> {
    let literal: LitStr = input.parse()?;
    if literal.value().trim().is_empty() {
        return Err(Error::new(literal.span(), "this must not be empty"));
    }
    Ok(literal)
}

/// The name of a component or a part, which ids hold as it is written.
fn component(name: &LitStr) -> Result<String> {
    let value = name.value();
    if value.contains('.') || value.contains(char::is_control) || value.trim() != value {
        let message = "a component's name holds no dot, control character or outer space";
        return Err(Error::new(name.span(), message));
    }
    Ok(value)
}

/// A dotted path of menus and windows, spelled as in ids.
fn path(path: &LitStr) -> Result<Vec<String>> {
    let steps: Vec<_> = path.value().split('.').map(slug).collect();
    if steps.iter().any(String::is_empty) {
        let message = "expected names with one dot between them, such as \"file.recent\"";
        return Err(Error::new(path.span(), message));
    }
    Ok(steps)
}

fn crate_path(option: &Ident, input: ParseStream<'_>) -> Result<syn::Path> {
    equals(option, input, "eframe::egui")?;
    if input.peek(LitStr) {
        return Err(input.error("write the path without quotes"));
    }
    syn::Path::parse_mod_style(input)
}
