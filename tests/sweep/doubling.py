"""`python doubling.py JOB MODULE...`: run a job once for each expression in those modules whose
value is a number or a result, with that value doubled. The files, and so the keys, stay the same.

It prints the places that were tried, and those where the job then stored other numbers.
"""

import ast
import builtins
import json
import multiprocessing
import os
import shutil
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path

JOB, *MODULES = sys.argv[1:]
EXPRESSIONS = (ast.Name, ast.Attribute, ast.Subscript, ast.Call, ast.Constant, ast.BinOp)
chosen = None  # the place to double
met = set()
journal = os.open("places.txt", os.O_WRONLY | os.O_CREAT | os.O_APPEND)


class Wrap(ast.NodeTransformer):
    def __init__(self, module):
        self.module = module

    def visit(self, node):
        if isinstance(node, ast.JoinedStr | ast.pattern | ast.arg):
            return node
        is_value = isinstance(node, EXPRESSIONS) and not isinstance(
            getattr(node, "ctx", None), ast.Store | ast.Del
        )
        if not is_value or isinstance(getattr(node, "value", None), str):
            return self.generic_visit(node)
        place = f"{self.module}:{node.lineno}:{node.col_offset} {ast.unparse(node):.40}"
        arguments = [self.generic_visit(node), ast.Constant(place)]
        return ast.copy_location(ast.Call(ast.Name("doubled", ast.Load()), arguments, []), node)


def doubled(value, place):
    is_result = type(value).__name__ == "Result"
    if not (is_result or type(value) in (int, float)):
        return value
    if chosen is None and place not in met:
        met.add(place)
        os.write(journal, f"{place}\n".encode())  # a file, since cells run in a child
    if place != chosen:
        return value
    if is_result:
        return type(value)({n: x and 2 * x for n, x in value.metrics.items()}, value.curves)
    return 2 * value or 1


def get_code(loader, name, plain=SourceFileLoader.get_code):
    if name not in MODULES:
        return plain(loader, name)
    tree = Wrap(name).visit(ast.parse(Path(loader.path).read_bytes()))
    return compile(ast.fix_missing_locations(tree), loader.path, "exec")


def run(place):
    global chosen
    chosen = place
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    simulate.run(Layout(), JOB)


def stored(place):
    """The job's numbers by key. A job that fails stores none, which is no wrong number."""
    for shard in shard_paths(Layout().store):
        shard.unlink()
    shutil.rmtree(Layout().failures, ignore_errors=True)
    process = multiprocessing.get_context("fork").Process(target=run, args=[place])
    process.start()
    process.join()
    try:
        results = read_results(Layout().store, finished_cells(Layout().store))
    except OverwinterError:  # it stored them in a format that is refused
        return {}
    return {without_record(key): numbers(result) for key, result in results.items()}


def numbers(result):
    metrics = {name: value for name, value in result.metrics.items() if "seconds" not in name}
    return repr([metrics, result.curves])


if __name__ == "__main__":
    builtins.doubled, SourceFileLoader.get_code = doubled, get_code
    from overwinter.cache.lookup import without_record
    from overwinter.cache.shards import finished_cells, read_results, shard_paths
    from overwinter.errors import OverwinterError
    from overwinter.layout import Layout
    from overwinter.pipeline.steps import simulate
    from overwinter.sweep.jobs import read_job

    for order in read_job(Layout().job(JOB).read_bytes()).orders.values():
        assert order.cell.key  # which parses the code once, for all the runs
    right = stored(None)
    assert right
    tried = sorted(set(Path("places.txt").read_text().splitlines()))
    moved = [place for place in tried if not stored(place).items() <= right.items()]
    print(json.dumps({"tried": tried, "moved": moved}))
