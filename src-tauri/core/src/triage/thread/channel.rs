//! Posts that belong to a conversation although they stand outside its thread.

use super::said::Said;
use crate::item::Category;
use crate::mrkdwn::Names;
use crate::pattern::Pattern;
use crate::triage::evidence::phrases;
use crate::triage::prose::{self, Quotes, words};

/// Whether a post makes no request of its own: a greeting, a log, a file, an afterthought.
pub fn is_aside(text: &str) -> bool {
    let text = prose::prose(&prose::nodes(text, &Names::new()), Quotes::Drop);
    let rest = GREETING.strip(&text);
    let count = words(rest).filter(|word| !["CODE", "URL"].contains(word)).count();
    let is_bare = count == 0 || (count <= 6 && rest.contains("CODE") && !rest.contains('?'));
    let leans = LEANS.is_in(rest) && !is_new_request(rest);
    is_bare || leans || LOG.is_in(rest) || (count <= 8 && PLEA.is_in(rest))
}

/// "And how do I…?" begins like an afterthought, and is none.
fn is_new_request(prose: &str) -> bool {
    let fails = LOOSE_START.is_in(prose) && !phrases(prose, Category::BugReport).is_empty();
    (fails || prose::is_question(prose)) && !REFERS_BACK.is_in(prose)
}

/// The words of `LEANS` with which any report may begin.
static LOOSE_START: Pattern = Pattern::new(r"^\W*(?:and|but|so|or|also|using|running|tried)\b");

static REFERS_BACK: Pattern = Pattern::new(
    r"\b(?:it|this|that|they|same|too|still|again|either|here|the (?:logs?|error|output))\b",
);

/// Whether a post that names the asker tells them something, and is no request in turn.
pub fn reads_as_answer(text: &str) -> bool {
    let said = Said::read(text);
    (said.explains || said.rules_out || said.names_fix || said.promises || said.advises)
        && !(said.asks || said.agrees || said.nudges || said.still_broken)
}

static GREETING: Pattern = Pattern::new(
    r"(?x) ^(?:[\s,.!@-]|:\w+:|(?:hi+|hello|hey+|hiya|good|morning|afternoon|evening|all|team|folks|everyone|there|here|guys
        |(?:i\ have\ |got\ )?(?:a\ )?(?:quick\ )?question)\b[\s,.!:]*(?:$|[\s,.!:]))*",
);

static LEANS: Pattern = Pattern::new(
    r"(?x) ^\W*(?:(?:and|but|so|or|because|it|they|fwiw|ps|edit|update|specifically|e\.g|i\.e|tried|using|running|attached|attaching|never\ ?mind|nvm)\b
    | (?:this|that)\ (?:is|was|only|happens|started|used|seems|worked)\b | here(?:'s|\ is|\ are)\b | (?:is|are)\ the\ (?:log|error|output|trace)
    | for\ (?:context|reference|example)\b | also\b[^?]*$ | see\ (?:below|above|attached|the)\b
    | (?:i|we)(?:'ve|\ have)?\ (?:already\ |also\ )?(?:tried|checked|mean|meant)\b
    | (?:i|we)(?:'m|'re|\ am|\ are)\ (?:on|using|running)\b[^?]*$ | (?:i|we)\ (?:get|see|got)\ this\b
    | (?:the\ |my\ |full\ )*(?:logs?|error|output|stack\ ?trace|config|screenshot|version)\ ?(?::|is\b|says\b|shows\b|below|attached|\n|$))",
);

/// Output that was pasted without a code block, or a file's name.
static LOG: Pattern = Pattern::new(
    r"(?x) ^\W*(?:traceback\b|caused\ by:|(?:error|fatal|warn(?:ing)?|info|debug|panic)(?:\]|:)|\d{4}-\d\d-\d\d[\ t]\d\d:|\d\d:\d\d:\d\d
    | [\w.]+(?:error|exception)\b: | exception\ in\b) | ^[^\n?]{1,80}\.(?:png|jpe?g|gif|log|txt|mov|mp4|json|zip)$",
);

static PLEA: Pattern = Pattern::new(
    r"(?x) ^\W*(?:any\ ?(?:one|body)\W*$|any\ (?:ideas?|help|thoughts|clues?|pointers|suggestions)\b|thoughts\b|bump\b|thanks\b
    | (?:can|could)\ (?:some|any)(?:one|body)\ (?:please\ )?help(?:\ me)?\W*$|(?:please|pls)\ help\b|is\ (?:this|that)\ (?:expected|normal|known|a\ bug))",
);
