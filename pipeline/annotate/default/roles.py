"""The keywords for a person's role or age. Pixels cannot tell these, so a caption must."""

from collections.abc import Collection

# Model-written. Each keyword is supported by itself, and by these nouns.
_SUPPORTING_NOUNS = {
    "child": "kid boy girl toddler baby infant youngster schoolchild schoolboy schoolgirl pupil orphan",
    "baby": "infant newborn",
    "firefighter": "fireman firewoman fire-fighter",
    "police officer": "police policeman policewoman officer cop constable gendarme sheriff trooper patrolman",
    "riot police": "police policeman officer gendarme",
    "soldier": "troop serviceman servicewoman marine guardsman paratrooper commando peacekeeper infantry",
    "rescue worker": "rescuer responder lifeguard coastguard",
    "medical worker": "nurse doctor medic paramedic surgeon physician midwife",
    "construction worker": "builder bricklayer labourer laborer workman",
    "cook": "chef baker",
    "astronaut": "cosmonaut spacewalk",
    "photographer": "photojournalist cameraman",
    "musician": "guitarist pianist violinist cellist drummer band",
    "singer": "vocalist rapper soprano tenor",
    "dancer": "ballerina ballet dance",
    "clown": "",
    "referee": "umpire",
    "goalkeeper": "goalie keeper goaltender",
    "runner": "sprinter jogger hurdler athlete marathon relay",
    "cyclist": "rider cycling peloton",
    "swimmer": "swimming freestyle backstroke breaststroke",
    "diver": "diving",
    "skier": "skiing slalom",
    "snowboarder": "snowboarding",
    "surfer": "surfing",
    "skater": "skating skateboarder",
    "gymnast": "gymnastics",
    "climber": "mountaineer climbing",
    "hiker": "walker trekker hiking",
}
ROLES = {role: frozenset({role, *nouns.split()}) for role, nouns in _SUPPORTING_NOUNS.items()}


def is_supported(keyword: str, caption_words: Collection[str]) -> bool:
    """Returns whether a caption's nouns allow a keyword. Only a role or an age needs their support."""
    if keyword not in ROLES:
        return True
    # A noun that only qualifies another names nobody, as in "police vehicle".
    phrases = [word.split() for word in caption_words]
    modifiers = {part for phrase in phrases for part in phrase[:-1]}
    nouns = {*caption_words, *(part for phrase in phrases for part in phrase[-1:])} - modifiers
    return not ROLES[keyword].isdisjoint(nouns)
