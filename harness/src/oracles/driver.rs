//! Closes a program, so that the interpreter, the constant folder, the processor and the encoder can all run
//! it and be asked the same question.
//!
//! `@observe` fills the globals, calls one function on fixed arguments and returns a struct of words: the result, then the
//! exported globals. Pointer arguments point into one more global for each address space, the arena; where the module
//! has vtables, to an object of one of their classes. Unknown functions get bodies that return a
//! constant and, if they may write, add their arguments to a checksum.
//!
//! `@observe` takes a number that is always zero and mixes it into the arguments. A caller that hides this fact keeps
//! the encoder from folding the whole run.

use arbitrary::Unstructured;
use gepard_ir::{
    ApInt, Attribute, AttributeKind, ConstKind, FloatKind, Function, Global, GlobalKind, Linkage, Metadata,
    MetadataKind, Module, Param, Type, TypeId, Version,
};
use gepard_validator::{Given, GivenObject, Setting};

const ARENA_BYTES: u64 = 128;
/// An object of a counterexample keeps its address up to a multiple of this.
const OBJECT_ALIGN: u64 = 256;
/// The most bytes of a global, and the most members of a value, that are worth spelling out.
const MAX_SIZE: u64 = 512;
const FLOATS: [f64; 12] = [0.0, -0.0, 1.0, -1.0, 0.5, 1.5, 2.5, -3.0, 0.1, 255.0, 1e9, f64::INFINITY];

/// What is appended to a program to close it.
pub struct Driver {
    text: String,
    /// The name and a definition of each declared variable. A pass may drop one that is not used.
    declared: Vec<(String, String)>,
    /// The type that `@observe` returns.
    pub words_type: String,
    /// How many of the words are the result of the function.
    pub result_words: usize,
    /// Where each of the others lies.
    pub places: Vec<String>,
}

impl Driver {
    /// `input` decides the arguments of `entry` and the memory. `None` if some type is beyond the driver.
    pub fn new(module: &Module, entry: &str, input: &[u8]) -> Option<Self> {
        Self::write(module, entry, input, None)
    }

    /// One that repeats a counterexample, as far as a program can. Each of the caller's objects is a part of the arena.
    pub fn repeating(module: &Module, entry: &str, setting: &Setting) -> Option<Self> {
        setting.objects.iter().all(|it| it.global.is_some() || it.size <= MAX_SIZE).then_some(())?;
        Self::write(module, entry, &[], Some(setting))
    }

    fn write(module: &Module, entry: &str, input: &[u8], setting: Option<&Setting>) -> Option<Self> {
        let function = module.globals[module.find_global(entry)?].function()?;
        let stubbed = globals(module).filter(|global| is_unknown(global)).filter_map(Global::function);
        let mut types = stubbed.chain([function]).flat_map(|it| it.params.iter().map(|param| param.ty).chain([it.ret]));
        let mut sizes = globals(module).filter_map(|it| module.layout.store_size(&module.types, it.variable()?.ty));
        if !types.all(|ty| is_spellable(module, ty)) || sizes.any(|size| size > MAX_SIZE) {
            return None;
        }
        let mut writer = Writer {
            module,
            input: Unstructured::new(input),
            setting,
            given: Default::default(),
            text: String::new(),
            values: 0,
        };
        let (bytes, align) = (writer.arena_bytes(), if setting.is_some() { OBJECT_ALIGN } else { 16 });
        for space in spaces(module) {
            writer.text +=
                &format!("@arena{space} = addrspace({space}) global [{bytes} x i8] zeroinitializer, align {align}\n");
        }
        writer.text += "@checksum = global i64 0\n";
        writer.object();
        globals(module).filter(|global| is_unknown(global)).for_each(|global| writer.stub(global));
        let stubs = std::mem::take(&mut writer.text);
        let (words, places) = writer.observe(entry, function);
        let result_words = words.len() - places.len();
        let words_type = format!("{{ {} }}", vec!["i64"; words.len()].join(", "));
        let all = words.iter().enumerate().fold("poison".to_owned(), |all, (index, word)| {
            writer.emit(format!("insertvalue {words_type} {all}, i64 {word}, {index}"))
        });
        let text = format!(
            "{stubs}define internal {words_type} @observe(i8 %zero) {{\n{}  ret {words_type} {all}\n}}\n\
             define {words_type} @main() {{\n  %words = call {words_type} @observe(i8 0)\n  ret {words_type} %words\n}}\n",
            writer.text
        );
        let define = |global: &Global| {
            let ty = module.type_text(global.variable().filter(|_| !global.is_defined())?.ty);
            let (name, space) = (global.name.clone(), global.address_space);
            Some((name, format!("@{} = addrspace({space}) global {ty} zeroinitializer\n", global.name)))
        };
        Some(Self { text, declared: globals(module).filter_map(define).collect(), words_type, result_words, places })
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
        let dropped = self.declared.iter().filter(|(name, _)| module.find_global(name).is_none());
        format!(
            "{}\n{}{}",
            module.print(version),
            dropped.map(|(_, text)| text.as_str()).collect::<String>(),
            self.text
        )
    }
}

