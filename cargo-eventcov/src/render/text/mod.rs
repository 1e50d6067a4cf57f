//! The report for a terminal.

mod line;
mod table;
