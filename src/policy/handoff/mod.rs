//! Holding a brief or a final report to its required parts and its budget.

use serde_json::Value;

use crate::text::tokens;

pub(crate) const SAVED: &str = "Agent/.harness/local/handoff.md";
const MOST_ITEMS: usize = 12;
const MOST_SKILLS: usize = 4;
const MOST_NEXT_STEPS: usize = 3;
/// Each part, under all the labels that it may have. The first is its name.
const BRIEF: [&[&str]; 11] = [
    &["goal", "目标", "цель"],
    &["scope", "范围", "область"],
    &["relevant files", "files", "相关文件", "文件", "файлы"],
    &["symbols", "符号", "символы"],
    &["dependencies", "依赖", "зависимости"],
    &["tests", "测试", "тесты"],
    &["constraints", "限制", "约束", "ограничения"],
    &[
        "protected paths",
        "protected",
        "受保护路径",
        "защищённые пути",
    ],
    &["risks", "风险", "риски"],
    &["recommended skills", "skills", "技能", "навыки"],
    &["unknowns", "未知项", "неизвестное"],
];
const REPORT: [&[&str]; 4] = [
    &[
        "status",
        "done",
        "状态",
        "完成",
        "статус",
        "сделано",
        "готово",
    ],
    &["checks", "检查", "проверки"],
    &["git"],
    &["next", "下一步", "дальше", "далее"],
];

const GIT_STEPS: [[&str; 3]; 2] = [["commit", "提交", "коммит"], ["push", "推送", "пуш"]];
const ANSWERS: [&str; 11] = [
    "yes", "no", "true", "false", "是", "否", "已", "未", "да", "нет", "не ",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Brief,
    Report,
}

struct Part {
    label: String,
    text: String,
    items: usize,
}

impl Kind {
    pub(crate) fn of(text: &str) -> Self {
        let parts = parts(text);
        let count = |table: &[&[&str]]| {
            parts
                .iter()
                .filter(|part| table.iter().any(|it| it.contains(&part.label.as_str())))
                .count()
        };
        if count(&BRIEF) > count(&REPORT) {
            Self::Brief
        } else {
            Self::Report
        }
    }

    pub(crate) fn budget(self) -> usize {
        if self == Self::Brief { 1000 } else { 400 }
    }
}

pub(crate) fn over_budget(text: &str, budget: usize) -> Option<String> {
    let cost = tokens::estimate(text);
    (cost > budget)
        .then(|| format!("it takes about {cost} tokens, over the budget of {budget}; shorten it"))
}

/// Everything that is wrong with its parts. A `trivial` report needs no next step.
pub(crate) fn faults(text: &str, kind: Kind, trivial: bool) -> Vec<String> {
    if let Some(error) = serde_json::from_str::<Value>(text)
        .err()
        .filter(|_| text.trim_start().starts_with('{'))
    {
        return vec![format!("it is not valid JSON ({error}); correct it")];
    }
    let (parts, mut faults) = (parts(text), Vec::new());
    for labels in if kind == Kind::Brief {
        &BRIEF[..]
    } else {
        &REPORT
    } {
        let name = labels[0];
        let most = match name {
            "recommended skills" => MOST_SKILLS,
            "next" => MOST_NEXT_STEPS,
            _ => MOST_ITEMS,
        };
        match parts
            .iter()
            .find(|part| labels.contains(&part.label.as_str()))
        {
            None if trivial && name == "next" => {}
            None => faults.push(format!(
                "`{name}` is missing; add it, if only to say \"none\""
            )),
            Some(part) if part.text.trim().is_empty() => faults.push(format!(
                "`{name}` is empty; fill it in, if only with \"none\""
            )),
            Some(part) if part.items > most => {
                faults.push(format!("`{name}` has {} items; keep {most}", part.items))
            }
            Some(part)
                if name == "recommended skills"
                    && part.text.split([',', '，', '、']).count() > most =>
            {
                faults.push(format!("`{name}` names too many; keep {most}"));
            }
            Some(part)
                if name == "git"
                    && !GIT_STEPS
                        .iter()
                        .all(|labels| is_answered(&part.text, labels)) =>
            {
                faults.push(
                    "`git` must say both `Commit:` and `Push:`, each yes, no or not performed"
                        .to_owned(),
                );
            }
            Some(_) => {}
        }
    }
    let (lines, most) = (
        text.lines().filter(|line| !line.trim().is_empty()).count(),
        if trivial { 8 } else { 24 },
    );
    faults.extend(
        (kind == Kind::Report && lines > most)
            .then(|| format!("it has {lines} lines; keep {most}")),
    );
    faults
}

/// Whether one of `labels` is followed by a plain answer, or by a commit's id.
fn is_answered(text: &str, labels: &[&str]) -> bool {
    labels
        .iter()
        .filter_map(|label| text.split_once(label))
        .any(|(_, after)| {
            let answer = after.trim_start_matches(|each: char| !each.is_alphanumeric());
            ANSWERS.iter().any(|it| answer.starts_with(it))
                || answer.bytes().take_while(u8::is_ascii_hexdigit).count() >= 7
        })
}

/// A report's labels may also follow one another on a line.
fn split_at_labels(line: &str) -> Vec<&str> {
    let mut starts: Vec<usize> = line
        .match_indices([':', '：'])
        .filter_map(|(colon, _)| {
            let (before, word) = line[..colon].rsplit_once(' ')?;
            let is_label = REPORT
                .iter()
                .any(|labels| labels.contains(&word.to_lowercase().as_str()));
            (is_label && !word.starts_with(char::is_lowercase) && before.contains([':', '：']))
                .then_some(before.len() + 1)
        })
        .collect();
    starts.insert(0, 0);
    starts.push(line.len());
    starts
        .windows(2)
        .map(|pair| &line[pair[0]..pair[1]])
        .collect()
}

/// From a JSON object's keys, or from headings and `Label:` lines.
fn parts(text: &str) -> Vec<Part> {
    let plain = |label: &str| {
        label
            .trim_matches(|each: char| !each.is_alphabetic())
            .to_lowercase()
            .replace(['_', '-'], " ")
    };
    if let Ok(Value::Object(fields)) = serde_json::from_str(text) {
        let part = |(key, value): (&String, &Value)| Part {
            label: plain(key),
            text: value
                .as_str()
                .map_or(value.to_string(), str::to_owned)
                .to_lowercase(),
            items: value.as_array().map_or(0, Vec::len),
        };
        return fields.iter().map(part).collect();
    }
    let mut parts: Vec<Part> = Vec::new();
    for line in text.lines().flat_map(split_at_labels) {
        let (label, rest) = line
            .split_once([':', '：'])
            .unwrap_or((if line.starts_with('#') { line } else { "" }, ""));
        if BRIEF
            .iter()
            .chain(&REPORT)
            .any(|labels| labels.contains(&plain(label).as_str()))
        {
            parts.push(Part {
                label: plain(label),
                text: rest.trim_matches('*').to_lowercase(),
                items: 0,
            });
        } else if let Some(open) = parts.last_mut() {
            let unnumbered = line
                .trim_start()
                .trim_start_matches(|each: char| each.is_ascii_digit());
            open.items += usize::from(
                ["- ", "* ", "+ ", ". ", ") "]
                    .iter()
                    .any(|mark| unnumbered.starts_with(mark)),
            );
            open.text += &line.to_lowercase();
        }
    }
    parts
}
