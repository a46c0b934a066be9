//! How a table came to be.

#[derive(Clone)]
pub struct Report {
    pub engine: String,
    /// `None` where none of the library's algorithms did the work.
    pub algorithm: Option<&'static str>,
    /// The stated facts that exist for the sake of speed, and that the algorithm had no use for.
    pub unused_facts: Vec<&'static str>,
    /// The missing fact that would help most, and what it buys.
    pub advice: Option<&'static str>,
    pub may_have_cycles: bool,
}

impl Report {
    /// For a table from a file, or from a user's own engine.
    pub fn of_engine(name: &str) -> Self {
        Self {
            engine: name.into(),
            algorithm: None,
            unused_facts: Vec::new(),
            advice: None,
            may_have_cycles: true,
        }
    }

    pub fn algorithm(&self) -> &str {
        self.algorithm.unwrap_or(&self.engine)
    }
}
