//! Settings: keys that are given beside a file, as by `--set Spearmen.width=7`, and override it.

use indexmap::IndexMap;

use super::army::{override_fighters, override_keys};
use super::draft::{Draft, Keys, PartyDraft};
use super::value::scalar_text;
use super::{COST, LEFT_OUT, MODELS, NAME_LISTS, document, fold_key, fold_name};
use crate::check::Program;
use crate::diagnostic::words::{quoted, suggestion_or_list};
use crate::diagnostic::{Diagnostic, Diagnostics, Source};
use crate::syntax::ast::{Data, Datum, KeyValue, StringLiteral, Thing};

/// The keys that say what a combat is made of. They have been used by the time that a setting is applied.
const FIXED_KEYS: [&str; 11] =
    ["name", "side", "from", "like", "joined_by", "fighter", "unit", "rules", "title", "with", "without"];
const EXAMPLE: &str = "write a name, a dot, a key and its value, as in `Spearmen.width=7`";

/// One `NAME.KEY=VALUE`.
#[derive(Clone, Debug)]
pub struct Setting {
    /// A unit, a fighter or a side. With none, the key is the combat's own or else every unit's.
    owner: Option<StringLiteral>,
    entry: KeyValue,
    /// Whether it is yet to be applied, because it has no owner.
    is_pending: bool,
}

impl Setting {
    /// `origin` is what messages call the text.
    pub fn parse(origin: &str, text: &str) -> Result<Self, Diagnostics> {
        let source = Source::new(origin, text);
        let text = source.text();
        let literal = |start: usize, part: &str| {
            let start = start + part.len() - part.trim_start().len();
            let unquoted = part.trim().trim_matches(['"', '“', '”']);
            StringLiteral { text: unquoted.to_owned(), span: source.span(start..start + part.trim().len()) }
        };
        let error =
            |problem: &str| Diagnostic::error("bad_setting", problem).at(&source.span(0..text.len()), "");
        let (path, value) = text.split_once('=').ok_or_else(|| error("this has no `=`").help(EXAMPLE))?;
        let (owner, key) = match path.rsplit_once('.') {
            Some((owner, key)) => (Some(literal(0, owner)), literal(owner.len() + 1, key)),
            None => (None, literal(0, path)),
        };
        let value = literal(path.len() + 1, value);
        if key.text.is_empty() || value.span.text().is_empty() {
            return Err(error("this needs a key before the `=`, and a value after it").help(EXAMPLE).into());
        }
        if FIXED_KEYS.contains(&fold_key(&key.text).as_str()) {
            return Err(error(&format!("`{}` cannot be set here", key.text))
                .help("change it in the file")
                .into());
        }
        let datum = if value.text.starts_with(['[', '{']) {
            let entries = document::parse(&Source::new(origin, format!("value = {}", value.text)))?;
            entries.into_iter().next().ok_or_else(|| error(EXAMPLE))?.datum
        } else {
            Datum { value: Data::Text(value.text), span: value.span }
        };
        Ok(Self { is_pending: owner.is_none(), owner, entry: KeyValue { key, datum } })
    }

    /// What it sets, as in `Spearmen.width`.
    pub fn path(&self) -> String {
        let owner = self.owner.as_ref().map(|owner| format!("{}.", owner.text)).unwrap_or_default();
        owner + &self.entry.key.text
    }

    /// Its value, as it was typed.
    pub fn value(&self) -> &str {
        self.entry.datum.span.text()
    }

    /// Whether two settings name the same owner and key.
    pub fn has_path_of(&self, other: &Self) -> bool {
        let folded = |it: &Self| (it.owner.as_ref().map(|owner| fold_name(&owner.text)), it.key());
        folded(self) == folded(other)
    }

    /// Returns what some settings come to, by their paths. A value is a whole number, or else the text that was given.
    pub fn summary(settings: &[Self]) -> IndexMap<String, serde_json::Value> {
        let mut texts: Vec<(&Self, String)> = Vec::new();
        for setting in settings {
            let earlier = texts
                .iter()
                .position(|(other, _)| other.has_path_of(setting))
                .map(|index| texts.remove(index));
            let kept = earlier.filter(|_| setting.adds_names()).map(|(_, text)| text + ", ");
            texts.push((setting, kept.unwrap_or_default() + setting.value()));
        }
        let to_json = |text: String| text.parse::<i64>().map_or_else(|_| text.into(), Into::into);
        texts.into_iter().map(|(setting, text)| (setting.path(), to_json(text))).collect()
    }

    fn key(&self) -> String {
        fold_key(&self.entry.key.text)
    }

    /// Whether it adds to a list of names. A whole list in brackets replaces it.
    fn adds_names(&self) -> bool {
        let key = self.key();
        (key == LEFT_OUT || NAME_LISTS.contains(&key.as_str()))
            && !matches!(self.entry.datum.value, Data::List(_))
    }

    pub(super) fn is_from(&self, source: &Source) -> bool {
        self.entry.datum.span.source == *source
    }

    fn lay_over(&self, keys: &mut Keys) {
        if !self.adds_names() {
            keys.shift_remove(&self.key());
        }
        override_keys(keys, Keys::from([(self.key(), self.entry.clone())]));
    }
}

