//! Finding the tokens in a row of a drawn board, by the numbers of the squares beside them.

use std::ops::Range;

use super::blanks::{Token, tokens};

/// The marks in a row, each with the square whose number it replaces or stands beside. One in doubt is left out.
pub(super) fn drawn_marks(row: &str) -> Vec<(&str, i64)> {
    let cells = cells(row);
    let squares = squares(&cells);
    let [(_, first), .., (_, last)] = squares[..] else { return Vec::new() };
    let step = last.cmp(&first) as i64;
    let mut found = Vec::new();
    for after in 0..=squares.len() {
        let (left, right) = (after.checked_sub(1).map(|before| squares[before]), squares.get(after).copied());
        let between = &cells[left.map_or(0, |(place, _)| place + 1)..right.map_or(cells.len(), |(place, _)| place)];
        let marks: Vec<&Range<usize>> =
            between.iter().filter(|(number, _)| number.is_none()).map(|(_, span)| span).collect();
        let missing = left.zip(right).map(|((_, left), (_, right))| left.abs_diff(right).saturating_sub(1));
        for (place, &mark) in marks.iter().enumerate() {
            let gap_left = left.map(|(cell, square)| (&row[cells[cell].1.end..mark.start], square));
            let gap_right = right.map(|(cell, square)| (&row[mark.end..cells[cell].1.start], square));
            let nearest = gap_left.into_iter().chain(gap_right).filter(|(gap, _)| !gap.contains(['|', '│', '║']));
            let nearest = nearest.min_by_key(|(gap, _)| gap.len());
            let beyond = |(_, square): (usize, i64), steps: i64| square.saturating_add(steps * step);
            let square = match (missing, nearest) {
                (Some(0), nearest) => nearest.map(|(_, square)| square),
                (_, Some((gap, square))) if !gap.contains(char::is_whitespace) => Some(square),
                (Some(1), _) => left.map(|left| beyond(left, 1)),
                (Some(missing), _) if missing == marks.len() as u64 => left.map(|left| beyond(left, place as i64 + 1)),
                (None, _) if marks.len() == 1 => {
                    left.map(|left| beyond(left, 1)).or(right.map(|right| beyond(right, -1)))
                }
                _ => None,
            };
            found.extend(square.map(|square| (&row[mark.clone()], square)));
        }
    }
    found
}

/// The numbers and marks of a row. A digit straight after a letter is part of its mark, as in `P1`.
fn cells(row: &str) -> Vec<(Option<i64>, Range<usize>)> {
    let mut cells: Vec<(Option<i64>, Range<usize>)> = Vec::new();
    for (token, span) in tokens(row) {
        match (token, cells.last_mut()) {
            (Token::Number(..), Some((None, mark))) if mark.end == span.start && span.len() == 1 => mark.end = span.end,
            (Token::Number(number, _), _) => cells.push((Some(number), span)),
            (Token::Word(_), _) => cells.push((None, span)),
        }
    }
    cells
}

/// The row's own squares, with their places among the cells. Other numbers, such as the ends of jumps, are far off.
fn squares(cells: &[(Option<i64>, Range<usize>)]) -> Vec<(usize, i64)> {
    let mut numbers: Vec<(usize, i64)> =
        cells.iter().enumerate().filter_map(|(place, cell)| Some((place, cell.0?))).collect();
    let all = numbers.clone();
    numbers.retain(|&(place, number)| {
        all.iter()
            .any(|&(other_place, other)| (1..=2).contains(&number.abs_diff(other)) && place.abs_diff(other_place) <= 3)
    });
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_is_on_the_square_that_it_replaces_or_touches() {
        for (row, marks) in [
            ("| 43 | 44 |  X | 46 | 47 | O |", &[("X", 45), ("O", 48)][..]),
            ("P1 19 18 P2 Q 15 14", &[("P1", 20), ("P2", 17), ("Q", 16)]),
            ("11 12 P1&P2 14 15", &[("P1", 13), ("P2", 13)]),
            ("31A 32 33>8 34(B) 35", &[("A", 31), ("B", 34)]),
            ("| 1 | 2 🐸 | 3 | 🦊 4 | 5 |", &[("🐸", 2), ("🦊", 4)]),
            ("X O 3 4 5 6", &[]),
            ("+----+----+", &[]),
        ] {
            assert_eq!(drawn_marks(row), marks, "{row}");
        }
    }
}
