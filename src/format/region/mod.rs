//! The inputs of a format up to some size and value, such as those with n ≤ 5 and a ≤ 7.

#[cfg(test)]
mod tests;
mod words;

use super::Format;
use super::odometer::{Digit, Odometer, Window};
use super::part::Kind;
use super::schema::{Letters, Node, Slot};
use super::source::Source;
use super::walk::{Stop, Walk};
use crate::model::Case;

/// No region is listed if one of its inputs has more values than this.
const MAX_DRAWS: usize = 2000;
/// A count may make so many choices for each input that it is allowed to find, within the bounds below.
/// Most walks over a tree or a permutation are dead ends.
const CHOICES_AN_INPUT: u64 = 200;
const LEAST_CHOICES: u64 = 200_000;
/// This takes a second or two, and cannot be interrupted.
const MOST_CHOICES: u64 = 20_000_000;
/// A walk whose ranges multiply to so many times the allowed count ends the counting at once.
const HOPELESS: f64 = 1e4;
/// A step widens a region by this part, and at least by one.
const STEP_PART: i64 = 4;

#[derive(Clone)]
pub struct Region<'a> {
    format: &'a Format,
    /// How many values each count takes, from its least or from 1.
    sizes: i64,
    /// How many values each other number takes, besides its one nearest to zero.
    spread: i64,
    /// `--max-size` and `--max-value`.
    most_size: Option<i64>,
    most_value: Option<i64>,
}

/// What a region was found to hold.
pub struct Census {
    pub inputs: u64,
    /// See [`Odometer::cuts`].
    cuts: Vec<[bool; 2]>,
}

impl Census {
    /// Whether the region holds every input of its format.
    pub fn is_whole(&self) -> bool {
        !self.cuts.as_flattened().contains(&true)
    }
}

impl<'a> Region<'a> {
    pub fn least(format: &'a Format, most_size: Option<i64>, most_value: Option<i64>) -> Self {
        Self {
            format,
            sizes: 1,
            spread: 0,
            most_size,
            most_value,
        }
    }

    /// All that the caps allow.
    pub fn widest(&self) -> Self {
        Self {
            sizes: i64::MAX,
            spread: i64::MAX,
            ..*self
        }
    }

    /// The next larger one, with greater sizes or with more values. `None` if this one is as large
    /// as the format and the caps allow.
    pub fn wider(&self, census: &Census) -> Option<Self> {
        let step = |from: i64| from.saturating_add((from / STEP_PART).max(1));
        let mut wider = [
            Self {
                sizes: step(self.sizes),
                ..*self
            },
            Self {
                spread: step(self.spread),
                ..*self
            },
        ];
        // Order matters in most problems, so n things need n values.
        if self.spread < self.sizes {
            wider.reverse();
        }
        // A signed number's window grows on one side at a time, so this looks a step further.
        let widens = |other: &Self, slot: Slot| {
            let further = Self {
                spread: (other.spread).saturating_add((other.spread > self.spread).into()),
                ..*other
            };
            let (old, new) = (self.window(slot), further.window(slot));
            let [below, above] = census.cuts[slot];
            (below && new.0 < old.0) || (above && new.1 > old.1)
        };
        let adds_inputs = |other: &Self| (0..census.cuts.len()).any(|slot| widens(other, slot));
        wider.into_iter().find(adds_inputs)
    }

    /// `None` if it holds more than `most` inputs, or if they cannot be counted quickly.
    pub fn census(&self, most: u64) -> Option<Census> {
        let mut odometer = self.odometer();
        let choices = most.saturating_mul(CHOICES_AN_INPUT);
        let mut choices_left = choices.clamp(LEAST_CHOICES, MOST_CHOICES);
        let mut inputs = 0;
        loop {
            inputs += u64::from(self.walk(&mut odometer).ok()?.is_some());
            let choices = odometer.choices();
            choices_left = choices_left.checked_sub(choices.len() as u64 + 1)?;
            let width = |digit: &Digit| digit.range.1.abs_diff(digit.range.0) as f64 + 1.0;
            let product: f64 = choices.iter().map(width).product();
            if inputs > most || product > (most as f64 + 1.0) * HOPELESS {
                return None;
            }
            if !odometer.advance() {
                let cuts = odometer.cuts;
                return Some(Census { inputs, cuts });
            }
        }
    }

