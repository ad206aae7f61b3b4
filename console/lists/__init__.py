"""The base of every list: search, filters, sorting and paging, all kept in the address."""

from console.lists.filters import DayFilter, Filters
from console.lists.listing import Empty, Listing
from console.lists.tables import Cell, Table

__all__ = ["Cell", "DayFilter", "Empty", "Filters", "Listing", "Table"]
