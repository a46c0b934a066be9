//! Backward induction: evaluating each state once, after its children.

pub mod dense;
pub mod dfs;
pub mod graph_induction;
pub mod induction;
