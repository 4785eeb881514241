"""Turns news into items. Pure code: the Kafka loop and the replay both call it."""

from newsjury_ingest.intake.admission import Dropped, Intake

__all__ = ["Dropped", "Intake"]
