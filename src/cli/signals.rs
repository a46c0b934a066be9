//! Ctrl-C, SIGTERM, and the abort that follows a failed allocation.

use std::ffi::c_int;
use std::io;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, LazyLock, Once};

use signal_hook::consts::{SIGABRT, SIGINT, SIGTERM};
use signal_hook::{flag, low_level};

use super::failure::status;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// A handler cannot be removed, so once the command is over this gives the signals their usual effect.
static IS_OVER: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Whether Ctrl-C or SIGTERM has come since the handlers were installed.
pub fn is_interrupted() -> bool {
    INTERRUPTED.load(Relaxed)
}

/// Our handlers, for the signals that the program neither handles nor ignores. They act until this is dropped.
pub struct Handlers(());

impl Handlers {
    pub fn install() -> Self {
        static ONCE: Once = Once::new();
        INTERRUPTED.store(false, Relaxed);
        IS_OVER.store(false, Relaxed);
        ONCE.call_once(|| {
            for signal in
                [SIGINT, SIGTERM, SIGABRT].into_iter().filter(|&signal| is_default(signal))
            {
                // Without its handler a signal still ends the program, only with less said.
                let _ = handle(signal);
            }
            // A write past `ulimit -f` then fails as on a full disk.
            #[cfg(unix)]
            if is_default(libc::SIGXFSZ) {
                let _ = flag::register(libc::SIGXFSZ, Arc::default());
            }
        });
        Self(())
    }
}

impl Drop for Handlers {
    fn drop(&mut self) {
        IS_OVER.store(true, Relaxed);
    }
}

fn handle(signal: c_int) -> io::Result<()> {
    flag::register_conditional_default(signal, Arc::clone(&IS_OVER))?;
    if signal == SIGABRT {
        // SAFETY: `on_abort` makes only async-signal-safe calls.
        return unsafe { low_level::register(SIGABRT, on_abort) }.map(drop);
    } else if signal == SIGINT {
        // A second Ctrl-C ends the process at once. A second SIGTERM does not, since `timeout` and some
        // schedulers send it to the process and again to its group.
        flag::register_conditional_shutdown(
            signal,
            status::INTERRUPTED.into(),
            Arc::clone(&INTERRUPTED),
        )?;
    }
    flag::register(signal, Arc::clone(&INTERRUPTED)).map(drop)
}

/// Rust aborts when an allocation fails, and a library can set no hook for that. Any other abort takes its course.
fn on_abort() {
    #[cfg(unix)]
    if io::Error::last_os_error().kind() == io::ErrorKind::OutOfMemory {
        const MESSAGE: &str =
            "error: reached the system's memory limit, such as that of ulimit -v\n";
        // SAFETY: the text is static.
        unsafe { libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len()) };
        low_level::exit(status::LIMIT.into());
    }
    let _ = low_level::emulate_default_handler(SIGABRT);
}

/// A shell ignores SIGINT for a job in the background, which Ctrl-C in the foreground must not stop.
#[cfg(unix)]
fn is_default(signal: c_int) -> bool {
    // SAFETY: a `sigaction` of zeros is valid, and the call only writes to it.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_DFL
    }
}

#[cfg(not(unix))]
fn is_default(_: c_int) -> bool {
    true
}

#[cfg(all(test, unix))]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    #[test]
    fn a_signal_that_the_program_handles_or_ignores_is_left_alone() {
        static HANDLED: AtomicBool = AtomicBool::new(false);
        extern "C" fn own(_: libc::c_int) {
            HANDLED.store(true, Relaxed);
        }
        // SAFETY: the handler only stores to an atomic.
        unsafe {
            libc::signal(libc::SIGTERM, own as *const () as usize);
            let before = libc::signal(libc::SIGINT, libc::SIG_IGN);
            let _ours = super::Handlers::install();
            libc::raise(libc::SIGTERM);
            libc::raise(libc::SIGINT);
            libc::signal(libc::SIGINT, before);
        }
        assert!(HANDLED.load(Relaxed) && !super::is_interrupted());
    }
}
