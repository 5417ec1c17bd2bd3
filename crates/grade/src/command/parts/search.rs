//! Finding where a part is written, and saying what was found in its place.

use std::cmp::Reverse;

use dicerace_core::rules::text::quoted;

use super::caller::Member;
use crate::assignment::{PartKind, PartSpec};
use crate::command::languages::{SourceFile, first_few};
use crate::language::snake_case;
use crate::{Language, Ungraded};

const MAX_LISTED: usize = 8;

/// The file in which a part's class or module is, or in C the function itself.
pub(super) fn file_of<'s>(sources: &[&'s SourceFile], part: &PartSpec) -> Result<Option<&'s SourceFile>, Ungraded> {
    let has_part = |source: &&&SourceFile| {
        let has_class = source.classes().any(|(_, class)| class == part.owner);
        let is_named = snake_case(&source.stem()) == snake_case(&part.owner);
        match source.language {
            Language::C => source.definitions(&part.member).next().is_some(),
            Language::Java => has_class,
            _ if part.kind == PartKind::Class => has_class,
            _ => has_class || is_named,
        }
    };
    let mut files: Vec<&SourceFile> = sources.iter().filter(has_part).copied().collect();
    files.sort_by_key(|file| (file.is_side_file(), file.path.as_os_str().len()));
    match files[..] {
        [one, other, ..] if !other.is_side_file() && one.text != other.text => Err(Ungraded::Refused(format!(
            "it does not show which is meant: {} or {}\n  help: grade that one's folder alone, with --submission",
            one.shown(),
            other.shown()
        ))),
        _ => Ok(files.first().copied()),
    }
}

/// The class that has the most of these methods, to be tested in place of one that is misnamed.
pub(super) fn likeliest_class<'s>(
    sources: &[&'s SourceFile],
    methods: &[&PartSpec],
) -> Option<(&'s SourceFile, &'s str)> {
    let mut classes = Vec::new();
    for &source in sources {
        let places = |part: &&PartSpec| {
            let names = [part.member.clone(), snake_case(&part.member)];
            names.iter().find_map(|name| source.definitions(name).next())
        };
        let places: Vec<usize> = methods.iter().filter_map(places).map(|(at, _)| at).collect();
        let Some(&first) = places.iter().min() else { continue };
        let class = source.classes().take_while(|&(at, _)| at < first).last();
        classes.extend(class.map(|(_, class)| ((source.is_side_file(), Reverse(places.len())), source, class)));
    }
    classes.into_iter().min_by_key(|(rank, ..)| *rank).map(|(_, source, class)| (source, class))
}

/// "found `a` and `b`".
fn found(mut names: Vec<String>, none: &str) -> String {
    names.dedup();
    format!("found {}", if names.is_empty() { none.to_owned() } else { first_few(names, MAX_LISTED) })
}

/// What a submission has, where it lacks a class or a file.
pub(super) fn files_found(sources: &[&SourceFile], of_classes: bool) -> String {
    let classes =
        sources.iter().flat_map(|source| source.classes()).map(|(_, class)| format!("class {}", quoted(class)));
    match of_classes {
        true => found(classes.collect(), "no class"),
        false => found(sources.iter().map(|source| source.shown()).collect(), "no file"),
    }
}

/// What a class or module has, where it lacks a part: its namesakes, or else all its members of that sort.
pub(super) fn members_found(members: &[Member], part: &PartSpec) -> String {
    let is_constructor = part.kind == PartKind::Class;
    let alike =
        members.iter().filter(|member| member.kind != "field" && (member.kind == "constructor") == is_constructor);
    let has_namesake = alike.clone().any(|member| is_named(member, part));
    let shown = alike.filter(|member| !has_namesake || is_named(member, part));
    let mut shown: Vec<String> = shown.map(|member| quoted(&member.declaration)).collect();
    shown.sort();
    found(shown, "nothing that can be called there")
}

pub(super) fn is_named(member: &Member, part: &PartSpec) -> bool {
    member.name == part.member || member.name == snake_case(&part.member)
}

/// Whether a member takes and gives what a part should, whatever its name.
pub(super) fn has_shape(member: &Member, part: &PartSpec) -> bool {
    member.parameters == Some(part.kind.parameters().len()) && (member.gives_number || !part.kind.has_result())
}

/// The member that is just what a part asks for.
pub(super) fn member_for<'m>(members: &'m [Member], part: &PartSpec, language: Language) -> Option<&'m Member> {
    let kind = match part.kind {
        PartKind::Class => "constructor",
        kind if kind.is_method() => "method",
        _ => "function",
    };
    // Only Python has two usual ways to write a name.
    let has_name = |member: &Member| {
        part.kind == PartKind::Class || member.name == part.member || member.name == part.member_in(language)
    };
    members
        .iter()
        .find(|member| member.kind == kind && has_name(member) && has_shape(member, part) && !member.is_private)
}
