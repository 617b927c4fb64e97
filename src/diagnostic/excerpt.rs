//! The lines around some places, copied so that control characters show and huge lines are cut.

use std::collections::BTreeSet;
use std::ops::Range;

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::words::{visible, visible_char};
use super::{Source, Span};

/// How many bytes of a very long line are shown at its start, and on each side of a place.
const CONTEXT: usize = 120;

#[derive(Debug)]
pub struct Excerpt {
    name: String,
    text: String,
    /// Each line's number in the file, and where it starts in `text`.
    lines: Vec<(usize, usize)>,
}

impl Excerpt {
    /// Also gives what to underline in it for each span.
    pub fn of(source: &Source, spans: &[&Span]) -> (Self, Vec<Range<usize>>) {
        let places: Vec<Range<usize>> = spans.iter().map(|span| underlined(span)).collect();
        let numbers: BTreeSet<usize> =
            spans.iter().flat_map(|span| span.line() - 1..=span.line() + 1).collect();
        let mut excerpt = Self { name: visible(source.name()), text: String::new(), lines: Vec::new() };
        let mut moved = vec![0..0; places.len()];
        for (number, line) in numbers.into_iter().filter_map(|number| Some((number, source.line(number)?))) {
            let is_needed = |place: &Range<usize>| place.start == line.start;
            if line.start == source.text().len() && !places.iter().any(is_needed) {
                continue;
            }
            excerpt.lines.push((number, excerpt.text.len()));
            excerpt.copy(source.text(), line, &places, &mut moved);
        }
        (excerpt, moved)
    }

    fn copy(&mut self, text: &str, line: Range<usize>, places: &[Range<usize>], moved: &mut [Range<usize>]) {
        let mut at = line.start;
        loop {
            for (place, new) in places.iter().zip(&mut *moved) {
                new.start = if at <= place.start { self.text.len() } else { new.start };
                new.end = if at <= place.end { self.text.len() } else { new.end };
            }
            let Some(c) = text[at..line.end].chars().next() else { return self.text.push('\n') };
            let ahead = places.iter().filter(|place| at <= place.end + CONTEXT);
            let next = ahead.map(|place| place.start.saturating_sub(CONTEXT)).min().unwrap_or(line.end);
            if at < line.start + CONTEXT || at >= next {
                self.text.push(if c == '\t' { c } else { visible_char(c) });
                at += c.len_utf8();
            } else {
                self.text.push('…');
                at = (next..line.end).find(|at| text.is_char_boundary(*at)).unwrap_or(line.end);
            }
        }
    }
}

/// The start of a span's first line.
fn underlined(span: &Span) -> Range<usize> {
    let line = span.text().lines().next().unwrap_or_default().trim_end();
    span.start..span.start + line.chars().take(CONTEXT).map(char::len_utf8).sum::<usize>()
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        before: usize,
        after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let holding = |offset| self.lines.partition_point(|(_, start)| *start <= offset).saturating_sub(1);
        let first = holding(span.offset()).saturating_sub(before);
        let beyond = (holding(span.offset() + span.len()) + after + 1).min(self.lines.len());
        let &(number, line_start) = self.lines.get(first).ok_or(MietteError::OutOfBounds)?;
        // With no lines before it, miette is asking for the place's own line and column.
        let start = if before == 0 { span.offset() } else { line_start };
        let end = self.lines.get(beyond).map_or(self.text.len(), |(_, start)| *start);
        let column = self.text[line_start..start].chars().count();
        let (name, bytes) = (self.name.clone(), &self.text.as_bytes()[start..end]);
        Ok(Box::new(MietteSpanContents::new_named(
            name,
            bytes,
            (start..end).into(),
            number - 1,
            column,
            beyond - first,
        )))
    }
}
