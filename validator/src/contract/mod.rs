//! What the attributes of a call and of its callee promise together.

mod powers;
mod stakes;

pub use powers::{Powers, Stake};
pub use stakes::Stakes;

use gepard_ir::{
    Attribute, AttributeKind as A, Attributes, Bundle, Call, Captured, ConstId, ConstKind, Function, Inst,
    MemoryEffects, ModRef, Module, Type, TypeId, Value,
};

/// An extent that reaches before a pointer too.
pub const ALL_BYTES: u64 = u64::MAX;

#[derive(Clone, Debug, PartialEq)]
pub struct ParamContract {
    pub access: ModRef,
    pub captures: Captured,
    pub captures_in_result: Captured,
    pub no_free: bool,
    pub no_alias: bool,
    pub returned: bool,
    pub writable: bool,
    pub by_value: Option<TypeId>,
    /// How many bytes are dead when the callee returns, and when it unwinds.
    pub dead_on_return: u64,
    pub dead_on_unwind: u64,
    pub initializes: Vec<(i64, i64)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Contract {
    pub effects: MemoryEffects,
    pub no_unwind: bool,
    pub will_return: bool,
    pub no_return: bool,
    /// The callee returns, and has no UB whatever it is given.
    pub speculatable: bool,
    pub no_free: bool,
    /// Those of [`Powers::CONTROL`] that it has.
    pub control: Powers,
    /// The result is null or a new object.
    pub allocates: bool,
    pub params: Vec<ParamContract>,
}

impl ParamContract {
    fn new<'a>(lists: impl Iterator<Item = &'a Attributes>) -> Self {
        let mut param = Self {
            access: ModRef::all(),
            captures: Captured::all(),
            captures_in_result: Captured::all(),
            no_free: false,
            no_alias: false,
            returned: false,
            writable: false,
            by_value: None,
            dead_on_return: 0,
            dead_on_unwind: 0,
            initializes: Vec::new(),
        };
        for attribute in lists.flat_map(|list| &list.0) {
            match attribute {
                Attribute::Flag(A::ReadOnly) => param.access &= ModRef::READ,
                Attribute::Flag(A::WriteOnly) => param.access &= ModRef::WRITE,
                Attribute::Flag(A::ReadNone) => param.access = ModRef::empty(),
                Attribute::Flag(A::NoFree) => param.no_free = true,
                Attribute::Flag(A::NoAlias) => param.no_alias = true,
                Attribute::Flag(A::Returned) => param.returned = true,
                Attribute::Flag(A::Writable) => param.writable = true,
                Attribute::Flag(A::DeadOnUnwind) => param.dead_on_unwind = ALL_BYTES,
                Attribute::Flag(A::DeadOnReturn) => param.dies(ALL_BYTES),
                Attribute::Other(A::DeadOnReturn, bytes) => param.dies(bytes.parse().unwrap_or(0)),
                Attribute::Type(A::ByVal, ty) => param.by_value = Some(*ty),
                Attribute::Initializes(ranges) => param.initializes.extend(ranges),
                Attribute::Captures { other, ret } => {
                    param.captures &= *other;
                    param.captures_in_result &= *other | *ret;
                }
                // The rest promise nothing of what the callee does.
                _ => {}
            }
        }
        param
    }

    /// What is dead on return is dead on unwinding too.
    fn dies(&mut self, bytes: u64) {
        self.dead_on_return = self.dead_on_return.max(bytes);
        self.dead_on_unwind = self.dead_on_unwind.max(bytes);
    }

    /// Whether pointers that are based on the parameter have to be told from others.
    pub fn is_restricted(&self) -> bool {
        let Self { returned, writable, by_value, .. } = *self;
        *self != Self { returned, writable, by_value, ..Self::new(std::iter::empty()) }
    }

    /// Whether the object can be freed neither through this pointer nor through another.
    pub fn keeps_object(&self) -> bool {
        self.no_alias && (self.no_free || !self.access.contains(ModRef::WRITE))
    }

    /// Whether it promises as much of what the caller does with the object, which holds of a slot that it leaves alone.
    pub fn covers_use_of_slot(&self, other: &Self) -> bool {
        (self.no_alias >= other.no_alias && self.writable >= other.writable)
            && (self.dead_on_return >= other.dead_on_return && self.dead_on_unwind >= other.dead_on_unwind)
    }

    /// In all but its powers.
    fn implies(&self, other: &Self) -> bool {
        self.covers_use_of_slot(other)
            && self.returned >= other.returned
            && other
                .initializes
                .iter()
                .all(|&(low, high)| self.initializes.iter().any(|it| it.0 <= low && high <= it.1))
    }
}

