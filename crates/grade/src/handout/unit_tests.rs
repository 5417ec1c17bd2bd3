//! A starter's tests of the die and the moves, for JUnit 5 or pytest.

use std::collections::{BTreeMap, VecDeque};

use dicerace_core::rules::Game;
use dicerace_core::rules::text::printable;

use crate::assignment::{PartKind, PartSpec, die_of, move_of, totals};
use crate::coverage::is_home;
use crate::findings::should_end;
use crate::language::snake_case;
use crate::{Language, cover};

/// A test that takes more moves to set up is left out.
const MAX_SETUP: usize = 40;

/// The name and text of the file that tests the `parts` of one class or module, if any of them can be tested.
pub(super) fn file(game: &Game, parts: &[PartSpec], language: Language) -> Option<(String, String)> {
    let (owner, module, is_java) = (&parts[0].owner, snake_case(&parts[0].owner), language == Language::Java);
    let name = |kind| Some(parts.iter().find(|part| part.kind == kind)?.member_in(language));
    let holder = if is_java { owner } else { &module };
    let mut tests = Vec::new();
    let mut add = |name: &str, statements: Vec<String>| {
        tests.push(match is_java {
            true => {
                format!("    @Test\n    public void {name}() {{\n        {};\n    }}\n", statements.join(";\n        "))
            }
            false => format!("def test_{name}():\n    {}\n", statements.join("\n    ")),
        });
    };
    if let Some(roll) = name(PartKind::Roll) {
        let faces = die_of(game).iter().map(|(face, _)| face.to_string()).collect::<Vec<_>>().join(", ");
        let java = vec![
            "java.util.Set<Integer> seen = new java.util.TreeSet<>()".to_owned(),
            format!("for (int i = 0; i < 10000; i++) seen.add({owner}.{roll}())"),
            format!("assertEquals(\"[{faces}]\", seen.toString())"),
        ];
        let python = vec![format!("assert {{{module}.{roll}() for _ in range(10000)}} == {{{faces}}}")];
        add("every_face_comes", if is_java { java } else { python });
    }
    if let Some(function) = name(PartKind::Move) {
        for case in cases(game, false) {
            let square = format!("{holder}.{function}({}, {})", case.from, case.total);
            add(&case.name(), vec![case.assertion(&square, is_java)]);
        }
    }
    if let (Some(by), Some(location)) = (name(PartKind::MoveBy), name(PartKind::Location)) {
        let (object, made) = match is_java {
            true => ("game", format!("{owner} game = new {owner}(2)")),
            false => ("race", format!("race = {module}.{owner}(2)")),
        };
        for case in cases(game, true) {
            let moves = case.setup.iter().chain([&case.total]).map(|total| format!("{object}.{by}(0, {total})"));
            let assertion = case.assertion(&format!("{object}.{location}(0)"), is_java);
            add(
                &format!("player_{}", case.name()),
                [made.clone()].into_iter().chain(moves).chain([assertion]).collect(),
            );
        }
    }
    let imports = "import static org.junit.jupiter.api.Assertions.*;\n\nimport org.junit.jupiter.api.Test;";
    (!tests.is_empty()).then(|| match is_java {
        true => {
            (format!("{owner}Test.java"), format!("{imports}\n\npublic class {owner}Test {{\n{}}}\n", tests.join("\n")))
        }
        false => (format!("test_{module}.py"), format!("import {module}\n\n\n{}", tests.join("\n\n"))),
    })
}

/// One move to test.
struct TestedMove {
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

impl TestedMove {
    fn name(&self) -> String {
        format!("from_{}_by_{}", self.from, self.total).replace('-', "minus_")
    }

    fn assertion(&self, square: &str, is_java: bool) -> String {
        let Self { to, message, .. } = self;
        match (is_java, self.may_pass) {
            (true, true) => format!("assertTrue({square} >= {to}, {message})"),
            (true, false) => format!("assertEquals({to}, {square}, {message})"),
            (false, true) => format!("assert {square} >= {to}, {message}"),
            (false, false) => format!("assert {square} == {to}, {message}"),
        }
    }
}

/// The rows of `table --cover`. With `from_start`, only those that play can come to.
fn cases(game: &Game, from_start: bool) -> Vec<TestedMove> {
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
        cases.insert((from, total), TestedMove { from, total, to, may_pass, setup, message });
    }
    cases.into_values().collect()
}
