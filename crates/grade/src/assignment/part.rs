//! The parts that an assignment can ask for, and how each is written in each language.

use dicerace_core::rules::text::quoted;

use crate::Language;
use crate::language::snake_case;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PartKind {
    Roll,
    Move,
    Program,
    Uses,
    Class,
    Location,
    MoveBy,
    MoveAtRandom,
    NextMove,
    WholeGame,
    Constants,
}

#[derive(Clone, Debug)]
pub(crate) struct PartSpec {
    pub kind: PartKind,
    /// The class or module, and the function or method in it. Either is empty where the part has none.
    pub owner: String,
    pub member: String,
    pub marks: f64,
    /// The other parts of the same name. In Python one definition must serve for them all.
    pub overloads: Vec<PartKind>,
}

impl PartKind {
    pub const ALL: [(&str, Self); 11] = [
        ("roll", Self::Roll),
        ("move", Self::Move),
        ("program", Self::Program),
        ("uses", Self::Uses),
        ("class", Self::Class),
        ("location", Self::Location),
        ("move_by", Self::MoveBy),
        ("move_at_random", Self::MoveAtRandom),
        ("next_move", Self::NextMove),
        ("whole_game", Self::WholeGame),
        ("constants", Self::Constants),
    ];

    /// Its key in the file, which also begins the names of its checks.
    pub fn key(self) -> &'static str {
        Self::ALL[self as usize].0
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Roll | Self::Move)
    }

    pub fn is_method(self) -> bool {
        matches!(self, Self::Location | Self::MoveBy | Self::MoveAtRandom | Self::NextMove | Self::WholeGame)
    }

    pub fn parameters(self) -> &'static [&'static str] {
        match self {
            Self::Move => &["position", "movement"],
            Self::Class => &["players"],
            Self::Location | Self::MoveAtRandom => &["player"],
            Self::MoveBy => &["player", "spaces"],
            _ => &[],
        }
    }

    /// Whether a call gives a number.
    pub fn has_result(self) -> bool {
        matches!(self, Self::Roll | Self::Move | Self::Location)
    }
}

impl PartSpec {
    /// The name of its function or method, as is usual in a language.
    pub fn member_in(&self, language: Language) -> String {
        if language == Language::Python { snake_case(&self.member) } else { self.member.clone() }
    }

    /// The file that it would be written in.
    pub fn file_in(&self, language: Language) -> String {
        match language {
            Language::Java => format!("{}.java", self.owner),
            Language::Python => format!("{}.py", snake_case(&self.owner)),
            Language::JavaScript => format!("{}.js", snake_case(&self.owner)),
            Language::C | Language::Rust => format!("{}.c", snake_case(&self.owner)),
        }
    }

    /// What a report calls it.
    pub fn title(&self, language: Language) -> String {
        match (self.kind, language) {
            (PartKind::Uses, _) => "using the functions".to_owned(),
            (PartKind::Constants, _) => "named constants".to_owned(),
            (PartKind::Class, _) => format!("class {}", self.owner),
            (PartKind::Program, _) if self.owner.is_empty() || language == Language::C => "the program".to_owned(),
            (kind, Language::Java) if !kind.is_method() => format!("{}.{}", self.owner, self.member),
            (PartKind::Program, _) => self.file_in(language),
            _ => format!("{}({})", self.member_in(language), self.kind.parameters().join(", ")),
        }
    }

    /// Its first line, as a student would write it.
    pub fn signature(&self, language: Language) -> String {
        let (name, parameters) = (self.member_in(language), self.kind.parameters());
        let typed = parameters.iter().map(|parameter| format!("int {parameter}")).collect::<Vec<_>>().join(", ");
        let result = if self.kind.has_result() { "int" } else { "void" };
        let shared = self.shared_parameters();
        let with_self = [&["self".to_owned()], &shared[..]].concat().join(", ");
        match (language, self.kind) {
            (Language::Java, PartKind::Program) => "public static void main(String[] args)".to_owned(),
            (Language::Java, PartKind::Class) => format!("public {}({typed})", self.owner),
            (Language::Java, kind) if kind.is_function() => format!("public static {result} {name}({typed})"),
            (Language::Java, _) => format!("public {result} {name}({typed})"),
            (Language::Python, PartKind::Class) => format!("def __init__({with_self})"),
            (Language::Python, kind) if kind.is_method() => format!("def {name}({with_self})"),
            (Language::Python, _) => format!("def {name}({})", shared.join(", ")),
            (Language::JavaScript, _) => format!("export function {name}({})", parameters.join(", ")),
            (Language::C | Language::Rust, _) => {
                format!("int {name}({})", if typed.is_empty() { "void" } else { &typed })
            }
        }
    }

    /// Python's parameters for it and its overloads, with a default for those that some of them lack.
    fn shared_parameters(&self) -> Vec<String> {
        let lists = || self.overloads.iter().chain([&self.kind]).map(|kind| kind.parameters());
        let longest = lists().max_by_key(|list| list.len()).unwrap_or_default();
        let default = |place| if lists().all(|list| place < list.len()) { "" } else { "=None" };
        longest.iter().enumerate().map(|(place, name)| format!("{name}{}", default(place))).collect()
    }

    /// "`def roll()` in `utils.py`".
    pub fn described(&self, language: Language) -> String {
        // Names are checked to be plain, and `quoted` would cut a signature short.
        let (signature, file) = (format!("`{}`", self.signature(language)), quoted(&self.file_in(language)));
        let owner = quoted(&self.owner);
        match (language, self.kind) {
            (_, PartKind::Uses | PartKind::Constants) => self.title(language),
            (_, PartKind::Program) if self.owner.is_empty() || language == Language::C => "a program".to_owned(),
            (Language::Python | Language::JavaScript, PartKind::Program) => format!("a program that starts in {file}"),
            (Language::C, _) => signature,
            (_, PartKind::Class) => format!("class {owner}, with {signature}"),
            (_, kind) if kind.is_method() || language == Language::Java => format!("{signature} in class {owner}"),
            _ => format!("{signature} in {file}"),
        }
    }
}
