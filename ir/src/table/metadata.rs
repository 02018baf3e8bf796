//! The kinds of metadata that an instruction or a global can carry. Every version reads every kind.

macro_rules! metadata_kinds {
    ($($name:ident = $keyword:literal;)*) => {
        /// It is made from its name, without the `!`, by `From`.
        #[derive(Clone, Debug, PartialEq, Eq, Hash, strum::Display, strum::EnumString)]
        pub enum MetadataKind {
            $(#[strum(serialize = $keyword)] $name,)*
            /// A front end's own, or a newer LLVM's.
            #[strum(default)]
            Custom(String),
        }

        impl MetadataKind {
            /// All but `Custom`.
            pub const KNOWN: &[Self] = &[$(Self::$name),*];

            pub fn as_str(&self) -> &str {
                match self {
                    $(Self::$name => $keyword,)*
                    Self::Custom(name) => name,
                }
            }
        }
    };
}

metadata_kinds! {
    // Of values.
    Range = "range";
    NonNull = "nonnull";
    NoUndef = "noundef";
    Align = "align";
    Dereferenceable = "dereferenceable";
    DereferenceableOrNull = "dereferenceable_or_null";
    NoFpClass = "nofpclass";
    FpMath = "fpmath";
    Captures = "captures";
    NoFree = "nofree";
    Callees = "callees";

    // Of accesses.
    Tbaa = "tbaa";
    TbaaStruct = "tbaa.struct";
    AliasScope = "alias.scope";
    NoAlias = "noalias";
    NoAliasAddrSpace = "noalias.addrspace";
    InvariantLoad = "invariant.load";
    InvariantGroup = "invariant.group";
    NonTemporal = "nontemporal";
    Mmra = "mmra";
    AccessGroup = "llvm.access.group";
    MemParallelLoopAccess = "llvm.mem.parallel_loop_access";
    PreserveAccessIndex = "llvm.preserve.access.index";

    // Of branches and calls.
    Loop = "llvm.loop";
    Prof = "prof";
    Unpredictable = "unpredictable";
    IrrLoop = "irr_loop";
    MakeImplicit = "make.implicit";
    MisExpect = "misexpect";
    MemProf = "memprof";
    CallSite = "callsite";
    CalleeType = "callee_type";
    AllocToken = "alloc_token";
    InlineHistory = "inline_history";

    // Of globals.
    Type = "type";
    VCallVisibility = "vcall_visibility";
    SectionPrefix = "section_prefix";
    AbsoluteSymbol = "absolute_symbol";
    Associated = "associated";
    Callback = "callback";
    CallGraph = "callgraph";
    Exclude = "exclude";
    FuncSanitize = "func_sanitize";
    KcfiType = "kcfi_type";
    ImplicitRef = "implicit.ref";

    // For debuggers and other tools.
    Dbg = "dbg";
    DiAssignId = "DIAssignID";
    HeapAllocSite = "heapallocsite";
    SrcLoc = "srcloc";
    Annotation = "annotation";
    NoSanitize = "nosanitize";
    PcSections = "pcsections";
    CoroOutsideFrame = "coro.outside.frame";
}
