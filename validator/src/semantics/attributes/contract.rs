//! What the attributes of a call and of its callee promise together.

use crate::value::Scalar;
use gepard_ir::{Attribute, AttributeKind as A, Attributes, Call, Captured, Function, MemoryEffects, ModRef, TypeId};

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
    /// The result is null or a new object.
    pub allocates: bool,
    pub params: Vec<ParamContract>,
}

/// A pointer that a callee gets in its argument number `index`.
#[derive(Clone, Copy, Debug)]
pub struct Passed {
    pub index: usize,
    pub pointer: Scalar,
}

/// What an unknown callee may do that breaks a promise of its caller. The number names an input.
#[derive(Clone, Copy)]
pub enum Breach {
    Reads,
    Writes,
    Frees,
    Captures,
    /// Although the call is a tail call.
    UsesCallersStack = 16,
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
        *self != Self { returned: self.returned, by_value: self.by_value, ..Self::new(std::iter::empty()) }
    }

    /// Whether the object can be freed neither through this pointer nor through another.
    pub fn keeps_object(&self) -> bool {
        self.no_alias && (self.no_free || !self.access.contains(ModRef::WRITE))
    }

    fn implies(&self, other: &Self) -> bool {
        (other.access.contains(self.access) && other.captures.contains(self.captures))
            && other.captures_in_result.contains(self.captures_in_result)
            && (self.no_free >= other.no_free && self.no_alias >= other.no_alias && self.returned >= other.returned)
            && (self.dead_on_return >= other.dead_on_return && self.dead_on_unwind >= other.dead_on_unwind)
            && other.initializes.iter().all(|range| self.initializes.contains(range))
    }
}

impl Contract {
    pub fn new(call: Option<&Call>, callee: Option<&Function>, arguments: usize) -> Self {
        let lists = || call.map(|call| &call.attributes).into_iter().chain(callee.map(|callee| &callee.attributes));
        let has = |kind: A| lists().any(|list| list.has(kind));
        let mut effects = MemoryEffects::everywhere(ModRef::all());
        for list in lists() {
            if let Some(Attribute::Memory(limit)) = list.get(A::Memory) {
                effects.argument &= limit.argument;
                effects.inaccessible &= limit.inaccessible | limit.target[0] | limit.target[1];
                effects.errno &= limit.errno;
                effects.other &= limit.other;
            }
        }
        effects.target = [effects.inaccessible; 2];
        let writes = (effects.argument | effects.inaccessible | effects.errno | effects.other).contains(ModRef::WRITE);
        let param = |index: usize| {
            let declared = callee.and_then(|callee| callee.params.get(index)).map(|param| &param.attributes);
            ParamContract::new(call.and_then(|call| call.args.get(index)).into_iter().chain(declared))
        };
        Self {
            effects,
            no_unwind: has(A::NoUnwind),
            will_return: has(A::WillReturn) || (has(A::MustProgress) && !writes),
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
        let mut contract =
            Self { effects, no_unwind: true, will_return: true, no_free: true, ..Self::new(None, None, arguments) };
        contract.params.iter_mut().for_each(|param| param.captures = Captured::empty());
        contract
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
        (self.effects.inaccessible | self.effects.errno | self.effects.other).contains(ModRef::WRITE)
    }

    /// Whether this promises at least as much about memory as `other`.
    pub fn implies(&self, other: &Self) -> bool {
        let (own, theirs) = (self.effects, other.effects);
        let param_holds = |(index, their_param): (usize, &ParamContract)| {
            let (own_param, no_free) = (&self.params[index], !self.may_free(index));
            ParamContract { access: own_param.access & own.argument, no_free, ..own_param.clone() }.implies(their_param)
        };
        (theirs.argument.contains(own.argument) && theirs.inaccessible.contains(own.inaccessible))
            && (theirs.errno.contains(own.errno) && theirs.other.contains(own.other))
            && (self.no_free >= other.no_free && self.allocates >= other.allocates)
            && (0..self.params.len()).zip(&other.params).all(param_holds)
    }
}