/// LangRef, "Operand Bundles".
fn access_of_bundle(bundle: &Bundle) -> ModRef {
    match bundle.tag.as_str() {
        "ptrauth" | "kcfi" | "convergencectrl" => ModRef::empty(),
        "deopt" | "funclet" => ModRef::READ,
        _ => ModRef::all(),
    }
}

fn beyond_arguments(effects: MemoryEffects) -> ModRef {
    effects.inaccessible | effects.errno | effects.other | effects.target[0] | effects.target[1]
}

impl Contract {
    pub fn new(call: Option<&Call>, callee: Option<&Function>, arguments: usize) -> Self {
        let lists = || call.map(|call| &call.attributes).into_iter().chain(callee.map(|callee| &callee.attributes));
        let has = |kind: A| lists().any(|list| list.has(kind));
        let mut effects = MemoryEffects::everywhere(ModRef::all());
        let mut own_accesses = ModRef::all();
        let bundled = call.map_or(ModRef::empty(), |call| call.bundles.iter().map(access_of_bundle).collect());
        for (position, list) in lists().enumerate() {
            if let Some(Attribute::Memory(limit)) = list.get(A::Memory) {
                own_accesses &= limit.argument | beyond_arguments(*limit);
                // A bundle may do what the callee does not, unless the call itself rules that out.
                let limit = if position > 0 { limit.widened(bundled) } else { *limit };
                effects.argument &= limit.argument;
                effects.inaccessible &= limit.inaccessible;
                effects.target = [0, 1].map(|index| effects.target[index] & limit.target[index]);
                effects.errno &= limit.errno;
                effects.other &= limit.other;
            }
        }
        // A bundle reads and writes, and neither frees nor synchronizes.
        let accesses = own_accesses & (effects.argument | beyond_arguments(effects));
        let writes = accesses.contains(ModRef::WRITE);
        let param = |index: usize| {
            let declared = callee.and_then(|callee| callee.params.get(index)).map(|param| &param.attributes);
            ParamContract::new(call.and_then(|call| call.args.get(index)).into_iter().chain(declared))
        };
        // A direct call is convergent only if its callee is.
        let converges = callee.map_or_else(|| has(A::Convergent), |callee| callee.attributes.has(A::Convergent));
        let is_isolated = accesses.is_empty();
        let keeps_to_itself = has(A::NoCallback) && callee.is_none_or(Function::is_declaration);
        let control = Powers::SYNCHRONIZE.when(!has(A::NoSync) && (converges || !is_isolated))
            | Powers::CONVERGE.when(converges)
            | Powers::CALL_BACK.when(!keeps_to_itself)
            | Powers::RECURSE.when(!has(A::NoRecurse))
            | Powers::STALL.when(!has(A::MustProgress) && !has(A::WillReturn));
        Self {
            effects,
            control,
            no_unwind: has(A::NoUnwind),
            will_return: has(A::WillReturn),
            no_return: has(A::NoReturn),
            no_free: has(A::NoFree) || !writes,
            speculatable: has(A::Speculatable),
            allocates: call.is_some_and(|call| call.ret.has(A::NoAlias))
                || callee.is_some_and(|callee| callee.ret_attributes.has(A::NoAlias)),
            params: (0..arguments).map(param).collect(),
        }
    }

    /// The contract of something that returns and touches only memory that the module cannot.
    pub fn of_side_effect(arguments: usize) -> Self {
        let effects = MemoryEffects { inaccessible: ModRef::all(), ..MemoryEffects::everywhere(ModRef::empty()) };
        let (control, unknown) = (Powers::empty(), Self::new(None, None, arguments));
        let mut contract = Self { effects, control, no_unwind: true, will_return: true, no_free: true, ..unknown };
        for param in &mut contract.params {
            (param.captures, param.captures_in_result) = (Captured::empty(), Captured::empty());
        }
        contract
    }

    /// Growing an object writes it, and the mappings of the process.
    pub fn may_grow_objects(&self) -> bool {
        (self.effects.inaccessible & (self.effects.argument | self.effects.other)).contains(ModRef::WRITE)
    }

