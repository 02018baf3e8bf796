//! Other code that keeps a pointer to an internal variable whenever it is given one, and uses it.
//!
//! It compares each pointer with the variable's address, and once it has used such a pointer, it names the variable. Real
//! code could do neither, but it could keep the same pointers. So the runs are the same, and the formulas much smaller.

use crate::check::editor::Editor;
use crate::check::modules::{Modules, Roots};
use crate::world::{Pair, is_local};
use gepard_ir::{
    ApInt, BinaryOp, ConstKind, Flags, Global, GlobalId, GlobalKind, IntPredicate, Module, Op, Type, TypeId, Value,
    Variable,
};

/// How many exported pointers are looked at.
const MAX_HOLDERS: usize = 4;

#[derive(Clone)]
pub struct Watch {
    variable: GlobalId,
    size: u64,
    is_writable: bool,
    /// The exported variables that may hold its address.
    holders: Vec<GlobalId>,
    /// A bit that is set once it has a pointer.
    has_pointer: GlobalId,
    /// What it accesses when it has nothing better.
    spare: GlobalId,
    /// Where it keeps the pointer, which a promise not to capture forbids.
    kept: GlobalId,
    pointer: TypeId,
}

impl Watch {
    pub fn looks_in(module: &Module, global: &Global) -> bool {
        !is_local(global.linkage) && global.variable().is_some_and(|it| module.types[it.ty] == Type::Ptr(0))
    }

    pub fn new(modules: &Modules, roots: Roots, side: usize, module: &mut Module) -> Option<Self> {
        let source = modules.modules[0];
        let watched = source.globals[roots[0]].variable().filter(|_| source.globals[roots[0]].address_space == 0)?;
        let size = source.layout.alloc_size(&source.types, watched.ty)?;
        let holders = source.order.iter().map(|&id| &source.globals[id]).filter(|it| Self::looks_in(source, it));
        let holders =
            holders.filter_map(|global| Some(modules.find(side, &global.name)?.id)).take(MAX_HOLDERS).collect();
        let (bit, pointer) = (module.types.int(1), module.types.ptr(0));
        let has_pointer = Editor::variable(module, "it has a pointer", bit, ConstKind::Int(ApInt::zero(1)));
        let [spare, kept] =
            ["a spare place", "the kept pointer"].map(|name| Editor::variable(module, name, pointer, ConstKind::Zero));
        Some(Self {
            variable: roots[side],
            size,
            is_writable: !watched.constant,
            holders,
            has_pointer,
            spare,
            kept,
            pointer,
        })
    }

    fn has_pointer(&self, editor: &mut Editor) -> Value {
        let (bit, flag) = (editor.module.types.int(1), editor.address(self.has_pointer));
        editor.load(bit, flag)
    }

    fn or_spare(&self, editor: &mut Editor, condition: Value, pointer: Value) -> Value {
        let spare = editor.address(self.spare);
        editor.select(condition, pointer, spare)
    }

    /// Reads a byte, and if the variable is no constant, writes what `change` makes of it.
    fn touch(&self, editor: &mut Editor, place: Value, change: impl FnOnce(&mut Editor, Value) -> Value) {
        let byte = editor.module.types.int(8);
        let old = editor.load(byte, place);
        let new = change(editor, old);
        if self.is_writable {
            editor.store(new, place);
        }
    }

    fn keep(&self, editor: &mut Editor, pointer: Value) {
        let (bit, start) = (editor.module.types.int(1), editor.address(self.variable));
        let bounds = [(IntPredicate::Uge, start), (IntPredicate::Ult, editor.offset(start, self.size as i64))];
        let tests =
            bounds.map(|(predicate, bound)| editor.emit(Op::ICmp(predicate, Flags::empty()), bit, [pointer, bound]));
        let is_within = editor.emit(Op::Binary(BinaryOp::And, Flags::empty()), bit, tests);
        // It is UB unless the pointer has the right to that.
        let place = self.or_spare(editor, is_within, pointer);
        self.touch(editor, place, |_, byte| byte);
        let (kept, flag, had) = (editor.address(self.kept), editor.address(self.has_pointer), self.has_pointer(editor));
        editor.store(place, kept);
        let has = editor.emit(Op::Binary(BinaryOp::Or, Flags::empty()), bit, [had, is_within]);
        editor.store(has, flag);
    }

