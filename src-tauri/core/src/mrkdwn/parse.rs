//! Reads markup in one pass, with no recursion.

use super::escape::unescape;
use super::tag::Tag;
use super::{Names, Node, emoji, write_plain};

const FENCE: &str = "```";

/// Nodes nest at most four deep: a quote, and each kind of emphasis once.
pub fn parse(text: &str, names: &Names) -> Vec<Node> {
    let mut nodes = Vec::new();
    let mut quotes_the_rest = false;
    let mut rest = Some(text);
    let mut is_first = true;
    while let Some(mut line) = rest {
        let mut is_quoted = quotes_the_rest;
        if !quotes_the_rest {
            let all = ["&gt;&gt;&gt;", ">>>"].iter().find_map(|mark| line.strip_prefix(mark));
            let one = ["&gt;", ">"].iter().find_map(|mark| line.strip_prefix(mark));
            quotes_the_rest = all.is_some();
            if let Some(quoted) = all.or(one) {
                line = quoted.strip_prefix(' ').unwrap_or(quoted);
                is_quoted = true;
            }
        }
        let read;
        (read, rest) = Line::read(line, names);
        match nodes.last_mut() {
            Some(Node::Quote { children }) if is_quoted => add_line(children, read),
            _ if is_quoted => nodes.push(Node::Quote { children: read }),
            _ if is_first => nodes = read,
            _ => add_line(&mut nodes, read),
        }
        is_first = false;
    }
    nodes
}

fn add_line(nodes: &mut Vec<Node>, line: Vec<Node>) {
    let beside_block = [nodes.last(), line.first()].into_iter().flatten().any(Node::is_block);
    // An empty line after a block is kept, or two quotes would run together.
    if !beside_block || line.is_empty() {
        push(nodes, Node::Text { text: "\n".into() });
    }
    line.into_iter().for_each(|node| push(nodes, node));
}

fn push(nodes: &mut Vec<Node>, node: Node) {
    match (nodes.last_mut(), node) {
        (_, Node::Text { text }) if text.is_empty() => {}
        (Some(Node::Text { text: last }), Node::Text { text }) => last.push_str(&text),
        (_, node) => nodes.push(node),
    }
}

/// One line as it is read. Emphasis ends with its line; only a code block goes on past it.
#[derive(Default)]
struct Line {
    nodes: Vec<Node>,
    /// Emphasis that is not closed yet, outermost first, with what followed its mark.
    open: Vec<(char, Vec<Node>)>,
}

