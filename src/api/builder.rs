//! Builds a combat in code.
//!
//! The builder writes TOML and reads it back. So a built combat means exactly what a file does, and its
//! diagnostics have lines to quote.

use indexmap::IndexMap;

use crate::combat::{fold_key, fold_name};
use crate::diagnostic::{Diagnostics, Source};
use crate::run::CombatFile;

/// What diagnostics call a built combat.
const FILE_NAME: &str = "combat.toml";

/// Builds a [`CombatFile`] in code. Start one with [`CombatFile::builder`].
///
/// Keys and values are those of a combat file. Setting a key again replaces its value. Nothing is checked
/// until [`build`](Self::build) checks the shape, and [`Rules::combat`](crate::Rules::combat) the keys.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct CombatBuilder {
    keys: KeyTable,
    /// Each side's name as first given, and its keys, by its folded name.
    sides: IndexMap<String, (String, KeyTable)>,
    units: Vec<UnitBuilder>,
}

impl CombatFile {
    /// Starts a combat that is built in code, and not read from text.
    pub fn builder() -> CombatBuilder {
        CombatBuilder::default()
    }
}

impl CombatBuilder {
    /// Sets a key of the whole combat, such as `title`.
    pub fn set(mut self, key: &str, value: impl Into<FactValue>) -> Self {
        self.keys.set(key, value.into());
        self
    }

    /// Sets a key that belongs to a side, as a file does under `[side."Name"]`.
    pub fn set_on_side(mut self, side: &str, key: &str, value: impl Into<FactValue>) -> Self {
        let (_, keys) =
            self.sides.entry(fold_name(side)).or_insert_with(|| (side.to_owned(), KeyTable::default()));
        keys.set(key, value.into());
        self
    }

    /// Adds a unit.
    pub fn unit(mut self, unit: UnitBuilder) -> Self {
        self.units.push(unit);
        self
    }

    /// Finishes the combat. Diagnostics call it `combat.toml`, and quote the lines of [`to_toml`](Self::to_toml).
    ///
    /// # Errors
    /// If it has no units, or a name is blank or too long.
    pub fn build(&self) -> Result<CombatFile, Diagnostics> {
        CombatFile::read(&Source::new(FILE_NAME, self.to_toml()))
    }

    /// Returns the combat as a file that the command and the page can open.
    pub fn to_toml(&self) -> String {
        let mut toml = self.keys.to_toml();
        for (name, keys) in self.sides.values() {
            toml += &format!("\n[side.{}]\n{}", toml_key(name), keys.to_toml());
        }
        for unit in &self.units {
            toml += &format!("\n[[unit]]\n{}", unit.keys.to_toml());
            for fighter in &unit.fighters {
                toml += &format!("\n[[unit.fighter]]\n{}", fighter.keys.to_toml());
            }
        }
        toml.trim_start().to_owned()
    }
}

/// A unit for [`CombatBuilder::unit`].
#[derive(Clone, Debug)]
#[must_use]
pub struct UnitBuilder {
    keys: KeyTable,
    fighters: Vec<FighterBuilder>,
}

impl UnitBuilder {
    /// Starts a unit with its name and the name of its side.
    pub fn new(name: &str, side: &str) -> Self {
        Self { keys: KeyTable::default(), fighters: Vec::new() }.set("name", name).set("side", side)
    }

    /// Sets a key of the unit or of its rank and file, as in `set("models", 20)`.
    pub fn set(mut self, key: &str, value: impl Into<FactValue>) -> Self {
        self.keys.set(key, value.into());
        self
    }

    /// Sets a key that has a value for each other unit or fighter, as in `set_for("engages", "Orcs", "flank")`.
    pub fn set_for(mut self, key: &str, other: &str, value: impl Into<FactValue>) -> Self {
        self.keys.set_for(key, other, value.into());
        self
    }

    /// Adds a champion, character or mount.
    pub fn fighter(mut self, fighter: FighterBuilder) -> Self {
        self.fighters.push(fighter);
        self
    }
}

/// A champion, character or mount for [`UnitBuilder::fighter`].
#[derive(Clone, Debug)]
#[must_use]
pub struct FighterBuilder {
    keys: KeyTable,
}

