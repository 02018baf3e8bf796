//! LLVM's C API, found by name at run time.

use std::ffi::{CStr, CString, c_char, c_int, c_uint, c_void};
use std::path::Path;
use std::ptr::null_mut;

use libloading::os::unix::{Library, RTLD_LAZY, RTLD_LOCAL};

use crate::version::Version;

/// Any of the API's opaque references.
pub(super) type Ref = *mut c_void;

/// Declares a table of LLVM functions and a `find` that fills it in, or names the first one missing.
macro_rules! functions {
    ($table:ident { $($name:ident($($argument:ty),*) $(-> $result:ty)?;)* }) => {
        #[allow(non_snake_case)]
        pub(super) struct $table {
            $(pub $name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)*
        }

        impl $table {
            pub fn find(library: &libloading::os::unix::Library) -> Result<Self, String> {
                // SAFETY: each signature is the one in LLVM's headers.
                Ok(Self { $($name: unsafe { $crate::worker::api::symbol(library, stringify!($name)) }
                    .ok_or(concat!("it does not export ", stringify!($name)))?,)* })
            }
        }
    };
}
pub(super) use functions;

functions!(Core {
    LLVMContextCreate() -> Ref;
    LLVMContextDispose(Ref);
    LLVMShutdown();
    LLVMCreateMemoryBufferWithMemoryRangeCopy(*const u8, usize, *const c_char) -> Ref;
    LLVMParseIRInContext(Ref, Ref, *mut Ref, *mut *mut c_char) -> c_int;
    LLVMVerifyModule(Ref, c_int, *mut *mut c_char) -> c_int;
    LLVMPrintModuleToString(Ref) -> *mut c_char;
    LLVMDisposeMessage(*mut c_char);
    LLVMGetErrorMessage(Ref) -> *mut c_char;
    LLVMDisposeErrorMessage(*mut c_char);
    LLVMGetTarget(Ref) -> *const c_char;
    LLVMGetDataLayoutStr(Ref) -> *const c_char;
    LLVMCreateTargetDataLayout(Ref) -> Ref;
    LLVMCopyStringRepOfTargetData(Ref) -> *mut c_char;
    LLVMDisposeTargetData(Ref);
    LLVMNormalizeTargetTriple(*const c_char) -> *mut c_char;
    LLVMGetTargetFromName(*const c_char) -> Ref;
    LLVMGetTargetFromTriple(*const c_char, *mut Ref, *mut *mut c_char) -> c_int;
    LLVMCreateTargetMachine(Ref, *const c_char, *const c_char, *const c_char, c_int, c_int, c_int) -> Ref;
    LLVMCreatePassBuilderOptions() -> Ref;
    LLVMDisposePassBuilderOptions(Ref);
    LLVMRunPasses(Ref, *const c_char, Ref, Ref) -> Ref;
    LLVMParseCommandLineOptions(c_int, *const *const c_char, *const c_char);
});

const TARGETS: [&str; 25] = [
    "X86",
    "AArch64",
    "ARM",
    "RISCV",
    "PowerPC",
    "SystemZ",
    "WebAssembly",
    "AMDGPU",
    "NVPTX",
    "Mips",
    "LoongArch",
    "Hexagon",
    "Sparc",
    "BPF",
    "AVR",
    "MSP430",
    "VE",
    "Lanai",
    "M68k",
    "SPIRV",
    "XCore",
    "Xtensa",
    "CSKY",
    "ARC",
    "DirectX",
];

/// `llvm::cl::ParseCommandLineOptions`, before and since it took a file system. The C API's wrapper hides bad options.
const STRICT_OPTION_PARSERS: [&str; 2] = [
    "_ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostreamES2_b",
    "_ZN4llvm2cl23ParseCommandLineOptionsEiPKPKcNS_9StringRefEPNS_11raw_ostreamEPNS_3vfs10FileSystemES2_b",
];

/// LLVM's handler for `malloc`, its way to send `new` there too, and the C++ library's, where it is a shared one.
const OUT_OF_MEMORY_HOOKS: [&str; 3] = [
    "_ZN4llvm31install_bad_alloc_error_handlerEPFvPvPKcbES0_",
    "_ZN4llvm33install_out_of_memory_new_handlerEv",
    "_ZSt15set_new_handlerPFvvE",
];

/// # Safety
/// `F` must be the symbol's function pointer type.
pub(super) unsafe fn symbol<F: Copy>(library: &Library, name: &str) -> Option<F> {
    unsafe { library.get::<F>(name.as_bytes()).ok().map(|symbol| *symbol) }
}

pub(super) fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', "")).unwrap_or_default()
}

pub(super) struct Api {
    pub library: Library,
    pub core: Core,
    /// Only in versions that still have typed pointers.
    set_opaque_pointers: Option<unsafe extern "C" fn(Ref, c_int)>,
}

impl Api {
    pub fn load(path: &Path) -> Result<Self, String> {
        // SAFETY: running this library is the worker's purpose.
        let library =
            unsafe { Library::open(Some(path), RTLD_LAZY | RTLD_LOCAL) }.map_err(|error| error.to_string())?;
        // SAFETY: the signature is the one in LLVM's headers.
        let set_opaque_pointers = unsafe { symbol(&library, "LLVMContextSetOpaquePointers") };
        Ok(Self { core: Core::find(&library)?, library, set_opaque_pointers })
    }

    pub fn version(&self) -> Option<Version> {
        type GetVersion = unsafe extern "C" fn(*mut c_uint, *mut c_uint, *mut c_uint);
        let (mut major, mut minor, mut patch) = (0, 0, 0);
        // SAFETY: the signature is the one in LLVM's headers.
        unsafe { symbol::<GetVersion>(&self.library, "LLVMGetVersion")?(&mut major, &mut minor, &mut patch) };
        Some(Version { major, minor, patch })
    }

