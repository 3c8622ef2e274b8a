"""Finds a walk's condition in an operator's free text, and ignores remarks such as "good FP"."""

import re

_DEVICE = r"(?P<kind>(?:(?:left|right|solid|rigid|hinged|articulated|tuned|new|old) )*)"
_ORTHOSES = {
    "KAFO": "kafos?",
    "DAFO": "dafos?",
    "GRAFO": "grafos?",
    "AFO": "afos?",
    "SMO": "smos?",
    "braced": "braces?|braced|splints?|orthos[ie]s|orthotics?|orth.sen?|orth.ses|ort.sis|ortesi|attelles?",
}
_OTHERS = {
    "barefoot": "bare ?f(oo|ee)t(ed)?|unshod|barfu(ss|.)|pieds? nus?|descalz[oa]|scalz[oa]|blootsvoets",
    "shoes": "shoes|shod|trainers|sneakers|schuhen?|chaussures|zapatos|scarpe|schoenen",
    "insoles": "insoles?|einlagen|semelles|plantillas|plantari",
    "prosthesis": "prosthesis|proth.se|pr.tesis?",
    "FES": "fes",
    "cane": "canes?|sticks?(?! figure)|gehstock|cannes?|bast.ne?",
    "crutches": "crutch(es)?|kr.cken?|b.quilles?|muletas?|stampell[ae]",
    "walker": "(?<!toe )walker|rollator|walking frame|d.ambulat(eur|ore)|andador",
    "hand held": "hand ?held|hands? hold(ing)?|holding hands?",
    "dual task": "dual ?task(ing)?",
    "unaided": "unaided",
}
_PACES = {
    "fast": "fast|schnell|rapide?|r.pido|veloce",
    "slow": "slow|langsam|lente?|lento",
    "preferred": "preferred|comfortable|self selected",
}
# A pace counts only as a phrase of its own: "too fast" and "slow start" are remarks.
_PACE = r"(walk(ing)? )?({})( (walk|walking|gait|speed|pace)\b.*| \d+)?"
_WITHOUT = r"\b(no|not|non|without|w o|ohne|sans|sin|senza|zonder) (\w+ )?$"
_ABOUT_A_MARKER = re.compile(r"\bmarkers?\b|\bmarqueurs?\b")
_MISHAPS = {
    "a trip or stumble": r"\b(tripp?(ed|s)?|stumbl\w+|lost balance)\b",
    "not using it": r"\b(do not use|don t use|discard|exclude|unusable|bad trial)\b",
    "pain": r"\b(pain|painful)\b",
}
MAX_LENGTH = 2000


def condition_in(text: str) -> str | None:
    """Such as "AFO + walker", the same however it was spelled and ordered."""
    phrases = [phrase for phrase in _phrases(text) if not _ABOUT_A_MARKER.search(phrase)]
    orthoses, others = _mentioned(_ORTHOSES, phrases, _DEVICE), _mentioned(_OTHERS, phrases)
    if len(orthoses) > 1:
        orthoses = [name for name in orthoses if name != "braced"]
    # An orthosis is worn in a shoe, whether or not that was noted.
    named = orthoses + [name for name in others if not (orthoses and name == "shoes")]
    bare = [
        re.sub("|".join(rf"\b({p})\b" for p in _OTHERS.values()), "", phrase).strip() for phrase in phrases
    ]
    paces = [
        name for name, words in _PACES.items() if any(re.fullmatch(_PACE.format(words), p) for p in bare)
    ]
    named += [pace for pace in paces if pace != "preferred" or not named]
    return " + ".join(named) or None


def mishaps_in(text: str) -> str:
    phrases = _phrases(text)
    return " and ".join(name for name, words in _MISHAPS.items() if any(_found(words, p) for p in phrases))


def _phrases(text: str) -> list[str]:
    # Older entries are not UTF-8. The patterns take any letter for an accented one.
    parts = re.split(r"[,;.+()]| [-/] ", text[:MAX_LENGTH].lower().replace("\ufffd", "x"))
    return [" ".join(re.findall(r"[^\W\d_]+|\d+", part)) for part in parts]


def _mentioned(names: dict[str, str], phrases: list[str], before: str = "(?P<kind>)") -> list[str]:
    hits = ((name, _found(rf"\b{before}({words})\b", p)) for name, words in names.items() for p in phrases)
    return list(dict.fromkeys(hit["kind"] + name for name, hit in hits if hit))


def _found(pattern: str, phrase: str) -> re.Match[str] | None:
    hits = re.finditer(pattern, phrase)
    return next((hit for hit in hits if not re.search(_WITHOUT, phrase[: hit.start()])), None)
