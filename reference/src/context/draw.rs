//! Drawing a context, with little regard for what the source allows.

use super::{Action, Again, BUFFER_SIZE, Buffer, Context, Datum, Line, Place, Script};
use crate::machine::Allocator;
use crate::memory::{MAX_SIZE, Storage};
use crate::value::size_of;
use crate::{Dice, Program, link};
use gepard_ir::{Attribute, AttributeKind, ConstKind, Function, Op, Type, TypeId, Value};

struct Drawer<'a> {
    source: Program<'a>,
    dice: &'a mut Dice,
    /// The variables that other modules can name, with their sizes.
    variables: Vec<(&'a str, u64)>,
    /// The constants of the source's instructions.
    numbers: Vec<u64>,
    /// What its landing pads catch.
    classes: Vec<&'a str>,
    families: Vec<String>,
    calls_indirectly: bool,
    singles_out_errno: bool,
}

impl Context {
    pub(crate) fn draw(source: Program, dice: &mut Dice) -> Self {
        let mut drawer = Drawer::new(source, dice);
        let script = |name: &str, lines| Script { name: name.to_owned(), lines };
        let mut scripts = vec![script("before the call", drawer.before()), script("after the call", drawer.after())];
        scripts.push(script("a function pointer", if drawer.calls_indirectly { drawer.callee(None) } else { vec![] }));
        for (id, function) in source.module.functions() {
            let global = &source.module.globals[id];
            if function.is_declaration() && !global.is_reserved() {
                scripts.push(script(&global.name, drawer.callee(Some(function))));
            }
        }
        let buffers = (0..=Self::ERRNO).map(|index| drawer.buffer(index)).collect();
        let arguments = source.function.params.iter().map(|param| drawer.argument(param.ty)).collect();
        let again = match dice.below(8) {
            0 => Again::InTheSameThread,
            1 => Again::InAnotherThread,
            _ => Again::Never,
        };
        let failing = if dice.one_in(6) { dice.pick(&[1, 2, u32::MAX]) } else { 0 };
        Self { seed: dice.bits(), buffers, arguments, again, failing, scripts }
    }
}

fn always(action: Action) -> Line {
    Line { at_tick: None, action }
}

impl<'a> Drawer<'a> {
    fn new(source: Program<'a>, dice: &'a mut Dice) -> Self {
        let module = source.module;
        let globals = || module.order.iter().map(|&id| &module.globals[id]);
        let variables = globals()
            .filter(|global| link::is_exported(global) || !global.is_defined())
            .filter_map(|global| Some((global.name.as_str(), size_of(module, global.variable()?.ty).ok()?)))
            .collect();
        let mut families: Vec<_> =
            globals().filter_map(|it| Some(Allocator::of(it).ok()??.family.to_owned())).collect();
        families.push("malloc".to_owned());
        let (mut numbers, mut classes, mut calls_indirectly) = (vec![0, 1, u64::MAX], Vec::new(), false);
        for (_, inst) in module.functions().flat_map(|(_, function)| function.instructions()) {
            calls_indirectly |= inst.op.call().is_some() && module.callee(inst).is_none();
            for operand in &inst.operands {
                let &Value::Const(constant) = operand else { continue };
                match (&module.consts[constant].kind, &inst.op) {
                    (ConstKind::Int(number), _) => numbers.extend(number.to_u64()),
                    (&ConstKind::Global(id), Op::LandingPad { .. }) => classes.push(module.globals[id].name.as_str()),
                    _ => {}
                }
            }
        }
        let singles_out_errno = module.functions().any(|(_, function)| {
            let effects = function.attributes.get(AttributeKind::Memory);
            matches!(effects, Some(Attribute::Memory(it)) if it.errno != it.other)
        });
        Self { source, dice, variables, numbers, classes, families, calls_indirectly, singles_out_errno }
    }

    fn buffer_size(&self) -> u64 {
        if self.source.has_arrays { MAX_SIZE } else { BUFFER_SIZE }
    }

    fn number(&mut self) -> Datum {
        if self.source.has_arrays {
            let limit = self.dice.pick(&[4, 20, 80, 140]);
            return Datum::Number(self.dice.below(limit) as u64);
        }
        match self.dice.below(16) {
            0 => Datum::Poison,
            1 => Datum::Undef(self.dice.pick(&[u64::MAX, u64::MAX, 1])),
            2..=7 => Datum::Number(self.dice.bits()),
            8 => Datum::Number((1u64 << self.dice.pick(&[7, 15, 31, 63])) - self.dice.pick(&[0, 1])),
            _ => Datum::Number(self.dice.pick(&self.numbers)),
        }
    }

