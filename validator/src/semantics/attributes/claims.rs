//! Attributes and metadata on values, and the lists of those that are understood. Anything else is refused, since it
//! may change meaning.

use crate::Approximation;
use crate::Side;
use crate::semantics::{Exec, Machine};
use crate::term::{FALSE, Term, float_format};
use crate::value::{Leaf, Scalar, Value};
use crate::world::Revision;
use gepard_ir::{ApInt, Attribute, Attributes, ConstKind, Inst, MdId, MdNode, Metadata, Module, TypeId};

/// Attributes of parameters and results that are modelled elsewhere, or only concern the calling convention.
const VALUE_ATTRIBUTES: &str = "noundef nonnull align dereferenceable dereferenceable_or_null range nofpclass byval byref \
    sret returned readonly readnone writeonly captures nofree noalias writable initializes dead_on_unwind dead_on_return \
    allocalign allocptr zeroext signext noext inreg nest immarg elementtype alignstack swiftself swiftasync";

/// Attributes of functions and calls that are modelled elsewhere, or only guide optimization and code generation.
const FUNCTION_ATTRIBUTES: &str = "memory nounwind willreturn noreturn nofree mustprogress allocsize allockind builtin \
    nobuiltin null_pointer_is_valid norecurse nosync nocallback speculatable nocreateundeforpoison alwaysinline noinline \
    inlinehint cold hot minsize optsize optnone optdebug optforfuzzing uwtable ssp sspreq sspstrong safestack shadowcallstack \
    nonlazybind noredzone noimplicitfloat nomerge noduplicate nooutline noprofile skipprofile convergent nodivergencesource \
    alignstack align vscale_range jumptable nocf_check fn_ret_thunk_extern speculative_load_hardening strictfp hybrid_patchable \
    sanitize_address sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_thread sanitize_type sanitize_realtime \
    sanitize_realtime_blocking sanitize_numerical_stability sanitize_alloc_token nosanitize_bounds nosanitize_coverage \
    disable_sanitizer_instrumentation noipa flatten prefalign";

/// String attributes that, when true, change what floating-point operations mean.
const FLOAT_SWITCHES: [&str; 5] =
    ["no-nans-fp-math", "no-infs-fp-math", "no-signed-zeros-fp-math", "unsafe-fp-math", "approx-func-fp-math"];

const METADATA: &str = "range nonnull noundef align dereferenceable dereferenceable_or_null nofpclass callees tbaa tbaa.struct \
    alias.scope noalias llvm.loop dbg DIAssignID prof unpredictable nontemporal annotation nosanitize srcloc irr_loop \
    heapallocsite pcsections memprof callsite callee_type alloc_token make.implicit misexpect inline_history";

/// Metadata that promises something which is not checked.
const UNCHECKED_METADATA: &str =
    "invariant.load invariant.group llvm.access.group llvm.mem.parallel_loop_access fpmath captures nofree";

fn listed(list: &str, name: &str) -> bool {
    list.split_ascii_whitespace().any(|word| word == name)
}

pub fn implies_noundef(attributes: &Attributes) -> bool {
    ["noundef", "dereferenceable", "dereferenceable_or_null", "byval", "byref", "sret"]
        .iter()
        .any(|name| attributes.has(name))
}

pub fn tuple(module: &Module, node: MdId) -> &[Metadata] {
    match &module.metadata[node] {
        MdNode::Tuple { operands, .. } => operands,
        MdNode::Specialized { .. } => &[],
    }
}

pub fn node(operand: &Metadata) -> Option<MdId> {
    if let Metadata::Node(node) = operand { Some(*node) } else { None }
}

pub fn number<'m>(module: &'m Module, operand: &Metadata) -> Option<&'m ApInt> {
    let Metadata::Const(id) = operand else { return None };
    if let ConstKind::Int(value) = &module.consts[*id].kind { Some(value) } else { None }
}

pub fn attachment(inst: &Inst, kind: &str) -> Option<MdId> {
    inst.metadata.iter().find(|attachment| attachment.kind == kind).map(|attachment| attachment.node)
}

/// What attributes or metadata claim of a value.
#[derive(Default)]
pub struct Claims {
    pub noundef: bool,
    pub nonnull: bool,
    pub align: u64,
    pub dereferenceable: u64,
    pub dereferenceable_or_null: u64,
    pub writable: bool,
    /// The value lies in one range of each list.
    ranges: Vec<Vec<(ApInt, ApInt)>>,
    excluded_classes: u16,
}

