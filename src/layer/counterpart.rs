//! Matches the layers and groups of one rulebook with those of another.

use super::{Origin, Rulebook};

impl Rulebook {
    /// Finds the layer or group of `other` that has the same name as `origin` has here. A group must be on in `other`.
    pub fn counterpart_origin(&self, origin: Origin, other: &Self) -> Option<Origin> {
        let layer_name = &self.stack.layers[origin.layer].name.text;
        let layer = other.stack.layer_named(layer_name)?;
        let Some(group) = origin.group else { return Some(Origin { layer, group: None }) };
        let group_name = &self.groups[group].syntax.name.text;
        let group = other
            .groups
            .iter()
            .position(|group| group.on && group.layer == layer && group.syntax.name.text == *group_name)?;
        Some(Origin { layer, group: Some(group) })
    }
}
