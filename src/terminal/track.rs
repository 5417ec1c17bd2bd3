//! The board as text for a terminal. Colour only repeats what the characters say.

use std::collections::BTreeSet;

use anstyle::{AnsiColor, Style};
use dicerace_core::play::Race;
use dicerace_core::rules::text::{counted, stretches};
use dicerace_core::rules::{Game, Seat, Square};
use dicerace_studio::render::lines::pack;
use dicerace_studio::render::route::TokenRoute;
use dicerace_studio::render::special::{Effect, SpecialSquare, is_safe};
use dicerace_studio::render::summary::squares;
use unicode_width::UnicodeWidthChar;

const LETTERS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789@%";
const MAX_COLUMNS: usize = 10;
const MAX_LEGEND_LINES: usize = 2;
const GAP: &str = "  ...";

/// An effect's character, its meaning in the legend, and its colour.
fn appearance(effect: Effect) -> (char, &'static str, AnsiColor) {
    match effect {
        Effect::Forward => ('^', "up to", AnsiColor::Green),
        Effect::Back => ('v', "down to", AnsiColor::Red),
        Effect::Moves => ('~', "moves you", AnsiColor::Cyan),
        Effect::Skip => ('z', "miss a turn", AnsiColor::Yellow),
        Effect::Hold => ('#', "stuck", AnsiColor::Magenta),
        Effect::Again => ('+', "go again", AnsiColor::Green),
        Effect::Lose => ('X', "out", AnsiColor::Red),
        Effect::Swap => ('%', "swap", AnsiColor::Magenta),
        Effect::Set => ('$', "changes a value", AnsiColor::Yellow),
        Effect::Safe => ('=', "safe", AnsiColor::Blue),
        Effect::Other => ('*', "special", AnsiColor::Blue),
    }
}

/// How squares fall into winding rows, with the first row at the bottom.
struct TrackRows<'a> {
    game: &'a Game,
    columns: i64,
    digits: usize,
}

impl<'a> TrackRows<'a> {
    fn new(game: &'a Game, width: usize) -> Self {
        let ends = [game.board().lowest(), game.board().goal()];
        let digits = ends.map(|end| end.to_string().len()).into_iter().fold(3, usize::max);
        let fit = (width + 1) / (2 * digits + 2);
        let columns = [MAX_COLUMNS, 8, 5, 4, 2].into_iter().find(|&columns| columns <= fit).unwrap_or(1);
        Self { game, columns: columns as i64, digits }
    }

    /// Rows run 1 to 10, 11 to 20, as on a printed board.
    fn of(&self, square: Square) -> i128 {
        (i128::from(square.number()) - 1).div_euclid(self.columns.into())
    }

    /// A row from left to right, with `None` where it is off the board.
    fn squares(&self, row: i128) -> Vec<Option<Square>> {
        let number = |column: i64| i64::try_from(row * i128::from(self.columns) + i128::from(column)).ok();
        let on_board = |column| number(column).map(Square::new).filter(|&square| self.game.board().contains(square));
        let mut squares: Vec<_> = (1..=self.columns).map(on_board).collect();
        if row.rem_euclid(2) == 1 {
            squares.reverse();
        }
        squares
    }

    /// The rows to show in `height` lines, gaps included: the mover's first, then the other tokens', then their neighbours.
    fn choose(&self, race: &Race, height: usize) -> BTreeSet<i128> {
        let (bottom, top) = (self.of(self.game.board().lowest()), self.of(self.game.board().goal()));
        if top - bottom < height as i128 {
            return (bottom..=top).collect();
        }
        let lines = |rows: &BTreeSet<i128>| {
            let gaps = rows.iter().filter(|&&row| row < top && !rows.contains(&(row + 1))).count();
            rows.len() + gaps + usize::from(!rows.contains(&bottom))
        };
        let seats = [race.mover()].into_iter().chain(race.seats());
        let tokens: Vec<i128> =
            seats.flat_map(|seat| drawn_squares(race, seat)).map(|square| self.of(square)).collect();
        let mut rows = BTreeSet::from([tokens[0]]);
        for offset in (0..height as i128).flat_map(|distance| [distance, -distance]) {
            for row in tokens.iter().map(|row| row + offset).filter(|row| (bottom..=top).contains(row)) {
                if rows.insert(row) && lines(&rows) > height {
                    rows.remove(&row);
                }
            }
        }
        rows
    }
}

