//! The rules in force as a book for players.
//!
//! The book is made of its authors' own words, which the `passage` module of the crate finds. `outline` gives each
//! a place, and `chart` and `cell` draw the tables. Then `sheet`, `changes`, `rules` and `example` write the chapters
//! as a `document`, from the pieces in `passage` and `combat`. `html` and `markdown` render that.

mod cell;
mod changes;
mod chart;
mod combat;
mod document;
mod example;
mod html;
mod markdown;
mod outline;
mod passage;
mod rules;
mod sheet;

use indexmap::IndexSet;

use crate::diagnostic::words::joined;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::english::English;
use crate::example::{Variants, check_budget};
use crate::layer::{DefId, Origin, Rulebook};
use crate::load::Layer;
use crate::passage::{Passages, Speaker};
use crate::run::{Options, Rules};
use crate::syntax::ast::Annotation;
use chart::Chart;
use document::{Node, Span};
use outline::Outline;

/// What the chapters are written from. Each file of this folder adds the methods for its part of the book.
struct BookWriter<'a> {
    rules: &'a Rules,
    rulebook: &'a Rulebook,
    /// The edition that changes are measured from, unless the rules are that edition.
    base: Option<&'a Rules>,
    passages: Passages<'a>,
    english: English<'a>,
    unworded: IndexSet<(DefId, Origin)>,
    /// Each definition's chart, if it has one.
    charts: Vec<Option<Chart>>,
    outline: Outline,
    /// The titles of the base's groups that are off, each with what it used to amend.
    withdrawn: Vec<(Speaker, String)>,
}

/// How much of a book to write.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Whole,
    OnlyChanges,
}

/// A book that is ready to render.
pub struct BookText {
    title: String,
    /// What stands under the title.
    front: Vec<Node>,
    chapters: Vec<Node>,
    /// One for each example that had to be left out.
    pub warnings: Diagnostics,
}

impl BookText {
    /// Fails if the charts and examples pass the limit on work.
    pub fn new(rules: &Rules, extent: Extent, options: &Options) -> Result<Self, Diagnostic> {
        let mut variants = Variants::new(rules).with_effort(options.effort.into());
        // A shipped FAQ is a game in its own right, so its rulings are marked as changes only on the page of changes.
        let has_changes = extent == Extent::OnlyChanges
            || !rules.selection().switches.is_empty()
            || rules.program().rulebook.stack.layers.iter().any(Layer::is_pack);
        let base = has_changes.then(|| base_rules(rules)).flatten();
        let writer = BookWriter::new(rules, base.as_ref(), &variants);
        let mut warnings = Diagnostics::default();
        let chapter = |anchor: &str, class, title: &str, body| {
            Node::section(class, Some(anchor.to_owned()), title, body)
        };
        let changes = base.as_ref().and_then(|base| {
            chapter(
                "changes",
                "columns",
                &format!("Changes from {}", root_titles(base)),
                writer.changes(base),
            )
        });
        let chapters = if extent == Extent::OnlyChanges {
            let unchanged = || {
                Node::paragraph(
                    "words",
                    [Span::plain("These rules are a whole game, with no pack laid over it.")],
                )
            };
            vec![changes.or_else(|| Some(unchanged()))]
        } else {
            vec![
                chapter(rules::SHEET_ANCHOR, "columns", "Reference sheet", writer.sheet()),
                changes,
                chapter("round", "flowing", "The round", writer.round()),
                chapter("special", "columns", "Special rules", writer.special_rules()),
                chapter("questions", "columns", "Questions and answers", writer.questions()),
                chapter(
                    "examples",
                    "columns",
                    "Worked examples",
                    writer.examples(&mut variants, options, &mut warnings),
                ),
            ]
        };
        check_budget(&variants.budget, variants.effort)?;
        let chapters = chapters.into_iter().flatten().collect();
        Ok(Self { title: root_titles(rules), front: writer.front(), chapters, warnings })
    }

    pub fn to_html(&self) -> String {
        html::render(self)
    }

    pub fn to_markdown(&self) -> String {
        markdown::render(self)
    }
}

/// Returns the game without its packs and switches. For a shipped FAQ, that is the edition that it amends.
fn base_rules(rules: &Rules) -> Option<Rules> {
    let stack = &rules.program().rulebook.stack;
    let mut game = stack.game_layers();
    let is_whole = stack.roots.iter().all(|root| game.contains(root));
    if is_whole && rules.selection().switches.is_empty() {
        game.retain(|layer| !stack.roots.contains(layer));
    }
    if game.is_empty() { None } else { rules.of_layers(&game).ok() }
}

/// Returns the titles of the selected rulesets, joined with "and".
fn root_titles(rules: &Rules) -> String {
    let stack = &rules.program().rulebook.stack;
    joined(stack.roots.iter().map(|root| stack.layers[*root].title()), "and")
}

impl<'a> BookWriter<'a> {
    fn new(rules: &'a Rules, base: Option<&'a Rules>, variants: &Variants) -> Self {
        let program = rules.program();
        let rulebook = &program.rulebook;
        let passages = Passages::new(program);
        let is_drawn = |id: DefId| {
            !passages.is_bookkeeping(id)
                && (passages.is_played[id]
                    || rulebook.stack.layers[rulebook.definitions[id].origin.layer].is_pack())
        };
        let chart = |id| is_drawn(id).then(|| Chart::new(rules, base, id, variants)).flatten();
        let charts: Vec<_> = rulebook.ids().map(chart).collect();
        let mut writer = Self {
            rules,
            rulebook,
            base,
            english: English::new(program),
            unworded: passages.unworded(),
            outline: Outline::new(&passages, |id| charts[id].is_some()),
            passages,
            charts,
            withdrawn: Vec::new(),
        };
        writer.withdrawn = writer.find_withdrawn();
        writer
    }

    /// Returns whether there is a base, and it lacks this ruleset or group.
    fn is_new(&self, origin: Origin) -> bool {
        self.base
            .is_some_and(|base| self.rulebook.counterpart_origin(origin, &base.program().rulebook).is_none())
    }

    /// Says what these rules are for, and exactly which they are.
    fn front(&self) -> Vec<Node> {
        let (identity, stack) = (self.rules.identity(), &self.rulebook.stack);
        let note =
            |kind| stack.roots.last().and_then(|root| Annotation::find(&stack.layers[*root].notes, kind));
        let titles = |names: &[String]| {
            let groups =
                self.rulebook.groups.iter().filter(|group| names.iter().any(|name| group.is_called(name)));
            (!names.is_empty()).then(|| joined(groups.map(|group| group.title()), "and"))
        };
        let facts = [
            ("Version", identity.version.clone()),
            ("Built on", self.base.map(root_titles)),
            ("With", titles(&identity.with)),
            ("Without", titles(&identity.without)),
            ("Source", note("source").map(str::to_owned)),
            (
                "Fingerprint",
                Some(format!(
                    "{}, which is the same for all who play these rules",
                    identity.short_fingerprint()
                )),
            ),
        ];
        let facts = facts.into_iter().filter_map(|(name, value)| {
            Some([Span::Lead(format!("{name}:")), Span::plain(format!("{}.", value?))])
        });
        let lead = note("text").map(|text| Node::paragraph("lead", [self.prose(text)]));
        lead.into_iter().chain([Node::paragraph("see", facts.flatten())]).collect()
    }
}
