//! "I'll look tomorrow": what the owner has promised, and when it comes due.

use chrono::{Datelike, Days, NaiveDate, NaiveDateTime, NaiveTime, TimeDelta, TimeZone, Weekday};

use super::Post;
use crate::mrkdwn::{self, Names};
use crate::pattern::Pattern;
use crate::phrase::clipped;
use crate::settings::{span, time_of_day};
use crate::time::{SlackTs, Time};
use crate::triage::prose::{self, Quotes, is_question, sentences};

const LONGEST_QUOTE: usize = 80;
/// For "later", and for a time of today that has passed.
const A_WHILE: TimeDelta = TimeDelta::hours(3);
const FURTHEST: TimeDelta = TimeDelta::days(366);

#[derive(Debug, Clone, PartialEq)]
pub struct Promise {
    /// The sentence, as plain text.
    pub words: String,
    pub ts: SlackTs,
    pub due: Time,
}

/// The promise in the owner's last word among these posts. A mere "thanks" is no word.
pub fn promise(posts: &[Post], names: &Names, zone: &impl TimeZone) -> Option<Promise> {
    for post in posts.iter().rev().filter(|post| post.by_owner && !post.deleted) {
        let found = made_in(post, names, zone);
        if found.is_some() || !post.said().is_only_polite() {
            return found;
        }
    }
    None
}

/// Of several, the first to come due among those that name a time.
fn made_in(post: &Post, names: &Names, zone: &impl TimeZone) -> Option<Promise> {
    let text = prose::prose(&prose::nodes(post.text, names), Quotes::Drop);
    let at = post.ts.time();
    let said_at = at.utc().with_timezone(zone).naive_local();
    let promises = sentences(&text).filter_map(|sentence| {
        let (vow, clause) = commitment(sentence)?;
        let named = after_a_span(clause).map(|span| at + span).or_else(|| {
            let due = Time::in_zone(on_the_calendar(clause, said_at)?, zone);
            Some(if due > at { due } else { at + A_WHILE })
        });
        let next_day =
            || Time::in_zone(next_weekday(said_at.date()).and_time(said_at.time()), zone);
        let due = named.or_else(|| FOLLOWS_UP.is_in(vow).then(next_day))?;
        Some((named.is_none(), due, sentence))
    });
    let (_, due, sentence) = promises.min()?;
    Some(Promise { words: as_written(sentence, post, names), ts: post.ts, due })
}

/// From the words that commit the writer, and the part of the sentence that may say when.
fn commitment(sentence: &str) -> Option<(&str, &str)> {
    if is_question(sentence) && !TAG_QUESTION.is_in(sentence) {
        return None;
    }
    COMMITS.matches(sentence).find_map(|found| {
        let (before, rest) = sentence.split_at(found.start);
        let vow = &rest[..ASIDE.matches(rest).next().map_or(rest.len(), |aside| aside.start)];
        if DOUBTS.is_in(before) || BACKS_OUT.is_in(vow) {
            return None;
        }
        // In "I'm out today, but I'll look" the day is not the promise's.
        Some((vow, if OPENS_WITH_A_DAY.is_in(before) { sentence } else { vow }))
    })
}

fn first<'a>(pattern: &'a Pattern, text: &'a str) -> Option<&'a str> {
    pattern.matches(text).next().map(|found| &text[found])
}

fn after_a_span(clause: &str) -> Option<TimeDelta> {
    let found = first(&SPAN, clause)?;
    let words: Vec<&str> = found.split([' ', '-', '~']).collect();
    let number = |word: &&str| match *word {
        "a" | "an" | "one" | "the" => Some(1.0),
        "two" | "couple" => Some(2.0),
        "three" | "few" => Some(3.0),
        "four" => Some(4.0),
        "five" => Some(5.0),
        "ten" => Some(10.0),
        _ => word.trim_end_matches(char::is_alphabetic).parse().ok(),
    };
    let count: f64 = words.iter().rev().find_map(number).unwrap_or(1.0);
    let count = if words.contains(&"half") { 0.5 } else { count };
    let unit = words.last()?.trim_start_matches(|c: char| !c.is_alphabetic());
    let unit = span(&format!("1{unit}"))?;
    Some(TimeDelta::seconds((unit.as_seconds_f64() * count) as i64).min(FURTHEST))
}

