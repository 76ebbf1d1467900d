//! Writing a path as a pattern for git's own files, so that it matches only that path.

const WILDCARDS: [char; 4] = ['\\', '*', '?', '['];

/// For an ignore file, which would drop a blank at the end.
pub(crate) fn for_ignoring(path: &str) -> String {
    escaped(path, &WILDCARDS).replace(' ', "\\ ")
}

/// For a part of a pattern in an attributes file, whose whole then needs [`quoted`].
pub(crate) fn literal(path: &str) -> String {
    escaped(path, &WILDCARDS)
}

/// In an attributes file a pattern ends at the first blank, unless it is quoted as in C.
pub(crate) fn quoted(pattern: String) -> String {
    if pattern.contains(' ') {
        format!("\"{}\"", escaped(&pattern, &['\\', '"']))
    } else {
        pattern
    }
}

/// The path that a pattern from [`for_ignoring`] stands for.
pub(crate) fn unescaped(pattern: &str) -> String {
    let mut path = String::new();
    let mut characters = pattern.chars();

    while let Some(character) = characters.next() {
        match character {
            '\\' => path.extend(characters.next()),
            plain => path.push(plain),
        }
    }
    path
}

fn escaped(text: &str, special: &[char]) -> String {
    let mut escaped = String::new();

    for character in text.chars() {
        if special.contains(&character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