    /// A pointer that needs no help from the module.
    fn own_place(&mut self) -> Place {
        match self.dice.below(12) {
            0 => Place::Buffer(Context::ERRNO, 0),
            4..=6 if self.singles_out_errno => Place::Buffer(Context::ERRNO, 0),
            1..=3 if !self.variables.is_empty() => Place::Global(self.dice.pick(&self.variables).0.to_owned()),
            _ => Place::Buffer(self.dice.pick(&[0, 0, 1, 2]), self.dice.pick(&[0, 0, 0, 0, 0, 0, 8, 16])),
        }
    }

    fn place(&mut self) -> Place {
        match self.dice.below(12) {
            0..=5 => Place::Argument(self.dice.below(6)),
            6 => Place::Kept,
            7 => Place::LoadedFrom(Box::new(self.place())),
            _ => self.own_place(),
        }
    }

    fn argument(&mut self, ty: TypeId) -> Datum {
        if matches!(self.source.module.types[ty], Type::Float(_)) && !self.dice.one_in(4) {
            let special = self.dice.pick(&[0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN, 0.1]);
            return Datum::Float(self.dice.pick(&[special, special, 1.0, -1.0, 2.0, 3.0, 0.5, -6.0, 8.0]));
        }
        if !matches!(self.source.module.types[ty], Type::Ptr(_)) {
            return self.number();
        }
        match self.dice.below(24) {
            0 => Datum::Poison,
            1 => Datum::Undef(u64::MAX),
            2 => Datum::Pointer(Place::Null),
            3 => Datum::Pointer(Place::Buffer(0, self.dice.pick(&[1, 4, BUFFER_SIZE - 4, BUFFER_SIZE]))),
            4..=11 if self.calls_indirectly => Datum::Pointer(Place::Function),
            _ => Datum::Pointer(self.own_place()),
        }
    }

    fn buffer(&mut self, index: usize) -> Buffer {
        if index == Context::ERRNO {
            return Buffer { storage: Storage::Errno, align: 4, words: vec![Datum::Number(self.dice.bits())] };
        }
        let storage = match self.dice.below(8) {
            0 => Storage::Protected,
            1 => Storage::Static,
            _ => Storage::Heap(self.dice.pick(&self.families)),
        };
        let (count, has_arrays) = (self.buffer_size() / 8, self.source.has_arrays);
        let mut word = || match self.dice.below(4) {
            // Two small numbers of either sign.
            _ if has_arrays => Datum::Number((self.dice.bits() & 0x7f_0000_007f).wrapping_sub(0x20_0000_0020)),
            0 => Datum::Pointer(Place::Buffer(self.dice.below(Context::ERRNO), 0)),
            _ => self.number(),
        };
        let words = (0..count).map(|_| word()).collect();
        Buffer { storage, align: self.dice.pick(&[16, 16, 16, 16, 64, 8, 8, 4, 1]), words }
    }

    fn write(&mut self, at: Place) -> Action {
        let (datum, length) = match self.dice.below(6) {
            0 | 1 => (Datum::Pointer(self.place()), 8),
            2 => (Datum::Digest, self.dice.pick(&[1, 4, 8])),
            _ => (self.number(), self.dice.pick(&[1, 4, 4, 8])),
        };
        Action::Write { at, offset: self.dice.pick(&[0, 0, 0, 0, 4, 8]), length, datum }
    }

    fn before(&mut self) -> Vec<Line> {
        let mut lines = Vec::new();
        for (name, _) in self.variables.clone() {
            if self.dice.one_in(2) {
                lines.push(always(self.write(Place::Global(name.to_owned()))));
            }
        }
        lines
    }

    /// Looks at the result and at all memory, and then uses the pointers that it was left.
    fn after(&mut self) -> Vec<Line> {
        let result = Place::Argument(0);
        let read = |at: &Place, length| Action::Read { at: at.clone(), offset: 0, length };
        let mut actions = vec![Action::SeeNumbers, Action::SeeAddress(result.clone()), Action::SeeTicks];
        let mut left = vec![result.clone(), Place::Kept, Place::LoadedFrom(Box::new(result))];
        let size = self.buffer_size();
        let buffers =
            (0..=Context::ERRNO).map(|it| (Place::Buffer(it, 0), if it == Context::ERRNO { 4 } else { size }));
        let variables = self.variables.iter().map(|&(name, size)| (Place::Global(name.to_owned()), size));
        for (place, size) in buffers.chain(variables) {
            actions.push(read(&place, size));
            if self.dice.one_in(2) {
                left.push(Place::LoadedFrom(Box::new(place)));
            }
        }
        actions.extend(left.iter().map(|place| read(place, self.dice.pick(&[1, 4, 8, 16]))));
        actions.push(Action::Output);
        for place in left {
            match self.dice.below(6) {
                0 | 1 => actions.push(self.write(place)),
                2 => actions.push(Action::Free(place)),
                _ => {}
            }
        }
        actions.into_iter().map(always).collect()
    }

