"""What a stemmer does not know about English: filler words and irregular forms."""

# The stop list. Comparing and searching both skip its first part, and each skips one more.
_EMPTY = frozenset(
    """
    a again all also an any are at be do does each for here in is it its just of on our should that the their them there
    they this to very we with you your
    """.split()
)
# For comparing: these press a rule home and leave it the same rule. A search does worse without them.
STOP_WORDS = _EMPTY | frozenset("always every must need please really remember still sure use using".split())
# For searching: these can change what a statement says ("before", "if", "more"), but not what it is about.
COMMON_WORDS = _EMPTY | frozenset(
    """
    about after am and as because been before being between both but by can could d did didn doesn doing don during
    ever from had has have having he her hers herself him himself his how i if into isn itself kind likely ll m many
    may me might more most much my myself no nor not or other ours ourselves re s shall she so some such t than theirs
    themselves then these those through too until us ve was wasn were what when where which while who whom whose why
    will would yours yourself
    """.split()
)

# Each group is a base form and its irregular forms. Forms that are common words of their own are left out (bit, rose).
_IRREGULAR = """
    become became, begin began begun, break broke broken, bring brought, build built, buy bought, catch caught,
    child children, choose chose chosen, come came, deal dealt, draw drew drawn, drink drank, drive drove driven,
    eat ate eaten, fall fell fallen, feed fed, feel felt, fight fought, find found, fly flew flown, foot feet,
    forbid forbade forbidden, forget forgot forgotten, freeze froze frozen, get got gotten, give gave given,
    go went gone goes, grow grew grown, hear heard, hide hid hidden, hold held, index indices, keep kept,
    know knew known, lead led, learn learnt, leave left, lend lent, lose lost, make made, man men, mean meant, meet met,
    override overrode overridden, overwrite overwrote overwritten, pay paid, person people, rebuild rebuilt,
    rewrite rewrote rewritten, ride rode ridden, run ran, say said, see saw seen, seek sought, sell sold, send sent,
    shoot shot, show shown, sing sang sung, sit sat, sleep slept, speak spoke spoken, spend spent, stand stood,
    steal stole stolen, swim swam, take took taken, teach taught, tell told, think thought, throw threw thrown,
    understand understood, wake woke, wear wore worn, win won, woman women, write wrote written
"""
BASE_FORMS = {form: group.split()[0] for group in _IRREGULAR.split(",") for form in group.split()[1:]}

SHORTHAND = {
    **{f"{verb}nt": f"{verb}n't" for verb in "do does did should must is are wo ca".split()},
    "im": "I'm",
    "ive": "I've",
    "weve": "we've",
    "u": "you",
    "ues": "use",
    "nver": "never",
    "nevr": "never",
    "gonna": "going to",
    "wanna": "want to",
}
# A typo in one of these would hide a rule.
SIGNAL_WORDS = (
    "always never remember decided instead anymore forward stick using prefer switched should avoid just want"
).split()


def inflected(verb: str, ending: str) -> str:
    """A regular expression for a verb with "ed", "ing" or "s". It allows for doubled letters, as in "dropped"."""
    if "_" in verb:
        verb, particle = verb.split("_", 1)
        return f"{inflected(verb, ending)}_{particle}"
    if ending != "ing" and verb.endswith("y") and verb[-2] not in "aeiou":
        return f"{verb[:-1]}ie{ending[-1]}"
    if ending == "s":
        return f"{verb}e?s"
    return f"{verb[:-1]}{ending}" if verb.endswith("e") else f"{verb}{verb[-1]}?{ending}"
