use std::collections::HashSet;

use duipai_generators::Draw;

use super::*;
use crate::format::tests::SHAPES;
use crate::format::{Caps, FormatGenerator};
use crate::model::{CaseId, Lang};

#[test]
fn whole_domains_have_the_known_counts() {
    for (text, count) in [
        ("n: 1..5; a[n]: 1..7", 7 + 49 + 343 + 2401 + 16807),
        ("n: 1..5; p[n]: permutation", 1 + 2 + 6 + 24 + 120),
        // Cayley's 16 trees, with their edges in any order and either way round.
        ("n: 4..4; tree(n)", 16 * 6 * 8),
        // Catalan numbers.
        ("n: 1..5; s[2*n]: brackets \"()\"", 1 + 2 + 5 + 14 + 42),
        // Multisets of 3 from 5.
        ("a[3]: -2..2 sorted", 35),
        ("1 <= l <= r <= 10", 55),
        ("g[2][2]: \".#\" one \"ST\"", 4 * 3 * 4),
        ("x: 1..5 | y: 3..9", 9),
        ("x: 1..9 odd, y: 0.0..1.0", 5 * 11),
    ] {
        let format = Format::parse(text).unwrap();
        let region = Region::least(&format, None, None).widest();
        let census = region.census(20_000).unwrap();
        assert_eq!((census.inputs, census.is_whole()), (count, true), "{text}");
        assert!(region.census(count - 1).is_none(), "{text}");
    }
}

#[test]
fn a_region_says_what_it_leaves_out() {
    let format = Format::parse("n: 1..9; a[n]: 1..1e9; -9 <= x, y <= 9; s[2]: \"a-z\"").unwrap();
    let region = Region {
        sizes: 2,
        spread: 2,
        ..Region::least(&format, None, None)
    };
    let census = region.census(999).unwrap();
    assert_eq!(census.inputs, (3 + 9) * 9 * 9);
    assert_eq!(
        region.in_words(&census).render(Lang::En),
        "n ≤ 2 and a ≤ 3 and -1 ≤ x, y ≤ 1 and s in \"abc\""
    );
    let queries = Format::parse("1, x: 1..9 | 2, x: 5..9").unwrap();
    let region = Region::least(&queries, None, None);
    let words = region.in_words(&region.census(9).unwrap());
    assert_eq!(words.render(Lang::En), "x#1 ≤ 1 and x#2 ≤ 5");
    let capped = Region::least(&format, Some(1), Some(1)).widest();
    assert!(!capped.census(99_999).unwrap().is_whole());
}

#[test]
fn widening_gives_each_valid_input_once() {
    for (text, ..) in SHAPES {
        let format = Format::parse(text).unwrap();
        let (mut seen, mut inner) = (HashSet::new(), None);
        let mut next = Some(Region::least(&format, None, None));
        while let Some(region) = next
            && let Some(census) = region.census(3000)
        {
            for case in region.inputs_outside(inner.as_ref()) {
                assert!(format.read(&case.input).is_ok(), "{text}");
                assert!(seen.insert(case.input), "{text}");
            }
            assert_eq!(seen.len() as u64, census.inputs, "{text}");
            (next, inner) = (region.wider(&census), Some(region));
        }
        assert!(!seen.is_empty(), "{text}");

        let caps = Caps {
            size: 3,
            value: Some(3),
        };
        let generator = FormatGenerator::new(Format::parse(text).unwrap().into(), caps);
        let windows = inner.unwrap().windows();
        let is_within = |it: &Draw| {
            let (least, most) = windows[it.lane as Slot];
            (least..=most).contains(&it.value)
        };
        for index in 0..50 {
            let input = generator.fresh(CaseId { seed: 1, index }).unwrap().input;
            let is_inside = format.read(&input).unwrap().tape.iter().all(is_within);
            assert_eq!(seen.contains(&input), is_inside, "{text}");
        }
    }
}
