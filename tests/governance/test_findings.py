import datetime as dt

from newsjury.events.assessment import Assessment, Citation, Finding, Value
from newsjury.governance.findings import quotable_findings
from tests.support.items import AS_OF

HOUR = dt.timedelta(hours=1)


def cited(known_at):
    return Citation(kind="bar", subject="ACME", source="test", known_at=known_at)


def assessment(growth):
    return Assessment(
        ticker="ACME",
        score=0.5,
        confidence=0.5,
        values=(Value(name="growth", value=growth),),
        citations=(cited(AS_OF),),
        findings=(
            Finding(text="Sales grew 12%.", theme="growth", direction=0.6),
            Finding(
                text="A plant opened.", theme="news", direction=0.3, citation=cited(AS_OF + HOUR)
            ),
        ),
    )


def themes(found, as_of=AS_OF):
    return [each.theme for each in quotable_findings({"agent": found}, as_of)]


def test_a_reused_assessment_is_quoted_only_as_far_as_its_evidence_is_known():
    found = assessment(12)
    times = (AS_OF + HOUR, AS_OF, AS_OF - HOUR, AS_OF + 2 * HOUR)
    both = ["growth", "news"]
    assert [themes(found, time) for time in times] == [both, ["growth"], [], both]


def test_each_new_assessment_is_checked_against_its_own_values():
    assert [themes(assessment(growth)) for growth in (12, 7) * 500] == [["growth"], []] * 500


def test_a_copy_with_other_values_is_checked_again():
    found = assessment(12)
    assert themes(found) == ["growth"]
    assert themes(found.model_copy(update={"values": assessment(7).values})) == []


def test_two_agents_with_the_same_assessment_are_each_quoted_under_their_own_name():
    quotes = quotable_findings({"one": assessment(12), "two": assessment(12)}, AS_OF + HOUR)
    assert [each.agent_id for each in quotes] == ["one", "two", "one", "two"]


def test_an_assessment_that_has_no_id_is_quoted_all_the_same():
    assert themes(assessment(12).model_copy(update={"flags": ("\ud800",)})) == ["growth"]
