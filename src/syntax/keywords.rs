//! The keyword table: every word of the language, with all that the tools know about it.
//!
//! Error recovery, syntax errors, the formatter, completion, the book, the editors' highlighters and the fuzzers'
//! dictionary all take their words from [`KEYWORDS`]. To add a keyword:
//!
//! 1. Add it to `grammar/rules.pest` (to `reserved` too, unless it may also be a name) and to the syntax tree, and
//!    give it its meaning.
//! 2. Add a row to the table.
//! 3. Run `INSTA_UPDATE=always cargo test --lib keywords`. It checks the table against the grammar and the
//!    tree, and rewrites the word lists of the highlighters and the fuzzers.

mod list;
#[cfg(test)]
mod tests;

use super::grammar::Rule;
pub use list::KeywordList;

/// One use of a keyword. A keyword with several uses, such as `drop`, has a row for each.
pub struct Keyword {
    /// One word or several, in lower case and single-spaced.
    pub phrase: &'static str,
    /// The grammar rule that matches it.
    pub rule: Rule,
    #[cfg_attr(not(test), expect(dead_code, reason = "a test generates the highlighters from it"))]
    pub highlight: Highlight,
    roles: &'static [Role],
    menus: &'static [Menu],
    /// Set if the formatter may begin a line with it.
    line_break: Option<BreakKind>,
}

/// What code that reads tokens, and has no syntax tree, may assume of a keyword.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Its first word cannot be a bare name.
    Reserved,
    /// It begins a declaration, a group, an example or a line of the header.
    BeginsItem,
    /// It is a kind of declaration, as in [`Kind`](super::ast::Kind).
    Kind,
    /// What it declares may have an owner, as in `fact unit.models`.
    Owned,
    /// It is the verb of a clause, as in [`Verb`](super::ast::Verb), and is never a name.
    Verb,
    /// It is a kind of group that settles a question about the rules, and does not offer a new rule.
    Clarifies,
    /// It changes which declarations exist. If its line is broken, no name is reported as unknown.
    Imports,
    /// It must appear once its statement has begun, so a syntax error asks for it before anything else.
    Required,
    /// No expression continues past it, so the count of nesting starts again.
    EndsExpression,
    /// An operand follows it.
    TakesOperand,
    /// A string follows it. A syntax error offers to put quotes round bare words there.
    TakesText,
    /// The string that follows it has holes for expressions.
    Template,
    /// A string that follows it is not held to the limit on the length of a title.
    LongText,
    /// A name and a title follow it. A syntax error offers to make both out of several bare words.
    TakesTitle,
    /// The word after it never begins an item, even if it is spelt like a keyword that does.
    TakesName,
}

/// A list of keywords that completion offers together. `editor` decides which menus fit at the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Menu {
    /// What may begin an item only outside a group.
    TopLevel,
    /// The kinds of group.
    Groups,
    /// What a group may say of other groups.
    Relations,
    /// What may begin an item anywhere, apart from `Kinds` and `Notes`.
    Items,
    /// The kinds of declaration.
    Kinds,
    Notes,
    /// The owners of a fact or a value.
    Things,
    /// The things that there are several of.
    Parties,
    Types,
    /// What may follow the type of a fact.
    Storage,
    /// Who earns a bonus.
    Reaches,
    /// The heading of a step or a check.
    Actors,
    /// What may begin a clause in any body.
    Clauses,
    /// The verbs of a body that computes an amount.
    Amounts,
    /// What only the body of a step may hold.
    Actions,
    /// What may follow `reroll`.
    Rerolls,
    /// The marks of anything but a step.
    Marks,
    /// What may continue a clause.
    Tails,
    /// The body of a sequence.
    Placements,
    /// The body of a choice.
    Options,
    Flags,
    Operands,
    Operators,
    /// What may follow the title of an example.
    ExampleHeading,
    /// What may follow `expect`, apart from an expression.
    Claims,
    /// What may stand directly in an example's braces, apart from facts.
    InExample,
    InSide,
    InUnit,
    InFighter,
}

