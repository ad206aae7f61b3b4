"""RFC 5545 recurrence rules.

dateutil walks from DTSTART and cannot be stopped while it finds nothing. So it is asked only
which days of one year match, and the steps, positions and bounds are applied here.
"""
