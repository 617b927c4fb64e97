//! A rule file as written: nothing in it is resolved yet.

mod example;
mod expression;
mod words;

use std::sync::Arc;

pub use example::*;
pub use expression::*;
pub use words::*;

use crate::diagnostic::Span;

#[derive(Clone, Debug)]
pub enum Item {
    Header { name: Name, title: Option<String> },
    Version(StringLiteral),
    Extends(Vec<Base>),
    Include(StringLiteral),
    Switch { on: bool, names: Vec<Name> },
    Note(Annotation),
    Group(Arc<GroupDeclaration>),
    Declaration(Arc<Declaration>),
    Example(Arc<Example>),
    Bundle(BundleHeader),
    Bundled(BundledFileHeader),
}

/// A name, in lower case. Its span has it as typed.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// The contents of a string, or a word whose letter case is kept.
#[derive(Clone, Debug)]
pub struct StringLiteral {
    pub text: String,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Base {
    Named(Name),
    Path(StringLiteral),
    Remote(Remote),
}

/// A file in a git repository.
#[derive(Clone, Debug)]
pub struct Remote {
    pub path: StringLiteral,
    pub repository: StringLiteral,
    /// A tag or a commit.
    pub revision: StringLiteral,
}

/// The first lines of a bundle.
#[derive(Clone, Debug)]
pub struct BundleHeader {
    pub fingerprint: StringLiteral,
    /// The shipped rulesets that it rests on, with their versions.
    pub footings: Vec<(Name, Option<String>)>,
}

/// The line above one file of a bundle.
#[derive(Clone, Debug)]
pub struct BundledFileHeader {
    pub name: String,
    /// Paths that the file names, each with the bundled file that it leads to.
    pub links: Vec<(String, String)>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Annotation {
    /// `source`, `text`, `reason`, `question` or `answer`.
    pub kind: String,
    pub text: String,
}

impl Annotation {
    /// The text of the first note of a kind.
    pub fn find<'a>(notes: &'a [Self], kind: &str) -> Option<&'a str> {
        notes.iter().find(|note| note.kind == kind).map(|note| note.text.as_str())
    }
}

#[derive(Debug)]
pub struct GroupDeclaration {
    /// `ruling`, `erratum`, `house rule` or `special rule`.
    pub kind: String,
    pub optional: bool,
    pub name: Name,
    pub title: Option<String>,
    pub notes: Vec<Annotation>,
    pub declarations: Vec<Arc<Declaration>>,
    pub examples: Vec<Arc<Example>>,
}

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
    pub actors: Option<Vec<ActorBinding>>,
    pub keys: Option<Vec<Expr>>,
    pub notes: Vec<Annotation>,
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
pub struct ActorBinding {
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

impl Clause {
    /// A `drop` with no other part.
    pub fn bare(span: Span) -> Self {
        Self {
            label: None,
            replaces: false,
            verb: Verb::Drop,
            amount: None,
            place: None,
            when: None,
            words: None,
            span,
        }
    }
}

/// Words with holes for expressions.
#[derive(Debug)]
pub struct Template(pub Vec<TemplatePart>);

#[derive(Debug)]
pub enum TemplatePart {
    Text(String),
    Hole { expr: Expr, forms: Option<(String, String)> },
}

/// One result in a table, with a heading for each dimension.
#[derive(Debug)]
pub struct Cell {
    pub headings: Vec<TableHeading>,
    pub value: Literal,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct TableHeading {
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
