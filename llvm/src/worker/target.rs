//! Gives a module the target machine and the data layout that `opt` would. Without a machine, cost models see no vector
//! registers; without the layout, offsets fold to other numbers.

use std::collections::HashMap;
use std::ffi::{CStr, CString, c_int};
use std::ptr::null_mut;

use super::api::{Api, Module, Ref, c_string, symbol};

/// The first `opt` to infer a missing layout from the triple.
const INFERS_LAYOUT: u32 = 18;
/// The first to do so even for a target that was left out, which the C API has no way to.
const INFERS_LAYOUT_WITHOUT_TARGET: u32 = 22;
/// `opt`'s default level of code generation.
const NO_OPTIMIZATION: c_int = 0;
/// `llvm::Triple::getArchTypeForLLVMName`, which also knows the architectures that a build has no target for.
const ARCHITECTURE_BY_NAME: &str = "_ZN4llvm6Triple22getArchTypeForLLVMNameENS_9StringRefE";

pub(super) struct Targets<'a> {
    api: &'a Api,
    /// By triple. Null for an architecture that this LLVM was built without.
    machines: HashMap<CString, Ref>,
}

impl<'a> Targets<'a> {
    pub fn new(api: &'a Api) -> Self {
        Self { api, machines: HashMap::new() }
    }

    /// The module and its target machine, which is null if it has none.
    pub fn read(&mut self, input: &[u8]) -> Result<(Module<'a>, Ref), String> {
        let (api, module) = (self.api, self.api.parse(input)?);
        // SAFETY: the module is live and owns the strings.
        let [triple, layout] = [api.core.LLVMGetTarget, api.core.LLVMGetDataLayoutStr]
            .map(|get| unsafe { CStr::from_ptr(get(module.raw)) });
        let machine = self.machine(triple)?;
        let major = api.version().map_or(0, |version| version.major);
        if !layout.is_empty() || major < INFERS_LAYOUT || is_generic(triple) {
            return Ok((module, machine));
        }
        if machine.is_null() {
            let problem =
                format!("it has no target for {triple:?}, and cannot infer a layout; add a `target datalayout`");
            return if major < INFERS_LAYOUT_WITHOUT_TARGET { Ok((module, machine)) } else { Err(problem) };
        }
        // Alignments and folds depend on the layout as the text is parsed. On the first line, it moves no line number.
        let line = format!("target datalayout = \"{}\" ", self.layout_of(machine));
        // Bitcode takes no such line, and is only ever printed.
        Ok((api.parse(&[line.as_bytes(), input].concat()).unwrap_or(module), machine))
    }

    fn layout_of(&self, machine: Ref) -> String {
        let core = &self.api.core;
        // SAFETY: the machine is live, and the layout and its text are ours to free.
        unsafe {
            let layout = (core.LLVMCreateTargetDataLayout)(machine);
            let text = self.api.take_message((core.LLVMCopyStringRepOfTargetData)(layout));
            (core.LLVMDisposeTargetData)(layout);
            text
        }
    }

    fn machine(&mut self, triple: &CStr) -> Result<Ref, String> {
        let text = triple.to_string_lossy();
        let architecture = text.split('-').next().unwrap_or_default();
        if is_generic(triple) {
            return Ok(null_mut());
        }
        let machine = *self.machines.entry(triple.to_owned()).or_insert_with(|| create_machine(self.api, triple));
        if machine.is_null() && !self.is_left_out(architecture) {
            return Err(format!("unrecognized architecture '{architecture}' in the triple '{text}'"));
        }
        Ok(machine)
    }

    /// Whether this is an architecture that the build has no target for. Targets' names, such as `x86`, are none.
    fn is_left_out(&self, architecture: &str) -> bool {
        type ByName = unsafe extern "C" fn(*const u8, usize) -> c_int;
        // SAFETY: the strings are live. The mangled name spells out the signature; a `StringRef` takes two registers.
        unsafe {
            let by_name = symbol::<ByName>(&self.api.library, ARCHITECTURE_BY_NAME);
            by_name.is_some_and(|by_name| by_name(architecture.as_ptr(), architecture.len()) != 0)
                && (self.api.core.LLVMGetTargetFromName)(c_string(architecture).as_ptr()).is_null()
        }
    }
}

fn is_generic(triple: &CStr) -> bool {
    matches!(triple.to_bytes().split(|byte| *byte == b'-').next(), Some(b"" | b"unknown"))
}

fn create_machine(api: &Api, triple: &CStr) -> Ref {
    api.register_targets();
    let (mut target, mut message, generic) = (null_mut(), null_mut(), c"".as_ptr());
    // SAFETY: all strings are live, and the message is ours to free.
    unsafe {
        if (api.core.LLVMGetTargetFromTriple)(triple.as_ptr(), &mut target, &mut message) != 0 {
            api.take_message(message);
            return null_mut();
        }
        (api.core.LLVMCreateTargetMachine)(target, triple.as_ptr(), generic, generic, NO_OPTIMIZATION, 0, 0)
    }
}
