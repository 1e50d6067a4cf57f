//! The end-to-end tests. They are one program, which links once and keeps every core busy.

mod adopting;
mod bad_input;
mod command_line;
mod examples;
mod exploring;
mod explosions;
mod faults;
mod gates;
mod html;
mod inputs;
mod install;
mod instances;
mod interchange;
mod mismatches;
mod model_files;
mod planning;
mod recording;
mod schemas;
mod shards;
mod sites;
mod views;
mod vocabulary;
