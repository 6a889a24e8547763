//! The numbers and words that the programs and the samples mention.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::problem::Problem;
use crate::problem::samples::Sample;
use crate::text;

/// Of each kind, from each source and each sample.
const MAX_FROM_A_SOURCE: usize = 200;
const MAX_FROM_A_SAMPLE: usize = 12;
const MAX_WORD: usize = 20;

#[derive(Debug, Default, PartialEq)]
pub struct Dictionary {
    /// Above 1, in order.
    pub constants: Vec<i64>,
    /// The samples'. They are many, and mean less.
    pub examples: Vec<i64>,
    pub words: Vec<Vec<u8>>,
}

impl Dictionary {
    pub fn of(problem: &Problem, samples: &[Sample]) -> Self {
        let programs = problem.judge.reference.iter().chain(&problem.solutions);
        let mut dictionary = Self::of_sources(programs.map(|it| it.text()));
        for text in samples.iter().flat_map(|it| [&it.input, &it.answer]) {
            for token in text::tokens(text).take(MAX_FROM_A_SAMPLE) {
                match text::integer(token) {
                    Some(number) => dictionary.examples.push(number),
                    None if token.len() <= MAX_WORD => dictionary.words.push(token.to_vec()),
                    None => {}
                }
            }
        }
        dictionary
    }

    fn of_sources<'t>(sources: impl Iterator<Item = &'t str>) -> Self {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            let number = r"0[xX][[:xdigit:]]+|[0-9][0-9_']*(?:\.[0-9]*)?(?:[eE]\+?[0-9]+)?";
            let pattern = format!(
                r#"(?x) \#[\ \t]*include.*
                | "(?<word>(?:[^"\\\n]|\\.)*)" | '(?<letters>(?:[^'\\\n]|\\.)*)'
                | [A-Za-z_][A-Za-z_0-9]*
                | (?<left>{number})[uUlL]* (?:\ *(?<op><<|\*\*)\ *(?<right>[0-9]+))?
                  (?:\)?\ *(?<sign>[-+])\ *(?<added>[0-9]+))?"#
            );
            Regex::new(&pattern).expect("a fixed pattern")
        });
        let (mut constants, mut words) = (BTreeSet::new(), BTreeSet::new());
        for source in sources {
            let tokens: Vec<Captures> = TOKEN.captures_iter(source).collect();
            let numbers = tokens.iter().filter_map(values).flatten();
            constants.extend(numbers.filter(|&it| it > 1).take(MAX_FROM_A_SOURCE));
            let literals = tokens
                .iter()
                .filter_map(|it| it.name("word").or(it.name("letters")));
            let all = literals.flat_map(|it| text::tokens(it.as_str().as_bytes()));
            let is_word = |word: &&[u8]| word.len() <= MAX_WORD && !word.contains(&b'%');
            words.extend(
                all.filter(is_word)
                    .take(MAX_FROM_A_SOURCE)
                    .map(<[u8]>::to_vec),
            );
        }
        Self {
            constants: constants.into_iter().collect(),
            examples: Vec::new(),
            words: words.into_iter().collect(),
        }
    }

    pub fn has_words(&self) -> bool {
        !self.words.is_empty()
    }
}

/// For `10**9 + 7`, the whole, the power and the 7.
fn values(token: &Captures) -> Option<[i64; 3]> {
    let part = |name| literal(token.name(name)?.as_str());
    let (left, right) = (
        part("left")?,
        part("right").and_then(|it| it.try_into().ok()),
    );
    let main = match token.name("op").map(|it| it.as_str()) {
        Some("<<") => left.checked_mul(2_i64.checked_pow(right?)?)?,
        Some(_) => left.checked_pow(right?)?,
        None => left,
    };
    let added = part("added").unwrap_or(0);
    let whole = match token.name("sign").map(|it| it.as_str()) {
        Some("-") => main - added,
        _ => main.saturating_add(added),
    };
    Some([whole, main, added])
}

fn literal(text: &str) -> Option<i64> {
    let text = text.replace(['_', '\''], "").to_lowercase();
    if let Some(digits) = text.strip_prefix("0x") {
        return i64::from_str_radix(digits, 16).ok();
    }
    let real = || Some(text.parse::<f64>().ok()? as i64);
    text.parse().ok().or_else(real)
}

#[test]
fn constants_are_worked_out_and_names_are_not_numbers() {
    let source = r#"#include "v12.h"
        const int MOD = 1e9 + 7, B = (1LL << 20) - 1, x25 = 0x1f, big = 998'244'353;
        p = 10**9+9; if (s == "dream" || c == '7') printf("%d Yes", 400);"#;
    let dictionary = Dictionary::of_sources([source].into_iter());
    let small = [7, 9, 31, 400, (1 << 20) - 1, 1 << 20];
    let large = [998_244_353, 1_000_000_000, 1_000_000_007, 1_000_000_009];
    assert_eq!(dictionary.constants, [&small[..], &large].concat());
    assert_eq!(dictionary.words, [&b"7"[..], b"Yes", b"dream"]);
}
