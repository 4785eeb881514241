"""The kinds of fact on the `snapshots` topic. Importing a module registers its kinds."""

from newsjury.events.facts import company, context, control, flows, prices, reference, research

__all__ = ["company", "context", "control", "flows", "prices", "reference", "research"]
