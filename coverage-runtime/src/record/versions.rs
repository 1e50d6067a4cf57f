//! Bridges what the supported versions of egui do not have in common.
//!
//! A macro cannot ask for a version. But a type's own method wins over a trait's, and a name that
//! a block imports from egui wins over one from outside the block. So each stand-in here is used
//! only where egui has nothing of its name.

use std::sync::Arc;

/// Stands in for AccessKit, which up to egui 0.33 is a feature.
pub trait WithoutAccessKit {
    /// There are no nodes.
    fn accesskit_node_builder<I, T>(&self, _: I, _: impl FnOnce(&NoNode) -> T) -> Option<T> {
        None
    }
}

impl<T> WithoutAccessKit for T {}

/// Stands in for a node of AccessKit.
#[derive(Debug)]
pub enum NoNode {}

#[expect(missing_docs, reason = "there is no value to call them on")]
impl NoNode {
    pub fn role(&self) {}

    pub fn label(&self) -> Option<&str> {
        None
    }
}

/// What a callback around a pass is given, if egui's `Context` is `C`.
pub trait Callback<'a, C> {
    /// A `&Context`, or from egui 0.34 a `&mut Ui`.
    type Argument;
    /// Whether it is a `&Context`.
    const TAKES_CONTEXT: bool;
}

impl<'a, C: 'a> Callback<'a, C> for plugin::ContextCallback {
    type Argument = &'a C;
    const TAKES_CONTEXT: bool = true;
}

impl<'a, C, U: 'a> Callback<'a, C> for Arc<dyn Fn(&mut U) + Send + Sync> {
    type Argument = &'a mut U;
    const TAKES_CONTEXT: bool = false;
}

/// Stands in for egui's module of this name, which is private up to 0.33.
pub mod plugin {
    /// The type of a callback around a pass.
    #[derive(Debug)]
    pub enum ContextCallback {}
}

/// Defines `hook` and `Hook::IS_BEFORE_0_34` for [`__accessors!`](crate::__accessors).
///
/// From 0.33, adding a callback waits for a lock that egui holds while it runs the callbacks, so a
/// site in one of them would wait forever. Adding a plugin does not.
#[doc(hidden)]
#[macro_export]
macro_rules! __hook {
    ($($egui:tt)+) => {
        use $crate::__private::Identity;
        use $crate::__private::versions::{Callback, plugin};

        struct Hook(Identity);

        trait Plugin {
            fn debug_name(&self) -> &'static str;
            fn on_begin_pass(&mut self, context: &Context);
            fn on_end_pass(&mut self, context: &Context);
        }

        trait WithoutPlugins {
            fn add_plugin(&self, hook: Hook);
        }

        impl WithoutPlugins for Context {
            fn add_plugin(&self, hook: Hook) {
                use ::std::sync::Arc;
                self.on_begin_pass("eventcov", Arc::new(move |at| ACCESSORS.before_pass(at, &hook.0)));
                self.on_end_pass("eventcov", Arc::new(|at| ACCESSORS.after_pass(at)));
            }
        }

        fn hook(context: &Context, identity: Identity) {
            context.add_plugin(Hook(identity));
        }

        const _: () = {
            use $($egui)+::*;
            type Argument<'a> = <plugin::ContextCallback as Callback<'a, Context>>::Argument;

            impl Plugin for Hook {
                fn debug_name(&self) -> &'static str {
                    "eventcov"
                }

                fn on_begin_pass(&mut self, at: Argument<'_>) {
                    ACCESSORS.before_pass(at, &self.0);
                }

                fn on_end_pass(&mut self, at: Argument<'_>) {
                    ACCESSORS.after_pass(at);
                }
            }

            impl Hook {
                const IS_BEFORE_0_34: bool =
                    <plugin::ContextCallback as Callback<'_, Context>>::TAKES_CONTEXT;
            }
        };
    };
}
