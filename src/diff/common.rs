//! Gives one combat to two rulesets, of which only one may know some of its keys.

use indexmap::IndexSet;

use crate::check::{Program, Scalar};
use crate::combat::{Draft, fold_key};
use crate::layer::{DefId, Space};
use crate::run::CombatFile;
use crate::syntax::ast::{Data, Datum, KeyValue, Thing};

struct Sieve<'a> {
    own: &'a Program,
    other: &'a Program,
    left_out: IndexSet<String>,
}

/// The combat less the keys and options that only `other` declares, and what those were.
/// What neither declares stays in, to be reported as the mistake that it is.
pub fn known_to(own: &Program, other: &Program, draft: &Draft) -> (CombatFile, Vec<String>) {
    let (mut sieve, mut draft) = (Sieve { own, other, left_out: IndexSet::new() }, draft.clone());
    draft.keys.retain(|key, entry| sieve.keeps(key, entry, &[Thing::Combat]));
    for side in &mut draft.sides {
        side.keys.retain(|key, entry| sieve.keeps(key, entry, &[Thing::Side]));
    }
    for unit in &mut draft.units {
        unit.own.keys.retain(|key, entry| sieve.keeps(key, entry, &[Thing::Unit, Thing::Fighter]));
        for fighter in &mut unit.fighters {
            fighter.keys.retain(|key, entry| sieve.keeps(key, entry, &[Thing::Fighter]));
        }
    }
    (CombatFile(draft), sieve.left_out.into_iter().collect())
}

fn stored(program: &Program, key: &str, owners: &[Thing]) -> Option<DefId> {
    let found = owners.iter().filter_map(|owner| program.rulebook.find(Space::Reading, Some(*owner), key));
    found.into_iter().find(|id| program.checked[*id].stored.is_some())
}

fn offers(program: &Program, id: DefId, option: &str) -> bool {
    let Scalar::Choice(choice) = program.checked[id].signature.result.scalar else { return false };
    program.rulebook.definitions[choice].options().contains(&option)
}

impl Sieve<'_> {
    fn keeps(&mut self, key: &str, entry: &mut KeyValue, owners: &[Thing]) -> bool {
        match (stored(self.own, key, owners), stored(self.other, key, owners)) {
            _ if key == "special" => self.sift(&mut entry.datum, &|sieve, word| {
                let only_other =
                    stored(sieve.own, word, owners).is_none() && stored(sieve.other, word, owners).is_some();
                only_other.then(|| word.to_owned())
            }),
            (Some(own), Some(other)) => self.sift(&mut entry.datum, &|sieve, word| {
                (offers(sieve.other, other, word) && !offers(sieve.own, own, word))
                    .then(|| format!("{key} = \"{word}\""))
            }),
            (None, Some(_)) => {
                self.left_out.insert(key.to_owned());
                false
            }
            (_, None) => true,
        }
    }

    /// Takes out the words that `foreign` names, and says whether anything is left.
    fn sift(&mut self, datum: &mut Datum, foreign: &dyn Fn(&Self, &str) -> Option<String>) -> bool {
        match &mut datum.value {
            Data::List(items) => items.retain_mut(|item| self.sift(item, foreign)),
            Data::Table(entries) => entries.retain_mut(|entry| self.sift(&mut entry.datum, foreign)),
            Data::Text(text) => {
                let (mut kept, mut gone) = (Vec::new(), Vec::new());
                for word in text.split(',') {
                    foreign(self, &fold_key(word)).map_or_else(|| kept.push(word), |name| gone.push(name));
                }
                let is_left = !kept.is_empty();
                *text = kept.join(",");
                self.left_out.extend(gone);
                return is_left;
            }
            _ => {}
        }
        true
    }
}
