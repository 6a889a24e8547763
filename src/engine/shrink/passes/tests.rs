//! Each pass by itself: on an input that only it can improve, and on arbitrary ones.

use std::time::Duration;

use duipai_generators::{Dice, Draws};

use super::*;
use crate::engine::objective::Fails;
use crate::engine::shrink::descent::{Position, Space};
use crate::engine::shrink::rank::Rank;
use crate::engine::shrink::trials::Trials;
use crate::engine::testing::{self, Drawn, between, numbers};
use crate::engine::{Candidate, Deadline, Evaluator, Event};
use crate::exec::Workers;
use crate::format::{Format, FormatGenerator};
use crate::model::{CaseId, Taped, Validity};
use crate::text;

const ID: CaseId = CaseId { seed: 0, index: 0 };
const ARRAY: &str = "n: 1..20; a[n]: 0..1000";

fn all_passes() -> Vec<Pass> {
    [
        &[CLEAR_TAPE, RAISE_AND_CUT, EXPLORE][..],
        &SCANNING,
        &SHORTENING,
        &COARSE_LOWERING,
        &FINE_LOWERING,
    ]
    .concat()
}

/// Where one pass leads from `tape`, whose input fails.
fn run(
    pass: Pass,
    source: &dyn Taped,
    tape: &Tape,

    fails: impl Fn(&[u8]) -> bool + Send + Sync + 'static,
) -> Position {
    let (problem, workers) = (testing::problem(fails), Workers::new(Some(1)).unwrap());
    let input = source.replay(tape, ID).unwrap().case.unwrap().input;
    let start = Evaluator::new(&problem)
        .evaluate_one(Candidate::given(input.clone(), Validity::Format), 0)
        .unwrap();
    assert!(start.fails());
    let mut listener = |_: Event| {};
    let mut trials = Trials::new(
        &problem,
        &workers,
        start,
        &Fails,
        Duration::MAX,
        &mut listener,
    );

    let space = Space {
        source,
        is_generator: true,
        id: ID,
        policy: Validity::Format.into(),
        admits: &|_, _| true,
        deadline: Deadline::after(Duration::MAX),
    };
    let mut descent = Descent::new(&mut trials, space, Position::new(tape.clone(), input));
    descent.targets = Targets::find(&space, &descent.here).unwrap();
    descent.run(pass).unwrap();
    descent.here
}

/// Inputs are written with `/` for a line end. `fails` sees all their numbers.
fn after(name: &str, format: &str, input: &str, fails: fn(&[i64]) -> bool) -> String {
    let pass = all_passes()
        .into_iter()
        .find(|pass| pass.name == name)
        .unwrap();
    let format = Format::parse(format).unwrap();
    let tape = format
        .read(input.replace('/', "\n").as_bytes())
        .unwrap()
        .tape;
    let end = run(
        pass,
        &FormatGenerator::for_shrinking(format.into()),
        &tape,
        move |input| fails(&numbers(input)),
    );
    String::from_utf8_lossy(&end.input)
        .trim_end()
        .replace('\n', "/")
}

#[test]
fn clear_tape_gives_the_simplest_input_if_that_fails() {
    assert_eq!(after("clear-tape", ARRAY, "3/5 6 7", |_| true), "1/0");
    assert_eq!(
        after("clear-tape", ARRAY, "3/5 6 7", |all| all[0] > 1),
        "3/5 6 7"
    );
}

#[test]
fn rearrange_lowers_an_unsigned_number_to_an_odd_one() {
    let is_large = |all: &[i64]| all[0] > 1000;
    assert_eq!(after("rearrange", "x: 0..2^64-1", "1002", is_large), "1001");
}

#[test]
fn cut_counted_removes_elements_with_their_count() {
    let has_both = |all: &[i64]| all.contains(&60) && all.contains(&90);
    assert_eq!(
        after("cut-counted", ARRAY, "6/50 60 70 80 90 99", has_both),
        "2/60 90"
    );
}

#[test]
fn cut_counted_renumbers_the_vertices_that_stay() {
    let path = "n: 2..9; repeat n-1 { u: 1..n, v: 1..n, w: 10..99 }";
    let input = "4/1 2 10/2 3 20/3 4 30";
    assert_eq!(
        after("cut-counted", path, input, |all| all.contains(&30)
            && all[1] != all[2]),
        "2/1 2 30"
    );
}

#[test]
fn cut_counted_adds_an_element_to_its_neighbour_for_a_sum() {
    let sum_is_large = |all: &[i64]| all[1..].iter().sum::<i64>() >= 60;
    assert_eq!(
        after("cut-counted", ARRAY, "3/10 20 30", sum_is_large),
        "1/60"
    );
}

