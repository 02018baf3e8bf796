//! Closes a generated program, so that the interpreter, the constant folder, the processor and the encoder can all run
//! it and be asked the same question.
//!
//! `@observe` fills the globals, calls `@f` on fixed arguments and returns a struct of words: the result, then the
//! globals. Pointer arguments point into one more global, the arena. Unknown functions get bodies that return a
//! constant and, if they may write, add their arguments to a checksum.
//!
//! `@observe` takes a number that is always zero and mixes it into the arguments. A caller that hides this fact keeps
//! the encoder from folding the whole run.

use arbitrary::Unstructured;
use gepard_ir::{Attribute, ConstKind, FloatKind, Function, Global, GlobalKind, Module, Param, Type, TypeId, Version};

const ARENA_BYTES: u64 = 128;
const FLOATS: [f64; 12] = [0.0, -0.0, 1.0, -1.0, 0.5, 1.5, 2.5, -3.0, 0.1, 255.0, 1e9, f64::INFINITY];

/// What is appended to a program to close it.
pub struct Driver {
    text: String,
    /// The type that `@observe` returns.
    pub words_type: String,
    /// How many of the words are the result of `@f`.
    pub result_words: usize,
}

impl Driver {
    /// `input` decides the arguments and the memory.
    pub fn new(module: &Module, input: &[u8]) -> Self {
        let mut writer = Writer { module, input: Unstructured::new(input), text: String::new(), values: 0 };
        writer.text +=
            &format!("@arena = global [{ARENA_BYTES} x i8] zeroinitializer, align 16\n@sum = global i64 0\n");
        globals(module).filter(|global| is_unknown(global)).for_each(|global| writer.stub(global));
        let stubs = std::mem::take(&mut writer.text);
        let (words, result_words) = writer.observe();
        let words_type = format!("{{ {} }}", vec!["i64"; words.len()].join(", "));
        let all = words.iter().enumerate().fold("poison".to_owned(), |all, (index, word)| {
            writer.emit(format!("insertvalue {words_type} {all}, i64 {word}, {index}"))
        });
        let text = format!(
            "{stubs}define internal {words_type} @observe(i8 %zero) {{\n{}  ret {words_type} {all}\n}}\n\
             define {words_type} @main() {{\n  %words = call {words_type} @observe(i8 0)\n  ret {words_type} %words\n}}\n",
            writer.text
        );
        Self { text, words_type, result_words }
    }

    /// `module` is the one that the driver was made for, or what a pass made of that.
    pub fn close(&self, module: &Module, version: Version) -> String {
        let mut module = module.clone();
        module.order.retain(|&id| !is_unknown(&module.globals[id]));
        for global in module.globals.values_mut() {
            if let GlobalKind::Variable(variable) = &mut global.kind {
                variable.initializer.get_or_insert(module.consts.intern(variable.ty, ConstKind::Zero));
            }
        }
        format!("{}\n{}", module.print(version), self.text)
    }
}

fn globals(module: &Module) -> impl Iterator<Item = &Global> {
    module.order.iter().map(|&id| &module.globals[id])
}

fn is_unknown(global: &Global) -> bool {
    let is_known = global.name.starts_with("llvm.") || ["malloc", "calloc", "free"].contains(&global.name.as_str());
    global.function().is_some_and(Function::is_declaration) && !is_known
}

struct Writer<'a> {
    module: &'a Module,
    input: Unstructured<'a>,
    text: String,
    values: u32,
}

