//! What a worker does on a signal: print its stack as it dies, or sample the module in mid-pass.

use std::ffi::c_int;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::time::Duration;

use gepard_process::Channel;

use super::api::Module;
use crate::protocol::Reply;

const FATAL_SIGNALS: [c_int; 6] =
    [libc::SIGSEGV, libc::SIGABRT, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGTRAP];
const SAMPLES: u32 = 64;
/// Each pause between samples is this much longer than the last. Early samples show a growing module while it is
/// small, and uneven pauses cannot fall in step with a cycle.
const PAUSE_GROWTH: f64 = 1.06;
/// A module that has grown by this factor, or past the floor, has shown enough.
const MAX_GROWTH: usize = 8;
const SIZE_FLOOR: usize = 200_000;
const EXIT_TOO_LARGE: c_int = 3;

pub(super) fn report_crashes() {
    const STACK_BYTES: usize = 256 << 10;
    // A stack overflow leaves no room for the handler.
    let stack =
        libc::stack_t { ss_sp: vec![0_u8; STACK_BYTES].leak().as_mut_ptr().cast(), ss_flags: 0, ss_size: STACK_BYTES };
    // SAFETY: the stack is never freed. The first `backtrace` loads the unwinder, which a handler could not.
    unsafe {
        libc::sigaltstack(&stack, null_mut());
        libc::backtrace([null_mut()].as_mut_ptr(), 1);
    }
    for signal in FATAL_SIGNALS {
        handle(signal, print_stack_and_die, libc::SA_ONSTACK | libc::SA_RESETHAND | libc::SA_NODEFER);
    }
}

extern "C" fn print_stack_and_die(signal: c_int) {
    let mut frames = [null_mut(); 128];
    // SAFETY: none of these allocates, and the signal's default action is back in place.
    unsafe {
        let count = libc::backtrace(frames.as_mut_ptr(), frames.len() as c_int);
        libc::backtrace_symbols_fd(frames.as_ptr(), count, libc::STDERR_FILENO);
        libc::raise(signal);
    }
}

struct Sampler<'a> {
    module: &'a Module<'a>,
    channel: &'a Channel,
    pause: Duration,
    /// The CPU time at which the next sample is due. The timer follows the wall clock, which alone is fine enough.
    due: Duration,
    remaining: u32,
    max_bytes: usize,
}

/// A handler takes no argument, so this is how it finds its state.
static SAMPLER: AtomicPtr<Sampler<'static>> = AtomicPtr::new(null_mut());

/// Runs `work`, interrupting it over about `span` to send copies of `module`. Exits after the last one.
pub(super) fn sampling<T>(module: &Module, channel: &Channel, span: Duration, work: impl FnOnce() -> T) -> T {
    let pause = span.mul_f64((PAUSE_GROWTH - 1.0) / (PAUSE_GROWTH.powi(SAMPLES as i32) - 1.0));
    let max_bytes = (module.print().len() * MAX_GROWTH).max(SIZE_FLOOR);
    let mut sampler = Sampler { module, channel, pause, due: cpu_time() + pause, remaining: SAMPLES, max_bytes };
    SAMPLER.store((&raw mut sampler).cast(), Ordering::SeqCst);
    handle(libc::SIGALRM, take_sample, libc::SA_RESTART);
    set_timer(libc::ITIMER_REAL, pause);
    let result = work();
    SAMPLER.store(null_mut(), Ordering::SeqCst);
    result
}

extern "C" fn take_sample(_: c_int) {
    // SAFETY: the pointer is set only while `sampling` holds the sampler, and this process has one thread. The raw
    // system call forks without taking the allocator's locks, which the interrupted code may hold.
    unsafe {
        let Some(sampler) = SAMPLER.load(Ordering::SeqCst).as_mut() else { return };
        if let Some(wait) = sampler.due.checked_sub(cpu_time()).filter(|wait| *wait > sampler.pause / 2) {
            return set_timer(libc::ITIMER_REAL, wait);
        }
        let copy = libc::syscall(libc::SYS_clone, libc::SIGCHLD, 0, 0, 0, 0) as libc::pid_t;
        if copy == 0 {
            libc::_exit(send_sample(sampler));
        }
        let mut status = 0;
        libc::waitpid(copy, &mut status, 0);
        sampler.remaining -= 1;
        if sampler.remaining == 0 || libc::WEXITSTATUS(status) == EXIT_TOO_LARGE {
            libc::_exit(0);
        }
        sampler.pause = sampler.pause.mul_f64(PAUSE_GROWTH);
        sampler.due = cpu_time() + sampler.pause;
        set_timer(libc::ITIMER_REAL, sampler.pause);
    }
}

/// Runs in the copy, which may find the IR or the heap half updated, and crash or spin on it.
fn send_sample(sampler: &Sampler) -> c_int {
    // SAFETY: restores default actions, so that the copy dies silently.
    FATAL_SIGNALS.into_iter().for_each(|signal| unsafe {
        libc::signal(signal, libc::SIG_DFL);
    });
    // The timer is off while sending: dying halfway through a message would garble the channel.
    let time = Duration::from_nanos(200 * sampler.max_bytes as u64);
    let text = within(time, || sampler.module.print());
    // Sent first, because the verifier can die on IR that the printer copes with.
    let is_too_large = text.len() > sampler.max_bytes;
    sampler.channel.send(&Reply::Sample(text));
    if within(time, || sampler.module.verify()).is_ok() {
        sampler.channel.send(&Reply::SampleVerifies);
    }
    if is_too_large { EXIT_TOO_LARGE } else { 0 }
}

/// Dies if `work` takes more CPU time than this.
fn within<T>(time: Duration, work: impl FnOnce() -> T) -> T {
    set_timer(libc::ITIMER_PROF, time);
    let result = work();
    set_timer(libc::ITIMER_PROF, Duration::ZERO);
    result
}

fn handle(signal: c_int, handler: extern "C" fn(c_int), flags: c_int) {
    // SAFETY: all zeroes is a valid `sigaction`, with an empty mask.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        (action.sa_sigaction, action.sa_flags) = (handler as usize, flags);
        libc::sigaction(signal, &action, null_mut());
    }
}

fn cpu_time() -> Duration {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: a plain system call.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// Fires once after `delay`; zero cancels.
fn set_timer(which: c_int, delay: Duration) {
    let time = |it: Duration| libc::timeval { tv_sec: it.as_secs() as _, tv_usec: it.subsec_micros() as _ };
    let timer = libc::itimerval { it_interval: time(Duration::ZERO), it_value: time(delay) };
    // SAFETY: a plain system call.
    unsafe { libc::syscall(libc::SYS_setitimer, which, &timer, 0) };
}