/// A class of words in VS Code's grammar, `editors/vscode/syntaxes/rankfile.json`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Highlight {
    /// It has no class of its own, though its words may.
    Plain,
    /// The name after it is highlighted as being declared.
    Declares,
    /// It begins an item that has no name.
    Nameless,
    Header,
    /// It is highlighted only before a string.
    Citation,
    Note,
    Modifier,
    Type,
    /// A keyword of clauses and headings.
    Control,
    /// A keyword of expressions, highlighted in the holes of a string too.
    Flow,
    Operator,
    Constant,
    Subject,
    Function,
}

/// A kind of place where the formatter may break a line. Its value is its cost: a long line is broken at its
/// cheapest places.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BreakKind {
    /// Before a main part of a statement, such as `for each` or `because`.
    Part = 0,
    When = 1,
    /// After `=`.
    Equals = 2,
    /// Before a part of a clause or a comprehension, such as `to` or `where`.
    Phrase = 3,
    /// After a comma.
    Comma = 4,
    Else = 5,
    Then = 6,
    Or = 7,
    And = 8,
    Sum = 9,
    Title = 10,
    Comparison = 20,
    Product = 21,
    /// After an opening bracket.
    Bracket = 22,
    /// Between two words of prose.
    InString = 40,
}

/// Turns rows of `"phrase" rule Highlight [Role ...] [Menu ...] BreakKind;` into [`Keyword`]s. The last column
/// is optional.
macro_rules! table {
    ($($phrase:literal $rule:ident $highlight:ident [$($role:ident)*] [$($menu:ident)*] $($kind:ident)?;)*) => {
        &[$(Keyword {
            phrase: $phrase,
            rule: Rule::$rule,
            highlight: Highlight::$highlight,
            roles: &[$(Role::$role),*],
            menus: &[$(Menu::$menu),*],
            line_break: table!(@optional $($kind)?),
        }),*]
    };
    (@optional) => { None };
    (@optional $kind:ident) => { Some(BreakKind::$kind) };
}

