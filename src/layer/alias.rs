//! The other names that `also called` gives a definition.

use super::key::KeyRef;
use super::{DefId, Key, Namespace, Origin, Rulebook};
use crate::diagnostic::Diagnostic;
use crate::syntax::ast::{Annotation, Declaration, Thing};
use crate::syntax::fold_key;

impl Rulebook {
    /// Records the other names that an edit gives to the definition `id`.
    pub(super) fn add_aliases(
        &mut self,
        id: DefId,
        origin: Origin,
        edit: &Declaration,
    ) -> Result<(), Diagnostic> {
        let key = self.definitions[id].key();
        for name in Annotation::other_names(&edit.notes) {
            let alias = Key { name: fold_key(name), is_shadowed: false, ..key.clone() };
            // A later layer may take an alias over, as it may for a definition of its own.
            let is_taken = |&other: &DefId| {
                let holder = &self.definitions[other];
                other != id && (holder.name() == alias.name || holder.origin.layer == origin.layer)
            };
            if let Some(other) = self.find(alias.namespace, alias.owner, &alias.name).filter(is_taken) {
                let holder = &self.definitions[other];
                return Err(Diagnostic::error(
                    "duplicate",
                    format!("\"{name}\" already means `{}`", holder.key()),
                )
                .at(&edit.name.span, "given to this too")
                .at(holder.span(), "declared here"));
            }
            self.aliases.insert(alias, key.clone());
        }
        Ok(())
    }

    /// Finds the definition that has this as one of its other names. A `next` has those of its fact.
    pub(super) fn find_by_alias(
        &self,
        namespace: Namespace,
        owner: Option<Thing>,
        name: &str,
    ) -> Option<DefId> {
        let declared_in = if namespace == Namespace::Next { Namespace::Readable } else { namespace };
        let key = self.aliases.get(&KeyRef { namespace: declared_in, owner, name, is_shadowed: false })?;
        self.id_of(&Key { namespace, ..key.clone() })
    }
}
