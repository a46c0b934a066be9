//! Ctrl-C, SIGTERM, and the abort that follows a failed allocation.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Whether Ctrl-C or SIGTERM has come since the handlers were installed.
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

pub use system::Handlers;

#[cfg(unix)]
mod system {
    use std::{io, mem, ptr};

    use libc::{SIG_DFL, SIG_IGN, SIGABRT, SIGINT, SIGTERM, c_int, sigaction};

    use super::{INTERRUPTED, Relaxed};
    use crate::cli::failure::status;

    /// Our handlers, for the signals that the program does not handle itself. Dropping this restores
    /// what they replaced.
    pub struct Handlers(Vec<(c_int, sigaction)>);

    impl Handlers {
        pub fn install() -> Self {
            INTERRUPTED.store(false, Relaxed);
            let handlers: [(_, extern "C" fn(c_int)); 3] =
                [(SIGINT, on_interrupt), (SIGTERM, on_interrupt), (SIGABRT, on_abort)];
            // SAFETY: a `sigaction` of zeros is valid, and both handlers are async-signal-safe.
            let install = |(signal, handler): (_, extern "C" fn(c_int))| unsafe {
                let (mut old, mut new): (sigaction, sigaction) = mem::zeroed();
                (new.sa_sigaction, new.sa_flags) = (handler as usize, libc::SA_RESTART);
                sigaction(signal, ptr::null(), &mut old);
                let is_free = [SIG_DFL, SIG_IGN].contains(&old.sa_sigaction);
                (is_free && sigaction(signal, &new, ptr::null_mut()) == 0).then_some((signal, old))
            };
            Self(handlers.into_iter().filter_map(install).collect())
        }
    }

    impl Drop for Handlers {
        fn drop(&mut self) {
            for (signal, old) in &self.0 {
                // SAFETY: `old` came from the system.
                unsafe { sigaction(*signal, old, ptr::null_mut()) };
            }
        }
    }

    /// A second Ctrl-C ends the process at once. A second SIGTERM does not, since `timeout` and some
    /// schedulers send it to the process and again to its group.
    extern "C" fn on_interrupt(signal: c_int) {
        if INTERRUPTED.swap(true, Relaxed) && signal == SIGINT {
            // SAFETY: `_exit` is async-signal-safe.
            unsafe { libc::_exit(status::INTERRUPTED.into()) };
        }
    }

    /// Rust aborts when an allocation fails, and a library can set no hook for that. Any other abort
    /// takes its course when this returns.
    extern "C" fn on_abort(_: c_int) {
        const MESSAGE: &str =
            "error: reached the system's memory limit, such as that of ulimit -v\n";
        if io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM) {
            // SAFETY: both calls are async-signal-safe, and the text is static.
            unsafe {
                libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
                libc::_exit(status::LIMIT.into());
            }
        }
        // SAFETY: both calls are async-signal-safe. This lets a SIGABRT from `kill` end the process too.
        unsafe {
            libc::signal(SIGABRT, SIG_DFL);
            libc::raise(SIGABRT);
        }
    }
}

#[cfg(not(unix))]
mod system {
    use super::{INTERRUPTED, Relaxed};

    pub struct Handlers;

    impl Handlers {
        pub fn install() -> Self {
            // This fails if the program has a handler of its own, which then stays.
            let _ = ctrlc::try_set_handler(|| INTERRUPTED.store(true, Relaxed));
            Self
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    #[test]
    fn a_programs_own_handler_is_kept() {
        static HANDLED: AtomicBool = AtomicBool::new(false);
        extern "C" fn own(_: libc::c_int) {
            HANDLED.store(true, Relaxed);
        }
        // SAFETY: the handler only stores to an atomic.
        unsafe {
            libc::signal(libc::SIGTERM, own as *const () as usize);
            let _ours = super::Handlers::install();
            libc::raise(libc::SIGTERM);
        }
        assert!(HANDLED.load(Relaxed) && !super::is_interrupted());
    }
}
