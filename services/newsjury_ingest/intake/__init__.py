"""Turns news into items. Pure code: the Kafka loop and the replay both call it."""

from newsjury_ingest.intake.admission import Dated, Dropped, Intake

__all__ = ["Dated", "Dropped", "Intake"]
