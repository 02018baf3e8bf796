//! Concrete values and runs as text.

use super::anchors::Anchor;
use crate::semantics::memory::{Location, Memory, Reader};
use crate::semantics::{Outcome, Step};
use crate::term::{FALSE, Input, Part, Symbol, TRUE, Term, float_format};
use crate::value::{Leaf, Scalar, Shape};
use crate::world::{Model, Object, Point, block};
use gepard_ir::{ApInt, FunctionPrinter, Module, Type, TypeId};

const MAX_BYTES: usize = 48;

pub struct Describer<'d> {
    pub memory: &'d Memory<'d>,
    anchors: &'d [Anchor],
}

impl<'d> Describer<'d> {
    pub fn new(memory: &'d Memory<'d>, anchors: &'d [Anchor]) -> Self {
        Self { memory, anchors }
    }

    pub fn module(&self) -> &Module {
        self.memory.world.pair.module(self.memory.side)
    }

    fn anchor(&self, block: Term) -> Option<&Anchor> {
        self.anchors.iter().find(|anchor| anchor.block == block)
    }

    pub fn object(&self, block: Term) -> String {
        let pair = self.memory.world.pair;
        let number = self.memory.g().value_u64(block).unwrap_or(block::NONE);
        match (self.memory.local(block), pair.global_at(number)) {
            (Some(local), _) => local.name.to_string(),
            (_, Some(global)) => format!("@{}", global.name),
            _ if number == block::NONE => "null".into(),
            _ if number >= block::WILD => "inttoptr".into(),
            _ => match self.anchor(block) {
                Some(anchor) => format!("what {} points to", anchor.name),
                None => format!("object{}", self.memory.world.ordinal(number)),
            },
        }
    }

    pub fn place(&self, block: Term, offset: Term) -> String {
        let (name, offset) = match self.anchor(block) {
            Some(anchor) => (anchor.name.clone(), self.memory.distance(anchor.offset, offset)),
            None => (self.object(block), offset),
        };
        match self.memory.g().value(offset) {
            Some(offset) if self.memory.is_block(block, block::WILD) == TRUE => {
                format!("inttoptr {:#x}", offset.to_unsigned())
            }
            Some(offset) if offset.is_zero() => name,
            Some(offset) => format!("{name}{}{offset}", if offset.is_negative() { "" } else { "+" }),
            None => "undef".into(),
        }
    }

    pub fn scalar(&self, scalar: Scalar, leaf: Leaf) -> String {
        let (world, g) = (self.memory.world, self.memory.g());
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
                Some(byte) if scalar.poison == FALSE && self.memory.is_block(scalar.block, block::NONE) != TRUE => {
                    *byte += &format!(" of a pointer into {}", self.object(scalar.block));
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
        let g = self.memory.g();
        let owner = |byte: &Scalar| {
            let is_pointer = |tag: &u64| ![block::NONE, block::NUMBER].contains(tag) && g.is_zero(byte.poison) != FALSE;
            g.value_u64(byte.block).filter(is_pointer).map(|_| byte.block)
        };
        let byte = |byte: &Scalar| match g.value_u64(byte.bits) {
            _ if g.is_zero(byte.poison) == FALSE => "poison".into(),
            None => "undef".into(),
            Some(bits) => format!("{bits:02x}"),
        };
        let run = |run: &[Scalar]| {
            let text = run.iter().map(byte).collect::<Vec<_>>().join(" ");
            owner(&run[0]).map_or(text.clone(), |block| format!("[{text} of a pointer into {}]", self.object(block)))
        };
        bytes.chunk_by(|a, b| owner(a) == owner(b)).map(run).collect::<Vec<_>>().join(" ")
    }

    /// What `size` bytes held after so many entries of the log.
    pub fn read(&self, end: usize, at: Location, size: u64) -> Vec<Scalar> {
        let facts = Default::default();
        Reader { end, ..self.memory.reader(&facts, Default::default()) }.bytes(at, size)
    }

    /// The bytes as a number of this type, unless they are a mixture.
    pub fn typed(&self, bytes: &[Scalar], leaf: Leaf) -> Option<String> {
        let g = self.memory.g();
        let (ty, width) = match leaf {
            Leaf::Int(width) => (format!("i{width}"), width),
            Leaf::Float(kind) => (kind.to_string(), kind.bits()),
            _ => return None,
        };
        let is_plain = |byte: &Scalar| g.is_const(byte.bits) && g.is_zero(byte.poison) == TRUE;
        let mut parts: Vec<Term> = bytes.iter().map(|byte| byte.bits).collect();
        if !self.memory.world.pair.big_endian {
            parts.reverse();
        }
        let value = if bytes.iter().all(|byte| g.is_zero(byte.poison) == FALSE) {
            "poison".to_owned()
        } else if bytes
            .iter()
            .all(|byte| g.is_zero(byte.poison) == TRUE && self.memory.world.is_wholly_undef(byte.bits) == TRUE)
        {
            "undef".to_owned()
        } else {
            let bits = bytes.iter().all(is_plain).then(|| g.extract(g.concat(&parts), 0, width))?;
            self.scalar(Scalar::number(bits, FALSE), leaf)
        };
        Some(format!("{ty} {value}"))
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

    /// The arguments, the objects that the run met, and the bytes that it read of them.
    pub fn inputs(&self, outcome: &Outcome, model: &Model) -> Vec<(String, String)> {
        let (world, g) = (self.memory.world, self.memory.g());
        let Some(function) = world.pair.function(self.memory.side) else { return Vec::new() };
        let printer = FunctionPrinter::new(self.module(), function);
        let argument = |(index, (param, value)): (u32, (&gepard_ir::Param, &crate::value::Value))| {
            let (name, text) = (printer.value(gepard_ir::Value::Param(index)), self.value(value, param.ty));
            let address = (text == name).then(|| g.value(self.memory.address(value[0]))).flatten();
            let text = address.map_or(text, |address| format!("{:#x}", address.to_unsigned()));
            (format!("{} {name}", self.module().type_text(param.ty)), text)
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
            let offsets: Vec<u64> = offsets_read(&entries, &number).filter(|&it| it < size).take(MAX_BYTES).collect();
            for run in offsets.chunk_by(|a, b| a + 1 == *b) {
                let at = Location { block, offset: world.word(run[0]) };
                text += &format!(
                    "; {} holds {}",
                    self.place(block, at.offset),
                    self.bytes(&self.read(0, at, run.len() as u64))
                );
            }
            inputs.push((self.object(block), text));
        }
        inputs
    }
}

/// Where a run read what the object with this number held at first.
pub fn offsets_read<'e>(entries: &'e [(Symbol, Point, ApInt)], block: &'e ApInt) -> impl Iterator<Item = u64> + 'e {
    let is_read = move |entry: &&(Symbol, Point, ApInt)| {
        entry.0 == Symbol::Input(Input::Memory(Part::Bits)) && entry.1[0] == *block
    };
    entries.iter().filter(is_read).filter_map(|(_, point, _)| point[1].to_u64())
}