impl Writer<'_> {
    fn emit(&mut self, instruction: String) -> String {
        self.values += 1;
        self.text += &format!("  %t{} = {instruction}\n", self.values);
        format!("%t{}", self.values)
    }

    fn below(&mut self, bound: u64) -> u64 {
        self.input.int_in_range(0..=bound - 1).unwrap()
    }

    fn stub(&mut self, global: &Global) {
        let (module, function) = (self.module, global.function().unwrap());
        let params =
            function.params.iter().enumerate().map(|(at, param)| format!("{} %p{at}", module.type_text(param.ty)));
        let (params, ret) = (params.collect::<Vec<_>>().join(", "), module.type_text(function.ret));
        self.text += &format!("define {ret} @{}({params}) {{\n", global.name);
        let is_number = |param: &Param| !matches!(module.types[module.types.scalar(param.ty)], Type::Ptr(_));
        for (at, param) in function.params.iter().enumerate() {
            if is_number(param) && !function.attributes.has("memory") {
                for word in self.words(&format!("%p{at}"), param.ty) {
                    let sum = self.emit("load i64, ptr @sum".to_owned());
                    let sum = self.emit(format!("mul i64 {sum}, 3"));
                    let sum = self.emit(format!("add i64 {sum}, {word}"));
                    self.text += &format!("  store i64 {sum}, ptr @sum\n");
                }
            }
        }
        let result = if ret == "void" { String::new() } else { self.value(function.ret, "0") };
        self.text += &format!("  ret {ret} {result}\n}}\n");
    }

    /// The words, and how many of them are the result.
    fn observe(&mut self) -> (Vec<String>, usize) {
        let module = self.module;
        let size = |global: &Global| {
            let variable = global.variable().filter(|variable| !variable.constant)?;
            Some((global.name.clone(), module.layout.store_size(&module.types, variable.ty)?))
        };
        let takes_pointer = |(_, function): (_, &Function)| {
            let mut types = function.params.iter().map(|param| param.ty).chain([function.ret]);
            types.any(|ty| module.type_text(ty).contains("ptr"))
        };
        let arena = module.functions().any(takes_pointer).then(|| ("arena".to_owned(), ARENA_BYTES));
        let objects = globals(module).filter_map(size).chain(arena).chain([("sum".to_owned(), 8)]);
        let mut cells = Vec::new();
        for (name, size) in objects {
            for offset in (0..size).step_by(8) {
                let bits = 8 * (size - offset).min(8) as u32;
                let (place, content) = (format!("getelementptr (i8, ptr @{name}, i32 {offset})"), self.integer(bits));
                self.text += &format!("  store i{bits} {content}, ptr {place}, align 1\n");
                cells.push((place, bits));
            }
        }
        let function = module.globals[module.find_global("f").unwrap()].function().unwrap();
        let arguments: Vec<String> = function.params.iter().map(|param| self.argument(param)).collect();
        let result =
            self.emit(format!("call {} @f({}) alwaysinline", module.type_text(function.ret), arguments.join(", ")));
        let mut words = self.words(&result, function.ret);
        let result_words = words.len();
        for (place, bits) in cells {
            let content = self.emit(format!("load i{bits}, ptr {place}, align 1"));
            words.push(self.resized(&content, bits, 64));
        }
        (words, result_words)
    }

    fn argument(&mut self, param: &Param) -> String {
        let ty = self.module.type_text(param.ty);
        if let (Some(copied), Some(align)) = (param.attributes.ty("byval"), param.attributes.int("align")) {
            return format!("{ty} byval({}) align {align} @arena", self.module.type_text(copied));
        }
        match param.attributes.get("range") {
            Some(Attribute::Range(low, _)) if self.module.types.lanes(param.ty).is_none() && self.below(3) > 0 => {
                format!("{ty} {}", self.disguised(&low.to_string(), low.width(), "%zero"))
            }
            _ if !param.attributes.has("noundef") && self.below(8) == 7 => format!("{ty} poison"),
            _ => format!("{ty} {}", self.value(param.ty, "%zero")),
        }
    }

    /// Mostly small numbers, which keep shifts and indices defined, and boundaries.
    fn integer(&mut self, bits: u32) -> String {
        let number: i128 = match self.below(8) {
            0..=2 => self.below(8).into(),
            3 => -i128::from(self.below(4)),
            4 => (1_i128 << (bits.min(128) - 1)).wrapping_sub(self.below(2).into()),
            _ => (0..bits.div_ceil(8)).fold(0, |number, _| number << 8 | i128::from(self.below(256))),
        };
        let unused = 128_u32.saturating_sub(bits);
        (number << unused >> unused).to_string()
    }

    fn float_bits(&mut self, kind: FloatKind) -> String {
        let number = FLOATS[self.below(FLOATS.len() as u64) as usize];
        let single = (number as f32).to_bits();
        match kind {
            _ if self.below(3) == 0 => self.integer(kind.bits()),
            FloatKind::Double => (number.to_bits() as i64).to_string(),
            FloatKind::Float => (single as i32).to_string(),
            FloatKind::BFloat => ((single >> 16) as i16).to_string(),
            // The sign, and the top and the bottom of the exponent, carry over.
            _ => ((single >> 16 & 0xc000 | single >> 13 & 0x3fff) as i16).to_string(),
        }
    }

    fn disguised(&mut self, number: &str, bits: u32, zero: &str) -> String {
        let zero = self.resized(zero, 8, bits);
        self.emit(format!("xor i{bits} {zero}, {number}"))
    }

    fn value(&mut self, ty: TypeId, zero: &str) -> String {
        let text = self.module.type_text(ty);
        match self.module.types[ty] {
            Type::Int(bits) => {
                let number = self.integer(bits);
                self.disguised(&number, bits, zero)
            }
            Type::Float(kind) => {
                let number = self.float_bits(kind);
                let bits = self.disguised(&number, kind.bits(), zero);
                self.emit(format!("bitcast i{} {bits} to {text}", kind.bits()))
            }
            Type::Ptr(_) => format!("getelementptr (i8, ptr @arena, i32 {})", 16 * (1 + self.below(3))),
            _ => self.members(ty).into_iter().enumerate().fold("poison".to_owned(), |whole, (at, member)| {
                let part = format!("{} {}", self.module.type_text(member), self.value(member, zero));
                self.emit(match self.module.types.lanes(ty) {
                    Some(_) => format!("insertelement {text} {whole}, {part}, i32 {at}"),
                    None => format!("insertvalue {text} {whole}, {part}, {at}"),
                })
            }),
        }
    }

    fn members(&self, ty: TypeId) -> Vec<TypeId> {
        match self.module.types[ty] {
            Type::Vector { element, len, .. } => vec![element; len as usize],
            Type::Array { element, len } => vec![element; len as usize],
            ref other => other.parts().collect(),
        }
    }

    fn resized(&mut self, value: &str, from: u32, to: u32) -> String {
        let cast = if from < to { "zext" } else { "trunc" };
        if from == to { value.to_owned() } else { self.emit(format!("{cast} i{from} {value} to i{to}")) }
    }

    /// A pointer is seen as its distance from the arena.
    fn words(&mut self, value: &str, ty: TypeId) -> Vec<String> {
        let text = self.module.type_text(ty);
        let (number, bits) = match self.module.types[ty] {
            Type::Int(bits) => (value.to_owned(), bits),
            Type::Float(kind) => (self.emit(format!("bitcast {text} {value} to i{}", kind.bits())), kind.bits()),
            Type::Ptr(space) => {
                let bits = self.module.layout.index_bits(space);
                let address = self.emit(format!("ptrtoint ptr {value} to i{bits}"));
                (self.emit(format!("sub i{bits} {address}, ptrtoint (ptr @arena to i{bits})")), bits)
            }
            _ => {
                let members = self.members(ty);
                let words_of = |(at, member)| {
                    let part = self.emit(match self.module.types.lanes(ty) {
                        Some(_) => format!("extractelement {text} {value}, i32 {at}"),
                        None => format!("extractvalue {text} {value}, {at}"),
                    });
                    self.words(&part, member)
                };
                return members.into_iter().enumerate().flat_map(words_of).collect();
            }
        };
        let word = |shift| {
            let part = self.emit(format!("lshr i{bits} {number}, {shift}"));
            self.resized(&part, bits, 64)
        };
        (0..bits).step_by(64).map(word).collect()
    }
}
