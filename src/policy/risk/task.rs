//! What the words of a task say about its risk, in English, Chinese and Russian.
//!
//! In the lists, a `*` matches any ending. A task must be in lower case.

use super::reasons::Reasons;
use crate::project::policy::Risk;
use crate::text::terms;

#[rustfmt::skip]
const HIGH_PHRASES: &[&str] = &[
    "auth", "authentication", "authorization", "authorisation", "public api", "concurrency",
    "security", "payment", "payments", "secrets", "credentials",
    "database migration*", "migrate the database", "数据库迁移", "миграци* баз*",
    "认证", "鉴权", "授权", "公开接口", "公共 api", "并发", "安全", "支付",
    "аутентификаци*", "авторизаци*", "публичн* api", "конкурентн*", "многопоточн*",
    "безопасност*", "платеж*", "платёж*",
];

#[rustfmt::skip]
const CRITICAL_PHRASES: &[&str] = &[
    "irreversibl*", "destructive migration*", "production", "to prod", "in prod", "on prod",
    "financial flow*",
    "不可逆", "破坏性迁移", "生产环境", "线上环境", "生产数据", "资金流",
    "необратим*", "деструктивн* миграци*", "продакш*", "на проде", "на прод", "в прод",
    "финансов* поток*",
];

#[rustfmt::skip]
const ARCHITECTURE_PHRASES: &[&str] = &[
    "global rules", "architecture",
    "全局规则", "架构",
    "глобальн* правил*", "архитектур*",
];

pub(super) fn add_reasons(reasons: &mut Reasons<'_>, task: &str) {
    add_mentions(reasons, task, Risk::High, HIGH_PHRASES);
    add_mentions(reasons, task, Risk::Critical, CRITICAL_PHRASES);
}

pub(super) fn is_about_architecture(task: &str) -> bool {
    ARCHITECTURE_PHRASES
        .iter()
        .any(|phrase| terms::has_phrase(task, phrase))
}

fn add_mentions(reasons: &mut Reasons<'_>, task: &str, risk: Risk, phrases: &[&'static str]) {
    for phrase in phrases {
        if terms::has_phrase(task, phrase) {
            reasons.add(risk, "the task mentions", phrase.trim_end_matches('*'));
        }
    }
}
