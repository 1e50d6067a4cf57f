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
    pub(crate) fn of(place: Place, in_window: bool) -> Self {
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

    pub(crate) fn dialog(name: String) -> Self {
        Self {
            owner: Holder::Component(name),
            ..Self::default()
        }
    }

    pub(crate) fn part(name: String) -> Self {
        Self {
            owner: Holder::Part(name),
            ..Self::default()
        }
    }

    /// `None` in a part.
    pub(crate) fn component(&self) -> Option<&str> {
        match &self.owner {
            Holder::Main => Some(DEFAULT_COMPONENT),
            Holder::Component(name) => Some(name),
            Holder::Part(_) => None,
        }
    }

    pub(crate) fn path(&self) -> &[String] {
        &self.within
    }

    /// That of its innermost menu or window, or else of its dialog.
    pub(crate) fn name(&self) -> &str {
        (self.within.last().map(String::as_str))
            .or(self.component())
            .unwrap_or_default()
    }

    /// Text that no other place has.
    pub(crate) fn id(&self) -> String {
        (self.within.iter()).fold(format!("{:?}", self.owner), |id, name| id + "." + name)
    }

    pub(crate) fn entering(mut self, name: &str) -> Self {
        self.within.push(name.to_owned());
        self
    }

    pub(crate) fn is_of_same_holder(&self, other: &Self) -> bool {
        self.owner == other.owner
    }

    pub(crate) fn holds(&self, other: &Self) -> bool {
        self.owner == other.owner && other.within.starts_with(&self.within)
    }

    pub(crate) fn is_same_place(&self, other: &Self) -> bool {
        self.holds(other) && other.holds(self)
    }

    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Whether a function that declares this leaves out some of `outer`, where it is called.
    pub(crate) fn falls_short_of(&self, outer: &Self) -> bool {
        self.within.is_empty()
            && match (&self.owner, &outer.owner) {
                (Holder::Main, Holder::Component(_) | Holder::Part(_)) => true,
                (own, other) => own == other && !outer.within.is_empty(),
            }
    }

    /// Where this would be if the function around it, which declares `old`, declared `new`.
    pub(crate) fn moved(&self, old: &Self, new: &Self) -> Self {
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
    pub(crate) fn as_component(&self) -> String {
        self.options().join(", ")
    }

    pub(crate) fn options(&self) -> Vec<String> {
        let owner = match &self.owner {
            Holder::Main => format!("{DEFAULT_COMPONENT:?}"),
            Holder::Component(name) => format!("{name:?}"),
            Holder::Part(name) => format!("part = {name:?}"),
        };
        match self.within.as_slice() {
            [] => vec![owner],
            within => vec![owner, format!("{} = {:?}", self.kind(), within.join("."))],
        }
    }

    /// The options of an event, which cannot name a part.
    pub(crate) fn as_event(&self) -> Option<String> {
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
    pub(crate) fn describe(&self) -> String {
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
