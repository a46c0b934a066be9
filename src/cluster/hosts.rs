//! The list of a cluster's processes.

use std::fmt;

use crate::error::Error;
use crate::text::counted;

/// The processes that share a solve, and which of them this is. See [`Request::solve_on`](crate::Request::solve_on).
///
/// To listen beyond loopback they need a [key](Self::key). Their traffic is not encrypted.
#[derive(Clone, PartialEq, Eq)]
pub struct Cluster {
    pub(super) hosts: Vec<String>,
    pub(super) process: usize,
    pub(super) listen_on: Option<String>,
    pub(super) key: Option<Vec<u8>>,
}

impl Cluster {
    pub(crate) const MAX_PROCESSES: usize = 1024;
    const MIN_KEY_BYTES: usize = 16;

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
            return Ok(Self { hosts, process, listen_on: None, key: None });
        };
        Err(Error::Invalid { problem })
    }

    /// Listens on `address` rather than on this process's entry in the list, which the others still call.
    /// It is `host:port`, or a host such as `0.0.0.0` that keeps the listed port.
    #[must_use]
    pub fn listen_on(self, address: impl Into<String>) -> Self {
        Self { listen_on: Some(address.into()), ..self }
    }

    /// Admits only the processes that hold the same `secret`. They prove that by a challenge, and never send it.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if it has fewer than 16 bytes.
    pub fn key(self, secret: impl Into<Vec<u8>>) -> Result<Self, Error> {
        let (secret, least) = (secret.into(), Self::MIN_KEY_BYTES);
        if secret.len() < least {
            let bytes = counted(secret.len() as u64, "byte");
            let problem = format!("the key has {bytes}, and needs at least {least} random ones");
            return Err(Error::Invalid { problem });
        }
        Ok(Self { key: Some(secret), ..self })
    }
}

/// Leaves out the key.
impl fmt::Debug for Cluster {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cluster")
            .field("hosts", &self.hosts)
            .field("process", &self.process)
            .field("listen_on", &self.listen_on)
            .finish_non_exhaustive()
    }
}
