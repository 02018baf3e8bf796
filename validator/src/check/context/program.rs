//! Writing a context into a module.

use super::Conduct;
use super::schedule::{Schedule, Step};
use super::watch::{Watch, lower_alignment};
use crate::Options;
use crate::check::editor::Editor;
use crate::check::lists::Hooks;
use crate::check::modules::{Modules, Roots};
use crate::semantics::is_library_function;
use crate::world::{LOADER_METADATA, Pair, Scope};
use gepard_ir::{
    Attachment, Attribute, AttributeKind, Function, Global, GlobalId, GlobalKind, Intrinsic, Linkage, MdNode,
    MetadataKind, Module, Type, TypeId, Value, verify,
};
use indexmap::{IndexMap, IndexSet};

/// For how many calls through pointers the context has a function.
const MAX_INDIRECT_CALLS: usize = 4;

pub struct Plan<'p> {
    /// What runs first, once the variables hold their initializers. Without it they hold anything.
    pub startup: Option<&'p Schedule>,
    /// What runs last.
    pub shutdown: Option<&'p Schedule>,
    pub conduct: Conduct,
    pub roots: Option<Roots>,
    pub earlier: &'p [Roots],
}

/// Both modules with the context, and the functions that stand for those of the plan.
pub struct Program {
    pub modules: [Module; 2],
    pub roots: Roots,
    pub earlier: Vec<Roots>,
}

/// Whether it is another module's function, about which nothing is known that limits what it does.
fn is_open(global: &Global) -> bool {
    use AttributeKind::{Cold, NoInline, NoReturn, NoUnwind, UwTable, WillReturn};
    let is_idle = |it: &Attribute| {
        matches!(it, Attribute::Text(..))
            || matches!(it.kind(), Some(Cold | NoInline | NoReturn | NoUnwind | UwTable | WillReturn))
    };
    let is_plain = |it: &Function| it.is_declaration() && !it.variadic && it.attributes.0.iter().all(is_idle);
    global.function().is_some_and(is_plain)
        && global.linkage == Linkage::External
        && !global.is_reserved()
        && !is_library_function(&global.name)
}

/// The types of the first few calls through pointers, by their spelling.
fn indirect_types(module: &Module) -> IndexMap<String, TypeId> {
    let insts = module.functions().flat_map(|(_, function)| function.instructions()).map(|(_, inst)| inst);
    let indirect = insts.filter(|inst| matches!(inst.operands.first(), Some(Value::Param(_) | Value::Inst(_))));
    let types = indirect.filter_map(|inst| Some(inst.op.call()?.function_type));
    types.take(MAX_INDIRECT_CALLS).map(|ty| (module.type_text(ty), ty)).collect()
}

/// Whether the pair may call such a function, and nothing in the source says that it stays out of the module.
pub fn may_call_back(pair: &Pair) -> bool {
    let source = pair.modules[0];
    let forbids = |function: &Function| {
        let calls = function.instructions().filter_map(|(_, inst)| inst.op.call());
        let mut attributes =
            calls.map(|call| &call.attributes).chain((!function.is_declaration()).then_some(&function.attributes));
        attributes.any(|it| it.has(AttributeKind::NoRecurse) || it.has(AttributeKind::NoCallback))
    };
    let mut reached = pair.globals.iter().filter_map(|global| global.ids[0]);
    (reached.any(|id| is_open(&source.globals[id])) || !indirect_types(source).is_empty())
        && !source.functions().any(|(_, function)| forbids(function))
}

impl Plan<'_> {
    /// `None` if the context cannot be written.
    pub fn build(&self, modules: &Modules, options: &Options) -> Option<Program> {
        let initialized = self.initialized(modules, options)?;
        let open = modules.modules[0].order.iter().map(|&id| &modules.modules[0].globals[id]).filter(|it| is_open(it));
        let open: Vec<&str> = open.filter(|_| self.conduct != Conduct::default()).map(|it| it.name.as_str()).collect();
        let write = |side: usize| {
            let mut writer = Writer { plan: self, modules, side, module: modules.modules[side].clone(), watch: None };
            let drivers = writer.write(&initialized, &open)?;
            verify(&writer.module).ok().map(|()| (writer.module, drivers))
        };
        let [(source, old), (target, new)] = [write(0)?, write(1)?];
        let mut earlier: Vec<Roots> = old.into_iter().zip(new).map(<[_; 2]>::from).collect();
        Some(Program { modules: [source, target], roots: earlier.pop()?, earlier })
    }

    /// The names of the globals whose first contents matter: those that the hooks reach, those that the pass changed,
    /// and those in which a watcher looks.
    fn initialized(&self, modules: &Modules, options: &Options) -> Option<IndexSet<String>> {
        let mut names = IndexSet::new();
        for (steps, module) in self.startup.into_iter().flatten().zip(modules.modules) {
            let alone = Modules::new(module, module);
            for step in steps {
                let Step::Call(hook) = *step else { continue };
                let pair = alone.pair(options, [hook; 2], Scope::following()).ok()?;
                names.extend(pair.globals.iter().map(|global| global.name.clone()));
            }
        }
        let source = modules.modules[0];
        for global in source.order.iter().map(|&id| &source.globals[id]) {
            let [old, new] = [0, 1].map(|side| modules.find(side, &global.name).map(|it| it.usage.contents(it.id)));
            let is_changed = new.is_some() && old != new && Hooks::Constructors.differ(modules);
            if is_changed || (self.conduct.watched.is_some() && Watch::looks_in(source, global)) {
                names.insert(global.name.clone());
            }
        }
        Some(names)
    }
}

