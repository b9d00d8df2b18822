//! What one reply says, apart from who said it and when.

use crate::mrkdwn::Names;
use crate::pattern::Pattern;
use crate::triage::prose::{self, Quotes, is_question, sentences, words};

/// Fewer words than this are a remark, unless they advise or link.
const ANSWER_WORDS: usize = 7;

#[derive(Debug, Clone, Copy, Default)]
pub struct Said {
    /// A question or a request.
    pub(super) asks: bool,
    /// It ends on a question or asks for details, so that more must follow.
    pub(super) leaves_open: bool,
    /// "Any update?", "bump", "cc @ada": it only calls for attention.
    pub(super) nudges: bool,
    /// "Same here."
    pub(super) agrees: bool,
    /// "Still broken", "broken again", "that didn't help".
    pub(super) still_broken: bool,
    /// "I get the same error", which from the asker means that it is still broken.
    pub(super) fails_too: bool,
    /// "Works now."
    pub(super) works: bool,
    /// "Never mind", "got it": it settles a thread only from the asker.
    pub(super) satisfied: bool,
    pub(super) names_fix: bool,
    /// "Looking into it."
    pub(super) promises: bool,
    /// "Yes", "you can set…": it settles a question, but may be a bug's workaround.
    pub(super) explains: bool,
    /// "By design", "not supported": it settles a report of any kind.
    pub(super) rules_out: bool,
    /// "Try…", "have a look at…".
    pub(super) advises: bool,
    /// It says enough to be an answer, and does not plead ignorance or only pass the question on.
    pub(super) informs: bool,
    /// "Makes sense", "thanks for explaining".
    pub(super) understands: bool,
    /// It names a failure, shows output or objects.
    pub(super) reports_trouble: bool,
    pub(super) thanks: bool,
    /// It holds thanks, an "ok" or a thumbs-up.
    pub(super) acknowledges: bool,
    /// It holds more than acknowledgements, mentions and word that all is well.
    pub(super) has_substance: bool,
    wants_details: bool,
}

impl Said {
    pub fn read(text: &str) -> Self {
        let text = prose::prose(&prose::nodes(text, &Names::new()), Quotes::Drop);
        let mut said = Self::default();
        for sentence in sentences(&text) {
            said.read_sentence(sentence);
        }
        said.advises = ADVISES.is_in(&text);
        said.understands = UNDERSTANDS.is_in(&text);
        said.reports_trouble = TROUBLE.is_in(&text);
        let shows = said.advises || text.contains("URL") || text.contains("CODE");
        let is_long = words(&text).count() >= ANSWER_WORDS;
        said.informs = said.has_substance && (shows || (is_long && !NO_ANSWER.is_in(&text)));
        said.thanks = THANKS.is_in(&text);
        said.acknowledges = said.thanks || said.works || said.satisfied || NOD.is_in(&text);
        said.nudges |= !said.has_substance && !said.acknowledges && text.contains('@');
        said
    }

    /// "Thanks", "ok".
    pub(super) fn is_only_polite(&self) -> bool {
        self.acknowledges && !(self.has_substance || self.asks || self.works || self.names_fix)
    }

    fn read_sentence(&mut self, sentence: &str) {
        let is_question = is_question(sentence);
        let is_pleasantry = PLEASANTRY.is_in(sentence);
        let asks = (is_question || REQUEST.is_in(sentence)) && !is_pleasantry;
        // A question on the way to advice is not what the reply ends on.
        let moves_on = !self.wants_details && (ADVISES.is_in(sentence) || EXPLAINS.is_in(sentence));
        self.wants_details |= DETAILS.is_in(sentence);
        self.leaves_open = asks || self.wants_details || (self.leaves_open && !moves_on);
        self.asks |= asks;
        self.nudges |= NUDGE.is_in(sentence);
        self.agrees |= SAME_HERE.is_in(sentence);
        self.promises |=
            PROMISE.is_in(sentence) && !SUPPOSING.is_in(sentence) && !BOWS_OUT.is_in(sentence);

        let mut start = 0;
        let end = sentence.len();
        for gap in CLAUSE_GAP.matches(sentence).chain(std::iter::once(end..end)) {
            let clause = sentence[start..gap.start].trim();
            // In "still broken, any ideas?" only the last clause is in doubt.
            let is_asked = is_question && (gap.start == end || OPENS_QUESTION.is_in(sentence));
            let is_supposed = SUPPOSING.is_in(&sentence[..start]);
            start = gap.end;
            let closes = !is_asked && self.read_statement(clause, is_supposed);
            self.has_substance |= !closes && !is_pleasantry && has_substance(clause);
        }
    }

