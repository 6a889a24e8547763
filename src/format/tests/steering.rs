//! Steering by a condition must lose no valid input. Reading is not steered, so it can judge that.

use std::collections::HashSet;

use duipai_generators::Dice;

use super::generator;
use crate::format::{Format, Region, properties};
use crate::model::{CaseId, Taped};

/// Small formats, with `?` for the place of a condition, and the terms that it may use.
#[rustfmt::skip]
const FRAMES: [(&str, &[&str]); 8] = [
    ("x: -2..2, y: 0..4 even, z: x..3 ?", &["x", "y", "z"]),
    ("x: 0.0..0.4, y: -0.2..0.2, p: 1..7 prime ?", &["x", "y", "p", "0.5"]),
    ("k: 0..2, n: 0..3; a[n]: -1..1 ?", &["k", "n", "sum(a)", "sum(a)", "a[1]", "a[k]", "max(a)", "min(a)", "len(a)"]),
    ("n: 1..3; a[n]: 0..3 distinct ?", &["n", "a[i]", "a[i+1]", "a[i-1]", "a[n+1-i]", "a[a[i]]", "sum(a)"]),
    ("a[1..3]: 0..1; b[1..2]: 0..2 ?", &["a[i]", "a[i+1]", "b[i-1]", "b[i-2]", "b[i]"]),
    ("k: 0..2; s[0..3]: \"abc\" ?", &["k", "len(s)", "count(s, \"a\")", "count(s, \"a-b\")"]),
    ("t: 1..2; repeat t { n: 1..3, m: 0..2 ? }", &["t", "i", "n", "sum(n)", "sum(n*m)", "sum(n+m)"]),
    ("t: 1..3; repeat t { 1, n: 1..3 ? | 2 }", &["t", "n", "sum(n)", "sum(n*n)"]),
];

fn expression(dice: &mut Dice, terms: &[&str], depth: usize) -> String {
    match dice.index(2 + depth) {
        0 => dice.roll(0..=5).to_string(),
        1 => dice.pick(terms).to_owned(),
        _ => {
            let [left, right] = [(); 2].map(|()| expression(dice, terms, depth - 1));
            format!(
                "({left} {} {right})",
                dice.pick(&["+", "+", "-", "*", "*", "%", "/"])
            )
        }
    }
}

fn condition(dice: &mut Dice, terms: &[&str]) -> String {
    let first = if dice.percent(50) {
        dice.pick(terms).to_owned()
    } else {
        expression(dice, terms, 2)
    };
    let op = dice.pick(&["<=", "<=", "<", "==", "==", "!=", ">="]);
    let comparison = format!("{first} {op} {}", expression(dice, terms, 1));
    if dice.percent(70) {
        return comparison;
    }
    format!(
        "{comparison} {} {}",
        dice.pick(&["and", "or", ","]),
        condition(dice, terms)
    )
}

fn all_inputs(format: &Format) -> HashSet<Vec<u8>> {
    let region = Region::least(format, None, None).widest();
    region
        .inputs_outside(None)
        .map(|it| it.input.into())
        .collect()
}

#[test]
fn random_conditions_leave_just_the_inputs_that_meet_them() {
    for (frame, terms) in FRAMES {
        let all = all_inputs(&Format::parse(&frame.replace('?', "")).unwrap());
        for index in 0..100 {
            let id = CaseId { seed: 5, index };
            let text = frame.replace('?', &format!("where {}", condition(&mut id.dice(), terms)));
            let generator = generator(&text);
            let mut valid = HashSet::new();
            for input in &all {
                if let Ok(read) = generator.format.read(input) {
                    let replayed = generator.replay(&read.tape, id).unwrap().case;
                    assert_eq!(replayed.expect(&text).input, input, "{text}");
                    valid.insert(input.clone());
                }
            }
            assert_eq!(all_inputs(&generator.format), valid, "{text}");
            if !valid.is_empty() {
                properties::check(&text, id, &[]);
            }
        }
    }
}