#[test]
fn raise_and_cut_makes_a_sum_of_fewer_elements() {
    let input = format!("40/{}", "50 ".repeat(40));
    let sum_is_large = |all: &[i64]| all[1..].iter().sum::<i64>() >= 2000;
    assert_eq!(
        after(
            "raise-and-cut",
            "n: 1..40; a[n]: 0..1000",
            &input,
            sum_is_large
        ),
        "2/1000 1000"
    );
}

#[test]
fn cut_uncounted_removes_the_turns_of_a_loop_that_flips_a_coin() {
    let source = Drawn(|draws: &mut Draws| {
        let mut input = String::new();
        while draws.draw(0..=1, |dice| dice.percent(90).into()) == 1 {
            input += &format!("{} ", between(draws, 0, 1000));
        }
        input
    });
    let start = (0..)
        .map(|index| source.record(CaseId { index, ..ID }).unwrap())
        .find(|made| made.tape.len() > 20)
        .unwrap();
    let kept = numbers(&start.case.unwrap().input)[5];
    let end = run(SHORTENING[1], &source, &start.tape, move |input| {
        numbers(input).contains(&kept)
    });
    assert_eq!(numbers(&end.input), [kept]);
}

#[test]
fn clear_chunks_zeroes_what_does_not_matter() {
    assert_eq!(
        after("clear-chunks", ARRAY, "5/11 22 33 44 55", |all| all.get(4)
            == Some(&44)),
        "5/0 0 0 44 0"
    );
}

#[test]
fn compress_keeps_every_comparison() {
    let same_order =
        |all: &[i64]| all.len() == 5 && all[2] < all[1] && all[1] == all[4] && all[4] < all[3];
    assert_eq!(
        after("compress", ARRAY, "4/70 5 900 70", same_order),
        "4/1 0 2 1"
    );
}

#[test]
fn slide_equals_lowers_equal_values_together() {
    let are_equal = |all: &[i64]| all[0] == all[2] && all[0] >= 17;
    assert_eq!(
        after("slide-equals", "a[3]: 0..1000", "800 5 800", are_equal),
        "17 5 17"
    );
}

#[test]
fn slide_each_finds_the_least_value_that_fails() {
    assert_eq!(
        after("slide-each", "a[2]: -1000..1000", "800 -900", |all| all[0]
            > 336
            && all[1] < -40),
        "337 -41"
    );
}

#[test]
fn slide_lanes_keeps_differences() {
    assert_eq!(
        after("slide-lanes", "a[2]: 0..1000", "800 807", |all| all[1]
            - all[0]
            == 7),
        "0 7"
    );
}

#[test]
fn rearrange_swaps_signs_and_moves_value_along() {
    assert_eq!(
        after("rearrange", "x: -9..9", "-5", |all| all[0].abs() == 5),
        "5"
    );
    assert_eq!(
        after("rearrange", "a[2]: 0..9", "7 2", |all| all[0] * all[1]
            == 14),
        "2 7"
    );
    assert_eq!(
        after("rearrange", "a[2]: 0..99", "30 40", |all| all[0] + all[1]
            == 70),
        "0 70"
    );
}

#[test]
fn swap_turns_puts_whole_lines_in_order() {
    let pairs = "n: 1..9; repeat n { x: 0..9, y: 0..9 }";
    let has_all = |all: &[i64]| {
        let has = |pair: &[i64; 2]| all[1..].chunks(2).any(|line| line == pair);
        [[1, 9], [2, 8], [3, 7]].iter().all(has)
    };
    assert_eq!(
        after("swap-turns", pairs, "3/3 7/2 8/1 9", has_all),
        "3/1 9/2 8/3 7"
    );
}

#[test]
fn scan_low_values_finds_what_bisection_skips() {
    let is_square = |all: &[i64]| all[0] > 30 && all[0].isqrt().pow(2) == all[0];
    assert_eq!(after("slide-each", "x: 0..1000", "841", is_square), "841");
    assert_eq!(
        after("scan-low-values", "x: 0..1000", "841", is_square),
        "36"
    );
}

#[test]
fn scan_low_together_finds_what_no_single_value_leads_to() {
    let fails = |all: &[i64]| all == [15_275, 22_909] || all == [7, 7];
    let (format, input) = ("x: 1..30000, y: 1..30000", "15275 22909");
    assert_eq!(after("scan-low-values", format, input, fails), input);
    assert_eq!(after("scan-low-together", format, input, fails), "7 7");
    let fails = |all: &[i64]| all == [900, 900] || all == [2, 2];
    assert_eq!(
        after("scan-low-together", "1 <= x <= n <= 900", "900 900", fails),
        "2 2"
    );
}

