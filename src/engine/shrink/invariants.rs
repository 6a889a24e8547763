//! Rules that every output of a generator kept and that a format cannot state, such as "never pop
//! an empty stack".
//!
//! They are learnt from the samples' tapes by trying every rule of a few kinds, and bind each
//! inferred candidate. They are for what `same_bug` cannot see: a brute that keeps its stack in an
//! array takes no other branch when that is empty.

use std::collections::{BTreeMap, HashMap};

use duipai_generators::Draw;

use crate::format::{Format, Lane, has_directed_cycle};
use crate::model::Tape;

/// Rules are tried for all pairs of lanes, so only for formats and samples up to these sizes.
const MAX_LANES: usize = 24;
const MAX_DRAWS: usize = 5000;
/// Fewer samples that put a rule to the test prove too little.
const EVIDENCE: usize = 20;

#[derive(Debug, Clone, Copy)]
enum Invariant {
    /// Before each query of one kind, there have been more that add than that remove.
    Stocked {
        lane: u64,
        kind: i64,
        adds: i64,
        removes: Option<i64>,
    },
    /// Each value has come up before in another lane, and perhaps is then used up.
    Known {
        lane: u64,
        source: u64,
        uses_up: bool,
    },
    /// Item by item, a lane is at least `gap` above another.
    Above { lane: u64, other: u64, gap: i64 },
    /// The values name turns of a loop, which `turns` opens, and never lead back to their own.
    Acyclic { lane: u64, turns: u64 },
}

fn values(tape: &[Draw], lane: u64) -> Vec<i64> {
    tape.iter()
        .filter(|draw| draw.lane == lane)
        .map(|draw| draw.value)
        .collect()
}

impl Invariant {
    /// `None` if the tape does not put it to the test.
    fn holds(self, tape: &[Draw]) -> Option<bool> {
        match self {
            Self::Stocked {
                lane,
                kind,
                adds,
                removes,
            } => is_stocked(&values(tape, lane), kind, adds, removes),
            Self::Known {
                lane,
                source,
                uses_up,
            } => are_known(tape, lane, source, uses_up),
            Self::Above { lane, other, gap } => {
                let (highs, lows) = (values(tape, lane), values(tape, other));
                let is_above = |(high, low): (&i64, &i64)| high.saturating_sub(*low) >= gap;
                Some(highs.len() == lows.len() && highs.iter().zip(&lows).all(is_above))
            }
            Self::Acyclic { lane, turns } => is_acyclic(tape, lane, turns),
        }
    }

    fn is_shown_by(self, samples: &[&Tape]) -> bool {
        let mut evidence = 0;
        for tape in samples {
            match self.holds(tape) {
                Some(false) => return false,
                Some(true) => evidence += 1,
                None => {}
            }
        }
        evidence >= EVIDENCE
    }
}

fn is_stocked(kinds: &[i64], kind: i64, adds: i64, removes: Option<i64>) -> Option<bool> {
    let mut stock = 0;
    for &now in kinds {
        if now == kind && stock <= 0 {
            return Some(false);
        }
        if now == adds {
            stock += 1;
        }
        if Some(now) == removes {
            stock -= 1;
        }
    }
    kinds.contains(&kind).then_some(true)
}

fn are_known(tape: &[Draw], lane: u64, source: u64, uses_up: bool) -> Option<bool> {
    let mut stocks: HashMap<i64, usize> = HashMap::new();
    let mut holds = None;
    for draw in tape {
        if draw.lane == source {
            *stocks.entry(draw.value).or_default() += 1;
        } else if draw.lane == lane {
            let Some(stock @ 1..) = stocks.get_mut(&draw.value) else {
                return Some(false);
            };
            if uses_up {
                *stock -= 1;
            }
            holds = Some(true);
        }
    }
    holds
}

fn is_acyclic(tape: &[Draw], lane: u64, turns: u64) -> Option<bool> {
    let count = values(tape, turns).len();
    let mut turn = 0;
    let mut links = Vec::new();
    for draw in tape {
        if draw.lane == turns {
            turn += 1;
        }
        if draw.lane == lane {
            match usize::try_from(draw.value) {
                Ok(to) if turn > 0 && to <= count => links.push([turn, to]),
                _ => return Some(false),
            }
        }
    }
    (!links.is_empty()).then(|| !has_directed_cycle(count + 1, &links))
}

#[derive(Debug, Default)]
pub struct Invariants(Vec<Invariant>);

impl Invariants {
    /// `None` if the samples show a rule that cannot be kept, such as a length that follows some
    /// number loosely.
    pub fn learn(format: &Format, samples: &[Tape]) -> Option<Self> {
        let samples: Vec<&Tape> = samples
            .iter()
            .filter(|tape| tape.len() <= MAX_DRAWS)
            .collect();
        let lanes: BTreeMap<u64, Lane> = format.lanes().collect();
        if lanes.len() > MAX_LANES {
            return Some(Self::default());
        }
        let is_repeated = |&lane: &u64| samples.iter().any(|tape| values(tape, lane).len() > 1);
        let (repeated, single): (Vec<u64>, Vec<u64>) = lanes.keys().copied().partition(is_repeated);
        let has_counts = lanes.values().any(|&role| role == Lane::Count);
        for (&lane, &role) in &lanes {
            let follows = |&other: &u64| other != lane && go_together(&samples, [lane, other]);
            match role {
                Lane::UnstatedLength if single.iter().any(follows) => return None,
                // Most likely these are more tests, laid out like the first, or they end with a
                // mark such as `0 0`.
                Lane::UnstatedTurns if has_counts || end_alike(&samples) => return None,
                _ => {}
            }
        }
        let mut invariants = conceivable(&lanes, &repeated);
        invariants.retain(|invariant| invariant.is_shown_by(&samples));
        Some(Self(invariants))
    }

