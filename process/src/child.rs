//! One child, as the operating system sees it.
//!
//! The child inherits a pipe whose other end only we hold, set up so that the kernel sends SIGKILL to the
//! child's process group when that end closes. Unlike `PR_SET_PDEATHSIG`, this follows our process rather than the
//! spawning thread, and it reaches the children of a wrapper script.
#![allow(unsafe_code, reason = "std has no fcntl, and runs code between fork and exec only unsafely")]

use std::fs::File;
use std::io::{self, PipeWriter};
use std::os::fd::{AsRawFd, OwnedFd, RawFd};
use std::os::unix::{fs::FileExt, net::UnixStream, process::CommandExt};
use std::path::PathBuf;
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use rustix::fs::MemfdFlags;
use rustix::process::{Pid, Resource, Rlimit, Signal, kill_process_group, prlimit, setrlimit};

/// How long a read waits before the child is looked at.
pub(crate) const TICK: Duration = Duration::from_millis(20);
/// From `<fcntl.h>`; the libc crate lacks it.
const F_SETSIG: libc::c_int = 10;

/// What becomes of a child's standard output and standard error.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Streams {
    Captured,
    Discarded,
}

/// A file in memory that children can open, and that leaves nothing behind however we end.
pub struct SharedFile(pub File);

impl SharedFile {
    pub fn new() -> io::Result<Self> {
        Ok(Self(rustix::fs::memfd_create("gepard", MemfdFlags::CLOEXEC)?.into()))
    }

    pub fn path(&self) -> PathBuf {
        format!("/proc/{}/fd/{}", std::process::id(), self.0.as_raw_fd()).into()
    }
}

pub(crate) struct Child {
    child: std::process::Child,
    /// Its standard output, which is also a way to write to it.
    pub socket: UnixStream,
    /// Its standard error.
    log: File,
    /// Kept open, since it is read after each request.
    memory_counts: File,
    status: Option<ExitStatus>,
    _lifeline: PipeWriter,
}

impl Child {
    pub fn spawn(mut command: Command, streams: Streams, limits: [(Resource, Rlimit); 4]) -> io::Result<Self> {
        let (socket, their_socket) = UnixStream::pair()?;
        socket.set_read_timeout(Some(TICK))?;
        let (their_lifeline, lifeline) = io::pipe()?;
        let log = SharedFile::new()?.0;
        match streams {
            Streams::Captured => command.stdout(OwnedFd::from(their_socket)).stderr(log.try_clone()?),
            Streams::Discarded => command.stdout(Stdio::null()).stderr(Stdio::null()),
        };
        // Its own group also keeps the terminal's Ctrl-C from looking like a crash.
        command.stdin(Stdio::null()).process_group(0);
        let descriptor = their_lifeline.as_raw_fd();
        let prepare = move || {
            limits.into_iter().try_for_each(|(resource, limit)| setrlimit(resource, limit))?;
            die_when_closed(descriptor)
        };
        // SAFETY: `prepare` makes only system calls, and allocates nothing.
        let child = unsafe { command.pre_exec(prepare) }.spawn()?;
        let memory_counts = File::open(format!("/proc/{}/statm", child.id()))?;
        Ok(Self { child, socket, log, memory_counts, status: None, _lifeline: lifeline })
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// How it ended, if it has.
    pub fn status(&mut self) -> Option<ExitStatus> {
        if self.status.is_none() {
            self.status = self.child.try_wait().ok()?;
        }
        self.status
    }

    pub fn kill(&mut self) -> Option<ExitStatus> {
        self.signal(Signal::KILL);
        self.status = self.child.wait().ok();
        self.status
    }

    pub fn signal(&self, signal: Signal) {
        // Once the child is reaped, the group's id may be another's.
        if self.status.is_none() {
            let _ = kill_process_group(Pid::from_child(&self.child), signal);
        }
    }

    /// A child that has died needs no limit.
    pub fn limit(&self, resource: Resource, limit: Rlimit) {
        let _ = prlimit(Some(Pid::from_child(&self.child)), resource, limit);
    }

    /// Without its descendants.
    pub fn cpu_time(&self) -> Duration {
        let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
        // SAFETY: both calls write only to the variables that they are given.
        unsafe {
            if libc::clock_getcpuclockid(self.id() as libc::pid_t, &mut clock) == 0 {
                libc::clock_gettime(clock, &mut time);
            }
        }
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }

    /// Without its descendants, and with its log.
    pub fn held_bytes(&self) -> Option<u64> {
        let mut counts = [0; 128];
        let length = self.memory_counts.read_at(&mut counts, 0).ok()?;
        let resident_pages: u64 = str::from_utf8(&counts[..length]).ok()?.split(' ').nth(1)?.parse().ok()?;
        Some(resident_pages * rustix::param::page_size() as u64 + self.log_size())
    }

    /// The last `most` bytes of its standard error.
    pub fn log(&self, most: u64) -> String {
        let size = self.log_size();
        let mut bytes = vec![0; size.min(most) as usize];
        let _ = self.log.read_exact_at(&mut bytes, size.saturating_sub(most));
        String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }

    pub fn log_size(&self) -> u64 {
        self.log.metadata().map_or(0, |metadata| metadata.len())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Runs in the child, which keeps the lifeline open across `exec`.
fn die_when_closed(lifeline: RawFd) -> io::Result<()> {
    let group = -(std::process::id() as libc::pid_t);
    let settings =
        [(libc::F_SETOWN, group), (F_SETSIG, libc::SIGKILL), (libc::F_SETFL, libc::O_ASYNC), (libc::F_SETFD, 0)];
    for (command, value) in settings {
        // SAFETY: each of these commands takes a number, and the descriptor is open.
        if unsafe { libc::fcntl(lifeline, command, value) } < 0 {
            return Err(io::Error::last_os_error());
        }
    }
    Ok(())
}
