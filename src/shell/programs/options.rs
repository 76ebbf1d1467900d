//! Telling a program's options from its operands. Names are listed with spaces, without dashes.

use crate::guard::effect::Arg;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::guard) enum Syntax {
    /// Options may stand anywhere.
    Mixed,
    /// The first operand ends them.
    Leading,
}

#[derive(Debug, Default)]
pub(in crate::guard) struct Options {
    given: Vec<(String, Option<Arg>)>,
    pub operands: Vec<Arg>,
    /// How many operands came before a `--`.
    pub before_separator: Option<usize>,
}

fn is_among(name: &str, names: &str) -> bool {
    names.split(' ').any(|known| known == name)
}

impl Options {
    pub(in crate::guard) fn leading(args: &[Arg], valued: &str) -> Self {
        Self::parse(args, Syntax::Leading, valued)
    }

    /// `valued` names the options that take a value.
    pub(in crate::guard) fn parse(args: &[Arg], syntax: Syntax, valued: &str) -> Self {
        let (mut parsed, mut rest) = (Self::default(), args.iter());
        let attached = |value: &str| Some(Arg::Text(value.to_owned()));
        while let Some(arg) = rest.next() {
            let text = arg.text().unwrap_or_default();
            if text == "--" {
                parsed.before_separator = Some(parsed.operands.len());
                break;
            } else if let Some(long) = text.strip_prefix("--") {
                parsed.given.push(match long.split_once('=') {
                    Some((name, value)) => (name.to_owned(), attached(value)),
                    None => (
                        long.to_owned(),
                        is_among(long, valued)
                            .then(|| rest.next().cloned())
                            .flatten(),
                    ),
                });
            } else if let Some(letters) =
                text.strip_prefix('-').filter(|letters| !letters.is_empty())
            {
                for (at, letter) in letters.char_indices() {
                    let (name, tail) = (letter.to_string(), &letters[at + letter.len_utf8()..]);
                    if is_among(&name, valued) {
                        parsed.given.push((
                            name,
                            if tail.is_empty() {
                                rest.next().cloned()
                            } else {
                                attached(tail)
                            },
                        ));
                        break;
                    }
                    parsed.given.push((name, None));
                }
            } else {
                parsed.operands.push(arg.clone());
                if syntax == Syntax::Leading {
                    break;
                }
            }
        }
        parsed.operands.extend(rest.cloned());
        parsed
    }

    pub(in crate::guard) fn has(&self, names: &str) -> bool {
        self.given.iter().any(|(name, _)| is_among(name, names))
    }

    pub(in crate::guard) fn arguments<'o>(
        &'o self,
        names: &'o str,
    ) -> impl Iterator<Item = &'o Arg> {
        self.given
            .iter()
            .filter(move |(name, _)| is_among(name, names))
            .filter_map(|(_, value)| value.as_ref())
    }

    pub(in crate::guard) fn values<'o>(&'o self, names: &'o str) -> impl Iterator<Item = &'o str> {
        self.arguments(names).filter_map(Arg::text)
    }

    pub(super) fn depth(&self, names: &str) -> usize {
        self.values(names)
            .last()
            .and_then(|depth| depth.parse().ok())
            .unwrap_or(usize::MAX)
    }

    /// The values of these options as filters that leave paths out.
    pub(super) fn exclusions(&self, names: &str) -> Vec<String> {
        self.values(names)
            .flat_map(|it| it.split('|'))
            .map(|pattern| format!("!{pattern}"))
            .collect()
    }
}
