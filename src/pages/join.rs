//! Joins a module with all that it imports, so that a page's script is one request.
//!
//! It reads lines and parses no JavaScript, so it takes only the forms of `import` and `export` that docs/pages.md lists.

use std::fmt::Write;

use anyhow::{Context, bail, ensure};

/// `read` gives a file's text by its name.
pub fn modules(entry: &str, read: &dyn Fn(&str) -> anyhow::Result<String>) -> anyhow::Result<String> {
    let mut joiner = Joiner { read, open: Vec::new(), done: Vec::new(), script: String::new() };
    joiner.add(entry)?;
    Ok(joiner.script)
}

/// The name of the file that `path` means, when `referrer` says it.
pub fn resolve(referrer: &str, path: &str) -> String {
    let mut parts: Vec<&str> = if path.starts_with('/') { Vec::new() } else { referrer.split('/').collect() };
    parts.pop();
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop(),
            part => parts.push(part),
        }
    }
    parts.join("/")
}

/// The lines of a script or a stylesheet, but for those that hold only a comment.
pub fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    let mut is_in_comment = false;
    source.lines().filter_map(move |line| {
        let code = line.trim_start();
        if !is_in_comment && !code.starts_with("/*") {
            return Some(line).filter(|_| !code.is_empty() && !code.starts_with("//"));
        }
        let after = code.split_once("*/").map(|(_, after)| after);
        is_in_comment = after.is_none();
        after.filter(|after| !after.trim().is_empty())
    })
}

struct Joiner<'a> {
    read: &'a dyn Fn(&str) -> anyhow::Result<String>,
    /// The chain of imports that is being followed.
    open: Vec<String>,
    /// The exports of the module at each index are in the constant `$<index>`.
    done: Vec<String>,
    script: String,
}

impl Joiner<'_> {
    fn add(&mut self, name: &str) -> anyhow::Result<usize> {
        if let Some(index) = self.done.iter().position(|done| done == name) {
            return Ok(index);
        }
        ensure!(
            !self.open.iter().any(|open| open == name),
            "{name} imports itself, by way of {}",
            self.open.join(", ")
        );
        self.open.push(name.to_owned());
        let source = (self.read)(name)?;
        let (mut body, mut exports, mut lines) = (String::new(), Vec::new(), code_lines(&source));
        while let Some(line) = lines.next() {
            if let Some(start) = line.strip_prefix("import ") {
                let mut import = start.to_owned();
                while !import.contains('"') {
                    import.push_str(lines.next().with_context(|| {
                        format!("{name} has an import that names no file in double quotes")
                    })?);
                }
                writeln!(body, "{}", self.import(name, &import)?)?;
            } else if let Some(value) = line.strip_prefix("export default ") {
                exports.push("default: $default");
                writeln!(body, "const $default = {value}")?;
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(
                    declared(declaration).with_context(|| format!("{name} cannot be joined at `{line}`"))?,
                );
                writeln!(body, "{declaration}")?;
            } else {
                writeln!(body, "{line}")?;
            }
        }
        let (index, exports) = (self.done.len(), exports.join(", "));
        writeln!(
            self.script,
            "// {name}\nconst ${index} = await (async () => {{\n{body}return {{ {exports} }};\n}})();"
        )?;
        self.done.extend(self.open.pop());
        Ok(index)
    }

    /// The statement that takes the place of `import <import>`.
    fn import(&mut self, importer: &str, import: &str) -> anyhow::Result<String> {
        let mut pieces = import.split('"');
        let (clause, path) = (pieces.next().unwrap_or_default(), pieces.next().unwrap_or_default());
        let index = self.add(&resolve(importer, path))?;
        Ok(match clause.trim().trim_end_matches("from").trim_end() {
            "" => String::new(),
            names if names.starts_with('{') => format!("const {} = ${index};", names.replace(" as ", ": ")),
            name if name.chars().all(is_of_name) => format!("const {name} = ${index}.default;"),
            other => bail!("{importer} cannot be joined at `import {other}`"),
        })
    }
}

/// `let` is left out, since an importer would get a copy that never changes.
fn declared(declaration: &str) -> Option<&str> {
    let keywords = ["const ", "class ", "function ", "function* ", "async function "];
    let rest = keywords.iter().find_map(|keyword| declaration.strip_prefix(keyword))?;
    rest.split(|letter| !is_of_name(letter)).next().filter(|name| !name.is_empty())
}

fn is_of_name(letter: char) -> bool {
    letter.is_alphanumeric() || "_$".contains(letter)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn join(files: &[(&str, &str)]) -> Result<String, String> {
        let read = |name: &str| {
            files.iter().find(|file| file.0 == name).map(|file| file.1.to_owned()).context("no such file")
        };
        modules(files[0].0, &read).map_err(|error| error.to_string())
    }

    #[test]
    fn each_module_comes_once_after_those_that_it_imports() {
        let script = join(&[
            (
                "a/main.js",
                "// Why.\nimport {\n  x as y,\n} from \"../b.js\";\nimport c from \"./c.js\";\n/**\n * Doc.\n */\n/** @type {T} */ y(c);",
            ),
            ("a/c.js", "import \"/b.js\";\nexport default 1;"),
            ("b.js", "export async function x() {}"),
        ]);
        let expected = "// b.js\nconst $0 = await (async () => {\nasync function x() {}\nreturn { x };\n})();\n\
            // a/c.js\nconst $1 = await (async () => {\n\nconst $default = 1;\nreturn { default: $default };\n})();\n\
            // a/main.js\nconst $2 = await (async () => {\nconst {  x: y,} = $0;\nconst c = $1.default;\n y(c);\nreturn {  };\n})();\n";
        assert_eq!(script.as_deref(), Ok(expected));
    }

    #[test]
    fn what_would_run_differently_when_joined_is_refused() {
        for (source, words) in [
            ("export let x = 1;", "at `export let x = 1;`"),
            ("export { x } from \"./b.js\";", "cannot be joined"),
            ("import * as b from \"./b.js\";", "at `import * as b`"),
            ("import x from './b.js';", "double quotes"),
            ("import \"./a.js\";", "imports itself"),
        ] {
            let error = join(&[("a.js", source), ("b.js", "")]).unwrap_err();
            assert!(error.contains(words), "{error}");
        }
    }
}
