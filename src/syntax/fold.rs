//! Normalises names and keys, so that two spellings that look alike compare as equal.

use unicode_normalization::UnicodeNormalization;

use super::token::is_blank;

/// Folds away letter case, spacing, Unicode normal forms and curly apostrophes.
pub fn fold_name(name: &str) -> String {
    let straighten = |c| if matches!(c, '’' | '‘' | 'ʼ') { '\'' } else { c };
    let name: String = name.nfkc().map(straighten).flat_map(char::to_lowercase).collect();
    name.split(is_blank).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

/// Folds a key or an option as a name is folded, and also turns spaces and hyphens into underscores.
pub fn fold_key(key: &str) -> String {
    fold_name(key).replace([' ', '-'], "_")
}
