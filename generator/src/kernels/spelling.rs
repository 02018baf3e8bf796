//! Types and constants as text.

use crate::dice::Dice;

/// The lanes, such as `vscale x 4`, and the element.
fn vector_parts(ty: &str) -> Option<(&str, &str)> {
    ty.strip_prefix('<')?.strip_suffix('>')?.rsplit_once(" x ")
}

/// The type that the text starts with, and the rest.
pub fn split_type(text: &str) -> (&str, &str) {
    let end = match text.strip_prefix('<') {
        Some(_) => text.find('>').map(|at| at + 1),
        None => text.find(|it: char| !it.is_ascii_alphanumeric() && it != '_'),
    };
    text.split_at(end.unwrap_or(text.len()))
}

/// The type's part of an intrinsic's name.
pub fn suffix(ty: &str) -> String {
    if let Some((lanes, element)) = vector_parts(ty) {
        let lanes = lanes.strip_prefix("vscale x ").map_or(format!("v{lanes}"), |lanes| format!("nxv{lanes}"));
        return lanes + &suffix(element);
    }
    let floats = [("half", "f16"), ("float", "f32"), ("double", "f64"), ("x86_fp80", "f80"), ("fp128", "f128")];
    floats.into_iter().chain([("ptr", "p0")]).find(|it| it.0 == ty).map_or(ty, |it| it.1).to_owned()
}

/// `None` for pointers, whose constants would only make programs undefined.
pub fn constant(dice: &Dice, ty: &str) -> Option<String> {
    const FLOATS: &[&str] = &[
        "0.0", "-0.0", "1.0", "1.0", "2.0", "2.0", "-1.0", "0.5", "3.0", "4.0", "10.0", "-2.0", "0.25", "8.0", "1.5",
        "+inf", "-inf", "+qnan",
    ];
    const INTEGERS: &[i32] = &[0, 0, 1, 1, -1, 2, 3, 5, 7, 8, 15, 16, 31, 33, 127, -128];
    let Some((lanes, element)) = vector_parts(ty) else {
        return Some(match ty {
            "ptr" => return None,
            "i1" => dice.pick(&["true", "false"]).to_owned(),
            "float" if dice.chance(8) => "f0x00000200".to_owned(),
            "double" if dice.chance(8) => "f0x8000000000000200".to_owned(),
            _ if ty.starts_with(['i', 'b']) => {
                let (number, bits) = (dice.pick(INTEGERS), ty[1..].parse::<u32>().ok()?);
                (if bits < 8 { number & ((1 << bits) - 1) } else { number }).to_string()
            }
            _ => dice.pick(FLOATS).to_owned(),
        });
    };
    let lane = || Some(format!("{element} {}", constant(dice, element)?));
    match lanes.parse::<u32>() {
        Ok(lanes) if dice.chance(60) => {
            Some(format!("<{}>", (0..lanes).map(|_| lane()).collect::<Option<Vec<_>>>()?.join(", ")))
        }
        _ => Some(format!("splat ({})", lane()?)),
    }
}

/// The declaration that a call of scalars needs, with the callee's name.
pub fn declaration(line: &str) -> Option<(&str, String)> {
    let (head, rest) = line.split_once("call ")?.1.split_once(" @")?;
    let (name, arguments) = rest.split_once('(')?;
    let mut depth = 0;
    let is_own = |letter: &char| {
        depth += i32::from(*letter == '(') - i32::from(*letter == ')');
        depth == 0
    };
    let arguments: String = arguments.chars().filter(is_own).collect();
    let types: Vec<&str> = arguments.split(", ").map(|argument| split_type(argument).0).collect();
    Some((name, format!("declare {} @{name}({})", head.split_whitespace().last()?, types.join(", "))))
}