/// Writes one side.
struct Writer<'w> {
    plan: &'w Plan<'w>,
    modules: &'w Modules<'w>,
    side: usize,
    module: Module,
    watch: Option<Watch>,
}

impl Writer<'_> {
    /// Returns the functions that stand for the earlier ones, and last for the one under test.
    fn write(&mut self, initialized: &IndexSet<String>, open: &[&str]) -> Option<Vec<GlobalId>> {
        let (plan, side) = (self.plan, self.side);
        let lists = [Hooks::Constructors, Hooks::Destructors].map(|it| self.module.find_global(it.name()));
        self.module.order.retain(|&id| !lists.contains(&Some(id)));
        self.watch = plan.conduct.watched.and_then(|roots| Watch::new(self.modules, roots, side, &mut self.module));
        let own = if plan.conduct == Conduct::default() { Vec::new() } else { self.declare_own_functions()? };
        let start = self.start(initialized, &own)?;
        if let Some(roots) = plan.conduct.watched {
            lower_alignment(self.modules, roots, side, &mut self.module);
        }
        let callback = plan.conduct.callback.map(|roots| self.callback(roots[side]));
        for name in open {
            let callee = self.module.find_global(name).filter(|&id| !self.module.globals[id].is_defined());
            callee.into_iter().for_each(|callee| self.define_callee(callee, callback));
        }
        own.into_iter().for_each(|callee| self.define_callee(callee, callback));
        let functions = plan.earlier.iter().map(|&roots| Some(roots)).chain([plan.roots]);
        functions.map(|roots| self.driver(roots, start)).collect()
    }

    fn nullary(&mut self, name: &str, write: impl FnOnce(&mut Editor)) -> GlobalId {
        let function = Function::new(self.module.types.void(), []);
        let id = self.module.add_global(Global::new(name, GlobalKind::Function(Box::new(function))));
        Editor::define(&mut self.module, id, |editor| {
            write(editor);
            None
        });
        id
    }

    /// Functions of other code that the module may be given pointers to.
    fn declare_own_functions(&mut self) -> Option<Vec<GlobalId>> {
        let declare = |text: String| {
            let types = &self.module.types;
            let is_it =
                |(id, ty): &(TypeId, &Type)| matches!(ty, Type::Function { .. }) && self.module.type_text(*id) == text;
            let (_, Type::Function { ret, params, .. }) = types.iter().find(is_it)? else { return None };
            let kind = GlobalKind::Function(Box::new(Function::new(*ret, params.iter().copied())));
            Some(self.module.add_global(Global::new(format!("a function of other code, {text}"), kind)))
        };
        indirect_types(self.modules.modules[0]).into_keys().map(declare).collect()
    }

    /// The function that starts the program if that has not been done.
    fn start(&mut self, initialized: &IndexSet<String>, own: &[GlobalId]) -> Option<GlobalId> {
        let (startup, watch) = (self.plan.startup.map(|schedule| &schedule[self.side]), self.watch.clone());
        let variables = initialized.iter().filter_map(|name| self.modules.find(self.side, name));
        let variables: Vec<_> =
            variables.filter(|it| !it.usage.is_unchanging(it.module, it.id)).map(|it| it.id).collect();
        let mut is_written = true;
        let start = self.nullary("the program's start", |editor| {
            let Some(steps) = startup else { return };
            editor.once("it has started", |editor| {
                is_written = variables.iter().all(|&variable| initialize(editor, variable).is_some());
                run(editor, steps);
                watch.iter().for_each(|watch| watch.search(editor, &[]));
                for &function in own {
                    let (void, address) = (editor.module.types.void(), editor.address(function));
                    editor.ask(void, Some(address));
                }
                run(editor, &[Step::Others]);
            });
        });
        is_written.then_some(start)
    }

    fn callback(&mut self, callee: GlobalId) -> GlobalId {
        let watch = self.watch.clone();
        self.nullary("a call back", |editor| {
            editor.once("it has called back", |editor| {
                let params = editor.module.globals[callee].function().map_or(Vec::new(), |it| it.params.clone());
                let args: Vec<Value> = params.iter().map(|param| editor.ask(param.ty, None)).collect();
                let result = editor.call(callee, &args);
                let void = editor.module.types.void();
                editor.ask(void, result);
                watch.iter().for_each(|watch| watch.search(editor, result.as_slice()));
            });
        })
    }

    /// Whether the source limits no capture, on a callee of this name or on any call that may be to it.
    fn may_keep_arguments(&self, name: &str) -> bool {
        let source = self.modules.modules[0];
        let insts = source.functions().flat_map(|(_, function)| function.instructions()).map(|(_, inst)| inst);
        let calls =
            insts.filter(|inst| ["", name].contains(&source.callee_name(inst))).filter_map(|inst| inst.op.call());
        let declared = self.modules.find(0, name).and_then(|it| it.global().function());
        let params = declared.into_iter().flat_map(|it| &it.params).map(|param| &param.attributes);
        !calls.flat_map(|call| &call.args).chain(params).any(|attributes| attributes.has(AttributeKind::Captures))
    }

    /// Gives a function of another module a body, which ends by doing whatever that function may.
    fn define_callee(&mut self, callee: GlobalId, callback: Option<GlobalId>) {
        let mut rest = self.module.globals[callee].clone();
        rest.name += ", otherwise";
        let may_keep = self.may_keep_arguments(&self.module.globals[callee].name);
        let (rest, watch) = (self.module.add_global(rest), &self.watch);
        Editor::define(&mut self.module, callee, |editor| {
            let args = editor.parameters();
            watch.iter().for_each(|watch| watch.visit(editor, if may_keep { &args } else { &[] }));
            callback.map(|callback| editor.call(callback, &[]));
            editor.call(rest, &args)
        });
    }

    /// The function that calls one of the module's from outside, if any.
    fn driver(&mut self, roots: Option<Roots>, start: GlobalId) -> Option<GlobalId> {
        let callee = roots.map(|roots| roots[self.side]);
        let (name, function) = match roots {
            Some(roots) => {
                let own = self.module.globals[roots[self.side]].function().filter(|it| !it.variadic)?;
                let name = &self.modules.modules[0].globals[roots[0]].name;
                (format!("{name}, from outside"), Function::new(own.ret, own.params.iter().map(|param| param.ty)))
            }
            None => ("the program".to_owned(), Function::new(self.module.types.void(), [])),
        };
        if let Some(written) = self.module.find_global(&name) {
            return Some(written);
        }
        let id = self.module.add_global(Global::new(name, GlobalKind::Function(Box::new(function))));
        let (watch, shutdown) = (&self.watch, self.plan.shutdown.map(|schedule| &schedule[self.side]));
        Editor::define(&mut self.module, id, |editor| {
            editor.call(start, &[]);
            let mut args = editor.parameters();
            watch.iter().for_each(|watch| watch.offer(editor, &mut args));
            let result = callee.and_then(|callee| editor.call(callee, &args));
            watch.iter().for_each(|watch| watch.visit(editor, &[result.as_slice(), &args].concat()));
            shutdown.into_iter().for_each(|steps| run(editor, steps));
            result
        });
        Some(id)
    }
}

