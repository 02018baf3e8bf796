//! The worker process: loads libLLVM and serves requests until its parent goes away.
//!
//! A worker is the host executable run again with a variable set. A constructor sees the variable and serves instead
//! of letting `main` start. So any program that links this crate, test and fuzz binaries included, can start workers
//! with no second file to install or find, and no call to remember.
#![allow(unsafe_code, reason = "this is the boundary with LLVM's C API and with signals")]

mod api;
mod breakpoints;
mod jit;
mod passes;
mod signals;

use std::env;
use std::io::{Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::{net::UnixStream, process::CommandExt};
use std::path::Path;
use std::process::Command;

use crate::error::Error;
use crate::protocol::{self, Message, Mode, reply, request};

const LIBRARY_VARIABLE: &str = "GEPARD_WORKER_LIBRARY";
const OPTIONS_VARIABLE: &str = "GEPARD_WORKER_OPTIONS";
pub(crate) const IMAGE_VARIABLE: &str = "GEPARD_WORKER_IMAGE";

#[used]
#[unsafe(link_section = ".init_array")]
static CONSTRUCTOR: extern "C" fn() = serve_if_asked;

pub(crate) fn command(library: &Path, options: &[String]) -> Result<Command, Error> {
    // Referring to the constructor makes the linker keep it.
    std::hint::black_box(&CONSTRUCTOR);
    if env::var_os(LIBRARY_VARIABLE).is_some() {
        return Err(Error::Unusable(
            "this program was started as a worker, but its constructor did not run".to_owned(),
        ));
    }
    // Unlike the path we were started by, this still works after a rebuild has replaced the file.
    let mut command = Command::new("/proc/self/exe");
    command.arg0("gepard-llvm-worker").env(LIBRARY_VARIABLE, library).env(OPTIONS_VARIABLE, options.join("\n"));
    Ok(command)
}

extern "C" fn serve_if_asked() {
    let Some(library) = env::var_os(LIBRARY_VARIABLE) else { return };
    // SAFETY: the parent made standard output our socket. From here on, what LLVM prints there joins the log.
    let channel = unsafe {
        let socket = libc::dup(libc::STDOUT_FILENO);
        libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO);
        Channel(UnixStream::from_raw_fd(socket))
    };
    match prepare(Path::new(&library)) {
        Ok(api) => serve(&api, &channel),
        Err(message) => channel.send(reply::UNUSABLE, &[message.as_bytes()]),
    }
    // SAFETY: ends the process before the host's `main`.
    unsafe { libc::_exit(0) }
}

fn prepare(library: &Path) -> Result<api::Api, String> {
    let api = api::Api::load(library)?;
    signals::report_crashes();
    api.set_options(env::var(OPTIONS_VARIABLE).unwrap_or_default().lines());
    if let Some(image) = env::var_os(IMAGE_VARIABLE) {
        breakpoints::arm(&api, library, Path::new(&image)).map_err(|error| error.to_string())?;
    }
    Ok(api)
}

fn serve(api: &api::Api, channel: &Channel) {
    channel.send(reply::READY, &[api.version().as_bytes()]);
    let (mut received, mut machines) = (Vec::new(), passes::TargetMachines::default());
    while let Some(message) = channel.receive(&mut received) {
        if message.tag == request::EXECUTE {
            jit::execute(api, channel, message.bytes(0), &message.text(1), message.number(2) as usize);
            continue;
        }
        let mode = Mode::decode(message.number(2));
        passes::run(api, channel, &mut machines, message.bytes(0), &message.text(1), mode);
        if mode != Mode::Quiet {
            break;
        }
    }
    // SAFETY: nothing uses LLVM after this, which makes it print its debug counters.
    unsafe { (api.core.LLVMShutdown)() };
}

struct Channel(UnixStream);

impl Channel {
    /// A parent that has gone is noticed by the next `receive`.
    fn send(&self, tag: u8, fields: &[&[u8]]) {
        let _ = (&self.0).write_all(&protocol::encode(tag, fields));
    }

    fn receive(&self, received: &mut Vec<u8>) -> Option<Message> {
        let mut chunk = [0; 16 << 10];
        loop {
            if let Some(message) = Message::take(received) {
                return Some(message);
            }
            let count = (&self.0).read(&mut chunk).ok().filter(|&count| count > 0)?;
            received.extend(&chunk[..count]);
        }
    }
}
