//! Turns a witness into a combat file and the commands that run it, and confirms that they show a difference.

use serde::Serialize;

use crate::combat::Draft;
use crate::diagnostic::Source;
use crate::diff::contrast::Contrast;
use crate::diff::restrict::restrict;
use crate::diff::result::RunKind;
use crate::results::Identity;
use crate::run::{CombatFile, Options, Rounds, Rules};

/// The names to use in the combat file, and in the commands that run it.
pub struct DisplayNames {
    /// The old ruleset and the new, as the user typed them.
    pub rules: [String; 2],
    /// Each as the file's `rules` key would name it from the file's folder, if that is possible.
    pub rules_keys: [Option<String>; 2],
    /// The path of the combat file.
    pub file: String,
}

/// A combat that the two rulesets decide differently.
#[derive(Serialize)]
pub struct Found {
    /// The whole combat file.
    pub toml: String,
    /// The path by which the commands name it.
    pub file: String,
    /// Whether the file has been written to that path.
    pub saved: bool,
    /// The shell commands that show the difference.
    pub commands: Vec<String>,
    #[serde(flatten)]
    pub contrast: Contrast,
    #[serde(skip)]
    pub draft: Draft,
}

impl Found {
    /// Completes the file whose keys are `body`, reads it back, and runs it in full under both rulesets. `rounds` is 0
    /// for `resolve`. Returns `None` if no figure then differs.
    pub(super) fn confirm(
        rules: [&Rules; 2],
        body: &str,
        rounds: u32,
        names: &DisplayNames,
        options: &Options,
    ) -> Option<Self> {
        let [old, new] = rules;
        let read = |text: &str| {
            CombatFile::read(&Source::new(&names.file, text)).ok().map(|CombatFile(draft)| draft)
        };
        let title = format!("Where {} differs from {}", new.identity().label(), old.identity().label());
        let mut toml = toml_line("title", &title);
        // The file names rules that declare all its keys, so that it runs as it stands.
        let new_accepts_all = restrict(&read(body)?, new, old).left_out.is_empty();
        let [old_key, new_key] = &names.rules_keys;
        if let Some(key) = if new_accepts_all { new_key } else { old_key } {
            toml += &toml_line("rules", key);
        }
        toml += body;

        let draft = read(&toml)?;
        let options = Options { rounds: Rounds::AtMost(rounds), progress: None, ..options.clone() };
        let (command, subcommand) =
            if rounds == 0 { (RunKind::Resolve, "resolve") } else { (RunKind::Odds, "odds") };
        let mut contrast = Contrast::new(rules, &draft, command, &options);

        let [old_name, new_name] = names.rules.each_ref().map(|name| shell_quote(name));
        let file = shell_quote(&names.file);
        let length = if rounds > 1 { format!(" --rounds {rounds}") } else { String::new() };
        let switches = switch_flags(&new.identity());
        let commands = if contrast.old.left_out.is_empty() && contrast.new.left_out.is_empty() {
            vec![
                format!("rankfile {subcommand} {file}{length} --rules {old_name}"),
                format!("rankfile {subcommand} {file}{length} --rules {new_name}{switches}"),
            ]
        } else {
            // Only `diff` accepts a file with keys that one ruleset lacks, and it chooses how to run the file.
            contrast = Contrast::of_file(rules, &draft, &options);
            vec![format!("rankfile diff {old_name} {new_name} {file}{length}{switches}")]
        };
        contrast.differs().then(|| Self {
            toml,
            file: names.file.clone(),
            saved: false,
            commands,
            contrast,
            draft,
        })
    }
}

fn toml_line(key: &str, value: &str) -> String {
    format!("{key} = {}\n", toml::Value::from(value))
}

fn shell_quote(text: &str) -> String {
    shlex::try_quote(text).map_or_else(|_| text.to_owned(), Into::into)
}

/// The `--with` and `--without` flags that select some rules, each with a space before it.
fn switch_flags(rules: &Identity) -> String {
    let with = rules.with.iter().map(|group| format!(" --with {group}"));
    let without = rules.without.iter().map(|group| format!(" --without {group}"));
    with.chain(without).collect()
}
