//! Workers, and the messages between one and its parent.
//!
//! A worker is the host executable run again with a variable set. A constructor sees the variable and serves instead of
//! letting `main` start. So any program that links a crate with a [`Role`], test and fuzz binaries included, can start
//! workers with no second file to install or find, and no call to remember.
#![allow(unsafe_code, reason = "a worker takes over its standard output, and ends without the host's `main`")]

use std::env;
use std::io::{self, Read, Write};
use std::os::fd::FromRawFd;
use std::os::unix::{net::UnixStream, process::CommandExt};
use std::process::Command;

use serde::Serialize;
use serde::de::DeserializeOwned;

const ROLE_VARIABLE: &str = "GEPARD_WORKER";
const LENGTH_BYTES: usize = size_of::<u64>();

/// A kind of worker. Made by [`role!`](crate::role).
pub struct Role {
    pub name: &'static str,
    pub serve: fn(Channel),
    pub constructor: &'static extern "C" fn(),
}

/// Declares `static $role: Role`, whose workers are called `$name` and run `$serve`.
#[macro_export]
macro_rules! role {
    ($visibility:vis $role:ident, $name:literal, $serve:path) => {
        $visibility static $role: $crate::Role = {
            extern "C" fn construct() {
                $role.serve_if_asked();
            }
            #[allow(unsafe_code, reason = "a worker starts before `main`")]
            #[used]
            #[unsafe(link_section = ".init_array")]
            static CONSTRUCTOR: extern "C" fn() = construct;
            $crate::Role { name: $name, serve: $serve, constructor: &CONSTRUCTOR }
        };
    };
}

impl Role {
    pub fn command(&self) -> io::Result<Command> {
        // Referring to the constructor makes the linker keep it.
        std::hint::black_box(self.constructor);
        if env::var_os(ROLE_VARIABLE).is_some() {
            return Err(io::Error::other("this program was started as a worker, but its constructor did not run"));
        }
        // Unlike the path we were started by, this still works after a rebuild has replaced the file.
        let mut command = Command::new("/proc/self/exe");
        command.arg0(self.name).env(ROLE_VARIABLE, self.name);
        Ok(command)
    }

    #[doc(hidden)]
    pub fn serve_if_asked(&self) {
        if env::var_os(ROLE_VARIABLE).is_none_or(|asked| asked != self.name) {
            return;
        }
        // SAFETY: the parent made standard output our socket. From here on, what is printed there joins the log.
        let socket = unsafe {
            let socket = libc::dup(libc::STDOUT_FILENO);
            libc::dup2(libc::STDERR_FILENO, libc::STDOUT_FILENO);
            UnixStream::from_raw_fd(socket)
        };
        (self.serve)(Channel(socket));
        // SAFETY: ends the process before the host's `main`.
        unsafe { libc::_exit(0) }
    }
}

/// A worker's end of its connection.
pub struct Channel(UnixStream);

impl Channel {
    /// A parent that has gone is noticed by the next `receive`.
    pub fn send(&self, message: &impl Serialize) {
        let _ = (&self.0).write_all(&frame(message));
    }

    /// `None` once the parent has gone.
    pub fn receive<T: DeserializeOwned>(&self) -> Option<T> {
        let mut length = [0; LENGTH_BYTES];
        (&self.0).read_exact(&mut length).ok()?;
        let mut body = vec![0; u64::from_le_bytes(length) as usize];
        (&self.0).read_exact(&mut body).ok()?;
        Some(postcard::from_bytes(&body).expect("the parent is this program"))
    }
}

/// The message after its length, to be sent with one write.
pub(crate) fn frame(message: &impl Serialize) -> Vec<u8> {
    let mut bytes = postcard::to_extend(message, vec![0; LENGTH_BYTES]).expect("messages are plain data");
    let length = (bytes.len() - LENGTH_BYTES) as u64;
    bytes[..LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
    bytes
}

/// Takes the first message out of `received`, if all of it has arrived.
pub(crate) fn unframe<T: DeserializeOwned>(received: &mut Vec<u8>) -> Option<postcard::Result<T>> {
    let (length, rest) = received.split_first_chunk::<LENGTH_BYTES>()?;
    let body = rest.get(..usize::try_from(u64::from_le_bytes(*length)).ok()?)?;
    let message = postcard::from_bytes(body);
    received.drain(..LENGTH_BYTES + body.len());
    Some(message)
}
