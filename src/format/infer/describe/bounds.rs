//! The range of a field: the values seen, or other values that it always stayed above or below.
//!
//! If `k` was 1 to 20 and never above `n`, it is `1..n`. If it also stayed under half of the
//! greatest `n`, it has a cap of its own, as in `1..min(5, n)`.

use super::{Describer, Known};
use crate::format::infer::Trust;
use crate::format::infer::field::{Gap, Numbers};
use crate::format::syntax::{Domain, Expr, Op, TURN};

/// In how many groups a field must have met another value for that to count as its bound.
const BOUND_EVIDENCE: usize = 3;
/// Smaller values need not fall, and may be alike by chance.
const LEAST_TO_FALL: i64 = 9;
/// A field that gets this far towards a count may be a position. A value that is mistaken for one
/// only gets smaller, but a position that is missed makes the input invalid.
const POSITION_SHARE: f64 = 0.05;
/// Among so many things the last position may never come up, so a field that gets near it is one.
const MANY_POSITIONS: i64 = 200;
const LIKELY_POSITION_SHARE: f64 = 0.75;
/// A constant below this is no modulus.
const LEAST_MODULUS: i64 = 1000;

/// Another value, as a bound on a field.
struct Bound {
    expr: Expr,
    /// The field also stayed well inside it, so the constant that was seen holds too.
    keeps_constant: bool,
}

impl Bound {
    fn beside(self, constant: Expr, op: Op) -> Expr {
        if self.keeps_constant {
            constant.with(op, self.expr)
        } else {
            self.expr
        }
    }
}

/// What is known of a field and another value, apart from their [`Gap`].
#[derive(Clone, Copy)]
struct Relation {
    /// They are single values of one repetition, so never having been equal is taken for a rule.
    peers: bool,
    /// Statements often bound it by such a value, as with k beside a count n.
    likely: bool,
    /// The field is taken for a position among so many things.
    position: bool,
}

impl Describer {
    /// `floor` is given for a count. A field that is not `is_single` is an array.
    pub(super) fn range(
        &mut self,
        name: &str,
        numbers: &Numbers,
        floor: Option<i64>,
        is_single: bool,
    ) -> Domain {
        let least = match floor {
            Some(floor) => self.floor(name, numbers.least, floor),
            None if self.trust == Trust::Validated => numbers.least.min(1),
            None => numbers.least,
        };
        let mut low = numbers.bound(least);
        let mut high = numbers.bound(numbers.most);
        if numbers.decimals == 0
            && (floor.is_some() || !self.may_be_a_modulus(numbers.least, numbers.most))
        {
            let (below, above) = self.bounds(numbers, least, floor.is_some(), is_single);
            if let Some((_, bound)) = &above
                && self.trust == Trust::ScaledDown
                && (least >= LEAST_TO_FALL || (least > 1 && numbers.most >= MANY_POSITIONS * least))
            {
                // What is well below its bound may be a base or a width, for which 1 is too little.
                low = numbers.bound(if bound.keeps_constant { 2 } else { 1 });
            }
            if let Some(bound) = below {
                low = bound.beside(low, Op::Max);
            }
            if let Some(turn) = bound_by_turn(numbers) {
                high = turn;
            } else if let Some((of, bound)) = above {
                // What the turns of a repetition are indices into may fall like any count.
                if !is_single || self.scope[of].depth < self.depth {
                    self.mark_count(of, 1);
                }
                // As with the literals -n..n of a formula.
                let is_mirrored = numbers.least < -(numbers.most / 2).max(MANY_POSITIONS)
                    && numbers.gap(|seen| seen.scope[of].saturating_neg()).least >= 0;
                if is_mirrored && let Some(other) = self.scope[of].expr.clone() {
                    low = Expr::from(0).with(Op::Subtract, other);
                }
                high = bound.beside(high, Op::Min);
            }
        }
        Domain::Range {
            low,
            high,
            rules: numbers.rules(),
        }
    }

    /// Sizes are round numbers. A constant such as 10007 may have to stay a prime, so it neither falls
    /// nor is a bound that could.
    fn may_be_a_modulus(&self, least: i64, most: i64) -> bool {
        let is_round = most % 2 == 0 || most % 5 == 0;
        self.trust == Trust::ScaledDown && least == most && most >= LEAST_MODULUS && !is_round
    }

