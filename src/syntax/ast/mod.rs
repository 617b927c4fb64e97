//! The syntax tree: a rule file as written, with no name resolved.

mod enums;
mod example;
mod expression;
mod printed;

use std::sync::Arc;

pub use enums::*;
pub use example::*;
pub use expression::*;
pub use printed::*;

use super::keywords::ALSO_CALLED;
use crate::diagnostic::Span;

/// Anything at the top level of a file.
#[derive(Clone, Debug)]
pub enum Item {
    /// `ruleset NAME "TITLE"`.
    Header {
        name: Name,
        title: Option<String>,
    },
    Version(StringLiteral),
    Extends(Vec<Base>),
    Include(StringLiteral),
    /// `use`, `use only` or `withdraw`, with the names of some groups.
    Switch {
        on: bool,
        /// Whether it is `use only`, which also switches off the groups that it does not name.
        only: bool,
        names: Vec<Name>,
    },
    /// `accept "TITLE" because "REASON"`: an example of a base that this ruleset means to change.
    Accept {
        title: StringLiteral,
        reason: Option<String>,
    },
    Note(Annotation),
    Group(Arc<GroupDeclaration>),
    /// `amend special rule NAME { ... }`, which has only a title, notes and marks for the group of that name.
    Rewording(Arc<GroupDeclaration>),
    Declaration(Arc<Declaration>),
    Example(Arc<Example>),
    Printed(Arc<Printed>),
    Bundle(BundleHeader),
    Bundled(BundledFileHeader),
}

impl Item {
    /// Returns the declaration that it is, or those of the group that it is.
    pub fn declarations(&self) -> &[Arc<Declaration>] {
        match self {
            Self::Declaration(declaration) => std::slice::from_ref(declaration),
            Self::Group(group) => &group.declarations,
            _ => &[],
        }
    }

    /// Returns the `printed` that it is, or those of the group that it is.
    pub fn printed(&self) -> &[Arc<Printed>] {
        match self {
            Self::Printed(printed) => std::slice::from_ref(printed),
            Self::Group(group) => &group.printed,
            _ => &[],
        }
    }
}

/// A name, in lower case. The text of its span is the name as it was typed.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

/// The contents of a string, with its escapes resolved, or a bare word in its original letter case.
#[derive(Clone, Debug)]
pub struct StringLiteral {
    pub text: String,
    pub span: Span,
}

/// What an `extends` names.
#[derive(Clone, Debug)]
pub enum Base {
    /// A shipped ruleset.
    Named(Name),
    /// `NAME at "VERSION"`: a shipped ruleset as an earlier release had it.
    Pinned(Name, StringLiteral),
    /// `DEFAULT or any FAMILY`: whichever game is in use among those that extend `family`, or else `default`.
    AnyGame {
        default: Name,
        family: Name,
    },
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
    pub dependencies: Vec<BundleDependency>,
}

/// `rests on NAME "VERSION"`: a shipped ruleset that a bundle was made with.
#[derive(Clone, Debug)]
pub struct BundleDependency {
    pub name: Name,
    pub version: Option<String>,
}

/// The line above one file of a bundle.
#[derive(Clone, Debug)]
pub struct BundledFileHeader {
    pub name: String,
    /// Each path that the file mentions, with the name of the bundled file that it resolves to.
    pub links: Vec<(String, String)>,
    pub span: Span,
}

/// A note, such as `source "Rulebook, page 73"`.
#[derive(Clone, Debug)]
pub struct Annotation {
    /// One of [`NOTES`](super::keywords::NOTES).
    pub kind: String,
    pub text: String,
}

impl Annotation {
    /// Returns the text of the first note of a kind.
    pub fn find<'a>(notes: &'a [Self], kind: &str) -> Option<&'a str> {
        notes.iter().find(|note| note.kind == kind).map(|note| note.text.as_str())
    }

    /// Returns the text of each `also called`.
    pub fn other_names(notes: &[Self]) -> impl Iterator<Item = &str> {
        notes.iter().filter(|note| note.kind == ALSO_CALLED).map(|note| note.text.as_str())
    }

    /// Whether some `also called` folds to this name.
    pub fn has_other_name(notes: &[Self], name: &str) -> bool {
        Self::other_names(notes).any(|other| super::fold_key(other) == name)
    }
}