    /// Returns whether the clause says that all is well.
    fn read_statement(&mut self, clause: &str, is_supposed: bool) -> bool {
        let holds = |pattern: &Pattern, unless: &Pattern| {
            pattern.matches(clause).any(|found| !unless.is_in(&clause[..found.start]))
        };
        self.explains |= holds(&EXPLAINS, &HEDGE);
        self.rules_out |= holds(&RULES_OUT, &HEDGE);
        if is_supposed {
            return false;
        }
        self.fails_too |= holds(&FAILS, &NOT_SO);
        if holds(&STILL_BROKEN, &NOT_SO) {
            // "It worked, then broke again" ends broken.
            (self.still_broken, self.works, self.names_fix) = (true, false, false);
            return false;
        }
        let is_whole = !PARTLY.is_in(clause);
        let works = is_whole && holds(&WORKS, &NOT_SO);
        let names_fix =
            is_whole && FIX.matches(clause).any(|fix| !NOT_SO.is_in(&clause[..fix.end]));
        let satisfied = holds(&SATISFIED, &NOT_SO);
        self.still_broken &= !works;
        self.works |= works;
        self.names_fix |= names_fix;
        self.satisfied |= satisfied;
        works || names_fix || satisfied
    }
}

/// Whether a message asks something and wishes for nothing, so that an answer can settle it.
pub(super) fn only_asks(text: &str) -> bool {
    let text = prose::prose(&prose::nodes(text, &Names::new()), Quotes::Drop);
    is_question(&text) && !WISH.is_in(&text)
}

fn has_substance(clause: &str) -> bool {
    if THANKS.is_in(clause) && words(clause).count() <= 14 {
        return false;
    }
    let rest = FILLER.regex().replace_all(clause.as_bytes(), b"");
    String::from_utf8_lossy(&rest).chars().any(char::is_alphanumeric)
}

static CLAUSE_GAP: Pattern = Pattern::new(r"[,;:] | (?:but|however|though|except|-|—|–) ");

static OPENS_QUESTION: Pattern =
    Pattern::new(r"^\W*(?:is|are|was|has|have|does|do|did|can|could|will|would|when|how|why)\b");

static SUPPOSING: Pattern = Pattern::new(r"^\W*(?:if|once|until|unless|in case)\b");

/// Before a phrase, these deny it, doubt it or put it in the future.
static NOT_SO: Pattern = Pattern::new(
    r"(?x) (?:\b(?:not|never|no|nothing|nobody|cannot|(?:is|was|has|have|does|did|ca|wo|do)nt)|n't)\b
    | \b(?:if|whether|once|until|unless|when|before|hop\w+|wish|thought|supposed\w*|claim\w*|maybe
        |might|may|will|would|could|almost|partly|partially|half|being|getting|needs?|wait\w*|to\ (?:be|get|have|see)
        |(?:can|must)\ be|make\ sure|check|mark)\b | 'll\b",
);

static PARTLY: Pattern = Pattern::new(
    r"\b(?:only|partly|partially|sometimes|for some|for a (?:while|bit|day)|on staging|locally|soon|tomorrow|next week)\b",
);

static HEDGE: Pattern = Pattern::new(
    r"\b(?:maybe|perhaps|not sure|guess|wonder\w*|might|whether|don't (?:know|think))\b",
);

static REQUEST: Pattern = Pattern::new(
    r"(?x) \b(?:can|could|would)\ (?:you|u|someone|somebody|anyone)\b | \bhow\ (?:do|can|should)\ (?:i|we)\b
    | \b(?:please|pls)\ (?:share|send|check|look|help|advise|attach|provide|confirm|take)\b
    | \b(?:one\ more|another|follow.?up)\ (?:question|thing)\b",
);

static DETAILS: Pattern = Pattern::new(
    r"(?x) \b(?:(?:can|could|would)\ (?:you|u)|please|pls|kindly)\ (?:\w+\ )?(?:share|send|attach|provide|post|paste|confirm|tell|dm)\b
    | \b(?:which|what)\ version\b | \bneed\ more\ (?:details|info\w*|context)\b",
);

