"""A bank that a model keeps in two phases: it edits the bank, then reminds or stays silent."""

from collections.abc import Sequence

from overwinter.models.chat import Message
from overwinter.worlds.crafter.banks import prompts
from overwinter.worlds.crafter.banks.replies import Edit, read_edits, read_reminder
from overwinter.worlds.crafter.model_calls import ModelCalls
from overwinter.worlds.crafter.observation import Observation

MOST_ENTRIES = 24  # the oldest then goes, so that a model which never deletes has bounded prompts


class ModelBank:
    def __init__(self, model: ModelCalls) -> None:
        self._model = model
        self._status = ""
        self._entries: dict[int, Edit] = {}
        self._last_id = 0
        self._second_phase: list[Message] = []

    def revise(self, recent: Sequence[Observation]) -> None:
        asked = prompts.to_edit(self._listing(), recent)
        edits = self._model.ask(asked, read_edits) or []
        for edit in edits:
            self._apply(edit)
        self._second_phase = prompts.to_remind(asked, edits)

    def reminder(self) -> str:
        """Ask the model for a reminder or silence. Call it after `revise`."""
        return self._model.ask(self._second_phase, read_reminder) or ""

    def whole(self) -> str:
        """Knowledge and procedures. The status is private."""
        return "\n".join(entry.text for entry in self._entries.values())

    def _apply(self, edit: Edit) -> None:
        if edit.kind == "status":
            self._status = edit.text
        elif edit.kind == "delete":
            self._entries.pop(int(edit.text), None)
        elif edit not in self._entries.values():
            self._last_id += 1
            self._entries[self._last_id] = edit
            if len(self._entries) > MOST_ENTRIES:
                del self._entries[min(self._entries)]

    def _listing(self) -> str:
        entries = [f"{number}. {kind}: {text}" for number, (kind, text) in self._entries.items()]
        return "\n".join([*entries, f"status: {self._status or 'none'}"])
