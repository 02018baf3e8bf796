//! The part of Z3's C API that is used, loaded at run time so that no binary needs to know where Z3 lies.
#![allow(unsafe_code, reason = "this is the boundary to Z3")]

use libloading::Library;
use std::ffi::{CStr, CString, c_char, c_void};
use std::path::PathBuf;
use std::rc::Rc;

/// An object of one context. Terms and sorts live as long as the context does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub struct Handle(*mut c_void);

type H = Handle;

macro_rules! api {
    (raw { $($raw:ident($($raw_ty:ty),*) -> $raw_ret:ty;)* } safe { $($name:ident($($arg:ident: $ty:ty),*) -> $ret:ty;)* }) => {
        pub struct Api {
            $($raw: unsafe extern "C" fn($($raw_ty),*) -> $raw_ret,)*
            $($name: unsafe extern "C" fn(H, $($ty),*) -> $ret,)*
            pub path: PathBuf,
        }

        impl Api {
            fn open(path: PathBuf) -> Result<Self, libloading::Error> {
                // SAFETY: Z3's initializers are harmless, and the signatures are those of its headers.
                unsafe {
                    // Z3 keeps threads and thread-local state, so it is never unloaded.
                    let library = std::mem::ManuallyDrop::new(Library::new(&path)?);
                    type SetHandler = unsafe extern "C" fn(extern "C" fn() -> !) -> *const c_void;
                    if let Ok(set_new_handler) = library.get::<SetHandler>(b"_ZSt15set_new_handlerPFvvE") {
                        set_new_handler(out_of_memory);
                    }
                    if let Ok(set_terminate) = library.get::<SetHandler>(b"_ZSt13set_terminatePFvvE") {
                        set_terminate(on_terminate);
                    }
                    Ok(Self {
                        $($raw: *library.get(concat!("Z3_", stringify!($raw)).as_bytes())?,)*
                        $($name: *library.get(concat!("Z3_", stringify!($name)).as_bytes())?,)*
                        path,
                    })
                }
            }
        }

        impl Context {$(
            pub fn $name(&self, $($arg: $ty),*) -> $ret {
                // SAFETY: handles come only from this context, and Z3 checks their sorts.
                let result = unsafe { (self.api.$name)(self.handle, $($arg),*) };
                self.check();
                result
            }
        )*}
    };
}

api! {
    raw {
        get_full_version() -> *const c_char;
        global_param_set(*const c_char, *const c_char) -> ();
        mk_context(*mut c_void) -> H;
        del_context(H) -> ();
        set_error_handler(H, *const c_void) -> ();
        get_error_code(H) -> u32;
        get_error_msg(H, u32) -> *const c_char;
        mk_string_symbol(H, *const c_char) -> H;
        mk_tactic(H, *const c_char) -> H;
        mk_numeral(H, *const c_char, H) -> H;
        get_numeral_string(H, H) -> *const c_char;
        mk_and(H, u32, *const H) -> H;
        mk_add(H, u32, *const H) -> H;
        mk_mul(H, u32, *const H) -> H;
        mk_func_decl(H, H, u32, *const H, H) -> H;
        mk_app(H, H, u32, *const H) -> H;
        mk_forall_const(H, u32, u32, *const H, u32, *const H, H) -> H;
        model_eval(H, H, H, bool, *mut H) -> bool;
        solver_check(H, H) -> i32;
        stats_get_key(H, H, u32) -> *const c_char;
    }
    safe {
        mk_bool_sort() -> H; mk_bv_sort(width: u32) -> H; mk_fpa_sort(exponent: u32, precision: u32) -> H;
        mk_int_symbol(number: i32) -> H; mk_const(name: H, sort: H) -> H; mk_unsigned_int64(value: u64, sort: H) -> H;
        mk_int_sort() -> H; mk_le(a: H, b: H) -> H; mk_lt(a: H, b: H) -> H;
        mk_true() -> H; mk_false() -> H; mk_not(a: H) -> H; mk_xor(a: H, b: H) -> H; mk_eq(a: H, b: H) -> H;
        mk_ite(condition: H, a: H, b: H) -> H;
        mk_bvnot(a: H) -> H; mk_bvneg(a: H) -> H; mk_bvand(a: H, b: H) -> H; mk_bvxor(a: H, b: H) -> H;
        mk_bvadd(a: H, b: H) -> H; mk_bvmul(a: H, b: H) -> H;
        mk_bvudiv(a: H, b: H) -> H; mk_bvurem(a: H, b: H) -> H; mk_bvsdiv(a: H, b: H) -> H; mk_bvsrem(a: H, b: H) -> H;
        mk_bvshl(a: H, b: H) -> H; mk_bvlshr(a: H, b: H) -> H; mk_bvashr(a: H, b: H) -> H;
        mk_bvult(a: H, b: H) -> H; mk_bvslt(a: H, b: H) -> H;
        mk_concat(high: H, low: H) -> H; mk_extract(high: u32, low: u32, a: H) -> H;
        mk_sign_ext(extra: u32, a: H) -> H; mk_zero_ext(extra: u32, a: H) -> H;
        mk_fpa_rne() -> H; mk_fpa_rna() -> H; mk_fpa_rtp() -> H; mk_fpa_rtn() -> H; mk_fpa_rtz() -> H;
        mk_fpa_add(mode: H, a: H, b: H) -> H; mk_fpa_mul(mode: H, a: H, b: H) -> H; mk_fpa_div(mode: H, a: H, b: H) -> H;
        mk_fpa_fma(mode: H, a: H, b: H, c: H) -> H; mk_fpa_sqrt(mode: H, a: H) -> H;
        mk_fpa_round_to_integral(mode: H, a: H) -> H; mk_fpa_is_nan(a: H) -> H; mk_fpa_leq(a: H, b: H) -> H;
        mk_fpa_to_fp_bv(bits: H, sort: H) -> H; mk_fpa_to_ieee_bv(a: H) -> H; mk_fpa_to_fp_float(mode: H, a: H, sort: H) -> H;
        mk_fpa_to_fp_signed(mode: H, a: H, sort: H) -> H;
        mk_fpa_to_sbv(mode: H, a: H, width: u32) -> H;
        get_bool_value(a: H) -> i32; is_numeral_ast(a: H) -> bool;
        tactic_inc_ref(tactic: H) -> (); tactic_and_then(first: H, second: H) -> H;
        mk_solver() -> H; mk_simple_solver() -> H; mk_solver_from_tactic(tactic: H) -> H;
        solver_inc_ref(solver: H) -> (); solver_dec_ref(solver: H) -> (); solver_assert(solver: H, a: H) -> ();
        solver_push(solver: H) -> (); solver_pop(solver: H, levels: u32) -> ();
        solver_set_params(solver: H, params: H) -> (); solver_get_model(solver: H) -> H; solver_get_statistics(solver: H) -> H;
        mk_params() -> H; params_inc_ref(params: H) -> (); params_dec_ref(params: H) -> ();
        params_set_uint(params: H, name: H, value: u32) -> ();
        model_inc_ref(model: H) -> (); model_dec_ref(model: H) -> ();
        stats_inc_ref(stats: H) -> (); stats_dec_ref(stats: H) -> (); stats_size(stats: H) -> u32;
        stats_is_uint(stats: H, index: u32) -> bool; stats_get_uint_value(stats: H, index: u32) -> u32;
        stats_get_double_value(stats: H, index: u32) -> f64;
    }
}

