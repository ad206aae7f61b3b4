"""Why a job did or did not run at some time, and what stands in its way now."""

from scheduling.why.checklist import checklist, verdict
from scheduling.why.findings import Finding
from scheduling.why.past import explain
from scheduling.why.periods import Period, zone_of

__all__ = ["Finding", "Period", "checklist", "explain", "verdict", "zone_of"]
