"""The `crafter` world, as the sweep runs it."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from overwinter.errors import OverwinterError
from overwinter.measures import Result
from overwinter.models.chat import Chat, Message
from overwinter.models.endpoint import Model
from overwinter.seeding import generator
from overwinter.worlds.crafter.agents.prompted import Prompted
from overwinter.worlds.crafter.agents.scripted import SETTINGS
from overwinter.worlds.crafter.banks.rule_kept import RuleBank
from overwinter.worlds.crafter.context import Context, fit, memory_tokens
from overwinter.worlds.crafter.model_calls import ModelCalls
from overwinter.worlds.crafter.policy import Adviser
from overwinter.worlds.crafter.schedules.episode import Episode
from overwinter.worlds.crafter.scoring import Turn, score
from overwinter.worlds.crafter.settings import Settings
from overwinter.worlds.world import World

if TYPE_CHECKING:
    from overwinter.worlds.crafter.game import Replay, StepTree


class Prepared(NamedTuple):
    tree: "StepTree"
    steps: int


class Crafter(Settings, World):
    """The game of Crafter, an agent that forgets, and a memory that chooses when to speak."""

    def prepare(self, schedule: Episode, seed: int) -> Prepared:
        from overwinter.worlds.crafter.game import StepTree  # slow to import, and no plan needs it

        return Prepared(StepTree(seed), schedule.steps)

    def simulate(self, prepared: Prepared, policy: Adviser, budget: int, seed: int) -> Result:
        player = ModelCalls(self.complete, prepared.steps)
        keeper = ModelCalls(self.complete, policy.most_calls(prepared.steps))
        agent = Prompted(player) if self.agent == "model" else SETTINGS[self.agent]
        policy.bank, policy.model, policy.rng = RuleBank(), keeper, generator(seed, "policy")
        policy.start()
        turns = play(prepared.tree.new_episode(), agent, policy, budget, prepared.steps)
        costs = {
            "memory_tokens": float(keeper.tokens),
            "unparsed_rate": keeper.unparsed_rate,
            "unparsed_actions": player.unparsed_rate,
        }
        return score(turns, prepared.steps) | Result(costs, {})

    def complete(self, messages: Sequence[Message]) -> str:
        chat = Chat(Model(self.model, self.revision), self)
        return chat.ask(messages, self.reply_tokens).text


def play(
    game: "Replay", agent: Callable[[Context], str], policy: Adviser, budget: int, steps: int
) -> list[Turn]:
    observations: list[str] = []
    turns: list[Turn] = []
    while len(turns) < steps and not game.is_over:
        observations.append(game.seen.text)
        policy.bank.note(game.seen)
        advice = policy.advise(game.seen)
        if not isinstance(advice, str):
            raise OverwinterError(f'`advise` must return text, or "" for silence, not {advice!r}.')
        context = fit(observations, advice, budget)
        game.act(agent(context))
        turns.append(Turn(memory_tokens(context.memory), len(context.earlier), game.seen.unlocked))
    return turns
