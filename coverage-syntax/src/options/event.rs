//! The options of an event, which all four ways to mark one share.

use eventcov_protocol::declaration::{Choice, EventDeclaration};
use eventcov_protocol::{Cause, Gesture};
use syn::parse::{Parse, ParseStream};
use syn::punctuated::Punctuated;
use syn::{Error, Expr, Ident, LitStr, Result, Token, bracketed};

use super::{Given, component, crate_path, equals, flag, literal, path, text, unknown};
use crate::names::slug;

/// What the author says of an event. `kind` is folded into the other fields.
#[derive(Clone, Default)]
#[expect(missing_docs, reason = "the fields are the options of the same names")]
pub struct EventOptions {
    pub name: Option<String>,
    pub component: Option<String>,
    pub within: Option<Vec<String>>,
    pub label: Option<Expr>,
    pub forwards: bool,
    pub skip: Option<String>,
    pub egui: Option<syn::Path>,
    /// The options that go to the model as they are.
    pub declared: EventDeclaration,
}

#[rustfmt::skip]
const OPTIONS: [&str; 21] = [
    "name", "component", "within", "egui", "forwards", "skip",
    "kind", "opens_menu", "shows", "opens", "closes_dialog", "quits", "maybe", "closes_window",
    "dismiss", "on", "shortcut", "each", "label", "global", "was",
];

/// The options that say something of an event, and so nothing of a site that is none.
const OF_EVENTS: &[&str] = OPTIONS.split_at(6).1;

const KINDS: [&str; 5] = [
    "system-interaction",
    "menu-open",
    "unrestricted-focus",
    "restricted-focus",
    "termination",
];

impl EventOptions {
    /// The site is no event.
    pub(crate) fn is_silent(&self) -> bool {
        self.forwards || self.skip.is_some()
    }

    fn read(&mut self, option: &Ident, input: ParseStream<'_>) -> Result<()> {
        let text = || text(option, input);
        let flag = || flag(option, input);
        match option.to_string().as_str() {
            "name" => {
                self.name = Some(slug(&text()?.value()));
                self.declared.named = true;
            }
            "component" => self.component = Some(component(&text()?)?),
            "within" => self.within = Some(path(&text()?)?),
            "opens_menu" => self.declared.opens_menu = flag()?,
            "shows" => self.declared.shows = Some(path(&text()?)?.join(".")),
            "opens" => self.declared.opens = Some(component(&text()?)?),
            "closes_dialog" => self.declared.closes_dialog = flag()?,
            "quits" => self.declared.quits = flag()?,
            "maybe" => self.declared.maybe = flag()?,
            "closes_window" => self.declared.closes_window = flag()?,
            "dismiss" => self.declared.dismiss = flag()?,
            "on" => self.declared.on = Some(gesture(&text()?)?),
            "shortcut" => self.declared.shortcut = Some(text()?.value()),
            "each" => self.declared.each = choices(option, input)?,
            "label" => {
                equals(option, input, "expression")?;
                self.label = Some(input.parse()?);
            }
            "global" => self.declared.global = flag()?,
            "was" => self.declared.was = Some(old_id(&text()?)?),
            "forwards" => self.forwards = flag()?,
            "skip" => {
                equals(option, input, "\"the reason\"")?;
                self.skip = Some(literal(input)?.value());
            }
            _ => self.egui = Some(crate_path(option, input)?),
        }
        Ok(())
    }

    fn fold_kind(&mut self, kind: &LitStr, given: &Given) -> Result<()> {
        let name = kind.value();
        let (allowed, needed): (&[&str], _) = match name.as_str() {
            "system-interaction" => (&["closes_window"], None),
            "menu-open" => (&["opens_menu"], None),
            "unrestricted-focus" => (&["shows", "closes_window"], Some("shows")),
            "restricted-focus" => (&["opens", "closes_dialog"], Some("opens")),
            "termination" => (&["closes_dialog", "quits"], None),
            _ => return Err(unknown("kind", &name, kind.span(), &KINDS)),
        };
        let effects = [
            "opens_menu",
            "shows",
            "opens",
            "closes_dialog",
            "quits",
            "closes_window",
        ];
        let mut others = effects.iter().filter(|effect| !allowed.contains(effect));
        if let Some(other) = others.find_map(|effect| given.get(effect)) {
            let message = format!("`{other}` conflicts with the kind `{name}`; remove one of them");
            return Err(Error::new(other.span(), message));
        }
        if let Some(needed) = needed.filter(|needed| given.get(needed).is_none()) {
            let message = format!("the kind `{name}` needs `{needed} = \"…\"`");
            return Err(Error::new(kind.span(), message));
        }
        self.declared.opens_menu |= name == "menu-open";
        self.declared.terminates =
            name == "termination" && !self.declared.closes_dialog && !self.declared.quits;
        Ok(())
    }

