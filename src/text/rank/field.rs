//! The four fields of a document, and how their counts share one number.

/// The number of terms in each [`SearchField`].
pub(crate) type Lengths = [u16; 4];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SearchField {
    Name,
    Triggers,
    Description,
    Body,
}

impl SearchField {
    pub(super) const ALL: [Self; 4] = [Self::Name, Self::Triggers, Self::Description, Self::Body];

    pub(super) fn weight(self) -> f32 {
        match self {
            Self::Name => 3.0,
            Self::Triggers => 2.5,
            Self::Description => 1.0,
            Self::Body => 0.1,
        }
    }

    /// How far the field's length counts against it. A long description is mostly a thorough one.
    pub(super) fn length_bias(self) -> f32 {
        match self {
            Self::Name => 1.0,
            Self::Triggers | Self::Description => 0.5,
            Self::Body => 0.75,
        }
    }

    /// Packed counts with `count` in this field alone, or the most that its bits hold.
    pub(super) fn pack(self, count: u16) -> u16 {
        count.min(self.mask()) << self.shift()
    }

    pub(super) fn unpack(self, counts: u16) -> u16 {
        counts >> self.shift() & self.mask()
    }

    fn shift(self) -> u16 {
        [14, 11, 8, 0][self as usize]
    }

    fn mask(self) -> u16 {
        [3, 7, 7, 255][self as usize]
    }
}

/// Adds two packed counts field by field.
pub(crate) fn add_counts(one: u16, other: u16) -> u16 {
    SearchField::ALL
        .iter()
        .map(|field| field.pack(field.unpack(one) + field.unpack(other)))
        .sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_count_does_not_spill_into_the_next_field() {
        let full = SearchField::Body.pack(255);

        assert_eq!(add_counts(full, SearchField::Body.pack(1)), full);
    }
}
