//! Terms as Z3's. One-bit terms become Booleans.

use super::ffi::{Context, Handle};
use super::size;
use crate::term::{FloatOp, Format, Graph, Kind, Node, Role, Rounding, Symbol, Term};
use gepard_apint::ApInt;
use rustc_hash::FxHashMap;

/// Narrower products and quotients cost too little to be worth hiding.
const MIN_COSTLY_BITS: u32 = 9;
const MIN_SHARING_BITS: u32 = 32;

/// Whether an operation is costly enough to be left uninterpreted until a model shows that it matters.
pub fn is_costly(g: &Graph, node: &Node) -> bool {
    let wide = || g.width(node.args[0]) >= MIN_COSTLY_BITS;
    match node.kind {
        Kind::Mul => wide() && !g.is_const(node.args[0]),
        Kind::UDiv | Kind::URem | Kind::SDiv | Kind::SRem | Kind::MulOverflows { .. } => wide(),
        Kind::Float(..) => true,
        _ => false,
    }
}

/// A test for a short distance between offsets, in the form that shares its wide part with the tests beside it.
pub fn sharing_work(g: &Graph, node: &Node) -> Option<Term> {
    let has_offset = |&side: &Term| g.summands(side).1.iter().any(|it| g.role(it.0) == Role::Offset);
    let shared = match (&node.kind, &node.args[..]) {
        (_, &[a, _]) if g.width(a) < MIN_SHARING_BITS => return None,
        (Kind::Ult, &[a, b]) if has_offset(&a) => g.within(a, b),
        (Kind::Eq, sides @ &[a, b]) if sides.iter().all(has_offset) => g.coincide(a, b),
        _ => return None,
    };
    // Any other form is a respelling, which might be respelled back.
    g.args_if(shared, &Kind::And).map(|_| shared)
}

pub struct Translator<'t> {
    z3: &'t Context,
    g: &'t Graph,
    /// Whether functions and costly operations become mere variables.
    abstracts: bool,
    done: FxHashMap<Term, Handle>,
    functions: FxHashMap<(Symbol, u32), i32>,
    names: i32,
    /// The size of the circuits of all that was translated.
    pub gates: u64,
}

impl<'t> Translator<'t> {
    pub fn new(z3: &'t Context, g: &'t Graph, abstracts: bool) -> Self {
        Self { z3, g, abstracts, done: FxHashMap::default(), functions: FxHashMap::default(), names: 0, gates: 0 }
    }

    pub fn size(&self) -> usize {
        self.done.len()
    }

    pub fn translated(&self, term: Term) -> Option<Handle> {
        self.done.get(&term).copied()
    }

    pub fn term(&mut self, root: Term) -> Handle {
        let mut pending = vec![root];
        while let Some(&term) = pending.last() {
            if !self.done.contains_key(&term) {
                let node = self.g.node(term);
                if let Some(cheaper) = sharing_work(self.g, &node) {
                    match self.done.get(&cheaper) {
                        Some(&handle) => drop(self.done.insert(term, handle)),
                        None => pending.push(cheaper),
                    }
                    continue;
                }
                let hidden = matches!(node.kind, Kind::Float(FloatOp::Rem, _))
                    || self.abstracts && (matches!(node.kind, Kind::Apply(_)) || is_costly(self.g, &node));
                let before = pending.len();
                pending.extend(node.args.iter().filter(|arg| !hidden && !self.done.contains_key(arg)));
                if pending.len() > before {
                    continue;
                }
                let handle = if hidden { self.variable(node.width) } else { self.exact(&node) };
                self.done.insert(term, handle);
            }
            pending.pop();
        }
        self.done[&root]
    }

    /// The equation that gives a hidden operation its meaning, if Z3 has the operation.
    pub fn definition(&mut self, term: Term) -> Option<Handle> {
        let node = Some(self.g.node(term)).filter(|node| !matches!(node.kind, Kind::Float(FloatOp::Rem, _)))?;
        for &arg in &node.args {
            self.term(arg);
        }
        let exact = self.exact(&node);
        Some(self.z3.mk_eq(self.term(term), exact))
    }