fn globals(module: &Module) -> impl Iterator<Item = &Global> {
    module.order.iter().map(|&id| &module.globals[id])
}

fn is_unknown(global: &Global) -> bool {
    let is_known = global.is_reserved() || ["malloc", "calloc", "free"].contains(&global.name.as_str());
    global.function().is_some_and(Function::is_declaration) && !is_known
}

fn is_spellable(module: &Module, ty: TypeId) -> bool {
    let is_small = module.layout.store_size(&module.types, ty).is_some_and(|size| size <= MAX_SIZE);
    match &module.types[ty] {
        Type::Void | Type::Ptr(_) | Type::Int(..=128) => true,
        Type::Float(kind) => *kind <= FloatKind::Double,
        whole @ (Type::Vector { scalable: false, .. } | Type::Array { len: ..=MAX_SIZE, .. } | Type::Struct { .. }) => {
            is_small && whole.parts().all(|part| is_spellable(module, part))
        }
        _ => false,
    }
}

fn spaces(module: &Module) -> impl Iterator<Item = u32> {
    module.types.iter().filter_map(|(_, ty)| if let Type::Ptr(space) = ty { Some(*space) } else { None })
}

/// The addresses that the objects of exported classes start with.
fn address_points(module: &Module) -> Vec<String> {
    let point = |vtable: &Global| {
        let member = vtable
            .metadata
            .iter()
            .find(|it| it.kind == MetadataKind::Type)
            .filter(|_| vtable.linkage == Linkage::External)?;
        let Some(&Metadata::Const(offset)) = module.metadata[member.node].operands().next() else { return None };
        let ConstKind::Int(offset) = &module.consts[offset].kind else { return None };
        Some(format!("getelementptr (i8, ptr @{}, i32 {offset})", vtable.name))
    };
    globals(module).filter_map(point).collect()
}

