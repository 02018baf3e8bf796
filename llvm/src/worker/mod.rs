//! The worker process: loads libLLVM and serves requests until its parent goes away.
#![allow(unsafe_code, reason = "this is the boundary with LLVM's C API and with signals")]

mod api;
mod breakpoints;
mod jit;
mod passes;
mod signals;
mod target;

use std::mem::ManuallyDrop;

use gepard_process::Channel;

use crate::protocol::{Greeting, Mode, Request, Start};
use api::Api;
use passes::Optimizer;

gepard_process::role!(pub(crate) LLVM_WORKER, "gepard-llvm-worker", serve);

fn serve(channel: Channel) {
    let Some(start) = channel.receive::<Start>() else { return };
    let api = match Api::load(start.library.as_ref()) {
        // It is never unloaded, which would run its destructors.
        Ok(api) => ManuallyDrop::new(api),
        Err(problem) => return channel.send(&Greeting::Err(problem)),
    };
    let mut optimizer = match prepare(&api, &start) {
        Ok(optimizer) => optimizer,
        Err(problem) => return channel.send(&Greeting::Err(problem)),
    };
    channel.send(&Greeting::Ok(api.version()));
    while let Some(request) = channel.receive() {
        match request {
            Request::Execute { module, function, buffer_bytes } => {
                channel.send(&jit::execute(&api, &module, &function, buffer_bytes));
            }
            Request::Normalize { triple } => channel.send(&api.normalize(&triple)),
            Request::Run { input, pipeline, mode } => {
                channel.send(&optimizer.run(&channel, &input, &pipeline, mode));
                if mode != Mode::Quiet {
                    break;
                }
            }
        }
    }
    // SAFETY: nothing uses LLVM after this, which makes it print its debug counters.
    unsafe { (api.core.LLVMShutdown)() };
}

fn prepare<'a>(api: &'a Api, start: &Start) -> Result<Optimizer<'a>, String> {
    signals::report_crashes();
    api.exit_when_out_of_memory();
    let optimizer = Optimizer::new(api, &start.options)?;
    if let Some(image) = &start.image {
        breakpoints::arm(api, start.library.as_ref(), image.as_ref()).map_err(|error| error.to_string())?;
    }
    Ok(optimizer)
}
