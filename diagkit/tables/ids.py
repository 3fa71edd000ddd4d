"""Columns that say which row this is, or whose it is."""

import re

import numpy as np
import pandas as pd

from diagkit.course import Array
from diagkit.tables.numbers import whole

_SURELY_PEOPLE = "patient|participant|respondent|speaker|writer|donor|proband|kunde|teilnehmer"
_PEOPLE = (
    f"{_SURELY_PEOPLE}|subject|subj|pat|person|individual|customer|cust|client|user|student|pupil|"
    "employee|member|player|author|driver|animal|mouse|rat|chick"
)
_PLACES = "store|shop|school|hospital|clinic|site|company|firm|device|machine|station|batch"
_THINGS = (
    f"{_PLACES}|pt|child|household|family|account|engine|unit|sensor|vehicle|lot|specimen|sample|"
    "case|record|row|order|invoice|ticket|serial|phone|session|product|item"
)
_NUMBER = "id|no|nr|num|number|code|key|ref|#"
_PERSON_NUMBER = rf"(.* )?u?({_PEOPLE})(e?n)? ?({_NUMBER})"
# Before "id", one letter or a few consonants are an abbreviation, as in eid and hhid.
_SHORT_ID = r"(?!([abklm]|gr|s[kl])id\b)(uu|gu|[a-z]|[b-df-hj-np-tv-xz]{2,4})?id"
_NUMBERED = rf"{_PERSON_NUMBER}|(.* )?({_THINGS}) ?({_NUMBER})"
_ID = re.compile(rf"(.* )?{_SHORT_ID}( \d+)?|id .*|identifier|mrn|{_NUMBERED}")
_PERSON = re.compile(rf"{_PERSON_NUMBER}|(id )?({_PEOPLE})( name)?")
# A few numbers under these names are sizes or kinds; many are ids.
_SHARED = ("household", "hh", "family", "account")
_UNIQUE_TEXT = r"(?=.*[a-f])[-\da-f]{8,}|[^@\s]+@[^@\s]+\.\w+"  # a hash or an email address
_ROW = re.compile(rf"((s|sl|sr) ?)?({_NUMBER})|index|idx|row|unnamed \d+")
_KIND = re.compile(
    r"\b(type|kind|category|class|status|region|state|country|gender|sex|race|level|grade|zip|post|"
    r"postal|treatment|method|channel|colou?r|size|segment|plan|year|month|week|day|time|period)"
    r"(\b|code)"
)
_MEASURE = re.compile(
    r"^[xt]\d?$|\b(year|month|week|day|hour|minute|second|time|period|step|age|rank|ranking|place|"
    r"position|temp|temperature|dose|level|size|depth|distance|count|price|score)s?\b"
)
MANY = 12
"""More distinct codes than this are too many to be the levels of a category."""
MANY_NUMBERS = 20


def words(name: str) -> str:
    """'PatientID' or 'patient_id' as 'patient id'."""
    return " ".join(re.findall(r"[^\W_]+|#", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def is_id(values: Array, name: str, first: bool) -> bool:
    """Whether whole numbers are labels of rows. Numbers alone cannot show it: the name must."""
    name, kinds = words(name), len(pd.unique(values))
    unique = kinds > 0.9 * len(values)
    if _ID.fullmatch(name) or _PERSON.fullmatch(name):
        return unique or kinds > MANY_NUMBERS
    if not unique or _MEASURE.search(name):
        return False
    counts = values.min() in (0, 1) and kinds >= 5 and values.max() < 1.1 * kinds + 1
    if name == "column 0":  # long numbers are ids, unless they are round as prices are
        long = np.median(values) >= 100_000 and (values % 10 == 0).mean() < 0.5
        return bool(long or values.max() < 2 * kinds)
    return bool(_ROW.fullmatch(name) or first and counts)


def is_person(name: str) -> bool:
    return bool(_PERSON.fullmatch(words(name)))


def repeating_id(frame: pd.DataFrame) -> str | None:
    """The column that says whose each row is: a person's if there is one, or else the finest."""
    found = [str(name) for name, column in frame.items() if _repeats(column)]
    return max(found, key=lambda name: (is_person(name), frame[name].nunique()), default=None)


def _repeats(column: pd.Series) -> bool:
    name, text = words(str(column.name)), column.dtype.kind == "O"
    shared = name in _SHARED and MANY_NUMBERS < column.nunique() < column.count() / 1.5
    named = bool(_ID.fullmatch(name) or is_person(name) or re.fullmatch(_PLACES, name) or shared)
    if not (named or text or name == "column 0") or _KIND.search(name) or column.dtype.kind == "M":
        return False
    labels = pd.Series(column.dropna().unique())
    if not 2 < len(labels) < column.count() or not (text or whole(labels.to_numpy())):
        return False
    if not text:
        return named or is_id(column.dropna().to_numpy(), name, first=True)
    # A few words, such as the subjects art and maths, are categories.
    person = is_person(name) and (len(labels) > MANY or re.match(_SURELY_PEOPLE, name))
    if person or _ID.fullmatch(name):
        return True
    codes = labels.head(1000).str.extract(r"^([^\W\d]{0,12}[-# ]?)(\d+)$")
    if codes[0].notna().all() and codes[0].nunique() == 1 and (named or codes[0][0]):  # as P017
        return bool(named or len(labels) > MANY or codes[1].str.match(r"0\d").any())
    return bool(labels.head(1000).str.fullmatch(_UNIQUE_TEXT).all())
