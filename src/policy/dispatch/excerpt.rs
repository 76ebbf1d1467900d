//! Fitting several texts into one budget of tokens.

use crate::text::tokens;

const GAP: &str = "\n[…]\n";
/// No more than this is kept for each token, even of a text that is mostly spaces.
const MOST_BYTES_PER_TOKEN: usize = 16;

/// An equal share for each size. What a small one leaves over goes to the larger ones.
pub(super) fn shares(sizes: &[usize], budget: usize) -> Vec<usize> {
    let mut smallest_first: Vec<usize> = (0..sizes.len()).collect();
    smallest_first.sort_by_key(|&position| sizes[position]);

    let mut shares = vec![0; sizes.len()];
    let mut left = budget;
    for (served, &position) in smallest_first.iter().enumerate() {
        shares[position] = sizes[position].min(left / (sizes.len() - served));
        left -= shares[position];
    }

    shares
}

/// The start and the end of a text that is over `limit`. A report's verdict comes last, so the
/// end gets the larger part.
pub(super) fn ends(text: &str, limit: usize) -> String {
    let head = tokens::prefix(text, limit / 3);
    let spent = tokens::estimate(head) + tokens::estimate(GAP);
    let tail = suffix(&text[head.len()..], limit.saturating_sub(spent));

    format!("{}{GAP}{}", head.trim_end(), tail.trim_start())
}

/// The longest end of `text` that costs at most `limit` tokens.
fn suffix(text: &str, limit: usize) -> &str {
    let earliest = text.len().saturating_sub(limit * MOST_BYTES_PER_TOKEN);
    let starts: Vec<usize> = (earliest..text.len())
        .filter(|&offset| text.is_char_boundary(offset))
        .collect();

    let first_fit = starts.partition_point(|&start| tokens::estimate(&text[start..]) > limit);
    starts.get(first_fit).map_or("", |&start| &text[start..])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_short_text_leaves_goes_to_the_long_ones() {
        assert_eq!(shares(&[5000, 100, 600], 1000), [450, 100, 450]);
    }

    #[test]
    fn chinese_is_cut_between_characters_and_within_the_limit() {
        let text = format!("开头{}结尾", "中间的内容".repeat(500));

        let excerpt = ends(&text, 100);

        assert!(excerpt.starts_with("开头") && excerpt.ends_with("结尾"));
        assert!(tokens::estimate(&excerpt) <= 100);
    }
}
