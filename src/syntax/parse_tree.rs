//! A parse tree, as pest gives it or as `build.rs` has stored it for a shipped file.
//!
//! A stored tree is a list of pairs. Each is four numbers in LEB128, and then the list of its children. The numbers
//! are its rule's index in `Rule::all_rules`, its start from that of its parent, its length, and the bytes in that list.

use std::ops::Range;

use super::grammar::Rule;

struct Node {
    rule: Rule,
    start: u32,
    end: u32,
    /// How many of the nodes that follow it are inside it.
    descendants: u32,
}

/// The pairs of a text, with each before its children.
pub struct ParseTree<'i> {
    text: &'i str,
    nodes: Vec<Node>,
}

/// A rule, and the text that it matched.
#[derive(Clone)]
pub struct Pair<'i> {
    node: &'i Node,
    children: Pairs<'i>,
}

/// The children of one pair.
#[derive(Clone)]
pub struct Pairs<'i> {
    text: &'i str,
    nodes: &'i [Node],
}

impl<'i> ParseTree<'i> {
    pub fn from_pest(text: &'i str, pairs: pest::iterators::Pairs<'_, Rule>) -> Self {
        let mut tree = Self { text, nodes: Vec::new() };
        tree.add_parsed(pairs);
        tree
    }

    /// Reads the tree that was stored for `text`, without the pairs of the rule `skipped`.
    pub fn from_stored(text: &'i str, bytes: &[u8], skipped: Option<Rule>) -> Self {
        let mut tree = Self { text, nodes: Vec::with_capacity(bytes.len() / 4) };
        tree.add_stored(bytes, 0, skipped);
        tree
    }

    /// The pair of the rule with which the text was parsed.
    pub fn root(&self) -> Option<Pair<'_>> {
        Pairs { text: self.text, nodes: &self.nodes }.next()
    }

    fn add(&mut self, rule: Rule, range: Range<usize>, add_children: impl FnOnce(&mut Self)) {
        let index = self.nodes.len();
        self.nodes.push(Node { rule, start: range.start as u32, end: range.end as u32, descendants: 0 });
        add_children(self);
        self.nodes[index].descendants = (self.nodes.len() - index - 1) as u32;
    }

    fn add_parsed(&mut self, pairs: pest::iterators::Pairs<'_, Rule>) {
        for pair in pairs {
            let span = pair.as_span();
            self.add(pair.as_rule(), span.start()..span.end(), |tree| tree.add_parsed(pair.into_inner()));
        }
    }

    fn add_stored(&mut self, mut bytes: &[u8], parent_start: usize, skipped: Option<Rule>) {
        while !bytes.is_empty() {
            let rule = Rule::all_rules()[read_number(&mut bytes)];
            let start = parent_start + read_number(&mut bytes);
            let end = start + read_number(&mut bytes);
            let size = read_number(&mut bytes);
            let children;
            (children, bytes) = bytes.split_at(size);
            if Some(rule) != skipped {
                self.add(rule, start..end, |tree| tree.add_stored(children, start, skipped));
            }
        }
    }
}

fn read_number(bytes: &mut &[u8]) -> usize {
    let (mut number, mut shift) = (0, 0);
    while let Some(byte) = bytes.split_off_first() {
        number |= usize::from(byte & 0x7f) << shift;
        shift += 7;
        if byte & 0x80 == 0 {
            break;
        }
    }
    number
}

impl<'i> Pair<'i> {
    pub fn as_rule(&self) -> Rule {
        self.node.rule
    }

    pub fn range(&self) -> Range<usize> {
        self.node.start as usize..self.node.end as usize
    }

    pub fn as_str(&self) -> &'i str {
        &self.children.text[self.range()]
    }

    pub fn into_inner(self) -> Pairs<'i> {
        self.children
    }
}

impl<'i> Iterator for Pairs<'i> {
    type Item = Pair<'i>;

    fn next(&mut self) -> Option<Pair<'i>> {
        let (node, rest) = self.nodes.split_first()?;
        let inside;
        (inside, self.nodes) = rest.split_at(node.descendants as usize);
        Some(Pair { node, children: Self { text: self.text, nodes: inside } })
    }
}

impl DoubleEndedIterator for Pairs<'_> {
    fn next_back(&mut self) -> Option<Self::Item> {
        let last = self.clone().reduce(|_, later| later)?;
        self.nodes = &self.nodes[..self.nodes.len() - 1 - last.children.nodes.len()];
        Some(last)
    }
}
