//! Concrete values and runs as text.

use crate::semantics::memory::Memory;
use crate::semantics::{Outcome, Step};
use crate::term::{FALSE, Input, Part, Symbol, TRUE, Term, float_format};
use crate::value::{Leaf, Scalar, Shape};
use crate::world::{Model, Object, block};
use gepard_ir::{ApInt, FunctionPrinter, Module, Type, TypeId};

const MAX_STEPS: usize = 80;
const MAX_BYTES: usize = 48;

pub struct Describer<'d>(pub &'d Memory<'d>);

impl Describer<'_> {
    fn module(&self) -> &Module {
        self.0.world.pair.module(self.0.side)
    }

    pub fn object(&self, block: Term) -> String {
        let pair = self.0.world.pair;
        let number = self.0.g().value_u64(block).unwrap_or(block::NONE);
        match (self.0.local(block), pair.global_at(number)) {
            (Some(local), _) => local.name.to_string(),
            (_, Some(global)) => format!("@{}", global.name),
            _ if number == block::NONE => "null".into(),
            _ if number >= block::WILD => "inttoptr".into(),
            _ => format!("object{}", self.0.world.ordinal(number)),
        }
    }

    pub fn place(&self, block: Term, offset: Term) -> String {
        match self.0.g().value(offset) {
            Some(offset) if self.0.is_block(block, block::WILD) == TRUE => {
                format!("inttoptr {:#x}", offset.to_unsigned())
            }
            Some(offset) if offset.is_zero() => self.object(block),
            Some(offset) => format!("{}{}{offset}", self.object(block), if offset.is_negative() { "" } else { "+" }),
            None => "undef".into(),
        }
    }

    pub fn scalar(&self, scalar: Scalar, leaf: Leaf) -> String {
        let (world, g) = (self.0.world, self.0.g());
        if scalar.poison == TRUE {
            return "poison".into();
        }
        if world.holds_undef(&[scalar]) {
            if scalar.poison == FALSE && world.is_wholly_undef(scalar.bits) == TRUE {
                return "undef".into();
            }
            return match world.settle(&[scalar])[0] {
                instance if instance.poison == TRUE => "poison for some choice of undef".into(),
                instance => format!("partly undef, such as {}", self.scalar(instance, leaf)),
            };
        }
        match (leaf, g.value(scalar.bits)) {
            (Leaf::Pointer | Leaf::PointerIn(_) | Leaf::Provenance, _) => self.place(scalar.block, scalar.bits),
            (_, None) => "any value".into(),
            (Leaf::Int(1), Some(bit)) => bit.is_one().to_string(),
            (Leaf::Int(_) | Leaf::Byte, Some(number)) => number.to_string(),
            (Leaf::Float(kind), Some(bits)) => match float_format(kind).filter(|format| format.bits() <= 64) {
                Some(format) if format.is_nan(&bits) => format!("NaN ({:#x})", bits.to_unsigned()),
                Some(format) => format!("{:?}", format.decode(&bits)),
                None => format!("{:#x}", bits.to_unsigned()),
            },
        }
    }

    pub fn scalars(&self, value: &[Scalar], leaves: &[Leaf]) -> String {
        let mut texts = Vec::<String>::new();
        for (&scalar, &leaf) in value.iter().zip(leaves) {
            match texts.last_mut().filter(|_| leaf == Leaf::Provenance) {
                Some(byte) if scalar.poison == FALSE && self.0.is_block(scalar.block, block::NONE) != TRUE => {
                    *byte += &format!(" of a pointer to {}", self.object(scalar.block));
                }
                Some(_) => {}
                None => texts.push(self.scalar(scalar, leaf)),
            }
        }
        texts.join(", ")
    }

    pub fn value(&self, value: &[Scalar], ty: TypeId) -> String {
        let text = self.scalars(value, &Shape::new(self.module(), ty).unwrap_or_default().leaves);
        match self.module().types[ty] {
            Type::Void => "void".into(),
            Type::Vector { .. } => format!("<{text}>"),
            Type::Struct { .. } | Type::Array { .. } => format!("{{{text}}}"),
            _ => text,
        }
    }

    pub fn bytes(&self, bytes: &[Scalar]) -> String {
        let g = self.0.g();
        let byte = |byte: &Scalar| match g.value_u64(byte.bits) {
            _ if g.is_zero(byte.poison) == FALSE => "poison".into(),
            None => "undef".into(),
            Some(bits) if g.value_u64(byte.block).is_none_or(|tag| [block::NONE, block::NUMBER].contains(&tag)) => {
                format!("{bits:02x}")
            }
            Some(bits) => format!("{bits:02x}:{}", self.object(byte.block)),
        };
        bytes.iter().map(byte).collect::<Vec<_>>().join(" ")
    }

    fn step(&self, printer: &FunctionPrinter, step: &Step) -> String {
        let inst = &self.module().globals[step.function].function().expect("steps are in functions").insts[step.inst];
        let text = format!(
            "{}{}",
            "  ".repeat(step.depth - 1),
            printer.inst(step.inst).split_whitespace().collect::<Vec<_>>().join(" ")
        );
        if step.value.is_empty() { text } else { format!("{text}    ; {}", self.value(&step.value, inst.ty)) }
    }

    pub fn steps(&self, trace: &[Step]) -> Vec<String> {
        let (module, mut printers) = (self.module(), rustc_hash::FxHashMap::default());
        let describe = |step: &Step| {
            let function = module.globals[step.function].function().expect("steps are in functions");
            self.step(printers.entry(step.function).or_insert_with(|| FunctionPrinter::new(module, function)), step)
        };
        trace.iter().map(describe).collect()
    }

    /// A long run is shown by its start and its end.
    pub fn outline(&self, trace: &[Step]) -> Vec<String> {
        if trace.len() <= MAX_STEPS {
            return self.steps(trace);
        }
        let (start, end) = (&trace[..MAX_STEPS / 4], &trace[trace.len() - MAX_STEPS * 3 / 4..]);
        [self.steps(start), vec![format!("... {} steps ...", trace.len() - MAX_STEPS)], self.steps(end)].concat()
    }

    /// The arguments, the objects that the run met, and the bytes that it read of them.
    pub fn inputs(&self, outcome: &Outcome, model: &Model) -> Vec<(String, String)> {
        let (world, g) = (self.0.world, self.0.g());
        let Some(function) = world.pair.function(self.0.side) else { return Vec::new() };
        let printer = FunctionPrinter::new(self.module(), function);
        let argument = |(index, (param, value)): (u32, (&gepard_ir::Param, &crate::value::Value))| {
            (
                format!("{} {}", self.module().type_text(param.ty), printer.value(gepard_ir::Value::Param(index))),
                self.value(value, param.ty),
            )
        };
        let mut inputs: Vec<_> =
            (0..).zip(function.params.iter().zip(&outcome.journal.arguments)).map(argument).collect();
        for call in &outcome.journal.earlier_calls {
            let callee = &self.module().globals[call.function];
            let params = callee.function().into_iter().flat_map(|function| &function.params);
            let args: Vec<String> =
                call.arguments.iter().zip(params).map(|(arg, param)| self.value(arg, param.ty)).collect();
            inputs.push(("earlier call".into(), format!("@{}({})", callee.name, args.join(", "))));
        }
        let entries = model.entries();
        for Object { block, extent } in world.outer_objects() {
            let number = g.value(block).unwrap_or(ApInt::zero(block::BITS));
            let global = world.pair.global_at(g.value_u64(block).unwrap_or(0));
            let (Some(size), Some(base), true) =
                (g.value_u64(extent.size), g.value(extent.base), global.is_none_or(|global| !global.is_function))
            else {
                continue;
            };
            let mut text = format!("{size} bytes at {:#x}", base.to_unsigned());
            for (flag, word) in [(Input::IsDead, ", freed"), (Input::IsReadOnly, ", constant")] {
                if global.is_none() && model.fixed(Symbol::Input(flag), 1, &[&number]).is_some_and(|flag| flag.is_one())
                {
                    text += word;
                }
            }
            let read = entries
                .iter()
                .filter(|(symbol, point, _)| *symbol == Symbol::Input(Input::Memory(Part::Bits)) && point[0] == number);
            let mut next = None;
            for offset in
                read.filter_map(|(_, point, _)| point[1].to_u64()).filter(|&offset| offset < size).take(MAX_BYTES)
            {
                if next.replace(offset + 1) != Some(offset) {
                    text += &format!("; from offset {offset}:");
                }
                let facts = Default::default();
                let reader = crate::semantics::memory::Reader { end: 0, ..self.0.reader(&facts, Default::default()) };
                text += &format!(
                    " {}",
                    self.bytes(
                        &reader.bytes(crate::semantics::memory::Location { block, offset: world.word(offset) }, 1)
                    )
                );
            }
            inputs.push((self.object(block), text));
        }
        inputs
    }
}
