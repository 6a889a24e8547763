//! What must hold of every format. The fuzzer and the seeded tests both check it.

use std::collections::HashSet;
use std::sync::Arc;

use super::syntax::{Block, Item, Statement};
use super::{Format, FormatGenerator, Recipe, parse};
use crate::model::{CaseId, Taped};
use crate::text;

const RECIPE_SIZE: i64 = 9;

/// A format accepts what it generates for `id`, and means the same once it has been printed. Those
/// of `inputs` that it accepts survive the trip through a tape.
pub fn check(source: &str, id: CaseId, inputs: &[Vec<u8>]) {
    let (Ok(tree), Ok(format)) = (parse::parse(source), Format::parse(source)) else {
        return;
    };
    let generator = FormatGenerator::for_shrinking(Arc::new(format));
    let generated = generator.fresh(id).ok().map(|case| case.input.to_vec());

    let printed = tree.to_string();
    let again = Format::parse(&printed).unwrap_or_else(|why| panic!("{source}\n{why}"));
    assert_eq!(
        FormatGenerator::for_shrinking(Arc::new(again))
            .fresh(id)
            .ok()
            .map(|case| case.input.to_vec()),
        generated,
        "{source}\n{printed}"
    );

    let recipe = Recipe::random(&generator.format, RECIPE_SIZE, &mut id.dice());
    let shaped = recipe.make(&generator.format, None);
    let shaped = shaped.map(|case| case.input.to_vec());
    for input in generated.iter().chain(&shaped) {
        if can_be_told_apart(&tree)
            && let Err(why) = generator.format.read(input)
        {
            panic!("{source}\n{}\n{why}", text::visible(input));
        }
    }
    for input in generated.iter().chain(inputs) {
        if let Ok(read) = generator.format.read(input) {
            let replayed = generator
                .replay(&read.tape, id)
                .ok()
                .and_then(|replayed| replayed.case);
            assert_eq!(
                replayed.map(|case| case.input),
                Some(read.input.into()),
                "{source}"
            );
        }
    }
}

/// Reading takes the first alternative that fits. That is the right one if each starts its first
/// line with a word of its own, or each ends it with one.
pub(super) fn can_be_told_apart(block: &Block) -> bool {
    let all_differ = |pick: fn(&[Item]) -> Option<&Item>| {
        let words: Option<HashSet<&str>> = block
            .alternatives
            .iter()
            .map(|option| own_word(option, pick))
            .collect();
        words.is_some_and(|words| words.len() == block.alternatives.len())
    };
    let are_apart =
        block.alternatives.len() == 1 || all_differ(<[Item]>::first) || all_differ(<[Item]>::last);
    are_apart
        && block
            .alternatives
            .iter()
            .flatten()
            .all(|statement| match statement {
                Statement::Line(items) => items.iter().all(offers_single_words),
                Statement::Edges(edges) => edges.rest.iter().all(offers_single_words),
                Statement::Repeat(repeat) => can_be_told_apart(&repeat.body),
            })
}

fn own_word(statements: &[Statement], pick: fn(&[Item]) -> Option<&Item>) -> Option<&str> {
    let Statement::Line(items) = statements.first()? else {
        return None;
    };
    let spans_lines = |item: &Item| matches!(item, Item::Field(field) if field.lengths.len() > 1);
    match pick(items)? {
        Item::Words(words)
            if words.len() == 1 && is_single(&words[0]) && !items.iter().any(spans_lines) =>
        {
            Some(&words[0])
        }
        _ => None,
    }
}

/// In `"A" or "A B"` the first fits where the second was meant.
fn offers_single_words(item: &Item) -> bool {
    match item {
        Item::Words(words) => words.len() == 1 || words.iter().all(|word| is_single(word)),
        _ => true,
    }
}

fn is_single(word: &str) -> bool {
    !word.is_empty() && !word.contains(char::is_whitespace)
}
