//! The exchange of a cluster, on a timely dataflow.
//!
//! A round is one timestamp: each process sends its messages, and has all of its own once timely's
//! frontier has passed. Nobody can be more than two rounds ahead, so their size bounds the memory that
//! messages take. The dataflow has a thread to itself, so a busy process still sends heartbeats.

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
use timely::dataflow::operators::{Exchange as _, Input, Inspect, Probe};
use timely::worker::{Config, Worker};

use super::compress::{Compressed, compress, decompress};
use super::connect::connect;
use super::hosts::Cluster;
use super::link::Link;
use crate::engine::AnyJob;
use crate::engine::exchange::{Exchange, Message};
use crate::error::{Error, PeerProblem, Stop};
use crate::runtime::Monitor;

const HEARTBEAT: Duration = Duration::from_secs(1);
const POLL_INTERVAL: Duration = Duration::from_millis(20);
/// A process that fails waits this long for the others to hear why.
const LINGER: Duration = Duration::from_secs(3);
/// The reason why a process left may arrive just after its socket has closed.
const GRACE: Duration = Duration::from_millis(300);

/// From one process to another in one round: to, from, the round, the number, and the messages, each
/// with its layer and id.
type Batch = (u64, u64, u64, u64, Vec<(u64, u64, Compressed)>);
/// To, from and, unless it is a heartbeat, whether a limit was the cause of the failure and its text.
type Notice = (u64, u64, Option<(bool, String)>);

enum Command {
    Send(Vec<Batch>),
    Abort(bool, String),
}

type Delivery = Result<Vec<Batch>, (usize, PeerProblem)>;

pub struct Network {
    me: usize,
    hosts: Vec<String>,
    monitor: Arc<Monitor>,
    rounds: u64,
    /// For each round under way, what this process has sent to itself.
    own_messages: VecDeque<(Vec<Message>, u64)>,
    deliveries: Receiver<Delivery>,
    io_thread: Option<(Sender<Command>, JoinHandle<()>)>,
}

impl Network {
    pub fn open(cluster: &Cluster, job: &AnyJob) -> Result<Self, Error> {
        let sockets = connect(cluster, job.rules(), &job.monitor)?;
        let links = sockets.into_iter().map(|socket| socket.map(Link::new).transpose());
        let links = links.collect::<Result<Vec<_>, _>>()?;
        let (me, hooks) = (cluster.process, Hooks::default());
        let local = ProcessBuilder::new_typed_vector(1, hooks.refill.clone(), None);
        let (mut builders, threads) =
            initialize_networking_from_sockets(local, links.clone(), me, 1, hooks)?;
        // Dropping this would wait for timely's threads, and panic at the way in which `Link` ends them.
        std::mem::forget(threads);
        let (builder, (commands, taken), (deliver, deliveries)) =
            (builders.remove(0), channel(), channel());
        let thread = std::thread::Builder::new().name("cluster".into()).spawn(move || {
            // Without a clock, a worker spins where it should sleep.
            let clock = Some(Instant::now());
            let worker = Worker::new(Config::default(), Allocator::Tcp(builder.build()), clock);
            let failure = run_dataflow(worker, &links, &taken, &deliver);
            links.iter().flatten().for_each(Link::close);
            let _ = failure.map(|failure| deliver.send(Err(failure)));
        })?;
        Ok(Self {
            me,
            hosts: cluster.hosts.clone(),
            monitor: Arc::clone(&job.monitor),
            rounds: 0,
            own_messages: VecDeque::new(),
            deliveries,
            io_thread: Some((commands, thread)),
        })
    }

    fn command(&self, command: Command) {
        if let Some((commands, thread)) = &self.io_thread {
            // If the I/O thread has gone, the deliveries say why.
            let _ = commands.send(command);
            thread.thread().unpark();
        }
    }

    /// Tells the others why this process leaves.
    pub fn abort(&self, error: &Error) {
        let is_limit = matches!(error, Error::Stopped { reason, .. } | Error::TooLarge { reason, .. } if *reason != Stop::Cancelled);
        self.command(Command::Abort(is_limit, error.to_string()));
    }
}

impl Exchange for Network {
    fn me(&self) -> usize {
        self.me
    }

    fn processes(&self) -> usize {
        self.hosts.len()
    }