/// The table. Menus and messages list keywords in the order of its rows.
pub const KEYWORDS: &[Keyword] = table! {
    // Phrase             Rule           Highlight [Roles] [Menus] BreakKind

    // The header
    "ruleset"             kw_ruleset     Declares  [Reserved BeginsItem TakesTitle TakesName] [TopLevel];
    "version"             kw_version     Citation  [BeginsItem TakesText] [TopLevel];
    "extends"             kw_extends     Header    [Reserved BeginsItem Imports LongText] [TopLevel];
    "from"                kw_from        Citation  [LongText TakesOperand] [] Part;
    "at"                  kw_at          Citation  [Reserved Required] [];
    "or any"              kw_or_any      Header    [Reserved TakesName] [];
    "include"             kw_include     Header    [Reserved BeginsItem Imports TakesText LongText] [TopLevel];
    "use"                 kw_switch      Header    [Reserved BeginsItem Imports TakesName] [TopLevel];
    "use only"            kw_switch      Header    [Reserved TakesName] [];
    "withdraw"            kw_switch      Header    [Reserved BeginsItem Imports TakesName] [TopLevel];

    "accept"              kw_accept      Citation  [BeginsItem TakesText] [TopLevel];
    // Bundles
    "bundle fingerprint"  kw_bundle      Header    [] [];
    "rests on"            kw_rests_on    Header    [] [];
    "bundled file"        kw_bundled     Header    [BeginsItem LongText] [];
    "is"                  kw_is          Plain     [Reserved LongText] [];

    // Groups
    "ruling"              kw_group       Declares  [Reserved BeginsItem Clarifies TakesTitle TakesName] [TopLevel Groups];
    "erratum"             kw_group       Declares  [Reserved BeginsItem Clarifies TakesTitle TakesName] [TopLevel Groups];
    "house rule"          kw_group       Declares  [BeginsItem TakesTitle TakesName] [TopLevel Groups];
    "special rule"        kw_group       Declares  [BeginsItem TakesTitle TakesName] [TopLevel Groups];
    "basic rule"          kw_group       Declares  [BeginsItem TakesTitle TakesName] [TopLevel Groups];
    "needs"               kw_relation    Modifier  [TakesName] [Relations];
    "instead of"          kw_relation    Modifier  [TakesName] [Relations];
    "optional"            kw_optional    Modifier  [Reserved BeginsItem TakesName] [];
    "optional house rule" group          Plain     [Reserved] [TopLevel];

    // Notes
    "source"              kw_note        Note      [Reserved TakesText] [Notes];
    "text"                kw_note        Note      [Reserved TakesText LongText] [Notes];
    "reason"              kw_note        Note      [Reserved TakesText LongText] [Notes];
    "question"            kw_note        Note      [Reserved TakesText LongText] [Notes];
    "answer"              kw_note        Note      [Reserved TakesText LongText] [Notes];
    "since"               kw_note        Note      [] [Notes];
    "under"               kw_note        Note      [] [Notes];
    "opposite"            kw_note        Note      [] [Notes];
    "also called"         kw_note        Note      [] [Notes];

    // Declarations
    "amend"               kw_edit        Modifier  [Reserved BeginsItem TakesName] [Items];
    "remove"              kw_edit        Modifier  [Reserved BeginsItem TakesName] [Items];
    "fact"                kw_fact        Declares  [Reserved BeginsItem Kind Owned EndsExpression] [Kinds];
    "outcome"             kw_fact        Declares  [Reserved BeginsItem Kind Owned EndsExpression] [Kinds];
    "value"               kw_value       Declares  [Reserved BeginsItem Kind Owned EndsExpression] [Kinds];
    "bonus"               kw_bonus       Declares  [Reserved BeginsItem Kind TakesTitle EndsExpression] [Kinds];
    "tiebreak"            kw_bonus       Declares  [Reserved BeginsItem Kind TakesTitle] [Kinds];
    "table"               kw_table       Declares  [Reserved BeginsItem Kind] [Kinds];
    "choice"              kw_choice      Declares  [Reserved BeginsItem Kind] [Kinds];
    "step"                kw_step        Declares  [Reserved BeginsItem Kind TakesTitle EndsExpression] [Kinds];
    "sequence"            kw_sequence    Nameless  [Reserved BeginsItem Kind] [Kinds];
    "next"                kw_value       Declares  [Reserved BeginsItem Kind EndsExpression] [Kinds];
    "forbid"              kw_check       Declares  [Reserved BeginsItem Kind EndsExpression] [Kinds];
    "warn"                kw_check       Declares  [Reserved BeginsItem Kind EndsExpression] [Kinds];

    // Types and subjects. To the grammar, most are ordinary words.
    "number"              word           Type      [] [Types];
    "flag"                word           Type      [] [Types];
    "target"              word           Type      [] [Types];
    "dimensions"          word           Type      [] [Types];
    "list of"             kw_list_of     Plain     [] [Types];
    "combat"              word           Subject   [] [Things];
    "side"                word           Subject   [] [Things Parties Types];
    "enemy"               word           Subject   [] [];
    "unit"                word           Subject   [] [Things Parties Types];
    "fighter"             word           Subject   [] [Things Parties Types];
    "other"               word           Subject   [] [];

    // The heading of a declaration
    "per unit"            modifier       Modifier  [] [Storage];
    "per fighter"         modifier       Modifier  [] [Storage];
    "mutual"              modifier       Modifier  [] [Storage];
    "own"                 modifier       Modifier  [] [Storage];
    "or dice"             modifier       Modifier  [Reserved] [Storage];
    "for best unit"       reach          Control   [Reserved] [Reaches] Part;
    "for each unit"       reach          Control   [Reserved] [Reaches] Part;
    "for the side"        reach          Control   [Reserved] [Reaches] Part;
    "for each side"       reach          Control   [Reserved] [] Part;
    "among"               kw_among       Flow      [TakesOperand] [];
    "for each"            kw_for_each    Control   [Reserved] [Actors] Part;
    "by"                  kw_by          Flow      [Reserved TakesOperand] [Actors] Part;

    // Clauses
    "gives"               kw_verb        Control   [Reserved Verb TakesOperand EndsExpression] [Amounts];
    "only if"             kw_verb        Control   [Reserved Verb TakesOperand EndsExpression] [Clauses];
    "unless"              kw_verb        Control   [Reserved Verb TakesOperand EndsExpression] [Clauses];
    "plus"                kw_verb        Control   [Reserved Verb TakesOperand EndsExpression] [Amounts];
    "minus"               kw_verb        Control   [Reserved Verb TakesOperand EndsExpression] [Amounts];
    "times"               kw_verb        Control   [Reserved Verb TakesOperand EndsExpression] [Amounts];
    "at most"             kw_verb        Control   [Reserved Verb TakesOperand EndsExpression] [Amounts];
    "at least"            kw_verb        Control   [Reserved Verb TakesOperand EndsExpression] [Amounts];
    "let"                 kw_let         Control   [Reserved Verb EndsExpression] [Clauses];
    "set"                 kw_set         Control   [Reserved Verb TakesOperand EndsExpression] [Actions];
    "add"                 kw_add         Control   [Reserved Verb TakesOperand EndsExpression] [Actions];
    "say"                 kw_say         Control   [Reserved Verb TakesText LongText Template] [Actions];
    "say once"            kw_say         Control   [Reserved TakesText LongText Template] [Actions];
    "take"                kw_take        Control   [TakesOperand] [Actions];
    "reroll"              kw_reroll      Control   [] [Amounts];
    "re-roll"             kw_reroll      Control   [] [];
    "failures"            kw_results     Constant  [] [Rerolls];
    "successes"           kw_results     Constant  [] [Rerolls];
    "replace"             kw_replace     Control   [Reserved] [Clauses];
    "drop"                kw_drop        Control   [Reserved TakesName] [Clauses];
    "when"                kw_when        Control   [Reserved TakesOperand] [Actors Tails] When;
    "because"             kw_because     Control   [Reserved TakesText LongText Template] [Tails] Part;
    "to"                  kw_to          Control   [Reserved Required TakesOperand] [Tails] Phrase;

    // Marks
    "at the table"        mark           Modifier  [Reserved] [Actions];
    "once"                mark           Modifier  [] [Actions];
    "singly"              mark           Modifier  [] [Actions];
    "reported"            mark           Modifier  [] [Marks];
    "quiet"               mark           Modifier  [] [Marks];
    "common"              mark           Modifier  [] [Marks];

    // The bodies of sequences, choices and tables
    "insert"              kw_place       Control   [TakesName] [Placements];
    "move"                kw_place       Control   [TakesName] [Placements];
    "drop"                kw_drop        Control   [Reserved TakesName] [Placements];
    "after"               kw_beside      Control   [Required TakesName] [Placements];
    "before"              kw_beside      Control   [Required TakesName] [Placements];
    "during"              kw_beside      Control   [Required TakesName] [Placements];
    "add"                 kw_add_or_drop Control   [Reserved] [Options];
    "drop"                kw_add_or_drop Control   [Reserved TakesName] [Options];
    "counts as"           kw_counts_as   Control   [TakesName] [Options];
    "otherwise"           cell           Control   [] [];

    // Operands
    "yes"                 constant       Constant  [Reserved] [Flags Operands];
    "no"                  constant       Constant  [Reserved] [Flags Operands];
    "not"                 prefix         Operator  [Reserved TakesOperand] [Operands];
    "if"                  kw_if          Flow      [Reserved TakesOperand] [Operands];
    "previous"            constant       Constant  [Reserved] [Operands];
    "d6"                  dice           Plain     [] [Operands];

    // What may follow an operand
    "and"                 operator       Operator  [Reserved TakesOperand] [Operators] And;
    "or"                  operator       Operator  [Reserved TakesOperand] [Operators] Or;
    "is"                  operator       Operator  [Reserved TakesOperand] [Operators] Comparison;
    "is not"              operator       Plain     [Reserved TakesOperand] [Operators] Comparison;
    "in"                  operator       Operator  [Reserved TakesOperand] [Operators] Comparison;
    "in"                  kw_in          Operator  [Reserved TakesOperand] [];
    "not in"              operator       Plain     [Reserved TakesOperand] [Operators] Comparison;
    "then"                kw_then        Flow      [Reserved Required TakesOperand] [Operators] Then;
    "else"                kw_else        Flow      [Reserved Required TakesOperand] [Operators] Else;
    "where"               kw_where       Flow      [Reserved TakesOperand LongText] [Operators] Phrase;
    "for"                 kw_for         Flow      [Reserved TakesOperand] [Operators] Phrase;
    "by"                  kw_by          Flow      [Reserved TakesOperand] [Operators] Part;
    "at start"            suffix         Operator  [Reserved] [Operators];
    "now"                 suffix         Operator  [Reserved] [Operators];
    "again"               suffix         Operator  [Reserved] [Operators];
    "next round"          suffix         Operator  [Reserved] [];

    // Examples
    "example"             kw_example     Nameless  [Reserved BeginsItem] [Items];
    "odds example"        kw_example     Nameless  [BeginsItem] [Items];
    "like"                kw_like        Citation  [] [ExampleHeading] Part;
    "expect"              kw_expect      Control   [Reserved TakesOperand EndsExpression TakesName] [InExample];
    "side"                kw_party       Subject   [] [InExample];
    "unit"                kw_party       Subject   [] [InSide];
    "fighter"             kw_party       Subject   [] [InUnit];
    "special"             word           Plain     [] [InUnit InFighter];
    "text"                kw_note        Note      [Reserved TakesText LongText] [InExample];
    "source"              kw_note        Note      [Reserved TakesText] [InExample];
    "chance"              kw_measure     Function  [] [Claims];
    "average"             kw_measure     Function  [] [Claims];
    "forbid"              kw_check       Plain     [Reserved] [Claims];
    "warn"                kw_check       Plain     [Reserved] [Claims];

    // Printed names
    "printed"             kw_printed     Citation  [BeginsItem TakesText] [Items];
    "assumes"             kw_remark      Citation  [TakesText LongText] [];
    "no bearing"          kw_remark      Note      [Reserved TakesText LongText] [];
};

