//! Telling orders from bans, in English, Chinese and Russian. The lists are matched by
//! [`terms::has_phrase`], and `_` in them joins the words of a phrase.

use crate::text::passages::{Passage, main_clause};
use crate::text::terms;

/// These forbid what follows them.
const NEGATIONS: &str = "never not no nor don't dont mustn't shouldn't cannot can't avoid* refrain* without instead rather stop \
    不 勿 别 別 避免 无需 \
    не никогда без вместо избега*";
/// These condemn a thing wherever they stand.
const VERDICTS: &str = "forbid* prohibit* ban banned disallow* violat* wrong bad wast* anti refus* denied denies blocked blocks \
    off_limits is_not isn't are_not aren't is_never must_not must_never should_not never_do not_do don't_do ❌ 🚫 \
    禁 浪费 错误 违规 违反 拒绝 拦截 不允许 不行 不可取 不许 \
    нельзя запрещ* запрет* недопустим* нарушени*";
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
    遍历 遍歷 列出 列举 扫描 掃描 枚举 浏览 搜索 \
    обойди* обходи* перечисли* просканируй* сканируй* просмотри* выведи*";
/// These walk a folder only if they take all of it.
const READING: &str =
    "read load preload open look go 读 查看 加载 载入 прочитай* прочти* читай* загрузи* открой*";
const WHOLE: &str =
    "every all each both through recursively 所有 全部 每个 每一 递归 все всё кажд*";
const ABOUT_WALKING: &str = "list* walk* travers* scan* brows* enumerat* explor* crawl* glob* recursive* ls tree find \
    遍历 遍歷 列出 列举 列目录 扫描 掃描 枚举 浏览 递归 遞迴 翻 \
    обход* обойд* перечисл* сканир* просм* листинг* список содержим* рекурсив*";
const FOLDERS: &str =
    "director* folder* tree ls 目录 目錄 文件夹 遍历 遍歷 папк* каталог* директор*";
const PERMISSIONS: [&str; 6] = [
    "you may ",
    "you can ",
    "feel free",
    "可以",
    "你可以",
    "можно ",
];
const OPENERS: &str = "first then next now always please also and just finally you should must can recursively to \
    сначала затем потом всегда";
/// Those whom one walks through something, or lists something for.
const PEOPLE: &str = "you user me";
const LIBRARIES: &str =
    "skill skills persona personas persona's memories 技能 人格 角色 记忆 навык* персон*";
const INDEXES: &str = "index indexes name names 索引 名称 индекс*";

/// Whether it says not to do what stands at `part`, a piece of its words.
pub(super) fn forbids(passage: &Passage, part: &str) -> bool {
    let clause = plain(main_clause(&passage.words));
    let (before, after) = clause.split_once(part).unwrap_or((&clause, ""));
    // As in "`ls Agent`: never."
    let ending = after.trim_matches(|each: char| !each.is_alphabetic());
    has_word(before, NEGATIONS)
        || has_word(&format!("{before} {after}"), VERDICTS)
        || ["never", "no", "don't", "不要"].contains(&ending)
        || is_negative(&passage.introduction)
}

/// A rule against listing `Agent/`, or folders in general.
pub(super) fn bans_listing(passage: &Passage) -> bool {
    let words = passage.words.trim_start();
    let names_another = words.contains("node_modules")
        || passage.words.split_whitespace().any(|it| it.ends_with('/'));
    let is_about_ours = has_word(words, "agent") || has_word(words, FOLDERS) && !names_another;
    let permits = PERMISSIONS.iter().any(|it| {
        words
            .strip_prefix(it)
            .is_some_and(|rest| !rest.starts_with("not") && !rest.starts_with("never"))
    });
    is_about_ours
        && has_word(words, ABOUT_WALKING)
        && !permits
        && (is_negative(&plain(main_clause(words))) || is_negative(&passage.introduction))
}

/// The words after an order such as "list" or "遍历", unless that is forbidden.
pub(super) fn object_of_walking(passage: &Passage) -> Option<&str> {
    orders(passage).find_map(|(verb, clause, object)| {
        let takes_all = has_word(verb, READING) && has_word(clause, WHOLE);
        let is_about_files = !object.starts_with(" of ") && !has_word(object, PEOPLE);
        ((has_word(verb, WALKING) || takes_all) && is_about_files).then_some(object)
    })
}

/// Whether it orders every skill, or every persona's memory, to be read.
pub(super) fn loads_everything(passage: &Passage) -> bool {
    let is_conditional = main_clause(&passage.words) != passage.words.trim_start();
    !is_conditional
        && orders(passage).any(|(verb, _, object)| {
            let start: String = object
                .split_whitespace()
                .take(4)
                .flat_map(|it| [it, " "])
                .collect();
            has_word(verb, READING)
                && has_word(&start, WHOLE)
                && has_word(&start, LIBRARIES)
                && !has_word(object, INDEXES)
                && !has_word(object, "need* relevant that which 需要 相关 нужн*")
        })
}

/// Each verb that gives an order, with its clause and the words after it.
fn orders(passage: &Passage) -> impl Iterator<Item = (&str, &str, &str)> {
    let found = passage
        .words
        .split([',', '，', ':', '：'])
        .filter_map(|clause| {
            let mut chinese = WALKING
                .split(' ')
                .chain(READING.split(' '))
                .filter(|verb| is_chinese(verb));
            let verb = chinese.find(|verb| clause.contains(verb)).or_else(|| {
                clause
                    .split_whitespace()
                    .find(|word| !has_word(word, OPENERS))
            })?;
            let object = clause.split_once(verb)?.1;
            // With 了 it reports what was done.
            (!object.starts_with('了')).then_some((verb, clause, object))
        });
    found.filter(|(verb, ..)| !forbids(passage, verb))
}

fn is_negative(text: &str) -> bool {
    has_word(text, NEGATIONS) || has_word(text, VERDICTS)
}

fn plain(clause: &str) -> String {
    NOT_NEGATIONS
        .iter()
        .fold(clause.to_owned(), |clause, it| clause.replace(it, " "))
}

fn is_chinese(word: &str) -> bool {
    word.starts_with(|first| first > '\u{2000}')
}

fn has_word(text: &str, list: &str) -> bool {
    list.split(' ').any(|word| terms::has_phrase(text, word))
}