    pub fn value(&self, model: Handle, term: Handle, width: u32) -> Option<ApInt> {
        let value = self.z3.evaluate(model, term)?;
        if width == 1 {
            return Some(ApInt::new(1, u128::from(self.z3.get_bool_value(value) > 0)));
        }
        let digits = self.z3.is_numeral_ast(value).then(|| self.z3.digits(value))?;
        Some(ApInt::from_unsigned(width, digits.parse().ok()?))
    }

    fn sort(&self, width: u32) -> Handle {
        if width == 1 { self.z3.mk_bool_sort() } else { self.z3.mk_bv_sort(width) }
    }

    fn variable(&mut self, width: u32) -> Handle {
        self.names += 1;
        self.gates += u64::from(width);
        self.z3.mk_const(self.z3.mk_int_symbol(self.names), self.sort(width))
    }

    fn number(&self, value: &ApInt) -> Handle {
        let sort = self.z3.mk_bv_sort(value.width());
        match value.to_u64() {
            Some(small) => self.z3.mk_unsigned_int64(small, sort),
            None => self.z3.numeral(value.to_unsigned().to_string(), sort),
        }
    }

    /// A translated term as a bit vector, even if it has one bit.
    fn bits(&self, term: Term) -> Handle {
        match self.g.width(term) {
            1 => self.z3.mk_ite(self.done[&term], self.number(&ApInt::ones(1)), self.number(&ApInt::zero(1))),
            _ => self.done[&term],
        }
    }

    fn exact(&mut self, node: &Node) -> Handle {
        self.gates += size::gates(self.g, node);
        let (z3, width) = (self.z3, node.width);
        let args: Vec<Handle> = node.args.iter().map(|arg| self.done[arg]).collect();
        let bits = |index: usize| self.bits(node.args[index]);
        let fold = |op: fn(&Context, Handle, Handle) -> Handle| {
            (1..args.len()).fold(bits(0), |all, index| op(z3, all, bits(index)))
        };
        let vector = match node.kind {
            Kind::Const(ref value) if width == 1 => return if value.is_zero() { z3.mk_false() } else { z3.mk_true() },
            Kind::Apply(symbol) => {
                let next = self.functions.len() as i32 + (1 << 28);
                let name = z3.mk_int_symbol(*self.functions.entry((symbol, width)).or_insert(next));
                let domain: Vec<Handle> = node.args.iter().map(|&arg| self.sort(self.g.width(arg))).collect();
                return z3.apply(name, &domain, self.sort(width), &args);
            }
            Kind::Not if width == 1 => return z3.mk_not(args[0]),
            Kind::And if width == 1 => return z3.all(&args),
            Kind::Xor if width == 1 => return args[1..].iter().fold(args[0], |all, &arg| z3.mk_xor(all, arg)),
            Kind::Ite => return z3.mk_ite(args[0], args[1], args[2]),
            Kind::Eq => return z3.mk_eq(args[0], args[1]),
            Kind::Ult => return z3.mk_bvult(bits(0), bits(1)),
            Kind::Slt => return z3.mk_bvslt(bits(0), bits(1)),
            Kind::MulOverflows { signed } => {
                let narrow = self.g.width(node.args[0]);
                let extend =
                    |term: Handle| if signed { z3.mk_sign_ext(narrow, term) } else { z3.mk_zero_ext(narrow, term) };
                let product = z3.mk_bvmul(extend(bits(0)), extend(bits(1)));
                return z3.mk_not(z3.mk_eq(product, extend(z3.mk_extract(narrow - 1, 0, product))));
            }
            Kind::Const(ref value) => self.number(value),
            Kind::Not => z3.mk_bvnot(args[0]),
            Kind::And => fold(Context::mk_bvand),
            Kind::Xor => fold(Context::mk_bvxor),
            Kind::Add => fold(Context::mk_bvadd),
            Kind::Mul => match self.g.value(node.args[0]).filter(ApInt::is_negative) {
                // The negated factor mostly has fewer set bits, and so fewer adders.
                Some(factor) => z3.mk_bvneg(z3.mk_bvmul(self.number(&factor.neg()), bits(1))),
                None => fold(Context::mk_bvmul),
            },
            Kind::UDiv => fold(Context::mk_bvudiv),
            Kind::URem => fold(Context::mk_bvurem),
            Kind::SDiv => fold(Context::mk_bvsdiv),
            Kind::SRem => fold(Context::mk_bvsrem),
            Kind::Shl => fold(Context::mk_bvshl),
            Kind::LShr => fold(Context::mk_bvlshr),
            Kind::AShr => fold(Context::mk_bvashr),
            Kind::Concat => fold(Context::mk_concat),
            Kind::Extract(low) => z3.mk_extract(low + width - 1, low, bits(0)),
            Kind::SExt => z3.mk_sign_ext(width - self.g.width(node.args[0]), bits(0)),
            Kind::NanOr(kind) => {
                let infinity = self.number(&kind.infinity().zext(width - 1));
                z3.mk_ite(z3.mk_bvult(infinity, z3.mk_extract(width - 2, 0, args[0])), args[1], args[0])
            }
            Kind::Float(op, kind) => self.float(op, kind, node),
        };
        if width == 1 { z3.mk_eq(vector, self.number(&ApInt::ones(1))) } else { vector }
    }

