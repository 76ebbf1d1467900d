//! Describing a command for the log without giving away a secret.

use std::borrow::Cow;
use std::process::Command;

/// Logs the program, but not its arguments: they may hold a prompt or a token.
pub(super) fn log_program(command: &Command) {
    log::debug!(
        "running {} (arguments: {})",
        command.get_program().display(),
        command.get_args().len()
    );
}

/// The arguments as one line, with the credentials of any URL hidden.
pub(super) fn without_credentials(args: &[&str]) -> String {
    let shown: Vec<Cow<'_, str>> = args.iter().map(|arg| hide_credentials(arg)).collect();

    shown.join(" ")
}

/// A token may stand in a URL's user name, password or query, so all three are hidden.
fn hide_credentials(arg: &str) -> Cow<'_, str> {
    let Some((scheme, rest)) = arg.split_once("://") else {
        return arg.into();
    };

    let (user, address) = match rest.rsplit_once('@') {
        // The `@` may be part of the query, and then what follows it is too.
        Some((before, _)) if before.contains('?') => return format!("{scheme}://***").into(),
        Some((_, address)) => ("***@", address),
        None => ("", rest),
    };

    match address.split_once('?') {
        Some((address, _)) => format!("{scheme}://{user}{address}?***").into(),
        None => format!("{scheme}://{user}{address}").into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_in_a_url_is_hidden() {
        let args = ["fetch", "https://me:p@ss/word@example.com/team.git"];

        assert_eq!(
            without_credentials(&args),
            "fetch https://***@example.com/team.git"
        );
    }

    #[test]
    fn the_query_of_a_url_is_hidden() {
        assert_eq!(
            hide_credentials("https://example.com/team.git?token=one"),
            "https://example.com/team.git?***"
        );
        assert_eq!(
            hide_credentials("https://example.com/team.git?token=one@two"),
            "https://***"
        );
    }

    #[test]
    fn other_arguments_are_shown_as_they_are() {
        let args = ["rev-parse", "HEAD@{1}", "https://example.com/team.git"];

        assert_eq!(without_credentials(&args), args.join(" "));
    }
}
