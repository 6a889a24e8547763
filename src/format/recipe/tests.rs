use super::*;
use crate::format::tests::SHAPES;
use crate::model::{CaseId, Lang};

fn made(format: &str, recipe: &str) -> Option<Case> {
    Recipe::parse(recipe)?.make(&Format::parse(format).unwrap(), None)
}

#[track_caller]
fn input(format: &str, recipe: &str) -> String {
    let input = made(format, recipe).unwrap().input;
    String::from_utf8_lossy(&input).trim().replace('\n', " / ")
}

#[test]
fn nearly_every_recipe_is_met_and_what_it_makes_is_valid() {
    for (text, ..) in SHAPES {
        let format = Format::parse(text).unwrap();
        let mut met = 0;
        for index in 0..150 {
            let size = [1, 5, 33, 200][index as usize % 4];
            let recipe = Recipe::nth(&format, size, CaseId { seed: 1, index });
            assert!(recipe.suits(&format), "{text}: {recipe}");
            assert_eq!(Recipe::parse(&recipe.to_string()).as_ref(), Some(&recipe));
            if let Some(case) = recipe.make(&format, None) {
                met += 1;
                if let Err(why) = format.read(&case.input) {
                    panic!("{text}: {recipe}: {why}");
                }
            }
        }
        assert!(met >= 140, "{text}: {met}");
    }
}

#[test]
fn shapes_are_what_their_names_say() {
    let array = "n: 1..1e5; a[n]: 1..9";
    assert_eq!(input(array, "4:0:most.ascending"), "4 / 1 2 3 4");
    assert_eq!(input(array, "4:0:most.descending-next"), "4 / 8 7 6 5");
    assert_eq!(input(array, "5:0:most.organ-pipe"), "5 / 1 3 5 3 1");
    assert_eq!(input(array, "3:0:most.primes"), "3 / 7 5 3");
    assert_eq!(
        input(array, "7:0:most.fibonacci-numbers"),
        "7 / 1 1 2 3 5 8 1"
    );
    let distinct = "n: 1..9; a[n]: 1..9 distinct";
    assert_eq!(input(distinct, "3:0:most.greatest"), "3 / 7 8 9");
    let permutation = "n: 1..9; p[n]: permutation";
    assert_eq!(input(permutation, "4:0:most.ascending-next"), "4 / 2 3 4 1");
    let parents = "n: 2..9; p[n-1]: parents";
    assert_eq!(input(parents, "6:0:most.chain"), "6 / 1 2 3 4 5");
    assert_eq!(input(parents, "6:0:most.broom"), "6 / 1 2 3 3 3");
    assert_eq!(input(parents, "8:0:most.binomial"), "8 / 1 1 3 1 5 5 7");
    assert_eq!(input("x: 1..8", "1:0:semiprimes"), "4");
    let matrix = "n: 1..9; a[n][n]: 1..99";
    let snake = "3 / 1 2 3 / 6 5 4 / 7 8 9";
    assert_eq!(input(matrix, "3:0:most.snake"), snake);
    let string = "s[1..99]: \"a-z\"";
    assert_eq!(input(string, "8:0:most.thue-morse"), "abbabaab");
    assert_eq!(input(string, "8:0:most.fibonacci"), "abaababa");
    let grid = "n: 1..9; g[n][n]: \".#\" one \"ST\"";
    assert_eq!(input(grid, "3:0:most.snake"), "3 / S.. / ##. / ..T");
    let tests = "t: 1..9; repeat t { n: 1..9 sum 9 ; s[n]: \"a\" }";
    assert_eq!(input(tests, "9:0:least.most.random"), "1 / 9 / aaaaaaaaa");
    assert_eq!(input(tests, "2:0:most.most.random"), "2 / 1 / a / 1 / a");
}

#[test]
fn the_first_recipe_is_at_the_exact_limits_and_says_so() {
    let text = "n: 2..3000, m: 1..5000; graph(n, m) simple connected, w: 1..1e9";
    let format = Format::parse(text).unwrap();
    let recipe = Recipe::nth(&format, format.full_size(), CaseId { seed: 1, index: 1 });
    let case = recipe.make(&format, None).unwrap();
    assert_eq!(case.extent.sizes, [3000, 5000]);
    assert_eq!(recipe.estimate(&format, None).extent.sizes, [3000, 5000]);
    assert_eq!(
        case.about.unwrap().render(Lang::En),
        "n = 3000, m = 5000, edges: a chain, labels in order, every w = 1000000000"
    );
}

#[test]
fn a_usual_test_has_the_most_edges_on_few_vertices() {
    let format = Format::parse("n: 2..1e5, m: 1..2e5; graph(n, m) simple").unwrap();
    let mut sizes = (0..20).map(|index| {
        let recipe = Recipe::nth(&format, format.full_size(), CaseId { seed: 1, index });
        recipe.estimate(&format, None).extent.sizes
    });
    assert!(sizes.any(|sizes| sizes == [634, 200_000]));
}

#[test]
fn a_recipe_is_fitted_to_a_number_of_values() {
    let format = Format::parse("1 <= n, m <= 1e9; g[n][m]: 0..9").unwrap();
    let recipe = Recipe::parse("1000000000:0:most.most.random").unwrap();
    assert_eq!(recipe.fitted(&format, 10_002).size, 100);
    let triangle = Format::parse("n: 1..1e5; repeat n { a[i]: 0..9 }").unwrap();
    let recipe = Recipe::parse("100000:0:most.random").unwrap();
    assert!(recipe.make(&triangle, None).is_none());
    assert_eq!(recipe.fitted(&triangle, 5000).size, 99);
}

#[test]
fn counts_are_lowered_one_at_a_time_and_values_are_left_alone() {
    let format = Format::parse("n: 1..99, q: 1..99; a[n]: 0..9; b[q]: 0..9").unwrap();
    let recipe = Recipe::parse("99:0:few.root.random.random").unwrap();
    let changes = recipe.lower_counts(&format).concat();
    let lowered = changes.iter().map(|&it| recipe.changed(it).to_string());
    let expected = ["least.root", "few.least", "few.few"];
    assert!(lowered.eq(expected.map(|it| format!("99:0:{it}.random.random"))));
}

#[test]
fn a_recipe_for_another_format_makes_nothing() {
    let array = "n: 1..9; a[n]: 1..9";
    for recipe in [
        "4:0:most",
        "4:0:most.snake",
        "0:0:most.least",
        "4:most.least",
    ] {
        assert!(made(array, recipe).is_none(), "{recipe}");
    }
}

#[test]
fn every_shape_has_words() {
    for shape in Shape::ALL {
        assert!(!shape.in_words().render(Lang::Zh).starts_with("shape."));
    }
}
