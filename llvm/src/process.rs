//! A child process that is watched and cannot outlive us.
//!
//! The parent does all the watching: it reads with a short timeout and looks at the child's CPU time and memory only
//! when the timeout fires. A case that ends quickly pays nothing for its limits, and `opt` needs no cooperation.
//!
//! The child's standard input is a pipe whose other end only we hold, set up so that the kernel sends SIGKILL to the
//! child's process group when that end closes. Unlike `PR_SET_PDEATHSIG`, this follows our process rather than the
//! spawning thread, and it reaches the children of a wrapper script.
#![allow(unsafe_code, reason = "std has no fcntl, kill, memfd_create or prlimit")]

use std::fs::{self, File};
use std::io::{self, ErrorKind, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, FromRawFd, OwnedFd};
use std::os::unix::{fs::FileExt, net::UnixStream, process::CommandExt};
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};

use crate::budget::Budget;
use crate::outcome::Bound;

const TICK: Duration = Duration::from_millis(20);
const BLOCKED_LIMIT: Duration = Duration::from_secs(20);
/// More CPU time than passes between two lines of a stack dump.
const STACK_DUMP_PAUSE: Duration = Duration::from_millis(100);
const LOG_LIMIT: u64 = 512 << 20;
/// From `<fcntl.h>`; the libc crate lacks it.
const F_SETSIG: libc::c_int = 10;

pub(crate) struct Process {
    child: Child,
    /// The child's standard output, which is also a way to write to it.
    socket: UnixStream,
    /// The child's standard error.
    log: File,
    status: Option<ExitStatus>,
    _lifeline: PipeWriter,
}

/// Why a read brought no more bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stop {
    Closed,
    Time(Bound),
    Memory,
    Output,
}

impl Process {
    pub fn spawn(mut command: Command) -> io::Result<Self> {
        let (socket, their_socket) = UnixStream::pair()?;
        socket.set_read_timeout(Some(TICK))?;
        let (their_lifeline, lifeline) = io::pipe()?;
        let log = anonymous_file()?;
        command.stdin(their_lifeline.try_clone()?).stdout(OwnedFd::from(their_socket)).stderr(log.try_clone()?);
        // Its own group also keeps the terminal's Ctrl-C from looking like a crash.
        let child = command.process_group(0).spawn()?;
        let process = Self { child, socket, log, status: None, _lifeline: lifeline };
        let (fd, no_core) = (their_lifeline.as_raw_fd(), libc::rlimit { rlim_cur: 0, rlim_max: 0 });
        // SAFETY: plain system calls on a descriptor and a child that we own.
        unsafe {
            libc::prlimit(process.id(), libc::RLIMIT_CORE, &no_core, std::ptr::null_mut());
            check(libc::fcntl(fd, libc::F_SETOWN, -process.id()))?;
            check(libc::fcntl(fd, F_SETSIG, libc::SIGKILL))?;
            check(libc::fcntl(fd, libc::F_SETFL, libc::O_ASYNC))?;
        }
        Ok(process)
    }

    fn id(&self) -> libc::pid_t {
        self.child.id() as libc::pid_t
    }

    /// A dead child is no error here: the next read reports it.
    pub fn send(&mut self, bytes: &[u8]) {
        let _ = self.socket.write_all(bytes);
    }

