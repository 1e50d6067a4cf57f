//! The options of `#[component]`, `#[scope]`, `window!` and `dialog!`.

use syn::parse::ParseStream;
use syn::punctuated::Punctuated;
use syn::{Ident, LitStr, Result, Token, bracketed};

use super::{Given, component, crate_path, equals, flag, literal, path, text};
use crate::names::slug;

/// What the author says of a part of the interface.
#[derive(Clone, Default)]
#[expect(missing_docs, reason = "the fields are the options of the same names")]
pub struct ScopeOptions {
    pub component: Option<String>,
    pub part: Option<String>,
    /// The windows around it, and then the window itself.
    pub window: Vec<String>,
    pub open_at_start: bool,
    pub menu: Vec<String>,
    pub unprompted: bool,
    pub container: bool,
    pub uses: Option<String>,
    pub name: Option<String>,
    pub helpers: Vec<Ident>,
    pub egui: Option<syn::Path>,
}

#[rustfmt::skip]
const OPTIONS: [&str; 11] = [
    "component", "window", "open_at_start", "menu", "unprompted", "part", "container", "uses",
    "name", "helpers", "egui",
];

impl ScopeOptions {
    /// Parses the arguments of `#[component]` or `#[scope]`.
    pub fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut options = Self::default();
        let name = input.peek(LitStr).then(|| leading(input)).transpose()?;
        let given = Given::parse(input, &OPTIONS, |option, input| options.read(option, input))?;
        if let Some(name) = &name {
            for option in ["component", "part"] {
                given.require(option, false, "to stand without a name in front")?;
            }
            options.component = Some(component(name)?);
        }
        given.exclude("part", &["component"])?;
        given.exclude("container", &["uses"])?;
        given.require(
            "open_at_start",
            !options.window.is_empty(),
            "`window = \"…\"`",
        )?;
        given.require(
            "unprompted",
            options.component.is_some() || !options.window.is_empty(),
            "the name of a dialog or a window",
        )?;
        given.require(
            "uses",
            options.name.is_some(),
            "a name for this copy: `name = \"…\"`",
        )?;
        given.require("name", options.uses.is_some(), "`uses = \"…\"`")?;
        Ok(options)
    }

    /// Parses the arguments of `window!`.
    pub fn parse_window(input: ParseStream<'_>) -> Result<Self> {
        let mut options = Self::default();
        let window = path(&leading(input)?)?;
        let known = ["component", "within", "open_at_start", "unprompted"];
        Given::parse(input, &known, |option, input| options.read(option, input))?;
        options.window.extend(window);
        Ok(options)
    }

    /// Parses the arguments of `dialog!`.
    pub fn parse_dialog(input: ParseStream<'_>) -> Result<Self> {
        let mut options = Self {
            component: Some(component(&leading(input)?)?),
            ..Self::default()
        };
        if !input.is_empty() && !input.peek(syn::Ident) {
            return Err(input.error("expected `unprompted`"));
        }
        Given::parse(input, &["unprompted"], |option, input| {
            options.read(option, input)
        })?;
        Ok(options)
    }

    fn read(&mut self, option: &Ident, input: ParseStream<'_>) -> Result<()> {
        let text = || text(option, input);
        match option.to_string().as_str() {
            "component" => self.component = Some(component(&text()?)?),
            "part" => self.part = Some(component(&text()?)?),
            "window" | "within" => self.window = path(&text()?)?,
            "open_at_start" => self.open_at_start = flag(option, input)?,
            "menu" => self.menu = path(&text()?)?,
            "unprompted" => self.unprompted = flag(option, input)?,
            "container" => self.container = flag(option, input)?,
            "uses" => self.uses = Some(component(&text()?)?),
            "name" => self.name = Some(slug(&text()?.value())),
            "helpers" => self.helpers = functions(option, input)?,
            _ => self.egui = Some(crate_path(option, input)?),
        }
        Ok(())
    }
}

/// The name in front of the options.
fn leading(input: ParseStream<'_>) -> Result<LitStr> {
    let name = literal(input)?;
    if !input.is_empty() {
        input.parse::<Token![,]>()?;
    }
    Ok(name)
}

fn functions(option: &Ident, input: ParseStream<'_>) -> Result<Vec<Ident>> {
    equals(option, input, "[function, …]")?;
    let list;
    bracketed!(list in input);
    let names = Punctuated::<Ident, Token![,]>::parse_terminated(&list).map_err(|error| {
        let message = "expected the names of functions, without quotes or paths";
        syn::Error::new(error.span(), message)
    })?;
    Ok(names.into_iter().collect())
}
