"""The geometry of server-drawn charts. Templates turn it into SVG."""
