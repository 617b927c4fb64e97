//! A digest of the rules in force. Comments, layout, titles and explanatory words do not count.

use sha2::{Digest, Sha256};

use super::{Definition, Rulebook};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::syntax::ast::{Mark, Verb};
use crate::syntax::commas;

impl Rulebook {
    /// 32 hexadecimal digits.
    pub fn fingerprint(&self) -> String {
        let mut definitions: Vec<_> = self.definitions.iter().collect();
        definitions.sort_by_key(|(key, _)| *key);
        let mut digest = Sha256::new();
        for line in definitions.into_iter().flat_map(|(_, definition)| lines(definition)) {
            digest.update(line + "\n");
        }
        digest.update(commas(self.sequence.iter().map(|step| &step.text)));
        digest.finalize().iter().take(16).map(|byte| format!("{byte:02x}")).collect()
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
    for labelled in &definition.clauses {
        let versions =
            labelled.versions.iter().map(|version| &version.clause).filter(|clause| clause.verb != Verb::Say);
        lines.extend(versions.enumerate().map(|(index, clause)| format!("{index} {clause}")));
    }
    for cell in definition.edits().flat_map(|(_, edit)| &edit.cells) {
        let headings: Vec<String> = cell.headings.iter().map(|heading| heading.covers.to_string()).collect();
        lines.push(format!("{} | {}", headings.join(" | "), cell.value));
    }
    lines
}
