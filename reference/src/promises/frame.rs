//! What attributes do as a call starts and ends.

use super::{Claims, Contract, Frame, Loan, Touch, members};
use crate::machine::{Exit, Machine, Manner, requested_size};
use crate::memory::{Byte, MAX_SIZE, Storage};
use crate::value::{Kind, Scalar, Step, Value, cannot_say_if, size_of, undefined_if};
use gepard_ir::{Attribute, AttributeKind, Captured, MemoryEffects, ModRef, TypeId};
use std::collections::{BTreeMap, BTreeSet};

impl<'a> Machine<'a> {
    /// Runs `body` as a call of `callee`, held to the contract.
    pub(crate) fn under(
        &mut self,
        contract: &Contract<'a>,
        callee: usize,
        arguments: Vec<Value>,
        body: impl FnOnce(&mut Self, Vec<Value>) -> Step<Exit>,
    ) -> Step<Exit> {
        contract.check_known()?;
        let arguments = self.enter(contract, callee, arguments)?;
        match body(self, arguments.clone())? {
            Exit::Returned(result) => self.leave(contract, &arguments, &result).map(Exit::Returned),
            unwound => {
                self.may_unwind()?;
                self.close_frame(&[AttributeKind::DeadOnReturn, AttributeKind::DeadOnUnwind]);
                Ok(unwound)
            }
        }
    }

    fn enter(&mut self, contract: &Contract<'a>, callee: usize, mut arguments: Vec<Value>) -> Step<Vec<Value>> {
        let first_object = self.objects.len();
        for (argument, &(_, claims)) in arguments.iter_mut().zip(&contract.params) {
            if let Some(ty) = claims.ty(AttributeKind::ByVal) {
                *argument = self.copy_by_value(argument.scalar()?, ty, claims)?.into();
            }
        }
        let mut effects = contract.function.effects();
        if contract.function.has(AttributeKind::Speculatable) && self.is_source() {
            effects = MemoryEffects::everywhere(ModRef::empty());
        }
        self.frames.push(Frame {
            claims: contract.function,
            stack: (first_object..self.objects.len()).collect(),
            callee,
            effects,
            is_tail: contract.is_tail,
            has_body: false,
            first_object,
            loans: 0,
            written: BTreeSet::new(),
            pinned: Vec::new(),
            annotated: None,
            history: Vec::new(),
        });
        if let Some(start) = self.frames[..self.frames.len() - 1].iter().position(|frame| frame.callee == callee) {
            let is_ruled_out = self.frames[start..].iter().any(|frame| self.rules_out_recursion(frame));
            undefined_if(is_ruled_out, "a norecurse function recurses")?;
        }
        for (argument, &(_, claims)) in arguments.iter_mut().zip(&contract.params) {
            *argument = self.hold_to_attributes(argument.clone(), claims.iter())?;
            if let Value::Scalar(pointer @ Scalar { kind: Kind::Pointer, .. }) = argument {
                self.lend(pointer, claims)?;
            }
        }
        for (argument, &(_, claims)) in arguments.iter().zip(&contract.params) {
            self.prove_writable(argument, claims)?;
        }
        Ok(arguments)
    }

    fn copy_by_value(&mut self, original: Scalar, ty: TypeId, claims: Claims) -> Step<Scalar> {
        let size = size_of(self.module, ty)?;
        let stated = claims.greatest(AttributeKind::Align);
        let align = stated.unwrap_or_else(|| self.module.layout.preferred_align(&self.module.types, ty));
        self.doubtful_if(!self.is_aligned(original, align), "a misaligned byval argument")?;
        if self.is_source() {
            self.hold_to_attributes(original.into(), claims.iter())?;
        }
        let bytes = self.read(original, size, Manner::PLAIN)?;
        let copy = self.allocate(Storage::Copy, size, align, Byte::undef())?;
        let cells = &mut self.objects.last_mut().expect("it was just made").cells;
        cells.iter_mut().zip(bytes).for_each(|(cell, byte)| cell.byte = byte);
        Ok(copy)
    }

    fn lend(&mut self, pointer: &mut Scalar, claims: Claims<'a>) -> Step {
        let frame = self.frames.last().expect("a frame was just made");
        let is_free = claims.iter().next().is_none() && frame.effects == MemoryEffects::everywhere(ModRef::all());
        // Even of null, the source may not capture more than it says.
        let object = pointer.origin.object;
        if is_free || object.is_none() && !self.is_source() {
            return Ok(());
        }
        let ([_, may_capture], first_object) = (claims.captures(), frame.first_object);
        let uses = BTreeMap::new();
        let bit = self.add_loan(Loan {
            claims,
            object,
            address: pointer.bits,
            first_object,
            is_active: true,
            may_capture,
            uses,
        })?;
        pointer.origin.loans |= bit;
        self.frames.last_mut().expect("a frame was just made").loans |= bit;
        Ok(())
    }

    fn add_loan(&mut self, loan: Loan<'a>) -> Step<u128> {
        cannot_say_if(self.loans.len() == u128::BITS as usize, "too many loans")?;
        self.loans.push(loan);
        Ok(1 << (self.loans.len() - 1))
    }

