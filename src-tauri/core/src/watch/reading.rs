//! From a watch's JSON to a [`Watch`].

use std::collections::HashSet;

use chrono::Weekday;

use super::fields::{Field, Read};
use super::matchers::Reader;
use super::{Around, Delivery, Listed, Place, Rollup, Watch, schema};
use crate::item::words;
use crate::settings::{Schedule, absolute_path, time_of_day};

const LONGEST_NAME: usize = 60;
const ROLLUP_DAYS: u32 = 7;
const THE_CREWS: &str = "A watch uses the crew's model, which is chosen in Settings.";

const FIELDS: &str = "name defaults channels globalMatchers prompt prompts memorySchema \
    contextWindowTokens context schedule rollup onHit deliver folder keepRuns paused \
    scoredMatcherDefaults model workspaceUrl storage redaction";

words!(OnHit { Board = "board", Notification = "notification" });
words!(Repeats { Daily = "daily", Workdays = "workdays", Weekdays = "weekdays" });

pub(super) fn watch(root: &Field) -> Read<Watch> {
    let root = root.clone().with(&Vec::from_iter(FIELDS.split_whitespace()))?;
    root.get("workspaceUrl").leave_out("Links go by the ledger's workspaces, or `workspace_url`.");
    root.get("storage")
        .leave_out("Messages and runs are in the ledger. Set `slacrawl_db` to read slacrawl.");
    root.get("redaction").leave_out("Messages are redacted by fixed rules before they are stored.");
    let model = root.get("model");
    if model.value.is_object() {
        model.clone().only(&["contextWindowTokens"], THE_CREWS)?;
    } else {
        model.leave_out(THE_CREWS);
    }
    let tokens = |holder: &Field| holder.get("contextWindowTokens").count(2_000, 10_000_000);

    let mut reader = Reader::new(root.get("scoredMatcherDefaults"))?;
    let global = reader.list(&root.get("globalMatchers"))?;
    let mut seen = HashSet::new();
    let places = root.get("channels").list().into_iter();
    let places = places.map(|it| place(it, &mut reader, &mut seen)).collect::<Read<_>>()?;

    let prompt = root.get("prompt").text()?.unwrap_or_default();
    let given = root.get("memorySchema");
    let memory_schema = match given.is_given() {
        true => Some(schema::checked(given.value.clone()).map_err(|words| given.wrong(words))?),
        false => schema::in_prompt(&prompt).map_err(|words| root.get("prompt").wrong(words))?,
    };
    let on_hit = root.get("onHit").list().iter().map(Field::word).collect::<Read<Vec<OnHit>>>()?;
    let rollup = root.get("rollup").with(&["prompt", "days", "schedule"])?;
    root.get("defaults").text()?;
    let folder = root.get("folder");
    let path = folder.trimmed()?.map(|it| absolute_path(&it).map_err(|words| folder.wrong(words)));
    Ok(Watch {
        name: name(&root.get("name"))?,
        places,
        global,
        questions: reader.questions,
        around: Around::read(root.get("context"))?,
        prompt,
        memory_schema,
        context_tokens: tokens(&root)?.or(tokens(&model)?),
        schedule: schedule(root.get("schedule"))?,
        rollup: Rollup {
            prompt: rollup.get("prompt").text()?.unwrap_or_default(),
            days: rollup.get("days").count(1, 366)?.unwrap_or(ROLLUP_DAYS),
            schedule: schedule(rollup.get("schedule"))?,
        },
        raises_row: on_hit.contains(&OnHit::Board),
        notifies: on_hit.contains(&OnHit::Notification),
        delivery: match root.get("deliver").trimmed()? {
            None => Delivery::AsTheDigest,
            Some(word) if word.eq_ignore_ascii_case("none") => Delivery::None,
            Some(_) => Delivery::To(root.get("deliver").word()?),
        },
        folder: path.transpose()?.map(Into::into),
        keep_runs: root.get("keepRuns").count(1, 1_000_000)?,
    })
}

/// Empty while the editor has none.
fn name(field: &Field) -> Read<String> {
    let name = field.text()?.unwrap_or_default().split_whitespace().collect::<Vec<_>>().join(" ");
    if name.chars().count() > LONGEST_NAME {
        return Err(field.wrong(format!("it is over {LONGEST_NAME} characters")));
    }
    Ok(name)
}

/// The `id` of an object with these fields, or a text in its place.
fn entry<'a>(field: Field<'a>, known: &[&str]) -> Read<(String, Field<'a>)> {
    if field.value.is_string() {
        return Ok((field.needed_text()?.trim().into(), field));
    }
    let field = field.with(known)?;
    let id = field.get("id").trimmed()?.or(field.get("name").trimmed()?);
    Ok((id.ok_or_else(|| field.get("id").wrong("it is missing or empty"))?, field))
}

fn place(field: Field, reader: &mut Reader, seen: &mut HashSet<String>) -> Read<Place> {
    let (id, field) = entry(field, &["id", "name", "kind", "users", "matchers", "alsoChannels"])?;
    let mut entries = vec![(id, field.clone())];
    for also in field.get("alsoChannels").list() {
        entries.push(entry(also, &["id", "name", "kind"])?);
    }
    let mut named = Vec::new();
    for (id, entry) in entries {
        if !seen.insert(id.trim_start_matches('#').to_lowercase()) {
            return Err(entry.wrong(format!("the channel {id} is listed twice")));
        }
        named.push((id, entry.get("name").trimmed()?));
    }
    let person = |field| {
        let (id, field) = entry(field, &["id", "name", "role"])?;
        Ok(Listed { id, name: field.get("name").trimmed()?, role: field.get("role").trimmed()? })
    };
    Ok(Place {
        named,
        channels: Vec::new(),
        people: field.get("users").list().into_iter().map(person).collect::<Read<_>>()?,
        matchers: reader.list(&field.get("matchers"))?,
    })
}

fn schedule(field: Field) -> Read<Option<Schedule>> {
    let at = |time: chrono::NaiveTime, days: &str| {
        time.format(&format!("%-M %-H * * {days}")).to_string()
    };
    let cron = if field.value.is_object() {
        let field = field.clone().with(&["kind", "time", "weekdays"])?;
        let time = time_of_day(&field.get("time").needed_text()?);
        let time = time.ok_or_else(|| field.get("time").wrong("write it like 17:00"))?;
        let weekday = |day: &Field| match day.needed_text()?.trim().parse::<Weekday>() {
            Ok(day) => Ok(day.num_days_from_sunday().to_string()),
            Err(_) => Err(day.wrong("it is no day of the week")),
        };
        let days = field.get("weekdays").list().iter().map(weekday).collect::<Read<Vec<_>>>()?;
        match field.get("kind").word()? {
            Repeats::Daily => at(time, "*"),
            Repeats::Weekdays if !days.is_empty() => at(time, &days.join(",")),
            Repeats::Workdays | Repeats::Weekdays => at(time, "1-5"),
        }
    } else {
        match field.trimmed()?.filter(|it| !["none", "off", "never"].contains(&&*it.to_lowercase()))
        {
            Some(text) => time_of_day(&text).map_or(text, |time| at(time, "*")),
            None => return Ok(None),
        }
    };
    Schedule::parse(&cron).map(Some).map_err(|words| field.wrong(words))
}
