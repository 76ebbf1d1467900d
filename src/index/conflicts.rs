//! Merge conflicts that reach across the edge of a region.
//!
//! Git joins conflicts that lie close together, and may show a page that both branches added as
//! one. Our markers then stand on both sides of it.

use crate::change::plan::Plan;
use crate::text::conflicts::{self, Conflict};
use crate::text::lines::{self, Line};
use crate::text::region::MarkerDamage;

/// `text` with each conflict cut at our markers. What is then inside the region is generated again,
/// and what is outside is for the user to settle.
pub(crate) fn untangle(text: &str) -> Result<String, MarkerDamage> {
    let mut untangled = String::with_capacity(text.len());
    let mut copied = 0;

    for conflict in conflicts::find(text) {
        let edges = edges_in(&conflict.ours);
        if edges != edges_in(&conflict.theirs) {
            return Err(one_sided(text, conflict.opening));
        }

        if !edges.is_empty() {
            untangled += &text[copied..conflict.span().start];
            let pieces = cut_at_edges(&conflict);
            untangled.extend(pieces.iter().map(|line| &text[line.start..line.end]));
            copied = conflict.span().end;
        }
    }

    Ok(untangled + &text[copied..])
}

/// Names the conflicts that are left in `text`, whose region is generated already.
pub(super) fn note_unsettled(plan: &mut Plan<'_>, path: &str, text: &str) {
    for conflict in conflicts::find(text) {
        let (line, _) = lines::line_at(text, conflict.opening.start);
        plan.note(format!(
            "{path}:{line}: this merge conflict is in your own text; \
             keep the right lines and delete its markers"
        ));
    }
}

/// The lines that take the place of `conflict`. Both of its sides have the same edges.
fn cut_at_edges<'t>(conflict: &Conflict<'t>) -> Vec<Line<'t>> {
    let mut edges = conflict.ours.iter().copied().filter(is_edge);
    let mut cut = Vec::new();

    for (ours, theirs) in conflict
        .ours
        .split(is_edge)
        .zip(conflict.theirs.split(is_edge))
    {
        if written(ours) == written(theirs) {
            cut.extend(ours);
        } else {
            cut.push(conflict.opening);
            cut.extend(ours);
            cut.push(conflict.divider);
            cut.extend(theirs);
            cut.push(conflict.closing);
        }
        cut.extend(edges.next());
    }
    cut
}

fn is_edge(line: &Line<'_>) -> bool {
    line.text.trim_start().starts_with("<!-- harness:")
}

fn edges_in<'t>(side: &[Line<'t>]) -> Vec<&'t str> {
    let edges = side.iter().filter(|line| is_edge(line));
    edges.map(|line| line.text.trim()).collect()
}

fn written<'t>(side: &[Line<'t>]) -> Vec<&'t str> {
    let filled = side.iter().filter(|line| !line.is_blank());
    filled.map(|line| line.text).collect()
}

fn one_sided(text: &str, opening: Line<'_>) -> MarkerDamage {
    let (line, _) = lines::line_at(text, opening.start);

    MarkerDamage {
        span: opening.span(),
        line,
        message: "the sides of this merge conflict differ in our markers; \
                  keep one pair of them, delete git's markers, and run `harness sync`"
            .into(),
    }
}
