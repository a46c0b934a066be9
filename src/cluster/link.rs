//! A socket whose failure is noted, where timely would panic.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use timely::communication::allocator::zero_copy::stream::Stream;

/// A living process sends something every second.
const SILENCE: Duration = Duration::from_secs(15);

#[derive(Clone)]
pub struct Link(Arc<Shared>);

struct Shared {
    socket: TcpStream,
    is_lost: AtomicBool,
    is_closed: AtomicBool,
}

impl Link {
    pub fn new(socket: TcpStream) -> io::Result<Self> {
        socket.set_nodelay(true)?;
        socket.set_read_timeout(Some(SILENCE))?;
        Ok(Self(Arc::new(Shared { socket, is_lost: false.into(), is_closed: false.into() })))
    }

    pub fn is_lost(&self) -> bool {
        self.0.is_lost.load(Relaxed)
    }

    /// Ends timely's threads for this socket. Its worker must be gone.
    pub fn close(&self) {
        self.0.is_closed.store(true, Relaxed);
        let _ = self.0.socket.shutdown(Shutdown::Both);
    }
}

impl Read for Link {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            match (&self.0.socket).read(buffer) {
                Ok(count @ 1..) => return Ok(count),
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                _ => break,
            }
        }
        self.0.is_lost.store(true, Relaxed);
        // timely panics at any result that could be given here, so the thread leaves by unwinding,
        // which prints nothing. Doing so sooner would poison the worker's queue.
        while !self.0.is_closed.load(Relaxed) {
            std::thread::sleep(Duration::from_millis(50));
        }
        while cfg!(panic = "abort") {
            std::thread::park();
        }
        std::panic::resume_unwind(Box::new(()))
    }
}

impl Write for Link {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_lost() || (&self.0.socket).write_all(bytes).is_err() {
            self.0.is_lost.store(true, Relaxed);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Stream for Link {
    fn try_clone(&self) -> io::Result<Self> {
        Ok(self.clone())
    }

    fn set_nonblocking(&self, nonblocking: bool) -> io::Result<()> {
        self.0.socket.set_nonblocking(nonblocking)
    }

    fn shutdown(&self, _: Shutdown) -> io::Result<()> {
        Ok(())
    }
}
