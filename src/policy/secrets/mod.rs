//! Finding tokens and private keys. A finding never holds the secret.

mod patterns;
pub(super) mod versions;

use crate::text::{lines, paths};

/// Either excuses its line. The second is gitleaks' own, which a team may use already.
const ALLOW: [&str; 2] = ["harness:allow secret", "gitleaks:allow"];

/// The number of each line that holds a secret, and the secret's kind.
pub(super) fn find(path: &str, text: &str) -> Vec<(usize, &'static str)> {
    let is_environment = paths::is_environment_file(path);
    let mut secrets = patterns::find(text).into_iter().peekable();
    let mut found = Vec::new();

    for (number, line) in (1..).zip(lines::lines(text)) {
        let mut kind = None;
        while let Some(secret) = secrets.next_if(|secret| secret.span.start < line.end) {
            kind.get_or_insert(secret.kind);
        }
        if is_environment && sets_a_secret(line.text) {
            kind.get_or_insert("a secret setting");
        }

        if let Some(kind) = kind
            && !ALLOW.iter().any(|mark| line.text.contains(mark))
        {
            found.push((number, kind));
        }
    }

    found
}

pub(crate) fn redact(text: &str) -> String {
    let text = without_key_bodies(text);

    let mut redacted = String::with_capacity(text.len());
    let mut done = 0;
    for secret in patterns::find(&text) {
        if secret.span.start >= done {
            redacted.push_str(&text[done..secret.span.start]);
            redacted.push_str("[redacted]");
        }
        done = done.max(secret.span.end);
    }

    redacted + &text[done..]
}

/// The pattern for a private key knows only its first line.
fn without_key_bodies(text: &str) -> String {
    if !text.contains("PRIVATE KEY") {
        return text.to_owned();
    }

    let mut kept = String::new();
    let mut in_key = false;
    for line in text.split_inclusive('\n') {
        if !in_key && !is_base64(line.trim()) {
            kept.push_str(line);
        }

        let opens = line.contains("BEGIN") && line.contains("PRIVATE KEY");
        // A line in brackets says that output was left out, and the key's end may be too.
        let closes = line.contains("-----END") || line.starts_with('[');
        in_key = opens || in_key && !closes;
    }
    kept
}

fn is_base64(line: &str) -> bool {
    line.len() >= 40
        && line
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte))
}

fn sets_a_secret(line: &str) -> bool {
    let (name, value) = line.split_once('=').unwrap_or_default();
    let name = name.to_uppercase();
    let value = value.trim().trim_matches(['"', '\'']);

    let is_secret = ["SECRET", "TOKEN", "PASSWORD", "API_KEY"]
        .iter()
        .any(|word| name.contains(word));
    is_secret && !name.starts_with('#') && value.len() >= 8 && !value.starts_with(['$', '<'])
}

#[cfg(test)]
mod tests {
    use super::*;

    fn token() -> String {
        ["gh", "p_", "q7Zt3KxV9mB2wLc8RfY5nHd1JsA6uEo4GiP0"].concat()
    }

    #[test]
    fn a_line_is_reported_once_unless_it_is_excused() {
        let text = format!(
            "one\r\ntoken = {0} {0}\r\n{0} # harness:allow secret\r\n",
            token()
        );

        assert_eq!(find("a.txt", &text), [(2, "a GitHub token")]);
    }

    #[test]
    fn a_token_is_redacted() {
        assert_eq!(
            redact(&format!("token = {}, done", token())),
            "token = [redacted], done"
        );
    }

    #[test]
    fn a_private_key_is_redacted_with_its_body() {
        let key = "-----BEGIN RSA @ KEY-----\nbody\n-----END RSA @ KEY-----\nafter\n";

        assert_eq!(redact(&key.replace('@', "PRIVATE")), "[redacted]\nafter\n");
    }
}
