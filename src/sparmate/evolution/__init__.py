"""An ask/tell evolutionary search with case injection. It knows no game."""

from sparmate.evolution.bits import BitGenome
from sparmate.evolution.cases import Case, CaseBase, Codec
from sparmate.evolution.genome import Genome, ListGenome, Select
from sparmate.evolution.injection import Injection, Strategy
from sparmate.evolution.run import Scored, run_search, run_together
from sparmate.evolution.search import Best, Generation, Search, Settings
from sparmate.evolution.selection import Roulette, Selection, Tournament
from sparmate.evolution.survival import Crowding, Elitist, Survival

__all__ = [
    "Best",
    "BitGenome",
    "Case",
    "CaseBase",
    "Codec",
    "Crowding",
    "Elitist",
    "Generation",
    "Genome",
    "Injection",
    "ListGenome",
    "Roulette",
    "Scored",
    "Search",
    "Select",
    "Selection",
    "Settings",
    "Strategy",
    "Survival",
    "Tournament",
    "run_search",
    "run_together",
]