    fn deed(&mut self) -> Action {
        let place = self.place();
        match self.dice.below(22) {
            0..=5 => {
                Action::Read { at: place, offset: self.dice.pick(&[0, 0, 0, 4]), length: self.dice.pick(&[1, 4, 8]) }
            }
            6..=11 => self.write(place),
            12 | 13 => Action::Keep(place),
            14 => Action::SeeAddress(place),
            15 => Action::SeeTicks,
            16 => Action::Free(place),
            17 => Action::Synchronize,
            18 => Action::Recurse,
            19 => Action::CallBack,
            _ => Action::Write { at: Place::Buffer(Context::ERRNO, 0), offset: 0, length: 4, datum: self.number() },
        }
    }

    fn throw(&mut self) -> Action {
        let class = self.dice.any(self.classes.iter().map(Some).chain([None])).flatten().map(|&it| it.to_owned());
        Action::Throw { class, object: if self.dice.one_in(3) { Place::Null } else { self.place() } }
    }

    fn callee(&mut self, declaration: Option<&Function>) -> Vec<Line> {
        let mut lines = vec![always(Action::SeeNumbers)];
        for _ in 0..self.dice.below(7) {
            lines.push(Line { at_tick: self.dice.one_in(5).then(|| self.dice.pick(&[0, 1, 2])), action: self.deed() });
        }
        lines.extend([Action::Output, Action::Tick].map(always));
        let at_tick = self.dice.one_in(2).then(|| self.dice.pick(&[1, 2, 3]));
        match self.dice.below(10) {
            0 => lines.push(Line { at_tick, action: Action::Hang }),
            1 | 2 => lines.push(Line { at_tick, action: self.throw() }),
            _ => {}
        }
        lines.extend(declaration.into_iter().flat_map(|function| self.initializing(function)).map(always));
        lines.extend(self.endings(declaration).into_iter().map(always));
        lines
    }

    /// The writes that `initializes` promises.
    fn initializing(&mut self, function: &Function) -> Vec<Action> {
        let types = &self.source.module.types;
        let mut writes = Vec::new();
        for (index, param) in function.params.iter().filter(|it| matches!(types[it.ty], Type::Ptr(_))).enumerate() {
            let Some(Attribute::Initializes(ranges)) = param.attributes.get(AttributeKind::Initializes) else {
                continue;
            };
            for (start, end) in
                ranges.iter().flat_map(|&(start, end)| (start..end).step_by(8).take(8).map(move |at| (at, end)))
            {
                let (offset, length) = (start as u64, end.abs_diff(start).min(8));
                writes.push(Action::Write { at: Place::Argument(index), offset, length, datum: self.number() });
            }
        }
        writes
    }

    /// Ways to end, of which the first that the source allows is taken.
    fn endings(&mut self, declaration: Option<&Function>) -> Vec<Action> {
        let has = |kind| declaration.is_some_and(|function| function.attributes.has(kind));
        if has(AttributeKind::NoReturn) {
            return vec![Action::Hang, self.throw()];
        }
        let params = declaration.map_or(&[][..], |function| &function.params);
        if let Some(index) = params.iter().position(|param| param.attributes.has(AttributeKind::Returned)) {
            return vec![Action::Return(Datum::Argument(index))];
        }
        let pointer = |place| Action::Return(Datum::Pointer(place));
        match declaration.map(|function| &self.source.module.types[function.ret]) {
            Some(Type::Void) => Vec::new(),
            Some(Type::Ptr(_)) => {
                let mut endings = vec![Action::Allocate, self.write(Place::Fresh), pointer(Place::Fresh)];
                match self.dice.below(12) {
                    0 => endings.insert(0, Action::Return(self.number())),
                    1 | 2 => {}
                    _ => endings.insert(0, pointer(self.place())),
                }
                endings.push(pointer(self.own_place()));
                endings
            }
            _ => {
                let first = if self.dice.one_in(2) { Datum::Digest } else { self.number() };
                vec![Action::Return(first), Action::Return(self.number())]
            }
        }
    }
}
