//! The kinds of statement.

use super::Body;
use crate::programs::symbols::{Passed, Signature};
use std::fmt::Write;

type Statement<'a> = fn(&mut Body<'a>);

impl<'a> Body<'a> {
    /// With their weights.
    const STATEMENTS: [(usize, Statement<'a>); 16] = [
        (10, Self::call),
        (6, Self::store),
        (5, Self::load),
        (4, Self::around_something),
        (2, Self::interfere),
        (2, Self::publish),
        (4, Self::local),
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

    pub(super) fn statement(&mut self) {
        let all = Self::STATEMENTS.iter().flat_map(|&(weight, statement)| std::iter::repeat_n(statement, weight));
        self.dice.any(all).expect("there are statements")(self);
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

    /// Stores through an older pointer and the newest, and loads from the older.
    fn interfere(&mut self) {
        let newest = self.values.iter().rfind(|(ty, _)| *ty == "ptr").map(|(_, name)| name.clone());
        let newest = newest.unwrap_or_else(|| self.pointer());
        let mut others = self.values.iter().filter(|(ty, name)| *ty == "ptr" && *name != newest).map(|(_, name)| name);
        let older = others.clone().rfind(|name| name.starts_with("%slot")).or(others.next_back()).cloned();
        let older = older.unwrap_or_else(|| self.symbols.variable(self.dice));
        let ty = if matches!(self.result, "void" | "ptr") { "i8" } else { self.result };
        self.line(&format!("store {ty} 1, ptr {older}, align 1\nstore {ty} 2, ptr {newest}, align 1"));
        self.compute(ty, &format!("load {ty}, ptr {older}, align 1"));
    }

    /// Puts a pointer into a global, for a while or by way of a slot.
    fn publish(&mut self) {
        let pointer = self.pointer();
        self.symbols.declare("@shared = global ptr null, align 8");
        if self.dice.one_in(2) {
            let slot = self.slot();
            self.line(&format!("store ptr {pointer}, ptr {slot}, align 8"));
            return self.copy("memcpy.p0.p0", "@shared", &format!("ptr {slot}"), "i64 8, i1 false");
        }
        self.line(&format!("store ptr {pointer}, ptr @shared, align 8"));
        self.scope(|body| {
            body.values.retain(|(_, name)| *name != pointer);
            body.call();
        });
        self.line("store ptr null, ptr @shared, align 8");
    }

    /// Sometimes does something with a value that has just come from unknown code.
    fn follow_up(&mut self, ty: &str) {
        match (ty, self.dice.below(8)) {
            ("void", _) | (_, 0..=3) => {}
            ("ptr", 4) => self.store(),
            ("ptr", 5) => self.load(),
            ("ptr", 6) => self.interfere(),
            ("ptr", _) => {
                let pointer = self.pointer();
                self.load_from("ptr", &pointer);
                self.interfere();
            }
            _ => self.arithmetic(),
        }
    }

    fn slot(&mut self) -> String {
        let name = self.name("%slot");
        writeln!(self.allocas, "{name} = alloca i64, align 8").expect("a string takes any text");
        name
    }

    fn local(&mut self) {
        let name = self.slot();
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
        self.dice.pick(&[Self::call, Self::call, Self::invoke, Self::transfer, Self::statement])(self);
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
        self.follow_up("ptr");
    }

    fn release(&mut self) {
        let (heap, pointer) = (self.symbols.heap(self.dice), self.pointer());
        self.dice.pick(&[Self::call, Self::load])(self);
        self.line(&format!("call void @{}(ptr {pointer})", heap.release));
    }

    fn transfer(&mut self) {
        let (from, volatile, length) = (self.pointer(), self.dice.one_in(12), self.dice.pick(&[4, 8, 8]));
        let to = if volatile && self.dice.one_in(4) { "null".to_owned() } else { self.pointer() };
        let (name, from) = match self.dice.below(4) {
            0 => ("memset.p0", format!("i8 {}", self.value("i8"))),
            1 => ("memmove.p0.p0", format!("ptr {from}")),
            _ => ("memcpy.p0.p0", format!("ptr {from}")),
        };
        self.copy(name, &to, &from, &format!("i64 {length}, i1 {volatile}"));
    }

    /// `from` and the rest of the arguments come with their types.
    fn copy(&mut self, intrinsic: &str, to: &str, from: &str, rest: &str) {
        let ty = from.split(' ').next().unwrap_or_default();
        self.symbols.declare(&format!("declare void @llvm.{intrinsic}.i64(ptr, {ty}, i64, i1)"));
        self.line(&format!("call void @llvm.{intrinsic}.i64(ptr {to}, {from}, {rest})"));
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
        self.follow_up(signature.result.ty);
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
                body.follow_up("ptr");
            }
            if body.dice.one_in(2) {
                body.statement();
            }
            if clause == "cleanup" { body.line(&format!("resume {{ ptr, i32 }} {exception}")) } else { body.leave() }
        });
        self.line(&format!("{next}:"));
    }
}