/// The board and its legend in at most `height` lines of `width` columns, where so few can show anything.
pub(crate) fn draw(race: &Race, width: usize, height: usize) -> Vec<String> {
    let game = race.game();
    let layout = TrackRows::new(game, width);
    let letters = letters(race);
    let mut legend = fit_legend(&token_legend(race, &letters), width);
    let rows = layout.choose(race, height.saturating_sub(legend.len() + MAX_LEGEND_LINES));

    let mut lines = Vec::new();
    let mut above = layout.of(game.board().goal()) + 1;
    for &row in rows.iter().rev() {
        lines.extend((row + 1 < above).then(|| GAP.to_owned()));
        let cell = |square: Option<Square>| {
            square.map_or(" ".repeat(2 * layout.digits + 1), |square| cell(race, &letters, square, layout.digits))
        };
        lines.push(layout.squares(row).into_iter().map(cell).collect::<Vec<_>>().join(" ").trim_end().to_owned());
        above = row;
    }
    lines.extend((above > layout.of(game.board().lowest())).then(|| GAP.to_owned()));

    let shown = rows.iter().flat_map(|&row| layout.squares(row)).flatten();
    let whose =
        game.board().ring().map(|_| format!("squares as {} counts them", clip(race.player(race.mover()).name(), 20)));
    legend.extend(fit_legend(&Vec::from_iter(whose.into_iter().chain(special_legend(game, shown))), width));
    lines.extend(legend);
    lines
}

/// While a move waits for an answer or a die, a lone token is where the move has brought it so far.
fn shown_squares(race: &Race, seat: Seat) -> Vec<Square> {
    let game = race.game();
    if game.has_several_tokens() {
        return race.squares(seat);
    }
    let open = race.open_move().filter(|_| seat == race.mover());
    let reached = open.map(|open| TokenRoute::new(game, &open.moved).standing());
    vec![reached.filter(|&square| game.board().contains(square)).unwrap_or(race.square(seat))]
}

/// The board is the mover's route, so a rival's token is drawn by the mover's numbers, and only where they could meet.
fn drawn_squares(race: &Race, seat: Seat) -> Vec<Square> {
    let (board, squares) = (race.game().board(), shown_squares(race, seat));
    if seat == race.mover() || board.shared().is_none() && board.ring().is_none() {
        return squares;
    }
    let view = board.view(race.mover(), seat, race.seats().len());
    squares.into_iter().filter(|&square| board.is_meeting_square(square)).filter_map(|square| view.of(square)).collect()
}

/// The players' initials if they differ, else letters in seat order.
fn letters(race: &Race) -> Vec<char> {
    let firsts = race.players().iter().filter_map(|player| player.name().chars().next());
    let initials = Vec::from_iter(firsts.filter(char::is_ascii_alphabetic).map(|first| first.to_ascii_uppercase()));
    if BTreeSet::from_iter(&initials).len() == race.seats().len() {
        return initials;
    }
    race.seats().map(|seat| char::from(LETTERS[seat.index()])).collect()
}

fn cell(race: &Race, letters: &[char], square: Square, digits: usize) -> String {
    let game = race.game();
    let room = digits + 1;
    let there = |seat| drawn_squares(race, seat).into_iter().filter(move |&drawn| drawn == square).map(move |_| seat);
    let tokens: Vec<Seat> = race.seats().filter(|&seat| !race.is_out(seat)).flat_map(there).collect();
    let (label, style) = if !tokens.is_empty() {
        let mut named: String = tokens.iter().map(|seat| letters[seat.index()]).collect();
        if tokens.len() > 2 && tokens.iter().all(|&seat| seat == tokens[0]) && tokens.len() < 10 {
            named.replace_range(1.., &tokens.len().to_string());
        } else if named.len() + 2 > room {
            named.replace_range(room - 3.., "+");
        }
        (format!("[{named}]"), Style::new().bold().invert())
    } else if square == game.board().goal() {
        (" WIN".to_owned(), Style::new().bold())
    } else if let Some(special) = SpecialSquare::on(game, square) {
        let (symbol, _, colour) = appearance(special.effect);
        let question_mark = if special.always { "" } else { "?" };
        let to = special.to.map(|to| to.to_string()).filter(|to| to.len() + question_mark.len() < room);
        (format!("{symbol}{}{question_mark}", to.unwrap_or_default()), colour.on_default())
    } else {
        (String::new(), Style::new())
    };
    format!("{style}{square:>digits$}{label}{style:#}{:padding$}", "", padding = room - label.len())
}

