"""The name under which `newsjury_agents.llm.cross_check` imports `Skim`."""

from newsjury.reading.skimming import Skim

Wording = Skim
