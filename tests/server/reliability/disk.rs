//! A disk that the test controls. `shim.c` is preloaded into the unchanged binary, and asks here before each write
//! and sync, whichever thread makes it.

use std::io::{Read, Write};
use std::os::unix::net::{UnixListener, UnixStream};
use std::process::Command;
use std::sync::Arc;

use parking_lot::{Condvar, Mutex};
use tempfile::TempDir;

use super::rig::Rig;
use crate::support::eventually;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Errno {
    Io = 5,
    NoSpace = 28,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    LogWrite,
    LogSync,
    /// Only a checkpoint makes these two.
    DatabaseWrite,
    DatabaseSync,
}

/// The calls fail from the `nth` on, counted from 1.
struct Fault {
    calls: &'static [Call],
    nth: u64,
    errno: Errno,
}

#[derive(Default)]
struct State {
    fault: Option<Fault>,
    seen: u64,
    struck: Option<Call>,
    holds_syncs: bool,
    is_holding: bool,
}

#[derive(Default)]
struct Shared {
    state: Mutex<State>,
    released: Condvar,
}

pub struct Disk {
    shared: Arc<Shared>,
    _folder: TempDir,
}

impl Disk {
    /// Puts the rig's servers on a new disk, which works until it is told otherwise.
    pub fn under(rig: Rig) -> (Rig, Disk) {
        let folder = TempDir::new().unwrap();
        let [source, shim, socket] = ["shim.c", "shim.so", "socket"].map(|name| folder.path().join(name));
        std::fs::write(&source, include_str!("shim.c")).unwrap();
        let built = Command::new("cc").args(["-shared", "-fPIC", "-o"]).arg(&shim).arg(source).status();
        assert!(built.expect("cc is installed").success());
        let (listener, shared) = (UnixListener::bind(&socket).unwrap(), Arc::<Shared>::default());
        let served = shared.clone();
        std::thread::spawn(move || {
            for server in listener.incoming().flatten() {
                let shared = served.clone();
                std::thread::spawn(move || shared.serve(server));
            }
        });
        (rig.with("LD_PRELOAD", shim).with("DISK_SOCKET", socket), Disk { shared, _folder: folder })
    }

    pub fn fail(&self, calls: &'static [Call], nth: u64, errno: Errno) {
        *self.shared.state.lock() = State { fault: Some(Fault { calls, nth, errno }), ..State::default() };
    }

    pub fn fill(&self) {
        self.fail(&[Call::LogWrite, Call::DatabaseWrite], 1, Errno::NoSpace);
    }

    /// The first call that the fault has failed.
    pub fn struck(&self) -> Option<Call> {
        self.shared.state.lock().struck
    }

    pub fn mend(&self) {
        *self.shared.state.lock() = State::default();
        self.shared.released.notify_all();
    }

    /// Each sync of the log now waits to be released.
    pub fn hold_syncs(&self) {
        self.shared.state.lock().holds_syncs = true;
    }

    pub async fn sync_is_held(&self) {
        eventually("a sync begins", async || self.shared.state.lock().is_holding.then_some(())).await;
    }

    pub fn release_sync(&self) {
        self.shared.state.lock().is_holding = false;
        self.shared.released.notify_all();
    }
}

impl Shared {
    fn serve(&self, mut server: UnixStream) {
        let mut question = [0; 2];
        while server.read_exact(&mut question).is_ok() {
            let call = match &question {
                b"lw" => Call::LogWrite,
                b"ls" => Call::LogSync,
                b"dw" => Call::DatabaseWrite,
                _ => Call::DatabaseSync,
            };
            _ = server.write_all(&[self.decide(call).map_or(0, |errno| errno as u8)]);
        }
    }

    fn decide(&self, call: Call) -> Option<Errno> {
        let mut state = self.state.lock();
        if state.holds_syncs && call == Call::LogSync {
            state.is_holding = true;
            self.released.wait_while(&mut state, |state| state.is_holding);
        }
        let Fault { nth, errno, .. } = *state.fault.as_ref().filter(|fault| fault.calls.contains(&call))?;
        state.seen += 1;
        (state.seen >= nth).then(|| {
            state.struck.get_or_insert(call);
            errno
        })
    }
}
