//! The attributes that are keywords. A row has the first version with it, where 15 stands for all older ones too,
//! its [`AttributeForm`] and its [`AttributeSubject`].

use super::Version;
use super::keywords::keywords;

/// What follows the keyword, and so which variant of [`Attribute`](crate::Attribute) holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeForm {
    Bare,
    Number,
    Alignment,
    Type,
    /// Perhaps arguments, which are kept as text.
    OptionalText,
    /// A syntax and a variant of its own.
    Own,
}

/// What an attribute can stand on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AttributeSubject {
    /// A function or a call.
    Function,
    Parameter,
    PointerParameter,
    // These four are parameters or results.
    Value,
    Pointer,
    Integer,
    Float,
    Anything,
}

macro_rules! attributes {
    ($($name:ident = $keyword:literal, $since:literal, $form:ident, $subject:ident;)*) => {
        keywords!(AttributeKind { $($name = $keyword),* });

        impl AttributeKind {
            pub fn exists_in(self, version: Version) -> bool {
                version >= match self { $(Self::$name => Version($since)),* }
            }

            pub fn form(self) -> AttributeForm {
                match self { $(Self::$name => AttributeForm::$form),* }
            }

            pub fn subject(self) -> AttributeSubject {
                match self { $(Self::$name => AttributeSubject::$subject),* }
            }
        }
    };
}

