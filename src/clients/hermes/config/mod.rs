//! Our hooks in the user's `config.yaml`, edited in place so that the rest stays as typed.
//!
//! Hermes saves this file from parsed values, without comments and in block style. So an entry is
//! known by its command, however it is laid out.

mod add;
mod entries;
mod remove;

pub(super) use self::add::add_hooks;
pub(super) use self::entries::{WiredHook, missing_events, wired_hooks};
pub(super) use self::remove::remove_hooks;

#[cfg(test)]
mod tests {
    use serde_json::Value;

    use super::*;

    const FORMS: &[&str] = &[
        "",
        "# only a comment",
        "---\n",
        "{}\n",
        "model: m",
        "model: m\r\n",
        "  model: m\n",
        "---\nmodel: m\n...\n",
        "prompt: |\n  no final newline",
        "hooks:",
        "hooks:\nmodel: m\n",
        "hooks:  # none yet\n# pre_tool_call: []\nmodel: m\n",
        "model: m\r\nhooks: {}\r\nhooks_auto_accept: false\r\n",
        "hooks: { }  # none",
        "hooks: null\n",
        "hooks: ~\n",
        "hooks: []\n",
        "hooks: ''\n",
        "\"hooks\" : {}\n",
        "hooks:\n  {}\n",
        "hooks:\n  pre_tool_call:\n  pre_llm_call: []\n  subagent_start: null\n",
        "hooks:  # mine\n    # why\n    pre_tool_call:\n    # first\n    - command: mine\n",
        "hooks:\n  pre_tool_call:\n    -\n      command: >\n        mine\n",
        "hooks:\n  output_spill: {max_chars: 20000}\n  pre_tool_call: [{command: mine}]\n",
        "hooks:\n  pre_tool_call: [command: mine]\n",
        "hooks: { pre_tool_call: [ {command: 'mine, too'} ], }\n",
        "hooks:\n  pre_tool_call: &id001\n  - command: mine\n  post_tool_call: *id001\n",
        "{\n  \"名\": \"m\",\n  \"hooks\": {\"pre_tool_call\": [{\"command\": \"mine\"}]}\n}\n",
        "mcp:\n  hooks: {}\nnote: |\n  hooks:\n  # harness\n",
    ];

    fn parsed(config: &str) -> Value {
        serde_yaml::from_str(config).unwrap_or_else(|error| panic!("{config}: {error}"))
    }

    fn connected(config: &str) -> String {
        add_hooks(config).unwrap_or_else(|error| panic!("{config:?}: {error:#}"))
    }

    #[test]
    fn another_parser_finds_each_hook_once_in_every_form() {
        for config in FORMS {
            let settings = parsed(&connected(&connected(config)));

            for event in entries::WIRED_EVENTS {
                let entries = settings["hooks"][event].to_string();
                assert_eq!(entries.matches(entries::COMMAND).count(), 1, "{config:?}");
            }
        }
    }

    #[test]
    fn removing_our_hooks_restores_the_very_text() {
        for config in FORMS {
            assert_eq!(remove_hooks(&connected(config)).unwrap(), *config);
        }
    }

    #[test]
    fn nothing_of_ours_is_left_after_the_file_was_saved_from_parsed_values() {
        for config in FORMS {
            let saved = serde_yaml::to_string(&parsed(&connected(config))).unwrap();

            let left = remove_hooks(&saved).unwrap();

            let settings = parsed(&left);
            assert!(settings["hooks"].get("pre_llm_call").is_none(), "{left}");
            assert!(
                !left.contains("harness hook") && !left.contains("timeout"),
                "{left}"
            );
            assert_eq!(left.contains("mine"), config.contains("mine"), "{left}");
        }
    }

    #[test]
    fn a_key_of_ours_stays_if_the_user_has_put_a_hook_under_it() {
        for config in ["", "hooks: {}\n"] {
            let edited = connected(config) + "    - command: mine\n";

            let left = remove_hooks(&edited).unwrap();

            assert_eq!(left, "hooks:\n  subagent_start:\n    - command: mine\n");
        }
    }

    #[test]
    fn the_users_comment_on_our_entry_stays() {
        let config = "hooks:\n  pre_llm_call:\n  - command: /opt/harness hook hermes # slow?\n";

        assert_eq!(remove_hooks(config).unwrap(), "  # slow?\n");
    }

    #[test]
    fn hooks_that_a_merged_key_brings_are_not_hidden_by_ours() {
        let config = "base: &base\n  hooks:\n    pre_tool_call: [{command: mine}]\n<<: *base\n";

        assert!(add_hooks(config).is_err());
    }
}
