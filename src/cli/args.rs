//! The command line's arguments.
//!
//! Doc comments on clap's types are the text of `--help`, so remarks for programmers are plain comments.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum, ValueHint, value_parser};

use crate::diagnostic::Diagnostics;
use crate::diff::search::DEFAULT_TRIES;
use crate::limits;
use crate::load::shipped;
use crate::run::{CombatFile, Options, Rounds, Selection};

/// A larger `--error` is more likely to be a percentage without its sign.
const MOST_ERROR: f64 = 0.2;

/// Close combat for rank-and-file wargames, from rule files that you can change.
#[derive(Parser)]
#[command(version, max_term_width = 100, after_help = "Example:\n  rankfile resolve examples/figure-2.toml")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How to print results
    #[arg(long, global = true, value_enum, default_value_t, ignore_case = true)]
    pub format: OutputFormat,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum OutputFormat {
    #[default]
    Text,
    Json,
    /// For a forum post. Only `diff` and `book` have it
    Markdown,
    /// For a spreadsheet. Only `matchups` has it
    Csv,
}

#[derive(Subcommand)]
pub enum Command {
    /// Score a round whose wounds are known, and give the chances of what follows
    #[command(after_help = "Example:\n  rankfile resolve examples/figure-3.toml --rules whfb6_faq")]
    Resolve(ResolveArgs),
    /// Play a round step by step with seeded dice
    #[command(after_help = "Example:\n  rankfile fight examples/blocks.toml --seed 7 --finish")]
    Fight(FightArgs),
    /// Say who wins the fight, over every possible roll
    #[command(after_help = "Example:\n  rankfile odds examples/blocks.toml --finish --ask Orcs.size")]
    Odds(OddsArgs),
    /// Fight every unit of an army against every other, and say who gains from a change of rules
    #[command(after_help = "Example:\n  rankfile matchups examples/armies/regiments.toml --finish")]
    Matchups(MatchupsArgs),
    /// Make an army file from a list builder's export, for combats to take units from
    #[command(after_help = "Example:\n  rankfile import my-list.rosz -o army.toml")]
    Import(ImportArgs),
    /// Report every error and warning in rule files
    #[command(after_help = "Example:\n  rankfile check club.rules")]
    Check(CheckArgs),
    /// Run the examples in rule files, and those of the packs that they combine
    #[command(after_help = "Example:\n  rankfile test club.rules")]
    Test(TestArgs),
    /// Print the rules in force that match some words, each clause with its origin
    #[command(after_help = "Example:\n  rankfile show whfb6_faq rank_bonus")]
    Show(ShowArgs),
    /// List the shipped rulesets and their optional rules
    #[command(after_help = "Example:\n  rankfile list")]
    List,
    /// Start a house-rule file, or a game of your own
    #[command(after_help = "Example:\n  rankfile new club --extends whfb6_faq")]
    New(NewArgs),
    /// Print the JSON Schema of combat files, or of a result
    #[command(subcommand, after_help = "Example:\n  rankfile schema combat --rules club.rules > combat.json")]
    Schema(SchemaKind),
    /// Write the rules in force as a book for players, or only what they change
    #[command(after_help = "Example:\n  rankfile book whfb6_faq -o rules.html")]
    Book(BookArgs),
    /// Get the git repositories that a pack extends, and pin them in its lock file
    #[command(after_help = "Example:\n  rankfile fetch club.rules --update")]
    Fetch(FetchArgs),
    /// Write a pack and all that it extends as one file, to attach to a post
    #[command(after_help = "Example:\n  rankfile bundle club.rules -o club-bundle.rules")]
    Bundle(BundleArgs),
    /// Show what one ruleset changes from another, and find a combat in which it matters
    #[command(after_help = "Example:\n  rankfile diff whfb6_faq club.rules examples/matchups/*.toml")]
    Diff(DiffArgs),
    /// Give rule files their one layout
    #[command(after_help = "Example:\n  rankfile fmt club.rules")]
    Fmt(FmtArgs),
    /// Run the language server, for a text editor to talk to
    #[command(after_help = "Example:\n  rankfile lsp")]
    Lsp {
        /// Some editors pass this. Standard input and output are used either way
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print a script that completes these commands in a shell
    #[command(
        after_help = "Example:\n  rankfile completions fish > ~/.config/fish/completions/rankfile.fish"
    )]
    Completions {
        /// The shell that will read it
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}