    /// Looks for the address in these values, perhaps in what they point to, and in the exported pointers.
    pub fn search(&self, editor: &mut Editor, values: &[Value]) {
        let mut places: Vec<Value> = self.holders.iter().map(|&holder| editor.address(holder)).collect();
        for &pointer in values {
            if editor.type_of(pointer) == self.pointer {
                self.keep(editor, pointer);
                let bit = editor.module.types.int(1);
                let looks_inside = editor.ask(bit, None);
                places.push(self.or_spare(editor, looks_inside, pointer));
            }
        }
        for place in places {
            let held = editor.load(self.pointer, place);
            self.keep(editor, held);
        }
    }

    /// Searches, and then reads any one byte of the variable and perhaps changes it.
    pub fn visit(&self, editor: &mut Editor, values: &[Value]) {
        self.search(editor, values);
        let (byte, word, start) =
            (editor.module.types.int(8), editor.module.types.int(16), editor.address(self.variable));
        let distance = if self.size > 1 { editor.ask(word, None) } else { editor.number(16, 0) };
        let place = editor.emit(
            Op::Gep { source: byte, flags: Flags::empty(), in_range: None },
            self.pointer,
            [start, distance],
        );
        let has_pointer = self.has_pointer(editor);
        let place = self.or_spare(editor, has_pointer, place);
        self.touch(editor, place, |editor, old| editor.ask(byte, Some(old)));
    }

    /// Perhaps passes the pointer back.
    pub fn offer(&self, editor: &mut Editor, args: &mut [Value]) {
        for arg in args {
            if editor.type_of(*arg) == self.pointer {
                let (bit, start, has_pointer) =
                    (editor.module.types.int(1), editor.address(self.variable), self.has_pointer(editor));
                let (wants_to, best) = (editor.ask(bit, None), editor.select(has_pointer, start, *arg));
                *arg = editor.select(wants_to, best, *arg);
            }
        }
    }
}

/// If the target aligns the variable less than the source states, places it so. Both sides share the address of an
/// object, so it becomes a part of a larger one.
pub fn lower_alignment(modules: &Modules, roots: Roots, side: usize, module: &mut Module) {
    let shift = Pair::alignment(modules.modules[1], roots[1]);
    let Some(align) = modules.modules[0].globals[roots[0]].align.filter(|&align| shift < align) else { return };
    let global = module.globals[roots[side]].clone();
    let Some(&Variable { ty, initializer: Some(contents), constant, .. }) = global.variable() else { return };
    let (byte, word, pointer) = (module.types.int(8), module.types.int(64), module.types.ptr(global.address_space));
    let gap = module.types.intern(Type::Array { element: byte, len: shift });
    let mut members = vec![contents, module.consts.intern(gap, ConstKind::Zero)];
    members.rotate_left(side);
    let fields = members.iter().map(|&member| module.consts[member].ty).collect();
    let whole = module.types.intern(Type::Struct { name: None, fields, packed: true });
    let initializer = Some(module.consts.intern(whole, ConstKind::Aggregate(members)));
    let kind = GlobalKind::Variable(Variable { ty: whole, constant, initializer, externally_initialized: false });
    let name = format!("{} with padding", global.name);
    let whole = module.add_global(Global {
        linkage: global.linkage,
        address_space: global.address_space,
        align: Some(align),
        ..Global::new(name, kind)
    });
    let offset = ConstKind::Int(ApInt::new(64, u128::from(shift) * side as u128));
    let operands = vec![module.consts.intern(pointer, ConstKind::Global(whole)), module.consts.intern(word, offset)];
    let place = ConstKind::Expr { op: Op::Gep { source: byte, flags: Flags::empty(), in_range: None }, operands };
    let alias = GlobalKind::Alias { ty, target: module.consts.intern(pointer, place) };
    module.globals[roots[side]] =
        Global { linkage: global.linkage, address_space: global.address_space, ..Global::new(global.name, alias) };
}
