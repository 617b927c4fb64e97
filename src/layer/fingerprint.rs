//! A digest of the rules in force. Comments, layout, titles and explanatory words do not count.

use sha2::{Digest, Sha256};

use super::{Definition, Labelled, Rulebook, Version};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::syntax::ast::{Cell, Mark, Verb};
use crate::syntax::commas;

impl Rulebook {
    /// 32 hexadecimal digits.
    pub fn fingerprint(&self) -> String {
        let mut definitions: Vec<_> = self.definitions.iter().collect();
        definitions.sort_by_key(|(key, _)| *key);
        let lines = definitions.into_iter().flat_map(|(_, definition)| lines(definition));
        digest(lines.chain([commas(self.sequence.iter().map(|step| &step.text))]))[..32].to_owned()
    }

    /// Warns if these rules are a bundle, and are not the rules that went into it.
    pub fn check_promise(&self, diagnostics: &mut Diagnostics) {
        if let [root] = self.stack.roots[..]
            && let Some(promised) = &self.stack.layers[root].promised
            && promised.text != self.fingerprint()
        {
            let warning = Diagnostic::warning("bundle_differs", "these are not the rules that were bundled")
                .at(&promised.span, format!("their fingerprint is now {}", self.fingerprint()))
                .help("the file has been edited, or the shipped rules under it have changed; ask for a new bundle");
            diagnostics.push(warning);
        }
    }
}

fn lines(definition: &Definition) -> Vec<String> {
    let mut options = definition.options();
    options.sort_unstable();
    let mut lines = vec![format!(
        "{} {}({}): {} {} for each {} by {} = {} {}",
        definition.kind(),
        definition.key(),
        commas(&definition.declaration.parameters),
        commas(definition.storage()),
        definition.reach(),
        commas(definition.actors()),
        commas(definition.keys()),
        commas(options),
        definition.has(Mark::AtTheTable),
    )];
    let is_only_words = |labelled: &&Labelled| {
        labelled.versions.iter().all(|version| matches!(version.clause.verb, Verb::Say | Verb::Drop))
    };
    for labelled in definition.clauses.iter().filter(|labelled| !is_only_words(labelled)) {
        for (index, Version { clause, .. }) in labelled.versions.iter().enumerate() {
            lines.push(match clause.verb {
                Verb::Say => format!("{index} say when {}", commas(&clause.when)),
                _ => format!("{index} {clause}"),
            });
        }
    }
    // `otherwise` means the rest of its own block, and the order of a block's rows means nothing.
    let blocks = definition.edits().map(|(_, edit)| &edit.cells).filter(|cells| !cells.is_empty());
    for (index, cells) in blocks.enumerate() {
        let line = |cell: &Cell| {
            let headings: Vec<String> =
                cell.headings.iter().map(|heading| heading.covers.to_string()).collect();
            format!("{index} | {} | {}", headings.join(" | "), cell.value)
        };
        let mut block: Vec<String> = cells.iter().map(line).collect();
        block.sort_unstable();
        lines.append(&mut block);
    }
    lines
}

/// The digest of some lines, in hexadecimal.
pub fn digest(lines: impl IntoIterator<Item = String>) -> String {
    let mut digest = Sha256::new();
    lines.into_iter().for_each(|line| digest.update(line + "\n"));
    digest.finalize().iter().map(|byte| format!("{byte:02x}")).collect()
}
