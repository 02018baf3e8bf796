//! A function as it is written. Operands favour the newest values and the pointers in use, so that statements interact.

mod statements;

use super::symbols::{Signature, Symbols};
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

impl<'a> Body<'a> {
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
        match self.dice.below(48) {
            0..=2 => ("volatile", format!(", align {align}")),
            3 => ("atomic", format!(" {ordering}, align {align}")),
            4 => ("atomic volatile", format!(" {ordering}, align {align}")),
            5..=8 => ("", ", align 16".to_owned()),
            9..=12 => ("", ", align 1".to_owned()),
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
}
