//! A place in the interface, and the annotation that declares it.

use eventcov_syntax::Place;

const DEFAULT_COMPONENT: &str = "Main";

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct DeclaredScope {
    owner: Holder,
    /// The menus and windows around it, outermost first.
    within: Vec<String>,
    /// The innermost of those is a window.
    in_window: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
enum Holder {
    #[default]
    Main,
    Component(String),
    Part(String),
}

impl DeclaredScope {
    pub(super) fn of(place: Place, in_window: bool) -> Self {
        let component = place.component.filter(|name| name != DEFAULT_COMPONENT);
        let owner = place
            .part
            .map(Holder::Part)
            .or(component.map(Holder::Component));
        Self {
            owner: owner.unwrap_or_default(),
            in_window: in_window && !place.within.is_empty(),
            within: place.within,
        }
    }

    pub(super) fn dialog(name: String) -> Self {
        Self {
            owner: Holder::Component(name),
            ..Self::default()
        }
    }

    pub(super) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Whether a function that declares this leaves out some of `outer`, where it is called.
    pub(super) fn falls_short_of(&self, outer: &Self) -> bool {
        self.within.is_empty()
            && match (&self.owner, &outer.owner) {
                (Holder::Main, Holder::Component(_) | Holder::Part(_)) => true,
                (own, other) => own == other && !outer.within.is_empty(),
            }
    }

    /// Where this would be if the function around it, which declares `old`, declared `new`.
    pub(super) fn moved(&self, old: &Self, new: &Self) -> Self {
        match self.within.strip_prefix(old.within.as_slice()) {
            Some([]) if self.owner == old.owner && old != new => new.clone(),
            Some(inner) if self.owner == old.owner => Self {
                owner: new.owner.clone(),
                within: [&new.within, inner].concat(),
                in_window: self.in_window,
            },
            _ => self.clone(),
        }
    }

    /// The arguments of `#[component]`.
    pub(super) fn as_component(&self) -> String {
        let owner = match &self.owner {
            Holder::Main => format!("{DEFAULT_COMPONENT:?}"),
            Holder::Component(name) => format!("{name:?}"),
            Holder::Part(name) => format!("part = {name:?}"),
        };
        match self.within.as_slice() {
            [] => owner,
            within => format!("{owner}, {} = {:?}", self.kind(), within.join(".")),
        }
    }

    /// The options of an event, which cannot name a part.
    pub(super) fn as_event(&self) -> Option<String> {
        let mut options = match &self.owner {
            Holder::Main => Vec::new(),
            Holder::Component(name) => vec![format!("component = {name:?}")],
            Holder::Part(_) => return None,
        };
        if !self.within.is_empty() {
            options.push(format!("within = {:?}", self.within.join(".")));
        }
        Some(options.join(", "))
    }

    /// `the menu `file``, `the dialog `Print``.
    pub(super) fn describe(&self) -> String {
        match &self.owner {
            _ if !self.within.is_empty() => {
                format!("the {} `{}`", self.kind(), self.within.join("."))
            }
            Holder::Main => format!("`{DEFAULT_COMPONENT}`"),
            Holder::Component(name) => format!("the dialog `{name}`"),
            Holder::Part(name) => format!("the part `{name}`"),
        }
    }

    fn kind(&self) -> &'static str {
        if self.in_window { "window" } else { "menu" }
    }
}
