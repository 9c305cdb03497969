import json
import subprocess

import pytest
from repositories import commit

from overwinter.datasets.recipes import OF_REPOSITORIES
from overwinter.logs.for_worlds import questions
from overwinter.study.parameters import shipped_data

SUBJECT = "net: free the well-known list() once"


@pytest.fixture
def repository(tmp_path, monkeypatch):
    (folder := tmp_path / "repository").mkdir()
    monkeypatch.chdir(folder)
    subprocess.run(["git", "init", "-q"], check=True)
    return folder


def say(message):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=0"]
    subprocess.run(["git", *who, "commit", "-q", "--allow-empty", "-m", message], check=True)
    return subprocess.check_output(["git", "rev-parse", "HEAD"], text=True).strip()


def built(recipe, repository):
    path = repository.with_name("log.csv")
    path.write_bytes(OF_REPOSITORIES[recipe](repository, "HEAD", ()))
    return questions(path)


@pytest.mark.parametrize(
    "citation",
    [
        "{hash}",
        '{hash:.12} ("{subject}")',
        "{hash:.7}\n(net: free the well-\nknown list() once, 2024-01-01)",
        "{hash:.8} ('net: free the well...')",
        "{hash:.9} {subject}",
        "{subject} {hash:.10}",
        'g{hash:.7} 0123456789ab ("a commit from elsewhere") 12ab34',
    ],
)
def test_a_citation_is_a_question_that_does_not_give_its_evidence_away(repository, citation):
    first = say(SUBJECT)
    say("Unrelated")
    say(f"Mend a leak\n\nSince {citation.format(hash=first, subject=SUBJECT)} it leaks.")
    log = built("citations", repository)
    assert log.texts == (SUBJECT, "Unrelated", *["Mend a leak Since it leaks."] * 2)
    assert (log.question_rows, log.evidence[2]) == ([2], (0,))


def test_trailers_go_a_long_message_is_cut_and_a_revert_asks_nothing(repository):
    trailers = "Signed-off-by: test\nCc: test@example.com\nCloses #12\nRef: https://example.org/1"
    first = say(f"tool: one\n\nFixes the thing.\n\n{trailers}")
    second = say("tool: two\n\n" + "x" * 500)
    say(f'Revert "tool: one"\n\nThis reverts commit {first}.')
    say(f"Three\n\nCloses #3 after {second}\nReported-by: test, of {first:.8}")
    log = built("citations", repository)
    assert log.texts[:2] == ("tool: one Fixes the thing.", "tool: two " + "x" * 390)
    assert (log.question_rows, log.texts[3], log.evidence[3]) == ([3], "Three", (0, 1))


def test_a_conversation_has_its_sittings_in_order_and_only_evidence_that_exists(repository):
    talk = {
        "session_10": [{"speaker": "B", "dia_id": "D10:1", "text": "See", "blip_caption": "a dog"}],
        "session_10_date_time": "1:30 pm on 9 May, 2023",
        "session_2": [{"speaker": "A", "dia_id": "D2:1", "text": "Hello"}],
        "session_2_date_time": "1:30 am on 8 May, 2023",
        "session_11_date_time": "1:30 pm on 10 May, 2023",
    }
    asked = [
        {"question": "Both?", "evidence": ["D2:1; D10:1", "D", "D2:9"], "category": 1, "answer": 7},
        {"question": "None?", "evidence": ["D2:9"], "category": 3, "answer": "no"},
        {"question": "A trap?", "evidence": ["D2:1"], "category": 5},
    ]
    (repository / "data").mkdir()
    samples = [{}, {"conversation": talk, "qa": asked}]
    (repository / "data/locomo10.json").write_text(json.dumps(samples))
    commit("data")
    log = built("locomo_2", repository)
    assert log.texts == ("A: Hello", "B: See [photo: a dog]", "Both?")
    assert (log.threads, log.day.tolist()) == (("2", "10", ""), [0, 1.5, 1.5])
    assert (log.evidence[2], log.categories[2], log.answers[2]) == ((0, 1), "1", "7")


def test_each_request_needs_the_note_of_its_tool(repository):
    (repository / "dataset/data").mkdir(parents=True)
    (repository / "dataset/plugin_des.json").write_text('{"sum": "Adds.", "map": "Finds."}')
    (repository / "dataset/data/all_clean_data.csv").write_text('Query,Tool\n"Go,\nwhere?",map\n')
    commit("dataset")
    log = built("metatool", repository)
    assert log.texts == ("sum: Adds.", "map: Finds.", "Go, where?")
    assert log.evidence == ((), (), (1,))


def test_every_shipped_repository_has_a_recipe_and_a_digest():
    for data in shipped_data().values():
        assert len(data.sha256) == 64
        assert data.url or data.recipe in OF_REPOSITORIES
