//! Finds the passages and groups whose words are about a definition.

use indexmap::IndexMap;

use super::{Passages, Speaker};
use crate::layer::{ClauseHistory, DefId, Group, Key, Origin, Quote};

/// How many more reads than the nearest cover's may lead to one that is still close.
const MAX_EXTRA_READS: usize = 2;

impl Passages<'_> {
    /// Returns the definition itself if it is a passage, and otherwise the nearest passages that read it, in the order
    /// of their declaration.
    pub fn covers(&self, id: DefId) -> Vec<DefId> {
        let mut covers: Vec<DefId> = self.covers_by_distance(id).map(|(cover, _)| cover).collect();
        covers.sort_unstable();
        covers
    }

    /// The covers that are not much further from a definition than the nearest is, the nearest first.
    pub fn close_covers(&self, id: DefId) -> Vec<DefId> {
        let covers: Vec<(DefId, usize)> = self.covers_by_distance(id).collect();
        let limit = covers.first().map_or(0, |(_, distance)| distance + MAX_EXTRA_READS);
        covers.into_iter().take_while(|(_, distance)| *distance <= limit).map(|(cover, _)| cover).collect()
    }

    /// Each cover with the number of reads that lead from it to the definition, the nearest first.
    fn covers_by_distance(&self, id: DefId) -> impl Iterator<Item = (DefId, usize)> {
        // A breadth-first search, in which the map is also the queue.
        let mut found = IndexMap::from([(id, 0)]);
        let mut next = 0;
        while let Some((&read, &distance)) = found.get_index(next) {
            for reader in self.readers[read].iter().filter(|_| !self.is_passage(read)) {
                found.entry(*reader).or_insert(distance + 1);
            }
            next += 1;
        }
        found.into_iter().filter(|(id, _)| self.is_passage(*id))
    }

    /// Returns the passage beside which a change to a definition is told: the nearest of its covers in the same file,
    /// which is likely to be the one that it was written for, or else the first.
    pub fn home(&self, id: DefId) -> Option<DefId> {
        let covers = self.covers(id);
        let is_neighbour = |cover: &&DefId| {
            self.rulebook.definitions[**cover].span().source == self.rulebook.definitions[id].span().source
        };
        covers
            .iter()
            .filter(is_neighbour)
            .min_by_key(|cover| cover.index().abs_diff(id.index()))
            .or(covers.first())
            .copied()
    }

    /// The nearest passages that read a definition, which may itself be a passage.
    pub fn served_by(&self, id: DefId) -> Vec<DefId> {
        self.readers[id].iter().flat_map(|reader| self.covers(*reader)).collect()
    }

    /// Returns whose words best say what a definition does: its own, its group's, those of a cover that players need
    /// often, or those of its home.
    pub fn describing(&self, id: DefId) -> Option<Speaker> {
        let group = self.rulebook.definitions[id].origin.group.map(Speaker::Group);
        let common = self.close_covers(id).into_iter().filter(|cover| self.is_common(*cover));
        let covers = common.chain(self.home(id).filter(|_| self.is_specific(id))).map(Speaker::Definition);
        let own = [Some(Speaker::Definition(id)), group].into_iter().flatten();
        own.chain(covers).find(|speaker| self.words(*speaker).is_some())
    }

    /// Returns the passage or special rule that something is told `under`, if that is in force. A special rule that is
    /// itself told under something passes it on.
    pub fn host(&self, speaker: Speaker) -> Option<Speaker> {
        let mut seen = vec![speaker];
        let mut host = self.named_host(speaker)?;
        while let Some(next) = self.named_host(host).filter(|_| matches!(host, Speaker::Group(_))) {
            seen.push(host);
            if seen.contains(&next) {
                return None;
            }
            host = next;
        }
        Some(host)
    }

    fn named_host(&self, speaker: Speaker) -> Option<Speaker> {
        let rulebook = self.rulebook;
        let name = match speaker {
            Speaker::Definition(id) => rulebook.definitions[id].note("under")?,
            Speaker::Group(group) => rulebook.groups[group].note("under")?,
        }
        .to_lowercase();
        let is_named = |group: &Group| group.on && group.is_special() && group.is_called(&name);
        let special_rule = rulebook.groups.iter().position(is_named).map(Speaker::Group);
        let ids = Key::named(&name).filter_map(|key| rulebook.find(key.namespace, key.owner, &key.name));
        let passage = ids.min_by_key(|id| !self.is_passage(*id)).and_then(|id| self.home(id));
        let hosts = special_rule.filter(|it| self.words(*it).is_some()).into_iter();
        hosts.chain(passage.map(Speaker::Definition)).find(|host| *host != speaker)
    }

    /// Whether a definition is about one or two passages, and not something that many read, such as a troop type.
    pub fn is_specific(&self, id: DefId) -> bool {
        self.covers(id).len() <= 2
    }

    /// Returns whose words tell of the part of a definition that an author edits: those that quote its amount or a
    /// clause that the author replaces, and those of the group that wrote such a clause.
    pub fn telling_of(&self, id: DefId, author: Origin) -> Vec<Speaker> {
        let clauses = &self.rulebook.definitions[id].clauses;
        let is_edited =
            |history: &ClauseHistory| history.versions.iter().any(|version| version.origin == author);
        let is_affected = |quote: &Quote| clauses[quote.clause].is_base || is_edited(&clauses[quote.clause]);
        let quoting = self.quotes.iter().filter(|(quote, _)| quote.id == id && is_affected(quote));
        let replaced =
            clauses.iter().filter(|history| is_edited(history)).flat_map(|history| &history.versions);
        let groups =
            replaced.filter(|version| version.origin < author).filter_map(|version| version.origin.group);
        let groups = groups.map(Speaker::Group).filter(|group| self.words(*group).is_some());
        let mut speakers: Vec<Speaker> = quoting.map(|(_, speaker)| *speaker).chain(groups).collect();
        speakers.sort_unstable();
        speakers.dedup();
        speakers
    }
}