fn run(editor: &mut Editor, steps: &[Step]) {
    for &step in steps {
        let callee = match step {
            Step::Call(hook) => hook,
            Step::Others => {
                let function = Function::new(editor.module.types.void(), []);
                editor.declare("the code of other modules", function)
            }
        };
        editor.call(callee, &[]);
    }
}

/// Copies its initializer into a variable, if that is sure to be its first value. `None` if that cannot be written.
fn initialize(editor: &mut Editor, id: GlobalId) -> Option<()> {
    let Some(global) = Pair::exact_definition(editor.module, id).cloned() else { return Some(()) };
    let Some(variable) = global.variable().filter(|_| !global.is_reserved()) else { return Some(()) };
    let size = editor.module.layout.alloc_size(&editor.module.types, variable.ty)?;
    // A name of its own for each value keeps two different ones apart.
    let name = format!(
        "{} at first {:x}",
        global.name,
        crate::world::fingerprint(editor.module, variable.initializer?).0 as u32
    );
    let first = GlobalKind::Variable(gepard_ir::Variable { constant: true, ..variable.clone() });
    let first = editor.module.add_global(Global { linkage: Linkage::Private, ..Global::new(name, first) });
    let args = [editor.address(id), editor.address(first), editor.number(64, size as i64), editor.number(1, 0)];
    let function = Function::new(editor.module.types.void(), args.map(|arg| editor.type_of(arg)));
    let name = Intrinsic::MemCpy.full_name([format!("p{}", global.address_space).as_str(), "p0", "i64"]);
    let copy = editor.declare(&name, function);
    editor.call(copy, &args);
    let node = editor.module.metadata.push(MdNode::Tuple { distinct: false, operands: Vec::new() });
    editor.attach_to_last(Attachment { kind: MetadataKind::Custom(LOADER_METADATA.to_owned()), node });
    Some(())
}
