"""The geometry of the timeline and the forecast. Templates turn it into SVG."""
