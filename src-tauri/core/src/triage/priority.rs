//! Priority by rule. Doubt goes to the lower one, and calling a thing urgent counts for nothing.

use super::evidence;
use super::prose::{is_question, sentences};
use crate::item::{Category, Priority};
use crate::pattern::Pattern;

/// Words that raise a message above p2.
#[derive(Clone, Copy)]
pub(super) struct Alarm<'a> {
    pub priority: Priority,
    /// How the reason begins.
    pub claim: &'static str,
    pub phrase: &'a str,
}

const IS_BLOCKED: &str = "Someone is blocked";

impl Alarm<'_> {
    /// "After upgrading" in a how-to is no regression, but anyone who asks may be blocked.
    fn applies_to(&self, category: Category) -> bool {
        category == Category::BugReport || (category != Category::Noise && self.claim == IS_BLOCKED)
    }
}

static OUTAGE: Pattern = Pattern::new(
    r"(?x) \b(?:prod(?:uction)?(?:\ \w+)?|(?:web)?site|api|service|app|platform|database|db|checkout|login|dashboard|everything|cluster|servers?)
        (?:\ is|\ are|'s|\ went|\ has\ gone|\ has\ been|\ seems(?:\ to\ be)?|\ appears\ to\ be|\ looks)?
        \ (?:(?:completely|totally|still|currently|now|hard|just)\ )?(?:down|unreachable)\b
    | \bprod(?:uction)?\ is\ (?:broken|offline|on\ fire|unavailable|not\ responding)
    | \b(?:major|full|total|complete|production|prod|having\ an|there(?:'s|\ is)\ an)\ outage\b | ^\W*outage\b
    | \b(?:nobody|no\ one|none\ of\ (?:our|the)\ \w+|no\ (?:users?|customers?))\ (?:can|is\ able\ to)\ (?:log\ ?in|sign\ in|check\ ?out|pay|connect)
    | \b(?:all|every)\ (?:of\ )?(?:our\ |the\ )?(?:api\ )?(?:users?|customers?|requests?|payments?|logins?)\ (?:is\ |are\ )?(?:fail\w*|locked\ out|(?:get\w*|return\w*)\ (?:an?\ )?5\d\d\w?|(?:can't|cannot|unable\ to)\ (?:log|sign)\ ?in)
    | \b(?:down|5\d\ds?)\ for\ (?:everyone|everybody|all\ (?:\w+\ )?(?:users|customers))",
);

static DATA_LOSS: Pattern = Pattern::new(
    r"(?x) \bdata\ (?:loss|corruption)\b
    | \b(?:lost|losing|loses|wiped|wipes|destroyed|corrupted|corrupts)\ (?:(?:all|of|our|my|their|the|some|customers?'?s?|user|production|prod)\ )*(?:data|database|records|backups)\b
    | \b(?:data|database|records|backups)\ (?:(?:is|are|was|were|has|have|been|got|being|all|just|permanently|silently)\ )*(?:lost|gone|wiped|corrupted|disappeared|vanished)\b
    | \b(?:deleted|erased|wiped)\ all\ (?:of\ )?(?:our|my|their|customer)\ \w+",
);

static SECURITY: Pattern = Pattern::new(
    r"(?x) \b(?:security\ (?:hole|vulnerability|breach|flaw)|data\ (?:breach|leak)|sql\ injection|remote\ code\ execution|rce|xss
      | auth(?:entication)?\ bypass|bypass(?:es)?\ (?:auth\w*|login|2fa)|privilege\ escalation|(?:been|was|were|got)\ (?:hacked|compromised))\b
    | \b(?:see|read|access|view|download|shows?|showing)\ (?:an)?other\ (?:users?|customers?|tenants?|people|compan\w+)(?:'s|')?\ (?:\w+\ )?(?:data|invoices?|accounts?|records|files|messages|details)
    | \b(?:keys?|credentials|passwords|secrets|tokens)\ (?:(?:is|are|was|were|been|has|have|got|being|publicly)\ )+(?:leaked|leaking|exposed)\b",
);

/// Vaguer than a hole, but not to be left among ordinary bugs.
static SECURITY_DOUBT: Pattern = Pattern::new(r"\bsecurity (?:issue|bug|problem)\b");

static BLOCKED: Pattern = Pattern::new(
    r"(?x) \b(?:(?:i'm|i\ am|we're|we\ are|is|are|completely|totally)\ blocked(?:\ *$|\ *[^\w\ ]|\ (?:on|until|from|by\ this|now|and)\b)
      | block(?:s|ing)\ (?:us|me|our|my|the\ (?:\w+\ )?(?:release|launch|team|rollout|deploy\w*)|everyone|all)\b | blocker\b|showstopper\b|locked\ out\b
      | (?:can'?t|cannot|unable\ to)\ (?:log\ ?in|sign\ in|deploy|ship|release|work|proceed|go\ live|do\ anything)\b | unusable\b)",
);

static REGRESSION: Pattern = Pattern::new(
    r"(?x) \b(?:regress(?:ed|ion\ (?:in|from|since))|(?:a|possible)\ regression(?:\ *$|\ *[^\w\ ])|used\ to\ work|stopped\ working|no\ longer\ works?|broken\ again
      | work(?:ed|ing)\ (?:fine\ )?(?:before|yesterday|last\ week|until|(?:in|on|with)\ v?\d[\d.]*\d)
      | (?:since|after)\ (?:(?:we|i|the|this|last|latest|today's|yesterday's|morning's|v?\d[\d.]*)\ )*(?:updat(?:e|ed|ing)|upgrad(?:e|ed|ing)|deploy|release)
      | since\ (?:v|version\ )?\d+\.[\d.]*\d)\b",
);

/// Before a phrase, these make it a worry, a denial or a how-to.
static SUPPOSED: Pattern = Pattern::new(
    r"(?x) \b(?:if|whether|when(?:ever)?|unless|in\ case|how|avoid\w*|prevent\w*|protect\w*|against|risk\w*|worried|would|might|ensure|make\ sure|simulat\w+|about|fix(?:es|ed)|patch(?:es|ed))\b[^,;:]*$
    | (?:\b(?:no|not|never|without|zero|nobody|nothing|any|could|may|will|potential|possible)|n't)\ (?:[\w']+\ ){0,3}$",
);

/// Anywhere in its sentence, these make it a plan or history.
static NOT_NOW: Pattern = Pattern::new(
    r"(?x) \b(?:maintenance|scheduled\ (?:for|down\w*)|planned|next\ (?:week|month)|post-?mortem|retro|webinar|workshop|blog|training|drill
      | last\ (?:month|year)|back\ (?:up|online)|(?:is|was|been|now)\ (?:resolved|fixed|over|patched)|false\ alarm)\b | ^\W*(?:resolved|recovered)\b",
);

static NOT_PRODUCTION: Pattern =
    Pattern::new(r"\b(?:staging|dev|test|local|sandbox|preview|demo|ci|my) (?:\w+ )?$");

/// "Down 3%" and "scale the cluster down" are no outages.
static OTHER_DOWN: Pattern = Pattern::new(
    r"\bdown (?:to |by )?\d|\b(?:scal\w+|shut\w*|tak\w+|took|tear\w*|slow\w*|bring\w*|lock\w*|turn\w*|writ\w+|break\w*) (?:\w+ ){1,3}down\b",
);

static COSMETIC: Pattern = Pattern::new(
    r"\b(?:typos?|cosmetic|misspel\w+|misaligned|spelling|nit(?:pick)?|minor|low priority|not a big deal)\b",
);

static NEED: Pattern = Pattern::new(
    r"\b(?:(?:we|i|customers?|team) (?:really )?(?:needs?|have to|has to)|required?s?|must|by hand|manually|deadline)\b",
);

pub(super) fn alarm(prose: &str) -> Option<Alarm<'_>> {
    let kinds = [
        (&OUTAGE, Priority::P0, "Reports an outage"),
        (&DATA_LOSS, Priority::P0, "Reports lost data"),
        (&SECURITY, Priority::P0, "Reports a security hole"),
        (&SECURITY_DOUBT, Priority::P1, "May be serious"),
        (&BLOCKED, Priority::P1, IS_BLOCKED),
        (&REGRESSION, Priority::P1, "Reports a regression"),
    ];
    let mut alarms = Vec::new();
    for (pattern, priority, claim) in kinds.into_iter().filter(|kind| kind.0.is_in(prose)) {
        for sentence in sentences(prose) {
            for found in pattern.matches(sentence) {
                let (before, after) = (&sentence[..found.start], &sentence[found.end..]);
                let phrase = sentence[found].trim();
                let is_p0 = priority == Priority::P0;
                // "It doesn't load since the update" denies no update.
                let can_be_supposed = !phrase.starts_with("since") && !phrase.starts_with("after");
                if NOT_NOW.is_in(sentence)
                    || (can_be_supposed && SUPPOSED.is_in(before))
                    || (phrase.ends_with("down") && OTHER_DOWN.is_in(sentence))
                {
                    continue;
                }
                let phrase = phrase.trim_matches(|c: char| !c.is_alphanumeric());
                let is_asked =
                    after.starts_with('?') || (is_question(sentence) && YES_OR_NO.is_in(before));
                alarms.push(if is_p0 && (is_asked || NOT_PRODUCTION.is_in(before)) {
                    Alarm { priority: Priority::P1, claim: "May be serious", phrase }
                } else {
                    Alarm { priority, claim, phrase }
                });
            }
        }
    }
    alarms.into_iter().min_by_key(|alarm| alarm.priority)
}

static YES_OR_NO: Pattern = Pattern::new(
    r"(?:^\W*|, )(?:is|are|was|does|do|did|can|could|has|have|will|should|what|which) [^,]*$",
);

/// With the alarm that gave it, if one did.
pub(super) fn of<'a>(
    prose: &str,
    category: Category,
    alarm: Option<Alarm<'a>>,
) -> (Priority, Option<Alarm<'a>>) {
    let alarm = alarm.filter(|alarm| alarm.applies_to(category));
    (alarm.map_or_else(|| ordinary(prose, category), |alarm| alarm.priority), alarm)
}

/// What one person sees of an outage. Alone it may be their own network. Anything may time out or
/// fail to load, so those count only of a whole service.
static SYMPTOM: Pattern = Pattern::new(
    r"(?x) \b(?:(?:is|are|'s|went|seems?|looks?|be)\ (?:\w+\ ){0,3}down|down\ for|outage|unreachable
      | 50[0234]s?\ (?:errors?|on|from|when|for|everywhere)|(?:get\w*|got|see\w*|return\w*|throw\w*|giv\w+|with|error|http)\ (?:an?\ )?50[0234]s?|50[234]s?
      | bad\ gateway|gateway\ time-?out|internal\ server\ error|service\ unavailable
      | (?:can'?t|cannot|can\ not|unable\ to|not\ able\ to)\ (?:log\ ?in|sign\ ?in|get\ in\w*
        | (?:connect\ to|reach|access|load|open)\ (?:\w+\ ){0,2}(?:(?:web)?site|app|api|dashboard|console|portal|service|server|anything))
      | (?:log\ ?in|sign.?in)s?\ (?:is\ |are\ )?(?:broken|fail\w*|not\ working)
      | (?:(?:web)?site|app|api|dashboard|console|portal|service|server|everything|requests|calls)(?:'s)?\ (?:\w+\ ){0,2}
        (?:unavailable|unresponsive|tim(?:ing|es)\ out|(?:not|isn'?t|aren'?t|won'?t|doesn'?t|stopped)\ (?:load|respond)(?:ing)?))\b",
);

pub(super) fn sounds_like_outage(prose: &str) -> bool {
    let is_claimed = |sentence: &str| {
        let holds = |before| !SUPPOSED.is_in(before) && !NOT_PRODUCTION.is_in(before);
        SYMPTOM.matches(sentence).any(|found| holds(&sentence[..found.start]))
            && !NOT_NOW.is_in(sentence)
            && !OTHER_DOWN.is_in(sentence)
    };
    OUTAGE.is_in(prose) && alarm(prose).is_some()
        || SYMPTOM.is_in(prose) && sentences(prose).any(is_claimed)
}

fn ordinary(prose: &str, category: Category) -> Priority {
    let is_concrete = match category {
        Category::BugReport => !COSMETIC.is_in(prose),
        Category::FeatureRequest => NEED.is_in(prose),
        Category::Question | Category::AlreadyAnswered => {
            NEED.is_in(prose)
                || prose.contains("CODE")
                || !evidence::phrases(prose, Category::BugReport).is_empty()
        }
        Category::Noise => false,
    };
    if is_concrete { Priority::P2 } else { Priority::P3 }
}
