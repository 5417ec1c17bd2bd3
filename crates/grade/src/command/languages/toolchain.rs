//! The versions of this machine's compilers, and whether they are too old for a program.

use std::io;
use std::process::Command;
use std::sync::OnceLock;

use super::source::SourceFile;

/// The major and minor numbers.
type Version = (u32, u32);

pub(super) struct Toolchain {
    name: &'static str,
    /// The command that prints its version.
    command: [&'static str; 2],
    /// The oldest version that has nearly all that today's students use.
    current: Version,
    version: OnceLock<Option<Version>>,
}

pub(super) static JAVA: Toolchain = Toolchain::new("Java", ["javac", "-version"], (25, 0));
pub(super) static NODE: Toolchain = Toolchain::new("Node", ["node", "--version"], (22, 0));
pub(super) static PYTHON: Toolchain = Toolchain::new("Python", ["python3", "--version"], (3, 12));
pub(super) static C: Toolchain = Toolchain::new("the C compiler", ["cc", "-dumpversion"], (13, 0));
pub(super) static CPP: Toolchain = Toolchain::new("the C++ compiler", ["c++", "-dumpversion"], (14, 0));
pub(super) static RUST: Toolchain = Toolchain::new("Rust", ["rustc", "--version"], (1, 85));

/// The version that brought something, what to call that, and how it shows in a program.
pub(super) struct Feature(pub Version, pub &'static str, pub Detector);

/// It must never match a program that does not use the feature, since that program would get no mark.
pub(super) enum Detector {
    /// Any of these runs of tokens, in which `*` is one name, number or string.
    Tokens(&'static [&'static str]),
    /// A call of this method, where the program has none of its own by that name.
    Method(&'static str),
    Test(fn(&SourceFile) -> bool),
}

impl Detector {
    pub fn matches(source: &SourceFile, pattern: &str) -> bool {
        let is_word = |token: &str| token.starts_with(|first: char| first.is_alphanumeric() || first == '"');
        let fits = |(wanted, token): (&str, &String)| if wanted == "*" { is_word(token) } else { wanted == token };
        source.tokens.windows(pattern.split(' ').count()).any(|run| pattern.split(' ').zip(run).all(fits))
    }

    fn shows_in(&self, sources: &[&SourceFile]) -> bool {
        match self {
            Self::Tokens(patterns) => {
                sources.iter().any(|source| patterns.iter().any(|one| Self::matches(source, one)))
            }
            Self::Method(name) => {
                let runs = sources.iter().flat_map(|source| source.tokens.windows(3));
                let mut uses = runs.filter(|run| run[1] == *name).peekable();
                uses.peek().is_some() && uses.all(|run| run[0] == "." && run[2] == "(")
            }
            Self::Test(test) => sources.iter().any(|source| test(source)),
        }
    }
}

impl Toolchain {
    const fn new(name: &'static str, command: [&'static str; 2], current: Version) -> Self {
        Self { name, command, current, version: OnceLock::new() }
    }

    /// There is none if the toolchain is missing, which the build will report.
    fn version(&self) -> Option<Version> {
        *self.version.get_or_init(|| {
            let output = Command::new(self.command[0]).arg(self.command[1]).output().ok()?;
            // Java 8 prints it as an error, after any warnings.
            let text = if output.stdout.is_empty() { output.stderr } else { output.stdout };
            parse(String::from_utf8_lossy(&text).lines().last()?).filter(|_| output.status.success())
        })
    }

    pub fn major(&self) -> Option<u32> {
        Some(self.version()?.0)
    }

    /// Refuses a program that uses one of these features, if that came after this machine's version.
    pub fn check<'f>(
        &self,
        sources: &[&SourceFile],
        features: impl IntoIterator<Item = &'f Feature>,
    ) -> io::Result<()> {
        let newest = features.into_iter().filter(|feature| feature.2.shows_in(sources)).max_by_key(|feature| feature.0);
        let Some(&Feature(needed, what, _)) = newest else { return Ok(()) };
        let Some(version) = self.version().filter(|version| *version < needed) else { return Ok(()) };
        let (name, version, needed) = (self.name, shown(version), shown(needed));
        let reason = format!(
            "{name} is too old on this machine: it is version {version}, and the program uses {what}, which needs \
             {needed} or later"
        );
        Err(io::Error::new(io::ErrorKind::Unsupported, reason))
    }

    pub fn age_warning(&self) -> Option<String> {
        let version = self.version().filter(|version| *version < self.current)?;
        Some(format!("{} is version {} on this machine, which may be too old for it", self.name, shown(version)))
    }
}

fn parse(line: &str) -> Option<Version> {
    let line = line.strip_prefix("javac 1.").unwrap_or(line);
    let mut numbers = line.split(|mark: char| !mark.is_ascii_digit()).filter_map(|number| number.parse().ok());
    Some((numbers.next()?, numbers.next().unwrap_or(0)))
}

fn shown((major, minor): Version) -> String {
    if minor == 0 { major.to_string() } else { format!("{major}.{minor}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_are_read_as_each_tool_prints_them() {
        let lines = ["javac 1.8.0_472", "javac 11.0.24", "javac 25", "v12.22.9", "Python 3.10.12", "14"];
        assert_eq!(lines.map(|line| shown(parse(line).unwrap())), ["8", "11", "25", "12.22", "3.10", "14"]);
    }
}
