//! A board on one sheet of paper, with its rules, how long it takes, and tokens to cut out.

use askama::Template;
use dicerace_core::rules::Game;

use super::board::BoardPicture;
use super::lettering::{TextBlock, lines, shortened};
use super::markup::{STYLE, markup};
use crate::design::duration::{Pace, PlayingTime};
use crate::render::questions::how_long;
use crate::render::words::{rules_beside_board, rules_in_words};

/// The part of a page that both A4 and Letter can print, 190 by 255 mm, at five units to a millimetre.
const WIDTH: f64 = 950.0;
const HEIGHT: f64 = 1275.0;
const MARGIN: f64 = 14.0;
const INDENT: f64 = 22.0;
/// The strip at the foot, which is cut off.
const STRIP: f64 = 88.0;
const LEADING: f64 = 1.25;
/// Each size for the rules, and the height that must be left for the board. 21 units are 12 points.
const SIZES: [(f64, f64); 8] = [
    (28.0, 1040.0),
    (25.0, 980.0),
    (23.0, 900.0),
    (21.0, 760.0),
    (19.5, 660.0),
    (18.0, 580.0),
    (16.0, 520.0),
    (14.0, 480.0),
];
/// More than the smallest size could hold.
const MAX_PARAGRAPHS: usize = 80;
const MAX_COLUMNS: usize = 6000;
const MORE_RULES: &str = "More rules than fit here are in the rules file.";

/// Outlines 40 units across, which differ without their colours.
const TOKENS: [(&str, &str); 8] = [
    ("M-17 0a17 17 0 1 0 34 0a17 17 0 1 0-34 0", "#f0475f"),
    ("M-14-14h28v28h-28z", "#9fe0ff"),
    ("M0-20l18 31h-36z", "#128a42"),
    ("M0-21l6 13 14 1-10 10 3 14-13-7-13 7 3-14-10-10 14-1z", "#ffd43b"),
    ("M0-21l16 21-16 21-16-21z", "#5b45c9"),
    ("M0 18l-16-18a9 9 0 1 1 16-10a9 9 0 1 1 16 10z", "#ffb8d9"),
    ("M-6-18h12v12h12v12h-12v12h-12v-12h-12v-12h12z", "#ff8f4d"),
    ("M8-18a19 19 0 1 0 0 36a22 22 0 0 1 0-36", "#2b2350"),
];

#[derive(Clone)]
struct SheetLine {
    text: String,
    x: f64,
    row: usize,
    class: &'static str,
}

/// The text under the board, in one size.
#[derive(Clone)]
struct SheetText {
    size: f64,
    lines: Vec<SheetLine>,
}

impl SheetText {
    fn rows(&self) -> usize {
        self.lines.iter().map(|line| line.row + 1).max().unwrap_or(0)
    }

    fn height(&self) -> f64 {
        self.size * LEADING * self.rows() as f64
    }

    /// Adds paragraphs in one column or two, which are then about as long as each other.
    fn with(mut self, paragraphs: &[String], class: &'static str, columns: usize) -> Self {
        let pitch = (WIDTH - MARGIN) / columns as f64;
        let room = (pitch - MARGIN - INDENT) / self.size / if class == "length" { 1.08 } else { 1.0 };
        let broken = Vec::from_iter(paragraphs.iter().map(|text| lines(&shortened(text, MAX_COLUMNS), room)));
        let (top, all) = (self.rows(), broken.iter().map(Vec::len).sum::<usize>());
        let (mut left, mut row) = (MARGIN, top);
        for paragraph in broken {
            if columns > 1 && left == MARGIN && 2 * (row - top) + paragraph.len() > all {
                (left, row) = (MARGIN + pitch, top);
            }
            for (place, text) in paragraph.into_iter().enumerate() {
                self.lines.push(SheetLine { text, x: if place == 0 { left } else { left + INDENT }, row, class });
                row += 1;
            }
        }
        self
    }
}

/// Enough to play the game with real dice.
#[derive(Template)]
#[template(path = "sheet.svg")]
pub struct Sheet<'a> {
    name: &'a str,
    title: TextBlock,
    board: BoardPicture,
    board_height: f64,
    text: SheetText,
    /// How many tokens each player needs.
    each: usize,
    /// Left out for the page, which has the style already and forbids inline styles.
    has_style: bool,
}

impl<'a> Sheet<'a> {
    /// The board is as large as leaves the rules a size that children can read.
    pub fn new(game: &'a Game, duration: PlayingTime, pace: Pace) -> Self {
        let board = BoardPicture::new(game, game.players());
        let (name, width) = (shortened(game.name(), 400), WIDTH - 2.0 * MARGIN);
        let title = Some(TextBlock::line(&name, width, 46.0)).filter(|line| line.size >= 34.0);
        let title = title.unwrap_or_else(|| TextBlock::fitted(&name, (width, 76.0), 16..=34));
        let about = Vec::from_iter(Some(game.about().to_owned()).filter(|about| !about.is_empty()));
        let rules = if board.is_complete(game) { rules_beside_board(game) } else { rules_in_words(game) };
        let rules = Vec::from_iter(board.notes.iter().cloned().chain(rules).take(MAX_PARAGRAPHS));
        let length = how_long(duration, game.players(), pace).map(|length| format!("How long will it take? {length}"));

        let (board_width, board_height) = board.size();
        let full_height = WIDTH * f64::from(board_height) / f64::from(board_width);
        let room = HEIGHT - STRIP - title.height() - 3.0 * MARGIN;
        let set = |size, about: &[String], rules: &[String]| {
            let begun = SheetText { size, lines: Vec::new() }.with(about, "about", 1);
            let [wide, narrow] = [1, 2].map(|columns| begun.clone().with(rules, "rule", columns));
            (if narrow.rows() + 1 < wide.rows() { narrow } else { wide }).with(length.as_slice(), "length", 1)
        };
        let fitting = |text: SheetText, least_board: f64| {
            Some(text).filter(|text| text.height() + least_board.min(full_height) <= room)
        };
        let ((least_size, least_board), more) = (SIZES[SIZES.len() - 1], [MORE_RULES.to_owned()]);
        let cut = |kept| set(least_size, &[], &[&rules[..kept], &more].concat());
        let text = (SIZES.iter().find_map(|&(size, least_board)| fitting(set(size, &about, &rules), least_board)))
            .or_else(|| fitting(set(least_size, &[], &rules), least_board))
            .or_else(|| (0..rules.len()).rev().find_map(|kept| fitting(cut(kept), least_board)))
            .unwrap_or_else(|| cut(0));
        let board_height = full_height.min(room - text.height()).floor();
        Self { name: game.name(), title, board, board_height, text, each: game.board().tokens(), has_style: false }
    }

    /// For a page that has [`STYLE`].
    pub fn drawing(&self) -> String {
        markup(self)
    }

    /// A whole SVG file.
    pub fn file(self) -> String {
        markup(&Self { has_style: true, ..self })
    }

    fn board_top(&self) -> f64 {
        (self.title.height() + 1.5 * MARGIN).round()
    }

    fn placed_lines(&self) -> impl Iterator<Item = (f64, &SheetLine)> {
        let top = self.board_top() + self.board_height;
        self.text.lines.iter().map(move |line| ((top + self.text.size * LEADING * (line.row + 1) as f64).round(), line))
    }
}
