"""Turns news into items. Pure code: the Kafka loop and the replay both call it."""

from newsjury_ingest.intake.admission import Admission, Dated, Dropped, Intake

__all__ = ["Admission", "Dated", "Dropped", "Intake"]
