"""The memory that an agent calls."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from datetime import datetime
from itertools import islice
from numbers import Real
from typing import Any, Self, TypeVar

from overwinter.errors import OverwinterError
from overwinter.live import accounts, drafts, limits, reading
from overwinter.live.accounts import Account
from overwinter.live.choosing import EmbedderChoice, PolicyChoice, SearchChoice
from overwinter.live.database import Address, connect
from overwinter.live.drafts import checked_key
from overwinter.live.erasing import erase_namespace
from overwinter.live.limits import (
    LONGEST_NAME,
    LONGEST_TEXT,
    checked_count,
    checked_flag,
    checked_metadata,
    checked_text,
)
from overwinter.live.notes import Metadata, Note, Recalled, to_bytes
from overwinter.live.opening import configured, open_namespace
from overwinter.live.relearning import relearn
from overwinter.memory.entry import Kind

T = TypeVar("T")


class AgentMemory:
    """An agent's notes, held to a budget by the same policy class that studies run.

    Threads and processes can share one. A call that returned is on disk. A call that raises
    `OverwinterError` has changed nothing.

    Args:
        path: An SQLite file, which is made if need be; a `postgresql://` address; or None, for a
            memory that is not stored.
        budget: The most tokens that the held notes may take, or None for no bound.
        policy: A name, a mapping such as `{"type": "ttl", "days": 7}`, a subclass of `Policy`,
            or an instance of one, which is copied. By default "evergreen", searched by "hybrid".
        search: "nearest", "distinct", "hybrid" or a `Search`, given as a policy is. A policy that
            you name otherwise searches in its own way.
        merge: Give any policy what `evergreen` has: a note with a held note's `answer` goes to the
            archive, and counts as a use of that one.
        top_k: The most notes that a recall gives.
        embedder: "minilm", "lexical", "endpoint:MODEL", or a function from a list of texts to a
            vector for each.
        namespace: A name for this memory. Each namespace in a file has its own notes, budget,
            policy and journal.
        watch: Evict nothing, and only record what the policy would evict: see `would_evict`.
        reembed: Embed the stored notes again, so that the embedder can change.
        archive: Keep only so many of the latest evicted notes. The file keeps this bound, until
            `math.inf` lifts it. By default there is none.
        journal: The same, for the tasks that are kept for `overwinter advise`.

    Example:
        >>> with AgentMemory("agent.db", budget=20_000, embedder="lexical") as memory:
        ...     key = memory.remember("Lift the travel block.", cue="card declined abroad")
        ...     recall = memory.recall("my card was declined in Spain")
        ...     counted = memory.report(recall, helped=[key])
        ...     print(recall.notes[0].text, memory.why(key).helped)
        Lift the travel block. 1
    """

    def __init__(
        self,
        path: Address,
        budget: int | None,
        *,
        policy: PolicyChoice | None = None,
        search: SearchChoice | None = None,
        merge: bool = False,
        top_k: int = 3,
        embedder: EmbedderChoice = "minilm",
        namespace: str = "default",
        watch: bool = False,
        reembed: bool = False,
        archive: float | None = None,
        journal: float | None = None,
    ) -> None:
        namespace = checked_text("the namespace", namespace, LONGEST_NAME)
        self._embedding, settings = configured(
            budget,
            embedder,
            policy,
            search,
            merge,
            watch,
            top_k=top_k,
            archive=archive,
            journal=journal,
        )
        self._budget, self._database = settings.budget, connect(path)
        try:
            self._namespace = open_namespace(
                self._database, namespace, self._embedding, settings, reembed
            )
        except BaseException:
            self._database.close()
            raise

    def brief(self, max_tokens: int | None = None) -> str:
        """The held notes as text for a prompt, within the budget or else within `max_tokens`.

        Pinned notes come first, and then the others as they were written. A recall moves none, and
        a new one goes at the end, so a prompt cache stays warm up to the first that was evicted.
        Under `max_tokens`, the oldest are left out.
        """
        most = self._budget if max_tokens is None else checked_count("max_tokens", max_tokens, 1)
        return self._namespace.transact(lambda: accounts.brief(self._namespace.rows, most))

    def recall(
        self,
        query: str,
        *,
        archived: bool = False,
        where: Metadata | None = None,
        top_k: int | None = None,
        min_score: float = 0,
        max_tokens: int | None = None,
    ) -> Recalled:
        """Begin a task, and find the notes for it.

        Args:
            query: The task's text.
            archived: Search the archive too. A note there that matches well is held again.
            where: Only notes whose `metadata` has all these values. A list stands for any of its
                items.
            top_k: The most notes to give, if not the memory's `top_k`.
            min_score: Leave out notes that score less, from 0 to 1.
            max_tokens: The most tokens that the notes may take together.
        """
        query = checked_text("the query", query, LONGEST_TEXT, may_be_blank=True)
        if not isinstance(min_score, Real) or not 0 <= float(min_score) <= 1:
            raise OverwinterError(f"`min_score` must be from 0 to 1, not {min_score!r:.60}.")
        count = (
            self._namespace.settings.top_k if top_k is None else checked_count("top_k", top_k, 1)
        )
        options: dict[str, Any] = {
            "archived": checked_flag("archived", archived),
            "where": None if where is None else checked_metadata("where", where),
            "min_score": float(min_score),
            "max_tokens": None
            if max_tokens is None
            else checked_count("max_tokens", max_tokens, 1),
        }
        vectors = [self._embedding.vector(query), *self._embedding.passages(query)]
        return self._namespace.recall(query, vectors, count, **options)

    def report(
        self,
        recall: Recalled,
        *,
        helped: Iterable[str | Note] | None = None,
        success: bool | None = None,
    ) -> bool:
        """Tell the policy how a task went. It is optional, and best made before `remember`.

        Args:
            recall: What `recall` gave.
            helped: Those of its notes that helped, or their keys. An empty list is a miss.
            success: Whether the task went well. By default, whether any note helped.

        Returns:
            Whether it counted. A second report does not, nor one that comes after 1,000 more
            recalls.
        """
        if not isinstance(recall, Recalled) or recall.namespace != self._namespace.name:
            raise OverwinterError("`report` needs what `recall` gave, in this same namespace.")
        if helped is None and success is None:
            raise OverwinterError("`report` needs `helped`, or `success`, or both.")
        if isinstance(helped, str) or not isinstance(helped, Iterable | None):
            raise OverwinterError(f"`helped` must be a list of keys, not {helped!r:.60}.")
        keys = None if helped is None else list(map(checked_key, helped))
        shown = [note.key for note in recall.notes]
        for key in keys or ():
            if key not in shown:
                raise OverwinterError(
                    f"{key!r:.80} is not the key of a note that this recall gave."
                )
        return self._namespace.report(recall.task, keys, checked_flag("success", success))

    def remember(
        self,
        text: str,
        *,
        cue: str | None = None,
        key: str | None = None,
        answer: str | None = None,
        pinned: bool | None = None,
        kind: Kind | None = None,
        thread: str | None = None,
        written: datetime | None = None,
        metadata: Metadata | None = None,
    ) -> str:
        """Offer the policy a note. One that it declines goes to the archive, and `why` says so.

        Saving the same text and cue again, under no other key, refreshes that note.

        Args:
            text: What the note says.
            cue: The text to find it by, if not its own. Both count against the budget. If the cue
                is a recall's query, the note belongs to that task, as in a study.
            key: Its name. It replaces any note of that name. By default it gets a new one.
            answer: Notes with the same answer are interchangeable, so one may stand for them all.
            pinned: Never evict it. By default it is pinned only if it replaces a pinned note.
            kind: "skill" or "episode". By default it is a skill, unless its task went well with a
                note that has the same answer.
            thread: The conversation or document that it is part of, in the order of writing.
            written: When it was written, if not now. A question that names the day can find it.
            metadata: Names with strings, numbers, booleans or lists of those, for `where=`.

        Returns:
            Its key.
        """
        given = text, cue, key, answer, pinned, kind, thread, written, metadata
        note = drafts.checked(dict(zip(drafts.FIELDS, given, strict=True)))
        return self._namespace.write(drafts.embedded(self._embedding, [note]))[0]

    def remember_many(self, notes: Iterable[str | Mapping[str, Any]]) -> list[str]:
        """Remember all these in one commit, or none. One too large for the budget is archived.

        Args:
            notes: Texts, or mappings of the arguments of `remember`, oldest first.

        Returns:
            Their keys.
        """
        if isinstance(notes, str | Mapping) or not isinstance(notes, Iterable):
            raise OverwinterError(f"`notes` must be a list, not {notes!r:.60}.")
        given, checked = list(islice(notes, limits.MOST_NOTES + 1)), []
        limits.check_batch(len(given))
        for place, each in enumerate(given):
            try:
                checked.append(
                    drafts.checked(each if isinstance(each, Mapping) else {"text": each})
                )
            except OverwinterError as error:
                raise OverwinterError(
                    f"notes[{place}]: {error}" if given[1:] else str(error)
                ) from None
        return self._namespace.write(drafts.embedded(self._embedding, checked), must_fit=False)

    def similar(self, key: str) -> list[Note]:
        """The few notes, held or archived, that the note `key` may repeat or correct.

        Each one's `score` is its cosine with that note. This is no task, and teaches nothing.
        """
        return self._namespace.similar(checked_key(key))

    def forget(self, *keys: str) -> bool:
        """Erase notes for good, from the archive and the journal too.

        This rewrites a whole SQLite file, which takes time, so give many keys in one call.

        Args:
            keys: The notes' keys. An unknown key is ignored.

        Returns:
            Whether there was anything to erase.
        """
        self._embedding.vector.cache_clear()
        return self._namespace.forget(list(map(checked_key, keys)))

    def restore(self, key: str, *, pinned: bool = False) -> None:
        """Bring a note back from the archive. Others are evicted if it needs the room.

        Args:
            key: The note's key.
            pinned: Pin it too, even if it was never evicted.
        """
        self._namespace.restore(checked_key(key), bool(checked_flag("pinned", pinned)))

    def relearn(self) -> None:
        """Replay the journal, so that memory is as if it had always had its present settings.

        Call it once after changing the policy or the budget. It embeds the journal's queries again.
        """
        embedding = self._embedding
        relearn(self._namespace, lambda text: [embedding.vector(text), *embedding.passages(text)])

    def notes(self) -> list[Note]:
        """The held and pinned notes, oldest first."""
        return self._namespace.notes()

    @property
    def tokens(self) -> int:
        """The tokens that the notes take. They exceed the budget only with `watch=True`."""
        return self._namespace.tokens()

    def archived(self) -> list[Note]:
        """The notes that were evicted or declined, latest first."""
        found = self._namespace.transact(lambda: accounts.archive(self._namespace.rows))
        return [each.note for each in found]

    def would_evict(self) -> list[Note]:
        """With `watch=True`, the notes that the policy would have evicted, oldest first."""
        return [each.note for each in self._accounts("AND state = 'spared'")]

    def why(self, key: str) -> Account:
        """Say when a note last helped, why it is kept or was evicted, and what it replaced.

        Args:
            key: The key of a note that is held or archived.
        """
        for account in self._accounts("AND key = ?", to_bytes(checked_key(key))):
            return account
        raise OverwinterError(f"there is no note {key!r:.80}, held or archived.")

    @staticmethod
    def namespaces(path: Address) -> list[str]:
        """The names of the namespaces at `path`."""
        with closing(connect(path, inspects=True)) as database:
            return list(reading.namespaces_of(database))

    @staticmethod
    def erase(path: Address, namespace: str) -> bool:
        """Erase a whole `namespace` of `path` for good, with its queries and what it has learned.

        Returns:
            Whether there was one. A memory that still has it open fails from then on.
        """
        name = checked_text("the namespace", namespace, LONGEST_NAME)
        connect(path, inspects=True).close()  # so that a mistyped path is an error
        with closing(connect(path)) as database:
            return erase_namespace(database, name)

    async def arecall(self, query: str, **options: Any) -> Recalled:
        """The async form of `recall`. Give the `query`, and the other `options` as keywords."""
        return await _in_thread(self.recall, query, **options)

    async def areport(self, recall: Recalled, **outcome: Any) -> bool:
        """The async form of `report`. Give the `recall`, and its `outcome` as keywords."""
        return await _in_thread(self.report, recall, **outcome)

    async def aremember(self, text: str, **options: Any) -> str:
        """The async form of `remember`. Give the `text`, and the other `options` as keywords."""
        return await _in_thread(self.remember, text, **options)

    def close(self) -> None:
        """Close the database.

        Nothing is lost without this, but it makes the next opening quicker.
        """
        with self._database.lock:
            self._namespace.replica.close()
            self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _accounts(self, rest: str, *values: object) -> list[Account]:
        return self._namespace.transact(
            lambda: accounts.accounts(self._namespace.rows, rest, *values)
        )


async def _in_thread(function: Callable[..., T], *arguments: Any, **options: Any) -> T:
    import asyncio  # here, since it is slow to import

    return await asyncio.to_thread(function, *arguments, **options)