    /// Its inputs, except those of an `inner` region. It must have had a census.
    pub fn inputs_outside(&self, inner: Option<&Self>) -> impl Iterator<Item = Case> + use<'a> {
        let (region, inner) = (self.clone(), inner.map(Self::windows));
        let (mut odometer, mut has_more) = (self.odometer(), true);
        let is_inside = move |choices: &[Digit]| {
            let Some(windows) = &inner else { return false };
            (choices.iter()).all(|it| (windows[it.slot].0..=windows[it.slot].1).contains(&it.value))
        };
        std::iter::from_fn(move || {
            while has_more {
                let case = region.walk(&mut odometer).ok()?;
                let is_new = !is_inside(odometer.choices());
                has_more = odometer.advance();
                if case.is_some() && is_new {
                    return case;
                }
            }
            None
        })
    }

    /// The input that the odometer stands at, if that is a valid one.
    fn walk(&self, odometer: &mut Odometer) -> Result<Option<Case>, Stop> {
        let mut walk =
            Walk::new(&self.format.schema, Source::Every(odometer)).with_max_draws(MAX_DRAWS);
        let case = match walk.run() {
            Ok(()) => self.format.case_of(walk),
            Err(Stop::TooLarge) => return Err(Stop::TooLarge),
            Err(_) => return Ok(None),
        };
        // Two alternatives may print the same, and that input counts once.
        let choices = odometer.choices();
        let is_choice = |it: &Digit| self.format.parts[it.slot].kind == Kind::Choice;
        if choices.iter().any(is_choice)
            && let Ok(read) = self.format.read(&case.input)
        {
            let as_read = read.tape.iter().map(|it| (it.lane as Slot, it.value));
            if !as_read.eq(choices.iter().map(|it| (it.slot, it.value))) {
                return Ok(None);
            }
        }
        Ok(Some(case))
    }

    fn odometer(&self) -> Odometer {
        Odometer::new(self.windows())
    }

    fn windows(&self) -> Vec<Window> {
        let slots = 0..self.format.parts.len();
        slots.map(|slot| self.window(slot)).collect()
    }

    fn window(&self, slot: Slot) -> Window {
        let (number, part) = (&self.format.schema.numbers[slot], &self.format.parts[slot]);
        // An alternative, or the last bit of a number.
        if number.name.is_empty() {
            return (0, i64::MAX);
        }
        if let Some(letters) = self.letters(slot) {
            let needs_all = letters.brackets || letters.singles > 0;
            return (0, if needs_all { i64::MAX } else { self.spread });
        }
        let origin = part.origin;
        let window = if number.size_cap.is_some() {
            (i64::MIN, self.greatest_count(slot))
        } else {
            let mut spread = self.spread;
            // A vertex or an index can name anything that there is.
            if number.high.constant().is_none() {
                let counts = (0..slot).filter(|&it| self.is_count(it));
                spread = counts.fold(spread, |most, it| most.max(self.greatest_count(it)));
            }
            let unit = 10_i64.pow(number.decimals);
            let cap = (self.most_value).map_or(i64::MAX, |most| most.saturating_mul(unit));
            let (least, most) = match spread {
                i64::MAX => (i64::MIN, i64::MAX),
                _ if part.is_signed => (-(spread / 2), spread - spread / 2),
                _ => (origin.saturating_sub(spread), origin.saturating_add(spread)),
            };
            (least.max((-cap).min(origin)), most.min(cap.max(origin)))
        };
        if number.is_unsigned && window.1 == i64::MAX {
            return window;
        }
        number.drawn_range((window.0.into(), window.1.into()))
    }

    fn is_count(&self, slot: Slot) -> bool {
        self.format.schema.numbers[slot].size_cap.is_some()
    }

    fn greatest_count(&self, slot: Slot) -> i64 {
        let least = self.format.parts[slot].origin;
        let most = least.max(1).saturating_add(self.sizes - 1);
        most.min(self.most_size.unwrap_or(i64::MAX).max(least))
    }

    fn letters(&self, slot: Slot) -> Option<&'a Letters> {
        letters_in(&self.format.schema.nodes, slot)
    }
}

fn letters_in(nodes: &[Node], slot: Slot) -> Option<&Letters> {
    nodes.iter().find_map(|node| match node {
        Node::Letters(letters) if letters.slot == slot => Some(letters),
        Node::Repeat(repeat) => letters_in(&repeat.body, slot),
        Node::Choice(_, options) => options.iter().find_map(|it| letters_in(it, slot)),
        _ => None,
    })
}
