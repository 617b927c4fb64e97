//! A rule file as written: nothing in it is resolved yet.

use std::sync::Arc;

use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub enum Item {
    Header { name: Name, title: Option<String> },
    Version(Text),
    Extends(Vec<Base>),
    Include(Text),
    Switch { on: bool, names: Vec<Name> },
    Note(Note),
    Group(Arc<Group>),
    Declaration(Arc<Declaration>),
    Example(Arc<Example>),
    Bundle(Bundle),
    Bundled(Bundled),
}

/// A name, in lower case. Its span has it as typed.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// The contents of a string, or a word whose letter case is kept.
#[derive(Clone, Debug)]
pub struct Text {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Base {
    Named(Name),
    Path(Text),
    Remote(Remote),
}

/// A file in a git repository.
#[derive(Clone, Debug)]
pub struct Remote {
    pub path: Text,
    pub repository: Text,
    /// A tag or a commit.
    pub revision: Text,
}

/// The first lines of a bundle.
#[derive(Clone, Debug)]
pub struct Bundle {
    pub fingerprint: Text,
    /// The shipped rulesets that it rests on, with their versions.
    pub footings: Vec<(Name, Option<String>)>,
}

/// The line above one file of a bundle.
#[derive(Clone, Debug)]
pub struct Bundled {
    pub name: String,
    /// Paths that the file names, each with the bundled file that it leads to.
    pub links: Vec<(String, String)>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Note {
    /// `source`, `text`, `reason`, `question` or `answer`.
    pub kind: String,
    pub text: String,
}

#[derive(Debug)]
pub struct Group {
    /// `ruling`, `erratum`, `house rule` or `special rule`.
    pub kind: String,
    pub optional: bool,
    pub name: Name,
    pub title: Option<String>,
    pub notes: Vec<Note>,
    pub declarations: Vec<Arc<Declaration>>,
    pub examples: Vec<Arc<Example>>,
}

/// Defines an enum whose variants are words of the language.
macro_rules! words {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $word:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum $name { $($variant),* }

        impl $name {
            pub fn word(self) -> &'static str {
                match self { $(Self::$variant => $word),* }
            }

            pub fn from_word(word: &str) -> Option<Self> {
                [$(Self::$variant),*].into_iter().find(|variant| variant.word() == word)
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.word())
            }
        }
    };
}

words! {
    /// What rules talk about, from the largest down.
    Thing { Combat = "combat", Side = "side", Unit = "unit", Fighter = "fighter" }
}
words!(Edit { Declare = "declare", Amend = "amend", Remove = "remove" });
words!(Kind {
    Choice = "choice", Fact = "fact", Outcome = "outcome", Value = "value", Table = "table", Bonus = "bonus",
    Tiebreak = "tiebreak", Step = "step", Sequence = "sequence", Next = "next", Forbid = "forbid", Warn = "warn",
});
words! {
    /// Who earns a bonus.
    Reach { Side = "for the side", BestUnit = "for best unit", EachUnit = "for each unit" }
}
words!(Mark { AtTheTable = "at the table", Reported = "reported", Quiet = "quiet", Common = "common" });
words! {
    /// What a clause does, in the order of the stages.
    Verb {
        Let = "let", Default = "default", OnlyIf = "only if", Unless = "unless", Gives = "gives", Times = "times",
        Plus = "plus", Minus = "minus", AtMost = "at most", AtLeast = "at least", Set = "set", Add = "add",
        Say = "say", Drop = "drop",
    }
}
words!(Operator {
    Or = "or", And = "and", Is = "is", IsNot = "is not", Less = "<", AtMost = "<=", More = ">", AtLeast = ">=",
    In = "in", NotIn = "not in", Plus = "+", Minus = "-", Times = "*", Divide = "/", Remainder = "%",
});
words!(Suffix { AtStart = "at start", Now = "now", Again = "again", NextRound = "next round" });
words!(Measure { Chance = "chance", Average = "average" });

/// A declaration, an amendment or a removal. Each kind fills only the parts that it has.
#[derive(Debug)]
pub struct Declaration {
    pub edit: Edit,
    pub kind: Kind,
    pub owner: Option<Thing>,
    /// Its span covers the owner too.
    pub name: Name,
    pub title: Option<String>,
    /// What a `forbid` or `warn` says.
    pub message: Option<Template>,
    pub parameters: Vec<Parameter>,
    pub storage: Option<Storage>,
    pub reach: Option<Reach>,
    pub actors: Option<Vec<Actor>>,
    pub keys: Option<Vec<Expr>>,
    pub notes: Vec<Note>,
    pub marks: Vec<Mark>,
    pub clauses: Vec<Arc<Clause>>,
    pub cells: Vec<Cell>,
    /// Options of a choice: added if `true`, and otherwise dropped.
    pub options: Vec<(bool, Name)>,
    pub placements: Vec<Placement>,
}

