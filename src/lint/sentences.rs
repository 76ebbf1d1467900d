//! Sentences about listing folders, in English, Chinese and Russian: orders and bans.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};

use crate::text::{links, terms};

/// These lists are matched by [`terms::has_phrase`].
const NEGATIONS: &str = "never not no nor don't dont mustn't shouldn't cannot can't avoid* forbid* prohibit* ban banned \
    disallow* without instead rather wrong bad wast* anti refus* denied denies blocked blocks ❌ 🚫 \
    禁 不 勿 别 浪费 避免 无需 错误 拒绝 拦截 \
    не нельзя запрещ* запрет* никогда без вместо избега*";
/// These hold a negation's letters without being one.
const NOT_NEGATIONS: [&str; 9] = [
    "don't forget",
    "do not forget",
    "не забудь",
    "别忘",
    "不要忘",
    "分别",
    "类别",
    "特别",
    "不同",
];
const WALKING: &str = "list walk traverse scan browse enumerate explore crawl glob search \
    遍历 列出 列举 扫描 枚举 浏览 搜索 \
    обойди* обходи* перечисли* просканируй* сканируй* просмотри* выведи*";
const ABOUT_WALKING: &str = "list* walk* travers* scan* brows* enumerat* explor* crawl* glob* ls tree find \
    遍历 列出 列举 列目录 扫描 枚举 浏览 \
    обход* обойд* перечисл* сканир* просм* листинг* список содержим*";
const FOLDERS: &str = "agent director* folder* ls 目录 文件夹 遍历 папк* каталог* директор*";
const OPENERS: &str = "first then next now always please also and just finally you should must can recursively to \
    сначала затем потом всегда";
const CONDITIONS: [&str; 7] = ["if ", "when ", "unless ", "如果", "若", "如", "если "];

/// A sentence or a code block, with the text that introduces it.
#[derive(Debug, Default)]
pub(crate) struct Passage {
    /// Lower case, with code spans in it. Empty for a code block.
    pub words: String,
    pub span: Range<usize>,
    /// Code spans, or the whole of a block that could be shell.
    pub code: Vec<(String, Range<usize>)>,
    /// The heading above, and the line that opens its list or code block.
    introduction: String,
}

impl Passage {
    /// Whether it says not to do what it mentions. "If you can't find it, …" doesn't.
    pub(super) fn forbids(&self) -> bool {
        let clause = NOT_NEGATIONS
            .iter()
            .fold(main_clause(&self.words).to_owned(), |clause, it| clause.replace(it, " "));
        has_word(&clause, NEGATIONS) || has_word(&self.introduction, NEGATIONS)
    }

    pub(super) fn bans_listing(&self) -> bool {
        self.forbids() && has_word(&self.words, ABOUT_WALKING) && has_word(&self.words, FOLDERS)
    }

    /// The words after an imperative such as "list" or "遍历".
    pub(super) fn object_of_order(&self) -> Option<&str> {
        self.words.split([',', '，', ':', '：']).find_map(|clause| {
            let mut chinese = WALKING.split(' ').filter(|verb| is_chinese(verb));
            if let Some((_, object)) = chinese.find_map(|verb| clause.split_once(verb)) {
                // With 了 it reports what was done.
                return (!object.starts_with('了')).then_some(object);
            }
            let verb = clause.split_whitespace().find(|word| !has_word(word, OPENERS))?;
            let object = clause.split_once(verb)?.1;
            let takes_all = verb == "read" && has_word(object, "every all");
            let is_about_files = !object.starts_with(" of ") && !has_word(object, "you");
            ((has_word(verb, WALKING) || takes_all) && is_about_files).then_some(object)
        })
    }
}

pub(crate) fn passages(text: &str) -> Vec<Passage> {
    let mut reader = Reader::default();
    for (event, span) in links::events(text) {
        reader.take(event, span);
    }
    reader.done
}

