//! Explains a key that the rules do not have, or not in that place.

use super::fold_key;
use crate::check::{Program, Scalar};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::{joined, nearest, quoted, suggestion};
use crate::layer::{DefId, Space};
use crate::syntax::ast::{Edit, Kind, Mark, Name, StringLiteral, Thing};

const THINGS: [Thing; 4] = [Thing::Unit, Thing::Fighter, Thing::Side, Thing::Combat];

pub struct Unknown<'a> {
    pub program: &'a Program,
    pub key: &'a StringLiteral,
    /// The things whose keys may stand here.
    pub owners: &'a [(Thing, usize)],
    /// Whether it stands in `special`.
    pub flags_only: bool,
}

impl Unknown<'_> {
    pub fn explain(&self) -> Diagnostic {
        let name = Name { text: fold_key(&self.key.text), span: self.key.span.clone() };
        let is_stored = |kind| matches!(kind, Kind::Fact | Kind::Outcome);
        let absent = || {
            self.program.rulebook.why_absent(&name, |it| {
                is_stored(it.kind) && it.edit != Edit::Amend && it.name.text == name.text
            })
        };
        self.misplaced(&name.text).or_else(absent).unwrap_or_else(|| {
            let what = if self.flags_only {
                "special rule".to_owned()
            } else {
                format!("key for a {}", self.owners[0].0)
            };
            let message = format!("these rules have no {what} called `{}`", self.key.text);
            Diagnostic::error("unknown_key", message).at(&name.span, "").help(self.advice(&name.text))
        })
    }

    fn is_in_example(&self) -> bool {
        self.key.span.source.name().ends_with(".rules")
    }

    fn misplaced(&self, key: &str) -> Option<Diagnostic> {
        let (program, here) = (self.program, self.owners[0].0);
        let has = |thing: &Thing| {
            program
                .rulebook
                .find(Space::Reading, Some(*thing), key)
                .is_some_and(|id| program.checked[id].stored.is_some())
        };
        let thing = THINGS.into_iter().find(has).or(match key {
            _ if self.is_in_example() || self.flags_only => None,
            "title" | "rules" => Some(Thing::Combat),
            "name" | "side" | "fighter" => Some(Thing::Unit),
            _ => None,
        })?;
        let place = match thing {
            Thing::Combat if self.is_in_example() => "in the example's own braces",
            Thing::Side if self.is_in_example() => "in the side's braces",
            _ if self.is_in_example() => "in the unit's braces",
            _ if key == "fighter" => "as `[[unit.fighter]]`, below its unit's own keys",
            Thing::Combat => "at the top of the file, above the first `[[unit]]`",
            Thing::Side => "under a line `[side.\"Name\"]`",
            _ if here == Thing::Fighter => "on the unit, above its first `[[unit.fighter]]`",
            _ => "under its unit's line `[[unit]]`",
        };
        let error =
            Diagnostic::error("misplaced_key", format!("`{key}` belongs to the {thing}, not to this {here}"));
        Some(error.at(&self.key.span, "").help(format!("write it {place}")))
    }

    fn advice(&self, key: &str) -> String {
        let rulebook = &self.program.rulebook;
        let is_here = |id: &DefId| {
            self.owners.iter().any(|(thing, _)| rulebook.definitions[*id].owner() == Some(*thing))
        };
        let all: Vec<DefId> = self.program.of_kind(&[Kind::Fact, Kind::Outcome]).filter(is_here).collect();
        let fitting = all.iter().filter(|id| !self.flags_only || self.program.is_plain_flag(**id));
        let own: Vec<_> = fitting.map(|id| &rulebook.definitions[*id]).collect();
        // Players write a title, such as "Leadership", as readily as a key.
        let titles: Vec<String> =
            own.iter().map(|it| it.title().to_lowercase().replace([' ', '-'], "_")).collect();
        let titled = |title: &str| {
            let longer = format!("{title}_");
            let like =
                own.iter().zip(&titles).filter(|(it, own)| *own == title || it.name().starts_with(&longer));
            let like: Vec<String> =
                like.take(4).map(|(it, _)| format!("`{}` ({})", it.name(), it.title())).collect();
            (!like.is_empty()).then(|| format!("did you mean {}?", joined(like, "or")))
        };
        let names = own.iter().map(|it| it.name()).chain(["special", "fighter", "title", "notes", "rules"]);
        let is_derived =
            self.owners.iter().any(|(thing, _)| rulebook.find(Space::Reading, Some(*thing), key).is_some());
        let common: Vec<&str> = own.iter().filter(|it| it.has(Mark::Common)).map(|it| it.name()).collect();
        let usual = if common.is_empty() {
            String::new()
        } else {
            format!("the usual keys are {}\n", quoted(common, "and"))
        };
        all.iter()
            .find_map(|id| self.as_option(*id, key))
            .or_else(|| titled(key))
            .or_else(|| is_derived.then(|| format!("the rules work this out, so a combat cannot give it\n{usual}")))
            .or_else(|| suggestion(key, names))
            .or_else(|| titled(nearest(key, &titles).first()?))
            .unwrap_or_else(|| {
                format!("{usual}`rankfile show RULES fact` lists every key; if a pack declares this one, name the pack with `--rules`")
            })
    }

    /// Advice for a key that is really an option of one fact.
    fn as_option(&self, id: DefId, key: &str) -> Option<String> {
        let (rule, vocabulary) = (&self.program.checked[id], &self.program.vocabulary);
        let Scalar::Choice(choice) = rule.signature.result.scalar else { return None };
        vocabulary
            .options
            .get_index_of(key)
            .filter(|option| vocabulary.options_of(choice).contains(option))?;
        let (name, sign) =
            (self.program.rulebook.definitions[id].name(), if self.is_in_example() { ":" } else { " =" });
        let value = match rule.stored?.per {
            Some(_) => format!("{{ \"Name\"{sign} \"{key}\" }}"),
            None => format!("\"{key}\""),
        };
        let is_table = self.key.span.source.text()[..self.key.span.start].ends_with("[[unit.");
        let heading = if is_table { "`[[unit.fighter]]`, and under it " } else { "" };
        Some(format!("it is an option of `{name}`: write {heading}`{name}{sign} {value}`"))
    }
}
