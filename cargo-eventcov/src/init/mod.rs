//! Works out what an application needs for its first report.

mod change;
mod manifest;
mod origin;
