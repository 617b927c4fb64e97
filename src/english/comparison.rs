//! Comparisons as statements.

use super::scope::{Environment, Noun, Reading};
use super::statement::Predication;
use super::{Phrase, phrase, title};
use crate::check::Type;
use crate::syntax::ast::{Expr, ExprKind, Operator};

impl<'a> Environment<'a> {
    /// An owner and what it has several of, as "the unit" has "models left".
    pub fn possession(&self, expr: &'a Expr) -> Option<(Noun, Phrase)> {
        let reading = self.reading(expr)?;
        let title = self.english.inside(&reading.definition.title());
        let is_plain = title::is_plural(&title) && !title::is_determined(&title) && !title.contains(',');
        let owner = reading
            .owner
            .filter(|_| is_plain && (self.cast.is_some() || self.english.constant(reading.id).is_none()))?;
        Some((self.noun(owner), self.with_arguments(&title, &reading)))
    }

    pub fn comparison(
        &self,
        left: &'a Expr,
        operator: Operator,
        right: &'a Expr,
        denied: bool,
    ) -> Predication {
        use Operator::{AtLeast, AtMost, In, Is, IsNot, Less, More, NotIn};
        let (operator, denied) = match (operator, denied) {
            (IsNot, _) => (Is, !denied),
            (NotIn, _) => (In, !denied),
            (Less, true) => (AtLeast, false),
            (AtLeast, true) => (Less, false),
            (More, true) => (AtMost, false),
            (AtMost, true) => (More, false),
            same => same,
        };
        if self.type_of(left) == Type::FLAG && operator == Is {
            return match self.plain(right).kind {
                ExprKind::Flag(flag) => self.statement(left, flag == denied),
                _ => Predication::of(
                    "",
                    phrase![self.says(left, false), " exactly when ", self.says(right, denied)],
                ),
            };
        }
        let (program, object) = (self.english.program, self.noun(right).closed());
        let right = self.plain(right);
        if let Some(Reading { owner: Some(owner), arguments: [other], .. }) =
            self.reading(left).filter(|it| it.id == program.core.engages)
            && operator == Is
            && program.vocabulary.options.contains(&right.to_string())
        {
            let is_none = object.text() == "none";
            let arc = (!is_none).then(|| phrase!["the ", &object, " of "]);
            return Predication::verb(
                self.noun(owner),
                "attacks",
                denied != is_none,
                phrase![" ", arc, self.noun(other).closed()],
            );
        }
        if let Some((owner, title)) = self
            .possession(left)
            .filter(|_| object.text().parse::<u32>().is_ok_and(|it| it != 1) && operator != In)
        {
            let how_many = match (operator, object.text() == "0") {
                (More, true) => "any".into(),
                (Is | AtMost, true) if !denied => "no".into(),
                (Is, _) => object,
                (More, _) => phrase!["more than ", object],
                (Less, _) => phrase!["fewer than ", object],
                (AtMost, _) => phrase!["at most ", object],
                _ => phrase!["at least ", object],
            };
            return Predication::verb(owner, "has", denied, phrase![" ", how_many, " ", title]);
        }
        if let Some((owner, bonus)) = self.points(self.plain(left)).filter(|_| operator == Is) {
            return Predication::verb(owner, "scores", denied, phrase![" ", object, " for ", bonus]);
        }
        let rest = match (operator, &right.kind) {
            (In, ExprKind::List(items)) => {
                phrase![" ", Phrase::listed(items.iter().map(|item| self.noun(item).closed()), "or")]
            }
            (In, ExprKind::Call { name, .. }) if name.text == "best" => phrase![" ", object],
            (In, _) => phrase![" among ", object],
            (More, _) => phrase![" more than ", object],
            (Less, _) => phrase![" less than ", object],
            (AtMost, _) => phrase![" at most ", object],
            (AtLeast, _) => phrase![" at least ", object],
            _ => phrase![" ", object],
        };
        Predication::verb(self.noun(left), "is", denied, rest)
    }
}
