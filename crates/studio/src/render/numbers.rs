//! Numbers for people, with no more digits than are known.

use dicerace_core::rules::text::grouped;

/// From here on, numbers are written with an exponent.
const HUGE: f64 = 1e12;

/// A non-negative number with this many decimals and its thousands grouped, or as `4.43e21` if it is huge.
pub fn decimals(value: f64, places: usize) -> String {
    if value >= HUGE {
        return format!("{value:.places$e}");
    }
    let text = format!("{value:.places$}");
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    whole.parse::<u64>().map_or_else(|_| text.clone(), |whole| grouped(whole) + fraction)
}

/// As [`decimals`], with up to `max_places` and no digit that `error` could change by more than rounding does.
pub fn within(value: f64, error: f64, max_places: usize) -> String {
    let known_places = |error: f64| (-(2.0 * error).log10()).floor();
    if value < HUGE && known_places(error) >= 0.0 {
        return decimals(value, max_places.min(known_places(error) as usize));
    }
    let places = max_places.min(known_places(error / 10f64.powf(value.log10().floor())).max(0.0) as usize);
    format!("{value:.places$e}")
}

/// An error bound, rounded up to one digit.
pub fn bound(error: f64) -> String {
    let unit = 10f64.powf(error.log10().floor());
    format!("{:.0e}", if error > 0.0 { (error / unit).ceil() * unit } else { 0.0 })
}

/// A chance of finishing, as 1 where a sum over many turns has fallen a rounding short of it.
pub fn without_rounding(chance: f64) -> f64 {
    if chance > 1.0 - 1e-12 { 1.0 } else { chance }
}

/// A chance as a percentage, which never rounds to impossible or certain unless it is.
pub fn percent(chance: f64, places: usize) -> String {
    let (share, unit) = (100.0 * chance, 0.1f64.powi(places as i32));
    match chance {
        ..=0.0 => "0%".to_owned(),
        1.0.. => "100%".to_owned(),
        _ if share < unit / 2.0 => format!("<{unit:.places$}%"),
        _ if share >= 100.0 - unit / 2.0 => format!(">{:.places$}%", 100.0 - unit),
        _ => format!("{share:.places$}%"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digits_stop_where_the_error_begins() {
        assert_eq!(within(16.838_027_4, 1e-13, 4), "16.8380");
        assert_eq!(within(153_356.867_147, 0.004, 4), "153,356.87");
        assert_eq!(within(153_356.867_147, 30.0, 4), "1.534e5");
        assert_eq!(within(4.431_469_059e21, 1e6, 4), "4.4315e21");
        assert_eq!(bound(1.2e-13), "2e-13");
    }

    #[test]
    fn a_chance_is_never_rounded_to_certainty() {
        assert_eq!(
            [0.0, 1e-9, 0.5, 1f64.next_down(), 1.0].map(|chance| percent(chance, 2)),
            ["0%", "<0.01%", "50.00%", ">99.99%", "100%"]
        );
    }
}