/// Declarations that are switched on and off together, such as a house rule.
#[derive(Debug)]
pub struct GroupDeclaration {
    /// One of [`GROUPS`](super::keywords::GROUPS).
    pub kind: String,
    /// Whether it is off until something switches it on.
    pub optional: bool,
    pub name: Name,
    pub title: Option<String>,
    pub notes: Vec<Annotation>,
    pub marks: Vec<Mark>,
    /// The groups without which it is off.
    pub needs: Vec<Name>,
    /// The games after its `for`. Under any other it is off.
    pub games: Vec<Name>,
    /// The groups whose place it takes.
    pub instead_of: Vec<Name>,
    pub declarations: Vec<Arc<Declaration>>,
    pub examples: Vec<Arc<Example>>,
    pub printed: Vec<Arc<Printed>>,
}

/// A declaration, an amendment or a removal. The fields that its kind has no use for are empty.
#[derive(Debug)]
pub struct Declaration {
    pub edit: Edit,
    pub kind: Kind,
    /// The `unit` of `unit.models`.
    pub owner: Option<Thing>,
    /// Its span covers the owner too.
    pub name: Name,
    pub title: Option<String>,
    /// The message of a `forbid` or a `warn`.
    pub message: Option<Template>,
    pub parameters: Vec<Parameter>,
    pub storage: Option<Storage>,
    pub reach: Option<Reach>,
    /// The `among` of a bonus that is `for best unit`: the units that each one is compared with.
    pub rivals: Option<Expr>,
    /// The `for each` of a step or a check.
    pub actors: Option<Vec<ActorBinding>>,
    /// The `by` of a step, which orders its actors.
    pub keys: Option<Vec<Expr>>,
    pub notes: Vec<Annotation>,
    pub marks: Vec<Mark>,
    pub clauses: Vec<Arc<Clause>>,
    pub cells: Vec<Cell>,
    /// The options that a choice adds or drops.
    pub options: Vec<OptionEdit>,
    /// The entries of a sequence.
    pub placements: Vec<Placement>,
}

impl Declaration {
    /// Returns a declaration with nothing after its name.
    pub(super) fn empty(edit: Edit, kind: Kind, owner: Option<Thing>, name: Name) -> Self {
        Self {
            edit,
            kind,
            owner,
            name,
            title: None,
            message: None,
            parameters: Vec::new(),
            storage: None,
            reach: None,
            rivals: None,
            actors: None,
            keys: None,
            notes: Vec::new(),
            marks: Vec::new(),
            clauses: Vec::new(),
            cells: Vec::new(),
            options: Vec::new(),
            placements: Vec::new(),
        }
    }

    /// Whether it adds or drops the option with this name.
    pub fn mentions_option(&self, name: &str) -> bool {
        self.options.iter().any(|option| option.name.text == name)
    }

    /// Whether a folded name is its own, or one that it is `also called`.
    pub fn is_called(&self, name: &str) -> bool {
        self.name.text == name || Annotation::has_other_name(&self.notes, name)
    }

    /// Who earns the bonus, as it is written, if this declaration says so.
    pub fn earners(&self) -> Option<String> {
        let reach = self.reach?;
        Some(
            self.rivals
                .as_ref()
                .map_or_else(|| reach.to_string(), |rivals| format!("{reach} among {rivals}")),
        )
    }

    /// Whether it sets a type, says who earns a bonus, or says who acts and in what order.
    pub fn has_heading(&self) -> bool {
        self.storage.is_some() || self.reach.is_some() || self.actors.is_some() || self.keys.is_some()
    }

    /// Whether it only says how its definition is presented, and has nothing that could change a result.
    pub fn is_only_notes(&self) -> bool {
        let is_for_readers = |mark: &Mark| matches!(mark, Mark::Quiet | Mark::Common);
        let has_rules = !(self.clauses.is_empty()
            && self.cells.is_empty()
            && self.options.is_empty()
            && self.marks.iter().all(is_for_readers));
        let says_something = !self.notes.is_empty() || !self.marks.is_empty();
        says_something && !self.has_heading() && !has_rules
    }
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Name,
    pub type_name: Option<TypeName>,
}

/// A type as written, such as `number` or `list of units`.
#[derive(Debug)]
pub struct TypeName {
    /// Whether it begins with `list of`.
    pub list: bool,
    pub name: Name,
}

/// The type and modifiers of a fact or an outcome: all that is between its colon and its `=`.
#[derive(Debug)]
pub struct Storage {
    pub type_name: TypeName,
    pub bounds: Option<Bounds>,
    /// Set for a relation, which holds a value for each other unit or fighter.
    pub per: Option<Thing>,
    pub own: bool,
    pub mutual: bool,
    /// Whether it is marked `or dice`, so that a combat may give it as `"D6"`.
    pub allows_dice: bool,
}

