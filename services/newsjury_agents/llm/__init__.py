"""The optional second step: a language model or a web search refines an agent's draft.

`live` and `replayed` set up a `refiner`, which calls `refine` in `news` or `coverage`. The rules
are pure: `triggers` says when to ask, `prompts` what, `opinion` parses the reply, and `grounding`
and `blend` decide how much of it counts. `model_chain`, `caller`, `server` and `web` do the I/O.
"""
