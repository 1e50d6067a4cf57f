//! Ties places and calls to the application's types and functions, by the types that the source
//! spells out. A piece of state is a field of a type, whichever value of that type holds it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::facts::{Callee, Facts, Place, Root, Step, TypeFacts};

/// Methods of other crates' types that give a view of their receiver, or of a part of it.
const VIEWS: &str = "as_ref as_deref as_slice unwrap expect iter get first last lock borrow read \
                     write enumerate find filter rev skip zip entry or_default or_insert \
                     or_insert_with values flatten ok";
/// Those that change it.
const CHANGES: &str = "push push_str push_back push_front pop pop_back pop_front insert insert_str \
                       remove swap_remove clear retain truncate drain extend extend_from_slice \
                       append take replace replace_range swap reverse rotate_left rotate_right \
                       resize fill dedup splice store toggle clone_from get_or_insert \
                       get_or_insert_with get_or_insert_default take_if send";

pub(super) type State = u32;

pub(super) struct Names<'a> {
    facts: &'a Facts,
    types: FxHashMap<&'a str, Vec<&'a TypeFacts>>,
    /// The bodies, by name.
    functions: FxHashMap<&'a str, Vec<usize>>,
    statics: FxHashSet<&'a str>,
    states: FxHashMap<String, State>,
    /// By state, such as `Document.text`.
    pub(super) spelled: Vec<String>,
    /// The states that mean something only in their own function.
    pub(super) parameters: FxHashSet<State>,
}

/// Where a place leads.
#[derive(Default)]
pub(super) struct Resolved<'a> {
    /// The lists and options on the way, which it depends on.
    pub(super) through: Vec<State>,
    state: Option<State>,
    /// The application's type that it is or holds.
    ty: Option<&'a str>,
    /// It is that type, and no list or option of it.
    is_plain: bool,
}

impl Resolved<'_> {
    /// Whether a function of the application that is given it says itself what it uses.
    pub(super) fn is_own(&self) -> bool {
        self.is_plain
    }
}

