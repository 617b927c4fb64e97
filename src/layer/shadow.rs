//! Lets a ruleset gain a name without breaking the packs that had already chosen it.
//!
//! A definition with a `since` note is shadowed by a later layer that declares the same name. It stays in the
//! rulebook under a key that cannot be typed, and the layers that do not extend the later one still mean it.

use super::{DefId, Key, Origin, Rulebook, Space};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::ast::{Annotation, Declaration, Thing};

fn hidden(name: &str) -> String {
    format!("{name} (shadowed)")
}

impl Rulebook {
    /// Makes room for a declaration, if what has its name has a `since` note. Gives the warning to report.
    pub(super) fn shadow(
        &mut self,
        origin: Origin,
        key: &Key,
        declaration: &Declaration,
    ) -> Option<Diagnostic> {
        let (index, _, first) = self.definitions.get_full(key)?;
        let since = Annotation::find(&first.declaration.notes, "since")?;
        if origin.layer == first.origin.layer || !self.overrides(origin, first.origin) {
            return None;
        }
        let (kind, base) = (first.kind(), &self.stack.layers[first.origin.layer].name.text);
        let message =
            format!("`{base}` has had its own `{key}` since version {since}, which this does not change");
        let warning = Diagnostic::warning("shadowed", message).at(&declaration.name.span, "").help(format!(
            "this one keeps its own meaning here: rename it, or write `amend {kind} {key}` to change the other"
        ));
        self.definitions.replace_index(index, Key { name: hidden(&key.name), ..key.clone() }).ok()?;
        self.has_shadows = true;
        Some(warning)
    }

    /// The definition that a name means in one layer. With no layer, it is what the name means at the top.
    pub fn find_for(
        &self,
        layer: Option<usize>,
        space: Space,
        owner: Option<Thing>,
        name: &str,
    ) -> Option<DefId> {
        let latest = self.find(space, owner, name);
        let Some(layer) = layer.filter(|_| self.has_shadows) else { return latest };
        let is_seen = |id: &DefId| self.stack.overrides(layer, self.definitions[*id].origin.layer);
        latest.filter(is_seen).or_else(|| self.find(space, owner, &hidden(name))).or(latest)
    }

    /// The fact, outcome, value or table that a name means where it is written.
    pub fn reading_at(&self, span: &Span, owner: Option<Thing>, name: &str) -> Option<DefId> {
        let layers = &self.stack.layers;
        let layer =
            self.has_shadows.then(|| layers.iter().position(|layer| layer.files.contains(&span.source)));
        self.find_for(layer.flatten(), Space::Reading, owner, name)
    }

    /// The same definition in another rulebook, where only one of the two may have it shadowed.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub fn counterpart(&self, id: DefId, other: &Self) -> Option<DefId> {
        let Key { space, owner, name } = self.definitions[id].key();
        let (plain, shadowed) = (other.find(space, owner, &name), other.find(space, owner, &hidden(&name)));
        let own_shadowed = self.find(space, owner, &hidden(&name));
        match (own_shadowed, shadowed) {
            (None, None) => plain,
            (Some(here), _) if here != id => shadowed.and(plain),
            _ => shadowed.or(plain),
        }
    }

    pub fn is_shadowed(&self, id: DefId) -> bool {
        self.definitions.get_index(id.index()).is_some_and(|(key, definition)| key.name != definition.name())
    }
}