    /// Labels whose names would collide stay as they are written.
    fn name_choices(&mut self) {
        let slugs: Vec<_> = self
            .declared
            .each
            .iter()
            .map(|choice| slug(&choice.label))
            .collect();
        for (choice, own) in self.declared.each.iter_mut().zip(&slugs) {
            let is_unique = slugs.iter().filter(|other| *other == own).count() == 1;
            let last = if is_unique { own } else { &choice.label };
            choice.name = match &self.name {
                Some(name) => format!("{name}_{last}"),
                None => last.clone(),
            };
        }
    }
}

impl Parse for EventOptions {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let mut options = Self::default();
        let mut kind = None;
        let given = Given::parse(input, &OPTIONS, |option, input| {
            if option == "kind" {
                kind = Some(text(option, input)?);
                return Ok(());
            }
            options.read(option, input)
        })?;

        given.exclude("skip", &["forwards"])?;
        given.exclude("skip", OF_EVENTS)?;
        given.exclude("forwards", OF_EVENTS)?;
        given.exclude(
            "opens_menu",
            &["shows", "opens", "closes_dialog", "quits", "dismiss"],
        )?;
        given.exclude("shows", &["opens", "closes_dialog", "quits"])?;
        given.exclude("quits", &["opens", "closes_dialog"])?;
        given.exclude(
            "closes_window",
            &["opens_menu", "opens", "closes_dialog", "quits"],
        )?;
        given.exclude("each", &["was"])?;
        if let Some(kind) = &kind {
            options.fold_kind(kind, &given)?;
        }
        let crosses = options.declared.opens.is_some()
            || options.declared.closes_dialog
            || options.declared.quits
            || options.declared.terminates;
        given.require("maybe", crosses, "`opens`, `closes_dialog` or `quits`")?;
        given.require(
            "label",
            !options.declared.each.is_empty(),
            "`each = [\"…\"]`",
        )?;
        options.name_choices();
        Ok(options)
    }
}

fn gesture(name: &LitStr) -> Result<Gesture> {
    let value = name.value();
    // Keys are named with `shortcut`.
    let known = || {
        Gesture::ALL
            .iter()
            .copied()
            .filter(|it| it.cause() != Cause::Key)
    };
    known()
        .find(|gesture| gesture.name() == value)
        .ok_or_else(|| {
            let names = Vec::from_iter(known().map(Gesture::name));
            unknown("gesture", &value, name.span(), &names)
        })
}

fn old_id(id: &LitStr) -> Result<String> {
    if id.value().contains('.') {
        return Ok(id.value());
    }
    Err(Error::new(
        id.span(),
        "expected a whole id, such as \"Main.file.open\"",
    ))
}

fn choices(option: &Ident, input: ParseStream<'_>) -> Result<Vec<Choice>> {
    equals(option, input, "[\"…\", \"…\"]")?;
    let list;
    let brackets = bracketed!(list in input);
    let mut choices: Vec<Choice> = Vec::new();
    for written in Punctuated::<_, Token![,]>::parse_terminated_with(&list, literal)? {
        let label = written.value();
        if choices.iter().any(|choice| choice.label == label) {
            return Err(Error::new(written.span(), "this label is listed twice"));
        }
        let name = String::new();
        choices.push(Choice { label, name });
    }
    if choices.is_empty() {
        return Err(Error::new(brackets.span.join(), "list at least one label"));
    }
    Ok(choices)
}