/// # Safety
/// The pointer must be a string that Z3 has just returned.
unsafe fn text(pointer: *const c_char) -> String {
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
}

const MEMOUT_FAIL: u32 = 7;

/// Ends the process as a failed allocation of Rust's does. An `unknown` would make the verdict depend on the memory at hand.
extern "C" fn out_of_memory() -> ! {
    std::alloc::handle_alloc_error(std::alloc::Layout::new::<u8>())
}

/// Z3 reports a failed allocation in several ways, or not at all, but `malloc` always leaves this behind.
fn exit_if_allocation_failed() {
    if std::io::Error::last_os_error().raw_os_error() == Some(libc::ENOMEM) {
        out_of_memory();
    }
}

extern "C" fn on_error(_: Handle, code: u32) {
    if code == MEMOUT_FAIL {
        out_of_memory();
    }
    exit_if_allocation_failed();
}

/// C++ comes here when a destructor throws.
extern "C" fn on_terminate() -> ! {
    exit_if_allocation_failed();
    std::process::abort()
}

/// A time limit takes a thread. If there is no room for its stack, this fails in the usual way, which Z3 would not.
pub fn make_room_for_timer() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(MMAP_THRESHOLD + 1)));
}

const MMAP_THRESHOLD: usize = 32 << 20;

impl Api {
    /// Tries `GEPARD_Z3`, or else a library beside the executable and then the one found when this was built.
    pub fn load() -> Result<Self, String> {
        let beside = std::env::current_exe().ok().map(|exe| exe.with_file_name(libloading::library_filename("z3")));
        let path = (std::env::var_os("GEPARD_Z3").map(PathBuf::from))
            .or(beside.filter(|path| path.exists()))
            .unwrap_or_else(|| env!("GEPARD_BUILT_WITH_Z3").into());
        let api = Self::open(path)
            .map_err(|error| format!("Z3 cannot be loaded ({error}); set GEPARD_Z3 to a Z3 library"))?;
        // Flattening nested sums and products takes exponential time where they share parts, and no limit stops it.
        // SAFETY: both strings end with a NUL, and Z3 locks its parameters.
        unsafe { (api.global_param_set)(c"rewriter.flat".as_ptr(), c"false".as_ptr()) };
        // Results that Z3 leaves unspecified are never used, and as open functions they would stop bit-blasting.
        // SAFETY: as above.
        unsafe { (api.global_param_set)(c"rewriter.hi_fp_unspecified".as_ptr(), c"true".as_ptr()) };
        // Z3 would take SIGINT for itself during a query, and only give that query up.
        // SAFETY: as above.
        unsafe { (api.global_param_set)(c"ctrl_c".as_ptr(), c"false".as_ptr()) };
        // A context allocates megabytes of tables. If the allocator keeps them, the next one is made much faster.
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        // SAFETY: these only tune the allocator.
        unsafe {
            libc::mallopt(libc::M_MMAP_THRESHOLD, MMAP_THRESHOLD as i32);
            libc::mallopt(libc::M_TRIM_THRESHOLD, 128 << 20);
        }
        Ok(api)
    }