impl Draft {
    /// Adds a setting, which overrides any earlier one.
    pub fn set(&mut self, setting: Setting) -> Result<(), Diagnostic> {
        if let Some(owner) = &setting.owner {
            self.apply(&setting, owner)?;
        }
        self.settings.push(setting);
        Ok(())
    }

    /// Applies the settings that name no owner, since only the rules can tell whose their keys are. Returns `None` if
    /// there are none.
    pub fn with_unowned_settings(&self, program: &Program) -> Option<Self> {
        let first = self.settings.iter().position(|setting| setting.is_pending)?;
        let mut draft = self.clone();
        draft.settings.iter_mut().for_each(|setting| setting.is_pending = false);
        for setting in &self.settings[first..] {
            match &setting.owner {
                // It is applied again, to override those before it.
                // That fails only if it took a fighter out, who stays out.
                Some(owner) => draft.apply(setting, owner).unwrap_or(()),
                None if program.find_stored(&setting.key(), &[Thing::Combat]).is_some() => {
                    setting.lay_over(&mut draft.keys);
                }
                None => draft.units.iter_mut().for_each(|unit| setting.lay_over(&mut unit.own.keys)),
            }
        }
        Some(draft)
    }

    /// Applies a setting to a unit, a fighter or a side, in that order of search. A fighter may be named as `UNIT.FIGHTER`.
    fn apply(&mut self, setting: &Setting, owner: &StringLiteral) -> Result<(), Diagnostic> {
        let folded = fold_name(&owner.text);
        let is_named = |name: &str| fold_name(name) == folded;
        if let Some(unit) = self.units.iter().position(|unit| is_named(&unit.own.name.text)) {
            setting.lay_over(&mut self.units[unit].own.keys);
            return Ok(());
        }
        let mut fighters = Vec::new();
        for (unit_index, unit) in self.units.iter().enumerate() {
            for (index, fighter) in unit.fighters.iter().enumerate() {
                let full_name = format!("{}.{}", unit.own.name.text, fighter.name.text);
                if is_named(&fighter.name.text) || is_named(&full_name) {
                    fighters.push((unit_index, index, full_name));
                }
            }
        }
        match &fighters[..] {
            [(unit, index, _)] => {
                let fighters = &mut self.units[*unit].fighters;
                setting.lay_over(&mut fighters[*index].keys);
                if setting.key() == MODELS && setting.value() == "0" {
                    let slain = fighters[*index].clone();
                    return override_fighters(fighters, vec![slain]);
                }
                return Ok(());
            }
            [(.., full_name), ..] => {
                let error =
                    Diagnostic::error("duplicate", format!("several fighters are called `{}`", owner.text));
                return Err(error
                    .at(&owner.span, "")
                    .help(format!("name its unit too, as in `{full_name}`")));
            }
            [] => {}
        }
        if !self.units.iter().any(|unit| is_named(&unit.side.text)) {
            return Err(self.unknown_owner_error(owner));
        }
        let index = self.sides.iter().position(|side| is_named(&side.name.text)).unwrap_or(self.sides.len());
        if index == self.sides.len() {
            self.sides.push(PartyDraft::new(owner.clone(), Keys::new()));
        }
        setting.lay_over(&mut self.sides[index].keys);
        Ok(())
    }

    fn unknown_owner_error(&self, owner: &StringLiteral) -> Diagnostic {
        let parties = self.units.iter().flat_map(|unit| [&unit.own].into_iter().chain(&unit.fighters));
        let names: Vec<&str> = parties.map(|party| party.name.text.as_str()).collect();
        Diagnostic::error("unknown_unit", format!("no unit, fighter or side is called `{}`", owner.text))
            .at(&owner.span, "")
            .maybe_help(suggestion_or_list(&owner.text, &names, "there are"))
    }

    /// Whether a key comes from a setting.
    pub fn is_set(&self, entry: &KeyValue) -> bool {
        self.settings.iter().any(|setting| setting.is_from(&entry.datum.span.source))
    }

    /// Warns of each setting of a unit's `models` that leaves behind a key which goes with their number.
    pub fn setting_warnings(&self) -> impl Iterator<Item = Diagnostic> {
        self.units.iter().filter_map(move |unit| {
            unit.own.keys.get(MODELS).filter(|entry| self.is_set(entry))?;
            let unset = |party: &PartyDraft, key: &str| {
                party.keys.get(key).filter(|entry| !self.is_set(entry)).cloned()
            };
            let has_several = |fighter: &&PartyDraft| {
                unset(fighter, MODELS).is_some_and(|it| scalar_text(&it.datum) != "1")
            };
            let fighters =
                unit.fighters.iter().filter(has_several).map(|it| format!("{}.{MODELS}", it.name.text));
            let name = &unit.own.name.text;
            let kept: Vec<String> =
                fighters.chain(unset(&unit.own, COST).map(|_| format!("{name}.{COST}"))).collect();
            let message =
                format!("`{name}.{MODELS}` is set, but the file still gives {}", quoted(&kept, "and"));
            let help = "nothing else is changed to match, so set that too if it should be";
            (!kept.is_empty()).then(|| Diagnostic::warning("not_resized", message).help(help))
        })
    }
}
