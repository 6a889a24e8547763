//! Text as people save it, as programs print it, and as it is safe to show.

mod display;
mod encoding;
mod hash;
mod spelling;
mod tokens;

pub use self::display::{MIB, clip, duration, quote, size, visible};
pub use self::encoding::{clean_input, decode, decode_start, without_bom, without_cr};
pub use self::hash::{digest, hash};
pub use self::spelling::nearest;
pub use self::tokens::{
    integer, is_blank, join_lines, letter_weight, lines_of_tokens, only_change, tokens,
};
