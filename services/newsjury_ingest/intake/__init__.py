"""Turns news into items. Pure code: the Kafka loop and the replay both call it."""