impl Line {
    /// The nodes of the first line of `text`, and the lines after it.
    fn read<'a>(text: &'a str, names: &Names) -> (Vec<Node>, Option<&'a str>) {
        let mut line = Self::default();
        let (mut at, mut taken) = (0, 0);
        let mut next_line = None;
        while let Some(&byte) = text.as_bytes().get(at) {
            if byte == b'\n' {
                next_line = Some(&text[at + 1..]);
                break;
            }
            if !b"`<:h*_~".contains(&byte) {
                at += 1;
                continue;
            }
            let (pending, rest) = (&text[taken..at], &text[at..]);
            let before = pending.chars().next_back();
            let found = match byte {
                b'`' => code(rest, names),
                b'<' => Tag::at(rest).and_then(|tag| Some((tag.node(names)?, tag.len))),
                b':' => emoji::at(rest, before),
                b'h' => bare_link(rest, before),
                _ => None,
            };
            if let Some((node, len)) = found {
                line.add_text(pending);
                line.add(node);
                at += len;
                taken = at;
            } else if b"*_~".contains(&byte) && line.mark(byte.into(), pending, &text[..at], rest) {
                at += 1;
                taken = at;
            } else {
                at += 1;
            }
        }
        line.add_text(text[taken..at].trim_end_matches('\r'));
        line.abandon(0);
        (line.nodes, next_line)
    }

    /// Opens or closes emphasis if the mark stands at the edge of a word, and says whether it did.
    fn mark(&mut self, mark: char, pending: &str, head: &str, rest: &str) -> bool {
        let (before, after) = (head.chars().next_back(), rest[1..].chars().next());
        let is_outside = |c: Option<char>| c.is_none_or(|c| !c.is_alphanumeric() && c != '\\');
        let is_inside = |c: Option<char>| c.is_some_and(|c| !c.is_whitespace());
        if before == Some(mark) || after == Some(mark) {
            return false;
        }
        match self.open.iter().position(|(open, _)| *open == mark) {
            Some(depth) if is_inside(before) && is_outside(after) => {
                self.add_text(pending);
                self.abandon(depth + 1);
                let children = self.open.pop().map(|(_, children)| children).unwrap_or_default();
                self.add(match mark {
                    '*' => Node::Bold { children },
                    '_' => Node::Italic { children },
                    _ => Node::Strike { children },
                });
            }
            depth if is_outside(before) && is_inside(after) => {
                self.add_text(pending);
                self.abandon(depth.unwrap_or(self.open.len()));
                self.open.push((mark, Vec::new()));
            }
            _ => return false,
        }
        true
    }

    /// Turns the open marks from `depth` on back into text.
    fn abandon(&mut self, depth: usize) {
        for (mark, children) in self.open.split_off(depth) {
            self.add(Node::Text { text: mark.into() });
            children.into_iter().for_each(|node| self.add(node));
        }
    }

    fn add_text(&mut self, text: &str) {
        self.add(Node::Text { text: unescape(text) });
    }

    fn add(&mut self, node: Node) {
        if node.is_block() {
            self.abandon(0);
        }
        push(self.open.last_mut().map_or(&mut self.nodes, |(_, children)| children), node);
    }
}

fn code(text: &str, names: &Names) -> Option<(Node, usize)> {
    if let Some(rest) = text.strip_prefix(FENCE) {
        return Some(match rest.find(FENCE).filter(|end| *end > 0) {
            Some(end) => {
                let text = literal(rest[..end].trim_matches(['\r', '\n']), names);
                (Node::CodeBlock { text }, end + 2 * FENCE.len())
            }
            None => (Node::Text { text: FENCE.into() }, FENCE.len()),
        });
    }
    let rest = &text[1..];
    let end = rest.find(['`', '\n']).filter(|&end| end > 0 && rest[end..].starts_with('`'))?;
    let opens_block = rest[end..].starts_with(FENCE);
    (!opens_block).then(|| (Node::Code { text: literal(&rest[..end], names) }, end + 2))
}

/// Code as it was typed: Slack makes links and mentions even there.
fn literal(code: &str, names: &Names) -> String {
    let mut out = String::with_capacity(code.len());
    let mut copied = 0;
    for (at, _) in code.match_indices('<') {
        if let Some(tag) = Tag::at(&code[at..])
            && let Some(node) = tag.node(names)
        {
            out.push_str(&unescape(&code[copied..at]));
            write_plain(&[node], &mut out);
            copied = at + tag.len;
        }
    }
    out + &unescape(&code[copied..])
}

/// Slack brackets every URL, but bots and some MCP servers hand them over bare.
fn bare_link(text: &str, before: Option<char>) -> Option<(Node, usize)> {
    let address = text.strip_prefix("https://").or_else(|| text.strip_prefix("http://"))?;
    if before.is_some_and(char::is_alphanumeric) || !address.starts_with(char::is_alphanumeric) {
        return None;
    }
    let end = text.char_indices().find(|&(at, c)| {
        c.is_whitespace()
            || "<>`\"".contains(c)
            || text[at..].starts_with("&gt;")
            || text[at..].starts_with("&lt;")
    });
    let word = &text[..end.map_or(text.len(), |(at, _)| at)];
    let keeps_bracket = word.contains('(');
    let word = word.trim_end_matches(|c| ".,;:!?'*_~]".contains(c) || (c == ')' && !keeps_bracket));
    let url = unescape(word);
    Some((Node::Link { label: url.clone(), url }, word.len()))
}