    /// `writable` stores back the dereferenceable bytes. With `sret`, stores may be assumed not to trap.
    fn prove_writable(&mut self, argument: &Value, claims: Claims) -> Step {
        let returned = claims.ty(AttributeKind::SRet);
        if !(claims.has(AttributeKind::Writable) || returned.is_some() && self.is_source()) {
            return Ok(());
        }
        let pointer = argument.scalar()?;
        let or_null = claims.greatest(AttributeKind::DereferenceableOrNull).filter(|_| !pointer.is_null());
        let returned = returned.map(|ty| size_of(self.module, ty)).transpose()?;
        match claims.greatest(AttributeKind::Dereferenceable).max(or_null).max(returned) {
            Some(length) => self.claim_bytes(pointer, length, Touch::Rewrite),
            None => Ok(()),
        }
    }

    fn leave(&mut self, contract: &Contract<'a>, arguments: &[Value], result: &Value) -> Step<Value> {
        let (function, (_, claims)) = (contract.function, contract.result);
        undefined_if(function.has(AttributeKind::NoReturn), "a noreturn function returns")?;
        let creates_undef = !result.is_well_defined() && arguments.iter().all(Value::is_well_defined);
        undefined_if(
            creates_undef && function.has(AttributeKind::NoCreateUndefOrPoison),
            "undef or poison is created",
        )?;
        for (argument, (_, claims)) in arguments.iter().zip(&contract.params) {
            if claims.has(AttributeKind::Returned) {
                self.check_returned(argument.scalar()?, result.scalar()?)?;
            }
        }
        self.finish_initializing()?;
        let frame = self.close_frame(&[AttributeKind::DeadOnReturn]);
        let result = result.try_map(&mut |leaf| self.hand_back(leaf, frame.loans))?;
        if claims.has(AttributeKind::NoAlias) {
            self.check_fresh(result.scalar()?, frame.first_object)?;
        }
        for attribute in function.iter() {
            if let Attribute::AllocSize(size, count) = *attribute
                && let Ok(pointer @ Scalar { kind: Kind::Pointer, .. }) = result.scalar()
                && !pointer.is_null()
                && (self.is_source() || pointer.is_well_defined())
            {
                self.reach(pointer, requested_size(arguments, size, count)?, Touch::Read)?;
            }
        }
        self.hold_to_attributes(result, claims.iter())
    }

    fn check_returned(&self, argument: Scalar, result: Scalar) -> Step {
        self.doubtful_if(argument != result || argument.undef != 0, "a result that may not be the argument")?;
        let differs = argument.is_well_defined() && result.is_well_defined() && argument.bits != result.bits;
        undefined_if(differs, "the result is not the `returned` argument")
    }

    fn check_fresh(&self, result: Scalar, first_object: usize) -> Step {
        let Some(index) = result.origin.object else {
            return self.doubtful_if(!result.is_null(), "a noalias result that may be anything");
        };
        let object = &self.objects[index];
        let is_old = index < first_object;
        self.doubtful_if(is_old || object.has_escaped, "a noalias result that others can reach")?;
        let is_accessible = object.is_alive && object.is_writable() && object.contains(result.bits, 1);
        undefined_if(is_old && is_accessible, "a noalias result is an older object")
    }

    /// A returned pointer keeps what `captures` allows to the result.
    fn hand_back(&mut self, mut leaf: Scalar, loans: u128) -> Step<Scalar> {
        for index in members(leaf.origin.loans & loans).filter(|_| leaf.kind == Kind::Pointer).collect::<Vec<_>>() {
            let loan = &self.loans[index];
            let [by_result, otherwise] = loan.claims.captures();
            let may_capture = if self.is_source() { by_result } else { by_result | otherwise };
            self.doubtful_if(!may_capture.contains(Captured::ADDRESS), "a result that captures")?;
            leaf.origin.loans &= !(1 << index);
            if may_capture != Captured::all() {
                leaf.origin.loans |= self.add_loan(Loan { may_capture, uses: BTreeMap::new(), ..*loan })?;
            }
        }
        Ok(leaf)
    }

    /// What `initializes` names and the function has not written becomes undef.
    fn finish_initializing(&mut self) -> Step {
        for index in members(self.frames.last().expect("a call ends in its frame").loans) {
            let Loan { claims, object, address, .. } = self.loans[index];
            for range in claims.initialized() {
                cannot_say_if(range.end.abs_diff(range.start) > MAX_SIZE, "a long range")?;
                for address in range.map(|offset| address.wrapping_add_signed(offset)) {
                    if self.loans[index].uses.get(&address).is_some_and(|uses| uses.is_initialized) {
                        continue;
                    }
                    // LLVM counts on a real write.
                    self.doubtful_if(true, "bytes that are left uninitialized")?;
                    if let Some(object) = object.filter(|&it| self.objects[it].contains(address, 1)) {
                        self.objects[object].cell(address).byte = Byte::undef();
                    }
                }
            }
        }
        Ok(())
    }

    /// Ends the innermost call. What it wrote through an argument with one of these attributes becomes poison.
    fn close_frame(&mut self, deadly: &[AttributeKind]) -> Frame<'a> {
        let frame = self.frames.pop().expect("a call ends in its frame");
        frame.stack.iter().for_each(|&object| self.objects[object].is_alive = false);
        for index in members(frame.loans) {
            let loan = &mut self.loans[index];
            loan.is_active = false;
            if let Some(object) = loan.object.filter(|_| deadly.iter().any(|&kind| loan.claims.has(kind))) {
                let object = &mut self.objects[object];
                for (&address, _) in loan.uses.iter().filter(|(_, uses)| uses.is_written) {
                    object.cell(address).byte = Byte::poison();
                }
            }
        }
        frame
    }

    pub(crate) fn abandon_frames_from(&mut self, depth: usize) {
        while self.frames.len() > depth {
            self.close_frame(&[]);
        }
    }
}
