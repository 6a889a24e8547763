//! What a format may say but its author probably did not mean.
//!
//! A statement writes `1 <= a_i <= 1e9` for a whole array, and pasted as it is, that is one number.

use super::syntax::{Block, Domain, Item, Span, Statement, SyntaxError};
use crate::model::msg;

const MAX_QUESTIONS: usize = 8;

pub fn about(format: &Block) -> Vec<SyntaxError> {
    let mut questions = Vec::new();
    ask(format, false, &mut questions);
    ask_about_products(format, &mut Vec::new(), &mut questions);
    questions.truncate(MAX_QUESTIONS);
    questions
}

/// The `a` of `a_i` or `a_{i}`.
fn stem(name: &str) -> Option<&str> {
    let (stem, subscript) = name.split_once('_')?;
    let mut indices = subscript.trim_matches(['{', '}']).split(',');
    let is_index = |index: &str| ["i", "j", "ij"].contains(&index.trim());
    (!stem.is_empty() && indices.all(is_index)).then_some(stem)
}

/// In a `repeat`, `u_i` is most likely one number a turn, unless a length comes before it.
fn ask(block: &Block, is_repeated: bool, questions: &mut Vec<SyntaxError>) {
    for statements in &block.alternatives {
        let mut length = None;
        for statement in statements {
            let items = match statement {
                Statement::Line(items) => items,
                Statement::Repeat(repeat) => {
                    ask(&repeat.body, true, questions);
                    continue;
                }
                Statement::Edges(_) => continue,
            };
            let numbers: Vec<_> = items.iter().flat_map(numbers).collect();
            for &(name, span) in &numbers {
                if let Some(stem) = stem(name)
                    && (length.is_some() || !is_repeated)
                {
                    let length = length.unwrap_or("n");
                    let question = msg!("format.one_number", name, stem, length);
                    questions.push(SyntaxError::new(span, question));
                }
            }
            let mut names = numbers.iter().map(|&(name, _)| name);
            length = length.or(names.find(|name| stem(name).is_none()));
        }
    }
}

/// In `1 <= NM <= 1e6`, `NM` is one more number to be read. `known` are the names so far.
fn ask_about_products<'a>(
    block: &'a Block,
    known: &mut Vec<&'a str>,
    questions: &mut Vec<SyntaxError>,
) {
    for statement in block.alternatives.iter().flatten() {
        let items = match statement {
            Statement::Line(items) => items,
            Statement::Repeat(repeat) => {
                ask_about_products(&repeat.body, known, questions);
                continue;
            }
            Statement::Edges(_) => continue,
        };
        for item in items {
            for (name, span) in numbers(item) {
                let mut splits = (1..name.len()).filter_map(|at| name.split_at_checked(at));
                if let Item::Chain(_) = item
                    && let Some((first, second)) =
                        splits.find(|it| known.contains(&it.0) && known.contains(&it.1))
                {
                    let question = msg!("format.joined_names", name, first, second);
                    questions.push(SyntaxError::new(span, question));
                }
                known.push(name);
            }
        }
    }
}

/// The single numbers that an item declares.
fn numbers(item: &Item) -> Vec<(&str, &Span)> {
    match item {
        Item::Chain(chain) => {
            let names = chain.links.iter().flat_map(|link| &link.names);
            names.map(|name| (name.as_str(), &chain.span)).collect()
        }
        Item::Field(field)
            if field.lengths.is_empty() && matches!(field.domain, Domain::Range { .. }) =>
        {
            vec![(&field.name, &field.span)]
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use crate::format::Format;

    #[test]
    fn a_pasted_product_is_asked_about() {
        let questions = |text| Format::parse(text).unwrap().questions().len();
        assert_eq!(questions("1 <= N, M <= 500_000, 1 <= NM <= 9"), 1);
        assert_eq!(questions("1 <= N, M <= 9, N*M <= 9, 1 <= NK <= 9"), 0);
    }
}
