"""Companies' accounts, report dates, filings and valuation."""