impl<'a> Names<'a> {
    pub(super) fn new(facts: &'a Facts) -> Self {
        let (mut types, mut functions) = Default::default();
        let add_type = |types: &mut FxHashMap<_, Vec<_>>, it: &'a TypeFacts| {
            types.entry(&*it.name).or_default().push(it);
        };
        facts.types.iter().for_each(|it| add_type(&mut types, it));
        let add_body = |functions: &mut FxHashMap<_, Vec<_>>, index: usize| {
            let name = &*facts.bodies[index].name;
            functions.entry(name).or_default().push(index);
        };
        (0..facts.bodies.len()).for_each(|it| add_body(&mut functions, it));
        Self {
            facts,
            types,
            functions,
            statics: facts.statics.iter().map(String::as_str).collect(),
            states: FxHashMap::default(),
            spelled: Vec::new(),
            parameters: FxHashSet::default(),
        }
    }

    fn state(&mut self, name: String) -> State {
        *self.states.entry(name).or_insert_with_key(|name| {
            self.spelled.push(name.clone());
            self.spelled.len() as State - 1
        })
    }

    fn fields(&self, ty: &str) -> impl Iterator<Item = &'a (String, Vec<String>)> + use<'a, '_> {
        let alike = self.types.get(ty).into_iter().flatten();
        alike.flat_map(|it| &it.fields)
    }

    pub(super) fn is_enum(&self, ty: &str) -> bool {
        (self.types.get(ty)).is_some_and(|all| all.iter().any(|it| it.is_enum))
    }

    /// Whether a variant holds a value of this type.
    pub(super) fn holds(&self, owner: &str, variant: &str, ty: &str) -> bool {
        (self.fields(owner)).any(|(name, words)| name == variant && words.iter().any(|it| it == ty))
    }

    fn set_type(&self, resolved: &mut Resolved<'a>, words: &[String]) {
        let own = words.iter().find_map(|it| self.types.get_key_value(&**it));
        resolved.ty = own.map(|(name, _)| *name);
        let wrappers = words.iter().take_while(|it| Some(&***it) != resolved.ty);
        let is_pointer = |it: &String| {
            "Box Rc Arc RefCell Mutex RwLock"
                .split(' ')
                .any(|word| word == it)
        };
        resolved.is_plain =
            resolved.ty.is_some_and(|it| !self.is_enum(it)) && wrappers.into_iter().all(is_pointer);
    }

    pub(super) fn resolve(&mut self, place: &Place) -> Resolved<'a> {
        let mut resolved = Resolved::default();
        match &place.root {
            Root::Typed(words) => self.set_type(&mut resolved, words),
            Root::Parameter(name) => {
                resolved.state = Some(self.state(name.clone()));
                self.parameters.extend(resolved.state);
            }
            Root::Static(name) if self.statics.contains(&**name) => {
                resolved.state = Some(self.state(name.clone()));
            }
            Root::Static(_) => {}
        }
        for step in &place.steps {
            let leave =
                |it: &mut Resolved<'_>| it.through.extend(it.state.take().filter(|_| !it.is_plain));
            match step {
                Step::Field(name) => {
                    let field = |ty| Some((ty, &self.fields(ty).find(|it| it.0 == *name)?.1));
                    if let Some((ty, words)) = resolved.ty.and_then(field) {
                        leave(&mut resolved);
                        self.set_type(&mut resolved, words);
                        resolved.state = Some(self.state(format!("{ty}.{name}")));
                    }
                }
                Step::Method(name) => match self.method(&resolved, name) {
                    Some(body) => {
                        leave(&mut resolved);
                        self.set_type(&mut resolved, &self.facts.bodies[body].returns);
                    }
                    None if is_view(name) => {}
                    None => return Resolved::default(),
                },
            }
        }
        resolved
    }

    /// The state of a place, with all that lies in it if it is a struct.
    pub(super) fn whole(&mut self, resolved: &Resolved<'a>) -> Vec<State> {
        let mut states = Vec::from_iter(resolved.state);
        let mut types = Vec::from_iter(resolved.ty.filter(|_| resolved.is_plain));
        let mut next = 0;
        while let Some(&ty) = types.get(next) {
            next += 1;
            for (name, words) in Vec::from_iter(self.fields(ty)) {
                states.push(self.state(format!("{ty}.{name}")));
                let mut field = Resolved::default();
                self.set_type(&mut field, words);
                types.extend(field.ty.filter(|it| field.is_plain && !types.contains(it)));
            }
        }
        states
    }

    fn method(&self, receiver: &Resolved<'a>, name: &str) -> Option<usize> {
        // A list of a type has methods of its own.
        let is_of_a_list = !receiver.is_plain && (is_among(CHANGES, name) || is_among(VIEWS, name));
        let ty = receiver.ty.filter(|_| !is_of_a_list)?;
        let mut named = self.functions.get(name)?.iter().copied();
        named.find(|&it| self.facts.bodies[it].owner.as_deref() == Some(ty))
    }

    /// The body that a call runs, if it is the application's own.
    pub(super) fn callee(&mut self, callee: &Callee, file: &str) -> Option<usize> {
        match callee {
            Callee::Method(receiver, name) => {
                let receiver = self.resolve(receiver.as_ref()?);
                self.method(&receiver, name)
            }
            Callee::Function(owner, name) => {
                let owner = owner
                    .as_deref()
                    .filter(|it| it.starts_with(char::is_uppercase));
                let bodies = &self.facts.bodies;
                let named = self
                    .functions
                    .get(&**name)
                    .filter(|_| name.starts_with(char::is_lowercase))?;
                let named = named
                    .iter()
                    .copied()
                    .filter(|&it| bodies[it].owner.as_deref() == owner);
                named.min_by_key(|&it| bodies[it].file != file)
            }
        }
    }
}

/// Whether a method of another crate changes its receiver.
pub(super) fn changes(method: &str) -> bool {
    is_among(CHANGES, method)
        || ["set", "sort", "fetch_"]
            .iter()
            .any(|it| method.starts_with(it))
}

/// Whether it only leads to a part of its receiver.
pub(super) fn is_view(method: &str) -> bool {
    method.ends_with("_mut") || is_among(VIEWS, method)
}

fn is_among(words: &str, name: &str) -> bool {
    words.split(' ').any(|it| it == name)
}