#[test]
fn cut_counted_keeps_a_permutation_that_two_rows_share() {
    let fails = |all: &[i64]| {
        let mut values = all[1..].to_vec();
        values.sort_unstable();
        values.into_iter().eq(1..=2 * all[0])
    };
    let format = "n: 1..9; a[n]: 1..18; b[n]: 1..18";
    assert_eq!(
        after("cut-counted", format, "3/6 3 5/4 1 2", fails),
        "1/2/1"
    );
}

#[test]
fn explore_leaves_a_local_minimum() {
    let (format, input) = ("n: 1..6; a[n]: 0..9", "4/0 0 0 0");
    let fails = |all: &[i64]| all == [4, 0, 0, 0, 0] || (all[0] == 2 && all[1] > 4 && all[2] > 4);
    for pass in all_passes()
        .into_iter()
        .filter(|pass| pass.name != EXPLORE.name)
    {
        assert_eq!(after(pass.name, format, input, fails), input);
    }
    assert_eq!(after("explore", format, input, fails), "2/5 5");
}

/// One step of an arbitrary generator. Each draws in a lane of its own.
enum Step {
    Value(i64, i64),
    /// Up to the last count.
    Label,
    /// Up to the number of the turn, as a parent is.
    Parent,
    Counted(Vec<Step>),
    UntilCoin(Vec<Step>),
}

fn arbitrary_steps(dice: &mut Dice, depth: u32) -> Vec<Step> {
    const BOUNDS: [i64; 8] = [i64::MIN, -1000, -1, 0, 1, 9, 1 << 40, i64::MAX];
    let mut steps = Vec::new();
    for _ in 0..dice.roll(1..=3) {
        let (one, other) = (dice.pick(&BOUNDS), dice.pick(&BOUNDS));
        steps.push(match dice.roll(0..=if depth < 2 { 6 } else { 3 }) {
            0 | 1 => Step::Value(one.min(other), one.max(other)),
            2 => Step::Label,
            3 => Step::Parent,
            4 | 5 => Step::Counted(arbitrary_steps(dice, depth + 1)),
            _ => Step::UntilCoin(arbitrary_steps(dice, depth + 1)),
        });
    }
    steps
}

/// `lane` is that of the loop which these steps are in.
fn play(steps: &[Step], lane: u64, mut count: i64, turn: i64, draws: &mut Draws) -> String {
    let mut input = String::new();
    for (step, lane) in steps.iter().zip(lane * 4 + 1..) {
        let draw = |draws: &mut Draws, low, high| {
            draws.draw_in(lane, low..=high, |dice| dice.roll(low..=high))
        };
        match step {
            &Step::Value(low, high) => input += &format!("{} ", draw(draws, low, high)),
            Step::Label => input += &format!("{} ", draw(draws, 1, count.max(1))),
            Step::Parent => input += &format!("{} ", draw(draws, 0, turn)),
            Step::Counted(body) => {
                count = draw(draws, 0, 5);
                input += &format!("{count}\n");
                input.extend((0..count).map(|turn| play(body, lane, count, turn, draws)));
            }
            Step::UntilCoin(body) => {
                while draw(draws, 0, 1) == 1 {
                    input += &play(body, lane, count, turn, draws);
                }
            }
        }
    }
    input + "\n"
}

#[test]
fn on_arbitrary_inputs_every_pass_ends_on_one_that_fails_and_is_no_larger() {
    let mut improved = std::collections::BTreeSet::new();
    for index in 0..150 {
        let mut dice = Dice::new(7, index);
        let steps = arbitrary_steps(&mut dice, 0);
        let source = Drawn(|draws: &mut Draws| play(&steps, 0, 3, 0, draws));
        let start = source.record(CaseId { index, ..ID }).unwrap();
        let input = start.case.unwrap().input;
        // Which other inputs fail is as good as random.
        let (rarity, first) = (dice.pick(&[1, 2, 5, 20]), input.clone());
        let fails =
            move |input: &[u8]| *input == *first || text::hash(input).is_multiple_of(rarity);
        for pass in all_passes() {
            let end = run(pass, &source, &start.tape, fails.clone());
            let about = format!("{} on case {index}", pass.name);
            assert!(
                fails(&end.input) && *end.rank <= Rank::of(&input),
                "{about}"
            );
            assert!(
                source.replay(&end.tape, ID).unwrap().gives(&end.input),
                "{about}"
            );
            if end.input != input {
                improved.insert(pass.name);
            }
        }
    }
    assert_eq!(improved.len(), all_passes().len(), "{improved:?}");
}
