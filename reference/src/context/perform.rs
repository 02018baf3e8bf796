//! Running the context. Its accesses pass the same checks as the module's.

use super::{Action, Again, BUFFER_SIZE, Context, Datum, Line, LineId, Place};
use crate::dice::scramble;
use crate::machine::{Exception, Exit, Machine, Manner, Role, float_kind, nearest};
use crate::memory::{Byte, Object, Part, SLOT, Storage};
use crate::outcome::Label;
use crate::value::{Kind, Origin, Scalar, Step, Stop, Value, undefined_if};
use gepard_ir::{AttributeKind, ModRef, TypeId};

/// The context's state in memory that the module cannot access.
#[derive(Default)]
pub struct Hidden {
    ticks: u64,
    kept: Option<Scalar>,
    is_calling_back: bool,
}

/// The state of one run of a script.
#[derive(Default)]
struct Visit<'v> {
    script: usize,
    arguments: &'v [Value],
    result: Option<TypeId>,
    seen: Vec<Scalar>,
    printed: usize,
    fresh: Option<Scalar>,
}

fn is_number(scalar: &Scalar) -> bool {
    !matches!(scalar.kind, Kind::Pointer | Kind::Raw(Part::Pointer(_)))
}

impl Visit<'_> {
    fn leaves(&self) -> impl Iterator<Item = Scalar> {
        self.arguments.iter().flat_map(Value::leaves)
    }

    fn digest(&self, kind: Kind) -> Scalar {
        let bits = self.seen.iter().fold(self.script as u64, |hash, it| scramble(hash ^ it.bits).wrapping_add(1));
        let loans = self.seen.iter().fold(0, |loans, it| loans | it.origin.loans);
        let undef = if self.seen.iter().any(|it| it.undef != 0) { u64::MAX } else { 0 };
        Scalar { origin: Origin { object: None, loans }, ..Scalar::new(kind, bits) }
            .blurred(undef)
            .poisoned_if(self.seen.iter().any(|it| it.poison))
    }
}