    /// Exits, with LLVM's complaint in the log, if an option is wrong.
    pub fn set_options<'a>(&self, options: impl Iterator<Item = &'a str>) {
        // The overview is a `StringRef`, which takes two registers. Zero is the default of each later argument.
        type Strict =
            unsafe extern "C" fn(c_int, *const *const c_char, *const c_char, usize, usize, usize, usize, usize);
        let strings = ["LLVM"].into_iter().chain(options).map(c_string).collect::<Vec<_>>();
        // LLVM keeps pointers into its arguments.
        let arguments: &[*const c_char] = strings.leak().iter().map(|it| it.as_ptr()).collect::<Vec<_>>().leak();
        let (count, overview) = (arguments.len() as c_int, c"".as_ptr());
        // SAFETY: the mangled names spell out the signatures.
        unsafe {
            match STRICT_OPTION_PARSERS.iter().find_map(|name| symbol::<Strict>(&self.library, name)) {
                _ if count == 1 => {}
                Some(parse) => parse(count, arguments.as_ptr(), overview, 0, 0, 0, 0, 0),
                None => (self.core.LLVMParseCommandLineOptions)(count, arguments.as_ptr(), overview),
            }
        }
    }

    /// Has a failed allocation end the process with words that say so. An exception would abort in our frames without any.
    pub fn exit_when_out_of_memory(&self) {
        extern "C" fn exit() {
            const MESSAGE: &[u8] = b"\nLLVM ERROR: out of memory\n";
            // SAFETY: neither call allocates.
            unsafe {
                libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
                libc::_exit(1);
            }
        }
        type Install = unsafe extern "C" fn(extern "C" fn(), Ref);
        // SAFETY: the mangled names spell out the signatures. A function may be given arguments that it does not take.
        unsafe {
            for name in OUT_OF_MEMORY_HOOKS {
                symbol::<Install>(&self.library, name).into_iter().for_each(|install| install(exit, null_mut()));
            }
        }
    }

    /// Registers each target that the library has. Doing so twice is harmless.
    pub fn register_targets(&self) {
        for part in ["TargetInfo", "Target", "TargetMC", "AsmPrinter"] {
            for target in TARGETS {
                // SAFETY: these take and return nothing.
                unsafe {
                    let name = format!("LLVMInitialize{target}{part}");
                    symbol::<unsafe extern "C" fn()>(&self.library, &name).into_iter().for_each(|register| register());
                }
            }
        }
    }

    pub fn normalize(&self, triple: &str) -> String {
        // SAFETY: the triple is live, and the result is ours to free.
        unsafe { self.take_message((self.core.LLVMNormalizeTargetTriple)(c_string(triple).as_ptr())) }
    }

    /// Parses and verifies text or bitcode in a context of its own.
    pub fn parse(&self, input: &[u8]) -> Result<Module<'_>, String> {
        let mut message = null_mut();
        // SAFETY: the parser takes over the buffer, and `Module` the context.
        unsafe {
            let mut module = Module { api: self, context: (self.core.LLVMContextCreate)(), raw: null_mut() };
            self.set_opaque_pointers.into_iter().for_each(|set| set(module.context, 1));
            let buffer =
                (self.core.LLVMCreateMemoryBufferWithMemoryRangeCopy)(input.as_ptr(), input.len(), c"input".as_ptr());
            if (self.core.LLVMParseIRInContext)(module.context, buffer, &mut module.raw, &mut message) != 0 {
                return Err(self.take_message(message));
            }
            module.verify().map(|()| module)
        }
    }

    /// # Safety
    /// `message` must be null or a string that LLVM left us to free.
    pub unsafe fn take_message(&self, message: *mut c_char) -> String {
        if message.is_null() {
            return String::new();
        }
        unsafe {
            let text = CStr::from_ptr(message).to_string_lossy().into_owned();
            (self.core.LLVMDisposeMessage)(message);
            text
        }
    }

    /// # Safety
    /// `error` must be an `LLVMErrorRef` that has not been consumed.
    pub unsafe fn check(&self, error: Ref) -> Result<(), String> {
        if error.is_null() {
            return Ok(());
        }
        unsafe {
            let message = (self.core.LLVMGetErrorMessage)(error);
            let text = CStr::from_ptr(message).to_string_lossy().into_owned();
            (self.core.LLVMDisposeErrorMessage)(message);
            Err(text)
        }
    }
}

/// A module and the context that owns it.
pub(super) struct Module<'a> {
    api: &'a Api,
    context: Ref,
    pub raw: Ref,
}

impl Module<'_> {
    pub fn verify(&self) -> Result<(), String> {
        const RETURN_STATUS: c_int = 2;
        let mut message = null_mut();
        // SAFETY: the module is live, and the message is ours to free.
        unsafe {
            let broken = (self.api.core.LLVMVerifyModule)(self.raw, RETURN_STATUS, &mut message) != 0;
            let message = self.api.take_message(message);
            if broken { Err(message) } else { Ok(()) }
        }
    }

    pub fn print(&self) -> String {
        // SAFETY: the module is live, and the text is ours to free.
        unsafe { self.api.take_message((self.api.core.LLVMPrintModuleToString)(self.raw)) }
    }
}

impl Drop for Module<'_> {
    fn drop(&mut self) {
        // SAFETY: nothing else refers to the context, which frees the module if it still owns it.
        unsafe { (self.api.core.LLVMContextDispose)(self.context) }
    }
}