    /// An earlier value that the field always equals, give or take one: its place in the scope, what
    /// is added to it, and their sum. Nothing shows which of the two a later line is counted or
    /// bounded by, so they have to fall together.
    pub(super) fn twin(&mut self, numbers: &Numbers) -> Option<((usize, i64), Expr)> {
        // A count on a line of its own is told apart by standing just before what it counts.
        let first = match self.trust {
            Trust::Guess => self.line_start,
            Trust::ScaledDown => 0,
            Trust::Validated => return None,
        };
        let mut peers = self.scope.iter().enumerate().skip(first);
        let (of, offset) = peers.find_map(|(of, known)| {
            if known.depth != self.depth || known.expr.is_none() || numbers.decimals > 0 {
                return None;
            }
            let gap = numbers.gap(|seen| seen.scope[of]);
            let keeps_pace = gap.least == gap.most && (-1..=1).contains(&gap.most);
            let is_telling =
                numbers.least >= LEAST_TO_FALL || (gap.most == 0 && self.trust == Trust::Guess);
            (keeps_pace && is_telling).then_some((of, gap.most))
        })?;
        if self.trust == Trust::ScaledDown {
            self.mark_count(of, 1 - offset.min(0));
        }
        Some(((of, offset), self.scope[of].expr.clone()?.plus(offset)))
    }

    /// The latest value in scope that the field stays above, and the least that it stays below.
    fn bounds(
        &self,
        numbers: &Numbers,
        least: i64,
        is_count: bool,
        is_single: bool,
    ) -> (Option<Bound>, Option<(usize, Bound)>) {
        let (mut below, mut above) = (None, None);
        let mut least_total = i128::MAX;
        for (of, known) in self.scope.iter().enumerate() {
            let Known {
                expr: Some(other),
                counts_tests: false,
                twin: None,
                ..
            } = known
            else {
                continue;
            };
            let gap = numbers.gap(|seen| seen.scope[of]);
            let peers = is_single && known.depth == self.depth && self.trust != Trust::Validated;
            let other_is_count = self.counts.contains_key(&known.field);
            if !other_is_count && self.may_be_a_modulus(gap.other_least, gap.other_most) {
                continue;
            }
            // That two constants are equal shows no bound, and a validator will tell if there is one.
            let are_constants = numbers.least == numbers.most && gap.other_least == gap.other_most;
            if are_constants && is_single && self.trust == Trust::Validated {
                continue;
            }
            let share = match self.trust {
                Trust::ScaledDown => POSITION_SHARE,
                _ if gap.other_least >= MANY_POSITIONS => LIKELY_POSITION_SHARE,
                _ => f64::INFINITY,
            };
            let as_upper = Relation {
                peers,
                likely: peers && other_is_count && !is_count,
                position: (other_is_count || known.depth < self.depth || !is_single)
                    && numbers.most as f64 >= gap.other_most as f64 * share,
            };
            let as_lower = Relation {
                peers,
                likely: peers && !other_is_count && is_count,
                position: false,
            };
            if let Some(offset) = upper_offset(numbers, &gap, as_upper)
                && gap.other_total < least_total
            {
                least_total = gap.other_total;
                above = Some((
                    of,
                    Bound {
                        expr: other.clone().plus(offset),
                        keeps_constant: numbers.most < gap.other_most / 2,
                    },
                ));
            } else if is_single && let Some(offset) = lower_offset(numbers, &gap, as_lower) {
                below = Some(Bound {
                    expr: other.clone().plus(offset),
                    keeps_constant: least > gap.other_least.saturating_add(offset)
                        || other_is_count,
                });
            }
        }
        (below, above)
    }
}

/// `i` or `i-1`, as for a list of parents.
fn bound_by_turn(numbers: &Numbers) -> Option<Expr> {
    let gap = numbers.gap(|seen| seen.turn as i64 + 1);
    // The first few turns would bound any small numbers.
    let is_telling = numbers.most > 2 && gap.other_most > 3;
    (is_telling && matches!(gap.most, -1 | 0)).then(|| Expr::Name(TURN.to_owned()).plus(gap.most))
}

/// 0 or -1, if the field is taken to be at most the other value plus that.
///
/// It must have held always, and for a reason: the bound was reached, the ranges overlap, or it is
/// likely.
fn upper_offset(numbers: &Numbers, gap: &Gap, relation: Relation) -> Option<i64> {
    let is_one_group = numbers.seen[0].group == numbers.seen[numbers.seen.len() - 1].group;
    let reached =
        matches!(gap.most, -1 | 0) && (gap.groups_at_most >= BOUND_EVIDENCE || is_one_group);
    let overlaps = numbers.most > gap.other_least;
    if gap.most > 0 || !(reached || overlaps || relation.likely || relation.position) {
        return None;
    }
    let is_strict = gap.most < 0 && (reached || relation.position || (overlaps && relation.peers));
    Some(if is_strict { -1 } else { 0 })
}

/// -1, 0 or 1, if the field is taken to be at least the other value plus that.
fn lower_offset(numbers: &Numbers, gap: &Gap, relation: Relation) -> Option<i64> {
    let overlaps = numbers.least < gap.other_most.saturating_sub(1);
    if gap.least < -1 || !(overlaps || (relation.likely && gap.least >= 0)) {
        return None;
    }
    let may_be_strict = relation.peers && overlaps;
    Some(gap.least.min(if may_be_strict { 1 } else { 0 }))
}