/// An inclusive range, either end of which may be open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Bounds {
    pub low: Option<i64>,
    pub high: Option<i64>,
}

/// One `NAME in LIST where FILTER` of a `for each`.
#[derive(Debug)]
pub struct ActorBinding {
    pub name: Name,
    pub list: Option<Expr>,
    pub filter: Option<Expr>,
}

/// One statement in a body, such as `cap: at most 3 when unit.disrupted`.
#[derive(Debug)]
pub struct Clause {
    pub label: Option<Name>,
    /// Whether it takes the place of the clause with this label, as `replace` and `drop` do.
    pub replaces: bool,
    pub verb: Verb,
    /// Absent only for `say`, `drop` and `because`. For a `reroll`, it is the test of the first result.
    pub amount: Option<Expr>,
    /// The outcome that a `set`, `add` or `take` writes.
    pub place: Option<Expr>,
    pub when: Option<Expr>,
    /// The string of a `because` or a `say`.
    pub message: Option<Template>,
    /// Whether it is a `say once`.
    pub once: bool,
    pub span: Span,
}

impl Clause {
    /// Returns a `drop` with no label, for the caller to fill in.
    pub fn bare(span: Span) -> Self {
        Self {
            label: None,
            replaces: false,
            verb: Verb::Drop,
            amount: None,
            place: None,
            when: None,
            message: None,
            once: false,
            span,
        }
    }

    /// Returns which results a `reroll` rolls again, or `None` for any other clause.
    pub fn rerolled(&self) -> Option<Rerolled<'_>> {
        let test = self.amount.as_ref().filter(|_| self.verb == Verb::Reroll)?;
        Some(match &test.kind {
            ExprKind::Previous => Rerolled::Successes,
            ExprKind::Not(inner) if matches!(inner.kind, ExprKind::Previous) => Rerolled::Failures,
            ExprKind::Chain { first, rest } => match (&first.kind, &rest[..]) {
                (
                    ExprKind::Call { name, .. },
                    [(Operator::Is, Expr { kind: ExprKind::Number(face), .. })],
                ) if name.text == NATURAL => Rerolled::Face(*face),
                _ => Rerolled::If(test),
            },
            _ => Rerolled::If(test),
        })
    }
}

/// The name of the `let` that holds a roll's dice.
pub const NATURAL: &str = "natural";

/// What follows `reroll`. The first three forms are short for a test of `previous` or `natural`.
#[derive(Clone, Copy)]
pub enum Rerolled<'a> {
    Failures,
    Successes,
    /// As in `reroll 1s`.
    Face(i64),
    If(&'a Expr),
}

/// A string with holes for expressions, such as `"{unit.ranks} ranks"`.
#[derive(Debug)]
pub struct Template(pub Vec<TemplatePart>);

#[derive(Debug)]
pub enum TemplatePart {
    Text(String),
    /// `{EXPR}`, or `{EXPR: SINGULAR|PLURAL}` with the two forms of a noun to count.
    Hole {
        expr: Expr,
        forms: Option<(String, String)>,
    },
}

/// One result in a table, with a heading for each dimension.
#[derive(Debug)]
pub struct Cell {
    pub headings: Vec<TableHeading>,
    pub value: Literal,
    pub span: Span,
}

/// The heading of a row or a column.
#[derive(Clone, Debug)]
pub struct TableHeading {
    pub pattern: HeadingPattern,
    pub span: Span,
}

/// The values that a heading matches.
#[derive(Clone, Debug, PartialEq)]
pub enum HeadingPattern {
    Range(Bounds),
    Any(Vec<Literal>),
    /// Whatever no other heading matches.
    Otherwise,
}

/// A value in a table.
#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Number(i64),
    Flag(bool),
    Option(String),
}

/// One option in a choice, or in an amendment of it.
#[derive(Debug)]
pub struct OptionEdit {
    pub name: Name,
    /// False if it follows `drop`.
    pub is_added: bool,
    /// The options after its `counts as`. A test for any of those holds for this one too.
    pub counts_as: Vec<Name>,
}

/// One entry in a sequence, or in an amendment of it.
#[derive(Debug)]
pub struct Placement {
    pub step: Name,
    pub position: Position,
    pub span: Span,
}

/// Where a [`Placement`] puts its step.
#[derive(Debug)]
pub enum Position {
    /// Where it stands in the list.
    Listed,
    /// `insert` or `move`, and then `after`, `before` or `during` another step.
    Beside {
        moves: bool,
        preposition: Preposition,
        anchor: Name,
    },
    Dropped,
}
