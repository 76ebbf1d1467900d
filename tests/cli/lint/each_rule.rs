//! One test for each rule. Generated; renew it with `SNAPSHOTS=overwrite cargo test`.

use super::fixture::check_rule;

#[test]
fn quest_no_boot() {
    check_rule("quest-no-boot");
}

#[test]
fn boot_step_missing() {
    check_rule("boot-step-missing");
}

#[test]
fn boot_step_order() {
    check_rule("boot-step-order");
}

#[test]
fn boot_preload() {
    check_rule("boot-preload");
}

#[test]
fn boot_over_budget() {
    check_rule("boot-over-budget");
}

#[test]
fn boot_encoding() {
    check_rule("boot-encoding");
}

#[test]
fn file_missing() {
    check_rule("file-missing");
}

#[test]
fn file_unreadable() {
    check_rule("file-unreadable");
}

#[test]
fn file_unreachable() {
    check_rule("file-unreachable");
}

#[test]
fn rules_no_traversal_ban() {
    check_rule("rules-no-traversal-ban");
}

#[test]
fn traversal_instruction() {
    check_rule("traversal-instruction");
}

#[test]
fn index_stale() {
    check_rule("index-stale");
}

#[test]
fn index_damaged() {
    check_rule("index-damaged");
}

#[test]
fn link_broken() {
    check_rule("link-broken");
}

#[test]
fn reference_stale() {
    check_rule("reference-stale");
}

#[test]
fn merge_conflict() {
    check_rule("merge-conflict");
}

#[test]
fn hidden_text() {
    check_rule("hidden-text");
}

#[test]
fn frontmatter_placeholder() {
    check_rule("frontmatter-placeholder");
}

#[test]
fn flow_missing_skill() {
    check_rule("flow-missing-skill");
}

#[test]
fn config_invalid() {
    check_rule("config-invalid");
}

#[test]
fn config_unknown_key() {
    check_rule("config-unknown-key");
}

#[test]
fn policy_invalid() {
    check_rule("policy-invalid");
}

#[test]
fn rule_invalid() {
    check_rule("rule-invalid");
}

#[test]
fn rule_matches_nothing() {
    check_rule("rule-matches-nothing");
}

#[test]
fn memory_duplicate_id() {
    check_rule("memory-duplicate-id");
}

#[test]
fn memory_missing_field() {
    check_rule("memory-missing-field");
}

#[test]
fn memory_bad_date() {
    check_rule("memory-bad-date");
}

#[test]
fn memory_supersedes_nothing() {
    check_rule("memory-supersedes-nothing");
}

#[test]
fn skill_too_large() {
    check_rule("skill-too-large");
}

#[test]
fn skill_no_frontmatter() {
    check_rule("skill-no-frontmatter");
}

#[test]
fn skill_unterminated_frontmatter() {
    check_rule("skill-unterminated-frontmatter");
}

#[test]
fn skill_parse_error() {
    check_rule("skill-parse-error");
}

#[test]
fn skill_too_deep() {
    check_rule("skill-too-deep");
}

#[test]
fn skill_missing_name() {
    check_rule("skill-missing-name");
}

#[test]
fn skill_invalid_name() {
    check_rule("skill-invalid-name");
}

#[test]
fn skill_missing_description() {
    check_rule("skill-missing-description");
}

#[test]
fn skill_name_conflict() {
    check_rule("skill-name-conflict");
}

#[test]
fn skill_name_style() {
    check_rule("skill-name-style");
}

#[test]
fn skill_name_mismatch() {
    check_rule("skill-name-mismatch");
}

#[test]
fn skill_name_too_long() {
    check_rule("skill-name-too-long");
}

#[test]
fn skill_description_too_long() {
    check_rule("skill-description-too-long");
}

#[test]
fn skill_unquoted_value() {
    check_rule("skill-unquoted-value");
}

#[test]
fn skill_key_form() {
    check_rule("skill-key-form");
}

#[test]
fn skill_key_typo() {
    check_rule("skill-key-typo");
}

#[test]
fn skill_unknown_key() {
    check_rule("skill-unknown-key");
}

#[test]
fn skill_bom() {
    check_rule("skill-bom");
}

#[test]
fn skill_encoding() {
    check_rule("skill-encoding");
}

#[test]
fn skill_file_name() {
    check_rule("skill-file-name");
}

#[test]
fn skill_leading_blank() {
    check_rule("skill-leading-blank");
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn skill_link_repeated() {
    check_rule("skill-link-repeated");
}

#[test]
fn skill_spec() {
    check_rule("skill-spec");
}
