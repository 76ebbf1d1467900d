//! What keys look like. Each kind is a fixed word to search for, and a pattern for what follows.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use aho_corasick::AhoCorasick;
use regex_lite::Regex;

/// Bytes to look at after a word. This keeps the time linear in a file of one long line.
const WINDOW: usize = 2048;

/// Keys that say what they are: the kind, its prefixes, and the rest.
#[rustfmt::skip]
const FORMATS: &[(&str, &[&str], &str)] = &[
    ("a private key", &["-----BEGIN "], r#"[A-Z0-9 ]*PRIVATE KEY( BLOCK)?-----([^"'`\n]|(?m:$))"#),
    ("an age key", &["AGE-SECRET-KEY-1"], r"[A-Z0-9]{58}"),
    ("a JSON web token", &["eyJ"], r"[\w-]{16,}\.eyJ[\w-]{16,}\.[\w-]{32,}"),

    // Models
    ("a model provider's key", &["sk-"], r"(ant|proj|svcacct|admin|or-v1|lf)-[\w-]{32,}|[A-Za-z0-9]{32,}"),
    ("a Groq key", &["gsk_"], r"[A-Za-z0-9]{48,}"),
    ("an xAI key", &["xai-"], r"[A-Za-z0-9]{64,}"),
    ("a Perplexity key", &["pplx-"], r"[A-Za-z0-9]{40,}"),
    ("a Replicate token", &["r8_"], r"[A-Za-z0-9]{36,}"),
    ("a Hugging Face token", &["hf_", "api_org_"], r"[A-Za-z0-9]{34,}"),
    ("a LangSmith key", &["lsv2_pt_", "lsv2_sk_"], r"[a-f0-9_]{32,}"),

    // Clouds and hosting
    ("an AWS access key", &["AKIA", "ASIA", "ABIA", "ACCA"], r"[A-Z0-9]{16}\b"),
    ("a Google API key", &["AIza"], r"[\w-]{35}"),
    ("a Google OAuth secret", &["GOCSPX-", "ya29."], r"[\w-]{28,}"),
    ("an Azure key", &["AccountKey=", "SharedAccessKey="], r"[A-Za-z0-9/+]{42,}"),
    ("an Alibaba Cloud key", &["LTAI"], r"[A-Za-z0-9]{20}\b"),
    ("a Tencent Cloud key", &["AKID"], r"[A-Za-z0-9]{32}\b"),
    ("a DigitalOcean token", &["dop_v1_", "doo_v1_", "dor_v1_"], r"[a-f0-9]{64}"),
    ("a Fly.io token", &["fo1_", "fm1r_", "fm2_"], r"[\w/+-]{43,}"),
    ("a Heroku key", &["HRKU-"], r"[\w-]{36,}"),
    ("a Netlify token", &["nfp_"], r"[A-Za-z0-9]{36}"),
    ("a Databricks token", &["dapi"], r"[a-f0-9]{32}\b"),
    ("a PlanetScale token", &["pscale_tkn_", "pscale_pw_", "pscale_oauth_"], r"[\w.=-]{32,}"),
    ("a Supabase key", &["sbp_", "sb_secret_"], r"[\w-]{30,}"),
    ("a Pulumi token", &["pul-"], r"[a-f0-9]{40}"),
    ("a Terraform Cloud token", &["atlasv1."], r"[\w=-]{60,}"),
    ("an OpenShift token", &["sha256~"], r"[\w-]{43}"),

    // Stores of secrets
    ("a Vault token", &["hvs.", "hvb."], r"[\w-]{24,}"),
    ("a Doppler token", &["dp.pt.", "dp.st.", "dp.sa."], r"(\w+\.)?[A-Za-z0-9]{40,}"),
    ("a 1Password token", &["ops_eyJ"], r"[A-Za-z0-9/+]{200,}"),

    // Code and packages
    ("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], r"[A-Za-z0-9]{36,}"),
    ("a GitHub token", &["github_pat_"], r"\w{50,}"),
    ("a GitLab token", &["glpat-", "gldt-", "glrt-", "glptt-", "glcbt-", "gloas-", "glagent-", "GR1348941"], r"[\w-]{20,}"),
    ("an Atlassian token", &["ATATT3"], r"[\w=-]{100,}"),
    ("an npm token", &["npm_"], r"[A-Za-z0-9]{36}\b"),
    ("a PyPI token", &["pypi-AgE"], r"[\w-]{50,}"),
    ("a RubyGems key", &["rubygems_"], r"[a-f0-9]{48}"),
    ("a Docker Hub token", &["dckr_pat_"], r"[\w-]{27,}"),
    ("a JFrog key", &["AKCp", "cmVmd"], r"[A-Za-z0-9]{59,}"),
    ("a SonarQube token", &["squ_", "sqp_", "sqa_"], r"[a-f0-9]{40}"),
    ("a Sourcegraph token", &["sgp_"], r"\w{40,}"),
    ("a Postman key", &["PMAK-"], r"[a-f0-9-]{59}"),

    // Monitoring and planning
    ("a Grafana token", &["glc_", "glsa_"], r"[\w/+]{32,}"),
    ("a Sentry token", &["sntrys_", "sntryu_"], r"[\w/+=]{60,}"),
    ("a New Relic key", &["NRAK-", "NRII-"], r"[A-Za-z0-9-]{27,}"),
    ("a Linear key", &["lin_api_"], r"[A-Za-z0-9]{40}"),
    ("a Notion token", &["ntn_"], r"[A-Za-z0-9]{40,}"),

    // Messages
    ("a Slack token", &["xox"], r"[abeoprs]-[A-Za-z0-9-]{16,}"),
    ("a Slack token", &["xapp-"], r"\d-[A-Za-z0-9-]{24,}"),
    ("a Slack webhook", &["hooks.slack.com/"], r"(services|workflows|triggers)/[A-Za-z0-9/]{40,}"),
    ("a Discord webhook", &["discord.com/api/webhooks/"], r"\d+/[\w-]{60,}"),
    ("a Teams webhook", &["webhook.office.com/webhookb2/"], r"[\w@/-]{100,}"),
    ("a Twilio key", &["SK"], r"[a-f0-9]{32}\b"),
    ("a SendGrid key", &["SG."], r"[\w-]{22}\.[\w-]{43}"),
    ("a Brevo key", &["xkeysib-"], r"[a-f0-9]{64}-\w{16}"),

    // Payments and shops
    ("a Stripe key", &["sk_live_", "rk_live_", "sk_test_", "rk_test_", "whsec_"], r"[A-Za-z0-9]{20,}"),
    ("a Square token", &["sq0atp-", "sq0csp-"], r"[\w-]{22,}"),
    ("a Shopify token", &["shpat_", "shpca_", "shppa_", "shpss_"], r"[A-Fa-f0-9]{32}"),
];

/// A value that is given to a name, after a type, a sign or a space. The pattern's group is the value.
const ASSIGNED: &str = r#"(?:[_-]?(?i:key|base))?["'\]]{0,2}(?:[ \t]*(?::[ \t]*&?[\w.<>\[\]]{1,20}[ \t]*=|:=|=>|=|:|>)[ \t]*|[ \t]+)["'`]?([\w/+=~:-]{20,})"#;

/// Keys that are known by the words before them, in any letter case, and by looking random.
#[rustfmt::skip]
const SETTINGS: &[(&str, &[&str], &str)] = &[
    ("an AWS secret key", &["secret_access_key", "secretaccesskey", "secret-access-key", "secret access key", "aws_secret_key"], r#"["']?[ \t]*[=: ][ \t]*["']?([A-Za-z0-9/+]{40})"#),
    ("a secret setting", &["secret", "secret_key", "token", "password", "passwd", "api_key", "api-key", "apikey", "access_key", "app_key", "auth_key"], ASSIGNED),
    ("a Telegram bot token", &[":AA"], r"([\w-]{33})(?:[^\w-]|$)"),
    ("a bearer token", &["bearer "], r"([\w/+=~-]{24,})"),
    ("a password in an address", &["://"], r"[\w.%-]*:([\w%!*+=~.-]{16,})@"),
];

static BY_FORMAT: LazyLock<Search> = LazyLock::new(|| Search::new(FORMATS, false));
static BY_SETTING: LazyLock<Search> = LazyLock::new(|| Search::new(SETTINGS, true));

pub(super) struct Secret {
    pub kind: &'static str,
    pub span: Range<usize>,
}

struct Search {
    words: AhoCorasick,
    /// The position in `kinds` of each word's kind.
    kind_of_word: Vec<usize>,
    kinds: Vec<Kind>,
}

struct Kind {
    name: &'static str,
    source: &'static str,
    /// Most texts hold none of the words, so a pattern is compiled when it is first needed.
    pattern: OnceLock<Regex>,
}

/// Every secret in `text`, in order. One that has a known format comes before a guess at it.
pub(super) fn find(text: &str) -> Vec<Secret> {
    let mut secrets: Vec<Secret> = BY_FORMAT.run(text, false).collect();
    secrets.extend(
        BY_SETTING
            .run(text, true)
            .filter(|secret| looks_random(&text[secret.span.clone()])),
    );

    secrets.retain(|secret| !is_example(&text[secret.span.clone()]));
    secrets.sort_by_key(|secret| secret.span.start);
    secrets
}

impl Search {
    fn new(table: &[(&'static str, &[&str], &'static str)], ignore_case: bool) -> Self {
        let mut words: Vec<&str> = Vec::new();
        let mut kind_of_word = Vec::new();
        let mut kinds = Vec::new();
        for (position, (name, own_words, source)) in table.iter().enumerate() {
            words.extend(*own_words);
            kind_of_word.resize(words.len(), position);
            kinds.push(Kind {
                name,
                source,
                pattern: OnceLock::new(),
            });
        }

        let words = AhoCorasick::builder()
            .ascii_case_insensitive(ignore_case)
            .build(words);
        Self {
            words: words.expect("a few short words"),
            kind_of_word,
            kinds,
        }
    }

    /// With `value_only`, the secret is the pattern's group; otherwise it starts with the word.
    fn run(&self, text: &str, value_only: bool) -> impl Iterator<Item = Secret> {
        let mut matched_until = 0;

        self.words
            .find_overlapping_iter(text)
            .filter_map(move |word| {
                let is_inside_word =
                    text[..word.start()].ends_with(|before: char| before.is_ascii_alphanumeric());
                let is_inside_long_match = word.end() + WINDOW / 8 < matched_until;
                if is_inside_long_match || is_inside_word && !value_only {
                    return None;
                }
                let kind = &self.kinds[self.kind_of_word[word.pattern()]];
                let after = &text[word.end()..text.floor_char_boundary(word.end() + WINDOW)];

                let found = kind
                    .pattern()
                    .captures(after)?
                    .get(usize::from(value_only))?;
                matched_until = word.end() + found.end();

                let start = if value_only {
                    word.end() + found.start()
                } else {
                    word.start()
                };
                Some(Secret {
                    kind: kind.name,
                    span: start..word.end() + found.end(),
                })
            })
    }
}

impl Kind {
    fn pattern(&self) -> &Regex {
        self.pattern
            .get_or_init(|| Regex::new(&format!("^(?:{})", self.source)).expect("tested"))
    }
}

/// Documentation is full of `ghp_xxxx…` and of AWS's own example key.
fn is_example(token: &str) -> bool {
    let lower = token.to_lowercase();
    let words = [
        "example",
        "your-",
        "your_",
        "placeholder",
        "replace",
        "abcdefg",
        "1234567",
    ];
    let variety = token.chars().collect::<HashSet<_>>().len();

    variety <= 8 || words.iter().any(|word| lower.contains(word))
}

/// A name keeps to letters for whole words. A key changes to digits or capitals all the time.
fn looks_random(value: &str) -> bool {
    let class = |byte: &u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase());
    let plain: Vec<u8> = value.bytes().filter(u8::is_ascii_alphanumeric).collect();
    let changes = plain
        .windows(2)
        .filter(|pair| class(&pair[0]) != class(&pair[1]))
        .count();

    // A name in camel case changes twice in each word, so without digits more is asked.
    let has_digits = plain.iter().filter(|byte| byte.is_ascii_digit()).count() >= 3;
    let least_percent = if has_digits { 28 } else { 48 };
    changes * 100 >= plain.len() * least_percent && plain.len() >= 16
}

#[cfg(test)]
mod tests {
    use super::*;

    const MIXED: &str = "q7Zt3KxV9mB2wLc8RfY5nHd1JsA6uEo4GiP0x5Kb";
    const HEX: &str = "9f3a7c1e5b8d20469f3a7c1e5b8d2046";

    fn kind_in(text: &str) -> Option<&'static str> {
        find(text).first().map(|secret| secret.kind)
    }

    #[test]
    fn every_pattern_compiles() {
        for kind in BY_FORMAT.kinds.iter().chain(&BY_SETTING.kinds) {
            assert!(!kind.pattern().is_match(""), "{}", kind.name);
        }
    }

    #[test]
    fn keys_are_known_by_their_format() {
        assert_eq!(
            kind_in(&format!("KEY=sk-or-v1-{HEX}{HEX}")),
            Some("a model provider's key")
        );
        assert_eq!(kind_in(&format!("令牌ghp_{MIXED}")), Some("a GitHub token"));
        assert_eq!(
            kind_in(&format!("token: 'shpat_{HEX}'")),
            Some("a Shopify token")
        );
    }

    #[test]
    fn keys_are_known_by_their_names() {
        for name in [
            "export AWS_SECRET_ACCESS_KEY=",
            "\"SecretAccessKey\": \"",
            "aws_secret_access_key ",
        ] {
            assert_eq!(
                kind_in(&format!("{name}{MIXED}")),
                Some("an AWS secret key"),
                "{name}"
            );
        }
        assert_eq!(
            kind_in(&format!("DATADOG_API_KEY = '{HEX}'")),
            Some("a secret setting")
        );
        assert_eq!(
            kind_in(&format!("Authorization: Bearer {MIXED}")),
            Some("a bearer token")
        );
        assert_eq!(
            kind_in(&format!("postgres://app:{MIXED}@db")),
            Some("a password in an address")
        );
    }

    #[test]
    fn a_type_or_a_bare_space_hides_no_key() {
        assert_eq!(
            kind_in(&format!("const apiKey: string = \"{MIXED}\";")),
            Some("a secret setting")
        );
        assert_eq!(
            kind_in(&format!("ENV API_KEY {MIXED}")),
            Some("a secret setting")
        );
        assert_eq!(
            kind_in(&format!("bot(\"481920375:AA{}\")", &MIXED[..33])),
            Some("a Telegram bot token")
        );
    }

    #[test]
    fn names_and_examples_are_no_keys() {
        for text in [
            &format!("ghp_{}", "x".repeat(36)),
            &format!("task-{MIXED}"),
            &format!("checksum = \"{HEX}\""),
            "A=xoxb-your-slack-bot-token",
            "starts(\"-----BEGIN PRIVATE KEY-----\")",
            "let token = readAccessTokenFromKeychain",
            "secret: projects/billing/secrets/database-password-v2",
            "postgres://app:correct-horse-battery@db",
        ] {
            assert_eq!(kind_in(text), None, "{text}");
        }
    }
}
