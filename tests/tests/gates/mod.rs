//! The gates, their outputs and the GitHub Action.

mod action;
mod baseline;
mod editor;
mod freshness;
mod git;
mod handlers;
mod in_diff;
mod outputs;
mod overwriting;
mod pull_request;
mod runner;
mod table;
mod thresholds;