// Groups of arguments that several commands share.

#[derive(clap::Args)]
pub struct SwitchArgs {
    /// Switch a ruling, house rule or special rule on
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub with: Vec<String>,
    /// Switch one off
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub without: Vec<String>,
}

#[derive(clap::Args)]
pub struct EffortArgs {
    /// Multiply the limits on work, for rules that you trust
    #[arg(id = "effort", long = "effort", value_name = "TIMES", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u32).range(1..=1000))]
    pub times: u32,
}

#[derive(clap::Args)]
pub struct RulesArgs {
    /// A shipped ruleset or a .rules file, in place of the combat's own. Repeat it to combine packs
    #[arg(long, short, value_name = "RULES", value_hint = ValueHint::FilePath)]
    pub rules: Vec<String>,
    #[command(flatten)]
    pub switches: SwitchArgs,
    #[command(flatten)]
    pub effort: EffortArgs,
}

#[derive(clap::Args)]
pub struct CompareArgs {
    /// Put these rulesets side by side, with commas between them
    #[arg(long, value_name = "RULES", value_delimiter = ',', value_hint = ValueHint::FilePath)]
    pub compare: Vec<String>,
}

#[derive(clap::Args)]
pub struct RoundsArgs {
    /// Play up to this many rounds
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=1000))]
    rounds: u32,
    /// Play until the combat ends
    #[arg(long, conflicts_with = "rounds")]
    finish: bool,
}

#[derive(clap::Args)]
pub struct SetArgs {
    /// Override a key without editing the file, as in Spearmen.width=7
    #[arg(long, value_name = "NAME.KEY=VALUE")]
    set: Vec<String>,
}

#[derive(clap::Args)]
pub struct SamplingArgs {
    /// Sample wherever that is much quicker than exact odds, until each chance is within this, such as 0.005 or 0.5%
    #[arg(long, value_name = "CHANCE", value_parser = parse_error, allow_negative_numbers = true)]
    pub error: Option<f64>,
    /// Another seed gives sampled odds other dice
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

/// Reads a fraction or a percentage, with a point or a comma before its decimals.
fn parse_error(text: &str) -> Result<f64, String> {
    let text = text.trim().replace(',', ".");
    let (number, whole) = text.strip_suffix('%').map_or((text.as_str(), 1.0), |number| (number, 100.0));
    match number.trim().parse::<f64>().map(|number| number / whole) {
        Ok(error) if (limits::LEAST_ERROR..=MOST_ERROR).contains(&error) => Ok(error),
        _ => Err(format!(
            "give a chance from {} to {MOST_ERROR}; half a point in a hundred is 0.005, or 0.5%",
            limits::LEAST_ERROR
        )),
    }
}

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub struct CombatArgs {
    /// A TOML or JSON file, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub combat: Option<String>,
    /// Take the combat from one of the rules' own examples
    #[arg(long, value_name = "TITLE")]
    pub example: Option<String>,
}

// The arguments of each command.

#[derive(clap::Args)]
pub struct ResolveArgs {
    /// TOML or JSON files, or - for standard input
    #[arg(required_unless_present = "example", value_name = "COMBAT", value_hint = ValueHint::FilePath)]
    pub combats: Vec<String>,
    /// Take the combat from one of the rules' own examples
    #[arg(long, value_name = "TITLE")]
    pub example: Vec<String>,
    #[command(flatten)]
    pub rules: RulesArgs,
    #[command(flatten)]
    pub compare: CompareArgs,
    #[command(flatten)]
    pub set: SetArgs,
    /// Open each line down to the facts
    #[arg(long, conflicts_with = "compare")]
    pub explain: bool,
    /// Also write the combat file of the round that follows
    #[arg(long, value_name = "FILE", conflicts_with = "compare", value_hint = ValueHint::FilePath)]
    pub next: Option<String>,
    /// With --next, roll for whatever the combat leaves open. The same seed gives the same dice
    #[arg(long, value_name = "N", requires = "next")]
    pub seed: Option<u64>,
}

#[derive(clap::Args)]
pub struct FightArgs {
    #[command(flatten)]
    pub combat: CombatArgs,
    #[command(flatten)]
    pub rules: RulesArgs,
    #[command(flatten)]
    pub rounds: RoundsArgs,
    #[command(flatten)]
    pub set: SetArgs,
    /// The same seed gives the same fight. Without one, the dice are new each time
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Open each line of the score down to the facts
    #[arg(long)]
    pub explain: bool,
}

#[derive(clap::Args)]
pub struct OddsArgs {
    #[command(flatten)]
    pub combat: CombatArgs,
    #[command(flatten)]
    pub rules: RulesArgs,
    #[command(flatten)]
    pub compare: CompareArgs,
    #[command(flatten)]
    pub rounds: RoundsArgs,
    /// Give the chances of an expression's values at the end of the last round played
    #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
    pub ask: Vec<String>,
    #[command(flatten)]
    pub set: SetArgs,
    /// Give a row for each value of a key, as in Spearmen.width=4..12 or Spearmen.weapon=spear,halberd
    #[arg(long, value_name = "NAME.KEY=VALUES")]
    pub vary: Vec<String>,
    #[command(flatten)]
    pub sampling: SamplingArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("error", |error| error.default_value("0.005")))]