    fn float(&self, op: FloatOp, kind: Format, node: &Node) -> Handle {
        let (z3, format) = (self.z3, kind);
        let sort = |format: Format| z3.mk_fpa_sort(format.bits() - format.fraction() - 1, format.fraction() + 1);
        let arg = |index: usize| z3.mk_fpa_to_fp_bv(self.bits(node.args[index]), sort(format));
        let rounding = |mode: Rounding| match mode {
            Rounding::NearestEven => z3.mk_fpa_rne(),
            Rounding::NearestAway => z3.mk_fpa_rna(),
            Rounding::Up => z3.mk_fpa_rtp(),
            Rounding::Down => z3.mk_fpa_rtn(),
            Rounding::TowardZero => z3.mk_fpa_rtz(),
        };
        let (nearest, first) = (z3.mk_fpa_rne(), self.bits(node.args[0]));
        let result = match op {
            FloatOp::Add(mode) => z3.mk_fpa_add(rounding(mode), arg(0), arg(1)),
            FloatOp::Mul(mode) => z3.mk_fpa_mul(rounding(mode), arg(0), arg(1)),
            FloatOp::Div(mode) => z3.mk_fpa_div(rounding(mode), arg(0), arg(1)),
            FloatOp::Fma => z3.mk_fpa_fma(nearest, arg(0), arg(1), arg(2)),
            FloatOp::Sqrt => z3.mk_fpa_sqrt(nearest, arg(0)),
            FloatOp::Round(mode) => z3.mk_fpa_round_to_integral(rounding(mode), arg(0)),
            FloatOp::Convert(from) => {
                z3.mk_fpa_to_fp_float(nearest, z3.mk_fpa_to_fp_bv(first, sort(from)), sort(format))
            }
            FloatOp::FromInt { signed } => {
                // Z3 mishandles the narrowest operands, so it gets a wider one.
                let wide = if signed { z3.mk_sign_ext(2, first) } else { z3.mk_zero_ext(2, first) };
                z3.mk_fpa_to_fp_signed(nearest, wide, sort(format))
            }
            FloatOp::ToInt { signed } => {
                let (least, greatest) = format.integer_range(signed, node.width);
                let [least, greatest] =
                    [least, greatest].map(|limit| z3.mk_fpa_to_fp_bv(self.number(&limit), sort(format)));
                let fits = z3.all(&[z3.mk_fpa_leq(least, arg(0)), z3.mk_fpa_leq(arg(0), greatest)]);
                let whole = z3.mk_extract(node.width - 1, 0, z3.mk_fpa_to_sbv(z3.mk_fpa_rtz(), arg(0), node.width + 2));
                return z3.mk_ite(fits, whole, self.number(&ApInt::zero(node.width)));
            }
            FloatOp::Rem => unreachable!("Z3's remainder is not fmod, so it stays hidden"),
        };
        z3.mk_ite(z3.mk_fpa_is_nan(result), self.number(&format.nan()), z3.mk_fpa_to_ieee_bv(result))
    }
}
