//! Whatever the draws are, a generator's input parses back to itself.

use std::collections::BTreeSet;
use std::fmt::Debug;

use duipai_generators::{Dice, Draws, Flaw, Problem, p3208, p3956, p8050};

fn check<P: Problem + PartialEq + Debug>(shapes: usize) {
    let mut seen = BTreeSet::new();
    for index in 0..2000 {
        let mut draws = Draws::recording(Dice::new(5, index));
        let fresh = P::generate(&mut draws);
        seen.insert(fresh.shape);
        assert_eq!(
            P::parse(fresh.input.to_string().as_bytes()).as_ref(),
            Ok(&fresh.input)
        );
        let mut tape = draws.into_tape();
        assert_eq!(P::generate(&mut Draws::replaying(&tape)).input, fresh.input);

        let mut dice = Dice::new(6, index);
        for _ in 0..3 {
            let at = dice.index(tape.len());
            tape[at].value = dice.roll(-3..=12);
        }
        tape.remove(dice.index(tape.len()));
        let edited = P::generate(&mut Draws::replaying(&tape)).input;
        assert_eq!(P::parse(edited.to_string().as_bytes()), Ok(edited));
    }
    assert_eq!(seen.len(), shapes, "{seen:?}");
}

#[test]
fn p3208_inputs_are_valid_in_every_shape() {
    check::<p3208::Sums>(9);
}

#[test]
fn p8050_inputs_are_valid_in_every_shape() {
    check::<p8050::Board>(10);
}

#[test]
fn p3956_inputs_are_valid_in_every_shape() {
    check::<p3956::Board>(11);
}

#[test]
fn errors_name_the_line() {
    let error = |text: &str| {
        p3956::Board::parse(text.as_bytes())
            .map_err(|error| (error.line, error.flaw))
            .unwrap_err()
    };
    assert_eq!(error("2 2\n1 1 0\n2"), (3, Flaw::Missing("y".into())));
    assert_eq!(
        error("2 1\r\n\r\n1 3 0"),
        (3, Flaw::OutOfRange("y".into(), "3".into(), 1..=2))
    );
    assert_eq!(error("2 -"), (1, Flaw::NotANumber("n".into(), "-".into())));
    assert_eq!(error("1 1\n1 1 0\n\n7"), (4, Flaw::Extra("7".into())));
    assert!(matches!(error("2 2\n1 1 0\n1 1 1\n"), (3, Flaw::Broken(_))));
}
