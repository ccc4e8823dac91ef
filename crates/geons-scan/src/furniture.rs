//! The kinds of furniture that the simulator builds and that the search tells apart.

/// What a large thing in a room is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Furniture {
    /// Its front is its foot.
    Bed,
    /// Closed storage: a wardrobe, a chest of drawers, a run of kitchen units.
    Cabinet,
    /// One seat with a back, armchairs included.
    Chair,
    /// Open storage: a bookcase or a rack.
    Shelf,
    /// Two or more upholstered seats.
    Sofa,
    /// Desks and coffee tables included.
    Table,
    /// Of none of these kinds.
    Other,
}

impl Furniture {
    /// In the order of their numbers.
    pub const ALL: [Self; 7] =
        [Self::Bed, Self::Cabinet, Self::Chair, Self::Shelf, Self::Sofa, Self::Table, Self::Other];
    /// The names of all but the last.
    pub const NAMES: [&str; 6] = ["bed", "cabinet", "chair", "shelf", "sofa", "table"];

    /// Whether its shape tells its front from its back.
    pub fn has_front(self) -> bool {
        !matches!(self, Self::Table | Self::Other)
    }
}
