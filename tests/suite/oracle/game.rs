//! A small game and a combat for it, as data, and the files that say the same in the rule language.

use std::fmt::{self, Display, Formatter};

/// An expression that gives a number.
#[derive(Clone)]
pub enum Number {
    Constant(i64),
    Dice {
        count: i64,
        faces: i64,
    },
    /// A parameter, a `let`, the name of a loop, or `previous`.
    Name(String),
    /// A fact or outcome of the unit with this name.
    Read(String, Key),
    /// One of `Game::values`, by index, for the unit with this name.
    Call(usize, String, Vec<Number>),
    /// `+`, `-` or `*`.
    Arithmetic(Box<Number>, char, Box<Number>),
    /// `/` or `%`, by a number that is not 0.
    Division(Box<Number>, char, i64),
    If(Box<Flag>, Box<Number>, Box<Number>),
    AtStart(Box<Number>),
    /// The table `CHART`.
    Chart(Box<Number>),
    /// `sum`, `min`, `max` or `count`.
    Fold(&'static str, Box<List>),
    /// One of a list, or 0 if it is empty.
    OneOf(Box<List>),
    Score,
    Margin,
}

#[derive(Clone)]
pub enum Flag {
    Compare(Number, &'static str, Number),
    And(Box<Flag>, Box<Flag>),
    Or(Box<Flag>, Box<Flag>),
    Not(Box<Flag>),
    In(Number, List),
    /// `any` or `all` of a list, with a test of each member by its name.
    Quantified(&'static str, String, List, Box<Flag>),
    /// Whether a die reaches a unit's `save` with a modifier.
    Saves {
        faces: i64,
        unit: String,
        modifier: i64,
    },
    Shaken(String),
    Loses,
}

/// An expression that gives a list of numbers.
#[derive(Clone)]
pub enum List {
    Literal(Vec<Number>),
    Roll(Number, Number),
    /// `lowest` or `highest`.
    Keep(&'static str, Number, Box<List>),
    Each {
        result: Number,
        name: String,
        list: Box<List>,
        filter: Option<Box<Flag>>,
    },
    /// A result for each of `side.units`, `enemy.units` or `combat.units`, or for the best of them by a key.
    Units {
        result: Number,
        name: String,
        units: &'static str,
        best_by: Option<Number>,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub enum Key {
    Life,
    Skill,
    Hits,
    Mark,
}

#[derive(Clone)]
pub struct Value {
    pub parameters: Vec<String>,
    pub lets: Vec<(String, Number)>,
    pub guard: Option<Flag>,
    pub base: Number,
    pub clauses: Vec<Clause>,
}

#[derive(Clone)]
pub struct Clause {
    pub verb: &'static str,
    /// May read `previous` if the verb is `gives`.
    pub amount: Number,
    pub when: Flag,
}

#[derive(Clone)]
pub struct Step {
    /// If set, each unit acts once for each enemy unit that passes it, which is called `foe`.
    pub foes: Option<Flag>,
    pub keys: Vec<Number>,
    pub lets: Vec<(String, Number)>,
    pub guard: Option<Flag>,
    pub writes: Vec<(Write, Flag)>,
}

#[derive(Clone)]
pub enum Write {
    /// Adds hits to the unit with this name.
    AddHits(String, Number),
    SetMark(Number),
    SetShaken(Flag),
    SetGone(Flag),
}

#[derive(Clone)]
pub struct Unit {
    pub side: usize,
    pub life: i64,
    pub skill: i64,
    /// None for `-`.
    pub save: Option<i64>,
    /// The indices of the units that it engages.
    pub foes: Vec<usize>,
}

#[derive(Clone, Default)]
pub struct Game {
    pub values: Vec<Value>,
    pub before_score: Vec<Step>,
    /// Each is `best` or `each`, and an amount.
    pub bonuses: Vec<(&'static str, Number)>,
    pub tiebreak: Option<Number>,
    pub after_score: Vec<Step>,
    /// Whether `life` has a `next`, which takes off the hits.
    pub carries_life: bool,
    pub next_skill: Option<Number>,
    /// If set, `save` becomes `-` in the next round when this holds.
    pub loses_save: Option<Flag>,
    /// An `--ask` expression about the first unit, at the end of the last round.
    pub question: Option<Number>,
    pub units: Vec<Unit>,
    pub rounds: u32,
}

pub const SIDES: [&str; 2] = ["Blue", "Red"];
pub const NAMES: [&str; 4] = ["Ants", "Bees", "Crabs", "Dogs"];
/// The highest number that each row covers, and its result. The last row covers the rest.
pub const CHART: [(i64, i64); 3] = [(0, 3), (2, 0), (i64::MAX, 1)];

fn comma_separated(items: &[impl Display]) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

fn argument_list(items: &[impl Display]) -> String {
    if items.is_empty() { String::new() } else { format!("({})", comma_separated(items)) }
}

/// The prefix and the item, or nothing if there is no item.
fn prefixed(prefix: &str, item: Option<&impl Display>) -> String {
    item.map(|item| format!("{prefix}{item}")).unwrap_or_default()
}

impl Display for Number {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Constant(number) => write!(f, "({number})"),
            Self::Dice { count, faces } => write!(f, "{count}d{faces}"),
            Self::Name(name) => write!(f, "{name}"),
            Self::Read(unit, key) => write!(f, "{unit}.{}", ["life", "skill", "hits", "mark"][*key as usize]),
            Self::Call(value, unit, arguments) => write!(f, "{unit}.v{value}{}", argument_list(arguments)),
            Self::Arithmetic(a, operator, b) => write!(f, "({a} {operator} {b})"),
            Self::Division(a, operator, b) => write!(f, "(({a}) {operator} ({b}))"),
            Self::If(test, yes, no) => write!(f, "(if {test} then {yes} else {no})"),
            Self::AtStart(inner) => write!(f, "(({inner}) at start)"),
            Self::Chart(at) => write!(f, "chart({at})"),
            Self::Fold(fold, list) => write!(f, "{fold}({list})"),
            Self::OneOf(list) => write!(f, "pick({list})"),
            Self::Score => write!(f, "side.score"),
            Self::Margin => write!(f, "side.margin"),
        }
    }
}

impl Display for Flag {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Compare(a, operator, b) => write!(f, "({a} {operator} {b})"),
            Self::And(a, b) => write!(f, "({a} and {b})"),
            Self::Or(a, b) => write!(f, "({a} or {b})"),
            Self::Not(inner) => write!(f, "(not {inner})"),
            Self::In(member, list) => write!(f, "(({member}) in {list})"),
            Self::Quantified(fold, name, list, test) => write!(f, "{fold}({name} in {list} where {test})"),
            Self::Saves { faces, unit, modifier } => write!(f, "(d{faces} >= {unit}.save + ({modifier}))"),
            Self::Shaken(unit) => write!(f, "{unit}.shaken"),
            Self::Loses => write!(f, "side.loses"),
        }
    }
}

impl Display for List {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(items) => write!(f, "[{}]", comma_separated(items)),
            Self::Roll(count, each) => write!(f, "roll({count}, {each})"),
            Self::Keep(end, count, list) => write!(f, "{end}({count}, {list})"),
            Self::Each { result, name, list, filter } => {
                write!(f, "[{result} for {name} in {list}{}]", prefixed(" where ", filter.as_ref()))
            }
            Self::Units { result, name, units, best_by: None } => {
                write!(f, "[{result} for {name} in {units}]")
            }
            Self::Units { result, name, units, best_by: Some(key) } => {
                write!(f, "[{result} for {name} in best({name} in {units} by {key})]")
            }
        }
    }
}

fn lets_and_guard(lets: &[(String, Number)], guard: Option<&Flag>) -> String {
    let lets: String = lets.iter().map(|(name, amount)| format!("\n  let {name} = {amount}")).collect();
    lets + &prefixed("\n  only if ", guard)
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let keys = (!self.keys.is_empty()).then(|| comma_separated(&self.keys));
        write!(f, "for each unit{}", prefixed(", foe in enemy.units where ", self.foes.as_ref()))?;
        write!(
            f,
            "{} {{ at the table{}",
            prefixed(" by ", keys.as_ref()),
            lets_and_guard(&self.lets, self.guard.as_ref())
        )?;
        for (write, when) in &self.writes {
            match write {
                Write::AddHits(unit, amount) => write!(f, "\n  add {amount} to {unit}.hits"),
                Write::SetMark(amount) => write!(f, "\n  set unit.mark to {amount}"),
                Write::SetShaken(flag) => write!(f, "\n  set unit.shaken to {flag}"),
                Write::SetGone(flag) => write!(f, "\n  set unit.gone to {flag}"),
            }?;
            write!(f, " when {when}")?;
        }
        write!(f, "\n}}")
    }
}