    /// Appends some of the child's output to `received`.
    pub fn receive(&mut self, received: &mut Vec<u8>, watch: &mut Watch) -> Result<(), Stop> {
        let mut chunk = [0; 16 << 10];
        loop {
            match self.socket.read(&mut chunk) {
                Ok(0) => return Err(Stop::Closed),
                Ok(count) => {
                    received.extend(&chunk[..count]);
                    return if received.len() as u64 > watch.budget.output_bytes { Err(Stop::Output) } else { Ok(()) };
                }
                Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
                    watch.check(self)?;
                }
                Err(_) => return Err(Stop::Closed),
            }
        }
    }

    /// Asks the child to print its stack and die. Some versions of `opt` print it and then carry on, so a child that
    /// has printed and keeps running is killed.
    pub fn abort(&mut self) {
        let before = self.log_size();
        let (mut printed, mut printed_at) = (before, Duration::ZERO);
        self.signal(libc::SIGABRT);
        self.wait_while(|process| {
            let cpu = Usage::of(process.id()).cpu;
            if process.log_size() != printed {
                (printed, printed_at) = (process.log_size(), cpu);
            }
            printed == before || cpu.saturating_sub(printed_at) < STACK_DUMP_PAUSE
        });
    }

    /// Waits for a child that is about to exit, and kills it if it does not.
    pub fn finish(&mut self) -> Option<ExitStatus> {
        self.wait_while(|_| true)
    }

    fn wait_while(&mut self, mut is_worth_waiting: impl FnMut(&Self) -> bool) -> Option<ExitStatus> {
        let (start, mut pause) = (Instant::now(), Duration::from_micros(100));
        while self.status.is_none() && start.elapsed() < Duration::from_secs(3) && is_worth_waiting(self) {
            std::thread::sleep(pause);
            pause = (pause * 2).min(TICK);
            self.status = self.child.try_wait().ok()?;
        }
        self.kill();
        self.status
    }

    fn kill(&mut self) {
        self.signal(libc::SIGKILL);
        self.status = self.child.wait().ok();
    }

    fn signal(&self, signal: libc::c_int) {
        if self.status.is_none() {
            // SAFETY: the child has not been reaped, so the group's id is still its own.
            unsafe { libc::kill(-self.id(), signal) };
        }
    }

    pub fn log(&self) -> String {
        let mut bytes = vec![0; self.log_size().min(LOG_LIMIT) as usize];
        let _ = self.log.read_exact_at(&mut bytes, 0);
        String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
    }

    fn log_size(&self) -> u64 {
        self.log.metadata().map_or(0, |metadata| metadata.len())
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Holds one request to its budget. The clock starts at the first tick, so it errs on the generous side.
pub(crate) struct Watch {
    budget: Budget,
    last: Option<Observation>,
}

struct Observation {
    start: Duration,
    step_start: Duration,
    cpu: Duration,
    log_size: u64,
    ticks_asleep: u32,
}

impl Watch {
    pub fn new(budget: Budget) -> Self {
        Self { budget, last: None }
    }

    /// Starts the budget afresh, for a new phase.
    pub fn restart(&mut self) {
        self.last = None;
    }

    fn check(&mut self, process: &Process) -> Result<(), Stop> {
        let (Usage { cpu, resident_bytes, running }, log_size) = (Usage::of(process.id()), process.log_size());
        let first = Observation { start: cpu, step_start: cpu, cpu, log_size, ticks_asleep: 0 };
        let last = self.last.get_or_insert(first);
        // Runs that matter log each pass as it starts, so a longer log means that the previous one ended.
        if log_size != last.log_size {
            (last.log_size, last.step_start) = (log_size, cpu);
        }
        last.ticks_asleep = if running || cpu != last.cpu { 0 } else { last.ticks_asleep + 1 };
        last.cpu = cpu;
        for (bound, since) in [(self.budget.step, last.step_start), (self.budget.total, last.start)] {
            let observed = cpu.saturating_sub(since);
            if observed > bound {
                return Err(Stop::Time(Bound::Cpu { bound, observed }));
            }
        }
        if TICK * last.ticks_asleep > BLOCKED_LIMIT {
            Err(Stop::Time(Bound::Blocked(BLOCKED_LIMIT)))
        } else if resident_bytes > self.budget.memory_bytes {
            Err(Stop::Memory)
        } else if log_size > LOG_LIMIT {
            Err(Stop::Output)
        } else {
            Ok(())
        }
    }
}

#[derive(Default)]
struct Usage {
    cpu: Duration,
    resident_bytes: u64,
    /// False only if the process waits for an event. Waiting for the CPU, the disk or a debugger is not its fault.
    running: bool,
}

impl Usage {
    /// What a process and its live descendants use.
    fn of(id: libc::pid_t) -> Self {
        let stat = fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
        // The fields after the command name, which may itself hold spaces; see proc_pid_stat(5).
        let fields: Vec<&str> = stat.rsplit(')').next().unwrap_or_default().split_whitespace().collect();
        let number = |index: usize| fields.get(index).and_then(|field| field.parse::<u64>().ok()).unwrap_or(0);
        // SAFETY: sysconf only reads constants.
        let (hertz, page) = unsafe { (libc::sysconf(libc::_SC_CLK_TCK), libc::sysconf(libc::_SC_PAGESIZE)) };
        let mut usage = Self {
            cpu: Duration::from_millis((number(11) + number(12)) * 1000 / hertz as u64),
            resident_bytes: number(21) * page as u64,
            running: fields.first().is_some_and(|state| !["S", "Z"].contains(state)),
        };
        let children = fs::read_to_string(format!("/proc/{id}/task/{id}/children")).unwrap_or_default();
        for child in children.split_whitespace().filter_map(|child| child.parse().ok()).map(Self::of) {
            usage.cpu += child.cpu;
            usage.resident_bytes += child.resident_bytes;
            usage.running |= child.running;
        }
        usage
    }
}

/// A file in memory, which leaves nothing behind however we end.
pub(crate) fn anonymous_file() -> io::Result<File> {
    // SAFETY: the name is a C string, and the new descriptor has no other owner.
    unsafe { Ok(File::from_raw_fd(check(libc::memfd_create(c"gepard".as_ptr(), libc::MFD_CLOEXEC))?)) }
}

fn check(result: libc::c_int) -> io::Result<libc::c_int> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(result) }
}
