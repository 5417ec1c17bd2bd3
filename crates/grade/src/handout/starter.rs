//! A project for a student to begin from: each part as an empty function, and unit tests of the moves.

use std::collections::{BTreeMap, VecDeque};

use dicerace_core::rules::Game;
use dicerace_core::rules::text::printable;
use dicerace_studio::render::lines::wrap;

use super::parts::{check_command, part_requirement};
use crate::assignment::{Assignment, Kind, Part, die_of, move_of, totals};
use crate::coverage::is_home;
use crate::findings::should_end;
use crate::language::snake_case;
use crate::{Language, cover};

const WIDTH: usize = 100;
/// A test that takes more moves to set up is left out.
const MAX_SETUP: usize = 40;

/// Each file's name and text.
pub fn starter(game: &Game, assignment: &Assignment) -> Result<Vec<(String, String)>, String> {
    let language = assignment.language;
    if !language.has_classes() {
        return Err(format!(
            "a starter can be written in Java or Python, and this assignment is in {}",
            language.name()
        ));
    }
    let mut owners: BTreeMap<String, Vec<Part>> = BTreeMap::new();
    for part in assignment.parts.iter().filter(|part| !matches!(part.kind, Kind::Uses | Kind::Constants)) {
        let owner = if part.owner.is_empty() { "Game".to_owned() } else { part.owner.clone() };
        owners.entry(owner.clone()).or_default().push(Part { owner, ..part.clone() });
    }
    let mut files = Vec::new();
    for parts in owners.values() {
        let (source, tests) = match language {
            Language::Java => (java(game, parts), junit(game, parts)),
            _ => (python(game, parts), pytest(game, parts)),
        };
        files.push((parts[0].file_in(language), source));
        files.extend(tests);
    }
    let how = if language == Language::Java {
        "Open this folder in BlueJ, or in any editor."
    } else {
        "Run the tests with pytest."
    };
    let readme = format!(
        "{}\n\n{how} To see your marks, run this here:\n\n    {}\n",
        printable(game.name()),
        check_command(assignment)
    );
    files.extend([("README.TXT".to_owned(), readme), (assignment.file_name.clone(), assignment.text.clone())]);
    files.extend(
        (language == Language::Java)
            .then(|| ("package.bluej".to_owned(), "#BlueJ package file\nproject.charset=UTF-8\n".to_owned())),
    );
    Ok(files)
}

/// A part's requirement as a comment's lines. It has no names of the game's, so it is safe there.
fn comment(game: &Game, part: &Part, language: Language, indent: &str) -> String {
    let text = wrap(&part_requirement(game, part, language), WIDTH - indent.len(), 0);
    text.lines().map(|line| format!("{indent}{line}\n")).collect()
}

fn java(game: &Game, parts: &[Part]) -> String {
    let member = |part: &Part| {
        let result = if part.kind.has_result() { "        return 0;\n" } else { "" };
        let (comment, signature) = (comment(game, part, Language::Java, "     * "), part.signature(Language::Java));
        format!("    /**\n{comment}     */\n    {signature} {{\n        // Your code goes here.\n{result}    }}\n")
    };
    format!("public class {} {{\n{}}}\n", parts[0].owner, parts.iter().map(member).collect::<Vec<_>>().join("\n"))
}

fn python(game: &Game, parts: &[Part]) -> String {
    let mut blocks = Vec::new();
    for part in parts {
        let indent = if part.kind == Kind::Class || part.kind.is_method() { "    " } else { "" };
        let class = if part.kind == Kind::Class { format!("class {}:\n", part.owner) } else { String::new() };
        let body = if part.kind.has_result() { "return 0" } else { "pass" };
        let signature =
            if part.kind == Kind::Program { "def main()".to_owned() } else { part.signature(Language::Python) };
        let comment = comment(game, part, Language::Python, &format!("{indent}    # "));
        blocks.push(format!("{class}{indent}{signature}:\n{comment}{indent}    {body}\n"));
    }
    let has_main = parts.iter().any(|part| part.kind == Kind::Program);
    blocks.extend(has_main.then(|| "if __name__ == \"__main__\":\n    main()\n".to_owned()));
    blocks.join("\n")
}

/// One move to test.
struct Case {
    from: i64,
    total: i64,
    to: i64,
    /// Whether any square from `to` on will do.
    may_pass: bool,
    /// The moves from the start to `from`.
    setup: Vec<i64>,
    /// What should happen, as a string in Java or Python.
    message: String,
}

