//! "Did you mean...?"

/// The one of `known` that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let lowercase = word.to_lowercase();
    let (slips, candidate) = known
        .into_iter()
        .map(|candidate| {
            (
                strsim::damerau_levenshtein(&lowercase, candidate),
                candidate,
            )
        })
        .min()?;
    (slips <= word.len().div_ceil(3)).then_some(candidate)
}
