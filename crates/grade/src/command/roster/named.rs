//! What a name in a download says: whose file it is, and when it was handed in.

const MONTHS: &str = "january february march april may june july august september october november december";

/// Where a download comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Platform {
    #[default]
    Moodle,
    Brightspace,
    Blackboard,
    Canvas,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Named {
    pub platform: Platform,
    pub student: String,
    pub id: String,
    pub is_late: bool,
    /// The assignment's title or number, and which attempt at it this is, where the name tells them.
    pub assignment: String,
    pub attempt: AttemptDate,
    /// The name that the student gave the file. It is empty for a folder of their files, and for a receipt.
    pub file: String,
    /// Canvas's number for the file.
    pub file_id: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct AttemptDate {
    /// As it is written. It is empty where a download holds only one attempt of each student.
    pub date: String,
    /// The year, month, day and time of day, if they could be read.
    pub order: Option<Vec<u32>>,
}

impl AttemptDate {
    /// `2026-10-01-14-05-59`.
    pub fn blackboard(date: &str) -> Option<Self> {
        let order: Vec<u32> = date.split('-').map(|field| field.parse().ok()).collect::<Option<_>>()?;
        (order.len() == 6 && date.len() == 19).then(|| Self { date: date.to_owned(), order: Some(order) })
    }

    /// `Oct 1, 2026 205 PM` or `1 October 2026 1405`. A date in another language is known for one, but is not read.
    pub fn brightspace(date: &str) -> Option<Self> {
        let plain = date.to_lowercase().replace('.', "");
        let words = plain.split(|mark: char| !mark.is_alphanumeric()).filter(|word| !word.is_empty());
        let (numbers, words): (Vec<&str>, Vec<&str>) = words.partition(|word| is_number(word));
        let is_year = |number: &&str| number.len() == 4 && number.starts_with("20");
        (numbers.len() >= 3 && numbers.iter().any(is_year))
            .then(|| Self { date: date.to_owned(), order: order(&numbers, &words) })
    }
}

fn order(numbers: &[&str], words: &[&str]) -> Option<Vec<u32>> {
    let numbers: Vec<u32> = numbers.iter().map(|number| number.parse().ok()).collect::<Option<_>>()?;
    let (&[day @ 1..=31, year, time @ ..2400], [month, half @ ..]) = (&numbers[..], words) else { return None };
    let (_, month) = MONTHS.split(' ').zip(1..).find(|(name, _)| month.len() >= 3 && name.starts_with(month))?;
    let time = match half {
        [] => time,
        ["am"] => time % 1200,
        ["pm"] => time % 1200 + 1200,
        _ => return None,
    };
    Some(vec![year, month, day, time])
}

pub fn is_number(word: &str) -> bool {
    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn brightspace_dates_are_ordered_by_time_and_not_by_spelling() {
        let dates = [
            "Sep 30, 2026 1159 PM",
            "Oct 1, 2026 1205 AM",
            "Oct 1, 2026 905 AM",
            "Oct 1, 2026 1200 PM",
            "Oct. 1, 2026 105 p.m.",
            "01 October 2026 1400",
            "Oct 10, 2026 100 AM",
            "Jan 2, 2027 100 AM",
        ];
        let orders = dates.map(|date| AttemptDate::brightspace(date).unwrap().order.unwrap());
        assert!(orders.is_sorted_by(|earlier, later| earlier < later), "{orders:?}");
        assert_eq!(AttemptDate::brightspace("1 marraskuuta 2026 1400").unwrap().order, None);
    }
}
