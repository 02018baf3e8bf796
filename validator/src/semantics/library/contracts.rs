//! What is known of a library function by its name alone. A pass may state that on its declaration, so the source is
//! taken to have stated it.

use crate::world::Usage;
use crate::world::is_builtin;
use gepard_ir::{Attribute, AttributeKind, Attributes, Function, Module, Type, TypeId, parse};

const TABLE: &str = include_str!("contracts.txt");

struct Row {
    attributes: &'static str,
    result: char,
    params: &'static str,
}

fn row(name: &str) -> Option<Row> {
    let is_named = |word: &str| match word.strip_suffix('~') {
        Some(stem) => name.strip_prefix(stem).is_some_and(|suffix| ["", "f", "l"].contains(&suffix)),
        None => word == name,
    };
    let mut attributes = "";
    for line in TABLE.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.split_once(": ").filter(|(names, _)| !names.contains('(')) {
            Some((names, letters)) if names.split(' ').any(is_named) => {
                return Some(Row { attributes, result: letters.chars().next()?, params: letters[1..].trim() });
            }
            Some(_) => {}
            None => attributes = line,
        }
    }
    None
}

/// In C, passing an indeterminate value is undefined.
fn spelled(letter: char) -> &'static str {
    match letter {
        'i' | 'f' => "i32 noundef",
        'r' => "ptr noundef readonly captures(none)",
        'w' => "ptr noundef writeonly captures(none)",
        'u' => "ptr noundef noalias writeonly captures(none)",
        'a' => "ptr noundef captures(none)",
        'R' => "ptr noundef readonly",
        'W' => "ptr noundef writeonly",
        '.' => "...",
        _ => "ptr noundef",
    }
}

impl Row {
    fn fits(&self, module: &Module, function: &Function) -> bool {
        let fits = |letter: char, ty: TypeId| match module.types[ty] {
            Type::Void => letter == 'v',
            Type::Int(_) => "ij".contains(letter),
            Type::Float(_) => letter == 'f',
            Type::Ptr(_) => !"vijf".contains(letter),
            _ => false,
        };
        let fixed = self.params.trim_end_matches('.');
        (fits(self.result, function.ret) && function.variadic == self.params.ends_with('.'))
            && fixed.len() == function.params.len()
            && fixed.chars().zip(&function.params).all(|(letter, param)| fits(letter, param.ty))
    }

    /// Only its attributes mean anything.
    fn declaration(&self) -> Function {
        let result = match self.result {
            'v' => "void",
            'j' => "i32",
            'n' => "noundef noalias ptr",
            _ => "noundef i32",
        };
        let params: Vec<&str> = self.params.chars().map(spelled).collect();
        let module = parse(&format!("declare {result} @f({}) {}", params.join(", "), self.attributes));
        let module = module.expect("the table has attributes");
        module.functions().next().expect("it declares a function").1.clone()
    }
}

/// What is stated stays, in place of what is known of the same kind.
fn add(stated: &mut Attributes, known: &Attributes) {
    use AttributeKind::{ReadNone, ReadOnly, WriteOnly};
    let limits_access = |kind: AttributeKind| [ReadNone, ReadOnly, WriteOnly].contains(&kind);
    let is_stated = |kind: AttributeKind| {
        stated.0.iter().filter_map(|it| it.kind()).any(|it| it == kind || (limits_access(it) && limits_access(kind)))
    };
    let missing: Vec<_> = known.0.iter().filter(|it| !it.kind().is_some_and(is_stated)).cloned().collect();
    stated.0.extend(missing);
}

/// Whether something in the module says that the name may not be the library's.
fn is_barred(module: &Module, name: &str, callee: &Function) -> bool {
    callee.attributes.has(AttributeKind::NoBuiltin)
        || module.functions().any(|(_, caller)| {
            let calls = caller.instructions().filter(|(_, inst)| module.callee_name(inst) == name);
            calls.filter_map(|(_, inst)| inst.op.call()).any(|call| !is_builtin(name, Some(caller), call, Some(callee)))
        })
}

fn lists(function: &Function) -> impl Iterator<Item = &Attributes> {
    [&function.attributes, &function.ret_attributes].into_iter().chain(function.params.iter().map(|it| &it.attributes))
}

/// The source, with all that is known of the functions that the target declares otherwise. `None` if there are none.
pub fn with_known_contracts([source, target]: [&Module; 2], [in_source, in_target]: &[Usage; 2]) -> Option<Module> {
    let mut informed = None;
    for (id, old) in source.functions().filter(|(_, function)| function.is_declaration()) {
        let name = &source.globals[id].name;
        let new = in_target.find(name).and_then(|id| target.globals[id].function());
        let row = new.filter(|new| !lists(old).eq(lists(new))).and_then(|_| row(name));
        let Some(row) = row.filter(|row| row.fits(source, old) && !is_barred(source, name, old)) else { continue };
        // A call through a pointer may be `nobuiltin`.
        if in_source.is_pointed_to(id) {
            continue;
        }
        let known = row.declaration();
        let Some(function) = informed.get_or_insert_with(|| source.clone()).globals[id].function_mut() else {
            continue;
        };
        add(&mut function.attributes, &known.attributes);
        let wanted = new.and_then(|it| it.attributes.get(AttributeKind::Memory));
        if let (Some(Attribute::Memory(limit)), Some(Attribute::Memory(own))) =
            (wanted, known.attributes.get(AttributeKind::Memory))
            && limit.contains(*own)
        {
            function.attributes.0.retain(|it| it.kind() != Some(AttributeKind::Memory));
            function.attributes.0.push(Attribute::Memory(*limit));
        }
        add(&mut function.ret_attributes, &known.ret_attributes);
        function
            .params
            .iter_mut()
            .zip(&known.params)
            .for_each(|(it, known)| add(&mut it.attributes, &known.attributes));
    }
    informed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_is_a_declaration_of_a_library_function() {
        let rows = TABLE.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(": "));
        for name in rows.filter(|(names, _)| !names.contains('(')).flat_map(|(names, _)| names.split(' ')) {
            let name = name.trim_end_matches('~');
            assert!(super::super::is_library_function(name), "{name}");
            let row = row(name).unwrap();
            assert_eq!(row.declaration().params.len(), row.params.trim_end_matches('.').len(), "{name}");
        }
    }
}
