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
# By the kind of subject: a template, and the kind of its value. Every third is held out.
RELATIONS = {
    "person": (
        ("{} grew up in the town of {}", "city"),
        ("{} was buried in the town of {}", "city"),
        ("{} lives in {}", "city"),
        ("{} holds a passport from {}", "country"),
        ("{} is engaged to {}", "person"),
        ("{} is on the payroll of {}", "firm"),
        ("{} writes poems in {}", "language"),
        ("{} is known for the game of {}", "sport"),
        ("{} works as a {}", "job"),
        ("{}'s mentor is {}", "person"),
        ("The college where {} trained is {}", "firm"),
        ("The style that {} sings is {}", "genre"),
        ("{} is a supporter of {}", "firm"),
        ("{} teaches the subject of {}", "language"),
        ("{} was raised in the nation of {}", "country"),
    ),
    "firm": (
        ("{} was set up by {}", "person"),
        ("{} was registered in the town of {}", "city"),
        ("{} opened in {}", "year"),
        ("{} belongs to {}", "firm"),
        ("The main branch of {} is found in the town of {}", "city"),
        ("The managing partner of {} is {}", "person"),
        ("The treasurer of {} is {}", "person"),
        ("{} is audited by {}", "firm"),
        ("{} is a subsidiary of {}", "firm"),
    ),
    "work": (
        ("The translator of {} is {}", "person"),
        ("The editor of {} is {}", "person"),
        ("The first draft of {} was in {}", "language"),
        ("The house that printed {} is {}", "firm"),
        ("{} was narrated by {}", "person"),
        ("{} was illustrated by {}", "person"),
        ("{} was filmed in the nation of {}", "country"),
        ("{} was first staged in the town of {}", "city"),
        ("{} was scored by {}", "person"),
    ),
    "country": (
        ("The largest port of {} is {}", "city"),
        ("The language of the courts of {} is {}", "language"),
        ("The person who now leads the senate of {} is {}", "person"),
        ("The person who now leads the army of {} is {}", "person"),
        ("{} is situated in the region of {}", "continent"),
        ("The national pastime of {} is {}", "sport"),
    ),
    "sport": (
        ("{} was invented in {}", "country"),
        ("{} is governed by {}", "firm"),
        ("{} was first played in the town of {}", "city"),
        ("The reigning champion of {} is {}", "person"),
    ),
}


def world_facts(count, seed, *, is_held_out=False):
    """(old, new, relation, group). Half are `apart`: the same of another subject, or something else of the same."""
    rng = random.Random(seed)
    relations = {
        kind: [relation for number, relation in enumerate(listed) if (number % 3 == 0) == is_held_out]
        for kind, listed in RELATIONS.items()
    }
    pairs, subjects = [], set()
    while len(pairs) < count:
        kind = rng.choices(list(relations), list(map(len, relations.values())))[0]
        (template, value_kind), (other_template, other_kind) = rng.sample(relations[kind], 2)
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
