"""Agents that assess each subject from market data, one module or package each."""
