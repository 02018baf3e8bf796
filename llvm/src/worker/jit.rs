//! Serves a request to compile a module and call one of its functions.

use std::ffi::c_char;
use std::ptr::null_mut;
use std::sync::Once;

use super::api::{Api, Ref, c_string, functions};
use crate::outcome::Execution;

functions!(Orc {
    LLVMOrcCreateLLJIT(*mut Ref, Ref) -> Ref;
    LLVMOrcDisposeLLJIT(Ref) -> Ref;
    LLVMOrcLLJITGetMainJITDylib(Ref) -> Ref;
    LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess(*mut Ref, c_char, Ref, Ref) -> Ref;
    LLVMOrcJITDylibAddGenerator(Ref, Ref);
    LLVMOrcCreateNewThreadSafeContext() -> Ref;
    LLVMOrcDisposeThreadSafeContext(Ref);
    LLVMOrcCreateNewThreadSafeModule(Ref, Ref) -> Ref;
    LLVMOrcLLJITAddLLVMIRModule(Ref, Ref, Ref) -> Ref;
    LLVMOrcLLJITLookup(Ref, *mut u64, *const c_char) -> Ref;
});

pub(super) fn execute(api: &Api, module: &str, function: &str, buffer_bytes: usize) -> Execution {
    let mut words = vec![0_u128; buffer_bytes.div_ceil(size_of::<u128>())];
    match call(api, module.as_bytes(), function, words.as_mut_ptr().cast()) {
        Ok(value) => {
            let buffer = words.iter().flat_map(|word| word.to_ne_bytes()).take(buffer_bytes).collect();
            Execution::Returned { value, buffer }
        }
        Err(message) => Execution::Rejected(message),
    }
}

fn call(api: &Api, input: &[u8], function: &str, buffer: *mut u8) -> Result<i64, String> {
    static TARGETS: Once = Once::new();
    TARGETS.call_once(|| api.register_targets());
    let orc = Orc::find(&api.library)?;
    let module = api.parse(input)?;
    let (mut jit, mut generator, mut address) = (null_mut(), null_mut(), 0);
    // SAFETY: the JIT takes over the module and is gone before the module's context. The thread-safe context serves
    // only as a lock. The called code can do anything, which is why it runs in a worker.
    unsafe {
        api.check((orc.LLVMOrcCreateLLJIT)(&mut jit, null_mut()))?;
        let lock = (orc.LLVMOrcCreateNewThreadSafeContext)();
        let mut compile_and_call = || {
            let library = (orc.LLVMOrcLLJITGetMainJITDylib)(jit);
            let search_process = orc.LLVMOrcCreateDynamicLibrarySearchGeneratorForProcess;
            api.check(search_process(&mut generator, 0, null_mut(), null_mut()))?;
            (orc.LLVMOrcJITDylibAddGenerator)(library, generator);
            let owned = (orc.LLVMOrcCreateNewThreadSafeModule)(module.raw, lock);
            api.check((orc.LLVMOrcLLJITAddLLVMIRModule)(jit, library, owned))?;
            api.check((orc.LLVMOrcLLJITLookup)(jit, &mut address, c_string(function).as_ptr()))?;
            Ok(std::mem::transmute::<usize, extern "C" fn(*mut u8) -> i64>(address as usize)(buffer))
        };
        let result = compile_and_call();
        let _ = api.check((orc.LLVMOrcDisposeLLJIT)(jit));
        (orc.LLVMOrcDisposeThreadSafeContext)(lock);
        result
    }
}