// The lists that several modules share. A list that one module needs is derived there.

/// The first word of every item.
pub const ITEM_STARTS: &[&str] = KeywordList::with_role(Role::BeginsItem).first_words().as_slice();
/// Words that come before the one that says what an item is.
pub const ITEM_PREFIXES: &[&str] =
    KeywordList::of_rules(&[Rule::kw_edit, Rule::kw_optional]).and(&["odds"]).as_slice();
/// `amend` and `remove`.
pub const EDITS: &[&str] = KeywordList::of_rules(&[Rule::kw_edit]).as_slice();
/// `use` and `withdraw`.
pub const SWITCHES: &[&str] = KeywordList::of_rules(&[Rule::kw_switch]).as_slice();
/// The kinds of group, such as `house rule`.
pub const GROUPS: &[&str] = KeywordList::of_rules(&[Rule::kw_group]).as_slice();
/// The kinds of declaration, such as `value`.
pub const KINDS: &[&str] = KeywordList::with_role(Role::Kind).as_slice();
/// The kinds of declaration that may be declared on an owner.
pub const OWNED_KINDS: &[&str] = KeywordList::with_role(Role::Owned).as_slice();
/// What an `expect` can measure over every roll.
pub const MEASURES: &[&str] = KeywordList::of_rules(&[Rule::kw_measure]).as_slice();
/// The kinds of declaration whose string is a message, and not a title.
pub const CHECKS: &[&str] = KeywordList::of_rules(&[Rule::kw_check]).as_slice();
/// The note that gives a definition or a group another name. Unlike other notes, each one counts.
pub const ALSO_CALLED: &str = "also called";
/// The kind of group that is a plain part of a game, so that no result names it as a change.
pub const BASIC_RULE: &str = "basic rule";
/// The kind of group that applies only to the units which have it.
pub const SPECIAL_RULE: &str = "special rule";
/// The kinds of note, such as `source`.
pub const NOTES: &[&str] = KeywordList::of_rules(&[Rule::kw_note]).as_slice();
/// The kinds of note, in the order that `show` and the book print them.
pub const NOTES_IN_READING_ORDER: &[&str] =
    KeywordList::of(&["question", "answer", "text", "reason"]).and(NOTES).except(&[ALSO_CALLED]).as_slice();
