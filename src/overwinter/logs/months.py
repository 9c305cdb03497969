"""Names of months in other languages, from Unicode's CLDR by way of Babel."""

import re
from functools import cache

LANGUAGES = (
    *("bg", "ca", "cs", "da", "de", "de_AT", "el", "es", "et", "fi", "fr", "hr", "hu", "id", "it"),
    *("lt", "lv", "nb", "nl", "pl", "pt", "ro", "ru", "sk", "sl", "sv", "tr", "uk"),
)
_ENGLISH = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_WORD = re.compile(r"([^\W\d_]+(?:-feira)?)\.?")
_CHINESE = {name: n for n, name in enumerate([*"一二三四五六七八九十", "十一", "十二"], start=1)}
_NUMBERED = re.compile(rf"/(0?[1-9]|1[0-2]|{'|'.join(_CHINESE)})[月월]/")  # Jira in East Asia
_SHORTEST_NAME = 3  # a shorter word is a filler, such as the "de" of "2 de marzo"
_LONGEST_DATE = 60


def translations(text: str) -> dict[str, str]:
    """The date with its month in English, for each language that knows all its words."""
    if numbered := _NUMBERED.search(text):
        number = _CHINESE.get(numbered[1]) or int(numbered[1])
        english = text.replace(numbered[0], f"/{_ENGLISH[number - 1]}/")
        return dict.fromkeys(LANGUAGES, english)
    words = [word for word in _WORD.finditer(text) if len(word[1]) >= _SHORTEST_NAME]
    if not words or len(text) > _LONGEST_DATE or not any(map(str.isdigit, text)):
        return {}
    found = {}
    for language in LANGUAGES:
        months, weekdays = _names(language)
        # Take the last match, because a weekday comes first and may look like a month: "mar, 2 abr
        # 2024".
        month = next((word for word in words[::-1] if word[1].casefold() in months), None)
        if month and all(word is month or word[1].casefold() in weekdays for word in words):
            before, after = (_WORD.sub("", p) for p in (text[: month.start()], text[month.end() :]))
            english = before + _ENGLISH[months[month[1].casefold()] - 1] + after
            found[language] = english.strip(" ,")
    return found


@cache
def _names(language: str) -> tuple[dict[str, int], set[str]]:
    """A language's month numbers by name, and its weekdays.

    Programs abbreviate in different ways, so any prefix that fits only one month is accepted.
    """
    from babel import Locale

    locale = Locale.parse(language)
    forms = [(use, width) for use in ("format", "stand-alone") for width in ("wide", "abbreviated")]
    meanings: dict[str, set[int]] = {"mrz": {3}} if language == "de" else {}  # Java's and Excel's
    for use, width in forms:
        for number, name in locale.months[use][width].items():
            word = name.casefold().rstrip(".").split()[-1]
            for end in range(_SHORTEST_NAME, len(word) + 1):
                meanings.setdefault(word[:end], set()).add(number)
    days = (name for use, width in forms for name in locale.days[use][width].values())
    months = {word: min(numbers) for word, numbers in meanings.items() if len(numbers) == 1}
    return months, {name.casefold().rstrip(".") for name in days}
