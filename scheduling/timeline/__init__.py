"""Jobs on one time axis: the past as it ran, the future as planned."""
