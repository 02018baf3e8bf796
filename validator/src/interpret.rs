//! Running one function on concrete inputs.

use crate::explain::describe::Describer;
use crate::semantics::encoding;
use crate::semantics::{Outcome, Settings, Stop, execute};
use crate::term::{Input, Part, Symbol, TRUE, float_format};
use crate::value::{Leaf, Shape};
use crate::world::{MILLISECOND, Model, Pair, Sampler, Scope, Usage, Work, World, vscale_range, with_vscale};
use crate::{Run, RunEnding, RunOptions, Side};
use gepard_ir::{ApInt, AttributeKind, GlobalId, Module, TypeId};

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
    let [least, most] = vscale_range(module, function);
    let is_scalable = module.types.iter().any(|(ty, _)| module.types.is_scalable(ty)) || usage.asks_for_vscale;
    let scaled =
        is_scalable.then(|| with_vscale(module, least.max(1).saturating_mul(1 << (options.seed % 3)).min(most)));
    let module = scaled.as_ref().unwrap_or(module);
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
        let scalars = match options.arguments.get(index) {
            None => vec![Given::Parts(Vec::new()); leaves.len()],
            Some(text) => parse_argument(text, &leaves, &pair).map_err(|wrong| {
                format!("argument {}: `{wrong}` is not a value of type {}", index + 1, module.type_text(param.ty))
            })?,
        };
        let undefined = scalars.iter().find_map(Given::undefined);
        if let Some(word) = undefined.filter(|_| param.attributes.has(AttributeKind::NoUndef)) {
            return ended(RunEnding::UndefinedBehaviour(format!("argument {} is {word}, but noundef", index + 1)));
        }
        set_scalars(&model, index, scalars);
    }
    let settings = Settings {
        unroll: u32::MAX,
        fuel: options.fuel,
        max_terms: usize::MAX,
        max_work: options.fuel.saturating_mul(WORK_PER_INSTRUCTION).max(LEAST_WORK),
        undef_inputs: true,
        undef_everywhere: false,
        undef_in_slots: false,
        poison_inputs: true,
        from_start: true,
        earlier_calls: 0,
        trace: true,
    };
    let world = World::wholly_concrete(&pair, &model);
    let outcome = match execute_within(&world, &settings) {
        Ok(outcome) => outcome,
        Err(Stop::Unsupported(construct)) => return ended(RunEnding::Unsupported(construct)),
        Err(_) => return ended(RunEnding::OutOfFuel),
    };
    let describer = Describer::new(&outcome.memory, &[]);
    // A run that leaves the source's choices open shows whether its outcome depends on them.
    let open = World::concrete(&pair, &model);
    let twice = Settings { unroll: 2, trace: false, ..settings.clone() };
    let deterministic = (!is_scalable || least == most)
        && execute_within(&open, &twice).is_ok_and(|again| {
            let terms = again.exit.result.iter().flat_map(|scalar| scalar.terms());
            again.ledger.exceeded == outcome.ledger.exceeded
                && terms.chain([again.ledger.ub, again.exit.returns]).all(|term| open.g.is_const(term))
        });
    let steps = if options.trace { describer.steps(&outcome.journal.trace) } else { Vec::new() };
    Ok(Run { inputs: describer.inputs(&outcome, &model), steps, ending: ending(&outcome, body.ret), deterministic })
}

fn ending(outcome: &Outcome, result_type: TypeId) -> RunEnding {
    let (describer, trace) = (Describer::new(&outcome.memory, &[]), &outcome.journal.trace);
    if outcome.ledger.ub == TRUE {
        let last = describer.steps(&trace[trace.len().saturating_sub(1)..]).pop();
        let place = last.map_or(String::new(), |step| format!(", at `{}`", step.trim()));
        RunEnding::UndefinedBehaviour(format!("{}{place}", outcome.ledger.ub_reason))
    } else if outcome.exit.returns == TRUE {
        RunEnding::Returned(describer.value(&outcome.exit.result, result_type))
    } else if outcome.exit.unwinds == TRUE {
        RunEnding::Unwound
    } else if outcome.ledger.never_ends == TRUE {
        RunEnding::NeverEnds
    } else {
        RunEnding::OutOfFuel
    }
}

/// One scalar of an argument.
#[derive(Clone, PartialEq)]
enum Given {
    Poison,
    Undef,
    /// The parts that are left out are sampled.
    Parts(Vec<(Part, ApInt)>),
}

impl Given {
    fn undefined(&self) -> Option<&'static str> {
        match self {
            Self::Poison => Some("poison"),
            Self::Undef => Some("undef"),
            Self::Parts(_) => None,
        }
    }
}

fn set_scalars(model: &Model, argument: usize, scalars: Vec<Given>) {
    for (scalar, given) in (0..).zip(scalars) {
        let set = |part: Part, value: ApInt| {
            model.set(Symbol::Input(Input::Argument { index: argument as u32, scalar, part }), &[], value)
        };
        set(Part::Poison, ApInt::new(1, u128::from(given == Given::Poison)));
        set(Part::Undef, ApInt::new(1, u128::from(given == Given::Undef)));
        if let Given::Parts(parts) = given {
            parts.into_iter().for_each(|(part, value)| set(part, value));
        }
    }
}

/// One text for each scalar, or one for all. The error is the text at fault.
fn parse_argument<'t>(whole: &'t str, leaves: &[Leaf], pair: &Pair) -> Result<Vec<Given>, &'t str> {
    let texts: Vec<&str> = whole.trim_matches(['<', '>', '{', '}', ' ']).split(',').map(str::trim).collect();
    if ![1, leaves.len()].contains(&texts.len()) {
        return Err(whole);
    }
    let parse = |(text, &leaf): (&'t str, &Leaf)| match text {
        "poison" => Ok(Given::Poison),
        "undef" => Ok(Given::Undef),
        _ => parse_scalar(text, leaf, pair).map(Given::Parts).ok_or(text),
    };
    texts.into_iter().cycle().zip(leaves).map(parse).collect()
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
        Leaf::Byte | Leaf::Provenance => return None,
        Leaf::Int(width) => vec![(Part::Bits, integer(width)?)],
        Leaf::Float(kind) if text.starts_with("0x") => vec![(Part::FloatBits, integer(kind.bits())?)],
        Leaf::Float(kind) => vec![(Part::FloatBits, encoding::encode(float_format(kind)?, text.parse().ok()?))],
        Leaf::Pointer | Leaf::PointerIn(_) if text == "null" => {
            vec![(Part::Block, ApInt::zero(pair.block_bits)), (Part::Offset, ApInt::zero(pair.pointer_bits))]
        }
        Leaf::Pointer | Leaf::PointerIn(_) => return None,
    })
}