impl Machine<'_> {
    /// The whole life of the program.
    pub(crate) fn live(&mut self) -> Step {
        self.lay_out_buffers()?;
        self.lay_out_globals()?;
        self.run_listed("llvm.global_ctors")?;
        self.perform(Context::BEFORE, &[], None)?;
        self.call_and_inspect()?;
        if self.context.again == Again::InAnotherThread {
            self.start_thread()?;
        }
        if self.context.again != Again::Never {
            self.call_and_inspect()?;
        }
        self.run_listed("llvm.global_dtors")
    }

    /// The buffers are the first objects, and the context's function is the next.
    fn lay_out_buffers(&mut self) -> Step {
        let buffers = &self.context.buffers;
        let base = |index: usize| SLOT * (index as u64 + 1);
        for (index, buffer) in buffers.iter().enumerate() {
            self.objects.push(Object::new(buffer.storage.clone(), base(index) + buffer.align, []));
        }
        for (index, buffer) in buffers.iter().enumerate() {
            let mut bytes = Vec::with_capacity(BUFFER_SIZE as usize);
            for word in &buffer.words {
                let length = if index == Context::ERRNO { 4 } else { 8 };
                bytes.extend(Byte::split(self.stored_datum(word, length, &Visit::default())?));
            }
            self.objects[index] = Object::new(buffer.storage.clone(), self.objects[index].base, bytes);
        }
        self.objects.push(Object::new(Storage::Code(None), base(buffers.len()), []));
        Ok(())
    }

    fn call_under_test(&mut self) -> Step<Exit> {
        let params = self.program.function.params.iter().zip(&self.context.arguments);
        let arguments = params.map(|(param, datum)| self.value_of(datum, param.ty, &Visit::default()));
        let arguments = arguments.collect::<Step<_>>()?;
        self.call_entry(arguments)
    }

    fn call_and_inspect(&mut self) -> Step {
        let result = match self.call_under_test()? {
            Exit::Returned(value) => {
                self.emit(Label::Returned, &[])?;
                value
            }
            Exit::Unwound(exception) => {
                let class = exception.class.unwrap_or_default();
                let class = class.bytes().map(|it| Scalar::new(Kind::BYTE, it.into()));
                self.emit(Label::Unwound, &class.collect::<Vec<_>>())?;
                exception.object.into()
            }
        };
        self.perform(Context::AFTER, &[result], None).map(drop)
    }

    pub(crate) fn perform(&mut self, script: usize, arguments: &[Value], result: Option<TypeId>) -> Step<Exit> {
        let mut visit = Visit { script, arguments, result, ..Visit::default() };
        visit.leaves().try_for_each(|argument| self.hand_out(argument))?;
        let depth = self.frames.len();
        self.changes += 1;
        for (index, line) in self.context.scripts[script].lines.iter().enumerate() {
            let id = LineId { script, line: index };
            match self.perform_line(id, line, &mut visit) {
                Ok(None) => {}
                Ok(Some(exit)) => return Ok(exit),
                Err(stop) if stop == Stop::Hangs || !matches!(self.role, Role::Fitting) => return Err(stop),
                // The run will be repeated. It goes on only to find more to refuse.
                Err(_) => {
                    self.refused.push(id);
                    self.abandon_frames_from(depth);
                }
            }
        }
        self.give(&Datum::Number(0), &visit)
    }

    fn perform_line(&mut self, id: LineId, line: &Line, visit: &mut Visit) -> Step<Option<Exit>> {
        if let Some(tick) = line.at_tick {
            self.touch_inaccessible(ModRef::READ)?;
            if tick != self.hidden.ticks {
                return Ok(None);
            }
        }
        self.performed.push(id);
        match &line.action {
            Action::Return(datum) => self.give(datum, visit).map(Some),
            Action::Throw { class, object } => {
                self.may_unwind()?;
                if !matches!(object, Place::Null) {
                    // The runtime is handed the object.
                    self.touch_inaccessible(ModRef::WRITE)?;
                }
                let object = self.locate(object, visit)?;
                self.let_escape(object, None)?;
                Ok(Some(Exit::Unwound(Exception { class: class.clone(), object })))
            }
            Action::Hang => Err(self.hang()),
            action => self.act(action, visit).map(|()| None),
        }
    }

    fn act(&mut self, action: &Action, visit: &mut Visit) -> Step {
        match action {
            Action::SeeNumbers => {
                let numbers: Vec<_> = visit.leaves().filter(is_number).collect();
                visit.seen.extend(numbers);
            }
            Action::SeeAddress(place) => {
                let pointer = self.locate(place, visit)?;
                visit.seen.push(self.address_of(pointer)?);
            }
            Action::SeeTicks => {
                self.touch_inaccessible(ModRef::READ)?;
                visit.seen.push(Scalar::new(Kind::WORD, self.hidden.ticks));
            }
            Action::Read { at, offset, length } => {
                let pointer = self.locate(at, visit)?.plus(*offset);
                for byte in self.read(pointer, *length, Manner::PLAIN)? {
                    let is_address = matches!(byte.part, Part::Pointer(_));
                    visit.seen.push(if is_address { self.address_byte(byte.value)? } else { byte.value });
                }
            }
            Action::Write { at, offset, length, datum } => {
                let pointer = self.locate(at, visit)?.plus(*offset);
                let bytes: Vec<_> = Byte::split(self.stored_datum(datum, *length, visit)?).collect();
                self.write(pointer, &bytes, Manner::PLAIN)?;
            }
            Action::Keep(place) => {
                self.touch_inaccessible(ModRef::WRITE)?;
                let pointer = self.locate(place, visit)?;
                self.let_escape(pointer, None)?;
                self.hidden.kept = Some(pointer);
            }
            Action::Allocate => {
                self.touch_inaccessible(ModRef::all())?;
                let filler = Byte::number(Scalar::new(Kind::BYTE, self.context.seed));
                visit.fresh = Some(self.allocate(Storage::Heap("malloc".to_owned()), BUFFER_SIZE, 16, filler)?);
            }
            Action::Free(place) => {
                let pointer = self.locate(place, visit)?;
                self.free(pointer, None)?;
            }
            Action::Tick => {
                self.touch_inaccessible(ModRef::all())?;
                self.hidden.ticks += 1;
            }
            Action::Output => {
                self.touch_inaccessible(ModRef::all())?;
                self.emit(Label::Output(visit.script), &visit.seen[visit.printed..])?;
                visit.printed = visit.seen.len();
            }
            Action::Synchronize => {
                self.touch_inaccessible(ModRef::all())?;
                self.synchronize()?;
            }
            Action::Recurse => {
                let is_ruled_out = self.frames.last().is_some_and(|frame| self.rules_out_recursion(frame));
                undefined_if(is_ruled_out, "a norecurse function recurses")?;
            }
            Action::CallBack => self.call_back(visit)?,
            Action::Return(_) | Action::Throw { .. } | Action::Hang => unreachable!("these end the script"),
        }
        Ok(())
    }

    fn call_back(&mut self, visit: &mut Visit) -> Step {
        self.touch_inaccessible(ModRef::all())?;
        if self.hidden.is_calling_back {
            return Ok(());
        }
        let is_ruled_out = self.frames.last().is_some_and(|frame| frame.claims.has(AttributeKind::NoCallback));
        undefined_if(is_ruled_out, "a nocallback function calls back")?;
        self.hidden.is_calling_back = true;
        let exit = self.call_under_test();
        self.hidden.is_calling_back = false;
        if let Exit::Returned(value) = exit? {
            visit.seen.extend(value.leaves().into_iter().filter(is_number));
        }
        Ok(())
    }

    fn give(&mut self, datum: &Datum, visit: &Visit) -> Step<Exit> {
        visit.result.map_or(Ok(Value::VOID), |ty| self.value_of(datum, ty, visit)).map(Exit::Returned)
    }

    fn value_of(&mut self, datum: &Datum, ty: TypeId, visit: &Visit) -> Step<Value> {
        if let (Datum::Float(number), Ok(kind), None) =
            (datum, float_kind(self.module, ty), self.module.types.lanes(ty))
        {
            return Ok(nearest(kind, *number));
        }
        let mut earlier = 0;
        Value::build(self.module, ty, &mut |kind, _| {
            // The lanes of one value differ.
            let own = if let Datum::Number(bits) = datum { &Datum::Number(bits.rotate_right(earlier)) } else { datum };
            earlier += 1;
            self.scalar_of(own, kind, visit)
        })
    }

    fn stored_datum(&mut self, datum: &Datum, length: u64, visit: &Visit) -> Step<Scalar> {
        let kind = if matches!(datum, Datum::Pointer(_)) { Kind::Pointer } else { Kind::Int(8 * length as u32) };
        self.scalar_of(datum, kind, visit)
    }

    fn scalar_of(&mut self, datum: &Datum, kind: Kind, visit: &Visit) -> Step<Scalar> {
        Ok(match (datum, kind) {
            (Datum::Poison, _) => Scalar::poison(kind),
            (Datum::Undef(mask), _) => Scalar::new(kind, 0).blurred(*mask),
            (Datum::Argument(index), _) => {
                let argument = visit.arguments.get(*index).and_then(|it| it.scalar().ok());
                argument.filter(|it| it.kind == kind).ok_or(Stop::CannotSay("a missing argument"))?
            }
            (Datum::Pointer(place), Kind::Pointer) => self.locate(place, visit)?,
            (Datum::Float(number), _) => Scalar::new(kind, *number as u64),
            (Datum::Pointer(_), _) => Scalar::new(kind, 1),
            (Datum::Number(_) | Datum::Digest, Kind::Pointer) => Scalar::NULL,
            (Datum::Number(bits), _) => Scalar::new(kind, *bits),
            (Datum::Digest, _) => visit.digest(kind),
        })
    }

    fn locate(&mut self, place: &Place, visit: &Visit) -> Step<Scalar> {
        let pointer = match place {
            Place::Null => Some(Scalar::NULL),
            Place::Argument(index) => {
                let pointers: Vec<_> = visit.leaves().filter(|it| it.kind == Kind::Pointer).collect();
                index.checked_rem(pointers.len()).map(|index| pointers[index])
            }
            Place::Buffer(index, offset) => Some(self.pointer_to(*index).plus(*offset)),
            Place::Global(name) => self.module.find_global(name).map(|id| self.global(id)).transpose()?,
            Place::Function => Some(self.pointer_to(self.context.buffers.len())),
            Place::Kept => {
                self.touch_inaccessible(ModRef::READ)?;
                self.hidden.kept
            }
            Place::Fresh => visit.fresh,
            Place::LoadedFrom(place) => {
                let pointer = self.locate(place, visit)?;
                let bytes = self.read(pointer, 8, Manner::PLAIN)?;
                Some(self.decode(Kind::Pointer, &bytes))
            }
        };
        pointer.ok_or(Stop::CannotSay("a pointer that the context lacks"))
    }
}
