//! The fourteen squares and their figures.

use std::ops::{Add, AddAssign, Sub, SubAssign};

use serde::{Deserialize, Serialize};

/// Table cash, in cents. It is a score and never wallet money.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Cash(pub i64);

impl Cash {
    pub const STARTING: Cash = Cash::dollars(500);
    pub const PASSING_GO: Cash = Cash::dollars(70);

    pub const fn dollars(dollars: i64) -> Cash {
        Cash(dollars * 100)
    }

    /// The bank's 1% on a purchase, a sale or a rent. Every such figure is in whole dollars, so it is exact.
    pub(super) fn fee(self) -> Cash {
        Cash(self.0 / 100)
    }

    pub(super) fn with_fee(self) -> Cash {
        self + self.fee()
    }
}

impl Add for Cash {
    type Output = Cash;

    fn add(self, other: Cash) -> Cash {
        Cash(self.0 + other.0)
    }
}

impl Sub for Cash {
    type Output = Cash;

    fn sub(self, other: Cash) -> Cash {
        Cash(self.0 - other.0)
    }
}

impl AddAssign for Cash {
    fn add_assign(&mut self, other: Cash) {
        *self = *self + other;
    }
}

impl SubAssign for Cash {
    fn sub_assign(&mut self, other: Cash) {
        *self = *self - other;
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deed {
    pub price: Cash,
    pub rent: Cash,
}

impl Deed {
    /// What the bank pays for the property, before its fee.
    pub fn sell_price(self) -> Cash {
        Cash(self.price.0 / 2)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SquareKind {
    Property(Deed),
    Corner { cash_change: Cash, sends_to: Option<Square> },
}

struct Layout {
    name: &'static str,
    image: &'static str,
    kind: SquareKind,
}

const fn property(name: &'static str, image: &'static str, price: i64, rent: i64) -> Layout {
    let deed = Deed { price: Cash::dollars(price), rent: Cash::dollars(rent) };
    Layout { name, image, kind: SquareKind::Property(deed) }
}

const fn corner(name: &'static str, image: &'static str, change: i64, sends_to: Option<Square>) -> Layout {
    Layout { name, image, kind: SquareKind::Corner { cash_change: Cash::dollars(change), sends_to } }
}

const SQUARES: u8 = 14;

const BOARD: [Layout; SQUARES as usize] = [
    corner("GO", "/images/go.png", 100, None),
    property("Mediterranean Avenue", "/images/mediterranean.png", 60, 10),
    property("Baltic Avenue", "/images/baltic.png", 60, 10),
    property("Oriental Avenue", "/images/oriental.png", 100, 15),
    corner("Jail", "/images/jail.png", -100, None),
    property("Vermont Avenue", "/images/vermont.png", 100, 15),
    property("Virginia Avenue", "/images/virginia.png", 160, 25),
    corner("Free Parking", "/images/freeparking.png", -100, None),
    property("St. James Place", "/images/stjames.png", 180, 30),
    property("Tennessee Avenue", "/images/tennessee.png", 180, 30),
    property("New York Avenue", "/images/newyork.png", 200, 35),
    corner("Go to Jail", "/images/gotojail.png", -100, Some(Square::JAIL)),
    property("Kentucky Avenue", "/images/kentucky.png", 220, 40),
    property("Marvin Gardens", "/images/marvin.png", 280, 55),
];

/// A position on the board, 0 to 13.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "u8")]
pub struct Square(u8);

impl Square {
    pub const GO: Square = Square(0);
    pub const JAIL: Square = Square(4);

    pub fn all() -> impl Iterator<Item = Square> {
        (0..SQUARES).map(Square)
    }

    pub fn named(name: &str) -> Option<Square> {
        Square::all().find(|square| square.name() == name)
    }

    pub fn position(self) -> u8 {
        self.0
    }

    pub fn name(self) -> &'static str {
        self.layout().name
    }

    pub fn image_url(self) -> &'static str {
        self.layout().image
    }

    pub fn kind(self) -> SquareKind {
        self.layout().kind
    }

    /// `None` for a corner.
    pub fn deed(self) -> Option<Deed> {
        match self.kind() {
            SquareKind::Property(deed) => Some(deed),
            SquareKind::Corner { .. } => None,
        }
    }

    /// The square `die` steps on, and whether the walk reaches or passes GO.
    pub(super) fn advanced(self, die: u8) -> (Square, bool) {
        let reached = self.0 + die;
        (Square(reached % SQUARES), reached >= SQUARES)
    }

    fn layout(self) -> &'static Layout {
        &BOARD[usize::from(self.0)]
    }
}

impl TryFrom<u8> for Square {
    type Error = &'static str;

    fn try_from(position: u8) -> Result<Square, &'static str> {
        if position < SQUARES { Ok(Square(position)) } else { Err("a square is 0 to 13") }
    }
}
