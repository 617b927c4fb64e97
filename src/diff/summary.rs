//! The list of titles that opens a long diff.

use super::changes::{Action, Patch};
use super::report::ReportBlock;
use crate::diagnostic::words::counted;

/// A diff with fewer groups than this is short enough to read whole.
const MIN_GROUPS: usize = 10;

/// Lists the groups that change, by title. A group that gives way to one of the same name or title is listed once.
pub(super) fn blocks(changes: &[Patch]) -> Vec<ReportBlock> {
    let groups: Vec<&Patch> = changes.iter().filter(|patch| patch.kind != "ruleset").collect();
    if groups.len() < MIN_GROUPS {
        return Vec::new();
    }
    let has_namesake = |patch: &Patch, action: Action| {
        groups.iter().any(|it| it.action == action && (it.name == patch.name || it.title == patch.title))
    };
    let net_action = |patch: &Patch| match patch.action {
        Action::Added if has_namesake(patch, Action::Dropped) => Some(Action::Replaced),
        Action::Dropped if has_namesake(patch, Action::Added) => None,
        action => Some(action),
    };
    let mut blocks = vec![ReportBlock::Section("In short".to_owned())];
    for (action, heading, sign) in
        [(Action::Added, "Added", '+'), (Action::Replaced, "Edited", ' '), (Action::Dropped, "Dropped", '-')]
    {
        let listed = groups.iter().filter(|patch| net_action(patch) == Some(action));
        let titles: Vec<(char, String)> = listed.map(|patch| (sign, patch.title.clone())).collect();
        if !titles.is_empty() {
            blocks.push(ReportBlock::Entry(heading.to_owned(), counted(titles.len(), "rule")));
            blocks.push(ReportBlock::Edits(titles));
        }
    }
    blocks
}