/// A day with no time comes due in its morning, while the promise can still be kept.
fn on_the_calendar(clause: &str, said_at: NaiveDateTime) -> Option<NaiveDateTime> {
    let today = said_at.date();
    let hour = |hour| NaiveTime::from_hms_opt(hour, 0, 0);
    let clock = first(&CLOCK, clause).and_then(|found| {
        let typed = found.split_once(' ')?.1;
        let time = time_of_day(typed)?;
        let is_afternoon = !typed.contains('m') && !typed.starts_with('0') && Some(time) < hour(8);
        Some(if is_afternoon { time + TimeDelta::hours(12) } else { time })
    });
    let time = clock.or_else(|| match first(&PART_OF_DAY, clause)? {
        "morning" => hour(9),
        "afternoon" | "after lunch" => hour(14),
        "tonight" | "evening" => hour(19),
        _ => hour(16),
    });
    match (day(clause, today), time) {
        (Some(day), time) if day > today => Some(day.and_time(time.or(hour(9))?)),
        (Some(_), time) => Some(today.and_time(time.or(hour(16))?)),
        (None, Some(time)) if clock.is_some() && time <= said_at.time() => {
            Some(today.succ_opt()?.and_time(time))
        }
        (None, Some(time)) => Some(today.and_time(time)),
        (None, None) => SOON.is_in(clause).then(|| said_at + A_WHILE),
    }
}

fn day(clause: &str, today: NaiveDate) -> Option<NaiveDate> {
    let from = |start: NaiveDate, weekday: Weekday| {
        start + Days::new(weekday.days_since(start.weekday()).into())
    };
    let tomorrow = today.succ_opt()?;
    let next_monday = from(tomorrow, Weekday::Mon);
    if let Some(date) = first(&DATE, clause).and_then(|found| date(found, today)) {
        return Some(date);
    }
    let is_next_week = clause.contains("next week");
    if let Some(name) = first(&WEEKDAY, clause) {
        let weekday = name.rsplit(' ').next()?.get(..3)?.parse().ok()?;
        return Some(from(if is_next_week { next_monday } else { tomorrow }, weekday));
    }
    Some(match first(&DAY, clause)? {
        "today" => today,
        "day after tomorrow" => tomorrow.succ_opt()?,
        "end of next week" => from(next_monday, Weekday::Fri),
        "next week" | "after the weekend" => next_monday,
        "next month" => today.with_day(1)?.checked_add_months(chrono::Months::new(1))?,
        "weekend" => from(today, Weekday::Sat),
        found if found.ends_with("week") || found == "eow" => from(today, Weekday::Fri),
        _ => tomorrow,
    })
}

/// `2027-01-05`, `jan 5th` or `5 january`.
fn date(text: &str, today: NaiveDate) -> Option<NaiveDate> {
    let in_year = |year: i32| {
        let month =
            text.split(' ').find(|word| word.len() > 2 && word.starts_with(char::is_alphabetic));
        let day: String = text.chars().filter(char::is_ascii_digit).collect();
        NaiveDate::parse_from_str(&format!("{year} {} {day}", month?.get(..3)?), "%Y %b %d").ok()
    };
    let readings = [text.parse().ok(), in_year(today.year()), in_year(today.year() + 1)];
    readings.into_iter().flatten().find(|date| *date >= today && *date - today <= FURTHEST)
}

fn next_weekday(today: NaiveDate) -> NaiveDate {
    let is_weekday = |day: &NaiveDate| day.weekday().number_from_monday() <= 5;
    today.iter_days().skip(1).find(is_weekday).unwrap_or(today)
}

/// The rules read lower case, with marks for links and people. The quote is what was written.
fn as_written(sentence: &str, post: &Post, names: &Names) -> String {
    let plain = mrkdwn::plain(post.text, names);
    let shared = |written: &&str| {
        let lower = written.to_lowercase();
        prose::words(sentence).filter(|word| lower.contains(word)).count()
    };
    let written: Vec<&str> = sentences(&plain).collect();
    let best = written.into_iter().rev().max_by_key(shared).unwrap_or(sentence);
    let best = best.trim_end_matches(['.', '!']);
    // Of a long sentence, what leads up to the promise is cut first.
    let vow = VOW_AS_WRITTEN.matches(best).next().map_or(0, |found| found.start);
    if vow > 0 && best.chars().count() > LONGEST_QUOTE {
        return clipped(&format!("…{}", &best[vow..]), LONGEST_QUOTE);
    }
    clipped(best, LONGEST_QUOTE)
}