    /// Takes in the operands of the call's bundles as further arguments. Those of `deopt` are only read.
    pub fn with_bundles(mut self, call: &Call) -> Self {
        for bundle in &call.bundles {
            let mut param = ParamContract::new(std::iter::empty());
            if bundle.tag == "deopt" {
                (param.access, param.captures, param.captures_in_result) =
                    (ModRef::READ, Captured::empty(), Captured::empty());
            }
            self.params.extend(std::iter::repeat_n(param, bundle.operand_count as usize));
        }
        self
    }

    /// What the callee may do through one argument.
    pub fn access_through(&self, index: usize) -> ModRef {
        self.params[index].access & self.effects.argument
    }

    /// Whether the callee may free an object through this argument, which counts as writing it.
    pub fn may_free(&self, index: usize) -> bool {
        !self.no_free && !self.params[index].no_free && self.access_through(index).contains(ModRef::WRITE)
    }

    pub fn restricts_memory(&self) -> bool {
        self.effects.argument & self.effects.other != ModRef::all()
    }

    /// Whether the callee may leave a trace anywhere but in the memory behind its arguments.
    pub fn has_side_effects(&self) -> bool {
        beyond_arguments(self.effects).contains(ModRef::WRITE)
    }

    /// Whether the callee reads none of what it may write, so that a second call right after it changes nothing.
    pub fn is_idempotent(&self) -> bool {
        let reads_arguments = self.effects.argument.contains(ModRef::READ);
        let writes_objects = (self.effects.argument | self.effects.other | self.effects.errno).contains(ModRef::WRITE);
        let sees_own_writes = self.powers().intersects(Powers::READS) || (reads_arguments && writes_objects);
        !self.allocates && !sees_own_writes && (self.no_free || !writes_objects)
    }

    /// Whether the callee accesses no memory, and returns.
    pub fn is_inert(&self) -> bool {
        self.no_unwind && self.will_return && self.effects == MemoryEffects::everywhere(ModRef::empty())
    }

    pub fn writes(&self) -> bool {
        self.has_side_effects() || self.effects.argument.contains(ModRef::WRITE)
    }

    pub fn powers(&self) -> Powers {
        let MemoryEffects { other, inaccessible, errno, target, .. } = self.effects;
        Powers::of_access(other, Powers::READ)
            | Powers::of_access(inaccessible, Powers::READ_INACCESSIBLE)
            | Powers::of_access(errno, Powers::READ_ERRNO)
            | Powers::of_access(target[0], Powers::READ_TARGET0)
            | Powers::of_access(target[1], Powers::READ_TARGET1)
            | Powers::FREE.when(!self.no_free)
            | self.control
    }

    pub fn powers_over(&self, index: usize) -> Powers {
        let param = &self.params[index];
        Powers::of_access(self.access_through(index), Powers::READ)
            | Powers::FREE.when(self.may_free(index))
            | Powers::of_captures(param.captures, Powers::SEE_NULL)
            | Powers::of_captures(param.captures_in_result, Powers::RETURN_NULLNESS)
    }

    /// Whether a function with this contract restricts what its callees do to memory and to its arguments.
    pub fn binds_callees(&self) -> bool {
        !self.powers().contains(Powers::AS_A_WHOLE - Powers::CONTROL)
            || (0..self.params.len()).any(|index| self.powers_over(index) != Powers::OVER_POINTER)
            || self.params.iter().any(ParamContract::is_restricted)
    }

    /// Whether this promises at least as much as `other`, leaving out how it ends and the powers in `except`.
    pub fn implies(&self, other: &Self, except: Stake) -> bool {
        let param_holds = |index: usize| {
            // What a callee does with its own copy is not followed.
            let except = except.pointers.when(self.params[index].by_value.is_none());
            (other.powers_over(index) | except).contains(self.powers_over(index))
                && self.params[index].implies(&other.params[index])
        };
        (other.powers() | except.whole).contains(self.powers())
            && self.allocates >= other.allocates
            && (0..self.params.len().min(other.params.len())).all(param_holds)
    }
}

/// An intrinsic that accesses its arguments says by an `i1` that it is volatile.
pub fn may_be_volatile(module: &Module, function: &Function, call: &Inst, contract: &Contract) -> bool {
    let is_false = |id: ConstId| match &module.consts[id].kind {
        ConstKind::Int(bit) => bit.is_zero(),
        kind => *kind == ConstKind::Zero,
    };
    let is_set = |&flag: &Value| {
        module.types[module.type_of(function, flag)] == Type::Int(1)
            && !matches!(flag, Value::Const(id) if is_false(id))
    };
    module.callee_name(call).starts_with("llvm.")
        && !contract.effects.argument.is_empty()
        && call.operands[1..].iter().any(is_set)
}
