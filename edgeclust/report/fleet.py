"""The page of a fleet."""

from edgeclust.fleet.results import Fleet
from edgeclust.report.page import render


def fleet_page(fleet: Fleet) -> str:
    return render("Fleet", fleet, "fleet.js")
