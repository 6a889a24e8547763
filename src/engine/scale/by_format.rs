//! Small inputs from a generator of large ones, by a format that is inferred from those.

use std::sync::Arc;

use duipai_generators::Draw;

use crate::format::infer::{self, Trust};
use crate::format::{Caps, Format, FormatGenerator};
use crate::judge::Judge;
use crate::model::{Case, CaseId, Generator, Replayed, Result, Taped, Validity, msg};

/// Inference takes about a second for each of these.
const SAMPLE_BYTES: usize = 2 << 20;
/// How many inputs are drawn, to find one that the validator accepts.
const ATTEMPTS: u64 = 200;

pub struct Guessed {
    generator: FormatGenerator,
    judge: Judge,
}

/// `cases` has the largest first.
pub fn infer_from(cases: &[Case]) -> Option<Arc<Format>> {
    let (mut samples, mut bytes) = (Vec::new(), 0);
    for case in cases.iter().rev() {
        if bytes < SAMPLE_BYTES {
            samples.push(case.input.as_ref());
            bytes += case.input.len();
        }
    }
    if samples.is_empty() {
        return None;
    }
    Some(infer::infer(&samples, Trust::ScaledDown)?.format)
}

impl Guessed {
    pub fn new(format: Arc<Format>, caps: Caps, judge: &Judge) -> Self {
        Self {
            generator: FormatGenerator::new(format, caps),
            judge: judge.clone(),
        }
    }

    /// On one line.
    pub fn format(&self) -> String {
        let lines: Vec<&str> = self
            .generator
            .format
            .text()
            .lines()
            .map(str::trim)
            .collect();
        let joined = lines.join("; ");
        joined
            .replace("{;", "{")
            .replace("; }", " }")
            .replace("; |", " |")
    }
}

impl Generator for Guessed {
    fn generate(&self, id: CaseId) -> Result<Case> {
        Ok(self
            .record(id)?
            .case
            .ok_or_else(|| msg!("scale.all_rejected"))?)
    }

    fn taped(&self) -> Result<&dyn Taped> {
        Ok(self)
    }

    fn validity(&self) -> Validity {
        self.judge.validity().unwrap_or(Validity::Inferred)
    }
}

impl Taped for Guessed {
    fn record(&self, id: CaseId) -> Result<Replayed> {
        for attempt in 0..ATTEMPTS {
            let seed = id.seed.wrapping_add(attempt << 32);
            let recorded = self.generator.record(CaseId { seed, ..id })?;
            if let Some(case) = &recorded.case
                && self.judge.validate(&case.input)?.is_ok()
            {
                return Ok(recorded);
            }
        }
        Ok(Replayed::default())
    }

    fn replay(&self, tape: &[Draw], id: CaseId) -> Result<Replayed> {
        self.generator.replay(tape, id)
    }
}

#[cfg(test)]
mod tests {
    use duipai_generators::Dice;

    use super::*;
    use crate::engine::size_of_input;

    const N: i64 = 3000;

    /// So many lines, each made from its number, counted from 1.
    fn lines(count: i64, mut line: impl FnMut(i64) -> String) -> String {
        (1..=count).map(|at| line(at) + "\n").collect()
    }

    fn array(dice: &mut Dice, most: i64) -> String {
        lines(N, |_| dice.roll(1..=most).to_string()).replace('\n', " ") + "\n"
    }

    fn ranges(dice: &mut Dice, count: i64, from: i64) -> String {
        lines(count, |_| {
            let [one, other] = [(); 2].map(|()| from + dice.roll(0..=N - 1));
            format!("{} {}", one.min(other), one.max(other))
        })
    }

    fn tree(dice: &mut Dice) -> String {
        lines(N - 1, |at| format!("{} {}", dice.roll(1..=at), at + 1))
    }

    type Large = fn(&mut Dice) -> String;

