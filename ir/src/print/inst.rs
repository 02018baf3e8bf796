//! Instructions. Operands are never indexed, so that the verifier can show an instruction that lacks some.

use super::locals::{Local, Locals};
use super::{Writer, older, put};
use crate::spelling::name::write_name;
use crate::{Access, Atomic, BlockId, Call, ConstKind, Funclet, FuncletKind, Inst, InstId, Op, TailKind, Type, Value};

impl Writer<'_> {
    pub(super) fn local(&mut self, local: Local) {
        self.text("%");
        self.bare_local(local);
    }

    pub(super) fn bare_local(&mut self, local: Local) {
        match local {
            Local::Absent => self.text("<removed>"),
            Local::Named(name) => write_name(&mut self.out, name),
            Local::Numbered(number) => put!(self, "{number}"),
        }
    }

    pub(super) fn value(&mut self, locals: &Locals, value: Value) {
        match value {
            Value::Param(index) => self.local(locals.params.get(index as usize).copied().unwrap_or_default()),
            Value::Inst(inst) => self.local(locals.insts[inst]),
            Value::Const(constant) => self.constant(constant),
            Value::Special(index) => self.special_operand(locals, index),
        }
    }

    pub(super) fn typed_value(&mut self, locals: &Locals, value: Value) {
        self.ty(self.module.type_of(locals.function, value));
        self.text(" ");
        self.value(locals, value);
    }

    fn typed_values(&mut self, locals: &Locals, values: &[Value]) {
        self.list(values, |writer, &value| writer.typed_value(locals, value));
    }

    fn label(&mut self, locals: &Locals, before: &str, block: BlockId) {
        self.text(before);
        self.text("label ");
        self.local(locals.blocks[block]);
    }

    fn labels(&mut self, locals: &Locals, blocks: &[BlockId]) {
        self.text(" [");
        self.list(blocks, |writer, &block| writer.label(locals, "", block));
        self.text("]");
    }

    /// A new line within an instruction, or a space in an excerpt.
    fn wrap(&mut self, indent: usize) {
        if self.numbering.is_some() { put!(self, "\n{:indent$}", "") } else { self.text(" ") }
    }

    pub(super) fn inst(&mut self, locals: &Locals, id: InstId) {
        let inst = &locals.function.insts[id];
        if locals.insts[id] != Local::Absent {
            self.local(locals.insts[id]);
            self.text(" = ");
        }
        self.keyword(inst.op.call().and_then(|call| call.tail).map(TailKind::keyword));
        self.opcode(&inst.op);
        match &inst.op {
            Op::Load(_)
            | Op::Store(_)
            | Op::AtomicRmw { .. }
            | Op::CmpXchg { .. }
            | Op::Alloca { .. }
            | Op::Fence(_) => {
                self.memory_inst(locals, inst);
            }
            Op::Call(call) => self.call(locals, inst, call),
            Op::Funclet(funclet) => self.funclet(locals, &inst.operands, funclet),
            op if op.is_terminator() => self.terminator(locals, inst),
            _ => self.value_inst(locals, inst),
        }
        self.attachments(&inst.metadata, ", ");
    }

    fn value_inst(&mut self, locals: &Locals, inst: &Inst) {
        self.text(" ");
        match (&inst.op, &inst.operands[..]) {
            (Op::Binary(..) | Op::ICmp(..) | Op::FCmp(..), &[left, right]) => {
                self.typed_value(locals, left);
                self.text(", ");
                self.value(locals, right);
            }
            (Op::Phi { blocks, .. }, values) => {
                self.ty(inst.ty);
                self.list(values.iter().zip(blocks).enumerate(), |writer, (index, (&value, &block))| {
                    writer.text(if index == 0 { " [ " } else { "[ " });
                    writer.value(locals, value);
                    writer.text(", ");
                    writer.local(locals.blocks[block]);
                    writer.text(" ]");
                });
            }
            (Op::Gep { source, .. }, operands) => {
                self.ty(*source);
                self.text(", ");
                self.typed_values(locals, operands);
            }
            (Op::LandingPad { cleanup, filters }, clauses) => {
                self.ty(inst.ty);
                if *cleanup {
                    self.wrap(10);
                    self.text("cleanup");
                }
                for (&filter, &clause) in filters.iter().zip(clauses) {
                    self.wrap(10);
                    self.text(if filter { "filter " } else { "catch " });
                    self.typed_value(locals, clause);
                }
            }
            (op, operands) => {
                self.typed_values(locals, operands);
                self.after_operands(op, inst.ty);
            }
        }
    }

    fn memory_inst(&mut self, locals: &Locals, inst: &Inst) {
        self.text(" ");
        match &inst.op {
            Op::Alloca { ty, align, inalloca, swifterror } => {
                self.keyword(inalloca.then_some("inalloca"));
                self.keyword(swifterror.then_some("swifterror"));
                self.ty(*ty);
                self.text(if inst.operands.is_empty() { "" } else { ", " });
                self.typed_values(locals, &inst.operands);
                self.align(*align, ", ");
                if let Type::Ptr(space @ 1..) = self.module.types[inst.ty] {
                    put!(self, ", addrspace({space})");
                }
            }
            Op::Fence(atomic) => self.atomic(atomic),
            Op::Load(access) | Op::Store(access) | Op::AtomicRmw { access, .. } | Op::CmpXchg { access, .. } => {
                self.access(locals, inst, access);
            }
            _ => {}
        }
    }

    fn access(&mut self, locals: &Locals, inst: &Inst, access: &Access) {
        self.keyword(match inst.op {
            Op::Load(_) | Op::Store(_) if access.atomic.is_some() => Some("atomic"),
            Op::CmpXchg { weak: true, .. } => Some("weak"),
            _ => None,
        });
        self.keyword(access.volatile.then_some("volatile"));
        match &inst.op {
            Op::Load(_) => {
                self.ty(inst.ty);
                self.text(", ");
            }
            Op::AtomicRmw { operation, .. } => self.keyword(Some(operation.keyword())),
            _ => {}
        }
        self.typed_values(locals, &inst.operands);
        if let Some(atomic) = &access.atomic {
            self.text(" ");
            self.atomic(atomic);
        }
        if let Op::CmpXchg { failure, .. } = inst.op {
            put!(self, " {}", failure.keyword());
        }
        self.align(access.align, ", ");
    }

    fn atomic(&mut self, atomic: &Atomic) {
        if let Some(scope) = &atomic.sync_scope {
            self.text("syncscope(");
            self.string(scope);
            self.text(") ");
        }
        self.text(atomic.ordering.keyword());
    }

    pub(super) fn align(&mut self, align: Option<u64>, separator: &str) {
        if let Some(align) = align {
            put!(self, "{separator}align {align}");
        }
    }

    fn terminator(&mut self, locals: &Locals, inst: &Inst) {
        let (first, rest) = inst.operands.split_at(inst.operands.len().min(1));
        if let Some(call) = inst.op.call() {
            self.call(locals, inst, call);
            self.wrap(10);
        } else if !first.is_empty() {
            self.text(" ");
            self.typed_values(locals, first);
        }
        match &inst.op {
            Op::Ret if first.is_empty() => self.text(" void"),
            Op::Br(target) => self.label(locals, " ", *target),
            Op::CondBr { then, otherwise } => {
                self.label(locals, ", ", *then);
                self.label(locals, ", ", *otherwise);
            }
            Op::Switch { default, cases } => {
                self.label(locals, ", ", *default);
                self.text(" [");
                for (&value, &target) in rest.iter().zip(cases) {
                    self.wrap(4);
                    self.typed_value(locals, value);
                    self.label(locals, ", ", target);
                }
                self.wrap(2);
                self.text("]");
            }
            Op::IndirectBr(targets) => {
                self.text(",");
                self.labels(locals, targets);
            }
            Op::Invoke { normal, unwind, .. } => {
                self.label(locals, "to ", *normal);
                self.label(locals, " unwind ", *unwind);
            }
            Op::CallBr { fallthrough, indirect, .. } => {
                self.label(locals, "to ", *fallthrough);
                self.labels(locals, indirect);
            }
            _ => {}
        }
    }

    fn call(&mut self, locals: &Locals, inst: &Inst, call: &Call) {
        let module = self.module;
        let Some((&callee, operands)) = inst.operands.split_first() else { return };
        if let Some(convention) = &call.convention {
            put!(self, " {convention}");
        }
        self.attributes(&call.ret);
        if let Type::Ptr(space) = module.types[module.type_of(locals.function, callee)]
            && !matches!(callee, Value::Special(_))
        {
            self.code_address_space(space);
        }
        self.text(" ");
        let variadic = matches!(module.types[call.function_type], Type::Function { variadic: true, .. });
        self.ty(if variadic { call.function_type } else { inst.ty });
        self.text(" ");
        self.value(locals, callee);
        self.text("(");
        if let Value::Const(callee) = callee
            && let ConstKind::Global(callee) = module.consts[callee].kind
            && older::lacks_lifetime_size(self.version, &module.globals[callee].name, call.args.len())
        {
            self.text("i64 -1, ");
        }
        self.list(operands.iter().zip(&call.args), |writer, (&argument, attributes)| {
            writer.ty(module.type_of(locals.function, argument));
            writer.attributes(attributes);
            writer.text(" ");
            writer.value(locals, argument);
        });
        self.close_parameters(call.tail == Some(TailKind::MustTail) && locals.function.variadic, call.args.len());
        self.function_attributes(&call.attributes);
        if !call.bundles.is_empty() {
            let mut operands = operands.iter().skip(call.args.len());
            self.text(" [ ");
            self.list(&call.bundles, |writer, bundle| {
                writer.string(&bundle.tag);
                writer.text("(");
                writer.list(operands.by_ref().take(bundle.operand_count as usize), |writer, &value| {
                    writer.typed_value(locals, value)
                });
                writer.text(")");
            });
            self.text(" ]");
        }
    }

    /// The address space of a function or a callee, whose default is the data layout's.
    pub(super) fn code_address_space(&mut self, space: u32) {
        if space != 0 || self.module.layout.program_address_space() != 0 {
            put!(self, " addrspace({space})");
        }
    }

    fn funclet(&mut self, locals: &Locals, operands: &[Value], funclet: &Funclet) {
        let Some((&pad, arguments)) = operands.split_first() else { return };
        let leaves = matches!(funclet.kind, FuncletKind::CatchRet | FuncletKind::CleanupRet);
        self.text(if leaves { " from " } else { " within " });
        self.value(locals, pad);
        match funclet.kind {
            FuncletKind::CatchPad | FuncletKind::CleanupPad => {
                self.text(" [");
                self.typed_values(locals, arguments);
                return self.text("]");
            }
            FuncletKind::CatchRet => {
                return funclet.targets.iter().for_each(|&target| self.label(locals, " to ", target));
            }
            FuncletKind::CatchSwitch => self.labels(locals, &funclet.targets),
            FuncletKind::CleanupRet => {}
        }
        match funclet.unwind {
            Some(unwind) => self.label(locals, " unwind ", unwind),
            None => self.text(" unwind to caller"),
        }
    }
}
