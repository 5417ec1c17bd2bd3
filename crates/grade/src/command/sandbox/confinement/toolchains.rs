//! Where the compilers and interpreters lie, and the files that the teacher's own commands name.

use std::env;
use std::path::{Path, PathBuf};

const SYSTEM: [&str; 10] =
    ["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store", "/snap", "/proc", "/sys"];
/// The rest of /etc may hold secrets, which root can read.
const SETTINGS: [&str; 16] = [
    "alternatives",
    "crypto-policies",
    "group",
    "inputrc",
    "java*",
    "ld.so.*",
    "locale*",
    "localtime",
    "maven",
    "nsswitch.conf",
    "passwd",
    "pki/tls/openssl.cnf",
    "python*",
    "ssl/openssl.cnf",
    "terminfo",
    "timezone",
];
const TOOLS: [&str; 8] = ["java", "javac", "python3", "node", "cc", "c++", "cargo", "rustc"];
/// Variables by which a teacher names a toolchain or its libraries.
const VARIABLES: [&str; 7] =
    ["PATH", "JAVA_HOME", "CLASSPATH", "PYTHONPATH", "NODE_PATH", "LD_LIBRARY_PATH", "RUSTUP_HOME"];
/// In the home folder: Rust's toolchains, what `pip install --user` adds, and the versions that asdf is to run.
const IN_HOME: [&str; 3] = [".rustup", ".local/lib", ".tool-versions"];
/// Of `.cargo` and `.local`, which hold passwords and documents beside their tools.
const TOOL_PARTS: [&str; 4] = ["bin", "lib", "registry", "config.toml"];

/// What a submission needs to read, given the words of the teacher's commands. Some of it may not exist.
pub(super) fn paths(words: &[String]) -> Vec<PathBuf> {
    let listed = |name: &str| env::var_os(name).map_or(Vec::new(), |list| env::split_paths(&list).collect());
    let mut paths: Vec<PathBuf> = VARIABLES.into_iter().flat_map(listed).collect();
    let search_path = listed("PATH");
    for name in TOOLS.into_iter().chain(words.iter().flat_map(|word| names_in(word))) {
        // A name that is a whole path stays as it is.
        let tool = search_path.iter().map(|folder| folder.join(name)).find(|tool| tool.is_file());
        let tools = tool.iter().flat_map(|tool| [Some(tool.clone()), tool.canonicalize().ok()]).flatten();
        paths.extend(tools.flat_map(|tool| installation(&tool)));
    }
    let home = env::home_dir().unwrap_or_default();
    paths.retain(|path| !home.starts_with(path));
    paths.extend(IN_HOME.map(|name| home.join(name)));
    paths.extend(SYSTEM.map(PathBuf::from));
    paths.extend(SETTINGS.iter().filter_map(|name| glob::glob(&format!("/etc/{name}")).ok()).flatten().flatten());
    paths.extend(named_paths(words));
    paths.retain(|path| path.is_absolute());
    let is_starred = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().contains(&b'*'));
    paths.iter_mut().filter(|path| is_starred(path)).for_each(|path| _ = path.pop());
    paths
}

/// The whole paths among some words. A lone slash is likelier to be part of a script than to name every file.
pub fn named_paths(words: &[String]) -> impl Iterator<Item = PathBuf> {
    let names = words.iter().flat_map(|word| names_in(word)).map(PathBuf::from);
    names.filter(|path| path.is_absolute() && path.parent().is_some())
}

/// The paths and commands that a word may hold, as a class path or a line for `sh -c` does.
fn names_in(word: &str) -> impl Iterator<Item = &str> {
    let is_gap = |mark: char| mark.is_whitespace() || ":=;,<>|&()'\"".contains(mark);
    [word]
        .into_iter()
        .chain(word.split([':', '=', '\'', '"']))
        .chain(word.split(is_gap))
        .filter(|name| !name.is_empty())
}

/// A tool, with the folder that it was installed in.
fn installation(tool: &Path) -> Vec<PathBuf> {
    let folder = tool.parent().filter(|folder| folder.ends_with("bin") || folder.ends_with("shims"));
    match folder.and_then(Path::parent) {
        Some(prefix) if prefix.ends_with(".cargo") || prefix.ends_with(".local") => {
            TOOL_PARTS.iter().map(|part| prefix.join(part)).collect()
        }
        prefix => prefix.into_iter().chain([tool]).map(Path::to_owned).collect(),
    }
}
