//! Which attributes and kinds of metadata are understood. Anything else is refused, since it may change meaning.

use crate::Approximation;
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::Memory;
use crate::semantics::metadata::key_of;
use crate::semantics::plan::Instruction;
use crate::term::Key;
use crate::value::Value;
use gepard_ir::{Attribute, AttributeKind, AttributeSubject, Attributes, Flags, Function, Inst, MetadataKind, Op};

#[derive(Clone, Copy, PartialEq)]
enum Treatment {
    /// Another module gives it its meaning, or notes that it has none.
    Modelled,
    /// It says how a value is passed, and must be the same on both sides.
    Abi,
    /// It only guides optimization or code generation.
    Ignored,
    Refused,
}

#[rustfmt::skip]
fn treatment(kind: AttributeKind) -> Treatment {
    use AttributeKind::*;
    match kind {
        Align | AllocAlign | AllocPtr | Captures | DeadOnReturn | DeadOnUnwind | Dereferenceable
        | DereferenceableOrNull | Initializes | NoAlias | NoFpClass | NoFree | NonNull | NoUndef | Range | ReadNone
        | ReadOnly | Returned | Writable | WriteOnly => Treatment::Modelled,

        AllocKind | AllocSize | AlwaysInline | Builtin | Convergent | DenormalFpEnv | Memory | MustProgress | NoBuiltin
        | NoCallback | NoCreateUndefOrPoison | NoDuplicate | NoRecurse | NoReturn | NoSync | NoUnwind | NullPointerIsValid
        | ReturnsTwice | Speculatable | VscaleRange | WillReturn => Treatment::Modelled,

        // The first three are modelled as well.
        ByRef | ByVal | SRet | AlignStack | InReg | Nest | SignExt | SwiftAsync | SwiftSelf | ZeroExt => Treatment::Abi,

        ElementType => Treatment::Modelled,

        ImmArg | NoExt => Treatment::Ignored,

        Cold | DisableSanitizerInstrumentation | Flatten | FnRetThunkExtern | Hot | HybridPatchable | InlineHint
        | JumpTable | MinSize | NoCfCheck | NoDivergenceSource | NoImplicitFloat | NoInline | NoIpa
        | NoMerge | NonLazyBind | NoOutline | NoProfile | NoRedZone | NoSanitizeBounds | NoSanitizeCoverage | OptDebug
        | OptForFuzzing | OptNone | OptSize | SafeStack | SanitizeAddress | SanitizeAllocToken | SanitizeHwaddress
        | SanitizeMemory | SanitizeMemtag | SanitizeNumericalStability | SanitizeRealtime | SanitizeRealtimeBlocking
        | SanitizeThread | SanitizeType | ShadowCallStack | SkipProfile | SpeculativeLoadHardening | Ssp | SspReq
        | SspStrong | StrictFp | UwTable => Treatment::Ignored,

        InAlloca | Preallocated | SwiftError | CoroElideSafe | CoroOnlyDestroyWhenComplete | Naked | PreSplitCoroutine
        => Treatment::Refused,

        // The parser reads these as `captures` or `memory`.
        NoCapture | ArgMemOnly | InaccessibleMemOnly | InaccessibleMemOrArgMemOnly => Treatment::Refused,
    }
}

pub(super) fn is_abi(kind: AttributeKind) -> bool {
    treatment(kind) == Treatment::Abi
}

/// String attributes that, when true, stand for fast-math flags on all operations of a function.
const FLOAT_SWITCHES: [(&str, Flags); 5] = [
    ("no-nans-fp-math", Flags::NNAN),
    ("no-infs-fp-math", Flags::NINF),
    ("no-signed-zeros-fp-math", Flags::NSZ),
    ("approx-func-fp-math", Flags::AFN),
    ("unsafe-fp-math", Flags::NSZ.union(Flags::AFN).union(Flags::REASSOC).union(Flags::ARCP).union(Flags::CONTRACT)),
];

pub fn implied_float_flags(attributes: &Attributes) -> Flags {
    FLOAT_SWITCHES.iter().filter(|(name, _)| attributes.text(name) == Some("true")).map(|&(_, flags)| flags).collect()
}

fn vet(cx: &Context, attributes: &Attributes, belongs: impl Fn(AttributeKind) -> bool) -> Exec<()> {
    let is_understood = |attribute: &Attribute| match attribute {
        Attribute::Text(..) => true,
        Attribute::Other(AttributeKind::DeadOnReturn, bytes) if bytes.parse::<u64>().is_err() => false,
        _ => attribute.kind().is_some_and(|kind| belongs(kind) && treatment(kind) != Treatment::Refused),
    };
    match attributes.0.iter().find(|attribute| !is_understood(attribute)) {
        Some(attribute) => cx.unsupported(format!("the attribute {}", attribute.name())),
        None => Ok(()),
    }
}

