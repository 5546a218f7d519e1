//! Chooses inputs: special values and their pairs, a program's own thresholds and their
//! neighbours, then seeded random ones. Where there are few enough, it takes them all.

use crate::interpret::model::{decode, encode};
use crate::ir::{Kinds, Type, float};
use alloc::vec::Vec;
use core::f64::consts::{FRAC_PI_2, PI};

/// Beyond this, a program's constants are a table and not thresholds.
const MAX_THRESHOLDS: usize = 128;

/// Each threshold is tried with either sign, and up to two steps to either side.
const NEIGHBOURS: u64 = 10;

/// SplitMix64.
pub struct Random(pub u64);

impl Random {
    pub fn next(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ mixed >> 31
    }

    pub fn below(&mut self, bound: usize) -> usize {
        (((self.next() >> 32) * bound as u64) >> 32) as usize
    }

    fn pick(&mut self, choices: &[u64]) -> u64 {
        choices[self.below(choices.len())]
    }
}

#[derive(Default)]
struct Landmarks {
    specials: Vec<u64>,
    thresholds: Vec<u64>,
}

pub struct Inputs {
    /// Each lane's type.
    lanes: Vec<Type>,
    landmarks: [Landmarks; Kinds::COUNT],
    random: Random,
    next: u64,
    /// Where the special pairs end, and where the thresholds do.
    phases: [u64; 2],
    total: u64,
    pub is_exhaustive: bool,
}

impl Inputs {
    pub fn new(
        lanes: Vec<Type>,
        constants: &[(u32, Type, u64)],
        samples: u64,
        seed: u64,
    ) -> Inputs {
        let mut landmarks: [Landmarks; Kinds::COUNT] = Default::default();
        for &ty in &lanes {
            if landmarks[ty.kind_index()].specials.is_empty() {
                landmarks[ty.kind_index()] =
                    Landmarks { specials: specials(ty), thresholds: thresholds(ty, constants) };
            }
        }
        let leading = || lanes.iter().take(2).map(|ty| &landmarks[ty.kind_index()]);
        let pairs: u64 = leading().map(|it| it.specials.len() as u64).product();
        let most = leading().map(|it| it.thresholds.len() as u64).max().unwrap_or(0);
        let near = most * NEIGHBOURS * if lanes.len() > 1 { 8 } else { 1 };
        let bits: u64 = lanes.iter().map(|ty| u64::from(ty.width())).sum();
        let is_exhaustive = bits <= samples.max(1 << 16).ilog2().into();
        let total = if is_exhaustive { 1 << bits } else { samples.saturating_add(pairs + near) };
        Inputs {
            lanes,
            landmarks,
            random: Random(seed),
            next: 0,
            phases: [pairs, pairs + near],
            total,
            is_exhaustive,
        }
    }

    pub fn part(self, index: u32, count: u32) -> Inputs {
        let edge = |index: u32| {
            self.total.div_ceil(count.max(1).into()).saturating_mul(index.into()).min(self.total)
        };
        let random = Random(self.random.0 ^ u64::from(index) << 32);
        Inputs { next: edge(index), total: edge(index.saturating_add(1)), random, ..self }
    }

    /// For a test of many rules, which cannot afford every half.
    #[cfg(all(test, not(target_arch = "wasm32")))]
    pub fn sampled(self, samples: u64) -> Inputs {
        Inputs { total: self.phases[1] + samples, is_exhaustive: false, ..self }
    }

    pub fn remaining(&self) -> u64 {
        self.total - self.next
    }

    /// Gives the number of rows: `most`, or fewer at the end.
    pub fn fill(&mut self, columns: &mut Vec<u64>, most: usize) -> usize {
        let rows = self.remaining().min(most as u64) as usize;
        // The first two lanes take turns at the thresholds.
        let turns = self.lanes.len().clamp(1, 2) as u64;
        columns.resize(rows * self.lanes.len(), 0);
        for row in 0..rows {
            // The input's number, read as one digit for each choice.
            let mut rest = self.next;
            let mut digit = |base: u64| {
                let digit = rest % base;
                rest /= base;
                digit
            };
            for lane in 0..self.lanes.len() {
                let ty = self.lanes[lane];
                let Landmarks { specials, thresholds } = &self.landmarks[ty.kind_index()];
                let bits = if self.is_exhaustive {
                    digit(1 << ty.width())
                } else if self.next < self.phases[0] && lane < 2 {
                    specials[digit(specials.len() as u64) as usize]
                } else if self.next < self.phases[0] {
                    self.random.pick(specials)
                } else if self.next < self.phases[1] && lane as u64 == self.next % turns {
                    let [_, step, threshold] =
                        [turns, NEIGHBOURS, thresholds.len() as u64].map(&mut digit);
                    neighbour(thresholds[threshold as usize], ty, step)
                } else {
                    self.random_lane(ty, (lane > 0 && self.lanes[0] == ty).then(|| columns[row]))
                };
                columns[lane * rows + row] = bits & ty.mask();
            }
            self.next += 1;
        }
        rows
    }

