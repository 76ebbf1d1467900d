//! Comparing sequences, such as the characters of two names or the folders of two paths.

/// How many items the two have in common at their start.
pub(crate) fn shared_prefix_length<T: PartialEq>(
    left: impl IntoIterator<Item = T>,
    right: impl IntoIterator<Item = T>,
) -> usize {
    std::iter::zip(left, right)
        .take_while(|(left, right)| left == right)
        .count()
}
