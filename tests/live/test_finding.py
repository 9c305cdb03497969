"""What an agent finds by default: with `hybrid`, the real embedder and no feedback."""

from datetime import datetime

import pytest

from overwinter import AgentMemory

pytestmark = pytest.mark.usefixtures("embedder")
TOPICS = ["billing", "search", "onboarding", "mobile", "hiring", "pricing", "security", "design"]
DAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday"]
MINUTES = 20 * (
    "The team went through the agenda, agreed the minutes, and reviewed the open actions. "
)
FACTS = {
    "which lifting vehicle is unsafe to drive?": "The forklift's brakes must be replaced first.",
    "is seafood still on the lunch menu?": "The canteen will stop serving fish.",
    "where does rain get into our building?": "The roof leaks above the server room.",
    "when do wages arrive?": "Salaries will be paid on the twentieth.",
    "what colour is planned for reception?": "The lobby will be painted green.",
    "can I bring my pet?": "Dogs are banned from the workshop.",
    "what time is our evening coach?": "The shuttle bus leaves at six.",
    "when can staff get vaccinated?": "Flu jabs are offered in October.",
}


def passing(number):
    return f"The {TOPICS[number % 8]} review of week {number} moved to {DAYS[number % 5]}."


def shown(memory, query):
    return [note.key for note in memory.recall(query).notes]


def opened(path=None):
    return AgentMemory(path, 4800)


def test_a_note_that_is_found_on_every_turn_stays():
    memory = AgentMemory(None, 1000)
    key = memory.remember("The user is severely allergic to peanuts.")
    for number in range(200):
        assert key in shown(memory, "does the user have food allergies?"), number
        memory.remember(passing(number))


def test_a_full_memory_admits_a_new_runbook():
    memory = AgentMemory(None, 2000)
    for number in range(300):
        memory.remember(passing(number))
    steps = "Drain the queue. Stop the workers. Promote the replica. Rotate the certificate."
    key = memory.remember(f"# Failover of the payments database\n{steps}")
    assert key in shown(memory, "how do I fail over the payments database?")


def test_an_identifier_in_a_cue_is_found():
    memory, codes = opened(), [f"E{4000 + n * 37 % 100}" for n in range(60)]
    for number, code in enumerate(codes):
        memory.remember(
            f"Restart the {TOPICS[number % 8]} worker, then wait.",
            cue=f"The upload failed with {code}",
            key=code,
        )
    assert [shown(memory, f"what do I do about {code}?")[0] for code in codes] == codes


def test_a_word_from_a_chinese_note_finds_it():
    notes = {
        "投影仪": "会议室的投影仪坏了。",
        "发票": "报销需要发票和经理签字。",
        "备份": "数据库备份每天凌晨运行。",
        "过敏": "这位客户对花生过敏。",
        "钥匙": "仓库的钥匙放在前台。",
        "密码": "登录失败后需要重置密码。",
        "咖啡": "每周五订购咖啡豆。",
        "机票": "机票要提前两周预订。",
    }
    memory = opened()
    for word, text in notes.items():
        memory.remember(text, key=word)
    assert [shown(memory, word)[0] for word in notes] == list(notes)


def test_the_end_of_a_long_note_is_searched():
    memory = opened()
    for question, fact in FACTS.items():
        memory.remember(MINUTES + fact, key=question)
    assert sum(question in shown(memory, question) for question in FACTS) >= 7


def test_the_end_of_a_long_query_is_read():
    memory = opened()
    for question, fact in FACTS.items():
        memory.remember(fact, key=question)
    assert sum(question in shown(memory, MINUTES + question) for question in FACTS) >= 7


def test_a_correction_comes_before_the_fact_that_once_helped():
    memory, question = opened(), "What is the API rate limit?"
    old = memory.remember("The API rate limit is 100 requests a minute.")
    memory.report(memory.recall(question), helped=[old])
    for number in range(30):
        memory.recall(passing(number))
    new = memory.remember("The API rate limit is 500 requests a minute.")
    assert shown(memory, question)[0] == new


@pytest.mark.parametrize(
    ("words", "texts"),
    [
        ("電話 請求書 鍵", "会議室の電話が壊れた。 月末に請求書を送る。 倉庫の鍵は受付にある。"),
        ("เครื่องฉาย กุญแจ กาแฟ", "เครื่องฉายเสียแล้ว กุญแจคลังอยู่ที่นี่ สั่งกาแฟทุกวันศุกร์"),
        ("영사기 열쇠 커피", "영사기가\t고장났다 창고\t열쇠는\t여기에 금요일마다\t커피를"),
    ],
    ids=["japanese", "thai", "korean"],
)
def test_a_word_finds_its_note_in_other_scripts_without_spaces(words, texts):
    notes = dict(zip(words.split(" "), texts.split(" "), strict=True))
    memory = opened()
    for word, text in notes.items():
        memory.remember(text, key=word)
    assert [shown(memory, word)[0] for word in notes] == list(notes)


def test_a_note_with_a_cue_is_found_by_the_meaning_of_its_text_also_after_a_restart(tmp_path):
    with opened(tmp_path / "agent.db") as memory:
        for number, (question, fact) in enumerate(FACTS.items()):
            memory.remember(fact, cue=passing(number), key=question)
    memory = opened(tmp_path / "agent.db")
    assert sum(shown(memory, question)[0] == question for question in FACTS) >= 7


def test_reembedding_adds_the_passages_that_a_memory_without_a_search_lacks(tmp_path):
    with AgentMemory(tmp_path / "agent.db", 4800, policy="evergreen") as memory:
        for question, fact in FACTS.items():
            memory.remember(MINUTES + fact, key=question)
    memory = AgentMemory(tmp_path / "agent.db", 4800, reembed=True)
    assert sum(question in shown(memory, question) for question in FACTS) >= 7


@pytest.mark.parametrize("day", ["in March", "on 9 March", "on 2026-03-09"])
def test_a_question_that_names_a_day_finds_what_was_written_then(day):
    memory = opened()
    for month, topic in enumerate(TOPICS, 1):
        written = datetime(2026, month, 3 * month, 12)
        memory.remember(f"We discussed {topic}.", key=topic, written=written)
    assert shown(memory, f"what did we discuss {day}?")[0] == TOPICS[2]
