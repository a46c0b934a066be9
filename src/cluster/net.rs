//! Exchanges among all processes, on a timely dataflow.
//!
//! An exchange is one timestamp: each process sends its letters, and has all of its own once timely's
//! frontier has passed. Nobody can be more than two exchanges ahead, so their size bounds the memory that
//! letters take. The dataflow has a thread to itself, so a busy process still shows that it lives.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, TryRecvError, channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use timely::communication::allocator::ProcessBuilder;
use timely::communication::allocator::zero_copy::initialize::initialize_networking_from_sockets;
use timely::communication::{Allocator, Hooks};
use timely::dataflow::InputHandle;
use timely::dataflow::operators::{Exchange, Input, Inspect, Probe};
use timely::worker::{Config, Worker};

use super::Cluster;
use super::connect::connect;
use super::link::Link;
use super::post::{Letter, Squeezed, squeeze, unsqueeze};
use crate::engine::Job;
use crate::error::{Error, PeerProblem, Stop};
use crate::game::Game;
use crate::runtime::Monitor;

const HEARTBEAT: Duration = Duration::from_secs(1);
const GLANCE: Duration = Duration::from_millis(20);
/// A process that fails waits so long for the others to hear why.
const LINGER: Duration = Duration::from_secs(3);
/// Word of why a process left may arrive just after it is gone.
const GRACE: Duration = Duration::from_millis(300);

/// From one process to another in one exchange: to, from, the exchange, the vote, and the letters, each
/// with its layer and id.
type Parcel = (u64, u64, u64, u64, Vec<(u64, u64, Squeezed)>);
/// To, from and, unless it is a heartbeat, whether a limit was the cause of the failure and its text.
type Notice = (u64, u64, Option<(bool, String)>);

enum Order {
    Exchange(Vec<Parcel>),
    Abort(bool, String),
}

type Delivery = Result<Vec<Parcel>, (usize, PeerProblem)>;

pub struct Net {
    pub me: usize,
    pub processes: usize,
    hosts: Vec<String>,
    monitor: Arc<Monitor>,
    exchanges: u64,
    /// For each exchange under way, what this process has sent to itself.
    begun: VecDeque<(Vec<Letter>, u64)>,
    deliveries: Receiver<Delivery>,
    courier: Option<(Sender<Order>, JoinHandle<()>)>,
}

impl Net {
    pub fn open<G: Game>(cluster: &Cluster, job: &Job<G>) -> Result<Self, Error> {
        let sockets = connect(cluster, job.rules(), &job.monitor)?;
        let links = sockets
            .into_iter()
            .map(|socket| socket.map(Link::new).transpose())
            .collect::<Result<_, _>>()?;
        Self::start(cluster, links, Arc::clone(&job.monitor))
    }

    fn start(
        cluster: &Cluster,
        links: Vec<Option<Link>>,
        monitor: Arc<Monitor>,
    ) -> Result<Self, Error> {
        let (me, hooks) = (cluster.process, Hooks::default());
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (mut builders, threads) =
            initialize_networking_from_sockets(local, links.clone(), me, 1, hooks)?;
        // Dropping this would wait for timely's threads, and panic at the way in which `Link` ends them.
        std::mem::forget(threads);
        let (builder, (orders, taken), (deliver, deliveries)) =
            (builders.remove(0), channel(), channel());
        let thread = std::thread::Builder::new().name("cluster".into()).spawn(move || {
            // Without a clock, a worker spins where it should sleep.
            let worker = Worker::new(
                Config::default(),
                Allocator::Tcp(builder.build()),
                Some(Instant::now()),
            );
            let failure = carry(worker, &links, &taken, &deliver);
            links.iter().flatten().for_each(Link::close);
            let _ = failure.map(|failure| deliver.send(Err(failure)));
        })?;
        let hosts = cluster.hosts.clone();
        Ok(Self {
            me,
            processes: hosts.len(),
            hosts,
            monitor,
            exchanges: 0,
            begun: VecDeque::new(),
            deliveries,
            courier: Some((orders, thread)),
        })
    }

    fn order(&self, order: Order) {
        if let Some((orders, thread)) = &self.courier {
            // If the courier has gone, the deliveries say why.
            let _ = orders.send(order);
            thread.thread().unpark();
        }
    }

    /// [Sends](Self::send), and waits for what the others have sent.
    pub fn exchange(
        &mut self,
        letters: impl IntoIterator<Item = Letter>,
        vote: u64,
    ) -> Result<(Vec<Letter>, Vec<u64>), Error> {
        self.send(letters.into_iter().collect(), vote);
        self.receive()
    }

    /// Begins an exchange of letters, with a vote that goes to everyone. Beginning the next before
    /// this is received spares a process the wait for a slower one.
    pub fn send(&mut self, letters: Vec<Letter>, vote: u64) {
        let mut parcels: Vec<Parcel> = (0..self.processes as u64)
            .map(|to| (to, self.me as u64, self.exchanges, vote, Vec::new()))
            .collect();
        let (own, others): (_, Vec<_>) =
            letters.into_iter().partition(|letter| letter.peer == self.me);
        for letter in others {
            parcels[letter.peer].4.push((
                letter.layer as u64,
                letter.id as u64,
                squeeze(&letter.words),
            ));
        }
        parcels.remove(self.me);
        self.exchanges += 1;
        self.begun.push_back((own, vote));
        self.order(Order::Exchange(parcels));
    }