    /// Each statement, with a generator that has been left at full size.
    const STATEMENTS: [(&str, Large); 16] = [
        ("1 <= n, m <= 1e5; repeat m { x: -n..n }", |dice| {
            format!("{N} {N}\n{}", lines(N, |_| dice.roll(-N..=N).to_string()))
        }),
        (
            "1 <= n, q <= 1e5; a[n]: 1..1e9; repeat q { 1 <= l <= r <= n }",
            |dice| format!("{N} {N}\n{}{}", array(dice, 1 << 29), ranges(dice, N, 1)),
        ),
        (
            "1 <= q, n <= 1e5; a[n]: 1..1e9; repeat q { 0 <= l <= r < n }",
            |dice| format!("{N} {N}\n{}{}", array(dice, 1 << 29), ranges(dice, N, 0)),
        ),
        ("1 <= n, q <= 1e5; repeat q { 1 <= l <= r <= n }", |dice| {
            format!("{N} 500\n{}", ranges(dice, 500, 1))
        }),
        (
            "1 <= n, q <= 1e5; a[n]: 1..n; repeat q { 1, x: 1..n, v: 1..1e9 | 2, 1 <= l <= r <= n }",
            |dice| {
                let values = array(dice, N);
                let queries = lines(2 * N, |_| match dice.percent(50) {
                    true => format!("1 {} {}", dice.roll(1..=N), dice.roll(1..=1 << 29)),
                    false => format!("2 {}", ranges(dice, 1, 1).trim_end()),
                });
                format!("{N} {}\n{values}{queries}", 2 * N)
            },
        ),
        (
            "1 <= n, q <= 1e5; tree(n); repeat q { 1 <= u, v <= n }",
            |dice| {
                let edges = tree(dice);
                let pairs = lines(N, |_| format!("{} {}", dice.roll(1..=N), dice.roll(1..=N)));
                format!("{N} {N}\n{edges}{pairs}")
            },
        ),
        (
            "n: 1..1e5; a[n]: 1..99; tree(n); q: 1..1e5; repeat q { u: 1..n }",
            |dice| {
                let (values, edges) = (array(dice, 99), tree(dice));
                let vertices = lines(N, |_| dice.roll(1..=N).to_string());
                format!("{N}\n{values}{edges}{N}\n{vertices}")
            },
        ),
        (
            "n: 2..1e5, m: n-1..n-1; a[n]: 1..1e9; repeat m { x: 1..n }",
            |dice| {
                let places = lines(N - 1, |_| dice.roll(1..=N).to_string());
                format!("{N} {}\n{}{places}", N - 1, array(dice, 1 << 29))
            },
        ),
        ("t: 1..9; repeat t { n: 1..1e5; a[n]: 1..n }", |dice| {
            format!(
                "5\n{}",
                lines(5, |_| format!("{N}\n{}", array(dice, N).trim_end()))
            )
        }),
        ("n: 1..1e5, p: 10007..10007; a[n]: 1..1e4", |dice| {
            format!("{N} 10007\n{}", array(dice, 10_000))
        }),
        ("n: 1..1e5, base: 2..36; a[n]: 1..1e9", |dice| {
            format!("{N} {}\n{}", dice.pick(&[3, 16]), array(dice, 1 << 29))
        }),
        (
            "1 <= n, q <= 1e5; a[n]: 1..9; repeat q { 1 <= l <= r <= n }",
            |dice| format!("{N} 4\n{}{}", array(dice, 9), ranges(dice, 4, 1)),
        ),
        (
            "1 <= n, m <= 1e5; repeat m { 1 <= u, v <= n, w: 1..99 }",
            |dice| {
                let edge = |_| {
                    [N, N, 99]
                        .map(|most| dice.roll(1..=most).to_string())
                        .join(" ")
                };
                format!("{N} {}\n{}", 2 * N, lines(2 * N, edge))
            },
        ),
        ("n: 1..1e5, k: 1..n; a[n]: 1..1e9", |dice| {
            format!("{N} 100\n{}", array(dice, 1 << 29))
        }),
        ("1 <= n, m <= 1e5; graph(n, m) connected", |dice| {
            format!("{N} {}\n{}{}", 2 * N - 1, tree(dice), ranges(dice, N, 1))
        }),
        (
            "1 <= n, q <= 1e5; s[n]: \"a-z\"; repeat q { 1 <= l <= r <= n }",
            |dice| {
                let letters = lines(N, |_| dice.pick(&["a", "b"]).to_string()).replace('\n', "");
                format!("{N} {N}\n{letters}\n{}", ranges(dice, N, 1))
            },
        ),
    ];

    #[test]
    fn one_large_input_gives_small_ones_that_fit_the_statement() {
        for (statement, large) in STATEMENTS {
            let valid = Format::parse(statement).unwrap();
            for seed in 0..2 {
                let sample = Case::from(large(&mut Dice::new(seed, 0)));
                assert!(valid.read(&sample.input).is_ok(), "{statement}");
                let format = infer_from(&[sample]).expect(statement);
                let caps = Caps {
                    size: 8,
                    value: None,
                };
                let (text, small) = (format.text().to_owned(), FormatGenerator::new(format, caps));
                for index in (0..2000).step_by(25) {
                    let input = small.generate(CaseId { seed, index }).expect(&text).input;
                    let is_fit = valid.read(&input).is_ok() && size_of_input(&input) < 200;
                    assert!(is_fit, "{statement}\n{text}\n{input:.200?}");
                }
            }
        }
    }

    #[test]
    fn a_tree_between_an_array_and_queries_is_found_at_full_size() {
        const N: i64 = 100_000;
        let dice = &mut Dice::new(0, 0);
        let edges = lines(N - 1, |at| format!("{} {}", dice.roll(1..=at), at + 1));
        let queries = lines(N, |at| format!("{} {} 9", at % 2, dice.roll(1..=N)));
        let values = "7 ".repeat(N as usize);
        let format = infer_from(&[format!("{N} {N}\n{values}\n{edges}{queries}").into()]).unwrap();
        assert!(format.text().contains("tree(n)"), "{}", format.text());
    }

    #[test]
    fn an_array_and_its_queries_are_found_at_a_statements_full_size() {
        let (values, queries) = ("7 ".repeat(200_000), "1 2 3\n".repeat(200_000));
        let sample = Case::from(format!("200000 200000 9\n{values}\n{queries}"));
        let format = infer_from(&[sample]).unwrap();
        assert!(format.text().contains("repeat k"), "{}", format.text());
    }
}
