"""A pool of made-up tickets, so that `cases` runs with no download. It shows nothing about real
work: each answer is a system and a fault, and its tickets name the two in varying words."""

from functools import cache
from itertools import product

import numpy as np

from overwinter.seeding import generator
from overwinter.tables.cases import CaseLog

_TICKETS_AN_ANSWER = 100
_SYSTEMS = (
    ("payroll", "the payroll run", "salary payments", "the payslip service"),
    ("backup", "the nightly backup", "the snapshot job", "our archive copy"),
    ("vpn", "the VPN", "remote access", "the VPN gateway"),
    ("invoices", "invoicing", "the invoice batch", "the billing service"),
    ("mail", "the mail server", "outgoing email", "the mail relay"),
    ("printer", "the printer", "the print queue", "label printing"),
    ("database", "the database", "the main replica", "the database cluster"),
    ("website", "the website", "the web shop", "our landing page"),
    ("calendar", "the calendar", "room booking", "the shared calendar"),
    ("reports", "the quarterly report", "the dashboard", "the reporting tool"),
    ("builds", "the build server", "the release pipeline", "the nightly build"),
    ("phones", "the phone system", "call routing", "the phone line"),
)
_FAULTS = (
    ("restart", "is down", "has stopped responding", "crashed", "does not start"),
    ("scale", "is very slow", "keeps timing out", "takes ages", "is lagging badly"),
    ("access", "rejects my password", "says access denied", "locked me out", "wants a new login"),
    ("space", "is out of space", "says the disk is full", "hit its quota", "has no storage left"),
    ("renew", "has an expired licence", "needs renewing", "warns of expiry", "is past its date"),
    ("repair", "shows wrong data", "has duplicates", "lost some records", "gives odd totals"),
)
_OPENINGS = ("", "Hello, ", "Urgent: ", "Since this morning ", "It seems that ", "Once again ")
_CLOSINGS = (".", ", please help.", " for the whole team.", " after the update.", ". Any idea?")


@cache
def generated_pool() -> CaseLog:
    rng = generator(0, "generated pool")
    texts: list[str] = []
    names = []
    for (system, *subjects), (fix, *symptoms) in product(_SYSTEMS, _FAULTS):
        wordings = [
            f"{a}{b} {c}{d}" for a, b, c, d in product(_OPENINGS, subjects, symptoms, _CLOSINGS)
        ]
        texts += rng.choice(wordings, _TICKETS_AN_ANSWER, replace=False).tolist()
        names.append(f"runbooks/{system}-{fix}")
    answers = tuple((row // _TICKETS_AN_ANSWER,) for row in range(len(texts)))
    return CaseLog(tuple(texts), answers, tuple(names), np.zeros(len(texts)))
