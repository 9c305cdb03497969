"""What the report's terms mean."""

import re

_OF_MEMORY = {
    "Hit": "A task for which memory showed the note with the right answer.",
    "Return": "A task that needs something again after a long silence.",
    "Family": "A kind of task. It is active while such tasks come, and dormant in a silence.",
    "Skill": "A lesson that can be used again. An episode is only the record of one task.",
    "Regret": "The reward lost against the best choice at each step.",
}
_OF_STUDIES = {
    "Policy": "The rule that decides what memory keeps, and what it shows.",
    "Budget": "The most that memory may hold.",
    "Point": "One hundredth of a share: 0.50 is 10 points above 0.40.",
    "Seed": "One repeat of every run. On real logs it is one log, or one stretch of time.",
    "Gate": "A claim that a study tests. It holds, is rejected, or stays undecided for lack of "
    "evidence. Tests are paired by seed, and Holm-adjusted within a study.",
    "Registered": "The plan was fixed before its results were seen. Other studies are exploratory.",
    "† and ‡": "Marks for yardsticks that no agent could run: † was given the truth, and ‡ had no "
    "budget.",
}


def terms_for(text: str) -> dict[str, str]:
    """Terms of memory are given only if `text` uses them, since a user's world may be another."""
    used = {t: m for t, m in _OF_MEMORY.items() if re.search(rf"(?i)\b{t.removesuffix('y')}", text)}
    return used | _OF_STUDIES
