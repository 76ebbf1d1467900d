//! Taking a draft through the gates, into a MEM.md or into the queue of proposals.

use anyhow::Result;

use super::draft::Draft;
use super::duplicates::{self, Comparison, Duplicate};
use super::file::Memory;
use super::proposal::{self, ProposalQueue, Proposed, ProposedEntry};
use super::{gates, write};
use crate::change::plan::Plan;
use crate::project::snapshot::Snapshot;
use crate::project::tree::Tree;

/// What to do with a draft that repeats something.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OnDuplicate {
    Refuse,
    Admit,
}

/// What became of a well-formed draft.
pub(crate) enum Admission {
    /// With the id of the new entry or proposal.
    Admitted(String),
    Refused(Duplicate),
}

impl OnDuplicate {
    /// As `--force` asks.
    pub(crate) fn from_force(force: bool) -> Self {
        if force { Self::Admit } else { Self::Refuse }
    }
}

/// Plans adding the draft to the memory.
pub(crate) fn add(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    memory: &Memory<'_>,
    draft: &Draft,
    on_duplicate: OnDuplicate,
) -> Result<Admission> {
    gates::check_form(snapshot.tree, memory, draft)?;

    if on_duplicate == OnDuplicate::Refuse
        && let Some(duplicate) = duplicates::in_memory(memory, draft)
    {
        return Ok(refuse(duplicate));
    }

    write::append(snapshot, plan, memory, draft).map(Admission::Admitted)
}

/// Like [`add`], but the draft takes the fields that it lacks from the entry that it supersedes.
pub(crate) fn add_inheriting(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    memory: &Memory<'_>,
    draft: &Draft,
    on_duplicate: OnDuplicate,
) -> Result<Admission> {
    let draft = match &draft.supersedes {
        Some(old) => &draft.inheriting_from(memory.find(old)?),
        None => draft,
    };

    add(snapshot, plan, memory, draft, on_duplicate)
}

/// Plans queueing the draft for review. It must not repeat a waiting proposal either.
pub(crate) fn propose(
    snapshot: &Snapshot<'_>,
    plan: &mut Plan<'_>,
    memory: &Memory<'_>,
    draft: &Draft,
    on_duplicate: OnDuplicate,
) -> Result<Admission> {
    gates::check_form(snapshot.tree, memory, draft)?;

    let persona = &memory.persona.name;
    if on_duplicate == OnDuplicate::Refuse
        && let Some(duplicate) = duplicates::in_memory(memory, draft)
            .or_else(|| duplicate_in_queue(snapshot.tree, persona, draft))
    {
        return Ok(refuse(duplicate));
    }

    let proposed = Proposed::Entry(ProposedEntry {
        persona: persona.clone(),
        forced: on_duplicate == OnDuplicate::Admit,
        draft: draft.clone(),
    });
    proposal::enqueue(plan, proposed, snapshot.environment.now).map(Admission::Admitted)
}

fn duplicate_in_queue(tree: &dyn Tree, persona: &str, draft: &Draft) -> Option<Duplicate> {
    let mut comparison = Comparison::new(&draft.content);

    for proposal in ProposalQueue::load(tree).proposals {
        if let Some(waiting) = proposal.draft_for(persona)
            && comparison.repeats(&waiting.content)
        {
            return Some(Duplicate::new(proposal.id.clone(), &waiting.content));
        }
    }
    None
}

fn refuse(duplicate: Duplicate) -> Admission {
    log::debug!("the draft is refused, since it repeats {}", duplicate.id);
    Admission::Refused(duplicate)
}