impl Machine<'_> {
    pub(in crate::semantics) fn check_function_attributes(&mut self, attributes: &Attributes) -> Exec<()> {
        for attribute in &attributes.0 {
            match attribute {
                Attribute::Text(key, Some(value)) => {
                    let flushes = key.starts_with("denormal-fp-math") && value.split(',').any(|mode| mode != "ieee");
                    if flushes || (FLOAT_SWITCHES.contains(&key.as_str()) && value == "true") {
                        self.float_mode.get_or_insert_with(|| format!("\"{key}\"=\"{value}\""));
                    }
                }
                Attribute::Text(..) => {}
                Attribute::Other(gepard_ir::AttributeKind::DenormalFpEnv, modes) => {
                    let mut words = modes.split(|letter: char| !letter.is_ascii_alphabetic());
                    if !words.all(|word| matches!(word, "" | "ieee" | "float")) {
                        self.float_mode.get_or_insert_with(|| format!("denormal_fpenv({modes})"));
                    }
                }
                _ if listed(FUNCTION_ATTRIBUTES, attribute.name()) => {}
                _ => return self.unsupported(format!("the attribute {}", attribute.name())),
            }
        }
        Ok(())
    }

    /// Also sets `subject`, for the instructions that can need it.
    pub(in crate::semantics) fn check_metadata(&mut self, inst: &Inst, operands: &[Value]) -> Exec<()> {
        if !inst.metadata.is_empty() || inst.op.call().is_some() {
            self.subject = self.places(operands);
        }
        for attachment in &inst.metadata {
            let kind = &attachment.kind;
            if listed(UNCHECKED_METADATA, kind) {
                let key = self
                    .subject
                    .named(kind)
                    .then(crate::semantics::calls::unchecked::metadata_key(self.module, attachment.node).0);
                self.unchecked(key, Approximation::UncheckedMetadata);
            } else if !listed(METADATA, kind) {
                return self.unsupported(format!("the metadata !{kind}"));
            }
        }
        Ok(())
    }

    pub(in crate::semantics) fn attribute_claims<'a>(
        &self,
        lists: impl IntoIterator<Item = &'a Attributes>,
    ) -> Exec<Claims> {
        let mut claims = Claims::default();
        for attributes in lists {
            claims.noundef |= implies_noundef(attributes);
            for attribute in &attributes.0 {
                match (attribute.name(), attribute) {
                    (_, Attribute::Text(..)) => {}
                    ("nonnull", _) => claims.nonnull = true,
                    ("writable", _) => claims.writable = true,
                    ("align", &Attribute::Int(_, align)) => claims.align = claims.align.max(align),
                    ("dereferenceable", &Attribute::Int(_, size)) => {
                        claims.dereferenceable = claims.dereferenceable.max(size)
                    }
                    ("dereferenceable_or_null", &Attribute::Int(_, size)) => {
                        claims.dereferenceable_or_null = claims.dereferenceable_or_null.max(size);
                    }
                    (name @ ("byval" | "byref" | "sret"), &Attribute::Type(_, ty)) => {
                        let size = self.module.layout.store_size(&self.module.types, ty).unwrap_or(0);
                        claims.dereferenceable = claims.dereferenceable.max(size);
                        if name == "sret" && !attributes.has("align") {
                            claims.align = claims.align.max(self.module.layout.abi_align(&self.module.types, ty));
                        }
                        claims.writable |= name == "sret" && !self.since(18);
                    }
                    (_, Attribute::Range(low, high)) => claims.ranges.push(vec![(low.clone(), high.clone())]),
                    (_, Attribute::NoFpClass(mask)) => claims.excluded_classes |= mask,
                    (name, Attribute::Other(..)) => {
                        return self.unsupported(format!("the attribute {name} with an argument"));
                    }
                    (name, _) if listed(VALUE_ATTRIBUTES, name) => {}
                    (name, _) => return self.unsupported(format!("the attribute {name}")),
                }
            }
        }
        Ok(claims)
    }

    /// Applies the metadata of a load or a call to its result.
    pub(in crate::semantics) fn apply_metadata(&mut self, inst: &Inst, value: Value) -> Exec<Value> {
        if inst.metadata.is_empty() {
            return Ok(value);
        }
        let module = self.module;
        let numbers = |kind: &str| {
            attachment(inst, kind)
                .into_iter()
                .flat_map(|node| tuple(module, node))
                .filter_map(|operand| number(module, operand))
        };
        let first = |kind: &str| numbers(kind).next().and_then(ApInt::to_u64).unwrap_or(0);
        let bounds: Vec<&ApInt> = numbers("range").collect();
        let ranges: Vec<(ApInt, ApInt)> =
            bounds.chunks_exact(2).map(|pair| (pair[0].clone(), pair[1].clone())).collect();
        let mut claims = Claims {
            noundef: attachment(inst, "noundef").is_some(),
            nonnull: attachment(inst, "nonnull").is_some(),
            align: first("align"),
            dereferenceable: first("dereferenceable"),
            dereferenceable_or_null: first("dereferenceable_or_null"),
            writable: false,
            ranges: if ranges.is_empty() { Vec::new() } else { vec![ranges] },
            excluded_classes: first("nofpclass") as u16,
        };
        claims.noundef |= claims.dereferenceable.max(claims.dereferenceable_or_null) > 0;
        if !self.since(16) {
            for (&leaf, &scalar) in self.shape(inst.ty)?.leaves.iter().zip(&value) {
                self.ub(
                    self.g.and(self.g.not(scalar.poison), self.breaks(&claims, leaf, scalar)?),
                    "a value breaks its metadata",
                );
                // A pass may refine the poison to a value that breaks the claim.
                if self.side == Side::Source && (claims.nonnull || claims.align > 1 || !claims.ranges.is_empty()) {
                    self.doubt(scalar.poison, Approximation::PoisonUnderMetadata);
                }
            }
        }
        self.apply_claims(&claims, inst.ty, value, true)
    }

    /// Whether a scalar breaks a claim whose breach makes it poison.
    fn breaks(&self, claims: &Claims, leaf: Leaf, scalar: Scalar) -> Exec<Term> {
        let (g, memory) = (self.g, &self.out.memory);
        Ok(match leaf {
            Leaf::Pointer | Leaf::PointerIn(_) => {
                let null = if claims.nonnull { memory.is_null(scalar) } else { FALSE };
                g.or(null, g.not(memory.is_aligned(scalar, claims.align.max(1))))
            }
            Leaf::Int(width)
                if claims.ranges.iter().flatten().all(|range| range.0.width() == width && range.1.width() == width) =>
            {
                let within = |(low, high): &(ApInt, ApInt)| {
                    g.ult(g.sub(scalar.bits, g.constant(low.clone())), g.constant(high.sub(low)))
                };
                g.not(g.all(claims.ranges.iter().map(|list| g.any(list.iter().map(within)))))
            }
            Leaf::Int(_) => return self.unsupported("a range of another width than its value"),
            Leaf::Float(_) if claims.excluded_classes == 0 => FALSE,
            Leaf::Float(kind) => match float_format(kind) {
                Some(format) => g.is_class(format, scalar.bits, claims.excluded_classes),
                None => return self.unsupported("nofpclass on this type"),
            },
        })
    }

    /// With `lasting`, what is dereferenceable now stays so, as LLVM up to 22 assumes of results.
    pub(in crate::semantics) fn apply_claims(
        &mut self,
        claims: &Claims,
        ty: TypeId,
        mut value: Value,
        lasting: bool,
    ) -> Exec<Value> {
        if value.is_empty() {
            return Ok(value);
        }
        let g = self.g;
        for (&leaf, scalar) in self.shape(ty)?.leaves.iter().zip(&mut value) {
            *scalar = scalar.or_poison(g, self.breaks(claims, leaf, *scalar)?);
        }
        if claims.noundef {
            value = self.well_defined(&value, "a value that must be well defined is poison or undef");
        }
        let Some(&pointer) = value.first().filter(|pointer| pointer.is_pointer()) else { return Ok(value) };
        let sizes = [(claims.dereferenceable, false), (claims.dereferenceable_or_null, true)];
        for (size, or_null) in sizes.into_iter().filter(|&(size, _)| size > 0) {
            let excused = if or_null { self.out.memory.is_null(pointer) } else { FALSE };
            let fits = g.bool(size.ilog2() < self.world.pair.index_bits);
            let holds = g.and(fits, self.is_dereferenceable(pointer, self.world.word(size), claims.writable));
            self.ub(g.not(g.or(excused, holds)), "a pointer is not dereferenceable as claimed");
            self.out.memory.speculable.extend(lasting.then_some(pointer.block));
            if lasting && !self.has(Revision::DereferenceableAtPoint) {
                self.out.memory.pinned.push(pointer.block);
            }
        }
        Ok(value)
    }
}
