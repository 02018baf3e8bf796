//! Variables, aliases, comdats and the headers of functions.

use super::{Kind, Parser, Result, Token};
use crate::spelling::keywords::is_untyped_aliasee;
use crate::{
    Comdat, DllStorage, Function, Global, GlobalId, GlobalKind, Linkage, Param, Symbol, Type, TypeId, UnnamedAddr,
    Variable, Visibility,
};

const NO_RESULT: &str = "a function cannot return this type";

impl<'a> Parser<'a> {
    pub(super) fn comdat(&mut self) -> Result<()> {
        let name = self.advance().name().into_owned();
        self.expect(b'=')?;
        self.expect_word("comdat")?;
        let is_selection =
            |word: &&str| matches!(*word, "any" | "exactmatch" | "largest" | "nodeduplicate" | "samesize");
        let selection = self.keyword("a selection such as `any`", |word| Some(word).filter(is_selection))?.to_owned();
        self.module.comdats.push(Comdat { name, selection });
        Ok(())
    }

    /// Claims the name for a definition.
    fn define_global(&mut self, at: Token<'a>, address_space: u32) -> Result<GlobalId> {
        let entry = self.global_entry(at, address_space);
        let id = entry.id;
        let Some(first_use) = entry.pending.take() else { return self.defined_twice(at) };
        if at.text == "\"\"" {
            return self.fail(at, "a global's name cannot be empty");
        }
        self.check_address_space(first_use, address_space, self.module.globals[id].address_space)?;
        self.module.order.push(id);
        Ok(id)
    }

    fn linkage(&mut self) -> (Option<Linkage>, Symbol) {
        let linkage = self.eat_keyword(Linkage::from_keyword);
        let dso_local = !self.eat_word("dso_preemptable") && self.eat_word("dso_local");
        self.eat_word("default");
        let visibility = self.eat_keyword(Visibility::from_keyword);
        let dll_storage = self.eat_keyword(DllStorage::from_keyword);
        (linkage, Symbol { dso_local, visibility, dll_storage, ..Symbol::default() })
    }

    pub(super) fn variable_or_alias(&mut self) -> Result<()> {
        let at = self.advance();
        self.expect(b'=')?;
        let (linkage, symbol) = self.linkage();
        let thread_local = self.after("thread_local", |parser| {
            Ok(if parser.at(b'(') {
                format!("thread_local({})", parser.parenthesized_text()?)
            } else {
                "thread_local".to_owned()
            })
        })?;
        let unnamed_addr = self.eat_keyword(UnnamedAddr::from_keyword);
        let (kind, address_space) = match self.word() {
            "alias" | "ifunc" => self.alias()?,
            _ => self.variable(linkage)?,
        };
        let id = self.define_global(at, address_space)?;
        let linkage = linkage.unwrap_or(Linkage::External);
        let mut global = Global {
            linkage,
            unnamed_addr,
            address_space,
            thread_local,
            symbol,
            line: at.line,
            ..Global::new(at.name(), kind)
        };
        while self.eat(b',') {
            if self.token.kind == Kind::MetadataName {
                global.metadata.push(self.attachment()?);
            } else if !self.placement(&mut global)? {
                return self.expected("a property such as `align` or `section`");
            }
        }
        if global.variable().is_some() {
            global.symbol.attributes = self.function_attributes()?;
        }
        self.module.globals[id] = global;
        Ok(())
    }

    fn variable(&mut self, written_linkage: Option<Linkage>) -> Result<(GlobalKind, u32)> {
        let is_declaration = matches!(written_linkage, Some(Linkage::External | Linkage::ExternWeak));
        let address_space = self.address_space()?.unwrap_or(0);
        let externally_initialized = self.eat_word("externally_initialized");
        let constant = self
            .eat_from(&[("global", false), ("constant", true)])
            .map_or_else(|| self.expected("`global` or `constant`"), Ok)?;
        let ty = self.value_type()?;
        let initializer = if is_declaration { None } else { Some(self.constant(ty)?) };
        Ok((GlobalKind::Variable(Variable { ty, constant, initializer, externally_initialized }), address_space))
    }