/// The things that rules talk about, from the largest down.
pub const THINGS: &[&str] = KeywordList::in_menu(Menu::Things).as_slice();
/// The things that have a block of their own in an example.
pub const PARTIES: &[&str] = KeywordList::of_rules(&[Rule::kw_party]).as_slice();
/// The verbs of clauses, such as `only if`.
pub const VERBS: &[&str] = KeywordList::with_role(Role::Verb).as_slice();
/// What introduces the condition or the reason of a clause.
pub const CLAUSE_TAILS: &[&str] = KeywordList::of_rules(&[Rule::kw_when, Rule::kw_because]).as_slice();
/// What begins a clause, one of its tails, or an expectation.
pub const CLAUSE_KEYWORDS: &[&str] =
    KeywordList::of_rules(&[Rule::kw_replace, Rule::kw_drop, Rule::kw_expect])
        .and(VERBS)
        .and(CLAUSE_TAILS)
        .as_slice();
/// What may begin a line in a body. Words that may also be names are left out.
pub const BODY_KEYWORDS: &[&str] = KeywordList::of(CLAUSE_KEYWORDS)
    .and(NOTES)
    .except(&["since", "under", "opposite", ALSO_CALLED])
    .as_slice();
/// The first words of [`BODY_KEYWORDS`].
pub const BODY_STARTS: &[&str] = KeywordList::of(BODY_KEYWORDS).first_words().as_slice();

