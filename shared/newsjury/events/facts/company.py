"""What companies report: quarters, filings and ratios."""