#[derive(Default)]
struct Reader {
    done: Vec<Passage>,
    open: Passage,
    heading: String,
    /// What introduces each open list, table or code block.
    leads: Vec<String>,
    /// In a code block: whether it could be shell.
    shell: Option<bool>,
}

impl Reader {
    fn take(&mut self, event: Event<'_>, span: Range<usize>) {
        match event {
            Event::Text(part) if self.shell.is_some() => match self.open.code.last_mut() {
                Some((code, whole)) => {
                    code.push_str(&part);
                    whole.end = span.end;
                }
                None if self.shell == Some(true) => self.open.code.push((part.to_string(), span)),
                None => {}
            },
            Event::Text(part) => {
                let mut from = 0;
                for (at, stop) in part.match_indices(['.', '!', '?', ';', '。', '！', '？', '；'])
                {
                    let end = at + stop.len();
                    if stop.len() > 1 || part[end..].is_empty() || part[end..].starts_with(' ') {
                        self.add(&part[from..end], span.start + from..span.start + end);
                        self.close();
                        from = end;
                    }
                }
                self.add(&part[from..], (span.start + from).min(span.end)..span.end);
            }
            Event::Code(code) => {
                self.add(&format!(" {code} "), span.clone());
                self.open.code.push((code.to_string(), span));
            }
            Event::SoftBreak | Event::HardBreak | Event::End(TagEnd::TableCell) => {
                self.open.words.push(' ')
            }
            Event::Start(tag @ (Tag::List(_) | Tag::CodeBlock(_))) => {
                self.close();
                let last = self.done.last().map_or("", |last| last.words.trim_end());
                let leads = last.ends_with([':', '：'])
                    || last.chars().count() < 24
                    || matches!(tag, Tag::CodeBlock(_)) && last.contains(" this");
                self.leads.push(if leads { main_clause(last).to_owned() } else { String::new() });
                if let Tag::CodeBlock(kind) = tag {
                    let language =
                        if let CodeBlockKind::Fenced(info) = &kind { info.as_ref() } else { "" };
                    self.shell = Some(
                        ["", "sh", "bash", "zsh", "shell", "console"].contains(&language.trim()),
                    );
                }
            }
            Event::End(TagEnd::List(_) | TagEnd::CodeBlock) => {
                self.close();
                self.shell = None;
                self.leads.pop();
            }
            Event::Start(Tag::Heading { .. }) => self.heading.clear(),
            Event::End(TagEnd::Heading(_)) => {
                let heading = self.open.words.clone();
                self.close();
                self.heading = heading;
            }
            Event::End(TagEnd::TableHead) => {
                let head = self.open.words.clone();
                self.close();
                self.leads.push(head);
            }
            Event::End(TagEnd::Table) => drop(self.leads.pop()),
            Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::TableRow) => self.close(),
            _ => {}
        }
    }

    fn add(&mut self, words: &str, span: Range<usize>) {
        if self.open.words.trim().is_empty() {
            self.open.span.start =
                span.start + (words.len() - words.trim_start().len()).min(span.len());
        }
        self.open.words += &words.to_lowercase().replace('’', "'");
        self.open.span.end = span.end;
    }

    fn close(&mut self) {
        let mut passage = std::mem::take(&mut self.open);
        if !passage.words.trim().is_empty() || !passage.code.is_empty() {
            passage.introduction = format!("{} {}", self.heading, self.leads.join(" "));
            self.done.push(passage);
        }
    }
}

fn main_clause(sentence: &str) -> &str {
    let sentence = sentence.trim_start();
    let is_condition = |clause: &str| {
        CONDITIONS.iter().any(|word| clause.starts_with(word))
            || clause.ends_with('时')
            || clause.ends_with("的话")
    };
    sentence
        .split_once([',', '，'])
        .filter(|(first, _)| is_condition(first))
        .map_or(sentence, |(_, rest)| rest)
}

fn is_chinese(word: &str) -> bool {
    word.starts_with(|first| first > '\u{2000}')
}

fn has_word(text: &str, list: &str) -> bool {
    list.split(' ').any(|word| terms::has_phrase(text, word))
}