    fn send(&mut self, messages: Vec<Message>, number: u64) {
        let mut batches: Vec<Batch> = (0..self.processes() as u64)
            .map(|to| (to, self.me as u64, self.rounds, number, Vec::new()))
            .collect();
        let (own, others): (_, Vec<_>) =
            messages.into_iter().partition(|message| message.peer == self.me);
        for Message { peer, layer, id, words } in others {
            batches[peer].4.push((layer as u64, id as u64, compress(&words)));
        }
        batches.remove(self.me);
        self.rounds += 1;
        self.own_messages.push_back((own, number));
        self.command(Command::Send(batches));
    }

    fn receive(&mut self) -> Result<(Vec<Message>, Vec<u64>), Error> {
        let (mut received, number) = self.own_messages.pop_front().unwrap_or_default();
        let mut numbers = vec![number; self.processes()];
        let delivery = loop {
            match self.deliveries.recv_timeout(POLL_INTERVAL) {
                Ok(delivery) => break delivery,
                Err(RecvTimeoutError::Timeout) => {
                    self.monitor.poll().inspect_err(|error| self.abort(error))?
                }
                Err(RecvTimeoutError::Disconnected) => break Err((self.me, PeerProblem::Lost)),
            }
        };
        let batches = delivery.map_err(|(peer, problem)| problem.of(peer, &self.hosts[peer]))?;
        for (_, from, _, number, messages) in batches {
            numbers[from as usize] = number;
            let open = |(layer, id, words): &(u64, u64, _)| Message {
                peer: from as usize,
                layer: *layer as usize,
                id: *id as usize,
                words: decompress(words),
            };
            received.extend(messages.iter().map(open));
        }
        Ok((received, numbers))
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        if let Some((commands, thread)) = self.io_thread.take() {
            drop(commands);
            thread.thread().unpark();
            let _ = thread.join();
        }
    }
}

/// Runs the dataflow until the commands end, or some process fails.
fn run_dataflow(
    mut worker: Worker,
    links: &[Option<Link>],
    commands: &Receiver<Command>,
    deliver: &Sender<Delivery>,
) -> Option<(usize, PeerProblem)> {
    let (mut batches, mut notices) = (InputHandle::new(), InputHandle::new());
    let (inbox, failure) =
        (Rc::new(RefCell::new(Vec::<Batch>::new())), Rc::new(RefCell::new(None)));
    let frontier = worker.dataflow::<u64, _, _>(|scope| {
        let (inbox, failure) = (Rc::clone(&inbox), Rc::clone(&failure));
        scope
            .input_from(&mut notices)
            .container::<Vec<Notice>>()
            .exchange(|notice| notice.0)
            .inspect(move |(_, from, why)| {
                if let Some((is_limit, text)) = why.clone() {
                    let problem = if is_limit { PeerProblem::Stopped } else { PeerProblem::Failed };
                    failure.borrow_mut().get_or_insert((*from as usize, problem(text)));
                }
            });
        let arrivals =
            scope.input_from(&mut batches).container::<Vec<Batch>>().exchange(|batch| batch.0);
        arrivals.inspect(move |batch| inbox.borrow_mut().push(batch.clone())).probe().0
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
        match commands.try_recv() {
            Ok(Command::Send(outgoing)) => {
                outgoing.into_iter().for_each(|batch| batches.send(batch));
                batches.advance_to(batches.time() + 1);
                continue;
            }
            Ok(Command::Abort(is_limit, text)) => {
                notify(Some((is_limit, text)));
                let began = Instant::now();
                while began.elapsed() < LINGER
                    && !links.iter().flatten().all(Link::is_lost)
                    && (failure.borrow().is_none() || began.elapsed() < GRACE)
                {
                    worker.step_or_park(Some(POLL_INTERVAL));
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
        worker.step_or_park(Some(POLL_INTERVAL));
        while !frontier.less_equal(&awaited) {
            let _ = deliver
                .send(Ok(inbox.borrow_mut().extract_if(.., |batch| batch.2 == awaited).collect()));
            awaited += 1;
        }
        let is_lost = |link: &Option<Link>| link.as_ref().is_some_and(Link::is_lost);
        first_loss = first_loss.or_else(|| Some((links.iter().position(is_lost)?, Instant::now())));
        let lost = first_loss
            .filter(|(_, when)| when.elapsed() >= GRACE)
            .map(|(process, _)| (process, PeerProblem::Lost));
        if let Some(failure) = failure.take().or(lost) {
            return Some(failure);
        }
    }
}
