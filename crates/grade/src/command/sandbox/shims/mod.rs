//! The few lines in each language that have a program ask us for its random numbers, and skip its sleeps.
//!
//! They are loaded through the environment, so no file of the student's changes, and any command can start the program.
//! Where one cannot be compiled, programs in that language keep their own dice.

use std::error::Error;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;
use std::{env, fs, io};

use walkdir::WalkDir;

use crate::archive::zipped;
use crate::command::files::scratch::Scratch;

const SOURCES: [(&str, &str); 6] = [
    ("python/sitecustomize.py", include_str!("sitecustomize.py")),
    ("include/random", include_str!("random.hpp")),
    ("preload.cjs", include_str!("preload.cjs")),
    ("preload.c", include_str!("preload.c")),
    ("Agent.java", include_str!("Agent.java")),
    ("Dice.java", include_str!("Dice.java")),
];
/// Words of a command that show whether it starts Java.
const JAVA_COMMANDS: [&str; 3] = ["java", "mvn", "gradle"];
const OTHER_COMMANDS: [&str; 2] = ["python", "node"];
/// For any other command, so many of the files around it are looked at for Java's.
const FILES_SEARCHED: usize = 500;

pub struct Shims {
    folder: Scratch,
    library: OnceLock<Option<PathBuf>>,
    agent: OnceLock<Option<PathBuf>>,
}

impl Shims {
    pub fn new() -> io::Result<Self> {
        let folder = Scratch::new()?;
        for (name, text) in SOURCES {
            let file = folder.path().join(name);
            fs::create_dir_all(file.parent().unwrap_or(folder.path()))?;
            fs::write(file, text)?;
        }
        Ok(Self { folder, library: OnceLock::new(), agent: OnceLock::new() })
    }

    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// Compiles those that this command may need. Java's takes most of a second.
    pub fn compile_for(&self, command: &[OsString], folder: &Path) {
        let says = |words: &[OsString], names: &[&str]| {
            words.iter().any(|word| names.iter().any(|name| word.to_string_lossy().contains(name)))
        };
        let is_java = |file: walkdir::DirEntry| {
            file.path().extension().is_some_and(|ending| ending == "class" || ending == "jar" || ending == "java")
        };
        let has_java = || WalkDir::new(folder).max_depth(4).into_iter().flatten().take(FILES_SEARCHED).any(is_java);
        if says(command, &JAVA_COMMANDS) || (!says(command, &OTHER_COMMANDS) && has_java()) {
            self.agent.get_or_init(|| self.compile_agent().ok());
        }
        self.library.get_or_init(|| {
            let built = self.compile("cc", "-shared -fPIC -w -o preload.so preload.c -ldl");
            built.ok().map(|()| self.folder().join("preload.so"))
        });
    }

    fn compile(&self, compiler: &str, options: &str) -> Result<(), Box<dyn Error>> {
        let output = Command::new(compiler).args(options.split(' ')).current_dir(self.folder()).output()?;
        if output.status.success() { Ok(()) } else { Err(compiler.into()) }
    }

    fn compile_agent(&self) -> Result<PathBuf, Box<dyn Error>> {
        self.compile("javac", "-J-XX:TieredStopAtLevel=1 -source 8 -target 8 -d . Agent.java Dice.java")?;
        let mut files = vec![("META-INF/MANIFEST.MF".to_owned(), b"Premain-Class: dicerace.Agent\n".to_vec())];
        for class in fs::read_dir(self.folder().join("dicerace"))? {
            let class = class?;
            files.push((format!("dicerace/{}", class.file_name().display()), fs::read(class.path())?));
        }
        let path = self.folder().join("agent.jar");
        fs::write(&path, zipped(files)?)?;
        Ok(path)
    }

    pub fn for_builds(&self) -> Vec<(String, OsString)> {
        vec![prefixed("CPLUS_INCLUDE_PATH", self.folder().join("include").display(), ":")]
    }

    /// The variables for a run that asks on `terminal`, and reads our replies from `pipe`.
    #[cfg(unix)]
    pub fn for_runs(&self, terminal: &Path, pipe: &Path) -> Vec<(String, OsString)> {
        let folder = self.folder().display();
        let mut variables = vec![
            ("DICERACE_TERMINAL".to_owned(), terminal.into()),
            ("DICERACE_DRAWS".to_owned(), pipe.into()),
            prefixed("PYTHONPATH", format!("{folder}/python"), ":"),
            prefixed("NODE_OPTIONS", format!("--require \"{folder}/preload.cjs\""), " "),
        ];
        let [library, agent] =
            [&self.library, &self.agent].map(|shim| Some(shim.get()?.as_ref()?.display().to_string()));
        // The loader takes a space for the end of a name.
        variables.extend(library.filter(|file| !file.contains(' ')).map(|file| prefixed("LD_PRELOAD", file, ":")));
        let java_options = agent.map(|file| format!("\"-javaagent:{file}\" -XX:TieredStopAtLevel=1"));
        variables.extend(java_options.map(|options| prefixed("JAVA_TOOL_OPTIONS", options, " ")));
        variables
    }
}

/// A variable with this before any value that the user has given it.
fn prefixed(name: &str, value: impl ToString, separator: &str) -> (String, OsString) {
    let mut value = OsString::from(value.to_string());
    if let Some(own) = env::var_os(name).filter(|own| !own.is_empty()) {
        value.extend([separator.into(), own]);
    }
    (name.to_owned(), value)
}
