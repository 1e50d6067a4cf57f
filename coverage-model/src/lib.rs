//! Event-flow models, coverage criteria and interchange formats of eventcov.

pub mod annotations;
