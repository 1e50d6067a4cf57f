//! Points and rectangles, in screen coordinates.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point(pub f32, pub f32);

impl Point {
    pub(crate) fn distance(self, other: Self) -> f32 {
        (self.0 - other.0).hypot(self.1 - other.1)
    }

    pub(crate) fn midpoint(self, other: Self) -> Self {
        Self((self.0 + other.0) / 2.0, (self.1 + other.1) / 2.0)
    }
}

/// The top left and the bottom right corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect(pub(crate) Point, pub(crate) Point);

impl From<[f32; 4]> for Rect {
    fn from([left, top, right, bottom]: [f32; 4]) -> Self {
        Self(Point(left, top), Point(right, bottom))
    }
}

impl Rect {
    pub(crate) fn size(self) -> (f32, f32) {
        (self.1.0 - self.0.0, self.1.1 - self.0.1)
    }

    pub(crate) fn is_empty(self) -> bool {
        let (width, height) = self.size();
        !(width > 0.0 && height > 0.0)
    }

    pub(crate) fn centre(self) -> Point {
        self.0.midpoint(self.1)
    }

    pub(crate) fn contains(self, Point(x, y): Point) -> bool {
        (self.0.0..=self.1.0).contains(&x) && (self.0.1..=self.1.1).contains(&y)
    }

    pub(crate) fn encloses(self, other: Self) -> bool {
        self.contains(other.0) && self.contains(other.1)
    }

    pub(crate) fn clamp(self, Point(x, y): Point) -> Point {
        Point(x.max(self.0.0).min(self.1.0), y.max(self.0.1).min(self.1.1))
    }

    pub(crate) fn intersect(self, Self(min, max): Self) -> Self {
        Self(
            Point(self.0.0.max(min.0), self.0.1.max(min.1)),
            Point(self.1.0.min(max.0), self.1.1.min(max.1)),
        )
    }

    pub(crate) fn expand(self, by: f32) -> Self {
        let Self(min, max) = self;
        Self(Point(min.0 - by, min.1 - by), Point(max.0 + by, max.1 + by))
    }

    /// The whole point at these shares of the width and the height.
    pub(crate) fn point_at(self, across: f32, down: f32) -> Point {
        let between = |from: f32, to: f32, share: f32| ((1.0 - share) * from + share * to).round();
        let Self(min, max) = self;
        Point(between(min.0, max.0, across), between(min.1, max.1, down))
    }

    /// A point inside, even at 100%.
    pub(crate) fn percent(self, (across, down): super::Percent) -> Point {
        let share = |percent: u8| f32::from(percent.min(100)) / 100.0;
        self.expand(-1.0).point_at(share(across), share(down))
    }

    /// The inverse of that, for the nearest point inside.
    pub(crate) fn percent_of(self, point: Point) -> super::Percent {
        let (Point(x, y), (width, height)) = (self.clamp(point), self.size());
        let percent = |share: f32| (100.0 * share).round() as u8;
        (
            percent((x - self.0.0) / width),
            percent((y - self.0.1) / height),
        )
    }

    /// Whole points spread over the rectangle, `side` to a row.
    pub(crate) fn grid(self, side: u16) -> impl Iterator<Item = Point> {
        let cells = side * side * u16::from(!self.is_empty());
        let share = move |cell: u16| (f32::from(cell) + 0.5) / f32::from(side);
        (0..cells).map(move |cell| self.point_at(share(cell % side), share(cell / side)))
    }
}
