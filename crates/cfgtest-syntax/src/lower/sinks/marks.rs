//! Finds the branch that each `// cfgtest: unreachable` speaks of.

use crate::Span;
use crate::directive::Directives;
use crate::lower::Source;
use crate::lower::builder::SlotId;

/// A branch: an arm, a block of an `if` or a loop, or the failure of a `?`.
pub struct Markable {
    pub slot: SlotId,
    pub span: Span,
    pub is_way_out: bool,
}

/// Claims the marks in `body` that speak of one of `branches`, and gives the slots of those.
pub fn place_marks(
    source: Source,
    body: Span,
    mut branches: Vec<Markable>,
    directives: &mut Directives,
) -> Vec<SlotId> {
    branches.sort_by_key(|branch| branch.span.start);
    let mut marked = Vec::new();
    for (mark, stands_alone) in directives.free_marks(body) {
        let (before, after) =
            branches.split_at(branches.partition_point(|branch| branch.span.start < mark.start));
        let around = || before.iter().rfind(|branch| branch.span.contains(mark));
        let branch = if stands_alone { below(source, mark, after) } else { beside(source, mark, before) };
        if let Some(branch) = branch.or_else(around) {
            directives.claim_all(mark);
            marked.push(branch.slot);
        }
    }
    marked
}

/// The branch that starts last on the line of a mark that follows code.
fn beside<'b>(source: Source, mark: Span, before: &'b [Markable]) -> Option<&'b Markable> {
    let on_line =
        before.iter().rev().take_while(|branch| source.line(branch.span.start) == source.line(mark.start));
    on_line.min_by_key(|branch| branch.is_way_out)
}

/// The arm that follows a mark or, unless the mark opens a block, the first branch on the next line of code.
fn below<'b>(source: Source, mark: Span, after: &'b [Markable]) -> Option<&'b Markable> {
    let next = source.tokens.within(mark).start;
    let start = source.tokens.span(next).start;
    let opens_block = source.tokens.text(next.wrapping_sub(1)) == "{";
    after.first().filter(|branch| {
        branch.span.start == start || !opens_block && source.line(branch.span.start) == source.line(start)
    })
}
