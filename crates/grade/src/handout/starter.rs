//! A project for a student to begin from: each part as an empty function, and unit tests of the moves.

use std::collections::BTreeMap;

use dicerace_core::rules::Game;
use dicerace_core::rules::text::printable;
use dicerace_studio::render::lines::wrap;

use super::parts::{check_command, part_requirement};
use super::unit_tests;
use crate::Language;
use crate::assignment::{Assignment, PartKind, PartSpec};

const WIDTH: usize = 100;

/// Each file's name and text.
pub fn starter(game: &Game, assignment: &Assignment) -> Result<Vec<(String, String)>, String> {
    let language = assignment.language;
    if !language.has_classes() {
        let name = language.name();
        return Err(format!("a starter can be written in Java or Python, and this assignment is in {name}"));
    }
    let mut owners: BTreeMap<String, Vec<PartSpec>> = BTreeMap::new();
    for part in assignment.parts.iter().filter(|part| !matches!(part.kind, PartKind::Uses | PartKind::Constants)) {
        let owner = if part.owner.is_empty() { "Game".to_owned() } else { part.owner.clone() };
        owners.entry(owner.clone()).or_default().push(PartSpec { owner, ..part.clone() });
    }
    let (mut files, is_java) = (Vec::new(), language == Language::Java);
    for parts in owners.values() {
        let source = if is_java { java(game, assignment, parts) } else { python(game, assignment, parts) };
        files.push((parts[0].file_in(language), source));
        files.extend(unit_tests::file(game, parts, language));
    }
    let how = if is_java { "Open this folder in BlueJ, or in any editor." } else { "Run the tests with pytest." };
    let (title, command) = (printable(game.name()), check_command(assignment));
    let readme = format!("{title}\n\n{how} To see your marks, run this here:\n\n    {command}\n");
    files.extend([("README.TXT".to_owned(), readme), (assignment.file_name.clone(), assignment.text.clone())]);
    if is_java {
        files.push(("package.bluej".to_owned(), "#BlueJ package file\nproject.charset=UTF-8\n".to_owned()));
    }
    Ok(files)
}

/// A part's requirement as a comment's lines. It has no names of the game's, so it is safe there.
fn comment(game: &Game, assignment: &Assignment, part: &PartSpec, indent: &str) -> String {
    let text = wrap(&part_requirement(game, assignment, part, assignment.language), WIDTH - indent.len(), 0);
    text.lines().map(|line| format!("{indent}{line}\n")).collect()
}

fn java(game: &Game, assignment: &Assignment, parts: &[PartSpec]) -> String {
    let member = |part: &PartSpec| {
        let result = if part.kind.has_result() { "        return 0;\n" } else { "" };
        let (comment, signature) = (comment(game, assignment, part, "     * "), part.signature(Language::Java));
        format!("    /**\n{comment}     */\n    {signature} {{\n        // Your code goes here.\n{result}    }}\n")
    };
    format!("public class {} {{\n{}}}\n", parts[0].owner, parts.iter().map(member).collect::<Vec<_>>().join("\n"))
}

fn python(game: &Game, assignment: &Assignment, parts: &[PartSpec]) -> String {
    let mut blocks = Vec::new();
    for part in parts.iter().filter(|part| part.overloads.iter().all(|&other| part.kind < other)) {
        let indent = if part.kind == PartKind::Class || part.kind.is_method() { "    " } else { "" };
        let class = if part.kind == PartKind::Class { format!("class {}:\n", part.owner) } else { String::new() };
        let body = if part.kind.has_result() { "return 0" } else { "pass" };
        let signature =
            if part.kind == PartKind::Program { "def main()".to_owned() } else { part.signature(Language::Python) };
        let served = parts.iter().filter(|other| other.kind == part.kind || part.overloads.contains(&other.kind));
        let comment: String = served.map(|part| comment(game, assignment, part, &format!("{indent}    # "))).collect();
        blocks.push(format!("{class}{indent}{signature}:\n{comment}{indent}    {body}\n"));
    }
    let has_main = parts.iter().any(|part| part.kind == PartKind::Program);
    blocks.extend(has_main.then(|| "if __name__ == \"__main__\":\n    main()\n".to_owned()));
    blocks.join("\n")
}