impl FighterBuilder {
    /// Starts a fighter with its name.
    pub fn new(name: &str) -> Self {
        Self { keys: KeyTable::default() }.set("name", name)
    }

    /// Sets a key, as in `set("role", "champion")`.
    pub fn set(mut self, key: &str, value: impl Into<FactValue>) -> Self {
        self.keys.set(key, value.into());
        self
    }

    /// Sets a key that has a value for each other unit or fighter, as in `set_for("aims", "Shaman", 2)`.
    pub fn set_for(mut self, key: &str, other: &str, value: impl Into<FactValue>) -> Self {
        self.keys.set_for(key, other, value.into());
        self
    }
}

/// The value of a key in a built combat. Flags, whole numbers, strings and lists of them convert to it.
///
/// A string is whatever a file would have in quotes: an option, a name, or a score such as `"4+"`.
#[derive(Clone, Debug)]
pub struct FactValue {
    toml: String,
}

impl From<&str> for FactValue {
    fn from(text: &str) -> Self {
        Self { toml: toml_string(text) }
    }
}

impl From<&String> for FactValue {
    fn from(text: &String) -> Self {
        text.as_str().into()
    }
}

impl From<String> for FactValue {
    fn from(text: String) -> Self {
        text.as_str().into()
    }
}

/// Converts the types that Rust displays as TOML writes them.
macro_rules! impl_from_display {
    ($($scalar:ty),*) => {$(
        impl From<$scalar> for FactValue {
            fn from(value: $scalar) -> Self {
                Self { toml: value.to_string() }
            }
        }
    )*};
}

impl_from_display!(bool, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl<T: Into<FactValue>> From<Vec<T>> for FactValue {
    fn from(items: Vec<T>) -> Self {
        let items: Vec<String> = items.into_iter().map(|item| item.into().toml).collect();
        Self { toml: format!("[{}]", items.join(", ")) }
    }
}

impl<T: Into<FactValue>, const N: usize> From<[T; N]> for FactValue {
    fn from(items: [T; N]) -> Self {
        Vec::from(items).into()
    }
}

/// The keys of one TOML table. They are folded, so two spellings of a key are one entry.
#[derive(Clone, Debug, Default)]
struct KeyTable {
    settings: IndexMap<String, KeySetting>,
}

#[derive(Clone, Debug)]
enum KeySetting {
    Single(FactValue),
    /// Each other unit's or fighter's name as given, and its value, by its folded name.
    PerOther(IndexMap<String, (String, FactValue)>),
}

impl KeyTable {
    fn set(&mut self, key: &str, value: FactValue) {
        self.settings.insert(fold_key(key), KeySetting::Single(value));
    }

    fn set_for(&mut self, key: &str, other: &str, value: FactValue) {
        let (key, folded, entry) = (fold_key(key), fold_name(other), (other.to_owned(), value));
        if let Some(KeySetting::PerOther(others)) = self.settings.get_mut(&key) {
            others.insert(folded, entry);
        } else {
            self.settings.insert(key, KeySetting::PerOther([(folded, entry)].into()));
        }
    }

    fn to_toml(&self) -> String {
        self.settings
            .iter()
            .map(|(key, setting)| format!("{} = {}\n", toml_key(key), setting.to_toml()))
            .collect()
    }
}

impl KeySetting {
    fn to_toml(&self) -> String {
        match self {
            Self::Single(value) => value.toml.clone(),
            Self::PerOther(others) => {
                let entries: Vec<String> = others
                    .values()
                    .map(|(name, value)| format!("{} = {}", toml_key(name), value.toml))
                    .collect();
                format!("{{ {} }}", entries.join(", "))
            }
        }
    }
}

fn toml_key(key: &str) -> String {
    let is_bare = !key.is_empty() && key.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    if is_bare { key.to_owned() } else { toml_string(key) }
}

/// Quotes a string on one line. The `toml` crate would spread some strings over several, and the reader of
/// combats corrects typing slips line by line: it could take part of a name for a heading, or change a
/// no-break space in one.
fn toml_string(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        if c == '"' || c == '\\' {
            quoted.extend(['\\', c]);
        } else if c.is_control() || c == '\u{a0}' {
            quoted += &format!("\\u{:04X}", u32::from(c));
        } else {
            quoted.push(c);
        }
    }
    quoted + "\""
}