struct Writer<'a> {
    module: &'a Module,
    input: Unstructured<'a>,
    setting: Option<&'a Setting>,
    /// The scalars of the setting that the next values are made of.
    given: std::slice::Iter<'a, Given>,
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
        self.input.int_in_range(0..=bound - 1).unwrap_or(0)
    }

    /// Where the object of the setting with this index starts: in a global of its own, or in the arena.
    fn home(&self, index: usize) -> (&str, u64) {
        let objects = self.setting.map_or(&[][..], |setting| &setting.objects);
        let room = |it: &GivenObject| (it.address % OBJECT_ALIGN + it.size).next_multiple_of(OBJECT_ALIGN);
        let before: u64 = objects[..index].iter().filter(|it| it.global.is_none()).map(room).sum();
        match objects.get(index) {
            Some(GivenObject { global: Some(name), .. }) => (name, 0),
            own => ("arena0", before + own.map_or(0, |it| it.address % OBJECT_ALIGN)),
        }
    }

    fn arena_bytes(&self) -> u64 {
        self.setting.map_or(ARENA_BYTES, |setting| self.home(setting.objects.len()).1)
    }

    /// What these bytes of a global hold at first, unless they keep its initializer.
    fn content(&mut self, name: &str, offset: u64, bits: u32) -> Option<String> {
        let Some(setting) = self.setting else { return Some(self.integer(bits)) };
        let mut word = None;
        for (index, object) in setting.objects.iter().enumerate().filter(|(index, _)| self.home(*index).0 == name) {
            let places = object.bytes.iter().map(|&(at, byte)| ((self.home(index).1 + at).wrapping_sub(offset), byte));
            for (at, byte) in places.filter(|(at, _)| *at < u64::from(bits / 8)) {
                word = Some(word.unwrap_or(0) | u64::from(byte) << (8 * at));
            }
        }
        word.map(|word| ApInt::new(bits, word.into()).to_signed().to_string())
    }

    fn object(&mut self) {
        let points = address_points(self.module);
        if let Ok(point) = self.input.choose(&points) {
            self.text += &format!(
                "@object = global {{ ptr, [2 x i32] }} {{ ptr {point}, [2 x i32] [i32 5, i32 7] }}, align 8\n"
            );
        }
    }

    fn stub(&mut self, global: &Global) {
        let (module, Some(function)) = (self.module, global.function()) else { return };
        let params =
            function.params.iter().enumerate().map(|(at, param)| format!("{} %p{at}", module.type_text(param.ty)));
        let (params, ret) = (params.collect::<Vec<_>>().join(", "), module.type_text(function.ret));
        self.text += &format!("define {ret} @{}({params}) {{\n", global.name);
        let is_number = |param: &Param| !matches!(module.types[module.types.scalar(param.ty)], Type::Ptr(_));
        for (at, param) in function.params.iter().enumerate() {
            if is_number(param) && !function.attributes.has(AttributeKind::Memory) {
                for word in self.words(&format!("%p{at}"), param.ty) {
                    let sum = self.emit("load i64, ptr @checksum".to_owned());
                    let sum = self.emit(format!("mul i64 {sum}, 3"));
                    let sum = self.emit(format!("add i64 {sum}, {word}"));
                    self.text += &format!("  store i64 {sum}, ptr @checksum\n");
                }
            }
        }
        let results = self.setting.into_iter().flat_map(|setting| &setting.results);
        self.given =
            results.filter(|(name, _)| *name == global.name).map(|(_, it)| it.iter()).next().unwrap_or_default();
        let result = if ret == "void" { String::new() } else { self.value(function.ret, "0") };
        self.text += &format!("  ret {ret} {result}\n}}\n");
    }

    /// The words, and the places of those that follow the result.
    fn observe(&mut self, entry: &str, function: &Function) -> (Vec<String>, Vec<String>) {
        let module = self.module;
        let size = |global: &Global| {
            let variable =
                global.variable().filter(|variable| !variable.constant && global.linkage == Linkage::External)?;
            Some((global.name.clone(), global.address_space, module.layout.store_size(&module.types, variable.ty)?))
        };
        let takes_pointer = |(_, function): (_, &Function)| {
            let mut types = function.params.iter().map(|param| param.ty).chain([function.ret]);
            types.any(|ty| module.type_text(ty).contains("ptr"))
        };
        let has_arena = module.functions().any(takes_pointer);
        let bytes = self.arena_bytes();
        let arena = spaces(module).filter(|_| has_arena).map(|space| (format!("arena{space}"), space, bytes));
        let objects = globals(module).filter_map(size).chain(arena).chain([("checksum".to_owned(), 0, 8)]);
        let mut cells = Vec::new();
        for (name, space, size) in objects {
            for offset in (0..size).step_by(8) {
                let bits = 8 * (size - offset).min(8) as u32;
                let pointer = format!("ptr addrspace({space})");
                let place = format!("{pointer} getelementptr (i8, {pointer} @{name}, i32 {offset})");
                let content = self.content(&name, offset, bits);
                self.text.extend(content.map(|content| format!("  store i{bits} {content}, {place}, align 1\n")));
                cells.push((place, bits, format!("@{name}+{offset}")));
            }
        }
        let arguments: Vec<String> =
            function.params.iter().enumerate().map(|(at, param)| self.argument(at, param)).collect();
        let call = format!("call {} @{entry}({}) alwaysinline", module.type_text(function.ret), arguments.join(", "));
        let mut words = if module.types[function.ret] == Type::Void {
            self.text += &format!("  {call}\n");
            Vec::new()
        } else {
            let result = self.emit(call);
            self.words(&result, function.ret)
        };
        let places = cells.iter().map(|cell| cell.2.clone()).collect();
        for (place, bits, _) in cells {
            let content = self.emit(format!("load i{bits}, {place}, align 1"));
            words.push(self.resized(&content, bits, 64));
        }
        (words, places)
    }

    fn argument(&mut self, index: usize, param: &Param) -> String {
        let ty = self.module.type_text(param.ty);
        if let Some(given) = self.setting.and_then(|setting| setting.arguments.get(index)) {
            self.given = given.iter();
            return format!("{ty} {}", self.value(param.ty, "%zero"));
        }
        if let (Some(copied), Some(align)) =
            (param.attributes.ty(AttributeKind::ByVal), param.attributes.int(AttributeKind::Align))
        {
            return format!("{ty} byval({}) align {align} @arena0", self.module.type_text(copied));
        }
        match param.attributes.get(AttributeKind::Range) {
            Some(Attribute::Range(low, _)) if self.module.types.lanes(param.ty).is_none() && self.below(3) > 0 => {
                format!("{ty} {}", self.disguised(&low.to_string(), low.width(), "%zero"))
            }
            _ if ty == "ptr" && !address_points(self.module).is_empty() => format!("{ty} @object"),
            _ if !param.attributes.has(AttributeKind::NoUndef) && self.below(8) == 7 => format!("{ty} poison"),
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
        let is_scalar = matches!(self.module.types[ty], Type::Int(_) | Type::Float(_) | Type::Ptr(_));
        match self.module.types[ty] {
            ref scalar if is_scalar && self.setting.is_some() => match (self.given.next(), scalar) {
                (Some(Given::Bits(bits)), Type::Float(kind)) => {
                    format!("bitcast (i{} {} to {text})", kind.bits(), bits.to_signed())
                }
                (Some(Given::Bits(bits)), _) => bits.to_signed().to_string(),
                (Some(&Given::Pointer { object, offset }), _) => {
                    let (name, start) = self.home(object);
                    format!("getelementptr (i8, ptr @{name}, i64 {})", offset.wrapping_add_unsigned(start))
                }
                _ => "zeroinitializer".to_owned(),
            },
            Type::Int(bits) => {
                let number = self.integer(bits);
                self.disguised(&number, bits, zero)
            }
            Type::Float(kind) => {
                let number = self.float_bits(kind);
                let bits = self.disguised(&number, kind.bits(), zero);
                self.emit(format!("bitcast i{} {bits} to {text}", kind.bits()))
            }
            Type::Ptr(space) => format!("getelementptr (i8, {text} @arena{space}, i32 {})", 16 * (1 + self.below(3))),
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
                let address = self.emit(format!("ptrtoint {text} {value} to i{bits}"));
                (self.emit(format!("sub i{bits} {address}, ptrtoint ({text} @arena{space} to i{bits})")), bits)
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
