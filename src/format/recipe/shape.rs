//! The patterns that a slot can follow at any size, and which of them suit each kind of slot.

use crate::format::part::Kind;
use crate::model::Message;

/// Declares the shapes, each with its name. Its words are in the catalogues under that name.
macro_rules! shapes {
    ($($shape:ident $name:literal),+ $(,)?) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Shape { $($shape),+ }

        impl Shape {
            pub const ALL: &[Self] = &[$(Self::$shape),+];

            pub fn name(self) -> &'static str {
                match self { $(Self::$shape => $name),+ }
            }

            pub fn in_words(self) -> Message {
                let key = match self { $(Self::$shape => concat!("shape.", $name)),+ };
                Message::new(key, Vec::new())
            }
        }
    };
}

shapes! {
    Most "most", Half "half", Root "root", Dense "dense",
    Few "few", Falling "falling", Least "least",
    Random "random", Greatest "greatest", NearGreatest "near-greatest",
    Middle "middle", Small "small", UpToSize "up-to-size",
    FewDistinct "few-distinct", Ascending "ascending", AscendingNext "ascending-next",
    Descending "descending", DescendingNext "descending-next", Spread "spread",
    Alternating "alternating", OrganPipe "organ-pipe", Valley "valley",
    Ends "ends", Doubling "doubling", FibonacciNumbers "fibonacci-numbers",
    MostlyLeast "mostly-least", Primes "primes", Semiprimes "semiprimes", Composite "composite",
    Powers "powers", Multiples "multiples", Chain "chain",
    Star "star", Binary "binary", Binomial "binomial", Broom "broom",
    Caterpillar "caterpillar", Deep "deep", Lattice "lattice",
    Hub "hub", InOrder "in-order", Reversed "reversed",
    Shuffled "shuffled", FirstLetter "first-letter", LastLetter "last-letter",
    TwoLetters "two-letters", Periodic "periodic", Cycling "cycling",
    LastDiffers "last-differs", FirstDiffers "first-differs", Fibonacci "fibonacci",
    ThueMorse "thue-morse", Palindrome "palindrome", Sparse "sparse",
    Snake "snake", Blocks "blocks", BlocksReversed "blocks-reversed",
    InTurn "in-turn", FirstKind "first-kind", MiddleKind "middle-kind",
    LastKind "last-kind", MostlyFirst "mostly-first", MostlyLast "mostly-last",
}

/// The shapes for a kind of slot, with their weights. The first is the plainest.
#[rustfmt::skip]
pub fn for_kind(kind: Kind) -> &'static [(Shape, i64)] {
    use Shape::*;
    /// Only a matrix can take the last.
    const NUMBERS: &[(Shape, i64)] = &[
        (Least, 6), (Greatest, 9), (Middle, 1), (Ascending, 6), (Descending, 6),
        (AscendingNext, 2), (DescendingNext, 2), (Spread, 2), (Alternating, 2), (OrganPipe, 2),
        (Valley, 1), (Small, 4), (UpToSize, 3), (NearGreatest, 3), (FewDistinct, 3), (Ends, 2),
        (Primes, 1), (Semiprimes, 1), (Composite, 1), (Powers, 1), (Multiples, 1), (Doubling, 1),
        (FibonacciNumbers, 1), (MostlyLeast, 2), (Random, 22), (Snake, 4),
    ];
    match kind {
        Kind::Size => &[
            (Least, 2), (Few, 2), (Root, 2), (Dense, 1), (Half, 2), (Random, 2), (Most, 13),
        ],
        Kind::SharedSize => &[(Least, 1), (Falling, 3), (Random, 4), (Most, 12)],
        Kind::Tests => &[(Least, 8), (Few, 6), (Root, 2), (Most, 3)],
        Kind::Floor => &[(Least, 1), (Few, 1), (Root, 2), (Half, 4), (Random, 2), (Most, 1)],
        Kind::Scalar => &[
            (Least, 2), (Small, 2), (UpToSize, 2), (Middle, 2), (Greatest, 6), (NearGreatest, 1),
            (Random, 5), (Primes, 1), (Semiprimes, 1), (Composite, 1), (Powers, 1),
        ],
        Kind::Column => &NUMBERS[..NUMBERS.len() - 1],
        Kind::Matrix => NUMBERS,
        Kind::Parents | Kind::Tree => &[
            (Star, 2), (Chain, 4), (Binary, 2), (Binomial, 1), (Broom, 2), (Caterpillar, 2),
            (Deep, 4), (Random, 3),
        ],
        Kind::Graph => &[
            (Star, 2), (Chain, 5), (Binary, 1), (Broom, 1), (Caterpillar, 1), (Deep, 2),
            (Lattice, 3), (Hub, 2), (Random, 4),
        ],
        Kind::Labels => &[(InOrder, 2), (Reversed, 1), (Shuffled, 1)],
        Kind::String => &[
            (FirstLetter, 4), (LastLetter, 2), (Periodic, 3), (Cycling, 1), (Blocks, 2),
            (LastDiffers, 2), (FirstDiffers, 1), (Fibonacci, 2), (ThueMorse, 3), (Palindrome, 1),
            (Sparse, 1), (TwoLetters, 3), (Random, 4),
        ],
        Kind::Grid => &[
            (FirstLetter, 4), (LastLetter, 3), (Snake, 4), (InTurn, 1), (Periodic, 1), (Blocks, 1),
            (Sparse, 4), (TwoLetters, 1), (Random, 3),
        ],
        Kind::Choice => &[
            (FirstKind, 1), (MiddleKind, 1), (LastKind, 1), (Blocks, 3), (BlocksReversed, 2),
            (InTurn, 2), (MostlyFirst, 2), (MostlyLast, 1), (Random, 7),
        ],
    }
}
