//! The statements of a function. They favour the newest values and the pointers that are in use, so that they interact.

use super::symbols::{Passed, Signature, Symbols};
use gepard_reference::Dice;
use std::fmt::Write;

pub struct Body<'a> {
    symbols: &'a mut Symbols,
    dice: &'a mut Dice,
    result: &'static str,
    allocas: String,
    text: String,
    names: usize,
    /// The values in scope with their types, the most recently made or used last.
    values: Vec<(&'static str, String)>,
    /// What the function does before it returns, last first.
    cleanups: Vec<String>,
    has_pad: bool,
}

type Statement<'a> = fn(&mut Body<'a>);

impl<'a> Body<'a> {
    /// With their weights.
    const STATEMENTS: [(usize, Statement<'a>); 14] = [
        (10, Self::call),
        (6, Self::store),
        (5, Self::load),
        (4, Self::around_something),
        (3, Self::local),
        (3, Self::allocate),
        (2, Self::release),
        (2, Self::transfer),
        (3, Self::derive_pointer),
        (3, Self::arithmetic),
        (1, Self::synchronize),
        (2, Self::branch),
        (2, Self::invoke),
        (1, Self::call_indirectly),
    ];

    pub fn define(
        signature: &Signature,
        linkage: &str,
        statements: usize,
        symbols: &'a mut Symbols,
        dice: &'a mut Dice,
    ) -> String {
        let values = signature.params.iter().enumerate().map(|(index, it)| (it.ty, format!("%a{index}"))).collect();
        let (allocas, text, cleanups) = Default::default();
        let result = signature.result.ty;
        let mut body = Self { symbols, dice, result, allocas, text, names: 0, values, cleanups, has_pad: false };
        (0..statements).for_each(|_| body.statement());
        body.leave();
        let personality = if body.has_pad { "personality ptr @__gxx_personality_v0" } else { "" };
        format!("define {linkage} {} {personality} {{\n{}{}}}\n", signature.header(), body.allocas, body.text)
    }

    fn statement(&mut self) {
        let all = Self::STATEMENTS.iter().flat_map(|&(weight, statement)| std::iter::repeat_n(statement, weight));
        self.dice.any(all).expect("there are statements")(self);
    }

    fn line(&mut self, line: &str) {
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    /// Writes an instruction, and gives the name of its result.
    fn compute(&mut self, ty: &'static str, instruction: &str) -> String {
        if ty == "void" {
            self.line(instruction);
            return String::new();
        }
        let name = self.name("%v");
        self.line(&format!("{name} = {instruction}"));
        self.values.push((ty, name.clone()));
        name
    }

    fn known(&mut self, ty: &str) -> Option<String> {
        let known: Vec<_> = self.values.iter().filter(|(it, _)| *it == ty).map(|(_, name)| name).collect();
        if self.dice.one_in(2) { self.dice.any(known) } else { known.last().copied() }.cloned()
    }

    fn pointer(&mut self) -> String {
        let known = self.known("ptr").filter(|_| !self.dice.one_in(6));
        let pointer = known.unwrap_or_else(|| self.symbols.variable(self.dice));
        self.values.push(("ptr", pointer.clone()));
        pointer
    }

    fn value(&mut self, ty: &str) -> String {
        if ty == "ptr" {
            return self.pointer();
        }
        self.known(ty).filter(|_| !self.dice.one_in(4)).unwrap_or_else(|| self.dice.pick(&[0, 1, 2, 5]).to_string())
    }

    /// One that is no constant.
    fn unknown(&mut self, ty: &'static str) -> String {
        self.known(ty).unwrap_or_else(|| {
            let pointer = self.pointer();
            self.load_from(ty, &pointer)
        })
    }

    fn leave(&mut self) {
        let ty = self.result;
        let newest = self.values.iter().rfind(|(it, _)| *it == ty).map(|(_, name)| name.clone());
        let result = match newest {
            _ if ty == "void" => String::new(),
            Some(newest) => newest,
            None if self.dice.one_in(3) => self.value(ty),
            None => self.unknown(ty),
        };
        for cleanup in self.cleanups.clone().iter().rev() {
            self.line(cleanup);
        }
        self.line(&format!("ret {ty} {result}"));
    }

    /// What is made inside cannot be used after it.
    fn scope(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = (self.values.clone(), self.cleanups.clone());
        inside(self);
        (self.values, self.cleanups) = outer;
    }

    fn accessed_type(&mut self) -> &'static str {
        let wanted = if self.result == "void" { "i32" } else { self.result };
        self.dice.pick(&[wanted, wanted, wanted, "i32", "i8", "ptr", "ptr", "i64"])
    }

    /// The words before the type of a load or a store, and those after its pointer.
    fn manner(&mut self, ty: &str, ordered: &str) -> (&'static str, String) {
        let align = match ty {
            "i8" => 1,
            "i32" => 4,
            _ => 8,
        };
        let ordering = self.dice.pick(&["unordered", "monotonic", ordered]);
        match self.dice.below(24) {
            0..=2 => ("volatile", format!(", align {align}")),
            3 => ("atomic", format!(" {ordering}, align {align}")),
            4 => ("atomic volatile", format!(" {ordering}, align {align}")),
            5 | 6 => ("", ", align 16".to_owned()),
            7 | 8 => ("", ", align 1".to_owned()),
            _ => ("", format!(", align {align}")),
        }
    }

    fn load_from(&mut self, ty: &'static str, pointer: &str) -> String {
        let (before, after) = self.manner(ty, "acquire");
        self.compute(ty, &format!("load {before} {ty}, ptr {pointer}{after}"))
    }

    fn store_to(&mut self, ty: &str, pointer: &str) {
        let (value, (before, after)) = (self.value(ty), self.manner(ty, "release"));
        self.line(&format!("store {before} {ty} {value}, ptr {pointer}{after}"));
    }

    fn load(&mut self) {
        let (ty, pointer) = (self.accessed_type(), self.pointer());
        self.load_from(ty, &pointer);
    }

    fn store(&mut self) {
        let (ty, pointer) = (self.accessed_type(), self.pointer());
        self.store_to(ty, &pointer);
    }

    /// Two accesses to one place, with a statement between that may or may not matter to them.
    fn around_something(&mut self) {
        let (ty, pointer) = (self.accessed_type(), self.pointer());
        let access = |body: &mut Self, is_store: bool| match is_store {
            true => body.store_to(ty, &pointer),
            false => drop(body.load_from(ty, &pointer)),
        };
        let (first, second) = (!self.dice.one_in(4), self.dice.one_in(3));
        access(self, first);
        self.dice.pick(&[Self::call, Self::call, Self::store, Self::load, Self::statement])(self);
        access(self, second);
    }

    fn local(&mut self) {
        let name = self.name("%slot");
        writeln!(self.allocas, "{name} = alloca i64, align 8").expect("a string takes any text");
        if self.dice.one_in(2) {
            self.symbols.declare("declare void @llvm.lifetime.start.p0(ptr)\ndeclare void @llvm.lifetime.end.p0(ptr)");
            self.line(&format!("call void @llvm.lifetime.start.p0(ptr {name})"));
            self.cleanups.push(format!("call void @llvm.lifetime.end.p0(ptr {name})"));
        }
        if self.dice.one_in(2) {
            let ty = self.accessed_type();
            self.store_to(ty, &name);
        }
        self.values.push(("ptr", name));
        self.dice.pick(&[Self::call, Self::call, Self::transfer, Self::statement])(self);
    }

    fn allocate(&mut self) {
        let (heap, size) = (self.symbols.heap(self.dice), self.dice.pick(&[8, 16, 16]));
        let call = match (heap.allocate, self.dice.below(6)) {
            ("malloc", 0) => {
                self.symbols.declare("declare ptr @calloc(i64, i64)");
                format!("call ptr @calloc(i64 1, i64 {size})")
            }
            ("malloc", 1) => {
                self.symbols.declare("declare ptr @realloc(ptr, i64)");
                format!("call ptr @realloc(ptr {}, i64 {size})", self.pointer())
            }
            (name, _) => format!("call ptr @{name}(i64 {size})"),
        };
        let block = self.compute("ptr", &call);
        if self.dice.one_in(3) {
            self.cleanups.push(format!("call void @{}(ptr {block})", heap.release));
        }
    }

    fn release(&mut self) {
        let (heap, pointer) = (self.symbols.heap(self.dice), self.pointer());
        self.dice.pick(&[Self::call, Self::load])(self);
        self.line(&format!("call void @{}(ptr {pointer})", heap.release));
    }

    fn transfer(&mut self) {
        let (from, volatile, length) = (self.pointer(), self.dice.one_in(6), self.dice.pick(&[4, 8, 8]));
        let to = if volatile && self.dice.one_in(8) { "null".to_owned() } else { self.pointer() };
        let (name, ty, from) = match self.dice.below(4) {
            0 => ("memset.p0", "i8", self.value("i8")),
            1 => ("memmove.p0.p0", "ptr", from),
            _ => ("memcpy.p0.p0", "ptr", from),
        };
        self.symbols.declare(&format!("declare void @llvm.{name}.i64(ptr, {ty}, i64, i1)"));
        self.line(&format!("call void @llvm.{name}.i64(ptr {to}, {ty} {from}, i64 {length}, i1 {volatile})"));
    }

    fn derive_pointer(&mut self) {
        let pointer = self.pointer();
        let instruction = match self.dice.below(5) {
            4 => {
                self.symbols.declare("declare ptr @__errno_location() memory(none) nounwind willreturn");
                "call ptr @__errno_location()".to_owned()
            }
            0 => {
                let address = self.compute("i64", &format!("ptrtoint ptr {pointer} to i64"));
                format!("inttoptr i64 {} to ptr", self.compute("i64", &format!("and i64 {address}, -4")))
            }
            1 => format!("select i1 {}, ptr {pointer}, ptr {}", self.condition(), self.pointer()),
            _ => {
                let (flag, offset) = (self.dice.pick(&["", "inbounds"]), self.dice.pick(&[4, 8]));
                format!("getelementptr {flag} i8, ptr {pointer}, i64 {offset}")
            }
        };
        self.compute("ptr", &instruction);
        self.dice.pick(&[Self::store, Self::load, Self::call])(self);
    }

    fn condition(&mut self) -> String {
        let operands = match self.dice.below(4) {
            0 => format!("ptr {}, null", self.pointer()),
            1 => format!("ptr {}, {}", self.pointer(), self.pointer()),
            _ => format!("i32 {}, {}", self.unknown("i32"), self.dice.pick(&[0, 1])),
        };
        let predicate = self.dice.pick(&["eq", "ne", "ugt"]);
        self.compute("i1", &format!("icmp {predicate} {operands}"))
    }

    fn arithmetic(&mut self) {
        let ty = if matches!(self.result, "void" | "ptr") { "i32" } else { self.result };
        let instruction = match self.dice.below(8) {
            0 => format!("zext i1 {} to {ty}", self.condition()),
            1 => format!("ptrtoint ptr {} to {ty}", self.pointer()),
            2 => format!("freeze {ty} {}", self.unknown(ty)),
            3..=5 => format!("mul {ty} {}, 2", self.unknown(ty)),
            _ => format!(
                "{} {ty} {}, {}",
                self.dice.pick(&["add", "sub", "or", "udiv"]),
                self.unknown(ty),
                self.value(ty)
            ),
        };
        self.compute(ty, &instruction);
    }

    fn synchronize(&mut self) {
        if self.dice.one_in(2) {
            return self.line("fence seq_cst");
        }
        let (pointer, ordering) = (self.pointer(), self.dice.pick(&["monotonic", "acq_rel"]));
        self.compute("i32", &format!("atomicrmw add ptr {pointer}, i32 1 {ordering}, align 4"));
    }

    fn branch(&mut self) {
        let (condition, then, next) = (self.condition(), self.name("then"), self.name("next"));
        self.line(&format!("br i1 {condition}, label %{then}, label %{next}\n{then}:"));
        self.scope(|body| match body.dice.below(8) {
            0 => body.line(&format!("br label %{then}")),
            1..=3 => {
                body.statement();
                body.leave();
            }
            _ => {
                body.statement();
                body.line(&format!("br label %{next}"));
            }
        });
        self.line(&format!("{next}:"));
    }

    /// What follows `call` or `invoke`.
    fn call_of(&mut self, callee: &str, signature: &Signature) -> String {
        let argument = |Passed { ty, abi, .. }: &Passed| format!("{ty} {abi} {}", self.value(ty));
        let arguments: Vec<_> = signature.params.iter().map(argument).collect();
        let Signature { convention, result: Passed { ty, abi, .. }, .. } = signature;
        format!("{convention} {abi} {ty} {callee}({})", arguments.join(", "))
    }

    fn call(&mut self) {
        let signature = self.symbols.callee(self.dice);
        let call = self.call_of(&format!("@{}", signature.name), &signature);
        self.compute(signature.result.ty, &format!("call {call}"));
    }

    fn call_indirectly(&mut self) {
        let Some(callee) = self.known("ptr").filter(|it| it.starts_with("%a")) else { return self.call() };
        self.values.retain(|(_, name)| *name != callee);
        let signature = Signature::draw("", self.dice);
        let call = self.call_of(&callee, &signature);
        self.compute(signature.result.ty, &format!("call {call}"));
    }

    fn invoke(&mut self) {
        self.has_pad = true;
        self.symbols.declare("declare i32 @__gxx_personality_v0(...)");
        self.symbols.declare("@A = external constant ptr\n@B = external constant ptr");
        let signature = self.symbols.callee(self.dice);
        let call = self.call_of(&format!("@{}", signature.name), &signature);
        let (pad, next, exception) = (self.name("pad"), self.name("next"), self.name("%e"));
        let before = self.values.len();
        self.compute(signature.result.ty, &format!("invoke {call} to label %{next} unwind label %{pad}"));
        self.scope(|body| {
            body.values.truncate(before);
            let clause = body.dice.pick(&["cleanup", "catch ptr null", "catch ptr @A", "catch ptr @B"]);
            body.line(&format!("{pad}:\n{exception} = landingpad {{ ptr, i32 }} {clause}"));
            if body.dice.one_in(2) {
                body.compute("ptr", &format!("extractvalue {{ ptr, i32 }} {exception}, 0"));
            }
            if body.dice.one_in(2) {
                body.statement();
            }
            if clause == "cleanup" { body.line(&format!("resume {{ ptr, i32 }} {exception}")) } else { body.leave() }
        });
        self.line(&format!("{next}:"));
    }
}
