//! Redirections and here-documents.

use tree_sitter::Node;

use super::{Input, Shell, State, children, field, text_of};

impl Shell<'_, '_> {
    pub(super) fn redirected(
        &mut self,
        node: Node<'_>,
        source: &str,
        state: &mut State,
        input: &Input,
    ) {
        let (mut input, mut after) = (input.clone(), Vec::new());
        let body = node.child_by_field_name("body");
        let (mut reads, mut writes, mut is_diverted, start) =
            (Vec::new(), Vec::new(), false, self.effects.count());
        let mut redirects: Vec<Node<'_>> = children(node)
            .into_iter()
            .filter(|it| Some(*it) != body)
            .collect();
        redirects.reverse();
        while let Some(redirect) = redirects.pop() {
            match redirect.kind() {
                "file_redirect" => {
                    let targets = field(redirect, "destination");
                    let mut words = targets
                        .into_iter()
                        .flat_map(|it| self.words(it, source, state));
                    let is_input = text_of(redirect, source).starts_with('<');
                    let is_file = !text_of(redirect, source).contains(">&");
                    if is_input { &mut reads } else { &mut writes }
                        .extend(words.next().filter(|_| is_file));
                    input.stray_words.extend(words);
                    input.piped |= is_input;
                    is_diverted |=
                        is_file && !is_input && !text_of(redirect, source).starts_with('2');
                }
                "heredoc_redirect" | "herestring_redirect" => {
                    input.text = self.here_text(redirect, source, state);
                    input.piped = true;
                    redirects.extend(field(redirect, "redirect"));
                    after.extend(field(redirect, "right"));
                    after.extend(
                        children(redirect)
                            .into_iter()
                            .filter(|it| it.kind() == "pipeline"),
                    );
                }
                _ => self.statement(redirect, source, state, &Input::default()),
            }
        }
        if let Some(body) = body {
            self.statement(body, source, state, &input);
        }
        if is_diverted && body.is_some_and(|body| body.kind() != "list") {
            self.effects.divert(start);
        }
        // The redirection belongs to the last command, so it starts from that one's folder.
        reads
            .iter()
            .for_each(|file| self.effects.read(state.cwd.as_deref(), file));
        writes
            .iter()
            .for_each(|file| self.effects.write(state.cwd.as_deref(), file));
        for rest in after {
            self.statement(
                rest,
                source,
                state,
                &Input {
                    piped: rest.kind() == "pipeline",
                    ..Input::default()
                },
            );
        }
    }

    pub(super) fn here_text(
        &mut self,
        redirect: Node<'_>,
        source: &str,
        state: &mut State,
    ) -> Option<String> {
        let parts = children(redirect);
        if redirect.kind() == "herestring_redirect" {
            return self
                .value(*parts.last()?, source, state)
                .map(|value| value.plain());
        }
        let body = parts
            .into_iter()
            .find(|part| part.kind() == "heredoc_body")?;
        self.sequence(body, source, &mut state.clone(), false);
        Some(text_of(body, source).to_owned())
    }
}
