//! The range of a field: the values seen, or other values that it always stayed above or below.

use super::{Known, Writer, plus};
use crate::format::expr;
use crate::format::infer::Trust;
use crate::format::infer::field::{Gap, Numbers};

impl Writer {
    /// `low..high` and the rules. `floor` is given for a count.
    pub(super) fn range(
        &mut self,
        name: &str,
        numbers: &Numbers,
        floor: Option<i64>,
        is_single: bool,
    ) -> String {
        let least = match floor {
            Some(floor) => self.floor(name, numbers.least, floor),
            None if self.trust == Trust::Validated => numbers.least.min(1),
            None => numbers.least,
        };
        let [mut low, mut high] =
            [least, numbers.most].map(|bound| expr::show(bound, numbers.decimals));
        let mut above: Option<(i128, Option<usize>, String, bool)> = None;
        let mut below = None;
        let usable = |(of, known): (usize, &Known)| {
            Some((
                of,
                known
                    .name
                    .clone()
                    .filter(|_| !known.counts_tests && numbers.decimals == 0)?,
            ))
        };
        for (of, other) in self.scope.iter().enumerate().filter_map(usable) {
            let gap = numbers.gap(|seen| seen.scope[of]);
            let peers =
                is_single && self.scope[of].depth == self.depth && self.trust == Trust::Guess;
            let other_counts = self.counts.contains_key(&self.scope[of].field);
            if let Some(offset) = upper_offset(
                numbers,
                &gap,
                peers && other_counts && floor.is_none(),
                peers,
            ) && above
                .as_ref()
                .is_none_or(|&(total, ..)| gap.other_total < total)
            {
                above = Some((
                    gap.other_total,
                    Some(of),
                    plus(&other, offset),
                    numbers.most < gap.other_most / 2,
                ));
            } else if let Some(offset) = lower_offset(
                numbers,
                &gap,
                peers && !other_counts && floor.is_some(),
                peers,
            )
            .filter(|_| is_single)
            {
                below = Some((
                    plus(&other, offset),
                    least > gap.other_least.saturating_add(offset) || other_counts,
                ));
            }
        }
        let by_turn = numbers.gap(|seen| seen.turn as i64 + 1);
        if matches!(by_turn.most, -1 | 0)
            && numbers.most > 2
            && numbers.decimals == 0
            && by_turn.other_most > 3
        {
            above = Some((0, None, plus("i", by_turn.most), false));
        }
        if let Some((_, of, bound, capped)) = above {
            // What others are indices into may fall like any count.
            of.filter(|_| !is_single || self.depth > 0)
                .filter(|&of| self.scope[of].depth < self.depth + usize::from(!is_single))
                .inspect(|&of| self.mark_count(of, 1));
            high = if capped {
                format!("min({high}, {bound})")
            } else {
                bound
            };
        }
        if let Some((bound, floored)) = below {
            low = if floored {
                format!("max({low}, {bound})")
            } else {
                bound
            };
        }
        let rules = numbers.rules();
        format!(
            "{low}..{high}{}",
            if is_single && self.depth == 0 && !rules.is_empty() {
                rules.replace(" distinct", "")
            } else {
                rules
            }
        )
    }
}

/// 0 or -1, if the field is taken to be at most the other value plus that.
///
/// It must have held always, and for a reason: the bound was reached, or the ranges overlap, or it is `likely`,
/// as for k beside a count n. Between `peers`, never having been equal is taken for a rule.
fn upper_offset(numbers: &Numbers, gap: &Gap, likely: bool, peers: bool) -> Option<i64> {
    let reached = matches!(gap.most, -1 | 0)
        && (gap.groups_at_most >= 3
            || numbers.seen[0].group == numbers.seen[numbers.seen.len() - 1].group);
    let overlaps = numbers.most > gap.other_least;
    (gap.most <= 0 && (reached || overlaps || likely)).then_some(
        if gap.most == -1 && reached || gap.most < 0 && overlaps && peers {
            -1
        } else {
            0
        },
    )
}

/// -1, 0 or 1, if the field is taken to be at least the other value plus that.
fn lower_offset(numbers: &Numbers, gap: &Gap, likely: bool, peers: bool) -> Option<i64> {
    let overlaps = numbers.least < gap.other_most.saturating_sub(1);
    (gap.least >= -1 && (overlaps || (likely && gap.least >= 0)))
        .then(|| gap.least.min(i64::from(peers && overlaps)))
}
