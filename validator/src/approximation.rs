//! Each place where the model falls short of the LangRef, with what to try about it. docs/semantics.md says which
//! verdicts each one blocks.

use serde::{Deserialize, Serialize};

macro_rules! approximations {
    ($($name:ident = $construct:literal, $advice:literal;)*) => {
        /// The variant's name is its stable code.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[derive(strum::IntoStaticStr, strum::VariantArray)]
        #[strum(serialize_all = "kebab-case")]
        pub enum Approximation { $($name),* }

        impl Approximation {
            pub fn code(self) -> &'static str {
                self.into()
            }

            pub fn construct(self) -> &'static str {
                match self { $(Self::$name => $construct),* }
            }

            pub fn advice(self) -> &'static str {
                match self { $(Self::$name => $advice),* }
            }
        }
    };
}

approximations! {
    // Floats.
    RewritingFlags = "reassoc, contract, arcp or afn", "try it without those flags on both sides";
    NszResult = "a zero result under nsz, whose sign LLVM's folds still take to be free",
        "try --llvm 22, whose rule the folds follow";
    NszCall = "nsz on the arguments of a call", "try it without that flag on both sides";
    Transcendental = "a transcendental function, whose last bits are not fixed", "try it with constant results in place of the calls";
    SignalingReduction = "a reduction of signaling NaNs, or of no lanes", "try nofpclass(snan) on the vector";
    CanonicalNan = "the payload that canonicalize gives a NaN", "try nofpclass(nan) on the operand";
    DenormalMode = "a change of the denormal mode, or an operand that it flushes and a fold may keep", "try the mode ieee on both sides";
    UnusualExtended = "an x86_fp80 whose integer bit contradicts its exponent", "try fp128";
    FloatExceptions = "floating-point exceptions", "try fpexcept.ignore";
    VectorizeRequest = "a request to vectorize, which allows floating-point operations to be reordered",
        "try it without that loop metadata on both sides";

    // Loops.
    BeyondBound = "undefined behaviour that the source may reach past the bound on loops", "try a larger --src-unroll";

    // Undef and poison.
    RepeatedUndefLane = "a shufflevector or a memset that repeats undef", "try freezing the operand";
    UndefFloat = "the NaNs or the signs of zero that an operation on undef may give", "try freezing the operand";
    PoisonMask = "a mask with a poison or undef lane", "try freezing the mask";
    PoisonCmpxchg = "a cmpxchg that compares poison or undef", "try freezing both values";
    PoisonSearch = "a search for an undef or poison byte", "try freezing the byte";
    UndefAssumption = "an assumption about a pointer that holds for each value of its undef", "try noundef on the pointer";
    PoisonInComparison = "poison bytes in a comparison that other bytes decide",
        "try a length that ends with the shorter string";
    PoisonUnderMetadata = "poison under metadata whose breach is undefined behaviour",
        "try --llvm 16 or later, where a breach is poison";
    PoisonToPureCall = "poison or undef passed to a call without side effects", "try noundef on the argument";

    // Pointers.
    LeakedAddress = "an allocation whose address reaches other code as a number", "try passing the pointer itself";
    PointerFromNumber = "the object of a pointer that is loaded from the bytes of a number, or that inbounds moves after inttoptr",
        "try inttoptr in place of the load, or nusw in place of inbounds";
    ReusedAddress = "comparing a freed pointer with one that a callee may have allocated since", "try noalias on the callee's result";
    CopiedSelfPointer = "a copy of an object in which a callee may have left that object's address", "try captures(none) on the argument";
    CastAddress = "the address of a pointer that was cast from another address space", "try it in one address space";
    TargetSpaces = "address spaces that cannot alias on this target", "try it without the triple on both sides";
    NonIntegralCast = "a cast between a number and a non-integral pointer",
        "try it without `ni` in the data layout on both sides";
    BitsAboveIndex = "pointers that compare equal but differ above their index bits",
        "try a data layout whose indices are as wide as its pointers";
    ObjectAtNull = "a global or a stack slot at null", "try it without null_pointer_is_valid on both sides";
    GrowingObject = "an object that a callee makes grow", "try dereferenceable on the pointer";
    InRange = "inrange", "try it without inrange on both sides";
    SavedStackPointer = "a saved stack pointer that is passed on", "try it after mem2reg";

    // Vtables.
    VtableProvenance = "a pointer that has the address of a vtable but not its provenance",
        "try a pointer that is based on the vtable";
    ForeignVtable = "a checked load from what is not a vtable of its type",
        "try assuming llvm.type.test of the pointer";
    MisalignedSlot = "a checked load from a misaligned slot", "try an offset that is a multiple of the slot's size";
    RelativePointer = "a relative pointer, whose distance may not fit", "try a table of plain pointers";

    // Volatile and atomic accesses.
    VolatileStackSlot = "a volatile access to a stack slot", "try a global in its place";
    VolatileChangedGlobal = "a volatile access to an internal global that the pass changed", "try exporting the global";
    VolatileOutOfBounds = "a volatile access outside the stack slot or global that it is based on, or partly outside any object",
        "try a larger object";
    VolatileIntrusion = "a volatile store into a constant, or into an object that the pointer is not based on",
        "try dereferenceable on the pointer";
    AccessAfterVolatile = "a plain access to what a volatile load read", "try making both accesses volatile";
    ReadAfterVolatile = "a call that only reads, and may see what a volatile access changed", "try inaccessiblemem: none on the callee";
    EmptyVolatileTransfer = "a volatile transfer of no bytes", "try assuming that the length is not zero";
    FailedCmpxchg = "whether a cmpxchg that fails is a write", "try atomicrmw xchg";
    ThreadLocalStore = "a store that only the target makes to a thread-local variable", "try it without thread_local on both sides";
    ThreadOrdering = "the ordering of atomic operations between threads",
        "try plain accesses, to judge one thread alone";

    // Promises about memory.
    UncheckedMetadata = "metadata whose promise is not checked", "try it without that metadata on both sides";
    InvariantMemory = "a promise that memory is invariant", "try it without the intrinsic on both sides";
    InvariantEnd = "the end of a promise that memory is invariant", "try it without llvm.invariant.end on both sides";
    UnusualTbaa = "a !tbaa tag that is immutable or has sizes", "try it without the tag on both sides";
    UnsureProvenance = "a pointer that may be based on a noalias parameter", "try it without noalias on both sides";
    SpeculatedLoad = "a load that may be speculated past a noalias parameter", "try it without noalias on both sides";
    LongAccessBesideCallee = "a long access that a callee must keep off", "try accesses of at most 64 bytes";
    DisjointCalls = "two calls that are promised not to access the same memory",
        "try it without noalias and the calls' alias metadata on both sides";
    NoaliasResult = "a noalias result", "try it without noalias on the result on both sides";
    MemberAsArgument = "a pointer in a vector or aggregate argument, of which argmem may or may not speak", "try passing the pointer itself";
    WriteOnlyRead = "a read of write-only memory", "try allowing reads in the attribute";
    LongInitializes = "initializes with a long range, or on a byval parameter", "try ranges of at most 256 bytes";
    ReturnedUncaptured = "returning a parameter that is promised not to be captured",
        "try captures(ret: address, provenance)";
    UncapturedAddress = "looking at the address of a parameter that is not captured",
        "try it without captures on both sides";
    LastingDereferenceable = "a call's claim of dereferenceable, which may hold for all of the callee",
        "try the same claim on the callee's parameter";
    KeptObject = "a call that may free what a followed function promises to keep", "try nofree on the inner call";
    AllocationErrno = "an allocation that may set errno", "try errnomem: none on the allocator";

    // Calls.
    UnfollowedCall = "a call to a defined function that was not followed",
        "try a callee that is not variadic, or only declare it";
    NullValidity = "a followed call between functions that differ in null_pointer_is_valid", "try it on both or on neither";
    ReplaceableBody = "alwaysinline on a body that may be replaced", "try a linkage that fixes the body";
    WriteOnlyCall = "a call that only writes, so that repeating it may change nothing",
        "try letting the callee read too";
    PureUnwinding = "unwinding from a call that has no side effects", "try nounwind on the callee";
    WeakenedCall = "a call whose attributes the pass weakened", "try it without those attributes on both sides";
    InheritedAttributes = "attributes that a call may have inherited from its caller",
        "try them on the source's call too";
    SlotAttributes = "noalias, writable or a dead_on attribute that only the target gives a stack slot", "try it on the source's call too";
    RegroupedResult = "a returned parameter whose lanes or whose provenance may not be those of the result", "try it without returned on both sides";
    DefinedResult = "a callee that promises a well-defined result, or is speculatable and yet demands or writes something",
        "try it without speculatable and nocreateundeforpoison on both sides";
    NewGuarantee = "speculatable, nocreateundeforpoison or a definition's allocator attribute that the source lacks",
        "try it without that attribute on both sides";
    DuplicatedCall = "more calls of a noduplicate function than the source has", "try it without noduplicate on both sides";
    SecondReturn = "a call that may return twice", "try it without returns_twice on both sides, to judge the first return alone";
    TailAfterVaStart = "a tail call that may reach the variadic arguments", "try it without tail on both sides";
    LostMustTail = "a call that is no longer musttail", "try it without musttail on both sides";
    OdrCallee = "what the target takes from the body of an odr function that it still calls", "try internal or external linkage";
    DeadArgument = "a use of memory that an unknown callee left dead", "try it without dead_on_return and dead_on_unwind on both sides";
    OtherPersonality = "a followed function with another personality than its caller's, or than before", "try one personality for both";
    Convergence = "a convergent call on another path", "try it without convergent on both sides";
    CallingConvention = "a change of calling convention or of an ABI attribute",
        "try the same ones on both sides, and on each call as on its callee";
    ReplaceableSlot = "a stack slot that a callee cannot tell from another", "try defining the callee";
    RefinedPointer = "a poison pointer that other code gets, or one that gains provenance", "try defining the callee";
    UnderalignedByval = "a byval argument or a slot that is less aligned than its use", "try aligning the argument";
    ByvalMismatch = "a call and a callee that disagree on a byval argument, or one whose copy is not read", "try the same attributes on both";

    UnknownIntrinsic = "an intrinsic that is known only by its attributes or its bounds", "try plain IR in its place";
    TargetLanes = "poison or undef in a target's intrinsic, of which the LangRef says nothing", "try noundef on the arguments";
    OperandBundle = "an operand bundle that a pass may drop", "try it without the bundle on both sides";
    AssemblyImmediate = "a computed operand of assembly that takes an immediate", "try the constraint r";
    BlockAddress = "the address of a block, which a pass may change", "try a switch in place of indirectbr";
    // The library and the heap.
    LibraryCall = "a library function that LLVM knows more about than is modelled",
        "try nobuiltin on the call, to treat the callee as unknown";
    RedescribedCallee = "a function of the library or an allocator that the target describes otherwise", "try the same attributes and convention on both sides";
    LibraryDefinition = "a definition of a library function, whose contract LLVM knows", "try another name";
    ContradictedCallee = "attributes that contradict what the callee does",
        "try it without those attributes on both sides";
    ReturnedSlot = "an access that memory allows only if a callee hands back a local object", "try it without memory on the function";
    UnmarkedAllocation = "a pointer from a callee that may be to a new object, without noalias", "try noalias on the result";
    LargerResult = "the size of an allocation that failed, or is larger than allocsize says", "try an alloca in its place";
    AllocatorEffects = "an allocator that may access the program's memory or fill its objects, some of whose calls were elided",
        "try memory(inaccessiblemem: readwrite) on it";
    LaterFree = "a free that the target makes only after a call", "try the same order on both sides";
    MismatchedFamily = "an elided free by another family of allocators", "try one alloc-family for both";
    ImpossibleAllocation = "an allocation of an impossible size, which a pass may elide", "try assuming that the size is less than half of the address space";
    AllocationInOtherSpace = "an allocation through a pointer, or whose result is no pointer of address space 0", "try a direct call with such a result";

    // Globals.
    ReplacedGlobal = "a global that the pass changed, merged or removed, and whose address is taken",
        "try exporting the global, without unnamed_addr";
    ReplaceableAliasee = "an alias of a definition that the linker may replace", "try a linkage that fixes the definition";
    OpaqueInitializer = "a constant whose initializer is too large or has no semantics",
        "try a plain initializer of at most 65,536 bytes";
    UnreachableValue = "a value that an internal global may never hold", "try exporting the global";
    Constructors = "constructors that run first", "try it without llvm.global_ctors on both sides";
}
