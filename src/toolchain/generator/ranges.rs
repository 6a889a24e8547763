//! Arguments such as `{1..100}`, which are drawn for each case.

use std::ffi::OsString;
use std::sync::LazyLock;

use duipai_generators::{Dice, Draw};
use regex::{Captures, Regex};

use crate::model::values::parse_count;
use crate::model::{Result, msg};

/// That of the first range, far from the shims' lanes.
const FIRST_LANE: u64 = 1 << 63;

static RANGE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"\{(-?[0-9][0-9_e]*)\.\.(-?[0-9][0-9_e]*)\}").expect("a fixed pattern")
});

/// A generator's own arguments.
#[derive(Clone, Default)]
pub struct Ranges {
    args: Vec<OsString>,
    /// Each at its least.
    draws: Vec<Draw>,
}

impl Ranges {
    pub fn of(args: &[OsString]) -> Result<Self> {
        let mut draws = Vec::new();
        for arg in args.iter().filter_map(as_word) {
            for found in RANGE.captures_iter(arg) {
                let (low, high) = match (integer(&found[1]), integer(&found[2])) {
                    (Some(low), Some(high)) if low <= high => (low, high),
                    _ => return Err(msg!("generator.bad_range", range = found[0]).into()),
                };
                draws.push(Draw {
                    lane: FIRST_LANE + draws.len() as u64,
                    value: low,
                    low,
                    high,
                });
            }
        }
        let args = args.to_vec();
        Ok(Self { args, draws })
    }

    pub fn is_empty(&self) -> bool {
        self.draws.is_empty()
    }

    pub fn owns(&self, draw: &Draw) -> bool {
        self.draws.iter().any(|it| it.lane == draw.lane)
    }

    pub fn draw(&self, seed: u32) -> Vec<Draw> {
        let fresh = |&draw: &Draw| Draw {
            value: choose(&mut Dice::new(seed.into(), draw.lane), draw),
            ..draw
        };
        self.draws.iter().map(fresh).collect()
    }

    /// The values that an edited tape asks for.
    pub fn replay(&self, tape: &[Draw]) -> Vec<Draw> {
        let asked = |&draw: &Draw| {
            let on_tape = tape.iter().find(|it| it.lane == draw.lane);
            let value = on_tape.map_or(0, |it| it.value).clamp(draw.low, draw.high);
            Draw { value, ..draw }
        };
        self.draws.iter().map(asked).collect()
    }

    /// The arguments, with these values in place of the ranges.
    pub fn filled(&self, draws: &[Draw]) -> Vec<OsString> {
        let mut values = draws.iter().map(|it| it.value.to_string());
        let fill = |arg: &OsString| match as_word(arg) {
            Some(text) => {
                let next = |_: &Captures| values.next().unwrap_or_default();
                RANGE.replace_all(text, next).into_owned().into()
            }
            None => arg.clone(),
        };
        self.args.iter().map(fill).collect()
    }
}

/// An argument with spaces may be a script for a shell, which has such ranges of its own.
fn as_word(arg: &OsString) -> Option<&str> {
    arg.to_str().filter(|it| !it.contains(char::is_whitespace))
}

fn integer(text: &str) -> Option<i64> {
    let magnitude = i64::try_from(parse_count(text.trim_start_matches('-')).ok()?).ok()?;
    Some(if text.starts_with('-') {
        -magnitude
    } else {
        magnitude
    })
}

/// Drawn evenly, `{1..100000}` would hardly ever be small or at a bound, where the bugs are.
fn choose(dice: &mut Dice, Draw { low, high, .. }: Draw) -> i64 {
    match dice.roll(0..=15) {
        0 => low,
        1 => high,
        2..=8 => {
            let bits = u64::BITS - high.abs_diff(low).leading_zeros();
            let span = 1 << dice.roll(0..=i64::from(bits.min(62)));
            dice.roll(low..=high.min(low.saturating_add(span)))
        }
        _ => dice.roll(low..=high),
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    fn ranges(line: &str) -> Result<Ranges> {
        Ranges::of(&Vec::from_iter(line.split(' ').map(OsString::from)))
    }

    #[test]
    fn a_wide_range_gives_small_values_and_both_bounds() {
        let ranges = ranges("{1..1e5}").unwrap();
        let seen = BTreeSet::from_iter((0..300).map(|seed| ranges.draw(seed)[0].value));
        assert_eq!((seen.first(), seen.last()), (Some(&1), Some(&100_000)));
        assert!(seen.range(2..=20).count() >= 5);
    }

    #[test]
    fn an_edited_tape_stays_within_the_ranges() {
        let ranges = ranges("-n={3..9} {seed} {-5..5}x{1,2}").unwrap();
        let mut tape = ranges.draw(1);
        tape.remove(0);
        tape[0].value = -99;
        assert_eq!(
            ranges.filled(&ranges.replay(&tape)),
            ["-n=3", "{seed}", "-5x{1,2}"]
        );
    }

    #[test]
    fn a_shells_script_is_left_alone() {
        let script = ["for i in {1..5}; do echo $i; done".into()];
        assert!(Ranges::of(&script).unwrap().is_empty());
    }

    #[test]
    fn empty_and_huge_ranges_are_refused() {
        assert!(ranges("{9..3}").is_err() && ranges("{1..1e30}").is_err());
    }
}
