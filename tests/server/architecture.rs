//! The arrows between folders point one way, and only a list names a game.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

fn sources(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { sources(&path) } else { vec![path] }).collect()
}

fn word(text: &str) -> &str {
    &text[..text.find(|letter: char| !letter.is_alphanumeric() && letter != '_').unwrap_or(text.len())]
}

/// For each file of a crate: its top module, and its code without comments.
fn modules(root: &str) -> Vec<(String, PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join(root);
    let read = |path: PathBuf| {
        let top = word(path.strip_prefix(&root).unwrap().to_str().unwrap()).to_owned();
        let text = fs::read_to_string(&path).unwrap();
        let code =
            text.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n");
        (top, path, code)
    };
    sources(&root).into_iter().map(read).filter(|(top, ..)| !["lib", "main"].contains(&&**top)).collect()
}

#[test]
fn no_folder_imports_in_a_circle() {
    for root in ["src", "actors/src", "actors/ledger/src", "actors/rules/src"] {
        let files = modules(root);
        // A name that `lib.rs` exports belongs to the module that declares it.
        let home = |name: &str| {
            let declares = |code: &str| {
                ["pub struct ", "pub enum "]
                    .iter()
                    .any(|head| code.split(head).skip(1).any(|rest| word(rest) == name))
            };
            let by_name = files.iter().find(|(top, ..)| top == name);
            by_name.or_else(|| files.iter().find(|(.., code)| declares(code))).map(|(top, ..)| top.clone())
        };
        let mut imports: BTreeMap<&String, BTreeSet<String>> = BTreeMap::new();
        for (top, _, code) in &files {
            let names = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
                Some(list) => {
                    list[..list.find('}').unwrap()].split(',').map(|name| word(name.trim())).collect()
                }
                None => vec![word(rest)],
            });
            imports.entry(top).or_default().extend(names.filter_map(home).filter(|other| other != top));
        }
        while let Some(&leaf) =
            imports.keys().find(|top| imports[*top].iter().all(|other| !imports.contains_key(other)))
        {
            imports.remove(leaf);
        }
        assert!(imports.is_empty(), "in {root}, these are in a circle or build on one: {imports:#?}");
    }
}

#[test]
fn only_a_games_own_folder_and_the_list_name_it() {
    let host = ["src", "actors/src", "actors/ledger/src"].into_iter().flat_map(modules);
    for (_, path, code) in host.filter(|(top, ..)| top != "games") {
        // The brand's two colours are no game.
        let code = code.to_lowercase().replace("accent_color", "").replace("background_color", "");
        let named = code
            .split(|letter: char| !letter.is_alphabetic())
            .find(|name| ["mines", "color", "monopoly"].contains(name));
        assert_eq!(named, None, "{}", path.display());
    }
}

#[test]
fn no_game_reaches_for_the_hosts_wallet() {
    let games = ["src", "actors/src"].into_iter().flat_map(modules).filter(|(top, ..)| top == "games");
    for (_, path, code) in games {
        let mut names = code.split(|letter: char| !letter.is_alphanumeric());
        assert_eq!(
            names.find(|name| ["Services", "Ledger", "Tx"].contains(name)),
            None,
            "{}",
            path.display()
        );
    }
}
