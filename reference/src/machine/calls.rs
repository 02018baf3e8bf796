//! Finding what a call runs.

use super::{Allocator, Exit, Machine, Role};
use crate::context::Context;
use crate::library;
use crate::memory::Storage;
use crate::outcome::Label;
use crate::promises::{Abi, Contract};
use crate::value::{Scalar, Step, Stop, Value, cannot_say_if, undefined_if};
use gepard_ir::{AttributeKind, Call, Function, Global, Inst};

const MAX_DEPTH: usize = 24;

impl<'a> Machine<'a> {
    /// The object that is called, and its global if the module has one.
    fn resolve(&self, pointer: Scalar) -> Step<(usize, Option<&'a Global>)> {
        undefined_if(pointer.demand("a call of undef or poison")? == 0, "a call of null")?;
        cannot_say_if(self.frames.len() > MAX_DEPTH, "deep recursion")?;
        match pointer.origin.object.map(|index| (index, &self.objects[index])) {
            Some((index, object)) if object.base == pointer.bits => match object.storage {
                Storage::Code(id) => Ok((index, id.map(|id| &self.module.globals[id]))),
                _ => Err(Stop::CannotSay("a call of data")),
            },
            _ => Err(Stop::CannotSay("a call of a number")),
        }
    }

    pub(crate) fn call_entry(&mut self, arguments: Vec<Value>) -> Step<Exit> {
        let source = self.source();
        cannot_say_if(library::may_have(&self.module.globals[self.program.entry].name), "a library function")?;
        let expected = Abi::of(self.module, &Contract::of_definition(self.program.function))?;
        let given = Abi::of(source.module, &Contract::of_definition(source.function))?;
        given.must_suit(&expected)?;
        let entry = self.global(self.program.entry)?;
        self.call_from_outside(entry, arguments)
    }

    pub(super) fn call_from_outside(&mut self, function: Scalar, arguments: Vec<Value>) -> Step<Exit> {
        let (callee, global) = self.resolve(function)?;
        let function = global.and_then(Global::function).filter(|it| !it.is_declaration());
        let function = function.ok_or(Stop::CannotSay("a constructor without a body"))?;
        cannot_say_if(function.params.len() != arguments.len(), "a constructor with parameters")?;
        let contract = Contract::of_definition(function);
        self.under(&contract, callee, arguments, |machine, arguments| machine.run_body(function, arguments))
    }

    pub(super) fn call(&mut self, inst: &'a Inst, call: &'a Call, mut operands: Vec<Value>) -> Step<Exit> {
        let bundled = operands.split_off(1 + call.args.len());
        let (callee, global) = self.resolve(operands.remove(0).scalar()?)?;
        // LLVM ignores the attributes that the declaration of an intrinsic spells.
        let function = global.filter(|it| !it.is_reserved()).and_then(Global::function);
        let contract = Contract::of_call(self.module, call, function)?;
        if let Some(global) = global.filter(|it| it.is_reserved()) {
            self.assume_bundles(global, call, &bundled)?;
            return self.under(&contract, callee, operands, |machine, arguments| {
                machine.intrinsic(global, inst, &arguments).map(Exit::Returned)
            });
        }
        if !call.bundles.is_empty() {
            let is_free = function.is_some_and(|it| it.is_declaration()) && contract.function.iter().next().is_none();
            cannot_say_if(!is_free, "a bundle on a call that may be dropped")?;
            self.emit(Label::Shown, &bundled.iter().map(Value::scalar).collect::<Step<Vec<_>>>()?)?;
        }
        let abi = Abi::of(self.module, &contract)?;
        if let Some(function) = function {
            self.check_declared_abi(call, function, &abi)?;
        }
        if let Some(function) = function.filter(|it| !it.is_declaration()) {
            return self.under(&contract, callee, operands, |machine, arguments| machine.run_body(function, arguments));
        }
        let script = match global {
            Some(global) => self.context.scripts.iter().position(|script| script.name == global.name),
            None => Some(Context::INDIRECT),
        };
        if let Some(allocator) = self.allocator(global, &contract)? {
            return self.under(&contract, callee, operands, |machine, arguments| {
                machine.run_allocator(&allocator, &arguments).map(Exit::Returned)
            });
        }
        if global.is_some_and(|it| it.name == "__errno_location") {
            let errno = self.pointer_to(Context::ERRNO);
            return self.under(&contract, callee, operands, |_, _| Ok(Exit::Returned(errno.into())));
        }
        if let Some(Global { name, .. }) = global.filter(|it| library::may_have(&it.name)) {
            cannot_say_if(contract.function.has(AttributeKind::NoBuiltin), "a replaced library function")?;
            return self.under(&contract, callee, operands, |machine, arguments| {
                machine.library_call(name, inst, &arguments).map(Exit::Returned)
            });
        }
        let script = script.ok_or(Stop::CannotSay("a function that the source does not declare"))?;
        self.check_scripted_abi(script, abi)?;
        self.under(&contract, callee, operands, |machine, arguments| machine.perform(script, &arguments, Some(inst.ty)))
    }

    /// What the function does is the source's to say.
    fn allocator(&self, global: Option<&'a Global>, contract: &Contract) -> Step<Option<Allocator<'a>>> {
        cannot_say_if(contract.function.at_call().has(AttributeKind::AllocKind), "allockind on a call")?;
        let Some(global) = global else { return Ok(None) };
        let claimed = Allocator::of(global)?;
        let actual = crate::link::named(self.source().module, &global.name).map_or(Ok(claimed), Allocator::of)?;
        cannot_say_if(claimed.is_some() && claimed != actual, "an allocator that changes")?;
        cannot_say_if(actual.is_some() && contract.function.has(AttributeKind::NoBuiltin), "a replaced allocator")?;
        Ok(actual)
    }

    fn check_declared_abi(&self, call: &Call, function: &Function, abi: &Abi) -> Step {
        let declared = Abi::of(self.module, &Contract::of_definition(function))?;
        if !function.is_declaration() {
            cannot_say_if(function.variadic, "a variadic definition")?;
            abi.must_suit(&declared)?;
        }
        if self.is_source() {
            let spelt = Abi::of(self.module, &Contract::of_call(self.module, call, None)?)?;
            cannot_say_if(!spelt.repeats(&declared), "a call that differs from the declaration")?;
        }
        Ok(())
    }

    /// The source's first call shows how the function is defined.
    fn check_scripted_abi(&mut self, script: usize, abi: Abi) -> Step {
        let Role::Target { abis, .. } = self.role else {
            let first = self.abis[script].get_or_insert_with(|| abi.clone());
            return cannot_say_if(*first != abi, "calls that differ in their ABI");
        };
        let defined = abis[script].as_ref().ok_or(Stop::CannotSay("a function that the source does not call"))?;
        abi.must_suit(defined)
    }
}
