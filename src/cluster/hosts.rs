//! The list of a cluster's processes.

use crate::error::Error;
use crate::text::counted;

/// The processes that share a solve, and which of them this is. See [`Request::solve_on`](crate::Request::solve_on).
///
/// Their traffic is neither authenticated nor encrypted, so it belongs on a trusted network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cluster {
    pub(super) hosts: Vec<String>,
    pub(super) process: usize,
    pub(super) listen_on: Option<String>,
}

impl Cluster {
    pub(crate) const MAX_PROCESSES: usize = 1024;

    /// Whether this is process 0, which gets the solution.
    pub(crate) fn leads(&self) -> bool {
        self.process == 0
    }

    /// `hosts` has a `host:port` for each process, in the same order for all, and this process listens on
    /// `hosts[process]`.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if there is no such host, or there are more than 1,024.
    pub fn new(
        hosts: impl IntoIterator<Item: Into<String>>,
        process: usize,
    ) -> Result<Self, Error> {
        let hosts: Vec<_> = hosts.into_iter().map(Into::into).collect();
        let problem = if hosts.len() > Self::MAX_PROCESSES {
            format!("more than {} hosts are listed", Self::MAX_PROCESSES)
        } else if process >= hosts.len() {
            let listed = counted(hosts.len() as u64, "host");
            format!("there is no process {process}: they count from 0, and the list has {listed}")
        } else {
            return Ok(Self { hosts, process, listen_on: None });
        };
        Err(Error::Invalid { problem })
    }

    /// Listens on `address` rather than on this process's entry in the list, which the others still call.
    /// It is `host:port`, or a host such as `0.0.0.0` that keeps the listed port.
    #[must_use]
    pub fn listen_on(self, address: impl Into<String>) -> Self {
        Self { listen_on: Some(address.into()), ..self }
    }
}
