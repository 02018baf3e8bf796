//! Terms as Z3's. One-bit terms become Booleans.

use super::problem::{Meaning, Problem};
use super::{Values, raw};
use crate::term::{FloatOp, Format, Kind, Node, Rounding, Term};
use gepard_apint::ApInt;
use rustc_hash::FxHashMap;
use z3::ast::{Ast, BV, Bool, Dynamic, RoundingMode, forall_const};
use z3::{FuncDecl, Model, Sort};

#[derive(Clone)]
enum Expression {
    Truth(Bool),
    Bits(BV),
}

use Expression::{Bits, Truth};

impl Expression {
    fn of(value: &Dynamic) -> Self {
        value.as_bool().map(Truth).or_else(|| value.as_bv().map(Bits)).expect("there are no other sorts")
    }

    fn ast(&self) -> &dyn Ast {
        match self {
            Truth(truth) => truth,
            Bits(bits) => bits,
        }
    }

    /// It must have one bit.
    fn truth(&self) -> Bool {
        match self {
            Truth(truth) => truth.clone(),
            Bits(bit) => bit.eq(BV::from_u64(1, 1)),
        }
    }

    fn bits(&self) -> BV {
        match self {
            Truth(truth) => truth.ite(&BV::from_u64(1, 1), &BV::from_u64(0, 1)),
            Bits(bits) => bits.clone(),
        }
    }

    fn equals(&self, other: &Self) -> Bool {
        match (self, other) {
            (Truth(a), Truth(b)) => a.eq(b),
            _ => self.bits().eq(other.bits()),
        }
    }
}

fn sort(width: u32) -> Sort {
    if width == 1 { Sort::bool() } else { Sort::bitvector(width) }
}

fn float_sort(format: Format) -> Sort {
    Sort::float(format.bits() - format.fraction() - 1, format.fraction() + 1)
}

fn number(value: &ApInt) -> BV {
    match value.to_u64() {
        Some(small) => BV::from_u64(small, value.width()),
        None => BV::from_str(value.width(), &value.to_unsigned().to_string()).expect("these are digits"),
    }
}

fn rounding(mode: Rounding) -> RoundingMode {
    match mode {
        Rounding::NearestEven => RoundingMode::round_nearest_ties_to_even(),
        Rounding::NearestAway => RoundingMode::round_nearest_ties_to_away(),
        Rounding::Up => RoundingMode::round_towards_positive(),
        Rounding::Down => RoundingMode::round_towards_negative(),
        Rounding::TowardZero => RoundingMode::round_towards_zero(),
    }
}

pub struct Translator<'t> {
    problem: &'t Problem,
    done: FxHashMap<Term, Expression>,
}

impl<'t> Translator<'t> {
    pub fn new(problem: &'t Problem) -> Self {
        let mut translator = Self { problem, done: FxHashMap::default() };
        for &term in &problem.terms {
            let expression = match &problem.meanings[&term] {
                Meaning::Variable(width) => Expression::of(&Dynamic::new_const(term.number(), &sort(*width))),
                Meaning::SameAs(other) => translator.done[other].clone(),
                Meaning::Exact(node) => translator.exact(node),
            };
            translator.done.insert(term, expression);
        }
        translator
    }

    pub fn assertions(&self) -> Vec<Bool> {
        let Problem { asserted, defined, bound, .. } = self.problem;
        let mut all: Vec<Bool> = asserted.iter().map(|term| self.done[term].truth()).collect();
        if !bound.is_empty() {
            let variables: Vec<&dyn Ast> = bound.iter().map(|term| self.done[term].ast()).collect();
            all[0] = forall_const(&variables, &[], &all[0]);
        }
        all.extend(defined.iter().map(|(term, node)| self.done[term].equals(&self.exact(node))));
        all
    }

    pub fn values(&self, model: &Model) -> Values {
        let value = |term: &Term| match &self.done[term] {
            Truth(truth) => Some(ApInt::new(1, model.eval(truth, true)?.as_bool()?.into())),
            Bits(bits) => Some(ApInt::from_unsigned(bits.get_size(), raw::numeral(&model.eval(bits, true)?)?)),
        };
        self.problem.free.iter().filter_map(|term| Some((*term, value(term)?))).collect()
    }

    fn negative_constant(&self, term: Term) -> Option<&ApInt> {
        match &self.problem.meanings[&term] {
            Meaning::Exact(Node { kind: Kind::Const(value), .. }) if value.is_negative() => Some(value),
            _ => None,
        }
    }

