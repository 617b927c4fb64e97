//! Finds what a flag implies, in order to prove that two flags never hold together.

use super::graph::Graph;
use super::op::Op;
use super::term::{NO, Term, YES};

/// The most facts that are drawn from one flag.
const MAX_FACTS: usize = 64;

/// Something that is either true or false. Each comparison has one spelling, and its negation shares it.
#[derive(Clone, Copy, PartialEq)]
enum Atom {
    Flag(Term),
    Equal(Term, Term),
    Less(Term, Term),
}

/// Some of what must be so wherever a flag holds.
pub struct Implications(Vec<(Atom, bool)>);

impl Implications {
    /// Whether the two flags can never both hold. A `false` proves nothing.
    pub fn contradict(&self, other: &Self) -> bool {
        let conflict = |a: &(Atom, bool), b: &(Atom, bool)| match (*a, *b) {
            ((a, a_holds), (b, b_holds)) if a == b => a_holds != b_holds,
            // A term cannot equal two different numbers.
            ((Atom::Equal(a, Term::Known(_)), true), (Atom::Equal(b, Term::Known(_)), true)) => a == b,
            _ => false,
        };
        self.0.iter().any(|a| other.0.iter().any(|b| conflict(a, b)))
    }
}

impl Graph {
    /// Takes a flag apart: each side of an `and` that holds must hold, and each side of an `or` that fails must fail.
    pub fn implications(&self, flag: Term) -> Implications {
        let (mut facts, mut pending) = (Vec::new(), vec![(flag, true)]);
        while let Some((term, holds)) = pending.pop().filter(|_| facts.len() < MAX_FACTS) {
            let opposite = if holds { NO } else { YES };
            facts.push(match self.operation(term) {
                Some((Op::Equal, [inner, NO, _])) if self.interval(inner).is_flag() => {
                    pending.push((inner, !holds));
                    (Atom::Flag(term), holds)
                }
                Some((Op::Equal, [a, b, _])) => (Atom::Equal(a, b), holds),
                Some((Op::NotEqual, [a, b, _])) => (Atom::Equal(a, b), !holds),
                Some((Op::Less, [a, b, _])) => (Atom::Less(a, b), holds),
                Some((Op::AtMost, [a, b, _])) => (Atom::Less(b, a), !holds),
                Some((Op::Select, [test, yes, no])) if yes == opposite || no == opposite => {
                    let is_taken = no == opposite;
                    let branch = if is_taken { yes } else { no };
                    pending.extend([(test, is_taken), (branch, holds)]);
                    (Atom::Flag(term), holds)
                }
                _ => (Atom::Flag(term), holds),
            });
        }
        Implications(facts)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Builds flags at random over three small inputs, and checks each proof against every value of those.
    #[test]
    fn flags_that_are_proved_exclusive_never_hold_together() {
        let mut dice = crate::tape::Dice::new(1, 0);
        let mut graph = Graph::default();
        let inputs = [graph.input(0, 2), graph.input(0, 2), graph.input(0, 1)];
        let cases: Vec<[i64; 3]> = (0..18).map(|case| [case % 3, case / 3 % 3, case / 9]).collect();
        let mut flags: Vec<(Term, Vec<bool>)> =
            vec![(inputs[2], cases.iter().map(|case| case[2] == 1).collect())];
        for _ in 0..300 {
            let mut pick = |count: usize| dice.roll(count as i64) as usize - 1;
            let [(a, a_holds), (b, b_holds)] = [(); 2].map(|()| flags[pick(flags.len())].clone());
            let both = a_holds.iter().zip(&b_holds);
            flags.push(match pick(4) {
                0 => (graph.and(a, b), both.map(|(a, b)| a & b).collect()),
                1 => (graph.or(a, b), both.map(|(a, b)| a | b).collect()),
                2 => (graph.not(a), a_holds.iter().map(|holds| !holds).collect()),
                _ => {
                    let op = [Op::Less, Op::AtMost, Op::Equal, Op::NotEqual][pick(4)];
                    let (input, number) = (pick(3), pick(3) as i64);
                    let holds = cases.iter().map(|case| op.apply_checked(case[input], number, 0) == 1);
                    (graph.compare(op, inputs[input], Term::Known(number)), holds.collect())
                }
            });
        }
        let implied: Vec<_> = flags.iter().map(|(flag, holds)| (graph.implications(*flag), holds)).collect();
        let mut proofs = 0;
        for ((a, a_holds), (b, b_holds)) in implied.iter().flat_map(|a| implied.iter().map(move |b| (a, b))) {
            if a.contradict(b) {
                proofs += 1;
                assert!(!a_holds.iter().zip(*b_holds).any(|(a, b)| a & b));
            }
        }
        assert!(proofs > 1000, "{proofs}");
    }
}
