//! A combat that the search found, checked as a user would check it.

use serde::Serialize;

use crate::diagnostic::Source;
use crate::diff::common::known_to;
use crate::diff::contrast::{Contrast, RunKind};
use crate::run::{CombatFile, Options, Rounds, Rules};

/// What things are called in the combat file, and in the commands that run it.
pub struct Names {
    /// The old ruleset and the new, as the user typed them.
    pub rules: [String; 2],
    /// Each as seen from the combat file's folder, if a file can name it.
    pub rules_keys: [Option<String>; 2],
    pub file: String,
}

#[derive(Serialize)]
pub struct Found {
    /// A whole combat file.
    pub toml: String,
    /// The name that the commands give it.
    pub file: String,
    pub saved: bool,
    /// What to run to see the difference.
    pub commands: Vec<String>,
    #[serde(flatten)]
    pub contrast: Contrast,
}

impl Found {
    /// Reads the file back, and runs it in full under both rulesets. `rounds` is 0 for `resolve`.
    pub(super) fn confirm(
        rules: [&Rules; 2],
        keys: &str,
        rounds: u32,
        names: &Names,
        options: &Options,
    ) -> Option<Self> {
        let [old, new] = rules.map(Rules::identity);
        let title = format!("Where {} differs from {}", new.label(), old.label());
        let line = |key: &str, text: &String| format!("{key} = {}\n", toml::Value::from(text.as_str()));
        let read = |text: &str| Some(CombatFile::read(&Source::new(&names.file, text)).ok()?.0);
        // The file names rules that know all its keys, so that it runs as it stands.
        let needs_old = !known_to(rules[1].program(), rules[0].program(), &read(keys)?).1.is_empty();
        let named = names.rules_keys[usize::from(!needs_old)].as_ref();
        let toml = line("title", &title) + &named.map(|it| line("rules", it)).unwrap_or_default() + keys;
        let draft = read(&toml)?;
        let options = Options { rounds: Rounds::AtMost(rounds), progress: None, ..options.clone() };
        let (command, word) =
            if rounds == 0 { (RunKind::Resolve, "resolve") } else { (RunKind::Odds, "odds") };
        let mut contrast = Contrast::new(rules, &draft, command, &options);

        let quoted = |text: &String| shlex::try_quote(text).map_or_else(|_| text.clone(), Into::into);
        let ([old_name, new_name], file) = (names.rules.each_ref().map(quoted), quoted(&names.file));
        let length = if rounds > 1 { format!(" --rounds {rounds}") } else { String::new() };
        let switches = [("with", &new.with), ("without", &new.without)]
            .map(|(word, groups)| groups.iter().map(|it| format!(" --{word} {it}")).collect::<String>())
            .concat();
        // Only `diff` gives a ruleset a file with keys that it does not have.
        let commands = if contrast.outcomes().iter().all(|it| it.left_out.is_empty()) {
            [old_name, new_name + &switches]
                .map(|it| format!("rankfile {word} {file}{length} --rules {it}"))
                .into()
        } else {
            contrast = Contrast::of_file(rules, &draft, &options);
            vec![format!("rankfile diff {old_name} {new_name} {file}{length}{switches}")]
        };
        contrast.differs().then(|| Self { toml, file: names.file.clone(), saved: false, commands, contrast })
    }
}
