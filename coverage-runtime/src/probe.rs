//! Tells egui's types from others that are spelled alike, without naming any of them.
//!
//! A macro sees no types, so its code has to compile for all of them. Each prober here has a method
//! that exists only for the right type, and dereferences to one whose method of the same name says
//! `None`. Method lookup picks the first that applies.

use std::fmt::{self, Debug, Formatter};
use std::marker::PhantomData;
use std::ops::Deref;
use std::sync::Arc;

/// `Probe::<Wanted, _>::new(&value).get()` is `Some` if the value is a `Wanted`, or becomes one
/// after up to three dereferences.
pub struct Probe<'a, Wanted, T: ?Sized>(Once<'a, Wanted, T>);

/// What [`Probe`] tries second.
pub struct Once<'a, Wanted, T: ?Sized>(Twice<'a, Wanted, T>);

/// What [`Probe`] tries third.
pub struct Twice<'a, Wanted, T: ?Sized>(Thrice<'a, Wanted, T>);

/// What [`Probe`] tries fourth.
pub struct Thrice<'a, Wanted, T: ?Sized>(&'a T, Other<Wanted>);

/// What [`Probe`] ends in.
#[derive(Debug)]
pub struct Other<Wanted>(PhantomData<Wanted>);

/// What the other probers end in.
#[derive(Debug)]
pub struct Foreign;

impl<'a, Wanted, T: ?Sized> Probe<'a, Wanted, T> {
    /// Prepares to look at a value.
    #[inline(always)]
    pub fn new(value: &'a T) -> Self {
        Self(Once(Twice(Thrice(value, Other(PhantomData)))))
    }
}

impl<'a, Wanted> Probe<'a, Wanted, Wanted> {
    /// The value itself.
    #[inline(always)]
    pub fn get(&self) -> Option<&'a Wanted> {
        Some(self.0.0.0.0)
    }
}

impl<'a, Wanted, T: ?Sized + Deref<Target = Wanted>> Once<'a, Wanted, T> {
    /// What the value points to.
    #[inline(always)]
    pub fn get(&self) -> Option<&'a Wanted> {
        Some(self.0.0.0)
    }
}

impl<'a, Wanted, T: ?Sized + Deref<Target: Deref<Target = Wanted>>> Twice<'a, Wanted, T> {
    /// What the value points to through two pointers.
    pub fn get(&self) -> Option<&'a Wanted> {
        Some(self.0.0)
    }
}

impl<'a, Wanted, T> Thrice<'a, Wanted, T>
where
    T: ?Sized + Deref<Target: Deref<Target: Deref<Target = Wanted>>>,
{
    /// What the value points to through three pointers.
    pub fn get(&self) -> Option<&'a Wanted> {
        Some(self.0)
    }
}

macro_rules! falls_back {
    ($($prober:ident => $next:ty, $field:tt;)+) => {$(
        impl<'a, Wanted, T: ?Sized> Deref for $prober<'a, Wanted, T> {
            type Target = $next;

            #[inline(always)]
            fn deref(&self) -> &Self::Target {
                &self.$field
            }
        }

        impl<Wanted, T: ?Sized> Debug for $prober<'_, Wanted, T> {
            fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($prober))
            }
        }
    )+};
}

falls_back! {
    Probe => Once<'a, Wanted, T>, 0;
    Once => Twice<'a, Wanted, T>, 0;
    Twice => Thrice<'a, Wanted, T>, 0;
    Thrice => Other<Wanted>, 1;
}

impl<Wanted> Other<Wanted> {
    /// The value is of another type.
    pub fn get<'a>(&self) -> Option<&'a Wanted> {
        None
    }
}

impl Foreign {
    /// The value is no menu or header.
    pub fn opener<R>(&self) -> Option<Opener<'static, R>> {
        None
    }

    /// The value is no modal.
    pub fn modal<R>(&self) -> Option<&'static R> {
        None
    }

    /// The value is no condition.
    pub fn holds(&self) -> Option<bool> {
        None
    }
}

/// `Truth(&value).holds()` reads a `bool`, a count of key presses, or a dropped payload.
#[derive(Debug)]
pub struct Truth<'a, T>(pub &'a T);

impl Truth<'_, bool> {
    /// The value itself.
    #[inline(always)]
    pub fn holds(&self) -> Option<bool> {
        Some(*self.0)
    }
}

impl Truth<'_, usize> {
    /// Whether there was a press.
    pub fn holds(&self) -> Option<bool> {
        Some(*self.0 > 0)
    }
}

impl<T> Truth<'_, Option<Arc<T>>> {
    /// Whether a payload was dropped on a widget.
    pub fn holds(&self) -> Option<bool> {
        Some(self.0.is_some())
    }
}

impl<Zone, T> Truth<'_, (Zone, Option<Arc<T>>)> {
    /// Whether a payload was dropped in a zone.
    pub fn holds(&self) -> Option<bool> {
        Some(self.0.1.is_some())
    }
}

impl<T> Deref for Truth<'_, T> {
    type Target = Foreign;

    fn deref(&self) -> &Foreign {
        &Foreign
    }
}

/// The button of a menu or a header.
#[derive(Debug)]
pub struct Opener<'a, R> {
    /// Its `Response`.
    pub button: &'a R,
    /// It was clicked.
    pub clicked: bool,
    /// Whether its menu is open; `None` for a header, which only a click opens.
    pub open: Option<bool>,
}

/// Defines the prober `__EventcovContainer` for the egui crate at the given path.
///
/// What menus and modals return is generic, so [`Probe`] cannot name it.
#[doc(hidden)]
#[macro_export]
macro_rules! __containers {
    ($($egui:tt)+) => {
        struct __EventcovContainer<'a, T>(&'a T);

        const _: () = {
            use ::core::option::Option::{self, None, Some};
            use $($egui)+::{CollapsingResponse, InnerResponse, ModalResponse, Response};
            type Opener<'a> = Option<$crate::__private::Opener<'a, Response>>;

            fn opener(button: &Response, open: Option<bool>) -> Opener<'_> {
                Some($crate::__private::Opener { button, clicked: button.clicked(), open })
            }
            impl<'a, T> __EventcovContainer<'a, InnerResponse<Option<T>>> {
                fn opener(&self) -> Opener<'a> {
                    opener(&self.0.response, Some(self.0.inner.is_some()))
                }
            }
            impl<'a, T> __EventcovContainer<'a, (Response, Option<InnerResponse<T>>)> {
                fn opener(&self) -> Opener<'a> {
                    opener(&self.0.0, Some(self.0.1.is_some()))
                }
            }
            impl<'a, T> __EventcovContainer<'a, CollapsingResponse<T>> {
                fn opener(&self) -> Opener<'a> {
                    opener(&self.0.header_response, None)
                }
            }
            impl<'a, Header, Body> __EventcovContainer<'a, (Response, InnerResponse<Header>, Body)> {
                fn opener(&self) -> Opener<'a> {
                    opener(&self.0.0, None)
                }
            }
            impl<'a, T> __EventcovContainer<'a, ModalResponse<T>> {
                fn modal(&self) -> Option<&'a Response> {
                    Some(&self.0.response)
                }
            }
            impl<'a, T> __EventcovContainer<'a, &ModalResponse<T>> {
                fn modal(&self) -> Option<&'a Response> {
                    Some(&self.0.response)
                }
            }
            impl<T> ::core::ops::Deref for __EventcovContainer<'_, T> {
                type Target = $crate::__private::Foreign;

                fn deref(&self) -> &Self::Target {
                    &$crate::__private::Foreign
                }
            }
        };
    };
}
