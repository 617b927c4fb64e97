//! Answers a query: its matches, and an amendment of the best.

use serde::Serialize;

use super::amendment::amendment;
use super::describe::{self, ShownDefinition, ShownGroup};
use super::printed::{self, ShownPrinted};
use super::rank::{Query, Target};
use super::search::{Found, Index};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::suggestion;
use crate::layer::Rulebook;
use crate::results::{FORMAT, Identity};
use crate::run::Rules;

/// What a query matched, in the shape of the JSON of `show`.
#[derive(Serialize)]
pub struct Shown {
    pub format: u32,
    pub rules: Identity,
    /// The best match. There is none if the query is a kind or is empty, or if `printed` is the best.
    pub best: Option<Mention>,
    /// Best first.
    pub definitions: Vec<ShownDefinition>,
    /// Best first.
    pub groups: Vec<ShownGroup>,
    /// The order of the steps, if the query is empty, `sequence` or `step`.
    pub sequence: Vec<String>,
    /// What the query stands for, if it is a printed name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub printed: Option<ShownPrinted>,
    /// What the text only names: rules that are related to the best match, and then the weaker matches.
    pub see_also: Vec<Mention>,
    /// Text to paste into a pack that extends these rules, which amends the best match.
    pub amendment: Option<String>,
    /// What the text prints in full, in order.
    #[serde(skip)]
    pub in_full: Vec<Listed>,
}

/// A definition or a group that is only named.
#[derive(Serialize)]
pub struct Mention {
    pub kind: String,
    pub name: String,
    pub title: String,
}

/// An index into one of the lists of a [`Shown`].
pub enum Listed {
    Definition(usize),
    Group(usize),
}

impl Shown {
    /// Adds the groups that another search found, and the definitions, unless they are here already.
    fn followed_by(mut self, other: Self) -> Self {
        for definition in other.definitions {
            if !self.definitions.iter().any(|it| it.kind == definition.kind && it.name == definition.name) {
                self.in_full.push(Listed::Definition(self.definitions.len()));
                self.definitions.push(definition);
            }
        }
        for group in other.groups {
            if !self.groups.iter().any(|it| it.name == group.name) {
                self.in_full.push(Listed::Group(self.groups.len()));
                self.groups.push(group);
            }
        }
        self
    }
}

/// Looks a query up as a printed name, and among the definitions and groups.
pub fn look_up(rules: &Rules, query: &str) -> Result<Shown, Diagnostic> {
    let text = &query.to_lowercase();
    let index = Index::new(rules.program());
    let found = index.search(text);
    let Some((printed, with_name)) = printed::look_up(rules, query) else {
        let shown = show(rules, &index, &found, text);
        let is_empty = found.matches.is_empty() && shown.sequence.is_empty();
        return if is_empty { Err(no_match(&rules.program().rulebook, text)) } else { Ok(shown) };
    };
    let is_new = |group: &String| !rules.program().rulebook.has_group(group);
    let group = printed.group.as_ref().filter(|group| is_new(group) || !found.has_all_words);
    let of_group = group.map(|group| {
        let index = Index::new(with_name.program());
        Shown { rules: rules.identity(), ..show(&with_name, &index, &index.search(group), group) }
    });
    // The printed name is a better answer than any guess.
    let as_printed = |shown| Shown { best: None, amendment: printed.amendment.clone(), ..shown };
    let shown = match of_group {
        Some(of_group) if found.is_sure => show(rules, &index, &found, text).followed_by(of_group),
        Some(of_group) => as_printed(of_group),
        None if found.is_sure => show(rules, &index, &found, text),
        None => as_printed(show(rules, &index, &Found { in_full: 0, ..found }, text)),
    };
    Ok(Shown { printed: Some(printed), ..shown })
}

fn show(rules: &Rules, index: &Index<'_>, found: &Found, text: &str) -> Shown {
    let rulebook = &rules.program().rulebook;
    let mention = |target: &Target| {
        let heading = index.heading(*target);
        Mention {
            kind: heading.kind.to_owned(),
            name: heading.name.to_owned(),
            title: heading.title.to_owned(),
        }
    };
    let (mut definitions, mut groups, mut in_full) = (Vec::new(), Vec::new(), Vec::new());
    for target in &found.matches {
        match *target {
            Target::Definition(id) => {
                in_full.push(Listed::Definition(definitions.len()));
                definitions.push(describe::definition(rulebook, &rulebook.definitions[id]));
            }
            Target::Group(group) => {
                in_full.push(Listed::Group(groups.len()));
                groups.push(describe::group(rulebook, &rulebook.groups[group]));
            }
        }
    }
    in_full.truncate(found.in_full);
    let mut sequence = Vec::new();
    if matches!(text, "" | "sequence" | "step") {
        sequence.extend(rulebook.sequence.iter().map(|step| step.text.clone()));
    }
    let best = found.matches.first().filter(|_| !found.is_listing);
    Shown {
        format: FORMAT,
        rules: rules.identity(),
        best: best.map(mention),
        definitions,
        groups,
        sequence,
        printed: None,
        see_also: found.related.iter().chain(found.matches.iter().skip(found.in_full)).map(mention).collect(),
        amendment: best.and_then(|best| amendment(rules, *best, &Query::new(text))),
        in_full,
    }
}

fn no_match(rulebook: &Rulebook, query: &str) -> Diagnostic {
    let definitions = rulebook.definitions.keys().map(|key| &key.name);
    let groups = rulebook.groups.iter().map(|group| &group.syntax.name.text);
    let help = suggestion(query, definitions.chain(groups))
        .unwrap_or_else(|| "try fewer words, or a kind such as `bonus`, `fact` or `ruling`".to_owned());
    Diagnostic::error("no_match", format!("nothing in these rules mentions `{query}`")).help(help)
}
