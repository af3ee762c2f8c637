"""Sample data: templated facts about a made-up world, in pairs. `replaces` changes one value."""

import random

FIRST = "Anna Boris Carla Dev Elif Farid Greta Henri Ines Jonas Kenji Lucia Mateo Nora Oskar Pia Ravi Sofia Tomas Uma"
LAST = "Adler Brandt Costa Duval Eriksen Fontaine Garcia Holm Ito Jansen Kovacs Larsen Moreau Novak Okafor Petrov Rossi"
TITLE_STARTS = "Silent Crimson Winter Hollow Golden Last Broken Northern Paper Iron Little Burning"
TITLE_ENDS = "River Garden Empire Letters Harbour Machine Orchard Voyage Kingdom Mirror Road Season"
FIRM_ENDS = "Motors Records Airlines University Studios Institute Bank Press Systems Group"
VALUES = {
    "city": "London, Paris, New York City, Buenos Aires, Kyoto, Cairo, Oslo, San Francisco, Mumbai, Vienna, Lagos",
    "country": "France, Japan, Brazil, United Kingdom, United States of America, India, Kenya, South Korea, Peru",
    "language": "English, French, German, Ancient Greek, Japanese, Swahili, Portuguese, Hindi",
    "sport": "basketball, ice hockey, association football, cricket, baseball, rugby union, tennis",
    "job": "architect, journalist, film director, chemist, lawyer, jazz pianist, nurse",
    "genre": "jazz, hip hop, opera, folk music, heavy metal, reggae",
    "continent": "Europe, Asia, Africa, South America, Oceania",
    "year": "1921, 1948, 1967, 1984, 1999, 2006, 2015",
}
# By the kind of subject: a template, and the kind of its value.
RELATIONS = {
    "person": (
        ("{} was born in the city of {}", "city"),
        ("{} died in the city of {}", "city"),
        ("{} lives in {}", "city"),
        ("{} is a citizen of {}", "country"),
        ("{} is married to {}", "person"),
        ("{} is employed by {}", "firm"),
        ("{} speaks the language of {}", "language"),
        ("{} plays the sport of {}", "sport"),
        ("{} works as a {}", "job"),
        ("{}'s mentor is {}", "person"),
        ("The school where {} studied is {}", "firm"),
        ("The kind of music that {} plays is {}", "genre"),
    ),
    "firm": (
        ("{} was founded by {}", "person"),
        ("{} was founded in the city of {}", "city"),
        ("{} opened in {}", "year"),
        ("{} is owned by {}", "firm"),
        ("The head office of {} is located in the city of {}", "city"),
        ("The chief executive of {} is {}", "person"),
        ("The chair of {} is {}", "person"),
    ),
    "work": (
        ("The author of {} is {}", "person"),
        ("The director of {} is {}", "person"),
        ("The original language of {} is {}", "language"),
        ("The company that published {} is {}", "firm"),
        ("{} was performed by {}", "person"),
        ("{} was created by {}", "person"),
        ("{} was created in the country of {}", "country"),
    ),
    "country": (
        ("The capital of {} is {}", "city"),
        ("The official language of {} is {}", "language"),
        ("The name of the current head of state of {} is {}", "person"),
        ("The name of the current head of government of {} is {}", "person"),
        ("{} is located in the continent of {}", "continent"),
    ),
    "sport": (("{} was invented in the country of {}", "country"), ("{} is governed by {}", "firm")),
}


def world_facts(count, seed):
    """(old, new, relation, group). Half are `apart`: the same of another subject, or something else of the same."""
    rng = random.Random(seed)
    pairs, subjects = [], set()
    while len(pairs) < count:
        kind = rng.choices(list(RELATIONS), [len(relations) for relations in RELATIONS.values()])[0]
        (template, value_kind), (other_template, other_kind) = rng.sample(RELATIONS[kind], 2)
        subject, other_subject = _two(kind, rng)
        value, other_value = _two(value_kind, rng)
        if len(pairs) % 20 == 0:
            subjects.clear()
        if subjects & {subject, other_subject} or subject in (value, other_value):
            continue  # within a group, two pairs about one subject could contradict each other
        subjects |= {subject, other_subject}
        apart = (
            template.format(other_subject, other_value),
            template.format(other_subject, value),
            other_template.format(subject, _two(other_kind, rng)[0]),
        )
        new = rng.choice(apart) if len(pairs) % 2 else template.format(subject, other_value)
        relation = "apart" if len(pairs) % 2 else "replaces"
        old = template.format(subject, value)
        pairs.append((f"{old}.", f"{new}.", relation, len(pairs) // 20))
    return pairs


def _two(kind, rng):
    if kind in VALUES:
        return rng.sample(VALUES[kind].split(", "), 2)
    starts, ends = {"person": (FIRST, LAST), "firm": (LAST, FIRM_ENDS), "work": (TITLE_STARTS, TITLE_ENDS)}[kind]
    names = [f"{start} {end}" for start in starts.split() for end in ends.split()]
    return rng.sample([*names, *starts.split()], 2)
