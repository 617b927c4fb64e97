//! Statements kept as subjects and predicates, so that they can be joined without repeating a subject.

use super::phrase::{Noun, Phrase, phrase};
use super::verb::{Agreement, Polarity};

/// One or more statements, joined by "and" or by "or".
pub struct Predication {
    parts: Vec<Proposition>,
    conjunction: &'static str,
}

struct Proposition {
    /// Empty if the predicate is a whole sentence.
    subject: Phrase,
    predicate: Phrase,
}

impl Predication {
    pub fn new(subject: impl Into<Phrase>, predicate: impl Into<Phrase>) -> Self {
        let only = Proposition { subject: subject.into(), predicate: predicate.into() };
        Self { parts: vec![only], conjunction: "and" }
    }

    /// A statement that has no subject to share.
    pub fn whole(words: impl Into<Phrase>) -> Self {
        Self::new("", words)
    }

    /// A statement whose verb is inflected to agree with its subject.
    pub fn with_verb(subject: Noun, verb: &str, polarity: Polarity, rest: impl Into<Phrase>) -> Self {
        let verb = Agreement { plural: subject.plural, polarity }.inflect(verb);
        Self::new(subject.closed(), phrase![verb, rest.into()])
    }

    /// Joins statements. Any that has the other conjunction inside it goes in brackets.
    pub fn join(mut statements: Vec<Self>, conjunction: &'static str) -> Self {
        if statements.len() == 1 {
            return statements.remove(0);
        }
        let mut parts = Vec::new();
        for statement in statements {
            if statement.conjunction == conjunction || statement.parts.len() == 1 {
                parts.extend(statement.parts);
            } else {
                parts.push(statement.bracketed());
            }
        }
        Self { parts, conjunction }
    }

    pub fn is_all_about(&self, subject: &Phrase) -> bool {
        self.parts.iter().all(|part| part.subject == *subject)
    }

    /// Adds words, such as " at present", to every predicate.
    pub fn qualified(mut self, words: &str) -> Self {
        for part in &mut self.parts {
            part.predicate.append(words.into());
        }
        self
    }

    pub fn words(self) -> Phrase {
        self.render(with_space)
    }

    /// The predicates alone, to follow a subject that the caller writes.
    pub fn predicates(self) -> Phrase {
        self.render(|_| Phrase::default())
    }

    /// A relative clause about `antecedent`, with a space before it: " that is fleeing", or " whose size is 5".
    pub fn relative(mut self, antecedent: &Phrase) -> Phrase {
        let space = if self.parts.is_empty() { "" } else { " " };
        for part in &mut self.parts {
            part.front_object(antecedent);
        }
        let possessive = phrase![antecedent, "’s "];
        let clause = self.render(|subject| {
            if subject == antecedent {
                "that ".into()
            } else if let Some(owned) = subject.strip_prefix(&possessive) {
                phrase!["whose ", owned, " "]
            } else {
                phrase!["for which ", with_space(subject)]
            }
        });
        phrase![space, clause]
    }

    fn bracketed(self) -> Proposition {
        let subject = self.parts[0].subject.clone();
        if !self.is_all_about(&subject) {
            return Proposition { subject: Phrase::default(), predicate: self.words().bracketed() };
        }
        let lead = if self.conjunction == "or" { "either " } else { "both " };
        let predicates = Phrase::listed(self.parts.into_iter().map(|part| part.predicate), self.conjunction);
        Proposition { subject, predicate: phrase![lead, predicates].bracketed() }
    }

    /// Writes each subject once for all the predicates that it has in a row, in the words that `introduce` gives.
    fn render(self, introduce: impl Fn(&Phrase) -> Phrase) -> Phrase {
        let render_run = |run: &[Proposition]| {
            let predicates = run.iter().map(|part| part.predicate.clone());
            phrase![introduce(&run[0].subject), Phrase::listed(predicates, self.conjunction)]
        };
        let runs = self.parts.chunk_by(|a, b| a.subject == b.subject && !a.subject.is_empty());
        let runs: Vec<Phrase> = runs.map(render_run).collect();
        let is_short_pair = runs.len() == 2
            && self.parts.len() == 2
            && runs[0].text().len() < 40
            && !self.parts[0].subject.is_empty();
        let comma = if is_short_pair { "" } else { "," };
        Phrase::join(runs, &format!("{comma} {} ", self.conjunction))
    }
}

impl Proposition {
    /// If the antecedent comes only at the very end, makes it the subject. A relative clause then reads "that it
    /// fears", and not "for which it fears that foe".
    fn front_object(&mut self, antecedent: &Phrase) {
        let runs = self.subject.runs().iter().chain(self.predicate.runs());
        let mentions = runs.filter(|run| antecedent.runs().contains(run)).count();
        if mentions == 1
            && !self.subject.is_empty()
            && let Some(verb) = self.predicate.strip_suffix(antecedent)
        {
            self.predicate = phrase![&self.subject, " ", verb].trim_end();
            self.subject = antecedent.clone();
        }
    }
}

fn with_space(subject: &Phrase) -> Phrase {
    phrase![subject, if subject.is_empty() { "" } else { " " }]
}
