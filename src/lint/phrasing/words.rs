//! Word lists in English, Chinese and Russian, in lower case. A final `*` matches any ending.
//!
//! Each language starts a line of its own, so rustfmt is told to skip this file.

/// Words that forbid what follows them.
pub(super) const NEGATIONS: &[&str] = &[
    "never", "not", "no", "nor", "don't", "dont", "mustn't", "shouldn't", "cannot", "can't",
    "avoid*", "refrain*", "without", "instead", "rather", "stop",
    "不", "勿", "别", "別", "避免", "无需",
    "не", "никогда", "без", "вместо", "избега*",
];

/// Words that forbid a thing wherever they stand in its sentence.
pub(super) const PROHIBITIONS: &[&str] = &[
    "forbid*", "prohibit*", "ban", "banned", "disallow*", "violat*", "wrong", "bad", "wast*",
    "anti", "refus*", "denied", "denies", "blocked", "blocks", "off limits", "is not", "isn't",
    "are not", "aren't", "is never", "must not", "must never", "should not", "never do",
    "not do", "don't do",
    "❌", "🚫", "禁", "浪费", "错误", "违规", "违反", "拒绝", "拦截", "不允许", "不行",
    "不可取", "不许",
    "нельзя", "запрещ*", "запрет*", "недопустим*", "нарушени*",
];

/// A whole answer that forbids what comes before it, as in "`ls Agent`: never."
pub(super) const REFUSALS: &[&str] = &[
    "never", "no", "don't",
    "不要",
];

/// Phrases that contain a negation but forbid nothing.
pub(super) const FALSE_NEGATIONS: &[&str] = &[
    "don't forget", "do not forget",
    "не забудь",
    "别忘", "不要忘", "分别", "类别", "特别", "不同",
];

/// How a sentence starts that allows something.
pub(super) const PERMISSIONS: &[&str] = &[
    "you may ", "you can ", "feel free",
    "可以", "你可以",
    "можно ",
];

/// Words that may come before the verb of an order.
pub(super) const OPENERS: &[&str] = &[
    "first", "then", "next", "now", "always", "please", "also", "and", "just", "finally", "you",
    "should", "must", "can", "recursively", "to",
    "сначала", "затем", "потом", "всегда",
];

/// Orders to go through a folder.
pub(super) const LISTING_VERBS: &[&str] = &[
    "list", "walk", "traverse", "scan", "browse", "enumerate", "explore", "crawl", "glob",
    "search",
    "遍历", "遍歷", "列出", "列举", "扫描", "掃描", "枚举", "浏览", "搜索",
    "обойди*", "обходи*", "перечисли*", "просканируй*", "сканируй*", "просмотри*", "выведи*",
];

/// Orders that go through a folder only together with one of `EVERYTHING`.
pub(super) const READING_VERBS: &[&str] = &[
    "read", "load", "preload", "open", "look", "go",
    "读", "查看", "加载", "载入",
    "прочитай*", "прочти*", "читай*", "загрузи*", "открой*",
];

/// Words for all of something.
pub(super) const EVERYTHING: &[&str] = &[
    "every", "all", "each", "both", "through", "recursively",
    "所有", "全部", "每个", "每一", "递归",
    "все", "всё", "кажд*",
];

/// Words that narrow "all" down, as in "all skills that you need".
pub(super) const RESTRICTIONS: &[&str] = &[
    "need*", "relevant", "that", "which",
    "需要", "相关",
    "нужн*",
];

/// Any form of a word for listing, as a rule against it would use.
pub(super) const LISTING_TERMS: &[&str] = &[
    "list*", "walk*", "travers*", "scan*", "brows*", "enumerat*", "explor*", "crawl*", "glob*",
    "recursive*", "ls", "tree", "find",
    "遍历", "遍歷", "列出", "列举", "列目录", "扫描", "掃描", "枚举", "浏览", "递归", "遞迴",
    "翻",
    "обход*", "обойд*", "перечисл*", "сканир*", "просм*", "листинг*", "список", "содержим*",
    "рекурсив*",
];

/// Words that show a sentence to be about folders.
pub(super) const FOLDERS: &[&str] = &[
    "director*", "folder*", "tree", "ls",
    "目录", "目錄", "文件夹", "遍历", "遍歷",
    "папк*", "каталог*", "директор*",
];

/// Those whom one walks through something, or lists something for.
pub(super) const PEOPLE: &[&str] = &[
    "you", "user", "me",
];

/// What a boot must not load all of.
pub(super) const SKILLS_AND_PERSONAS: &[&str] = &[
    "skill", "skills", "persona", "personas", "persona's", "memories",
    "技能", "人格", "角色", "记忆",
    "навык*", "персон*",
];

/// What a boot may load all of.
pub(super) const INDEXES: &[&str] = &[
    "index", "indexes", "name", "names",
    "索引", "名称",
    "индекс*",
];
