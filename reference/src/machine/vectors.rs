//! The intrinsics on vectors of integers, by their names without `llvm.` and without types.

use super::{Machine, Manner};
use crate::value::{Kind, Scalar, Step, Stop, Value, cannot_say_if, undefined_if};
use gepard_ir::{AttributeKind, BinaryOp, Flags, Inst, IntPredicate, TypeId};

type Lanes = Vec<Scalar>;

impl Machine<'_> {
    /// `data` is the type of the first argument.
    pub(super) fn vector_intrinsic(
        &mut self,
        name: &str,
        inst: &Inst,
        data: TypeId,
        arguments: &[Value],
    ) -> Step<Value> {
        let name = name.trim_start_matches("experimental.");
        let shape = Value::build(self.module, inst.ty, &mut |kind, _| Ok(Scalar::poison(kind)))?;
        let (poison, lanes) = (shape.leaves(), arguments.iter().map(Value::leaves).collect::<Vec<_>>());
        let types = [inst.ty, data].map(|ty| &self.module.types[self.module.types.scalar(ty)]);
        cannot_say_if(types.iter().any(|ty| matches!(ty, gepard_ir::Type::Float(_))), "a vector intrinsic on floats")?;
        let is_access = ["load", "store", "gather", "scatter"].iter().any(|it| name.ends_with(it));
        let result = match name.strip_prefix("vp.") {
            _ if is_access => self.masked_access(name, inst, data, &lanes, poison)?,
            Some(name) => self.predicated(name, &lanes, poison)?,
            None => self.unpredicated(name, &lanes, poison)?,
        };
        let mut result = result.into_iter();
        shape
            .try_map(&mut |leaf| result.next().filter(|it| it.kind == leaf.kind).ok_or(Stop::CannotSay("another type")))
    }

    fn unpredicated(&mut self, name: &str, arguments: &[Lanes], poison: Lanes) -> Step<Lanes> {
        let (kind, count) = (poison.first().map_or(Kind::BIT, |it| it.kind), poison.len());
        let vscale = self.module.layout.vscale.ok_or(Stop::CannotSay("no vscale"));
        let counted = |number: usize| Scalar::new(kind, number as u64).poisoned_if(number as u64 > kind.ones());
        Ok(match (name, arguments) {
            ("vscale", []) => vec![counted(vscale? as usize)],
            ("stepvector", []) => (0..count as u64).map(|lane| Scalar::new(kind, lane)).collect(),
            ("vector.reverse", [lanes]) => lanes.iter().rev().copied().collect(),
            ("vector.interleave2", [even, odd]) => even.iter().zip(odd).flat_map(|(&a, &b)| [a, b]).collect(),
            ("vector.deinterleave2", [lanes]) => {
                [0, 1].iter().flat_map(|&at| lanes[at..].iter().step_by(2)).copied().collect()
            }
            ("vector.extract", [lanes, start]) if start[0].bits == 0 && count <= lanes.len() => lanes[..count].to_vec(),
            ("vector.insert", [lanes, part, start]) if start[0].bits == 0 && part.len() <= count => {
                [part, &lanes[part.len()..]].concat()
            }
            ("vector.splice.left" | "vector.splice.right", [first, second, offset]) => {
                let Some(rest) = count.checked_sub(self.known(offset[0])?.bits as usize) else { return Ok(poison) };
                [&first[..], second].concat()[if name.ends_with("left") { count - rest } else { rest }..][..count]
                    .to_vec()
            }
            ("vector.compress", [lanes, mask, rest]) => {
                let kept: Lanes = lanes.iter().zip(self.mask(mask)?).filter(|it| it.1).map(|it| *it.0).collect();
                [&kept, &rest[kept.len()..]].concat()
            }
            ("cttz.elts", [mask, zero_is_poison]) => match self.mask(mask)?.iter().position(|&on| on) {
                None if zero_is_poison[0].bits == 1 => poison,
                first => vec![counted(first.unwrap_or(mask.len()))],
            },
            ("get.active.lane.mask", [base, limit]) => {
                let (base, limit) = (u128::from(self.known(base[0])?.bits), self.known(limit[0])?.bits.into());
                (0..count as u128).map(|lane| Scalar::new(Kind::BIT, (base + lane < limit).into())).collect()
            }
            ("masked.udiv" | "masked.sdiv" | "masked.urem" | "masked.srem", [left, right, mask]) => {
                let active = self.mask(mask)?;
                self.in_active_lanes(&name["masked.".len()..], [left, right], &active)?
            }
            (_, [lanes]) if name.starts_with("vector.reduce.") => {
                vec![self.reduce(&name["vector.reduce.".len()..], lanes[0], &lanes[1..])?]
            }
            (_, [left, right]) if left.len() == right.len() => {
                self.in_active_lanes(name, [left, right], &vec![true; count])?
            }
            _ => return Err(Stop::CannotSay("an intrinsic")),
        })
    }

    fn predicated(&mut self, name: &str, arguments: &[Lanes], poison: Lanes) -> Step<Lanes> {
        Ok(match (name, arguments) {
            ("select" | "merge", [mask, then, otherwise, length]) => {
                let length =
                    if name == "merge" { self.known(length[0])?.bits as usize } else { self.length(length, mask)? };
                let lane = |at: usize| match name {
                    _ if at < length => self.select(mask[at], [&then[at].into(), &otherwise[at].into()])?.scalar(),
                    "merge" => Ok(otherwise[at]),
                    _ => Ok(poison[at]),
                };
                (0..mask.len()).map(lane).collect::<Step<_>>()?
            }
            ("reverse", [lanes, mask, length]) => {
                let (active, length) = (self.active(mask, length)?, self.length(length, mask)?);
                (0..lanes.len()).map(|at| if active[at] { lanes[length - 1 - at] } else { poison[at] }).collect()
            }
            (_, [start, lanes, mask, length]) if name.starts_with("reduce.") => {
                let kept: Lanes =
                    lanes.iter().zip(self.active(mask, length)?).filter(|it| it.1).map(|it| *it.0).collect();
                vec![self.reduce(&name["reduce.".len()..], start[0], &kept)?]
            }
            (_, [left, right, mask, length]) => {
                let active = self.active(mask, length)?;
                self.in_active_lanes(name, [left, right], &active)?
            }
            _ => return Err(Stop::CannotSay("an intrinsic")),
        })
    }

    fn mask(&mut self, mask: &[Scalar]) -> Step<Vec<bool>> {
        mask.iter().map(|&on| Ok(self.known(on)?.bits != 0)).collect()
    }

    fn length(&mut self, length: &[Scalar], lanes: &[Scalar]) -> Step<usize> {
        let length = self.known(length[0])?.bits as usize;
        undefined_if(length > lanes.len(), "a vector length that exceeds the vector").map(|()| length)
    }

    fn active(&mut self, mask: &[Scalar], length: &[Scalar]) -> Step<Vec<bool>> {
        let length = self.length(length, mask)?;
        Ok(self.mask(mask)?.into_iter().enumerate().map(|(at, on)| on && at < length).collect())
    }

    fn in_active_lanes(&mut self, name: &str, [left, right]: [&Lanes; 2], active: &[bool]) -> Step<Lanes> {
        let lane = |((&a, &b), &on): ((&Scalar, _), _)| {
            if on { self.combine_by(name, a, b) } else { Ok(Scalar::poison(a.kind)) }
        };
        left.iter().zip(right).zip(active).map(lane).collect()
    }

    fn reduce(&mut self, name: &str, start: Scalar, lanes: &[Scalar]) -> Step<Scalar> {
        lanes.iter().try_fold(start, |all, &lane| self.combine_by(name, all, lane))
    }

    fn combine_by(&mut self, name: &str, a: Scalar, b: Scalar) -> Step<Scalar> {
        if let Some(op) = BinaryOp::from_keyword(name) {
            return self.binary(op, Flags::empty(), a, b);
        }
        cannot_say_if(!["smin", "smax", "umin", "umax", "pext", "pdep"].contains(&name), "an intrinsic")?;
        if a.poison || b.poison {
            return Ok(Scalar::poison(a.kind));
        }
        let (a, b) = (self.known(a)?, self.known(b)?);
        let chosen = || (0..64).filter(|bit| b.bits >> bit & 1 == 1).enumerate();
        let keeps_first = match name {
            "pext" => return Ok(Scalar::new(a.kind, chosen().map(|(low, high)| (a.bits >> high & 1) << low).sum())),
            "pdep" => return Ok(Scalar::new(a.kind, chosen().map(|(low, high)| (a.bits >> low & 1) << high).sum())),
            "smin" => IntPredicate::Slt,
            "smax" => IntPredicate::Sgt,
            "umin" => IntPredicate::Ult,
            _ => IntPredicate::Ugt,
        };
        Ok(if self.compare(keeps_first, Flags::empty(), a, b)?.bits == 1 { a } else { b })
    }

    /// One access for each lane that is on, in order.
    fn masked_access(
        &mut self,
        name: &str,
        inst: &Inst,
        data: TypeId,
        arguments: &[Lanes],
        poison: Lanes,
    ) -> Step<Lanes> {
        let stores = name.ends_with("store") || name.ends_with("scatter");
        let (place, element) = (usize::from(stores), self.module.types.scalar(if stores { data } else { inst.ty }));
        let size = Kind::of(self.module, element)?.size();
        let (active, mut lanes) = match (&arguments[place + 1..], name.starts_with("vp.")) {
            ([.., mask, length], true) => (self.active(mask, length)?, poison),
            ([mask, otherwise], false) if !stores => (self.mask(mask)?, otherwise.clone()),
            ([mask], false) if stores => (self.mask(mask)?, poison),
            _ => return Err(Stop::CannotSay("a masked access")),
        };
        let align = inst.op.call().and_then(|call| call.args[place].int(AttributeKind::Align));
        self.doubtful_if(align.is_none() && name.starts_with("vp."), "an access with a default alignment")?;
        let stride = if name.contains("strided") { self.known(arguments[place + 1][0])?.signed() as u64 } else { size };
        let is_packed = name.ends_with("expandload") || name.ends_with("compressstore");
        for (rank, at) in (0..active.len()).filter(|&at| active[at]).enumerate() {
            let pointer = match &arguments[place][..] {
                [base] => base.plus(stride.wrapping_mul(if is_packed { rank } else { at } as u64)),
                pointers => pointers[at],
            };
            self.doubtful_if(
                name.contains("strided") && !self.is_aligned(pointer, align.unwrap_or(1)),
                "a misaligned lane",
            )?;
            if stores {
                self.store(pointer, element, &arguments[0][at].into(), Manner::PLAIN)?;
            } else {
                lanes[at] = self.load(pointer, element, Manner::PLAIN)?.scalar()?;
            }
        }
        Ok(lanes)
    }
}
