//! Drives the editor with real clicks and keys, in a temporary documents folder.

mod appearance;
mod editing;
mod files;
mod printing;
mod searching;
mod sequences;
mod user;
