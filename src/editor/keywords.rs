//! The language's own words, by where they may stand.

pub const HEADS: &[&str] = &[
    "ruleset",
    "version",
    "extends",
    "include",
    "use",
    "withdraw",
    "ruling",
    "erratum",
    "house rule",
    "special rule",
    "optional house rule",
];
pub const GROUPS: &[&str] = &["ruling", "erratum", "house rule", "special rule"];
pub const EDITS: &[&str] = &["amend", "remove", "example", "odds example"];
pub const KINDS: &[&str] = &[
    "fact", "outcome", "value", "bonus", "tiebreak", "table", "choice", "step", "sequence", "next", "forbid",
    "warn",
];
pub const NOTES: &[&str] = &["source", "text", "reason", "question", "answer", "since"];
pub const THINGS: &[&str] = &["combat", "side", "unit", "fighter"];
pub const TYPES: &[&str] = &["number", "flag", "target", "list of", "side", "unit", "fighter"];
pub const STORAGE: &[&str] = &["per unit", "per fighter", "mutual", "own"];
pub const REACHES: &[&str] = &["for best unit", "for each unit", "for the side"];
pub const ACTORS: &[&str] = &["for each", "by", "when"];
pub const ANY_CLAUSE: &[&str] = &["only if", "unless", "let", "replace", "drop"];
pub const AMOUNTS: &[&str] = &["gives", "plus", "minus", "times", "at most", "at least"];
pub const MARKS: &[&str] = &["reported", "quiet", "common"];
pub const ACTIONS: &[&str] = &["set", "add", "say", "at the table"];
pub const TAILS: &[&str] = &["when", "because", "to"];
pub const PLACEMENTS: &[&str] = &["insert", "move", "drop", "after", "before"];
pub const OPTIONS: &[&str] = &["add", "drop"];
pub const FLAGS: &[&str] = &["yes", "no"];
pub const OPERANDS: &[&str] = &["yes", "no", "not", "if", "previous", "d6"];
pub const CLAIMS: &[&str] = &["chance", "average", "forbid", "warn"];
pub const OPERATORS: &[&str] = &[
    "and", "or", "is", "is not", "in", "not in", "then", "else", "where", "for", "by", "at start", "now",
    "again",
];

/// Single words that an expression follows.
pub const BEFORE_OPERAND: &[&str] = &[
    "gives", "if", "unless", "plus", "minus", "times", "most", "least", "set", "add", "to", "when", "expect",
    "and", "or", "is", "not", "in", "then", "else", "where", "by", "for",
];
/// Single words that no round or square bracket runs past.
pub const BEGIN_CLAUSE: &[&str] = &[
    "gives", "only", "unless", "plus", "minus", "times", "let", "set", "add", "say", "replace", "drop",
    "when", "because", "expect",
];
/// Single words after which a keyword is only a name.
pub const BEFORE_NAME: &[&str] = &[
    ".", ",", "amend", "remove", "optional", "odds", "the", "expect", "drop", "insert", "move", "after",
    "before", "rule", "ruling", "erratum", "use", "withdraw", "ruleset",
];
