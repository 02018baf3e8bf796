//! Serves a request to run a pipeline.

use std::collections::HashMap;
use std::ffi::{CStr, CString};
use std::ptr::null_mut;
use std::time::Instant;

use super::api::{Api, Module, Ref, c_string};
use super::{Channel, signals};
use crate::protocol::{Mode, reply};

pub(super) fn run(
    api: &Api,
    channel: &Channel,
    machines: &mut TargetMachines,
    input: &[u8],
    pipeline: &str,
    mode: Mode,
) {
    let announce = |tag| {
        if mode != Mode::Quiet {
            channel.send(tag, &[]);
        }
    };
    let start = Instant::now();
    let module = match api.parse(input) {
        Ok(module) => module,
        Err(message) => return channel.send(reply::REJECTED, &[&message]),
    };
    let before = module.print();
    let machine = machines.for_module(api, &module);

    let parsed = Instant::now();
    announce(reply::PASS_STARTED);
    let run_passes = || run_passes(api, &module, pipeline, machine);
    let result = match mode {
        _ if pipeline.is_empty() => Ok(()),
        Mode::Sampled(span) => signals::sampling(&module, channel, span, run_passes),
        _ => run_passes(),
    };
    if let Err(message) = result {
        return channel.send(reply::BAD_PIPELINE, &[&message]);
    }

    let optimized = Instant::now();
    announce(reply::PRINT_STARTED);
    if let Err(message) = module.verify() {
        // Freeing a broken module may crash.
        std::mem::forget(module);
        return channel.send(reply::INVALID_OUTPUT, &[&message]);
    }
    let after = module.print();
    let times =
        [parsed - start, optimized - parsed, optimized.elapsed()].map(|it| (it.as_nanos() as u64).to_le_bytes());
    // Freed before the reply, so that a crash from a dangling use is charged to this case.
    drop(module);
    let reached = super::breakpoints::take_reached().to_le_bytes();
    channel.send(reply::FINISHED, &[&after, &[u8::from(after != before)], &times[0], &times[1], &times[2], &reached]);
}

fn run_passes(api: &Api, module: &Module, pipeline: &str, machine: Ref) -> Result<(), Vec<u8>> {
    // SAFETY: the module is live, and LLVM allows a null target machine.
    unsafe {
        let options = (api.core.LLVMCreatePassBuilderOptions)();
        let error = (api.core.LLVMRunPasses)(module.raw, c_string(pipeline).as_ptr(), machine, options);
        (api.core.LLVMDisposePassBuilderOptions)(options);
        api.check(error)
    }
}

/// A target machine for each triple seen. Without one, cost models see no vector registers.
#[derive(Default)]
pub(super) struct TargetMachines(HashMap<CString, Ref>);

impl TargetMachines {
    /// Null if the module has no triple, or one that this LLVM was built without.
    fn for_module(&mut self, api: &Api, module: &Module) -> Ref {
        // SAFETY: the module is live and owns the string.
        let triple = unsafe { CStr::from_ptr((api.core.LLVMGetTarget)(module.raw)) };
        if triple.is_empty() {
            return null_mut();
        }
        *self.0.entry(triple.to_owned()).or_insert_with(|| create_machine(api, triple))
    }
}

fn create_machine(api: &Api, triple: &CStr) -> Ref {
    const DEFAULT_LEVEL: i32 = 2;
    api.register_targets();
    let (mut target, mut message, generic) = (null_mut(), null_mut(), c"".as_ptr());
    // SAFETY: all strings are live, and the message is ours to free.
    unsafe {
        if (api.core.LLVMGetTargetFromTriple)(triple.as_ptr(), &mut target, &mut message) != 0 {
            api.take_message(message);
            return null_mut();
        }
        (api.core.LLVMCreateTargetMachine)(target, triple.as_ptr(), generic, generic, DEFAULT_LEVEL, 0, 0)
    }
}