/// The rows of `table --cover`. With `from_start`, only those that play can come to.
fn cases(game: &Game, from_start: bool) -> Vec<Case> {
    let start = game.board().start().number();
    let (mut routes, mut queue) = (BTreeMap::from([(start, Vec::new())]), VecDeque::from([start]));
    // Ordinary moves are tried first, so that a wrong rule fails few tests but its own.
    for is_plain in [true, false] {
        while let Some(from) = queue.pop_front() {
            for moved in totals(game).into_iter().rev().filter_map(|total| move_of(game, from, total)) {
                let (to, route) = (moved.to().number(), [&routes[&from][..], &[moved.throw().total()]].concat());
                if (moved.steps().is_empty() || !is_plain) && route.len() <= MAX_SETUP && !routes.contains_key(&to) {
                    routes.insert(to, route);
                    queue.push_back(to);
                }
            }
        }
        queue.extend(routes.keys());
    }
    let mut cases = BTreeMap::new();
    for moved in cover(game) {
        let (from, total, to) = (moved.from().number(), moved.throw().total(), moved.to().number());
        let Some(setup) = routes.get(&from).cloned().or((!from_start).then(Vec::new)) else { continue };
        // Outside ASCII, a source file's meaning would depend on the student's machine.
        let plain = should_end(game, &moved).replace(|mark: char| !mark.is_ascii() || "\\\"".contains(mark), "?");
        let (may_pass, message) =
            (is_home(game, to) && is_home(game, to + 1), format!("\"{}\"", printable(&plain).replace('\\', "?")));
        cases.insert((from, total), Case { from, total, to, may_pass, setup, message });
    }
    cases.into_values().collect()
}

fn find(parts: &[Part], kind: Kind) -> Option<&Part> {
    parts.iter().find(|part| part.kind == kind)
}

fn test_name(case: &Case) -> String {
    format!("from_{}_by_{}", case.from, case.total).replace('-', "minus_")
}

fn faces(game: &Game) -> String {
    die_of(game).iter().map(|(face, _)| face.to_string()).collect::<Vec<_>>().join(", ")
}

fn junit(game: &Game, parts: &[Part]) -> Option<(String, String)> {
    let owner = &parts[0].owner;
    let test = |name: &str, body: String| format!("    @Test\n    public void {name}() {{\n{body}    }}\n");
    let assertion = |case: &Case, square: String| match case.may_pass {
        true => format!("        assertTrue({square} >= {}, {});\n", case.to, case.message),
        false => format!("        assertEquals({}, {square}, {});\n", case.to, case.message),
    };
    let mut tests = Vec::new();
    if let Some(Part { member, .. }) = find(parts, Kind::Roll) {
        let body = format!(
            "        java.util.Set<Integer> seen = new java.util.TreeSet<>();\n        \
             for (int i = 0; i < 10000; i++) seen.add({owner}.{member}());\n        \
             assertEquals(\"[{}]\", seen.toString());\n",
            faces(game)
        );
        tests.push(test("every_face_comes", body));
    }
    if let Some(Part { member, .. }) = find(parts, Kind::Move) {
        let body = |case: &Case| assertion(case, format!("{owner}.{member}({}, {})", case.from, case.total));
        tests.extend(cases(game, false).iter().map(|case| test(&test_name(case), body(case))));
    }
    if let (Some(by), Some(location)) = (find(parts, Kind::MoveBy), find(parts, Kind::Location)) {
        let body = |case: &Case| {
            let moves = case
                .setup
                .iter()
                .chain([&case.total])
                .map(|total| format!("        game.{}(0, {total});\n", by.member));
            let square = format!("game.{}(0)", location.member);
            format!("        {owner} game = new {owner}(2);\n{}{}", String::from_iter(moves), assertion(case, square))
        };
        tests.extend(cases(game, true).iter().map(|case| test(&format!("player_{}", test_name(case)), body(case))));
    }
    let imports = "import static org.junit.jupiter.api.Assertions.*;\n\nimport org.junit.jupiter.api.Test;";
    let text = format!("{imports}\n\npublic class {owner}Test {{\n{}}}\n", tests.join("\n"));
    (!tests.is_empty()).then(|| (format!("{owner}Test.java"), text))
}

fn pytest(game: &Game, parts: &[Part]) -> Option<(String, String)> {
    let (owner, module) = (&parts[0].owner, snake_case(&parts[0].owner));
    let name = |kind| Some(find(parts, kind)?.member_in(Language::Python));
    let assertion = |case: &Case, square: String| {
        format!("    assert {square} {} {}, {}\n", if case.may_pass { ">=" } else { "==" }, case.to, case.message)
    };
    let mut tests = Vec::new();
    if let Some(roll) = name(Kind::Roll) {
        let faces = faces(game);
        tests.push(format!(
            "def test_every_face_comes():\n    assert {{{module}.{roll}() for _ in range(10000)}} == {{{faces}}}\n"
        ));
    }
    if let Some(function) = name(Kind::Move) {
        let body = |case: &Case| assertion(case, format!("{module}.{function}({}, {})", case.from, case.total));
        tests.extend(cases(game, false).iter().map(|case| format!("def test_{}():\n{}", test_name(case), body(case))));
    }
    if let (Some(by), Some(location)) = (name(Kind::MoveBy), name(Kind::Location)) {
        let body = |case: &Case| {
            let moves = case.setup.iter().chain([&case.total]).map(|total| format!("    race.{by}(0, {total})\n"));
            let square = format!("race.{location}(0)");
            format!("    race = {module}.{owner}(2)\n{}{}", String::from_iter(moves), assertion(case, square))
        };
        tests.extend(
            cases(game, true).iter().map(|case| format!("def test_player_{}():\n{}", test_name(case), body(case))),
        );
    }
    (!tests.is_empty()).then(|| (format!("test_{module}.py"), format!("import {module}\n\n\n{}", tests.join("\n\n"))))
}