static COMMITS: Pattern = Pattern::new(
    r"(?x) \b(?:i|we)(?:'ll|\ will|\ shall|(?:'m|'re|\ am|\ are)\ (?:going\ to|gonna)|\ plan\ to)\ \w | \b(?:ill|lemme|let\ me)\ (?:\w+\ )?(?:look|check|get|see|ask|find|take|dig|try|investigate)\b
    | (?:^\W*|(?:[,;:-]|—|–)\ |\b(?:and|but|so|ok|okay|sure|thanks)\ )will\ (?:do|try|have|take|look|check|get|dig|fix|follow|circle|come|send|share|post|update|let|ask|find|review|investigate|reply|respond|report|keep|push|ship|deploy|release|merge|test|confirm|revert|file|open|write|add|pick)\b
    | \b(?:i|we)\ can\ (?:take\ a\ look|have\ a\ look|look|check|get\ to)\b.*\b(?:tomorrow|later|today|next\ week|on\ \w+day)\b
    | \bgive\ (?:me|us)\ (?:until|till|an?|\d)",
);

static VOW_AS_WRITTEN: Pattern = Pattern::new(r"(?i)\b(?:i|we)(?:'ll|’ll| will)\b");

/// What makes a promise although it names no time.
static FOLLOWS_UP: Pattern = Pattern::new(
    r"(?x) \b(?:look|check|investigate|dig|fix|review|ask|find\ out|follow\ up|send|test|reproduce|confirm
        |(?:get|come|circle|report)\ back|let\ (?:you|u|@)\ know|update\ (?:you|here|this)|keep\ you\ (?:posted|updated))\b",
);

static DOUBTS: Pattern = Pattern::new(
    r#"(?x) \b(?:if|unless|whether|maybe|perhaps|doubt|not\ sure|(?:do|ca)n'?t\ (?:think|promise|say)|cannot\ promise)\b[^;]*$
    | \b(?:said|says|wrote|told\ \w+)\W*$ | (?:["`]|“)$"#,
);

static BACKS_OUT: Pattern = Pattern::new(
    r"(?x) (?:'ll|will|shall|to)\ (?:\w+ly\ )?(?:not|never|maybe|need|leave|pass|assume|admit|bet|miss)\b
    | (?:'ll|will|to)\ be\ (?:out|off|away|ooo|on\ (?:leave|holiday|vacation|pto)|offline|unavailable|travel\w+|back|in|at|honest|closed)\b
    | \bif\ (?:you|it|this|that|needed|necessary)\b",
);

/// What follows is a reason or another's part, and its times are not the promise's.
static ASIDE: Pattern = Pattern::new(r"\b(?:but|because|since|as i|as we)\b|;|, (?:i'm|i am|it)\b");

static TAG_QUESTION: Pattern = Pattern::new(
    r"(?:[,-]|—) (?:is that |does that |sounds? )?(?:ok|okay|alright|good|work)\b[^?]*\?",
);

static OPENS_WITH_A_DAY: Pattern = Pattern::new(
    r"^\W*(?:(?:on|by|first thing) )?(?:tomorrow|tonight|next week|later|\w+day)(?: \w+)?,? $",
);

static SPAN: Pattern = Pattern::new(
    r"(?x) \b(?:in|within|give\ (?:me|us))\ (?:about\ |around\ |~|the\ next\ )?
    (?:\d{1,3}(?:[.-]\d{1,2})?\ ?(?:m|h|d)
      |(?:\d{1,3}(?:[.-]\d{1,2})?\ ?|(?:half\ an|an?|one|two|three|four|five|ten|the|(?:a\ )?(?:few|couple(?:\ of)?))\ )?(?:min(?:ute)?|hour|hr|day|week)s?)\b",
);

static CLOCK: Pattern = Pattern::new(
    r"\b(?:at|by|before|around|until) (?:\d{1,2}(?:[:.]\d\d)? ?[ap]m|\d{1,2}:\d\d|noon)\b",
);

static PART_OF_DAY: Pattern = Pattern::new(
    r"\b(?:morning|afternoon|after lunch|tonight|evening|eod|cob|end of (?:the )?day)\b",
);

static DAY: Pattern = Pattern::new(
    r"(?x) \b(?:day\ after\ tomorrow|tom+or+ow|tmrw?|in\ the\ morning|first\ thing|today|(?:end\ of\ )?next\ week|next\ month
        |after\ the\ weekend|weekend|this\ week|end\ of\ (?:the\ )?week|eow)\b",
);

static WEEKDAY: Pattern = Pattern::new(
    r"\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:on|by|until) (?:mon|tues?|wed|thu(?:rs?)?|fri))\b",
);

static DATE: Pattern = Pattern::new(
    r"(?x) \b(?:\d{4}-\d\d-\d\d
    | (?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|oct|nov|dec)(?:[eo]m?ber)?)\ \d{1,2}(?:st|nd|rd|th)?
    | \d{1,2}(?:st|nd|rd|th)?\ (?:of\ )?(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|(?:sept?|oct|nov|dec)(?:[eo]m?ber)?))\b",
);

