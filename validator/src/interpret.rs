//! Running one function on concrete inputs.

use crate::explain::describe::Describer;
use crate::semantics::{Outcome, Relaxation, Settings, Stop, execute};
use crate::term::{Input, Part, Symbol, TRUE, float_format};
use crate::value::{Leaf, Shape};
use crate::world::{MILLISECOND, Model, Pair, Sampler, Scope, Usage, Work, World};
use crate::{Run, RunEnding, RunOptions, Side};
use gepard_ir::{ApInt, AttributeKind, GlobalId, Module};

/// Fuel also bounds the work, since one instruction may have much to do.
const WORK_PER_INSTRUCTION: Work = 20_000;
const LEAST_WORK: Work = 10_000 * MILLISECOND;

fn execute_within<'w>(world: &'w World<'w>, settings: &'w Settings) -> Result<Outcome<'w>, Stop> {
    world.pair.meter.within(settings.max_work, || execute(world, Side::Source, settings, None))?
}

/// Interprets a function. The error says which argument is malformed.
pub fn run(module: &Module, function: GlobalId, options: &RunOptions) -> Result<Run, String> {
    let ended = |ending: RunEnding| Ok(Run { inputs: Vec::new(), steps: Vec::new(), ending, deterministic: false });
    let usage = Usage::new(module);
    let pair = match Pair::new([module; 2], [&usage; 2], [function; 2], options.version, Scope::following()) {
        Ok(pair) => pair,
        Err(construct) => return ended(RunEnding::Unsupported(construct)),
    };
    let body =
        pair.function(Side::Source).ok_or_else(|| format!("@{} is not a function", module.globals[function].name))?;
    if options.arguments.len() > body.params.len() {
        return Err(format!(
            "@{} takes {} arguments, not {}",
            module.globals[function].name,
            body.params.len(),
            options.arguments.len()
        ));
    }
    let model = Model::new(Sampler::new(&pair, options.seed));
    for (index, param) in body.params.iter().enumerate() {
        let leaves = Shape::new(module, param.ty).unwrap_or_default().leaves;
        let complaint = |text: &str| {
            format!("argument {}: `{text}` is not a value of type {}", index + 1, module.type_text(param.ty))
        };
        let given = options.arguments.get(index);
        let texts: Vec<&str> = given.map_or(Vec::new(), |text| {
            text.trim_matches(['<', '>', '{', '}', ' ']).split(',').map(str::trim).collect()
        });
        for (position, &leaf) in leaves.iter().enumerate() {
            let set = |part: Part, value: ApInt| {
                model.set(
                    Symbol::Input(Input::Argument { index: index as u32, scalar: position as u32, part }),
                    &[],
                    value,
                )
            };
            let text = given
                .map(|whole| {
                    texts
                        .get(if texts.len() == 1 { 0 } else { position })
                        .filter(|_| [1, leaves.len()].contains(&texts.len()))
                        .ok_or_else(|| complaint(whole))
                })
                .transpose()?
                .copied();
            set(Part::Poison, ApInt::new(1, u128::from(text == Some("poison"))));
            set(Part::Undef, ApInt::new(1, u128::from(text == Some("undef"))));
            if let Some(text) = text.filter(|text| !["poison", "undef"].contains(text)) {
                parse_scalar(text, leaf, &pair)
                    .ok_or_else(|| complaint(text))?
                    .into_iter()
                    .for_each(|(part, value)| set(part, value));
            } else if let Some(text) = text.filter(|_| param.attributes.has(AttributeKind::NoUndef)) {
                return ended(RunEnding::UndefinedBehaviour(format!("argument {} is {text}, but noundef", index + 1)));
            }
        }
    }
    let settings = Settings {
        unroll: u32::MAX,
        fuel: options.fuel,
        max_terms: usize::MAX,
        max_work: options.fuel.saturating_mul(WORK_PER_INSTRUCTION).max(LEAST_WORK),
        undef_inputs: true,
        poison_inputs: true,
        from_start: true,
        earlier_calls: 0,
        trace: true,
        relaxation: Relaxation::default(),
    };
    let world = World::wholly_concrete(&pair, &model);
    let outcome = match execute_within(&world, &settings) {
        Ok(outcome) => outcome,
        Err(Stop::Unsupported(construct)) => return ended(RunEnding::Unsupported(construct)),
        Err(_) => return ended(RunEnding::OutOfFuel),
    };
    let describer = Describer(&outcome.memory);
    let ending = match [outcome.ledger.ub, outcome.exit.returns, outcome.exit.unwinds, outcome.ledger.never_ends]
        .iter()
        .position(|&ending| ending == TRUE)
    {
        Some(0) => {
            let place = describer.steps(&outcome.journal.trace[outcome.journal.trace.len().saturating_sub(1)..]).pop();
            RunEnding::UndefinedBehaviour(format!(
                "{}{}",
                outcome.ledger.ub_reason,
                place.map_or(String::new(), |place| format!(", at `{}`", place.trim()))
            ))
        }
        Some(1) => RunEnding::Returned(describer.value(&outcome.exit.result, body.ret)),
        Some(2) => RunEnding::Unwound,
        Some(_) => RunEnding::NeverEnds,
        None => RunEnding::OutOfFuel,
    };
    // A run that leaves the source's choices open shows whether its outcome depends on them.
    let open = World::concrete(&pair, &model);
    let twice = Settings { unroll: 2, trace: false, ..settings.clone() };
    let deterministic = execute_within(&open, &twice).is_ok_and(|again| {
        let terms = again.exit.result.iter().flat_map(|scalar| scalar.terms());
        again.ledger.exceeded == outcome.ledger.exceeded
            && terms.chain([again.ledger.ub, again.exit.returns]).all(|term| open.g.is_const(term))
    });
    let steps = if options.trace { describer.steps(&outcome.journal.trace) } else { Vec::new() };
    Ok(Run { inputs: describer.inputs(&outcome, &model), steps, ending, deterministic })
}

fn parse_scalar(text: &str, leaf: Leaf, pair: &Pair) -> Option<Vec<(Part, ApInt)>> {
    let integer = |width: u32| {
        let value = match (text, text.strip_prefix("0x")) {
            ("true" | "false", _) if width == 1 => return Some(ApInt::new(1, u128::from(text == "true"))),
            (_, Some(digits)) => ApInt::new(width.max(128) + 1, u128::from_str_radix(digits, 16).ok()?),
            _ => ApInt::from_signed(width.max(4 * text.len() as u32) + 1, text.parse().ok()?),
        };
        let narrow = value.zext(width);
        (narrow.zext(value.width()) == value || narrow.sext(value.width()) == value).then_some(narrow)
    };
    Some(match leaf {
        Leaf::Int(width) => vec![(Part::Bits, integer(width)?)],
        Leaf::Float(kind) if text.starts_with("0x") => vec![(Part::FloatBits, integer(kind.bits())?)],
        Leaf::Float(kind) => vec![(Part::FloatBits, float_format(kind)?.encode(text.parse().ok()?))],
        Leaf::Pointer | Leaf::PointerIn(_) if text == "null" => {
            vec![
                (Part::Block, ApInt::zero(crate::world::block::INPUT_BITS)),
                (Part::Offset, ApInt::zero(pair.pointer_bits)),
            ]
        }
        Leaf::Pointer | Leaf::PointerIn(_) => return None,
    })
}
