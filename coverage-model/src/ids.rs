//! Dense numbers for the parts of a model. They hold for one model only, and are never stored.

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub struct $name(u16);

        impl $name {
            /// The one at this position of its model's list.
            ///
            /// # Panics
            ///
            /// If `index` does not fit in 16 bits, which no model allows.
            pub fn from_index(index: usize) -> Self {
                Self(u16::try_from(index).expect("a model's lists are limited in size"))
            }

            /// Its position in its model's list, from 0.
            pub fn index(self) -> usize {
                self.0.into()
            }
        }
    };
}

id! {
    /// An event of a model. Events keep the order of the model's file.
    EventId
}
id! {
    /// The root or a dialog of a model. Components are in the order of their names.
    ComponentId
}
id! {
    /// A window, tab or page of a model. Windows keep the order of the model's file.
    WindowId
}