pub struct MatchupsArgs {
    /// An army file, or a list from a list builder. With two, each one's units fight the other's
    #[arg(required = true, num_args = 1..=2, value_name = "ARMY", value_hint = ValueHint::FilePath)]
    pub armies: Vec<String>,
    #[command(flatten)]
    pub rules: RulesArgs,
    #[command(flatten)]
    pub compare: CompareArgs,
    #[command(flatten)]
    pub rounds: RoundsArgs,
    /// Resize each unit to about this many points
    #[arg(long, value_name = "POINTS", value_parser = value_parser!(u32).range(1..=1_000_000))]
    pub cost: Option<u32>,
    #[command(flatten)]
    pub set: SetArgs,
    #[command(flatten)]
    pub sampling: SamplingArgs,
    /// Old World Builder's rules-index-export.json, which has the profiles that its lists lack
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub profiles: Option<String>,
}

#[derive(clap::Args)]
pub struct ImportArgs {
    /// A list from New Recruit or BattleScribe (.ros, .rosz, .json) or Old World Builder (.owb.json), or -
    #[arg(value_hint = ValueHint::FilePath)]
    pub list: String,
    /// A shipped ruleset or a .rules file, in place of the list's own game. Repeat it to combine packs
    #[arg(long, short, value_name = "RULES", value_hint = ValueHint::FilePath)]
    pub rules: Vec<String>,
    /// Old World Builder's rules-index-export.json, which has the profiles that its lists lack
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub profiles: Option<String>,
    /// The army file to write. One that has been edited is never replaced. Without it, the army is printed
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<String>,
}

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Shipped rulesets or .rules files, each taken by itself
    #[arg(required = true, value_hint = ValueHint::FilePath)]
    pub rules: Vec<String>,
    #[command(flatten)]
    pub switches: SwitchArgs,
}

#[derive(clap::Args)]
pub struct TestArgs {
    #[command(flatten)]
    pub check: CheckArgs,
    /// Also list the clauses that no example needs, and the rulings that have no example
    #[arg(long)]
    pub coverage: bool,
    /// Also fail if an example of a pack that the rules combine no longer holds, unless the rules `accept` that
    #[arg(long)]
    pub strict: bool,
    #[command(flatten)]
    pub effort: EffortArgs,
}

#[derive(clap::Args)]
pub struct ShowArgs {
    /// A shipped ruleset or a .rules file
    #[arg(value_hint = ValueHint::FilePath)]
    pub rules: String,
    /// A name, a kind such as `bonus` or `ruling`, or words to look for
    pub words: Vec<String>,
    #[command(flatten)]
    pub switches: SwitchArgs,
}

#[derive(clap::Args)]
pub struct NewArgs {
    /// The new ruleset, which is written to NAME.rules
    pub name: String,
    /// The shipped ruleset or .rules file to build on. With `core`, it starts a game of your own
    #[arg(long, value_name = "RULES", default_value = shipped::DEFAULT, value_hint = ValueHint::FilePath)]
    pub extends: Vec<String>,
}

