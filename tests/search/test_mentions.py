from datetime import date

import pytest

from memorist.text.dates import periods_in
from memorist.text.mentions import mentions_in

pytestmark = pytest.mark.parametrize("either_database", ["sqlite"], indirect=True)
WEDNESDAY = date(2026, 3, 18)


def spans(periods):
    return [f"{each.first} {each.last}" for each in periods]


@pytest.mark.parametrize(
    ("query", "speakers", "periods"),
    [
        ("What did Mark's son do on 3rd May, 2024?", {"Mark Lee"}, ["2024-05-03 2024-05-03"]),
        ("May I mark it in June?", set(), ["2025-06-01 2025-06-30"]),
        (
            "what did mark say on 2026-03-14 or in march 2025",
            {"Mark Lee"},
            ["2026-03-14 2026-03-14", "2025-03-01 2025-03-31"],
        ),
        ("What did April do on February 30?", {"April"}, []),
    ],
)
def test_a_query_names_speakers_and_dates(query, speakers, periods):
    found = mentions_in(query, ["Mark Lee", "April", "…"], WEDNESDAY)
    assert (found.speakers, spans(found.periods)) == (speakers, periods)


@pytest.mark.parametrize(
    ("query", "period"),
    [
        ("Where did I go last month?", "2026-02-01 2026-02-28"),
        ("in the last month", "2026-02-16 2026-03-18"),
        ("over the past 3 days", "2026-03-15 2026-03-18"),
        ("last two weeks", "2026-03-04 2026-03-18"),
        ("Two weeks ago", "2026-03-01 2026-03-07"),
        ("10 days ago", "2026-03-08 2026-03-08"),
        ("a couple of days ago", "2026-03-15 2026-03-17"),
        ("last week I was ill for three days", "2026-03-09 2026-03-15"),
        ("last weekend", "2026-03-14 2026-03-15"),
        ("last Wednesday", "2026-03-11 2026-03-11"),
        ("What did I eat on Monday?", "2026-03-16 2026-03-16"),
        ("yesterday", "2026-03-17 2026-03-17"),
        ("What did I say today?", "2026-03-18 2026-03-18"),
        ("last year", "2025-01-01 2025-12-31"),
        ("during 2019", "2019-01-01 2019-12-31"),
        ("in July", "2025-07-01 2025-07-31"),
        ("in march", "2026-03-01 2026-03-31"),
        ("last March", "2025-03-01 2025-03-31"),
        ("in January last year", "2025-01-01 2025-01-31"),
    ],
)
def test_a_relative_time_counts_from_the_day_of_asking(query, period):
    assert spans(periods_in(query, WEDNESDAY)) == [period]


@pytest.mark.parametrize(
    "query", ["What should I cook today?", "Plan this weekend", "Book it on Monday", "the last week of term", "0000-01"]
)
def test_plans_and_look_alikes_name_no_period(query):
    assert periods_in(query, WEDNESDAY) == []


def test_a_period_outside_the_calendar_is_ignored():
    assert periods_in("last year, yesterday, in July or 999 years ago", date(1, 1, 1)) == []
