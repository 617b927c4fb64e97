//! Builds the diagnostic for a key that the rules do not have, or do not allow where it is written.

use super::fold_key;
use crate::check::{Program, Scalar};
use crate::diagnostic::Diagnostic;
use crate::diagnostic::words::{joined, nearest, quoted, suggestion};
use crate::layer::{DefId, Definition, Namespace};
use crate::syntax::ast::{Declaration, Edit, Kind, Mark, Name, StringLiteral, Thing};

/// Keys that belong to the file format, and not to any ruleset.
const STRUCTURAL_KEYS: [&str; 13] = [
    "special",
    "equipment",
    "left_out",
    "cost",
    "from",
    "like",
    "joined_by",
    "fighter",
    "title",
    "notes",
    "rules",
    "with",
    "without",
];

/// Where the name of a fact is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum KeyContext {
    /// As a key of a table, with a value.
    Table,
    /// In the list under `special`, where only flags are allowed.
    Special,
}

pub struct UnknownKey<'a> {
    pub program: &'a Program,
    pub key: &'a StringLiteral,
    /// The things whose facts may be given here. The first is the one that the table describes.
    pub owners: &'a [(Thing, usize)],
    pub context: KeyContext,
}

impl UnknownKey<'_> {
    /// Returns an error, or only a warning if the key belongs to a rule of the game that has been switched off.
    pub fn diagnostic(&self) -> Diagnostic {
        let rulebook = &self.program.rulebook;
        let name = Name { text: fold_key(&self.key.text), span: self.key.span.clone() };
        if let Some(error) = self.misplaced_error(&name.text) {
            return error;
        }
        let has_this_key = |edit: &Declaration| {
            matches!(edit.kind, Kind::Fact | Kind::Outcome)
                && edit.edit != Edit::Amend
                && edit.is_called(&name.text)
        };
        let declared_in =
            rulebook.absent.iter().rfind(|(_, edit)| has_this_key(edit)).and_then(|(origin, _)| origin.group);
        if let Some(group) =
            declared_in.map(|group| &rulebook.groups[group]).filter(|it| it.is_usually_on && !it.on)
        {
            let message = format!("`{}` is ignored, because `{}` is switched off", name.text, group.name());
            return Diagnostic::warning("ignored_key", message).at(&name.span, "");
        }
        if let Some(error) = rulebook.absence_error(&name, has_this_key) {
            return error;
        }
        let noun = match self.context {
            KeyContext::Special => "special rule".to_owned(),
            KeyContext::Table => format!("key for a {}", self.table_owner()),
        };
        let message = format!("these rules have no {noun} called `{}`", self.key.text);
        Diagnostic::error("unknown_key", message).at(&name.span, "").help(self.help(&name.text))
    }

    fn table_owner(&self) -> Thing {
        let (thing, _) = self.owners[0];
        thing
    }

    /// Whether the combat is an example in a rule file, whose syntax differs from a combat file's.
    fn is_in_example(&self) -> bool {
        self.key.span.source.name().ends_with(".rules")
    }

    /// Returns the kind of thing that does have this key, if any does.
    fn rightful_owner(&self, key: &str) -> Option<Thing> {
        for thing in [Thing::Unit, Thing::Fighter, Thing::Side, Thing::Combat] {
            let id = self.program.rulebook.find(Namespace::Readable, Some(thing), key);
            if id.is_some_and(|id| self.program.checked[id].stored.is_some()) {
                return Some(thing);
            }
        }
        if self.is_in_example() || self.context == KeyContext::Special {
            return None;
        }
        match key {
            "title" | "rules" | "with" | "without" => Some(Thing::Combat),
            "name" | "side" | "fighter" => Some(Thing::Unit),
            "equipment" | "left_out" | "cost" if self.table_owner() < Thing::Unit => Some(Thing::Unit),
            _ => None,
        }
    }

    fn misplaced_error(&self, key: &str) -> Option<Diagnostic> {
        let (owner, here) = (self.rightful_owner(key)?, self.table_owner());
        let place = if self.is_in_example() {
            match owner {
                Thing::Combat => "in the example's own braces",
                Thing::Side => "in the side's braces",
                Thing::Unit | Thing::Fighter => "in the unit's braces",
            }
        } else {
            match owner {
                _ if key == "fighter" => "as `[[unit.fighter]]`, below its unit's own keys",
                Thing::Combat => "at the top of the file, above the first `[[unit]]`",
                Thing::Side => "under a line `[side.\"Name\"]`",
                _ if here == Thing::Fighter => "on the unit, above its first `[[unit.fighter]]`",
                _ => "under its unit's line `[[unit]]`",
            }
        };
        let message = format!("`{key}` belongs to the {owner}, not to this {here}");
        Some(
            Diagnostic::error("misplaced_key", message)
                .at(&self.key.span, "")
                .help(format!("write it {place}")),
        )
    }

    /// Guesses what was meant, trying the surest explanations first.
    fn help(&self, key: &str) -> String {
        let (program, rulebook) = (self.program, &self.program.rulebook);
        match key {
            "from" if self.table_owner() == Thing::Unit => {
                return "to take the unit from an army file, give the file's whole name: `from = \"army.toml\"`".into();
            }
            "from" => return "write it on each unit that comes from that army file".into(),
            "like" | "joined_by" => return "it goes on a unit that names its army file with `from`".into(),
            _ => {}
        }
        if self.context == KeyContext::Special
            && let Some(help) = self.printed_help()
        {
            return help;
        }
        let belongs_here = |id: &DefId| {
            self.owners.iter().any(|(thing, _)| rulebook.definitions[*id].owner() == Some(*thing))
        };
        let facts: Vec<DefId> = program.of_kind(&[Kind::Fact, Kind::Outcome]).filter(belongs_here).collect();
        if let Some(help) = facts.iter().find_map(|id| self.option_help(*id, key)) {
            return help;
        }
        let allowed: Vec<&Definition> = facts
            .into_iter()
            .filter(|id| self.context == KeyContext::Table || program.is_plain_flag(*id))
            .map(|id| &rulebook.definitions[id])
            .collect();
        if let Some(help) = title_help(&allowed, key) {
            return help;
        }
        let usual = usual_keys_line(&allowed);
        if self
            .owners
            .iter()
            .any(|(thing, _)| rulebook.find(Namespace::Readable, Some(*thing), key).is_some())
        {
            return format!("the rules work this out, so a combat cannot give it\n{usual}");
        }
        let structural = STRUCTURAL_KEYS.into_iter().filter(|other| *other != key);
        if let Some(help) = suggestion(key, allowed.iter().map(|fact| fact.name()).chain(structural)) {
            return help;
        }
        let similar_titles = nearest(key, allowed.iter().map(|fact| title_as_key(fact)));
        if let Some(help) = similar_titles.first().and_then(|title| title_help(&allowed, title)) {
            return help;
        }
        format!(
            "{usual}`rankfile show RULES fact` lists every key; if a pack declares this one, name the pack with `--rules`"
        )
    }

    /// Returns help for a listed name, if these rules have printed names and it is no option of a fact.
    fn printed_help(&self) -> Option<String> {
        let rulebook = &self.program.rulebook;
        let printed = rulebook.printed.names();
        let key = fold_key(&self.key.text);
        let is_near_key = |(_, definition): (DefId, &Definition)| definition.name() == key;
        if printed.is_empty() || rulebook.iter().any(is_near_key) {
            return None;
        }
        let flags = self.program.of_kind(&[Kind::Fact]).filter(|id| self.program.is_plain_flag(*id));
        let flags = flags.map(|id| rulebook.definitions[id].name());
        // Only names with the same first letter are compared, which keeps the search within its budget.
        let initial = |name: &str| name.chars().flat_map(char::to_lowercase).next();
        let names = printed.iter().map(|(_, name, _)| name.literal.text.as_str());
        let names = names.filter(|name| initial(name) == initial(&key));
        let hint = suggestion(&key, flags).or_else(|| suggestion(&self.key.text, names));
        let advice =
            "if it is not modelled, move it to `left_out`, or give it a meaning in a pack with `printed`";
        Some(hint.map_or_else(|| advice.to_owned(), |hint| format!("{hint}\n{advice}")))
    }

    /// Returns help if `key` is really an option of the fact `id`, as in `cavalry = true` for `type = "cavalry"`.
    fn option_help(&self, id: DefId, key: &str) -> Option<String> {
        let (fact, vocabulary) = (&self.program.checked[id], &self.program.vocabulary);
        let Scalar::Choice(choice) = fact.signature.result.scalar else { return None };
        let option = vocabulary.options.get_index_of(key)?;
        if !vocabulary.options_of(choice).contains(&option) {
            return None;
        }
        let name = self.program.rulebook.definitions[id].name();
        let separator = if self.is_in_example() { ":" } else { " =" };
        let value = match fact.stored?.per {
            Some(_) => format!("{{ \"Name\"{separator} \"{key}\" }}"),
            None => format!("\"{key}\""),
        };
        // As in `[[unit.champion]]`.
        let is_in_heading = self.key.span.source.text()[..self.key.span.start].ends_with("[[unit.");
        let heading = if is_in_heading { "`[[unit.fighter]]`, and under it " } else { "" };
        Some(format!("it is an option of `{name}`: write {heading}`{name}{separator} {value}`"))
    }
}

fn title_as_key(fact: &Definition) -> String {
    fact.title().to_lowercase().replace([' ', '-'], "_")
}

/// Suggests the facts that have `word` as their title, such as "Leadership" for `ld`, or as their name's prefix.
fn title_help(facts: &[&Definition], word: &str) -> Option<String> {
    let prefix = format!("{word}_");
    let matches: Vec<String> = facts
        .iter()
        .filter(|fact| title_as_key(fact) == word || fact.name().starts_with(&prefix))
        .take(4)
        .map(|fact| format!("`{}` ({})", fact.name(), fact.title()))
        .collect();
    (!matches.is_empty()).then(|| format!("did you mean {}?", joined(matches, "or")))
}

/// Returns a line of help that lists the facts marked `common`, or nothing if there are none.
fn usual_keys_line(facts: &[&Definition]) -> String {
    let common: Vec<&str> =
        facts.iter().filter(|fact| fact.has_mark(Mark::Common)).map(|fact| fact.name()).collect();
    if common.is_empty() { String::new() } else { format!("the usual keys are {}\n", quoted(common, "and")) }
}
