//! The phrases that speak for a category. They pick the summary and are quoted in the reason.

use crate::item::Category;
use crate::pattern::Pattern;

static FAILURE: Pattern = Pattern::new(
    r"(?x) \b(?:crash\w*|fail(?:s|ed|ing|ure)?|broken?|breaks|segfault\w*|hangs?|freez\w+|panic\w*|corrupt\w*|leak\w*|deadlock\w*
      | outage|unreachable|tim(?:es|ed|ing)\ out|timeouts?|\w*errors?|\w*exception|50[0-4]s?|40[134]s?|bug|regression|typo|denied
      | (?:is|are)\ down|wrong\w*|incorrect\w*|inconsistent|unexpected\w*|missing|invalid|blank|twice|stuck|slow|disappear\w*|ignor(?:es|ed)
      | (?:does(?:n'?t|\ not)|isn'?t|won'?t|can'?t|cannot|unable\ to|no\ longer|stopped|never)\ [a-z]+|not\ working)\b",
);

static WISH: Pattern = Pattern::new(
    r"(?x) (?:\bwould|'d)\ (?:\w+\ )?(?:be\ (?:\w+\ )?(?:nice|great|good|cool|useful|helpful|handy|better|easier|possible)|love|like|help)\b
    | \b(?:wish|nice\ to\ have|feature\ request|enhancement|propos(?:e|al)|suggest(?:ion)?|idea|any\ (?:plans?|chance)|roadmap
      | (?:please|pls)\ add|(?:could|can)\ (?:we|you)\ (?:add|have|get|make|support)|support\ for|(?:option|ability|a\ way)\ to|how\ about|what\ if|add|allow)\b",
);

static ASKING: Pattern = Pattern::new(
    r"(?x) \b(?:how\ (?:do|can|should|would|does)\ \w+|how\ (?:to|many|much|long)|is\ (?:there|it\ possible)|(?:does|has|can|could)\ (?:any|some)(?:one|body)
      | (?:can|could|should|do)\ (?:i|we|you)|what(?:'s|\ is|\ does|\ are)|where\ (?:do|can|is|are)|any\ (?:ideas?|tips|advice|pointers)
      | need\ help|wondering|not\ sure|trying\ to|looking\ for|review)\b",
);

static SOCIAL: Pattern = Pattern::new(
    r"(?x) \b(?:thanks?(?:\ you)?|congrat\w+|welcome|good\ morning|reminder|meetup|webinar|workshop|agenda|meeting|conference
      | office\ hours?|announc\w+|released|published|lunch|fyi|out\ of\ office)\b",
);

/// The distinct phrases in `prose` that speak for a category, in order.
pub(super) fn phrases(prose: &str, category: Category) -> Vec<&str> {
    let pattern = match category {
        Category::BugReport => &FAILURE,
        Category::FeatureRequest => &WISH,
        Category::Question | Category::AlreadyAnswered => &ASKING,
        Category::Noise => &SOCIAL,
    };
    let mut phrases = Vec::new();
    for phrase in pattern.matches(prose).take(6).map(|found| &prose[found]) {
        if !phrases.contains(&phrase) {
            phrases.push(phrase);
        }
    }
    phrases
}
