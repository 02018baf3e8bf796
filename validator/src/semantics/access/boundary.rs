//! Entering and leaving a function whose body is run.

use super::{Monitor, Range};
use crate::Approximation;
use crate::contract::Contract;
use crate::semantics::attributes::aliasing::Tags;
use crate::semantics::attributes::claims::Claims;
use crate::semantics::attributes::promises::{Ending, PastWrite, Touch};
use crate::semantics::context::{Context, Exec};
use crate::semantics::memory::{Content, Name, Request, Storage};
use crate::term::{Input, Key, TRUE};
use crate::value::{Scalar, Value};
use gepard_ir::{AttributeKind, Function, GlobalId, ModRef, Param, TypeId};

/// How a function is called.
pub struct Entering {
    pub args: Vec<Value>,
    pub contract: Contract,
    /// The numbers of the allocations that a tail call puts out of its reach.
    pub off_limits: std::ops::Range<usize>,
}

impl Entering {
    pub fn from_outside(function: &Function, args: Vec<Value>) -> Self {
        Self { contract: Contract::new(None, Some(function), args.len()), args, off_limits: 0..0 }
    }
}

/// What is to be kept until the function is left.
pub struct Entered {
    pub params: Vec<Value>,
    first_access: usize,
    /// The stores of `writable`.
    stored_back: Vec<PastWrite>,
}

impl<'w> Monitor<'w> {
    /// Applies the attributes of the parameters, and starts to watch the function.
    pub fn enter(
        &mut self,
        cx: &mut Context<'w>,
        id: GlobalId,
        Entering { args, contract, off_limits }: Entering,
    ) -> Exec<Entered> {
        let function = cx.module.globals[id].function().expect("only functions are entered");
        let (site, mut params) = (cx.point.site, Vec::new());
        for (index, ((param, arg), promised)) in function.params.iter().zip(args).zip(&contract.params).enumerate() {
            cx.point.site = site.named("parameter").then(index as u64);
            let mut value = Claims::of_attributes(cx, [&param.attributes])?.apply(cx, &self.memory, param.ty, arg)?;
            if let Some(ty) = promised.by_value {
                value[0] = self.copy_by_value(cx, param, index, ty, value[0])?;
            }
            params.push(value);
        }
        cx.point.site = site;
        self.promises.enter(cx, &self.memory, id, contract, off_limits, &mut params);
        let mut stored_back = Vec::new();
        for (index, (param, value)) in (0..).zip(function.params.iter().zip(&params)) {
            cx.point.site = site.named("writable").then(index);
            stored_back.extend(self.note_writable(cx, &Claims::of_attributes(cx, [&param.attributes])?, value));
        }
        cx.point.site = site;
        Ok(Entered { params, first_access: self.aliasing.count(), stored_back })
    }

    /// Copying a `byval` argument is the caller's access.
    fn copy_by_value(
        &mut self,
        cx: &mut Context,
        param: &Param,
        index: usize,
        ty: TypeId,
        pointer: Scalar,
    ) -> Exec<Scalar> {
        let (g, size) = (cx.g, cx.world.word(cx.alloc_size(ty)?));
        let align =
            param.attributes.int(AttributeKind::Align).unwrap_or(cx.module.layout.abi_align(&cx.module.types, ty));
        cx.doubt(g.not(self.memory.is_aligned(pointer, align)), Approximation::UnderalignedByval);
        let from = self.memory.resolve(cx.facts(), pointer);
        let copied = cx.module.layout.store_size(&cx.module.types, ty).map_or(size, |it| cx.world.word(it));
        self.doubt_access(cx, from.into(), copied);
        let touch = Touch { happens: g.not(g.is_zero(copied)), pointer: from, size: copied, access: ModRef::READ };
        let is_dead = self.memory.is_dead_slot(cx.facts(), from.block);
        let is_unreadable = g.or(is_dead, self.keep_promises(cx, touch, Tags::default()));
        self.note_visit(cx, touch, Range::unaligned(copied, ModRef::READ, Tags::default()));
        let name = Name::Value(param.name.as_deref().map_or_else(|| index.to_string(), Into::into));
        let request = Request { name: &name, storage: Storage::ByValue, size, align, space: cx.space_of(param.ty)? };
        let copy = self.memory.create(cx, request, TRUE);
        if !param.attributes.has(AttributeKind::Align) && cx.world.pair.max_align > align {
            // The alignment is then the code generator's, which neither side chooses.
            let is_aligned_further = cx.world.input(Input::CallerExploits(Key::of("byval")), 1, &[]);
            self.memory.align_further(copy.block, g.sext(is_aligned_further, cx.world.pair.max_align.ilog2()));
        }
        self.memory.put(cx, copy.into(), copied, Content::Copy(from.into()));
        self.memory.put_where(cx, is_unreadable, copy.into(), copied, self.memory.poison_fill());
        Ok(copy)
    }

    /// Checks how the current function ended, and leaves the guard where it returned. Returns its result.
    pub fn leave(&mut self, cx: &mut Context, entered: &Entered, ending: Ending) -> Exec<Value> {
        let (site, function) = (cx.point.site, self.promises.current().expect("it was entered"));
        cx.point.site = site.named("result");
        let writes = [&entered.stored_back[..], &self.aliasing.writes_since(entered.first_access)].concat();
        let result = self.promises.leave(cx, &mut self.memory, ending, &writes);
        let claims = Claims::of_attributes(cx, [&function.ret_attributes])?;
        let result = claims.apply_to_result(cx, &mut self.memory, function.ret, result)?;
        cx.point.site = site;
        Ok(result)
    }
}
