//! Names for players who bring none.

const SHADES: [&str; 16] = [
    "Amber", "Azure", "Cobalt", "Copper", "Coral", "Golden", "Indigo", "Ivory", "Jade", "Lilac", "Olive",
    "Onyx", "Ruby", "Saffron", "Silver", "Teal",
];
const MOODS: [&str; 16] = [
    "Bold", "Brisk", "Calm", "Clever", "Dapper", "Eager", "Gentle", "Jolly", "Keen", "Merry", "Nimble",
    "Patient", "Quiet", "Steady", "Swift", "Witty",
];
const ANIMALS: [&str; 16] = [
    "Badger", "Bison", "Crane", "Falcon", "Fox", "Gecko", "Hare", "Heron", "Ibex", "Lynx", "Marten", "Otter",
    "Panda", "Puffin", "Seal", "Wren",
];

pub(super) fn random() -> String {
    [MOODS, SHADES, ANIMALS].map(|words| words[rand::random_range(0..words.len())]).join(" ")
}