    pub fn version(&self) -> String {
        // SAFETY: it returns a static string.
        unsafe { text((self.get_full_version)()) }
    }
}

pub struct Context {
    api: Rc<Api>,
    handle: Handle,
}

impl Context {
    pub fn new(api: Rc<Api>) -> Self {
        // SAFETY: a null configuration is the default, and the handler leaves other errors to `check`.
        let handle = unsafe {
            let handle = (api.mk_context)(std::ptr::null_mut());
            if handle.0.is_null() {
                out_of_memory();
            }
            (api.set_error_handler)(handle, on_error as *const c_void);
            handle
        };
        Self { api, handle }
    }

    /// A misuse of Z3 is our fault, and the handle that it gave must not be used.
    fn check(&self) {
        // SAFETY: the context is alive.
        unsafe {
            let code = (self.api.get_error_code)(self.handle);
            assert!(code == 0, "Z3: {}", text((self.api.get_error_msg)(self.handle, code)));
        }
    }

    /// Runs a raw call whose pointers are valid for its duration.
    fn checked<T>(&self, call: impl FnOnce(&Api, Handle) -> T) -> T {
        let result = call(&self.api, self.handle);
        self.check();
        result
    }

    pub fn symbol(&self, name: &CStr) -> Handle {
        // SAFETY: the name ends with a NUL.
        self.checked(|api, context| unsafe { (api.mk_string_symbol)(context, name.as_ptr()) })
    }

    pub fn tactic(&self, name: &CStr) -> Handle {
        // SAFETY: the name ends with a NUL.
        self.checked(|api, context| unsafe { (api.mk_tactic)(context, name.as_ptr()) })
    }

    pub fn numeral(&self, digits: String, sort: Handle) -> Handle {
        let digits = CString::new(digits).expect("digits hold no NUL");
        // SAFETY: the digits end with a NUL.
        self.checked(|api, context| unsafe { (api.mk_numeral)(context, digits.as_ptr(), sort) })
    }

    pub fn digits(&self, numeral: Handle) -> String {
        // SAFETY: the string is copied before the next call.
        unsafe { text(self.checked(|api, context| (api.get_numeral_string)(context, numeral))) }
    }

    pub fn all(&self, terms: &[Handle]) -> Handle {
        // SAFETY: the count is the slice's.
        self.checked(|api, context| unsafe { (api.mk_and)(context, terms.len() as u32, terms.as_ptr()) })
    }

    pub fn sum(&self, terms: &[Handle]) -> Handle {
        // SAFETY: the count is the slice's.
        self.checked(|api, context| unsafe { (api.mk_add)(context, terms.len() as u32, terms.as_ptr()) })
    }

    pub fn product(&self, a: Handle, b: Handle) -> Handle {
        // SAFETY: the count is the array's.
        self.checked(|api, context| unsafe { (api.mk_mul)(context, 2, [a, b].as_ptr()) })
    }

    pub fn apply(&self, name: Handle, domain: &[Handle], range: Handle, args: &[Handle]) -> Handle {
        // SAFETY: each count is its slice's.
        unsafe {
            let function = self
                .checked(|api, context| (api.mk_func_decl)(context, name, domain.len() as u32, domain.as_ptr(), range));
            self.checked(|api, context| (api.mk_app)(context, function, args.len() as u32, args.as_ptr()))
        }
    }

    pub fn for_all(&self, variables: &[Handle], body: Handle) -> Handle {
        let (count, none) = (variables.len() as u32, std::ptr::null());
        // SAFETY: the count is the slice's, and there are no patterns.
        self.checked(|api, context| unsafe {
            (api.mk_forall_const)(context, 0, count, variables.as_ptr(), 0, none, body)
        })
    }

    pub fn evaluate(&self, model: Handle, term: Handle) -> Option<Handle> {
        let mut value = term;
        // SAFETY: it writes one handle.
        unsafe { (self.api.model_eval)(self.handle, model, term, true, &mut value) }.then_some(value)
    }

    /// `None` if Z3 gave up, for whatever reason.
    pub fn is_satisfiable(&self, solver: Handle) -> Option<bool> {
        // SAFETY: the solver is this context's.
        let answer = unsafe {
            *libc::__errno_location() = 0;
            (self.api.solver_check)(self.handle, solver)
        };
        exit_if_allocation_failed();
        (answer != 0).then_some(answer > 0)
    }

    pub fn statistic_name(&self, stats: Handle, index: u32) -> String {
        // SAFETY: the string is copied before the next call.
        unsafe { text(self.checked(|api, context| (api.stats_get_key)(context, stats, index))) }
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: nothing uses the context afterwards.
        unsafe { (self.api.del_context)(self.handle) }
    }
}
