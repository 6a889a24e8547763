//! Conditions and rules that have to be met at a statement's real limits.

use duipai_generators::Draws;

use super::{generator, inputs};
use crate::format::source::{Source, Tokens};
use crate::format::walk::Walk;
use crate::format::{BoundsReached, Format, Recipe};
use crate::model::{CaseId, Lang};

/// The upper bounds that the first so many recipes miss at full size.
fn missed(text: &str, recipes: u64) -> Vec<String> {
    let format = Format::parse(text).unwrap();
    let mut reached = BoundsReached::new(&format);
    for index in 0..recipes {
        let recipe = Recipe::nth(&format, format.full_size(), CaseId { seed: 1, index });
        if let Some(case) = recipe.make(&format, None) {
            reached.add(&case.input);
        }
    }
    let messages = reached
        .unreached()
        .into_iter()
        .map(|it| it.render(Lang::En));
    messages
        .filter(|it| it.contains("most") || it.contains("appears"))
        .collect()
}

#[test]
fn the_usual_recipes_reach_every_upper_bound() {
    for (text, recipes) in [
        ("1 <= n, m <= 1e5, n*m <= 1e5; g[n][m]: \".#\"", 16),
        ("2 <= n, m <= 1e9, n*m <= 1e4; g[n][m]: 0..9", 16),
        ("1 <= n, m <= 2e4, n + m <= 2e4; a[n]: 0..9; b[m]: 0..9", 16),
        (
            "n: 1..2e4, q: 1..2e4; repeat q { 1 <= u, v <= n, u != v }",
            2,
        ),
        (
            "q: 1..2e4; repeat q { a: 1..1e9, b: 2..1e9, a % b == 0 }",
            2,
        ),
        (
            "t: 1..1e3; repeat t { 1 <= n, m <= 100, sum(n*m) <= 2e4; g[n][m]: \"ab\" }",
            2,
        ),
        ("t: 1..1e3; repeat t { s[1..1e5]: \"a-z\" sum 1e5 }", 2),
        (
            "n: 1..1e5; s[n]: \"01\", count(s, \"1\") <= 7; t[n]: \"01\", s != t",
            6,
        ),
        ("p: 2..1e18 prime, x: 0..2^64-1", 2),
        (
            "n: 2..1e5, m: 1..2e5; graph(n, m) simple connected bipartite",
            1,
        ),
        ("repeat 1..1e4 { x: 0..9 } until 0", 2),
    ] {
        assert_eq!(missed(text, recipes), [""; 0], "{text}");
    }
}

#[test]
fn a_complete_bipartite_graph_can_be_made() {
    let text = "graph(21, 110) simple connected bipartite; graph(6, 18) simple directed bipartite";
    let generator = generator(text);
    for input in inputs(&generator, 60..100) {
        assert!(generator.format.read(&input).is_ok());
    }
}

#[test]
fn distinct_turns_can_use_up_their_range() {
    for text in [
        "repeat 1000 distinct { x: 1..1000 }",
        "repeat 400 distinct { 1 <= x, y <= 20 }",
        "repeat 64 distinct { s[3]: \"a-d\" }",
    ] {
        let generator = generator(text);
        for input in inputs(&generator, 1999..2002) {
            assert!(generator.format.read(&input).is_ok(), "{text}");
        }
    }
}

#[test]
fn what_forces_a_count_up_stays_small_in_random_cases() {
    for text in [
        "k: 1..1e5, n: 1..1e5, k <= n; a[n]: 0..9",
        "m: 1..1e5, n: 1..1e5; a[n]: 0..1, sum(a) == m",
    ] {
        let longest = inputs(&generator(text), 1000..1200)
            .iter()
            .map(Vec::len)
            .max();
        assert!(longest < Some(60), "{text}");
    }
}

#[test]
fn letters_tried_in_vain_count_as_effort() {
    let format = Format::parse("s[100]: \"a-z\", s[i] == \"0\"").unwrap();
    let mut draws = Draws::replaying(&[]);
    let mut walk = Walk::new(&format.schema, Source::Draws(&mut draws, None));
    assert!(walk.run().is_ok() && walk.is_spoiled());
    assert!(walk.effort() >= 100 * 25);
}

#[test]
fn turns_of_one_line_are_read_once() {
    let effort = |text: &str, closer: &str| {
        let (format, input) = (Format::parse(text).unwrap(), "1 2\n".repeat(100) + closer);
        let mut tokens = Tokens::new(input.as_bytes());
        let mut walk = Walk::new(&format.schema, Source::Text(&mut tokens));
        assert!(walk.run().is_ok(), "{text}");
        walk.effort()
    };
    let stated = effort("repeat 100 { 1, x: 1..9 | 2 }", "");
    assert!(effort("repeat 1..100 { 1, x: 1..9 | 2 }", "") < stated + 9);
    assert!(effort("repeat 1..100 { 1, x: 1..9 | 2 } until 1", "1") < stated + 9);
}