    fn alias(&mut self) -> Result<(GlobalKind, u32)> {
        let is_ifunc = self.advance().text == "ifunc";
        let ty = self.ty()?;
        self.expect(b',')?;
        let at = self.token;
        let target =
            if is_untyped_aliasee(self.word()) { self.nested(Self::expression) } else { self.typed_constant() }?;
        let Type::Ptr(space) = self.module.types[self.module.consts[target].ty] else {
            return self.fail(at, "expected a pointer");
        };
        Ok((
            if is_ifunc { GlobalKind::IFunc { ty, resolver: target } } else { GlobalKind::Alias { ty, target } },
            space,
        ))
    }

    /// Reads one property of those that variables and functions share, if one stands here.
    fn placement(&mut self, global: &mut Global) -> Result<bool> {
        let symbol = &mut global.symbol;
        match self.word() {
            "align" => global.align = self.after("align", Self::alignment)?,
            "prefalign" if matches!(global.kind, GlobalKind::Function(_)) => {
                symbol.preferred_align = self.after("prefalign", |parser| parser.parenthesized(Self::alignment))?;
            }
            "section" => symbol.section = self.after("section", Self::string)?,
            "partition" => symbol.partition = self.after("partition", Self::string)?,
            "code_model" => symbol.code_model = self.after("code_model", Self::string)?,
            "comdat" => {
                self.advance();
                let name = self
                    .at(b'(')
                    .then(|| self.parenthesized(|parser| parser.take(Kind::Comdat, "a comdat")))
                    .transpose()?;
                symbol.comdat = Some(name.map_or_else(|| global.name.clone(), |name| name.name().into_owned()));
            }
            "no_sanitize_address" | "no_sanitize_hwaddress" | "sanitize_address_dyninit" | "sanitize_memtag"
                if matches!(global.kind, GlobalKind::Variable(_)) =>
            {
                symbol.sanitizers.push(self.advance().text.to_owned());
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// What a call spells: the type that it returns, or the whole function type.
    pub(super) fn return_or_function_type(&mut self) -> Result<TypeId> {
        let at = self.token;
        let ty = self.ty()?;
        match self.module.types[ty] {
            Type::Label | Type::Metadata => self.fail(at, NO_RESULT),
            _ => Ok(ty),
        }
    }

    fn return_type(&mut self) -> Result<TypeId> {
        let at = self.token;
        let ty = self.return_or_function_type()?;
        if matches!(self.module.types[ty], Type::Function { .. }) { self.fail(at, NO_RESULT) } else { Ok(ty) }
    }

    pub(super) fn function(&mut self) -> Result<()> {
        let keyword = self.advance();
        let mut metadata = Vec::new();
        while self.token.kind == Kind::MetadataName {
            metadata.push(self.attachment()?);
        }
        let (linkage, symbol) = self.linkage();
        let convention = self.convention()?;
        let ret_attributes = self.attributes()?;
        let ret = self.return_type()?;
        let at = self.take(Kind::Global, "the name of a function")?;
        self.body.reset();
        let (params, variadic) = self.parameters(Self::parameter)?;
        let unnamed_addr = self.eat_keyword(UnnamedAddr::from_keyword);
        let address_space = self.address_space()?.unwrap_or(self.module.layout.program_address_space());
        let id = self.define_global(at, address_space)?;
        let attributes = self.function_attributes()?;
        let function = Function { ret_attributes, params, variadic, attributes, convention, ..Function::new(ret, []) };
        let linkage = linkage.unwrap_or(Linkage::External);
        let global = Global::new(at.name(), GlobalKind::Function(Box::new(function)));
        let mut global =
            Global { linkage, unnamed_addr, address_space, symbol, metadata, line: keyword.line, ..global };
        while self.placement(&mut global)? {}
        if let GlobalKind::Function(function) = &mut global.kind {
            function.gc = self.after("gc", Self::string)?;
            function.prefix = self.after("prefix", Self::typed_constant)?;
            function.prologue = self.after("prologue", Self::typed_constant)?;
            function.personality = self.after("personality", Self::typed_constant)?;
            if keyword.text == "define" {
                while self.token.kind == Kind::MetadataName {
                    global.metadata.push(self.attachment()?);
                }
                self.function_body(id, function)?;
            }
        }
        self.module.globals[id] = global;
        Ok(())
    }

    fn parameter(&mut self) -> Result<Param> {
        let ty = self.value_type()?;
        let attributes = self.attributes()?;
        let token = (self.token.kind == Kind::Local).then(|| self.advance());
        Ok(Param { ty, attributes, name: self.define_parameter(token, ty)? })
    }
}
