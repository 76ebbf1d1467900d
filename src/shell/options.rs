//! Telling a program's options from its operands. Options are named without their dashes.

use std::slice::Iter;

use super::argument::Argument;
use super::walk::{self, ANY_DEPTH};

/// The names of some options, short and long alike.
pub(super) type OptionNames = &'static [&'static str];

/// A program's arguments, sorted into options and operands.
#[derive(Debug, Default)]
pub(super) struct Options {
    given: Vec<GivenOption>,
    pub operands: Vec<Argument>,
    /// How many operands came before a `--`, if there is one.
    pub before_separator: Option<usize>,
}

#[derive(Debug)]
struct GivenOption {
    name: String,
    value: Option<Argument>,
}

/// Where a program accepts options.
#[derive(Clone, Copy, PartialEq, Eq)]
enum OptionPlacement {
    Anywhere,
    BeforeOperands,
}

impl Options {
    /// For a program whose options may stand anywhere. Those in `with_value` take a value.
    pub(super) fn anywhere(arguments: &[Argument], with_value: OptionNames) -> Self {
        Self::parse(arguments, OptionPlacement::Anywhere, with_value)
    }

    /// For a program whose first operand ends its options, such as one that runs a command.
    pub(super) fn leading(arguments: &[Argument], with_value: OptionNames) -> Self {
        Self::parse(arguments, OptionPlacement::BeforeOperands, with_value)
    }

    /// Whether any of these options is given.
    pub(super) fn has(&self, names: OptionNames) -> bool {
        self.named(names).next().is_some()
    }

    /// The values of these options, in order.
    pub(super) fn values(&self, names: OptionNames) -> impl Iterator<Item = &Argument> {
        self.named(names).filter_map(|option| option.value.as_ref())
    }

    /// The values of these options that are known.
    pub(super) fn texts(&self, names: OptionNames) -> impl Iterator<Item = &str> {
        self.values(names).filter_map(Argument::text)
    }

    /// The last value of these options, as the depth of a walk.
    pub(super) fn depth(&self, names: OptionNames) -> usize {
        self.texts(names)
            .last()
            .and_then(|depth| depth.parse().ok())
            .unwrap_or(ANY_DEPTH)
    }

    /// The values of these options, as filters that leave paths out.
    pub(super) fn exclusions(&self, names: OptionNames) -> Vec<String> {
        self.texts(names)
            .flat_map(|patterns| patterns.split('|'))
            .map(walk::excluding)
            .collect()
    }

    /// The operands after the search pattern or script. That is the first operand, unless one of
    /// `pattern_options` gives it.
    pub(super) fn operands_after_pattern(&self, pattern_options: OptionNames) -> &[Argument] {
        if self.has(pattern_options) {
            &self.operands
        } else {
            self.operands.get(1..).unwrap_or_default()
        }
    }

    fn named(&self, names: OptionNames) -> impl Iterator<Item = &GivenOption> {
        self.given
            .iter()
            .filter(move |option| names.contains(&option.name.as_str()))
    }

    fn parse(arguments: &[Argument], placement: OptionPlacement, with_value: OptionNames) -> Self {
        let mut options = Self::default();
        let mut rest = arguments.iter();

        while let Some(argument) = rest.next() {
            let text = argument.text().unwrap_or_default();
            if text == "--" {
                options.before_separator = Some(options.operands.len());
                break;
            }

            if let Some(long) = text.strip_prefix("--") {
                options.add_long(long, with_value, &mut rest);
            } else if let Some(letters) = text.strip_prefix('-')
                && !letters.is_empty()
            {
                options.add_short(letters, with_value, &mut rest);
            } else {
                options.operands.push(argument.clone());
                if placement == OptionPlacement::BeforeOperands {
                    break;
                }
            }
        }

        options.operands.extend(rest.cloned());
        options
    }

    /// `--name`, `--name=value` or `--name value`.
    fn add_long(&mut self, long: &str, with_value: OptionNames, rest: &mut Iter<'_, Argument>) {
        match long.split_once('=') {
            Some((name, value)) => self.add(name, Some(Argument::literal(value))),
            None if with_value.contains(&long) => self.add(long, rest.next().cloned()),
            None => self.add(long, None),
        }
    }

    /// A run of letters such as `-rn`. One that takes a value ends it, as in `-n5` and `-n 5`.
    fn add_short(&mut self, letters: &str, with_value: OptionNames, rest: &mut Iter<'_, Argument>) {
        for (start, letter) in letters.char_indices() {
            let (name, attached) = letters[start..].split_at(letter.len_utf8());
            if !with_value.contains(&name) {
                self.add(name, None);
                continue;
            }

            let value = match attached {
                "" => rest.next().cloned(),
                _ => Some(Argument::literal(attached)),
            };
            self.add(name, value);
            return;
        }
    }

    fn add(&mut self, name: &str, value: Option<Argument>) {
        let name = name.to_owned();
        self.given.push(GivenOption { name, value });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(line: &str) -> Vec<Argument> {
        line.split(' ').map(Argument::literal).collect()
    }

    #[test]
    fn a_value_may_be_attached_or_follow() {
        let arguments = words("-qn1 -n 2 --lines=3 --lines 4 file");

        let options = Options::anywhere(&arguments, &["n", "lines"]);

        let values: Vec<&str> = options.texts(&["n", "lines"]).collect();
        assert_eq!(values, ["1", "2", "3", "4"]);
        assert_eq!(options.operands, words("file"));
    }

    #[test]
    fn leading_options_end_at_the_first_operand() {
        let options = Options::leading(&words("-E ls -l"), &[]);

        assert!(options.has(&["E"]));
        assert_eq!(options.operands, words("ls -l"));
    }

    #[test]
    fn everything_after_the_separator_is_an_operand() {
        let options = Options::anywhere(&words("a -- -r"), &[]);

        assert_eq!(options.operands, words("a -r"));
        assert_eq!(options.before_separator, Some(1));
    }
}