fn token_legend(race: &Race, letters: &[char]) -> Vec<String> {
    // In a crowd the legend is cut short, so it begins with the seat to move.
    let first = if letters.len() > 6 { race.mover().index() } else { 0 };
    let entry = |seat: Seat| {
        let (letter, name) = (letters[seat.index()], clip(race.player(seat).name(), 20));
        if race.is_out(seat) {
            return format!("[{letter}] {name} is out");
        }
        format!("[{letter}] {name} on {}{}", squares(&shown_squares(race, seat)), values(race, seat))
    };
    let cards = |(name, left): (&str, Vec<(i64, u32)>)| {
        format!("{}: {} left", clip(name, 20), counted(left.iter().map(|&(_, count)| u64::from(count)).sum(), "card"))
    };
    race.seats().cycle().skip(first).take(letters.len()).map(entry).chain(race.decks().map(cards)).collect()
}

/// A seat's variables, as in ", pot 7". One that each turn resets says nothing of a player who is waiting.
fn values(race: &Race, seat: Seat) -> String {
    let each = race.game().variables().iter().zip(race.variables(seat));
    let shown =
        each.filter(|(variable, _)| variable.is_shown() && (variable.each_turn.is_none() || seat == race.mover()));
    shown.map(|(variable, value)| format!(", {} {value}", clip(variable.name(), 20))).collect()
}

fn special_legend(game: &Game, shown: impl Iterator<Item = Square>) -> Vec<String> {
    let shown = BTreeSet::from_iter(shown);
    let special = Vec::from_iter(shown.iter().filter_map(|&square| SpecialSquare::on(game, square)));
    let by_rule = special.iter().filter(|special| special.rule.is_some());
    let by_rule = Vec::from_iter(BTreeSet::from_iter(by_rule.map(|special| (special.effect, special.name()))));
    let entry = |effect, details: &str| {
        let (symbol, meaning, _) = appearance(effect);
        format!("{symbol} {meaning} ({})", clip(details, 24))
    };
    let names = |group: &[(Effect, &str)]| Vec::from_iter(group.iter().map(|(_, name)| *name)).join(", ");
    let mut entries: Vec<String> =
        by_rule.chunk_by(|a, b| a.0 == b.0).map(|group| entry(group[0].0, &names(group))).collect();
    // Safe squares are listed by number, since a rule's sign or a token may hide their sign.
    let safe = stretches(shown.iter().filter(|&&square| is_safe(game, square)).map(|square| square.number()), 6);
    entries.extend((!safe.is_empty()).then(|| entry(Effect::Safe, &safe)));
    let protected = stretches(game.protected_squares().iter().map(|square| square.number()), 6);
    entries.extend((!protected.is_empty()).then(|| format!("protected ({})", clip(&protected, 24))));
    entries.extend(special.iter().any(|special| !special.always).then(|| "? not always".to_owned()));
    entries
}

fn fit_legend(entries: &[String], width: usize) -> Vec<String> {
    let mut lines = pack(entries.iter().map(String::as_str), "   ", width);
    if lines.len() > MAX_LEGEND_LINES {
        lines.truncate(MAX_LEGEND_LINES);
        lines[MAX_LEGEND_LINES - 1] += " …";
    }
    lines.iter().map(|line| clip(line, width)).collect()
}

/// The text cut to at most `width` columns, with an ellipsis if anything was lost.
fn clip(text: &str, width: usize) -> String {
    let (columns, mut used) = (|character: char| character.width().unwrap_or(0), 0);
    if text.chars().map(columns).sum::<usize>() <= width {
        return text.to_owned();
    }
    let fits = |&character: &char| {
        used += columns(character);
        used < width
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
