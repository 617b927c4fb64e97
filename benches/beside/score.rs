//! The score that is timed: Figure 2 of the 6th edition, with the models and wounds of its units left open.

/// For benches/peers.rules.
pub const COMBAT: &str = r#"
unit = [
  { name = "Knights", side = "Empire", models = 5, width = 5, model_strength = 2 },
  { name = "Orcs", side = "Greenskins", models = 11, width = 5, engages = "Knights" },
  { name = "Goblins", side = "Greenskins", models = 32, width = 8, engages = { Knights = "flank" } },
]"#;

pub const OPEN_KEYS: [(&str, &str); 6] = [
    ("Knights", "models"),
    ("Knights", "wounds_taken"),
    ("Orcs", "models"),
    ("Orcs", "wounds_taken"),
    ("Goblins", "models"),
    ("Goblins", "wounds_taken"),
];

/// Many sets of values for those keys, so that no answer is folded away or remembered.
pub fn inputs() -> Vec<[i64; 6]> {
    (0..1024).map(|n| [5 + n % 7, n % 4, 11 + n % 13, n % 5, 20 + n % 23, n % 3]).collect()
}
