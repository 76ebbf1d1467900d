//! The exit status of a command.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Status(pub u8);

impl Status {
    pub(super) const FINE: Self = Self(0);
    pub(super) const FINDINGS: Self = Self(1);
    pub(super) const REFUSED: Self = Self(2);

    pub(super) fn findings_if(found: bool) -> Self {
        if found { Self::FINDINGS } else { Self::FINE }
    }
}
