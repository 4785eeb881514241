"""The Sectors API's replies about Indonesian prices and corporate actions."""
