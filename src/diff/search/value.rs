//! The sides, units and fighters of a candidate combat, and the values that its keys can have.
//!
//! The derived orderings decide the order of a candidate's keys, and so what a seed finds.

/// Identifies a fighter. Fighter 0 of a unit is its troops, and also stands for the unit itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Member {
    pub side: usize,
    pub unit: usize,
    pub fighter: usize,
}

impl Member {
    /// The troops of this member's unit.
    pub fn troops(self) -> Self {
        Self { fighter: 0, ..self }
    }

    pub fn is_troops(self) -> bool {
        self.fighter == 0
    }
}

/// Something that can have keys, or be the value of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Entity {
    Combat,
    Side(usize),
    Member(Member),
}

/// The value of a key. Options are held by name, since the two rulesets may number them differently.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum InputValue {
    Number(i64),
    Flag(bool),
    Option(String),
    Entity(Entity),
    List(Vec<InputValue>),
}

impl InputValue {
    /// The arc that every game has.
    pub fn front_arc() -> Self {
        Self::Option("front".to_owned())
    }

    pub fn as_number(&self) -> Option<i64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The entities that it refers to.
    pub fn entities(&self) -> Vec<Entity> {
        match self {
            Self::Entity(entity) => vec![*entity],
            Self::List(items) => items.iter().flat_map(Self::entities).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it refers to no entity, and so means the same in any combat.
    pub fn is_portable(&self) -> bool {
        self.entities().is_empty()
    }
}
