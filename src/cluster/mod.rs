//! One solve on several machines.
//!
//! Each process owns a share of every layer. The processes work in rounds of limited size, and after
//! each they exchange what concerns the others' states. When all is solved, process 0 asks the
//! questions and the others answer for their shares.

mod connect;
mod evaluate;
mod explore;
mod link;
mod net;
mod partition;
mod post;
mod settle;
mod share;
mod table;

use std::any::Any;
use std::sync::Arc;

use self::net::Net;
use self::share::Share;
use self::table::ClusterTable;
use crate::disk::Header;
use crate::engine::{Need, Request, require};
use crate::error::Error;
use crate::game::{Game, Rules};
use crate::solution::Solution;
use crate::text::counted;

const NAME: &str = "cluster";
/// Each layer takes a few exchanges among all processes.
const MOST_LAYERS: usize = 1 << 17;

/// The processes that share a solve, and which of them this is. See [`Request::solve_on`].
///
/// Their traffic is neither authenticated nor encrypted, so it belongs on a trusted network.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cluster {
    hosts: Vec<String>,
    process: usize,
    listen_on: Option<String>,
}

impl Cluster {
    pub(crate) const MOST_PROCESSES: usize = 1024;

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
        let problem = if hosts.len() > Self::MOST_PROCESSES {
            format!("more than {} hosts are listed", Self::MOST_PROCESSES)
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

impl<G: Game> Request<G> {
    /// Solves the whole of a game for two together with the cluster's other processes, each of which
    /// makes the same call. The game must be [identified](crate::Facts::identified), and indexed or encoded.
    ///
    /// Process 0 gets the solution. The others answer its questions until it is dropped, and then get
    /// `None`. Each look-up crosses the network, so [save](Solution::save) the table for work on many states.
    /// Memory and threads are each process's own, and so is a folder within the checkpoint's.
    ///
    /// # Errors
    ///
    /// [`Error::Peer`] if another process is absent, lost or failed, or solves another game.
    /// [`Error::Unsupported`] for a lone player, or for scores with cycles.
    pub fn solve_on(self, cluster: &Cluster, game: G) -> Result<Option<Solution<G>>, Error> {
        self.join(cluster, Arc::new(game))
    }

    pub(crate) fn join(
        mut self,
        cluster: &Cluster,
        game: Arc<G>,
    ) -> Result<Option<Solution<G>>, Error> {
        Header::require_facts::<G>("a cluster")?;
        self.settings.need = Need::Table;
        if let Some(folder) = &mut self.settings.checkpoint {
            folder.push(format!("process-{}-of-{}", cluster.process, cluster.hosts.len()));
        }
        let job = self.into_job(game)?;
        let rules = job.rules();
        require(!rules.is_lone(), NAME, "needs two players. Solve this game on one machine")?;
        require(
            !Rules::<G>::INDEXED || rules.layers() <= MOST_LAYERS,
            NAME,
            "takes at most 131,072 layers. Solve this game on one machine",
        )?;
        let mut net = Net::open(cluster, &job)?;
        let share = Share::solve(&job, &mut net).inspect_err(|error| net.abort(error))?;
        if cluster.leads() {
            return job.into_solution(NAME, Box::new(ClusterTable::new(share, net))).map(Some);
        }
        table::serve(&share, &mut net).inspect_err(|error| net.abort(error))?;
        Ok(None)
    }
}

impl<G: Game> Solution<G> {
    /// How many states each process holds, if a cluster solved the game.
    pub fn states_per_process(&self) -> Option<&[u64]> {
        let table: &dyn Any = self.whole_table().ok()?;
        table.downcast_ref::<ClusterTable<G>>().map(ClusterTable::states_per_process)
    }
}