#[derive(clap::Args)]
pub struct BookArgs {
    /// A shipped ruleset or a .rules file
    #[arg(value_hint = ValueHint::FilePath)]
    pub rules: String,
    /// The file to write: Markdown if its name ends in .md, and otherwise HTML. Without it, the book is printed
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: Option<String>,
    /// Give only what differs from the edition: the old rule, the new one and the reason
    #[arg(long)]
    pub changes: bool,
    #[command(flatten)]
    pub switches: SwitchArgs,
    #[command(flatten)]
    pub effort: EffortArgs,
}

#[derive(clap::Args)]
pub struct FetchArgs {
    /// A .rules file
    #[arg(value_hint = ValueHint::FilePath)]
    pub pack: String,
    /// Pin each tag afresh, where it points now
    #[arg(long)]
    pub update: bool,
}

#[derive(clap::Args)]
pub struct BundleArgs {
    /// A .rules file
    #[arg(value_hint = ValueHint::FilePath)]
    pub pack: String,
    /// The .rules file to write
    #[arg(long, short, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub output: String,
}

#[derive(clap::Args)]
pub struct DiffArgs {
    /// The shipped ruleset or .rules file to start from
    #[arg(value_hint = ValueHint::FilePath)]
    pub old: String,
    /// The one to compare with it. `--with` and `--without` apply to this one only
    #[arg(value_hint = ValueHint::FilePath)]
    pub new: String,
    /// Combat files whose odds are wanted, before and after
    #[arg(value_name = "COMBAT", value_hint = ValueHint::FilePath)]
    pub combats: Vec<String>,
    /// Give every clause and every example, however long the report
    #[arg(long)]
    pub full: bool,
    /// Save the combat that the search finds. It never overwrites a file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub save: Option<PathBuf>,
    /// The most combats that the search tries. With 0 there is no search
    #[arg(long, value_name = "N", default_value_t = DEFAULT_TRIES)]
    pub tries: usize,
    /// Another seed tries other combats
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub switches: SwitchArgs,
    #[command(flatten)]
    pub rounds: RoundsArgs,
    #[command(flatten)]
    pub effort: EffortArgs,
}

#[derive(Subcommand)]
pub enum SchemaKind {
    /// Combat files, with every key that a ruleset declares
    #[command(after_help = "Example:\n  rankfile schema combat --rules club.rules > combat.json")]
    Combat {
        /// A shipped ruleset or a .rules file. Repeat it to combine packs
        #[arg(long, short, value_name = "RULES", value_hint = ValueHint::FilePath)]
        rules: Vec<String>,
        #[command(flatten)]
        switches: SwitchArgs,
    },
    /// What `resolve --format json` prints
    Resolve,
    /// What `fight --format json` prints
    Fight,
    /// What `odds --format json` prints
    Odds,
    /// What `matchups --format json` prints
    Matchups,
}

#[derive(clap::Args)]
pub struct FmtArgs {
    /// Rule files, folders of them, or - to go from standard input to standard output
    #[arg(required = true, value_hint = ValueHint::AnyPath)]
    pub files: Vec<PathBuf>,
    /// Change nothing, and fail if anything would change
    #[arg(long)]
    pub check: bool,
}

impl SwitchArgs {
    /// Selects some rulesets with these switches. A group that is named by both flags is off.
    pub fn select(&self, rulesets: impl IntoIterator<Item = impl Into<String>>) -> Selection {
        let mut selection = Selection::new(rulesets);
        for group in &self.with {
            selection = selection.with(group);
        }
        for group in &self.without {
            selection = selection.without(group);
        }
        selection
    }
}

impl SetArgs {
    pub fn apply(&self, file: &mut CombatFile) -> Result<(), Diagnostics> {
        self.set.iter().try_for_each(|setting| file.set(setting))
    }
}

impl EffortArgs {
    /// Returns the default options for a combat, with this effort.
    pub fn options(&self) -> Options {
        Options { effort: self.times, ..Options::default() }
    }
}

impl RoundsArgs {
    pub fn limit(&self) -> Rounds {
        if self.finish { Rounds::Finish } else { Rounds::AtMost(self.rounds) }
    }
}
