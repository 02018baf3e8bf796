//! Types and constants.

use super::{Writer, older, put};
use crate::spelling::keywords::{FLAGS, keywords_of};
use crate::spelling::{float, name};
use crate::{ApInt, ConstId, ConstKind, Feature, Flags, GlobalId, InRange, Op, Type, TypeId};

impl Writer<'_> {
    pub(super) fn ty(&mut self, ty: TypeId) {
        match &self.module.types[ty] {
            Type::Void => self.text("void"),
            Type::Int(bits) => put!(self, "i{bits}"),
            Type::Byte(bits) => put!(self, "b{bits}"),
            Type::Float(kind) => self.text(kind.keyword()),
            Type::Ptr(0) => self.text("ptr"),
            Type::Ptr(space) => put!(self, "ptr addrspace({space})"),
            Type::Vector { element, len, scalable } => {
                put!(self, "<{}{len} x ", if *scalable { "vscale x " } else { "" });
                self.ty(*element);
                self.text(">");
            }
            Type::Array { element, len } => {
                put!(self, "[{len} x ");
                self.ty(*element);
                self.text("]");
            }
            Type::Struct { name: Some(name), .. } | Type::Opaque(name) => self.name_or_number('%', name, None),
            Type::Struct { name: None, fields, packed } => self.braces(fields, *packed, Self::ty),
            Type::Function { ret, params, variadic } => {
                self.ty(*ret);
                self.text(" (");
                self.list(params, |writer, &param| writer.ty(param));
                self.close_parameters(*variadic, params.len());
            }
            Type::Label => self.text("label"),
            Type::Metadata => self.text("metadata"),
            Type::Token => self.text("token"),
            Type::Target(text) => self.text(text),
        }
    }

    pub(super) fn close_parameters(&mut self, variadic: bool, count: usize) {
        self.text(match (variadic, count) {
            (false, _) => ")",
            (true, 0) => "...)",
            (true, _) => ", ...)",
        });
    }

    pub(super) fn braces<T: Copy>(&mut self, fields: &[T], packed: bool, write: fn(&mut Self, T)) {
        let padding = if fields.is_empty() { "" } else { " " };
        put!(self, "{}{{{padding}", if packed { "<" } else { "" });
        self.list(fields.iter().copied(), write);
        put!(self, "{padding}}}{}", if packed { ">" } else { "" });
    }

    fn name_or_number(&mut self, sigil: char, name: &str, number: Option<usize>) {
        self.out.push(sigil);
        match number {
            Some(number) => put!(self, "{number}"),
            None if name::is_number(name) => self.text(name),
            None => name::write_name(&mut self.out, name),
        }
    }

    pub(super) fn global_name(&mut self, global: GlobalId) {
        let number = self.numbering.as_ref().and_then(|numbering| numbering.globals.get(&global).copied());
        self.name_or_number('@', &self.module.globals[global].name, number);
    }

    pub(super) fn typed_constant(&mut self, constant: ConstId) {
        self.ty(self.module.consts[constant].ty);
        self.text(" ");
        self.constant(constant);
    }

    pub(super) fn constant(&mut self, id: ConstId) {
        if self.is_full() {
            return;
        }
        let constant = &self.module.consts[id];
        let ty = &self.module.types[constant.ty];
        match &constant.kind {
            ConstKind::Int(value) if self.module.types[self.module.consts[id].ty] == Type::Byte(1) => {
                put!(self, "{value}")
            }
            ConstKind::Int(value) => self.integer(value),
            ConstKind::Float(bits) => match (ty, bits.to_u128()) {
                (Type::Float(kind), Some(bits)) => float::write(&mut self.out, bits, *kind, self.version),
                _ => self.text("<invalid float>"),
            },
            ConstKind::Zero => self.text(match ty {
                Type::Ptr(_) => "null",
                Type::Token => "none",
                _ => "zeroinitializer",
            }),
            ConstKind::Undef => self.text("undef"),
            ConstKind::Poison => self.text("poison"),
            ConstKind::Global(global) => self.global_name(*global),
            ConstKind::Aggregate(members) => self.aggregate(ty, members),
            ConstKind::Bytes(bytes) => {
                self.text("c");
                self.bytes(bytes);
            }
            ConstKind::Expr { op, operands } => self.expression(op, operands, constant.ty),
            ConstKind::Other { keyword, operands, label } => self.other_constant(keyword, operands, label.as_deref()),
        }
    }

    fn integer(&mut self, value: &ApInt) {
        match value.to_i128() {
            _ if value.width() == 1 => self.text(if value.is_zero() { "false" } else { "true" }),
            Some(small) => put!(self, "{small}"),
            None => put!(self, "{}", value.to_signed()),
        }
    }

    fn aggregate(&mut self, ty: &Type, members: &[ConstId]) {
        let is_number =
            |member: ConstId| matches!(self.module.consts[member].kind, ConstKind::Int(_) | ConstKind::Float(_));
        let (open, members, close) = match (ty, members) {
            (Type::Struct { packed, .. }, _) => return self.braces(members, *packed, Self::typed_constant),
            (Type::Vector { .. }, [first, _, ..])
                if self.version.has(Feature::Splat)
                    && is_number(*first)
                    && members.iter().all(|member| member == first) =>
            {
                ("splat (", &members[..1], ")")
            }
            (Type::Vector { .. }, _) => ("<", members, ">"),
            _ => ("[", members, "]"),
        };
        self.text(open);
        self.list(members.iter().copied(), Self::typed_constant);
        self.text(close);
    }

    /// The opcode with its flags and its predicate.
    pub(super) fn opcode(&mut self, op: &Op) {
        self.text(op.keyword());
        self.flags(op.flags());
        match op {
            Op::ICmp(predicate, _) => put!(self, " {}", predicate.keyword()),
            Op::FCmp(predicate, _) => put!(self, " {}", predicate.keyword()),
            _ => {}
        }
    }

    fn flags(&mut self, flags: Flags) {
        if !flags.is_empty() {
            keywords_of(FLAGS, flags).for_each(|keyword| put!(self, " {keyword}"));
        }
    }

    fn expression(&mut self, op: &Op, operands: &[ConstId], ty: TypeId) {
        self.opcode(op);
        let mut marked = None;
        if let (&Op::Gep { source, in_range: Some(range), .. }, [_, indices @ ..]) = (op, operands) {
            match older::in_range(self.module, self.version, range, source, indices).unwrap_or(range) {
                InRange::Bytes(start, end) => put!(self, " inrange({start}, {end})"),
                InRange::Index(position) => marked = Some(position as usize + 1),
            }
        }
        self.text(" (");
        if let Op::Gep { source, .. } = op {
            self.ty(*source);
            self.text(", ");
        }
        self.list(operands.iter().enumerate(), |writer, (position, &operand)| {
            writer.keyword((marked == Some(position)).then_some("inrange"));
            writer.typed_constant(operand);
        });
        self.after_operands(op, ty);
        self.text(")");
    }

    /// What follows the operands, in instructions and expressions alike.
    pub(super) fn after_operands(&mut self, op: &Op, ty: TypeId) {
        match op {
            Op::Cast(..) | Op::VaArg => {
                self.text(if *op == Op::VaArg { ", " } else { " to " });
                self.ty(ty);
            }
            Op::ShuffleVector(mask) => self.mask(mask, ty),
            Op::ExtractValue(indices) | Op::InsertValue(indices) => {
                indices.iter().for_each(|index| put!(self, ", {index}"))
            }
            _ => {}
        }
    }

    fn mask(&mut self, mask: &[Option<u32>], result: TypeId) {
        let scalable = matches!(self.module.types[result], Type::Vector { scalable: true, .. });
        let unset = if self.version.has(Feature::PoisonShuffleLanes) { "poison" } else { "undef" };
        put!(self, ", <{}{} x i32> ", if scalable { "vscale x " } else { "" }, mask.len());
        if mask.iter().all(|&lane| lane == Some(0)) {
            self.text("zeroinitializer");
        } else if mask.iter().all(Option::is_none) {
            self.text(unset);
        } else {
            self.text("<");
            self.list(mask, |writer, lane| match lane {
                Some(lane) => put!(writer, "i32 {lane}"),
                None => put!(writer, "i32 {unset}"),
            });
            self.text(">");
        }
    }

    fn other_constant(&mut self, keyword: &str, operands: &[ConstId], label: Option<&str>) {
        self.text(keyword);
        match (keyword, operands, label) {
            (_, &[function], Some(label)) => {
                self.text("(");
                self.constant(function);
                self.text(", ");
                let number = match (&mut self.numbering, &self.module.consts[function].kind) {
                    (Some(numbering), &ConstKind::Global(function)) => numbering.block(self.module, function, label),
                    _ => None,
                };
                self.name_or_number('%', label, number);
                self.text(")");
            }
            ("dso_local_equivalent" | "no_cfi", &[global], _) => {
                self.text(" ");
                self.constant(global);
            }
            _ => {
                self.text(" (");
                self.list(operands.iter().copied(), Self::typed_constant);
                self.text(")");
            }
        }
    }
}