attributes! {
    // Of parameters and results.
    Align = "align", 15, Alignment, Pointer;
    AlignStack = "alignstack", 15, Alignment, Anything;
    AllocAlign = "allocalign", 15, Bare, Integer;
    AllocPtr = "allocptr", 15, Bare, Parameter;
    ByRef = "byref", 15, Type, PointerParameter;
    ByVal = "byval", 15, Type, PointerParameter;
    Captures = "captures", 21, Own, PointerParameter;
    DeadOnReturn = "dead_on_return", 21, OptionalText, PointerParameter;
    DeadOnUnwind = "dead_on_unwind", 18, Bare, PointerParameter;
    Dereferenceable = "dereferenceable", 15, Number, Pointer;
    DereferenceableOrNull = "dereferenceable_or_null", 15, Number, Pointer;
    ElementType = "elementtype", 15, Type, PointerParameter;
    ImmArg = "immarg", 15, Bare, Parameter;
    InAlloca = "inalloca", 15, Type, PointerParameter;
    Initializes = "initializes", 19, Own, PointerParameter;
    InReg = "inreg", 15, Bare, Anything;
    Nest = "nest", 15, Bare, Parameter;
    NoAlias = "noalias", 15, Bare, Pointer;
    NoExt = "noext", 20, Bare, Anything;
    NoFpClass = "nofpclass", 17, Own, Float;
    NoFree = "nofree", 15, Bare, Anything;
    NonNull = "nonnull", 15, Bare, Pointer;
    NoUndef = "noundef", 15, Bare, Value;
    Preallocated = "preallocated", 15, Type, PointerParameter;
    Range = "range", 19, Own, Integer;
    ReadNone = "readnone", 15, Bare, PointerParameter;
    ReadOnly = "readonly", 15, Bare, PointerParameter;
    Returned = "returned", 15, Bare, Parameter;
    SignExt = "signext", 15, Bare, Integer;
    SRet = "sret", 15, Type, PointerParameter;
    SwiftAsync = "swiftasync", 15, Bare, Parameter;
    SwiftError = "swifterror", 15, Bare, Parameter;
    SwiftSelf = "swiftself", 15, Bare, Parameter;
    Writable = "writable", 18, Bare, PointerParameter;
    WriteOnly = "writeonly", 15, Bare, PointerParameter;
    ZeroExt = "zeroext", 15, Bare, Integer;

    // Of functions and calls.
    AllocKind = "allockind", 15, OptionalText, Function;
    AllocSize = "allocsize", 15, Own, Function;
    AlwaysInline = "alwaysinline", 15, Bare, Function;
    Builtin = "builtin", 15, Bare, Function;
    Cold = "cold", 15, Bare, Function;
    Convergent = "convergent", 15, Bare, Function;
    CoroElideSafe = "coro_elide_safe", 20, Bare, Function;
    CoroOnlyDestroyWhenComplete = "coro_only_destroy_when_complete", 18, Bare, Function;
    DenormalFpEnv = "denormal_fpenv", 23, OptionalText, Function;
    DisableSanitizerInstrumentation = "disable_sanitizer_instrumentation", 15, Bare, Function;
    Flatten = "flatten", 23, Bare, Function;
    FnRetThunkExtern = "fn_ret_thunk_extern", 15, Bare, Function;
    Hot = "hot", 15, Bare, Function;
    HybridPatchable = "hybrid_patchable", 19, Bare, Function;
    InlineHint = "inlinehint", 15, Bare, Function;
    JumpTable = "jumptable", 15, Bare, Function;
    Memory = "memory", 16, Own, Function;
    MinSize = "minsize", 15, Bare, Function;
    MustProgress = "mustprogress", 15, Bare, Function;
    Naked = "naked", 15, Bare, Function;
    NoBuiltin = "nobuiltin", 15, Bare, Function;
    NoCallback = "nocallback", 15, Bare, Function;
    NoCfCheck = "nocf_check", 15, Bare, Function;
    NoCreateUndefOrPoison = "nocreateundeforpoison", 22, Bare, Function;
    NoDivergenceSource = "nodivergencesource", 20, Bare, Function;
    NoDuplicate = "noduplicate", 15, Bare, Function;
    NoImplicitFloat = "noimplicitfloat", 15, Bare, Function;
    NoInline = "noinline", 15, Bare, Function;
    NoIpa = "noipa", 23, Bare, Function;
    NoMerge = "nomerge", 15, Bare, Function;
    NonLazyBind = "nonlazybind", 15, Bare, Function;
    NoOutline = "nooutline", 23, Bare, Function;
    NoProfile = "noprofile", 15, Bare, Function;
    NoRecurse = "norecurse", 15, Bare, Function;
    NoRedZone = "noredzone", 15, Bare, Function;
    NoReturn = "noreturn", 15, Bare, Function;
    NoSanitizeBounds = "nosanitize_bounds", 15, Bare, Function;
    NoSanitizeCoverage = "nosanitize_coverage", 15, Bare, Function;
    NoSync = "nosync", 15, Bare, Function;
    NoUnwind = "nounwind", 15, Bare, Function;
    NullPointerIsValid = "null_pointer_is_valid", 15, Bare, Function;
    OptDebug = "optdebug", 18, Bare, Function;
    OptForFuzzing = "optforfuzzing", 15, Bare, Function;
    OptNone = "optnone", 15, Bare, Function;
    OptSize = "optsize", 15, Bare, Function;
    PreSplitCoroutine = "presplitcoroutine", 15, Bare, Function;
    ReturnsTwice = "returns_twice", 15, Bare, Function;
    SafeStack = "safestack", 15, Bare, Function;
    SanitizeAddress = "sanitize_address", 15, Bare, Function;
    SanitizeAllocToken = "sanitize_alloc_token", 22, Bare, Function;
    SanitizeHwaddress = "sanitize_hwaddress", 15, Bare, Function;
    SanitizeMemory = "sanitize_memory", 15, Bare, Function;
    SanitizeMemtag = "sanitize_memtag", 15, Bare, Function;
    SanitizeNumericalStability = "sanitize_numerical_stability", 19, Bare, Function;
    SanitizeRealtime = "sanitize_realtime", 20, Bare, Function;
    SanitizeRealtimeBlocking = "sanitize_realtime_blocking", 20, Bare, Function;
    SanitizeThread = "sanitize_thread", 15, Bare, Function;
    SanitizeType = "sanitize_type", 20, Bare, Function;
    ShadowCallStack = "shadowcallstack", 15, Bare, Function;
    SkipProfile = "skipprofile", 16, Bare, Function;
    Speculatable = "speculatable", 15, Bare, Function;
    SpeculativeLoadHardening = "speculative_load_hardening", 15, Bare, Function;
    Ssp = "ssp", 15, Bare, Function;
    SspReq = "sspreq", 15, Bare, Function;
    SspStrong = "sspstrong", 15, Bare, Function;
    StrictFp = "strictfp", 15, Bare, Function;
    UwTable = "uwtable", 15, OptionalText, Function;
    VscaleRange = "vscale_range", 15, OptionalText, Function;
    WillReturn = "willreturn", 15, Bare, Function;

    // Read as `captures` or `memory`.
    NoCapture = "nocapture", 15, Own, PointerParameter;
    ArgMemOnly = "argmemonly", 15, Bare, Function;
    InaccessibleMemOnly = "inaccessiblememonly", 15, Bare, Function;
    InaccessibleMemOrArgMemOnly = "inaccessiblemem_or_argmemonly", 15, Bare, Function;
}
