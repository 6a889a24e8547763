//! A region as the bounds that a pass states.

use super::{Census, Region};
use crate::format::fixed;
use crate::format::schema::Slot;
use crate::model::{Message, msg};

impl Region<'_> {
    /// "n ≤ 5 and -2 ≤ a, b ≤ 2"
    pub fn in_words(&self, census: &Census) -> Message {
        let mut bounds: Vec<(String, [Option<String>; 2])> = Vec::new();
        let mut alphabets = Vec::new();
        for (slot, number) in self.format.schema.numbers.iter().enumerate() {
            let ([below, above], (least, most)) = (census.cuts[slot], self.window(slot));
            let (Some(name), true) = (self.name_of(slot, census), below || above) else {
                continue;
            };
            if let Some(letters) = self.letters(slot) {
                let letters = String::from_utf8_lossy(&letters.alphabet[..=most as usize]);
                alphabets.push(msg!("region.letters", name, letters));
            } else {
                let show = |draw| fixed::show(number.value_of(draw), number.decimals);
                bounds.push((
                    name,
                    [below.then(|| show(least)), above.then(|| show(most))],
                ));
            }
        }
        let words = bounds.chunk_by(|a, b| a.1 == b.1).map(|alike| {
            let names: Vec<&str> = alike.iter().map(|it| it.0.as_str()).collect();
            let [least, most] = alike[0].1.clone();
            let sides = [least, Some(names.join(", ")), most].into_iter().flatten();
            let text = sides.collect::<Vec<_>>().join(" ≤ ");
            msg!("common.verbatim", text)
        });
        let all = words.chain(alphabets);
        all.reduce(|first, next| msg!("region.and", first, next))
            .unwrap_or_else(|| Message::list([]))
    }

    /// Alternatives often share a name. `x#2` is the second of that name if their bounds differ,
    /// and if they do not, only the first has one.
    fn name_of(&self, slot: Slot, census: &Census) -> Option<String> {
        let numbers = &self.format.schema.numbers;
        let name = &numbers[slot].name;
        let mut namesakes = (0..numbers.len()).filter(|&it| numbers[it].name == *name);
        let nth = namesakes.clone().position(|it| it == slot)? + 1;
        let bounds = |slot: Slot| (census.cuts[slot], self.window(slot));
        if namesakes.all(|it| {
            bounds(it) == bounds(slot) && self.letters(it).is_none() == self.letters(slot).is_none()
        }) {
            return (nth == 1).then(|| name.clone());
        }
        Some(format!("{name}#{nth}"))
    }
}