    /// `first` is the row's first lane, if it is of this type too.
    #[inline]
    fn random_lane(&mut self, ty: Type, first: Option<u64>) -> u64 {
        let Inputs { random, landmarks, next, .. } = self;
        let Landmarks { specials, thresholds } = &landmarks[ty.kind_index()];
        let bits = random.next();
        // Runs of rows are of one kind, which is quicker to make and to run. One in eight mixes.
        let kind = if *next / 16 % 8 == 7 { random.below(8) as u64 } else { *next / 16 % 8 };
        let stored = if ty.is_float() { float::fraction_bits(ty) } else { ty.width() };
        let scale = random.below(stored as usize) as u32;
        let nearby = |center: u64| center.wrapping_add((bits as i64 >> (63 - scale)) as u64);
        match (kind, first) {
            (0 | 1, _) => bits,
            (7, _) => random.pick(specials),
            // A threshold may be on the operands' ratio.
            (2, Some(first)) if ty.is_float() => {
                nearby(encode(decode(first, ty) / decode(random.pick(thresholds), ty), ty))
            }
            (2, _) => nearby(random.pick(thresholds)),
            _ if ty.is_int() => nearby(0),
            (3, _) => encode((bits as i64 >> (43 + random.below(20))) as f64, ty),
            _ => {
                let reach = if kind == 4 { 15 } else { 7 };
                let exponent = float::exponent_bias(ty) as u64 - reach
                    + random.below(2 * reach as usize + 1) as u64;
                let ordinary = bits & !float::infinity(ty) | exponent << stored;
                // Few significant bits make ties for a narrower type. Go a step off them, too.
                if kind == 4 {
                    neighbour(ordinary >> scale << scale, ty, 2 + random.below(6) as u64)
                } else {
                    ordinary
                }
            }
        }
    }
}

fn neighbour(bits: u64, ty: Type, step: u64) -> u64 {
    let negated = if ty.is_float() { bits ^ float::sign_bit(ty) } else { bits.wrapping_neg() };
    (if step & 1 == 0 { bits } else { negated }).wrapping_add(step / 2).wrapping_sub(2)
}

fn specials(ty: Type) -> Vec<u64> {
    let (top, width) = (float::sign_bit(ty), u64::from(ty.width()));
    if ty.is_int() {
        return Vec::from([0, 1, 2, 3, width - 1, width, width + 1, top - 1, top, top + 1, !1, !0]);
    }
    let (infinity, normal) = (float::infinity(ty), 1 << float::fraction_bits(ty));
    let plain =
        [0.0, 1.0, f64::INFINITY, f64::NAN, 7.0, 3.0, 2.0, 0.5, 100.0, 1e10, 1e-8, PI, FRAC_PI_2];
    let edges = [1, normal - 1, normal, infinity - normal, infinity - 1];
    let sizes = plain.iter().map(|&value| encode(value, ty)).chain(edges);
    sizes.flat_map(|size| [size, size | top]).collect()
}

/// A program's constants, as values of `ty`. An integer may be a float's bits, or its high word.
fn thresholds(ty: Type, constants: &[(u32, Type, u64)]) -> Vec<u64> {
    let mut found = Vec::from([if ty.is_float() { encode(1.0, ty) } else { 0 }]);
    for &(_, of, bits) in constants {
        let threshold = match (of.is_float(), ty.is_float()) {
            (true, true) => encode(decode(bits, of), ty),
            (false, true) if of.width() * 2 == ty.width() => bits << of.width(),
            _ => bits & ty.mask(),
        };
        if found.len() < MAX_THRESHOLDS && !found.contains(&threshold) {
            found.push(threshold);
        }
    }
    found
}
