"""A bounded LangGraph store.

The items stay in the user's own store. The live memory beside it holds only a copy of each item's
text, and what the policy has learned.
"""

from importlib.util import find_spec

if find_spec("langgraph") is None:
    raise ImportError("BoundedStore needs LangGraph: pip install langgraph")