    /// Ends the oldest exchange. Gives the letters that came, and each process's vote.
    pub fn receive(&mut self) -> Result<(Vec<Letter>, Vec<u64>), Error> {
        let (mut received, vote) = self.begun.pop_front().unwrap_or_default();
        let mut votes = vec![vote; self.processes];
        let delivery = loop {
            match self.deliveries.recv_timeout(GLANCE) {
                Ok(delivery) => break delivery,
                Err(RecvTimeoutError::Timeout) => {
                    self.monitor.poll().inspect_err(|error| self.abort(error))?
                }
                Err(RecvTimeoutError::Disconnected) => break Err((self.me, PeerProblem::Lost)),
            }
        };
        for (_, from, _, vote, letters) in
            delivery.map_err(|(process, problem)| problem.of(process, &self.hosts[process]))?
        {
            votes[from as usize] = vote;
            let open = |(layer, id, words): &(u64, u64, _)| Letter {
                peer: from as usize,
                layer: *layer as usize,
                id: *id as usize,
                words: unsqueeze(words),
            };
            received.extend(letters.iter().map(open));
        }
        Ok((received, votes))
    }

    /// Each process's `number`.
    pub fn poll(&mut self, number: u64) -> Result<Vec<u64>, Error> {
        Ok(self.exchange([], number)?.1)
    }

    /// The least of the numbers that the processes have.
    pub fn least(&mut self, number: Option<u64>) -> Result<Option<u64>, Error> {
        Ok(self
            .poll(number.unwrap_or(u64::MAX))?
            .into_iter()
            .min()
            .filter(|&least| least != u64::MAX))
    }

    /// The greatest of the numbers that the processes have.
    pub fn greatest(&mut self, number: usize) -> Result<usize, Error> {
        Ok(self.poll(number as u64)?.into_iter().fold(0, u64::max) as usize)
    }

    /// Tells the others why this process leaves.
    pub fn abort(&self, error: &Error) {
        let is_limit = matches!(error, Error::Stopped { reason, .. } | Error::TooLarge { reason, .. } if *reason != Stop::Cancelled);
        self.order(Order::Abort(is_limit, error.to_string()));
    }
}

impl Drop for Net {
    fn drop(&mut self) {
        if let Some((orders, thread)) = self.courier.take() {
            drop(orders);
            thread.thread().unpark();
            let _ = thread.join();
        }
    }
}

/// Runs the dataflow until the orders end, or some process fails.
fn carry(
    mut worker: Worker,
    links: &[Option<Link>],
    orders: &Receiver<Order>,
    deliver: &Sender<Delivery>,
) -> Option<(usize, PeerProblem)> {
    let (mut parcels, mut notices) = (InputHandle::new(), InputHandle::new());
    let (inbox, failure) =
        (Rc::new(RefCell::new(Vec::<Parcel>::new())), Rc::new(RefCell::new(None)));
    let frontier = worker.dataflow::<u64, _, _>(|scope| {
        let (inbox, failure) = (Rc::clone(&inbox), Rc::clone(&failure));
        scope
            .input_from(&mut notices)
            .container::<Vec<Notice>>()
            .exchange(|notice| notice.0)
            .inspect(move |(_, from, why)| {
                if let Some((is_limit, text)) = why.clone() {
                    let problem = if is_limit {
                        PeerProblem::Stopped(text)
                    } else {
                        PeerProblem::Failed(text)
                    };
                    failure.borrow_mut().get_or_insert((*from as usize, problem));
                }
            });
        let arrivals =
            scope.input_from(&mut parcels).container::<Vec<Parcel>>().exchange(|parcel| parcel.0);
        arrivals.inspect(move |parcel| inbox.borrow_mut().push(parcel.clone())).probe().0
    });
    let me = worker.index() as u64;
    let mut notify = |why: Option<(bool, String)>| {
        (0..links.len() as u64)
            .filter(|&to| to != me)
            .for_each(|to| notices.send((to, me, why.clone())));
        notices.advance_to(notices.time() + 1);
    };

    let (mut awaited, mut last_beat, mut first_loss) = (0, Instant::now(), None);
    loop {
        match orders.try_recv() {
            Ok(Order::Exchange(outgoing)) => {
                outgoing.into_iter().for_each(|parcel| parcels.send(parcel));
                parcels.advance_to(parcels.time() + 1);
                continue;
            }
            Ok(Order::Abort(is_limit, text)) => {
                notify(Some((is_limit, text)));
                let began = Instant::now();
                while began.elapsed() < LINGER
                    && !links.iter().flatten().all(Link::is_lost)
                    && (failure.borrow().is_none() || began.elapsed() < GRACE)
                {
                    worker.step_or_park(Some(GLANCE));
                }
                return None;
            }
            Err(TryRecvError::Disconnected) => return None,
            Err(TryRecvError::Empty) => {}
        }
        if last_beat.elapsed() >= HEARTBEAT {
            last_beat = Instant::now();
            notify(None);
        }
        worker.step_or_park(Some(GLANCE));
        while !frontier.less_equal(&awaited) {
            let _ = deliver.send(Ok(inbox
                .borrow_mut()
                .extract_if(.., |parcel| parcel.2 == awaited)
                .collect()));
            awaited += 1;
        }
        first_loss = first_loss.or_else(|| {
            Some((
                links.iter().position(|link| link.as_ref().is_some_and(Link::is_lost))?,
                Instant::now(),
            ))
        });
        let lost = first_loss
            .filter(|(_, when)| when.elapsed() >= GRACE)
            .map(|(process, _)| (process, PeerProblem::Lost));
        if let Some(failure) = failure.take().or(lost) {
            return Some(failure);
        }
    }
}