    pub fn allow(&self, tape: &[Draw]) -> bool {
        self.0
            .iter()
            .all(|invariant| invariant.holds(tape) != Some(false))
    }
}

/// Every rule of each kind. `repeated` are the lanes that some sample draws more than once.
fn conceivable(lanes: &BTreeMap<u64, Lane>, repeated: &[u64]) -> Vec<Invariant> {
    let mut invariants = Vec::new();
    for (&lane, &role) in lanes {
        let Lane::Choice(kinds) = role else { continue };
        for kind in 0..kinds {
            for adds in 0..kinds {
                let removers = (0..kinds).map(Some).chain([None]);
                invariants.extend(removers.map(|removes| Invariant::Stocked {
                    lane,
                    kind,
                    adds,
                    removes,
                }));
            }
        }
    }
    let columns = || {
        repeated
            .iter()
            .copied()
            .filter(|lane| lanes[lane] == Lane::Value)
    };
    for lane in columns() {
        invariants.extend(
            repeated
                .iter()
                .map(|&turns| Invariant::Acyclic { lane, turns }),
        );
        for other in columns().filter(|&other| other != lane) {
            invariants.extend([false, true].map(|uses_up| Invariant::Known {
                lane,
                source: other,
                uses_up,
            }));
            invariants.extend([0, 1].map(|gap| Invariant::Above { lane, other, gap }));
        }
    }
    invariants
}

fn end_alike(samples: &[&Tape]) -> bool {
    let last = |tape: &Tape| tape.last().map(|draw| draw.value);
    samples.iter().all(|tape| last(tape) == last(samples[0]))
}

/// Whether the first values of two lanes are strongly correlated.
fn go_together(samples: &[&Tape], lanes: [u64; 2]) -> bool {
    let [first, second] = lanes.map(|lane| {
        let seen: Vec<f64> = samples
            .iter()
            .map(|tape| {
                values(tape, lane)
                    .first()
                    .map_or(0.0, |&value| value as f64)
            })
            .collect();
        let mean = seen.iter().sum::<f64>() / seen.len() as f64;
        seen.into_iter()
            .map(|value| value - mean)
            .collect::<Vec<_>>()
    });
    let product = |left: &[f64], right: &[f64]| {
        left.iter()
            .zip(right)
            .map(|(left, right)| left * right)
            .sum::<f64>()
    };
    samples.len() >= EVIDENCE
        && product(&first, &second).powi(2)
            > 0.5 * product(&first, &first) * product(&second, &second)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What the invariants of some samples, each seen often, make of each candidate.
    fn allowed<const N: usize>(
        format: &str,
        samples: &[&str],
        candidates: [&str; N],
    ) -> Option<[bool; N]> {
        let format = Format::parse(format).unwrap();
        let tape = |input: &str| {
            format
                .read(input.replace('/', "\n").as_bytes())
                .unwrap()
                .tape
        };
        let samples: Vec<Tape> = samples.repeat(EVIDENCE).into_iter().map(tape).collect();
        Invariants::learn(&format, &samples)
            .map(|invariants| candidates.map(|input| invariants.allow(&tape(input))))
    }

    #[test]
    fn each_kind_of_invariant_is_learnt_and_kept() {
        let log = "q: 1..9; repeat q { \"I\", x: 1..99 | \"D\", x: 1..99 | \"TOP\" }";
        let samples = [
            "5/I 50/I 70/D 50/TOP/D 70",
            "5/I 80/TOP/TOP/TOP/D 80",
            "3/I 60/D 60/I 61",
        ];
        let candidates = [
            "2/I 11/TOP",
            "1/TOP",
            "3/I 11/D 11/TOP",
            "4/I 11/I 12/D 11/D 11",
        ];
        assert_eq!(
            allowed(log, &samples, candidates),
            Some([true, false, false, false])
        );

        let spans = "n: 1..9; l[n]: 0..99; r[n]: 0..99";
        assert_eq!(
            allowed(spans, &["2/10 50/20 51"], ["1/5/6", "1/5/5"]),
            Some([true, false])
        );

        let needs = "n: 1..9; repeat n { k: 0..2, a[k]: 1..n }";
        assert_eq!(
            allowed(needs, &["3/1 3/2 1 3/0"], ["2/0/1 1", "2/1 2/1 1"]),
            Some([true, false])
        );
    }

    #[test]
    fn a_length_that_follows_a_number_cannot_be_kept() {
        let format = "n: 1..9; a[1..9]: 0..9";
        assert_eq!(
            allowed(format, &["1/7 2", "2/4 4 0", "3/1 9 3 3 3"], []),
            None
        );
        assert_eq!(
            allowed(format, &["1/7 2", "2/4 4 0 1", "3/1 9"], []),
            Some([])
        );
        assert_eq!(
            allowed("repeat 1..9 { x: 0..9 }", &["4/0", "1/2/0"], []),
            None
        );
    }
}
