//! What the code of a file does with places, as plain data. Names are resolved later, when all
//! files are known.

use std::ops::Range;

#[derive(Clone, Debug, Default)]
pub(in crate::project::audit) struct Facts {
    pub(super) types: Vec<TypeFacts>,
    pub(super) statics: Vec<String>,
    pub(super) bodies: Vec<Body>,
}

impl Facts {
    pub(in crate::project::audit) fn extend(&mut self, other: &Self) {
        self.types.extend_from_slice(&other.types);
        self.statics.extend_from_slice(&other.statics);
        self.bodies.extend_from_slice(&other.bodies);
    }
}

/// A struct or an enum. A variant is a field whose type is what it holds.
#[derive(Clone, Debug)]
pub(super) struct TypeFacts {
    pub(super) name: String,
    pub(super) is_enum: bool,
    pub(super) fields: Vec<(String, TypeWords)>,
}

/// The names in a type, outermost first: `Option`, `Vec` and `Tab`.
pub(super) type TypeWords = Vec<String>;

/// A function, or the variants of an enum, which may be events themselves.
#[derive(Clone, Debug, Default)]
pub(super) struct Body {
    pub(super) file: String,
    pub(super) line: u32,
    pub(super) owner: Option<String>,
    pub(super) name: String,
    pub(super) returns: TypeWords,
    pub(super) uses: Vec<Use>,
    pub(super) branches: Vec<Branch>,
    /// For each local variable, the uses that gave it its first value.
    pub(super) locals: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
pub(super) struct Use {
    pub(super) line: u32,
    pub(super) kind: UseKind,
    /// The innermost branch around it.
    pub(super) branch: Option<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum UseKind {
    Read(Place),
    Assign(Place),
    Update(Place),
    Call {
        callee: Callee,
        arguments: Vec<Place>,
    },
    ReadLocal(usize),
    SetLocal(usize),
    /// The enum and the variant.
    Construct(String, String),
}

#[derive(Clone, Debug)]
pub(super) enum Callee {
    Function(Option<String>, String),
    Method(Option<Place>, String),
}

/// Code that runs under a condition.
#[derive(Clone, Debug)]
pub(super) struct Branch {
    pub(super) parent: Option<usize>,
    /// The uses that decide it.
    pub(super) condition: Range<usize>,
    /// The condition holds here, and so may be a request that this code serves.
    pub(super) is_positive: bool,
    /// The variants that it picks from a value which is no mere field, and so may be a command.
    pub(super) variants: Vec<(String, String)>,
}

#[derive(Clone, Debug)]
pub(super) struct Place {
    pub(super) root: Root,
    pub(super) steps: Vec<Step>,
    /// Whoever is given it may change it.
    pub(super) is_lent: bool,
}

#[derive(Clone, Debug)]
pub(super) enum Root {
    Typed(TypeWords),
    /// A parameter such as `&mut bool`, whose owner is unknown.
    Parameter(String),
    Static(String),
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Field(String),
    Method(String),
}

impl Place {
    pub(super) fn new(root: Root, is_lent: bool) -> Self {
        let steps = Vec::new();
        Self {
            root,
            steps,
            is_lent,
        }
    }

    pub(super) fn then(mut self, step: Step, is_lent: bool) -> Self {
        self.steps.push(step);
        Self { is_lent, ..self }
    }
}