static ADVISES: Pattern = Pattern::new(
    r"(?x) \b(?:(?:i|we)(?:'d|\ would)?\ (?:recommend|suggest|usually)|you\ (?:could|might|may)|(?:a\ look|look)\ at\ (?:the|this|URL)|workaround)\b
    | (?:^|[.,:!@]\ |\n)(?:please\ )?(?:try|check|see|refer|follow|use|run|upgrade|update|install)\ \S",
);

static NO_ANSWER: Pattern = Pattern::new(
    r"(?x) \b(?:no\ idea|not\ sure|(?:do\ not|don't)\ know|maybe|perhaps|wonder\w*|curious|interested|welcome|(?:might|may|would|should)\ know|cc|looping|tagging)\b",
);

static UNDERSTANDS: Pattern = Pattern::new(
    r"\b(?:makes sense|explanation|explaining|clarif\w+|i (?:get it|see|understand) now|good to know)\b",
);

static TROUBLE: Pattern = Pattern::new(
    r"(?x) \b(?:errors?|exception|fail(?:s|ed|ing)|crash\w*|can't|cannot|unable|stuck|already\ (?:tried|did)|CODE)\b
    | ^\W*(?:but|no)\b | \b(?:do|does)(?:n't|\ not)\ (?:have|see|exist|show|apply|understand)\b | \bnot\ what\ (?:i|we)\b",
);

static PLEASANTRY: Pattern = Pattern::new(
    r"^\W*(?:does (?:that|this) (?:help|make sense)|makes? sense|anything else|how cool is that|who knew)\W*\?\W*$",
);

static NUDGE: Pattern = Pattern::new(
    r"(?x) \bany\ (?:updates?|news|progress|eta|luck|word)\b | ^\W*(?:bump\w*|ping|following|anyone|anybody)(?:\ this)?\W*$
    | ^\W*(?:(?:just|gentle|friendly|quick|a)\ )*(?:bump\w*|nudge|reminder|following\ up|checking\ in)\b | \bstill\ (?:waiting|need\ help)\b
    | ^\W*(?:hello|hi|hey)?\W*\?+$ | ^\W*any\ (?:ideas?|thoughts|help|takers)\W*$ | \b(?:had|get|got)\ a\ chance\ to\b.*\?
    | ^\W*(?:can|could)\ (?:some|any)(?:one|body)\ (?:please\ )?(?:help|look|take\ a\ look)(?:\ \w+){0,3}\W*$
    | ^\W*/?(?:cc|fyi)\W*$ | \b(?:has|is|was)\ (?:this|it|that)\ (?:been\ )?(?:fixed|resolved|solved)\b
    | \bdid\ you\ (?:ever\ )?(?:find|solve|figure)\b",
);

static SAME_HERE: Pattern = Pattern::new(
    r"(?x) ^[\s@:]*(?:\+1\b|heavy_plus_sign|plus_?(?:1|one)) | ^\W*(?:same|ditto)\W*$ | \b(?:me|us)\ too\b
    | \bsame\ (?:here|for\ (?:me|us)|on\ (?:my|our)|question)\b | ^\W*same\ (?:issue|problem|error|thing)\b
    | \b(?:see\w*|hav\w+|get\w*|got|hit\w*|facing|experienc\w+|ran\ into)\ (?:the\ |this\ )?(?:exact\ )?same\ (?:issue|problem|error|thing|behaviou?r)
    | \b(?:seeing|see|having|getting|hitting|hit|facing|need|want|love|like)\ (?:this|it|that)(?:\ \w+)?\ (?:too|as\ well)\b
    | \balso\ (?:seeing|having|getting|hitting|facing|affected|interested)\b
    | \b(?:happen\w+|affect\w+)\ (?:to\ |for\ )?(?:me|us|here)\ as\ well\b",
);

static STILL_BROKEN: Pattern = Pattern::new(
    r"(?x) \bstill\ (?:\w+\ )?(?:broken?|breaks|fail\w*|crash\w*|happen\w+|occur\w*|down|stuck|blocked|hang\w*|slow|wrong|missing
        |empty|blank|error\w*|tim(?:es|ing)\ out|reproduc\w+|see(?:ing)?|get(?:s|ting)?|hitting|facing|can'?t|cannot|unable
        |(?:does|is|wo)n'?t|not\ work\w*|no\ (?:luck|fix|change)|the\ same|an?\ (?:issue|problem))\b
    | \b(?:broken?|fail\w+|crash\w+|happen\w+|down|stuck|hanging|erroring|timing\ out|not\ working|stopped\ working|(?:seeing|getting|hitting)\ (?:this|it|the\ \w+))\ again\b
    | \b(?:it's|it\ is|this\ is|(?:bug|issue|problem|error)\ is)\ back\W*$ | \b(?:came\ back|regressed|reappeared|persists|no\ luck|spoke\ too\ soon)\b
    | \b(?:did|does)(?:n'?t|\ not)\ (?:\w+\ ){0,2}(?:help|fix|solve)\b | \bdid(?:n'?t|\ not)\ (?:\w+\ ){0,2}work\b
    | (?:\bnot|n't|\b(?:is|has|was)nt)\ (?:yet\ |been\ |really\ |actually\ |fully\ )*(?:fixed|resolved|solved)\b",
);

static FAILS: Pattern = Pattern::new(
    r"(?x) \bsame\ (?:issue|problem|error|result)\b | \b(?:does(?:n'?t|\ not)\ work|not\ working)\b
    | \bnow\ (?:i|we|it)(?:'m|'re)?\ (?:get\w*|see\w*|fail\w*|crash\w*)\b",
);

/// "Working on it now" and "passing it on now" are work under way.
static WORKS: Pattern = Pattern::new(
    r"(?x) \b(?:works|loads|passes)\ (?:\w+\ ){0,3}(?:now|again)\b | \bnow\ (?:it\ )?works\b
    | \b(?:working|passing)\ (?:(?:just|fine|well|great|ok|okay|\w+ly|as\ expected|for\ (?:me|us))\ ){0,3}(?:now|again)(?:\ *$|\ *[^\w\ ]|\ (?:thank|for|after|and|with\ the))
    | \bnow\ (?:it's\ working\b|working(?:\W*$|\ (?:fine|well|\w+ly|as\ expected)\b))
    | \b(?:that|this|it)\ (?:did\ (?:it|the\ trick|the\ job)|(?:fixed|solved)\ (?:it|the|my))\b
    | ^\W*(?:(?:that|this|it)\ )?worked(?:\W*$|\ (?:perfectly|great|fine|for\ (?:me|us)|thank))
    | \b(?:that|this|it)\ (?:fixes|solves|resolves|resolved)\ (?:it|the|my)\b | \bstarted\ working(?:\W*$|\ (?:again|after|fine))
    | \b(?:it|that|this)\ worked(?:\W*$|\ (?:now|after|thank))
    | \blike\ a\ charm\b | \bback\ (?:to\ normal|online|up\ now)\b | \b(?:is|are|'re|'s)\ back\ up\b
    | \b(?:error|problem|issue)\ (?:is\ gone|went\ away)\b | \bno\ longer\ (?:happens|crashes|fails)\b",
);

static SATISFIED: Pattern = Pattern::new(
    r"(?x) \b(?:never\ ?mind|nvm|false\ alarm|figured\ (?:it|this)\ out|got\ it\ (?:working|to\ work)|found\ (?:it|the\ (?:answer|solution))
        |all\ (?:good|set|sorted)|i\ (?:get\ it|understand)\ now|my\ (?:bad|mistake)\W*$|that\ (?:answers|explains|helps|helped)|(?:exactly|just)\ what\ (?:i|we))\b
    | ^\W*(?:(?:that|this|it)\ works(?:\ (?:great|perfectly))?|sorted|confirmed)\W*$",
);

static FIX: Pattern = Pattern::new(
    r"(?x) (?:^\W*|\b(?:is|are|was|were|been|be|got|now|already|just|and|i|we|have|has)\ |'(?:s|ve)\ )
        (?:fixed|resolved|solved|patched)(?:\ *$|\ *[^\w\ -]|\ (?:it|this|that|the|in|on|by|with|via|now|here|upstream|already|as\ of|today|yesterday|and|for|thank\w*|URL)\b)
    | \b(?:fix|hotfix|patch|pr)\ (?:\S+\ ){0,3}(?:(?:merged|deployed|released|shipped|landed|committed|applied)|is\ (?:now\ )?(?:live|out|in))\b
    | \b(?:merged|deployed|released|shipped|pushed|committed|rolled\ out)\ (?:a|the)\ (?:hot)?fix\b
    | ^\W*(?:(?:this|it)(?:'s|\ is|\ was)?\ )?(?:now\ )?(?:merged|shipped|released|implemented)(?:\W*$|\ (?:in|now|today|it)\b)
    | ^\W*(?::?(?:white_check_mark|heavy_check_mark):|✅)",
);

static PROMISE: Pattern = Pattern::new(
    r"(?x) \b(?:look(?:ing)?\ into|taking\ a\ look|looking\ now|investigating|working\ on|checking|let\ me\ (?:check|look|see|ask|try|find)|get\ back\ to)\b
    | ^\W*(?:looking|on\ it|i'm\ on\ it)\b | \b(?:i|we)(?:'ll|\ will)\b | ^\W*will\ \w+ | [,:]\ will\ (?:try|check|test|look)\b | \b(?:filed|opened|created|raised)\ (?:an?\ |URL)",
);

static BOWS_OUT: Pattern = Pattern::new(r"(?:'ll|\bwill) (?:have to )?(?:not|leave|pass|admit)\b");

static WISH: Pattern = Pattern::new(
    r"(?x) \b(?:wish\w*|feature|propos\w+|suggest\w*|idea|request|plans?|roadmap|support\ for|patch|add(?:ing|ed)?|should\ (?:be|have)
        |(?:would|'d)\ be\ (?:\w+\ )?(?:nice|great|good|cool|useful|helpful|handy))\b",
);

static EXPLAINS: Pattern = Pattern::new(
    r"(?x) ^\W*(?:yes|yep|yup|no|nope|correct)\W*$ | ^\W*yes\b | ^\W*(?:just\ )?(?:use|set|run|pass|add|go\ to|see|click|enable)\ \S
    | \byou\ (?:can|need|have\ to|should|must|just|want|'ll\ need)\b | \bthe\ (?:answer|default|limit|reason)\ is\b
    | \b(?:documented|described|explained)\ (?:here|in|at)\b | \b(?:it's|it\ is|that's|this\ is)\ (?:because|under)\b",
);

static RULES_OUT: Pattern = Pattern::new(
    r"(?x) \b(?:by\ design|not\ a\ bug|won't\ fix|duplicate\ of|(?:works|working)\ as\ (?:designed|documented|intended))\b
    | \b(?:that|this|it)(?:'s|\ is)\ (?:the\ )?(?:expected|intended|intentional)\b
    | \b(?:expected|intended)\ behaviou?r\W*$ | \bbehav\w+\ as\ (?:designed|documented|intended)\b
    | (?:\bnot|n't)\ (?:currently\ )?(?:possible|supported)\b",
);

static THANKS: Pattern = Pattern::new(
    r"\b(?:thank\w*|thx|thnx|ty|tysm|cheers|appreciated?|kudos|gracias|merci|danke|obrigad[oa]|grazie)\b|:pray:|🙏|спасибо|谢谢|ありがとう|감사",
);

static NOD: Pattern = Pattern::new(
    r"(?x) \b(?:ok|okay|great|perfect|awesome|nice|cool|got\ it|will\ do|sounds\ good|makes\ sense|noted|welcome|no\ (?:problem|worries))\b
    | :(?:\+1|thumbsup|tada|raised_hands|heart|ok_hand|clap): | 👍 | 🎉",
);

static FILLER: Pattern = Pattern::new(
    r"(?x) :[\w+'-]+: | \+1\b
    | \b(?:got\ it|will\ do|(?:sounds|looks)\ good|makes\ sense|i\ see|good\ to\ know|no\ (?:problem|worries)|you're\ (?:welcome|the\ best|a\ \w+)
        |(?:glad|happy)\ (?:\w+\ ){0,3}(?:help\w*|hear|work\w*)|have\ a\ (?:good|great|nice)\ \w+|(?:i'll|i\ will|will|let\ me)\ (?:try|give)(?:\ (?:it|that|this|a|go|try|out|shot))*
        |that(?:'s|\ is|\ was)|ok|okay|k|great|perfect|awesome|amazing|brilliant|excellent|nice|cool|sweet|noted|understood|np|lol|haha\w*|ah+|oh+|wow|yay
        |very|really|super|so|much|helpful|quick|fast|all|everyone|team|folks|both|again|and|cc|fyi|anytime|legend)\b",
);
