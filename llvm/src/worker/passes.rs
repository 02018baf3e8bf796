//! Serves a request to run a pipeline.

use std::ffi::{CString, c_char};
use std::time::Instant;

use gepard_process::Channel;

use super::api::{Api, Module, Ref, c_string, symbol};
use super::target::Targets;
use super::{breakpoints, signals};
use crate::attempt::without_file_name;
use crate::outcome::{Output, Timings};
use crate::protocol::{Mode, Reply};

pub(super) struct Optimizer<'a> {
    api: &'a Api,
    targets: Targets<'a>,
    alias_analyses: Option<AliasAnalyses>,
}

/// `-aa-pipeline` is an option of `opt` itself, for which the library has a function.
struct AliasAnalyses {
    pipeline: CString,
    set: unsafe extern "C" fn(Ref, *const c_char),
}

impl<'a> Optimizer<'a> {
    pub fn new(api: &'a Api, options: &[String]) -> Result<Self, String> {
        let options = options.iter().map(String::as_str);
        api.set_options(options.clone().filter(|option| aa_pipeline(option).is_none()));
        let mut alias_analyses = None;
        if let Some(pipeline) = options.rev().find_map(aa_pipeline).filter(|pipeline| *pipeline != "default") {
            // SAFETY: the signature is the one in LLVM's headers.
            let set = unsafe { symbol(&api.library, "LLVMPassBuilderOptionsSetAAPipeline") };
            let set = set.ok_or("this libLLVM cannot take -aa-pipeline; give --llvm its `opt`")?;
            alias_analyses = Some(AliasAnalyses { pipeline: c_string(pipeline), set });
        }
        Ok(Self { api, targets: Targets::new(api), alias_analyses })
    }

    /// Returns the last reply.
    pub fn run(&mut self, channel: &Channel, input: &[u8], pipeline: &str, mode: Mode) -> Reply {
        let announce = |reply: Reply| {
            if mode != Mode::Quiet {
                channel.send(&reply);
            }
        };
        let start = Instant::now();
        let (module, machine) = match self.targets.read(input) {
            Ok(read) => read,
            Err(message) => return Reply::Rejected(message),
        };
        let before = module.print();

        let parsed = Instant::now();
        announce(Reply::PassStarted);
        let run_passes = || self.run_passes(&module, pipeline, machine);
        let result = match mode {
            _ if pipeline.is_empty() => Ok(()),
            Mode::Sampled { span, .. } => signals::sampling(&module, channel, span, run_passes),
            Mode::Quiet | Mode::Narrated => run_passes(),
        };
        if let Err(message) = result {
            return Reply::BadPipeline(message);
        }

        let optimized = Instant::now();
        announce(Reply::PrintStarted);
        if let Err(message) = module.verify() {
            // Freeing a broken module may crash.
            std::mem::forget(module);
            return Reply::InvalidOutput(message);
        }
        let after = module.print();
        let timings = Timings { parse: parsed - start, pass: optimized - parsed, print: optimized.elapsed() };
        // Freed before the reply, so that a crash from a dangling use is charged to this case.
        drop(module);
        let text = without_file_name(&after).to_owned();
        let output = Output { text, changed: after != before, timings: Some(timings) };
        Reply::Finished { output, new_branches: breakpoints::take_reached() }
    }

    fn run_passes(&self, module: &Module, pipeline: &str, machine: Ref) -> Result<(), String> {
        let core = &self.api.core;
        // SAFETY: the module and the strings are live, and LLVM allows a null target machine.
        unsafe {
            let options = (core.LLVMCreatePassBuilderOptions)();
            if let Some(AliasAnalyses { pipeline, set }) = &self.alias_analyses {
                set(options, pipeline.as_ptr());
            }
            let error = (core.LLVMRunPasses)(module.raw, c_string(pipeline).as_ptr(), machine, options);
            (core.LLVMDisposePassBuilderOptions)(options);
            self.api.check(error)
        }
    }
}

fn aa_pipeline(option: &str) -> Option<&str> {
    option.trim_start_matches('-').strip_prefix("aa-pipeline=")
}