static SOON: Pattern =
    Pattern::new(r"\b(?:later|shortly|asap|right away|in a (?:bit|moment|sec|while))\b");

#[cfg(test)]
mod tests {
    use chrono_tz::Europe::Berlin;

    use super::*;

    /// Said on Thursday 26 March at 11:00. The clocks go forward on Sunday.
    fn read(texts: &[&str]) -> Option<Promise> {
        let ts = Time::from(Berlin.with_ymd_and_hms(2026, 3, 26, 11, 0, 0).unwrap()).ts();
        let post = |text| Post {
            ts,
            user: "me",
            is_bot: false,
            by_owner: true,
            mentions_owner: false,
            text,
            reactions: &[],
            deleted: false,
            said: None,
        };
        promise(&texts.iter().copied().map(post).collect::<Vec<_>>(), &Names::new(), &Berlin)
    }

    #[test]
    fn a_promise_comes_due_when_it_says() {
        for (text, due) in [
            ("I’ll look tomorrow", "03-27 09:00"),
            ("Tomorrow I will try it on a Mac", "03-27 09:00"),
            ("I'm out today, but I'll check tomorrow afternoon", "03-27 14:00"),
            ("I'll look tomorrow, is that ok?", "03-27 09:00"),
            ("We'll have a fix out by Friday", "03-27 09:00"),
            ("Will do by Thursday", "04-02 09:00"),
            ("I'll ship it on Monday at 3pm", "03-30 15:00"),
            ("Let me check. I'll answer next week", "03-30 09:00"),
            ("I'll take a look in an hour", "03-26 12:00"),
            ("I'll restart it in half an hour", "03-26 11:30"),
            ("give me 20 mins", "03-26 11:20"),
            ("I'll retry in a couple of days", "03-28 11:00"),
            ("I'll update you by EOD", "03-26 16:00"),
            ("I'll do it by 4:30", "03-26 16:30"),
            ("I'll do it later", "03-26 14:00"),
            ("I'll release it on April 7th", "04-07 09:00"),
            ("Thanks, will get back to you", "03-27 11:00"),
            ("I'll check if the job ran", "03-27 11:00"),
        ] {
            let found = read(&[text]).unwrap_or_else(|| panic!("{text}")).due;
            let found = found.utc().with_timezone(&Berlin).format("%m-%d %R").to_string();
            assert_eq!(found, due, "{text}");
        }
    }

    #[test]
    fn questions_denials_conditions_and_other_peoples_promises_are_none() {
        for text in [
            "Should I look tomorrow?",
            "Will you check tomorrow?",
            "I won't get to it tomorrow",
            "I will not look at this by Friday",
            "I don't think I'll get to it today",
            "If it happens again I'll look",
            "I'll look if you send the log",
            "Ben will look tomorrow",
            "They'll get back to you by Friday",
            "Ben said \"I'll look tomorrow\"",
            "&gt; I'll look tomorrow\nThat was last week",
            "I'll be out tomorrow",
            "I'll close this",
            "Let me know by Friday",
            "I looked yesterday",
        ] {
            assert_eq!(read(&[text]), None, "{text}");
        }
    }

    #[test]
    fn the_quote_from_a_long_sentence_keeps_the_promise() {
        let text = format!("Sorry that this is {}slow, I’ll check tomorrow", "so very ".repeat(10));
        assert_eq!(read(&[&text]).unwrap().words, "…I’ll check tomorrow");
    }

    #[test]
    fn the_owners_next_word_ends_it_unless_that_is_only_polite() {
        let promised = "Good find. I'll ask <#C1|ops> tomorrow.";
        assert_eq!(read(&[promised, "Thanks!"]).unwrap().words, "I'll ask #ops tomorrow");
        assert_eq!(read(&[promised, "Fixed, thanks"]), None);
        assert_eq!(read(&[promised, "It was the cache"]), None);
    }
}
