//! What `cmd`, `powershell` and `pwsh` are told to run by their arguments.

use crate::model::rule::program_case;
use crate::shell::argument::Argument;
use crate::text::case::Case;

/// PowerShell's own options that take a value. It accepts any start of a name.
#[rustfmt::skip]
const VALUE_OPTIONS: [&str; 9] = [
    "executionpolicy", "ep", "windowstyle", "inputformat", "outputformat", "version",
    "configurationname", "psconsolefile", "settingsfile",
];

pub(in crate::shell) struct Launch<'a> {
    pub job: Job<'a>,
    pub folder: Option<&'a Argument>,
}

pub(in crate::shell) enum Job<'a> {
    Script(String),
    /// A script's file, and its arguments.
    File(&'a [Argument]),
    /// The script is its standard input.
    Input,
    Unknown,
}

pub(in crate::shell) fn launch<'a>(program: &str, arguments: &'a [Argument]) -> Launch<'a> {
    if program == "cmd" {
        let job = cmd_job(arguments);
        return Launch { job, folder: None };
    }

    let mut folder = None;
    let mut rest = arguments;
    let job = loop {
        let [first, after @ ..] = rest else {
            break Job::Input;
        };
        let word = first.text().unwrap_or_default().to_lowercase();
        let Some(option) = option_name(&word) else {
            // Only the old PowerShell takes a bare word for a command.
            break if program == "pwsh" {
                Job::File(rest)
            } else {
                powershell_job(rest)
            };
        };

        rest = after;
        match option {
            "" => break Job::Input,
            _ if "command".starts_with(option) => break powershell_job(after),
            _ if "file".starts_with(option) => break Job::File(after),
            _ if option == "ec" || "encodedcommand".starts_with(option) => break Job::Unknown,
            _ if option == "wd" || option.starts_with("wo") => folder = after.first(),
            _ if VALUE_OPTIONS.iter().any(|name| name.starts_with(option)) => {}
            _ => continue,
        }
        rest = after.get(1..).unwrap_or_default();
    };

    Launch { job, folder }
}

/// `c` for `-c` and `/c`, but nothing for `/path/x.ps1`.
fn option_name(word: &str) -> Option<&str> {
    let name = word.trim_start_matches(['-', '/']);
    (name != word && !name.contains(['/', '.'])).then_some(name)
}

/// PowerShell joins its words as they are, and reads them anew.
fn powershell_job(words: &[Argument]) -> Job<'_> {
    if words.first().is_some_and(|word| word.is("-")) {
        return Job::Input;
    }

    let texts = words.iter().map(|word| word.text().unwrap_or("$_"));
    Job::Script(texts.collect::<Vec<_>>().join(" "))
}

/// All that follows `/c` or `/k` is the command. In Git Bash the slash is doubled.
fn cmd_job(arguments: &[Argument]) -> Job<'_> {
    let switch = arguments.iter().enumerate().find_map(|(index, word)| {
        let name = word.text()?.strip_prefix('/')?.trim_start_matches('/');
        Some((index, name.strip_prefix(['c', 'C', 'k', 'K'])?))
    });
    let Some((index, attached)) = switch else {
        return Job::Input;
    };

    let mut script = attached.to_owned();
    for word in &arguments[index + 1..] {
        let text = word.text().unwrap_or("%_%");
        let is_program =
            program_case(text, Case::Sensitive) == Case::Ignored && text.contains(":\\");
        let is_whole_line = script.is_empty() && !is_program;

        if text.contains(' ') && !is_whole_line {
            script.extend([" \"", text, "\""]);
        } else {
            script.extend([" ", text]);
        }
    }
    Job::Script(script)
}
