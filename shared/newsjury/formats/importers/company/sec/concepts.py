"""Which XBRL concepts, of US GAAP and of IFRS, give each figure of a statement."""

from collections.abc import Mapping

Tagged = Mapping[str, float]
"""What one filing reports for one period, by concept."""
Concepts = Mapping[str, tuple[str, ...]]

# Best concept first.
FLOWS = {
    "operating_income": ("OperatingIncomeLoss", "ProfitLossFromOperatingActivities"),
    "net_income": (
        *("NetIncomeLossAvailableToCommonStockholdersBasic", "NetIncomeLoss"),
        *("ProfitLossAttributableToOwnersOfParent", "ProfitLoss"),
    ),
    "operating_cash_flow": (
        "NetCashProvidedByUsedInOperatingActivities",
        "NetCashProvidedByUsedInOperatingActivitiesContinuingOperations",
        "CashFlowsFromUsedInOperatingActivities",
    ),
    "capital_spending": (
        *("PaymentsToAcquirePropertyPlantAndEquipment", "PaymentsToAcquireProductiveAssets"),
        "PurchaseOfPropertyPlantAndEquipmentClassifiedAsInvestingActivities",
    ),
    "dividends_paid": (
        *("PaymentsOfDividendsCommonStock", "PaymentsOfDividends", "PaymentsOfOrdinaryDividends"),
        *("DividendsPaidClassifiedAsFinancingActivities", "DividendsPaid"),
    ),
}
BALANCES = {
    "equity": (
        *("StockholdersEquity", "EquityAttributableToOwnersOfParent", "Equity"),
        "StockholdersEquityIncludingPortionAttributableToNoncontrollingInterest",
    ),
    "deposits": ("Deposits", "DepositsFromCustomers"),
}
COUNTS = {
    "shares": ("WeightedAverageNumberOfSharesOutstandingBasic", "WeightedAverageShares"),
    "diluted_shares": (
        "WeightedAverageNumberOfDilutedSharesOutstanding",
        "AdjustedWeightedAverageShares",
    ),
}
REVENUE = (
    *("Revenues", "RevenueFromContractWithCustomerExcludingAssessedTax", "SalesRevenueNet"),
    *("Revenue", "RevenueFromContractsWithCustomers", "RegulatedAndUnregulatedOperatingRevenue"),
)
LESSER_REVENUE = ("RevenueFromContractWithCustomerIncludingAssessedTax", "SalesRevenueGoodsNet")
BANK_REVENUE, BANK_INCOMES = (
    "RevenuesNetOfInterestExpense",
    ("InterestIncomeExpenseNet", "NoninterestIncome"),
)
LONG_DEBT = ("LongTermDebtNoncurrent", "LongTermDebtAndCapitalLeaseObligations")
WHOLE_DEBT, ALL_SHORT_DEBT, LONG_WITH_CURRENT = "Borrowings", "DebtCurrent", "LongTermDebt"
CURRENT_PORTION = ("LongTermDebtCurrent", "LongTermDebtAndCapitalLeaseObligationsCurrent")
SHORT_DEBT = ("ShortTermBorrowings", "CommercialPaper")

CONCEPTS = frozenset(
    {name for table in (FLOWS, BALANCES, COUNTS) for names in table.values() for name in names}
    | {*REVENUE, *LESSER_REVENUE, BANK_REVENUE, *BANK_INCOMES, *LONG_DEBT, *CURRENT_PORTION}
    | {*SHORT_DEBT, WHOLE_DEBT, ALL_SHORT_DEBT, LONG_WITH_CURRENT}
)


def flows_in(tagged: Tagged) -> dict[str, float]:
    return _figures(tagged, FLOWS, revenue=_revenue(tagged))


def balances_in(tagged: Tagged) -> dict[str, float]:
    return _figures(tagged, BALANCES, total_debt=_debt(tagged))


def counts_in(tagged: Tagged) -> dict[str, float]:
    return _figures(tagged, COUNTS)


def _revenue(tagged: Tagged) -> float | None:
    """Where several concepts are given, the smaller ones are parts of the largest."""
    if BANK_REVENUE in tagged:
        return tagged[BANK_REVENUE]
    if all(name in tagged for name in BANK_INCOMES):
        return sum(tagged[name] for name in BANK_INCOMES)
    totals = [tagged[name] for name in REVENUE if name in tagged]
    return max(totals) if totals else _first(tagged, LESSER_REVENUE)


def _debt(tagged: Tagged) -> float | None:
    if WHOLE_DEBT in tagged:
        return tagged[WHOLE_DEBT]
    long, current = _first(tagged, LONG_DEBT), _first(tagged, CURRENT_PORTION)
    short = _first(tagged, SHORT_DEBT)
    # Some filers tag one current debt under both names.
    other = short if short and short != current else 0.0
    if long is not None:
        return long + tagged.get(ALL_SHORT_DEBT, (current or 0.0) + other)
    return tagged[LONG_WITH_CURRENT] + other if LONG_WITH_CURRENT in tagged else None


def _first(tagged: Tagged, names: tuple[str, ...]) -> float | None:
    return next((tagged[name] for name in names if name in tagged), None)


def _figures(tagged: Tagged, table: Concepts, **derived: float | None) -> dict[str, float]:
    figures = {field: _first(tagged, names) for field, names in table.items()} | derived
    return {field: figure for field, figure in figures.items() if figure is not None}