impl Declaration {
    /// Whether it holds notes, and nothing that could change a result.
    pub fn is_only_notes(&self) -> bool {
        let has_heading =
            self.storage.is_some() || self.reach.is_some() || self.actors.is_some() || self.keys.is_some();
        let has_rules = !(self.clauses.is_empty()
            && self.cells.is_empty()
            && self.options.is_empty()
            && self.marks.is_empty());
        !self.notes.is_empty() && !has_heading && !has_rules
    }
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Name,
    pub type_name: Option<TypeName>,
}

#[derive(Debug)]
pub struct TypeName {
    pub list: bool,
    pub name: Name,
}

/// What follows the colon of a fact or outcome.
#[derive(Debug)]
pub struct Storage {
    pub type_name: TypeName,
    pub bounds: Option<Bounds>,
    pub per: Option<Thing>,
    pub own: bool,
    pub mutual: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub low: Option<i64>,
    pub high: Option<i64>,
}

/// One name in a `for each`.
#[derive(Debug)]
pub struct Actor {
    pub name: Name,
    pub list: Option<Expr>,
    pub filter: Option<Expr>,
}

#[derive(Debug)]
pub struct Clause {
    pub label: Option<Name>,
    /// Whether it takes the place of the clause with this label, as `replace` and `drop` do.
    pub replaces: bool,
    pub verb: Verb,
    /// Absent only for `say` and `drop`.
    pub amount: Option<Expr>,
    /// The outcome that a `set` or `add` writes.
    pub place: Option<Expr>,
    pub when: Option<Expr>,
    /// The words of a `because` or a `say`.
    pub words: Option<Template>,
    pub span: Span,
}

/// Words with holes for expressions.
#[derive(Debug)]
pub struct Template(pub Vec<Piece>);

#[derive(Debug)]
pub enum Piece {
    Text(String),
    Hole { expr: Expr, forms: Option<(String, String)> },
}

/// One result in a table, with a heading for each dimension.
#[derive(Debug)]
pub struct Cell {
    pub headings: Vec<Heading>,
    pub value: Literal,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Heading {
    pub covers: Covers,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Covers {
    Range(Bounds),
    Any(Vec<Literal>),
    Otherwise,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Number(i64),
    Flag(bool),
    Option(String),
}

/// One entry in a sequence, or in an amendment of it.
#[derive(Debug)]
pub struct Placement {
    pub step: Name,
    pub position: Position,
    pub span: Span,
}

#[derive(Debug)]
pub enum Position {
    Listed,
    Beside { moves: bool, after: bool, anchor: Name },
    Dropped,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum ExprKind {
    Number(i64),
    Flag(bool),
    Dice {
        count: i64,
        faces: i64,
    },
    Previous,
    /// A unit, fighter or side, by its name in quotes.
    Quoted(String),
    /// A bare name, with its arguments if it has any.
    Call {
        name: Name,
        arguments: Vec<Expr>,
    },
    Member {
        of: Box<Expr>,
        name: Name,
        arguments: Vec<Expr>,
    },
    List(Vec<Expr>),
    Each(Box<Each>),
    Bracketed(Box<Expr>),
    Not(Box<Expr>),
    Negate(Box<Expr>),
    /// Operators of one precedence, kept flat so that a long sum is not deep.
    Chain {
        first: Box<Expr>,
        rest: Vec<(Operator, Expr)>,
    },
    If {
        arms: Vec<(Expr, Expr)>,
        otherwise: Box<Expr>,
    },
    Suffixed(Box<Expr>, Suffix),
}

/// `RESULT for NAME in LIST where FILTER by KEYS`.
#[derive(Debug)]
pub struct Each {
    pub result: Option<Expr>,
    pub name: Name,
    pub list: Expr,
    pub filter: Option<Expr>,
    pub keys: Vec<Expr>,
}

#[derive(Debug)]
pub struct Example {
    pub title: Text,
    pub odds: bool,
    pub like: Option<Text>,
    pub notes: Vec<Note>,
    pub entries: Vec<Entry>,
    pub sides: Vec<Party>,
    pub expectations: Vec<Expectation>,
}

/// A side, unit or fighter in an example.
#[derive(Debug)]
pub struct Party {
    pub name: Text,
    pub entries: Vec<Entry>,
    pub members: Vec<Party>,
}

/// A key and its value, from an example or a combat file.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Text,
    pub datum: Datum,
}

#[derive(Clone, Debug)]
pub struct Datum {
    pub value: Data,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Data {
    Null,
    Flag(bool),
    /// It is read from its span, since `+1` and `1.000` may not mean what TOML takes them for.
    Number,
    Text(String),
    List(Vec<Datum>),
    Table(Vec<Entry>),
}

#[derive(Debug)]
pub struct Expectation {
    pub claim: Claim,
    pub span: Span,
}

#[derive(Debug)]
pub enum Claim {
    Holds(Expr),
    /// `tolerance` is half of the last digit written, for a figure that is rounded.
    Measured {
        measure: Measure,
        of: Expr,
        operator: Operator,
        figure: f64,
        tolerance: f64,
    },
    Raises(Kind, Name),
}

impl Note {
    /// The text of the first note of a kind.
    pub fn find<'a>(notes: &'a [Self], kind: &str) -> Option<&'a str> {
        notes.iter().find(|note| note.kind == kind).map(|note| note.text.as_str())
    }
}
