"""What a task costs under the two label-free policies, over `lru`, as changes grow frequent."""

from policies import SEED, WORLD, cell, least_seconds

from overwinter.streams.schedules.cyclic import Cyclic
from overwinter.streams.schedules.overlapping import Overlapping
from overwinter.streams.schedules.zipf import Zipf

RIVALS = ("structural_decay", "regime_banks")


def main():
    print(f"{'schedule':14}" + "".join(f"{name:>18}" for name in RIVALS))
    for schedule in (Cyclic, Zipf, Overlapping):
        script = WORLD.prepare(schedule(), SEED)
        cost = least_seconds({name: cell(name, script) for name in ("lru", *RIVALS)}, rounds=10)
        ratios = "".join(f"{cost[name] / cost['lru']:18.1f}" for name in RIVALS)
        print(f"{schedule.__name__.lower():14}{ratios}")


if __name__ == "__main__":
    main()
