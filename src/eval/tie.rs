//! Records of the ties that only the order of names decides, from which results warn the user.

use super::Evaluator;
use crate::diagnostic::Span;
use crate::layer::DefId;
use crate::syntax::ast::Thing;
use crate::tape::Term;

/// A place in the rules at which names may decide a tie. It is identified by the address of its span.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TieSite(usize);

impl TieSite {
    pub fn at(span: &Span) -> Self {
        Self(std::ptr::from_ref(span) as usize)
    }
}

/// A choice in which a side, unit or fighter may be passed over only because another's name comes first.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tie {
    pub site: TieSite,
    /// The definition that contains the site.
    pub definition: DefId,
    /// The site's file and line.
    pub place: String,
    /// Whose choice it is.
    pub chooser: Option<(Thing, usize)>,
    /// The kind of thing that is chosen.
    pub thing: Thing,
    pub passed_over: usize,
    /// The things that may be chosen instead.
    pub preferred: Vec<usize>,
    /// A fact with which the combat file can settle it.
    pub key: Option<DefId>,
}

/// Makes one side, unit or fighter win its ties at one site, whatever its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TieOverride {
    pub site: TieSite,
    pub index: usize,
}

impl Tie {
    /// Returns the override that settles it the other way.
    pub fn reversal(&self) -> TieOverride {
        TieOverride { site: self.site, index: self.passed_over }
    }
}

impl Evaluator<'_> {
    /// Records a tie that occurs where `condition` holds, unless it never can.
    pub fn record_tie(&mut self, tie: Tie, condition: Term) {
        if self.graph.interval(condition).high > 0
            && self.spend(16 + tie.preferred.len())
            && let Some(ties) = &mut self.ties
        {
            ties.push((tie, condition));
        }
    }
}