impl Keyword {
    /// Whether the grammar spells it out, and does not just take it for a word, dice or a cell.
    #[cfg(test)]
    pub fn is_in_grammar(&self) -> bool {
        !matches!(self.rule, Rule::word | Rule::dice | Rule::cell)
    }

    pub const fn has(&self, role: Role) -> bool {
        let mut index = 0;
        while index < self.roles.len() && self.roles[index] as u8 != role as u8 {
            index += 1;
        }
        index < self.roles.len()
    }

    const fn is_in(&self, menu: Menu) -> bool {
        let mut index = 0;
        while index < self.menus.len() && self.menus[index] as u8 != menu as u8 {
            index += 1;
        }
        index < self.menus.len()
    }
}

/// Returns the rows that a grammar rule matches.
pub fn of_rule(rule: Rule) -> impl Iterator<Item = &'static Keyword> {
    KEYWORDS.iter().filter(move |keyword| keyword.rule == rule)
}

/// Returns the kind of line break that the formatter may put before a keyword.
pub fn break_before(rule: Rule, phrase: &str) -> Option<BreakKind> {
    of_rule(rule).find(|keyword| keyword.phrase == phrase)?.line_break
}

/// What must follow an unreserved word if it is to begin an item, and not be a name.
pub enum Continuation {
    /// The second word of its keyword, as `rule` is after `house`.
    Word(&'static str),
    /// A string, as after `version`.
    String,
}

/// Returns what must follow one of [`ITEM_STARTS`], or `None` if it is reserved and so needs nothing.
pub fn continuation(word: &str) -> Option<Continuation> {
    const UNRESERVED: &[&str] = KeywordList::with_role(Role::BeginsItem).lacking(Role::Reserved).as_slice();
    UNRESERVED.iter().find_map(|phrase| match phrase.split_once(' ') {
        Some((first, second)) => word.eq_ignore_ascii_case(first).then_some(Continuation::Word(second)),
        None => word.eq_ignore_ascii_case(phrase).then_some(Continuation::String),
    })
}
