"""Agents that judge each subject from market data, one module each."""
