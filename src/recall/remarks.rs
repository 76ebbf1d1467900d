//! Leaving out the clauses that ask for nothing: "the tests passed" is no call for testing.

use super::table;
use crate::text::terms;

const SIGNS: &str = include_str!("../../templates/recall/remark-signs.txt");
const CLAUSE_ENDS: [char; 11] = [',', '.', ';', '!', '?', '\n', '，', '。', '；', '！', '？'];
/// In bytes. In a longer task a remark does no harm.
const LONGEST_TASK: usize = 200;
/// In bytes. A longer clause may well hold a request too.
const LONGEST_REMARK: usize = 40;

/// A task, taken apart.
pub(super) struct Clauses {
    pub request: String,
    pub remarks: Vec<String>,
}

pub(super) fn separate(task: &str) -> Clauses {
    let mut request = String::new();
    let mut remarks = Vec::new();

    for clause in task.split_inclusive(CLAUSE_ENDS) {
        if task.len() <= LONGEST_TASK && is_remark(clause) {
            remarks.push(clause.trim_end_matches(CLAUSE_ENDS).trim().to_owned());
        } else {
            request += clause;
        }
    }

    Clauses { request, remarks }
}

/// "都过了吗？" is a question, and so a request.
fn is_remark(clause: &str) -> bool {
    let lower = clause.trim().to_lowercase();

    lower.len() <= LONGEST_REMARK
        && !lower.ends_with(['?', '？', '吗'])
        && table::lines(SIGNS).any(|(_, sign)| terms::has_phrase(&lower, sign))
}
