//! What an editor needs to write new functions and calls.

use super::Editor;
use gepard_ir::{
    ApInt, Attribute, AttributeKind, Attributes, Block, Bundle, Call, ConstKind, Flags, Function, Global, GlobalId,
    GlobalKind, Linkage, MemoryEffects, ModRef, Module, Op, Type, TypeId, Value, Variable,
};

impl Editor<'_> {
    /// Gives a declared function the body that `write` emits, which returns what that does.
    pub fn define(module: &mut Module, id: GlobalId, write: impl FnOnce(&mut Editor) -> Option<Value>) {
        // Otherwise a flag of the module could let another body take its place.
        module.globals[id].symbol.dso_local = true;
        let Some(function) = module.globals[id].function_mut() else { return };
        function.order.push(function.blocks.push(Block::default()));
        Editor::edit(module, id, |editor| {
            let (result, void) = (write(editor), editor.module.types.void());
            editor.emit(Op::Ret, void, result);
        });
    }

    /// A new internal variable.
    pub fn variable(module: &mut Module, name: &str, ty: TypeId, first: ConstKind) -> GlobalId {
        let initializer = Some(module.consts.intern(ty, first));
        let kind = GlobalKind::Variable(Variable { ty, constant: false, initializer, externally_initialized: false });
        module.add_global(Global { linkage: Linkage::Internal, ..Global::new(name, kind) })
    }

    /// The function of this name, which is added if there is none.
    pub fn declare(&mut self, name: &str, function: Function) -> GlobalId {
        let declared = self.module.find_global(name);
        declared.unwrap_or_else(|| self.module.add_global(Global::new(name, GlobalKind::Function(Box::new(function)))))
    }

    pub fn parameters(&self) -> Vec<Value> {
        (0..self.function.params.len() as u32).map(Value::Param).collect()
    }

    pub fn address(&mut self, id: GlobalId) -> Value {
        let ty = self.module.types.ptr(self.module.globals[id].address_space);
        self.constant(ty, ConstKind::Global(id))
    }

    /// Calls a function as it asks to be called. Returns its result, if it has one.
    pub fn call(&mut self, callee: GlobalId, args: &[Value]) -> Option<Value> {
        self.call_with_bundles(callee, args, &[])
    }

    pub fn call_with_bundles(
        &mut self,
        callee: GlobalId,
        args: &[Value],
        bundles: &[(&str, [Value; 2])],
    ) -> Option<Value> {
        let nullary = Function::new(self.module.types.void(), []);
        let function = self.module.globals[callee].function().unwrap_or(&nullary);
        let (ret, params) = (function.ret, function.params.iter().map(|param| param.ty).collect());
        let call = Call {
            convention: function.convention.clone(),
            tail: None,
            flags: Flags::empty(),
            attributes: Attributes::default(),
            ret: function.ret_attributes.clone(),
            args: function.params.iter().map(|param| param.attributes.clone()).collect(),
            bundles: bundles.iter().map(|(tag, _)| Bundle { tag: (*tag).to_owned(), operand_count: 2 }).collect(),
            function_type: self.module.types.intern(Type::Function { ret, params, variadic: false }),
        };
        let callee = self.address(callee);
        let result = self.emit(
            Op::Call(Box::new(call)),
            ret,
            [callee].iter().chain(args).chain(bundles.iter().flat_map(|(_, operands)| operands)).copied(),
        );
        (self.module.types[ret] != Type::Void).then_some(result)
    }

    /// Any value that other code likes, after it has seen `shown`. It does nothing else that the module can tell.
    pub fn ask(&mut self, ty: TypeId, shown: Option<Value>) -> Value {
        let text = |ty: Option<TypeId>| ty.map_or("void".to_owned(), |ty| self.module.type_text(ty));
        let seen = shown.map(|value| self.type_of(value));
        let name = format!("other code sees {} and gives {}", text(seen), text(Some(ty)));
        let effects = MemoryEffects { inaccessible: ModRef::all(), ..MemoryEffects::everywhere(ModRef::empty()) };
        let promises = [AttributeKind::NoUnwind, AttributeKind::WillReturn].map(Attribute::Flag);
        let attributes = Attributes(promises.into_iter().chain([Attribute::Memory(effects)]).collect());
        let asked = self.declare(&name, Function { attributes, ..Function::new(ty, seen) });
        let nothing = self.number(1, 0);
        self.call(asked, shown.as_slice()).unwrap_or(nothing)
    }

    /// Emits code that runs only the first time that it is reached.
    pub fn once(&mut self, flag: &str, write: impl FnOnce(&mut Self)) {
        let (bit, void, yes) = (self.module.types.int(1), self.module.types.void(), self.number(1, 1));
        let flag = Self::variable(self.module, flag, bit, ConstKind::Int(ApInt::zero(1)));
        let flag = self.address(flag);
        let [first_time, after] = [(); 2].map(|()| self.function.blocks.push(Block::default()));
        self.function.order.extend([first_time, after]);
        let is_done = self.load(bit, flag);
        self.emit(Op::CondBr { then: after, otherwise: first_time }, void, [is_done]);
        self.at_start_of(first_time).store(yes, flag);
        write(self);
        self.emit(Op::Br(after), void, []);
        self.at_start_of(after);
    }
}