const COMMON: &str = "ruleset generated
fact unit.life: number
fact unit.skill: number
fact unit.save: target 1..10
outcome unit.hits: number = 0 { reported  at most unit.life }
outcome unit.mark: number = 1 { reported }
outcome unit.shaken: flag = no
outcome unit.gone: flag = no
amend value unit.in_combat { only if unit.hits < unit.life  unless unit.gone }
amend value unit.left_at_end = unit.life - unit.hits
value pick(from: list of number) = if count(from) > 0 then one_of(from) else 0
table chart(x) {
  ..0  | 3
  1..2 | 0
  3..  | 1
}";

impl Game {
    pub fn rules(&self) -> String {
        let mut lines = vec![COMMON.to_owned()];
        for (index, Value { parameters, lets, guard, base, clauses }) in self.values.iter().enumerate() {
            let head = lets_and_guard(lets, guard.as_ref());
            lines.push(format!("value unit.v{index}{} {{{head}\n  gives {base}", argument_list(parameters)));
            lines.extend(
                clauses.iter().map(|Clause { verb, amount, when }| format!("  {verb} {amount} when {when}")),
            );
            lines.push("}".to_owned());
        }
        let mut sequence = Vec::new();
        for (index, step) in self.before_score.iter().chain(&self.after_score).enumerate() {
            lines.push(format!("step s{index} {step}"));
            sequence.push(format!("s{index}"));
        }
        sequence.insert(self.before_score.len(), "score".to_owned());
        lines.push(format!("sequence {{ {} }}", comma_separated(&sequence)));
        for (index, (scope, amount)) in self.bonuses.iter().enumerate() {
            lines.push(format!("bonus b{index} for {scope} unit = {amount}"));
        }
        lines.push(prefixed("tiebreak t for each unit = ", self.tiebreak.as_ref()));
        if self.carries_life {
            lines.push("next unit.life = unit.life - unit.hits".to_owned());
        }
        lines.push(prefixed("next unit.skill = ", self.next_skill.as_ref()));
        lines.push(prefixed("amend value unit.asked = ", self.question.as_ref()));
        lines.push("value unit.asked = 0".to_owned());
        if let Some(when) = &self.loses_save {
            lines.push(format!("next unit.save {{ gives \"-\" when {when} }}"));
        }
        lines.join("\n")
    }

    /// The combat file, with these names for the units.
    pub fn combat(&self, names: [&str; 4]) -> String {
        let unit = |(unit, name): (&Unit, &str)| {
            let Unit { side, life, skill, save, foes } = unit;
            let save = save.map_or("-".to_owned(), |save| format!("{save}+"));
            let foes: Vec<&str> = foes.iter().map(|foe| names[*foe]).collect();
            let side = SIDES[*side];
            format!(
                "[[unit]]\nname = {name:?}\nside = {side:?}\nlife = {life}\nskill = {skill}\nsave = {save:?}\nengages = {foes:?}\n"
            )
        };
        self.units.iter().zip(names).map(unit).collect()
    }
}
