//! A small text editor with the dialogs of the WordPad that Memon, Soffa and Pollack studied in
//! "Coverage Criteria for GUI Testing" (2001).
//!
//! `#[eventcov::component]` finds the widgets by itself. The remaining annotations say what the
//! code cannot: which event opens or closes which dialog or window.

mod app;
mod command;
mod dialogs;
mod document;
mod files;
mod folder;
mod font;
mod menus;
mod page;
mod printout;
mod search;
mod sheet;
mod shortcuts;
mod theme;
mod toolbar;

pub use app::Wordpad;
