//! Builds a rulebook by applying every layer's edits in turn.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::sequence::SequenceBuilder;
use super::{Key, Origin, Rulebook, Switch, groups};
use crate::diagnostic::Diagnostics;
use crate::load::Stack;
use crate::syntax::ast::{Declaration, Edit, Item, Kind};

/// Flattens a stack. It returns a rulebook even if it reports errors, so that the checker can find more.
pub fn flatten(stack: Arc<Stack>, switches: &[Switch], diagnostics: &mut Diagnostics) -> Rulebook {
    let groups = groups::resolve(&stack, switches, diagnostics);
    let mut rulebook = Rulebook::new(Arc::clone(&stack), groups);
    let mut sequence = SequenceBuilder::default();
    for (origin, edit) in collect_edits(&stack, &mut rulebook) {
        if diagnostics.is_full() {
            break;
        }
        match edit.kind {
            Kind::Sequence => sequence.apply(&rulebook, origin, edit, diagnostics),
            _ => rulebook.apply(origin, edit, diagnostics),
        }
    }
    rulebook.sequence = sequence.finish(&rulebook, diagnostics);
    for definition in rulebook.definitions.values() {
        rulebook.check_header(definition, diagnostics);
    }
    rulebook
}

/// Returns the edits to apply, in order. Examples, and the edits of groups that are off, go into `rulebook`.
fn collect_edits<'a>(stack: &'a Stack, rulebook: &mut Rulebook) -> Vec<(Origin, &'a Arc<Declaration>)> {
    let mut edits = Vec::new();
    // `Rulebook::groups` lists the groups in the order in which this loop meets them.
    let mut group_index = 0;
    for (layer_index, layer) in stack.layers.iter().enumerate() {
        let layer_start = edits.len();
        let ungrouped = Origin { layer: layer_index, group: None };
        for item in &layer.items {
            match item {
                Item::Declaration(edit) => edits.push((ungrouped, edit)),
                Item::Example(example) => rulebook.examples.push((ungrouped, Arc::clone(example))),
                Item::Group(group) => {
                    let origin = Origin { layer: layer_index, group: Some(group_index) };
                    for example in &group.examples {
                        rulebook.examples.push((origin, Arc::clone(example)));
                    }
                    for edit in &group.declarations {
                        if rulebook.groups[group_index].on {
                            edits.push((origin, edit));
                        } else {
                            rulebook.absent.push((origin, Arc::clone(edit)));
                        }
                    }
                    group_index += 1;
                }
                _ => {}
            }
        }
        hoist_declarations(&mut edits[layer_start..]);
    }
    edits
}

/// Moves a layer's declarations to the front, so that an amendment may be written above what it amends.
///
/// A name that the layer also removes stays where it is, because there the order matters.
fn hoist_declarations(edits: &mut [(Origin, &Arc<Declaration>)]) {
    let removed: FxHashSet<Key> =
        edits.iter().filter(|(_, edit)| edit.edit == Edit::Remove).map(|(_, edit)| Key::of(edit)).collect();
    edits.sort_by_cached_key(|(_, edit)| edit.edit != Edit::Declare || removed.contains(&Key::of(edit)));
}