    fn exact(&self, node: &Node) -> Expression {
        let width = node.width;
        let args: Vec<&Expression> = node.args.iter().map(|arg| &self.done[arg]).collect();
        let bits = |index: usize| args[index].bits();
        let truths = || args.iter().map(|arg| arg.truth());
        let fold = |op: fn(&BV, BV) -> BV| (1..args.len()).fold(bits(0), |all, index| op(&all, bits(index)));
        let word = match node.kind {
            Kind::Apply(symbol) => {
                let domain: Vec<Sort> = args.iter().map(|arg| arg.ast().get_sort()).collect();
                let name = format!("f{}", symbol.number);
                let function = FuncDecl::new(name, &domain.iter().collect::<Vec<_>>(), &sort(width));
                return Expression::of(&function.apply(&args.iter().map(|arg| arg.ast()).collect::<Vec<_>>()));
            }
            Kind::Const(ref value) if width == 1 => return Truth(Bool::from_bool(value.is_one())),
            Kind::Not if width == 1 => return Truth(args[0].truth().not()),
            Kind::And if width == 1 => return Truth(Bool::and(&truths().collect::<Vec<_>>())),
            Kind::Xor if width == 1 => return Truth(truths().skip(1).fold(args[0].truth(), |all, arg| all.xor(arg))),
            Kind::Ite if width == 1 => return Truth(args[0].truth().ite(&args[1].truth(), &args[2].truth())),
            Kind::Eq => return Truth(args[0].equals(args[1])),
            Kind::Ult => return Truth(bits(0).bvult(bits(1))),
            Kind::Slt => return Truth(bits(0).bvslt(bits(1))),
            Kind::MulOverflows(signedness) => {
                let narrow = bits(0).get_size();
                let extend =
                    |word: BV| if signedness.is_signed() { word.sign_ext(narrow) } else { word.zero_ext(narrow) };
                let product = extend(bits(0)).bvmul(extend(bits(1)));
                return Truth(product.eq(extend(product.extract(narrow - 1, 0))).not());
            }
            Kind::Const(ref value) => number(value),
            Kind::Ite => args[0].truth().ite(&bits(1), &bits(2)),
            Kind::Not => bits(0).bvnot(),
            Kind::And => fold(BV::bvand),
            Kind::Xor => fold(BV::bvxor),
            Kind::Add => fold(BV::bvadd),
            Kind::Mul => match self.negative_constant(node.args[0]) {
                // The negated factor mostly has fewer set bits, and so fewer adders.
                Some(factor) => number(&factor.neg()).bvmul(bits(1)).bvneg(),
                None => fold(BV::bvmul),
            },
            Kind::UDiv => fold(BV::bvudiv),
            Kind::URem => fold(BV::bvurem),
            Kind::SDiv => fold(BV::bvsdiv),
            Kind::SRem => fold(BV::bvsrem),
            Kind::Shl => fold(BV::bvshl),
            Kind::LShr => fold(BV::bvlshr),
            Kind::AShr => fold(BV::bvashr),
            Kind::Concat => fold(BV::concat),
            Kind::Extract(low) => bits(0).extract(low + width - 1, low),
            Kind::SExt => bits(0).sign_ext(width - bits(0).get_size()),
            Kind::NanOr(format) => {
                let is_nan = number(&format.infinity().zext(width - 1)).bvult(bits(0).extract(width - 2, 0));
                is_nan.ite(&bits(1), &bits(0))
            }
            Kind::Float(op, format) => float(op, format, width, &args.iter().map(|arg| arg.bits()).collect::<Vec<_>>()),
        };
        if width == 1 { Truth(Bits(word).truth()) } else { Bits(word) }
    }
}

fn float(op: FloatOp, format: Format, width: u32, args: &[BV]) -> BV {
    let sort = float_sort(format);
    let nearest = rounding(Rounding::NearestEven);
    let arg = |index: usize| raw::float_from_bits(&args[index], &sort);
    let result = match op {
        FloatOp::Add(mode) => arg(0).add_with_rounding_mode(arg(1), &rounding(mode)),
        FloatOp::Mul(mode) => arg(0).mul_with_rounding_mode(arg(1), &rounding(mode)),
        FloatOp::Div(mode) => arg(0).div_with_rounding_mode(arg(1), &rounding(mode)),
        FloatOp::Fma => arg(0).fma_with_rounding_mode(arg(1), arg(2), &nearest),
        FloatOp::Sqrt => arg(0).sqrt_with_rounding_mode(&nearest),
        FloatOp::Round(mode) => arg(0).round_to_integral_with_rounding_mode(&rounding(mode)),
        FloatOp::Convert(from) => {
            raw::float_from_bits(&args[0], &float_sort(from)).to_fp_with_rounding_mode(&nearest, &sort)
        }
        FloatOp::FromInt(signedness) => {
            // Z3 mishandles the narrowest operands, so it gets a wider one.
            let wide = if signedness.is_signed() { args[0].sign_ext(2) } else { args[0].zero_ext(2) };
            raw::float_from_signed(&wide, &nearest, &sort)
        }
        FloatOp::ToInt(signedness) => {
            let (least, greatest) = format.integer_range(signedness, width);
            let [least, greatest] = [least, greatest].map(|limit| raw::float_from_bits(&number(&limit), &sort));
            let fits = Bool::and(&[least.le(arg(0)), arg(0).le(greatest)]);
            let whole = arg(0).to_sbv_with_rounding_mode(&rounding(Rounding::TowardZero), width + 2);
            return fits.ite(&whole.extract(width - 1, 0), &BV::from_u64(0, width));
        }
        FloatOp::Rem => unreachable!("a problem hides it"),
    };
    result.is_nan().ite(&number(&format.nan()), &result.to_ieee_bv())
}
