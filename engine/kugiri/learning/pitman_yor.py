"""The Chinese restaurant of a Pitman-Yor process (Teh 2006), kept as counts of customers and tables for each dish."""

from typing import NamedTuple

from kugiri.jit import inline
from kugiri.learning.random import RandomState, uniform


class Prior(NamedTuple):
    discount: float
    strength: float


@inline
def dish_weight(prior: Prior, customers: int, tables: int) -> float:
    """Return the weight of joining one of a dish's tables."""
    return customers - prior.discount * tables


@inline
def new_table_weight(prior: Prior, all_tables: int) -> float:
    """Return the weight of opening a table, whose dish then comes from the base measure."""
    return prior.strength + prior.discount * all_tables


@inline
def total_weight(prior: Prior, all_customers: int) -> float:
    return prior.strength + all_customers


@inline
def opens_table(old_weight: float, new_weight: float, random: RandomState) -> bool:
    """Decide whether an arriving customer opens a table. The first of a dish, whose old weight is 0, always does."""
    return uniform(random) * (old_weight + new_weight) <= new_weight


@inline
def closes_table(customers: int, tables: int, random: RandomState) -> bool:
    """Decide whether a leaving customer closes a table, keeping 1 <= tables <= customers while any remain.

    This is not exact, as it forgets who sits where; lists of tables are four times as slow and cut no better.
    """
    return (customers == tables) | ((tables > 1) & (uniform(random) * customers < tables))
