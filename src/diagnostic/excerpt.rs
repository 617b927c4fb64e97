//! The source lines that a diagnostic shows, copied with control characters made visible and huge lines elided.

use std::collections::BTreeSet;
use std::ops::Range;

use miette::{MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::words::{show_controls, visible_char};
use super::{Source, Span};

/// How many bytes of a very long line are shown at its start, and on each side of an underline.
const CONTEXT_BYTES: usize = 120;

/// The lines around some spans of one file. miette reads it in place of the file.
#[derive(Debug)]
pub struct Excerpt {
    name: String,
    text: String,
    lines: Vec<ExcerptLine>,
}

#[derive(Debug)]
struct ExcerptLine {
    /// Its number in the file, from 1.
    number: usize,
    /// Its offset in the excerpt's text.
    start: usize,
}

/// The bytes to underline for one span, which move as the text is copied.
struct Underline {
    in_source: Range<usize>,
    in_excerpt: Range<usize>,
}

impl Underline {
    /// Covers at most the start of the span's first line.
    fn new(span: &Span) -> Self {
        let line = span.text().lines().next().unwrap_or_default().trim_end();
        let length: usize = line.chars().take(CONTEXT_BYTES).map(char::len_utf8).sum();
        Self { in_source: span.start..span.start + length, in_excerpt: 0..0 }
    }

    /// Moves each end along with the copy, until the copy has passed it.
    fn track(&mut self, source_offset: usize, excerpt_offset: usize) {
        if source_offset <= self.in_source.start {
            self.in_excerpt.start = excerpt_offset;
        }
        if source_offset <= self.in_source.end {
            self.in_excerpt.end = excerpt_offset;
        }
    }
}

impl Excerpt {
    /// Copies each span's first line and its two neighbours. Also returns the range to underline for each span.
    pub fn new(source: &Source, spans: &[&Span]) -> (Self, Vec<Range<usize>>) {
        let mut underlines: Vec<Underline> = spans.iter().map(|span| Underline::new(span)).collect();
        let numbers: BTreeSet<usize> =
            spans.iter().flat_map(|span| span.line() - 1..=span.line() + 1).collect();
        let mut excerpt = Self { name: show_controls(source.name()), text: String::new(), lines: Vec::new() };
        for number in numbers {
            let Some(line) = source.line(number) else { continue };
            // The empty line after the last line break is shown only if something points at it.
            if line.start == source.text().len()
                && !underlines.iter().any(|underline| underline.in_source.start == line.start)
            {
                continue;
            }
            excerpt.lines.push(ExcerptLine { number, start: excerpt.text.len() });
            excerpt.copy_line(source.text(), line, &mut underlines);
        }
        (excerpt, underlines.into_iter().map(|underline| underline.in_excerpt).collect())
    }

    /// Appends a line, with "…" for each stretch that is far from both its start and every underline.
    fn copy_line(&mut self, text: &str, line: Range<usize>, underlines: &mut [Underline]) {
        let mut offset = line.start;
        loop {
            for underline in &mut *underlines {
                underline.track(offset, self.text.len());
            }
            let Some(c) = text[offset..line.end].chars().next() else { break };
            let next_shown = underlines
                .iter()
                .filter(|underline| offset <= underline.in_source.end + CONTEXT_BYTES)
                .map(|underline| underline.in_source.start.saturating_sub(CONTEXT_BYTES))
                .min()
                .unwrap_or(line.end);
            if offset < line.start + CONTEXT_BYTES || offset >= next_shown {
                self.text.push(if c == '\t' { c } else { visible_char(c) });
                offset += c.len_utf8();
            } else {
                self.text.push('…');
                offset = (next_shown..line.end).find(|at| text.is_char_boundary(*at)).unwrap_or(line.end);
            }
        }
        self.text.push('\n');
    }

    /// The index in `lines` of the line that holds an offset.
    fn line_index(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.start <= offset).saturating_sub(1)
    }
}

impl SourceCode for Excerpt {
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        lines_before: usize,
        lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let first = self.line_index(span.offset()).saturating_sub(lines_before);
        let past_last = (self.line_index(span.offset() + span.len()) + lines_after + 1).min(self.lines.len());
        let first_line = self.lines.get(first).ok_or(MietteError::OutOfBounds)?;
        // With no lines before it, miette is asking for the span's own line and column.
        let start = if lines_before == 0 { span.offset() } else { first_line.start };
        let end = self.lines.get(past_last).map_or(self.text.len(), |line| line.start);
        let column = self.text[first_line.start..start].chars().count();
        Ok(Box::new(MietteSpanContents::new_named(
            self.name.clone(),
            &self.text.as_bytes()[start..end],
            (start..end).into(),
            first_line.number - 1,
            column,
            past_last - first,
        )))
    }
}