/// Those of a function or a call.
pub fn vet_function_attributes(cx: &Context, attributes: &Attributes) -> Exec<()> {
    vet(cx, attributes, |kind| {
        kind == AttributeKind::Align
            || matches!(kind.subject(), AttributeSubject::Function | AttributeSubject::Anything)
    })
}

/// Those of a parameter or a result.
pub fn vet_value_attributes(cx: &Context, attributes: &Attributes) -> Exec<()> {
    vet(cx, attributes, |kind| kind.subject() != AttributeSubject::Function)
}

/// What a function promises of all its inputs, even of those on which it has UB, or as an allocator.
pub fn note_guarantees(cx: &mut Context, name: &str, function: &Function) {
    let attributes = &function.attributes;
    for (index, param) in (0..).zip(&function.params) {
        for kind in
            [AttributeKind::AllocAlign, AttributeKind::AllocPtr].into_iter().filter(|&kind| param.attributes.has(kind))
        {
            cx.unmodelled(Key::of(name).named(kind.keyword()).then(index), Approximation::NewGuarantee);
        }
    }
    use AttributeKind::{AllocKind, AllocSize, NoCreateUndefOrPoison, Speculatable};
    let stated =
        [Speculatable, NoCreateUndefOrPoison, AllocKind, AllocSize].into_iter().filter_map(|kind| attributes.get(kind));
    for attribute in stated {
        cx.unmodelled(
            Key::of(&format!("{name} {attribute:?}")).named(attributes.text("alloc-family").unwrap_or_default()),
            Approximation::NewGuarantee,
        );
    }
}

/// `!invariant.group` is tied to the name of a pointer, of which a call may make a new one for the same place.
fn laundering(Instruction { inst, function, .. }: Instruction) -> Key {
    let definition = |value: Option<&gepard_ir::Value>| match value? {
        gepard_ir::Value::Inst(id) => Some(&function.insts[*id]),
        _ => None,
    };
    let base = |it: &&Inst| definition(it.operands.first()).filter(|_| matches!(it.op, Op::Gep { .. } | Op::Cast(..)));
    let root = std::iter::successors(definition(inst.operands.last()), base).last();
    let root = root.filter(|it| it.op.call().is_some() || matches!(it.op, Op::Phi { .. } | Op::Select(_)));
    root.map_or(Key::default(), |it| Key::of(it.op.keyword()).named(it.name.as_deref().unwrap_or_default()))
}

/// Also sets the point's subject, for the instructions that can need it.
pub fn vet_metadata(cx: &mut Context, memory: &Memory, at: Instruction, operands: &[Value]) -> Exec<()> {
    use MetadataKind::*;
    let inst = at.inst;
    if !inst.metadata.is_empty() || inst.op.call().is_some() {
        cx.point.subject = cx.places(operands.iter().flatten());
    }
    for attachment in &inst.metadata {
        let kind = &attachment.kind;
        match kind {
            // Other modules give these their meaning.
            Range | NonNull | NoUndef | Align | Dereferenceable | DereferenceableOrNull | NoFpClass => {}
            Callees | Tbaa | TbaaStruct | AliasScope | NoAlias | Loop | AccessGroup => {}
            InvariantLoad if matches!(inst.op, Op::Load(_)) => {}
            FpMath => {}
            Custom(name) if name == crate::world::LOADER_METADATA => {}
            // These only guide optimization, code generation or other tools.
            NonTemporal | Prof | Unpredictable | IrrLoop | MakeImplicit | MisExpect | MemProf | CallSite => {}
            CalleeType | AllocToken | InlineHistory | Dbg | DiAssignId | HeapAllocSite | SrcLoc | Annotation => {}
            NoSanitize | PcSections => {}
            InvariantLoad | InvariantGroup | MemParallelLoopAccess | Captures | NoFree => {
                let key = cx.point.subject.named(kind.as_str()).then(key_of(cx.module, attachment.node).0);
                let key = if *kind == InvariantGroup { key.then(laundering(at).0) } else { key };
                cx.unchecked_here(key.then(memory.history().0), Approximation::UncheckedMetadata);
                if matches!(kind, Captures | NoFree) {
                    cx.ledger.note_lasting_promise(Approximation::UncheckedMetadata);
                }
            }
            NoAliasAddrSpace | Mmra | PreserveAccessIndex | CoroOutsideFrame | Type | VCallVisibility
            | SectionPrefix | AbsoluteSymbol | Associated | Callback | CallGraph | Exclude | FuncSanitize
            | KcfiType | ImplicitRef | Custom(_) => return cx.unsupported(format!("the metadata !{}", kind.as_str())),
        }
    }
    Ok(())
}
